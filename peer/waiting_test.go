package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestAFederateThatHasRunACallbackIsStarvedNoMore(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.newFloodRig(floodLimit)
		s.declareBoth()
		r.concurrently(func() {
			r.ok(errOf(s.slow.EvokeCallback(r.ctx, time.Second)))
		}, func() {
			r.ok(s.other.sendNote(make([]byte, floodLimit))) // This one message fills the queue during the wait.
		})

		s.runUntilBlocked(5000, func(int) error { return errOf(s.sendEvent()) })
		if s.queued() > floodLimit+floodLimit/8 {
			t.Errorf("%d bytes are queued", s.queued())
		}
	})
}

func TestAWaitFailsWhenAnotherGoroutineResigns(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		r.concurrently(func() {
			r.fails(a.WaitForFederates(r.ctx, 2), peer.ErrFederateNotExecutionMember)
		}, func() {
			r.Sleep(time.Second)
			r.ok(a.ResignFederationExecution(r.ctx, peer.NoAction))
		})
	})
}

func TestASearchInTheImmediateModelRepeatsALostQuery(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.connect("other")
		searcher := r.connect("searcher", func(c *peer.Config) { c.CallbackModel = peer.Immediate })
		r.Sleep(time.Second)

		lossEnds := r.Sim.Now() + time.Millisecond
		r.Sim.Filter(func(d sim.Datagram) bool { return d.At > lossEnds })
		ctx, cancel := r.WithTimeout(r.ctx, quietTime)
		defer cancel()
		r.ok(errOf(searcher.ListFederationExecutions(ctx)))
	})
}

func TestAnAdvanceInTheImmediateModelOutlastsItsGrantCallback(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		hasReturned := false
		a := r.join("a", func(c *peer.Config) {
			c.CallbackModel = peer.Immediate
			c.Callbacks.TimeAdvanceGrant = func(peer.Time) {
				// The caller looks at its wait again after each pump, and several pumps fall in this time.
				r.Sleep(time.Second)
				hasReturned = true
			}
		})
		r.ok(a.AdvanceTo(r.ctx, farTime))
		if !hasReturned {
			t.Error("the advance returned while its grant callback ran")
		}
	})
}
