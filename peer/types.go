package peer

import (
	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// Settings choose the network. See docs/configuration.md.
type Settings = gossip.Settings

// Names from the object model. See package omt.
type (
	ObjectClassHandle      = omt.ObjectClassHandle
	AttributeHandle        = omt.AttributeHandle
	InteractionClassHandle = omt.InteractionClassHandle
	ParameterHandle        = omt.ParameterHandle
	DimensionHandle        = omt.DimensionHandle
	Order                  = omt.Order
	Transportation         = omt.Transportation
)

// The order and transportation types, and the attribute that every object has.
const (
	Receive           = omt.Receive
	TimeStamp         = omt.TimeStamp
	Reliable          = omt.Reliable
	BestEffort        = omt.BestEffort
	PrivilegeToDelete = omt.PrivilegeToDelete
)

// The vocabulary of the API. See package hla.
type (
	FederateHandle       = hla.FederateHandle
	ObjectInstanceHandle = hla.ObjectInstanceHandle
	RegionHandle         = hla.RegionHandle
	RetractionHandle     = hla.RetractionHandle
	Time                 = hla.Time
	TimeType             = hla.TimeType
	Range                = hla.Range
	Extent               = hla.Extent
	ResignAction         = hla.ResignAction

	AttributeValue  = hla.Value[AttributeHandle]
	ParameterValue  = hla.Value[ParameterHandle]
	AttributeValues = hla.Values[AttributeHandle]
	ParameterValues = hla.Values[ParameterHandle]
	View            = hla.View

	Callbacks              = hla.Callbacks
	Message                = hla.Message
	Discovery              = hla.Discovery
	Reflection             = hla.Reflection
	Interaction            = hla.Interaction
	Removal                = hla.Removal
	SynchronizationFailure = hla.SynchronizationFailure
	FederationExecution    = hla.FederationExecution
	FederationMember       = hla.FederationMember

	Status    = hla.Status
	Wait      = hla.Wait
	WaitError = hla.WaitError
)

// The time types, the resign actions and the reasons for which a point is not registered.
const (
	Float64Time   = hla.Float64Time
	Integer64Time = hla.Integer64Time

	UnconditionallyDivestAttributes    = hla.UnconditionallyDivestAttributes
	DeleteObjects                      = hla.DeleteObjects
	CancelPendingOwnershipAcquisitions = hla.CancelPendingOwnershipAcquisitions
	DeleteObjectsThenDivest            = hla.DeleteObjectsThenDivest
	CancelThenDeleteThenDivest         = hla.CancelThenDeleteThenDivest
	NoAction                           = hla.NoAction

	SynchronizationPointLabelNotUnique = hla.SynchronizationPointLabelNotUnique
	SynchronizationSetMemberNotJoined  = hla.SynchronizationSetMemberNotJoined
)

// Float returns v as a logical time or a lookahead.
func Float(v float64) Time { return hla.Float(v) }

// Int returns v as a logical time or a lookahead.
func Int(v int64) Time { return hla.Int(v) }
