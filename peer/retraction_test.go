package peer_test

import (
	"fmt"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestRetractAndRequestRetraction(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		free := r.join("free").declare()
		r.quiesce(free)

		firm := a.send("firm", at(1))
		h := a.send("oops", at(5))
		free.expect("receive Event Text=firm @1", "receive Event Text=oops @5")

		r.fails(a.Retract(firm), peer.ErrMessageCanNoLongerBeRetracted)
		r.fails(b.Retract(h), peer.ErrInvalidMessageRetractionHandle)
		r.fails(free.Retract(h), peer.ErrTimeRegulationIsNotEnabled)
		r.ok(a.Retract(h))
		r.fails(a.Retract(h), peer.ErrMessageCanNoLongerBeRetracted)
		free.expect(fmt.Sprint("RequestRetraction ", h))

		a.requestAdvance(9)
		b.requestAdvance(9)
		b.expect("receive Event Text=firm @1", "TimeAdvanceGrant 9")
	})
}

func TestAnEarlyGrantMakesAMessageRetractable(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		a.requestNextMessage(10)
		h := a.send("hasty", at(11))
		r.fails(a.Retract(h), peer.ErrMessageCanNoLongerBeRetracted)
		b.send("wake", at(2))
		b.requestAdvance(20)
		a.expect("receive Event Text=wake @2", "TimeAdvanceGrant 2")

		r.ok(a.Retract(h))
		a.requestAdvance(20)
		b.expect("TimeAdvanceGrant 20")
	})
}

func TestTimestampedDeleteAndItsRetraction(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		free := r.join("free").declare()
		o := a.register(thing, "ball")
		r.quiesce(b, free)

		r.fails(errOf(a.DeleteObjectInstance(r.ctx, o, at(0.5))), peer.ErrInvalidLogicalTime)
		h := must(a.DeleteObjectInstance(r.ctx, o, at(5)))
		free.expect("remove @5")

		r.ok(a.Retract(h))
		free.expect(fmt.Sprint("RequestRetraction ", h), "discover Thing ball")

		a.update(o, position, "before", at(6))
		a.update(o, position, "after", at(8))
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, o, at(7))))
		a.requestAdvance(9)
		b.requestAdvance(9)
		b.expect("reflect ball Position=before @6", "remove @7", "TimeAdvanceGrant 9")
		b.expectOrders(peer.TimeStamp, peer.TimeStamp)
	})
}

func TestARetractedDeleteKeepsRegionsAndOrder(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		near := r.join("near")
		far := r.join("far")
		near.subscribeIn(near.newStrip(0, 10))
		far.subscribeIn(far.newStrip(500, 510))
		o := a.registerIn("ball", a.newStrip(5, 6))
		r.ok(a.ChangeAttributeOrderType(o, justPosition, peer.Receive))
		r.quiesce(near, far)

		h := must(a.DeleteObjectInstance(r.ctx, o, at(5)))
		near.expect("remove @5")
		r.ok(a.Retract(h))
		a.update(o, position, "back", at(6))
		near.expect(fmt.Sprint("RequestRetraction ", h), "discover Thing ball", "reflect ball Position=back @6")
		near.expectOrders(peer.Receive, peer.Receive)
		far.expect()
	})
}

func TestARemovalWithItsOwnerIsNoEvent(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		o := a.register(thing, "ball")
		r.quiesce(b)

		a.update(o, position, "never", at(5))
		a.send("event", at(3))
		r.ok(a.ResignFederationExecution(r.ctx, peer.DeleteObjects))

		// The removal is queued behind the update, which then ceases to be wanted.
		r.quiesce(b)
		r.ok(b.UnsubscribeObjectClass(thing))
		b.requestNextMessage(9)
		b.expect("receive Event Text=event @3", "TimeAdvanceGrant 3")

		b.requestNextMessage(9)
		b.expect("remove", "TimeAdvanceGrant 9")
	})
}
