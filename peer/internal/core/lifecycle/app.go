package lifecycle

import (
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
)

// app is a membership as its execution and its ledger see it. It implements execution.Owner.
type app struct{ m *membership }

func (a app) Met(other *ledger.Member) (earlier []host.Event) {
	ms := a.m.owner
	contact := ms.book.Pin(other.ID, other.Addr)
	other.Addr = contact.Addr // Gossip may know of a move.

	a.m.others[contact] = other
	ms.index.addPeer(a.m, other.ID)
	ms.countPartners()
	return ms.evidence.of(other.ID)
}

func (a app) Parted(other *ledger.Member) {
	ms := a.m.owner
	delete(a.m.others, ms.book.Get(other.ID))
	ms.forgetPeer(a.m, other.ID)
	ms.countPartners()
}

// forgetPeer undoes what Met did for the peer as a whole.
func (ms *Memberships) forgetPeer(m *membership, peer host.ID) {
	ms.index.removePeer(m, peer)
	ms.book.Unpin(peer)
}

// countPartners tells the host how many peers this one works with.
func (ms *Memberships) countPartners() {
	count := 0
	for _, m := range ms.index.active {
		if !m.Closed() {
			count += len(m.others)
		}
	}
	ms.host.SetPartners(count)
}

func (a app) Watch(other *ledger.Member, watched bool) {
	if watched {
		a.m.owner.book.Watch(other.ID)
	} else {
		a.m.owner.book.Unwatch(other.ID)
	}
}

func (a app) HoldingOn(holding bool) {
	shared := a.m.owner.shared
	if !holding {
		shared.Log.Info("enough of the other peers answer again", "federation", a.m.listing.Name)
		return
	}
	shared.Log.Warn("too few of the other peers answer, so this one holds on",
		"federation", a.m.listing.Name,
		"waiting_for", describe(a.m.waits()),
		"for_at_most", shared.Outage,
		"hint", "if their hosts are dead, `meshrti evict --force` carries on without them")
}

func (a app) Welcome(newcomer *ledger.Member) { a.m.sendAdmitted(newcomer) }

func (a app) Removed(other *ledger.Member) {
	contact := a.m.owner.book.Get(other.ID)
	a.m.sendAbout(contact, kindRemoved, other.Number)
}

// Offload keeps slow work from under the lock, so that the peer goes on answering.
func (a app) Offload(work func() (finish func())) {
	ms := a.m.owner
	ms.loop.Go(func() {
		finish := work()

		ms.loop.Lock()
		defer ms.loop.Unlock()
		if ms.loop.Closed() || a.m.Closed() {
			return
		}
		ms.activate(a.m)
		finish()
		a.m.Ledger.Prepared()

		ms.Reconcile()
		ms.loop.WakeCallers()
		ms.loop.NoteCall()
	})
}
