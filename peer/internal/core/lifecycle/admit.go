package lifecycle

import (
	"strings"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// A redirect names up to mostNamed awaited members, in up to longestName bytes each. So it fits the smallest datagram.
const (
	mostNamed   = 3
	longestName = 80
)

// onApplication answers a peer that asks to be admitted. Only the steward can admit it.
func (m *membership) onApplication(from *contacts.Contact, applicant ledger.Applicant) {
	known := m.Ledger.ByID(applicant.ID)
	switch {
	case known != nil && known.Attempt == applicant.Attempt:
		// The answer to its application was lost. If whoever admitted it is lost too, it gets no answer and starts over.
		if m.welcomed[known.Slot] == known && !m.Ledger.CutOff(known) {
			m.sendAdmitted(known)
		}
		return
	case known != nil:
		// The peer has given up one of its two attempts. A probe has it say which.
		m.Ledger.Observe(known, host.Event{Kind: host.Suspected})
	case m.isSteward():
		err := m.Ledger.Admit(applicant)
		if err != nil {
			m.owner.send(from, newMessage(kindFull, m.listing.ID))
			return
		}
	}
	m.sendRedirect(from)
}

// sendRedirect names the steward. From the steward itself, it tells the applicant to go on waiting.
func (m *membership) sendRedirect(to *contacts.Contact) {
	steward := m.Ledger.Steward()
	w := newMessage(kindRedirect, m.listing.ID)
	w.Fixed(uint64(steward.ID))
	w.Addr(steward.Addr)
	w.Text(shorten(m.waitFor(steward).Name))

	waits := m.waits()
	for _, wait := range waits[:min(len(waits), mostNamed)] {
		w.Text(shorten(wait.Name))
	}
	m.owner.send(to, w)
}

func shorten(name string) string {
	if len(name) <= longestName {
		return name
	}
	return strings.ToValidUTF8(name[:longestName], "") + "…"
}

func (m *membership) sendAdmitted(newcomer *ledger.Member) {
	m.welcomed[newcomer.Slot] = newcomer

	w := newMessage(kindAdmitted, m.listing.ID)
	newcomer.Encode(w)
	m.Ledger.Self.Encode(w)
	m.owner.send(m.owner.book.Get(newcomer.ID), w)
}
