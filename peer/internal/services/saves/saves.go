// Package saves saves a federation and restores it.
//
// A save or a restore is a round of phases in the ledger, each of which ends when every federate
// has reported. State is read, or replaced, only at an entry at which nothing is in flight.
// So the files agree with each other, and a restore that fails has changed nothing.
package saves

import (
	"cmp"
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

// The entries.
const (
	entrySave bus.Entry = bus.FirstSave + iota
	entryRestore
	entryBegun
	entryDone
	entryNotReady
	entryFail
)

// Section is some part's state in a save. Load replaces all of that state. For a
// section that the save lacks it gets an empty reader, whose every read gives zero.
type Section struct {
	Name string
	Save func(*wire.Buffer)
	Load func(*wire.Reader)
}

// Shared returns the section for the state of a part that entries drive.
func Shared(name string, part interface {
	SaveShared(*wire.Buffer)
	LoadShared(*wire.Reader)
}) Section {
	return Section{name, part.SaveShared, part.LoadShared}
}

// Local returns the section for the state that a part keeps for this federate.
func Local(name string, part interface {
	SaveLocal(*wire.Buffer)
	LoadLocal(*wire.Reader)
}) Section {
	return Section{name, part.SaveLocal, part.LoadLocal}
}

// Messages is what makes callbacks of queued messages.
type Messages interface {
	Receiver(kind bus.Record) delivery.Handler
	Record(*delivery.Item) []byte
	Premature(*delivery.Item) bool
}

// Keeper is a part that saves its own waiting callbacks, so that they need not take their turn early.
type Keeper interface {
	Keeps(delivery.Handler) bool
	SaveCallback(*wire.Buffer, delivery.Handler)
	LoadCallback(*wire.Reader) delivery.Handler
}

// History hears, at every member, of each save that succeeds.
type History interface {
	NoteSave(Save)
}

// Config is what a Part is made of.
type Config struct {
	Host host.Host
	// Dir is the folder for saves, or empty for the default.
	Dir        string
	Federation *federation.Part
	Timing     *timing.Part
	Messages   Messages
	Keeper     Keeper
	Services   Services
	History    History
	// Shared is the state that entries drive, which every member loads. Local is a federate's own, and is loaded after it.
	Shared, Local []Section
}

// Part is the saves and restores of one execution.
type Part struct {
	// restores counts the FederationRestored callbacks that have had their turn.
	restores uint64

	config     Config
	registry   *bus.Registry
	roster     *bus.Roster
	membership *bus.Membership
	fom        *bus.FOM
	outbox     *bus.Outbox
	entries    *bus.Entries
	scheduler  *bus.Scheduler
	callbacks  *bus.Callbacks
	queue      *delivery.Queue

	// These follow the ledger: the save that waits for its time, and the save or restore in progress.
	scheduled, current *round
	state
}

// state is what lasts for one join.
type state struct {
	// told is the round that the federate knows of: from the turn of its first callback to that of its last.
	told *round
	// tool says that this federate is a tool.
	tool bool
	// unheard is the restore that a tool has yet to hear the end of.
	unheard *round
	// swept says that leftover files were looked for, and that no save has failed since.
	swept bool
	// asking is set while this federate's request for a restore is on its way to the ledger.
	asking bool
	// owes says that the present phase awaits this federate's word, which is given when all is settled.
	owes bool
	// sent is how far this federate's records had come when it last reported.
	sent link.Mark
	jobs []*job
	// early counts the queued callbacks that have had their turn.
	early int
}

// Deps are what the part uses.
type Deps struct {
	Registry   *bus.Registry
	Roster     *bus.Roster
	Membership *bus.Membership
	FOM        *bus.FOM
	Outbox     *bus.Outbox
	Entries    *bus.Entries
	Scheduler  *bus.Scheduler
	Callbacks  *bus.Callbacks
	Queue      *delivery.Queue
}

// New adds the part to an execution. It must be the last.
func New(deps Deps, config Config) *Part {
	p := &Part{
		registry:   deps.Registry,
		roster:     deps.Roster,
		membership: deps.Membership,
		fom:        deps.FOM,
		outbox:     deps.Outbox,
		entries:    deps.Entries,
		scheduler:  deps.Scheduler,
		callbacks:  deps.Callbacks,
		queue:      deps.Queue,
		config:     config,
	}
	p.config.Local = append(p.config.Local, Section{"callbacks", p.saveQueue, p.loadQueue})
	p.config.Shared = append(p.config.Shared, Section{toolsSection, p.saveTools, skipTools})
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionSaves,
		Snapshot: p.snapshot, Restore: p.restore, Started: p.started, Stopped: p.stopped,
		Entered: p.entered, Departed: p.departed, Reconcile: p.settle, Tick: p.pollJobs, Status: p.status,
	})
	deps.Registry.OnEntry(entrySave, p.onSave)
	deps.Registry.OnEntry(entryRestore, p.onRestore)
	p.onRoundEntry(entryBegun, func(o *round, f *bus.Federate, _ *wire.Reader) { o.begun = o.begun.With(f.Slot) })
	p.onRoundEntry(entryNotReady, func(o *round, f *bus.Federate, _ *wire.Reader) {
		if o.phase == awaitingTime {
			o.done = o.done.Without(f.Slot)
		}
	})
	p.onRoundEntry(entryDone, p.onDone)
	p.onRoundEntry(entryFail, p.onFail)
	return p
}

func (p *Part) started() {
	if p.isTool() {
		p.startAsTool()
	}
	p.pace()
}

func (p *Part) stopped() {
	if p.current != nil {
		p.discard(p.current)
	}
	p.state = state{}
}

func (p *Part) checkNoRound() error {
	if p.current == nil {
		return nil
	}
	return p.current.refusal()
}

// pace holds logical time back as the rounds need.
func (p *Part) pace() {
	if !p.hasFile() {
		return
	}
	pause := timing.Pause{Frozen: p.told != nil || p.current != nil && !p.current.restore}
	if p.scheduled != nil {
		pause.Timed = true
		pause.At = p.scheduled.at
	}
	p.config.Timing.SetPause(pause)
}

// announce queues the first callback of a round. From its turn on, the federate can call few
// services and gets no other callbacks, so the state that it saves is of one moment.
//
// A round may hold a whole file. So neither this callback nor its last keeps the round once it has ended.
func (p *Part) announce(o *round, first func() delivery.Notice) {
	if !p.hasFile() {
		return
	}
	id := o.id
	o.own.first = first
	p.callbacks.NotifyLater(func() delivery.Notice {
		o := p.current
		if o == nil || o.id != id {
			return nil
		}
		p.told = o
		p.queue.Suspend(true)
		p.pace()
		return o.own.first()
	})
}

// conclude ends a round, and queues its last callback, if it has one.
func (p *Part) conclude(o *round, last delivery.Notice) {
	if p.scheduled == o {
		p.scheduled = nil
	} else {
		p.current = nil
		p.owes = false
		p.config.Services.EndTransfer()
	}
	told := p.told == o
	restored := o.phase == resuming
	turn := func() delivery.Notice {
		if told {
			p.told = nil
			p.queue.Suspend(false)
			p.pace()
		}
		if restored {
			p.restores++
		}
		return last
	}
	p.pace()
	if p.told != nil {
		p.queue.Interject(&delivery.Deferred{Turn: turn})
	} else if p.hasFile() {
		p.callbacks.NotifyLater(turn)
	}
	p.proceed(p.scheduled)
}

// settle gives this federate's word, once the other parts have done all that they can.
func (p *Part) settle() {
	if p.scheduler.ReconcileDue() || p.queue.Postponing() {
		return
	}
	if o := p.scheduled; o != nil && p.current == nil && !o.own.missed {
		p.reportTime(o)
	}
	if !p.owes {
		return
	}
	if !p.current.restore && p.hasFile() {
		p.fixCallbacks()
		if p.scheduler.ReconcileDue() {
			return
		}
	}
	p.owes = false
	p.report(p.current)
}

func (p *Part) reportTime(o *round) {
	ready := true
	missed := false
	if p.hasFile() {
		ready, missed = p.config.Timing.Paused()
	}
	switch {
	case missed:
		p.giveUp(o, timeMissed, fmt.Errorf("it is past %v", p.fom.Time(o.at)))
	case ready && !o.own.ready:
		p.report(o)
	case !ready && o.own.ready:
		p.propose(entryNotReady, o, nil)
	}
	o.own.ready = ready
	o.own.missed = missed
}

// open returns the round in progress, or else the save that waits for its time, or nil.
func (p *Part) open() *round { return cmp.Or(p.current, p.scheduled) }

// Holders returns the federates for whose part in a save or a restore this one's callbacks wait.
func (p *Part) Holders() members.Set {
	if o := p.open(); o != nil && (o == p.told || o.own.ready) {
		return p.roster.Others().Minus(o.done)
	}
	return members.Set{}
}

// Blame adds to the error of a send that is stuck the round in progress, if there is one.
func (p *Part) Blame(stuck error) error {
	if err := p.checkNoRound(); err != nil {
		return fmt.Errorf("%w: %w, so run callbacks", stuck, err)
	}
	return stuck
}

func (p *Part) status(s *hla.Status) {
	o := p.open()
	kind := hla.WaitSave
	if o == nil {
		return
	}
	if o.restore {
		kind = hla.WaitRestore
	}
	for _, f := range p.roster.Federates() {
		if f != p.roster.Self() && !o.done.Has(f.Slot) {
			s.Waits = append(s.Waits, f.Wait(kind, o.label))
		}
	}
}
