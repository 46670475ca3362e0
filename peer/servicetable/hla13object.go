package servicetable

// objectServices13 is the object management of HLA 1.3.
var objectServices13 = []Counterpart13{
	{
		Name: "registerObjectInstance", Successor: "RegisterObjectInstance",
		Doc: "registers an object. Its name needs no reservation, and the RTI makes one up if none is given.",
		Overloads: []Overload13{
			{Suffix: "WithName", Takes: []Argument{objectClass13, objectName13}, Returns: ObjectHandle13},
			{Takes: []Argument{objectClass13}, Returns: ObjectHandle13, Without: "ObjectAlreadyRegistered"},
		},
		Raises: `ObjectClassNotDefined ObjectClassNotPublished ObjectAlreadyRegistered FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "updateAttributeValues", Successor: "UpdateAttributeValues",
		Doc: "sends values of attributes that this federate owns.",
		Overloads: []Overload13{
			{Suffix: "WithTime", Takes: []Argument{object13, attributeValues13, time13, tag13}, Returns: EventRetractionHandle13},
			{Takes: []Argument{object13, attributeValues13, tag13}, Without: "InvalidFederationTime"},
		},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned InvalidFederationTime FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "sendInteraction", Successor: "SendInteraction",
		Doc: "sends an interaction.",
		Overloads: []Overload13{
			{
				Suffix:  "WithTime",
				Takes:   []Argument{interactionClass13, parameterValues13, time13, tag13},
				Returns: EventRetractionHandle13,
			},
			{Takes: []Argument{interactionClass13, parameterValues13, tag13}, Without: "InvalidFederationTime"},
		},
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InteractionParameterNotDefined InvalidFederationTime
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "deleteObjectInstance", Successor: "DeleteObjectInstance",
		Doc: "deletes an object.",
		Overloads: []Overload13{
			{Suffix: "WithTime", Takes: []Argument{object13, time13, tag13}, Returns: EventRetractionHandle13},
			{Takes: []Argument{object13, tag13}, Without: "InvalidFederationTime"},
		},
		Raises: `ObjectNotKnown DeletePrivilegeNotHeld InvalidFederationTime FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "localDeleteObjectInstance", Successor: "LocalDeleteObjectInstance",
		Doc:       "forgets an object, which can then be discovered again.",
		Overloads: []Overload13{{Takes: []Argument{object13}}},
		Raises: `ObjectNotKnown FederateOwnsAttributes FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "changeAttributeTransportationType", Successor: "RequestAttributeTransportationTypeChange",
		Doc:       "changes how attributes of an object are sent.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13, transportation13}}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned InvalidTransportationHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "changeInteractionTransportationType", Successor: "RequestInteractionTransportationTypeChange",
		Doc:       "changes how this federate sends an interaction class.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13, transportation13}}},
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InvalidTransportationHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "requestObjectAttributeValueUpdate", Successor: "RequestAttributeValueUpdate",
		Doc:       "asks the owners of an object's attributes to update them.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13}}},
		Raises: `ObjectNotKnown AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "requestClassAttributeValueUpdate", Successor: "RequestClassAttributeValueUpdate",
		Doc:       "asks the owners of attributes to update them, for every object of a class.",
		Overloads: []Overload13{{Takes: []Argument{objectClass13, attributes13}}},
		Raises: `ObjectClassNotDefined AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
}
