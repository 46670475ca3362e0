package gossip

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"
)

// ending is the way in which a watch connection ended.
type ending uint8

const (
	// endedQuietly proves nothing, and is not reported.
	endedQuietly ending = iota
	// endedInOrder is an orderly end without a release, which only the peer's own end causes.
	endedInOrder
	// endedWithGaps is the same, but the peer may have forgotten a notice that it posted before the connection was made.
	endedWithGaps
	// endedByReset may be a firewall's answer to something that we sent.
	endedByReset
	// endedByUnprovokedReset came when the other host had acknowledged all that we sent.
	endedByUnprovokedReset
	// endedByAbort means that this host gave the connection up.
	endedByAbort
)

// A reset is confirmed in rounds, which are counted so that a stalled process concludes nothing.
const (
	confirmRounds = 3
	// A round lasts this long and two round trips, or refusedRound and two round trips if the dial is refused.
	silentRound  = 100 * time.Millisecond
	refusedRound = 15 * time.Millisecond
	// identityTimeout is how long a listener on the peer's port has to say who it is.
	identityTimeout = time.Second
)

// The other connections of a peer that has ended get this long to end too. The rounds are counted for the same reason.
const (
	otherConnRounds = 10
	otherConnRound  = 10 * time.Millisecond
)

// These are the values of Event.InOrder, for reportGone.
const (
	allNoticesReported  = true
	noticesMayBeMissing = false
)

// classify says how the connection ended. The package comment explains what each way proves.
func (c *watchConn) classify(result readResult) ending {
	c.mu.Lock()
	defer c.mu.Unlock()
	cause := result.err
	// Once a write has taken the error of a reset, Linux gives a read what looks like an orderly end.
	// A broken pipe is different: it follows an error that the read had, or a true orderly end.
	if c.writeErr != nil && !isBrokenPipe(c.writeErr) {
		cause = c.writeErr
	}

	switch {
	case !c.direct || result.released:
		return endedQuietly
	case errors.Is(cause, io.EOF):
		return c.classifyOrderlyEnd(result)
	case errors.Is(cause, io.ErrUnexpectedEOF), errors.Is(cause, errBadFrame), errors.Is(cause, os.ErrDeadlineExceeded):
		return endedQuietly
	case !isReset(cause):
		return endedByAbort
	case c.dialled && result.ready && !c.isWriteClosed && !c.mayHaveProvoked():
		return endedByUnprovokedReset
	default:
		return endedByReset
	}
}

// mayHaveProvoked reports whether this host has sent anything that the other is not known to have taken.
// A segment that came out of order, or twice, draws an acknowledgement and leaves nothing to read. It needs mu.
func (c *watchConn) mayHaveProvoked() bool {
	return c.owesFrame || c.acknowledged != c.written || extraSegments(c.tcp) != c.extraBeforeWrite
}

// classifyOrderlyEnd draws a conclusion only for the dialler, and only after a whole handshake.
func (c *watchConn) classifyOrderlyEnd(result readResult) ending {
	switch {
	case !c.dialled || !result.ready:
		return endedQuietly
	case result.complete:
		return endedInOrder
	default:
		return endedWithGaps
	}
}

// reportBreak reports a reset or an abort, whether or not the peer is watched.
func (n *Node) reportBreak(id uint64, how ending) {
	switch how {
	case endedByReset, endedByUnprovokedReset:
		n.report(Event{Kind: Reset, ID: id})
	case endedByAbort:
		n.report(Event{Kind: Aborted, ID: id})
	}
}

// concludeFrom reports that the peer is gone, if the end of the connection proves that.
func (n *Node) concludeFrom(conn *watchConn, how ending) {
	if !n.isWatched(conn.peer) {
		return
	}
	switch how {
	case endedInOrder, endedWithGaps:
		n.reportGone(conn.peer, how == endedInOrder)
	case endedByUnprovokedReset:
		n.followReset(conn)
	}
}

// awaitOtherConnections lets the news of a peer's other connections come before that of its end.
// A notice or an abort among them means that the peer may have removed this one first.
func (n *Node) awaitOtherConnections(id uint64) {
	n.watchMu.Lock()
	conns := slices.Clone(n.recordOf(id).conns)
	n.watchMu.Unlock()

	rounds := 0
	for len(conns) > 0 && rounds < otherConnRounds {
		select {
		case <-conns[0].classified:
			conns = conns[1:]
		case <-time.After(otherConnRound):
			rounds++
		}
	}
}

// followReset looks for proof that an unprovoked reset was the peer's end.
func (n *Node) followReset(conn *watchConn) {
	n.awaitOtherConnections(conn.peer)
	isConfirmed := n.confirmEnd(conn)
	if isConfirmed {
		n.reportGoneByReset(conn)
		return
	}
	// This proof does not need the peer's port, which another process may have taken.
	if n.hasLostItsMark(conn.peer) {
		n.reportGone(conn.peer, noticesMayBeMissing)
	}
}

// reportGoneByReset reports Gone, unless Rewatch was called since the connection was dialled. Unlike reportGone it lets the
// peer be found again: its host may only have aborted the connection at the start of an outage, and it must then be able to rejoin.
func (n *Node) reportGoneByReset(conn *watchConn) {
	id := conn.peer
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.rewatchesOf(id) != conn.rewatches {
		return
	}
	n.emit(Event{Kind: Gone, ID: id})
	if p := n.peers[id]; p != nil {
		n.setState(p, silent)
	}
}

// confirmEnd reports whether a peer that reset its connection stays out of reach, through no fault of this host.
func (n *Node) confirmEnd(conn *watchConn) bool {
	if !conn.from.isPluggedIn() {
		return false
	}
	roundTrips := 2 * conn.roundTrip
	nonce := n.newAliveQuestion(conn.peer)
	for range confirmRounds {
		n.sendQuestion(areYouAlive, conn.peer, nonce, conn.to)
		mayBeThere := mayListen(n.ctx, conn, silentRound+roundTrips)
		if mayBeThere {
			return false
		}
		isRunning := sleep(n.ctx, refusedRound+roundTrips)
		if !isRunning {
			return false
		}
	}

	addr, _ := n.locate(conn.peer)
	hasMoved := addr != conn.to
	isMarked := n.lookForMark(conn.peer) == markPresent
	return !n.wasAnswered(conn.peer, nonce) && !hasMoved && !isMarked && conn.from.isPluggedIn()
}

// mayListen dials the peer again. It is false only if the dial shows that the peer is not to be reached.
func mayListen(ctx context.Context, old *watchConn, timeout time.Duration) bool {
	conn, err := dial(ctx, old.from.Config, old.to, timeout)
	if err != nil {
		// Any other failure, such as a lack of files or routes, says nothing of the peer.
		netErr, isNetErr := errors.AsType[net.Error](err)
		timedOut := isNetErr && netErr.Timeout()
		return !timedOut && !errors.Is(err, errRefused) && !isReset(err)
	}

	ctx, cancel := context.WithTimeout(ctx, identityTimeout)
	defer cancel()
	reached, err := askIdentity(ctx, conn)
	if err != nil {
		// A dying process resets the connections that it has not accepted. A stopped one leaves them waiting.
		return !isReset(err) && !isBrokenPipe(err)
	}
	return reached == old.peer
}

// isPluggedIn says whether the adapter is still the same one, with a carrier and its address.
// Windows aborts the connections of an adapter whose cable is pulled.
func (p location) isPluggedIn() bool {
	const working = net.FlagUp | net.FlagRunning
	adapter, err := net.InterfaceByIndex(p.Adapter.Index)
	if err != nil || adapter.Name != p.Adapter.Name || adapter.Flags&working != working {
		return false
	}
	prefixes, err := ipv4Addrs(*adapter)
	return err == nil && slices.ContainsFunc(prefixes, func(prefix netip.Prefix) bool { return prefix.Addr() == p.Addr })
}
