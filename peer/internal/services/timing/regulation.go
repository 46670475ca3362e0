package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/logical"
)

// horizonPoll is what a federate gathers before it starts to regulate.
type horizonPoll struct {
	// lookahead is the one that it has asked for, and from the earliest time that it wants to start at.
	lookahead, from lbts.Time
	// horizon is the greatest that it has been sent, and awaited is who has yet to send one.
	horizon lbts.Bound
	awaited members.Set
}

// Regulating reports whether the federate has been told that it regulates.
func (p *Part) Regulating() bool { return p.regulation == on }

// EnableRegulation starts to make this federate a regulator.
func (p *Part) EnableRegulation(lookahead hla.Time) error {
	return p.EnableRegulationFrom(p.Now(), lookahead)
}

// EnableRegulationFrom is EnableRegulation for a federate that is to move forward at least to a time, as in HLA 1.3.
func (p *Part) EnableRegulationFrom(from, lookahead hla.Time) error {
	if err := p.check(standing.mayEnableRegulation); err != nil {
		return err
	}
	ordinal, err := logical.Ordinal(lookahead, p.fom.Scale(), hla.ErrInvalidLookahead)
	if err != nil {
		return err
	}
	p.poll.from, err = logical.Ordinal(from, p.fom.Scale(), hla.ErrInvalidLogicalTime)
	if err != nil {
		return err
	}
	p.regulation = requested
	p.poll.lookahead = ordinal
	p.entries.Propose(bus.EntryRegulate, nil)
	return nil
}

// onRegulate adds a regulator. It counts as unheard and so holds everyone back, while each federate tells it its horizon.
func (p *Part) onRegulate(f *bus.Federate, _ *wire.Reader) error {
	p.regulators = p.regulators.With(f.Slot)
	p.epoch = p.entries.Position()
	if p.roster.Self() == nil {
		return nil
	}
	p.board.Add(f.Slot, p.epoch)
	p.newRegulators = p.newRegulators.With(f.Slot)

	if f == p.roster.Self() {
		p.regulation = polling
		p.poll.awaited = p.roster.Others()
		p.poll.horizon = 0
		return nil
	}
	p.owedHorizon = p.owedHorizon.With(f.Slot)
	p.scheduler.RequestReconcile()
	return nil
}

// sendHorizon sends one record to all the federates that have begun to regulate together, as those of a large start do.
func (p *Part) sendHorizon() {
	horizon := p.clock.Horizon()
	p.outbox.Send(p.owedHorizon, bus.RecordHorizon, func(w *wire.Buffer) { w.Fixed(uint64(horizon)) })
	p.owedHorizon = members.Set{}
}

func (p *Part) onHorizon(from *bus.Federate, r *wire.Reader) {
	horizon := lbts.Bound(r.Fixed())
	p.poll.horizon = max(p.poll.horizon, horizon)
	p.poll.awaited = p.poll.awaited.Without(from.Slot)
	p.scheduler.RequestReconcile()
}

// tryRegulation starts the advance that enables regulation, once every horizon has come.
func (p *Part) tryRegulation() {
	if p.poll.awaited.Empty() {
		p.regulation = decided
		p.clock.RegulateFrom(p.poll.from, p.poll.lookahead, p.poll.horizon)
	}
}

// DisableRegulation frees the others from this federate.
func (p *Part) DisableRegulation() error {
	if err := p.check(standing.mustBeRegulating); err != nil {
		return err
	}
	p.regulation = off
	p.sent.commitAll()
	last := p.clock.StopRegulating()
	p.sendReport(last)
	p.entries.Propose(bus.EntryStopRegulating, nil)
	return nil
}

func (p *Part) onStopRegulating(f *bus.Federate, _ *wire.Reader) error {
	p.dropRegulator(f.Slot)
	return nil
}

func (p *Part) dropRegulator(slot members.Slot) {
	if !p.regulators.Has(slot) {
		return
	}
	p.regulators = p.regulators.Without(slot)
	p.epoch = p.entries.Position()
	if p.board != nil {
		p.board.Remove(slot, p.epoch)
	}
}

// ModifyLookahead changes the lookahead.
func (p *Part) ModifyLookahead(lookahead hla.Time) error {
	if err := p.check(standing.mayModifyLookahead); err != nil {
		return err
	}
	ordinal, err := logical.Ordinal(lookahead, p.fom.Scale(), hla.ErrInvalidLookahead)
	if err != nil {
		return err
	}
	p.clock.SetLookahead(ordinal)
	p.scheduler.RequestReconcile()
	return nil
}

// Lookahead returns the lookahead in effect.
func (p *Part) Lookahead() (hla.Time, error) {
	if err := p.check(standing.mustBeRegulating); err != nil {
		return hla.Time{}, err
	}
	return p.fom.Time(p.clock.ActualLookahead()), nil
}
