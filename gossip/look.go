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
	// helloGap is one step. A look calls at each step at first, and later at every fourth.
	helloGap = 25 * time.Millisecond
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
	// recallSteps is how often a look asks the peers that it expects and has not heard.
	recallSteps = 10

	// A look that has heard more peers than crowd calls less often, since each call wakes them all.
	crowd = 16
	// Later hellos come every quietGap per peer in sight, so their sum does not grow with the domain.
	quietGap = 500 * time.Millisecond
)

// look is one attempt to find every peer that is running. The node's mu guards its fields.
type look struct {
	site *site
	// heard has the gossip address of each peer heard since the look began.
	heard map[netip.AddrPort]bool
	// answers counts the peers whose first word was an answer.
	answers int
	// reachedOut says that a peer on another host has heard this one, and was heard.
	reachedOut bool
	// hasCalled says that a hello could be multicast.
	hasCalled bool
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

// keepLooking looks around, reports Settled and then calls now and then, until ctx ends.
// It starts over after any time in which calls could not be sent.
func (n *Node) keepLooking(ctx context.Context, justPlugged bool) {
	for ctx.Err() == nil {
		n.lookAndCall(ctx, justPlugged)
	}
}

func (n *Node) lookAndCall(ctx context.Context, justPlugged bool) {
	var greeters sync.WaitGroup
	defer greeters.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	s := n.site()
	l := &look{site: s, heard: map[netip.AddrPort]bool{}, seeds: seedsOf(s), introduced: map[netip.AddrPort]time.Time{}}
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
	s.unicast.catchUp(ctx)
	s.beacons.catchUp(ctx)
	if ctx.Err() == nil {
		n.reportSettled(l)
		n.callNowAndThen(ctx, l)
	}
}

// lookAround calls until all who are running have had time to answer. It returns false if the look is void.
func (n *Node) lookAround(ctx context.Context, l *look, justPlugged bool) (complete bool) {
	clock := newLookClock(l.site, justPlugged)
	for step := 0; ctx.Err() == nil; step++ {
		if n.callIsDue(l, step, clock.waited) {
			obstacle := n.callOut(l, step%4 == 0)
			if obstacle != "" {
				n.reportBlind(obstacle)
				n.awaitWorkingCalls(ctx, l)
				// The look goes on only if it turns out that seeds work where multicast never does.
				if n.hasCalled(l) {
					return false
				}
			}
		}
		if step%recallSteps == 0 {
			n.askExpected(l)
		}
		if justPlugged && step%(4*recallSteps) == 0 {
			n.renewGroups() // The switch forgot them when the port went down.
		}
		clock.step(ctx)

		n.mu.Lock()
		l.lookedAround = clock.isUp(l.reachedOut, l.answers)
		lookedAround := l.lookedAround
		seedsDone, obstacle := l.judgeSeeds(clock.waited)
		n.mu.Unlock()
		if lookedAround && seedsDone {
			return true
		}
		if lookedAround && obstacle != "" {
			n.reportBlind(obstacle)
			sleep(ctx, 4*helloGap) // This may last, so it must cost little.
		}
	}
	return false
}

func (n *Node) callIsDue(l *look, step int, waited time.Duration) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case l.lookedAround:
		return step%(8*(2+len(l.heard))) == 0
	case len(l.heard) > crowd:
		return step%4 == 0 && (step <= 8 || step%16 == 0)
	default:
		return step%4 == 0 || waited < loopbackLook
	}
}

// callOut multicasts a hello. It returns a reason for Blind if that failed and seeds cannot make up for it.
func (n *Node) callOut(l *look, toAllHosts bool) (obstacle string) {
	s := l.site
	packet := n.helloPacket(hello, 0)
	if toAllHosts && !s.cfg.Addr.IsLoopback() {
		_ = s.multicast(packet, allHosts) // A firewall may well pass only the beacon group.
	}
	err := s.multicast(packet, beaconGroup)
	n.mu.Lock()
	defer n.mu.Unlock()
	if err == nil {
		l.hasCalled = true
		return ""
	}
	return l.judgeFailedCall(err)
}

func (n *Node) hasCalled(l *look) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return l.hasCalled
}

func (n *Node) awaitWorkingCalls(ctx context.Context, l *look) {
	for sleep(ctx, loopbackLook) {
		obstacle := n.callOut(l, false)
		if obstacle == "" {
			return
		}
		n.reportBlind(obstacle)
	}
}

// askExpected asks the peers that the node knew or a seed has named, and that this look has not heard.
func (n *Node) askExpected(l *look) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for addr, since := range l.introduced {
		if !l.heard[addr] && time.Since(since) < introductionPatience {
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

// callNowAndThen lets peers meet that missed each other. It returns when a call cannot be sent.
func (n *Node) callNowAndThen(ctx context.Context, l *look) {
	gap := quietGap
	for sleep(ctx, jitter(gap)) {
		obstacle := n.callOut(l, true)
		if obstacle != "" {
			n.reportBlind(obstacle)
			return
		}
		n.mu.Lock()
		gap = quietGap * time.Duration(2+len(n.live))
		n.mu.Unlock()
	}
}

func jitter(d time.Duration) time.Duration { return d/2 + rand.N(d) }

// lookClock says when the peers in reach of multicast have had time to answer.
type lookClock struct {
	waited time.Duration
	// The look lasts for length, and then for as long as first answers come in.
	length, answersEnd time.Duration
	// These are what isUp was last told.
	reachedOut bool
	answers    int
}

func newLookClock(s *site, justPlugged bool) *lookClock {
	switch {
	case s.cfg.Addr.IsLoopback():
		return &lookClock{length: loopbackLook}
	case justPlugged:
		return &lookClock{length: pluggedLook}
	default:
		return &lookClock{length: lonelyLook}
	}
}

func (c *lookClock) step(ctx context.Context) {
	pause := helloGap
	if c.waited < c.length {
		pause = min(pause, c.length-c.waited)
	}
	before := time.Now()
	sleep(ctx, pause)
	c.waited += min(time.Since(before), pause+helloGap/5)
}

func (c *lookClock) isUp(reachedOut bool, answers int) bool {
	if reachedOut && !c.reachedOut {
		c.length = c.waited + networkLook
	}
	if answers > c.answers {
		c.answersEnd = min(c.waited+lastAnswers, c.length+maxOvertime)
	}
	c.reachedOut = reachedOut
	c.answers = answers
	return c.waited >= max(c.length, c.answersEnd)
}
