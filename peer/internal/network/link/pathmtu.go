package link

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A path may drop large datagrams silently, which RFC 8899 calls a black hole. As in that RFC, a sender searches for
// the path's size with padded probes. Each round of probes ends with a small one, which asks for the size of the largest
// datagram that has come. Only answered rounds count against a size, so neither loss nor silence passes for a black hole.
const (
	ipAndUDPHeaders = 28
	// smallestDatagram passes every IPv4 path.
	smallestDatagram = 576 - ipAndUDPHeaders

	// A size is given up once so many answers have lacked it.
	mostFailures = 5
	// Rounds are at least this far apart, so that one burst of loss does not take them all.
	roundInterval = 10 * time.Millisecond
	// A search that gets no answer for this long is dropped.
	longestSearchSilence = longestTimeout + time.Second

	// These are the least times between searches. The first applies after a large repair was lost. The second applies while
	// best-effort traffic flows, whose loss nobody reports. After the third, a narrow path is tried at full size again.
	searchAfterLoss     = 100 * time.Millisecond
	searchForBestEffort = time.Second
	searchForWider      = 30 * time.Second
)

// commonMTUs are the sizes that a search tries: those of Ethernet, PPPoE and the usual tunnels, and some round numbers.
var commonMTUs = [...]int{4096, 1500, 1492, 1476, 1450, 1420, 1400, 1360, 1280, 1200, 1000, 800}

// padding fills probes. No datagram is larger.
var padding [largestSplit]byte

// pathSizes is what the link knows of the sizes of all its paths.
type pathSizes struct {
	// narrow are the members whose paths take less than the link's datagramSize.
	narrow members.Set
	// unproven are the members towards which no search has ended yet.
	unproven members.Set
	// reported is the least size that the log has named, or 0.
	reported int
}

// pathSize is the size of the path to one member, and what has come by the path from it.
type pathSize struct {
	// limit is the size of a narrow path, and widenAt is the time from which searches try the full size again.
	limit   int
	widenAt time.Duration
	// searches counts the searches, and searchEnded is when the last one ended.
	searches    uint64
	searchEnded time.Duration
	search      sizeSearch

	// theirSearch is the number of the member's latest search, and largestSeen is the largest datagram that has come since it began.
	theirSearch uint64
	largestSeen int
}

// sizeSearch is a search for the size of a path.
type sizeSearch struct {
	// goal is the size that is tested. It is 0 while no search is under way.
	goal int
	// failures counts the answers that lacked the goal.
	failures int
	// waitingSince is when the search began or last failed, and unanswered counts the rounds since then.
	waitingSince time.Duration
	unanswered   int
	nextRoundAt  time.Duration
}

// fitsEveryPath reports whether a payload with a usual header makes a datagram that no path drops.
func fitsEveryPath(payload int) bool { return payload+headerRoom <= smallestDatagram }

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

// datagramSizeFor returns the size of the datagrams that m is to be cut into.
func (l *Link) datagramSizeFor(m *message) int {
	size := l.sizeFor(m.to)
	// Nothing repairs a best-effort message, so it takes no chance on a new path.
	if m.isBestEffort && !fitsEveryPath(m.size) && m.to.Meets(l.sizes.unproven) {
		return min(size, smallestDatagram)
	}
	return size
}

// searchIfDue starts the searches that are due on the paths that a large message takes.
func (l *Link) searchIfDue(m *message, now time.Duration) {
	if m.isBestEffort {
		l.searchIfOlder(m.to, searchForBestEffort, now)
	} else {
		l.searchIfOlder(m.to.Common(l.sizes.narrow), searchForWider, now)
	}
}

// searchIfOlder starts a search on each path that is unproven, or whose last search ended at least age ago.
func (l *Link) searchIfOlder(to members.Set, age, now time.Duration) {
	for slot := range to.All() {
		size := &l.peers[slot].size
		isRecent := !l.sizes.unproven.Has(slot) && now-size.searchEnded < age
		if size.search.goal != 0 || isRecent {
			continue
		}

		goal := l.datagramSize
		if now < size.widenAt {
			goal = l.sizeFor(members.Of(slot))
		}
		size.searches++
		size.search = sizeSearch{goal: goal, waitingSince: now, nextRoundAt: now}
		l.tickBy(now)
	}
}

func (l *Link) tickSearch(p *remote, now time.Duration) {
	search := &p.size.search
	if search.goal == 0 {
		return
	}
	if now-search.waitingSince > longestSearchSilence {
		l.endSearch(p, now)
		return
	}

	if now >= search.nextRoundAt {
		l.sendRound(p, now)
		search.nextRoundAt = now + max(roundInterval, l.retransmissionTimeout(p, search.unanswered, now))
		search.unanswered++
	}
	l.tickBy(search.nextRoundAt)
}

// sendRound tries the goal, and asks what has come. The first round after a failure tries the goal twice, and the smaller sizes too.
func (l *Link) sendRound(p *remote, now time.Duration) {
	const noPadding = 0
	search := &p.size.search
	l.sendSizeProbe(p, search.goal, noStamp)

	if search.failures > 0 && search.unanswered == 0 {
		l.sendSizeProbe(p, search.goal, noStamp)
		fallback := l.fallbackSize(p)
		for _, mtu := range commonMTUs {
			size := mtu - ipAndUDPHeaders
			if fallback < size && size < search.goal {
				l.sendSizeProbe(p, size, noStamp)
			}
		}
	}
	l.sendSizeProbe(p, noPadding, now)
}

// fallbackSize returns the least size that the search towards p can end with. A search for a wider path never narrows it.
func (l *Link) fallbackSize(p *remote) int {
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
	missing := max(size-wire.Overhead-len(w.B), 0)

	l.route(Control, members.Of(p.Slot))
	l.emitWhole(w.B, padding[:missing])
	l.flushBundle()
}

// onSizeProbe handles a probe that came in a datagram of size bytes.
func (l *Link) onSizeProbe(p *remote, size int, r *wire.Reader) {
	number := r.Uint()
	stamp := readStamp(r)
	if !r.OK() || number < p.size.theirSearch {
		return
	}
	if number > p.size.theirSearch {
		p.size.theirSearch = number
		p.size.largestSeen = size
	}
	if stamp == noStamp {
		return
	}

	w := l.startHeader(kindSizeAnswer, Control, l.epoch, members.Of(p.Slot))
	w.Uint(number)
	writeStamp(w, stamp)
	w.Len(p.size.largestSeen)
	l.sendTo(p, w.B)
}

func (l *Link) onSizeAnswer(p *remote, r *wire.Reader, now time.Duration) {
	number := r.Uint()
	asked := readStamp(r)
	reported := r.Uint()
	search := &p.size.search
	if !r.OK() || number != p.size.searches || search.goal == 0 {
		return
	}
	p.rtt.sample(asked, now)

	largest := int(min(reported, largestSplit))
	switch {
	case largest >= search.goal:
		l.setSize(p, search.goal)
		l.endSearch(p, now)
	case asked < search.waitingSince:
		// This round was sent before the last failure, and so says nothing new.
	case search.failures+1 < mostFailures:
		*search = sizeSearch{goal: search.goal, failures: search.failures + 1, waitingSince: now, nextRoundAt: now + roundInterval}
		l.tickBy(search.nextRoundAt)
	default:
		l.setSize(p, max(commonSizeUpTo(largest), l.fallbackSize(p)))
		p.size.widenAt = now + searchForWider
		l.endSearch(p, now)
	}
}

// commonSizeUpTo returns the largest datagram size of a common MTU that does not exceed largest, or 0.
func commonSizeUpTo(largest int) int {
	for _, mtu := range commonMTUs {
		size := mtu - ipAndUDPHeaders
		if size <= largest {
			return size
		}
	}
	return 0
}

func (l *Link) endSearch(p *remote, now time.Duration) {
	p.size.search = sizeSearch{}
	p.size.searchEnded = now
	l.sizes.unproven = l.sizes.unproven.Without(p.Slot)
}

// setSize records the outcome of a search.
func (l *Link) setSize(p *remote, size int) {
	if size < l.datagramSize {
		l.setNarrow(p, size)
	} else {
		l.setFullSize(p)
	}
}

func (l *Link) setNarrow(p *remote, size int) {
	if size < l.sizeFor(members.Of(p.Slot)) {
		p.window = max(p.window, p.initialWindow()) // What was lost was no sign of congestion.
	}
	p.size.limit = size
	l.sizes.narrow = l.sizes.narrow.With(p.Slot)

	// One narrow port shows on many paths, so the log names each size once.
	if l.sizes.reported == 0 || size < l.sizes.reported {
		l.sizes.reported = size
		l.Log.Warn("the path to a peer drops large packets; sending smaller ones", "peer", p.Addr, "mtu", size+ipAndUDPHeaders)
	}
}

func (l *Link) setFullSize(p *remote) {
	wasNarrow := p.size.limit != 0
	p.size.limit = 0
	l.sizes.narrow = l.sizes.narrow.Without(p.Slot)

	if wasNarrow && l.sizes.reported != 0 && l.sizes.narrow.Empty() {
		l.sizes.reported = 0
		l.Log.Info("the path to a peer passes large packets again", "peer", p.Addr)
	}
}
