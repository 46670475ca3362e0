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
	conn, err := n.bindUnicast(n.config.Interface, n.config.Addr)
	if err != nil {
		return err
	}
	n.addr = netip.AddrPortFrom(n.config.Addr, boundPort(conn))
	n.receiveBuffer, err = grantedReceiveBuffer(conn)
	if err != nil {
		return errors.Join(err, conn.Close())
	}
	n.unicast, err = n.adopt(conn)
	return err
}

func boundPort(conn *net.UDPConn) uint16 { return conn.LocalAddr().(*net.UDPAddr).AddrPort().Port() }

func (n *Network) bindUnicast(adapter net.Interface, addr netip.Addr) (*net.UDPConn, error) {
	conn, err := n.bindInRange(adapter, addr)
	if err != nil {
		return nil, err
	}
	options := ipv4.NewPacketConn(conn)
	err = errors.Join(
		growBuffer(conn.SetReadBuffer),
		growBuffer(conn.SetWriteBuffer),
		options.SetMulticastInterface(&adapter),
		options.SetMulticastTTL(1),
		options.SetMulticastLoopback(true))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("set up UDP on %s: %w", adapter.Name, err), conn.Close())
	}
	return conn, nil
}

// bindInRange starts at a random port, so that a new peer seldom gets what was meant for one that just ended.
// A peer that moves starts at the port it had.
func (n *Network) bindInRange(adapter net.Interface, addr netip.Addr) (*net.UDPConn, error) {
	first := n.config.FirstPort
	last := n.config.LastPort
	count := int(last-first) + 1
	offset := rand.IntN(count)
	if n.addr.IsValid() {
		offset = int(n.addr.Port() - first)
	}
	listener := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		return control(raw, func(fd uintptr) error { return confine(fd, adapter) })
	}}

	var failure error
	for i := range count {
		port := first + uint16((offset+i)%count)
		local := netip.AddrPortFrom(addr, port)
		conn, err := listener.ListenPacket(context.Background(), "udp4", local.String())
		if err == nil {
			return conn.(*net.UDPConn), nil
		}
		failure = err
	}
	return nil, fmt.Errorf("no UDP port in %d-%d can be bound: %w", first, last, failure)
}

// openGroupSocket adds a socket on the shared port that has joined nothing yet.
func (n *Network) openGroupSocket() (*groupSocket, error) {
	listener := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		return control(raw, hearJoinedGroupsOnly)
	}}
	anyGroup := fmt.Sprintf("224.0.0.0:%d", n.config.GroupPort)
	// Given any group address, package net binds the wildcard address and shares the port.
	bound, err := listener.ListenPacket(context.Background(), "udp4", anyGroup)
	if err != nil {
		return nil, fmt.Errorf("share multicast port %d: %w", n.config.GroupPort, err)
	}

	conn := bound.(*net.UDPConn)
	bufferErr := growBuffer(conn.SetReadBuffer)
	filterErr := filterGroupSocket(conn, n.config.ID)
	err = errors.Join(bufferErr, filterErr)
	if err != nil {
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
		err = set(size)
		if err == nil {
			break
		}
	}
	return err
}

func grantedReceiveBuffer(conn *net.UDPConn) (size int, err error) {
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
