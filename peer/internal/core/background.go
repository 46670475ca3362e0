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
			c.active, c.pumped, c.consumed = false, false, false
			// While a large federation steps, a tick would cost each peer more than its share of the work.
			interval := tick
			if c.leisurely = c.listener != nil && c.joined != nil && c.joined.Others.Len() > 4; c.leisurely {
				interval = tick * time.Duration(min(c.joined.Others.Len(), 64)) / 4
			}
			c.park(ctx, c.background, c.host.Now()+interval, false)
			c.catchUp()
		case c.listener != nil:
			if c.dormant, c.quiet = true, true; c.deadline() < c.listenerDue {
				c.listener.Wake()
			}
			c.park(ctx, c.background, host.Forever, false)
		default:
			c.dormant, c.quiet, c.backgroundListens = true, true, true
			c.park(ctx, c.background, c.deadline(), true)
			if c.dormant, c.backgroundListens = false, false; !c.active {
				c.pump()
			}
		}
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
