package sockets

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"syscall"

	"golang.org/x/net/ipv4"
)

// The socket buffer sizes that are asked for, from the first down to the last.
const (
	largestBuffer  = 8 << 20
	smallestBuffer = 64 << 10
)

// openUnicast opens the socket that sends everything and receives unicast.
func (n *Network) openUnicast() error {
	conn, err := n.bindInRange()
	if err != nil {
		return err
	}
	n.addr = netip.AddrPortFrom(n.config.Addr, conn.LocalAddr().(*net.UDPAddr).AddrPort().Port())
	options := ipv4.NewPacketConn(conn)
	n.receiveBuffer, err = growReceiveBuffer(conn)
	err = errors.Join(err,
		growBuffer(conn.SetWriteBuffer),
		withDescriptor(conn, func(fd uintptr) error { return confine(fd, n.config.Interface) }),
		options.SetMulticastInterface(&n.config.Interface),
		options.SetMulticastTTL(1),
		options.SetMulticastLoopback(true))
	if err != nil {
		return errors.Join(fmt.Errorf("set up UDP on %s: %w", n.config.Interface.Name, err), conn.Close())
	}
	n.unicast, err = n.adopt(conn)
	return err
}

// bindInRange starts at a random port, so that a new peer seldom gets what was meant for one that just ended.
func (n *Network) bindInRange() (conn *net.UDPConn, err error) {
	first, last := n.config.FirstPort, n.config.LastPort
	count := int(last-first) + 1
	offset := rand.IntN(count)
	for i := range count {
		addr := netip.AddrPortFrom(n.config.Addr, first+uint16((offset+i)%count))
		if conn, err = net.ListenUDP("udp4", net.UDPAddrFromAddrPort(addr)); err == nil {
			return conn, nil
		}
	}
	return nil, fmt.Errorf("no UDP port in %d-%d can be bound: %w", first, last, err)
}

// openGroupSocket adds a socket on the shared port that has joined nothing yet.
func (n *Network) openGroupSocket() (*groupSocket, error) {
	listener := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		return control(raw, hearJoinedGroupsOnly)
	}}
	// Given any group address, package net binds the wildcard address and shares the port.
	bound, err := listener.ListenPacket(context.Background(), "udp4", fmt.Sprintf("224.0.0.0:%d", n.config.GroupPort))
	if err != nil {
		return nil, fmt.Errorf("share multicast port %d: %w", n.config.GroupPort, err)
	}
	conn := bound.(*net.UDPConn)
	if err := errors.Join(growBuffer(conn.SetReadBuffer), filterGroupSocket(conn, n.config.ID)); err != nil {
		return nil, errors.Join(fmt.Errorf("set up multicast port %d: %w", n.config.GroupPort, err), conn.Close())
	}
	adopted, err := n.adopt(conn)
	if err != nil {
		return nil, err
	}
	s := &groupSocket{socket: adopted}
	n.groupSockets = append(n.groupSockets, s)
	return s, nil
}

// growBuffer sets the largest size that is accepted: Linux caps a request, but macOS refuses it.
func growBuffer(set func(bytes int) error) (err error) {
	for size := largestBuffer; size >= smallestBuffer; size /= 2 {
		if err = set(size); err == nil {
			break
		}
	}
	return err
}

// growReceiveBuffer returns the size that the system granted.
func growReceiveBuffer(conn *net.UDPConn) (size int, err error) {
	if err := growBuffer(conn.SetReadBuffer); err != nil {
		return 0, err
	}
	err = withDescriptor(conn, func(fd uintptr) (err error) {
		size, err = receiveBufferSize(fd)
		return err
	})
	return size, err
}

func withDescriptor(conn *net.UDPConn, use func(fd uintptr) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	return control(raw, use)
}

func control(raw syscall.RawConn, use func(fd uintptr) error) error {
	var useErr error
	err := raw.Control(func(fd uintptr) { useErr = use(fd) })
	return errors.Join(err, useErr)
}
