package peer_test

import (
	"errors"

	"github.com/meshrti/meshrti/peer"
)

func init() {
	addSweep("objects", 3000, sweepObjects)
	addSweep("names", 4000, sweepNames)
	addSweep("transfers", 1000, sweepTransfers)
}

func (f *counter) declareThings() *counter {
	f.run.ok(f.PublishObjectClassAttributes(thing, positionAndLabel))
	f.run.ok(f.SubscribeObjectClassAttributes(thing, positionAndLabel))
	return f
}

// registerThings registers s.n objects.
func (f *counter) registerThings() []peer.ObjectInstanceHandle {
	objects := make([]peer.ObjectInstanceHandle, f.run.n)
	for i := range objects {
		objects[i] = must(f.RegisterObjectInstance(f.run.ctx, thing, ""))
	}
	return objects
}

func (f *counter) updateThing(
	o peer.ObjectInstanceHandle, a peer.AttributeHandle, options ...peer.SendOption,
) (peer.RetractionHandle, error) {
	return f.UpdateAttributeValues(f.run.ctx, o, []peer.AttributeValue{{Handle: a}}, options...)
}

func sweepObjects(s *sweepRun) {
	a := s.joinCounter(worldPlus("directed.xml"), "a").declareThings()
	b := s.joinCounter(world, "b").declareThings()

	a.enableAdvisories()
	b.enableAdvisories()
	var objects []peer.ObjectInstanceHandle
	s.step("register", func() {
		objects = a.registerThings()
		b.await(s.n, "DiscoverObjectInstance")
	})
	s.each("look up", func(i int) error {
		return equals(objects[i])(b.GetObjectInstanceHandle(must(b.GetObjectInstanceName(objects[i]))))
	})

	update := func(i int) error { return errOf(a.updateThing(objects[i], label)) }
	s.each("update", update, b.awaits(s.n, "ReflectAttributeValues"))
	s.each("request values", func(i int) error {
		return b.RequestAttributeValueUpdate(objects[i], justLabel, nil)
	}, a.awaits(s.n, "ProvideAttributeValueUpdate"))
	s.once("request the class's values", func() error {
		return b.RequestClassAttributeValueUpdate(thing, justLabel, nil)
	}, a.awaits(s.n, "ProvideAttributeValueUpdate"))
	s.each("change transportation", func(i int) error {
		return a.RequestAttributeTransportationTypeChange(objects[i], justLabel, peer.Reliable)
	}, a.awaits(s.n, "ConfirmAttributeTransportationTypeChange"))

	s.each("query transportation", func(i int) error {
		return b.QueryAttributeTransportationType(objects[i], label)
	}, b.awaits(s.n, "ReportAttributeTransportationType"))
	events := []peer.InteractionClassHandle{event}
	s.ok(b.PublishObjectClassDirectedInteractions(thing, events))
	s.ok(a.SubscribeObjectClassDirectedInteractions(thing, events, byOwnership))
	s.each("direct an interaction", func(i int) error {
		return errOf(b.SendDirectedInteraction(s.ctx, event, objects[i], nil))
	}, a.awaits(s.n, "ReceiveDirectedInteraction"))
	s.each("delete locally", func(i int) error {
		return b.LocalDeleteObjectInstance(objects[i])
	}, b.awaits(s.n, "DiscoverObjectInstance"))

	s.once("unsubscribe", func() error { return b.UnsubscribeObjectClass(thing) }, b.awaits(s.n, "AttributesOutOfScope"))
	b.resetCounts()
	s.once("subscribe", func() error {
		return b.SubscribeObjectClassAttributes(thing, positionAndLabel)
	}, b.awaits(s.n, "AttributesInScope"))

	s.ok(a.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
	s.ok(b.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", KeepLatest: true, Deadline: quietTime}))
	s.each("update with policies", update, b.awaits(s.n, "ReflectAttributeValues"), b.awaits(s.n, "DeadlineMissed"))
	s.enableTimeManagement(a, b)
	s.constantCostSteps(a, b)
	s.ok(b.DisableTimeConstrained())
	s.saveAndRestore()

	var late *counter
	s.step("late join", func() {
		late = s.joinCounter(world, "late").declareThings()
		late.await(s.n, "DiscoverObjectInstance")
	})
	s.each("delete", func(i int) error {
		return errOf(a.DeleteObjectInstance(s.ctx, objects[i]))
	}, b.awaits(s.n, "RemoveObjectInstance"))

	a.registerThings()
	s.once("resign", a.resign, b.awaits(s.n, "RemoveObjectInstance"))
	late.registerThings()
	s.drain()
	s.federates = []*counter{b}
	s.step("lose their owner", func() {
		s.Host(late.Peer).Kill()
		b.await(s.n, "RemoveObjectInstance")
	})
}

func sweepNames(s *sweepRun) {
	a := s.joinCounter(world, "a").declareThings()
	b := s.joinCounter(world, "b").declareThings()
	names := numbered("name", s.n)
	s.each("reserve", func(i int) error {
		return a.ReserveObjectInstanceName(names[i])
	}, a.awaits(s.n, "ObjectInstanceNameReservationSucceeded"))
	s.each("fail to reserve", func(i int) error {
		return b.ReserveObjectInstanceName(names[i])
	}, b.awaits(s.n, "ObjectInstanceNameReservationFailed"))
	s.each("release", func(i int) error { return a.ReleaseObjectInstanceName(names[i]) })

	s.once("reserve all", func() error { return a.ReserveNames(s.ctx, names...) })
	s.once("release all", func() error { return a.ReleaseMultipleObjectInstanceNames(names) })
	objects := make([]peer.ObjectInstanceHandle, s.n)
	s.each("reserve, wait and register", func(i int) error {
		err := a.ReserveNames(s.ctx, names[i])
		objects[i] = must(a.RegisterObjectInstance(s.ctx, thing, names[i]))
		return err
	}, b.awaits(s.n, "DiscoverObjectInstance"))

	s.each("look up", func(i int) error { return equals(objects[i])(b.GetObjectInstanceHandle(names[i])) })
	s.saveAndRestore()
	s.step("late join", func() { s.joinCounter(world, "late").declareThings().await(s.n, "DiscoverObjectInstance") })
	s.once("resign", a.resign, b.awaits(s.n, "RemoveObjectInstance"))
}

func sweepTransfers(s *sweepRun) {
	a := s.joinCounter(world, "a").declareThings()
	b := s.joinCounter(world, "b").declareThings()
	objects := a.registerThings()
	b.await(s.n, "DiscoverObjectInstance")
	acquire := func(i int) error { return b.AttributeOwnershipAcquisition(objects[i], justLabel, nil) }
	s.each("acquire", acquire, a.awaits(s.n, "RequestAttributeOwnershipRelease"))
	s.each("query", func(i int) error {
		return b.QueryAttributeOwnership(objects[i], justLabel)
	}, b.awaits(s.n, "InformAttributeOwnership"))
	s.each("declare another class", func(int) error {
		return errors.Join(b.PublishObjectClassAttributes(vehicle, justFuel), b.UnpublishObjectClass(vehicle))
	})

	s.saveAndRestore()
	s.each("cancel acquisition", func(i int) error {
		return b.CancelAttributeOwnershipAcquisition(objects[i], justLabel)
	}, b.awaits(s.n, "ConfirmAttributeOwnershipAcquisitionCancellation"))
	s.ok(s.repeat(acquire))
	a.await(s.n, "RequestAttributeOwnershipRelease")
	s.each("deny", func(i int) error {
		return a.AttributeOwnershipReleaseDenied(objects[i], justLabel, nil)
	}, b.awaits(s.n, "AttributeOwnershipUnavailable"))

	negotiate := func(i int) error { return a.NegotiatedAttributeOwnershipDivestiture(s.ctx, objects[i], justLabel, nil) }
	s.each("negotiate", negotiate, b.awaits(s.n, "RequestAttributeOwnershipAssumption"))
	var late *counter
	s.step("late join", func() {
		late = s.joinCounter(world, "late").declareThings()
		late.await(s.n, "RequestAttributeOwnershipAssumption")
	})
	s.each("cancel divestiture", func(i int) error {
		return a.CancelNegotiatedAttributeOwnershipDivestiture(objects[i], justLabel)
	})

	s.ok(s.repeat(negotiate))
	s.each("acquire if available", func(i int) error {
		return b.AttributeOwnershipAcquisitionIfAvailable(objects[i], justLabel, nil)
	}, a.awaits(s.n, "RequestDivestitureConfirmation"))
	s.each("confirm", func(i int) error {
		return a.ConfirmDivestiture(objects[i], justLabel, nil)
	}, b.awaits(s.n, "AttributeOwnershipAcquisitionNotification"))

	s.ok(s.repeat(func(i int) error { return late.AttributeOwnershipAcquisition(objects[i], justLabel, nil) }))
	s.once("resign while acquiring", late.resign)
	a.resetCounts()
	s.once("divest by unpublishing", func() error {
		return b.UnpublishObjectClass(thing)
	}, a.awaits(s.n, "RequestAttributeOwnershipAssumption"))

	b.declareThings().resetCounts()
	s.once("divest by resigning", func() error {
		return a.ResignFederationExecution(s.ctx, peer.UnconditionallyDivestAttributes)
	}, b.awaits(s.n, "RequestAttributeOwnershipAssumption"))
	s.ok(s.repeat(func(i int) error { return b.AttributeOwnershipAcquisition(objects[i], justPrivilege, nil) }))
	b.await(s.n, "AttributeOwnershipAcquisitionNotification")
	s.each("delete", func(i int) error { return errOf(b.DeleteObjectInstance(s.ctx, objects[i])) })
}
