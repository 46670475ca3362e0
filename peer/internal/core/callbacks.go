package core

import (
	"context"
	"errors"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// callbacks is the state of the running of callbacks.
type callbacks struct {
	// delivering says that a callback runs, and milestone that it is one that a caller may be waiting for.
	delivering, milestone bool
	disabled              bool
	// consumed says that one has run since the last tick.
	consumed bool
	current  delivery.Item
	ran      uint64 // counts the callbacks
	// completing counts the callers that wait for a callback of their own.
	completing int
	// number tells this peer's callbacks from those of the other peers in the process.
	number int
}

func (c *Core) mayDeliver() bool {
	return c.queue.Ready() > 0 && !c.delivering && !c.disabled && (c.joined != nil || c.lost != nil && !c.changing)
}

// deliver takes the next callback, and reports whether there was one to run. If so, it also returns the error of ctx.
func (c *Core) deliver(ctx context.Context) (run bool, cause error) {
	item := &c.current
	c.queue.Take(item)
	run = item.Handler.Prepare(item)
	if x := c.joined; x != nil {
		x.Flow.SetStarved(false)
		if x.Switches.ServiceReporting && run && x.Roster.Self() != nil {
			x.Management.ReportCallback(item.Handler)
		}
		x.Flow.Check()
		if x.Scheduler.ReconcileDue() || x.Outbox.FlushRequested() {
			c.settle()
		}
	}
	c.consumed = true
	c.milestone = item.Record == nil
	c.patience = 0
	if run {
		cause = c.invoke(ctx)
		if c.milestone {
			c.finishCallback(item.Handler)
		}
	} else {
		item.Release()
	}
	c.rouse()
	if len(c.parked) > 0 && (c.milestone || !c.config.Immediate || c.queue.Ready() == 0) {
		c.wakeWaiters()
	}
	return run, cause
}

func (c *Core) finishCallback(h delivery.Handler) {
	finisher, ok := h.(delivery.Finisher)
	if !ok || c.joined == nil {
		return
	}
	finisher.Finish()
	if c.joined.Scheduler.ReconcileDue() {
		c.settle()
	}
}

// invoke runs the current callback. A context may be the program's own code too, so it is also asked without the lock.
//
//go:noinline
func (c *Core) invoke(ctx context.Context) (cause error) {
	c.delivering = true
	c.mu.Unlock()
	defer func() {
		c.queue.Lease.End()
		c.mu.Lock()
		c.delivering = false
		c.ran++
		c.current.Release()
	}()
	c.spell(c.number)
	c.config.Logs.Throttle()
	return ctx.Err()
}

// awaitCallback waits until a callback may run, or stop holds.
func (c *Core) awaitCallback(ctx context.Context, deadline time.Duration, stop func() bool) error {
	if c.mayDeliver() {
		return nil
	}
	if x := c.joined; x != nil && c.queue.Ready() == 0 && !c.disabled {
		x.Flow.SetStarved(true)
		defer x.Flow.Waited()
	}
	return c.await(ctx, deadline, func() bool { return c.mayDeliver() || stop() })
}

func never() bool { return false }

func (c *Core) runCallbacks() {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx := context.Background()
	for c.awaitCallback(ctx, host.Forever, never) == nil {
		_, _ = c.deliver(ctx) // ctx never ends
		c.readied = true
	}
}

// Evocation says how long Evoke goes on.
type Evocation struct {
	// Wait is how long to wait for callbacks when none is ready. It may be host.Forever.
	Wait time.Duration
	// Single stops after one callback, and Batch after those that are ready with the first.
	Single, Batch bool
	// Limit, if neither is set, is when to stop although more are ready.
	Limit time.Duration
}

// Evoke runs callbacks, and reports whether more are ready. In the immediate model it only waits.
func (c *Core) Evoke(ctx context.Context, e Evocation) (more bool, err error) {
	cause := ctx.Err()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.withinCallback() {
		return false, hla.ErrCallNotAllowedFromWithinCallback
	}
	if cause != nil && !c.closed {
		return c.queue.Ready() > 0 && !c.config.Immediate, c.explain(cause)
	}
	start := time.Duration(0)
	deadline := host.Forever
	// Reading the clock would be a large part of the cost of one callback that is ready.
	if untimed := e.Single && c.mayDeliver() || e.Wait == host.Forever && (e.Single || e.Batch); !untimed {
		start = c.host.Now()
		deadline = start + min(max(e.Wait, 0), host.Forever-start)
	}
	if c.config.Immediate {
		ran := c.ran
		err = c.await(ctx, deadline, func() bool { return (e.Single || e.Batch) && c.ran != ran })
	} else {
		err = c.evoke(ctx, e, start, deadline)
	}
	if err != nil && errors.Is(err, errDeadline) {
		err = nil
	}
	return c.queue.Ready() > 0 && !c.config.Immediate, err
}

func (c *Core) evoke(ctx context.Context, e Evocation, start, deadline time.Duration) error {
	for {
		if err := c.awaitCallback(ctx, deadline, never); err != nil {
			return err
		}
		ran, cause := c.deliver(ctx)
		for left := c.queue.Ready(); e.Batch && left > 0 && c.mayDeliver(); left-- {
			if cause != nil {
				return c.explain(cause)
			}
			var ranNext bool
			ranNext, cause = c.deliver(ctx)
			ran = ran || ranNext
		}
		switch {
		case (e.Single || e.Batch) && ran:
			return nil
		case e.Single || e.Batch:
			if deadline == host.Forever && e.Wait != host.Forever {
				// The callback that seemed ready was out of date, so the clock is needed after all.
				now := c.host.Now()
				deadline = now + min(max(e.Wait, 0), host.Forever-now)
			}
		case cause != nil:
			return c.explain(cause)
		case c.host.Now()-start >= max(e.Wait, e.Limit):
			return nil
		}
	}
}

// Complete runs a service, and then callbacks until done holds. Done must come to hold by
// the turn of a callback that is no message. In the immediate model it waits for them instead.
func (c *Core) Complete(ctx context.Context, service string, call func(*Execution) error, done func(*Execution) bool) error {
	cause := ctx.Err()
	c.mu.Lock()
	defer c.mu.Unlock()
	x, err := c.federate()
	if err != nil {
		return err
	}
	if c.withinCallback() {
		return hla.ErrCallNotAllowedFromWithinCallback
	}
	err = x.admit()
	if err == nil {
		err = call(x)
	}
	err = c.finishInPace(ctx, x, service, err)
	if err != nil {
		return err
	}
	restores := x.Saves.Restores()
	over := func() bool {
		return (!c.delivering || !c.milestone) && (c.joined != x || x.Saves.Restores() != restores || !x.Saves.Replaced() && done(x))
	}
	err = c.deliverUntil(ctx, cause, over)
	switch {
	case err != nil:
		return err
	case c.joined != x:
		// The ConnectionLost callback is the only one left.
		for !c.config.Immediate && c.joined == nil && c.mayDeliver() {
			_, _ = c.deliver(ctx) // the loss matters more than the end of ctx
		}
		return c.departure()
	case x.Saves.Restores() != restores:
		return hla.ErrRestored
	}
	return nil
}

// deliverUntil runs callbacks, or lets them run, until over holds or ctx ends. Cause is the error that ctx had at the start.
func (c *Core) deliverUntil(ctx context.Context, cause error, over func() bool) error {
	c.completing++
	defer func() { c.completing-- }()
	for !over() {
		if cause != nil {
			return c.explain(cause)
		}
		if c.config.Immediate {
			return c.await(ctx, host.Forever, over)
		}
		if err := c.awaitCallback(ctx, host.Forever, over); err != nil {
			return err
		}
		if !over() {
			_, cause = c.deliver(ctx)
		}
	}
	return nil
}

// addCallbackWait names this federate itself, if a caller waits behind its callbacks.
func (c *Core) addCallbackWait(waits []hla.Wait) []hla.Wait {
	x := c.joined
	if x == nil || x.Roster.Self() == nil || c.completing == 0 || c.queue.Ready() == 0 && !c.delivering {
		return waits
	}
	return append(waits, x.Roster.Self().Wait(hla.WaitCallbacks, ""))
}
