package calls

import (
	"log/slog"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/envelopes"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/messages"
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
	entryHandOver
	entryStateful
	entryTransferred
	entryUnsaved
)

func writeRun(w *wire.Buffer, run hla.MicroserviceRun) {
	w.Fixed(run.Execution)
	w.Uint(uint64(run.Number))
}

func readRun(r *wire.Reader) (run hla.MicroserviceRun) {
	run.Execution = r.Fixed()
	run.Number = int64(r.Uint())
	return run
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

	Objects   *objects.Part
	Timing    *timing.Part
	Flow      *flow.Part
	Messages  *messages.Part
	Envelopes *envelopes.Part
}

// Part is the microservice calls of one execution.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	logger    *slog.Logger

	objects   *objects.Part
	timing    *timing.Part
	flow      *flow.Part
	messages  *messages.Part
	envelopes *envelopes.Part
	rounds    Rounds

	// These follow the ledger. The first of offers is the proxy, and term the position at which the last one went.
	run    hla.MicroserviceRun
	offers []*bus.Federate
	term   uint64
	// handedOver is the addresses and inputs that former owners have left for the next.
	handedOver argumentValues
	// stateful is the services that may hold state for the run.
	stateful serviceSet
	transfer transfer

	// classes holds the microservice classes of model.
	model   *omt.Model
	classes map[omt.ObjectClassHandle]*class
	// begun numbers this member's calls, across joins and restores.
	begun uint64

	owner
	server
	// kept holds the last result that came for each of the others' objects, should its owner ask.
	kept map[hla.ObjectInstanceHandle]keptResult
	// proposed is the services that this federate has asked the ledger to add to stateful.
	proposed serviceSet
}

// New adds the part to an execution. Connect must follow.
func New(deps Deps) *Part {
	p := &Part{
		roster:    deps.Roster,
		fom:       deps.FOM,
		outbox:    deps.Outbox,
		entries:   deps.Entries,
		scheduler: deps.Scheduler,
		callbacks: deps.Callbacks,
		logger:    deps.Logger,

		objects:   deps.Objects,
		timing:    deps.Timing,
		flow:      deps.Flow,
		messages:  deps.Messages,
		envelopes: deps.Envelopes,

		run:      hla.MicroserviceRun{Execution: deps.FOM.ExecutionID()},
		stateful: serviceSet{},
		transfer: transfer{unsaved: serviceSet{}},
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionCalls,
		Snapshot: p.snapshot,
		Restore:  p.restore,
		Started:  p.started,
		Stopped:  p.stopped,
		Report:   p.report,
		Departed: p.departed,
		Status:   p.status,
	})
	for _, kind := range []bus.Record{recordCall, recordResult, recordReceipt, recordInquiry, recordAnswer} {
		deps.Registry.OnRecords(kind, func(from *bus.Federate, r *wire.Reader, m *link.Message, _ []byte) (taken int) {
			p.handle(from, kind, r, m.Position)
			return 0
		})
	}
	deps.Registry.OnEntry(entryOffer, p.onOffer)
	deps.Registry.OnEntry(entryWithdraw, p.onWithdraw)
	deps.Registry.OnEntry(entryHandOver, p.onHandOver)
	deps.Registry.OnEntry(entryStateful, p.onStateful)
	deps.Registry.OnEntry(entryTransferred, p.onTransferred)
	deps.Registry.OnEntry(entryUnsaved, p.onUnsaved)
	return p
}

// Connect names the part that runs saves and restores, which is made after this one.
func (p *Part) Connect(rounds Rounds) { p.rounds = rounds }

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
		f := p.roster.ByHandle(h)
		if f == nil {
			r.Fail()
			return
		}
		p.offers = append(p.offers, f)
	}
	p.term = r.Uint()
}

// Run returns what services are told of the execution.
func (p *Part) Run() hla.MicroserviceRun { return p.run }

func (p *Part) departed(d bus.Departure) {
	account := wire.Read(d.Account)
	p.takeOver(&account)
	for _, c := range p.open {
		c.forget(d.Slot)
	}
	for _, i := range p.instances.All() {
		i.introduced = i.introduced.Without(d.Slot)
	}
	p.forgetInJobs(d.Federate)
	p.dropOffer(d.Federate)
	for _, c := range p.inFlight() {
		p.progress(c)
	}
}

// ObjectRemoved forgets an object that this federate is done with.
func (p *Part) ObjectRemoved(o *objects.Object) {
	p.instances.Delete(o.Handle)
	delete(p.kept, o.Handle)
}

func (p *Part) status(s *hla.Status) {
	s.Waits = p.appendCallWaits(s.Waits)
	if p.transfer.pending() && p.proxy() != nil {
		s.Waits = append(s.Waits, p.proxy().Wait(hla.WaitMicroserviceState, ""))
	}
}

// send sends a record, which this federate handles at once if it is among the receivers.
func (p *Part) send(to members.Set, kind bus.Record, body []byte) {
	p.outbox.SendEncoded(to.Common(p.roster.Others()), kind, body)
	self := p.roster.Self()
	if to.Has(self.Slot) {
		r := wire.Read(body)
		p.handle(self, kind, &r, p.entries.Position())
	}
}

// handle takes a record that was sent when its sender's ledger was at position sentAt.
func (p *Part) handle(from *bus.Federate, kind bus.Record, r *wire.Reader, sentAt uint64) {
	switch kind {
	case recordCall:
		p.onCall(from, r, sentAt)
	case recordResult:
		p.onResult(from, r)
	case recordReceipt:
		p.onReceipt(from, r)
	case recordInquiry:
		p.onInquiry(from, r)
	case recordAnswer:
		p.onAnswer(from, r)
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
