package gossip

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/net/ipv4"
)

// socketBuffer holds the beacons of a few hundred peers that start together. The system may grant less.
const socketBuffer = 1 << 20

// binding is one address of one adapter.
type binding struct {
	adapterIndex int
	addr         netip.Addr
}

func bindingOf(cfg Config) binding { return binding{adapterIndex: cfg.Adapter.Index, addr: cfg.Addr} }

// listen takes a gossip port that is free for both UDP and TCP. kept has the listeners of the
// node's earlier endpoints. A node that has been at this very binding before gets that port again.
func listen(cfg Config, kept map[binding]*net.TCPListener) (*net.UDPConn, *net.TCPListener, error) {
	listener := kept[bindingOf(cfg)]
	if listener != nil {
		conn, err := listenUDP(cfg, portOf(listener))
		if err != nil {
			return nil, nil, err
		}
		enlargeBuffers(conn)
		_ = listener.SetDeadline(time.Time{}) // It fails only once the listener is closed.
		return conn, listener, nil
	}

	var failure error
	for _, port := range portsToTry(cfg, kept) {
		conn, err := listenUDP(cfg, port)
		if err != nil {
			failure = err
			continue
		}
		listener, err := listenTCP(cfg, port)
		if err != nil {
			failure = err
			discard(conn)
			continue
		}
		enlargeBuffers(conn)
		return conn, listener, nil
	}

	first, count := cfg.gossipPorts()
	last := int(first) + count - 1
	return nil, nil, fmt.Errorf("no free port from %d to %d; MESHRTI_PORTS can widen the range: %w", first, last, failure)
}

// portsToTry returns the gossip ports, the best first.
func portsToTry(cfg Config, kept map[binding]*net.TCPListener) []uint16 {
	ports := cfg.everyGossipPort()
	// Greetings try the likely ports first. Beyond those, a random order keeps peers that start together out of each other's way.
	others := ports[min(likelyPorts, len(ports)):]
	rand.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })

	// Connections die silently with their adapter, so watchers need a new port to see that they must dial again.
	for old, listener := range kept {
		if old.addr == cfg.Addr {
			used := portOf(listener)
			ports = slices.DeleteFunc(ports, func(port uint16) bool { return port == used })
			ports = append(ports, used)
		}
	}
	return ports
}

func portOf(listener *net.TCPListener) uint16 {
	return listener.Addr().(*net.TCPAddr).AddrPort().Port()
}

func listenTCP(cfg Config, port uint16) (*net.TCPListener, error) {
	config := net.ListenConfig{Control: confine(cfg.Adapter), KeepAlive: keepAlive}
	config.SetMultipathTCP(false)
	listener, err := config.Listen(context.Background(), "tcp4", netip.AddrPortFrom(cfg.Addr, port).String())
	if err != nil {
		return nil, err
	}
	return listener.(*net.TCPListener), nil
}

// stopAccepting makes Accept fail, and leaves the port taken.
func stopAccepting(listener *net.TCPListener) {
	_ = listener.SetDeadline(time.Now()) // It fails only once the listener is closed.
}

func listenUDP(cfg Config, port uint16) (*net.UDPConn, error) {
	config := net.ListenConfig{Control: confine(cfg.Adapter)}
	conn, err := config.ListenPacket(context.Background(), "udp4", netip.AddrPortFrom(cfg.Addr, port).String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

func enlargeBuffers(conn *net.UDPConn) {
	// The default sizes work too, with more repeats.
	_ = conn.SetReadBuffer(socketBuffer)
	_ = conn.SetWriteBuffer(socketBuffer)
}

func sendMulticastOn(conn *net.UDPConn, adapter net.Interface) error {
	sender := ipv4.NewPacketConn(conn)
	return errors.Join(
		sender.SetMulticastInterface(&adapter),
		sender.SetMulticastTTL(1),
		sender.SetMulticastLoopback(true),
	)
}

// keepAlive only clears away connections to hosts that vanished, so it can be rare.
const keepAlive = time.Minute

func dial(ctx context.Context, cfg Config, to netip.AddrPort, timeout time.Duration) (net.Conn, error) {
	dialer := net.Dialer{
		LocalAddr: &net.TCPAddr{IP: cfg.Addr.AsSlice()},
		Control:   confine(cfg.Adapter),
		Timeout:   timeout,
		KeepAlive: keepAlive,
	}
	return dialer.DialContext(ctx, "tcp4", to.String())
}
