// Package flow keeps a slow federate's queue bounded by asking its senders to wait,
// and notices when that wait could never end.
package flow

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// starvedFactor multiplies the limit for a federate that cannot make room by itself.
const starvedFactor = 16

// Part is who can take no more.
type Part struct {
	// Starved says that this federate has run every callback it may, or is held up in a send.
	Starved bool
	// Blockers are those for whom a send of this federate now waits.
	Blockers members.Set

	bus     *bus.Bus
	limit   int
	holders func() members.Set
	state
}

type state struct {
	full    members.Set
	waitsOn [members.Max]members.Set // of each that is full
}

// New adds the part to b. The queue is full at limit bytes. Holders returns who holds this federate's time back.
func New(b *bus.Bus, limit int, holders func() members.Set) *Part {
	p := &Part{bus: b, limit: limit, holders: holders}
	b.Add(bus.Part{
		Started: func() { p.state = state{} }, Status: p.status,
		Greet:    func(f *bus.Federate) { p.tell(members.Of(f.Slot)) },
		Departed: func(d bus.Departure) { p.full = p.full.Without(d.Slot) },
	})
	b.OnRecord(bus.RecordFull, func(from *bus.Federate, r *wire.Reader) { p.set(from.Slot, r.Bool(), members.DecodeSet(r)) })
	return p
}

func (p *Part) set(slot members.Slot, full bool, waitsOn members.Set) {
	if p.full, p.waitsOn[slot] = p.full.Without(slot), waitsOn; full {
		p.full = p.full.With(slot)
	}
}

// Check tells the senders if this federate's queue has filled, or has drained by half.
func (p *Part) Check() {
	self, size, limit := p.bus.Self.Slot, p.bus.Queue.Bytes(), p.limit
	was := p.full.Has(self)
	if size < limit && !was {
		return
	}
	if p.Starved {
		limit *= starvedFactor
	}
	full := size >= limit || was && size > limit/2
	var waitsOn members.Set
	if full && p.Starved {
		waitsOn = p.Blockers.Union(p.holders())
	}
	if full != was || waitsOn != p.waitsOn[self] {
		p.set(self, full, waitsOn)
		p.tell(p.bus.Others)
	}
}

// tell uses the control lane, which a full queue at the other end does not hold up.
func (p *Part) tell(to members.Set) {
	const size = 40
	self := p.bus.Self.Slot
	for slot := range to.All() {
		w := p.bus.Link.Begin(link.Control, members.Of(slot), byte(bus.RecordFull), size)
		w.Bool(p.full.Has(self))
		p.waitsOn[self].Encode(w)
		p.bus.End()
	}
	p.bus.Pressing = true
}

// Blocking returns those of to for whom a send must wait.
func (p *Part) Blocking(lane link.Lane, to members.Set) members.Set {
	return to.Common(p.full).Union(p.bus.Link.Backlogged(lane, to))
}

// Stuck reports whether Blockers wait, directly or through others, for this federate.
func (p *Part) Stuck() bool {
	self := p.bus.Self.Slot
	var seen members.Set
	for next := p.Blockers.Common(p.full); !next.Empty(); next = next.Common(p.full).Minus(seen) {
		seen = seen.Union(next)
		for slot := range next.All() {
			next = next.Union(p.waitsOn[slot])
		}
		if next.Has(self) {
			return true
		}
	}
	return false
}

func (p *Part) status(s *hla.Status) {
	for slot := range p.full.Union(p.Blockers).Common(p.bus.Others).All() {
		s.Waits = append(s.Waits, p.bus.At(slot).Wait(hla.WaitQueue, ""))
	}
}
