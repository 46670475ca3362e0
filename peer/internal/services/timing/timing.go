// Package timing is time management: the standard's services and preconditions over
// package lbts, and the records that carry its reports.
package timing

import (
	"fmt"
	"log/slog"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// stage is how far the enabling of regulation or constraint has come.
type stage uint8

const (
	off stage = iota
	// proposed waits for the ledger, and polling for the other federates' horizons.
	proposed
	polling
	// decided waits for its callback's turn.
	decided
	on
)

// Part is the logical time of one federate, and the regulators of its execution.
type Part struct {
	// Wanted reports whether a queued message would still cause a callback.
	Wanted func(*delivery.Item) bool
	// SerialOf returns the serial number of a queued message.
	SerialOf func(*delivery.Item) uint64

	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	queue     *delivery.Queue
	counters  *hla.Counters
	logger    *slog.Logger
	// grantsHeld follows the ledger. While it is set, no advance goes on.
	grantsHeld bool

	// regulators and epoch follow the ledger.
	regulators members.Set
	epoch      uint64
	losses     []func(*bus.Federate, hla.Time)
	state
}

// state is what lasts for one join.
type state struct {
	// Clock is nil unless this peer is a federate.
	Clock *lbts.Clock
	Board *lbts.Board
	// Asynchronous lets receive-order messages in between advances.
	Asynchronous bool

	regulation, constraint stage
	lookahead              lbts.Time // asked for
	horizon                lbts.Bound
	unpolled               members.Set

	// renewed holds who began to regulate after this federate joined. Their greetings are of an earlier spell.
	renewed members.Set

	incoming  lbts.Report
	grant     *grant
	sent      sentLog
	unseen    unseenLog
	skipped   skipLog
	withdrawn map[withdrawnMessage]bool
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
	Callbacks *bus.Callbacks
	Queue     *delivery.Queue
	Counters  *hla.Counters
	Logger    *slog.Logger
}

// New adds the part to an execution.
func New(deps Deps) *Part {
	p := &Part{
		roster:    deps.Roster,
		fom:       deps.FOM,
		outbox:    deps.Outbox,
		entries:   deps.Entries,
		scheduler: deps.Scheduler,
		callbacks: deps.Callbacks,
		queue:     deps.Queue,
		counters:  deps.Counters,
		logger:    deps.Logger,
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionTime,
		Snapshot: func(w *wire.Buffer) { members.EncodeSet(w, p.regulators); w.Uint(p.epoch) },
		Restore:  func(r *wire.Reader) { p.regulators, p.epoch = members.DecodeSet(r), r.Uint() },
		Started:  p.started, Stopped: func() { p.state = state{} }, Greet: p.greet,
		Report: p.reportBound, Merge: leastBound, Departed: p.departed, Reconcile: p.settle, Status: p.status,
	})
	deps.Registry.OnEntry(bus.EntryRegulate, p.onRegulate)
	deps.Registry.OnEntry(bus.EntryStopRegulating, func(f *bus.Federate, _ *wire.Reader) error {
		p.dropRegulator(f.Slot)
		return nil
	})
	deps.Registry.OnRecord(bus.RecordBound, p.onBound)
	deps.Registry.OnRecord(bus.RecordFirstBound, p.onFirstBound)
	deps.Registry.OnRecord(bus.RecordHorizon, p.onHorizon)
	deps.Registry.OnRecord(bus.RecordRetraction, p.onRetraction)
	return p
}

func (p *Part) started() {
	p.state = state{Board: lbts.NewBoard(p.fom.Scale()), grant: &grant{part: p}}
	p.Clock = lbts.NewClock(p.Board, p.self())
	p.Clock.NeedsRegulator = p.fom.Model().NeedsRegulator()
	for slot := range p.regulators.All() {
		p.Board.Add(slot, p.epoch)
	}
}

func (p *Part) self() members.Slot { return p.roster.Self().Slot }

// Regulating reports whether the federate has been told that it regulates.
func (p *Part) Regulating() bool { return p.regulation == on }

// Constrained reports whether the federate has been told that it is constrained.
func (p *Part) Constrained() bool { return p.constraint == on }

// Advancing reports whether a request awaits its grant.
func (p *Part) Advancing() bool { return p.Clock.Mode != lbts.Idle && p.regulation != decided }

func (p *Part) checkNotAdvancing() error {
	if p.Advancing() {
		return fmt.Errorf("%w: the request for %v awaits its grant", hla.ErrInTimeAdvancingState, p.fom.Time(p.Clock.Requested))
	}
	return nil
}

// EnableRegulation starts to make this federate a regulator.
func (p *Part) EnableRegulation(lookahead hla.Time) error {
	switch {
	case p.regulation == on:
		return hla.ErrTimeRegulationAlreadyEnabled
	case p.regulation != off:
		return hla.ErrRequestForTimeRegulationPending
	case p.Advancing():
		return p.checkNotAdvancing()
	}
	ordinal, err := lookahead.Ordinal(p.fom.Scale(), hla.ErrInvalidLookahead)
	if err == nil {
		p.regulation = proposed
		p.lookahead = ordinal
		p.entries.Propose(bus.EntryRegulate, nil)
	}
	return err
}

// From this entry on, the new regulator counts as unheard and so holds everyone.
// Each federate then tells it how far it had come.
func (p *Part) onRegulate(f *bus.Federate, _ *wire.Reader) error {
	p.regulators, p.epoch = p.regulators.With(f.Slot), p.entries.Position()
	if p.roster.Self() == nil {
		return nil
	}
	p.Board.Add(f.Slot, p.epoch)
	p.renewed = p.renewed.With(f.Slot)
	if f == p.roster.Self() {
		p.regulation = polling
		p.unpolled = p.roster.Others()
		p.horizon = 0
	} else {
		p.outbox.Send(members.Of(f.Slot), bus.RecordHorizon, func(w *wire.Buffer) { w.Fixed(uint64(p.Clock.Horizon())) })
	}
	return nil
}

func (p *Part) onHorizon(from *bus.Federate, r *wire.Reader) {
	p.horizon = max(p.horizon, lbts.Bound(r.Fixed()))
	p.unpolled = p.unpolled.Without(from.Slot)
	p.scheduler.RequestReconcile()
}

// DisableRegulation frees the others from this federate.
func (p *Part) DisableRegulation() error {
	if p.regulation != on {
		return hla.ErrTimeRegulationIsNotEnabled
	}
	p.regulation = off
	p.sent.close()
	p.sendReport(p.Clock.StopRegulating())
	p.entries.Propose(bus.EntryStopRegulating, nil)
	return nil
}

func (p *Part) dropRegulator(slot members.Slot) {
	if !p.regulators.Has(slot) {
		return
	}
	p.regulators, p.epoch = p.regulators.Without(slot), p.entries.Position()
	if p.Board != nil {
		p.Board.Remove(slot, p.epoch)
	}
}

func (p *Part) departed(d bus.Departure) {
	p.unpolled = p.unpolled.Without(d.Slot)
	p.sent.forget(d.Slot)
	p.dropRegulator(d.Slot)
	if d.Lost {
		p.announceLoss(d)
	}
}

// EnableConstraint starts to make this federate constrained.
func (p *Part) EnableConstraint() error {
	switch {
	case p.constraint == on:
		return hla.ErrTimeConstrainedAlreadyEnabled
	case p.constraint != off:
		return hla.ErrRequestForTimeConstrainedPending
	case p.Advancing():
		return p.checkNotAdvancing()
	}
	p.constraint = proposed
	p.scheduler.RequestReconcile()
	return nil
}

// DisableConstraint releases the timestamped messages in receive order.
func (p *Part) DisableConstraint() error {
	if p.constraint != on {
		return hla.ErrTimeConstrainedIsNotEnabled
	}
	p.constraint = off
	p.Clock.Constrained = false
	p.scheduler.RequestReconcile()
	p.queue.Hold(false)
	p.queue.Release(lbts.Never, false)
	return nil
}

// SetAsynchronous says whether receive-order messages come between advances too.
func (p *Part) SetAsynchronous(enabled bool) error {
	switch {
	case enabled && p.Asynchronous:
		return hla.ErrAsynchronousDeliveryAlreadyEnabled
	case !enabled && !p.Asynchronous:
		return hla.ErrAsynchronousDeliveryAlreadyDisabled
	}
	p.Asynchronous = enabled
	p.scheduler.RequestReconcile()
	return nil
}

// ModifyLookahead changes the lookahead.
func (p *Part) ModifyLookahead(lookahead hla.Time) error {
	if p.regulation != on {
		return hla.ErrTimeRegulationIsNotEnabled
	}
	if err := p.checkNotAdvancing(); err != nil {
		return err
	}
	ordinal, err := lookahead.Ordinal(p.fom.Scale(), hla.ErrInvalidLookahead)
	if err == nil {
		p.Clock.SetLookahead(ordinal)
		p.scheduler.RequestReconcile()
	}
	return err
}

// Lookahead returns the lookahead in effect.
func (p *Part) Lookahead() (hla.Time, error) {
	if p.regulation != on {
		return hla.Time{}, hla.ErrTimeRegulationIsNotEnabled
	}
	return p.fom.Time(p.Clock.ActualLookahead()), nil
}

// Now returns the federate's logical time.
func (p *Part) Now() hla.Time { return p.fom.Time(p.Clock.Now) }

// timeOf returns the time of a bound, or the final time if it is beyond that.
func (p *Part) timeOf(b lbts.Bound) hla.Time {
	if b.Time() > p.fom.Scale().Final() {
		return p.fom.Time(p.fom.Scale().Final())
	}
	return p.fom.Time(b.Time())
}

// GALT returns the earliest time that another federate may still send for, if any regulates.
func (p *Part) GALT() hla.Time {
	galt, defined := p.Board.GALT(p.self())
	if !defined {
		return hla.Time{}
	}
	return p.timeOf(galt)
}

// LITS returns the earliest time that this federate may still receive, if there is one.
func (p *Part) LITS() hla.Time {
	galt, defined := p.Board.GALT(p.self())
	next := p.nextEvent(galt)
	if !defined && next == lbts.Never {
		return hla.Time{}
	}
	return p.timeOf(min(galt, next))
}
