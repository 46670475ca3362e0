// Package hla is the vocabulary of the API: handles, times, values, callbacks and errors.
// Package peer has an alias for each name, so a federate need not import this one.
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
	Federate FederateHandle
	Serial   uint64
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
	// MaxRegions bounds the regions of one federate, and MaxExtents those of one region or one send.
	MaxRegions = 1 << 24
	MaxExtents = 4096
)

// Range is the values from Lower up to, but not including, Upper. In an HLA 1.3
// routing space, equal bounds mean that one point.
type Range struct {
	Dimension    omt.DimensionHandle
	Lower, Upper uint64
}

// Extent is a box, with one range for each of its dimensions.
type Extent []Range

// ResignAction says what becomes of what a federate owns when it leaves.
type ResignAction uint8

// The resign actions.
const (
	UnconditionallyDivestAttributes ResignAction = iota + 1
	DeleteObjects
	CancelPendingOwnershipAcquisitions
	DeleteObjectsThenDivest
	CancelThenDeleteThenDivest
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

// The reasons.
const (
	SynchronizationPointLabelNotUnique SynchronizationFailure = iota + 1
	SynchronizationSetMemberNotJoined
)

// FederationExecution describes a running execution.
type FederationExecution struct {
	Name     string
	TimeType TimeType
}

// FederationMember describes a joined federate.
type FederationMember struct {
	Handle     FederateHandle
	Name, Type string
}
