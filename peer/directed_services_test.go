package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// joinDirected joins an actor that logs the target of a directed interaction before the interaction.
func (r *rig) joinDirected(name string) (a *actor) {
	a = r.joinTo(worldPlus("directed.xml"), name, func(c *peer.Config) {
		c.Callbacks.ReceiveDirectedInteraction = func(m peer.Interaction) {
			a.log = append(a.log, "at "+a.show(m.Object))
			c.Callbacks.ReceiveInteraction(m)
		}
	})
	return a.declare()
}

// A directed interaction reaches the subscribers that own part of its object, and those that subscribe universally.
func TestDirectedInteractions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinDirected("a")
		owner := r.joinDirected("owner")
		other := r.joinDirected("other")
		all := r.joinDirected("all")
		events := []peer.InteractionClassHandle{event}
		blasts := []peer.InteractionClassHandle{blast}
		r.ok(owner.PublishObjectClassAttributes(vehicle, justPosition))
		o := owner.register(vehicle, "v")
		r.fails(a.PublishObjectClassDirectedInteractions(thing, []peer.InteractionClassHandle{note}),
			peer.ErrInteractionClassNotDefined)
		r.fails(all.SubscribeObjectClassDirectedInteractions(999, events, universally), peer.ErrObjectClassNotDefined)
		r.ok(a.PublishObjectClassDirectedInteractions(thing, blasts))
		r.ok(owner.SubscribeObjectClassDirectedInteractions(thing, blasts, byOwnership))
		r.ok(other.SubscribeObjectClassDirectedInteractions(thing, blasts, byOwnership))
		r.ok(all.SubscribeObjectClassDirectedInteractions(thing, events, universally))
		r.quiesce(a, owner, other, all)
		values := []peer.ParameterValue{{Handle: eventText, Data: []byte("hit")}, {Handle: force, Data: []byte("9")}}
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil)), peer.ErrInteractionClassNotPublished)
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, blast, 77, nil)), peer.ErrObjectInstanceNotKnown)
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, blast, o, values, peer.Tag([]byte("tag")))))
		owner.expect("at v", "receive Blast Text=hit Force=9 #tag")
		all.expect("at v", "receive Event Text=hit #tag")
		other.expect()

		r.fails(all.UnsubscribeObjectClassDirectedInteractions(999, nil), peer.ErrObjectClassNotDefined)
		r.ok(all.UnsubscribeObjectClassDirectedInteractions(thing, nil))
		r.ok(owner.UnsubscribeObjectClassDirectedInteractions(thing, blasts))
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, blast, o, values)))
		owner.expect()
		all.expect()

		r.fails(a.UnpublishObjectClassDirectedInteractions(999, nil), peer.ErrObjectClassNotDefined)
		r.ok(a.UnpublishObjectClassDirectedInteractions(thing, nil))
		r.ok(all.SubscribeObjectClassDirectedInteractions(thing, events, universally))
		r.quiesce()
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, blast, o, nil)), peer.ErrInteractionClassNotPublished)
		all.expect()
	})
}

func TestDirectedInteractionsInTimestampOrder(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinDirected("a").timeManaged(1)
		b := r.joinDirected("b").timeManaged(1)
		events := []peer.InteractionClassHandle{event}
		o := b.register(thing, "t")
		r.ok(a.PublishObjectClassDirectedInteractions(thing, events))
		r.ok(b.SubscribeObjectClassDirectedInteractions(thing, events, byOwnership))
		r.quiesce(a, b)

		r.fails(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil, at(0.5))), peer.ErrInvalidLogicalTime)
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil, at(7))))
		retracted := must(a.SendDirectedInteraction(r.ctx, event, o, nil, at(6)))
		r.ok(a.Retract(retracted))
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil, at(5))))
		b.expect()

		r.ok(a.TimeAdvanceRequest(peer.Float(10)))
		r.ok(b.TimeAdvanceRequest(peer.Float(10)))
		b.expect("at t", "receive Event @5", "at t", "receive Event @7", "TimeAdvanceGrant 10")
	})
}
