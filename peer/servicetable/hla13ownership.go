package servicetable

// ownershipServices13 is the ownership management of HLA 1.3.
var ownershipServices13 = []Counterpart13{
	{
		Name: "unconditionalAttributeOwnershipDivestiture", Successor: "UnconditionalAttributeOwnershipDivestiture",
		Doc:       "gives up attributes at once.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13}}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "negotiatedAttributeOwnershipDivestiture", Successor: "NegotiatedAttributeOwnershipDivestiture",
		Doc:       "offers attributes, which this federate owns until another takes them.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13, tag13}}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned AttributeAlreadyBeingDivested FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "attributeOwnershipAcquisition", Successor: "AttributeOwnershipAcquisition",
		Doc:       "asks for attributes, and asks their owners to release them.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13, tag13}}},
		Raises: `ObjectNotKnown ObjectClassNotPublished AttributeNotDefined AttributeNotPublished FederateOwnsAttributes
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "attributeOwnershipAcquisitionIfAvailable", Successor: "AttributeOwnershipAcquisitionIfAvailable",
		Doc:       "asks for those of the attributes that are unowned or offered.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13}}},
		Raises: `ObjectNotKnown ObjectClassNotPublished AttributeNotDefined AttributeNotPublished FederateOwnsAttributes
			AttributeAlreadyBeingAcquired FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "attributeOwnershipReleaseResponse", Successor: "AttributeOwnershipDivestitureIfWanted",
		Doc:       "releases attributes that another federate has asked for, and returns those that it took.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13}, Returns: AttributeHandleSet13}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned FederateWasNotAskedToReleaseAttribute
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "cancelNegotiatedAttributeOwnershipDivestiture", Successor: "CancelNegotiatedAttributeOwnershipDivestiture",
		Doc:       "withdraws an offer of attributes.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13}}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned AttributeDivestitureWasNotRequested
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "cancelAttributeOwnershipAcquisition", Successor: "CancelAttributeOwnershipAcquisition",
		Doc:       "withdraws a request for attributes.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13}}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeAlreadyOwned AttributeAcquisitionWasNotRequested
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "queryAttributeOwnership", Successor: "QueryAttributeOwnership",
		Doc:       "asks who owns an attribute. A callback brings the answer.",
		Overloads: []Overload13{{Takes: []Argument{object13, attribute13}}},
		Raises: `ObjectNotKnown AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "isAttributeOwnedByFederate", Successor: "IsAttributeOwnedByFederate",
		Doc:       "reports whether this federate owns an attribute.",
		Overloads: []Overload13{{Takes: []Argument{object13, attribute13}, Returns: Boolean13}},
		Raises: `ObjectNotKnown AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
}
