package peer

import (
	"context"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/calls"
)

// What a microservice proxy works with. See docs/microservices.md.
type (
	MicroserviceCall = calls.Call
	MicroserviceRun  = calls.Run
	// MicroserviceSaver has a proxy's services follow saves and restores. It has these methods:
	//
	//	// MayHoldState reports whether a call to a service can leave state there.
	//	MayHoldState(service string) bool
	//	// Save returns the state of those services that have any, with no Data where that cannot be had.
	//	Save(ctx context.Context, from MicroserviceTransfer, services []string) ([]MicroserviceState, error)
	//	// Restore gives the states to a new run, changes no other, and returns the new run's number.
	//	Restore(ctx context.Context, into MicroserviceTransfer, states []MicroserviceState) (int64, error)
	MicroserviceSaver = calls.Saver
	// MicroserviceTransfer has the ID of a save or a restore, and the Federation and Run that it is for.
	MicroserviceTransfer = calls.Transfer
	// MicroserviceState has a Service, which is the FILE of its addresses, and the Data that it saved.
	MicroserviceState = calls.ServiceState
)

const (
	// WaitMicroservice is the kind of Wait for an open microservice call. Its label is the service's address.
	WaitMicroservice = calls.WaitCall
	// WaitMicroserviceState is the kind of Wait for the proxy to save or restore the services.
	WaitMicroserviceState = calls.WaitServices
)

// The errors of microservice calls.
var (
	// ErrNoProxy means that no federate offers to be the proxy.
	ErrNoProxy = calls.ErrNoProxy
	// ErrMicroserviceIncomplete means that an input or the address was never given, or that the address is not text.
	ErrMicroserviceIncomplete = calls.ErrIncomplete
	// ErrMicroserviceFailed is wrapped by the cause that MicroserviceFailed is given.
	ErrMicroserviceFailed = calls.ErrFailed
	// ErrProxyAlreadyOffered means that this federate's earlier offer stands.
	ErrProxyAlreadyOffered = calls.ErrOffered
)

// microserviceFunc serves one call to a microservice.
type microserviceFunc = func(context.Context, MicroserviceCall) ([][]byte, error)

func (p *Peer) offerProxy(ctx context.Context, run int64, serve microserviceFunc) error {
	return p.offerSavingProxy(ctx, run, serve, nil)
}

func (p *Peer) offerSavingProxy(ctx context.Context, run int64, serve microserviceFunc, saver MicroserviceSaver) error {
	_, err := p.awaitEntry(ctx, nil, func(x *core.Execution) (*ledger.Request, error) {
		worker := x.Calls.NewWorker(p.core.Tasks(x), serve, saver)
		return x.Calls.Offer(run, worker)
	})
	return err
}

func (p *Peer) withdrawProxy(ctx context.Context) error {
	_, err := p.awaitEntry(ctx, nil, func(x *core.Execution) (*ledger.Request, error) {
		return x.Calls.Withdraw(), nil
	})
	return err
}

func (p *Peer) waitForProxies(ctx context.Context, count int) error {
	return p.awaitCount(ctx, count, "microservice proxies", func(x *core.Execution) int { return len(x.Calls.Offers()) })
}

func proxies(x *core.Execution) ([]FederateHandle, error) { return x.Calls.Offers(), nil }

func microserviceRun(x *core.Execution) (MicroserviceRun, error) { return x.Calls.Run(), nil }
