package gossip

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"
)

// Patience is counted in ticks, not time, so a process that was stalled blames nobody.
const (
	tick     = 100 * time.Millisecond
	idleTick = time.Second
	// patience is how many unanswered questions make a peer suspected;
	// shortPatience applies when memberlist has already given up on it.
	patience      = 10
	shortPatience = 4
	// spotChecks is how many others are asked when one falls silent. memberlist
	// probes one peer at a time, and alone would be slow to notice that many are cut off.
	spotChecks = 4

	// Peers out of sight are remembered, to ask the silent and to disregard the ended.
	maxRemembered = 1024
	rememberFor   = time.Hour
)

type peerState uint8

const (
	silent peerState = iota
	inSight
	ended // for good, since an identity is never used again
)

type peer struct {
	contact
	state    peerState
	since    time.Time // when state last changed
	sequence uint64    // of its newest beacon
	listed   bool      // memberlist holds it to be alive at this address, and so probes it
	answered time.Time // when its hello was last answered
	inGroup  bool      // it has replied to a roll call
	unlisted int       // ticks for which it has been in sight but not listed
	joins    int       // attempts to get it listed
	quiet    int       // ticks spent unlisted since its newest beacon
	doubt    int       // questions left before it is suspected; zero if there is no doubt
}

// Peer is another peer that is in sight.
type Peer struct {
	ID uint64
	// Data and Gossip are its advertised addresses.
	Data, Gossip netip.AddrPort
	// Since is when it was last Found.
	Since time.Time
	// Probed says that memberlist knows it, which takes a TCP connection to some peer.
	Probed bool
	// Held says that Watch has its connection.
	Held bool
	// Direct says that no forwarder or source NAT carries that connection, so that the peer's end would give Gone.
	Direct bool
	// InGroup says that it has replied to CallRoll.
	InGroup bool
}

// Peers returns those that were Found and not since Suspected, by ID.
func (n *Node) Peers() []Peer {
	n.mu.Lock()
	defer n.mu.Unlock()
	var peers []Peer
	for _, p := range n.live {
		held, direct := n.holding(p.id)
		peers = append(peers, Peer{
			ID: p.id, Data: p.data, Gossip: p.gossip, Since: p.since, Probed: p.listed, Held: held, Direct: direct, InGroup: p.inGroup,
		})
	}
	slices.SortFunc(peers, func(a, b Peer) int { return cmp.Compare(a.ID, b.ID) })
	return peers
}

// inState needs mu, as do entry, setState and startDoubt.
func (n *Node) inState(state peerState) []*peer {
	var peers []*peer
	for _, p := range n.peers {
		if p.state == state {
			peers = append(peers, p)
		}
	}
	return peers
}

func (n *Node) entry(c contact) *peer {
	p := n.peers[c.id]
	if p == nil {
		p = &peer{contact: c, since: time.Now(), listed: n.listings[c]}
		n.peers[c.id] = p
	}
	return p
}

func (n *Node) setState(p *peer, state peerState) {
	was := p.state
	if was == state || was == ended {
		return
	}
	p.state, p.since, p.doubt, p.quiet, p.unlisted = state, time.Now(), 0, 0, 0
	if state == inSight {
		n.live = append(n.live, p)
		n.calm = 0
		n.emit(Event{Kind: Found, ID: p.id, Addr: p.data})
		n.metAnyone.Store(true)
		if len(n.live) < crowd {
			n.rouse() // In a crowd, memberlist waits for the rush to end anyway.
		}
	} else if was == inSight {
		n.live = slices.DeleteFunc(n.live, func(other *peer) bool { return other == p })
		n.emit(Event{Kind: Suspected, ID: p.id})
	}
}

func (n *Node) startDoubt(p *peer, questions int) {
	if p.state == inSight && (p.doubt == 0 || p.doubt > questions) {
		p.doubt = questions
		n.ask(p.gossip)
		n.rouse()
	}
}

func (n *Node) rouse() {
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

// heard takes a beacon as a sign of life. knowsUs says that its sender has heard this peer too.
func (n *Node) heard(b beacon, knowsUs bool) {
	n.updateRoster(b, knowsUs)
	n.witnessBeacon(b)
}

func (n *Node) updateRoster(b beacon, knowsUs bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	p := n.entry(b.from)
	if b.kind == goodbye {
		n.setState(p, ended)
		return
	}
	p.inGroup = p.inGroup || b.kind == present
	if b.sequence <= p.sequence || p.state == ended {
		return
	}
	p.sequence = b.sequence
	p.doubt = 0
	p.quiet = 0
	if p.contact != b.from {
		n.readdress(p, b.from)
	}
	n.setState(p, inSight)

	l := n.look
	if b.kind == answer && !l.heard[p.gossip] {
		l.answers++
	}
	l.heard[p.gossip] = true
	if knowsUs && !n.site().isOwnHost(p.gossip.Addr()) {
		l.reachedOut = true
	}
}

// readdress follows a peer that has moved. It needs mu.
func (n *Node) readdress(p *peer, c contact) {
	p.contact = c
	p.listed = n.listings[c]
	p.unlisted = 0
	p.joins = 0
	if p.state == inSight {
		n.emit(Event{Kind: Found, ID: p.id, Addr: p.data})
		n.rouse()
	}
}

// setListed checks the word of a site's memberlist on a peer with the peer itself.
func (n *Node) setListed(s *site, c contact, listed bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if s != n.site() {
		return
	}
	if listed {
		n.listings[c] = true
	} else {
		delete(n.listings, c)
	}
	p := n.entry(c)
	if p.contact != c {
		// This is where the peer was, or where it is now. Only its own beacon can tell.
		if listed && p.state != ended {
			n.ask(c.gossip)
		}
		return
	}
	p.listed = listed
	p.unlisted = 0
	p.joins = 0
	if !listed {
		n.startDoubt(p, shortPatience)
	} else if p.state == silent {
		n.ask(p.gossip)
	}
}

// forgetListings goes with a new memberlist, which knows nobody. It needs mu.
func (n *Node) forgetListings() {
	clear(n.listings)
	for _, p := range n.peers {
		p.listed = false
		p.unlisted = 0
		p.joins = 0
	}
	n.rouse()
}

// tend keeps the roster true. It ticks quickly only while some peer is in doubt.
func (n *Node) tend() {
	var lastChores time.Time
	for n.ctx.Err() == nil {
		ticks := n.awaitTicks()
		n.mu.Lock()
		n.checkPeers(ticks)
		n.calm += ticks
		if n.busyMachine.Swap(false) {
			n.calm = 0
		}
		n.feedMemberlist(ticks)
		if time.Since(lastChores) >= idleTick {
			lastChores = time.Now()
			n.recallSilent()
			n.forgetOld()
		}
		n.mu.Unlock()
	}
}

// PutOffListing asks that memberlist learn of new peers later, because the machine is busy. That takes work
// from every peer for every other. It is put off only for so long, however often this is called.
func (n *Node) PutOffListing() { n.busyMachine.Store(true) }

// awaitTicks sleeps for as many ticks as the roster can be left alone, and returns their number.
func (n *Node) awaitTicks() int {
	n.mu.Lock()
	ticks := int(idleTick / tick)
	if slices.ContainsFunc(n.live, func(p *peer) bool { return p.doubt > 0 }) {
		ticks = 1
	} else if slices.ContainsFunc(n.live, func(p *peer) bool { return !p.listed }) {
		ticks = min(ticks, 1+len(n.live)/crowd)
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

func (n *Node) checkPeers(ticks int) {
	var lost []*peer
	for _, p := range n.live {
		if !p.listed {
			p.unlisted += ticks
			p.quiet += ticks
		}
		switch {
		case p.doubt == 1:
			lost = append(lost, p)
		case p.doubt > 1:
			p.doubt--
			n.ask(p.gossip)
		case !p.listed && p.quiet > patience+2*len(n.live): // A large domain takes longer to list everyone.
			n.startDoubt(p, patience)
		}
	}
	for _, p := range lost {
		n.setState(p, silent)
		for range min(spotChecks, len(n.live)) {
			n.startDoubt(n.live[rand.N(len(n.live))], patience)
		}
	}
}

// recallSilent asks the silent peers that memberlist vouches for and a few others,
// which heals a partition that no multicast crosses.
func (n *Node) recallSilent() {
	peers := n.inState(silent)
	for place, index := range rand.Perm(len(peers)) {
		if p := peers[index]; place < spotChecks || p.listed {
			n.ask(p.gossip)
		}
	}
}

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
