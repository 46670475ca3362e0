package calls

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Job is a call that this federate serves.
type Job struct {
	hla.MicroserviceCall
	// Context ends when the result is no longer wanted.
	Context context.Context

	cancel context.CancelFunc
	label  label
	owner  *bus.Federate
	to     members.Set
	form   []byte
}

// Worker is given a proxy's jobs under the lock, and carries them out without it.
type Worker interface {
	// Call must see that Finish follows, and Transfer that FinishTransfer does.
	Call(*Job)
	Transfer(*TransferJob)
}

// Reply is what came of a Job.
type Reply struct {
	Outputs [][]byte
	Err     error
	// Stateful says that the call may have left state in the service.
	Stateful bool
}

// server is this federate's work as a proxy.
type server struct {
	offering    bool
	worker      Worker
	jobs        map[*Job]struct{}
	transferJob *TransferJob
}

// readJob reads what dispatch and prepare wrote.
func readJob(r *wire.Reader) *Job {
	j := &Job{}
	j.label = readLabel(r)
	j.to = members.DecodeSet(r)
	j.Name = r.Text()
	j.Address = r.Text()
	j.form = r.Bytes()
	j.Outputs = int(r.Uint())
	j.Inputs = readValues(r)
	return j
}

// onCall takes a call that was sent when the ledger was at position sentAt.
func (p *Part) onCall(from *bus.Federate, in *wire.Reader, sentAt uint64) {
	// The job outlasts the message.
	r := wire.Read(bytes.Clone(in.Rest()))
	j := readJob(&r)
	j.owner = from
	if !r.OK() || j.label.term != p.term || p.worker == nil {
		return
	}

	// A receiver may have left since the owner wrote this, and another have its slot.
	for slot := range j.to.All() {
		f := p.roster.At(slot)
		if f == nil || f.Since > sentAt {
			j.to = j.to.Without(slot)
		}
	}

	j.ID = fmt.Sprintf("%016x-%d-%d", p.fom.ExecutionID(), from.Member.Number, j.label.serial)
	j.Federation = p.fom.ExecutionName()
	j.Run = p.run
	j.Object = j.label.object
	j.Context, j.cancel = context.WithCancel(context.Background())
	if p.jobs == nil {
		p.jobs = map[*Job]struct{}{}
	}
	p.jobs[j] = struct{}{}
	p.worker.Call(j)
}

// Finish publishes a job's outputs, or tells the owner that there are none. It ignores a job that was abandoned.
func (p *Part) Finish(j *Job, reply Reply) {
	_, wanted := p.jobs[j]
	if !wanted {
		return
	}
	p.endJob(j)

	m := result{label: j.label}
	service := ServiceOf(j.Address)
	if reply.Stateful && !p.stateful[service] {
		m.stateful = service
		p.noteStateful(service)
	}

	outputs := reply.Outputs
	err := reply.Err
	if err == nil {
		err = j.check(outputs)
	}
	if err != nil {
		m.failure = fmt.Sprintf("%q through proxy %q: %s", j.Name, p.roster.Self().Name, shorten(err))
		outputs = nil
	}

	to := members.Of(j.owner.Slot)
	if len(outputs) > 0 {
		m.form = j.form
		to = j.to
	}
	var w wire.Buffer
	writeValues(&w, outputs)
	m.outputs = w.B
	p.publish(to, &m)
	// Results wait for a batch only while more may follow.
	if len(p.jobs) == 0 {
		p.outbox.RequestFlush()
	}
}

// shorten returns the start of an error's text, which may come from a service.
func shorten(err error) string {
	const longest = 8 << 10
	text := cmp.Or(err.Error(), "no cause was given")
	return text[:min(len(text), longest)]
}

func (j *Job) check(outputs [][]byte) error {
	size := 0
	for _, output := range outputs {
		size += len(output)
	}
	switch {
	case len(outputs) != 0 && len(outputs) != j.Outputs:
		return fmt.Errorf("service %q gave %d values for %d outputs", j.Address, len(outputs), j.Outputs)
	case size > hla.MaxValues:
		return fmt.Errorf("service %q gave %d bytes, and the limit is %d", j.Address, size, hla.MaxValues)
	}
	return nil
}

func (p *Part) endJob(j *Job) {
	delete(p.jobs, j)
	j.cancel()
}

func (p *Part) abandonJobs() {
	for j := range p.jobs {
		p.endJob(j)
	}
}

func (p *Part) forgetInJobs(f *bus.Federate) {
	for j := range p.jobs {
		j.to = j.to.Without(f.Slot)
		if j.owner == f {
			p.endJob(j)
		}
	}
}
