//go:build unix && !linux

package gossip

import (
	"errors"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// confine adds nothing here to binding a socket to the adapter's address.
func confine(net.Interface) func(network, address string, raw syscall.RawConn) error { return nil }

// share lets the peers of a host all receive on one port.
func share(fd int, _ net.Interface) error {
	return errors.Join(
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1),
	)
}
