package calls

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/hla"
)

// mostStateBytes bounds what all services together add to a save, which one ledger entry must hold.
const mostStateBytes = 128 << 20

func missingStates(services []string) []hla.MicroserviceState {
	states := make([]hla.MicroserviceState, len(services))
	for i, service := range services {
		states[i].Service = service
	}
	return states
}

// ServiceOf returns the FILE of an address FILE@OPERATION.
func ServiceOf(address string) string {
	at := strings.LastIndexByte(address, '@')
	if at < 0 {
		return address
	}
	return address[:at]
}

// TransferJob is a transfer that this federate carries out as the proxy.
type TransferJob struct {
	// Context ends when the outcome is no longer wanted.
	Context context.Context

	cancel    context.CancelFunc
	transfer  hla.MicroserviceTransfer
	restoring bool
	// states are to be restored. Services are to be saved, or are those that an older save has no state of.
	states   []hla.MicroserviceState
	services []string
}

// Outcome is how a transfer ended.
type Outcome struct {
	// run is the new run of a restore, or zero to go on with the saved one. States are those of a save.
	run     hla.MicroserviceRun
	states  []hla.MicroserviceState
	failure string
}

func (o Outcome) err() error {
	if o.failure == "" {
		return nil
	}
	return errors.New(o.failure)
}

// Do carries out the job. It calls the services, so it must run without the lock.
// Saver is nil for a proxy that keeps its services' state as any federate keeps its own.
func (j *TransferJob) Do(saver hla.MicroserviceSaver) Outcome {
	var outcome Outcome
	var err error
	switch {
	case saver == nil:
		err = j.checkNoStates()
	case j.restoring:
		outcome.run, err = j.restore(saver)
	default:
		outcome.states, err = j.save(saver)
	}
	if err != nil {
		return Outcome{failure: shorten(err)}
	}
	return outcome
}

// checkNoStates refuses what only another proxy, which had a Saver, can have left to do.
func (j *TransferJob) checkNoStates() error {
	states := j.states
	if !j.restoring {
		states = missingStates(j.services)
	}
	if len(states) > 0 {
		return fmt.Errorf("service %q may have state, which a proxy of OfferProxy can neither save nor restore", states[0].Service)
	}
	return nil
}

func (j *TransferJob) restore(saver hla.MicroserviceSaver) (hla.MicroserviceRun, error) {
	// The addresses of an older save include those that led to no service.
	unsaved := slices.DeleteFunc(j.services, func(service string) bool { return !saver.MayHoldState(service) })
	number, err := saver.Restore(j.Context, j.transfer, slices.Concat(missingStates(unsaved), j.states))
	return hla.MicroserviceRun{Execution: j.transfer.Run.Execution, Number: number}, err
}

func (j *TransferJob) save(saver hla.MicroserviceSaver) ([]hla.MicroserviceState, error) {
	states, err := saver.Save(j.Context, j.transfer, j.services)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, state := range states {
		size += len(state.Data)
	}
	if size > mostStateBytes {
		return nil, fmt.Errorf("the services' states have %d bytes, and the limit is %d", size, mostStateBytes)
	}
	return states, nil
}
