package servicetable

// timeServices13 is the time management of HLA 1.3.
var timeServices13 = []Counterpart13{
	{
		Name: "enableTimeRegulation", Successor: "EnableTimeRegulation",
		Doc:       "asks to regulate, from the given time or from the earliest possible one after it.",
		Overloads: []Overload13{{Takes: []Argument{time13, lookahead13}}},
		Raises: `TimeRegulationAlreadyEnabled EnableTimeRegulationPending TimeAdvanceAlreadyInProgress InvalidFederationTime
			InvalidLookahead ConcurrentAccessAttempted FederateNotExecutionMember SaveInProgress RestoreInProgress`,
	},
	{
		Name: "disableTimeRegulation", Successor: "DisableTimeRegulation",
		Doc:       "ends this federate's regulation.",
		Overloads: []Overload13{{}},
		Raises:    "TimeRegulationWasNotEnabled ConcurrentAccessAttempted FederateNotExecutionMember SaveInProgress RestoreInProgress",
	},
	{
		Name: "enableTimeConstrained", Successor: "EnableTimeConstrained",
		Doc:       "asks to be constrained by the regulating federates.",
		Overloads: []Overload13{{}},
		Raises: `TimeConstrainedAlreadyEnabled EnableTimeConstrainedPending TimeAdvanceAlreadyInProgress
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "disableTimeConstrained", Successor: "DisableTimeConstrained",
		Doc:       "ends this federate's constraint.",
		Overloads: []Overload13{{}},
		Raises:    "TimeConstrainedWasNotEnabled FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "timeAdvanceRequest", Successor: "TimeAdvanceRequest",
		Doc:       "asks to advance to a time, after every event up to and including it.",
		Overloads: []Overload13{{Takes: []Argument{time13}}},
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "timeAdvanceRequestAvailable", Successor: "TimeAdvanceRequestAvailable",
		Doc:       "asks to advance to a time, at which more events may still come.",
		Overloads: []Overload13{{Takes: []Argument{time13}}},
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "nextEventRequest", Successor: "NextMessageRequest",
		Doc:       "asks to advance to the time of the next event, or at most to a time.",
		Overloads: []Overload13{{Takes: []Argument{time13}}},
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "nextEventRequestAvailable", Successor: "NextMessageRequestAvailable",
		Doc:       "asks to advance to the next event or at most to a time, at which more events may still come.",
		Overloads: []Overload13{{Takes: []Argument{time13}}},
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "flushQueueRequest", Successor: "FlushQueueRequest",
		Doc:       "asks for every queued event, and to advance as far towards a time as is safe.",
		Overloads: []Overload13{{Takes: []Argument{time13}}},
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "enableAsynchronousDelivery", Successor: "EnableAsynchronousDelivery",
		Doc:       "lets events in receive order come while no advance is pending.",
		Overloads: []Overload13{{}},
		Raises: `AsynchronousDeliveryAlreadyEnabled FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "disableAsynchronousDelivery", Successor: "DisableAsynchronousDelivery",
		Doc:       "has events in receive order wait for an advance again.",
		Overloads: []Overload13{{}},
		Raises: `AsynchronousDeliveryAlreadyDisabled FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "queryLBTS", Successor: "QueryGALT",
		Doc:       "returns the earliest time that another federate can still send for. It is infinite if no other regulates.",
		Overloads: []Overload13{{Returns: FedTime13}},
		Raises:    "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "queryFederateTime", Successor: "QueryLogicalTime",
		Doc:       "returns this federate's time.",
		Overloads: []Overload13{{Returns: FedTime13}},
		Raises:    "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "queryMinNextEventTime", Successor: "QueryLITS",
		Doc:       "returns the earliest time that an event can still come for. It is infinite if none can.",
		Overloads: []Overload13{{Returns: FedTime13}},
		Raises:    "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "modifyLookahead", Successor: "ModifyLookahead",
		Doc:       "changes the lookahead.",
		Overloads: []Overload13{{Takes: []Argument{lookahead13}}},
		Raises:    "InvalidLookahead FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "queryLookahead", Successor: "QueryLookahead",
		Doc:       "returns the lookahead.",
		Overloads: []Overload13{{Returns: FedTime13}},
		Raises:    "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "retract", Successor: "Retract",
		Doc:       "withdraws an event that this federate has sent in timestamp order.",
		Overloads: []Overload13{{Takes: []Argument{retraction13}}},
		Raises:    "InvalidRetractionHandle FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "changeAttributeOrderType", Successor: "ChangeAttributeOrderType",
		Doc:       "changes the order in which attributes of an object are sent.",
		Overloads: []Overload13{{Takes: []Argument{object13, attributes13, ordering13}}},
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned InvalidOrderingHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "changeInteractionOrderType", Successor: "ChangeInteractionOrderType",
		Doc:       "changes the order in which this federate sends an interaction class.",
		Overloads: []Overload13{{Takes: []Argument{interactionClass13, ordering13}}},
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InvalidOrderingHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
}
