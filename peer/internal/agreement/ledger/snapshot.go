package ledger

import (
	"bytes"
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

func (l *Ledger) writeSnapshot(w *wire.Buffer) {
	w.Uint(l.position)
	w.Bool(l.carriesOnAlone)
	w.Len(len(l.members))
	for _, m := range l.members {
		m.Encode(w)
	}
	l.app.Snapshot(w)
}

// onSnapshot takes the members at once, so that this one answers them all while the App's state is loading.
func (l *Ledger) onSnapshot(r *wire.Reader) {
	l.position = r.Uint()
	l.link.SetPosition(l.position)
	l.carriesOnAlone = r.Bool()
	steward := l.members[0]
	l.readMembers(r, steward)
	if !r.More() || l.ByNumber(steward.Number) == nil || l.ByNumber(l.Self.Number) == nil {
		l.End(fmt.Errorf("cannot read the execution's members: %w", wire.ErrMalformed))
		return
	}
	l.knowsMembers = true
	l.watchNeighbours()

	state := r.Rest()
	isPrepared := l.app.PrepareSnapshot(state)
	if isPrepared {
		l.load(state)
	} else {
		l.unloaded = bytes.Clone(state)
	}
}

// readMembers keeps the values that stand for this member and the steward, since others already point to them.
func (l *Ledger) readMembers(r *wire.Reader, steward *Member) {
	l.members = nil
	count := r.Count()
	for range count {
		m := DecodeMember(r)
		switch {
		case !r.OK():
			return
		case m.Number == steward.Number:
			steward.role = m.role
			steward.lastRequest = m.lastRequest
			l.members = append(l.members, steward)
		case m.Number == l.Self.Number:
			l.add(l.Self, 0)
		case l.bySlot[m.Slot] != nil || m.Slot == l.Self.Slot:
			r.Fail()
		default:
			l.add(m, l.askedToEnter)
		}
	}
}

func (l *Ledger) load(state []byte) {
	r := wire.Read(state)
	err := l.app.Restore(&r)
	if err != nil {
		l.End(wire.Incompatible(fmt.Errorf("cannot read its state: %w", err)))
	}
	l.unloaded = nil
}

// Prepared says that slow work which the App started is over.
func (l *Ledger) Prepared() {
	if l.ended == nil && l.unloaded != nil {
		isPrepared := l.app.PrepareSnapshot(l.unloaded)
		if isPrepared {
			l.load(l.unloaded)
		}
	}
	l.Acknowledge()
}
