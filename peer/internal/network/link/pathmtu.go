package link

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A path may drop large datagrams without a word. In the manner of RFC 8899, a search sends
// padded probes and then a small question, whose answer is the largest datagram that has come.
// Only answered rounds count against a size, so neither loss nor silence passes for a black hole.
const (
	ipAndUDPHeaders = 28
	// smallestDatagram passes every IPv4 path.
	smallestDatagram = 576 - ipAndUDPHeaders

	// A size is given up once so many answers have lacked it.
	mostStrikes = 5
	// Rounds are at least this far apart, so that one burst of loss does not take them all.
	roundGap = 10 * time.Millisecond
	// A search that gets no answer for this long is dropped.
	longestSearchSilence = longestTimeout + time.Second

	// These are the least times between searches: after a repair was lost, while best-effort
	// traffic flows, whose loss nobody reports, and before a narrow path is tried at full size.
	searchAfterLoss = 100 * time.Millisecond
	searchWhileSent = time.Second
	searchForWider  = 30 * time.Second
)

// commonMTUs are the sizes that a search tries: those of Ethernet, PPPoE and the usual tunnels, and some round numbers.
var commonMTUs = [...]int{4096, 1500, 1492, 1476, 1450, 1420, 1400, 1360, 1280, 1200, 1000, 800}

// padding fills probes. No datagram is larger.
var padding [largestSplit]byte

// pathSizes is what the link knows of the sizes of all its paths.
type pathSizes struct {
	// narrow are the members with a limit, and unproven those towards which no search has ended.
	narrow, unproven members.Set
	// reported is the least size that the log has named, or 0.
	reported int
}

// pathSize is the size of the path to one member, and what has come by the path from it.
type pathSize struct {
	limit   int // of a narrow path
	widenAt time.Duration
	// searches counts the searches, and searched is when the last one ended.
	searches uint64
	searched time.Duration
	search   sizeSearch

	// largestSeen is the largest datagram that has come since the member began theirSearch.
	theirSearch uint64
	largestSeen int
}

// sizeSearch is a search under way, if its goal is not 0.
type sizeSearch struct {
	goal    int
	strikes int
	// unanswered counts the rounds since the last strike, and struck is when that was.
	unanswered int
	struck     time.Duration
	roundAt    time.Duration
}

// sizeFor returns the largest datagram that reaches all of to.
func (l *Link) sizeFor(to members.Set) int {
	size := l.datagramSize
	if !to.Meets(l.sizes.narrow) {
		return size
	}
	for slot := range to.Common(l.sizes.narrow).All() {
		size = min(size, l.peers[slot].size.limit)
	}
	return size
}

// fragmentSize returns the size of datagram to cut m to, and starts the searches that its paths are due.
func (l *Link) fragmentSize(m *message, now time.Duration) int {
	size := l.sizeFor(m.to)
	if m.size+headerRoom <= smallestDatagram {
		return size
	}
	if !m.lossy {
		l.doubtSizes(m.to.Common(l.sizes.narrow), now, searchForWider)
		return size
	}
	l.doubtSizes(m.to, now, searchWhileSent)
	// Nothing repairs a best-effort message, so it takes no chance on a new path.
	if m.to.Meets(l.sizes.unproven) {
		return min(size, smallestDatagram)
	}
	return size
}

// doubtSizes starts a search on each path that has had none for age.
func (l *Link) doubtSizes(to members.Set, now, age time.Duration) {
	for slot := range to.All() {
		s := &l.peers[slot].size
		recent := !l.sizes.unproven.Has(slot) && now-s.searched < age
		if s.search.goal != 0 || recent {
			continue
		}
		goal := l.datagramSize
		if now < s.widenAt {
			goal = l.sizeFor(members.Of(slot))
		}
		s.searches++
		s.search = sizeSearch{goal: goal, struck: now, roundAt: now}
		l.deadline = min(l.deadline, now)
	}
}

func (l *Link) tickSearch(p *remote, now time.Duration) {
	search := &p.size.search
	if search.goal == 0 {
		return
	}
	if now-search.struck > longestSearchSilence {
		l.endSearch(p, now)
		return
	}
	if now >= search.roundAt {
		l.sendRound(p, now)
		search.roundAt = now + max(roundGap, l.patience(p, search.unanswered, now))
		search.unanswered++
	}
	l.deadline = min(l.deadline, search.roundAt)
}

// sendRound tries the goal. After a strike it tries that twice, and the smaller sizes too.
func (l *Link) sendRound(p *remote, now time.Duration) {
	search := &p.size.search
	l.sendSizeProbe(p, search.goal, 0)
	if search.strikes > 0 && search.unanswered == 0 {
		l.sendSizeProbe(p, search.goal, 0)
		least := l.leastOutcome(p)
		for _, mtu := range commonMTUs {
			size := mtu - ipAndUDPHeaders
			if least < size && size < search.goal {
				l.sendSizeProbe(p, size, 0)
			}
		}
	}
	l.sendSizeProbe(p, 0, now)
}

// leastOutcome is the size that p's search falls back on. One that looks for a wider path never narrows it.
func (l *Link) leastOutcome(p *remote) int {
	size := l.sizeFor(members.Of(p.Slot))
	if p.size.search.goal > size {
		return size
	}
	return min(size, smallestDatagram)
}

// sendSizeProbe sends a probe that is padded to size. With a timestamp it asks for an answer.
func (l *Link) sendSizeProbe(p *remote, size int, stamp time.Duration) {
	w := l.startHeader(kindSizeProbe, Control, l.epoch, members.Of(p.Slot))
	w.Uint(p.size.searches)
	writeStamp(w, stamp)
	l.route(Control, members.Of(p.Slot))
	l.emitWhole(w.B, padding[:max(size-wire.Overhead-len(w.B), 0)])
	l.flushBundle()
}

func (l *Link) onSizeProbe(p *remote, size int, r *wire.Reader) {
	s := &p.size
	number := r.Uint()
	stamp := readStamp(r)
	if !r.OK() || number < s.theirSearch {
		return
	}
	if number > s.theirSearch {
		s.theirSearch = number
		s.largestSeen = size
	}
	if stamp == 0 {
		return
	}
	w := l.startHeader(kindSizeAnswer, Control, l.epoch, members.Of(p.Slot))
	w.Uint(number)
	writeStamp(w, stamp)
	w.Len(s.largestSeen)
	l.sendTo(p, w.B)
}

func (l *Link) onSizeAnswer(p *remote, r *wire.Reader, now time.Duration) {
	search := &p.size.search
	number := r.Uint()
	asked := readStamp(r)
	largest := int(min(r.Uint(), largestSplit))
	if !r.OK() || number != p.size.searches || search.goal == 0 {
		return
	}
	p.rtt.sample(asked, now)
	switch {
	case largest >= search.goal:
		l.setSize(p, search.goal)
		l.endSearch(p, now)
	case asked < search.struck:
		// This round was sent before the last strike, and so says nothing new.
	case search.strikes+1 < mostStrikes:
		*search = sizeSearch{goal: search.goal, strikes: search.strikes + 1, struck: now, roundAt: now + roundGap}
		l.deadline = min(l.deadline, search.roundAt)
	default:
		l.setSize(p, max(commonSizeUpTo(largest), l.leastOutcome(p)))
		p.size.widenAt = now + searchForWider
		l.endSearch(p, now)
	}
}

func commonSizeUpTo(largest int) int {
	for _, mtu := range commonMTUs {
		if mtu-ipAndUDPHeaders <= largest {
			return mtu - ipAndUDPHeaders
		}
	}
	return 0
}

func (l *Link) endSearch(p *remote, now time.Duration) {
	p.size.search = sizeSearch{}
	p.size.searched = now
	l.sizes.unproven = l.sizes.unproven.Without(p.Slot)
}

// setSize records the outcome of a search. One narrow port shows on many paths, so the log names each size once.
func (l *Link) setSize(p *remote, size int) {
	sizes := &l.sizes
	if size < l.datagramSize {
		if size < l.sizeFor(members.Of(p.Slot)) {
			p.window = max(p.window, p.firstWindow()) // what was lost was no sign of congestion
		}
		p.size.limit = size
		sizes.narrow = sizes.narrow.With(p.Slot)
		if sizes.reported == 0 || size < sizes.reported {
			sizes.reported = size
			l.Log.Warn("the path to a peer drops large packets; sending smaller ones", "peer", p.Addr, "mtu", size+ipAndUDPHeaders)
		}
		return
	}
	sizes.narrow = sizes.narrow.Without(p.Slot)
	if sizes.reported != 0 && sizes.narrow.Empty() && p.size.limit != 0 {
		sizes.reported = 0
		l.Log.Info("the path to a peer passes large packets again", "peer", p.Addr)
	}
	p.size.limit = 0
}
