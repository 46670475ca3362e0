package ledger

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// These are the kinds of the ledger's records, which all travel on the control lane.
const (
	// recordRequest asks the steward for an entry.
	recordRequest byte = iota + 1
	// recordAppend brings the steward's next entry.
	recordAppend
	// recordHolds tells the steward how much of the log its sender holds.
	recordHolds
	// recordCommit says that the log may be applied up to a position.
	recordCommit
	// recordSnapshot brings a new member the state.
	recordSnapshot
	// recordVote says whom its sender has cut off.
	recordVote
	// recordInstall brings a log that ends with a removal, and recordInstalled confirms it.
	recordInstall
	recordInstalled
	// recordHeartbeat is a sign of life, and renews leases.
	recordHeartbeat
)

// FirstFree is the first kind of record that is left to other packages.
const FirstFree byte = 16

// Receive handles a record whose kind is below FirstFree.
func (l *Ledger) Receive(slot members.Slot, kind byte, r *wire.Reader) {
	from := l.bySlot[slot]
	if l.ended != nil || from == nil {
		return
	}
	if !l.knowsMembers {
		if kind == recordSnapshot {
			l.onSnapshot(r)
		}
		return
	}

	switch kind {
	case recordRequest:
		l.onRequest(from, r)
	case recordAppend:
		l.onAppend(from, r)
	case recordHolds:
		l.onHolds(from, r)
	case recordCommit:
		position := r.Uint()
		l.AdvanceTo(position)
	case recordHeartbeat:
		l.onHeartbeat(from, r)
	case recordVote:
		l.onVote(from, r)
	case recordInstall:
		l.onInstall(from, r)
	case recordInstalled:
		l.onInstalled(from, r)
	case recordSnapshot:
		// This member has its state already.
	default:
		l.cannotRead("record", kind, wire.ErrUnknownKind)
	}
}

// cannotRead ends the membership, since this member would differ from the others if it carried on.
func (l *Ledger) cannotRead(what string, kind byte, cause error) {
	l.End(wire.Incompatible(fmt.Errorf("the ledger's %s of kind %d: %w", what, kind, cause)))
}

// send writes a record to each receiver apart, so that one which is silent holds up no other.
func (l *Ledger) send(to members.Set, kind byte, payloadSize int, write func(*wire.Buffer)) {
	const roomForFields = 40
	for slot := range to.Common(l.link.Present()).All() {
		w := l.link.Begin(link.Control, members.Of(slot), kind, payloadSize+roomForFields)
		write(w)
		l.link.End()
	}
}

func (l *Ledger) sendNumber(to members.Set, kind byte, number uint64) {
	l.send(to, kind, 0, func(w *wire.Buffer) { w.Uint(number) })
}

func (l *Ledger) sendBytes(to members.Set, kind byte, content []byte) {
	l.send(to, kind, len(content), func(w *wire.Buffer) { w.Raw(content) })
}
