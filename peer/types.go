package peer

import (
	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// Settings choose the network: the Interface, the Domain, the Key and so on. The zero value uses loopback, or what the
// MESHRTI_* variables say.
//
// For its fields, see [gossip.Settings]:
//
//	go doc meshrti/gossip.Settings
type Settings = gossip.Settings

// ObjectClassHandle identifies an object class. Peer.ObjectClass looks one up.
//
// For more, see [omt.ObjectClassHandle]:
//
//	go doc meshrti/omt.ObjectClassHandle
type ObjectClassHandle = omt.ObjectClassHandle

// AttributeHandle identifies an attribute. Peer.ObjectClass looks some up.
//
// For more, see [omt.AttributeHandle]:
//
//	go doc meshrti/omt.AttributeHandle
type AttributeHandle = omt.AttributeHandle

// InteractionClassHandle identifies an interaction class. Peer.InteractionClass looks one up.
//
// For more, see [omt.InteractionClassHandle]:
//
//	go doc meshrti/omt.InteractionClassHandle
type InteractionClassHandle = omt.InteractionClassHandle

// ParameterHandle identifies a parameter. Peer.InteractionClass looks some up.
//
// For more, see [omt.ParameterHandle]:
//
//	go doc meshrti/omt.ParameterHandle
type ParameterHandle = omt.ParameterHandle

// DimensionHandle identifies a dimension. Peer.GetDimensionHandle looks one up.
//
// For more, see [omt.DimensionHandle]:
//
//	go doc meshrti/omt.DimensionHandle
type DimensionHandle = omt.DimensionHandle

// Order is an order type: Receive or TimeStamp.
//
// For more, see [omt.Order]:
//
//	go doc meshrti/omt.Order
type Order = omt.Order

// Transportation is a transportation type: Reliable or BestEffort.
//
// For more, see [omt.Transportation]:
//
//	go doc meshrti/omt.Transportation
type Transportation = omt.Transportation

const (
	// Receive is the order type of messages that are delivered as they arrive.
	Receive = omt.Receive
	// TimeStamp is the order type of messages that are delivered in the order of their times.
	TimeStamp = omt.TimeStamp
	// Reliable is the transportation type of messages that are sent again if they are lost.
	Reliable = omt.Reliable
	// BestEffort is the transportation type of messages that may be lost.
	BestEffort = omt.BestEffort
	// PrivilegeToDelete is the attribute that every object has. Its owner may delete the object.
	PrivilegeToDelete = omt.PrivilegeToDelete
)

// FederateHandle identifies a joined federate.
//
// For more, see [hla.FederateHandle]:
//
//	go doc peer/hla.FederateHandle
type FederateHandle = hla.FederateHandle

// ObjectInstanceHandle identifies an object, and is the same at every federate.
//
// For its methods, see [hla.ObjectInstanceHandle]:
//
//	go doc peer/hla.ObjectInstanceHandle
type ObjectInstanceHandle = hla.ObjectInstanceHandle

// RegionHandle identifies a region to the federate that created it.
//
// For more, see [hla.RegionHandle]:
//
//	go doc peer/hla.RegionHandle
type RegionHandle = hla.RegionHandle

// RetractionHandle identifies a message that was sent in timestamp order. Peer.Retract takes it.
//
// For its fields, see [hla.RetractionHandle]:
//
//	go doc peer/hla.RetractionHandle
type RetractionHandle = hla.RetractionHandle

// Time is a logical time or a lookahead, as made by [Float] or [Int]. The zero value is "no time".
//
// For its methods, see [hla.Time]:
//
//	go doc peer/hla.Time
type Time = hla.Time

// TimeType is the kind of logical time that an execution uses: Float64Time or Integer64Time.
//
// For more, see [hla.TimeType]:
//
//	go doc peer/hla.TimeType
type TimeType = hla.TimeType

// Range is the values of a Dimension from Lower up to, but not including, Upper.
//
// For its fields, see [hla.Range]:
//
//	go doc peer/hla.Range
type Range = hla.Range

// Extent is a box, with one [Range] for each of its dimensions.
//
// For more, see [hla.Extent]:
//
//	go doc peer/hla.Extent
type Extent = hla.Extent

// ResignAction says what becomes of what a federate owns when it leaves.
//
// For what each action does, see [hla.ResignAction]:
//
//	go doc peer/hla.ResignAction
type ResignAction = hla.ResignAction

// AttributeValue is an attribute's Handle with its encoded Data. An update is a slice of them.
//
// For its fields, see [hla.Value]:
//
//	go doc peer/hla.Value
type AttributeValue = hla.Value[AttributeHandle]

// ParameterValue is a parameter's Handle with its encoded Data. An interaction is sent with a slice of them.
//
// For its fields, see [hla.Value]:
//
//	go doc peer/hla.Value
type ParameterValue = hla.Value[ParameterHandle]

// AttributeValues is the attributes of a [Reflection]. Get and All read them until the callback returns, and Clone
// copies them.
//
// For its methods, see [hla.Values]:
//
//	go doc peer/hla.Values
type AttributeValues = hla.Values[AttributeHandle]

// ParameterValues is the parameters of an [Interaction]. Get and All read them until the callback returns, and Clone
// copies them.
//
// For its methods, see [hla.Values]:
//
//	go doc peer/hla.Values
type ParameterValues = hla.Values[ParameterHandle]

// View is received bytes. It can be used until the callback returns, and Clone makes a copy that can be kept.
//
// For its methods, see [hla.View]:
//
//	go doc peer/hla.View
type View = hla.View

// Callbacks is the standard's federate ambassador. It is a struct with a function for each callback, such as
// DiscoverObjectInstance, ReflectAttributeValues, ReceiveInteraction and TimeAdvanceGrant. Any of them may be nil.
//
// For its fields, see [hla.Callbacks]:
//
//	go doc peer/hla.Callbacks
type Callbacks = hla.Callbacks

// Message is what comes with every reflection, interaction and removal, such as its Tag, its Producer and its Time.
//
// For its fields, see [hla.Message]:
//
//	go doc peer/hla.Message
type Message = hla.Message

// Discovery tells of an object that the federate did not know. It has the Object, its Class, its Name and its Producer.
//
// For its fields, see [hla.Discovery]:
//
//	go doc peer/hla.Discovery
type Discovery = hla.Discovery

// Reflection is a received update. It has the Object, its Class, the Values and the fields of [Message].
//
// For its fields, see [hla.Reflection]:
//
//	go doc peer/hla.Reflection
type Reflection = hla.Reflection

// Interaction is a received interaction. It has the Class, the Values, the Object that it was directed at, and the
// fields of [Message].
//
// For its fields, see [hla.Interaction]:
//
//	go doc peer/hla.Interaction
type Interaction = hla.Interaction

// Removal tells that an object was deleted. It has the Object and the fields of [Message].
//
// For its fields, see [hla.Removal]:
//
//	go doc peer/hla.Removal
type Removal = hla.Removal

// SynchronizationFailure says why a synchronization point was not registered.
//
// For the reasons, see [hla.SynchronizationFailure]:
//
//	go doc peer/hla.SynchronizationFailure
type SynchronizationFailure = hla.SynchronizationFailure

// FederationExecution gives the Name and the TimeType of a running execution.
//
// For its fields, see [hla.FederationExecution]:
//
//	go doc peer/hla.FederationExecution
type FederationExecution = hla.FederationExecution

// FederationMember gives the Handle, the Name and the Type of a joined federate.
//
// For its fields, see [hla.FederationMember]:
//
//	go doc peer/hla.FederationMember
type FederationMember = hla.FederationMember

// Status is a snapshot of a peer: its time, its federates, whom it is waiting for, and its counters.
//
// For its fields, see [hla.Status]:
//
//	go doc peer/hla.Status
type Status = hla.Status

// Wait names a federate that holds this one up, and says why.
//
// For its fields, see [hla.Wait]:
//
//	go doc peer/hla.Wait
type Wait = hla.Wait

// WaitError is the error of a wait that ended early. It has the Cause, and the Waits that remained.
//
// For its fields, see [hla.WaitError]:
//
//	go doc peer/hla.WaitError
type WaitError = hla.WaitError

// The values of [TimeType], whose times are made by [Float] and by [Int].
const (
	Float64Time   = hla.Float64Time
	Integer64Time = hla.Integer64Time
)

// The values of [ResignAction].
const (
	UnconditionallyDivestAttributes    = hla.UnconditionallyDivestAttributes
	DeleteObjects                      = hla.DeleteObjects
	CancelPendingOwnershipAcquisitions = hla.CancelPendingOwnershipAcquisitions
	DeleteObjectsThenDivest            = hla.DeleteObjectsThenDivest
	CancelThenDeleteThenDivest         = hla.CancelThenDeleteThenDivest
	NoAction                           = hla.NoAction
)

// The values of [SynchronizationFailure].
const (
	SynchronizationPointLabelNotUnique = hla.SynchronizationPointLabelNotUnique
	SynchronizationSetMemberNotJoined  = hla.SynchronizationSetMemberNotJoined
)

// Float returns v as a logical time or a lookahead.
func Float(v float64) Time { return hla.Float(v) }

// Int returns v as a logical time or a lookahead.
func Int(v int64) Time { return hla.Int(v) }
