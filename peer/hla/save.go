package hla

// SaveFailure says why a federation was not saved.
type SaveFailure uint8

// The reasons, in the standard's order.
const (
	RTIUnableToSave SaveFailure = iota + 1
	FederateReportedFailureDuringSave
	FederateResignedDuringSave
	RTIDetectedFailureDuringSave
	SaveTimeCannotBeHonored
	SaveAborted
)

// RestoreFailure says why a federation was not restored.
type RestoreFailure uint8

// The reasons, in the standard's order.
const (
	RTIUnableToRestore RestoreFailure = iota + 1
	FederateReportedFailureDuringRestore
	FederateResignedDuringRestore
	RTIDetectedFailureDuringRestore
	RestoreAborted
)

// SaveStatus is how far a federate has come in a save.
type SaveStatus uint8

// The stages of a save.
const (
	NoSaveInProgress SaveStatus = iota
	FederateInstructedToSave
	FederateSaving
	FederateWaitingForFederationToSave
)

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

// FederateSaveStatus is one federate's part in a save.
type FederateSaveStatus struct {
	Federate FederateHandle
	Status   SaveStatus
}

// FederateRestoreStatus is one federate's part in a restore, which may change its handle.
type FederateRestoreStatus struct {
	Before, After FederateHandle
	Status        RestoreStatus
}
