package peer

import (
	"cmp"
	"context"
	"fmt"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// EnableTimeRegulation lets this federate send in timestamp order, and has constrained federates
// wait for it. TimeRegulationEnabled follows, with a time that may have jumped forward.
func (p *Peer) EnableTimeRegulation(lookahead Time) error {
	return p.core.Do("enableTimeRegulation", func(x *core.Execution) error {
		x.Supply(lookahead)
		return x.Timing.EnableRegulation(lookahead)
	})
}

// DisableTimeRegulation undoes EnableTimeRegulation.
func (p *Peer) DisableTimeRegulation() error {
	return p.core.Do("disableTimeRegulation", func(x *core.Execution) error { return x.Timing.DisableRegulation() })
}

// EnableTimeConstrained has this federate receive in timestamp order. TimeConstrainedEnabled
// follows, once no message can arrive before its time.
func (p *Peer) EnableTimeConstrained() error {
	return p.core.Do("enableTimeConstrained", func(x *core.Execution) error { return x.Timing.EnableConstraint() })
}

// DisableTimeConstrained undoes EnableTimeConstrained. Queued messages come in receive order.
func (p *Peer) DisableTimeConstrained() error {
	return p.core.Do("disableTimeConstrained", func(x *core.Execution) error { return x.Timing.DisableConstraint() })
}

// complete runs a service and then callbacks until done, and returns the federate's time then.
func (p *Peer) complete(ctx context.Context, service string, call func(*core.Execution) error, done func(*core.Execution) bool) (now Time, err error) {
	err = p.core.Complete(ctx, service, call, func(x *core.Execution) bool {
		now = x.Timing.Now()
		return done(x)
	})
	return now, err
}

// Regulate is EnableTimeRegulation, but runs callbacks until it is enabled. It returns the federate's time.
func (p *Peer) Regulate(ctx context.Context, lookahead Time) (Time, error) {
	return p.complete(ctx, "enableTimeRegulation",
		func(x *core.Execution) error {
			x.Supply(lookahead)
			return x.Timing.EnableRegulation(lookahead)
		},
		func(x *core.Execution) bool { return x.Timing.Regulating() })
}

// Constrain is EnableTimeConstrained, but runs callbacks until it is enabled. It returns the federate's time.
func (p *Peer) Constrain(ctx context.Context) (Time, error) {
	return p.complete(ctx, "enableTimeConstrained",
		func(x *core.Execution) error { return x.Timing.EnableConstraint() },
		func(x *core.Execution) bool { return x.Timing.Constrained() })
}

func (p *Peer) request(service string, mode lbts.Mode, t Time) error {
	return p.core.Do(service, func(x *core.Execution) error {
		x.Supply(t)
		return x.Timing.Request(mode, t)
	})
}

// TimeAdvanceRequest asks for every message up to and including t, and then a grant to t.
func (p *Peer) TimeAdvanceRequest(t Time) error {
	return p.request("timeAdvanceRequest", lbts.Advance, t)
}

// TimeAdvanceRequestAvailable is TimeAdvanceRequest, except that more may come for t after the grant.
func (p *Peer) TimeAdvanceRequestAvailable(t Time) error {
	return p.request("timeAdvanceRequestAvailable", lbts.AdvanceAvailable, t)
}

// NextMessageRequest asks for the next messages and a grant to their time, or to t if that is sooner.
func (p *Peer) NextMessageRequest(t Time) error {
	return p.request("nextMessageRequest", lbts.NextMessage, t)
}

// NextMessageRequestAvailable is NextMessageRequest, except that more may come for the granted time.
func (p *Peer) NextMessageRequestAvailable(t Time) error {
	return p.request("nextMessageRequestAvailable", lbts.NextMessageAvailable, t)
}

// FlushQueueRequest asks for every queued message at once, whatever its time, and a grant to what is safe up to t.
func (p *Peer) FlushQueueRequest(t Time) error { return p.request("flushQueueRequest", lbts.Flush, t) }

func (p *Peer) advance(ctx context.Context, service string, mode lbts.Mode, t Time) (Time, error) {
	var grants uint64
	return p.complete(ctx, service, func(x *core.Execution) error {
		x.Supply(t)
		grants = x.Counters.Grants
		return x.Timing.Request(mode, t)
	}, func(x *core.Execution) bool { return x.Counters.Grants > grants })
}

// AdvanceTo is TimeAdvanceRequest, but runs callbacks until the grant. If ctx ends first,
// the error is a WaitError that names who holds time back, and the request stands.
func (p *Peer) AdvanceTo(ctx context.Context, t Time) error {
	_, err := p.advance(ctx, "timeAdvanceRequest", lbts.Advance, t)
	return err
}

// AdvanceToNextMessage is to NextMessageRequest as AdvanceTo is to TimeAdvanceRequest. It returns the granted time.
func (p *Peer) AdvanceToNextMessage(ctx context.Context, t Time) (Time, error) {
	return p.advance(ctx, "nextMessageRequest", lbts.NextMessage, t)
}

// AwaitGrant runs callbacks until no advance is pending, and returns the federate's time.
func (p *Peer) AwaitGrant(ctx context.Context) (Time, error) {
	return p.complete(ctx, "", func(*core.Execution) error { return nil }, func(x *core.Execution) bool { return !x.Timing.Advancing() })
}

// EnableAsynchronousDelivery lets a constrained federate get receive-order messages between advances too.
func (p *Peer) EnableAsynchronousDelivery() error {
	return p.core.Do("enableAsynchronousDelivery", func(x *core.Execution) error { return x.Timing.SetAsynchronous(true) })
}

// DisableAsynchronousDelivery undoes EnableAsynchronousDelivery.
func (p *Peer) DisableAsynchronousDelivery() error {
	return p.core.Do("disableAsynchronousDelivery", func(x *core.Execution) error { return x.Timing.SetAsynchronous(false) })
}

// QueryGALT returns the earliest time that another federate may still send for. It is not set if none regulates.
// Status says which federate that is.
func (p *Peer) QueryGALT() (Time, error) {
	return do(p, "queryGALT", func(x *core.Execution) (Time, error) { return x.Timing.GALT(), nil })
}

// QueryLITS returns the earlier of GALT and the next queued message's time. It is not set if there is neither.
func (p *Peer) QueryLITS() (Time, error) {
	return do(p, "queryLITS", func(x *core.Execution) (Time, error) { return x.Timing.LITS(), nil })
}

// QueryLogicalTime returns the federate's time.
func (p *Peer) QueryLogicalTime() (Time, error) {
	return do(p, "queryLogicalTime", func(x *core.Execution) (Time, error) { return x.Timing.Now(), nil })
}

// FinalTime returns the greatest time of the execution's time type.
func (p *Peer) FinalTime() (Time, error) {
	return query(p, "", func(x *core.Execution) (Time, error) { return x.FOM.Time(x.FOM.Scale().Final()), nil })
}

// ModifyLookahead changes the lookahead. A smaller one takes effect as time advances.
func (p *Peer) ModifyLookahead(lookahead Time) error {
	return p.core.Do("modifyLookahead", func(x *core.Execution) error {
		x.Supply(lookahead)
		return x.Timing.ModifyLookahead(lookahead)
	})
}

// QueryLookahead returns the lookahead in effect.
func (p *Peer) QueryLookahead() (Time, error) {
	return do(p, "queryLookahead", func(x *core.Execution) (Time, error) { return x.Timing.Lookahead() })
}

// Retract takes back a message whose time is still beyond the federate's time plus its lookahead.
func (p *Peer) Retract(h RetractionHandle) error {
	return p.core.Request("retract", 0, func(x *core.Execution) error {
		x.Supply(h)
		return x.Timing.Retract(h)
	})
}

func checkOrder(order Order) error {
	if order != Receive && order != TimeStamp {
		return fmt.Errorf("%w: %d", ErrInvalidOrderType, order)
	}
	return nil
}

// ChangeAttributeOrderType sets the order in which this federate sends attributes of one object, while it owns them.
func (p *Peer) ChangeAttributeOrderType(object ObjectInstanceHandle, attributes []AttributeHandle, order Order) error {
	return p.core.Do("changeAttributeOrderType", func(x *core.Execution) error {
		x.Supply(object, attributes, order)
		o, set, err := x.Objects.KnownAttributes(object, attributes)
		if err != nil {
			return err
		}
		if err := cmp.Or(x.Objects.CheckOwned(o, set...), checkOrder(order)); err != nil {
			return err
		}
		for _, a := range set {
			o.EnsureTerms(a).Order = order
		}
		return nil
	})
}

// ChangeInteractionOrderType sets the order in which this federate sends a class.
func (p *Peer) ChangeInteractionOrderType(class InteractionClassHandle, order Order) error {
	return p.core.Do("changeInteractionOrderType", func(x *core.Execution) error {
		x.Supply(class, order)
		c, err := x.FOM.InteractionClass(class)
		err = cmp.Or(err, checkOrder(order))
		if err != nil {
			return err
		}
		terms := x.Declarations.InteractionTerms(c)
		if !x.Declarations.Sends(c) {
			return fmt.Errorf("%w: %s", ErrInteractionClassNotPublished, c.Name)
		}
		terms.Order = order
		return nil
	})
}
