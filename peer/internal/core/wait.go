package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

const (
	// tick bounds how long records gather, and how long the sockets go unread.
	tick          = time.Millisecond
	firstPatience = 40 * time.Microsecond
	// A federate that is working through a long queue is left to read for itself, for up to busyPause.
	busyQueue = 256 << 10
	busyPause = 20 * time.Millisecond
)

var errDeadline = errors.New("the wait reached its deadline")

// waiting is who is parked, and what the background task is doing.
type waiting struct {
	parked []host.Parker
	spare  []host.Parker
	// senders holds whom each waiting send waits for, oldest first.
	senders []*members.Set
	turns
	// listener is the parked caller that reads the sockets, until listenerDue.
	listener    host.Parker
	listenerDue time.Duration

	background host.Parker
	// dormant says that the background task does not tick, and leisurely that it ticks slowly.
	dormant, leisurely bool
	backgroundListens  bool
	// callerPumped is when a caller last did the work of a tick.
	callerPumped atomic.Int64
	// active says that a caller came by since the last tick, and pumped that somebody read the sockets.
	active, pumped bool
	// quiet says that nothing was sent since the last wait or idle tick.
	quiet bool
	// readied says that other goroutines may wait for this one's processor, which a listener does not give up.
	readied bool
	// gathered says that records were left to gather since the listener last parked, and patience is how long it then did.
	gathered bool
	patience time.Duration
}

// noteGathering sees to it that records which were left to gather do not stay for long. Their sender may go on to
// wait where the peer cannot see it, as on a channel that a callback feeds. So a listener sends them when it wakes.
func (c *Core) noteGathering() {
	switch {
	case c.listener == nil && c.leisurely:
		c.leisurely = false
		c.background.Wake()
	case c.listener != nil && !c.gathered:
		c.gathered = true
		if c.patience == 0 {
			c.listener.Wake()
		}
	}
}

// followUp returns when a listener is to look for gathered records again: ever later while a stream goes on.
func (c *Core) followUp() time.Duration {
	if !c.gathered {
		c.patience = 0
		return host.Forever
	}
	c.gathered = false
	c.patience = min(max(2*c.patience, firstPatience), tick)
	return c.host.Now() + c.patience
}

func (c *Core) rouse() {
	c.active = true
	if c.dormant {
		c.dormant = false
		c.background.Wake()
	}
}

func (c *Core) wakeWaiters() {
	for _, p := range c.parked {
		p.Wake()
	}
}

// await returns once done holds. It is called, and calls done, with the lock held.
func (c *Core) await(ctx context.Context, deadline time.Duration, done func() bool) error {
	defer c.rouse()
	if c.settle() {
		c.wakeWaiters()
	}
	now := time.Duration(-1)
	var cause error
	for !done() {
		switch {
		case c.closed:
			return hla.ErrNotConnected
		case cause != nil:
			return c.explain(cause)
		case now >= deadline:
			return errDeadline
		}
		c.flush()
		c.quiet = true
		now, cause = c.wait(ctx, deadline)
	}
	return nil
}

// explain adds to the error of a wait whom it was for.
func (c *Core) explain(cause error) error {
	if waits := c.status().Waits; len(waits) > 0 {
		return &hla.WaitError{Cause: cause, Waits: waits}
	}
	return cause
}

// wait parks the caller once, and returns the time and the error of ctx. The first to park reads the sockets, and wakes the others.
func (c *Core) wait(ctx context.Context, deadline time.Duration) (now time.Duration, cause error) {
	var p host.Parker
	if last := len(c.spare) - 1; last >= 0 {
		p = c.spare[last]
		c.spare = c.spare[:last]
	} else {
		p = c.host.NewParker()
	}
	listen := c.listener == nil
	if listen {
		deadline = min(deadline, c.deadline(), c.followUp())
		c.listener = p
		c.listenerDue = deadline
	}
	c.rouseIfListening()
	c.parked = append(c.parked, p)
	cause = c.park(ctx, p, deadline, listen)
	c.parked = slices.DeleteFunc(c.parked, func(o host.Parker) bool { return o == p })
	c.spare = append(c.spare, p)
	if listen {
		c.listener = nil
		c.pumpAsCaller()
		return c.now, cause
	}
	return c.host.Now(), cause
}

// rouseIfListening takes the sockets from the background task.
func (c *Core) rouseIfListening() {
	if c.backgroundListens {
		c.backgroundListens = false
		c.rouse()
	}
}

// park returns the error of ctx. A context may be the program's own code, so it is asked without the lock.
func (c *Core) park(ctx context.Context, p host.Parker, deadline time.Duration, listen bool) (cause error) {
	yield := listen && c.readied
	c.readied = false
	c.mu.Unlock()
	defer c.mu.Lock()
	if yield {
		c.host.Yield()
	}
	p.Park(ctx, deadline, listen)
	return ctx.Err()
}

// Await runs a service that returns what to wait for, and then waits for that. The wait runs no callback.
func (c *Core) Await(ctx context.Context, service string, call func(*Execution) (done func() bool, err error)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	x, err := c.federate()
	if err != nil {
		return err
	}
	var done func() bool
	err = x.admit()
	if err == nil {
		done, err = call(x)
	}
	c.finish(x, service, err)
	if err != nil {
		return err
	}
	err = c.await(ctx, host.Forever, func() bool { return c.joined != x || done() })
	if err == nil && c.joined != x {
		return c.departure()
	}
	return err
}

// departure is the error of a wait during which the federate ceased to be one.
func (c *Core) departure() error {
	_, err := c.federate()
	return cmp.Or(err, error(hla.ErrFederateNotExecutionMember))
}
