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
			interval := c.adaptToCrowding()
			c.leisurely = interval > tick
			c.doze(interval)
			c.catchUp()
		case c.listener != nil:
			c.dormant, c.quiet = true, true
			if c.deadline() < c.listenerDue {
				c.listener.Wake()
			}
			c.park(ctx, c.background, host.Forever, false)
		default:
			c.dormant, c.quiet, c.backgroundListens = true, true, true
			c.park(ctx, c.background, c.deadline(), true)
			c.dormant, c.backgroundListens = false, false
			if !c.active {
				c.pump()
			}
		}
	}
}

// crowdMeter is a host that can measure how many tasks compete for each of its processors.
type crowdMeter interface {
	Crowding() (tasksPerProcessor float64, measured bool)
}

// adaptToCrowding returns how long the background task is to doze, and tells the link how long turns take.
// On a crowded machine, ticks and needless probes take the processor from the very peers that a caller waits for.
func (c *Core) adaptToCrowding() (interval time.Duration) {
	// Each task that competes for a processor adds this much to a turn, and to the interval.
	const turnPerTask, intervalPerTask = 200 * time.Microsecond, tick / 2
	const mostTasks = 32
	if c.joined == nil {
		return tick
	}
	tasks := min(c.crowding(), mostTasks)
	c.joined.Link.ProcessorWait = time.Duration(max(tasks-1, 0) * float64(turnPerTask))
	if c.listener == nil {
		return tick
	}
	return max(time.Duration(tasks*float64(intervalPerTask)), tick)
}

// crowding returns how many tasks compete for a processor. Where the host cannot
// measure that, the peers that have this one's address are taken to share two.
func (c *Core) crowding() float64 {
	meter, canMeasure := c.host.(crowdMeter)
	if canMeasure {
		tasksPerProcessor, measured := meter.Crowding()
		if measured {
			return tasksPerProcessor
		}
	}
	return float64(c.joined.Link.OnThisHost()) / 2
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
		now, next := c.host.Now(), time.Duration(c.callerPumped.Load())+interval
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
