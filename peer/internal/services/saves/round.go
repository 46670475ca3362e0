package saves

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// phase is what a round waits for from every federate.
type phase byte

const (
	// A timed save starts in awaitingTime, and a restore in checking, while the files are read.
	awaitingTime phase = iota
	checking
	// working lasts until the federates have saved or restored their own state.
	working
	// draining is repeated until no federate has sent a record or an entry since the last time.
	draining
	// A save's files take the place of earlier ones only when all are written.
	writing
	committing
	// resuming is draining after a restore has taken effect.
	resuming
)

// round is one save or restore.
type round struct {
	id      uint64
	restore bool
	label   string
	timed   bool
	at      lbts.Time
	// These are set for a restore. Save is the id of the round that made the save.
	requester members.Slot
	save      uint64
	manifest  []byte

	phase       phase
	begun, done members.Set
	// stirred says that a federate has done something other than report in this phase.
	stirred bool

	own ownRound
}

// ownRound is this federate's part in a round.
type ownRound struct {
	// ready and missed are what it last said of a save's time.
	ready, missed bool
	// first makes its first callback.
	first func() delivery.Notice
	// These follow its callbacks and calls.
	initiated, begun, ended bool
	staged, committed       *staged
	read                    *file
}

func (o *round) refusal() error {
	if o.restore {
		return fmt.Errorf("%w: %q", hla.ErrRestoreInProgress, o.label)
	}
	return fmt.Errorf("%w: %q", hla.ErrSaveInProgress, o.label)
}

func (p *Part) propose(kind bus.Entry, o *round, write func(*wire.Buffer)) {
	p.entries.Propose(kind, func(w *wire.Buffer) {
		w.Fixed(o.id)
		if write != nil {
			write(w)
		}
	})
}

// onRoundEntry sets the handler of an entry that counts only while its round lasts.
func (p *Part) onRoundEntry(kind bus.Entry, apply func(*round, *bus.Federate, *wire.Reader)) {
	p.registry.OnEntry(kind, func(origin *bus.Federate, r *wire.Reader) error {
		id := r.Fixed()
		for _, o := range []*round{p.current, p.scheduled} {
			if o != nil && o.id == id {
				apply(o, origin, r)
			}
		}
		return nil
	})
}

// report says that this federate is done with the present phase. The entry's fence
// has it wait until all that the federate sent has been received.
func (p *Part) report(o *round) {
	before := p.sent
	p.sent = p.outbox.Mark()
	p.propose(entryDone, o, func(w *wire.Buffer) {
		w.Byte(byte(o.phase))
		w.Bool(p.sent != before)
	})
}

func (p *Part) onDone(o *round, origin *bus.Federate, r *wire.Reader) {
	if phase(r.Byte()) != o.phase {
		return
	}
	hasSent := r.Bool()
	o.stirred = o.stirred || hasSent
	o.done = o.done.With(origin.Slot)
	p.proceed(o)
}

// entered notes an entry that may cause federates to send. What peers that are no federates
// put in the ledger, such as a join that is refused, causes nothing.
func (p *Part) entered(kind bus.Entry) {
	if p.current != nil && kind != entryDone {
		p.current.stirred = true
	}
}

func (p *Part) enter(o *round, next phase) {
	o.phase = next
	o.done = members.Set{}
	o.stirred = false
	if p.isTool() {
		p.reportAsTool(o)
		return
	}
	p.owes = p.hasFile() && (next == draining || next == resuming)
}

// proceed ends the phase of a round, if every federate has reported.
func (p *Part) proceed(o *round) {
	if o == nil || slices.ContainsFunc(p.roster.Federates(), func(f *bus.Federate) bool { return !o.done.Has(f.Slot) }) {
		return
	}
	if !p.servicesReady(o) {
		return
	}
	switch {
	case o.phase == awaitingTime:
		if p.current == nil {
			p.startSave(o)
		}
	case o.phase == checking:
		p.startRestore(o)
	case o.phase == working:
		p.enter(o, draining)
	// With no federate left, nobody would report on another pass.
	case o.stirred && len(p.roster.Federates()) > 0 && (o.phase == draining || o.phase == resuming):
		p.enter(o, o.phase)
	case o.phase == draining && o.restore:
		p.load(o)
	case o.phase == draining:
		p.write(o)
	case o.phase == writing:
		p.commit(o)
	default:
		p.succeed(o)
	}
}

func (p *Part) succeed(o *round) {
	if !o.restore {
		p.config.History.NoteSave(p.describe(o))
	}
	if s := o.own.committed; s != nil {
		p.config.Host.Go(s.finish)
	}
	if p.isTool() {
		p.concludeAsTool(o)
	}
	p.conclude(o, func(c *hla.Callbacks) {
		if o.restore && c.FederationRestored != nil {
			c.FederationRestored()
		} else if !o.restore && c.FederationSaved != nil {
			c.FederationSaved()
		}
	})
}

// failure is why a round ends early.
type failure byte

const (
	unable failure = iota
	reported
	resigned
	lost
	timeMissed
	aborted
)

var reasons = [...]struct {
	save    hla.SaveFailure
	restore hla.RestoreFailure
}{
	unable:     {hla.RTIUnableToSave, hla.RTIUnableToRestore},
	reported:   {hla.FederateReportedFailureDuringSave, hla.FederateReportedFailureDuringRestore},
	resigned:   {hla.FederateResignedDuringSave, hla.FederateResignedDuringRestore},
	lost:       {hla.RTIDetectedFailureDuringSave, hla.RTIDetectedFailureDuringRestore},
	timeMissed: {hla.SaveTimeCannotBeHonored, hla.RTIUnableToRestore},
	aborted:    {hla.SaveAborted, hla.RestoreAborted},
}

// giveUp proposes the end of a round.
func (p *Part) giveUp(o *round, why failure, cause error) {
	p.propose(entryFail, o, func(w *wire.Buffer) {
		w.Byte(byte(why))
		w.Text(cause.Error())
	})
}

func (p *Part) onFail(o *round, origin *bus.Federate, r *wire.Reader) {
	why := min(failure(r.Byte()), aborted)
	text := r.Text()
	if tooLate := o.phase == resuming || o.phase == committing && why == aborted; !tooLate {
		p.fail(o, why, origin, errors.New(text))
	}
}

func (p *Part) fail(o *round, why failure, at *bus.Federate, cause error) {
	p.failBecause(o, why, fmt.Errorf("federate %q: %w", at.Name, cause))
}

func (p *Part) failBecause(o *round, why failure, cause error) {
	p.swept = false
	p.discard(o)
	if o.phase == checking {
		// Only the requester knows of it.
		if p.roster.Self() != nil && p.roster.Self().Slot == o.requester {
			p.refuseRestore(o.label, cause)
		}
		p.conclude(o, nil)
		return
	}
	restore := o.restore
	p.conclude(o, func(c *hla.Callbacks) {
		if restore && c.FederationNotRestored != nil {
			c.FederationNotRestored(reasons[why].restore, cause)
		} else if !restore && c.FederationNotSaved != nil {
			c.FederationNotSaved(reasons[why].save, cause)
		}
	})
}

func (p *Part) departed(d bus.Departure) {
	if len(p.roster.Federates()) == 0 {
		p.scheduled = nil
	}
	if o := p.scheduled; o != nil {
		o.done = o.done.Without(d.Slot)
	}
	switch o := p.current; {
	case o == nil:
		p.proceed(p.scheduled)
	case d.IsTool() || o.phase == resuming || o.phase == committing && o.done.Has(d.Slot):
		o.stirred = true
		p.proceed(o)
	case d.Lost:
		p.fail(o, lost, d.Federate, errors.New("it was lost"))
	default:
		p.fail(o, resigned, d.Federate, errors.New("it resigned"))
	}
}

func (p *Part) snapshot(w *wire.Buffer) {
	for _, o := range []*round{p.scheduled, p.current} {
		w.Bool(o != nil)
		if o == nil {
			continue
		}
		w.Fixed(o.id)
		w.Bool(o.restore)
		w.Text(o.label)
		w.Bool(o.timed)
		w.Fixed(uint64(o.at))
		w.Byte(byte(o.requester))
		w.Fixed(o.save)
		w.Bytes(o.manifest)
		w.Byte(byte(o.phase))
		members.EncodeSet(w, o.begun)
		members.EncodeSet(w, o.done)
		w.Bool(o.stirred)
	}
}

func (p *Part) restore(r *wire.Reader) {
	for _, o := range []**round{&p.scheduled, &p.current} {
		if r.Bool() {
			*o = &round{
				id: r.Fixed(), restore: r.Bool(), label: r.Text(), timed: r.Bool(), at: lbts.Time(r.Fixed()),
				requester: members.Slot(r.Byte()), save: r.Fixed(), manifest: bytes.Clone(r.Bytes()), phase: phase(r.Byte()),
				begun: members.DecodeSet(r), done: members.DecodeSet(r), stirred: r.Bool(),
			}
		}
	}
}
