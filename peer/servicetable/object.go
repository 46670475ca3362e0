package servicetable

import "github.com/meshrti/meshrti/peer/hla"

var objectManagement = Group{
	ID:    hla.ObjectManagement,
	Title: "Object management",

	Services: []Service{
		{
			Name:      "reserveObjectInstanceName",
			Doc:       "asks for a name to register an object under. A callback says whether the name was free.",
			Arguments: []Argument{name},
			Raises:    []*hla.Error{hla.ErrIllegalName},
			Protocol:  56,
			Test:      "TestReserveAndReleaseAName",
		},
		{
			Name:      "releaseObjectInstanceName",
			Doc:       "gives up a reserved name that no object has.",
			Arguments: []Argument{name},
			Raises:    []*hla.Error{hla.ErrObjectInstanceNameNotReserved},
			Protocol:  57,
			Test:      "TestReserveAndReleaseAName",
		},
		{
			Name:      "reserveMultipleObjectInstanceNames",
			Name2010:  "reserveMultipleObjectInstanceName",
			Doc:       "asks for several names. Callbacks say which were free and which were not.",
			Arguments: []Argument{names},
			Raises:    []*hla.Error{hla.ErrIllegalName, hla.ErrNameSetWasEmpty},
			Protocol:  58,
			Test:      "TestReserveAndReleaseSeveralNames",
		},
		{
			Name:      "releaseMultipleObjectInstanceNames",
			Name2010:  "releaseMultipleObjectInstanceName",
			Doc:       "gives up reserved names that no object has.",
			Arguments: []Argument{names},
			Raises:    []*hla.Error{hla.ErrObjectInstanceNameNotReserved},
			Protocol:  59,
			Test:      "TestReserveAndReleaseSeveralNames",
		},
		{
			Name: "registerObjectInstance",
			Doc: `makes an object whose published attributes this federate owns. Reserve the name first with ReserveNames,
				or leave it empty for one made up by the RTI. It waits while another federate's queue of callbacks is full.`,
			Arguments: []Argument{objectClass, name},
			Results:   []Argument{object},
			Kind:      Send,
			Raises: []*hla.Error{
				hla.ErrObjectClassNotPublished, hla.ErrObjectClassNotDefined, hla.ErrObjectInstanceNameInUse,
				hla.ErrObjectInstanceNameNotReserved,
			},
			Overloads: []Overload{
				{Protocol: 60, Takes: []Argument{objectClass}},
				{Protocol: 61, Message: "RegisterObjectInstanceWithName", Takes: []Argument{objectClass, name}},
			},
			Test: "TestPublishAndSubscribeObjectClasses",
		},
		{
			Name: "updateAttributeValues",
			Doc: `sends values of attributes that this federate owns. It takes the options At and Tag. It waits while a
				receiver has no room. The result is for Retract, and is valid only if the update went in timestamp order.
				The inputs of a microservice object go to its service instead; see docs/microservices.md.`,
			Arguments: []Argument{object, attributeValues, tagOption, timeOption},
			Results:   []Argument{{Name: "retraction", Type: MessageRetractionReturn}},
			Kind:      Send,
			Raises: []*hla.Error{
				hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown,
				hla.ErrInvalidLogicalTime,
			},
			Overloads: []Overload{
				{Protocol: 62, Takes: []Argument{object, attributeValues, tagOption}, Void: true},
				{
					Protocol: 63,
					Message:  "UpdateAttributeValuesWithTime",
					Takes:    []Argument{object, attributeValues, tagOption, timeOption},
				},
			},
			Test: "TestUpdateAndDeleteAnObject",
		},
		{
			Name: "sendInteraction",
			Doc: `sends an interaction of a class that this federate publishes. It takes the options At, Tag and InRegions.
				It waits while a receiver has no room. The result is for Retract, and is valid only if the interaction went
				in timestamp order.`,
			Arguments: []Argument{interactionClass, parameterValues, regionsOption, tagOption, timeOption},
			Results:   []Argument{{Name: "retraction", Type: MessageRetractionReturn}},
			Kind:      Send,
			Raises: []*hla.Error{
				hla.ErrInteractionClassNotPublished, hla.ErrInteractionParameterNotDefined, hla.ErrInteractionClassNotDefined,
				hla.ErrInvalidLogicalTime,
			},
			Overloads: []Overload{
				{Protocol: 64, Takes: []Argument{interactionClass, parameterValues, tagOption}, Void: true},
				{
					Protocol: 65,
					Message:  "SendInteractionWithTime",
					Takes:    []Argument{interactionClass, parameterValues, tagOption, timeOption},
				},
			},
			Test: "TestPublishAndSubscribeInteractionClasses",
		},
		{
			Name:     "sendDirectedInteraction",
			Editions: Since2025,
			Doc: `is SendInteraction at a known object. It arrives as ReceiveDirectedInteraction at the subscribers that
				know the object, or discover it first. If one of them subscribes to its attributes only in regions, a
				reliable send waits a round trip to their owners, to learn whether those overlap.`,
			Arguments: []Argument{interactionClass, object, parameterValues, tagOption, timeOption},
			Results:   []Argument{{Name: "retraction", Type: MessageRetractionReturn}},
			Kind:      Waits,
			Raises: []*hla.Error{
				hla.ErrObjectInstanceNotKnown, hla.ErrInteractionClassNotPublished, hla.ErrInteractionParameterNotDefined,
				hla.ErrInteractionClassNotDefined, hla.ErrInvalidLogicalTime,
			},
			Overloads: []Overload{
				{Protocol: 66, Takes: []Argument{interactionClass, object, parameterValues, tagOption}, Void: true},
				{
					Protocol: 67,
					Message:  "SendDirectedInteractionWithTime",
					Takes:    []Argument{interactionClass, object, parameterValues, tagOption, timeOption},
				},
			},
			Test: "TestDirectedInteractions",
		},
		{
			Name: "deleteObjectInstance",
			Doc: `deletes an object for which this federate holds the privilege to delete. It first waits for the object's
				open microservice calls.`,
			Arguments: []Argument{object, tagOption, timeOption},
			Results:   []Argument{{Name: "retraction", Type: MessageRetractionReturn}},
			Kind:      Send,
			Raises:    []*hla.Error{hla.ErrDeletePrivilegeNotHeld, hla.ErrObjectInstanceNotKnown, hla.ErrInvalidLogicalTime},
			Overloads: []Overload{
				{Protocol: 68, Takes: []Argument{object, tagOption}, Void: true},
				{Protocol: 69, Message: "DeleteObjectInstanceWithTime", Takes: []Argument{object, tagOption, timeOption}},
			},
			Order: Order{Class: "HLAdeleteObjectInstance"},
			Test:  "TestUpdateAndDeleteAnObject",
		},
		{
			Name: "localDeleteObjectInstance",
			Doc: `makes an object unknown to this federate alone. It is discovered afresh, at once if the federate still
				subscribes to it.`,
			Arguments: []Argument{object},
			Raises: []*hla.Error{
				hla.ErrOwnershipAcquisitionPending, hla.ErrFederateOwnsAttributes, hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 70,
			Order:    Order{Class: "HLAlocalDeleteObjectInstance"},
			Test:     "TestLocalDeleteObjectInstance",
		},
		{
			Name:      "requestAttributeValueUpdate",
			Doc:       "asks the owners of an object's attributes to update them.",
			Arguments: []Argument{object, attributes, tag},
			Kind:      Request,
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Overloads: []Overload{
				{Protocol: 71, Message: "RequestInstanceAttributeValueUpdate", Takes: []Argument{object, attributes, tag}},
			},
			Test: "TestRequestAttributeValueUpdateAsksEachOwner",
		},
		{
			Name:      "requestAttributeValueUpdate",
			Go:        "RequestClassAttributeValueUpdate",
			Doc:       "asks the owners to update attributes of every object of a class and its subclasses.",
			Arguments: []Argument{objectClass, attributes, tag},
			Kind:      Request,
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined},
			Overloads: []Overload{
				{Protocol: 72, Message: "RequestClassAttributeValueUpdate", Takes: []Argument{objectClass, attributes, tag}},
			},
			Test: "TestRequestAttributeValueUpdateAsksEachOwner",
		},
		{
			Name: "requestAttributeTransportationTypeChange",
			Doc: `sets how this federate sends attributes of one object, while it owns them. It takes effect with
				ConfirmAttributeTransportationTypeChange.`,
			Arguments: []Argument{object, attributes, transportation},
			Raises: []*hla.Error{
				hla.ErrAttributeAlreadyBeingChanged, hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined,
				hla.ErrObjectInstanceNotKnown, hla.ErrInvalidTransportationType,
			},
			Protocol: 73,
			Order:    Order{Class: "HLArequestAttributeTransportationTypeChange"},
			Test:     "TestAttributeTransportationChange",
		},
		{
			Name:     "changeDefaultAttributeTransportationType",
			Editions: Since2025,
			Doc: `sets how this federate sends attributes that it registers or acquires from now on, of objects that it
				knows as class.`,
			Arguments: []Argument{objectClass, attributes, transportation},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectClassNotDefined, hla.ErrInvalidTransportationType},
			Protocol:  74,
			Test:      "TestDefaultOrderAndTransportation",
		},
		{
			Name: "queryAttributeTransportationType",
			Doc: `asks how an attribute's owner sends it. ReportAttributeTransportationType answers, with the FOM's type if
				there is no owner or it leaves first.`,
			Arguments: []Argument{object, attribute},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Protocol:  75,
			Test:      "TestAttributeTransportationChange",
		},
		{
			Name:      "requestInteractionTransportationTypeChange",
			Doc:       "sets how this federate sends a class. It takes effect with ConfirmInteractionTransportationTypeChange.",
			Arguments: []Argument{interactionClass, transportation},
			Raises: []*hla.Error{
				hla.ErrInteractionClassAlreadyBeingChanged, hla.ErrInteractionClassNotPublished,
				hla.ErrInteractionClassNotDefined, hla.ErrInvalidTransportationType,
			},
			Protocol: 76,
			Order:    Order{Class: "HLArequestInteractionTransportationTypeChange"},
			Test:     "TestInteractionTransportationChange",
		},
		{
			Name:       "queryInteractionTransportationType",
			Doc:        "asks how a federate sends a class. ReportInteractionTransportationType answers.",
			Arguments:  []Argument{federate, interactionClass},
			Raises:     []*hla.Error{hla.ErrInteractionClassNotDefined},
			Undeclared: []*hla.Error{hla.ErrFederateHandleNotKnown},
			Protocol:   77,
			Test:       "TestInteractionTransportationChange",
		},
	},

	Callbacks: []Callback{
		{
			Name:      "objectInstanceNameReservationSucceeded",
			Doc:       "says that this federate has reserved a name.",
			Arguments: []Argument{name},
			Protocol:  26,
			Test:      "TestReserveAndReleaseAName",
		},
		{
			Name:      "objectInstanceNameReservationFailed",
			Doc:       "says that a name which this federate asked for was taken.",
			Arguments: []Argument{name},
			Protocol:  27,
			Test:      "TestReserveAndReleaseAName",
		},
		{
			Name:      "multipleObjectInstanceNameReservationSucceeded",
			Doc:       "lists those of the names asked for that this federate has reserved.",
			Arguments: []Argument{names},
			Protocol:  28,
			Test:      "TestReserveAndReleaseSeveralNames",
		},
		{
			Name:      "multipleObjectInstanceNameReservationFailed",
			Doc:       "lists those of the names asked for that were taken.",
			Arguments: []Argument{names},
			Protocol:  29,
			Test:      "TestReserveAndReleaseSeveralNames",
		},
		{
			Name:      "discoverObjectInstance",
			Doc:       "tells of an object that the federate did not know.",
			Arguments: []Argument{discovery},
			Overloads: []Overload{
				{Protocol: 30, Takes: discovery.fields("Object Class Name Producer")},
			},
			Overloads2010: []Overload{
				{Takes: discovery.fields("Object Class Name")},
				{Takes: discovery.fields("Object Class Name Producer")},
			},
			Test: "TestPublishAndSubscribeObjectClasses",
		},
		{
			Name:      "reflectAttributeValues",
			Doc:       "brings an update of an object.",
			Arguments: []Argument{reflection},
			Overloads: []Overload{
				{Protocol: 31, Takes: reflection.fields("Object Values Tag Transportation Producer Regions")},
				{
					Protocol: 32,
					Message:  "ReflectAttributeValuesWithTime",
					Takes: reflection.fields("Object Values Tag Transportation Producer Regions " +
						"Time SentOrder ReceivedOrder Retraction"),
				},
			},
			Overloads2010: []Overload{
				{Takes: reflection.fields("Object Values Tag SentOrder Transportation", supplemental)},
				{Takes: reflection.fields("Object Values Tag SentOrder Transportation Time ReceivedOrder", supplemental)},
				{
					Takes: reflection.fields("Object Values Tag SentOrder Transportation "+
						"Time ReceivedOrder Retraction", supplemental),
				},
			},
			Test: "TestUpdateAndDeleteAnObject",
		},
		{
			Name:      "receiveInteraction",
			Doc:       "brings an interaction.",
			Arguments: []Argument{interaction},
			Overloads: []Overload{
				{Protocol: 33, Takes: interaction.fields("Class Values Tag Transportation Producer Regions")},
				{
					Protocol: 34,
					Message:  "ReceiveInteractionWithTime",
					Takes: interaction.fields("Class Values Tag Transportation Producer Regions " +
						"Time SentOrder ReceivedOrder Retraction"),
				},
			},
			Overloads2010: []Overload{
				{Takes: interaction.fields("Class Values Tag SentOrder Transportation", supplemental)},
				{Takes: interaction.fields("Class Values Tag SentOrder Transportation Time ReceivedOrder", supplemental)},
				{
					Takes: interaction.fields("Class Values Tag SentOrder Transportation "+
						"Time ReceivedOrder Retraction", supplemental),
				},
			},
			Test: "TestPublishAndSubscribeInteractionClasses",
		},
		{
			Name:      "receiveDirectedInteraction",
			Editions:  Since2025,
			Doc:       "brings an interaction that was directed at an object.",
			Arguments: []Argument{directedInteraction},
			Overloads: []Overload{
				{Protocol: 35, Takes: directedInteraction.fields("Class Object Values Tag Transportation Producer")},
				{
					Protocol: 36,
					Message:  "ReceiveDirectedInteractionWithTime",
					Takes: directedInteraction.fields("Class Object Values Tag Transportation Producer " +
						"Time SentOrder ReceivedOrder Retraction"),
				},
			},
			Test: "TestDirectedInteractions",
		},
		{
			Name:      "removeObjectInstance",
			Doc:       "says that an object was deleted.",
			Arguments: []Argument{removal},
			Overloads: []Overload{
				{Protocol: 37, Takes: removal.fields("Object Tag Producer")},
				{
					Protocol: 38,
					Message:  "RemoveObjectInstanceWithTime",
					Takes:    removal.fields("Object Tag Producer Time SentOrder ReceivedOrder Retraction"),
				},
			},
			Overloads2010: []Overload{
				{Takes: removal.fields("Object Tag SentOrder", supplemental)},
				{Takes: removal.fields("Object Tag SentOrder Time ReceivedOrder", supplemental)},
				{Takes: removal.fields("Object Tag SentOrder Time ReceivedOrder Retraction", supplemental)},
			},
			Test: "TestUpdateAndDeleteAnObject",
		},
		{
			Name:      "attributesInScope",
			Doc:       "says that updates of attributes will now reach this federate.",
			Arguments: []Argument{object, attributes},
			Protocol:  39,
			Test:      "TestScopeAdvisories",
		},
		{
			Name:      "attributesOutOfScope",
			Doc:       "says that updates of attributes will no longer reach this federate.",
			Arguments: []Argument{object, attributes},
			Protocol:  40,
			Test:      "TestScopeAdvisories",
		},
		{
			Name:      "provideAttributeValueUpdate",
			Doc:       "asks this federate to update attributes that it owns.",
			Arguments: []Argument{object, attributes, tag},
			Protocol:  41,
			Test:      "TestRequestAttributeValueUpdateAsksEachOwner",
		},
		{
			Name: "turnUpdatesOnForObjectInstance",
			Doc: `says that another federate now wants updates of attributes. The rate is the name of the highest update
				rate that is wanted, or is empty for the default.`,
			Arguments: []Argument{object, attributes, rate},
			Overloads: []Overload{
				{Protocol: 42, Takes: []Argument{object, attributes}},
				{Protocol: 43, Message: "TurnUpdatesOnForObjectInstanceWithRate", Takes: []Argument{object, attributes, rate}},
			},
			Test: "TestAttributeRelevanceAdvisory",
		},
		{
			Name:      "turnUpdatesOffForObjectInstance",
			Doc:       "says that no other federate wants updates of attributes any more.",
			Arguments: []Argument{object, attributes},
			Protocol:  44,
			Test:      "TestAttributeRelevanceAdvisory",
		},
		{
			Name:      "confirmAttributeTransportationTypeChange",
			Doc:       "says that attributes are now sent with the transportation that was asked for.",
			Arguments: []Argument{object, attributes, transportation},
			Protocol:  45,
			Test:      "TestAttributeTransportationChange",
		},
		{
			Name:      "reportAttributeTransportationType",
			Doc:       "says how the owner of an attribute sends it.",
			Arguments: []Argument{object, attribute, transportation},
			Protocol:  46,
			Test:      "TestAttributeTransportationChange",
		},
		{
			Name:      "confirmInteractionTransportationTypeChange",
			Doc:       "says that an interaction class is now sent with the transportation that was asked for.",
			Arguments: []Argument{interactionClass, transportation},
			Protocol:  47,
			Test:      "TestInteractionTransportationChange",
		},
		{
			Name:      "reportInteractionTransportationType",
			Doc:       "says how a federate sends an interaction class.",
			Arguments: []Argument{federate, interactionClass, transportation},
			Protocol:  48,
			Test:      "TestInteractionTransportationChange",
		},
	},
}
