package link

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// mostEarly bounds the fragments kept per chain while an earlier one is missing. A window holds fewer.
const mostEarly = 8192

// fragment is one datagram's share of a message.
type fragment struct {
	seq, previous uint64
	flags         byte
	message       description // if flagFirst
	arrived       time.Duration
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
	probeStamp   time.Duration // of the probe that the next status answers, or 0
	early        []fragment    // sorted
	partial      assembly

	gaps    []gap         // sorted
	askAt   time.Duration // no gap is due before this
	retries int           // the requests that were repeated since a gap was last filled
}

// Receive handles a datagram from the member at slot. Call FinishReceive after a run of them.
func (l *Link) Receive(from members.Slot, e *Envelope, now time.Duration) {
	p := l.peers[from]
	if p == nil {
		return
	}
	size := uint64(len(e.rest.Rest()))
	l.Stats.DatagramsReceived++
	l.Stats.BytesReceived += size
	p.size.largestSeen = max(p.size.largestSeen, e.size)
	wanted := l.handle(p, e, now)
	if wanted {
		p.received += size
	} else {
		l.Stats.Unwanted++
	}
}

// handle acts on a datagram, and reports whether it was meant for this peer.
func (l *Link) handle(p *remote, e *Envelope, now time.Duration) (wanted bool) {
	r := &e.rest
	kindAndLane := r.Byte()
	to := members.DecodeSet(r)
	// A sender that has not heard of this peer's admission means the slot's former holder.
	if e.epoch < l.Self.Number || !to.Has(l.Self.Slot) {
		return false
	}
	switch kind, lane := kindAndLane>>2, Lane(kindAndLane&3); {
	case kind == kindFragment:
		l.onFragment(p, lane, to, r, now)
	case lane == BestEffort:
		r.Fail()
	case kind == kindProbe:
		l.onProbe(p, lane, to, r, now)
	case kind == kindStatus:
		l.onStatus(p, lane, r, now)
	case kind == kindPing:
		l.sendStamp(kindPong, p, readStamp(r))
	case kind == kindPong:
		l.onPong(p, readStamp(r), now)
	case kind == kindEchoRequest:
		l.sendStamp(kindEchoReply, p, readStamp(r))
	case kind == kindEchoReply:
		l.onEchoReply(p, readStamp(r), now)
	case kind == kindSizeProbe:
		l.onSizeProbe(p, e.size, r)
	case kind == kindSizeAnswer:
		l.onSizeAnswer(p, r, now)
	case kind == kindPiece:
		l.onPiece(p, r, now)
	}
	if !r.OK() {
		l.Stats.Malformed++
	}
	return true
}

// readPrevious reports false for the start of a chain to another holder of this member's slot.
func (l *Link) readPrevious(r *wire.Reader, flags byte, to members.Set, next uint64) (previous uint64, isOurs bool) {
	gap := uint64(1)
	if flags&flagGaps != 0 {
		gap = pick(r, to, l.Self.Slot)
	}
	if gap > next {
		return 0, gap == next+uint64(l.Self.Number)
	}
	if gap == 0 || gap == next {
		r.Fail()
	}
	return next - gap, true
}

func (l *Link) onProbe(p *remote, lane Lane, to members.Set, r *wire.Reader, now time.Duration) {
	flags := r.Byte()
	last, isOurs := l.readPrevious(r, flags, to, r.Fixed())
	stamp := readStamp(r)
	if !r.OK() || !isOurs {
		return
	}
	c := &p.in[lane]
	c.expect(last, now)
	if flags&flagWantAck != 0 {
		c.ackWanted = max(c.ackWanted, last)
		c.owesStatus = true
		c.probeStamp = max(c.probeStamp, stamp)
	}
	l.unsettled = l.unsettled.With(p.Slot)
}

func (l *Link) onFragment(p *remote, lane Lane, to members.Set, r *wire.Reader, now time.Duration) {
	f := fragment{flags: r.Byte(), seq: r.Fixed(), arrived: now}
	next := f.seq
	if lane == BestEffort {
		next = r.Uint()
	}
	previous, isOurs := l.readPrevious(r, f.flags, to, next)
	if !isOurs {
		return
	}
	f.previous = previous
	if f.flags&flagFirst != 0 {
		f.message.decode(r, f.flags, l.Self.Slot)
	}
	if f.flags&flagAcks != 0 {
		acked := members.DecodeSet(r)
		if seq := pick(r, acked, l.Self.Slot); r.OK() && acked.Has(l.Self.Slot) {
			// One that rides on other traffic says when the next is to be expected. Under loss it has
			// waited for repairs, and each timeout would make the next one longer.
			sent, timed := l.acknowledge(p, min(lane, Data), seq, now)
			if timed && now >= l.lossyUntil {
				p.rtt.sampleDelayed(sent, now)
			}
		}
	}
	f.payload = r.Rest()
	if !r.OK() {
		return
	}
	if lane == BestEffort {
		l.keepLossy(p, &f, now)
		return
	}
	c := &p.in[lane]
	if f.flags&flagWantAck != 0 {
		c.ackWanted = max(c.ackWanted, f.seq)
		c.owesStatus = c.owesStatus || f.seq <= c.have
		l.unsettled = l.unsettled.With(p.Slot)
	}
	switch {
	case f.seq <= c.have:
		l.noteDuplicate(p, &f)
	case f.previous == c.have && !p.overtook(lane, &f):
		p.noteArrival(c, &f)
		l.advance(p, lane, &f)
	default:
		l.keepEarly(p, c, &f)
		l.unsettled = l.unsettled.With(p.Slot)
	}
}

// noteArrival updates the gaps for a new fragment, and learns from one that was overtaken.
func (p *remote) noteArrival(c *receiveChain, f *fragment) {
	if f.seq > c.known {
		c.expect(f.previous, f.arrived)
		c.known = f.seq
		return
	}
	noticed, found := c.fill(f)
	if found && f.flags&flagRepair == 0 {
		p.reordering.observe(f.arrived-noticed, f.arrived)
	}
}

// noteDuplicate counts a needless repair, so that the sender can undo what it cost its window.
func (l *Link) noteDuplicate(p *remote, f *fragment) {
	l.Stats.Duplicates++
	p.duplicateBytes += uint64(len(f.payload))
	// A first transmission that comes after its own repair is more than a round trip late.
	if f.flags&flagRepair == 0 {
		p.reordering.observe(p.rtt.smooth, f.arrived)
	}
}

func (f *fragment) kept() fragment {
	kept := *f
	kept.block = wire.CopyBlock(f.payload)
	kept.payload = kept.block.B
	return kept
}

func (l *Link) keepEarly(p *remote, c *receiveChain, f *fragment) {
	i, found := slices.BinarySearchFunc(c.early, f.seq, func(e fragment, seq uint64) int { return cmp.Compare(e.seq, seq) })
	switch {
	case found:
		l.noteDuplicate(p, f)
	case len(c.early) < mostEarly:
		p.noteArrival(c, f)
		c.early = slices.Insert(c.early, i, f.kept())
	default:
		c.expect(f.seq, f.arrived)
	}
}

// advance takes the next fragment of a chain, and then those that waited for it.
func (l *Link) advance(p *remote, lane Lane, f *fragment) {
	l.take(p, lane, f)
	l.takeEarly(p, lane)
}

// takeEarly takes the fragments of a chain that need wait no longer.
func (l *Link) takeEarly(p *remote, lane Lane) {
	c := &p.in[lane]
	if len(c.early) == 0 && len(p.lossy.waiting) == 0 && c.ackWanted <= c.acknowledged || l.peers[p.Slot] != p {
		return
	}
	l.unsettled = l.unsettled.With(p.Slot)
	taken := 0
	for ; taken < len(c.early) && c.early[taken].previous == c.have && l.peers[p.Slot] == p; taken++ {
		f := &c.early[taken]
		if p.overtook(lane, f) {
			break
		}
		l.take(p, lane, f)
		f.block.Release()
	}
	c.early = slices.Delete(c.early, 0, taken)
}

func (l *Link) take(p *remote, lane Lane, f *fragment) {
	c := &p.in[lane]
	if lane == Data && len(p.lossy.waiting) > 0 {
		l.takeLossy(p, host.Forever) // they were sent first, so they can wait no longer
	}
	c.have = f.seq
	if l.assemble(&c.partial, f) {
		if c.partial.flags&flagPromoted != 0 {
			p.lossy.last = max(p.lossy.last, c.partial.lossyNumber<<lossyIndexBits)
		}
		l.deliver(p, lane, &c.partial, false)
		if lane == Urgent {
			l.noteUrgent(p, c.partial.urgent)
		}
	}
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

// FinishReceive delivers best-effort messages, and answers for the datagrams received since
// the last call. Waiting until the sockets are drained keeps reordering from passing for loss.
func (l *Link) FinishReceive(now time.Duration) {
	unsettled := l.unsettled
	if unsettled.Empty() {
		return
	}
	l.unsettled = members.Set{}
	for slot := range unsettled.All() {
		p := l.peers[slot]
		if p != nil && len(p.lossy.waiting) > 0 {
			l.settleLossy(p, now)
		}
		for lane := Control; lane < chains && l.peers[slot] != nil; lane++ {
			c := &p.in[lane]
			wanted := c.owesStatus || c.ackWanted > c.acknowledged && c.have > c.acknowledged
			l.report(p, lane, wanted, now)
		}
	}
}
