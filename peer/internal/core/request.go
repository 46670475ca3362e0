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
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// Request is Do for a service that has no context and may cause callbacks elsewhere. Its arguments have size bytes.
// It waits while a federate has no room for those, but gives up on one that runs no callback for twice the grace.
// A federate that is stopped is removed before that.
func (c *Core) Request(report mom.Report, size int, call func(*Execution) error) error {
	timeout := 2 * c.grace
	waitingSince := host.Forever

	attempt := func(x *Execution) error {
		wait := x.Flow.AdmitRequest(size)
		if wait == nil {
			return call(x)
		}

		now := c.host.Now()
		waitingSince = min(waitingSince, now)
		lastProgress := max(waitingSince, x.Flow.Progress(x.Flow.Overfull()))
		if now-lastProgress < timeout {
			return wait
		}
		return c.explain(fmt.Errorf("%w: no callback was run for %v", hla.ErrQueueFull, timeout.Round(time.Millisecond)))
	}
	return c.Do(report, func(x *Execution) error { return c.requestWhenRoom(context.Background(), x, attempt) })
}

// AwaitRoom is the wait of Request, for a service that has a context. It fails only if that wait does,
// and leaves it to the service to report anything else.
func (c *Core) AwaitRoom(ctx context.Context, size int) error {
	attempt := func(x *Execution) error { return x.Flow.AdmitRequest(size) }
	err := c.Query(nil, func(x *Execution) error { return c.requestWhenRoom(ctx, x, attempt) })

	_, isWait := errors.AsType[*hla.WaitError](err)
	if isWait {
		return err
	}
	return nil
}

// requestWhenRoom does not queue behind the sends, since those wait for more room than a request needs.
func (c *Core) requestWhenRoom(ctx context.Context, x *Execution, attempt func(*Execution) error) error {
	err := attempt(x)
	wait := flow.AsWait(err)
	if wait == nil {
		return err
	}
	x.Flow.SetBlockers(wait.Blockers())
	return c.retryInTurn(ctx, x, members.Set{}, attempt)
}
