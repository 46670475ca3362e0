package fedpro_test

import m "github.com/meshrti/meshrti/peer/fedpro/internal/message"

// These are more scenes of TestEveryKind.

func declarations(r *rig) {
	a, b := r.pair()
	a.call(m.SetObjectClassRelevanceAdvisorySwitch, yes)
	a.call(m.SetInteractionRelevanceAdvisorySwitch, yes)
	a.call(m.SetAttributeRelevanceAdvisorySwitch, yes)
	a.call(m.PublishObjectClassAttributes, a.thing, a.sizes)
	a.call(m.PublishInteractionClass, a.poke)
	object := a.call(m.RegisterObjectInstance, a.thing)
	slow := text("Slow")

	b.call(m.SubscribeObjectClassAttributes, b.thing, b.sizes)
	a.hears(m.StartRegistrationForObjectClass, a.thing)
	a.hears(m.TurnUpdatesOnForObjectInstance, object, a.sizes)
	b.call(m.SubscribeObjectClassAttributesPassively, b.thing, b.sizes)
	a.hears(m.StopRegistrationForObjectClass, a.thing)
	a.hears(m.TurnUpdatesOffForObjectInstance, object, a.sizes)
	b.call(m.SubscribeObjectClassAttributesWithRate, b.thing, b.sizes, slow)
	a.hears(m.StartRegistrationForObjectClass, a.thing)
	a.hears(m.TurnUpdatesOnForObjectInstanceWithRate, object, a.sizes, slow)
	const twoAndAHalf = "\x09\x00\x00\x00\x00\x00\x00\x04\x40"
	if got := b.response(m.GetUpdateRateValueForAttribute, b.next(m.DiscoverObjectInstance).field(1), b.size); got.data != twoAndAHalf {
		r.Errorf("the attribute's rate is %v", got)
	}
	if got := b.response(m.GetUpdateRateValue, slow); got.data != twoAndAHalf {
		r.Errorf("the rate is %v", got)
	}
	b.raises("InvalidUpdateRateDesignator", m.SubscribeObjectClassAttributesPassivelyWithRate, b.thing, b.sizes, text("Fast"))
	b.call(m.SubscribeObjectClassAttributesPassivelyWithRate, b.thing, b.sizes, slow)
	a.hears(m.StopRegistrationForObjectClass, a.thing)
	for kind, args := range map[m.Call][]value{m.UnsubscribeObjectClass: {b.thing}, m.UnsubscribeObjectClassAttributes: {b.thing, b.sizes}} {
		b.call(m.SubscribeObjectClassAttributes, b.thing, b.sizes)
		a.hears(m.StartRegistrationForObjectClass, a.thing)
		b.call(kind, args...)
		a.hears(m.StopRegistrationForObjectClass, a.thing)
	}
	for _, kind := range []m.Call{m.SubscribeInteractionClassPassively, m.UnsubscribeInteractionClass} {
		b.call(m.SubscribeInteractionClass, b.poke)
		a.hears(m.TurnInteractionsOn, a.poke)
		b.call(kind, b.poke)
		a.hears(m.TurnInteractionsOff, a.poke)
	}

	a.call(m.UnpublishObjectClassAttributes, a.thing, set())
	a.returns(yes, m.IsAttributeOwnedByFederate, object, a.size)
	a.call(m.UnpublishObjectClassAttributes, a.thing, a.sizes)
	a.returns(no, m.IsAttributeOwnedByFederate, object, a.size)
	a.call(m.UnpublishObjectClass, a.thing)
	a.raises("ObjectClassNotPublished", m.RegisterObjectInstance, a.thing)
	a.call(m.UnpublishInteractionClass, a.poke)
	a.raises("InteractionClassNotPublished", m.SendInteraction, a.poke)
}

func directed(r *rig) {
	a, b := r.pair()
	pokes := set(a.poke)
	a.call(m.SubscribeObjectClassDirectedInteractions, a.thing, pokes)
	a.call(m.PublishObjectClassDirectedInteractions, a.thing, pokes)
	b.call(m.SubscribeObjectClassDirectedInteractionsUniversally, b.thing, pokes)
	b.call(m.PublishObjectClassDirectedInteractions, b.thing, pokes)
	object := share(a, b)
	b.call(m.SendDirectedInteraction, b.poke, object, b.forced("to the owner"), tag)
	a.hears(m.ReceiveDirectedInteraction, b.poke, object, b.forced("to the owner"), tag, reliable, b.self)
	a.call(m.SendDirectedInteractionWithTime, a.poke, object, a.forced("to all"), tag, at(5))
	b.hears(m.ReceiveDirectedInteractionWithTime, a.poke, object, a.forced("to all"), tag, reliable, a.self, at(5), receiveOrder, receiveOrder)

	a.call(m.UnsubscribeObjectClassDirectedInteractions, a.thing)
	b.call(m.UnsubscribeObjectClassDirectedInteractionsWithSet, b.thing, pokes)
	meet(a, b)
	a.call(m.SendDirectedInteraction, a.poke, object, a.forced("unwanted"), tag)
	b.call(m.SendDirectedInteraction, b.poke, object, b.forced("unwanted"), tag)
	meet(a, b)
	a.neverHeard(m.ReceiveDirectedInteraction)
	b.neverHeard(m.ReceiveDirectedInteraction)
	a.call(m.UnpublishObjectClassDirectedInteractions, a.thing)
	b.call(m.UnpublishObjectClassDirectedInteractionsWithSet, b.thing, pokes)
	a.raises("InteractionClassNotPublished", m.SendDirectedInteraction, a.poke, object)
	b.raises("InteractionClassNotPublished", m.SendDirectedInteraction, b.poke, object)
}

func objects(r *rig) {
	a, b := r.pair()
	b.call(m.SubscribeInteractionClass, b.poke)
	a.call(m.PublishInteractionClass, a.poke)
	object := share(a, b)
	a.call(m.UpdateAttributeValues, object, a.sized("big"), tag)
	b.hears(m.ReflectAttributeValues, object, a.sized("big"), tag, reliable, a.self)
	a.call(m.SendInteraction, a.poke, a.forced("hard"), tag)
	b.hears(m.ReceiveInteraction, a.poke, a.forced("hard"), tag, reliable, a.self)
	b.raises("AttributeNotOwned", m.UpdateAttributeValues, object, a.sized("big"), tag)
	b.call(m.RequestInstanceAttributeValueUpdate, object, b.sizes, text("one"))
	a.hears(m.ProvideAttributeValueUpdate, object, a.sizes, text("one"))
	b.call(m.RequestClassAttributeValueUpdate, b.thing, b.sizes, text("all"))
	a.hears(m.ProvideAttributeValueUpdate, object, a.sizes, text("all"))
	a.call(m.DeleteObjectInstance, object, tag)
	b.hears(m.RemoveObjectInstance, object, tag, a.self)

	x := text("x")
	y := text("y")
	z := text("z")
	xy := []byte(member(int(m.ReserveMultipleObjectInstanceNames), set(x, y)).data)
	for _, f := range []*federate{a, b} {
		f.succeeds(m.ReserveMultipleObjectInstanceNames, xy)
		f.call(m.ReserveObjectInstanceName, z)
		if f == a {
			a.hears(m.ObjectInstanceNameReservationSucceeded, z)
		}
	}
	if won, lost := a.next(m.MultipleObjectInstanceNameReservationSucceeded), b.next(m.MultipleObjectInstanceNameReservationFailed); won != set(x, y) || lost != won {
		r.Errorf("a reserved %v, and b failed with %v", won, lost)
	}
	b.hears(m.ObjectInstanceNameReservationFailed, z)
	a.call(m.ReleaseObjectInstanceName, z)
	a.call(m.ReleaseMultipleObjectInstanceNames, y)
	a.raises("ObjectInstanceNameNotReserved", m.RegisterObjectInstanceWithName, a.thing, y)
	a.raises("ObjectInstanceNameNotReserved", m.RegisterObjectInstanceWithName, a.thing, z)
	named := a.call(m.RegisterObjectInstanceWithName, a.thing, x)
	b.hears(m.DiscoverObjectInstance, named, b.thing, x, a.self)
	b.returns(named, m.GetObjectInstanceHandle, x)
	b.returns(b.thing, m.GetKnownObjectClassHandle, named)
	b.call(m.UnsubscribeObjectClass, b.thing)
	b.call(m.LocalDeleteObjectInstance, named)
	b.raises("ObjectInstanceNotKnown", m.GetObjectInstanceName, named)
}

func transportation(r *rig) {
	a, b := r.pair()
	object := share(a, b)
	a.call(m.RequestAttributeTransportationTypeChange, object, a.sizes, bestEffort)
	a.hears(m.ConfirmAttributeTransportationTypeChange, object, a.sizes, bestEffort)
	a.call(m.ChangeDefaultAttributeTransportationType, a.thing, a.sizes, bestEffort)
	later := a.call(m.RegisterObjectInstance, a.thing)
	a.call(m.QueryAttributeTransportationType, later, a.size)
	a.hears(m.ReportAttributeTransportationType, later, a.size, bestEffort)
	a.call(m.PublishInteractionClass, a.poke)
	a.raises("InvalidTransportationTypeHandle", m.RequestInteractionTransportationTypeChange, a.poke, record(text("\x00\x00\x01\x02")))
	a.call(m.RequestInteractionTransportationTypeChange, a.poke, bestEffort)
	a.hears(m.ConfirmInteractionTransportationTypeChange, a.poke, bestEffort)
	meet(a, b)
	b.call(m.QueryInteractionTransportationType, a.self, a.poke)
	b.hears(m.ReportInteractionTransportationType, a.self, a.poke, bestEffort)
}

func regions(r *rig) {
	a, b := r.pair()
	x := a.call(m.GetDimensionHandle, text("X"))
	bounds := func(lower uint64) value { return record(number(lower), number(lower+10)) }
	region := func(f *federate, lower uint64) (regions, pairs value) {
		region := f.call(m.CreateRegion, set(x))
		f.call(m.SetRangeBounds, region, x, bounds(lower))
		f.call(m.CommitRegionModifications, set(region))
		f.returns(bounds(lower), m.GetRangeBounds, region, x)
		f.returns(set(x), m.GetDimensionHandleSet, region)
		return set(region), set(record(f.sizes, set(region)))
	}
	near, nearPairs := region(a, 5)
	far, farPairs := region(a, 50)
	view, viewPairs := region(b, 0)
	conveyed := set(set(record(x, bounds(5))))

	a.call(m.PublishObjectClassAttributes, a.thing, a.sizes)
	a.call(m.PublishInteractionClass, a.poke)
	b.call(m.SetAttributeScopeAdvisorySwitch, yes)
	b.call(m.SetConveyRegionDesignatorSetsSwitch, yes)
	b.raises("InvalidUpdateRateDesignator", m.SubscribeObjectClassAttributesWithRegionsAndRate, b.thing, viewPairs, yes, text("Fast"))
	b.call(m.SubscribeObjectClassAttributesWithRegionsAndRate, b.thing, viewPairs, no, text("Slow"))
	b.call(m.SubscribeObjectClassAttributesWithRegions, b.thing, viewPairs, yes)
	b.call(m.SubscribeInteractionClassWithRegions, b.poke, yes, view)
	meet(a, b)
	a.call(m.RegisterObjectInstanceWithRegions, a.thing, farPairs)
	name := text("near")
	a.call(m.ReserveObjectInstanceName, name)
	a.hears(m.ObjectInstanceNameReservationSucceeded, name)
	object := a.call(m.RegisterObjectInstanceWithNameAndRegions, a.thing, nearPairs, name)
	b.hears(m.DiscoverObjectInstance, object, b.thing, name, a.self)
	a.call(m.UpdateAttributeValues, object, a.sized("x"), tag)
	b.hears(m.ReflectAttributeValues, object, a.sized("x"), tag, reliable, a.self, conveyed)
	b.call(m.RequestAttributeValueUpdateWithRegions, b.thing, viewPairs, tag)
	a.hears(m.ProvideAttributeValueUpdate, object, a.sizes, tag)
	a.call(m.AssociateRegionsForUpdates, object, farPairs)
	a.call(m.UnassociateRegionsForUpdates, object, nearPairs)
	b.hears(m.AttributesOutOfScope, object, b.sizes)
	a.call(m.AssociateRegionsForUpdates, object, nearPairs)
	b.hears(m.AttributesInScope, object, b.sizes)

	a.call(m.SendInteractionWithRegions, a.poke, a.forced("far"), far, tag)
	a.call(m.SendInteractionWithRegions, a.poke, a.forced("near"), near, tag)
	b.hears(m.ReceiveInteraction, a.poke, a.forced("near"), tag, reliable, a.self, conveyed)
	a.call(m.SendInteractionWithRegionsAndTime, a.poke, a.forced("near"), near, tag, at(2))
	b.hears(m.ReceiveInteractionWithTime, a.poke, a.forced("near"), tag, reliable, a.self, conveyed, at(2), receiveOrder, receiveOrder)
	b.call(m.UnsubscribeObjectClassAttributesWithRegions, b.thing, viewPairs)
	b.raises("RegionInUseForUpdateOrSubscription", m.DeleteRegion, view.field(1))
	b.call(m.UnsubscribeInteractionClassWithRegions, b.poke, view)
	b.call(m.DeleteRegion, view.field(1))
}

func support(r *rig) {
	f := r.connected().create().join("f")
	x := f.call(m.GetDimensionHandle, text("X"))
	f.returns(f.self, m.GetFederateHandle, text("f"))
	f.returns(text("f"), m.GetFederateName, f.self)
	f.returns(text("HLAobjectRoot.Thing"), m.GetObjectClassName, f.thing)
	f.returns(text("Size"), m.GetAttributeName, f.thing, f.size)
	f.returns(text("HLAinteractionRoot.Poke"), m.GetInteractionClassName, f.poke)
	f.returns(text("Force"), m.GetParameterName, f.poke, f.force)
	f.returns(timestampOrder, m.GetOrderType, text("TimeStamp"))
	f.returns(text("Receive"), m.GetOrderName, receiveOrder)
	f.returns(bestEffort, m.GetTransportationTypeHandle, text("HLAbestEffort"))
	f.returns(text("HLAreliable"), m.GetTransportationTypeName, reliable)
	f.returns(set(x), m.GetAvailableDimensionsForObjectClass, f.thing)
	f.returns(set(x), m.GetAvailableDimensionsForInteractionClass, f.poke)
	f.returns(text("X"), m.GetDimensionName, x)
	f.returns(number(100), m.GetDimensionUpperBound, x)
	f.raises("NameNotFound: Nothing", m.GetObjectClassHandle, text("Nothing"))
	f.raises("InvalidObjectClassHandle", m.GetObjectClassName, record(text("\x01")))
	f.raises("InvalidOrderType", m.GetOrderName, number(256))

	f.call(m.PublishObjectClassAttributes, f.thing, f.sizes)
	g := r.connected().join("g")
	for kind, pair := range map[m.Call][2]value{
		m.NormalizeServiceGroup:           {number(0), number(6)},
		m.NormalizeFederateHandle:         {f.self, g.self},
		m.NormalizeObjectClassHandle:      {f.thing, f.call(m.GetObjectClassHandle, text("HLAobjectRoot"))},
		m.NormalizeInteractionClassHandle: {f.poke, f.call(m.GetInteractionClassHandle, text("HLAinteractionRoot"))},
		m.NormalizeObjectInstanceHandle:   {f.call(m.RegisterObjectInstance, f.thing), f.call(m.RegisterObjectInstance, f.thing)},
	} {
		if one, other := f.call(kind, pair[0]), f.call(kind, pair[1]); one == other {
			r.Errorf("call %d gave %v for both %v", kind, one, pair)
		}
	}
}

func switches(r *rig) {
	f := r.connected().create().join("f")
	getters := []m.Call{
		m.GetObjectClassRelevanceAdvisorySwitch, m.GetAttributeRelevanceAdvisorySwitch, m.GetAttributeScopeAdvisorySwitch,
		m.GetInteractionRelevanceAdvisorySwitch, m.GetConveyRegionDesignatorSetsSwitch, m.GetServiceReportingSwitch,
		m.GetExceptionReportingSwitch, m.GetSendServiceReportsToFileSwitch,
	}
	for _, get := range getters {
		f.call(get+1, no) // a setter follows its getter
	}
	for _, on := range getters {
		f.call(on+1, yes)
		f.call(on+1, yes)
		for _, get := range getters {
			f.returns(map[bool]value{true: yes, false: no}[get == on], get)
		}
		f.call(on+1, no)
	}
	f.call(m.SetAutomaticResignDirective, deleteObjects)
	f.returns(deleteObjects, m.GetAutomaticResignDirective)
	f.call(m.ResignFederationExecution, leaveCleanly)
	f.call(m.DestroyFederationExecution, federation)

	fixed := map[m.Call]string{
		m.GetAutoProvideSwitch: "autoProvide", m.GetDelaySubscriptionEvaluationSwitch: "delaySubscriptionEvaluation",
		m.GetAdvisoriesUseKnownClassSwitch: "advisoriesUseKnownClass", m.GetAllowRelaxedDDMSwitch: "allowRelaxedDDM",
		m.GetNonRegulatedGrantSwitch: "nonRegulatedGrant",
	}
	for on, name := range fixed {
		module := file("switch.xml", `<objectModel><switches><`+name+` isEnabled="true"/></switches></objectModel>`)
		f.call(m.CreateFederationExecutionWithModules, text(name), set(module, things))
		f.call(m.JoinFederationExecution, text("type"), text(name))
		for get := range fixed {
			f.returns(map[bool]value{true: yes, false: no}[get == on], get)
		}
		f.call(m.ResignFederationExecution, leaveCleanly)
		f.call(m.DestroyFederationExecution, text(name))
	}
}
