package gossip

import (
	"cmp"
	"net/netip"
	"slices"
	"time"
)

// Silence is counted in ticks and not in time, so a process that was stalled suspects nobody for that.
const (
	tick     = 100 * time.Millisecond
	idleTick = time.Second
	// maxQuestions is how many unanswered questions make a peer suspected.
	// maxQuestionsIfUnlisted applies when memberlist has already given up on it.
	maxQuestions           = 10
	maxQuestionsIfUnlisted = 4
	// spotChecks is how many others are asked when one falls silent. memberlist
	// probes one peer at a time, and alone would be slow to notice that many are cut off.
	spotChecks = 4

	// Peers out of sight are remembered, to ask the silent and to disregard the ended.
	maxRemembered = 1024
	rememberFor   = time.Hour
)

type peerState uint8

const (
	// A silent peer has not been heard yet, or has stopped answering.
	silent peerState = iota
	// A peer that is inSight was reported as Found, and not as Suspected since.
	inSight
	// A peer that has ended stays so, since an identity is never used again.
	ended
)

// peer is one entry of the roster.
type peer struct {
	contact
	state         peerState
	since         time.Time // when state last changed
	sequence      uint64    // of its newest beacon
	listed        bool      // memberlist holds it to be alive at this address, and so probes it
	answered      time.Time // when its hello was last answered
	inGroup       bool      // it has replied to a roll call
	unlistedTicks int       // ticks for which it has been in sight but not listed
	joins         int       // attempts to get it listed
	quietTicks    int       // ticks spent unlisted since its newest beacon
	// questionsLeft is how many more questions may go unanswered before it is suspected. It is zero unless the peer is in doubt.
	questionsLeft int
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
		held, direct := n.watchStatus(p.id)
		peers = append(peers, Peer{
			ID:      p.id,
			Data:    p.data,
			Gossip:  p.gossip,
			Since:   p.since,
			Probed:  p.listed,
			Held:    held,
			Direct:  direct,
			InGroup: p.inGroup,
		})
	}
	slices.SortFunc(peers, func(a, b Peer) int { return cmp.Compare(a.ID, b.ID) })
	return peers
}

// inState returns the peers in one state. It needs mu.
func (n *Node) inState(state peerState) []*peer {
	var peers []*peer
	for _, p := range n.peers {
		if p.state == state {
			peers = append(peers, p)
		}
	}
	return peers
}

// entry returns a peer's entry, which starts as silent if it is new. It needs mu.
func (n *Node) entry(c contact) *peer {
	p := n.peers[c.id]
	if p == nil {
		p = &peer{contact: c, since: time.Now(), listed: n.listings[c]}
		n.peers[c.id] = p
	}
	return p
}

// setState reports Found or Suspected as the peer comes into sight or leaves it. It needs mu.
func (n *Node) setState(p *peer, state peerState) {
	was := p.state
	if was == state || was == ended {
		return
	}
	p.state = state
	p.since = time.Now()
	p.questionsLeft = 0
	p.quietTicks = 0
	p.unlistedTicks = 0

	if state == inSight {
		n.live = append(n.live, p)
		n.ticksSinceFound = 0
		n.emit(Event{Kind: Found, ID: p.id, Addr: p.data})
		n.metAnyone.Store(true)
		if len(n.live) < crowdSize {
			signal(n.wake) // Among more peers, memberlist waits until they have all started anyway.
		}
	} else if was == inSight {
		n.live = slices.DeleteFunc(n.live, func(other *peer) bool { return other == p })
		n.emit(Event{Kind: Suspected, ID: p.id})
	}
}

// startDoubt starts asking a peer directly, unless fewer questions than that are left already. It needs mu.
func (n *Node) startDoubt(p *peer, questions int) {
	if p.state != inSight {
		return
	}
	if p.questionsLeft == 0 || p.questionsLeft > questions {
		p.questionsLeft = questions
		n.ask(p.gossip)
		signal(n.wake)
	}
}

// These are the values of noteBeacon's knowsUs.
const (
	senderKnowsUs      = true
	senderMayNotKnowUs = false
)

// noteBeacon takes a beacon as a sign of life. knowsUs says that its sender has heard this peer too.
func (n *Node) noteBeacon(b beacon, knowsUs bool) {
	n.updateRoster(b, knowsUs)
	n.takeEvidence(b)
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
	p.questionsLeft = 0
	p.quietTicks = 0
	if p.contact != b.from {
		n.readdress(p, b.from)
	}
	n.setState(p, inSight)

	l := n.look
	if b.kind == answer && !l.heard[p.gossip] {
		l.answers++
	}
	l.heard[p.gossip] = true
	if knowsUs && !n.endpoint().isOwnHost(p.gossip.Addr()) {
		l.reachedOut = true
	}
}

// readdress follows a peer that has moved. It needs mu.
func (n *Node) readdress(p *peer, c contact) {
	p.contact = c
	p.listed = n.listings[c]
	p.unlistedTicks = 0
	p.joins = 0
	if p.state == inSight {
		n.emit(Event{Kind: Found, ID: p.id, Addr: p.data})
		signal(n.wake)
	}
}

// setListed takes memberlist's verdict on a peer, and checks it by asking the peer itself.
func (n *Node) setListed(ep *endpoint, c contact, listed bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if ep != n.endpoint() {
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
	p.unlistedTicks = 0
	p.joins = 0
	if !listed {
		n.startDoubt(p, maxQuestionsIfUnlisted)
	} else if p.state == silent {
		n.ask(p.gossip)
	}
}

// forgetListings goes with a new memberlist, which knows nobody. It needs mu.
func (n *Node) forgetListings() {
	clear(n.listings)
	for _, p := range n.peers {
		p.listed = false
		p.unlistedTicks = 0
		p.joins = 0
	}
	signal(n.wake)
}
