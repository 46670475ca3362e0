package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Constrained reports whether the federate has been told that it is constrained.
func (p *Part) Constrained() bool { return p.constraint == on }

// EnableConstraint starts to make this federate constrained.
func (p *Part) EnableConstraint() error {
	if err := p.check(standing.mayEnableConstraint); err != nil {
		return err
	}
	p.constraint = requested
	p.scheduler.RequestReconcile()
	return nil
}

// tryConstraint decides the constraint that was asked for, once no message can arrive before the federate's time.
func (p *Part) tryConstraint() {
	if p.clock.Mode != lbts.Idle || p.pause.Frozen || !p.clock.CanConstrain() {
		return
	}
	p.constraint = decided
	p.clock.Constrain()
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

// DisableConstraint releases the timestamped messages in receive order.
func (p *Part) DisableConstraint() error {
	if err := p.check(standing.mustBeConstrained); err != nil {
		return err
	}
	p.constraint = off
	p.clock.Constrained = false
	p.scheduler.RequestReconcile()
	p.queue.Hold(false)
	p.queue.Release(lbts.Never, inReceiveOrder)
	return nil
}

// Asynchronous reports whether receive-order messages come between advances too.
func (p *Part) Asynchronous() bool { return p.asynchronous }

// SetAsynchronous says whether receive-order messages come between advances too.
func (p *Part) SetAsynchronous(enabled bool) error {
	switch {
	case enabled && p.asynchronous:
		return hla.ErrAsynchronousDeliveryAlreadyEnabled
	case !enabled && !p.asynchronous:
		return hla.ErrAsynchronousDeliveryAlreadyDisabled
	}
	p.asynchronous = enabled
	p.scheduler.RequestReconcile()
	return nil
}
