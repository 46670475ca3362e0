package peer_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// worldPlus is the world with one more module of testdata.
func worldPlus(file string) peer.Federation {
	return peer.Federation{Name: "world", Modules: []*omt.Module{worldModule, must(omt.ReadFile("testdata/" + file))}}
}

func attributeSet(handles ...peer.AttributeHandle) []peer.AttributeHandle { return handles }

// gives checks a service's result.
func gives[T comparable](r *rig, want T) func(T, error) {
	return func(got T, err error) {
		if r.t.Helper(); err != nil || got != want {
			r.t.Fatalf("got %v and error %v, want %v", got, err, want)
		}
	}
}

func TestObjectClassRelevanceAdvisory(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.join("a"), r.join("b")
		start, stop := fmt.Sprint("StartRegistrationForObjectClass ", vehicle), fmt.Sprint("StopRegistrationForObjectClass ", vehicle)
		r.fails(a.DisableObjectClassRelevanceAdvisorySwitch(), peer.ErrObjectClassRelevanceAdvisorySwitchIsOff)
		r.ok(a.EnableObjectClassRelevanceAdvisorySwitch())
		r.fails(a.EnableObjectClassRelevanceAdvisorySwitch(), peer.ErrObjectClassRelevanceAdvisorySwitchIsOn)
		r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(position)))
		r.ok(a.SubscribeObjectClassAttributes(vehicle, attributeSet(position)))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(label)))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(position), peer.Passive()))
		a.expect()
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(position)))
		a.expect(start)
		r.ok(a.DisableObjectClassRelevanceAdvisorySwitch())
		gives(r, false)(a.GetObjectClassRelevanceAdvisorySwitch())
		r.ok(b.UnsubscribeObjectClass(thing))
		a.expect()
		r.ok(a.SetObjectClassRelevanceAdvisorySwitch(true))
		gives(r, true)(a.GetObjectClassRelevanceAdvisorySwitch())
		a.expect(stop)
		r.ok(b.SubscribeObjectClassAttributes(vehicle, attributeSet(position)))
		a.expect(start)
		r.ok(a.UnpublishObjectClass(vehicle))
		r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(position)))
		a.expect(start)
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		a.expect(stop)
		r.fails(b.SetObjectClassRelevanceAdvisorySwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(b.GetObjectClassRelevanceAdvisorySwitch()), peer.ErrFederateNotExecutionMember)
	})
}

func TestInteractionRelevanceAdvisory(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.joinTo(worldPlus("switches.xml"), "a"), r.join("b")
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
	})
}

func TestAttributeRelevanceAdvisory(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, c := r.join("a"), r.join("b"), r.join("c")
		r.fails(a.DisableAttributeRelevanceAdvisorySwitch(), peer.ErrAttributeRelevanceAdvisorySwitchIsOff)
		r.ok(a.EnableAttributeRelevanceAdvisorySwitch())
		r.fails(a.EnableAttributeRelevanceAdvisorySwitch(), peer.ErrAttributeRelevanceAdvisorySwitchIsOn)
		r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(position, label, noise)))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(position)))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(label), peer.Passive()))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.UpdateRate("Slow")))
		r.settle()
		o := a.register(vehicle, "v")
		a.expect("TurnUpdatesOnForObjectInstance v [Position]", "TurnUpdatesOnForObjectInstance v [Noise] Slow")
		r.ok(c.SubscribeObjectClassAttributes(vehicle, attributeSet(position, noise)))
		a.expect("TurnUpdatesOnForObjectInstance v [Noise]")
		r.ok(b.UnsubscribeObjectClass(thing))
		a.expect()

		// The advice follows the attribute to its next owner.
		r.ok(errors.Join(b.SetAttributeRelevanceAdvisorySwitch(true), b.PublishObjectClassAttributes(thing, attributeSet(position))))
		gives(r, true)(b.GetAttributeRelevanceAdvisorySwitch())
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, attributeSet(position), nil))
		r.settle(b)
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(o, attributeSet(position), nil))
		b.expect("AttributeOwnershipAcquisitionNotification v [Position]", "TurnUpdatesOnForObjectInstance v [Position]")
		r.ok(b.DisableAttributeRelevanceAdvisorySwitch())
		r.ok(c.ResignFederationExecution(r.ctx, peer.NoAction))
		a.expect("TurnUpdatesOffForObjectInstance v [Noise]")
		b.expect()
	})
}

func TestAttributeRelevanceFollowsRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.join("a"), r.join("b")
		span := func(lower uint64) peer.Range { return peer.Range{Dimension: dimX, Lower: lower, Upper: lower + 10} }
		in := func(region peer.RegionHandle) []peer.AttributeRegions {
			return []peer.AttributeRegions{{Attributes: attributeSet(position), Regions: []peer.RegionHandle{region}}}
		}
		here, there := must(a.NewRegion(span(0))), must(b.NewRegion(span(100)))
		r.ok(errors.Join(a.EnableAttributeRelevanceAdvisorySwitch(), a.PublishObjectClassAttributes(thing, attributeSet(position)), a.ReserveNames(r.ctx, "t")))
		r.ok(b.SubscribeObjectClassAttributesWithRegions(thing, in(there)))
		o := must(a.RegisterObjectInstanceWithRegions(r.ctx, thing, "t", in(here)))
		a.expect()
		r.ok(b.MoveRegion(there, peer.Extent{span(5)}))
		a.expect("TurnUpdatesOnForObjectInstance t [Position]")
		r.ok(a.MoveRegion(here, peer.Extent{span(50)}))
		a.expect("TurnUpdatesOffForObjectInstance t [Position]")
		r.ok(a.UnassociateRegionsForUpdates(o, in(here)))
		a.expect("TurnUpdatesOnForObjectInstance t [Position]")

		r.ok(b.SetAttributeScopeAdvisorySwitch(true))
		gives(r, true)(b.GetAttributeScopeAdvisorySwitch())
		r.settle(b)
		r.ok(a.AssociateRegionsForUpdates(o, in(here)))
		b.expect("AttributesOutOfScope t [Position]")
		r.ok(b.SetConveyRegionDesignatorSetsSwitch(true))
		gives(r, true)(b.GetConveyRegionDesignatorSetsSwitch())
		c := r.connect("c")
		r.fails(c.SetAttributeScopeAdvisorySwitch(true), peer.ErrFederateNotExecutionMember)
		for _, get := range []func() (bool, error){
			c.GetAttributeScopeAdvisorySwitch, c.GetConveyRegionDesignatorSetsSwitch, c.GetAttributeRelevanceAdvisorySwitch,
			c.GetInteractionRelevanceAdvisorySwitch, c.GetServiceReportingSwitch, c.GetExceptionReportingSwitch, c.GetSendServiceReportsToFileSwitch,
		} {
			r.fails(errOf(get()), peer.ErrFederateNotExecutionMember)
		}
	})
}

func TestFederationSwitches(t *testing.T) {
	for _, on := range []bool{false, true} {
		simulate(t, 1, lossy, func(r *rig) {
			federation, want := world, []string(nil)
			if on {
				federation, want = worldPlus("switches.xml"), []string{"ProvideAttributeValueUpdate t [Label]"}
			}
			a, b := r.joinTo(federation, "a"), r.join("b")
			for _, get := range []func(*peer.Peer) (bool, error){
				(*peer.Peer).GetAutoProvideSwitch, (*peer.Peer).GetAdvisoriesUseKnownClassSwitch, (*peer.Peer).GetNonRegulatedGrantSwitch,
				(*peer.Peer).GetDelaySubscriptionEvaluationSwitch, (*peer.Peer).GetAllowRelaxedDDMSwitch,
			} {
				gives(r, on)(get(b.Peer))
				r.fails(errOf(get(r.connect("c").Peer)), peer.ErrFederateNotExecutionMember)
			}
			r.ok(a.PublishObjectClassAttributes(thing, attributeSet(position, label)))
			a.register(thing, "t")
			r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(label)))
			a.expect(want...)
		})
	}
}

func TestLocalDeleteObjectInstance(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, c := r.join("a").declare(), r.join("b").declare(), r.join("c").declare()
		o := a.register(thing, "t")
		r.settle(b, c)
		r.fails(a.LocalDeleteObjectInstance(o), peer.ErrFederateOwnsAttributes)
		r.ok(b.LocalDeleteObjectInstance(o))
		r.fails(b.LocalDeleteObjectInstance(o), peer.ErrObjectInstanceNotKnown)
		b.expect("discover Thing t")
		r.ok(errors.Join(b.UnsubscribeObjectClass(thing), b.LocalDeleteObjectInstance(o)))
		r.ok(c.AttributeOwnershipAcquisition(o, attributeSet(label), nil))
		r.fails(c.LocalDeleteObjectInstance(o), peer.ErrOwnershipAcquisitionPending)
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, o)))
		b.expect()
		c.expect("remove")
	})
}

// cameBy checks how an actor's latest message travelled.
func (a *actor) cameBy(t peer.Transportation, order peer.Order) {
	if a.rig.t.Helper(); a.last.Transportation != t || a.last.SentOrder != order {
		a.rig.t.Fatalf("%s got it %v in %v order, want %v in %v", a.name, a.last.Transportation, a.last.SentOrder, t, order)
	}
}

func TestAttributeTransportationChange(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b := r.join("a").declare(), r.join("b").declare()
		o := a.register(thing, "t")
		r.settle(b)
		r.fails(b.RequestAttributeTransportationTypeChange(o, attributeSet(label), peer.BestEffort), peer.ErrAttributeNotOwned)
		r.fails(a.RequestAttributeTransportationTypeChange(o, attributeSet(label), 9), peer.ErrInvalidTransportationType)
		r.ok(a.RequestAttributeTransportationTypeChange(o, attributeSet(label), peer.BestEffort))
		r.fails(a.RequestAttributeTransportationTypeChange(o, attributeSet(label), peer.Reliable), peer.ErrAttributeAlreadyBeingChanged)
		a.update(o, label, "before")
		b.expect("reflect t Label=before")
		b.cameBy(peer.Reliable, peer.Receive)
		a.expect("ConfirmAttributeTransportationTypeChange t [Label] HLAbestEffort")
		a.update(o, label, "after")
		b.expect("reflect t Label=after")
		b.cameBy(peer.BestEffort, peer.Receive)

		report := fmt.Sprint("ReportAttributeTransportationType t ", label)
		r.fails(b.QueryAttributeTransportationType(o, fuel), peer.ErrAttributeNotDefined)
		for _, asker := range []*actor{a, b} {
			r.ok(asker.QueryAttributeTransportationType(o, label))
			asker.expect(report + " HLAbestEffort")
		}
	})
}

func TestInteractionTransportationChange(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b := r.join("a").declare(), r.join("b").declare()
		r.fails(a.RequestInteractionTransportationTypeChange(blast, peer.BestEffort), peer.ErrInteractionClassNotPublished)
		r.ok(a.RequestInteractionTransportationTypeChange(event, peer.BestEffort))
		r.fails(a.RequestInteractionTransportationTypeChange(event, peer.Reliable), peer.ErrInteractionClassAlreadyBeingChanged)
		a.expect(fmt.Sprint("ConfirmInteractionTransportationTypeChange ", event, " HLAbestEffort"))
		a.send("x")
		b.expect("receive Event Text=x")
		b.cameBy(peer.BestEffort, peer.Receive)

		report := fmt.Sprint("ReportInteractionTransportationType ", a.handle, " ", event)
		r.fails(b.QueryInteractionTransportationType(99, event), peer.ErrFederateHandleNotKnown)
		r.ok(b.QueryInteractionTransportationType(a.handle, event))
		b.expect(report + " HLAbestEffort")
		r.Host(a.Peer).Kill()
		r.ok(b.QueryInteractionTransportationType(a.handle, event))
		r.Sleep(time.Minute)
		b.expect(report + " HLAreliable")
	})
}

func TestDefaultOrderAndTransportation(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b := r.join("a").declare(), r.join("b").declare()
		r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
		old, given := a.register(thing, "old"), b.register(thing, "given")
		r.fails(a.ChangeDefaultAttributeOrderType(thing, attributeSet(label), 0), peer.ErrInvalidOrderType)
		r.fails(a.ChangeDefaultAttributeTransportationType(thing, attributeSet(fuel), peer.Reliable), peer.ErrAttributeNotDefined)
		r.ok(a.ChangeDefaultAttributeOrderType(thing, attributeSet(label), peer.TimeStamp))
		r.ok(a.ChangeDefaultAttributeTransportationType(thing, attributeSet(label), peer.BestEffort))
		fresh := a.register(thing, "fresh")
		r.ok(b.UnconditionalAttributeOwnershipDivestiture(r.ctx, given, attributeSet(label), nil))
		r.settle(a)
		r.ok(a.AttributeOwnershipAcquisitionIfAvailable(given, attributeSet(label), nil))
		r.settle(a, b)
		a.update(old, label, "x", at(5))
		b.expect("reflect old Label=x @5")
		b.cameBy(peer.Reliable, peer.Receive)
		for _, o := range []peer.ObjectInstanceHandle{fresh, given} {
			a.update(o, label, "x", at(5))
			b.expect("reflect " + b.show(o) + " Label=x @5")
			b.cameBy(peer.BestEffort, peer.TimeStamp)
		}
	})
}

func TestUpdateRateReduction(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, slow, mixed, fast := r.join("a").declare(), r.join("slow"), r.join("mixed"), r.join("fast").declare()
		r.fails(slow.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.UpdateRate("Brisk")), peer.ErrInvalidUpdateRateDesignator)
		r.ok(slow.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.UpdateRate("Slow")))
		r.ok(mixed.SubscribeObjectClassAttributes(thing, attributeSet(noise, label), peer.UpdateRate("Slow")))
		first, second := a.register(thing, "t"), a.register(thing, "u")
		r.settle(slow, mixed, fast)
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
		gives(r, [3]int{20, 220, 400})([3]int{len(slow.take()), len(mixed.take()), len(fast.take())}, nil)
	})
}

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

func TestDirectedInteractions(t *testing.T) {
	scenario(t, func(r *rig) {
		a, owner, other, all := r.joinDirected("a"), r.joinDirected("owner"), r.joinDirected("other"), r.joinDirected("all")
		events, blasts := []peer.InteractionClassHandle{event}, []peer.InteractionClassHandle{blast}
		r.ok(owner.PublishObjectClassAttributes(vehicle, attributeSet(position)))
		o := owner.register(vehicle, "v")
		r.fails(a.PublishObjectClassDirectedInteractions(thing, []peer.InteractionClassHandle{note}), peer.ErrInteractionClassNotDefined)
		r.fails(all.SubscribeObjectClassDirectedInteractions(999, events, true), peer.ErrObjectClassNotDefined)
		r.ok(errors.Join(
			a.PublishObjectClassDirectedInteractions(thing, blasts), owner.SubscribeObjectClassDirectedInteractions(thing, blasts, false),
			other.SubscribeObjectClassDirectedInteractions(thing, blasts, false), all.SubscribeObjectClassDirectedInteractions(thing, events, true)))
		r.settle(a, owner, other, all)
		values := []peer.ParameterValue{{Handle: eventText, Data: []byte("hit")}, {Handle: force, Data: []byte("9")}}
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil)), peer.ErrInteractionClassNotPublished)
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, blast, 77, nil)), peer.ErrObjectInstanceNotKnown)
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, blast, o, values, peer.Tag([]byte("tag")))))
		owner.expect("at v", "receive Blast Text=hit Force=9 #tag")
		all.expect("at v", "receive Event Text=hit #tag")
		other.expect()

		r.fails(all.UnsubscribeObjectClassDirectedInteractions(999, nil), peer.ErrObjectClassNotDefined)
		r.ok(errors.Join(all.UnsubscribeObjectClassDirectedInteractions(thing, nil), owner.UnsubscribeObjectClassDirectedInteractions(thing, blasts)))
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, blast, o, values)))
		owner.expect()
		all.expect()
		r.fails(a.UnpublishObjectClassDirectedInteractions(999, nil), peer.ErrObjectClassNotDefined)
		r.ok(a.UnpublishObjectClassDirectedInteractions(thing, nil))
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, blast, o, nil)), peer.ErrInteractionClassNotPublished)
	})
}

func TestDirectedInteractionsInTimestampOrder(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.joinDirected("a").timed(1), r.joinDirected("b").timed(1)
		events := []peer.InteractionClassHandle{event}
		o := b.register(thing, "t")
		r.ok(errors.Join(a.PublishObjectClassDirectedInteractions(thing, events), b.SubscribeObjectClassDirectedInteractions(thing, events, false)))
		r.settle(a, b)
		r.fails(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil, at(0.5))), peer.ErrInvalidLogicalTime)
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil, at(7))))
		r.ok(a.Retract(must(a.SendDirectedInteraction(r.ctx, event, o, nil, at(6)))))
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil, at(5))))
		b.expect()
		r.ok(errors.Join(a.TimeAdvanceRequest(peer.Float(10)), b.TimeAdvanceRequest(peer.Float(10))))
		b.expect("at t", "receive Event @5", "at t", "receive Event @7", "TimeAdvanceGrant 10")
	})
}
