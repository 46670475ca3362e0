//go:build unix

package gossip

import "golang.org/x/sys/unix"

// HasUnreadFrames says whether this process's end would now reset a watch connection with the peer.
func (n *Node) HasUnreadFrames(id uint64) bool {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	unread := 0
	for _, conn := range n.recordOf(id).conns {
		// This fails if there is nothing to read.
		_ = withSocket(conn.tcp, func(fd uintptr) error {
			size, _, err := unix.Recvfrom(int(fd), make([]byte, 1), unix.MSG_PEEK)
			unread += max(size, 0)
			return err
		})
	}
	return unread > 0
}
