package gossip

import (
	"io"
	"maps"
	"net/netip"
	"slices"
	"time"
)

const (
	// maxRecords is how many peers have a record before idle ones are evicted.
	maxRecords = 2 * maxRemembered
	// searchGap is the least time between two searches of one host, however many peers are sought there.
	searchGap = 2 * time.Second
)

// detector is the failure detector: what a node keeps in order to say what became of other peers.
// Node.watchMu guards its maps and notices.
type detector struct {
	// These two never change.
	secret [32]byte
	domain string

	records  map[uint64]*peerRecord
	searched map[netip.Addr]time.Time
	notices  noticeBook
	// ownMark shows the peers of this host that this one lives. It is nil if the system refused it.
	ownMark io.Closer
	names   map[string]*heldName

	activity activity
	siblings siblingState
}

// peerRecord is what the detector knows of one other peer. It outlasts the peer's entry in the roster.
type peerRecord struct {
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

// startDetector must come before any other peer can hear of this one.
func (n *Node) startDetector(cfg Config) {
	d := &n.detector
	d.secret = cfg.Key
	d.domain = cfg.Domain
	d.records = map[uint64]*peerRecord{}
	d.searched = map[netip.Addr]time.Time{}
	d.names = map[string]*heldName{}
	d.activity.start()

	mark, err := holdMark(n.identityMark(n.id), cfg.BeaconPort)
	if err != nil {
		n.log.Debug("marking this peer as running", "error", err)
	}
	d.ownMark = mark
	n.joinSiblings(cfg)
}

// stopDetector hangs up without a release, which is how watchers know that this peer has ended.
// It comes after the node's context is cancelled.
func (n *Node) stopDetector() {
	n.leaveSiblings()
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	for _, record := range n.detector.records {
		for _, conn := range record.conns {
			hangUp(conn.tcp)
		}
	}

	for _, name := range n.detector.names {
		name.release()
	}
	clear(n.detector.names)
	if n.detector.ownMark != nil {
		discard(n.detector.ownMark)
	}
}

// recordOf returns the record of a peer, which it makes if need be. It needs watchMu.
func (n *Node) recordOf(id uint64) *peerRecord {
	record := n.detector.records[id]
	if record == nil {
		n.evictIdleRecords()
		record = &peerRecord{}
		n.detector.records[id] = record
	}
	record.used = time.Now()
	return record
}

// evictIdleRecords drops the older half of the idle records once there are too many. It needs watchMu.
func (n *Node) evictIdleRecords() {
	records := n.detector.records
	if len(records) < maxRecords {
		return
	}

	var idle []uint64
	for id, record := range records {
		if record.watch == nil && len(record.conns) == 0 && !record.dialling {
			idle = append(idle, id)
		}
	}
	slices.SortFunc(idle, func(a, b uint64) int { return records[a].used.Compare(records[b].used) })
	for _, id := range idle[:len(idle)/2] {
		delete(records, id)
	}
}

// locate returns the latest gossip address of a peer, whether or not it is in sight.
func (n *Node) locate(id uint64) (addr netip.AddrPort, known bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	record := n.recordOf(id)
	p := n.peers[id]
	if p != nil && p.gossip != record.gossip {
		record.gossip = p.gossip
		if record.watch != nil {
			signal(record.watch.check)
		}
	}
	return record.gossip, record.gossip.IsValid()
}

// search asks every gossip port of a host who is there. The answers reach the roster.
func (n *Node) search(host netip.Addr) {
	n.watchMu.Lock()
	searched := n.detector.searched
	maps.DeleteFunc(searched, func(_ netip.Addr, at time.Time) bool { return time.Since(at) > searchGap })
	isDue := searched[host].IsZero()
	if isDue {
		searched[host] = time.Now()
	}
	n.watchMu.Unlock()
	if isDue {
		const anyPort, sweep = 0, true
		packet := n.helloPacket(hello, 0)
		addrs := n.Config().greetingAddrs([]netip.Addr{host}, anyPort, sweep)
		n.greet(n.ctx, packet, addrs)
	}
}

// takeEvidence handles a goodbye, a question or its answer, and wakes the watch of a peer that has moved.
// The beacon is genuine, and the roster has seen it.
func (n *Node) takeEvidence(b beacon) {
	n.watchMu.Lock()
	record := n.recordOf(b.from.id)
	// Among many peers, only the marks of those that are watched or probed are worth looking for.
	isFirst := !record.lookedFor && len(n.detector.records) <= 2*crowdSize
	record.lookedFor = true
	record.ended = record.ended || b.kind == goodbye
	isWatched := record.watch != nil
	if isWatched && record.gossip != b.from.gossip {
		signal(record.watch.check)
	}
	n.watchMu.Unlock()

	if isFirst && b.from.gossip.Addr() == n.here().Addr {
		n.lookForMark(b.from.id)
	}
	switch {
	case b.kind == goodbye && isWatched:
		n.tasks.Go(func() { n.reportGone(b.from.id, noticesMayBeMissing) })
	case b.kind == areYouBusy || b.kind == areYouAlive:
		n.answerQuestion(b)
	case b.kind == iAm:
		n.takeAnswer(b)
	}
}

// reportGone reports proof of a peer's end, and takes it out of sight for good. It first waits for its other connections to end.
func (n *Node) reportGone(id uint64, inOrder bool) {
	n.watchMu.Lock()
	n.recordOf(id).ended = true
	n.watchMu.Unlock()
	n.awaitOtherConnections(id)

	n.mu.Lock()
	defer n.mu.Unlock()
	n.emit(Event{Kind: Gone, ID: id, InOrder: inOrder})
	if p := n.peers[id]; p != nil {
		n.setState(p, ended)
	}
}
