package link

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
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

	longestProbeWait = 250 * time.Millisecond
	lossMemory       = time.Second
)

func (p *remote) largestWindow() int {
	return max(min(widestWindow, p.ReceiveBuffer/2), smallestWindow)
}

func (l *Link) windowOf(p *remote) int {
	if l.lanes[Urgent].count > 0 {
		return min(p.window, urgentWindow)
	}
	return p.window
}

// roundTrip estimates how long an acknowledgement takes, as TCP does.
type roundTrip struct{ smooth, spread time.Duration }

func (r *roundTrip) sample(d time.Duration) {
	if r.smooth == 0 {
		r.smooth, r.spread = d, d/2
		return
	}
	r.spread += ((d - r.smooth).Abs() - r.spread) / 4
	r.smooth += (d - r.smooth) / 8
}

// patience is how long to wait for p after so many tries. Large federations take longer
// to answer, and a needless probe costs them more. On a network that loses datagrams few are needless.
func (l *Link) patience(p *remote, tries int, now time.Duration) time.Duration {
	crowd := time.Duration(l.present.Len())
	least := crowd * 100 * time.Microsecond
	if now >= l.lossyUntil {
		least += time.Millisecond
	}
	wait := min(max(p.rtt.smooth+4*p.rtt.spread, least), (50+crowd)*time.Millisecond)
	return min(wait<<min(tries, 8), longestProbeWait+crowd*2*time.Millisecond)
}

func (l *Link) scheduleProbe(p *remote, c *sendChain, now time.Duration) {
	c.probeAt = now + l.patience(p, c.probes, now)
	l.deadline = min(l.deadline, c.probeAt)
}

// Deadline is when Tick has work.
func (l *Link) Deadline() time.Duration { return l.deadline }

// Tick probes quiet receivers, repeats requests for repair and tests multicast paths.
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
			l.tickNAK(p, lane, now)
		}
		// The first probe only shows a lost tail. Answers would cost a datagram from everyone.
		l.probe(lane, firstProbe, 0, now)
	}
	l.tickPaths(now)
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
	l.route(lane, to)
	l.emit(w.B, nil)
	l.flushBundle()
	l.Stats.Probes++
	for slot := range to.All() {
		c := &l.peers[slot].out[lane]
		if c.prompted = now; flags&flagWantAck != 0 {
			c.unasked = 0
		}
	}
}

// acknowledge takes p's word that it has everything up to seq. It returns when the last of that was sent, if any is news.
func (l *Link) acknowledge(p *remote, lane Lane, seq uint64, now time.Duration) (sent time.Duration, news bool) {
	c, out := &p.out[lane], &l.lanes[lane]
	freed := 0
	for ; c.unacked.Len() > 0 && c.unacked.At(0).lastSeq() <= seq; c.unacked.Drop() {
		b := c.unacked.At(0)
		freed, sent = freed+b.cost, b.sent
		out.release(b.message)
	}
	if freed == 0 {
		return 0, false
	}
	c.inFlight -= freed
	c.unasked = min(c.unasked, c.inFlight)
	p.window = min(p.window+freed/windowGain, p.largestWindow())
	p.unanswered, p.answered, c.probes = 0, now, 0
	l.scheduleProbe(p, c, now)
	if len(out.queue) > 0 {
		l.resume(lane)
	}
	return sent, true
}

func (l *Link) onStatus(p *remote, lane Lane, r *wire.Reader, now time.Duration) {
	have := r.Uint()
	if !r.OK() {
		return
	}
	p.unanswered, p.answered = 0, now
	c := &p.out[lane]
	whole := !r.More()
	if !whole {
		// Repairs go out before what the acknowledgement makes room for.
		c.prompted, l.lossyUntil = now, now+lossMemory
		l.repair(p, lane, have, r)
		l.doubtPaths(members.Of(p.Slot), now, pathRetry)
		c.probes = min(c.probes, 1)
		l.scheduleProbe(p, c, now)
	}
	if sent, news := l.acknowledge(p, lane, have, now); news && whole {
		p.rtt.sample(now - max(sent, c.prompted))
	}
}

// repair sends again the fragments in the ranges that r lists, up to a window's worth.
func (l *Link) repair(p *remote, lane Lane, base uint64, r *wire.Reader) {
	unacked := &p.out[lane].unacked
	l.route(lane, members.Of(p.Slot))
	spent, budget, i := 0, l.windowOf(p), 0
	for r.More() && spent < budget {
		after := base + r.Uint()
		base = after + r.Uint()
		for ; i < unacked.Len() && spent < budget; i++ {
			b := unacked.At(i)
			for seq := max(b.first, after+1); seq <= min(b.lastSeq(), base); seq++ {
				spent += l.resend(p, lane, b, seq)
			}
			if b.lastSeq() > base {
				break
			}
		}
	}
	l.flushBundle()
	p.window = max(p.window-spent, p.window/2, smallestWindow)
}

func (l *Link) resend(p *remote, lane Lane, b *burst, seq uint64) (size int) {
	m := b.message
	offset, size := b.offset, b.firstSize
	if seq > b.first {
		offset, size = offset+b.firstSize+int(seq-b.first-1)*b.restSize, b.restSize
	}
	w := l.startHeader(kindFragment, lane, b.epoch, members.Of(p.Slot))
	flagsAt, flags := len(w.B), flagWantAck
	w.Byte(0)
	w.Fixed(seq)
	if seq == b.first && seq-b.previous != 1 {
		w.Uint(seq - b.previous)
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
