package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestEvokeCallbackInTheImmediateModelEndsWhenTheReadyCallbackIsOutOfDate(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		sender := r.join("sender").declare()
		receiver := r.join("receiver", func(c *peer.Config) { c.CallbackModel = peer.Immediate })

		r.ok(receiver.SubscribeInteractionClass(note))
		r.quiesce(sender, receiver)

		r.ok(receiver.DisableCallbacks())
		r.ok(errOf(sender.SendInteraction(r.ctx, note, nil)))
		r.Sleep(quietTime)
		r.ok(receiver.UnsubscribeInteractionClass(note))
		r.ok(receiver.EnableCallbacks())

		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		r.ok(errOf(receiver.EvokeCallback(ctx, time.Millisecond)))
		receiver.expect()
	})
}
