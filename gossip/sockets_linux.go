package gossip

import (
	"errors"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// confine ties a socket to the adapter, since Linux lets any adapter reach any local address.
func confine(adapter net.Interface) func(network, address string, raw syscall.RawConn) error {
	return func(network, _ string, raw syscall.RawConn) (err error) {
		closedErr := raw.Control(func(fd uintptr) {
			err = bindToAdapter(int(fd), adapter)
			if network == "tcp4" {
				// Without this each outgoing connection uses up a local port, which only limits their number.
				_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_BIND_ADDRESS_NO_PORT, 1)
			}
		})
		return errors.Join(closedErr, err)
	}
}

// share lets the peers of a host all receive on one port, each from its own adapter only.
func share(fd int, adapter net.Interface) error {
	return errors.Join(
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0),
		bindToAdapter(fd, adapter),
	)
}

func bindToAdapter(fd int, adapter net.Interface) error {
	err := unix.BindToDevice(fd, adapter.Name)
	if errors.Is(err, unix.EPERM) {
		// Before Linux 5.7 only root may do this. The bound address is then all that confines the socket.
		return nil
	}
	return err
}
