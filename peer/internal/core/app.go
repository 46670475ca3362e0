package core

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// app is an Execution as its ledger sees it.
type app struct{ *Execution }

func (a app) Met(m *ledger.Member) (earlier []host.Event) {
	contact := a.core.book.Pin(m.ID, m.Addr)
	m.Addr = contact.Addr // Gossip may know of a move.
	a.senders[contact] = m
	a.core.countPartners()
	return a.core.evidence.of(m.ID)
}

func (a app) Parted(m *ledger.Member) {
	delete(a.senders, a.core.book.Get(m.ID))
	a.core.book.Unpin(m.ID)
	a.core.countPartners()
}

func (a app) Watch(m *ledger.Member, watched bool) {
	if watched {
		a.core.book.Watch(m.ID)
	} else {
		a.core.book.Unwatch(m.ID)
	}
}

func (a app) HoldingOn(holding bool) {
	if !holding {
		a.Log.Info("enough of the other peers answer again", "federation", a.Name)
		return
	}
	a.Log.Warn("too few of the other peers answer, so this one holds on", "federation", a.Name,
		"waiting_for", describe(a.awaited()), "for_at_most", a.core.config.Outage,
		"hint", "if their hosts are dead, `meshrti evict --force` carries on without them")
}

func (a app) Apply(origin *ledger.Member, payload []byte) error {
	return a.Dispatcher.Apply(origin, payload)
}

func (a app) Snapshot(w *wire.Buffer)      { a.Membership.Snapshot(w) }
func (a app) Restore(r *wire.Reader) error { return a.Membership.Restore(r) }

func (a app) Offload(work func() (finish func())) { a.offload(work) }

func (a app) PrepareEntry(payload []byte) bool  { return a.Federation.PrepareEntry(payload) }
func (a app) PrepareSnapshot(state []byte) bool { return a.Federation.PrepareSnapshot(state) }

func (a app) Welcome(m *ledger.Member) { a.core.sayAdmitted(a.Execution, m) }

// A report on lost members is, for each that is a federate, its handle and the bus's report.
func (a app) Report(lost []*ledger.Member) []byte {
	var w wire.Buffer
	for _, m := range lost {
		if f := a.Roster.At(m.Slot); f != nil {
			w.Uint(uint64(f.Handle))
			w.Bytes(a.Membership.Report(f, f.Directive))
		}
	}
	return w.B
}

func shareOf(report []byte, h hla.FederateHandle) []byte {
	for r := wire.Read(report); r.More(); {
		if handle, share := r.Uint(), r.Bytes(); handle == uint64(h) {
			return share
		}
	}
	return nil
}

func (a app) Merge(reports [][]byte) []byte {
	var w wire.Buffer
	for _, f := range a.Roster.Federates() {
		if !a.Ledger.CutOff(f.Member) {
			continue
		}
		shares := make([][]byte, len(reports))
		for i, report := range reports {
			shares[i] = shareOf(report, f.Handle)
		}
		w.Uint(uint64(f.Handle))
		w.Bytes(a.Membership.Merge(shares))
	}
	return w.B
}

func (a app) Lost(m *ledger.Member, account []byte) {
	a.core.sayNumber(a.core.book.Get(m.ID), kindRemoved, a.Execution, m.Number)
	if f := a.Roster.At(m.Slot); f != nil {
		a.Membership.Depart(f, f.Directive, true, shareOf(account, f.Handle))
	}
}
