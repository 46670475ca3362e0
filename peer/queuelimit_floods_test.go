package peer_test

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

var floods = slices.Concat(messageFloods, requestFloods, advisoryFloods, ownershipFloods, federationFloods, managementFloods)

func uniqueTag(i int) []byte { return fmt.Appendf(nil, "%0100d", i) }

func (s *floodRig) updateLabel(o peer.ObjectInstanceHandle, value []byte) error {
	return errOf(s.other.UpdateAttributeValues(s.ctx, o, []peer.AttributeValue{{Handle: label, Data: value}}))
}

func (s *floodRig) sendEvent(options ...peer.SendOption) (peer.RetractionHandle, error) {
	return s.other.SendInteraction(s.ctx, event, []peer.ParameterValue{{Handle: eventText, Data: []byte("x")}}, options...)
}

// moveInOrOut moves a region into the strip from 0 to 10, or out of it.
func (a *actor) moveInOrOut(region peer.RegionHandle, i int) error {
	from := uint64(500 * (i % 2))
	return a.MoveRegion(region, peer.Extent{alongX(from, from+10)})
}

var messageFloods = []flood{
	{"updates", []string{"ReflectAttributeValues"}, "ReflectAttributeValues", 5000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.other, 1)[0]
		return func(int) error { return s.updateLabel(o, []byte("x")) }
	}},
	{"updates that share datagrams with much else", []string{"ReflectAttributeValues"}, "ReflectAttributeValues", 300, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.other, 1)[0]
		return func(i int) error {
			for range 10 {
				s.ok(s.other.RequestClassAttributeValueUpdate(thing, justLabel, make([]byte, 500)))
			}
			return s.updateLabel(o, []byte("x"))
		}
	}},
	{"interactions for distant times", nil, "", 5000, func(s *floodRig) func(int) error {
		s.slow.declare().timeManaged(1)
		s.other.declare().timeManaged(1)
		return func(i int) error { return errOf(s.sendEvent(at(float64(10 + i)))) }
	}},
	{"interactions", []string{"ReceiveInteraction"}, "ReceiveInteraction", 5000, func(s *floodRig) func(int) error {
		s.declareBoth()
		return func(int) error { return errOf(s.sendEvent()) }
	}},
	{"directed interactions", []string{"ReceiveDirectedInteraction"}, "ReceiveDirectedInteraction", 5000, func(s *floodRig) func(int) error {
		s.declareBoth()
		events := []peer.InteractionClassHandle{event}
		s.ok(s.other.PublishObjectClassDirectedInteractions(thing, events))
		s.ok(s.slow.SubscribeObjectClassDirectedInteractions(thing, events, true))
		o := s.registerThings(s.other, 1)[0]
		return func(int) error { return errOf(s.other.SendDirectedInteraction(s.ctx, event, o, nil)) }
	}},
	{"registrations and deletions", []string{"DiscoverObjectInstance", "RemoveObjectInstance"}, "RemoveObjectInstance", 5000, func(s *floodRig) func(int) error {
		s.declareBoth()
		return func(int) error {
			o, err := s.other.RegisterObjectInstance(s.ctx, thing, "")
			if err != nil {
				return err
			}
			return errOf(s.other.DeleteObjectInstance(s.ctx, o))
		}
	}},
	{"retractions", []string{"RequestRetraction"}, "RequestRetraction", 3000, func(s *floodRig) func(int) error {
		s.declareBoth()
		s.other.timeManaged(1)
		var sent []peer.RetractionHandle
		for i := range 3000 {
			sent = append(sent, must(s.sendEvent(at(10))))
			if i%100 == 0 {
				s.slow.takeCallbacks()
			}
		}
		return func(i int) error { return s.other.Retract(sent[i]) }
	}},
	{"microservice results", []string{"ReflectAttributeValues"}, "ReflectAttributeValues", 3000, func(s *floodRig) func(int) error {
		model := must(s.other.Model())
		class := must(model.ObjectClass(cloudClass.Name))
		var all []peer.AttributeHandle
		var inputs []peer.AttributeValue
		for _, name := range []string{"addr_Model", "in_A", "in_B", "out_P", "out_Q"} {
			all = append(all, must(class.Attribute(name)).Handle)
		}
		for _, input := range all[:3] {
			inputs = append(inputs, peer.AttributeValue{Handle: input, Data: []byte("m.toml@run")})
		}
		proxy := s.joinTo(s.federation, "proxy").offerCloud()
		s.ok(errors.Join(s.other.PublishObjectClassAttributes(class.Handle, all), s.slow.SubscribeObjectClassAttributes(class.Handle, all)))
		o := s.other.register(class.Handle, "m")
		return func(int) error {
			proxy.calls = nil
			s.Sleep(5 * time.Millisecond) // so that no call is open
			return errOf(s.other.UpdateAttributeValues(s.ctx, o, inputs))
		}
	}},
	{"missed deadlines", []string{"DeadlineMissed"}, "", 3000, func(s *floodRig) func(int) error {
		s.declareBoth()
		s.ok(s.slow.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", KeepLatest: true, Deadline: 100 * time.Microsecond}))
		o := s.registerThings(s.other, 1)[0]
		return func(int) error { return s.updateLabel(o, []byte("x")) }
	}},
	{"last values for a region that comes and goes", []string{"ReflectAttributeValues"}, "", 2000, func(s *floodRig) func(int) error {
		s.other.declare()
		s.ok(s.other.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
		labelIn := func(region peer.RegionHandle) []peer.AttributeRegions {
			return []peer.AttributeRegions{{Attributes: justLabel, Regions: []peer.RegionHandle{region}}}
		}
		s.ok(s.slow.SubscribeObjectClassAttributesWithRegions(thing, labelIn(s.slow.newStrip(0, 10))))
		region := s.other.newStrip(500, 510)
		s.ok(s.updateLabel(must(s.other.RegisterObjectInstanceWithRegions(s.ctx, thing, "", labelIn(region))), make([]byte, 1000)))
		return func(i int) error { return s.other.moveInOrOut(region, i) }
	}},
}

var provide = []string{"ProvideAttributeValueUpdate"}

var requestFloods = []flood{
	{"requests for a class", provide, "", 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		s.registerThings(s.slow, 100)
		return func(int) error { return s.other.RequestClassAttributeValueUpdate(thing, justLabel, nil) }
	}},
	{"requests within regions, each with its own tag", provide, "", 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		s.registerThings(s.slow, 20)
		pairs := positionIn(s.other.newStrip(0, 10))
		return func(i int) error { return s.other.RequestAttributeValueUpdateWithRegions(thing, pairs, uniqueTag(i)) }
	}},
	{"requests for an object, each with its own tag", provide, provide[0], 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.slow, 1)[0]
		return func(i int) error { return s.other.RequestAttributeValueUpdate(o, justLabel, uniqueTag(i)) }
	}},
	{"discoveries that ask for values", provide, "", 3000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.slow, 1)[0]
		s.ok(s.order(nil, "HLAfederation.HLAadjust.HLAsetSwitches", momValues{"HLAautoProvide": encoding.Boolean.Encode(true)}))
		return func(int) error { return s.other.LocalDeleteObjectInstance(o) }
	}},
}

// toggle subscribes on even steps, and unsubscribes on odd ones.
func toggle(subscribe, unsubscribe func() error) func(int) error {
	return func(i int) error {
		if i%2 == 0 {
			return subscribe()
		}
		return unsubscribe()
	}
}

func (s *floodRig) toggleLabel() func(int) error {
	return toggle(func() error { return s.other.SubscribeObjectClassAttributes(thing, justLabel) }, func() error { return s.other.UnsubscribeObjectClass(thing) })
}

var advisoryFloods = []flood{
	{"subscriptions to a class", []string{"StartRegistrationForObjectClass", "StopRegistrationForObjectClass"}, "", 3000, func(s *floodRig) func(int) error {
		s.ok(s.slow.declare().SetObjectClassRelevanceAdvisorySwitch(true))
		return s.toggleLabel()
	}},
	{"subscriptions to an interaction", []string{"TurnInteractionsOn", "TurnInteractionsOff"}, "", 3000, func(s *floodRig) func(int) error {
		s.ok(s.slow.declare().SetInteractionRelevanceAdvisorySwitch(true))
		return toggle(func() error { return s.other.SubscribeInteractionClass(note) }, func() error { return s.other.UnsubscribeInteractionClass(note) })
	}},
	{"subscriptions to attributes", []string{"TurnUpdatesOnForObjectInstance", "TurnUpdatesOffForObjectInstance"}, "", 300, func(s *floodRig) func(int) error {
		s.ok(s.slow.declare().SetAttributeRelevanceAdvisorySwitch(true))
		s.registerThings(s.slow, 50)
		return s.toggleLabel()
	}},
	{"moves of a subscriber's region", []string{"TurnUpdatesOnForObjectInstance", "TurnUpdatesOffForObjectInstance"}, "", 300, func(s *floodRig) func(int) error {
		s.ok(s.slow.declare().SetAttributeRelevanceAdvisorySwitch(true))
		strip := s.slow.newStrip(0, 10)
		for range 50 {
			must(s.slow.RegisterObjectInstanceWithRegions(s.ctx, thing, "", positionIn(strip)))
		}
		region := s.other.subscribeIn(s.other.newStrip(500, 510))
		return func(i int) error { return s.other.moveInOrOut(region, i) }
	}},
	{"moves of an owner's region", []string{"AttributesInScope", "AttributesOutOfScope"}, "", 300, func(s *floodRig) func(int) error {
		s.other.declare()
		s.ok(s.slow.SetAttributeScopeAdvisorySwitch(true))
		s.slow.subscribeIn(s.slow.newStrip(0, 10))
		region := s.other.newStrip(500, 510)
		for range 50 {
			must(s.other.RegisterObjectInstanceWithRegions(s.ctx, thing, "", positionIn(region)))
		}
		return func(i int) error { return s.other.moveInOrOut(region, i) }
	}},
}

var ownershipFloods = []flood{
	{"acquisitions", []string{"RequestAttributeOwnershipRelease"}, "", 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.slow, 1)[0]
		return func(int) error { return s.other.AttributeOwnershipAcquisition(o, justLabel, nil) }
	}},
	{"acquisitions, each with its own tag", []string{"RequestAttributeOwnershipRelease"}, "RequestAttributeOwnershipRelease", 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.slow, 1)[0]
		return func(i int) error { return s.other.AttributeOwnershipAcquisition(o, justLabel, uniqueTag(i)) }
	}},
	{"bids for what is on offer", []string{"RequestDivestitureConfirmation"}, "", 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.slow, 1)[0]
		s.ok(s.slow.NegotiatedAttributeOwnershipDivestiture(s.ctx, o, justLabel, nil))
		return func(i int) error { return s.other.AttributeOwnershipAcquisition(o, justLabel, uniqueTag(i)) }
	}},
	{"offers that are taken back", []string{"RequestAttributeOwnershipAssumption"}, "", 2000, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.other, 1)[0]
		return func(i int) error {
			if i == 0 { // one offer stands, so that the federate has one to hear of
				s.ok(s.other.NegotiatedAttributeOwnershipDivestiture(s.ctx, o, justPosition, nil))
			}
			err := s.other.NegotiatedAttributeOwnershipDivestiture(s.ctx, o, justLabel, uniqueTag(i))
			if err != nil {
				return err
			}
			return s.other.CancelNegotiatedAttributeOwnershipDivestiture(o, justLabel)
		}
	}},
}

var federationFloods = []flood{
	{"synchronization points", []string{"AnnounceSynchronizationPoint"}, "AnnounceSynchronizationPoint", 2000, func(s *floodRig) func(int) error {
		return func(i int) error { return s.other.RegisterFederationSynchronizationPoint(fmt.Sprint(i), uniqueTag(i)) }
	}},
	{"saves that are aborted", []string{"FederationNotSaved"}, "FederationNotSaved", 2000, func(s *floodRig) func(int) error {
		return func(int) error {
			err := s.other.RequestFederationSave(s.ctx, "noon", peer.Time{})
			if err != nil {
				return err
			}
			return s.other.AbortFederationSave()
		}
	}},
	{"restores that are aborted", []string{"FederationNotRestored"}, "", 1200, func(s *floodRig) func(int) error {
		s.ok(s.other.RequestFederationSave(s.ctx, "noon", peer.Time{}))
		s.quiesce(s.slow, s.other)
		for _, a := range []*actor{s.slow, s.other} {
			s.ok(errors.Join(a.FederateSaveBegun(), a.FederateSaveComplete()))
		}
		return func(int) error {
			err := s.other.RequestFederationRestore("noon")
			if err != nil {
				return err
			}
			s.ok(errOf(s.other.EvokeMultipleCallbacks(s.ctx, 20*time.Millisecond, time.Second)))
			return s.other.AbortFederationRestore()
		}
	}},
	{"joins and resignations", []string{"DiscoverObjectInstance", "RemoveObjectInstance"}, "", 400, func(s *floodRig) func(int) error {
		(&manager{actor: s.slow}).watch("HLAmanager.HLAfederate")
		visitor := s.connect("visitor")
		visit := func(int) error {
			must(visitor.JoinFederationExecution(s.ctx, world.Name, peer.Federate{}))
			return visitor.ResignFederationExecution(s.ctx, peer.NoAction)
		}
		s.ok(visit(0)) // the visitor's own memory is not to be counted
		return visit
	}},
}

// order has the other federate send an interaction of the MOM about a federate or, given nil, about the federation.
func (s *floodRig) order(about *actor, name string, given momValues) error {
	class := must(worldModel.InteractionClass(name))
	s.ok(s.other.PublishInteractionClass(class.Handle))
	return errOf(s.other.SendInteraction(s.ctx, class.Handle, orderValues(class, about, given)))
}

// orders is a step that gives the slow federate each of some orders.
func (s *floodRig) orders(given momValues, names ...string) func(int) error {
	return func(int) (err error) {
		for _, name := range names {
			err = errors.Join(err, s.order(s.slow, name, given))
		}
		return err
	}
}

func (s *floodRig) subscribeToReport(name string) {
	s.ok(s.slow.SubscribeInteractionClass(must(worldModel.InteractionClass(name)).Handle))
}

var managementFloods = []flood{
	{"requests for reports", []string{"ReceiveInteraction"}, "ReceiveInteraction", 2000, func(s *floodRig) func(int) error {
		s.subscribeToReport("HLAreportSynchronizationPoints")
		return func(int) error { return s.order(nil, "HLArequestSynchronizationPoints", nil) }
	}},
	{"orders that are refused", []string{"ReceiveInteraction"}, "ReceiveInteraction", 2000, func(s *floodRig) func(int) error {
		s.subscribeToReport("HLAreportMOMexception")
		return s.orders(nil, "HLAdisableTimeRegulation")
	}},
	{"service reports", []string{"ReceiveInteraction"}, "", 2000, func(s *floodRig) func(int) error {
		s.subscribeToReport("HLAreportServiceInvocation")
		s.ok(s.other.SetServiceReportingSwitch(true))
		return func(int) error { return errOf(s.other.QueryLogicalTime()) }
	}},
	{"requests for the values of the MOM", []string{"ReflectAttributeValues"}, "", 1000, func(s *floodRig) func(int) error {
		class, attributes := (&manager{actor: s.slow}).watch("HLAmanager.HLAfederate")
		return func(int) error { return s.other.RequestClassAttributeValueUpdate(class, attributes, nil) }
	}},
	{"orders to publish and unpublish", []string{"StartRegistrationForObjectClass"}, "", 3000, func(s *floodRig) func(int) error {
		s.other.declare()
		s.ok(s.slow.SetObjectClassRelevanceAdvisorySwitch(true))
		given := momValues{"HLAobjectClass": peer.EncodeHandle(thing), "HLAattributeList": peer.EncodeHandles(attributeSet(peer.PrivilegeToDelete, label))}
		return s.orders(given, "HLApublishObjectClassAttributes", "HLAunpublishObjectClassAttributes")
	}},
	{"orders to change transportation", []string{"ConfirmAttributeTransportationTypeChange", "ConfirmInteractionTransportationTypeChange"}, "", 1500, func(s *floodRig) func(int) error {
		s.declareBoth()
		given := momValues{
			"HLAobjectInstance": peer.EncodeHandle(s.registerThings(s.slow, 1)[0]), "HLAinteractionClass": peer.EncodeHandle(note),
			"HLAtransportation": encoding.UnicodeString.Encode("HLAbestEffort"),
		}
		step := s.orders(given, "HLArequestAttributeTransportationTypeChange", "HLArequestInteractionTransportationTypeChange")
		return func(i int) error {
			lists := [][]peer.AttributeHandle{justLabel, nil}
			given["HLAattributeList"] = peer.EncodeHandles(lists[min(i, 1)])
			return step(i)
		}
	}},
	{"orders to acquire", []string{"AttributeOwnershipAcquisitionNotification", "AttributeOwnershipUnavailable"}, "", 1500, func(s *floodRig) func(int) error {
		s.declareBoth()
		o := s.registerThings(s.other, 1)[0]
		s.ok(s.other.UnconditionalAttributeOwnershipDivestiture(s.ctx, o, justLabel, nil))
		given := momValues{"HLAobjectInstance": peer.EncodeHandle(o), "HLAattributeState": encoding.Integer32BE.Encode(1)}
		return func(i int) error {
			given["HLAattribute"] = peer.EncodeHandle(positionAndLabel[i%2])
			return s.order(s.slow, "HLAmodifyAttributeState", given)
		}
	}},
	{"orders to achieve points", []string{"FederationSynchronized"}, "FederationSynchronized", 2000, func(s *floodRig) func(int) error {
		return func(i int) error {
			err := s.other.RegisterFederationSynchronizationPoint(fmt.Sprint(i), nil, s.slow.handle)
			if err != nil {
				return err
			}
			s.Sleep(5 * time.Millisecond) // the order would overtake the point
			return s.order(s.slow, "HLAsynchronizationPointAchieved", momValues{"HLAlabel": encoding.UnicodeString.Encode(fmt.Sprint(i))})
		}
	}},
	timeFlood("TimeRegulationEnabled", "HLAenableTimeRegulation", "HLAdisableTimeRegulation"),
	timeFlood("TimeConstrainedEnabled", "HLAenableTimeConstrained", "HLAdisableTimeConstrained"),
	timeFlood("TimeAdvanceGrant", "HLAtimeAdvanceRequest"),
	timeFlood("FlushQueueGrant", "HLAflushQueueRequest"),
}

func timeFlood(callback string, orders ...string) flood {
	return flood{"orders " + orders[0], []string{callback}, "", 1200, func(s *floodRig) func(int) error {
		return s.orders(momValues{"HLAlookahead": momTime(1), "HLAtimeStamp": momTime(1)}, orders...)
	}}
}
