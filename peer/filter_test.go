package peer_test

import (
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// The update also goes to a federate that wants all of it, so the receiver has to leave out what it does not subscribe to.
// It remembers the outcome from one update to the next, and that must follow its subscriptions.
func TestAReceiverFiltersByItsPresentSubscriptions(t *testing.T) {
	changes := map[string]func(r *rig, receiver *actor){
		"it unsubscribes": func(r *rig, receiver *actor) {
			r.ok(receiver.UnsubscribeObjectClassAttributes(thing, []peer.AttributeHandle{position}))
		},
		"it joins again": func(r *rig, receiver *actor) {
			r.ok(receiver.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
			r.ok(receiver.createAndJoin(r.ctx))
			r.ok(receiver.SubscribeObjectClassAttributes(thing, justLabel))
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				owner := r.join("owner").declare()
				r.join("other").declare()
				var reflected []int
				receiver := r.join("receiver", func(config *peer.Config) {
					config.Callbacks.ReflectAttributeValues = func(m peer.Reflection) { reflected = append(reflected, m.Values.Len()) }
				})
				r.ok(receiver.SubscribeObjectClassAttributes(thing, positionAndLabel))
				object := owner.register(thing, "t")
				updateBoth := func() {
					r.quiesce()
					r.ok(errOf(owner.UpdateAttributeValues(r.ctx, object, []peer.AttributeValue{{Handle: position}, {Handle: label}})))
					r.quiesce()
				}

				updateBoth()
				change(r, receiver)
				updateBoth()
				if !slices.Equal(reflected, []int{2, 1}) {
					t.Errorf("the reflections had %v attributes, want 2 and then 1", reflected)
				}
			})
		})
	}
}
