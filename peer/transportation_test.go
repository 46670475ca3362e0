package peer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// expectSentBy checks how an actor's latest message travelled.
func (a *actor) expectSentBy(t peer.Transportation, order peer.Order) {
	a.rig.t.Helper()
	if a.last.Transportation != t || a.last.SentOrder != order {
		a.rig.t.Fatalf("%s got it %v in %v order, want %v in %v", a.name, a.last.Transportation, a.last.SentOrder, t, order)
	}
}

// A new transportation holds from its confirmation on, and any federate can ask for it.
func TestAttributeTransportationChange(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		o := a.register(thing, "t")
		r.quiesce(b)

		r.fails(b.RequestAttributeTransportationTypeChange(o, justLabel, peer.BestEffort), peer.ErrAttributeNotOwned)
		r.fails(a.RequestAttributeTransportationTypeChange(o, justLabel, 9), peer.ErrInvalidTransportationType)
		r.ok(a.RequestAttributeTransportationTypeChange(o, justLabel, peer.BestEffort))
		r.fails(a.RequestAttributeTransportationTypeChange(o, justLabel, peer.Reliable), peer.ErrAttributeAlreadyBeingChanged)
		a.update(o, label, "before")
		b.expect("reflect t Label=before")
		b.expectSentBy(peer.Reliable, peer.Receive)
		a.expect("ConfirmAttributeTransportationTypeChange t [Label] HLAbestEffort")

		a.update(o, label, "after")
		b.expect("reflect t Label=after")
		b.expectSentBy(peer.BestEffort, peer.Receive)

		report := fmt.Sprint("ReportAttributeTransportationType t ", label)
		r.fails(b.QueryAttributeTransportationType(o, fuel), peer.ErrAttributeNotDefined)
		for _, asker := range []*actor{a, b} {
			r.ok(asker.QueryAttributeTransportationType(o, label))
			asker.expect(report + " HLAbestEffort")
		}
	})
}

// A publisher's new transportation is reported to others. Once it is lost, they are told that of the FOM.
func TestInteractionTransportationChange(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()

		r.fails(a.RequestInteractionTransportationTypeChange(blast, peer.BestEffort), peer.ErrInteractionClassNotPublished)
		r.ok(a.RequestInteractionTransportationTypeChange(event, peer.BestEffort))
		r.fails(a.RequestInteractionTransportationTypeChange(event, peer.Reliable), peer.ErrInteractionClassAlreadyBeingChanged)
		a.expect(fmt.Sprint("ConfirmInteractionTransportationTypeChange ", event, " HLAbestEffort"))

		a.send("x")
		b.expect("receive Event Text=x")
		b.expectSentBy(peer.BestEffort, peer.Receive)

		report := fmt.Sprint("ReportInteractionTransportationType ", a.handle, " ", event)
		r.fails(b.QueryInteractionTransportationType(99, event), peer.ErrFederateHandleNotKnown)
		r.ok(b.QueryInteractionTransportationType(a.handle, event))
		b.expect(report + " HLAbestEffort")

		a.simHost().Kill()
		r.ok(b.QueryInteractionTransportationType(a.handle, event))
		r.Sleep(time.Minute)
		b.expect(report + " HLAreliable")
	})
}

// New defaults apply to the attributes that a federate registers or acquires afterwards.
func TestDefaultOrderAndTransportation(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()

		r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
		old := a.register(thing, "old")
		given := b.register(thing, "given")
		r.fails(a.ChangeDefaultAttributeOrderType(thing, justLabel, 0), peer.ErrInvalidOrderType)
		r.fails(a.ChangeDefaultAttributeTransportationType(thing, justFuel, peer.Reliable), peer.ErrAttributeNotDefined)
		r.ok(a.ChangeDefaultAttributeOrderType(thing, justLabel, peer.TimeStamp))
		r.ok(a.ChangeDefaultAttributeTransportationType(thing, justLabel, peer.BestEffort))
		fresh := a.register(thing, "fresh")
		r.ok(b.UnconditionalAttributeOwnershipDivestiture(r.ctx, given, justLabel, nil))
		r.quiesce(a)
		r.ok(a.AttributeOwnershipAcquisitionIfAvailable(given, justLabel, nil))
		r.quiesce(a, b)
		a.update(old, label, "x", at(5))
		b.expect("reflect old Label=x @5")
		b.expectSentBy(peer.Reliable, peer.Receive)

		for _, o := range []peer.ObjectInstanceHandle{fresh, given} {
			a.update(o, label, "x", at(5))
			b.expect("reflect " + b.show(o) + " Label=x @5")
			b.expectSentBy(peer.BestEffort, peer.TimeStamp)
		}
	})
}

// A subscriber with an update rate gets best-effort attributes no faster than that.
func TestUpdateRateReduction(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		slow := r.join("slow")
		mixed := r.join("mixed")
		fast := r.join("fast").declare()

		r.fails(slow.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.UpdateRate("Brisk")),
			peer.ErrInvalidUpdateRateDesignator)
		r.ok(slow.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.UpdateRate("Slow")))
		r.ok(mixed.SubscribeObjectClassAttributes(thing, attributeSet(noise, label), peer.UpdateRate("Slow")))
		first := a.register(thing, "t")
		second := a.register(thing, "u")
		r.quiesce(slow, mixed, fast)
		gives(r, 10.0)(slow.GetUpdateRateValue("Slow"))
		gives(r, 10.0)(slow.GetUpdateRateValueForAttribute(first, noise))
		gives(r, 0.0)(fast.GetUpdateRateValueForAttribute(first, noise))

		r.fails(errOf(slow.GetUpdateRateValue("Brisk")), peer.ErrInvalidUpdateRateDesignator)
		r.fails(errOf(slow.GetUpdateRateValueForAttribute(77, noise)), peer.ErrObjectInstanceNotKnown)
		for range 100 { // for one second
			for _, o := range []peer.ObjectInstanceHandle{first, second} {
				r.ok(errOf(a.UpdateAttributeValues(r.ctx, o, []peer.AttributeValue{{Handle: noise}, {Handle: label}})))
			}
			r.Sleep(10 * time.Millisecond)
		}

		// Label is reliable, so it is never reduced.
		r.deeplyEqual(len(slow.takeCallbacks()), 20)
		r.deeplyEqual(len(mixed.takeCallbacks()), 220)
		r.deeplyEqual(len(fast.takeCallbacks()), 400)
	})
}
