package gossip

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"
)

// A look is timed in steps that this process really ran for, so one that was stalled concludes nothing.
const (
	// helloGap is one step. A look sends a hello at each step at first, and later once in helloSteps.
	helloGap   = 25 * time.Millisecond
	helloSteps = 4
	// loopbackLook is the length of a look on loopback.
	loopbackLook = 250 * time.Millisecond
	// networkLook follows the first exchange with another host. Wi-Fi may hold multicast for 307 ms.
	networkLook = 700 * time.Millisecond
	// lonelyLook applies until then. It outlasts the longest gap between the hellos of a lone peer.
	lonelyLook = 2 * time.Second
	// pluggedLook replaces it on an adapter that has just come up, whose switch port may not forward yet.
	pluggedLook = 5 * time.Second
	// While first answers still come in, the look goes on for lastAnswers, and for maxOvertime in all.
	lastAnswers = 100 * time.Millisecond
	maxOvertime = 2 * time.Second
	// askSteps is how often a look asks the peers that it expects and has not heard.
	askSteps = 10
	// renewalSteps is how often a look on an adapter that has just come up renews the multicast groups.
	renewalSteps = 40

	// A look that has heard more peers than crowdSize sends fewer hellos, since each wakes them all.
	crowdSize = 16
	// Later hellos come every quietGap per peer in sight, so their sum does not grow with the domain.
	quietGap = 500 * time.Millisecond
)

// look is one attempt to find every peer that is running. The node's mu guards its fields.
type look struct {
	endpoint *endpoint
	// heard has the gossip address of each peer heard since the look began.
	heard map[netip.AddrPort]bool
	// answers counts the peers whose first beacon in this look was an answer.
	answers int
	// reachedOut says that a peer on another host has heard this one, and was heard.
	reachedOut bool
	// hasMulticast says that a hello could be multicast.
	hasMulticast bool
	// lookedAround says that the peers in reach of multicast have had their time.
	lookedAround bool
	// over says that Settled has been reported.
	over bool

	seeds []seedState
	// introduced says when a seed first named each peer.
	introduced map[netip.AddrPort]time.Time
	// seenAs is the address that a seed saw on this peer's greeting, if that is not the advertised one.
	seenAs netip.Addr
}

// keepLooking looks around, reports Settled and then sends a hello now and then, until ctx ends.
// It starts over after any time in which hellos could not be sent.
func (n *Node) keepLooking(ctx context.Context, justPlugged bool) {
	for ctx.Err() == nil {
		n.lookThenRepeatHellos(ctx, justPlugged)
	}
}

func (n *Node) lookThenRepeatHellos(ctx context.Context, justPlugged bool) {
	var greeters sync.WaitGroup
	defer greeters.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	ep := n.endpoint()
	l := &look{
		endpoint:   ep,
		heard:      map[netip.AddrPort]bool{},
		seeds:      seedsOf(ep),
		introduced: map[netip.AddrPort]time.Time{},
	}
	n.mu.Lock()
	n.look = l
	n.mu.Unlock()
	for index := range l.seeds {
		greeters.Go(func() { n.followSeed(ctx, l, index) })
	}
	complete := n.lookAround(ctx, l, justPlugged)
	if !complete {
		return
	}
	ep.unicast.catchUp(ctx)
	ep.beacons.catchUp(ctx)
	if ctx.Err() == nil {
		n.reportSettled(l)
		n.repeatHellos(ctx, l)
	}
}

// lookAround sends hellos until all running peers have had time to answer. It returns false if the look must start over.
func (n *Node) lookAround(ctx context.Context, l *look, justPlugged bool) (complete bool) {
	clock := newLookClock(l.endpoint, justPlugged)
	for step := 0; ctx.Err() == nil; step++ {
		if n.helloIsDue(l, step, clock.waited) {
			toAllHosts := step%helloSteps == 0
			blindReason := n.multicastHello(l, toAllHosts)
			if blindReason != "" {
				n.reportBlind(blindReason)
				n.awaitWorkingHellos(ctx, l)
				// The look goes on only if it turns out that seeds work where multicast never does.
				if n.hasMulticast(l) {
					return false
				}
			}
		}
		if step%askSteps == 0 {
			n.askExpected(l)
		}
		if justPlugged && step%renewalSteps == 0 {
			n.renewGroups() // The switch forgot them when the port went down.
		}
		clock.step(ctx)

		n.mu.Lock()
		clock.update(l.reachedOut, l.answers)
		l.lookedAround = clock.isUp()
		lookedAround := l.lookedAround
		seedsDone, blindReason := l.judgeSeeds(clock.waited)
		n.mu.Unlock()
		if lookedAround && seedsDone {
			return true
		}
		if lookedAround && blindReason != "" {
			n.reportBlind(blindReason)
			sleep(ctx, 4*helloGap) // This may last, so it must cost little.
		}
	}
	return false
}

// helloIsDue spaces the hellos of a look further apart the more peers they would wake.
func (n *Node) helloIsDue(l *look, step int, waited time.Duration) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case l.lookedAround:
		// The look only waits for its seeds now.
		return step%(2*helloSteps*(2+len(l.heard))) == 0
	case len(l.heard) > crowdSize:
		isEarly := step <= 2*helloSteps
		return isEarly && step%helloSteps == 0 || step%(4*helloSteps) == 0
	default:
		return step%helloSteps == 0 || waited < loopbackLook
	}
}

// multicastHello multicasts a hello. It returns a reason for Blind if that failed and seeds cannot make up for it.
func (n *Node) multicastHello(l *look, toAllHosts bool) (blindReason string) {
	ep := l.endpoint
	packet := n.helloPacket(hello, 0)
	if toAllHosts && !ep.cfg.Addr.IsLoopback() {
		_ = ep.multicast(packet, allHosts) // A firewall may well pass only the beacon group.
	}
	err := ep.multicast(packet, beaconGroup)
	n.mu.Lock()
	defer n.mu.Unlock()
	if err == nil {
		l.hasMulticast = true
		return ""
	}
	return l.reasonForFailedHello(err)
}

func (n *Node) hasMulticast(l *look) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return l.hasMulticast
}

// awaitWorkingHellos returns once a hello can be sent, or seeds make up for it.
func (n *Node) awaitWorkingHellos(ctx context.Context, l *look) {
	const toAllHosts = false
	for sleep(ctx, loopbackLook) {
		blindReason := n.multicastHello(l, toAllHosts)
		if blindReason == "" {
			return
		}
		n.reportBlind(blindReason)
	}
}

// askExpected asks the peers that the node knew or a seed has named, and that this look has not heard.
func (n *Node) askExpected(l *look) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for addr, since := range l.introduced {
		if !l.heard[addr] && time.Since(since) < introductionTimeout {
			n.ask(addr)
		}
	}

	if l.lookedAround {
		return
	}
	for _, p := range n.peers {
		if p.state != ended && !l.heard[p.gossip] {
			n.ask(p.gossip)
		}
	}
}

// repeatHellos lets peers meet that missed each other. It returns when a hello cannot be sent.
func (n *Node) repeatHellos(ctx context.Context, l *look) {
	const toAllHosts = true
	gap := quietGap
	for sleep(ctx, jitter(gap)) {
		blindReason := n.multicastHello(l, toAllHosts)
		if blindReason != "" {
			n.reportBlind(blindReason)
			return
		}
		n.mu.Lock()
		gap = quietGap * time.Duration(2+len(n.live))
		n.mu.Unlock()
	}
}

func jitter(d time.Duration) time.Duration { return d/2 + rand.N(d) }
