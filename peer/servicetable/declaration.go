package servicetable

import "github.com/meshrti/meshrti/peer/hla"

var declarationManagement = Group{
	ID:    hla.DeclarationManagement,
	Title: "Declaration management",

	Services: []Service{
		{
			Name:      "publishObjectClassAttributes",
			Doc:       "adds to the attributes of a class that this federate may own and update.",
			Arguments: []Argument{objectClass, attributes},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined},
			Protocol:  35,
			Order:     Order{Class: "HLApublishObjectClassAttributes"},
			Test:      "TestPublishAndSubscribeObjectClasses",
		},
		{
			Name:      "unpublishObjectClass",
			Doc:       "unpublishes every attribute of a class.",
			Arguments: []Argument{objectClass},
			Raises:    []*hla.Error{hla.ErrOwnershipAcquisitionPending, hla.ErrObjectClassNotDefined},
			Protocol:  36,
			Test:      "TestUnpublishingDivests",
		},
		{
			Name: "unpublishObjectClassAttributes",
			Doc: `stops publishing some attributes of a class. Those that the federate owns become unowned. It fails while
				the federate is acquiring one of them.`,
			Arguments: []Argument{objectClass, attributes},
			Raises:    []*hla.Error{hla.ErrOwnershipAcquisitionPending, hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined},
			Protocol:  37,
			Order:     Order{Class: "HLAunpublishObjectClassAttributes"},
			Test:      "TestUnpublishingDivests",
		},
		{
			Name:      "publishInteractionClass",
			Doc:       "lets this federate send interactions of a class.",
			Arguments: []Argument{interactionClass},
			Raises:    []*hla.Error{hla.ErrInteractionClassNotDefined},
			Protocol:  38,
			Order:     Order{Class: "HLApublishInteractionClass"},
			Test:      "TestPublishAndSubscribeInteractionClasses",
		},
		{
			Name:      "unpublishInteractionClass",
			Doc:       "undoes PublishInteractionClass.",
			Arguments: []Argument{interactionClass},
			Raises:    []*hla.Error{hla.ErrInteractionClassNotDefined},
			Protocol:  39,
			Order:     Order{Class: "HLAunpublishInteractionClass"},
			Test:      "TestPublishAndSubscribeInteractionClasses",
		},
		{
			Name:      "publishObjectClassDirectedInteractions",
			Editions:  Since2025,
			Doc:       "lets this federate direct interactions at objects of a class and its subclasses.",
			Arguments: []Argument{objectClass, interactions},
			Raises:    []*hla.Error{hla.ErrInteractionClassNotDefined, hla.ErrObjectClassNotDefined},
			Protocol:  40,
			Order:     Order{Class: "HLApublishObjectClassDirectedInteractions"},
			Test:      "TestDirectedInteractions",
		},
		{
			Name:      "unpublishObjectClassDirectedInteractions",
			Editions:  Since2025,
			Doc:       "stops publishing some directed interactions of a class, or all of them if interactions is nil.",
			Arguments: []Argument{objectClass, interactions},
			Raises:    []*hla.Error{hla.ErrObjectClassNotDefined, hla.ErrInteractionClassNotDefined},
			Overloads: []Overload{
				{Protocol: 41, Takes: []Argument{objectClass}},
				{
					Protocol: 42,
					Message:  "UnpublishObjectClassDirectedInteractionsWithSet",
					Takes:    []Argument{objectClass, interactions},
				},
			},
			Order: Order{Class: "HLAunpublishObjectClassDirectedInteractions"},
			Test:  "TestDirectedInteractions",
		},
		{
			Name:      "subscribeObjectClassAttributes",
			Doc:       "adds to the attributes that this federate reflects, of a class and its subclasses.",
			Arguments: []Argument{objectClass, attributes, activeOption, rateOption},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined, hla.ErrInvalidUpdateRateDesignator},
			Overloads: []Overload{
				{Protocol: 43, Takes: []Argument{objectClass, attributes}},
				{
					Protocol: 44,
					Message:  "SubscribeObjectClassAttributesWithRate",
					Takes:    []Argument{objectClass, attributes, rateOption},
				},
				{
					Protocol: 45,
					Message:  "SubscribeObjectClassAttributesPassively",
					Method:   "subscribeObjectClassAttributesPassively",
					Takes:    []Argument{objectClass, attributes, activeOption.fixed(false)},
				},
				{
					Protocol: 46,
					Message:  "SubscribeObjectClassAttributesPassivelyWithRate",
					Method:   "subscribeObjectClassAttributesPassively",
					Takes:    []Argument{objectClass, attributes, activeOption.fixed(false), rateOption},
				},
			},
			Order: Order{
				Class: "HLAsubscribeObjectClassAttributes",
				Takes: []Argument{objectClass, attributes, activeOption},
			},
			Test: "TestPublishAndSubscribeObjectClasses",
		},
		{
			Name:      "unsubscribeObjectClass",
			Doc:       "is UnsubscribeObjectClassAttributes for every attribute.",
			Arguments: []Argument{objectClass},
			Raises:    []*hla.Error{hla.ErrObjectClassNotDefined},
			Protocol:  47,
			Test:      "TestPublishAndSubscribeObjectClasses",
		},
		{
			Name:      "unsubscribeObjectClassAttributes",
			Doc:       "ends subscriptions that were made without regions.",
			Arguments: []Argument{objectClass, attributes},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined},
			Protocol:  48,
			Order:     Order{Class: "HLAunsubscribeObjectClassAttributes"},
			Test:      "TestPublishAndSubscribeObjectClasses",
		},
		{
			Name:      "subscribeInteractionClass",
			Doc:       "has this federate receive interactions of a class. Those of its subclasses arrive as that class.",
			Arguments: []Argument{interactionClass, activeOption},
			Raises:    []*hla.Error{hla.ErrFederateServiceInvocationsAreBeingReportedViaMOM, hla.ErrInteractionClassNotDefined},
			Overloads: []Overload{
				{Protocol: 49, Takes: []Argument{interactionClass}},
				{
					Protocol: 50,
					Message:  "SubscribeInteractionClassPassively",
					Method:   "subscribeInteractionClassPassively",
					Takes:    []Argument{interactionClass, activeOption.fixed(false)},
				},
			},
			Order: Order{Class: "HLAsubscribeInteractionClass"},
			Test:  "TestPublishAndSubscribeInteractionClasses",
		},
		{
			Name:      "unsubscribeInteractionClass",
			Doc:       "ends a subscription that was made without regions.",
			Arguments: []Argument{interactionClass},
			Raises:    []*hla.Error{hla.ErrInteractionClassNotDefined},
			Protocol:  51,
			Order:     Order{Class: "HLAunsubscribeInteractionClass"},
			Test:      "TestPublishAndSubscribeInteractionClasses",
		},
		{
			Name:     "subscribeObjectClassDirectedInteractions",
			Editions: Since2025,
			Doc: `has this federate receive interactions that are directed at objects of a class and its subclasses. It
				receives those for objects of which it owns an attribute. If universally is true, it receives those for
				every object that it knows.`,
			Arguments: []Argument{objectClass, interactions, universally},
			Raises:    []*hla.Error{hla.ErrInteractionClassNotDefined, hla.ErrObjectClassNotDefined},
			Overloads: []Overload{
				{Protocol: 52, Takes: []Argument{objectClass, interactions, universally.fixed(false)}},
				{
					Protocol: 53,
					Message:  "SubscribeObjectClassDirectedInteractionsUniversally",
					Method:   "subscribeObjectClassDirectedInteractionsUniversally",
					Takes:    []Argument{objectClass, interactions, universally.fixed(true)},
				},
			},
			Order: Order{
				Class: "HLAsubscribeObjectClassDirectedInteractions",
				Takes: []Argument{objectClass, interactions, universally.fixed(false)},
			},
			Test: "TestDirectedInteractions",
		},
		{
			Name:      "unsubscribeObjectClassDirectedInteractions",
			Editions:  Since2025,
			Doc:       `ends the subscriptions to some directed interactions of a class, or to all of them if interactions is nil.`,
			Arguments: []Argument{objectClass, interactions},
			Raises:    []*hla.Error{hla.ErrObjectClassNotDefined, hla.ErrInteractionClassNotDefined},
			Overloads: []Overload{
				{Protocol: 54, Takes: []Argument{objectClass}},
				{
					Protocol: 55,
					Message:  "UnsubscribeObjectClassDirectedInteractionsWithSet",
					Takes:    []Argument{objectClass, interactions},
				},
			},
			Order: Order{Class: "HLAunsubscribeObjectClassDirectedInteractions"},
			Test:  "TestDirectedInteractions",
		},
	},

	Callbacks: []Callback{
		{
			Name:      "startRegistrationForObjectClass",
			Doc:       "says that another federate now actively subscribes to a class that this one publishes.",
			Arguments: []Argument{objectClass},
			Protocol:  22,
			Test:      "TestObjectClassRelevanceAdvisory",
		},
		{
			Name:      "stopRegistrationForObjectClass",
			Doc:       "says that no other federate actively subscribes to a published class any more.",
			Arguments: []Argument{objectClass},
			Protocol:  23,
			Test:      "TestObjectClassRelevanceAdvisory",
		},
		{
			Name:      "turnInteractionsOn",
			Doc:       "says that another federate now actively subscribes to an interaction class that this one publishes.",
			Arguments: []Argument{interactionClass},
			Protocol:  24,
			Test:      "TestInteractionRelevanceAdvisory",
		},
		{
			Name:      "turnInteractionsOff",
			Doc:       "says that no other federate actively subscribes to a published interaction class any more.",
			Arguments: []Argument{interactionClass},
			Protocol:  25,
			Test:      "TestInteractionRelevanceAdvisory",
		},
	},
}
