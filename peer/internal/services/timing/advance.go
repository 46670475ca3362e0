package timing

import (
	"fmt"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/logical"
)

// These say in which order released messages count as received.
const (
	inTimestampOrder = true
	inReceiveOrder   = false
)

// Advancing reports whether a request awaits its grant. The advance that enables regulation is no request.
func (p *Part) Advancing() bool { return p.clock.Mode != lbts.Idle && p.regulation != decided }

// Request asks for an advance.
func (p *Part) Request(mode lbts.Mode, to hla.Time) error {
	if err := p.check(standing.mayAdvance); err != nil {
		return err
	}
	t, err := logical.Ordinal(to, p.fom.Scale(), hla.ErrInvalidLogicalTime)
	switch {
	case err != nil && to.Float() < 0:
		// A negative time is both invalid and passed.
		return fmt.Errorf("%w: %w", hla.ErrLogicalTimeAlreadyPassed, err)
	case err != nil:
		return err
	case t < p.clock.Now:
		return p.errPassed(t)
	}

	p.clock.Request(mode, t)
	p.scheduler.RequestReconcile()
	p.outbox.RequestFlush()
	return nil
}

// errPassed refuses a time that is before the federate's own.
func (p *Part) errPassed(t lbts.Time) error {
	refusal := fmt.Errorf("%w: %v is before %v", hla.ErrLogicalTimeAlreadyPassed, p.fom.Time(t), p.Now())
	return p.explainRounding(refusal, t, p.clock.Now)
}

// reconcile does whatever the latest requests, reports and messages have made possible.
func (p *Part) reconcile() {
	if !p.owedHorizon.Empty() {
		p.sendHorizon()
	}
	if p.regulation == polling {
		p.tryRegulation()
	}
	if p.constraint == requested {
		p.tryConstraint()
	}

	next := p.next()
	p.report(next)

	paused := p.pause.Frozen || p.grantsHeld && p.Advancing()
	switch {
	case paused:
	case p.clock.Advancing():
		p.step(next)
	case p.grant.withheld && !p.saveComesBefore(p.clock.Grant):
		p.releaseWithheldGrant()
	}

	betweenAdvances := p.clock.Constrained && !p.clock.Advancing()
	p.queue.Hold(betweenAdvances && !p.asynchronous)
}

// step releases the messages that the pending advance may have, and then queues its grant if that is decided.
func (p *Part) step(next lbts.Bound) {
	clock := p.clock
	p.queue.Hold(false)
	target := clock.Target(next)
	limit := clock.Step(next)

	// A flush may be granted less than its target, and so stay before the save.
	stopsForSave := p.saveComesBefore(target) && (!clock.Decided || p.saveComesBefore(clock.Grant))
	if stopsForSave {
		limit = min(limit, lbts.After(p.pause.At))
	}
	p.release(limit)
	if !clock.Decided {
		return
	}

	p.grant.optimistic = target
	p.grant.withheld = stopsForSave
	if !stopsForSave {
		p.queue.Notify(p.grant)
	}
	p.report(next)
}

// release makes ready the timestamped messages before a limit.
func (p *Part) release(limit lbts.Bound) {
	reached := p.queue.Release(limit, inTimestampOrder)
	p.clock.NoteReleased(reached)
}

// ForceGrant grants the pending time advance request without the regulators that hold it, and returns them.
// A next message request is left alone, because the others count on when it may wake.
func (p *Part) ForceGrant() (late []hla.Wait) {
	clock := p.clock
	undecided := p.Advancing() && clock.Advancing()
	heldForSave := p.pause.Frozen || p.saveComesBefore(clock.Requested)
	if !undecided || heldForSave || clock.Mode.WakesEarly() {
		return nil
	}
	late = p.appendWaits(nil)
	if len(late) == 0 {
		return nil
	}

	p.release(lbts.After(clock.Requested))
	clock.Decide(clock.Requested)
	p.scheduler.RequestReconcile()
	p.queue.Notify(p.grant)
	return late
}
