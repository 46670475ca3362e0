package peer_test

import (
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer"
)

func init() {
	addSweep("object classes", 1000, sweepObjectClasses)
	addSweep("interaction classes", 1000, sweepInteractionClasses)
	addSweep("attributes", 1000, sweepAttributes)
	addSweep("attributes, one per call", 500, sweepSingleAttributes)
	addSweep("parameters", 2000, sweepParameters)
}

// enableAdvisories turns on every advisory, which is the costliest way to declare.
func (f *counter) enableAdvisories() {
	f.run.ok(f.SetObjectClassRelevanceAdvisorySwitch(true))
	f.run.ok(f.SetInteractionRelevanceAdvisorySwitch(true))
	f.run.ok(f.SetAttributeRelevanceAdvisorySwitch(true))
	f.run.ok(f.SetAttributeScopeAdvisorySwitch(true))
}

func sweepObjectClasses(s *sweepRun) {
	names := numbered("Class", s.n)
	federation := worldWith(moduleOf("classes", repeated(objectClassXML, names), ""))
	a, b := s.createAndJoinStep(federation)
	a.enableAdvisories()
	classes := make([]peer.ObjectClassHandle, s.n)
	attributes := make([][]peer.AttributeHandle, s.n)
	objects := make([]peer.ObjectInstanceHandle, s.n)
	s.each("look up", func(i int) (err error) {
		classes[i], attributes[i], err = a.ObjectClass(names[i], "Value")
		return errors.Join(err, equals("HLAobjectRoot."+names[i])(a.GetObjectClassName(classes[i])))
	})

	s.each("publish", func(i int) error { return a.PublishObjectClassAttributes(classes[i], attributes[i]) })
	s.each("subscribe", func(i int) error {
		return b.SubscribeObjectClassAttributes(classes[i], attributes[i])
	}, a.awaits(s.n, "StartRegistrationForObjectClass"))
	s.each("register", func(i int) (err error) {
		objects[i], err = a.RegisterObjectInstance(s.ctx, classes[i], "")
		return err
	}, b.awaits(s.n, "DiscoverObjectInstance"))

	update := func(i int) error {
		return errOf(a.UpdateAttributeValues(s.ctx, objects[i], []peer.AttributeValue{{Handle: attributes[i][0]}}))
	}
	s.each("update", update, b.awaits(s.n, "ReflectAttributeValues"))
	s.each("request values", func(i int) error {
		return b.RequestClassAttributeValueUpdate(classes[i], attributes[i], nil)
	}, a.awaits(s.n, "ProvideAttributeValueUpdate"))
	s.each("change defaults", func(i int) error {
		return a.ChangeDefaultAttributeOrderType(classes[i], attributes[i], peer.Receive)
	})

	askSubscriptions := a.momRequest("HLArequestSubscriptions", "HLAreportObjectClassSubscription", "HLAfederate")
	s.once("ask the MOM", func() error {
		return askSubscriptions(peer.EncodeHandle(b.handle))
	}, a.awaits(s.n, "ReceiveInteraction"))
	s.enableTimeManagement(a, b)
	s.constantCostSteps(a, b)
	s.ok(b.DisableTimeConstrained())
	s.saveAndRestore()

	var late *counter
	s.step("late join", func() { late = s.joinCounter(federation, "late") })
	s.once("resign", late.resign)
	s.each("unsubscribe", func(i int) error {
		return b.UnsubscribeObjectClass(classes[i])
	}, a.awaits(s.n, "StopRegistrationForObjectClass"))
	s.each("unpublish", func(i int) error {
		return errors.Join(
			a.UnpublishObjectClass(classes[i]),
			equals(false)(a.IsAttributeOwnedByFederate(objects[i], attributes[i][0])),
		)
	})
}

func sweepInteractionClasses(s *sweepRun) {
	names := numbered("Class", s.n)
	federation := worldPlus("directed.xml")
	text := "<interactionClass><name>Event</name>" + repeated(interactionXML, names) + "</interactionClass>"
	federation.Modules = append(federation.Modules, moduleOf("classes", "", text))
	a, b := s.createAndJoinStep(federation)
	a.enableAdvisories()
	classes := make([]peer.InteractionClassHandle, s.n)
	s.each("look up", func(i int) (err error) {
		classes[i], err = a.GetInteractionClassHandle(names[i])
		return errors.Join(err, equals("HLAinteractionRoot.Event."+names[i])(a.GetInteractionClassName(classes[i])))
	})

	s.each("publish", func(i int) error { return a.PublishInteractionClass(classes[i]) })
	s.each("subscribe", func(i int) error { return b.SubscribeInteractionClass(classes[i]) }, a.awaits(s.n, "TurnInteractionsOn"))
	s.each("send", func(i int) error {
		return errOf(a.SendInteraction(s.ctx, classes[i], nil))
	}, b.awaits(s.n, "ReceiveInteraction"))
	s.each("change transportation", func(i int) error {
		return a.RequestInteractionTransportationTypeChange(classes[i], peer.Reliable)
	}, a.awaits(s.n, "ConfirmInteractionTransportationTypeChange"))
	s.each("query transportation", func(i int) error {
		return b.QueryInteractionTransportationType(a.handle, classes[i])
	}, b.awaits(s.n, "ReportInteractionTransportationType"))

	s.saveAndRestore()
	s.each("unsubscribe", func(i int) error {
		return b.UnsubscribeInteractionClass(classes[i])
	}, a.awaits(s.n, "TurnInteractionsOff"))
	s.each("unpublish", func(i int) error { return a.UnpublishInteractionClass(classes[i]) })

	target := must(a.declareThings().RegisterObjectInstance(s.ctx, thing, ""))
	b.declareThings().await(1, "DiscoverObjectInstance")
	s.each("publish as directed", func(i int) error { return a.PublishObjectClassDirectedInteractions(thing, classes[i:i+1]) })
	s.each("subscribe as directed", func(i int) error {
		return b.SubscribeObjectClassDirectedInteractions(thing, classes[i:i+1], universally)
	})
	s.each("send as directed", func(i int) error {
		return errOf(a.SendDirectedInteraction(s.ctx, classes[i], target, nil))
	}, b.awaits(s.n, "ReceiveDirectedInteraction"))
	s.once("undeclare all directed", func() error {
		return errors.Join(
			a.UnpublishObjectClassDirectedInteractions(thing, classes),
			b.UnsubscribeObjectClassDirectedInteractions(thing, classes),
		)
	})
}

// wideClass is an object class with s.n attributes, in a federation of two.
type wideClass struct {
	a, b       *counter
	federation peer.Federation
	names      []string
	handle     peer.ObjectClassHandle
	all        []peer.AttributeHandle
}

func newWideClass(s *sweepRun) *wideClass {
	c := &wideClass{names: numbered("Attribute", s.n), all: make([]peer.AttributeHandle, s.n)}
	c.federation = worldWith(moduleOf(
		"wide",
		"<objectClass><name>Wide</name>"+repeated(attributeXML, c.names)+"</objectClass>",
		"",
	))

	c.a, c.b = s.createAndJoinStep(c.federation)
	c.a.enableAdvisories()
	c.b.enableAdvisories()
	c.handle = must(c.a.GetObjectClassHandle("Wide"))
	s.each("look up", func(i int) (err error) {
		c.all[i], err = c.a.GetAttributeHandle(c.handle, c.names[i])
		return errors.Join(err, equals(c.names[i])(c.a.GetAttributeName(c.handle, c.all[i])))
	})
	return c
}

func sweepAttributes(s *sweepRun) {
	c := newWideClass(s)
	a := c.a
	b := c.b
	class := c.handle
	all := c.all
	s.once("publish", func() error {
		return errors.Join(a.PublishObjectClassAttributes(class, all), b.PublishObjectClassAttributes(class, all))
	})
	s.once("subscribe", func() error {
		return b.SubscribeObjectClassAttributes(class, all)
	}, a.awaits(1, "StartRegistrationForObjectClass"))

	var o peer.ObjectInstanceHandle
	s.once("register", func() (err error) {
		o, err = a.RegisterObjectInstance(s.ctx, class, "")
		return err
	}, b.awaits(1, "AttributesInScope"), a.awaits(1, "TurnUpdatesOnForObjectInstance"))

	values := make([]peer.AttributeValue, s.n)
	for i, h := range all {
		values[i].Handle = h
	}
	update := func() error { return errOf(a.UpdateAttributeValues(s.ctx, o, values)) }
	s.once("update", update, b.awaits(1, "ReflectAttributeValues"))
	s.once("request values", func() error {
		return b.RequestAttributeValueUpdate(o, all, nil)
	}, a.awaits(1, "ProvideAttributeValueUpdate"))
	s.once("change order and transportation", func() error {
		return errors.Join(
			a.ChangeAttributeOrderType(o, all, peer.Receive),
			a.RequestAttributeTransportationTypeChange(o, all, peer.Reliable),
		)
	}, a.awaits(1, "ConfirmAttributeTransportationTypeChange"))

	s.once("query ownership", func() error { return b.QueryAttributeOwnership(o, all) }, b.awaits(1, "InformAttributeOwnership"))
	s.once("acquire", func() error {
		return b.AttributeOwnershipAcquisition(o, all, nil)
	}, a.awaits(1, "RequestAttributeOwnershipRelease"))
	s.saveAndRestore()
	s.once("cancel acquisition", func() error {
		return b.CancelAttributeOwnershipAcquisition(o, all)
	}, b.awaits(1, "ConfirmAttributeOwnershipAcquisitionCancellation"))
	s.once("divest", func() error {
		return a.UnconditionalAttributeOwnershipDivestiture(s.ctx, o, all, nil)
	}, b.awaits(1, "RequestAttributeOwnershipAssumption"))

	s.once("acquire if available", func() error {
		return a.AttributeOwnershipAcquisitionIfAvailable(o, all, nil)
	}, a.awaits(1, "AttributeOwnershipAcquisitionNotification"))
	s.ok(a.SetPolicies(peer.Policy{Class: "Wide", LastValues: true}))
	s.ok(b.SetPolicies(peer.Policy{Class: "Wide", KeepLatest: true, Deadline: quietTime}))
	s.once("update with policies", update, b.awaits(1, "ReflectAttributeValues"), b.awaits(1, "DeadlineMissed"))

	var late *counter
	s.step("late join", func() {
		late = s.joinCounter(c.federation, "late")
		s.ok(late.SubscribeObjectClassAttributes(class, all))
		late.await(1, "DiscoverObjectInstance")
	})

	askSubscriptions := a.momRequest("HLArequestSubscriptions", "HLAreportObjectClassSubscription", "HLAfederate")
	s.once("ask the MOM", func() error { return askSubscriptions(peer.EncodeHandle(b.handle)) }, a.awaits(1, "ReceiveInteraction"))
	s.once("unsubscribe", func() error { return late.UnsubscribeObjectClass(class) })
	s.once("unpublish", func() error { return a.UnpublishObjectClass(class) }, b.awaits(1, "RequestAttributeOwnershipAssumption"))
	s.ok(b.AttributeOwnershipAcquisition(o, all, nil))
	b.await(1, "AttributeOwnershipAcquisitionNotification")
	s.ok(a.PublishObjectClassAttributes(class, all))
	a.resetCounts()
	s.once("resign", b.resign, a.awaits(1, "RequestAttributeOwnershipAssumption"))

	s.ok(a.ChangeDefaultAttributeOrderType(class, all, peer.Receive))
	s.ok(a.PublishObjectClassAttributes(class, justPrivilege))
	o = must(a.RegisterObjectInstance(s.ctx, class, ""))
	s.once("delete", func() error { return errOf(a.DeleteObjectInstance(s.ctx, o)) })
}

func sweepSingleAttributes(s *sweepRun) {
	c := newWideClass(s)
	a := c.a
	b := c.b
	class := c.handle
	one := func(i int) []peer.AttributeHandle { return c.all[i : i+1] }
	s.each("publish", func(i int) error {
		return errors.Join(a.PublishObjectClassAttributes(class, one(i)), b.PublishObjectClassAttributes(class, one(i)))
	})

	o := must(a.RegisterObjectInstance(s.ctx, class, ""))
	s.each("subscribe", func(i int) error {
		return b.SubscribeObjectClassAttributes(class, one(i))
	}, b.awaits(s.n, "AttributesInScope"))
	s.each("update", func(i int) error {
		return errOf(a.UpdateAttributeValues(s.ctx, o, []peer.AttributeValue{{Handle: c.all[i]}}))
	}, b.awaits(s.n, "ReflectAttributeValues"))
	s.each("change order", func(i int) error { return a.ChangeAttributeOrderType(o, one(i), peer.Receive) })
	s.each("query ownership", func(i int) error {
		return b.QueryAttributeOwnership(o, one(i))
	}, b.awaits(s.n, "InformAttributeOwnership"))

	s.each("acquire", func(i int) error {
		return b.AttributeOwnershipAcquisition(o, one(i), nil)
	}, a.awaits(s.n, "RequestAttributeOwnershipRelease"))
	s.each("divest if wanted", func(i int) error {
		return errOf(a.AttributeOwnershipDivestitureIfWanted(o, one(i), nil))
	}, b.awaits(s.n, "AttributeOwnershipAcquisitionNotification"))
	s.each("unsubscribe", func(i int) error { return b.UnsubscribeObjectClassAttributes(class, one(i)) })
	s.each("unpublish", func(i int) error {
		return b.UnpublishObjectClassAttributes(class, one(i))
	}, a.awaits(s.n, "RequestAttributeOwnershipAssumption"))
}

func sweepParameters(s *sweepRun) {
	names := numbered("Parameter", s.n)
	text := fmt.Sprintf("<interactionClass><name>Wide</name>%s%s</interactionClass>", reliableXML, repeated(parameterXML, names))
	a, b := s.createAndJoinStep(worldWith(moduleOf("wide", "", text)))
	class := must(a.GetInteractionClassHandle("Wide"))
	values := make([]peer.ParameterValue, s.n)
	s.each("look up", func(i int) (err error) {
		values[i].Handle, err = a.GetParameterHandle(class, names[i])
		return errors.Join(err, equals(names[i])(a.GetParameterName(class, values[i].Handle)))
	})

	s.ok(a.PublishInteractionClass(class))
	s.ok(b.SubscribeInteractionClass(class))
	s.once("send all", func() error { return errOf(a.SendInteraction(s.ctx, class, values)) }, b.awaits(1, "ReceiveInteraction"))
	s.each("send one per call", func(i int) error {
		return errOf(a.SendInteraction(s.ctx, class, values[i:i+1]))
	}, b.awaits(s.n, "ReceiveInteraction"))
}
