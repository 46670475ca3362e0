// Package flow keeps a slow federate's queue bounded by asking its senders to wait,
// and notices when that wait could never end.
package flow

import (
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

const (
	// starvedFactor multiplies the limit for a federate that cannot make room by itself.
	starvedFactor = 16
	// A full queue has this fraction of its limit in reserve for the callbacks that no send causes.
	reserveDivisor = 4
	// A federate that has used up its reserve says this often that it runs callbacks.
	progressEvery = 250 * time.Millisecond
)

// Part is who can take no more.
type Part struct {
	// starved says that this federate has run every callback it may, or is held up in a send by another's queue.
	starved bool
	// blockers are those for whom a send of this federate now waits.
	blockers members.Set

	roster    *bus.Roster
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	queue     *delivery.Queue

	holders  []Holder
	lastWait *Wait
	state
}

type state struct {
	full    members.Set
	waitsOn [members.Max]members.Set // of each that is full
	// overfull are those of full that have used up their reserve, and heard is when each last said so.
	overfull members.Set
	heard    [members.Max]time.Duration
	// These describe this federate's own queue while it is full: its Unpaced when it filled, and its size at the last Check.
	unpaced, size int
	window        window
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
	Queue     *delivery.Queue
}

// New adds the part to an execution.
func New(deps Deps) *Part {
	p := &Part{
		roster:    deps.Roster,
		outbox:    deps.Outbox,
		entries:   deps.Entries,
		scheduler: deps.Scheduler,
		queue:     deps.Queue,
	}
	deps.Registry.Add(bus.Hooks{
		Started: func() { p.state = state{} }, Status: p.status,
		Greet:    func(f *bus.Federate) { p.tell(members.Of(f.Slot)) },
		Departed: func(d bus.Departure) { p.set(d.Slot, roomy, members.Set{}) },
	})
	deps.Registry.OnRecord(bus.RecordFull, func(from *bus.Federate, r *wire.Reader) { p.set(from.Slot, level(r.Byte()), members.DecodeSet(r)) })
	return p
}

// Holder is a part that may hold this federate's callbacks back until other federates have acted.
type Holder interface {
	// Holders returns those federates.
	Holders() members.Set
}

// Connect names the parts that may hold callbacks back. Some of them are made after this one.
func (p *Part) Connect(holders ...Holder) { p.holders = holders }

// SetBlockers says for whom this federate's sends now wait.
func (p *Part) SetBlockers(blockers members.Set) { p.blockers = blockers }

// SetStarved says whether this federate cannot make room in its queue by itself.
func (p *Part) SetStarved(starved bool) { p.starved = starved }

// level is how full a queue is. Sends wait while it is full, and requests too while it is overfull.
type level byte

const (
	roomy level = iota
	full
	overfull
)

func (p *Part) set(slot members.Slot, l level, waitsOn members.Set) {
	p.full, p.overfull = p.full.Without(slot), p.overfull.Without(slot)
	p.waitsOn[slot] = waitsOn
	if l >= full {
		p.full = p.full.With(slot)
	}
	if l >= overfull {
		p.overfull = p.overfull.With(slot)
		p.heard[slot] = p.scheduler.Now()
	}
}

func (p *Part) levelOf(slot members.Slot) level {
	switch {
	case p.overfull.Has(slot):
		return overfull
	case p.full.Has(slot):
		return full
	}
	return roomy
}

// Full returns the federates, perhaps this one too, that have asked their senders to wait.
func (p *Part) Full() members.Set { return p.full }

// Waited notes the end of a wait for callbacks. A federate that has room may now compute for long, and so is starved no more.
func (p *Part) Waited() { p.starved = p.starved && p.queue.Bytes() >= p.queue.Limit }

// Check tells the senders if this federate's queue has filled, or has drained by half.
func (p *Part) Check() {
	isRoomy := p.queue.Bytes() < p.queue.Limit && (p.full.Empty() || !p.full.Has(p.roster.Self().Slot))
	if !isRoomy {
		p.reportLevel()
	}
}

func (p *Part) reportLevel() {
	self := p.roster.Self().Slot
	size := p.queue.Bytes()
	was := p.levelOf(self)
	if was == roomy {
		p.unpaced = p.queue.Unpaced
	}
	now := p.measure(size, was)
	var waitsOn members.Set
	if now != roomy && p.starved {
		waitsOn = p.blockers
		for _, holder := range p.holders {
			waitsOn = waitsOn.Union(holder.Holders())
		}
	}
	showsProgress := now == overfull && size < p.size && p.scheduler.Now()-p.heard[self] >= progressEvery
	p.size = size
	if now != was || waitsOn != p.waitsOn[self] || showsProgress {
		p.set(self, now, waitsOn)
		p.tell(p.roster.Others())
	}
}

func (p *Part) measure(size int, was level) level {
	queue := p.queue
	limit := queue.Limit
	if p.starved {
		limit *= starvedFactor
	}
	switch {
	case size <= limit/2, size < limit && was == roomy:
		return roomy
	case queue.Unpaced-p.unpaced < queue.Limit/reserveDivisor:
		return full
	}
	return overfull
}

// tell uses the control lane, which a full queue at the other end does not hold up.
func (p *Part) tell(to members.Set) {
	const size = 40
	self := p.roster.Self().Slot
	for slot := range to.All() {
		w := p.outbox.BeginControl(members.Of(slot), bus.RecordFull, size)
		w.Byte(byte(p.levelOf(self)))
		members.EncodeSet(w, p.waitsOn[self])
		p.outbox.End()
	}
	p.outbox.RequestFlush()
}

// Blocking returns those of to for whom a send must wait.
func (p *Part) Blocking(lane link.Lane, to members.Set) members.Set {
	return to.Common(p.full).Union(p.outbox.Backlogged(lane, to))
}

// Stuck reports whether Blockers wait, directly or through others, for this federate.
func (p *Part) Stuck() bool {
	self := p.roster.Self().Slot
	var seen members.Set
	for next := p.blockers.Common(p.full); !next.Empty(); next = next.Common(p.full).Minus(seen) {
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
	for slot := range p.full.Union(p.blockers).Common(p.roster.Others()).All() {
		s.Waits = append(s.Waits, p.roster.At(slot).Wait(hla.WaitQueue, ""))
	}
}
