package lifecycle

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

const announceEvery = time.Second

// announce has a steward tell outsiders of its execution, in case they hold another of that name. Idle executions take turns.
func (ms *Memberships) announce() {
	ms.activate(ms.index.nextToAnnounce())
	for _, m := range ms.index.active {
		// An execution that may be about to end must make no other give way.
		if m.Ledger.Running() && m.isSteward() && m.Ledger.InTouch() {
			ms.announceToOutsiders(m)
		}
	}
}

func (ms *Memberships) announceToOutsiders(m *membership) {
	for _, contact := range ms.book.All() {
		if contact.Live() && m.others[contact] == nil {
			ms.book.Challenge(contact)
			ms.directory.Announce(contact, m.announcement())
		}
	}
}

func (m *membership) announcement() directory.Announcement {
	return directory.Announcement{Listing: m.listing, Joins: m.Federation.Joins()}
}

// Announced deals with a steward that takes this peer for an outsider, though it holds an execution of that name.
func (ms *Memberships) Announced(held directory.Listing, theirs directory.Announcement, from *contacts.Contact) {
	m := ms.byID(held.ID)
	if theirs.ID == held.ID {
		// This peer may have been removed while it was away, and the steward may be one that it has never met.
		m.sendAbout(from, kindInquire, m.Ledger.Self.Number)
		return
	}
	m.Namesakes.Meet(m.announcement(), theirs, from.Addr, m.isSteward())
}
