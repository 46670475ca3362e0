package core

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
)

// Request is Do for a service that has no context and may cause callbacks elsewhere. Its arguments have size bytes.
// It waits while a federate has no room for those, but gives up on one that runs no callback for twice the grace.
// A federate that is stopped is removed before that.
func (c *Core) Request(service string, size int, call func(*Execution) error) error {
	patience := 2 * c.config.Grace
	waitingSince := host.Forever
	attempt := func(x *Execution) error {
		wait := x.roomForRequest(size)
		if wait == nil {
			return call(x)
		}
		now := c.host.Now()
		waitingSince = min(waitingSince, now)
		if now-max(waitingSince, x.Flow.Progress(x.Flow.Overfull())) < patience {
			return wait
		}
		return c.explain(fmt.Errorf("%w: no callback was run for %v", hla.ErrQueueFull, patience.Round(time.Millisecond)))
	}
	return c.Do(service, func(x *Execution) error { return c.untilRoom(context.Background(), x, attempt) })
}

// AwaitRoom is the wait of Request, for a service that has a context. That service reports any other failure.
func (c *Core) AwaitRoom(ctx context.Context, size int) error {
	attempt := func(x *Execution) error { return x.roomForRequest(size) }
	err := c.Query("", func(x *Execution) error { return c.untilRoom(ctx, x, attempt) })
	_, isWait := errors.AsType[*hla.WaitError](err)
	if isWait {
		return err
	}
	return nil
}

// finishInPace is finish, and then holds up a caller that has added to a vast backlog, as for a peer that is stopped.
// The wait needs no callback of any federate. So it ends when that peer answers or is removed, or this one gives up.
func (c *Core) finishInPace(ctx context.Context, x *Execution, service string, err error) error {
	wrote := x.Scheduler.ReconcileDue() || x.Link.Gathering()
	c.finish(x, service, err)
	if err != nil || !wrote || !x.Flow.Overloaded() {
		return err
	}
	err = c.await(ctx, host.Forever, func() bool { return c.joined != x || !x.Flow.Overloaded() })
	if err == nil && c.joined != x {
		return c.departure()
	}
	return err
}

// untilRoom takes no turn behind the sends, since those wait for more room than a request needs.
func (c *Core) untilRoom(ctx context.Context, x *Execution, attempt func(*Execution) error) error {
	err := attempt(x)
	if wait := flow.AsWait(err); wait != nil {
		x.Flow.SetBlockers(wait.Blockers())
		return c.sendWhenRoom(ctx, x, members.Set{}, attempt)
	}
	return err
}

func (x *Execution) roomForRequest(size int) error {
	const requestBytes = 256
	overfull := x.Flow.Overfull()
	if overfull.Empty() && x.Flow.Admit(requestBytes+size) {
		return nil
	}
	return x.Flow.WaitForAnswer(overfull)
}
