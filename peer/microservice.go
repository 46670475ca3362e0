package peer

import (
	"context"
	"fmt"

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

// OfferProxy ranks this federate behind those that already offer to be the microservice proxy.
// Package proxy calls it, and suits most federates better.
//
// While this federate is the proxy, serve gets each call on a goroutine of its own, and returns the
// outputs, or none for no result yet. Run becomes the run number unless an earlier offer has fixed that.
// If ctx ends first, the offer still goes ahead.
//
// Any state behind serve is this federate's own to save and restore, like its attribute values, and
// a restore brings back the saved MicroserviceRun. For state that lies elsewhere, use OfferSavingProxy.
func (p *Peer) OfferProxy(ctx context.Context, run int64, serve func(context.Context, MicroserviceCall) ([][]byte, error)) error {
	return p.OfferSavingProxy(ctx, run, serve, nil)
}

// OfferSavingProxy is OfferProxy for a proxy whose services follow saves and restores through saver.
// Each restore then starts a new MicroserviceRun.
func (p *Peer) OfferSavingProxy(ctx context.Context, run int64, serve func(context.Context, MicroserviceCall) ([][]byte, error), saver MicroserviceSaver) error {
	return p.awaitProxyEntry(ctx, func(x *core.Execution) (*ledger.Request, error) {
		worker := x.Calls.NewWorker(p.core.Tasks(x), serve, saver)
		return x.Calls.Offer(run, worker)
	})
}

// WithdrawProxy ends this federate's offer, as its resignation does. The next in rank takes over the open calls.
func (p *Peer) WithdrawProxy(ctx context.Context) error {
	return p.awaitProxyEntry(ctx, func(x *core.Execution) (*ledger.Request, error) { return x.Calls.Withdraw(), nil })
}

func (p *Peer) awaitProxyEntry(ctx context.Context, propose func(*core.Execution) (*ledger.Request, error)) error {
	return p.core.Await(ctx, "", func(x *core.Execution) (func() bool, error) {
		request, err := propose(x)
		return func() bool { return request.Done }, err
	})
}

// Proxies returns the microservice proxy, if there is one, and then the standbys in their order.
func (p *Peer) Proxies() ([]FederateHandle, error) {
	return query(p, "", func(x *core.Execution) ([]FederateHandle, error) { return x.Calls.Offers(), nil })
}

// MicroserviceRun returns what services are told of this execution.
func (p *Peer) MicroserviceRun() (MicroserviceRun, error) {
	return query(p, "", func(x *core.Execution) (MicroserviceRun, error) { return x.Calls.Run(), nil })
}

// WaitForProxies waits until at least count federates offer to be the microservice proxy.
func (p *Peer) WaitForProxies(ctx context.Context, count int) error {
	offers := 0
	err := p.core.Await(ctx, "", func(x *core.Execution) (func() bool, error) {
		return func() bool {
			offers = len(x.Calls.Offers())
			return offers >= count
		}, nil
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%d of %d microservice proxies have joined: %w", offers, count, err)
	}
	return err
}
