package gossip

import (
	"net"

	"golang.org/x/sys/unix"
)

// acknowledgedBytes returns how many of the bytes written the other host is known to have.
// SO_NWRITE gives the size of the send buffer's content, which stays there until it is acknowledged.
func acknowledgedBytes(conn *net.TCPConn, written int64) (int64, error) {
	var queued int
	err := withSocket(conn, func(fd uintptr) (err error) {
		queued, err = unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_NWRITE)
		if err != nil {
			return err
		}
		// A reset empties the buffer too, so the count holds only if the socket is still connected.
		_, err = unix.Getpeername(int(fd))
		return err
	})
	return written - int64(queued), err
}
