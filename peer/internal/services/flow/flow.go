package flow

import (
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// level is how full a queue is. The numbers are part of the wire format.
type level byte

const (
	hasRoom level = iota
	full
	overfull
)

// Holder is a part that may hold this federate's callbacks back until other federates have acted.
type Holder interface {
	// Holders returns those federates.
	Holders() members.Set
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

// Part is the back-pressure of one execution, as one federate sees it.
type Part struct {
	roster    *bus.Roster
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	queue     *delivery.Queue
	holders   []Holder

	// starved says that this federate cannot make room in its queue by itself.
	starved bool
	// blockers are the federates for which this one's sends now wait.
	blockers members.Set
	// lastWait is the latest error that waitError has returned.
	lastWait *Wait
	state
}

// state is what lasts for one join. Its sets and tables cover this federate too.
type state struct {
	// full are the federates that are full or overfull, and overfull are the latter alone.
	full, overfull members.Set
	// waitsOn holds, for each federate that is full and starved, the federates that it waits for.
	waitsOn [members.Max]members.Set
	// heardAt holds, for each overfull federate, when it last said so.
	heardAt [members.Max]time.Duration

	// unpacedWhenFilled is the Unpaced of this federate's queue when that last became full.
	unpacedWhenFilled int
	// lastSize is the size of that queue when it was last measured.
	lastSize int
	window   window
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
	deps.Registry.Add(bus.Hooks{Started: p.started, Greet: p.greet, Departed: p.departed, Status: p.status})
	deps.Registry.OnRecord(bus.RecordFull, p.onLevel)
	return p
}

// Connect names the parts that may hold callbacks back. Some of them are made after this one.
func (p *Part) Connect(holders ...Holder) { p.holders = holders }

func (p *Part) started() { p.state = state{} }

// greet has nothing to say while there is room, since a newcomer takes that for granted.
func (p *Part) greet(newcomer *bus.Federate) {
	if p.full.Has(p.roster.Self().Slot) {
		p.sendLevel(members.Of(newcomer.Slot))
	}
}

func (p *Part) departed(d bus.Departure) { p.setLevel(d.Slot, hasRoom, members.Set{}) }

// sendLevel tells some federates of this one's level, each in a message of its own.
func (p *Part) sendLevel(to members.Set) {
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

func (p *Part) onLevel(from *bus.Federate, r *wire.Reader) {
	reported := level(r.Byte())
	waitsOn := members.DecodeSet(r)
	if r.OK() {
		p.setLevel(from.Slot, reported, waitsOn)
	}
}

func (p *Part) setLevel(slot members.Slot, to level, waitsOn members.Set) {
	p.full = p.full.Without(slot)
	p.overfull = p.overfull.Without(slot)
	p.waitsOn[slot] = waitsOn
	if to >= full {
		p.full = p.full.With(slot)
	}
	if to >= overfull {
		p.overfull = p.overfull.With(slot)
		p.heardAt[slot] = p.scheduler.Now()
	}
}

func (p *Part) levelOf(slot members.Slot) level {
	switch {
	case p.overfull.Has(slot):
		return overfull
	case p.full.Has(slot):
		return full
	}
	return hasRoom
}

func (p *Part) status(s *hla.Status) {
	awaited := p.full.Union(p.blockers).Common(p.roster.Others())
	for slot := range awaited.All() {
		s.Waits = append(s.Waits, p.roster.At(slot).Wait(hla.WaitQueue, ""))
	}
}
