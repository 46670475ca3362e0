package gossip

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

// maintainRoster asks the peers that are in doubt, feeds memberlist and forgets old entries.
// It ticks quickly only while some peer is in doubt or not yet listed.
func (n *Node) maintainRoster() {
	var lastIdleTick time.Time
	for n.ctx.Err() == nil {
		ticks := n.awaitTicks()
		n.mu.Lock()
		n.checkPeers(ticks)
		n.ticksSinceFound += ticks
		wasPutOff := n.busyMachine.Swap(false)
		if wasPutOff {
			n.ticksSinceFound = 0
		}
		n.feedMemberlist(ticks)
		if time.Since(lastIdleTick) >= idleTick {
			lastIdleTick = time.Now()
			n.askSilent()
			n.forgetOld()
		}
		n.mu.Unlock()
	}
}

// awaitTicks sleeps for as many ticks as the roster can be left alone, and returns their number.
func (n *Node) awaitTicks() int {
	n.mu.Lock()
	ticks := int(idleTick / tick)
	if slices.ContainsFunc(n.live, func(p *peer) bool { return p.questionsLeft > 0 }) {
		ticks = 1
	} else if slices.ContainsFunc(n.live, func(p *peer) bool { return !p.listed }) {
		ticks = min(ticks, 1+len(n.live)/crowdSize)
	}
	n.mu.Unlock()
	wake := n.wake
	if ticks == 1 {
		wake = nil
	}

	select {
	case <-time.After(time.Duration(ticks) * tick):
		return ticks
	case <-wake:
		sleep(n.ctx, tick)
	case <-n.ctx.Done():
	}
	return 1
}

// checkPeers asks each peer in doubt once more, and suspects those that have had their last question. It needs mu.
func (n *Node) checkPeers(ticks int) {
	var lost []*peer
	for _, p := range n.live {
		if !p.listed {
			p.unlistedTicks += ticks
			p.quietTicks += ticks
		}
		switch {
		case p.questionsLeft == 1:
			lost = append(lost, p)
		case p.questionsLeft > 1:
			p.questionsLeft--
			n.ask(p.gossip)
		case !p.listed && p.quietTicks > maxQuestions+2*len(n.live): // A large domain takes longer to list everyone.
			n.startDoubt(p, maxQuestions)
		}
	}

	for _, p := range lost {
		n.setState(p, silent)
		for range min(spotChecks, len(n.live)) {
			n.startDoubt(n.live[rand.N(len(n.live))], maxQuestions)
		}
	}
}

// askSilent asks the silent peers that memberlist holds to be alive and a few others,
// which heals a partition that no multicast crosses.
func (n *Node) askSilent() {
	peers := n.inState(silent)
	for position, index := range rand.Perm(len(peers)) {
		p := peers[index]
		if position < spotChecks || p.listed {
			n.ask(p.gossip)
		}
	}
}

// forgetOld bounds the peers that are out of sight, in age and in number. It needs mu.
func (n *Node) forgetOld() {
	maps.DeleteFunc(n.peers, func(_ uint64, p *peer) bool {
		return p.state != inSight && time.Since(p.since) > rememberFor
	})
	if len(n.peers) <= maxRemembered {
		return
	}
	old := append(n.inState(silent), n.inState(ended)...)
	slices.SortFunc(old, func(a, b *peer) int { return b.since.Compare(a.since) })
	for _, p := range old[min(len(old), maxRemembered):] {
		delete(n.peers, p.id)
	}
}
