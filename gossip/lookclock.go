package gossip

import (
	"context"
	"time"
)

// lookClock says when the peers in reach of multicast have had time to answer.
type lookClock struct {
	waited time.Duration
	// The look lasts for length, and then for as long as first answers come in.
	length, answersEnd time.Duration
	// These are what update was last told.
	reachedOut bool
	answers    int
}

func newLookClock(ep *endpoint, justPlugged bool) *lookClock {
	switch {
	case ep.cfg.Addr.IsLoopback():
		return &lookClock{length: loopbackLook}
	case justPlugged:
		return &lookClock{length: pluggedLook}
	default:
		return &lookClock{length: lonelyLook}
	}
}

// step sleeps for one step. Little of an overrun is counted, because the process may have been stalled.
func (c *lookClock) step(ctx context.Context) {
	pause := helloGap
	if c.waited < c.length {
		pause = min(pause, c.length-c.waited)
	}
	before := time.Now()
	sleep(ctx, pause)
	c.waited += min(time.Since(before), pause+helloGap/5)
}

// update changes the length of the look for the first exchange with another host, and for new answers.
func (c *lookClock) update(reachedOut bool, answers int) {
	if reachedOut && !c.reachedOut {
		c.length = c.waited + networkLook
	}
	if answers > c.answers {
		c.answersEnd = min(c.waited+lastAnswers, c.length+maxOvertime)
	}
	c.reachedOut = reachedOut
	c.answers = answers
}

func (c *lookClock) isUp() bool { return c.waited >= max(c.length, c.answersEnd) }
