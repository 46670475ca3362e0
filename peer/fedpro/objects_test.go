package fedpro_test

import "github.com/meshrti/meshrti/peer/fedpro/internal/message"

// These are more scenes of TestEveryKind.

func declarations(r *rig) {
	a, b := r.pair()
	a.call(message.SetObjectClassRelevanceAdvisorySwitch, yes)
	a.call(message.SetInteractionRelevanceAdvisorySwitch, yes)
	a.call(message.SetAttributeRelevanceAdvisorySwitch, yes)
	a.call(message.PublishObjectClassAttributes, a.thing, a.sizes)
	a.call(message.PublishInteractionClass, a.poke)
	object := a.call(message.RegisterObjectInstance, a.thing)
	slow := text("Slow")

	b.call(message.SubscribeObjectClassAttributes, b.thing, b.sizes)
	a.hears(message.StartRegistrationForObjectClass, a.thing)
	a.hears(message.TurnUpdatesOnForObjectInstance, object, a.sizes)
	b.call(message.SubscribeObjectClassAttributesPassively, b.thing, b.sizes)
	a.hears(message.StopRegistrationForObjectClass, a.thing)
	a.hears(message.TurnUpdatesOffForObjectInstance, object, a.sizes)
	b.call(message.SubscribeObjectClassAttributesWithRate, b.thing, b.sizes, slow)
	a.hears(message.StartRegistrationForObjectClass, a.thing)
	a.hears(message.TurnUpdatesOnForObjectInstanceWithRate, object, a.sizes, slow)
	const twoAndAHalf = "\x09\x00\x00\x00\x00\x00\x00\x04\x40"
	discovered := b.next(message.DiscoverObjectInstance).field(1)
	if got := b.response(message.GetUpdateRateValueForAttribute, discovered, b.size); got.data != twoAndAHalf {
		r.Errorf("the attribute's rate is %v", got)
	}
	if got := b.response(message.GetUpdateRateValue, slow); got.data != twoAndAHalf {
		r.Errorf("the rate is %v", got)
	}
	b.raises("InvalidUpdateRateDesignator", message.SubscribeObjectClassAttributesPassivelyWithRate, b.thing, b.sizes, text("Fast"))
	b.call(message.SubscribeObjectClassAttributesPassivelyWithRate, b.thing, b.sizes, slow)
	a.hears(message.StopRegistrationForObjectClass, a.thing)
	for kind, args := range map[message.Call][]value{
		message.UnsubscribeObjectClass:           {b.thing},
		message.UnsubscribeObjectClassAttributes: {b.thing, b.sizes},
	} {
		b.call(message.SubscribeObjectClassAttributes, b.thing, b.sizes)
		a.hears(message.StartRegistrationForObjectClass, a.thing)
		b.call(kind, args...)
		a.hears(message.StopRegistrationForObjectClass, a.thing)
	}
	for _, kind := range []message.Call{message.SubscribeInteractionClassPassively, message.UnsubscribeInteractionClass} {
		b.call(message.SubscribeInteractionClass, b.poke)
		a.hears(message.TurnInteractionsOn, a.poke)
		b.call(kind, b.poke)
		a.hears(message.TurnInteractionsOff, a.poke)
	}

	a.call(message.UnpublishObjectClassAttributes, a.thing, set())
	a.returns(yes, message.IsAttributeOwnedByFederate, object, a.size)
	a.call(message.UnpublishObjectClassAttributes, a.thing, a.sizes)
	a.returns(no, message.IsAttributeOwnedByFederate, object, a.size)
	a.call(message.UnpublishObjectClass, a.thing)
	a.raises("ObjectClassNotPublished", message.RegisterObjectInstance, a.thing)
	a.call(message.UnpublishInteractionClass, a.poke)
	a.raises("InteractionClassNotPublished", message.SendInteraction, a.poke)
}

func directed(r *rig) {
	a, b := r.pair()
	pokes := set(a.poke)
	a.call(message.SubscribeObjectClassDirectedInteractions, a.thing, pokes)
	a.call(message.PublishObjectClassDirectedInteractions, a.thing, pokes)
	b.call(message.SubscribeObjectClassDirectedInteractionsUniversally, b.thing, pokes)
	b.call(message.PublishObjectClassDirectedInteractions, b.thing, pokes)
	object := share(a, b)
	b.call(message.SendDirectedInteraction, b.poke, object, b.forced("to the owner"), tag)
	a.hears(message.ReceiveDirectedInteraction, b.poke, object, b.forced("to the owner"), tag, reliable, b.self)
	a.call(message.SendDirectedInteractionWithTime, a.poke, object, a.forced("to all"), tag, at(5))
	b.hears(message.ReceiveDirectedInteractionWithTime, a.poke, object, a.forced("to all"), tag, reliable,
		a.self, at(5), receiveOrder, receiveOrder)

	a.call(message.UnsubscribeObjectClassDirectedInteractions, a.thing)
	b.call(message.UnsubscribeObjectClassDirectedInteractionsWithSet, b.thing, pokes)
	meet(a, b)
	a.call(message.SendDirectedInteraction, a.poke, object, a.forced("unwanted"), tag)
	b.call(message.SendDirectedInteraction, b.poke, object, b.forced("unwanted"), tag)
	meet(a, b)
	a.neverHeard(message.ReceiveDirectedInteraction)
	b.neverHeard(message.ReceiveDirectedInteraction)
	a.call(message.UnpublishObjectClassDirectedInteractions, a.thing)
	b.call(message.UnpublishObjectClassDirectedInteractionsWithSet, b.thing, pokes)
	a.raises("InteractionClassNotPublished", message.SendDirectedInteraction, a.poke, object)
	b.raises("InteractionClassNotPublished", message.SendDirectedInteraction, b.poke, object)
}

func objects(r *rig) {
	a, b := r.pair()
	b.call(message.SubscribeInteractionClass, b.poke)
	a.call(message.PublishInteractionClass, a.poke)
	object := share(a, b)
	a.call(message.UpdateAttributeValues, object, a.sized("big"), tag)
	b.hears(message.ReflectAttributeValues, object, a.sized("big"), tag, reliable, a.self)
	a.call(message.SendInteraction, a.poke, a.forced("hard"), tag)
	b.hears(message.ReceiveInteraction, a.poke, a.forced("hard"), tag, reliable, a.self)
	b.raises("AttributeNotOwned", message.UpdateAttributeValues, object, a.sized("big"), tag)
	b.call(message.RequestInstanceAttributeValueUpdate, object, b.sizes, text("one"))
	a.hears(message.ProvideAttributeValueUpdate, object, a.sizes, text("one"))
	b.call(message.RequestClassAttributeValueUpdate, b.thing, b.sizes, text("all"))
	a.hears(message.ProvideAttributeValueUpdate, object, a.sizes, text("all"))
	a.call(message.DeleteObjectInstance, object, tag)
	b.hears(message.RemoveObjectInstance, object, tag, a.self)

	x := text("x")
	y := text("y")
	z := text("z")
	xy := []byte(member(int(message.ReserveMultipleObjectInstanceNames), set(x, y)).data)
	for _, f := range []*federate{a, b} {
		f.succeeds(message.ReserveMultipleObjectInstanceNames, xy)
		f.call(message.ReserveObjectInstanceName, z)
		if f == a {
			a.hears(message.ObjectInstanceNameReservationSucceeded, z)
		}
	}
	won := a.next(message.MultipleObjectInstanceNameReservationSucceeded)
	lost := b.next(message.MultipleObjectInstanceNameReservationFailed)
	if won != set(x, y) || lost != won {
		r.Errorf("a reserved %v, and b failed with %v", won, lost)
	}
	b.hears(message.ObjectInstanceNameReservationFailed, z)
	a.call(message.ReleaseObjectInstanceName, z)
	a.call(message.ReleaseMultipleObjectInstanceNames, y)
	a.raises("ObjectInstanceNameNotReserved", message.RegisterObjectInstanceWithName, a.thing, y)
	a.raises("ObjectInstanceNameNotReserved", message.RegisterObjectInstanceWithName, a.thing, z)
	named := a.call(message.RegisterObjectInstanceWithName, a.thing, x)
	b.hears(message.DiscoverObjectInstance, named, b.thing, x, a.self)
	b.returns(named, message.GetObjectInstanceHandle, x)
	b.returns(b.thing, message.GetKnownObjectClassHandle, named)
	b.call(message.UnsubscribeObjectClass, b.thing)
	b.call(message.LocalDeleteObjectInstance, named)
	b.raises("ObjectInstanceNotKnown", message.GetObjectInstanceName, named)
}

func transportation(r *rig) {
	a, b := r.pair()
	object := share(a, b)
	a.call(message.RequestAttributeTransportationTypeChange, object, a.sizes, bestEffort)
	a.hears(message.ConfirmAttributeTransportationTypeChange, object, a.sizes, bestEffort)
	a.call(message.ChangeDefaultAttributeTransportationType, a.thing, a.sizes, bestEffort)
	later := a.call(message.RegisterObjectInstance, a.thing)
	a.call(message.QueryAttributeTransportationType, later, a.size)
	a.hears(message.ReportAttributeTransportationType, later, a.size, bestEffort)
	a.call(message.PublishInteractionClass, a.poke)
	a.raises("InvalidTransportationTypeHandle", message.RequestInteractionTransportationTypeChange, a.poke,
		record(text("\x00\x00\x01\x02")))
	a.call(message.RequestInteractionTransportationTypeChange, a.poke, bestEffort)
	a.hears(message.ConfirmInteractionTransportationTypeChange, a.poke, bestEffort)
	meet(a, b)
	b.call(message.QueryInteractionTransportationType, a.self, a.poke)
	b.hears(message.ReportInteractionTransportationType, a.self, a.poke, bestEffort)
}

func regions(r *rig) {
	a, b := r.pair()
	x := a.call(message.GetDimensionHandle, text("X"))
	bounds := func(lower uint64) value { return record(number(lower), number(lower+10)) }
	region := func(f *federate, lower uint64) (regions, pairs value) {
		region := f.call(message.CreateRegion, set(x))
		f.call(message.SetRangeBounds, region, x, bounds(lower))
		f.call(message.CommitRegionModifications, set(region))
		f.returns(bounds(lower), message.GetRangeBounds, region, x)
		f.returns(set(x), message.GetDimensionHandleSet, region)
		return set(region), set(record(f.sizes, set(region)))
	}
	near, nearPairs := region(a, 5)
	far, farPairs := region(a, 50)
	view, viewPairs := region(b, 0)
	conveyed := set(set(record(x, bounds(5))))

	a.call(message.PublishObjectClassAttributes, a.thing, a.sizes)
	a.call(message.PublishInteractionClass, a.poke)
	b.call(message.SetAttributeScopeAdvisorySwitch, yes)
	b.call(message.SetConveyRegionDesignatorSetsSwitch, yes)
	b.raises("InvalidUpdateRateDesignator", message.SubscribeObjectClassAttributesWithRegionsAndRate, b.thing,
		viewPairs, yes, text("Fast"))
	b.call(message.SubscribeObjectClassAttributesWithRegionsAndRate, b.thing, viewPairs, no, text("Slow"))
	b.call(message.SubscribeObjectClassAttributesWithRegions, b.thing, viewPairs, yes)
	b.call(message.SubscribeInteractionClassWithRegions, b.poke, yes, view)
	meet(a, b)
	a.call(message.RegisterObjectInstanceWithRegions, a.thing, farPairs)
	name := text("near")
	a.call(message.ReserveObjectInstanceName, name)
	a.hears(message.ObjectInstanceNameReservationSucceeded, name)
	object := a.call(message.RegisterObjectInstanceWithNameAndRegions, a.thing, nearPairs, name)
	b.hears(message.DiscoverObjectInstance, object, b.thing, name, a.self)
	a.call(message.UpdateAttributeValues, object, a.sized("x"), tag)
	b.hears(message.ReflectAttributeValues, object, a.sized("x"), tag, reliable, a.self, conveyed)
	b.call(message.RequestAttributeValueUpdateWithRegions, b.thing, viewPairs, tag)
	a.hears(message.ProvideAttributeValueUpdate, object, a.sizes, tag)
	a.call(message.AssociateRegionsForUpdates, object, farPairs)
	a.call(message.UnassociateRegionsForUpdates, object, nearPairs)
	b.hears(message.AttributesOutOfScope, object, b.sizes)
	a.call(message.AssociateRegionsForUpdates, object, nearPairs)
	b.hears(message.AttributesInScope, object, b.sizes)

	a.call(message.SendInteractionWithRegions, a.poke, a.forced("far"), far, tag)
	a.call(message.SendInteractionWithRegions, a.poke, a.forced("near"), near, tag)
	b.hears(message.ReceiveInteraction, a.poke, a.forced("near"), tag, reliable, a.self, conveyed)
	a.call(message.SendInteractionWithRegionsAndTime, a.poke, a.forced("near"), near, tag, at(2))
	b.hears(message.ReceiveInteractionWithTime, a.poke, a.forced("near"), tag, reliable, a.self, conveyed,
		at(2), receiveOrder, receiveOrder)
	b.call(message.UnsubscribeObjectClassAttributesWithRegions, b.thing, viewPairs)
	b.raises("RegionInUseForUpdateOrSubscription", message.DeleteRegion, view.field(1))
	b.call(message.UnsubscribeInteractionClassWithRegions, b.poke, view)
	b.call(message.DeleteRegion, view.field(1))
}

func support(r *rig) {
	f := r.connected().create().join("f")
	x := f.call(message.GetDimensionHandle, text("X"))
	f.returns(f.self, message.GetFederateHandle, text("f"))
	f.returns(text("f"), message.GetFederateName, f.self)
	f.returns(text("HLAobjectRoot.Thing"), message.GetObjectClassName, f.thing)
	f.returns(text("Size"), message.GetAttributeName, f.thing, f.size)
	f.returns(text("HLAinteractionRoot.Poke"), message.GetInteractionClassName, f.poke)
	f.returns(text("Force"), message.GetParameterName, f.poke, f.force)
	f.returns(timestampOrder, message.GetOrderType, text("TimeStamp"))
	f.returns(text("Receive"), message.GetOrderName, receiveOrder)
	f.returns(bestEffort, message.GetTransportationTypeHandle, text("HLAbestEffort"))
	f.returns(text("HLAreliable"), message.GetTransportationTypeName, reliable)
	f.returns(set(x), message.GetAvailableDimensionsForObjectClass, f.thing)
	f.returns(set(x), message.GetAvailableDimensionsForInteractionClass, f.poke)
	f.returns(text("X"), message.GetDimensionName, x)
	f.returns(number(100), message.GetDimensionUpperBound, x)
	f.raises("NameNotFound: Nothing", message.GetObjectClassHandle, text("Nothing"))
	f.raises("InvalidObjectClassHandle", message.GetObjectClassName, record(text("\x01")))
	f.raises("InvalidOrderType", message.GetOrderName, number(256))

	f.call(message.PublishObjectClassAttributes, f.thing, f.sizes)
	g := r.connected().join("g")
	first := f.call(message.RegisterObjectInstance, f.thing)
	second := f.call(message.RegisterObjectInstance, f.thing)
	for kind, pair := range map[message.Call][2]value{
		message.NormalizeServiceGroup:           {number(0), number(6)},
		message.NormalizeFederateHandle:         {f.self, g.self},
		message.NormalizeObjectClassHandle:      {f.thing, f.call(message.GetObjectClassHandle, text("HLAobjectRoot"))},
		message.NormalizeInteractionClassHandle: {f.poke, f.call(message.GetInteractionClassHandle, text("HLAinteractionRoot"))},
		message.NormalizeObjectInstanceHandle:   {first, second},
	} {
		one := f.call(kind, pair[0])
		other := f.call(kind, pair[1])
		if one == other {
			r.Errorf("call %d gave %v for both %v", kind, one, pair)
		}
	}
}

func yesIf(condition bool) value {
	if condition {
		return yes
	}
	return no
}

// setterOf relies on the protocol, which numbers the call that sets a switch after the one that gets it.
func setterOf(getter message.Call) message.Call { return getter + 1 }

func switches(r *rig) {
	f := r.connected().create().join("f")
	getters := []message.Call{
		message.GetObjectClassRelevanceAdvisorySwitch, message.GetAttributeRelevanceAdvisorySwitch,
		message.GetAttributeScopeAdvisorySwitch,
		message.GetInteractionRelevanceAdvisorySwitch, message.GetConveyRegionDesignatorSetsSwitch, message.GetServiceReportingSwitch,
		message.GetExceptionReportingSwitch, message.GetSendServiceReportsToFileSwitch,
	}
	for _, get := range getters {
		f.call(setterOf(get), no)
	}
	for _, on := range getters {
		f.call(setterOf(on), yes)
		f.call(setterOf(on), yes)
		for _, get := range getters {
			f.returns(yesIf(get == on), get)
		}
		f.call(setterOf(on), no)
	}
	f.call(message.SetAutomaticResignDirective, deleteObjects)
	f.returns(deleteObjects, message.GetAutomaticResignDirective)
	f.call(message.ResignFederationExecution, leaveCleanly)
	f.call(message.DestroyFederationExecution, federation)

	fixed := map[message.Call]string{
		message.GetAutoProvideSwitch: "autoProvide", message.GetDelaySubscriptionEvaluationSwitch: "delaySubscriptionEvaluation",
		message.GetAdvisoriesUseKnownClassSwitch: "advisoriesUseKnownClass", message.GetAllowRelaxedDDMSwitch: "allowRelaxedDDM",
		message.GetNonRegulatedGrantSwitch: "nonRegulatedGrant",
	}
	for on, name := range fixed {
		module := file("switch.xml", `<objectModel><switches><`+name+` isEnabled="true"/></switches></objectModel>`)
		f.call(message.CreateFederationExecutionWithModules, text(name), set(module, things))
		f.call(message.JoinFederationExecution, text("type"), text(name))
		for get := range fixed {
			f.returns(yesIf(get == on), get)
		}
		f.call(message.ResignFederationExecution, leaveCleanly)
		f.call(message.DestroyFederationExecution, text(name))
	}
}
