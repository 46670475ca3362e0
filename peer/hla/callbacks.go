package hla

import "github.com/meshrti/meshrti/omt"

// Message is what comes with every reflection, interaction and removal.
type Message struct {
	// Tag is the user-supplied tag. It can be used until the callback returns.
	Tag View
	// Producer is the federate that sent the message.
	Producer FederateHandle
	// Time is the timestamp. It is set if the sender gave one, whatever the order.
	Time Time
	// SentOrder is the order type that the message was sent in, and ReceivedOrder the one that it is delivered in.
	SentOrder, ReceivedOrder omt.Order
	// Transportation says whether the message was sent reliably or by best effort.
	Transportation omt.Transportation
	// Retraction identifies the message in RequestRetraction. It is valid if SentOrder is TimeStamp.
	Retraction RetractionHandle
	// Regions holds the extents that it was sent in, if the switch to convey them is on.
	Regions []Extent
	// Late marks a timestamped message for a time that ForceGrant had passed. It is received in receive order.
	Late bool
}

// Discovery tells of an object that the federate did not know.
type Discovery struct {
	// Object is the handle by which later callbacks name the object.
	Object ObjectInstanceHandle
	// Class is the class that the object is discovered as: its own, or the nearest superclass that is subscribed.
	Class omt.ObjectClassHandle
	// Name is the object's name, which is unique in the execution.
	Name string
	// Producer is the federate that registered the object.
	Producer FederateHandle
}

// Reflection is a received update of an object.
type Reflection struct {
	// Object is the object that was updated.
	Object ObjectInstanceHandle
	// Class is the class that the object was discovered as.
	Class omt.ObjectClassHandle
	// Values holds the updated attributes that are subscribed. It can be used until the callback returns.
	Values Values[omt.AttributeHandle]
	// Message has the tag, the sender and the timestamp.
	Message
}

// Interaction is a received interaction.
type Interaction struct {
	// Class is the class that was sent, or else its nearest superclass that is subscribed.
	Class omt.InteractionClassHandle
	// Object is the target of a directed interaction, and zero for any other.
	Object ObjectInstanceHandle
	// Values holds the parameters that were sent. It can be used until the callback returns.
	Values Values[omt.ParameterHandle]
	// Message has the tag, the sender and the timestamp.
	Message
}

// Removal tells that an object was deleted.
type Removal struct {
	// Object is the object that was deleted.
	Object ObjectInstanceHandle
	// Message has the tag, the sender and the timestamp.
	Message
}

// ToolSave tells a tool which save was made or restored.
type ToolSave struct {
	// Label is the label that the save was requested with.
	Label string
	// ID tells saves of one label apart.
	ID uint64
}

// Callbacks is the standard's federate ambassador: the functions through which the RTI calls a federate.
// Any of them may be nil. They never run concurrently, and they may call any service that does not wait for callbacks.
type Callbacks struct {
	// ConnectionLost says that the federate is no longer a member of its execution. The peer can join again.
	ConnectionLost func(cause error)
	// FederateResigned says that the RTI has resigned the federate, at another federate's order.
	FederateResigned func(reason string)
	// ReportFederationNameClash says that another execution with this one's name has come in sight. The two are never
	// merged.
	ReportFederationNameClash func(cause error)
	// SynchronizationPointRegistrationSucceeded says that a synchronization point of this federate's was registered.
	SynchronizationPointRegistrationSucceeded func(label string)
	// SynchronizationPointRegistrationFailed says why a synchronization point of this federate's was not registered.
	SynchronizationPointRegistrationFailed func(label string, reason SynchronizationFailure)
	// AnnounceSynchronizationPoint tells of a synchronization point that this federate is to achieve.
	AnnounceSynchronizationPoint func(label string, tag []byte)
	// FederationSynchronized says that every federate has achieved a synchronization point, and which of them did so without
	// success.
	FederationSynchronized func(label string, failed []FederateHandle)

	// ObjectInstanceNameReservationSucceeded says that this federate has reserved a name.
	ObjectInstanceNameReservationSucceeded func(name string)
	// ObjectInstanceNameReservationFailed says that a name which this federate asked for was taken.
	ObjectInstanceNameReservationFailed func(name string)
	// MultipleObjectInstanceNameReservationSucceeded lists those of the names asked for that this federate has reserved.
	MultipleObjectInstanceNameReservationSucceeded func(names []string)
	// MultipleObjectInstanceNameReservationFailed lists those of the names asked for that were taken.
	MultipleObjectInstanceNameReservationFailed func(names []string)
	// DiscoverObjectInstance tells of an object that the federate did not know.
	DiscoverObjectInstance func(Discovery)
	// ReflectAttributeValues brings an update of an object.
	ReflectAttributeValues func(Reflection)
	// ReceiveInteraction brings an interaction.
	ReceiveInteraction func(Interaction)
	// RemoveObjectInstance says that an object was deleted.
	RemoveObjectInstance func(Removal)
	// AttributesInScope says that updates of attributes will now reach this federate.
	AttributesInScope func(ObjectInstanceHandle, []omt.AttributeHandle)
	// AttributesOutOfScope says that updates of attributes will no longer reach this federate.
	AttributesOutOfScope func(ObjectInstanceHandle, []omt.AttributeHandle)
	// ProvideAttributeValueUpdate asks this federate to update attributes that it owns.
	ProvideAttributeValueUpdate func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte)

	// StartRegistrationForObjectClass says that another federate now actively subscribes to a class that this one publishes.
	StartRegistrationForObjectClass func(omt.ObjectClassHandle)
	// StopRegistrationForObjectClass says that no other federate actively subscribes to a published class any more.
	StopRegistrationForObjectClass func(omt.ObjectClassHandle)
	// TurnInteractionsOn says that another federate now actively subscribes to an interaction class that this one publishes.
	TurnInteractionsOn func(omt.InteractionClassHandle)
	// TurnInteractionsOff says that no other federate actively subscribes to a published interaction class any more.
	TurnInteractionsOff func(omt.InteractionClassHandle)
	// TurnUpdatesOnForObjectInstance says that another federate now wants updates of attributes. The rate is the name of the
	// highest update rate that is wanted, or is empty for the default.
	TurnUpdatesOnForObjectInstance func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, rate string)
	// TurnUpdatesOffForObjectInstance says that no other federate wants updates of attributes any more.
	TurnUpdatesOffForObjectInstance func(object ObjectInstanceHandle, attributes []omt.AttributeHandle)
	// ReceiveDirectedInteraction brings an interaction that was directed at an object.
	ReceiveDirectedInteraction func(Interaction)
	// ConfirmAttributeTransportationTypeChange says that attributes are now sent with the transportation that was asked for.
	ConfirmAttributeTransportationTypeChange func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, t omt.Transportation)
	// ReportAttributeTransportationType says how the owner of an attribute sends it.
	ReportAttributeTransportationType func(ObjectInstanceHandle, omt.AttributeHandle, omt.Transportation)
	// ConfirmInteractionTransportationTypeChange says that an interaction class is now sent with the transportation that was
	// asked for.
	ConfirmInteractionTransportationTypeChange func(omt.InteractionClassHandle, omt.Transportation)
	// ReportInteractionTransportationType says how a federate sends an interaction class.
	ReportInteractionTransportationType func(FederateHandle, omt.InteractionClassHandle, omt.Transportation)

	// RequestAttributeOwnershipAssumption offers this federate attributes that are unowned or being divested.
	RequestAttributeOwnershipAssumption func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte)
	// RequestDivestitureConfirmation says that another federate wants attributes which this one has offered.
	// ConfirmDivestiture hands them over.
	RequestDivestitureConfirmation func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte)
	// AttributeOwnershipAcquisitionNotification says that this federate now owns attributes.
	AttributeOwnershipAcquisitionNotification func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte)
	// AttributeOwnershipUnavailable says that this federate's acquisition of attributes has ended without them.
	AttributeOwnershipUnavailable func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte)
	// RequestAttributeOwnershipRelease asks this federate to release attributes that another is acquiring.
	RequestAttributeOwnershipRelease func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte)
	// ConfirmAttributeOwnershipAcquisitionCancellation says that this federate's acquisition of attributes was withdrawn.
	ConfirmAttributeOwnershipAcquisitionCancellation func(object ObjectInstanceHandle, attributes []omt.AttributeHandle)
	// InformAttributeOwnership says which federate owns attributes.
	InformAttributeOwnership func(object ObjectInstanceHandle, attributes []omt.AttributeHandle, owner FederateHandle)
	// AttributeIsNotOwned says that nobody owns attributes.
	AttributeIsNotOwned func(object ObjectInstanceHandle, attributes []omt.AttributeHandle)
	// AttributeIsOwnedByRTI says that the RTI owns attributes.
	AttributeIsOwnedByRTI func(object ObjectInstanceHandle, attributes []omt.AttributeHandle)

	// DeadlineMissed says that attributes have gone without an update for longer than their Policy allows.
	DeadlineMissed func(ObjectInstanceHandle, []omt.AttributeHandle)

	// MicroserviceFailed says that a call made by an update of this federate gave no result.
	MicroserviceFailed func(object ObjectInstanceHandle, cause error)

	// InitiateFederateSave tells the federate to save its own state. It has a time if the save was requested for one.
	InitiateFederateSave func(label string, at Time)
	// FederationSaved says that a save has succeeded.
	FederationSaved func()
	// FederationNotSaved says that a save has failed. The cause names the federate or the file.
	FederationNotSaved func(reason SaveFailure, cause error)
	// FederationSaveStatusResponse says how far each federate has come in a save.
	FederationSaveStatusResponse func([]FederateSaveStatus)
	// RequestFederationRestoreSucceeded says that the restore which this federate asked for will begin.
	RequestFederationRestoreSucceeded func(label string)
	// RequestFederationRestoreFailed says that the restore which this federate asked for cannot begin. The cause names the
	// federate or the file.
	RequestFederationRestoreFailed func(label string, cause error)
	// FederationRestoreBegun says that a restore has begun, so that most services are refused.
	FederationRestoreBegun func()
	// InitiateFederateRestore tells the federate to restore its own state, and which handle it will have afterwards.
	InitiateFederateRestore func(label, federateName string, postRestore FederateHandle)
	// FederationRestored says that a restore has succeeded.
	FederationRestored func()
	// FederationNotRestored says that a restore has failed. The cause names the federate or the file.
	FederationNotRestored func(reason RestoreFailure, cause error)
	// FederationRestoreStatusResponse says how far each federate has come in a restore.
	FederationRestoreStatusResponse func([]FederateRestoreStatus)

	// ToolSawSave tells a tool of a complete save. It comes after every message from before the save, and before all later
	// ones. A tool is a federate of the type "meshrti tool". It is no part of a save, and has nothing to answer.
	ToolSawSave func(ToolSave)
	// ToolSawRestore says that a tool has joined a restored federation as a new federate, and that the tools which were
	// joined at the save have resigned. The discoveries of the saved objects follow, and then FederationRestored.
	ToolSawRestore func(save ToolSave, resigned []FederateHandle)

	// TimeRegulationEnabled says that the federate now regulates, and gives its time.
	TimeRegulationEnabled func(Time)
	// TimeConstrainedEnabled says that the federate is now constrained, and gives its time.
	TimeConstrainedEnabled func(Time)
	// TimeAdvanceGrant ends an advance, and gives the federate's new time.
	TimeAdvanceGrant func(Time)
	// FlushQueueGrant ends a flush. The optimistic time is the one that would have been granted had no further message been
	// possible. For a federate without this callback, TimeAdvanceGrant ends a flush.
	FlushQueueGrant func(granted, optimistic Time)
	// RequestRetraction says that the sender has retracted a message which this federate has already received.
	RequestRetraction func(RetractionHandle)
}
