package peer_test

import (
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// A receiver remembers which attributes passed its subscriptions, to spare the next update the search. That memory must not
// outlast a change of the subscriptions. Nor must it outlast the federate.
func TestAQueuedUpdateIsFilteredByThePresentSubscriptions(t *testing.T) {
	justPosition := []peer.AttributeHandle{position}
	for name, joinsAgain := range map[string]bool{"one federate": false, "the next federate": true} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				owner := r.join("owner").declare()
				object := owner.register(thing, "t")
				var reflected []int
				receiver := r.join("receiver", func(config *peer.Config) {
					config.Callbacks.ReflectAttributeValues = func(m peer.Reflection) { reflected = append(reflected, m.Values.Len()) }
				})
				queueUpdate := func() {
					receiver.takeCallbacks()
					values := []peer.AttributeValue{{Handle: position}, {Handle: label}}
					r.ok(errOf(owner.UpdateAttributeValues(r.ctx, object, values)))
					r.quiesce()
				}

				r.ok(receiver.SubscribeObjectClassAttributes(thing, justLabel))
				r.ok(receiver.SubscribeObjectClassAttributes(thing, justPosition))
				queueUpdate()
				receiver.takeCallbacks()
				if joinsAgain {
					r.ok(receiver.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
					r.ok(receiver.createAndJoin(r.ctx))
					r.ok(receiver.SubscribeObjectClassAttributes(thing, positionAndLabel))
				}

				queueUpdate()
				r.ok(receiver.UnsubscribeObjectClassAttributes(thing, justPosition))
				receiver.takeCallbacks()
				if !slices.Equal(reflected, []int{2, 1}) {
					t.Errorf("the reflections had %v attributes, want 2 and then 1", reflected)
				}
			})
		})
	}
}
