package gossip

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"
)

// refusalTimeout allows for Windows, which takes 2 s to report a refused connection.
const refusalTimeout = 2500 * time.Millisecond

// DropsClosedPorts reports whether a peer's host ignores a TCP connection to a gossip port that no
// peer has, and does not refuse it. It takes a few seconds if so, and reports false if it cannot tell.
func (n *Node) DropsClosedPorts(ctx context.Context, p Peer) bool {
	cfg := n.Config()
	first, count := cfg.gossipPorts()
	last := first + uint16(count-1)
	if p.Gossip.Port() < first || p.Gossip.Port() > last {
		return false // Its ports are translated, so its range is not known.
	}

	peers := n.Peers()
	for port := last; port >= first; port-- {
		addr := netip.AddrPortFrom(p.Gossip.Addr(), port)
		isTaken := addr == n.Addr() || slices.ContainsFunc(peers, func(other Peer) bool { return other.Gossip == addr })
		if isTaken {
			continue
		}
		conn, err := dial(ctx, cfg, addr, refusalTimeout)
		if err == nil {
			discard(conn)
		}
		netErr, ok := errors.AsType[net.Error](err)
		return ok && netErr.Timeout() && ctx.Err() == nil
	}
	return false
}
