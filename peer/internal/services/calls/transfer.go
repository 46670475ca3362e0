package calls

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Services follow saves and restores by transfers of their state.
//
// The ledger lists the services that may hold state for this run. Before a save is written, the proxy
// fetches their states and enters them in the ledger, so every file of the save has them. Before a
// restore begins, the proxy gives those states to a run with a new id, which the execution adopts when
// the restore takes effect. So a restore that fails has changed nothing, and two restores share nothing.
// When the proxy changes, the next one starts the transfer again.

// Rounds is the part that runs saves and restores.
type Rounds interface {
	// InProgress reports whether a save or a restore of that id has begun and not ended.
	InProgress(round uint64) bool
	// ServicesChanged says that SaveServices or RestoreServices may now answer differently.
	ServicesChanged()
}

// transfer is the services' part in the save or restore in progress. It follows the ledger.
type transfer struct {
	// round is set once the transfer has begun.
	round   uint64
	restore bool
	// saved is the states that a restore brings. Unsaved is the services whose states its save predates.
	saved   []hla.MicroserviceState
	unsaved serviceSet
	// done is set with outcome.
	done    bool
	outcome Outcome
}

func (t *transfer) pending() bool { return t.round != 0 && !t.done }

type serviceSet map[string]bool

func (s serviceSet) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func (s serviceSet) encode(w *wire.Buffer) {
	w.Len(len(s))
	for _, service := range s.sorted() {
		w.Text(service)
	}
}

func (s serviceSet) read(r *wire.Reader) {
	for range r.Count() {
		service := r.Text()
		s[service] = true
	}
}

func writeStates(w *wire.Buffer, states []hla.MicroserviceState) {
	w.Len(len(states))
	for _, state := range states {
		w.Text(state.Service)
		w.Bytes(state.Data)
	}
}

func readStates(r *wire.Reader) []hla.MicroserviceState {
	states := make([]hla.MicroserviceState, r.Count())
	for i := range states {
		states[i].Service = r.Text()
		states[i].Data = bytes.Clone(r.Bytes())
	}
	return states
}

func (o Outcome) encode(w *wire.Buffer) {
	writeRun(w, o.run)
	writeStates(w, o.states)
	w.Text(o.failure)
}

func readOutcome(r *wire.Reader) (o Outcome) {
	o.run = readRun(r)
	o.states = readStates(r)
	o.failure = r.Text()
	return o
}

func (t *transfer) encode(w *wire.Buffer) {
	w.Fixed(t.round)
	w.Bool(t.restore)
	writeStates(w, t.saved)
	t.unsaved.encode(w)
	w.Bool(t.done)
	t.outcome.encode(w)
}

func readTransfer(r *wire.Reader) (t transfer) {
	t.round = r.Fixed()
	t.restore = r.Bool()
	t.saved = readStates(r)
	t.unsaved = serviceSet{}
	t.unsaved.read(r)
	t.done = r.Bool()
	t.outcome = readOutcome(r)
	return t
}

// noteStateful has the ledger list a service. The proxy and all who get a result do so, since any of them may be lost.
func (p *Part) noteStateful(service string) {
	if service == "" || p.stateful[service] || p.proposed[service] {
		return
	}
	p.proposed[service] = true
	p.entries.Propose(entryStateful, func(w *wire.Buffer) { w.Text(service) })
}

func (p *Part) onStateful(_ *bus.Federate, r *wire.Reader) error {
	service := r.Text()
	p.stateful[service] = true
	delete(p.proposed, service)
	return r.Err()
}

// SaveServices starts to fetch the services' states for a save, and reports whether it has them.
// No call may be open.
func (p *Part) SaveServices(round uint64) (done bool, err error) {
	if len(p.stateful) == 0 {
		return true, nil
	}
	if p.transfer.round == 0 {
		p.transfer.round = round
		p.startTransfer()
	}
	if p.transfer.pending() && p.proxy() == nil {
		return false, fmt.Errorf("%w, so the state of service %q cannot be saved", hla.ErrNoProxy, p.stateful.sorted()[0])
	}
	return p.transfer.done, p.transfer.outcome.err()
}

// RestoreServices starts to give the states that SaveStates wrote to a new run, and reports whether the services have them.
func (p *Part) RestoreServices(round uint64, states []byte) (done bool, err error) {
	if !p.hasClasses() {
		return true, nil
	}
	t := &p.transfer
	if t.round == 0 {
		r := wire.Read(states)
		t.round = round
		t.restore = true
		t.saved = readStates(&r)
		p.startTransfer()
	}
	if t.pending() && p.proxy() == nil {
		needy := slices.Concat(t.saved, missingStates(t.unsaved.sorted()))
		if len(needy) > 0 {
			return false, fmt.Errorf("%w, so service %q cannot be restored; start one with `meshrti proxy`", hla.ErrNoProxy, needy[0].Service)
		}
		// The next offer numbers the run.
		t.done = true
		t.outcome = Outcome{run: hla.MicroserviceRun{Execution: round}}
	}
	return t.done, t.outcome.err()
}

// EndTransfer forgets the transfer of a save or a restore that has ended.
func (p *Part) EndTransfer() {
	p.abandonTransferJob()
	p.transfer = transfer{unsaved: serviceSet{}}
}

// startTransfer starts the job, if this federate is the proxy.
func (p *Part) startTransfer() {
	t := &p.transfer
	if p.roster.Self() == nil || p.proxy() != p.roster.Self() {
		return
	}
	j := &TransferJob{restoring: t.restore}
	j.transfer = hla.MicroserviceTransfer{ID: fmt.Sprintf("%016x", t.round), Federation: p.fom.ExecutionName(), Run: p.run}
	if t.restore {
		// Each proxy restores into a run of its own, so a late request from a former one harms nothing.
		j.transfer.Run = hla.MicroserviceRun{Execution: t.round + p.term}
		j.transfer.ID = fmt.Sprintf("%016x", j.transfer.Run.Execution)
		j.states = t.saved
		j.services = t.unsaved.sorted()
	} else {
		j.services = p.stateful.sorted()
	}
	j.Context, j.cancel = context.WithCancel(context.Background())
	p.transferJob = j
	p.worker.Transfer(j)
}

// FinishTransfer enters a job's outcome in the ledger. It ignores a job that was abandoned.
func (p *Part) FinishTransfer(j *TransferJob, outcome Outcome) {
	if j != p.transferJob {
		return
	}
	p.abandonTransferJob()
	if outcome.failure != "" {
		outcome.failure = fmt.Sprintf("proxy %q: %s", p.roster.Self().Name, outcome.failure)
	}
	p.entries.Propose(entryTransferred, func(w *wire.Buffer) {
		w.Fixed(p.transfer.round)
		w.Uint(p.term)
		outcome.encode(w)
	})
}

func (p *Part) abandonTransferJob() {
	if p.transferJob != nil {
		p.transferJob.cancel()
		p.transferJob = nil
	}
}

func (p *Part) onTransferred(_ *bus.Federate, r *wire.Reader) error {
	round := r.Fixed()
	term := r.Uint()
	outcome := readOutcome(r)
	awaited := p.transfer.pending() && round == p.transfer.round && term == p.term
	if r.OK() && awaited {
		p.transfer.done = true
		p.transfer.outcome = outcome
		p.rounds.ServicesChanged()
	}
	return r.Err()
}

// restartTransfer runs when a proxy's term has ended.
func (p *Part) restartTransfer() {
	p.abandonTransferJob()
	if p.transfer.pending() {
		p.startTransfer()
		p.rounds.ServicesChanged()
	}
}

// SaveStates writes the states that SaveServices fetched.
func (p *Part) SaveStates(w *wire.Buffer) { writeStates(w, p.transfer.outcome.states) }

// LoadStates adopts the run that RestoreServices made.
func (p *Part) LoadStates(r *wire.Reader) {
	clear(p.stateful)
	for _, state := range readStates(r) {
		p.stateful[state.Service] = true
	}
	if p.transfer.outcome.run != (hla.MicroserviceRun{}) {
		p.run = p.transfer.outcome.run
	}
}

// ReportUnsaved tells the ledger which services were called according to this federate's part of
// a save that predates services' states. Shared and local are what SaveShared and SaveLocal wrote.
func (p *Part) ReportUnsaved(round uint64, shared, local []byte) {
	if !p.hasClasses() {
		return
	}
	r := wire.Read(shared)
	readRun(&r)
	var values argumentValues
	readArguments(&r, values.Set)
	r = wire.Read(local)
	readArguments(&r, values.Set)

	called := serviceSet{}
	for object := range values.Rows() {
		address := values.Get(object, addressIndex)
		hasInput := values.Get(object, firstInputIndex) != nil
		if address != nil && hasInput {
			p.addServicesOf(called, address)
		}
	}
	if len(called) > 0 {
		p.entries.Propose(entryUnsaved, func(w *wire.Buffer) {
			w.Fixed(round)
			called.encode(w)
		})
	}
}

// addServicesOf reads an address as each class would, since the save's objects are not loaded yet.
// A wrong reading fails, or names no service.
func (p *Part) addServicesOf(called serviceSet, data []byte) {
	for _, c := range p.classes {
		if c.malformed != nil {
			continue
		}
		address, err := decodeAddress(c.arguments[addressIndex].DataType, data)
		if err == nil {
			called[ServiceOf(address)] = true
		}
	}
}

func (p *Part) onUnsaved(_ *bus.Federate, r *wire.Reader) error {
	round := r.Fixed()
	if p.rounds.InProgress(round) {
		p.transfer.unsaved.read(r)
	}
	return r.Err()
}
