package core

import (
	"context"

	"github.com/meshrti/meshrti/peer/internal/calls"
	"github.com/meshrti/meshrti/peer/internal/ledger"
)

// OfferProxy proposes this federate as a proxy that runs serve on a task for each call. A result is
// taken even during a save or a resignation, since those wait for the open calls.
func (x *Execution) OfferProxy(run int64, serve func(context.Context, calls.Call) ([][]byte, error)) (*ledger.Request, error) {
	c := x.core
	return x.Calls.Offer(run, func(job *calls.Job) {
		c.readied = true
		c.host.Go(func() {
			outputs, err := serve(job.Context, job.Call)
			c.mu.Lock()
			defer c.mu.Unlock()
			if !c.closed && !x.closed {
				x.Calls.Finish(job, outputs, err)
				c.finish(x, "", nil)
			}
		})
	})
}
