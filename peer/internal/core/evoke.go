package core

import (
	"context"
	"errors"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/core/waiting"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// Evocation says how long Evoke goes on.
type Evocation struct {
	// Wait is how long to wait for callbacks when none is ready. It may be host.Forever.
	Wait time.Duration
	// Single stops after one callback, and Batch after those that are ready with the first.
	Single, Batch bool
	// Limit, if neither is set, is when to stop although more are ready.
	Limit time.Duration
}

func (e Evocation) endsWithFirst() bool { return e.Single || e.Batch }

// Evoke runs callbacks, and reports whether more are ready. In the immediate model it only waits.
func (c *Core) Evoke(ctx context.Context, e Evocation) (more bool, err error) {
	cancelled := ctx.Err()
	c.loop.Lock()
	defer c.loop.Unlock()
	if c.withinCallback() {
		return false, hla.ErrCallNotAllowedFromWithinCallback
	}

	switch {
	case cancelled != nil && !c.loop.Closed():
		err = c.explain(cancelled)
	case c.callbacks.immediate:
		err = c.awaitImmediate(ctx, e)
	case e.endsWithFirst():
		err = c.evokeFirst(ctx, e)
	default:
		err = c.evokeForAWhile(ctx, e)
	}
	if err != nil && errors.Is(err, waiting.ErrDeadline) {
		err = nil
	}
	return c.queue.Ready() > 0 && !c.callbacks.immediate, err
}

// deadlineAfter returns when a wait ends, without overflow.
func deadlineAfter(start, wait time.Duration) time.Duration {
	return start + min(max(wait, 0), host.Forever-start)
}

// awaitImmediate waits while the task of the immediate model runs what Evoke would have.
func (c *Core) awaitImmediate(ctx context.Context, e Evocation) error {
	deadline := deadlineAfter(c.host.Now(), e.Wait)
	before := c.callbacks.finished
	isOver := func() bool { return e.endsWithFirst() && c.callbacks.finished != before }

	// A callback that is ready is waited for, however short the wait. But it may turn out to be out of date, and never run.
	if e.Single && c.mayDeliver() {
		noneIsLeft := func() bool { return c.callbacks.running == runningNone && !c.mayDeliver() }
		err := c.loop.Await(ctx, host.Forever, func() bool { return isOver() || noneIsLeft() })
		if err != nil {
			return err
		}
	}
	return c.loop.Await(ctx, deadline, isOver)
}

// evokeFirst runs the first callback that is not out of date, and for a Batch also those that are ready with it.
func (c *Core) evokeFirst(ctx context.Context, e Evocation) error {
	deadline := host.Forever
	for {
		// Reading the clock would be a large part of the cost of one callback, so that is put off until there is a wait.
		if !c.mayDeliver() {
			if deadline == host.Forever && e.Wait != host.Forever {
				deadline = deadlineAfter(c.host.Now(), e.Wait)
			}
			if err := c.awaitCallback(ctx, deadline, never); err != nil {
				return err
			}
		}

		anyRan, cancelled := c.deliver(ctx)
		for left := c.queue.Ready(); e.Batch && left > 0 && c.mayDeliver(); left-- {
			if cancelled != nil {
				return c.explain(cancelled)
			}
			var ran bool
			ran, cancelled = c.deliver(ctx)
			anyRan = anyRan || ran
		}
		if anyRan {
			return nil
		}
	}
}

// evokeForAWhile runs callbacks until Wait has passed, and then while more are ready until Limit has.
func (c *Core) evokeForAWhile(ctx context.Context, e Evocation) error {
	start := c.host.Now()
	deadline := deadlineAfter(start, e.Wait)
	for {
		if err := c.awaitCallback(ctx, deadline, never); err != nil {
			return err
		}
		_, cancelled := c.deliver(ctx)
		if cancelled != nil {
			return c.explain(cancelled)
		}
		if c.host.Now()-start >= max(e.Wait, e.Limit) {
			return nil
		}
	}
}

// Complete runs a service, and then callbacks until done holds. In the immediate model it waits for them instead.
// Done must come to hold when a callback that is no message has its turn.
func (c *Core) Complete(ctx context.Context, report mom.Report, call func(*Execution) error, done func(*Execution) bool) error {
	cancelled := ctx.Err()
	c.loop.Lock()
	defer c.loop.Unlock()
	x := c.memberships.Joined()
	if x == nil {
		return c.memberships.WhyNotJoined()
	}
	if c.withinCallback() {
		return hla.ErrCallNotAllowedFromWithinCallback
	}

	err := x.Run(call)
	err = c.endCallWithBackPressure(ctx, x, report, err)
	if err != nil {
		return err
	}

	restore := x.Saves.WatchForRestore()
	isOver := func() bool {
		if c.callbacks.running == runningNotice {
			return false
		}
		if c.hasLeft(x) || restore.Err() != nil {
			return true
		}
		return restore.StateIsCurrent() && done(x)
	}
	if err := c.deliverUntil(ctx, cancelled, isOver); err != nil {
		return err
	}

	if c.hasLeft(x) {
		c.deliverLoss(ctx)
		return c.memberships.WhyNotJoined()
	}
	return restore.Err()
}

// deliverUntil runs callbacks, or lets them run, until isOver holds or ctx ends. Cancelled is the error that ctx had at the start.
func (c *Core) deliverUntil(ctx context.Context, cancelled error, isOver func() bool) error {
	c.callbacks.completing++
	defer func() { c.callbacks.completing-- }()

	for !isOver() {
		if cancelled != nil {
			return c.explain(cancelled)
		}
		if c.callbacks.immediate {
			return c.loop.Await(ctx, host.Forever, isOver)
		}
		if c.mayDeliver() {
			_, cancelled = c.deliver(ctx)
			continue
		}
		if err := c.awaitCallback(ctx, host.Forever, isOver); err != nil {
			return err
		}
	}
	return nil
}

// deliverLoss runs the callback that says why the peer is a federate no more, which is the only one left.
func (c *Core) deliverLoss(ctx context.Context) {
	for !c.callbacks.immediate && c.memberships.Joined() == nil && c.mayDeliver() {
		_, _ = c.deliver(ctx) // The loss matters more than the end of ctx.
	}
}
