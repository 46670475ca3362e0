package peer

import (
	"context"
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// proposal runs under the peer's lock, and proposes an entry to the ledger.
type proposal func(*core.Execution) (*ledger.Request, error)

// awaitEntry runs a proposal, and waits until every peer has its entry. The refusal is the error,
// if any, that the entry met when it was applied. If ctx ends first, the entry still goes ahead.
func (p *Peer) awaitEntry(ctx context.Context, report mom.Report, propose proposal) (refusal, err error) {
	err = p.core.Await(ctx, report, func(x *core.Execution) (func() bool, error) {
		request, err := propose(x)
		done := func() bool {
			refusal = request.Err()
			return request.Done()
		}
		return done, err
	})
	return refusal, err
}

// awaitCount waits until count returns at least want. If ctx ends first, the error says how many of what had joined.
func (p *Peer) awaitCount(ctx context.Context, want int, what string, count func(*core.Execution) int) error {
	latest := 0
	err := p.core.Await(ctx, nil, func(x *core.Execution) (func() bool, error) {
		done := func() bool {
			latest = count(x)
			return latest >= want
		}
		return done, nil
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%d of %d %s have joined: %w", latest, want, what, err)
	}
	return err
}
