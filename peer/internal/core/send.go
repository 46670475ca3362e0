package core

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
)

// A send that could never continue fails after stuckTime, since news of a cycle may be stale.
const stuckTime = time.Second

// Send is Do for a service that may have to wait for its receivers, and is then called again.
func (c *Core) Send(ctx context.Context, service string, send func(*Execution) error) error {
	c.config.Logs.Throttle()
	c.mu.Lock()
	defer c.mu.Unlock()
	x, err := c.federate()
	if err != nil {
		return err
	}
	fullBatches := x.Link.FullBatches()
	if !x.Outbox.Lagging().Empty() {
		err = c.awaitSubscriptions(ctx, x)
	}
	if err == nil {
		err = x.admit()
	}
	if err == nil {
		err = send(x)
	}
	if wait := flow.AsWait(err); wait != nil {
		x.Flow.SetBlockers(wait.Blockers())
		err = c.sendWhenRoom(ctx, x, roomWanted(wait), send)
	}
	c.finish(x, service, err)
	if x.Link.FullBatches() != fullBatches {
		c.relieve()
	}
	return err
}

// awaitSubscriptions waits for the changes to subscriptions that came before a send, and are still on their way.
func (c *Core) awaitSubscriptions(ctx context.Context, x *Execution) error {
	caughtUp := x.Outbox.CatchUp()
	err := c.await(ctx, host.Forever, func() bool { return c.joined != x || caughtUp() })
	if err == nil && c.joined != x {
		return c.departure()
	}
	return err
}

// roomWanted returns the receivers at which a send that must wait competes with others.
func roomWanted(wait *flow.Wait) members.Set {
	if !wait.ForRoom() {
		return members.Set{}
	}
	return wait.Blockers()
}

func (c *Core) sendWhenRoom(ctx context.Context, x *Execution, blockers members.Set, send func(*Execution) error) (err error) {
	if err := c.takeTurn(ctx, blockers); err != nil {
		return err
	}
	defer c.endTurn()
	place := c.queueUp(blockers)
	defer c.stepOut(x, place)
	for stuckSince := host.Forever; ; {
		waitErr := c.await(ctx, c.host.Now()+stuckTime/4, func() bool {
			if c.joined != x {
				err = c.departure()
			} else if c.isBehind(place) {
				return false
			} else if err = x.admit(); err == nil {
				err = send(x)
			}
			wait := flow.AsWait(err)
			if wait != nil {
				*place = roomWanted(wait)
				x.Flow.StillWaiting(wait)
			}
			return wait == nil
		})
		switch {
		case waitErr == nil:
			c.quiet = false
			return err
		case !errors.Is(waitErr, errDeadline):
			return waitErr
		case !x.Flow.Stuck():
			stuckSince = host.Forever
		case c.now-stuckSince >= stuckTime:
			return c.explain(x.Saves.Blame(hla.ErrStuck))
		default:
			stuckSince = min(stuckSince, c.now)
		}
	}
}

// queueUp gives a waiting send its place. Without turns, one goroutine's large updates could take all room for ever.
func (c *Core) queueUp(blockers members.Set) *members.Set {
	c.senders = append(c.senders, &blockers)
	return &blockers
}

func (c *Core) isBehind(place *members.Set) bool {
	return slices.ContainsFunc(c.senders[:slices.Index(c.senders, place)], func(earlier *members.Set) bool { return earlier.Meets(*place) })
}

func (c *Core) stepOut(x *Execution, place *members.Set) {
	c.senders = slices.DeleteFunc(c.senders, func(o *members.Set) bool { return o == place })
	var blockers members.Set
	for _, other := range c.senders {
		blockers = blockers.Union(*other)
	}
	x.Flow.SetBlockers(blockers)
	c.wakeWaiters()
}
