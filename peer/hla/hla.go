// Package hla is the vocabulary of the API: handles, times, values, callbacks and errors.
// Package peer has aliases for the names that its services take and return, so most federates need not import this one.
//
// Start with [Callbacks], and with the messages that it brings: [Discovery], [Reflection], [Interaction] and [Removal].
package hla

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
)

// Handles are the same at every federate, except those of regions. Zero is never valid.
type (
	// FederateHandle counts joins from 1, and is never given again.
	FederateHandle uint32
	// ObjectInstanceHandle identifies an object, and is never given again.
	ObjectInstanceHandle uint64
	// RegionHandle identifies a region to the federate that created it.
	RegionHandle uint64
)

// Registrant returns the federate that registered the object.
func (h ObjectInstanceHandle) Registrant() FederateHandle { return FederateHandle(h >> 32) }

// RetractionHandle identifies a message that was sent in timestamp order.
type RetractionHandle struct {
	// Federate is the sender.
	Federate FederateHandle
	// Serial numbers the sender's messages. It is zero for a message that cannot be retracted.
	Serial uint64
}

// Valid reports whether h stands for a message.
func (h RetractionHandle) Valid() bool { return h.Serial != 0 }

// Limits on what services accept. Past them, the error is ErrTooLarge.
const (
	// MaxValues bounds the bytes of all values of one update or interaction.
	MaxValues = 256 << 20
	// MaxTag bounds a user-supplied tag.
	MaxTag = 1 << 20
	// MaxName bounds the name of a federate, an object or a label, in bytes.
	MaxName = 4096
	// MaxModules bounds the bytes of all FOM modules of an execution.
	MaxModules = 128 << 20
	// MaxRegions bounds the regions of one federate.
	MaxRegions = 1 << 24
	// MaxExtents bounds the extents of one region or one send.
	MaxExtents = 4096
)

// Range is the values from Lower up to, but not including, Upper. In an HLA 1.3
// routing space, equal bounds mean that one point.
type Range struct {
	// Dimension is the dimension that the range lies in.
	Dimension omt.DimensionHandle
	// Lower and Upper are the bounds.
	Lower, Upper uint64
}

// Extent is a box, with one range for each of its dimensions.
type Extent []Range

// ResignAction says what becomes of what a federate owns when it leaves.
type ResignAction uint8

// The resign actions.
const (
	// UnconditionallyDivestAttributes leaves the federate's attributes unowned.
	UnconditionallyDivestAttributes ResignAction = iota + 1
	// DeleteObjects deletes the objects that the federate has the privilege to delete.
	DeleteObjects
	// CancelPendingOwnershipAcquisitions withdraws the federate's pending acquisitions.
	CancelPendingOwnershipAcquisitions
	// DeleteObjectsThenDivest deletes what the federate may delete, and leaves its other attributes unowned.
	DeleteObjectsThenDivest
	// CancelThenDeleteThenDivest is DeleteObjectsThenDivest, after the pending acquisitions have been withdrawn.
	CancelThenDeleteThenDivest
	// NoAction does none of these, so the federate must own nothing.
	NoAction
)

var resignActionNames = [...]string{
	"", "UnconditionallyDivestAttributes", "DeleteObjects", "CancelPendingOwnershipAcquisitions",
	"DeleteObjectsThenDivest", "CancelThenDeleteThenDivest", "NoAction",
}

// Valid reports whether a is one of the actions.
func (a ResignAction) Valid() bool { return a >= UnconditionallyDivestAttributes && a <= NoAction }

// String returns the standard's name for a.
func (a ResignAction) String() string {
	if !a.Valid() {
		return fmt.Sprintf("ResignAction(%d)", uint8(a))
	}
	return resignActionNames[a]
}

// Deletes reports whether a deletes the objects that the federate may delete.
func (a ResignAction) Deletes() bool {
	return a == DeleteObjects || a == DeleteObjectsThenDivest || a == CancelThenDeleteThenDivest
}

// Divests reports whether a gives up the federate's attributes.
func (a ResignAction) Divests() bool {
	return a == UnconditionallyDivestAttributes || a == DeleteObjectsThenDivest || a == CancelThenDeleteThenDivest
}

// Cancels reports whether a withdraws the federate's pending acquisitions.
func (a ResignAction) Cancels() bool {
	return a == CancelPendingOwnershipAcquisitions || a == CancelThenDeleteThenDivest
}

// SynchronizationFailure says why a synchronization point was not registered.
type SynchronizationFailure uint8

// The reasons for which a synchronization point is not registered.
const (
	// SynchronizationPointLabelNotUnique means that a pending point has the label already.
	SynchronizationPointLabelNotUnique SynchronizationFailure = iota + 1
	// SynchronizationSetMemberNotJoined means that a federate in the set is not joined.
	SynchronizationSetMemberNotJoined
)

// FederationExecution describes a running execution.
type FederationExecution struct {
	// Name is the name that federates join it by.
	Name string
	// TimeType is the kind of logical time that it uses.
	TimeType TimeType
}

// FederationMember describes a joined federate.
type FederationMember struct {
	// Handle identifies the federate in its execution.
	Handle FederateHandle
	// Name and Type are those that it joined with.
	Name, Type string
}
