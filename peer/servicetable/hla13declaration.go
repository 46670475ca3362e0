package servicetable

// declarationServices13 is the declaration management of HLA 1.3.
var declarationServices13 = []Counterpart13{
	{
		Name: "publishObjectClass", Successor: "PublishObjectClassAttributes",
		Doc:       "replaces the attributes that are published for a class. An empty set unpublishes the class.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13, attributes13}}},
		Raises: `ObjectClassNotDefined AttributeNotDefined OwnershipAcquisitionPending FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unpublishObjectClass", Successor: "UnpublishObjectClass",
		Doc:       "ends the publication of a class.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13}}},
		Raises: `ObjectClassNotDefined ObjectClassNotPublished OwnershipAcquisitionPending FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "publishInteractionClass", Successor: "PublishInteractionClass",
		Doc:       "lets this federate send interactions of a class.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13}}},
		Raises:    "InteractionClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "unpublishInteractionClass", Successor: "UnpublishInteractionClass",
		Doc:       "ends the publication of an interaction class.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13}}},
		Raises: `InteractionClassNotDefined InteractionClassNotPublished FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeObjectClassAttributes", Successor: "SubscribeObjectClassAttributes",
		Doc:       "replaces the attributes that are subscribed for a class without a region. An empty set unsubscribes.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13, attributes13, active13}}},
		Raises: `ObjectClassNotDefined AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "unsubscribeObjectClass", Successor: "UnsubscribeObjectClass",
		Doc:       "ends the subscription to a class that was made without a region.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13}}},
		Raises: `ObjectClassNotDefined ObjectClassNotSubscribed FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeInteractionClass", Successor: "SubscribeInteractionClass",
		Doc:       "subscribes to an interaction class without a region.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13, active13}}},
		Raises: `InteractionClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted FederateLoggingServiceCalls
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeInteractionClass", Successor: "UnsubscribeInteractionClass",
		Doc:       "ends the subscription to an interaction class that was made without a region.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13}}},
		Raises: `InteractionClassNotDefined InteractionClassNotSubscribed FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
}
