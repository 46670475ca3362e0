package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// A subscriber discovers an object as the class that it subscribes to, and reflects only what it subscribes to there.
func TestPublishAndSubscribeObjectClasses(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		r.fails(a.PublishObjectClassAttributes(thing, justFuel), peer.ErrAttributeNotDefined)
		r.fails(a.UnpublishObjectClass(999), peer.ErrObjectClassNotDefined)
		r.fails(b.SubscribeObjectClassAttributes(thing, justFuel), peer.ErrAttributeNotDefined)
		r.fails(b.UnsubscribeObjectClassAttributes(thing, justFuel), peer.ErrAttributeNotDefined)
		r.fails(b.UnsubscribeObjectClass(999), peer.ErrObjectClassNotDefined)
		r.fails(errOf(a.RegisterObjectInstance(r.ctx, vehicle, "")), peer.ErrObjectClassNotPublished)
		r.ok(a.PublishObjectClassAttributes(vehicle, []peer.AttributeHandle{position, label, fuel}))
		car := a.register(vehicle, "car")
		b.expect()

		r.ok(b.SubscribeObjectClassAttributes(thing, positionAndLabel))
		b.expect("discover Thing car")
		updateAll := func() {
			r.Sleep(quietTime)
			for _, attribute := range []peer.AttributeHandle{position, label, fuel} {
				a.update(car, attribute, "v")
			}
		}

		// The known class stays, whatever is subscribed later.
		r.ok(b.SubscribeObjectClassAttributes(vehicle, justFuel))
		updateAll()
		b.expect("reflect car Position=v", "reflect car Label=v")

		r.ok(b.UnsubscribeObjectClassAttributes(thing, justLabel))
		updateAll()
		b.expect("reflect car Position=v")

		r.ok(b.UnsubscribeObjectClass(thing))
		updateAll()
		b.expect()
	})
}

// A subscriber receives an interaction as the class that it subscribes to, with the parameters of that class.
func TestPublishAndSubscribeInteractionClasses(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		c := r.join("c")

		for _, err := range []error{
			a.PublishInteractionClass(999),
			a.UnpublishInteractionClass(999),
			b.SubscribeInteractionClass(999),
			b.UnsubscribeInteractionClass(999),
		} {
			r.fails(err, peer.ErrInteractionClassNotDefined)
		}

		bang := []peer.ParameterValue{{Handle: eventText, Data: []byte("bang")}, {Handle: force, Data: []byte("9")}}
		r.ok(a.PublishInteractionClass(blast))
		r.ok(b.SubscribeInteractionClass(event))
		r.ok(c.SubscribeInteractionClass(blast))
		r.quiesce()
		r.fails(errOf(a.SendInteraction(r.ctx, blast, []peer.ParameterValue{{Handle: eventText}, {Handle: noteText}})),
			peer.ErrInteractionParameterNotDefined)
		r.ok(errOf(a.SendInteraction(r.ctx, blast, bang)))
		b.expect("receive Event Text=bang")
		c.expect("receive Blast Text=bang Force=9")

		r.ok(b.UnsubscribeInteractionClass(event))
		r.ok(errOf(a.SendInteraction(r.ctx, blast, bang)))
		b.expect()
		c.expect("receive Blast Text=bang Force=9")

		r.ok(a.UnpublishInteractionClass(blast))
		r.fails(errOf(a.SendInteraction(r.ctx, blast, bang)), peer.ErrInteractionClassNotPublished)
		c.expect()
	})
}

// A name has one holder until it is released, or its object is deleted.
func TestReserveAndReleaseAName(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()

		r.fails(a.ReserveObjectInstanceName("HLAball"), peer.ErrIllegalName)
		r.ok(a.ReserveObjectInstanceName("ball"))
		r.fails(errOf(a.RegisterObjectInstance(r.ctx, thing, "ball")), peer.ErrObjectInstanceNameNotReserved)
		a.expect("ObjectInstanceNameReservationSucceeded ball")

		r.ok(b.ReserveObjectInstanceName("ball"))
		b.expect("ObjectInstanceNameReservationFailed ball")
		r.fails(b.ReleaseObjectInstanceName("ball"), peer.ErrObjectInstanceNameNotReserved)
		r.ok(a.ReleaseObjectInstanceName("ball"))
		r.Sleep(quietTime)
		b.register(thing, "ball")
		r.fails(errOf(b.RegisterObjectInstance(r.ctx, thing, "ball")), peer.ErrObjectInstanceNameInUse)
		a.expect("discover Thing ball")

		// The name stays taken while its object outlives the holder.
		r.ok(b.ResignFederationExecution(r.ctx, peer.UnconditionallyDivestAttributes))
		r.fails(a.ReserveNames(r.ctx, "ball"), peer.ErrObjectInstanceNameInUse)
		ball := must(a.GetObjectInstanceHandle("ball"))
		r.ok(a.AttributeOwnershipAcquisition(ball, justPrivilege, nil))
		r.quiesce(a)
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, ball)))
		a.register(thing, "ball")
	})
}

// Each name of a set is reserved or refused by itself, and a set is released whole or not at all.
func TestReserveAndReleaseSeveralNames(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		r.fails(a.ReserveMultipleObjectInstanceNames(nil), peer.ErrNameSetWasEmpty)
		r.ok(a.ReserveNames(r.ctx, "x", "y"))
		r.fails(a.ReleaseMultipleObjectInstanceNames([]string{"x", "z"}), peer.ErrObjectInstanceNameNotReserved)
		r.ok(b.ReserveMultipleObjectInstanceNames([]string{"x", "y", "z"}))
		b.expect("MultipleObjectInstanceNameReservationSucceeded [z]", "MultipleObjectInstanceNameReservationFailed [x y]")

		r.ok(a.ReleaseMultipleObjectInstanceNames([]string{"x", "y"}))
		r.Sleep(quietTime)
		r.ok(b.ReserveMultipleObjectInstanceNames([]string{"x", "y"}))
		b.expect("MultipleObjectInstanceNameReservationSucceeded [x y]")
	})
}

func TestUpdateAndDeleteAnObject(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		r.fails(b.tryUpdateLabel(ball), peer.ErrAttributeNotOwned)
		r.fails(errOf(b.DeleteObjectInstance(r.ctx, ball)), peer.ErrDeletePrivilegeNotHeld)
		r.fails(errOf(a.UpdateAttributeValues(r.ctx, ball, []peer.AttributeValue{{Handle: label}, {Handle: fuel}})),
			peer.ErrAttributeNotDefined)
		a.update(ball, label, "red", peer.Tag([]byte("paint")))
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, ball, peer.Tag([]byte("burst")))))
		r.fails(a.tryUpdateLabel(ball), peer.ErrObjectInstanceNotKnown)
		b.expect("reflect ball Label=red #paint", "remove #burst")
		r.fails(errOf(b.GetObjectInstanceName(ball)), peer.ErrObjectInstanceNotKnown)
	})
}

func TestRequestAttributeValueUpdateAsksEachOwner(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(c.RequestAttributeValueUpdate(ball+1, justLabel, nil), peer.ErrObjectInstanceNotKnown)
		r.fails(c.RequestClassAttributeValueUpdate(999, justLabel, nil), peer.ErrObjectClassNotDefined)
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(b, c)
		r.ok(c.RequestAttributeValueUpdate(ball, positionAndLabel, []byte("one")))
		r.ok(c.RequestClassAttributeValueUpdate(thing, positionAndLabel, []byte("all")))
		a.expect("ProvideAttributeValueUpdate ball [Position] one", "ProvideAttributeValueUpdate ball [Position] all")
		b.expect("ProvideAttributeValueUpdate ball [Label] one", "ProvideAttributeValueUpdate ball [Label] all")
		c.expect()
	})
}

// A federate may forget an object of which it neither owns nor acquires a part. It discovers it again if it subscribes.
func TestLocalDeleteObjectInstance(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		c := r.join("c").declare()
		o := a.register(thing, "t")
		r.quiesce(b, c)

		r.fails(a.LocalDeleteObjectInstance(o), peer.ErrFederateOwnsAttributes)
		r.ok(b.LocalDeleteObjectInstance(o))
		r.fails(b.LocalDeleteObjectInstance(o), peer.ErrObjectInstanceNotKnown)
		b.expect("discover Thing t")

		r.ok(b.UnsubscribeObjectClass(thing))
		r.ok(b.LocalDeleteObjectInstance(o))
		r.ok(c.AttributeOwnershipAcquisition(o, justLabel, nil))
		r.fails(c.LocalDeleteObjectInstance(o), peer.ErrOwnershipAcquisitionPending)
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, o)))
		b.expect()
		c.expect("remove")
	})
}
