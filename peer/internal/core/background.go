package core

import (
	"context"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

func (c *Core) runBackground() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for ctx := context.Background(); !c.closed; {
		switch {
		case c.active:
			c.active = false
			c.pumped = false
			c.consumed = false
			interval := c.dozeInterval()
			c.leisurely = interval > tick
			c.doze(interval)
			c.catchUp()
		case c.listener != nil:
			c.dormant = true
			c.quiet = true
			if c.deadline() < c.listenerDue {
				c.listener.Wake()
			}
			_ = c.park(ctx, c.background, host.Forever, false) // ctx never ends
		default:
			c.dormant = true
			c.quiet = true
			c.backgroundListens = true
			_ = c.park(ctx, c.background, c.deadline(), true)
			c.dormant = false
			c.backgroundListens = false
			if !c.active {
				c.pump()
			}
		}
	}
}

// relieve lets a caller that streams do the work of the ticks.
func (c *Core) relieve() {
	if c.listener == nil && c.host.Now()-c.now >= tick/2 {
		c.pumpAsCaller()
	}
}

func (c *Core) pumpAsCaller() {
	c.pump()
	c.callerPumped.Store(int64(c.now))
}

// doze parks the background task for an interval, and for some more while callers pump.
// Taking the lock from a busy caller would put that to sleep.
func (c *Core) doze(interval time.Duration) {
	const mostIntervals = 16
	c.mu.Unlock()
	defer c.mu.Lock()
	until := c.host.Now() + interval
	for range mostIntervals {
		c.background.Park(context.Background(), until, false)
		now := c.host.Now()
		next := time.Duration(c.callerPumped.Load()) + interval
		if now < until || now >= next {
			return
		}
		until = next
	}
}

// catchUp does what the callers have left undone during a tick.
func (c *Core) catchUp() {
	if c.closed {
		return
	}
	c.flush()
	now := c.host.Now()
	switch busy := c.consumed && c.queue.Bytes() > busyQueue && now-c.now < busyPause; {
	case c.listener != nil:
		if c.deadline() < c.listenerDue {
			c.listener.Wake()
		}
	case !c.pumped && !busy:
		c.pump()
	}
}
