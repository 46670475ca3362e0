package hla

import (
	"context"
	"errors"
)

// The errors of microservice calls.
var (
	// ErrNoProxy means that no federate offers to be the proxy.
	ErrNoProxy = errors.New("no federate offers to be the microservice proxy")
	// ErrMicroserviceIncomplete means that an input or the address was never given, or that the address is not text.
	ErrMicroserviceIncomplete = errors.New("the microservice call is incomplete")
	// ErrMicroserviceFailed is wrapped by the cause that Callbacks.MicroserviceFailed is given.
	ErrMicroserviceFailed = errors.New("the microservice call gave no result")
	// ErrProxyAlreadyOffered means that this federate's earlier offer stands.
	ErrProxyAlreadyOffered = errors.New("this federate already offers to be the microservice proxy")
)

// MicroserviceRun is what services are told of an execution.
type MicroserviceRun struct {
	// Execution is the id that tenant ids are made from. A restore makes a new one.
	Execution uint64
	// Number counts the runs of the federation's name. The first offer fixes it, and it is 0 until then.
	Number int64
}

// MicroserviceCall is what a proxy is asked to do.
type MicroserviceCall struct {
	// ID is the same whenever this call is made again, and differs from that of any other.
	ID string
	// Federation is the name of the execution.
	Federation string
	// Run is the run that the call belongs to.
	Run MicroserviceRun
	// Object and Name identify the object whose update made the call.
	Object ObjectInstanceHandle
	Name   string
	// Address is the text of the addr_ attribute.
	Address string
	// Inputs holds the encoded value of each input attribute.
	Inputs [][]byte
	// Outputs is how many values a result has.
	Outputs int
}

// MicroserviceState is one service's part of a save.
type MicroserviceState struct {
	// Service is the FILE of the addresses FILE@OPERATION.
	Service string
	// Data is empty if the service may have had state, but could not save it.
	Data []byte
}

// MicroserviceTransfer names the run whose services are saved, or the new one that they are restored into.
type MicroserviceTransfer struct {
	// ID is the same whenever this transfer is made again, and differs from that of any other or of any call.
	ID string
	// Federation is the name of the execution.
	Federation string
	// Run has no number yet in a restore.
	Run MicroserviceRun
}

// MicroserviceSaver is how a proxy has its services follow saves and restores. Its methods run concurrently with calls.
type MicroserviceSaver interface {
	// MayHoldState reports whether a call to a service can leave state there.
	MayHoldState(service string) bool
	// Save returns the state of those services that have any. No call of the run is open meanwhile.
	Save(ctx context.Context, from MicroserviceTransfer, services []string) ([]MicroserviceState, error)
	// Restore gives the states to a new run, and returns that run's number. It must change no other
	// run, since the restore may still fail. An error refuses the restore.
	Restore(ctx context.Context, into MicroserviceTransfer, states []MicroserviceState) (number int64, err error)
}
