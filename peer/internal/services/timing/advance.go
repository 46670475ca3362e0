package timing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Request asks for an advance.
func (p *Part) Request(mode lbts.Mode, to hla.Time) error {
	switch {
	case p.regulation != off && p.regulation != on:
		return hla.ErrRequestForTimeRegulationPending
	case p.constraint != off && p.constraint != on:
		return hla.ErrRequestForTimeConstrainedPending
	case p.Advancing():
		return p.checkNotAdvancing()
	}
	t, err := to.Ordinal(p.fom.Scale(), hla.ErrInvalidLogicalTime)
	switch {
	case err != nil && to.Float() < 0: // a time before the first is both
		return fmt.Errorf("%w: %w", hla.ErrLogicalTimeAlreadyPassed, err)
	case err != nil:
		return err
	case t < p.Clock.Now:
		return fmt.Errorf("%w: %v is before %v", hla.ErrLogicalTimeAlreadyPassed, to, p.Now())
	}
	p.Clock.Request(mode, t)
	p.scheduler.RequestReconcile()
	p.outbox.RequestFlush()
	return nil
}

// next returns the earliest queued message, where that matters to the pending advance.
func (p *Part) next() lbts.Bound {
	if p.Clock.Mode.WakesEarly() {
		return p.nextEvent(lbts.After(p.Clock.Requested))
	}
	return lbts.Never
}

func (p *Part) settle() {
	c := p.Clock
	queue := p.queue
	if p.regulation == polling && p.unpolled.Empty() {
		p.regulation = decided
		c.Regulate(p.lookahead, p.horizon)
	}
	if p.constraint == proposed && c.Mode == lbts.Idle && !p.grant.pause.Frozen && c.CanConstrain() {
		p.constrain()
	}
	next := p.next()
	p.sendReport(c.Report(next))
	switch {
	case p.grant.pause.Frozen, p.grantsHeld && p.Advancing():
	case c.Advancing():
		p.step(next)
	case p.grant.withheld && !p.stopsFor(c.Grant):
		p.releaseGrant()
	}
	queue.Hold(c.Constrained && !p.Asynchronous && !c.Advancing())
}

// step releases what the pending advance may have, and then its grant if that is decided.
func (p *Part) step(next lbts.Bound) {
	c := p.Clock
	queue := p.queue
	g := p.grant
	queue.Hold(false)
	optimistic := c.Target(next)
	release := c.Step(next)
	stop := p.stopsFor(optimistic) && (!c.Decided || p.stopsFor(c.Grant))
	if stop {
		release = min(release, lbts.After(g.pause.At))
	}
	c.NoteReleased(queue.Release(release, true))
	if !c.Decided {
		return
	}
	g.optimistic = optimistic
	g.withheld = stop
	if !stop {
		queue.Notify(g)
	}
	p.sendReport(c.Report(next))
}

func (p *Part) constrain() {
	p.constraint = decided
	p.Clock.Constrain()
	p.callbacks.NotifyLater(func() delivery.Notice {
		p.constraint = on
		now := p.Now()
		return func(c *hla.Callbacks) {
			if c.TimeConstrainedEnabled != nil {
				c.TimeConstrainedEnabled(now)
			}
		}
	})
}

// grant is the callback that ends an advance, or the enabling of regulation.
type grant struct {
	part       *Part
	optimistic lbts.Time
	pause      Pause
	// withheld says that it is decided, but waits for a save.
	withheld bool
	// The rest is fixed when its turn comes, for use outside the lock.
	call grantCall
}

type grantCall struct {
	granted, optimistic hla.Time
	flush, regulation   bool
}

func (g *grant) Prepare(*delivery.Item) bool {
	p := g.part
	g.call = grantCall{p.fom.Time(p.Clock.Grant), p.fom.Time(g.optimistic), p.Clock.Mode == lbts.Flush, p.regulation == decided}
	p.Clock.Granted()
	if p.regulation == decided {
		p.regulation = on
	} else {
		p.counters.Grants++
	}
	p.sent.prune(p.Clock.SendBound())
	if p.constraint == proposed {
		p.scheduler.RequestReconcile()
	}
	return true
}

func (g *grant) Invoke(c *hla.Callbacks) {
	switch call := g.call; {
	case call.regulation:
		if c.TimeRegulationEnabled != nil {
			c.TimeRegulationEnabled(call.granted)
		}
	case call.flush && c.FlushQueueGrant != nil:
		c.FlushQueueGrant(call.granted, call.optimistic)
	case c.TimeAdvanceGrant != nil:
		c.TimeAdvanceGrant(call.granted)
	}
}

// Holders returns the regulators that keep this federate from its grant or its constraint.
func (p *Part) Holders() (holders members.Set) {
	c := p.Clock
	var need lbts.Bound
	switch {
	case c.Advancing() && c.Constrained:
		need = c.Needs(p.next())
	case p.constraint == proposed:
		need = lbts.At(c.Now)
	}
	// One that only waits for others is not the cause, if any other is.
	var causes members.Set
	for _, s := range p.Board.Standings() {
		if slot := s.Slot; s.Slot != p.self() && s.Bound < need {
			holders = holders.With(slot)
			if !s.Waiting {
				causes = causes.With(slot)
			}
		}
	}
	if causes.Empty() {
		return holders
	}
	return causes
}

func (p *Part) status(s *hla.Status) {
	s.Time, s.GALT, s.Regulating, s.Constrained = p.Now(), p.GALT(), p.Regulating(), p.Constrained()
	if s.Regulating {
		s.Lookahead = p.fom.Time(p.Clock.ActualLookahead())
	}
	if p.Advancing() {
		s.Requested = p.fom.Time(p.Clock.Requested)
	}
	holders := p.Holders()
	standings := p.Board.Standings()
	slices.SortStableFunc(standings, func(a, b lbts.Standing) int { return cmp.Compare(a.Bound, b.Bound) })
	for _, standing := range standings {
		f := p.roster.At(standing.Slot)
		wait := f.Wait(hla.WaitTime, "")
		if standing.Heard {
			wait.Bound = p.timeOf(standing.Bound)
			s.Federates[slices.Index(p.roster.Federates(), f)].Bound = wait.Bound
		}
		if holders.Has(f.Slot) {
			s.Waits = append(s.Waits, wait)
		}
	}
	for slot := range p.unpolled.All() {
		s.Waits = append(s.Waits, p.roster.At(slot).Wait(hla.WaitAnswer, ""))
	}
}
