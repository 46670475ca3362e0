package gossip

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"
)

const (
	probeDialGap = time.Second
	// probeDialTimeout leaves time for Windows, which tries a refused dial again for two seconds.
	probeDialTimeout = 3 * time.Second
	// A dial that waits for a stopped peer's answer is given up once nobody has probed for probeInterest.
	probeInterest = 5 * time.Second
)

// Probe asks once what became of a peer, watched or not, and does not block. The answer,
// if any, is a Busy event, a Refused event or, for a peer on this host, a Gone event.
func (n *Node) Probe(id uint64, data netip.AddrPort) {
	if id == n.id || n.ctx.Err() != nil {
		return
	}
	if sibling := n.sibling(id); sibling != nil {
		n.probeSibling(sibling)
		return
	}
	mark := markUnknown
	if data.Addr() == n.here().Addr {
		mark = n.lookForMark(id)
	}
	if mark == markAbsent && n.wasSeenOnThisHost(id) {
		n.reportGone(id, noticesMayBeMissing)
		return
	}
	addr, isLocated := n.locate(id)
	if isLocated {
		nonce := n.currentBusyQuestion(id)
		n.sendQuestion(areYouBusy, id, nonce, addr)
	}

	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	record := n.recordOf(id)
	record.lastProbe = time.Now()
	isThere := mark == markPresent || record.isConnected()
	if isLocated && isThere {
		return // A dial could tell nothing more.
	}
	isTooSoon := record.dialling || time.Since(record.lastDial) < probeDialGap
	if isTooSoon || n.ctx.Err() != nil {
		return
	}

	record.dialling = true
	record.lastDial = time.Now()
	n.tasks.Go(func() {
		isRefused := false
		if isLocated {
			isRefused = n.isRefused(id, addr)
		} else {
			n.search(data.Addr())
		}
		n.finishDial(id, addr, isRefused)
	})
}

// isConnected reports whether a watch connection with the peer is open. It needs Node.watchMu.
func (record *peerRecord) isConnected() bool {
	return slices.ContainsFunc(record.conns, (*watchConn).isOpen)
}

// isRefused says whether nothing listens at addr, or another peer does. It keeps
// waiting for a stopped peer, because more dials would fill that peer's backlog.
func (n *Node) isRefused(id uint64, addr netip.AddrPort) bool {
	conn, err := dial(n.ctx, n.here().Config, addr, probeDialTimeout)
	if err != nil {
		return errors.Is(err, errRefused)
	}
	ctx, cancel := context.WithCancel(n.ctx)
	defer cancel()
	n.tasks.Go(func() {
		defer cancel()
		for sleep(ctx, probeInterest) {
			if !n.isProbedAt(id, addr) {
				return
			}
		}
	})
	reached, err := askIdentity(ctx, conn)
	return err == nil && reached != id
}

// isProbedAt reports whether the peer still has that address, and somebody still asks what became of it.
func (n *Node) isProbedAt(id uint64, addr netip.AddrPort) bool {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	record := n.recordOf(id)
	return record.gossip == addr && time.Since(record.lastProbe) < probeInterest
}

// finishDial reports a refusal, unless the peer has moved or made a connection meanwhile.
func (n *Node) finishDial(id uint64, addr netip.AddrPort, isRefused bool) {
	latest, _ := n.locate(id)
	n.watchMu.Lock()
	record := n.recordOf(id)
	record.dialling = false
	isConnected := record.isConnected()
	n.watchMu.Unlock()
	if isRefused && !isConnected && latest == addr {
		n.report(Event{Kind: Refused, ID: id})
	}
}
