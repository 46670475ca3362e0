package gossip

import "net/netip"

// MaxNoticesPerPeer is for the test of a forgotten notice.
const MaxNoticesPerPeer = maxNoticesPerPeer

// ResetWatches does what follows a change of address.
func (n *Node) ResetWatches() { n.resetWatches() }

// WatchConnections returns the local address of each watch connection with a peer.
func (n *Node) WatchConnections(id uint64) (addrs []netip.AddrPort) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	for _, conn := range n.recordOf(id).conns {
		addrs = append(addrs, tcpAddr(conn.tcp.LocalAddr()))
	}
	return addrs
}

// BusyAnswer returns what this node would answer to the asker's open question.
func (n *Node) BusyAnswer(asker *Node) []byte {
	nonce := asker.currentBusyQuestion(n.id)
	return n.packet(iAm, 0, questionPayload(asker.id, nonce))
}
