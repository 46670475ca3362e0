package calls

import (
	"context"
	"errors"

	"github.com/meshrti/meshrti/peer/hla"
)

// Tasks runs work without the peer's lock.
type Tasks interface {
	// Run runs work on a task of its own. It then runs the function that work returns with the lock, unless the execution has ended.
	Run(work func() (finish func()))
}

// Serve is a proxy's own code for one call.
type Serve func(context.Context, hla.MicroserviceCall) (outputs [][]byte, err error)

// NewWorker returns a Worker that runs serve on a task for each call, and saver for each save and restore. Saver may be nil.
// It takes their results even during a save or a resignation, since those wait for them.
func (p *Part) NewWorker(tasks Tasks, serve Serve, saver hla.MicroserviceSaver) Worker {
	return &taskWorker{part: p, tasks: tasks, serve: serve, saver: saver}
}

type taskWorker struct {
	part  *Part
	tasks Tasks
	serve Serve
	saver hla.MicroserviceSaver
}

func (w *taskWorker) Call(job *Job) {
	w.tasks.Run(func() (finish func()) {
		outputs, err := w.serve(job.Context, job.MicroserviceCall)
		if err != nil {
			err = errors.New(err.Error()) // Its text is read under the lock, where none of its own code may run.
		}
		stateful := w.saver != nil && w.saver.MayHoldState(ServiceOf(job.Address))
		reply := Reply{Outputs: outputs, Err: err, Stateful: stateful}
		return func() { w.part.Finish(job, reply) }
	})
}

func (w *taskWorker) Transfer(job *TransferJob) {
	w.tasks.Run(func() (finish func()) {
		outcome := job.Do(w.saver)
		return func() { w.part.FinishTransfer(job, outcome) }
	})
}
