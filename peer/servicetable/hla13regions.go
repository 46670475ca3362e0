package servicetable

// regionServices13 is the data distribution management of HLA 1.3.
var regionServices13 = []Counterpart13{
	{
		Name: "createRegion", Successor: "CreateRegion",
		Doc:       "makes a region in a routing space. Each of its extents covers the whole space at first.",
		Overloads: []Overload13{{Takes: []Argument{space13, extentCount13}, Returns: Region13}},
		Raises:    "SpaceNotDefined InvalidExtents FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "notifyAboutRegionModification", Successor: "CommitRegionModifications",
		Doc:       "gives a region the ranges that the federate has set.",
		Overloads: []Overload13{{Takes: []Argument{modifiedRegion13}}},
		Raises:    "RegionNotKnown InvalidExtents FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "deleteRegion", Successor: "DeleteRegion",
		Doc:       "deletes a region that is not in use.",
		Overloads: []Overload13{{Takes: []Argument{regionPointer13}}},
		Raises:    "RegionNotKnown RegionInUse FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "registerObjectInstanceWithRegion", Successor: "RegisterObjectInstanceWithRegions",
		Doc: "registers an object, and associates a region with each of some attributes.",
		Overloads: []Overload13{
			{Suffix: "AndName", Takes: []Argument{objectClass13, objectName13, attributeRegions13}, Returns: ObjectHandle13},
			{Takes: []Argument{objectClass13, attributeRegions13}, Returns: ObjectHandle13, Without: "ObjectAlreadyRegistered"},
		},
		Raises: `ObjectClassNotDefined ObjectClassNotPublished AttributeNotDefined AttributeNotPublished RegionNotKnown
			InvalidRegionContext ObjectAlreadyRegistered FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "associateRegionForUpdates", Successor: "AssociateRegionsForUpdates",
		Doc:       "replaces the attributes of an object that are updated in a region. They leave any other region.",
		Overloads: []Overload13{{Takes: []Argument{region13, object13, attributes13}}},
		Raises: `ObjectNotKnown AttributeNotDefined InvalidRegionContext RegionNotKnown FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unassociateRegionForUpdates", Successor: "UnassociateRegionsForUpdates",
		Doc:       "returns the attributes of an object that are updated in a region to the default region.",
		Overloads: []Overload13{{Takes: []Argument{region13, object13}}},
		Raises: `ObjectNotKnown InvalidRegionContext RegionNotKnown FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeObjectClassAttributesWithRegion", Successor: "SubscribeObjectClassAttributesWithRegions",
		Doc:       "replaces the attributes that are subscribed for a class in a region.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13, region13, attributes13, active13}}},
		Raises: `ObjectClassNotDefined AttributeNotDefined RegionNotKnown InvalidRegionContext FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeObjectClassWithRegion", Successor: "UnsubscribeObjectClassAttributesWithRegions",
		Doc:       "ends the subscription to a class in a region.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13, region13}}},
		Raises: `ObjectClassNotDefined RegionNotKnown ObjectClassNotSubscribed FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeInteractionClassWithRegion", Successor: "SubscribeInteractionClassWithRegions",
		Doc:       "subscribes to an interaction class in a region.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13, region13, active13}}},
		Raises: `InteractionClassNotDefined RegionNotKnown InvalidRegionContext FederateLoggingServiceCalls
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeInteractionClassWithRegion", Successor: "UnsubscribeInteractionClassWithRegions",
		Doc:       "ends the subscription to an interaction class in a region.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13, region13}}},
		Raises: `InteractionClassNotDefined InteractionClassNotSubscribed RegionNotKnown FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "sendInteractionWithRegion", Successor: "SendInteractionWithRegions",
		Doc: "sends an interaction to the federates whose subscriptions overlap a region.",
		Overloads: []Overload13{
			{
				Suffix:  "AndTime",
				Takes:   []Argument{interactionClass13, parameterValues13, time13, tag13, constRegion13},
				Returns: EventRetractionHandle13,
			},
			{Takes: []Argument{interactionClass13, parameterValues13, tag13, constRegion13}, Without: "InvalidFederationTime"},
		},
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InteractionParameterNotDefined InvalidFederationTime
			RegionNotKnown InvalidRegionContext FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "requestClassAttributeValueUpdateWithRegion", Successor: "RequestAttributeValueUpdateWithRegions",
		Doc:       "asks for updates of the attributes whose regions overlap a region.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13, attributes13, constRegion13}}},
		Raises: `ObjectClassNotDefined AttributeNotDefined RegionNotKnown FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
}
