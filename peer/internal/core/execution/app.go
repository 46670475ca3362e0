package execution

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Owner is what an execution needs of the peer that holds it.
type Owner interface {
	bus.Workers

	// These are the methods of ledger.App that concern peers, and not federates.
	Met(*ledger.Member) (earlier []host.Event)
	Parted(*ledger.Member)
	Watch(m *ledger.Member, watched bool)
	HoldingOn(holding bool)
	Welcome(*ledger.Member)
	// Removed is told of a member that the ledger has removed as lost.
	Removed(*ledger.Member)
}

// app is an Execution as its ledger sees it.
type app struct {
	Owner
	x *Execution
}

func (a app) Apply(origin *ledger.Member, payload []byte) error {
	return a.x.Dispatcher.Apply(origin, payload)
}

func (a app) Endorse(payload []byte, caughtUp bool) (endorsed []byte, ready bool) {
	return a.x.Federation.Endorse(payload, caughtUp)
}

func (a app) PrepareEntry(payload []byte) bool { return a.x.Federation.PrepareEntry(payload) }

func (a app) PrepareSnapshot(state []byte) bool { return a.x.Federation.PrepareSnapshot(state) }

func (a app) Snapshot(w *wire.Buffer) { a.x.Membership.Snapshot(w) }

func (a app) Restore(r *wire.Reader) error { return a.x.Membership.Restore(r) }

// Report writes, for each lost member that is a federate, its handle and what the parts know of it.
func (a app) Report(lost []*ledger.Member) []byte {
	var w wire.Buffer
	for _, member := range lost {
		if f := a.x.Roster.At(member.Slot); f != nil {
			share := a.x.Membership.Report(f, f.Directive)
			writeShare(&w, f.Handle, share)
		}
	}
	return w.B
}

// Merge has the parts merge the survivors' reports on each lost federate. The result has the form of a report.
func (a app) Merge(reports [][]byte) []byte {
	var w wire.Buffer
	for _, f := range a.x.Roster.Federates() {
		if !a.x.Ledger.CutOff(f.Member) {
			continue
		}
		shares := make([][]byte, len(reports))
		for i, report := range reports {
			shares[i] = findShare(report, f.Handle)
		}
		merged := a.x.Membership.Merge(shares)
		writeShare(&w, f.Handle, merged)
	}
	return w.B
}

func (a app) Lost(member *ledger.Member, account []byte) {
	a.Removed(member)
	if f := a.x.Roster.At(member.Slot); f != nil {
		const lost = true
		a.x.Membership.Depart(f, f.Directive, lost, findShare(account, f.Handle))
	}
}

func writeShare(w *wire.Buffer, federate hla.FederateHandle, share []byte) {
	w.Uint(uint64(federate))
	w.Bytes(share)
}

// findShare returns what a report says of one federate, or nil.
func findShare(report []byte, federate hla.FederateHandle) []byte {
	r := wire.Read(report)
	for r.More() {
		handle := r.Uint()
		share := r.Bytes()
		if handle == uint64(federate) {
			return share
		}
	}
	return nil
}

// evictor lets the operator's part use the ledger, which is made after the parts.
type evictor struct{ x *Execution }

func (e evictor) Evict(member *ledger.Member) bool { return e.x.Ledger.Evict(member) }

func (e evictor) DeclareDead(member *ledger.Member) { e.x.Ledger.DeclareDead(member) }
