//go:build unix

package gossip

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	errRefused         = unix.ECONNREFUSED
	errHostUnreachable = unix.EHOSTUNREACH
)

// openUDP returns an unbound socket that no child process inherits.
func openUDP() (fd int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err = unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return -1, os.NewSyscallError("socket", err)
	}
	unix.CloseOnExec(fd)
	return fd, nil
}

// listenShared binds to the group's own address, so that no unicast reaches the socket.
// Package net would bind to the wildcard address instead.
func listenShared(cfg Config, group netip.AddrPort) (*net.UDPConn, error) {
	fd, err := openUDP()
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "beacons")
	defer discard(file)
	shareErr := share(fd, cfg.Adapter)
	bindErr := unix.Bind(fd, sockaddr(group))
	err = errors.Join(shareErr, bindErr)
	if err != nil {
		return nil, fmt.Errorf("binding to %s: %w", group, err)
	}

	conn, err := net.FilePacketConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

// sendNow fails where conn's own methods would wait for room in the buffer.
func sendNow(conn *net.UDPConn, packet []byte, to netip.AddrPort) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	return control(raw, func(fd int) error { return unix.Sendto(fd, packet, 0, sockaddr(to)) })
}

func sockaddr(addr netip.AddrPort) unix.Sockaddr {
	return &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}
}

// control calls use with the socket's descriptor.
func control(raw syscall.RawConn, use func(fd int) error) error {
	var useErr error
	err := raw.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return errors.Join(err, useErr)
}
