package gossip

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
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

func bindingOf(cfg Config) binding { return binding{cfg.Adapter.Index, cfg.Addr} }

// listen takes a gossip port that is free for both UDP and TCP.
// A node that has been at this address before passes the listener that it kept, and gets that port again.
func listen(cfg Config, kept *net.TCPListener) (*net.UDPConn, *net.TCPListener, error) {
	if kept != nil {
		conn, err := listenUDP(cfg, kept.Addr().(*net.TCPAddr).AddrPort().Port())
		if err != nil {
			return nil, nil, err
		}
		enlarge(conn)
		_ = kept.SetDeadline(time.Time{}) // It fails only once the listener is closed.
		return conn, kept, nil
	}
	first, count := cfg.gossipPorts()
	var failure error
	offset := rand.N(count)
	for i := range count {
		// Greetings try the likely ports first. Beyond those, a random start spares a crowd from trying each other's.
		if i >= likelyPorts {
			i = likelyPorts + (i+offset)%(count-likelyPorts)
		}
		port := first + uint16(i)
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
		enlarge(conn)
		return conn, listener, nil
	}
	return nil, nil, fmt.Errorf("no free port from %d to %d; MESHRTI_PORTS can widen the range: %w", first, int(first)+count-1, failure)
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

func enlarge(conn *net.UDPConn) {
	// The default sizes work too, with more repeats.
	_, _ = conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer)
}

func sendMulticastOn(conn *net.UDPConn, adapter net.Interface) error {
	sender := ipv4.NewPacketConn(conn)
	return errors.Join(sender.SetMulticastInterface(&adapter), sender.SetMulticastTTL(1), sender.SetMulticastLoopback(true))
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
