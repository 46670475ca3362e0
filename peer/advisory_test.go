package peer_test

import (
	"fmt"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// While its switch is on, a publisher is told whether another federate subscribes actively to an object class.
func TestObjectClassRelevanceAdvisory(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		start := fmt.Sprint("StartRegistrationForObjectClass ", vehicle)
		stop := fmt.Sprint("StopRegistrationForObjectClass ", vehicle)
		r.fails(a.DisableObjectClassRelevanceAdvisorySwitch(), peer.ErrObjectClassRelevanceAdvisorySwitchIsOff)
		r.ok(a.EnableObjectClassRelevanceAdvisorySwitch())
		r.fails(a.EnableObjectClassRelevanceAdvisorySwitch(), peer.ErrObjectClassRelevanceAdvisorySwitchIsOn)
		r.ok(a.PublishObjectClassAttributes(vehicle, justPosition))
		r.ok(a.SubscribeObjectClassAttributes(vehicle, justPosition))
		r.ok(b.SubscribeObjectClassAttributes(thing, justLabel))
		r.ok(b.SubscribeObjectClassAttributes(thing, justPosition, peer.Passive()))
		a.expect()

		r.ok(b.SubscribeObjectClassAttributes(thing, justPosition))
		a.expect(start)
		r.ok(a.DisableObjectClassRelevanceAdvisorySwitch())
		gives(r, false)(a.GetObjectClassRelevanceAdvisorySwitch())

		r.ok(b.UnsubscribeObjectClass(thing))
		a.expect()
		r.ok(a.SetObjectClassRelevanceAdvisorySwitch(true))
		gives(r, true)(a.GetObjectClassRelevanceAdvisorySwitch())
		a.expect(stop)

		r.ok(b.SubscribeObjectClassAttributes(vehicle, justPosition))
		a.expect(start)
		r.ok(a.UnpublishObjectClass(vehicle))
		r.ok(a.PublishObjectClassAttributes(vehicle, justPosition))
		a.expect(start)

		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		a.expect(stop)
		r.fails(b.SetObjectClassRelevanceAdvisorySwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(b.GetObjectClassRelevanceAdvisorySwitch()), peer.ErrFederateNotExecutionMember)
	})
}

// While its switch is on, a publisher is told whether another federate subscribes actively to an interaction class.
func TestInteractionRelevanceAdvisory(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinTo(worldPlus("switches.xml"), "a")
		b := r.join("b")

		gives(r, true)(a.GetInteractionRelevanceAdvisorySwitch())
		r.fails(a.EnableInteractionRelevanceAdvisorySwitch(), peer.ErrInteractionRelevanceAdvisorySwitchIsOn)
		r.ok(a.PublishInteractionClass(blast))
		r.ok(b.SubscribeInteractionClass(event, peer.Passive()))
		a.expect()

		r.ok(errOf(a.SendInteraction(r.ctx, blast, nil)))
		b.expect("receive Event")
		r.ok(b.SubscribeInteractionClass(event))
		a.expect(fmt.Sprint("TurnInteractionsOn ", blast))

		r.ok(a.SetInteractionRelevanceAdvisorySwitch(false))
		r.fails(a.DisableInteractionRelevanceAdvisorySwitch(), peer.ErrInteractionRelevanceAdvisorySwitchIsOff)
		r.ok(b.UnsubscribeInteractionClass(event))
		a.expect()

		r.ok(a.EnableInteractionRelevanceAdvisorySwitch())
		a.expect(fmt.Sprint("TurnInteractionsOff ", blast))
		r.ok(a.DisableInteractionRelevanceAdvisorySwitch())
		gives(r, false)(a.GetInteractionRelevanceAdvisorySwitch())

		r.ok(b.SubscribeInteractionClass(event))
		a.expect()
		r.ok(a.SetInteractionRelevanceAdvisorySwitch(true))
		a.expect(fmt.Sprint("TurnInteractionsOn ", blast))

		r.ok(a.ResignFederationExecution(r.ctx, peer.NoAction))
		r.fails(a.SetInteractionRelevanceAdvisorySwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(a.GetInteractionRelevanceAdvisorySwitch()), peer.ErrFederateNotExecutionMember)
	})
}

// While its switch is on, an owner is told which attributes others want, and at what rate.
func TestAttributeRelevanceAdvisory(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		c := r.join("c")

		r.fails(a.DisableAttributeRelevanceAdvisorySwitch(), peer.ErrAttributeRelevanceAdvisorySwitchIsOff)
		r.ok(a.EnableAttributeRelevanceAdvisorySwitch())
		r.fails(a.EnableAttributeRelevanceAdvisorySwitch(), peer.ErrAttributeRelevanceAdvisorySwitchIsOn)
		r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(position, label, noise)))
		r.ok(b.SubscribeObjectClassAttributes(thing, justPosition))
		r.ok(b.SubscribeObjectClassAttributes(thing, justLabel, peer.Passive()))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.UpdateRate("Slow")))
		r.quiesce()
		o := a.register(vehicle, "v")
		a.expect("TurnUpdatesOnForObjectInstance v [Position]", "TurnUpdatesOnForObjectInstance v [Noise] Slow")

		r.ok(c.SubscribeObjectClassAttributes(vehicle, attributeSet(position, noise)))
		a.expect("TurnUpdatesOnForObjectInstance v [Noise]")
		r.ok(b.UnsubscribeObjectClass(thing))
		a.expect()

		// The advice follows the attribute to its next owner.
		r.ok(b.SetAttributeRelevanceAdvisorySwitch(true))
		r.ok(b.PublishObjectClassAttributes(thing, justPosition))
		gives(r, true)(b.GetAttributeRelevanceAdvisorySwitch())

		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, justPosition, nil))
		r.quiesce(b)
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(o, justPosition, nil))
		b.expect("AttributeOwnershipAcquisitionNotification v [Position]", "TurnUpdatesOnForObjectInstance v [Position]")

		r.ok(b.DisableAttributeRelevanceAdvisorySwitch())
		r.ok(c.ResignFederationExecution(r.ctx, peer.NoAction))
		a.expect("TurnUpdatesOffForObjectInstance v [Noise]")
		b.expect()
		gives(r, false)(b.GetAttributeRelevanceAdvisorySwitch())

		r.fails(c.SetAttributeRelevanceAdvisorySwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(c.GetAttributeRelevanceAdvisorySwitch()), peer.ErrFederateNotExecutionMember)
	})
}

func TestAttributeRelevanceFollowsRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		here := a.newStrip(0, 10)
		there := b.newStrip(100, 110)
		r.ok(a.EnableAttributeRelevanceAdvisorySwitch())
		r.ok(a.PublishObjectClassAttributes(thing, justPosition))
		r.ok(a.ReserveNames(r.ctx, "t"))
		r.ok(b.SubscribeObjectClassAttributesWithRegions(thing, positionIn(there)))
		o := must(a.RegisterObjectInstanceWithRegions(r.ctx, thing, "t", positionIn(here)))
		a.expect()

		r.ok(b.MoveRegion(there, peer.Extent{alongX(5, 15)}))
		a.expect("TurnUpdatesOnForObjectInstance t [Position]")
		r.ok(a.MoveRegion(here, peer.Extent{alongX(50, 60)}))
		a.expect("TurnUpdatesOffForObjectInstance t [Position]")

		r.ok(a.UnassociateRegionsForUpdates(o, positionIn(here)))
		a.expect("TurnUpdatesOnForObjectInstance t [Position]")

		gives(r, false)(b.GetAttributeScopeAdvisorySwitch())
		r.ok(b.SetAttributeScopeAdvisorySwitch(true))
		gives(r, true)(b.GetAttributeScopeAdvisorySwitch())

		r.quiesce(b)
		r.ok(a.AssociateRegionsForUpdates(o, positionIn(here)))
		b.expect("AttributesOutOfScope t [Position]")

		c := r.connect("c")
		r.fails(c.SetAttributeScopeAdvisorySwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(c.GetAttributeScopeAdvisorySwitch()), peer.ErrFederateNotExecutionMember)
	})
}

// Each switch of the federation is on only if the FOM says so, and a joiner learns of it.
func TestFederationSwitches(t *testing.T) {
	names := []string{
		"autoProvide",
		"advisoriesUseKnownClass",
		"nonRegulatedGrant",
		"delaySubscriptionEvaluation",
		"allowRelaxedDDM",
	}
	for _, on := range names {
		simulate(t, 1, lossy, func(r *rig) {
			a := r.joinTo(worldWithSwitch(on, "true"), "a")
			b := r.join("b")
			outsider := r.connect("outsider")

			for i, get := range []func(*actor) (bool, error){
				(*actor).GetAutoProvideSwitch, (*actor).GetAdvisoriesUseKnownClassSwitch, (*actor).GetNonRegulatedGrantSwitch,
				(*actor).GetDelaySubscriptionEvaluationSwitch, (*actor).GetAllowRelaxedDDMSwitch,
			} {
				gives(r, names[i] == on)(get(b))
				r.fails(errOf(get(outsider)), peer.ErrFederateNotExecutionMember)
			}

			r.ok(a.PublishObjectClassAttributes(thing, positionAndLabel))
			a.register(thing, "t")
			r.ok(b.SubscribeObjectClassAttributes(thing, justLabel))
			if on == "autoProvide" {
				a.expect("ProvideAttributeValueUpdate t [Label]")
			}
			a.expect()
		})
	}
}
