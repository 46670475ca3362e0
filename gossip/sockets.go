package gossip

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"golang.org/x/net/ipv4"
)

// beaconGroup is the same for every domain, so that one firewall rule covers it.
var beaconGroup = netip.AddrFrom4([4]byte{239, 255, 15, 16})

// socketBuffer holds the beacons of a few hundred peers that start together. The system may grant less.
const socketBuffer = 1 << 20

type sockets struct {
	port     uint16 // of unicast and listener
	unicast  *net.UDPConn
	listener net.Listener
	// beacons only receives. It is nil and group is invalid where multicast is unavailable.
	beacons *net.UDPConn
	group   netip.AddrPort
}

// listen takes the lowest gossip port that is free for both UDP and TCP.
func listen(cfg Config) (*sockets, error) {
	first, count := cfg.gossipPorts()
	var err error
	for i := range count {
		s := &sockets{port: first + uint16(i)}
		if s.unicast, err = listenUDP(cfg, s.port); err != nil {
			continue
		}
		config := net.ListenConfig{Control: confine(cfg.Adapter), KeepAlive: keepAlive}
		config.SetMultipathTCP(false)
		if s.listener, err = config.Listen(context.Background(), "tcp4", netip.AddrPortFrom(cfg.Addr, s.port).String()); err == nil {
			enlarge(s.unicast)
			return s, nil
		}
		discard(s.unicast)
	}
	return nil, fmt.Errorf("no free port from %d to %d; MESHRTI_PORTS can widen the range: %w", first, int(first)+count-1, err)
}

func listenUDP(cfg Config, port uint16) (*net.UDPConn, error) {
	config := net.ListenConfig{Control: confine(cfg.Adapter)}
	conn, err := config.ListenPacket(context.Background(), "udp4", netip.AddrPortFrom(cfg.Addr, port).String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

func enlarge(conn *net.UDPConn) {
	// The default sizes work too, with more repeats.
	_, _ = conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer)
}

func (s *sockets) joinBeaconGroup(cfg Config) error {
	group := netip.AddrPortFrom(beaconGroup, cfg.BeaconPort)
	conn, err := listenShared(cfg, group)
	if err != nil {
		return err
	}
	sender := ipv4.NewPacketConn(s.unicast)
	if err := errors.Join(
		ipv4.NewPacketConn(conn).JoinGroup(&cfg.Adapter, net.UDPAddrFromAddrPort(group)),
		sender.SetMulticastInterface(&cfg.Adapter), sender.SetMulticastTTL(1), sender.SetMulticastLoopback(true),
	); err != nil {
		discard(conn)
		return err
	}
	enlarge(conn)
	s.beacons, s.group = conn, group
	return nil
}

func (s *sockets) datagrams() []*net.UDPConn {
	if s.beacons == nil {
		return []*net.UDPConn{s.unicast}
	}
	return []*net.UDPConn{s.unicast, s.beacons}
}

func (s *sockets) closeDatagrams() (err error) {
	for _, conn := range s.datagrams() {
		err = errors.Join(err, conn.Close())
	}
	return err
}

// keepAlive only clears away connections to hosts that vanished, so it can be rare.
const keepAlive = time.Minute

func dial(ctx context.Context, cfg Config, to netip.AddrPort, timeout time.Duration) (net.Conn, error) {
	dialer := net.Dialer{
		LocalAddr: &net.TCPAddr{IP: cfg.Addr.AsSlice()}, Control: confine(cfg.Adapter),
		Timeout: timeout, KeepAlive: keepAlive,
	}
	return dialer.DialContext(ctx, "tcp4", to.String())
}
