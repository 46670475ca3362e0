package peer_test

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

// Each flood here makes one kind of callback pile up at a federate. The type flood in queuelimit_test.go explains the fields.

var floods = slices.Concat(messageFloods, requestFloods, advisoryFloods, ownershipFloods, federationFloods, managementFloods)

func uniqueTag(i int) []byte { return fmt.Appendf(nil, "%0100d", i) }

func (s *floodRig) updateLabel(o peer.ObjectInstanceHandle, value []byte) error {
	return errOf(s.other.UpdateAttributeValues(s.ctx, o, []peer.AttributeValue{{Handle: label, Data: value}}))
}

func (s *floodRig) sendEvent(options ...peer.SendOption) (peer.RetractionHandle, error) {
	return s.other.SendInteraction(s.ctx, event, []peer.ParameterValue{{Handle: eventText, Data: []byte("x")}}, options...)
}

// moveInOrOut moves a region into the strip from 0 to 10 on even steps, and out of it on odd ones.
func (a *actor) moveInOrOut(region peer.RegionHandle, i int) error {
	from := uint64(500 * (i % 2))
	return a.MoveRegion(region, peer.Extent{alongX(from, from+10)})
}

var messageFloods = []flood{
	{
		name:      "updates",
		callbacks: []string{"ReflectAttributeValues"},
		counted:   "ReflectAttributeValues",
		steps:     5000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.other, 1)[0]
			return func(int) error { return s.updateLabel(o, []byte("x")) }
		},
	},
	{
		name:      "updates that share datagrams with much else",
		callbacks: []string{"ReflectAttributeValues"},
		counted:   "ReflectAttributeValues",
		steps:     300,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.other, 1)[0]
			return func(i int) error {
				for range 10 {
					s.ok(s.other.RequestClassAttributeValueUpdate(thing, justLabel, make([]byte, 500)))
				}
				return s.updateLabel(o, []byte("x"))
			}
		},
	},
	{
		name:  "interactions for distant times",
		steps: 5000,
		start: func(s *floodRig) func(int) error {
			s.slow.declare().timeManaged(1)
			s.other.declare().timeManaged(1)
			return func(i int) error { return errOf(s.sendEvent(at(float64(10 + i)))) }
		},
	},
	{
		name:      "interactions",
		callbacks: []string{"ReceiveInteraction"},
		counted:   "ReceiveInteraction",
		steps:     5000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			return func(int) error { return errOf(s.sendEvent()) }
		},
	},
	{
		name:      "directed interactions",
		callbacks: []string{"ReceiveDirectedInteraction"},
		counted:   "ReceiveDirectedInteraction",
		steps:     5000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			events := []peer.InteractionClassHandle{event}
			s.ok(s.other.PublishObjectClassDirectedInteractions(thing, events))
			s.ok(s.slow.SubscribeObjectClassDirectedInteractions(thing, events, universally))
			o := s.registerThings(s.other, 1)[0]
			return func(int) error { return errOf(s.other.SendDirectedInteraction(s.ctx, event, o, nil)) }
		},
	},
	{
		name:      "registrations and deletions",
		callbacks: []string{"DiscoverObjectInstance", "RemoveObjectInstance"},
		counted:   "RemoveObjectInstance",
		steps:     5000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			return func(int) error {
				o, err := s.other.RegisterObjectInstance(s.ctx, thing, "")
				if err != nil {
					return err
				}
				return errOf(s.other.DeleteObjectInstance(s.ctx, o))
			}
		},
	},
	{
		name:      "retractions",
		callbacks: []string{"RequestRetraction"},
		counted:   "RequestRetraction",
		steps:     3000,
		start: func(s *floodRig) func(int) error {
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
		},
	},
	{
		name:      "microservice results",
		callbacks: []string{"ReflectAttributeValues"},
		counted:   "ReflectAttributeValues",
		steps:     3000,
		start: func(s *floodRig) func(int) error {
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

			s.ok(s.other.PublishObjectClassAttributes(class.Handle, all))
			s.ok(s.slow.SubscribeObjectClassAttributes(class.Handle, all))
			o := s.other.register(class.Handle, "m")
			return func(int) error {
				proxy.calls = nil
				s.Sleep(5 * time.Millisecond) // so that no call is open
				return errOf(s.other.UpdateAttributeValues(s.ctx, o, inputs))
			}
		},
	},
	{
		name:      "missed deadlines",
		callbacks: []string{"DeadlineMissed"},
		steps:     3000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			s.ok(s.slow.SetPolicies(peer.Policy{
				Class:      "Thing",
				Attribute:  "Label",
				KeepLatest: true,
				Deadline:   100 * time.Microsecond,
			}))
			o := s.registerThings(s.other, 1)[0]
			return func(int) error { return s.updateLabel(o, []byte("x")) }
		},
	},
	{
		name:      "last values for a region that comes and goes",
		callbacks: []string{"ReflectAttributeValues"},
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.other.declare()
			s.ok(s.other.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))

			s.ok(s.slow.SubscribeObjectClassAttributesWithRegions(thing, attributesIn(justLabel, s.slow.newStrip(0, 10))))
			region := s.other.newStrip(500, 510)
			o := must(s.other.RegisterObjectInstanceWithRegions(s.ctx, thing, "", attributesIn(justLabel, region)))
			s.ok(s.updateLabel(o, make([]byte, 1000)))
			return func(i int) error { return s.other.moveInOrOut(region, i) }
		},
	},
}

var provideCallbacks = []string{"ProvideAttributeValueUpdate"}

var requestFloods = []flood{
	{
		name:      "requests for a class",
		callbacks: provideCallbacks,
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			s.registerThings(s.slow, 100)
			return func(int) error { return s.other.RequestClassAttributeValueUpdate(thing, justLabel, nil) }
		},
	},
	{
		name:      "requests within regions, each with its own tag",
		callbacks: provideCallbacks,
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			s.registerThings(s.slow, 20)
			pairs := positionIn(s.other.newStrip(0, 10))
			return func(i int) error { return s.other.RequestAttributeValueUpdateWithRegions(thing, pairs, uniqueTag(i)) }
		},
	},
	{
		name:      "requests for an object, each with its own tag",
		callbacks: provideCallbacks,
		counted:   provideCallbacks[0],
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.slow, 1)[0]
			return func(i int) error { return s.other.RequestAttributeValueUpdate(o, justLabel, uniqueTag(i)) }
		},
	},
	{
		name:      "discoveries that ask for values",
		callbacks: provideCallbacks,
		steps:     3000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.slow, 1)[0]
			s.ok(s.order(nil, "HLAfederation.HLAadjust.HLAsetSwitches", momValues{"HLAautoProvide": encoding.Boolean.Encode(true)}))
			return func(int) error { return s.other.LocalDeleteObjectInstance(o) }
		},
	},
}

// toggle returns a step that makes one call on even steps, and another on odd ones.
func toggle(onEven, onOdd func() error) func(int) error {
	return func(i int) error {
		if i%2 == 0 {
			return onEven()
		}
		return onOdd()
	}
}

func (s *floodRig) toggleLabel() func(int) error {
	return toggle(func() error {
		return s.other.SubscribeObjectClassAttributes(thing, justLabel)
	}, func() error { return s.other.UnsubscribeObjectClass(thing) })
}

var advisoryFloods = []flood{
	{
		name:      "subscriptions to a class",
		callbacks: []string{"StartRegistrationForObjectClass", "StopRegistrationForObjectClass"},
		steps:     3000,
		start: func(s *floodRig) func(int) error {
			s.slow.declare()
			s.ok(s.slow.SetObjectClassRelevanceAdvisorySwitch(true))
			return s.toggleLabel()
		},
	},
	{
		name:      "subscriptions to an interaction",
		callbacks: []string{"TurnInteractionsOn", "TurnInteractionsOff"},
		steps:     3000,
		start: func(s *floodRig) func(int) error {
			s.slow.declare()
			s.ok(s.slow.SetInteractionRelevanceAdvisorySwitch(true))
			return toggle(func() error {
				return s.other.SubscribeInteractionClass(note)
			}, func() error { return s.other.UnsubscribeInteractionClass(note) })
		},
	},
	{
		name:      "subscriptions to attributes",
		callbacks: []string{"TurnUpdatesOnForObjectInstance", "TurnUpdatesOffForObjectInstance"},
		steps:     300,
		start: func(s *floodRig) func(int) error {
			s.slow.declare()
			s.ok(s.slow.SetAttributeRelevanceAdvisorySwitch(true))
			s.registerThings(s.slow, 50)
			return s.toggleLabel()
		},
	},
	{
		name:      "moves of a subscriber's region",
		callbacks: []string{"TurnUpdatesOnForObjectInstance", "TurnUpdatesOffForObjectInstance"},
		steps:     300,
		start: func(s *floodRig) func(int) error {
			s.slow.declare()
			s.ok(s.slow.SetAttributeRelevanceAdvisorySwitch(true))
			strip := s.slow.newStrip(0, 10)
			for range 50 {
				must(s.slow.RegisterObjectInstanceWithRegions(s.ctx, thing, "", positionIn(strip)))
			}
			region := s.other.subscribeIn(s.other.newStrip(500, 510))
			return func(i int) error { return s.other.moveInOrOut(region, i) }
		},
	},
	{
		name:      "moves of an owner's region",
		callbacks: []string{"AttributesInScope", "AttributesOutOfScope"},
		steps:     300,
		start: func(s *floodRig) func(int) error {
			s.other.declare()
			s.ok(s.slow.SetAttributeScopeAdvisorySwitch(true))
			s.slow.subscribeIn(s.slow.newStrip(0, 10))
			region := s.other.newStrip(500, 510)
			for range 50 {
				must(s.other.RegisterObjectInstanceWithRegions(s.ctx, thing, "", positionIn(region)))
			}
			return func(i int) error { return s.other.moveInOrOut(region, i) }
		},
	},
}

var ownershipFloods = []flood{
	{
		name:      "acquisitions",
		callbacks: []string{"RequestAttributeOwnershipRelease"},
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.slow, 1)[0]
			return func(int) error { return s.other.AttributeOwnershipAcquisition(o, justLabel, nil) }
		},
	},
	{
		name:      "acquisitions, each with its own tag",
		callbacks: []string{"RequestAttributeOwnershipRelease"},
		counted:   "RequestAttributeOwnershipRelease",
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.slow, 1)[0]
			return func(i int) error { return s.other.AttributeOwnershipAcquisition(o, justLabel, uniqueTag(i)) }
		},
	},
	{
		name:      "bids for what is on offer",
		callbacks: []string{"RequestDivestitureConfirmation"},
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.slow, 1)[0]
			s.ok(s.slow.NegotiatedAttributeOwnershipDivestiture(s.ctx, o, justLabel, nil))
			return func(i int) error { return s.other.AttributeOwnershipAcquisition(o, justLabel, uniqueTag(i)) }
		},
	},
	{
		name:      "offers that are taken back",
		callbacks: []string{"RequestAttributeOwnershipAssumption"},
		steps:     2000,
		start: func(s *floodRig) func(int) error {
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
		},
	},
}

var federationFloods = []flood{
	{
		name:      "synchronization points",
		callbacks: []string{"AnnounceSynchronizationPoint"},
		counted:   "AnnounceSynchronizationPoint",
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			return func(i int) error { return s.other.RegisterFederationSynchronizationPoint(fmt.Sprint(i), uniqueTag(i)) }
		},
	},
	{
		name:      "saves that are aborted",
		callbacks: []string{"FederationNotSaved"},
		counted:   "FederationNotSaved",
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			return func(int) error {
				err := s.other.RequestFederationSave(s.ctx, "noon", peer.Time{})
				if err != nil {
					return err
				}
				return s.other.AbortFederationSave()
			}
		},
	},
	{
		name:      "restores that are aborted",
		callbacks: []string{"FederationNotRestored"},
		steps:     1200,
		start: func(s *floodRig) func(int) error {
			s.ok(s.other.RequestFederationSave(s.ctx, "noon", peer.Time{}))
			s.quiesce(s.slow, s.other)
			for _, a := range []*actor{s.slow, s.other} {
				a.answerSave()
			}
			return func(int) error {
				err := s.other.RequestFederationRestore("noon")
				if err != nil {
					return err
				}
				s.ok(errOf(s.other.EvokeMultipleCallbacks(s.ctx, 20*time.Millisecond, time.Second)))
				return s.other.AbortFederationRestore()
			}
		},
	},
	{
		name:      "joins and resignations",
		callbacks: []string{"DiscoverObjectInstance", "RemoveObjectInstance"},
		steps:     400,
		start: func(s *floodRig) func(int) error {
			(&manager{actor: s.slow}).watch("HLAmanager.HLAfederate")
			visitor := s.connect("visitor")
			visit := func(int) error {
				must(visitor.JoinFederationExecution(s.ctx, world.Name, peer.Federate{}))
				return visitor.ResignFederationExecution(s.ctx, peer.NoAction)
			}
			s.ok(visit(0)) // the visitor's own memory is not to be counted
			return visit
		},
	},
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
	{
		name:      "requests for reports",
		callbacks: []string{"ReceiveInteraction"},
		counted:   "ReceiveInteraction",
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.subscribeToReport("HLAreportSynchronizationPoints")
			return func(int) error { return s.order(nil, "HLArequestSynchronizationPoints", nil) }
		},
	},
	{
		name:      "orders that are refused",
		callbacks: []string{"ReceiveInteraction"},
		counted:   "ReceiveInteraction",
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.subscribeToReport("HLAreportMOMexception")
			return s.orders(nil, "HLAdisableTimeRegulation")
		},
	},
	{
		name:      "service reports",
		callbacks: []string{"ReceiveInteraction"},
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			s.subscribeToReport("HLAreportServiceInvocation")
			s.ok(s.other.SetServiceReportingSwitch(true))
			return func(int) error { return errOf(s.other.QueryLogicalTime()) }
		},
	},
	{
		name:      "requests for the values of the MOM",
		callbacks: []string{"ReflectAttributeValues"},
		steps:     1000,
		start: func(s *floodRig) func(int) error {
			class, attributes := (&manager{actor: s.slow}).watch("HLAmanager.HLAfederate")
			return func(int) error { return s.other.RequestClassAttributeValueUpdate(class, attributes, nil) }
		},
	},
	{
		name:      "orders to publish and unpublish",
		callbacks: []string{"StartRegistrationForObjectClass"},
		steps:     3000,
		start: func(s *floodRig) func(int) error {
			s.other.declare()
			s.ok(s.slow.SetObjectClassRelevanceAdvisorySwitch(true))
			given := momValues{
				"HLAobjectClass":   peer.EncodeHandle(thing),
				"HLAattributeList": peer.EncodeHandles(attributeSet(peer.PrivilegeToDelete, label)),
			}
			return s.orders(given, "HLApublishObjectClassAttributes", "HLAunpublishObjectClassAttributes")
		},
	},
	{
		name:      "orders to change transportation",
		callbacks: []string{"ConfirmAttributeTransportationTypeChange", "ConfirmInteractionTransportationTypeChange"},
		steps:     1500,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			given := momValues{
				"HLAobjectInstance":   peer.EncodeHandle(s.registerThings(s.slow, 1)[0]),
				"HLAinteractionClass": peer.EncodeHandle(note),
				"HLAtransportation":   encoding.UnicodeString.Encode("HLAbestEffort"),
			}
			step := s.orders(given, "HLArequestAttributeTransportationTypeChange", "HLArequestInteractionTransportationTypeChange")
			return func(i int) error {
				lists := [][]peer.AttributeHandle{justLabel, nil}
				given["HLAattributeList"] = peer.EncodeHandles(lists[min(i, 1)])
				return step(i)
			}
		},
	},
	{
		name:      "orders to acquire",
		callbacks: []string{"AttributeOwnershipAcquisitionNotification", "AttributeOwnershipUnavailable"},
		steps:     1500,
		start: func(s *floodRig) func(int) error {
			s.declareBoth()
			o := s.registerThings(s.other, 1)[0]
			s.ok(s.other.UnconditionalAttributeOwnershipDivestiture(s.ctx, o, justLabel, nil))
			given := momValues{"HLAobjectInstance": peer.EncodeHandle(o), "HLAattributeState": encoding.Integer32BE.Encode(1)}
			return func(i int) error {
				given["HLAattribute"] = peer.EncodeHandle(positionAndLabel[i%2])
				return s.order(s.slow, "HLAmodifyAttributeState", given)
			}
		},
	},
	{
		name:      "orders to achieve points",
		callbacks: []string{"FederationSynchronized"},
		counted:   "FederationSynchronized",
		steps:     2000,
		start: func(s *floodRig) func(int) error {
			return func(i int) error {
				err := s.other.RegisterFederationSynchronizationPoint(fmt.Sprint(i), nil, s.slow.handle)
				if err != nil {
					return err
				}
				s.Sleep(5 * time.Millisecond) // the order would overtake the point
				return s.order(
					s.slow,
					"HLAsynchronizationPointAchieved",
					momValues{"HLAlabel": encoding.UnicodeString.Encode(fmt.Sprint(i))},
				)
			}
		},
	},
	timeFlood("TimeRegulationEnabled", "HLAenableTimeRegulation", "HLAdisableTimeRegulation"),
	timeFlood("TimeConstrainedEnabled", "HLAenableTimeConstrained", "HLAdisableTimeConstrained"),
	timeFlood("TimeAdvanceGrant", "HLAtimeAdvanceRequest"),
	timeFlood("FlushQueueGrant", "HLAflushQueueRequest"),
}

// timeFlood is a flood of orders of time management, which cause one callback.
func timeFlood(callback string, orders ...string) flood {
	return flood{
		name:      "orders " + orders[0],
		callbacks: []string{callback},
		steps:     1200,
		start: func(s *floodRig) func(int) error {
			return s.orders(momValues{"HLAlookahead": momTime(1), "HLAtimeStamp": momTime(1)}, orders...)
		},
	}
}
