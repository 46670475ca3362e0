//go:build unix

package gossip

import (
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

func isReset(err error) bool      { return errors.Is(err, unix.ECONNRESET) }
func isBrokenPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// writeNow fails where conn's own Write would wait for room in the buffer.
func writeNow(conn *net.TCPConn, data []byte) error {
	return withSocket(conn, func(fd uintptr) error {
		size, err := unix.Write(int(fd), data)
		if err == nil && size < len(data) {
			return errShortWrite
		}
		return err
	})
}

// neverTimeOut leaves the system's timeout as it is. That of Linux, about 15 minutes, outlasts the default outage.
func neverTimeOut(*net.TCPConn) {}
