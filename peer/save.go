package peer

import (
	"cmp"
	"context"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// The vocabulary of saves and restores. See package hla.
type (
	SaveFailure           = hla.SaveFailure
	RestoreFailure        = hla.RestoreFailure
	SaveStatus            = hla.SaveStatus
	RestoreStatus         = hla.RestoreStatus
	FederateSaveStatus    = hla.FederateSaveStatus
	FederateRestoreStatus = hla.FederateRestoreStatus
	ToolSave              = hla.ToolSave
)

// Why a save or a restore failed, and how far a federate has come in one.
const (
	RTIUnableToSave                   = hla.RTIUnableToSave
	FederateReportedFailureDuringSave = hla.FederateReportedFailureDuringSave
	FederateResignedDuringSave        = hla.FederateResignedDuringSave
	RTIDetectedFailureDuringSave      = hla.RTIDetectedFailureDuringSave
	SaveTimeCannotBeHonored           = hla.SaveTimeCannotBeHonored
	SaveAborted                       = hla.SaveAborted

	RTIUnableToRestore                   = hla.RTIUnableToRestore
	FederateReportedFailureDuringRestore = hla.FederateReportedFailureDuringRestore
	FederateResignedDuringRestore        = hla.FederateResignedDuringRestore
	RTIDetectedFailureDuringRestore      = hla.RTIDetectedFailureDuringRestore
	RestoreAborted                       = hla.RestoreAborted

	NoSaveInProgress                   = hla.NoSaveInProgress
	FederateInstructedToSave           = hla.FederateInstructedToSave
	FederateSaving                     = hla.FederateSaving
	FederateWaitingForFederationToSave = hla.FederateWaitingForFederationToSave

	NoRestoreInProgress                   = hla.NoRestoreInProgress
	FederateRestoreRequestPending         = hla.FederateRestoreRequestPending
	FederateWaitingForRestoreToBegin      = hla.FederateWaitingForRestoreToBegin
	FederatePreparedToRestore             = hla.FederatePreparedToRestore
	FederateRestoring                     = hla.FederateRestoring
	FederateWaitingForFederationToRestore = hla.FederateWaitingForFederationToRestore
)

// ErrRestored ends a wait, such as AdvanceTo, for something from before a restore.
var ErrRestored = hla.ErrRestored

// RequestFederationSave asks for a save at a logical time, or at once if at is the zero Time. It
// replaces a save whose time has not come, and returns once every peer has the request.
// InitiateFederateSave follows at every federate. See docs/saves.md.
func (p *Peer) RequestFederationSave(ctx context.Context, label string, at Time) error {
	err := p.core.AwaitRoom(ctx, len(label))
	if err != nil {
		return err
	}
	var request *ledger.Request
	var refusal error
	err = p.core.Await(ctx, "requestFederationSave", func(x *core.Execution) (done func() bool, err error) {
		x.Supply(label, at)
		request, err = x.Saves.RequestSave(label, at)
		return func() bool {
			refusal = request.Err
			return request.Done
		}, err
	})
	return cmp.Or(err, refusal)
}

// FederateSaveBegun answers InitiateFederateSave.
func (p *Peer) FederateSaveBegun() error {
	return p.core.Query("federateSaveBegun", func(x *core.Execution) error { return x.Saves.SaveBegun() })
}

// FederateSaveComplete says that the federate has saved its own state. FederationSaved or FederationNotSaved follows.
func (p *Peer) FederateSaveComplete() error {
	return p.core.Query("federateSaveComplete", func(x *core.Execution) error { return x.Saves.SaveEnded(true) })
}

// FederateSaveNotComplete says that the federate could not save its own state, which fails the save.
func (p *Peer) FederateSaveNotComplete() error {
	return p.core.Query("federateSaveNotComplete", func(x *core.Execution) error { return x.Saves.SaveEnded(false) })
}

// AbortFederationSave fails the save that is in progress or waits for its time, unless its files are all written.
func (p *Peer) AbortFederationSave() error {
	return p.core.Query("abortFederationSave", func(x *core.Execution) error { return x.Saves.AbortSave() })
}

// QueryFederationSaveStatus asks for FederationSaveStatusResponse.
func (p *Peer) QueryFederationSaveStatus() error {
	return p.core.Query("queryFederationSaveStatus", func(x *core.Execution) error { return x.Saves.QuerySave() })
}

// RequestFederationRestore asks that the federation go back to a save, which may be of an earlier
// execution. The federates must have the names of those that were saved.
// RequestFederationRestoreSucceeded or RequestFederationRestoreFailed follows, once each has checked its file.
func (p *Peer) RequestFederationRestore(label string) error {
	return p.core.Request("requestFederationRestore", len(label), func(x *core.Execution) error {
		x.Supply(label)
		return x.Saves.RequestRestore(label)
	})
}

// FederateRestoreComplete answers InitiateFederateRestore. FederationRestored or FederationNotRestored follows.
func (p *Peer) FederateRestoreComplete() error {
	return p.core.Query("federateRestoreComplete", func(x *core.Execution) error { return x.Saves.RestoreEnded(true) })
}

// FederateRestoreNotComplete says that the federate could not restore its own state, which fails the restore.
func (p *Peer) FederateRestoreNotComplete() error {
	return p.core.Query("federateRestoreNotComplete", func(x *core.Execution) error { return x.Saves.RestoreEnded(false) })
}

// AbortFederationRestore fails the restore in progress, unless it has taken effect.
func (p *Peer) AbortFederationRestore() error {
	return p.core.Query("abortFederationRestore", func(x *core.Execution) error { return x.Saves.AbortRestore() })
}

// QueryFederationRestoreStatus asks for FederationRestoreStatusResponse.
func (p *Peer) QueryFederationRestoreStatus() error {
	return p.core.Query("queryFederationRestoreStatus", func(x *core.Execution) error { return x.Saves.QueryRestore() })
}
