package saves

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// RequestSave proposes a save, for a time if at is set.
func (p *Part) RequestSave(label string, at hla.Time) (*ledger.Request, error) {
	var t lbts.Time
	err := cmp.Or(p.checkNoRound(), bus.CheckName("the label", label))
	if err == nil && at.IsSet() {
		t, err = p.checkTime(at)
	}
	if err != nil {
		return nil, err
	}
	return p.entries.Propose(entrySave, func(w *wire.Buffer) {
		w.Fixed(p.config.Host.Random())
		w.Text(label)
		w.Bool(at.IsSet())
		w.Fixed(uint64(t))
	}), nil
}

// checkTime refuses a time that a constrained federate may have passed.
func (p *Part) checkTime(at hla.Time) (lbts.Time, error) {
	t, err := at.Ordinal(p.fom.Scale(), hla.ErrInvalidLogicalTime)
	if err != nil {
		return 0, err
	}
	timing := p.config.Timing
	galt, defined := timing.Board.GALT(p.roster.Self().Slot)
	switch {
	case t < timing.Clock.Now:
		return 0, fmt.Errorf("%w: %v is before %v", hla.ErrLogicalTimeAlreadyPassed, at, timing.Now())
	case timing.Regulating() && !timing.Clock.SendBound().Allows(t):
		return 0, fmt.Errorf("%w: it can no longer send for %v", hla.ErrFederateUnableToUseTime, at)
	case !timing.Regulating() && defined && t <= galt.Time():
		return 0, fmt.Errorf("%w: %v is not after its GALT, %v", hla.ErrFederateUnableToUseTime, at, timing.GALT())
	}
	return t, nil
}

func (p *Part) onSave(_ *bus.Federate, r *wire.Reader) error {
	o := &round{id: r.Fixed(), label: r.Text(), timed: r.Bool(), at: lbts.Time(r.Fixed())}
	if err := cmp.Or(r.Err(), p.checkNoRound()); err != nil {
		return err
	}
	p.scheduled = o
	if !o.timed {
		p.startSave(o)
	}
	p.pace()
	return nil
}

func (p *Part) startSave(o *round) {
	p.scheduled = nil
	p.current = o
	p.enter(o, working)
	p.pace()
	at := p.describe(o).At
	p.announce(o, func() delivery.Notice {
		o.own.initiated = true
		return func(c *hla.Callbacks) {
			if c.InitiateFederateSave != nil {
				c.InitiateFederateSave(o.label, at)
			}
		}
	})
}

// known returns the save, or the restore, that the federate was told of. It fails if it was told of the other.
func (p *Part) known(restore bool) (*round, error) {
	if p.told != nil && p.told.restore != restore {
		return nil, p.told.refusal()
	}
	return p.told, nil
}

// SaveBegun notes that the federate has begun to save.
func (p *Part) SaveBegun() error {
	o, err := p.known(false)
	if o == nil || o.own.begun {
		return cmp.Or(err, error(hla.ErrSaveNotInitiated))
	}
	o.own.begun = true
	p.propose(entryBegun, o, nil)
	return nil
}

// SaveEnded notes whether the federate has saved its own state.
func (p *Part) SaveEnded(complete bool) error {
	o, err := p.known(false)
	if o == nil || !o.own.begun || o.own.ended {
		return cmp.Or(err, error(hla.ErrFederateHasNotBegunSave))
	}
	p.end(o, complete)
	return nil
}

func (p *Part) end(o *round, complete bool) {
	o.own.ended = true
	if complete {
		p.report(o)
	} else {
		p.giveUp(o, reported, errors.New("it reported a failure"))
	}
}

// AbortSave proposes the end of the save.
func (p *Part) AbortSave() error {
	for _, o := range []*round{p.current, p.scheduled, p.told} {
		if o != nil && !o.restore {
			p.giveUp(o, aborted, errors.New("it aborted the save"))
			return nil
		}
	}
	return hla.ErrSaveNotInProgress
}

// QuerySave queues the status of every federate.
func (p *Part) QuerySave() error {
	if _, err := p.known(false); err != nil {
		return err
	}
	var list []hla.FederateSaveStatus
	for _, f := range p.participants() {
		list = append(list, hla.FederateSaveStatus{Federate: f.Handle, Status: p.saveStatus(f)})
	}
	p.queue.Interject(delivery.Notice(func(c *hla.Callbacks) {
		if c.FederationSaveStatusResponse != nil {
			c.FederationSaveStatusResponse(list)
		}
	}))
	return nil
}

func (p *Part) saveStatus(f *bus.Federate) hla.SaveStatus {
	switch o, self := p.current, f == p.roster.Self(); {
	case o == nil || o.restore:
		return hla.NoSaveInProgress
	case o.phase != working || o.done.Has(f.Slot) || self && o.own.ended:
		return hla.FederateWaitingForFederationToSave
	case o.begun.Has(f.Slot) || self && o.own.begun:
		return hla.FederateSaving
	}
	return hla.FederateInstructedToSave
}

// write takes this federate's state, and has it written beside the file that it is to replace.
func (p *Part) write(o *round) {
	p.enter(o, writing)
	if !p.hasFile() {
		return
	}
	p.fixCallbacks()
	f := &file{identity: p.identity(o.label), id: o.id, manifest: p.manifest(), local: saveSections(p.config.Local)}
	s := &staged{}
	folder := p.folder()
	o.own.staged = s
	sweeps := !p.swept
	p.swept = true
	p.work(o, func() error {
		if sweeps {
			folder.sweep(f.identity)
		}
		return s.write(folder, f)
	})
}

func (p *Part) commit(o *round) {
	p.enter(o, committing)
	if s := o.own.staged; s != nil {
		o.own.staged = nil
		o.own.committed = s
		p.work(o, s.commit)
	}
}

// discard removes the file that a failed save has written.
func (p *Part) discard(o *round) {
	if s := o.own.staged; s != nil {
		o.own.staged = nil
		p.config.Host.Go(s.abandon)
	}
}
