package link

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// mostEarly bounds the fragments kept per chain while an earlier one is missing. A window holds fewer.
const mostEarly = 8192

// fragment is one datagram's share of a message.
type fragment struct {
	seq, previous uint64
	flags         byte
	message       description // if flagFirst
	payload       []byte
	block         *wire.Block // holds payload, for a fragment that has to wait
}

// assembly is a message of which some fragments have come.
type assembly struct {
	description
	block *wire.Block
}

// receiveChain is what has come from one sender on one lane.
type receiveChain struct {
	have         uint64 // everything up to here has come
	known        uint64 // the highest that is known to exist
	acknowledged uint64
	ackWanted    uint64 // the sender wants to hear when this has come
	owesStatus   bool
	early        []fragment // sorted
	partial      assembly

	requested uint64 // what is missing up to here was asked for
	tries     int
	retryAt   time.Duration
}

// lossyChain is the best-effort traffic from one sender.
type lossyChain struct {
	last    uint64
	waiting []fragment // to be put in order, since they may have come by different sockets
	partial assembly
}

// Receive handles a datagram from the member at slot. Call Settle after a run of them.
func (l *Link) Receive(from members.Slot, e *Envelope, now time.Duration) {
	p, r := l.peers[from], &e.rest
	if p == nil {
		return
	}
	size := uint64(len(r.Rest()))
	l.Stats.DatagramsReceived++
	l.Stats.BytesReceived += size
	kindAndLane, to := r.Byte(), members.DecodeSet(r)
	// A sender that has not heard of this peer's admission means the slot's former holder.
	if e.epoch < l.Self.Number || !to.Has(l.Self.Slot) {
		l.Stats.Unwanted++
		return
	}
	p.received += size
	switch kind, lane := kindAndLane>>2, Lane(kindAndLane&3); {
	case kind == kindFragment:
		l.onFragment(p, lane, to, r, now)
	case lane == BestEffort:
		r.Fail()
	case kind == kindProbe:
		l.onProbe(p, lane, to, r)
	case kind == kindStatus:
		l.onStatus(p, lane, r, now)
	case kind == kindPing:
		l.sendBare(kindPong, p)
	case kind == kindPong:
		l.onPong(p)
	}
	if !r.OK() {
		l.Stats.Malformed++
	}
}

func (l *Link) readPrevious(r *wire.Reader, flags byte, to members.Set, next uint64) uint64 {
	gap := uint64(1)
	if flags&flagGaps != 0 {
		gap = pick(r, to, l.Self.Slot)
	}
	if gap == 0 || gap > next {
		r.Fail()
	}
	return next - gap
}

func (l *Link) onProbe(p *remote, lane Lane, to members.Set, r *wire.Reader) {
	flags := r.Byte()
	last := l.readPrevious(r, flags, to, r.Fixed())
	if !r.OK() {
		return
	}
	c := &p.in[lane]
	c.known = max(c.known, last)
	if flags&flagWantAck != 0 {
		c.ackWanted, c.owesStatus = max(c.ackWanted, last), true
	}
	l.unsettled = l.unsettled.With(p.Slot)
}

func (l *Link) onFragment(p *remote, lane Lane, to members.Set, r *wire.Reader, now time.Duration) {
	f := fragment{flags: r.Byte(), seq: r.Fixed()}
	next := f.seq
	if lane == BestEffort {
		next = r.Uint()
	}
	f.previous = l.readPrevious(r, f.flags, to, next)
	if f.flags&flagFirst != 0 {
		f.message.decode(r, f.flags)
	}
	if f.flags&flagAcks != 0 {
		acked := members.DecodeSet(r)
		if seq := pick(r, acked, l.Self.Slot); r.OK() && acked.Has(l.Self.Slot) {
			// One that rides on other traffic says when the next is to be expected. Under loss it has
			// waited for repairs, and each timeout would make the next one longer.
			if sent, news := l.acknowledge(p, min(lane, Data), seq, now); news && now >= l.lossyUntil {
				p.rtt.sample(now - sent)
			}
		}
	}
	if f.payload = r.Rest(); !r.OK() {
		return
	}
	c := &p.in[min(lane, Data)]
	if lane == BestEffort {
		if len(p.lossy.waiting) < mostEarly {
			p.lossy.waiting = append(p.lossy.waiting, f.kept())
		}
		c.known, l.unsettled = max(c.known, f.previous), l.unsettled.With(p.Slot)
		return
	}
	c.known = max(c.known, f.seq)
	if f.flags&flagWantAck != 0 {
		c.ackWanted, c.owesStatus = max(c.ackWanted, f.seq), c.owesStatus || f.seq <= c.have
		l.unsettled = l.unsettled.With(p.Slot)
	}
	switch {
	case f.seq <= c.have:
		l.Stats.Duplicates++
	case f.previous == c.have:
		l.advance(p, lane, &f)
	default:
		l.keepEarly(c, &f)
		l.unsettled = l.unsettled.With(p.Slot)
	}
}

func (f *fragment) kept() fragment {
	kept := *f
	kept.block = wire.CopyBlock(f.payload)
	kept.payload = kept.block.B
	return kept
}

func (l *Link) keepEarly(c *receiveChain, f *fragment) {
	i, found := slices.BinarySearchFunc(c.early, f.seq, func(e fragment, seq uint64) int { return cmp.Compare(e.seq, seq) })
	if found {
		l.Stats.Duplicates++
	} else if len(c.early) < mostEarly {
		c.early = slices.Insert(c.early, i, f.kept())
	}
}

// advance takes the next fragment of a chain, and then those that waited for it.
func (l *Link) advance(p *remote, lane Lane, f *fragment) {
	c := &p.in[lane]
	l.take(p, lane, f)
	if len(c.early) == 0 && len(p.lossy.waiting) == 0 && c.ackWanted <= c.acknowledged || l.peers[p.Slot] != p {
		return
	}
	l.unsettled = l.unsettled.With(p.Slot)
	taken := 0
	for ; taken < len(c.early) && c.early[taken].previous == c.have && l.peers[p.Slot] == p; taken++ {
		l.take(p, lane, &c.early[taken])
		c.early[taken].block.Release()
	}
	c.early, c.tries = slices.Delete(c.early, 0, taken), 0
}

func (l *Link) take(p *remote, lane Lane, f *fragment) {
	c := &p.in[lane]
	if lane == Data && len(p.lossy.waiting) > 0 {
		l.takeLossy(p)
	}
	c.have = f.seq
	if l.assemble(&c.partial, f) {
		if c.partial.flags&flagPromoted != 0 {
			p.lossy.last = max(p.lossy.last, c.partial.lossyNumber<<lossyIndexBits)
		}
		l.deliver(p, lane, &c.partial, false)
	}
}

// takeLossy delivers the best-effort messages whose place in the data lane is reached.
func (l *Link) takeLossy(p *remote) {
	c, have := &p.lossy, p.in[Data].have
	slices.SortFunc(c.waiting, func(a, b fragment) int { return cmp.Compare(a.seq, b.seq) })
	taken := 0
	for ; taken < len(c.waiting) && c.waiting[taken].previous <= have; taken++ {
		f := &c.waiting[taken]
		if f.seq > c.last && (f.flags&flagFirst != 0 || f.seq == c.last+1 && c.partial.block != nil) {
			if c.last = f.seq; l.assemble(&c.partial, f) {
				l.deliver(p, BestEffort, &c.partial, f.previous < have)
			}
		}
		f.block.Release()
	}
	c.waiting = slices.Delete(c.waiting, 0, taken)
}

// assemble adds a fragment and reports whether the message is whole.
func (l *Link) assemble(a *assembly, f *fragment) bool {
	if f.flags&flagFirst != 0 {
		a.abandon()
		a.description, a.block = f.message, wire.NewBlock(f.message.size)
	}
	last := f.flags&flagLast != 0
	if a.block == nil || len(a.block.B)+len(f.payload) > a.size || last && len(a.block.B)+len(f.payload) < a.size {
		l.Stats.Malformed++
		a.abandon()
		return false
	}
	a.block.Raw(f.payload)
	return last
}

func (a *assembly) abandon() {
	if a.block != nil {
		a.block.Release()
		a.block = nil
	}
}

func (l *Link) deliver(p *remote, lane Lane, a *assembly, overtaken bool) {
	defer a.abandon()
	if a.flags&flagCompressed != 0 {
		plain, err := wire.Expand(a.block.B, wire.MaxMessage)
		if err != nil {
			l.Stats.Malformed++
			return
		}
		a.block.Release()
		a.block = plain
	}
	if l.peers[p.Slot] == p {
		l.incoming = Message{From: p.Slot, Lane: lane, Position: a.position, Overtaken: overtaken, Block: a.block}
		l.Deliver(&l.incoming)
	}
}

// Settle delivers best-effort messages, and answers for the datagrams received since
// the last call. Waiting until the sockets are drained keeps reordering from passing for loss.
func (l *Link) Settle(now time.Duration) {
	unsettled := l.unsettled
	if unsettled.Empty() {
		return
	}
	l.unsettled = members.Set{}
	for slot := range unsettled.All() {
		p := l.peers[slot]
		if p != nil && len(p.lossy.waiting) > 0 {
			l.takeLossy(p)
		}
		for lane := Control; lane < chains && l.peers[slot] != nil; lane++ {
			c := &p.in[lane]
			wanted := c.owesStatus || c.ackWanted > c.acknowledged && c.have > c.acknowledged
			if wanted || c.known > max(c.have, c.requested) {
				l.sendStatus(p, lane, wanted, now)
			}
		}
	}
}

func (l *Link) tickNAK(p *remote, lane Lane, now time.Duration) {
	c := &p.in[lane]
	switch {
	case c.known == c.have:
	case now < c.retryAt:
		l.deadline = min(l.deadline, c.retryAt)
	default:
		c.requested = 0
		c.tries++
		l.sendStatus(p, lane, false, now)
	}
}

// sendStatus acknowledges, and asks for what is missing and was not yet asked for.
func (l *Link) sendStatus(p *remote, lane Lane, evenIfWhole bool, now time.Duration) {
	c := &p.in[lane]
	w := l.startHeader(kindStatus, lane, l.epoch, members.Of(p.Slot))
	w.Uint(c.have)
	bare, base, held := len(w.B), c.have, c.have
	firstRequest := c.requested <= c.have
	missing := func(after, through uint64) {
		const longestRange = 20
		if after = max(after, c.requested); through > after && len(w.B)+longestRange < l.datagramSize-wire.Overhead {
			w.Uint(after - base)
			w.Uint(through - after)
			base = through
		}
	}
	for i := range c.early {
		missing(held, c.early[i].previous)
		held = c.early[i].seq
	}
	missing(held, c.known)
	if c.requested = c.known; len(w.B) > bare {
		l.Stats.NAKs++
		if l.lossyUntil = now + lossMemory; firstRequest {
			c.retryAt = now + l.patience(p, c.tries, now)
		}
		l.deadline = min(l.deadline, c.retryAt)
	} else if !evenIfWhole {
		return
	}
	c.acknowledged, c.owesStatus = c.have, false
	l.route(Control, members.Of(p.Slot))
	l.emit(w.B, nil)
	l.flushBundle()
}
