package calls

import (
	"errors"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Offers returns the federates that offer to be the proxy: the proxy, and then the standbys in their order.
func (p *Part) Offers() (handles []hla.FederateHandle) {
	for _, f := range p.offers {
		handles = append(handles, f.Handle)
	}
	return handles
}

// proxy returns the proxy, or nil if no federate offers to be one.
func (p *Part) proxy() *bus.Federate {
	if len(p.offers) == 0 {
		return nil
	}
	return p.offers[0]
}

// Offer proposes this federate as a proxy, with a number for the run should that have none.
func (p *Part) Offer(number int64, worker Worker) (*ledger.Request, error) {
	if p.roster.Self().IsTool() {
		// A tool is no part of a save, so a restore would leave its offer behind without it.
		return nil, errors.New("a federate of the tools' type cannot be the proxy; join with another type")
	}
	if p.offering {
		return nil, hla.ErrProxyAlreadyOffered
	}
	p.offering = true
	p.worker = worker
	return p.entries.Propose(entryOffer, func(w *wire.Buffer) { w.Uint(uint64(number)) }), nil
}

// Withdraw proposes the end of this federate's offer. It serves until that is applied.
func (p *Part) Withdraw() *ledger.Request {
	p.offering = false
	return p.entries.Propose(entryWithdraw, nil)
}

func (p *Part) onOffer(f *bus.Federate, r *wire.Reader) error {
	number := int64(r.Uint())
	if p.run.Number == 0 {
		p.run.Number = number
	}
	if !slices.Contains(p.offers, f) {
		p.offers = append(p.offers, f)
	}
	return nil
}

func (p *Part) onWithdraw(f *bus.Federate, _ *wire.Reader) error {
	p.dropOffer(f)
	return nil
}

// dropOffer takes a federate off the list of offers. If it was the proxy, its term ends.
func (p *Part) dropOffer(f *bus.Federate) {
	rank := slices.Index(p.offers, f)
	if rank < 0 {
		return
	}
	p.offers = slices.Delete(p.offers, rank, rank+1)
	if rank > 0 {
		return
	}

	p.term = p.entries.Position()
	if p.roster.Self() != nil {
		p.abandonJobs()
		p.recoverCalls()
	}
	p.restartTransfer()
}
