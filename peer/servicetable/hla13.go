package servicetable

// Services13 lists the services of HLA 1.3, in the order of its C++ API.
var Services13 = []Counterpart13{
	{
		Name: "createFederationExecution", Successor: "CreateFederationExecution",
		Raises: "FederationExecutionAlreadyExists CouldNotOpenFED ErrorReadingFED ConcurrentAccessAttempted",
	},
	{
		Name: "destroyFederationExecution", Successor: "DestroyFederationExecution",
		Raises: "FederatesCurrentlyJoined FederationExecutionDoesNotExist ConcurrentAccessAttempted",
	},
	{
		Name: "joinFederationExecution", Successor: "JoinFederationExecution",
		Raises: `FederateAlreadyExecutionMember FederationExecutionDoesNotExist CouldNotOpenFED ErrorReadingFED
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "resignFederationExecution", Successor: "ResignFederationExecution",
		Raises: "FederateOwnsAttributes FederateNotExecutionMember InvalidResignAction ConcurrentAccessAttempted",
	},
	{
		Name: "registerFederationSynchronizationPoint", Successor: "RegisterFederationSynchronizationPoint",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "synchronizationPointAchieved", Successor: "SynchronizationPointAchieved",
		Raises: `SynchronizationPointLabelWasNotAnnounced FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "requestFederationSave", Successor: "RequestFederationSave",
		Raises: `FederationTimeAlreadyPassed InvalidFederationTime FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "federateSaveBegun", Successor: "FederateSaveBegun",
		Raises: "SaveNotInitiated FederateNotExecutionMember ConcurrentAccessAttempted RestoreInProgress",
	},
	{
		Name: "federateSaveComplete", Successor: "FederateSaveComplete",
		Raises: "SaveNotInitiated FederateNotExecutionMember ConcurrentAccessAttempted RestoreInProgress",
	},
	{
		Name: "federateSaveNotComplete", Successor: "FederateSaveNotComplete",
		Raises: "SaveNotInitiated FederateNotExecutionMember ConcurrentAccessAttempted RestoreInProgress",
	},
	{
		Name: "requestFederationRestore", Successor: "RequestFederationRestore",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "federateRestoreComplete", Successor: "FederateRestoreComplete",
		Raises: "RestoreNotRequested FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress",
	},
	{
		Name: "federateRestoreNotComplete", Successor: "FederateRestoreNotComplete",
		Raises: "RestoreNotRequested FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress",
	},
	{
		Name: "publishObjectClass", Successor: "PublishObjectClassAttributes",
		Raises: `ObjectClassNotDefined AttributeNotDefined OwnershipAcquisitionPending FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unpublishObjectClass", Successor: "UnpublishObjectClass",
		Raises: `ObjectClassNotDefined ObjectClassNotPublished OwnershipAcquisitionPending FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "publishInteractionClass", Successor: "PublishInteractionClass",
		Raises: `InteractionClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "unpublishInteractionClass", Successor: "UnpublishInteractionClass",
		Raises: `InteractionClassNotDefined InteractionClassNotPublished FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeObjectClassAttributes", Successor: "SubscribeObjectClassAttributes",
		Raises: `ObjectClassNotDefined AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeObjectClass", Successor: "UnsubscribeObjectClass",
		Raises: `ObjectClassNotDefined ObjectClassNotSubscribed FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeInteractionClass", Successor: "SubscribeInteractionClass",
		Raises: `InteractionClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted FederateLoggingServiceCalls
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeInteractionClass", Successor: "UnsubscribeInteractionClass",
		Raises: `InteractionClassNotDefined InteractionClassNotSubscribed FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "registerObjectInstance", Successor: "RegisterObjectInstance",
		Raises: `ObjectClassNotDefined ObjectClassNotPublished ObjectAlreadyRegistered FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "updateAttributeValues", Successor: "UpdateAttributeValues",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned InvalidFederationTime FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "sendInteraction", Successor: "SendInteraction",
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InteractionParameterNotDefined InvalidFederationTime
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "deleteObjectInstance", Successor: "DeleteObjectInstance",
		Raises: `ObjectNotKnown DeletePrivilegeNotHeld InvalidFederationTime FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "localDeleteObjectInstance", Successor: "LocalDeleteObjectInstance",
		Raises: `ObjectNotKnown FederateOwnsAttributes FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "changeAttributeTransportationType", Successor: "RequestAttributeTransportationTypeChange",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned InvalidTransportationHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "changeInteractionTransportationType", Successor: "RequestInteractionTransportationTypeChange",
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InvalidTransportationHandle
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "requestObjectAttributeValueUpdate", Successor: "RequestAttributeValueUpdate",
		Raises: `ObjectNotKnown AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "requestClassAttributeValueUpdate", Successor: "RequestClassAttributeValueUpdate",
		Raises: `ObjectClassNotDefined AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unconditionalAttributeOwnershipDivestiture", Successor: "UnconditionalAttributeOwnershipDivestiture",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "negotiatedAttributeOwnershipDivestiture", Successor: "NegotiatedAttributeOwnershipDivestiture",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned AttributeAlreadyBeingDivested
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "attributeOwnershipAcquisition", Successor: "AttributeOwnershipAcquisition",
		Raises: `ObjectNotKnown ObjectClassNotPublished AttributeNotDefined AttributeNotPublished FederateOwnsAttributes
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "attributeOwnershipAcquisitionIfAvailable", Successor: "AttributeOwnershipAcquisitionIfAvailable",
		Raises: `ObjectNotKnown ObjectClassNotPublished AttributeNotDefined AttributeNotPublished FederateOwnsAttributes
			AttributeAlreadyBeingAcquired FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "attributeOwnershipReleaseResponse", Successor: "AttributeOwnershipDivestitureIfWanted",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned FederateWasNotAskedToReleaseAttribute
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "cancelNegotiatedAttributeOwnershipDivestiture", Successor: "CancelNegotiatedAttributeOwnershipDivestiture",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned AttributeDivestitureWasNotRequested
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "cancelAttributeOwnershipAcquisition", Successor: "CancelAttributeOwnershipAcquisition",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeAlreadyOwned AttributeAcquisitionWasNotRequested
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "queryAttributeOwnership", Successor: "QueryAttributeOwnership",
		Raises: `ObjectNotKnown AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "isAttributeOwnedByFederate", Successor: "IsAttributeOwnedByFederate",
		Raises: `ObjectNotKnown AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "enableTimeRegulation", Successor: "EnableTimeRegulation",
		Raises: `TimeRegulationAlreadyEnabled EnableTimeRegulationPending TimeAdvanceAlreadyInProgress InvalidFederationTime
			InvalidLookahead ConcurrentAccessAttempted FederateNotExecutionMember SaveInProgress RestoreInProgress`,
	},
	{
		Name: "disableTimeRegulation", Successor: "DisableTimeRegulation",
		Raises: `TimeRegulationWasNotEnabled ConcurrentAccessAttempted FederateNotExecutionMember SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "enableTimeConstrained", Successor: "EnableTimeConstrained",
		Raises: `TimeConstrainedAlreadyEnabled EnableTimeConstrainedPending TimeAdvanceAlreadyInProgress
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "disableTimeConstrained", Successor: "DisableTimeConstrained",
		Raises: `TimeConstrainedWasNotEnabled FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "timeAdvanceRequest", Successor: "TimeAdvanceRequest",
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "timeAdvanceRequestAvailable", Successor: "TimeAdvanceRequestAvailable",
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "nextEventRequest", Successor: "NextMessageRequest",
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "nextEventRequestAvailable", Successor: "NextMessageRequestAvailable",
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "flushQueueRequest", Successor: "FlushQueueRequest",
		Raises: `InvalidFederationTime FederationTimeAlreadyPassed TimeAdvanceAlreadyInProgress EnableTimeRegulationPending
			EnableTimeConstrainedPending FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "enableAsynchronousDelivery", Successor: "EnableAsynchronousDelivery",
		Raises: `AsynchronousDeliveryAlreadyEnabled FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "disableAsynchronousDelivery", Successor: "DisableAsynchronousDelivery",
		Raises: `AsynchronousDeliveryAlreadyDisabled FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "queryLBTS", Successor: "QueryGALT",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "queryFederateTime", Successor: "QueryLogicalTime",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "queryMinNextEventTime", Successor: "QueryLITS",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "modifyLookahead", Successor: "ModifyLookahead",
		Raises: "InvalidLookahead FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "queryLookahead", Successor: "QueryLookahead",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "retract", Successor: "Retract",
		Raises: `InvalidRetractionHandle FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "changeAttributeOrderType", Successor: "ChangeAttributeOrderType",
		Raises: `ObjectNotKnown AttributeNotDefined AttributeNotOwned InvalidOrderingHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "changeInteractionOrderType", Successor: "ChangeInteractionOrderType",
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InvalidOrderingHandle FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "createRegion", Successor: "CreateRegion",
		Raises: `SpaceNotDefined InvalidExtents FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "notifyAboutRegionModification", Successor: "CommitRegionModifications",
		Raises: `RegionNotKnown InvalidExtents FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "deleteRegion", Successor: "DeleteRegion",
		Raises: `RegionNotKnown RegionInUse FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "registerObjectInstanceWithRegion", Successor: "RegisterObjectInstanceWithRegions",
		Raises: `ObjectClassNotDefined ObjectClassNotPublished AttributeNotDefined AttributeNotPublished RegionNotKnown
			InvalidRegionContext ObjectAlreadyRegistered FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "associateRegionForUpdates", Successor: "AssociateRegionsForUpdates",
		Raises: `ObjectNotKnown AttributeNotDefined InvalidRegionContext RegionNotKnown FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unassociateRegionForUpdates", Successor: "UnassociateRegionsForUpdates",
		Raises: `ObjectNotKnown InvalidRegionContext RegionNotKnown FederateNotExecutionMember ConcurrentAccessAttempted
			SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeObjectClassAttributesWithRegion", Successor: "SubscribeObjectClassAttributesWithRegions",
		Raises: `ObjectClassNotDefined AttributeNotDefined RegionNotKnown InvalidRegionContext FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeObjectClassWithRegion", Successor: "UnsubscribeObjectClassAttributesWithRegions",
		Raises: `ObjectClassNotDefined RegionNotKnown ObjectClassNotSubscribed FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "subscribeInteractionClassWithRegion", Successor: "SubscribeInteractionClassWithRegions",
		Raises: `InteractionClassNotDefined RegionNotKnown InvalidRegionContext FederateLoggingServiceCalls
			FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "unsubscribeInteractionClassWithRegion", Successor: "UnsubscribeInteractionClassWithRegions",
		Raises: `InteractionClassNotDefined InteractionClassNotSubscribed RegionNotKnown FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "sendInteractionWithRegion", Successor: "SendInteractionWithRegions",
		Raises: `InteractionClassNotDefined InteractionClassNotPublished InteractionParameterNotDefined InvalidFederationTime
			RegionNotKnown InvalidRegionContext FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress
			RestoreInProgress`,
	},
	{
		Name: "requestClassAttributeValueUpdateWithRegion", Successor: "RequestAttributeValueUpdateWithRegions",
		Raises: `ObjectClassNotDefined AttributeNotDefined RegionNotKnown FederateNotExecutionMember
			ConcurrentAccessAttempted SaveInProgress RestoreInProgress`,
	},
	{
		Name: "getObjectClassHandle", Successor: "GetObjectClassHandle",
		Raises: "NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getObjectClassName", Successor: "GetObjectClassName",
		Raises: "ObjectClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getAttributeHandle", Successor: "GetAttributeHandle",
		Raises: "ObjectClassNotDefined NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getAttributeName", Successor: "GetAttributeName",
		Raises: "ObjectClassNotDefined AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getInteractionClassHandle", Successor: "GetInteractionClassHandle",
		Raises: "NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getInteractionClassName", Successor: "GetInteractionClassName",
		Raises: "InteractionClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getParameterHandle", Successor: "GetParameterHandle",
		Raises: "InteractionClassNotDefined NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getParameterName", Successor: "GetParameterName",
		Raises: `InteractionClassNotDefined InteractionParameterNotDefined FederateNotExecutionMember
			ConcurrentAccessAttempted`,
	},
	{
		Name: "getObjectInstanceHandle", Successor: "GetObjectInstanceHandle",
		Raises: "ObjectNotKnown FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getObjectInstanceName", Successor: "GetObjectInstanceName",
		Raises: "ObjectNotKnown FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{Name: "getRoutingSpaceHandle", Raises: "NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted"},
	{Name: "getRoutingSpaceName", Raises: "SpaceNotDefined FederateNotExecutionMember ConcurrentAccessAttempted"},
	{
		Name: "getDimensionHandle", Successor: "GetDimensionHandle",
		Raises: "SpaceNotDefined NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getDimensionName", Successor: "GetDimensionName",
		Raises: "SpaceNotDefined DimensionNotDefined FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name:   "getAttributeRoutingSpaceHandle",
		Raises: "ObjectClassNotDefined AttributeNotDefined FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getObjectClass", Successor: "GetKnownObjectClassHandle",
		Raises: "ObjectNotKnown FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name:   "getInteractionRoutingSpaceHandle",
		Raises: "InteractionClassNotDefined FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getTransportationHandle", Successor: "GetTransportationTypeHandle",
		Raises: "NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getTransportationName", Successor: "GetTransportationTypeName",
		Raises: "InvalidTransportationHandle FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getOrderingHandle", Successor: "GetOrderType",
		Raises: "NameNotFound FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "getOrderingName", Successor: "GetOrderName",
		Raises: "InvalidOrderingHandle FederateNotExecutionMember ConcurrentAccessAttempted",
	},
	{
		Name: "enableClassRelevanceAdvisorySwitch", Successor: "EnableObjectClassRelevanceAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "disableClassRelevanceAdvisorySwitch", Successor: "DisableObjectClassRelevanceAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "enableAttributeRelevanceAdvisorySwitch", Successor: "EnableAttributeRelevanceAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "disableAttributeRelevanceAdvisorySwitch", Successor: "DisableAttributeRelevanceAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "enableAttributeScopeAdvisorySwitch", Successor: "EnableAttributeScopeAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "disableAttributeScopeAdvisorySwitch", Successor: "DisableAttributeScopeAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "enableInteractionRelevanceAdvisorySwitch", Successor: "EnableInteractionRelevanceAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{
		Name: "disableInteractionRelevanceAdvisorySwitch", Successor: "DisableInteractionRelevanceAdvisorySwitch",
		Raises: "FederateNotExecutionMember ConcurrentAccessAttempted SaveInProgress RestoreInProgress",
	},
	{Name: "tick", Successor: "EvokeMultipleCallbacks", Raises: "SpecifiedSaveLabelDoesNotExist ConcurrentAccessAttempted"},
	{Name: "getRegionToken", Raises: "FederateNotExecutionMember ConcurrentAccessAttempted RegionNotKnown"},
	{Name: "getRegion", Raises: "FederateNotExecutionMember ConcurrentAccessAttempted RegionNotKnown"},
}

// Callbacks13 lists the callbacks of HLA 1.3, in the order of its C++ API.
var Callbacks13 = []Counterpart13{
	{Name: "synchronizationPointRegistrationSucceeded", Successor: "SynchronizationPointRegistrationSucceeded"},
	{Name: "synchronizationPointRegistrationFailed", Successor: "SynchronizationPointRegistrationFailed"},
	{Name: "announceSynchronizationPoint", Successor: "AnnounceSynchronizationPoint"},
	{Name: "federationSynchronized", Successor: "FederationSynchronized"},
	{Name: "initiateFederateSave", Successor: "InitiateFederateSave", Raises: "UnableToPerformSave"},
	{Name: "federationSaved", Successor: "FederationSaved"},
	{Name: "federationNotSaved", Successor: "FederationNotSaved"},
	{Name: "requestFederationRestoreSucceeded", Successor: "RequestFederationRestoreSucceeded"},
	{Name: "requestFederationRestoreFailed", Successor: "RequestFederationRestoreFailed"},
	{Name: "federationRestoreBegun", Successor: "FederationRestoreBegun"},
	{
		Name: "initiateFederateRestore", Successor: "InitiateFederateRestore",
		Raises: "SpecifiedSaveLabelDoesNotExist CouldNotRestore",
	},
	{Name: "federationRestored", Successor: "FederationRestored"},
	{Name: "federationNotRestored", Successor: "FederationNotRestored"},
	{Name: "startRegistrationForObjectClass", Successor: "StartRegistrationForObjectClass", Raises: "ObjectClassNotPublished"},
	{Name: "stopRegistrationForObjectClass", Successor: "StopRegistrationForObjectClass", Raises: "ObjectClassNotPublished"},
	{Name: "turnInteractionsOn", Successor: "TurnInteractionsOn", Raises: "InteractionClassNotPublished"},
	{Name: "turnInteractionsOff", Successor: "TurnInteractionsOff", Raises: "InteractionClassNotPublished"},
	{Name: "discoverObjectInstance", Successor: "DiscoverObjectInstance", Raises: "CouldNotDiscover ObjectClassNotKnown"},
	{
		Name: "reflectAttributeValues", Successor: "ReflectAttributeValues",
		Raises: "ObjectNotKnown AttributeNotKnown FederateOwnsAttributes InvalidFederationTime",
	},
	{
		Name: "receiveInteraction", Successor: "ReceiveInteraction",
		Raises: "InteractionClassNotKnown InteractionParameterNotKnown InvalidFederationTime",
	},
	{Name: "removeObjectInstance", Successor: "RemoveObjectInstance", Raises: "ObjectNotKnown InvalidFederationTime"},
	{Name: "attributesInScope", Successor: "AttributesInScope", Raises: "ObjectNotKnown AttributeNotKnown"},
	{Name: "attributesOutOfScope", Successor: "AttributesOutOfScope", Raises: "ObjectNotKnown AttributeNotKnown"},
	{
		Name: "provideAttributeValueUpdate", Successor: "ProvideAttributeValueUpdate",
		Raises: "ObjectNotKnown AttributeNotKnown AttributeNotOwned",
	},
	{
		Name: "turnUpdatesOnForObjectInstance", Successor: "TurnUpdatesOnForObjectInstance",
		Raises: "ObjectNotKnown AttributeNotOwned",
	},
	{
		Name: "turnUpdatesOffForObjectInstance", Successor: "TurnUpdatesOffForObjectInstance",
		Raises: "ObjectNotKnown AttributeNotOwned",
	},
	{
		Name: "requestAttributeOwnershipAssumption", Successor: "RequestAttributeOwnershipAssumption",
		Raises: "ObjectNotKnown AttributeNotKnown AttributeAlreadyOwned AttributeNotPublished",
	},
	{
		Name: "attributeOwnershipDivestitureNotification", Successor: "RequestDivestitureConfirmation",
		Raises: "ObjectNotKnown AttributeNotKnown AttributeNotOwned AttributeDivestitureWasNotRequested",
	},
	{
		Name: "attributeOwnershipAcquisitionNotification", Successor: "AttributeOwnershipAcquisitionNotification",
		Raises: `ObjectNotKnown AttributeNotKnown AttributeAcquisitionWasNotRequested AttributeAlreadyOwned
			AttributeNotPublished`,
	},
	{
		Name: "attributeOwnershipUnavailable", Successor: "AttributeOwnershipUnavailable",
		Raises: `ObjectNotKnown AttributeNotKnown AttributeNotDefined AttributeAlreadyOwned
			AttributeAcquisitionWasNotRequested`,
	},
	{
		Name: "requestAttributeOwnershipRelease", Successor: "RequestAttributeOwnershipRelease",
		Raises: "ObjectNotKnown AttributeNotKnown AttributeNotOwned",
	},
	{
		Name: "confirmAttributeOwnershipAcquisitionCancellation", Successor: "ConfirmAttributeOwnershipAcquisitionCancellation",
		Raises: `ObjectNotKnown AttributeNotKnown AttributeNotDefined AttributeAlreadyOwned
			AttributeAcquisitionWasNotCanceled`,
	},
	{Name: "informAttributeOwnership", Successor: "InformAttributeOwnership", Raises: "ObjectNotKnown AttributeNotKnown"},
	{Name: "attributeIsNotOwned", Successor: "AttributeIsNotOwned", Raises: "ObjectNotKnown AttributeNotKnown"},
	{Name: "attributeOwnedByRTI", Successor: "AttributeIsOwnedByRTI", Raises: "ObjectNotKnown AttributeNotKnown"},
	{
		Name: "timeRegulationEnabled", Successor: "TimeRegulationEnabled",
		Raises: "InvalidFederationTime EnableTimeRegulationWasNotPending",
	},
	{
		Name: "timeConstrainedEnabled", Successor: "TimeConstrainedEnabled",
		Raises: "InvalidFederationTime EnableTimeConstrainedWasNotPending",
	},
	{
		Name: "timeAdvanceGrant", Successor: "TimeAdvanceGrant",
		Raises: "InvalidFederationTime TimeAdvanceWasNotInProgress FederationTimeAlreadyPassed",
	},
	{Name: "requestRetraction", Successor: "RequestRetraction", Raises: "EventNotKnown"},
}
