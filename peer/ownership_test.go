package peer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
)

// withBall runs a scenario with three federates that know the object "ball", which the first owns.
func withBall(t *testing.T, body func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle)) {
	t.Helper()
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		c := r.join("c").declare()
		ball := a.register(thing, "ball")
		r.quiesce(a, b, c)
		body(r, a, b, c, ball)
	})
}

func (a *actor) expectOwned(o peer.ObjectInstanceHandle, attribute peer.AttributeHandle, want bool) {
	a.rig.t.Helper()
	got := must(a.IsAttributeOwnedByFederate(o, attribute))
	if got != want {
		a.rig.t.Fatalf("%s owns attribute %d: %v, want %v", a.name, attribute, got, want)
	}
}

func (a *actor) tryUpdateLabel(o peer.ObjectInstanceHandle) error {
	return errOf(a.UpdateAttributeValues(a.rig.ctx, o, []peer.AttributeValue{{Handle: label}}))
}

// The owner loses the attribute at once. The next one owns it only from its notification on.
func TestUnconditionalDivestiture(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(b.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil), peer.ErrAttributeNotOwned)
		a.update(ball, label, "last")
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, []byte("free")))
		r.fails(a.tryUpdateLabel(ball), peer.ErrAttributeNotOwned)
		r.fails(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, positionAndLabel, nil), peer.ErrAttributeNotOwned)
		a.expectOwned(ball, position, true)
		b.expect("reflect ball Label=last", "RequestAttributeOwnershipAssumption ball [Label] free")
		r.quiesce(c)

		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, []byte("mine")))
		r.Sleep(quietTime)
		b.expectOwned(ball, label, false)

		r.fails(b.tryUpdateLabel(ball), peer.ErrAttributeNotOwned)
		b.expect("AttributeOwnershipAcquisitionNotification ball [Label] mine")
		b.update(ball, label, "first")
		a.expect("reflect ball Label=first")
		c.expect("reflect ball Label=first")
	})
}

// The owner keeps the attribute until it confirms, and the first to have asked then gets it.
func TestNegotiatedDivestiture(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(a.ConfirmDivestiture(ball, justLabel, nil), peer.ErrAttributeDivestitureWasNotRequested)
		r.ok(a.NegotiatedAttributeOwnershipDivestiture(r.ctx, ball, justLabel, []byte("offer")))
		r.fails(a.NegotiatedAttributeOwnershipDivestiture(r.ctx, ball, positionAndLabel, nil),
			peer.ErrAttributeAlreadyBeingDivested)
		r.fails(a.ConfirmDivestiture(ball, justLabel, nil), peer.ErrNoAcquisitionPending)
		b.expect("RequestAttributeOwnershipAssumption ball [Label] offer")
		c.expect("RequestAttributeOwnershipAssumption ball [Label] offer")

		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, []byte("b")))
		a.expect("RequestDivestitureConfirmation ball [Label] b")
		r.ok(c.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, []byte("c")))
		a.expect()

		a.update(ball, label, "still")
		r.ok(a.ConfirmDivestiture(ball, justLabel, []byte("yours")))
		r.fails(a.tryUpdateLabel(ball), peer.ErrAttributeNotOwned)
		b.expect("reflect ball Label=still", "AttributeOwnershipAcquisitionNotification ball [Label] yours")
		c.expect("reflect ball Label=still", "AttributeOwnershipUnavailable ball [Label] c")
	})
}

// The confirmation fails, and the offer stands for the next acquirer.
func TestConfirmingAfterTheAcquirerWithdrew(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		a.expect("RequestAttributeOwnershipRelease ball [Label]")
		r.ok(a.NegotiatedAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		a.expect("RequestDivestitureConfirmation ball [Label]")
		b.expect()

		r.ok(b.CancelAttributeOwnershipAcquisition(ball, justLabel))
		b.expect("ConfirmAttributeOwnershipAcquisitionCancellation ball [Label]")
		r.fails(a.ConfirmDivestiture(ball, justLabel, nil), peer.ErrNoAcquisitionPending)
		a.expectOwned(ball, label, true)

		r.ok(c.AttributeOwnershipAcquisition(ball, justLabel, []byte("c")))
		a.expect("RequestDivestitureConfirmation ball [Label] c")
	})
}

// Taking an offer back turns away those that wanted the attribute only if it was available.
func TestCancelNegotiatedDivestiture(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(a.CancelNegotiatedAttributeOwnershipDivestiture(ball, justLabel), peer.ErrAttributeDivestitureWasNotRequested)
		r.ok(a.NegotiatedAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, nil))
		r.quiesce(a, b, c)
		r.ok(a.CancelNegotiatedAttributeOwnershipDivestiture(ball, justLabel))
		got := must(a.AttributeOwnershipDivestitureIfWanted(ball, justLabel, nil))
		if len(got) > 0 {
			r.t.Fatalf("divested %v to a federate that was turned away", got)
		}
		b.expect("AttributeOwnershipUnavailable ball [Label]")

		r.ok(c.AttributeOwnershipAcquisition(ball, justLabel, nil))
		a.expect("RequestAttributeOwnershipRelease ball [Label]")
	})
}

// The owner divests only what is wanted. The first acquirer gets it, and is asked for it by the second.
func TestAcquisitionAndDivestitureIfWanted(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(a.AttributeOwnershipAcquisition(ball, justLabel, nil), peer.ErrFederateOwnsAttributes)
		r.fails(b.AttributeOwnershipAcquisition(ball+1, justLabel, nil), peer.ErrObjectInstanceNotKnown)
		r.fails(b.AttributeOwnershipAcquisition(ball, justFuel, nil), peer.ErrAttributeNotDefined)
		r.fails(b.AttributeOwnershipAcquisition(ball, justLabel, make([]byte, hla.MaxTag+1)), peer.ErrTooLarge)
		r.fails(errOf(b.AttributeOwnershipDivestitureIfWanted(ball, justLabel, nil)), peer.ErrAttributeNotOwned)
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, []byte("b")))
		a.expect("RequestAttributeOwnershipRelease ball [Label] b")

		r.ok(c.AttributeOwnershipAcquisition(ball, justLabel, []byte("c")))
		a.expect("RequestAttributeOwnershipRelease ball [Label] c")

		got := must(a.AttributeOwnershipDivestitureIfWanted(ball, positionAndLabel, []byte("here")))
		if !slices.Equal(got, justLabel) {
			r.t.Fatalf("divested %v, want only the label", got)
		}
		a.expectOwned(ball, label, false)
		a.expectOwned(ball, position, true)
		b.expect("AttributeOwnershipAcquisitionNotification ball [Label] here", "RequestAttributeOwnershipRelease ball [Label] c")
		c.expect()
	})
}

// The acquirer gets what is unowned, and no owner is asked for the rest.
func TestAcquisitionIfAvailable(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(ball, positionAndLabel, []byte("try")))
		b.expect("AttributeOwnershipAcquisitionNotification ball [Label] try", "AttributeOwnershipUnavailable ball [Position] try")
		a.expect()

		// A plain acquisition supersedes it.
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(ball, justPosition, nil))
		r.ok(b.AttributeOwnershipAcquisition(ball, justPosition, nil))
		r.fails(b.AttributeOwnershipAcquisitionIfAvailable(ball, justPosition, nil), peer.ErrAttributeAlreadyBeingAcquired)
		b.expect()
		a.expect("RequestAttributeOwnershipRelease ball [Position]")
	})
}

// A denial ends the acquisition.
func TestReleaseDenied(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		r.fails(b.AttributeOwnershipReleaseDenied(ball, justLabel, nil), peer.ErrAttributeNotOwned)
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(a)
		r.ok(a.AttributeOwnershipReleaseDenied(ball, justLabel, []byte("no")))
		got := must(a.AttributeOwnershipDivestitureIfWanted(ball, justLabel, nil))
		if len(got) > 0 {
			r.t.Fatalf("divested %v to a federate that was denied", got)
		}
		b.expect("AttributeOwnershipUnavailable ball [Label] no")
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
	})
}

// A cancellation is confirmed, unless the owner has divested before it hears of it.
func TestCancelAcquisition(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		r.fails(b.CancelAttributeOwnershipAcquisition(ball, justLabel), peer.ErrAttributeAcquisitionWasNotRequested)
		r.fails(a.CancelAttributeOwnershipAcquisition(ball, justLabel), peer.ErrAttributeAlreadyOwned)
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.ok(b.CancelAttributeOwnershipAcquisition(ball, justLabel))
		b.expect("ConfirmAttributeOwnershipAcquisitionCancellation ball [Label]")
		a.expect()

		// The owner has not heard of this cancellation when it divests.
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(a)
		r.ok(b.CancelAttributeOwnershipAcquisition(ball, justLabel))
		r.ok(errOf(a.AttributeOwnershipDivestitureIfWanted(ball, justLabel, nil)))
		b.expect("AttributeOwnershipAcquisitionNotification ball [Label]")
	})
}

func TestQueryAttributeOwnership(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(b.QueryAttributeOwnership(ball+1, justLabel), peer.ErrObjectInstanceNotKnown)
		r.fails(errOf(b.IsAttributeOwnedByFederate(ball, fuel)), peer.ErrAttributeNotDefined)
		r.ok(b.QueryAttributeOwnership(ball, positionAndLabel))
		b.expect(fmt.Sprint("InformAttributeOwnership ball [Position Label] ", a.handle))

		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, positionAndLabel, nil))
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(b, c)
		r.ok(c.QueryAttributeOwnership(ball, positionAndLabel))
		c.expect("AttributeIsNotOwned ball [Position]", fmt.Sprint("InformAttributeOwnership ball [Label] ", b.handle))
		a.expectOwned(ball, label, false)
		b.expectOwned(ball, label, true)
	})
}

func TestThePrivilegeToDeleteChangesHands(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.ok(b.AttributeOwnershipAcquisition(ball, justPrivilege, nil))
		r.ok(c.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(a)

		r.ok(errOf(a.AttributeOwnershipDivestitureIfWanted(ball, justPrivilege, nil)))
		r.fails(errOf(a.DeleteObjectInstance(r.ctx, ball)), peer.ErrDeletePrivilegeNotHeld)
		b.expect("AttributeOwnershipAcquisitionNotification ball [HLAprivilegeToDeleteObject]")

		r.ok(errOf(b.DeleteObjectInstance(r.ctx, ball)))
		a.expect("remove")
		c.expect("remove")

		r.ok(a.ResignFederationExecution(r.ctx, peer.NoAction))
		r.ok(c.ResignFederationExecution(r.ctx, peer.NoAction))
	})
}

func TestOffersReachThoseWhoPublishOrDiscoverLater(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		r.ok(b.UnpublishObjectClass(thing))
		r.fails(b.AttributeOwnershipAcquisition(ball, justLabel, nil), peer.ErrObjectClassNotPublished)
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, []byte("free")))
		r.ok(b.PublishObjectClassAttributes(thing, justPosition))
		r.fails(b.AttributeOwnershipAcquisition(ball, justLabel, nil), peer.ErrAttributeNotPublished)
		b.expect()

		r.ok(b.PublishObjectClassAttributes(thing, justLabel))
		r.ok(b.PublishObjectClassAttributes(thing, justLabel))
		b.expect("RequestAttributeOwnershipAssumption ball [Label] free")
		r.join("late").declare().expect("discover Thing ball", "RequestAttributeOwnershipAssumption ball [Label] free")

		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(b)
		r.join("later").declare().expect("discover Thing ball")
	})
}

func TestUnpublishingDivests(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.fails(b.UnpublishObjectClassAttributes(thing, positionAndLabel), peer.ErrOwnershipAcquisitionPending)
		r.fails(b.UnpublishObjectClass(thing), peer.ErrOwnershipAcquisitionPending)
		r.quiesce(a)
		r.ok(a.UnpublishObjectClassAttributes(thing, positionAndLabel))
		r.fails(a.tryUpdateLabel(ball), peer.ErrAttributeNotOwned)
		a.expectOwned(ball, noise, true)
		b.expect("AttributeOwnershipAcquisitionNotification ball [Label]", "RequestAttributeOwnershipAssumption ball [Position]")
		c.expect("RequestAttributeOwnershipAssumption ball [Position]")

		r.ok(a.UnpublishObjectClass(thing))
		c.expect("RequestAttributeOwnershipAssumption ball [HLAprivilegeToDeleteObject Noise]")
	})
}

const wholeBallOffered = "RequestAttributeOwnershipAssumption ball [HLAprivilegeToDeleteObject Position Label Noise]"

// A resignation is refused if its action leaves an attribute owned, or an acquisition pending.
func TestEveryResignAction(t *testing.T) {
	const cupOffered = "RequestAttributeOwnershipAssumption cup [Label]"
	// The resigner has registered the ball. It may also own the label of a cup, or be acquiring it.
	for _, test := range []struct {
		action          peer.ResignAction
		owns, acquiring bool
		err             error
		seen            []string
	}{
		{action: peer.NoAction, err: peer.ErrFederateOwnsAttributes},
		{action: peer.CancelPendingOwnershipAcquisitions, acquiring: true, err: peer.ErrFederateOwnsAttributes},
		{action: peer.DeleteObjects, seen: []string{"remove"}},
		{action: peer.DeleteObjects, owns: true, err: peer.ErrFederateOwnsAttributes},
		{action: peer.UnconditionallyDivestAttributes, owns: true, seen: []string{cupOffered, wholeBallOffered}},
		{action: peer.DeleteObjectsThenDivest, owns: true, seen: []string{cupOffered, "remove"}},
		{action: peer.DeleteObjectsThenDivest, acquiring: true, err: peer.ErrOwnershipAcquisitionPending},
		{action: peer.CancelThenDeleteThenDivest, acquiring: true, seen: []string{"remove"}},
	} {
		t.Run(test.action.String(), func(t *testing.T) {
			simulate(t, 1, lossy, func(r *rig) {
				stays := r.join("stays").declare()
				leaves := r.join("leaves").declare()
				cup := stays.register(thing, "cup")
				leaves.register(thing, "ball")
				r.quiesce(leaves)

				if test.owns {
					r.ok(stays.UnconditionalAttributeOwnershipDivestiture(r.ctx, cup, justLabel, nil))
				}
				if test.owns || test.acquiring {
					r.ok(leaves.AttributeOwnershipAcquisition(cup, justLabel, nil))
				}
				r.quiesce(stays, leaves)
				r.fails(leaves.ResignFederationExecution(r.ctx, 0), peer.ErrInvalidResignAction)
				r.fails(leaves.ResignFederationExecution(r.ctx, test.action), test.err)
				stays.expect(test.seen...)
			})
		})
	}
}

func TestResigningCancelsAcquisitions(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.fails(b.ResignFederationExecution(r.ctx, peer.NoAction), peer.ErrOwnershipAcquisitionPending)
		r.ok(b.ResignFederationExecution(r.ctx, peer.CancelPendingOwnershipAcquisitions))
		r.Sleep(quietTime)
		a.expect()

		// A privilege that the federate was never told of deletes nothing.
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justPrivilege, nil))
		r.ok(c.AttributeOwnershipAcquisition(ball, justPrivilege, nil))
		r.ok(c.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
		a.expect("RequestAttributeOwnershipAssumption ball [HLAprivilegeToDeleteObject]")
	})
}

func TestALostFederatesDirectiveIsApplied(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.fails(a.SetAutomaticResignDirective(r.ctx, 0), peer.ErrInvalidResignAction)
		r.ok(a.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
		gives(r, peer.UnconditionallyDivestAttributes)(a.GetAutomaticResignDirective())

		r.ok(b.AttributeOwnershipAcquisition(ball, justPrivilege, nil))
		r.ok(b.SetAutomaticResignDirective(r.ctx, peer.DeleteObjects))
		a.simHost().Kill()
		const rest = "RequestAttributeOwnershipAssumption ball [Position Label Noise]"
		b.expect("AttributeOwnershipAcquisitionNotification ball [HLAprivilegeToDeleteObject]", rest)
		c.expect(rest)

		b.simHost().Kill()
		c.expect("remove")
		r.ok(c.ResignFederationExecution(r.ctx, peer.NoAction))
		r.fails(errOf(c.GetAutomaticResignDirective()), peer.ErrFederateNotExecutionMember)
	})
}

func TestAJoinerLearnsOfPendingAcquisitions(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, nil))
		r.quiesce(a)

		late := r.join("late").declare()
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.quiesce(late, c)
		r.ok(late.QueryAttributeOwnership(ball, justLabel))
		late.expect(fmt.Sprint("InformAttributeOwnership ball [Label] ", b.handle))
	})
}

func TestUpdateRegionsAreLostWithOwnership(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		region := a.newStrip(0, 10)
		r.ok(a.AssociateRegionsForUpdates(ball, attributesIn(justLabel, region)))
		r.fails(a.DeleteRegion(region), peer.ErrRegionInUseForUpdateOrSubscription)
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.ok(a.DeleteRegion(region))
		b.expect("RequestAttributeOwnershipAssumption ball [Label]")
	})
}

func TestAnOfferOutlastsARetractedDeletion(t *testing.T) {
	withBall(t, func(r *rig, a, b, _ *actor, ball peer.ObjectInstanceHandle) {
		a.timeManaged(1)
		b.timeManaged(1)
		r.ok(a.ChangeAttributeOrderType(ball, justPrivilege, peer.TimeStamp))
		r.ok(a.NegotiatedAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.quiesce(b)

		deletion := must(a.DeleteObjectInstance(r.ctx, ball, at(10)))
		r.ok(a.Retract(deletion))
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, nil))
		a.expect("RequestDivestitureConfirmation ball [Label]")
	})
}

func TestTheRTIKeepsItsOwnObjects(t *testing.T) {
	scenario(t, func(r *rig) {
		var object peer.ObjectInstanceHandle
		a := r.join("a", func(c *peer.Config) {
			c.Callbacks.DiscoverObjectInstance = func(d peer.Discovery) { object = d.Object }
		})
		class, attributes, err := a.ObjectClass("HLAmanager.HLAfederate", "HLAfederateName")
		r.ok(err)
		r.ok(a.SubscribeObjectClassAttributes(class, attributes))
		r.ok(a.PublishObjectClassAttributes(class, attributes))
		r.quiesce(a)

		name := must(a.GetObjectInstanceName(object))
		r.fails(a.QueryAttributeOwnership(object, justLabel), peer.ErrAttributeNotDefined)
		r.fails(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, object, attributes, nil), peer.ErrAttributeNotOwned)
		r.ok(a.QueryAttributeOwnership(object, attributes))
		a.expect("AttributeIsOwnedByRTI " + name + " [HLAfederateName]")

		r.ok(a.AttributeOwnershipAcquisition(object, attributes, nil))
		a.expect("AttributeOwnershipUnavailable " + name + " [HLAfederateName]")
	})
}

// An acquisition puts the deleted object in the ledger. Only its deleter may take it out again, since only the deleter waits
// for its updates to arrive.
func TestADeletionThatCrossesAnAcquisitionOvertakesNoUpdate(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		steward := r.join("steward").declare()
		owner := r.join("owner").declare()
		late := r.join("late").declare()
		leaver := r.join("leaver")
		ball := owner.register(thing, "ball")
		r.quiesce(steward, owner, late)

		r.Sim.Block(owner.simHost(), late.simHost())
		owner.update(ball, label, "last")
		r.ok(errOf(owner.DeleteObjectInstance(r.ctx, ball)))
		r.quiesce(steward)
		r.ok(late.AttributeOwnershipAcquisition(ball, justPosition, nil))
		r.Sleep(quietTime)
		r.ok(leaver.Close())
		r.Sleep(quietTime)
		r.Sim.Heal()
		late.expect("reflect ball Label=last", "remove")
	})
}
