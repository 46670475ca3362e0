package servicetable

import "github.com/meshrti/meshrti/peer/hla"

var dataDistributionManagement = Group{
	ID:    hla.DataDistributionManagement,
	Title: "Data distribution management",

	Services: []Service{
		{
			Name:      "createRegion",
			Doc:       "makes a region with no bounds. Set and commit them before it is used.",
			Arguments: []Argument{dimensions.variadic()},
			Results:   []Argument{region},
			Raises:    []*hla.Error{hla.ErrInvalidDimensionHandle},
			Protocol:  109,
			Test:      "TestARegionFromCreationToDeletion",
		},
		{
			Name:      "commitRegionModifications",
			Doc:       "puts into effect the bounds that were set.",
			Arguments: []Argument{regions.variadic()},
			Raises:    []*hla.Error{hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion},
			Protocol:  110,
			Test:      "TestARegionFromCreationToDeletion",
		},
		{
			Name:      "deleteRegion",
			Doc:       "deletes a region that no subscription or attribute uses.",
			Arguments: []Argument{region},
			Raises: []*hla.Error{
				hla.ErrRegionInUseForUpdateOrSubscription, hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion,
			},
			Protocol: 111,
			Test:     "TestARegionFromCreationToDeletion",
		},
		{
			Name:      "registerObjectInstanceWithRegions",
			Doc:       "is RegisterObjectInstance with update regions from the start.",
			Arguments: []Argument{objectClass, name, pairs},
			Results:   []Argument{object},
			Kind:      Send,
			Raises: []*hla.Error{
				hla.ErrInvalidRegionContext, hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion,
				hla.ErrAttributeNotPublished, hla.ErrObjectClassNotPublished, hla.ErrAttributeNotDefined,
				hla.ErrObjectClassNotDefined, hla.ErrObjectInstanceNameInUse, hla.ErrObjectInstanceNameNotReserved,
			},
			Overloads: []Overload{
				{Protocol: 112, Takes: []Argument{objectClass, pairs}},
				{
					Protocol: 113,
					Message:  "RegisterObjectInstanceWithNameAndRegions",
					Takes:    []Argument{objectClass, pairs, name},
				},
			},
			Test: "TestObjectsAreDiscoveredOnFirstOverlap",
		},
		{
			Name: "associateRegionsForUpdates",
			Doc: `adds to the regions in which attributes of an object are updated. For an attribute that this federate does
				not own, they hold from when it acquires it.`,
			Arguments: []Argument{object, pairs},
			Raises: []*hla.Error{
				hla.ErrInvalidRegionContext, hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion,
				hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 114,
			Test:     "TestAssociateAndUnassociateRegions",
		},
		{
			Name: "unassociateRegionsForUpdates",
			Doc: `removes regions from those in which attributes of an object are updated. An attribute left with none is
				updated in the default region.`,
			Arguments: []Argument{object, pairs},
			Raises: []*hla.Error{
				hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion, hla.ErrAttributeNotDefined,
				hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 115,
			Test:     "TestAssociateAndUnassociateRegions",
		},
		{
			Name:      "subscribeObjectClassAttributesWithRegions",
			Doc:       "subscribes to updates whose regions overlap the given ones.",
			Arguments: []Argument{objectClass, pairs, activeOption, rateOption},
			Raises: []*hla.Error{
				hla.ErrInvalidRegionContext, hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion,
				hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined, hla.ErrInvalidUpdateRateDesignator,
			},
			Overloads: []Overload{
				{
					Protocol:      116,
					PassiveMethod: "subscribeObjectClassAttributesPassivelyWithRegions",
					Takes:         []Argument{objectClass, pairs, activeOption},
				},
				{
					Protocol:      117,
					Message:       "SubscribeObjectClassAttributesWithRegionsAndRate",
					PassiveMethod: "subscribeObjectClassAttributesPassivelyWithRegions",
					Takes:         []Argument{objectClass, pairs, activeOption, rateOption},
				},
			},
			Test: "TestObjectsAreDiscoveredOnFirstOverlap",
		},
		{
			Name:      "unsubscribeObjectClassAttributesWithRegions",
			Doc:       "undoes SubscribeObjectClassAttributesWithRegions.",
			Arguments: []Argument{objectClass, pairs},
			Raises: []*hla.Error{
				hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion, hla.ErrAttributeNotDefined,
				hla.ErrObjectClassNotDefined,
			},
			Protocol: 118,
			Test:     "TestObjectsAreDiscoveredOnFirstOverlap",
		},
		{
			Name: "subscribeInteractionClassWithRegions",
			Doc: `subscribes to interactions whose regions overlap the given ones. They are sent with SendInteraction and
				InRegions.`,
			Arguments: []Argument{interactionClass, regions, activeOption},
			Raises: []*hla.Error{
				hla.ErrFederateServiceInvocationsAreBeingReportedViaMOM, hla.ErrInvalidRegionContext,
				hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion, hla.ErrInteractionClassNotDefined,
			},
			Overloads: []Overload{
				{
					Protocol:      119,
					PassiveMethod: "subscribeInteractionClassPassivelyWithRegions",
					Takes:         []Argument{interactionClass, activeOption, regions},
				},
			},
			Test: "TestInteractionsWithRegions",
		},
		{
			Name:      "unsubscribeInteractionClassWithRegions",
			Doc:       "undoes SubscribeInteractionClassWithRegions.",
			Arguments: []Argument{interactionClass, regions},
			Raises: []*hla.Error{
				hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion, hla.ErrInteractionClassNotDefined,
			},
			Protocol: 120,
			Test:     "TestInteractionsWithRegions",
		},
		{
			Name:      "sendInteractionWithRegions",
			Go:        "SendInteraction",
			Doc:       "sends an interaction only to the federates whose subscriptions overlap one of the regions.",
			Arguments: []Argument{regionsOption},
			Results:   []Argument{{Name: "retraction", Type: MessageRetractionReturn}},
			Kind:      WithOption,
			Raises: []*hla.Error{
				hla.ErrInvalidRegionContext, hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion,
				hla.ErrInteractionClassNotPublished, hla.ErrInteractionParameterNotDefined, hla.ErrInteractionClassNotDefined,
				hla.ErrInvalidLogicalTime,
			},
			Overloads: []Overload{
				{Protocol: 121, Takes: []Argument{interactionClass, parameterValues, regionsOption, tagOption}, Void: true},
				{
					Protocol: 122,
					Message:  "SendInteractionWithRegionsAndTime",
					Takes:    []Argument{interactionClass, parameterValues, regionsOption, tagOption, timeOption},
				},
			},
			Test: "TestInteractionsWithRegions",
		},
		{
			Name:      "requestAttributeValueUpdateWithRegions",
			Doc:       "asks for the attributes whose update regions overlap the given ones.",
			Arguments: []Argument{objectClass, pairs, tag},
			Kind:      Request,
			Raises: []*hla.Error{
				hla.ErrInvalidRegionContext, hla.ErrRegionNotCreatedByThisFederate, hla.ErrInvalidRegion,
				hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined,
			},
			Protocol: 123,
			Test:     "TestRequestAttributeValueUpdateWithRegions",
		},
	},
}
