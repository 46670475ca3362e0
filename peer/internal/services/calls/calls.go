// Package calls turns updates of microservice objects into calls, and their results into reflections.
//
// The owner sends a call to the proxy, which sends the result to the subscribers and the owner.
// Each subscriber then tells the owner. Until all have, the call is open: it holds back the owner's
// bound, its grants, its ledger requests and the instance's next call.
//
// Invariant: a federate takes a result only from the proxy of the present term, or from the owner.
// So once a term has ended, the owner can learn for certain who has a result and who has not.
package calls

import (
	"errors"
	"log/slog"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/exchange"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

const (
	recordCall bus.Record = bus.FirstCall + iota
	recordResult
	recordReceipt
	recordInquiry
	recordAnswer
)

const (
	entryOffer bus.Entry = bus.FirstCall + iota
	entryWithdraw
	entryBequeath
	entryStateful
	entryTransferred
	entryUnsaved
)

const (
	// WaitCall is the kind of wait for an open call. Its label is the service's address.
	WaitCall hla.WaitKind = "microservice call"
	// WaitServices is the kind of wait for the proxy to save or restore the services.
	WaitServices hla.WaitKind = "microservice state"
)

// Why a call is refused or fails.
var (
	ErrNoProxy    = errors.New("no federate offers to be the microservice proxy")
	ErrIncomplete = errors.New("the microservice call is incomplete")
	ErrFailed     = errors.New("the microservice call gave no result")
	ErrOffered    = errors.New("this federate already offers to be the microservice proxy")
)

// Run is what services are told of an execution.
type Run struct {
	// Execution is the id that tenant ids are made from. A restore makes a new one.
	Execution uint64
	// Number counts the runs of the federation's name. The first offer fixes it, and it is 0 until then.
	Number int64
}

func (run Run) encode(w *wire.Buffer) {
	w.Fixed(run.Execution)
	w.Uint(uint64(run.Number))
}

func readRun(r *wire.Reader) Run { return Run{r.Fixed(), int64(r.Uint())} }

// Part is the microservice calls of one execution.
type Part struct {
	// Rounds is set once the part for saves exists.
	Rounds Rounds

	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	logger    *slog.Logger

	objects  *objects.Part
	timing   *timing.Part
	exchange *exchange.Part

	// These follow the ledger. The first of offers is the proxy, and term the position at which the last one went.
	run      Run
	offers   []*bus.Federate
	term     uint64
	bequests argumentValues
	// stateful is the services that may hold state for the run.
	stateful serviceSet
	transfer transfer

	// classes holds the microservice classes of model.
	model   *omt.Model
	classes map[omt.ObjectClassHandle]*class
	// begun numbers this member's calls, across joins and restores.
	begun uint64

	handlers map[bus.Record]func(*bus.Federate, *wire.Reader)
	owner
	server
	// kept holds the last result that came for each of the others' objects, should its owner ask.
	kept map[hla.ObjectInstanceHandle]keptResult
	// proposed is the services that this federate has asked the ledger to add to stateful.
	proposed serviceSet
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
	Callbacks *bus.Callbacks
	Logger    *slog.Logger
}

// New adds the part to an execution.
func New(deps Deps, o *objects.Part, t *timing.Part, x *exchange.Part) *Part {
	p := &Part{
		roster:    deps.Roster,
		fom:       deps.FOM,
		outbox:    deps.Outbox,
		entries:   deps.Entries,
		scheduler: deps.Scheduler,
		callbacks: deps.Callbacks,
		logger:    deps.Logger,
		objects:   o, timing: t, exchange: x, run: Run{Execution: deps.FOM.ExecutionID()}, bequests: argumentValues{},
	}
	p.stateful = serviceSet{}
	p.transfer.unsaved = serviceSet{}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionCalls,
		Snapshot: p.snapshot, Restore: p.restore, Started: p.started, Stopped: p.stopped,
		Report: p.report, Departed: p.departed, Status: p.status,
	})
	deps.Registry.Add(bus.Hooks{Status: p.transferStatus})
	p.handlers = map[bus.Record]func(*bus.Federate, *wire.Reader){
		recordResult: p.onResult, recordReceipt: p.onReceipt, recordInquiry: p.onInquiry, recordAnswer: p.onAnswer,
	}
	for kind, handle := range p.handlers {
		deps.Registry.OnRecord(kind, handle)
	}
	deps.Registry.OnRecordAt(recordCall, func(from *bus.Federate, r *wire.Reader, at *bus.Cursor) { p.onCall(from, r, at.Message().Position) })
	// This federate's own calls come at once.
	p.handlers[recordCall] = func(from *bus.Federate, r *wire.Reader) { p.onCall(from, r, p.entries.Position()) }
	deps.Registry.OnEntry(entryOffer, p.onOffer)
	deps.Registry.OnEntry(entryStateful, p.onStateful)
	deps.Registry.OnEntry(entryTransferred, p.onTransferred)
	deps.Registry.OnEntry(entryUnsaved, p.onUnsaved)
	deps.Registry.OnEntry(entryWithdraw, func(f *bus.Federate, _ *wire.Reader) error {
		p.dropOffer(f)
		return nil
	})
	deps.Registry.OnEntry(entryBequeath, func(_ *bus.Federate, r *wire.Reader) error {
		p.inherit(r)
		return nil
	})
	return p
}

// ObjectRemoved implements objects.RemovalListener.
func (p *Part) ObjectRemoved(o *objects.Object) {
	delete(p.instances, o.Handle)
	delete(p.kept, o.Handle)
}

func (p *Part) started() {
	p.entries.WaitFor(p)
	p.owner = newOwner(p.begun)
	p.kept = map[hla.ObjectInstanceHandle]keptResult{}
	p.proposed = serviceSet{}
}

func (p *Part) stopped() {
	p.abandonJobs()
	p.abandonTransferJob()
	p.owner = newOwner(p.begun)
	p.server = server{}
	p.kept = nil
}

func (p *Part) snapshot(w *wire.Buffer) {
	p.SaveShared(w)
	p.stateful.encode(w)
	p.transfer.encode(w)
	wire.PutList(w, p.Offers())
	w.Uint(p.term)
}

func (p *Part) restore(r *wire.Reader) {
	p.LoadShared(r)
	p.stateful.read(r)
	p.transfer = readTransfer(r)
	for _, h := range wire.List[hla.FederateHandle](r) {
		p.offers = append(p.offers, p.roster.ByHandle(h))
		if p.roster.ByHandle(h) == nil {
			r.Fail()
		}
	}
	p.term = r.Uint()
}

// Run returns what services are told of the execution.
func (p *Part) Run() Run { return p.run }

// Offers returns the federates that offer to be the proxy: the proxy, and then the standbys in their order.
func (p *Part) Offers() (handles []hla.FederateHandle) {
	for _, f := range p.offers {
		handles = append(handles, f.Handle)
	}
	return handles
}

func (p *Part) proxy() *bus.Federate {
	if len(p.offers) == 0 {
		return nil
	}
	return p.offers[0]
}

// Offer proposes this federate as a proxy, with a number for the run should that have none.
func (p *Part) Offer(number int64, worker Worker) (*ledger.Request, error) {
	if p.offering {
		return nil, ErrOffered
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
	if number := int64(r.Uint()); p.run.Number == 0 {
		p.run.Number = number
	}
	if !slices.Contains(p.offers, f) {
		p.offers = append(p.offers, f)
	}
	return nil
}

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
	p.handOverTransfer()
}

func (p *Part) departed(d bus.Departure) {
	account := wire.Read(d.Account)
	p.inherit(&account)
	for _, c := range p.open {
		c.forget(d.Slot)
	}
	for _, i := range p.instances {
		i.introduced = i.introduced.Without(d.Slot)
	}
	p.forgetInJobs(d.Federate)
	p.dropOffer(d.Federate)
	for _, c := range p.inFlight() {
		p.progress(c)
	}
}

// post sends a record, which this federate handles at once if it is among the receivers.
func (p *Part) post(to members.Set, kind bus.Record, record []byte) {
	if others := to.Common(p.roster.Others()); !others.Empty() {
		p.outbox.Begin(link.Data, others, kind, len(record)).Raw(record)
		p.outbox.End()
	}
	if to.Has(p.roster.Self().Slot) {
		r := wire.Read(record)
		p.handlers[kind](p.roster.Self(), &r)
	}
}

func writeValues(w *wire.Buffer, values [][]byte) {
	w.Len(len(values))
	for _, v := range values {
		w.Bytes(v)
	}
}

func readValues(r *wire.Reader) [][]byte {
	values := make([][]byte, r.Count())
	for i := range values {
		values[i] = r.Bytes()
	}
	return values
}
