package peer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// Handles and times are encoded as the MIM says, and decode to what they were.
func TestMOMEncodings(t *testing.T) {
	r := &rig{t: t}
	r.deeplyEqual(string(peer.EncodeHandle(peer.FederateHandle(258))), "\x00\x00\x00\x04\x00\x00\x01\x02")
	const wideHandle = 1<<40 + 3
	encoded := peer.EncodeHandle(uint64(wideHandle))
	gives(r, peer.ObjectInstanceHandle(wideHandle))(peer.DecodeHandle[peer.ObjectInstanceHandle](encoded))
	decoded := must(peer.DecodeHandles[peer.AttributeHandle](peer.EncodeHandles(attributeSet(fuel, label))))
	r.deeplyEqual(decoded[1], label)
	gives(r, peer.Int(1<<60+1))(peer.DecodeTime(peer.Integer64Time, peer.EncodeTime(peer.Int(1<<60+1))))
	gives(r, peer.Time{})(peer.DecodeTime(peer.Float64Time, peer.EncodeTime(peer.Time{})))
	r.fails(errOf(peer.DecodeHandle[peer.ObjectInstanceHandle](peer.EncodeHandle(label))), encoding.ErrMalformed)
}

// Each federate has an object. Its counters are sent on request, or with the period that a manager has set.
func TestMOMFederateObjects(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		m := r.joinManager("m")
		class, attributes := m.watch("HLAfederate")
		b := r.join("b").declare()

		m.expect("discover HLAfederate HLAfederate1", "discover HLAfederate HLAfederate2", "discover HLAfederate HLAfederate3")
		for _, f := range []*actor{a, m.actor, b} {
			r.deeplyEqual(len(m.valuesOf(f)), len(attributes))
			m.expectValues(
				m.valuesOf(f),
				momValues{
					"HLAfederateName":   momText(f.name),
					"HLAfederateHandle": peer.EncodeHandle(f.handle),
					"HLAtimeRegulating": momNo,
				},
			)
		}

		a.timeManaged(2)
		r.ok(a.AdvanceTo(r.ctx, peer.Float(5)))
		o := a.register(thing, "t")
		a.update(o, label, "x")
		a.send("y")
		r.quiesce(b, m.actor)
		m.expectValues(
			m.valuesOf(a),
			momValues{"HLAtimeRegulating": momYes, "HLAtimeConstrained": momYes, "HLAlogicalTime": momTime(0)},
		)

		r.ok(m.RequestAttributeValueUpdate(must(m.GetObjectInstanceHandle("HLAfederate1")), attributes, nil))
		m.takeCallbacks()
		m.expectValues(m.valuesOf(a), momValues{
			"HLAlogicalTime":                     momTime(5),
			"HLAlookahead":                       momTime(2),
			"HLAupdatesSent":                     momCount(1),
			"HLAinteractionsSent":                momCount(1),
			"HLAobjectInstancesRegistered":       momCount(1),
			"HLAobjectInstancesUpdated":          momCount(1),
			"HLAobjectInstancesThatCanBeDeleted": momCount(1),
		})
		m.expectValues(m.valuesOf(b), momValues{"HLAreflectionsReceived": momCount(0)})

		r.ok(m.RequestClassAttributeValueUpdate(class, attributes, nil))
		m.takeCallbacks()
		m.expectValues(
			m.valuesOf(b),
			momValues{"HLAreflectionsReceived": momCount(1), "HLAobjectInstancesDiscovered": momCount(1), "HLAGALT": momTime(7)},
		)

		m.expectObeyed(b, "HLAsetTiming", momValues{"HLAreportPeriod": momCount(2)})
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, o)))
		b.takeCallbacks()
		m.takeCallbacks()
		m.expectValues(m.valuesOf(b), momValues{"HLAobjectInstancesRemoved": momCount(0)})

		r.Sleep(time.Second)
		m.takeCallbacks()
		m.expectValues(m.valuesOf(b), momValues{"HLAobjectInstancesRemoved": momCount(1)})

		self := must(m.GetObjectInstanceHandle("HLAfederate2"))
		r.fails(errOf(m.DeleteObjectInstance(r.ctx, self)), peer.ErrDeletePrivilegeNotHeld)
		r.ok(m.QueryAttributeOwnership(self, attributes[:1]))
		m.expect("AttributeIsOwnedByRTI HLAfederate2 [HLAfederateHandle]")

		r.ok(a.ResignFederationExecution(r.ctx, peer.NoAction))
		m.expect("remove")
		b.expect()
	})
}

// The federation has an object, which follows its members and its switches.
func TestMOMFederationObject(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		m := r.joinManager("m")
		_, attributes := m.watch("HLAfederation")
		m.expect("discover HLAfederation HLAfederation")
		values := m.objects["HLAfederation"]
		r.deeplyEqual(len(values), len(attributes))
		m.expectValues(
			values,
			momValues{
				"HLAfederationName":         momText("world"),
				"HLAtimeImplementationName": momText("HLAfloat64Time"),
				"HLAautoProvide":            momNo,
			},
		)

		fddText := must(encoding.UnicodeString.Decode(values["HLAcurrentFDD"]))
		fddModule := must(omt.Read("fdd", []byte(fddText)))
		fdd := must(omt.Standard().Merge(fddModule))
		r.deeplyEqual(must(fdd.ObjectClass("Vehicle")).Handle, vehicle)

		m.expectObeyed(nil, "HLAfederation.HLAadjust.HLAsetSwitches", momValues{"HLAautoProvide": momYes})
		gives(r, true)(a.GetAutoProvideSwitch())
		r.ok(a.Close())
		b := r.join("b")
		gives(r, true)(b.GetAutoProvideSwitch())
		m.expect()
		m.expectValues(
			values,
			momValues{
				"HLAfederatesInFederation": peer.EncodeHandles([]peer.FederateHandle{m.handle, b.handle}),
				"HLAautoProvide":           momYes,
			},
		)
	})
}

func TestMOMIsSilentWithoutSubscribers(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		m := r.joinManager("m")
		sent := func() uint64 {
			r.quiesce(m.actor)
			before := a.Status().Counters.BytesSent
			r.Sleep(time.Minute)
			return a.Status().Counters.BytesSent - before
		}

		class, _ := m.watch("HLAfederate")
		r.quiesce(m.actor)

		r.ok(m.UnsubscribeObjectClass(class))
		idle := sent() // the link's own upkeep
		m.expectObeyed(a, "HLAsetTiming", momValues{"HLAreportPeriod": momCount(1)})

		unwatched := sent()
		m.watch("HLAfederate")
		watched := sent()
		if unwatched > idle+idle/20 || watched < idle+idle/2 {
			t.Errorf("in a minute it sent %d bytes with no period, %d with one, and %d with a subscriber too",
				idle, unwatched, watched)
		}
	})
}

func TestMOMReportsFederateLost(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").timeManaged(1)
		b := r.join("b")
		m := r.joinManager("m")
		n := r.joinManager("n")
		r.ok(a.AdvanceTo(r.ctx, peer.Float(3)))
		r.ok(b.Close())
		r.quiesce()

		a.simHost().Kill()
		r.Sleep(time.Minute)
		for _, survivor := range []*manager{m, n} {
			survivor.expectReports(survivor.takeReports(), momReport{"HLAreportFederateLost", momValues{
				"HLAfederate": peer.EncodeHandle(a.handle), "HLAfederateName": momText("a"), "HLAtimeStamp": momTime(4),
			}})
		}
	})
}

// Exceptions and calls are reported while their switches are on, to the subscribers or to the log.
func TestMOMReportsCalls(t *testing.T) {
	scenario(t, func(r *rig) {
		var log strings.Builder
		a := r.join("a", loggingTo(&log))
		m := r.joinManager("m")

		r.fails(m.SetServiceReportingSwitch(true), peer.ErrReportServiceInvocationsAreSubscribed)
		m.expectObeyed(a, "HLAsetExceptionReporting", momValues{"HLAreportingState": momYes})
		gives(r, true)(a.GetExceptionReportingSwitch())

		err := a.DisableTimeRegulation()
		exception := momText("TimeRegulationIsNotEnabled: " + err.Error())
		m.expectReports(
			m.takeReports(),
			momReport{"HLAreportException", momValues{"HLAservice": momText("disableTimeRegulation"), "HLAexception": exception}},
		)

		r.ok(a.SetExceptionReportingSwitch(false))
		m.expectObeyed(a, "HLAsetServiceReporting", momValues{"HLAreportingState": momYes})
		gives(r, true)(a.GetServiceReportingSwitch())

		r.fails(a.DisableTimeRegulation(), peer.ErrTimeRegulationIsNotEnabled)
		invocation := func(serial int32, service string, group peer.ServiceGroup, success []byte) momReport {
			return momReport{"HLAreportServiceInvocation", momValues{
				"HLAfederate": peer.EncodeHandle(a.handle), "HLAserialNumber": momCount(serial), "HLAservice": momText(service),
				"HLAserviceType": {0, byte(group)}, "HLAsuccessIndicator": success,
			}}
		}
		m.expectReports(
			m.takeReports(),
			invocation(0, "getServiceReportingSwitch", peer.SupportServices, momYes),
			invocation(1, "disableTimeRegulation", peer.TimeManagement, momNo),
		)

		// A region picks one federate's calls of one group.
		reports := must(m.GetInteractionClassHandle("HLAreportServiceInvocation"))
		point := func(dimension string, at uint64) peer.Range {
			return peer.Range{Dimension: must(m.GetDimensionHandle(dimension)), Lower: at, Upper: at + 1}
		}
		ofFederate := point("HLAfederate", must(m.NormalizeFederateHandle(a.handle)))
		ofGroup := point("HLAserviceGroup", must(m.NormalizeServiceGroup(peer.DeclarationManagement)))
		region := must(m.NewRegion(ofFederate, ofGroup))
		r.ok(m.UnsubscribeInteractionClass(reports))
		r.ok(m.SubscribeInteractionClassWithRegions(reports, []peer.RegionHandle{region}))
		r.quiesce()
		r.ok(errOf(a.QueryLogicalTime()))
		r.ok(a.PublishInteractionClass(note))
		m.expectReports(m.takeReports(), invocation(3, "publishInteractionClass", peer.DeclarationManagement, momYes))

		r.ok(a.SetSendServiceReportsToFileSwitch(true))
		gives(r, true)(a.GetSendServiceReportsToFileSwitch())
		r.fails(a.SubscribeInteractionClass(reports), peer.ErrFederateServiceInvocationsAreBeingReportedViaMOM)
		m.expectReports(m.takeReports())
		r.deeplyEqual(strings.Contains(log.String(), "service=subscribeInteractionClass"), true)

		r.ok(a.Close())
		r.fails(a.SetExceptionReportingSwitch(true), peer.ErrNotConnected)
		r.fails(a.SetSendServiceReportsToFileSwitch(true), peer.ErrNotConnected)
	})
}

// Each request of the MOM is answered by its reports.
func TestMOMRequests(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinDirected("a")
		b := r.joinDirected("b")
		m := r.joinManager("m")
		events := []peer.InteractionClassHandle{event}
		r.ok(a.PublishObjectClassDirectedInteractions(thing, events))
		r.ok(b.SubscribeObjectClassDirectedInteractions(thing, events, universally))
		r.ok(b.SubscribeObjectClassAttributes(thing, attributeSet(noise), peer.Passive(), peer.UpdateRate("Slow")))
		o := a.register(thing, "t")
		r.quiesce(b)

		a.update(o, label, "1")
		a.update(o, label, "2")
		a.send("x")
		r.ok(errOf(a.SendDirectedInteraction(r.ctx, event, o, nil)))
		r.ok(a.RegisterFederationSynchronizationPoint("go", nil, a.handle, b.handle))
		r.quiesce(a, b)
		r.ok(a.SynchronizationPointAchieved("go", successfully))

		class := peer.EncodeHandle(thing)
		directed := momValues{"HLAnumberOfClasses": momCount(1), "HLAinteractionClassList": peer.EncodeHandles(events)}
		owned := peer.EncodeHandles(attributeSet(peer.PrivilegeToDelete, position, label, noise))
		m.expectReports(m.order(a, "HLArequestPublications", nil),
			momReport{
				"HLAreportInteractionPublication",
				momValues{"HLAinteractionClassList": peer.EncodeHandles([]peer.InteractionClassHandle{event, note})},
			},
			momReport{"HLAreportObjectClassPublication", momValues{"HLAobjectClass": class, "HLAattributeList": owned}},
			momReport{"HLAreportDirectedInteractionPublication", directed})
		m.expectReports(m.order(b, "HLArequestSubscriptions", nil),
			momReport{
				"HLAreportInteractionSubscription",
				momValues{"HLAinteractionClassList": momPairs(uint32(event), 1, uint32(note), 1)},
			},
			momReport{
				"HLAreportObjectClassSubscription",
				momValues{"HLAactive": momNo, "HLAmaxUpdateRate": momText("Slow"), "HLAnumberOfClasses": momCount(2)},
			},
			momReport{
				"HLAreportObjectClassSubscription",
				momValues{"HLAactive": momYes, "HLAattributeList": peer.EncodeHandles(positionAndLabel)},
			},
			momReport{"HLAreportDirectedInteractionSubscription", directed})

		for _, c := range []struct {
			about *actor
			name  string
		}{{about: a, name: "ThatCanBeDeleted"}, {about: a, name: "Updated"}, {about: b, name: "Reflected"}} {
			m.expectReports(m.order(c.about, "HLArequestObjectInstances"+c.name, nil),
				momReport{"HLAreportObjectInstances" + c.name, momValues{"HLAobjectInstanceCounts": momPairs(uint32(thing), 1)}})
		}

		twoUpdates := momPairs(uint32(thing), 2)
		oneEvent := momPairs(uint32(event), 1)
		for _, c := range []struct {
			about           *actor
			name, parameter string
			want            []byte
		}{
			{about: a, name: "UpdatesSent", parameter: "HLAupdateCounts", want: twoUpdates},
			{about: b, name: "ReflectionsReceived", parameter: "HLAreflectCounts", want: twoUpdates},
			{about: a, name: "InteractionsSent", parameter: "HLAinteractionCounts", want: oneEvent},
			{about: b, name: "InteractionsReceived", parameter: "HLAinteractionCounts", want: oneEvent},
			{about: a, name: "DirectedInteractionsSent", parameter: "HLAinteractionCounts", want: oneEvent},
			{about: b, name: "DirectedInteractionsReceived", parameter: "HLAinteractionCounts", want: oneEvent},
		} {
			m.expectReports(m.order(c.about, "HLArequest"+c.name, nil),
				momReport{"HLAreport" + c.name, momValues{c.parameter: c.want}},
				momReport{"HLAreport" + c.name, momValues{c.parameter: momPairs()}})
		}
		m.expectReports(m.order(a, "HLArequestObjectInstanceInformation", momValues{"HLAobjectInstance": peer.EncodeHandle(o)}),
			momReport{
				"HLAreportObjectInstanceInformation",
				momValues{"HLAownedInstanceAttributeList": owned, "HLAknownClass": class},
			})

		for _, root := range []string{"HLAfederate", "HLAfederation"} {
			m.expectReports(m.order(a, root+".HLArequest.HLArequestFOMmoduleData", momValues{"HLAFOMmoduleIndicator": momCount(0)}),
				momReport{"HLAreportFOMmoduleData", momValues{"HLAFOMmoduleData": momText(string(worldModule.Source))}})
		}
		m.expectReports(
			m.order(nil, "HLArequestMIMdata", nil),
			momReport{"HLAreportMIMdata", momValues{"HLAMIMdata": momText(omt.Standard().XML())}},
		)
		m.expectReports(m.order(nil, "HLArequestSynchronizationPoints", nil),
			momReport{"HLAreportSynchronizationPoints", momValues{"HLAsyncPoints": slices.Concat(momCount(1), momText("go"))}})
		m.expectReports(m.order(nil, "HLArequestSynchronizationPointStatus", momValues{"HLAsyncPointName": momText("go")}),
			momReport{
				"HLAreportSynchronizationPointStatus",
				momValues{"HLAsyncPointFederates": momPairs(uint32(a.handle), 3, uint32(b.handle), 2)},
			})
		m.expectObeyed(b, "HLAsynchronizationPointAchieved", momValues{"HLAlabel": momText("go")})
		a.expect("FederationSynchronized go []")
	})
}

func TestMOMRefusesBadOrders(t *testing.T) {
	simulate(t, 1, lossy, func(r *rig) {
		a := r.join("a")
		m := r.joinManager("m")
		expectRefused := func(about *actor, order string, given momValues, cause string, parameterError []byte) {
			t.Helper()
			got := m.order(about, order, given)
			m.expectReports(got, momReport{"HLAreportMOMexception", momValues{"HLAparameterError": parameterError}})
			text := must(encoding.UnicodeString.Decode(got[0].values["HLAexception"]))
			if !strings.Contains(text, cause) {
				t.Errorf("%q does not say %q", text, cause)
			}
		}
		expectRefused(&actor{handle: 99}, "HLAenableTimeConstrained", nil, "FederateHandleNotKnown", momYes)
		expectRefused(a, "HLAdisableTimeConstrained", nil, "TimeConstrainedIsNotEnabled", momNo)
		expectRefused(a, "HLAenableTimeRegulation", momValues{"HLAlookahead": {1, 2}}, "HLAlookahead", momYes)
		expectRefused(a, "HLAresignFederationExecution", momValues{"HLAresignAction": momCount(262)}, "not from 1 to 6", momYes)
		expectRefused(
			a,
			"HLAfederate.HLAadjust.HLAsetSwitches",
			momValues{"HLAserviceReporting": momYes, "HLAattributeScopeAdvisory": {1}},
			"HLAattributeScopeAdvisory",
			momYes,
		)
		gives(r, false)(a.GetServiceReportingSwitch())
		a.expect()
	})
}

// A manager can call each service of time management for another federate.
func TestMOMTimeServices(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		m := r.joinManager("m")

		m.expectObeyed(a, "HLAenableTimeRegulation", momValues{"HLAlookahead": momTime(1)})
		a.expect("TimeRegulationEnabled 0")
		m.expectObeyed(a, "HLAenableTimeConstrained", nil)
		a.expect("TimeConstrainedEnabled 0")
		m.expectObeyed(a, "HLAmodifyLookahead", momValues{"HLAlookahead": momTime(2)})

		for i, name := range []string{
			"HLAtimeAdvanceRequest",
			"HLAtimeAdvanceRequestAvailable",
			"HLAnextMessageRequest",
			"HLAnextMessageRequestAvailable",
		} {
			m.expectObeyed(a, name, momValues{"HLAtimeStamp": momTime(float64(i + 1))})
			a.expect(fmt.Sprint("TimeAdvanceGrant ", i+1))
		}
		m.expectObeyed(a, "HLAflushQueueRequest", momValues{"HLAtimeStamp": momTime(5)})
		a.expect("FlushQueueGrant 5 5")
		gives(r, peer.Float(7))(m.QueryGALT())

		for _, name := range []string{
			"HLAenableAsynchronousDelivery",
			"HLAdisableAsynchronousDelivery",
			"HLAdisableTimeConstrained",
			"HLAdisableTimeRegulation",
		} {
			m.expectObeyed(a, name, nil)
		}
		r.deeplyEqual(a.Status().Regulating || a.Status().Constrained, false)
	})
}

// A manager can call the services on declarations, objects and ownership for another federate.
func TestMOMObjectServices(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.joinDirected("a")
		b := r.join("b")
		m := r.joinManager("m")

		r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
		o := a.register(thing, "t")
		given := momValues{
			"HLAobjectClass": peer.EncodeHandle(thing), "HLAobjectInstance": peer.EncodeHandle(o), "HLAactive": momYes,
			"HLAattributeList":        peer.EncodeHandles(justLabel),
			"HLAattribute":            peer.EncodeHandle(label),
			"HLAattributeState":       momYes,
			"HLAinteractionClass":     peer.EncodeHandle(event),
			"HLAinteractionClassList": peer.EncodeHandles([]peer.InteractionClassHandle{event}),
			"HLAtransportation":       momText("HLAbestEffort"),
			"HLAsendOrder":            momCount(1),
			"HLAtag":                  encoding.OpaqueData.Encode([]byte("bye")),
		}

		obey := func(f *actor, names ...string) {
			t.Helper()
			for _, name := range names {
				m.expectObeyed(f, "HLA"+name, given)
			}
			f.takeCallbacks()
		}

		obey(b, "subscribeObjectClassAttributes", "subscribeInteractionClass")
		obey(
			a,
			"changeAttributeOrderType",
			"requestAttributeTransportationTypeChange",
			"requestInteractionTransportationTypeChange",
		)

		a.update(o, label, "x", at(5))
		b.expect("reflect t Label=x @5")
		b.expectSentBy(peer.BestEffort, peer.TimeStamp)

		given["HLAsendOrder"] = momCount(0)
		obey(a, "changeInteractionOrderType", "subscribeObjectClassDirectedInteractions")
		a.send("y", at(5))
		b.expect("receive Event Text=y @5")
		b.expectSentBy(peer.BestEffort, peer.Receive)

		obey(b, "publishInteractionClass", "publishObjectClassDirectedInteractions", "unsubscribeInteractionClass")
		a.send("unheard")
		b.send("z")
		r.ok(errOf(b.SendDirectedInteraction(r.ctx, event, o, nil)))
		a.expect("receive Event Text=z", "at t", "receive Event")

		obey(a, "unsubscribeObjectClassDirectedInteractions")
		r.ok(errOf(b.SendDirectedInteraction(r.ctx, event, o, nil)))
		a.expect()
		m.expectObeyed(b, "HLAlocalDeleteObjectInstance", given)
		b.expect("discover Thing t")

		obey(a, "unconditionalAttributeOwnershipDivestiture")
		obey(b, "publishObjectClassAttributes", "modifyAttributeState")
		gives(r, true)(b.IsAttributeOwnedByFederate(o, label))

		given["HLAattributeState"] = momNo
		obey(b, "modifyAttributeState")
		gives(r, false)(b.IsAttributeOwnedByFederate(o, label))

		obey(
			b,
			"unpublishInteractionClass",
			"unpublishObjectClassDirectedInteractions",
			"unpublishObjectClassAttributes",
			"unsubscribeObjectClassAttributes",
		)

		r.fails(errOf(b.SendInteraction(r.ctx, event, nil)), peer.ErrInteractionClassNotPublished)
		r.fails(errOf(b.SendDirectedInteraction(r.ctx, event, o, nil)), peer.ErrInteractionClassNotPublished)
		r.fails(b.AttributeOwnershipAcquisition(o, justLabel, nil), peer.ErrAttributeNotPublished)
		a.register(thing, "unseen")
		obey(a, "deleteObjectInstance")
		b.expect("remove #bye")
	})
}

func TestMOMResignsAFederate(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		m := r.joinManager("m")

		m.expectObeyed(
			b,
			"HLAfederate.HLAadjust.HLAsetSwitches",
			momValues{"HLAattributeRelevanceAdvisory": momYes, "HLAautomaticResignAction": momCount(2)},
		)
		gives(r, true)(b.GetAttributeRelevanceAdvisorySwitch())
		gives(r, peer.DeleteObjects)(b.GetAutomaticResignDirective())

		a.register(thing, "t")
		r.quiesce(b)
		m.expectObeyed(a, "HLAresignFederationExecution", momValues{"HLAresignAction": momCount(2)})
		b.expect("remove")
		a.expect(`FederateResigned "m" resigned it through the MOM`)

		err := a.PublishInteractionClass(note)
		r.fails(err, peer.ErrFederateNotExecutionMember)
		r.deeplyEqual(errors.Is(err, peer.ErrNotConnected), false)
		r.ok(errOf(a.JoinFederationExecution(r.ctx, "world", peer.Federate{Name: "a"})))
	})
}

// A manager can answer a save and a restore for another federate, and the MOM's objects are restored too.
func TestMOMThroughSaveAndRestore(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := r.t.TempDir()
		inDir := savingIn(dir)
		a := r.join("a", inDir).declare()
		m := r.joinManager("m", inDir)

		m.watch("HLAfederation")
		m.watch("HLAfederate")
		m.expectObeyed(a, "HLAsetTiming", momValues{"HLAreportPeriod": momCount(1)})

		o := a.register(thing, "t")
		a.update(o, label, "x")
		r.ok(m.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.quiesce(a)

		// A federate that has been told of a save can send nothing, so the orders go first.
		succeeded := momValues{"HLAsuccessIndicator": momYes}
		m.sendOrder(a, "HLAfederateSaveBegun", nil)
		m.sendOrder(a, "HLAfederateSaveComplete", succeeded)
		m.expect("InitiateFederateSave noon none")

		m.answerSave()
		r.Sleep(time.Second)
		a.expect("FederationSaved")
		m.expect("FederationSaved")
		m.expectValues(m.objects["HLAfederation"], momValues{"HLAlastSaveName": momText("noon")})

		r.ok(a.Close())
		r.ok(m.Close())

		// In a new execution the two have each other's handles, until the restore.
		m = r.joinManager("m", inDir)
		a = r.join("a", inDir)
		r.ok(a.RequestFederationRestore("noon"))
		r.quiesce(a)
		m.expectObeyed(a, "HLAfederateRestoreComplete", succeeded)

		r.ok(m.FederateRestoreComplete())
		r.Sleep(time.Second)
		a.expect("FederationRestored")
		m.expect("FederationRestored")
		m.expectValues(m.objects["HLAfederate1"], momValues{
			"HLAfederateName":           momText("a"),
			"HLAfederateState":          momCount(1),
			"HLAupdatesSent":            momCount(1),
			"HLAobjectInstancesUpdated": momCount(1),
		})

		r.join("late")
		m.expect("discover HLAfederate HLAfederate3")
	})
}

func TestMOMOrderReachesAFederateThatIsStillJoining(t *testing.T) {
	for seed := range uint64(20) {
		simulate(t, seed, testnet.Faults{Loss: 0.2, Delay: 50 * time.Microsecond}, func(r *rig) {
			m := r.joinManager("m")
			b := r.connect("b")
			r.join("a")
			r.concurrently(func() {
				r.ok(errOf(b.CreateAndJoin(r.ctx, world, peer.Federate{Name: "b"})))
			}, func() {
				r.ok(m.WaitForFederates(r.ctx, 3))
				m.sendOrder(&actor{handle: must(m.GetFederateHandle("b"))}, "HLAenableTimeConstrained", nil)
			})
			r.Sleep(5 * time.Second)
			b.expect("TimeConstrainedEnabled 0")
		})
	}
}
