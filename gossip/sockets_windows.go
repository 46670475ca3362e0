package gossip

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"

	"golang.org/x/sys/windows"
)

const errRefused = windows.WSAECONNREFUSED

// confine adds nothing here to binding a socket to the adapter's address.
func confine(net.Interface) func(network, address string, raw syscall.RawConn) error { return nil }

// listenShared binds to the adapter's address, since Windows cannot bind to a group's.
func listenShared(cfg Config, group netip.AddrPort) (*net.UDPConn, error) {
	config := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) (err error) {
		closedErr := raw.Control(func(fd uintptr) {
			err = windows.SetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_REUSEADDR, 1)
		})
		return errors.Join(closedErr, err)
	}}
	conn, err := config.ListenPacket(context.Background(), "udp4", netip.AddrPortFrom(cfg.Addr, group.Port()).String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

func sendNow(conn *net.UDPConn, packet []byte, to netip.AddrPort) error {
	_, err := conn.WriteToUDPAddrPort(packet, to)
	return err
}
