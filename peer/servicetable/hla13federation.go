package servicetable

// federationServices13 is the federation management of HLA 1.3.
var federationServices13 = []Counterpart13{
	{
		Name: "createFederationExecution", Successor: "CreateFederationExecution",
		Doc:       "creates an execution from a FED file, or from a FOM in any later format.",
		Overloads: []Overload13{{Takes: []Argument{executionName13, fedFile13}}},
		Raises:    "FederationExecutionAlreadyExists CouldNotOpenFED ErrorReadingFED ConcurrentAccessAttempted",
	},
	{
		Name: "destroyFederationExecution", Successor: "DestroyFederationExecution",
		Doc:       "ends an execution that no federate has joined.",
		Overloads: []Overload13{{Takes: []Argument{executionName13}}},
		Raises:    "FederatesCurrentlyJoined FederationExecutionDoesNotExist ConcurrentAccessAttempted",
	},
	{
		Name: "joinFederationExecution", Successor: "JoinFederationExecution",
		Doc:       "joins an execution under a name that need not be unique, and returns the federate's handle.",
		Overloads: []Overload13{{Takes: []Argument{federateName13, executionName13, callbacks13}, Returns: FederateHandle13}},
		Raises: `FederateAlreadyExecutionMember FederationExecutionDoesNotExist CouldNotOpenFED ErrorReadingFED
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "resignFederationExecution", Successor: "ResignFederationExecution",
		Doc:       "leaves the execution, and withdraws any pending acquisitions.",
		Overloads: []Overload13{{Takes: []Argument{action13}}},
		Raises:    "FederateOwnsAttributes FederateNotExecutionMember InvalidResignAction ConcurrentAccessAttempted",
	},
	{
		Name: "registerFederationSynchronizationPoint", Successor: "RegisterFederationSynchronizationPoint",
		Doc: "registers a synchronization point for every federate, or for a set of them.",
		Overloads: []Overload13{
			{Takes: []Argument{label13, tag13}},
			{Suffix: "WithSet", Takes: []Argument{label13, tag13, federates13}},
		},
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "synchronizationPointAchieved", Successor: "SynchronizationPointAchieved",
		Doc:       "says that this federate has reached a synchronization point.",
		Overloads: []Overload13{{Takes: []Argument{label13}}},
		Raises: `SynchronizationPointLabelWasNotAnnounced FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "requestFederationSave", Successor: "RequestFederationSave",
		Doc: "asks for a save at a time, or at once.",
		Overloads: []Overload13{
			{Suffix: "WithTime", Takes: []Argument{label13, time13}},
			{Takes: []Argument{label13}, Without: "FederationTimeAlreadyPassed InvalidFederationTime"},
		},
		Raises: `FederationTimeAlreadyPassed InvalidFederationTime FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "federateSaveBegun", Successor: "FederateSaveBegun",
		Doc:       "says that this federate has begun to save its own state.",
		Overloads: []Overload13{{}},
		Raises:    "SaveNotInitiated FederateNotExecutionMember ConcurrentAccessAttempted RestoreInProgress",
	},
	{
		Name: "federateSaveComplete", Successor: "FederateSaveComplete",
		Doc:       "says that this federate has saved its own state.",
		Overloads: []Overload13{{}},
		Raises:    "SaveNotInitiated FederateNotExecutionMember ConcurrentAccessAttempted RestoreInProgress",
	},
	{
		Name: "federateSaveNotComplete", Successor: "FederateSaveNotComplete",
		Doc:       "says that this federate could not save its own state.",
		Overloads: []Overload13{{}},
		Raises:    "SaveNotInitiated FederateNotExecutionMember ConcurrentAccessAttempted RestoreInProgress",
	},
	{
		Name: "requestFederationRestore", Successor: "RequestFederationRestore",
		Doc:       "asks for a restore of the save with a label.",
		Overloads: []Overload13{{Takes: []Argument{label13}}},
		Raises:    "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "federateRestoreComplete", Successor: "FederateRestoreComplete",
		Doc:       "says that this federate has restored its own state.",
		Overloads: []Overload13{{}},
		Raises:    "RestoreNotRequested FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress",
	},
	{
		Name: "federateRestoreNotComplete", Successor: "FederateRestoreNotComplete",
		Doc:       "says that this federate could not restore its own state.",
		Overloads: []Overload13{{}},
		Raises:    "RestoreNotRequested FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress",
	},
}
