package gossip

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// stallingContext holds up each wait on it, as a stop of the process would.
type stallingContext struct {
	context.Context
	stall time.Duration
}

func (c stallingContext) Done() <-chan struct{} {
	time.Sleep(c.stall)
	return c.Context.Done()
}

func TestAStallDoesNotEndALook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := &lookClock{length: loopbackLook}
		clock.step(stallingContext{Context: t.Context(), stall: time.Minute})

		resumed := time.Now()
		for !clock.isUp() {
			clock.step(t.Context())
		}
		looked := time.Since(resumed)
		if looked < loopbackLook-2*helloGap {
			t.Errorf("after a stall in its first step, the look went on for only %v", looked)
		}
	})
}
