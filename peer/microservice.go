package peer

import (
	"context"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// MicroserviceCall is what a microservice proxy is asked to do: call the service at an Address with some Inputs.
//
// For its fields, see [hla.MicroserviceCall]:
//
//	go doc peer/hla.MicroserviceCall
type MicroserviceCall = hla.MicroserviceCall

// MicroserviceRun is what services are told of an execution.
//
// For its fields, see [hla.MicroserviceRun]:
//
//	go doc peer/hla.MicroserviceRun
type MicroserviceRun = hla.MicroserviceRun

// MicroserviceSaver is the interface through which a proxy's services follow saves and restores.
//
// For its methods, see [hla.MicroserviceSaver]:
//
//	go doc peer/hla.MicroserviceSaver
type MicroserviceSaver = hla.MicroserviceSaver

// MicroserviceTransfer has the ID of a save or a restore, and the Federation and Run that it is for.
//
// For its fields, see [hla.MicroserviceTransfer]:
//
//	go doc peer/hla.MicroserviceTransfer
type MicroserviceTransfer = hla.MicroserviceTransfer

// MicroserviceState is one Service's part of a save.
//
// For its fields, see [hla.MicroserviceState]:
//
//	go doc peer/hla.MicroserviceState
type MicroserviceState = hla.MicroserviceState

const (
	// WaitMicroservice is the kind of Wait for an open microservice call. Its label is the service's address.
	WaitMicroservice = hla.WaitMicroservice
	// WaitMicroserviceState is the kind of Wait for the proxy to save or restore the services.
	WaitMicroserviceState = hla.WaitMicroserviceState
)

// The errors of microservice calls.
var (
	// ErrNoProxy means that no federate offers to be the proxy.
	ErrNoProxy = hla.ErrNoProxy
	// ErrMicroserviceIncomplete means that an input or the address was never given, or that the address is not text.
	ErrMicroserviceIncomplete = hla.ErrMicroserviceIncomplete
	// ErrMicroserviceFailed is wrapped by the cause that MicroserviceFailed is given.
	ErrMicroserviceFailed = hla.ErrMicroserviceFailed
	// ErrProxyAlreadyOffered means that this federate's earlier offer stands.
	ErrProxyAlreadyOffered = hla.ErrProxyAlreadyOffered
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
