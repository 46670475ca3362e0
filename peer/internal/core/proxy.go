package core

import (
	"context"
	"errors"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/services/calls"
)

// OfferProxy proposes this federate as a proxy that runs serve on a task for each call, and saver
// for each save and restore. Saver may be nil.
func (x *Execution) OfferProxy(run int64, serve func(context.Context, calls.Call) ([][]byte, error), saver calls.Saver) (*ledger.Request, error) {
	return x.Calls.Offer(run, &proxyWorker{x, serve, saver})
}

// proxyWorker runs a proxy's own code without the lock.
type proxyWorker struct {
	execution *Execution
	serve     func(context.Context, calls.Call) ([][]byte, error)
	saver     calls.Saver
}

func (w *proxyWorker) Call(job *calls.Job) {
	w.start(func() {
		outputs, err := w.serve(job.Context, job.Call)
		if err != nil {
			err = errors.New(err.Error()) // Its text is read under the lock, where none of its own code may run.
		}
		stateful := w.saver != nil && w.saver.MayHoldState(calls.ServiceOf(job.Address))
		reply := calls.Reply{Outputs: outputs, Err: err, Stateful: stateful}
		w.finish(func() { w.execution.Calls.Finish(job, reply) })
	})
}

func (w *proxyWorker) Transfer(job *calls.TransferJob) {
	w.start(func() {
		outcome := job.Do(w.saver)
		w.finish(func() { w.execution.Calls.FinishTransfer(job, outcome) })
	})
}

func (w *proxyWorker) start(task func()) {
	c := w.execution.core
	c.readied = true
	c.host.Go(task)
}

// finish takes a result even during a save or a resignation, since those wait for it.
func (w *proxyWorker) finish(take func()) {
	x := w.execution
	c := w.execution.core
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed && !x.closed {
		take()
		c.finish(x, "", nil)
	}
}
