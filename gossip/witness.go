package gossip

import (
	"io"
	"maps"
	"net/netip"
	"slices"
	"time"
)

const (
	// maxSubjects is how many peers have a record before the idle ones are thinned out.
	maxSubjects = 2 * maxRemembered
	// searchGap is the least time between two searches of one host, however many peers are sought there.
	searchGap = 2 * time.Second
)

// witness is what a node keeps in order to say what became of other peers. Node.watchMu guards
// its maps and notices. That lock comes after Node.mu, so no event is reported under it.
type witness struct {
	// These three never change.
	id     uint64
	secret [32]byte
	domain string

	subjects map[uint64]*subject
	searched map[netip.Addr]time.Time
	notices  noticeBook
	// ownMark shows the peers of this host that this one lives. It is nil if the system refused it.
	ownMark io.Closer
	names   map[string]*heldName

	activity activity
	siblings siblingState
}

// subject is the record of one other peer. It outlasts the peer's place in the roster.
type subject struct {
	rewatches int // calls to Rewatch so far
	used      time.Time
	gossip    netip.AddrPort // the last that the roster gave
	watch     *watch
	conns     []*watchConn

	// ended says that there has been proof of its end.
	ended bool
	// lookedFor says that its mark was looked for, and onThisHost that the mark was once there.
	lookedFor, onThisHost bool

	busyQuestion, aliveQuestion question
	dialling                    bool
	lastDial, lastProbe         time.Time
}

// place is where this node is at one moment.
type place struct {
	Config
	self contact
}

func (n *Node) here() place {
	s := n.site()
	return place{s.cfg, s.self}
}

// startWitness must come before any other peer can hear of this one.
func (n *Node) startWitness(cfg Config) {
	w := &n.witness
	w.id = n.id
	w.secret = cfg.Key
	w.domain = cfg.Domain
	w.subjects = map[uint64]*subject{}
	w.searched = map[netip.Addr]time.Time{}
	w.names = map[string]*heldName{}
	w.activity.start()
	mark, err := holdMark(n.identityMark(w.id), cfg.BeaconPort)
	if err != nil {
		n.log.Debug("marking this peer as running", "error", err)
	}
	w.ownMark = mark
	n.joinSiblings(cfg)
}

// endWitness hangs up without a release, which is how watchers know that this peer has ended.
// It comes after the node's context is cancelled.
func (n *Node) endWitness() {
	n.leaveSiblings()
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	for _, s := range n.witness.subjects {
		for _, conn := range s.conns {
			hangUp(conn.tcp)
		}
	}
	for _, name := range n.witness.names {
		name.release()
	}
	clear(n.witness.names)
	if n.witness.ownMark != nil {
		discard(n.witness.ownMark)
	}
}

// subject returns the record of a peer, which it makes if need be. It needs watchMu.
func (n *Node) subject(id uint64) *subject {
	s := n.witness.subjects[id]
	if s == nil {
		n.thinSubjects()
		s = &subject{}
		n.witness.subjects[id] = s
	}
	s.used = time.Now()
	return s
}

// thinSubjects drops the older half of the idle records once there are too many. It needs watchMu.
func (n *Node) thinSubjects() {
	subjects := n.witness.subjects
	if len(subjects) < maxSubjects {
		return
	}
	idle := slices.DeleteFunc(slices.Collect(maps.Keys(subjects)), func(id uint64) bool {
		s := subjects[id]
		return s.watch != nil || len(s.conns) > 0 || s.dialling
	})
	slices.SortFunc(idle, func(a, b uint64) int { return subjects[a].used.Compare(subjects[b].used) })
	for _, id := range idle[:len(idle)/2] {
		delete(subjects, id)
	}
}

// locate returns the latest gossip address of a peer, whether or not it is in sight.
func (n *Node) locate(id uint64) (addr netip.AddrPort, known bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	s := n.subject(id)
	if p := n.peers[id]; p != nil && p.gossip != s.gossip {
		s.gossip = p.gossip
		if s.watch != nil {
			rouse(s.watch.check)
		}
	}
	return s.gossip, s.gossip.IsValid()
}

// search asks every gossip port of a host who is there. The answers reach the roster.
func (n *Node) search(host netip.Addr) {
	n.watchMu.Lock()
	searched := n.witness.searched
	maps.DeleteFunc(searched, func(_ netip.Addr, at time.Time) bool { return time.Since(at) > searchGap })
	isDue := searched[host].IsZero()
	if isDue {
		searched[host] = time.Now()
	}
	n.watchMu.Unlock()
	if isDue {
		n.greet(n.ctx, n.helloPacket(hello, 0), n.Config().greetingAddrs([]netip.Addr{host}, 0, true))
	}
}

// witnessBeacon takes the evidence from a genuine beacon, after the roster has seen it.
func (n *Node) witnessBeacon(b beacon) {
	n.watchMu.Lock()
	s := n.subject(b.from.id)
	// In a crowd, only the marks of the peers that are watched or probed are worth the look.
	isFirst := !s.lookedFor && len(n.witness.subjects) <= 2*crowd
	s.lookedFor = true
	s.ended = s.ended || b.kind == goodbye
	isWatched := s.watch != nil
	if isWatched && s.gossip != b.from.gossip {
		rouse(s.watch.check)
	}
	n.watchMu.Unlock()

	if isFirst && b.from.gossip.Addr() == n.here().Addr {
		n.lookForMark(b.from.id)
	}
	switch {
	case b.kind == goodbye && isWatched:
		n.tasks.Go(func() { n.reportGone(b.from.id, false) })
	case b.kind == areYouBusy || b.kind == areYouAlive:
		n.answerQuestion(b)
	case b.kind == iAm:
		n.takeAnswer(b)
	}
}

func (n *Node) report(event Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.emit(event)
}

// reportGone also takes the peer out of sight for good. It may wait for a moment.
func (n *Node) reportGone(id uint64, inOrder bool) {
	n.watchMu.Lock()
	n.subject(id).ended = true
	n.watchMu.Unlock()
	n.awaitOtherConnections(id)

	n.mu.Lock()
	defer n.mu.Unlock()
	n.emit(Event{Kind: Gone, ID: id, InOrder: inOrder})
	if p := n.peers[id]; p != nil {
		n.setState(p, ended)
	}
}

// rouse leaves a signal in a channel of one place, unless there is one already.
func rouse(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
