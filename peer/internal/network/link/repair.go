package link

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A window bounds the bytes that one receiver has not acknowledged on one lane. It loses
// what had to be repaired and gains 1/windowGain of what arrived, so it holds up under
// scattered loss of a few percent, and collapses when a queue overflows.
const (
	smallestWindow = 64 << 10
	firstWindow    = 512 << 10
	widestWindow   = 2 << 20
	windowGain     = 24
	// urgentWindow keeps queues in the network short once urgent traffic has to cross them.
	urgentWindow = 128 << 10
)

func (p *remote) firstWindow() int { return min(firstWindow, p.largestWindow()) }

func (p *remote) largestWindow() int {
	return max(min(widestWindow, p.ReceiveBuffer/2), smallestWindow)
}

func (l *Link) windowOf(p *remote) int {
	if l.lanes[Urgent].count > 0 {
		return min(p.window, urgentWindow)
	}
	return p.window
}

// windowUndo gives a window back what it lost to repairs that turn out to be duplicates.
type windowUndo struct {
	// taken is what recent repairs took off, and until is when that is forgotten.
	taken int
	until time.Duration
	// duplicateBytes is the receiver's count, as it last reported it.
	duplicateBytes uint64
}

func (p *remote) shrinkWindow(repairedBytes int, now time.Duration) {
	if now > p.undo.until {
		p.undo.taken = 0
	}
	shrunk := max(p.window-repairedBytes, p.window/2, smallestWindow)
	p.undo.taken = min(p.undo.taken+p.window-shrunk, widestWindow)
	p.undo.until = now + 2*p.rtt.ceiling()
	p.window = shrunk
}

func (p *remote) undoShrinking(duplicateBytes uint64) {
	if duplicateBytes <= p.undo.duplicateBytes {
		return
	}
	needless := int(min(duplicateBytes-p.undo.duplicateBytes, uint64(p.undo.taken)))
	p.undo.duplicateBytes = duplicateBytes
	p.undo.taken -= needless
	p.window = min(p.window+needless, p.largestWindow())
}

func (l *Link) scheduleProbe(p *remote, c *sendChain, now time.Duration) {
	c.probeAt = now + l.patience(p, c.probes, now)
	l.deadline = min(l.deadline, c.probeAt)
}

// Deadline is when Tick has work.
func (l *Link) Deadline() time.Duration { return l.deadline }

// Tick probes quiet receivers, repeats requests for repair and tests paths.
func (l *Link) Tick(now time.Duration) {
	if now < l.deadline {
		return
	}
	l.deadline = host.Forever
	for lane := range chains {
		var firstProbe members.Set
		for slot := range l.present.All() {
			p := l.peers[slot]
			if l.tickProbe(p, lane, now) {
				firstProbe = firstProbe.With(slot)
			}
			l.report(p, lane, false, now)
		}
		// The first probe only shows a lost tail. Answers would cost a datagram from everyone.
		l.probe(lane, firstProbe, 0, now)
	}
	l.tickPaths(now)
	for slot := range l.present.All() {
		p := l.peers[slot]
		l.tickSearch(p, now)
		if p.lossy.heldUntil > now {
			l.deadline = min(l.deadline, p.lossy.heldUntil) // FinishReceive does the work
		}
	}
}

func (l *Link) tickProbe(p *remote, lane Lane, now time.Duration) (first bool) {
	c := &p.out[lane]
	if c.unacked.Len() == 0 {
		return false
	}
	if now < c.probeAt {
		l.deadline = min(l.deadline, c.probeAt)
		return false
	}
	if c.probes > 0 {
		l.probe(lane, members.Of(p.Slot), flagWantAck, now)
		if p.unanswered == 0 {
			p.unanswered = now
		}
	}
	c.probes++
	l.scheduleProbe(p, c, now)
	return c.probes == 1
}

func (l *Link) probe(lane Lane, to members.Set, flags byte, now time.Duration) {
	if to.Empty() {
		return
	}
	to, rest := l.nameable(to)
	l.probe(lane, rest, flags, now)
	next := l.lanes[lane].last + 1
	w := l.startHeader(kindProbe, lane, l.epoch, to)
	flagsAt := len(w.B)
	w.Byte(0)
	w.Fixed(next)
	gaps := l.writeGaps(w, lane, to, next)
	w.B[flagsAt] = flags | gaps
	writeStamp(w, now)
	l.route(lane, to)
	l.emit(w.B, nil)
	l.flushBundle()
	l.Stats.Probes++
	if flags&flagWantAck == 0 {
		return
	}
	for slot := range to.All() {
		l.peers[slot].out[lane].unasked = 0
	}
}

// acknowledge takes p's word that it has everything up to seq. It returns when the last of that was sent,
// and whether that times a round trip: some of it must be news, and none repaired (Karn's rule).
func (l *Link) acknowledge(p *remote, lane Lane, seq uint64, now time.Duration) (sent time.Duration, timed bool) {
	c := &p.out[lane]
	out := &l.lanes[lane]
	freed := 0
	repaired := false
	for ; c.unacked.Len() > 0 && c.unacked.At(0).lastSeq() <= seq; c.unacked.Drop() {
		b := c.unacked.At(0)
		freed += b.cost
		sent = b.sent
		repaired = repaired || b.repaired != 0
		out.release(b.message)
	}
	if freed == 0 {
		return 0, false
	}
	c.inFlight -= freed
	c.unasked = min(c.unasked, c.inFlight)
	p.window = min(p.window+freed/windowGain, p.largestWindow())
	p.unanswered = 0
	p.answered = now
	c.probes = 0
	l.scheduleProbe(p, c, now)
	if len(out.queue) > 0 {
		l.resume(lane)
	}
	return sent, !repaired
}

func (l *Link) onStatus(p *remote, lane Lane, r *wire.Reader, now time.Duration) {
	have := r.Uint()
	probed := readStamp(r)
	duplicateBytes := r.Uint()
	if !r.OK() {
		return
	}
	p.unanswered = 0
	p.answered = now
	p.undoShrinking(duplicateBytes)
	c := &p.out[lane]
	whole := !r.More()
	if !whole {
		// Repairs go out before what the acknowledgement makes room for.
		l.lossyUntil = now + lossMemory
		l.repair(p, lane, have, r, now)
		l.doubtPaths(members.Of(p.Slot), now, pathRetry)
		c.probes = min(c.probes, 1)
		l.scheduleProbe(p, c, now)
	}
	sent, timed := l.acknowledge(p, lane, have, now)
	switch {
	case probed != 0:
		p.rtt.sample(probed, now)
	case timed && whole:
		p.rtt.sample(sent, now)
	}
}

// repair sends again the fragments in the ranges that r lists, up to a window's worth.
func (l *Link) repair(p *remote, lane Lane, base uint64, r *wire.Reader, now time.Duration) {
	unacked := &p.out[lane].unacked
	l.route(lane, members.Of(p.Slot))
	spent := 0
	budget := l.windowOf(p)
	i := 0
	largeAgain := false
	for r.More() && spent < budget {
		after := base + r.Uint()
		base = after + r.Uint()
		for ; i < unacked.Len() && spent < budget; i++ {
			b := unacked.At(i)
			for seq := max(b.first, after+1); seq <= min(b.lastSeq(), base); seq++ {
				size := l.resend(p, lane, b, seq)
				spent += size
				again := b.repaired != 0 && b.repaired < now
				largeAgain = largeAgain || again && size+headerRoom > smallestDatagram
				b.repaired = now
			}
			if b.lastSeq() > base {
				break
			}
		}
	}
	l.flushBundle()
	p.shrinkWindow(spent, now)
	if largeAgain {
		l.doubtSizes(members.Of(p.Slot), now, searchAfterLoss)
	}
}

func (l *Link) resend(p *remote, lane Lane, b *burst, seq uint64) (size int) {
	m := b.message
	offset := b.offset
	size = b.firstSize
	if seq > b.first {
		offset = offset + b.firstSize + int(seq-b.first-1)*b.restSize
		size = b.restSize
	}
	w := l.startHeader(kindFragment, lane, b.epoch, members.Of(p.Slot))
	flagsAt := len(w.B)
	flags := flagWantAck | flagRepair
	w.Byte(0)
	w.Fixed(seq)
	gap := p.gap(seq, b.previous)
	if seq == b.first && gap != 1 {
		w.Uint(gap)
		flags |= flagGaps
	}
	if offset == 0 {
		flags |= m.encode(w)
	}
	payload := m.block.B[offset:min(offset+size, m.size)]
	if offset+len(payload) == m.size {
		flags |= flagLast
	}
	w.B[flagsAt] = flags
	l.emit(w.B, payload)
	l.Stats.Repairs++
	return len(payload)
}
