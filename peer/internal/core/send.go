package core

import (
	"context"
	"errors"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/core/waiting"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// A send that could never continue fails only once that has been so for stuckTime, since news of a cycle may be stale.
const (
	stuckTime       = time.Second
	stuckCheckEvery = stuckTime / 4
)

// Send is Do for a service that may have to wait for its receivers. It then returns a flow.Wait, and is called again.
func (c *Core) Send(ctx context.Context, report mom.Report, send func(*Execution) error) error {
	c.logs.Throttle()
	c.loop.Lock()
	defer c.loop.Unlock()
	x := c.memberships.Joined()
	if x == nil {
		return c.memberships.WhyNotJoined()
	}
	fullBatches := x.Link.FullBatches()

	var err error
	if !x.Outbox.Lagging().Empty() {
		// Some changes to subscriptions came before this send, and are still on their way.
		err = c.awaitWhileJoined(ctx, x, x.Outbox.CatchUp())
	}
	if err == nil {
		err = x.Saves.Refusal()
	}
	if err == nil {
		err = send(x)
	}
	if err != nil {
		err = c.sendAfterWait(ctx, x, err, send)
	}
	c.endCall(x, report, err)

	isStreaming := x.Link.FullBatches() != fullBatches
	if isStreaming {
		c.loop.PumpIfOverdue()
	}
	return err
}

// sendAfterWait tries a send again if its first error was a flow.Wait, and otherwise returns that error.
func (c *Core) sendAfterWait(ctx context.Context, x *Execution, first error, send func(*Execution) error) error {
	wait := flow.AsWait(first)
	if wait == nil {
		return first
	}
	x.Flow.SetBlockers(wait.Blockers())
	return c.retryInTurn(ctx, x, wait.Contested(), send)
}

// retryInTurn queues a send that waits for room at some receivers, and tries it after every pump until it need wait no more.
func (c *Core) retryInTurn(ctx context.Context, x *Execution, receivers members.Set, send func(*Execution) error) error {
	place, err := c.sends.Enter(ctx, receivers)
	if err != nil {
		return err
	}
	defer func() {
		c.sends.Leave(place)
		x.Flow.SetBlockers(c.sends.Receivers())
	}()

	var result error
	try := func() (isOver bool) {
		isOver, result = c.trySend(x, place, send)
		return isOver
	}

	stuckSince := host.Forever
	for {
		err := c.loop.Await(ctx, c.host.Now()+stuckCheckEvery, try)
		now := c.loop.PumpedAt()
		switch {
		case err == nil:
			c.loop.KeepBatching()
			return result
		case !errors.Is(err, waiting.ErrDeadline):
			return err
		case !x.Flow.Stuck():
			stuckSince = host.Forever
		case now-stuckSince >= stuckTime:
			return c.explain(x.Saves.Blame(hla.ErrStuck))
		default:
			stuckSince = min(stuckSince, now)
		}
	}
}

// trySend calls a waiting send once more, unless an earlier one comes first.
// It reports whether the wait is over, and with what result.
func (c *Core) trySend(x *Execution, place *waiting.Place, send func(*Execution) error) (isOver bool, result error) {
	if c.hasLeft(x) {
		return true, c.memberships.WhyNotJoined()
	}
	if c.sends.IsBehind(place) {
		return false, nil
	}

	result = x.Run(send)
	wait := flow.AsWait(result)
	if wait == nil {
		return true, result
	}
	place.Receivers = wait.Contested()
	x.Flow.StillWaiting(wait)
	return false, nil
}
