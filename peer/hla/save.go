package hla

import (
	"errors"
	"fmt"
)

// ErrRestored ends a wait, such as that of AdvanceTo, which began before a restore.
var ErrRestored = errors.New("the federation was restored")

// nameOf returns the name of an enumerated value, given the names of all values from zero up.
func nameOf[T ~uint8](v T, names ...string) string {
	if int(v) >= len(names) || names[v] == "" {
		return fmt.Sprintf("%T(%d)", v, uint8(v))
	}
	return names[v]
}

// SaveFailure says why a federation was not saved.
type SaveFailure uint8

// The reasons for which a save fails, in the standard's order.
const (
	RTIUnableToSave SaveFailure = iota + 1
	FederateReportedFailureDuringSave
	FederateResignedDuringSave
	RTIDetectedFailureDuringSave
	SaveTimeCannotBeHonored
	SaveAborted
)

// String returns the name of the constant.
func (v SaveFailure) String() string {
	return nameOf(v, "", "RTIUnableToSave", "FederateReportedFailureDuringSave",
		"FederateResignedDuringSave", "RTIDetectedFailureDuringSave", "SaveTimeCannotBeHonored", "SaveAborted")
}

// RestoreFailure says why a federation was not restored.
type RestoreFailure uint8

// The reasons for which a restore fails, in the standard's order.
const (
	RTIUnableToRestore RestoreFailure = iota + 1
	FederateReportedFailureDuringRestore
	FederateResignedDuringRestore
	RTIDetectedFailureDuringRestore
	RestoreAborted
)

// String returns the name of the constant.
func (v RestoreFailure) String() string {
	return nameOf(v, "", "RTIUnableToRestore", "FederateReportedFailureDuringRestore",
		"FederateResignedDuringRestore", "RTIDetectedFailureDuringRestore", "RestoreAborted")
}

// SaveStatus is how far a federate has come in a save.
type SaveStatus uint8

// The stages of a save.
const (
	NoSaveInProgress SaveStatus = iota
	FederateInstructedToSave
	FederateSaving
	FederateWaitingForFederationToSave
)

// String returns the name of the constant.
func (v SaveStatus) String() string {
	return nameOf(v, "NoSaveInProgress", "FederateInstructedToSave", "FederateSaving",
		"FederateWaitingForFederationToSave")
}

// RestoreStatus is how far a federate has come in a restore.
type RestoreStatus uint8

// The stages of a restore.
const (
	NoRestoreInProgress RestoreStatus = iota
	FederateRestoreRequestPending
	FederateWaitingForRestoreToBegin
	FederatePreparedToRestore
	FederateRestoring
	FederateWaitingForFederationToRestore
)

// String returns the name of the constant.
func (v RestoreStatus) String() string {
	return nameOf(v, "NoRestoreInProgress", "FederateRestoreRequestPending", "FederateWaitingForRestoreToBegin",
		"FederatePreparedToRestore", "FederateRestoring", "FederateWaitingForFederationToRestore")
}

// FederateSaveStatus is one federate's part in a save.
type FederateSaveStatus struct {
	// Federate is the federate that the status is about.
	Federate FederateHandle
	// Status says how far it has come.
	Status SaveStatus
}

// FederateRestoreStatus is one federate's part in a restore, which may change its handle.
type FederateRestoreStatus struct {
	// Before and After are the federate's handles before the restore and after it.
	Before, After FederateHandle
	// Status says how far it has come.
	Status RestoreStatus
}
