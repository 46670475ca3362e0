package timing

import (
	"log/slog"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// stage is how far the enabling of regulation or constraint has come. The numbers are part of the format of saves.
type stage uint8

const (
	off stage = iota
	// requested waits for the ledger if it is of regulation, and for the regulators if it is of constraint.
	requested
	// polling waits for the other federates' horizons.
	polling
	// decided waits for its callback's turn.
	decided
	on
)

// pending reports whether the federate has asked, but has not had its callback.
func (s stage) pending() bool { return s != off && s != on }

// Filter is the part that matches messages with the federate's subscriptions.
type Filter interface {
	// Wants reports whether a queued message would still cause a callback.
	Wants(*delivery.Item) bool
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

// Part is the logical time of one federate, and the regulators of its execution.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	queue     *delivery.Queue
	counters  *hla.Counters
	logger    *slog.Logger

	filter Filter
	losses LossListener

	// These follow the ledger. The epoch is the position at which the regulators last changed.
	regulators members.Set
	epoch      uint64
	// grantsHeld says that an operator has paused the federation.
	grantsHeld bool

	state
}

// state is what lasts for one join. Its pointers are nil unless this peer is a federate.
type state struct {
	clock *lbts.Clock
	board *lbts.Board
	grant *grant
	pause Pause
	// asynchronous lets receive-order messages in between advances.
	asynchronous bool

	regulation, constraint stage
	poll                   horizonPoll
	// newRegulators is who began to regulate after this federate joined.
	newRegulators members.Set
	// owedHorizon is those of them who have yet to be sent this federate's horizon.
	owedHorizon members.Set
	// incoming is room for the report that is being read.
	incoming lbts.Report

	sent    sentLog
	noted   notedMessages
	skipped skippedMessages
	// retracted holds the retracted messages of which a copy may still wait for its turn.
	retracted map[messageID]bool
}

// New adds the part to an execution. Connect must follow.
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
		Section:   bus.SectionTime,
		Snapshot:  p.snapshot,
		Restore:   p.restore,
		Started:   p.started,
		Stopped:   func() { p.state = state{} },
		Greet:     p.greet,
		Report:    p.reportBound,
		Merge:     leastBound,
		Departed:  p.departed,
		Reconcile: p.reconcile,
		Status:    p.status,
	})
	deps.Registry.OnEntry(bus.EntryRegulate, p.onRegulate)
	deps.Registry.OnEntry(bus.EntryStopRegulating, p.onStopRegulating)
	deps.Registry.OnRecord(bus.RecordBound, p.onBound)
	deps.Registry.OnRecord(bus.RecordFirstBound, p.onFirstBound)
	deps.Registry.OnRecord(bus.RecordHorizon, p.onHorizon)
	deps.Registry.OnRecord(bus.RecordRetraction, p.onRetraction)
	return p
}

// Connect names the parts that this one calls although they are made after it.
func (p *Part) Connect(filter Filter, losses LossListener) {
	p.filter = filter
	p.losses = losses
}

func (p *Part) snapshot(w *wire.Buffer) {
	members.EncodeSet(w, p.regulators)
	w.Uint(p.epoch)
}

func (p *Part) restore(r *wire.Reader) {
	p.regulators = members.DecodeSet(r)
	p.epoch = r.Uint()
}

func (p *Part) started() {
	p.state = state{}
	p.grant = &grant{part: p}
	p.board = lbts.NewBoard(p.fom.Scale())
	p.clock = lbts.NewClock(p.board, p.self())
	p.clock.NeedsRegulator = p.fom.Model().NeedsRegulator()
	for slot := range p.regulators.All() {
		p.board.Add(slot, p.epoch)
	}
}

func (p *Part) departed(d bus.Departure) {
	p.poll.awaited = p.poll.awaited.Without(d.Slot)
	p.owedHorizon = p.owedHorizon.Without(d.Slot)
	p.sent.forgetReceiver(d.Slot)
	p.dropRegulator(d.Slot)
	if d.Lost {
		p.announceLoss(d)
	}
}

func (p *Part) self() members.Slot { return p.roster.Self().Slot }

// delaysEvaluation reports whether every message goes to every federate. It then
// stays in the queue however unwanted, since a subscription may come before its time does.
func (p *Part) delaysEvaluation() bool { return p.fom.Model().Switches.DelaySubscriptionEvaluation }

// Now returns the federate's logical time.
func (p *Part) Now() hla.Time { return p.fom.Time(p.clock.Now) }

// timeOf returns the time of a bound, or the final time if it is beyond that.
func (p *Part) timeOf(b lbts.Bound) hla.Time {
	return p.fom.Time(min(b.Time(), p.fom.Scale().Final()))
}

// GALTBound returns the bound on what the other federates may still send, and whether any of them regulates.
func (p *Part) GALTBound() (galt lbts.Bound, defined bool) { return p.board.GALT(p.self()) }

// GALT returns the earliest time that another federate may still send for, if any regulates.
func (p *Part) GALT() hla.Time {
	galt, defined := p.GALTBound()
	if !defined {
		return hla.Time{}
	}
	return p.timeOf(galt)
}

// LITS returns the earliest time that this federate may still receive, if there is one.
func (p *Part) LITS() hla.Time {
	galt, defined := p.GALTBound()
	next := p.nextEvent(galt)
	if !defined && next == lbts.Never {
		return hla.Time{}
	}
	return p.timeOf(min(galt, next))
}
