package lifecycle

import (
	"slices"

	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// These are the messages by which a peer becomes a member, and learns that it has ceased to be one. They travel outside
// any link, and are not repaired. Each starts with its kind and the execution's ID. The numbers are part of the wire format.
const (
	// kindApply asks that the sender be admitted.
	kindApply = directory.FirstFree + iota
	// kindRedirect names the steward to an applicant, and the members that its admission waits for.
	kindRedirect
	// kindAdmitted gives an applicant its place as a member, and that of the steward.
	kindAdmitted
	// kindFull refuses an applicant.
	kindFull
	// kindAbsent says that a membership of the sender has ended. With an attempt of zero, it answers an application.
	kindAbsent
	// kindRemoved says that the receiver's membership has ended.
	kindRemoved
	// kindShunned says that the receiver's membership is about to end.
	kindShunned
	// kindInquire asks whether the sender's membership has ended.
	kindInquire
)

// newMessage starts a message.
func newMessage(kind byte, execution uint64) *wire.Buffer {
	w := &wire.Buffer{}
	w.Byte(kind)
	w.Fixed(execution)
	return w
}

func (ms *Memberships) send(to *contacts.Contact, message *wire.Buffer) {
	ms.book.Send(to.Addr, wire.ForDirectory, message.B)
}

// sendAbout sends a message whose only content is the number of a member.
func (m *membership) sendAbout(to *contacts.Contact, kind byte, number members.Number) {
	w := newMessage(kind, m.listing.ID)
	w.Uint(uint64(number))
	m.owner.send(to, w)
}

// sendEveryAbsence tells of each membership that this peer has had of an execution, since it cannot know which one is meant.
func (ms *Memberships) sendEveryAbsence(to *contacts.Contact, execution uint64) {
	for _, former := range ms.former {
		if former.execution == execution {
			ms.sendAbsence(to, former)
		}
	}
}

func (ms *Memberships) sendAbsence(to *contacts.Contact, former formerMembership) {
	w := newMessage(kindAbsent, former.execution)
	w.Fixed(former.attempt)
	w.Bool(slices.Contains(former.spared, to.ID))
	ms.send(to, w)
}
