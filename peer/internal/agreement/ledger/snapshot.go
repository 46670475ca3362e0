package ledger

import (
	"bytes"
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

func (g *Ledger) snapshot(w *wire.Buffer) {
	w.Uint(g.position)
	w.Bool(g.alone)
	w.Len(len(g.members))
	for _, m := range g.members {
		m.Encode(w)
	}
	g.app.Snapshot(w)
}

// onSnapshot seats the members at once, so that this one answers them all while the App's state is loading.
func (g *Ledger) onSnapshot(r *wire.Reader) {
	g.position, g.alone = r.Uint(), r.Bool()
	g.link.Position = g.position
	steward := g.members[0]
	g.members = nil
	for range r.Count() {
		m := DecodeMember(r)
		switch {
		case !r.OK():
		case m.Number == steward.Number:
			steward.Role = m.Role
			steward.lastRequest = m.lastRequest
			g.members = append(g.members, steward)
		case m.Number == g.Self.Number:
			g.add(g.Self, 0)
		case g.bySlot[m.Slot] != nil || m.Slot == g.Self.Slot:
			r.Fail()
		default:
			g.add(m, g.appliedAt)
		}
	}
	if !r.More() || g.ByNumber(steward.Number) == nil || g.ByNumber(g.Self.Number) == nil {
		g.End(fmt.Errorf("cannot read the execution's members: %w", wire.ErrMalformed))
		return
	}
	g.seated = true
	g.watchNeighbours()
	if g.app.PrepareSnapshot(r.Rest()) {
		g.load(r.Rest())
	} else {
		g.unloaded = bytes.Clone(r.Rest())
	}
}

func (g *Ledger) load(state []byte) {
	r := wire.Read(state)
	if err := g.app.Restore(&r); err != nil {
		g.End(fmt.Errorf("cannot read the execution's state: %w", err))
	}
	g.unloaded = nil
}

// Prepared says that slow work which the App started is over.
func (g *Ledger) Prepared() {
	if g.Ended == nil && g.unloaded != nil && g.app.PrepareSnapshot(g.unloaded) {
		g.load(g.unloaded)
	}
	g.Acknowledge()
}
