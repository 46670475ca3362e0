package bus

import (
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// IsTool reports whether f is a tool such as the recorder, which is no part of a save.
func (f *Federate) IsTool() bool { return f.Type == bystander.ToolType }

// UnseatTools takes the tools off the roster and returns them. The parts hear of no departure,
// so their state must be replaced next. If this peer is a tool, its time as a federate ends.
func (b *Bus) UnseatTools() (tools []*Federate) {
	if b.Self != nil && b.Self.IsTool() {
		b.Stop()
	}
	for _, f := range b.Federates {
		if f.IsTool() {
			b.unseat(f)
			tools = append(tools, f)
		}
	}
	return tools
}

// SeatAbsent adds a federate that has no peer, so that saved state which refers to it can be loaded.
// It is not among the Others, and must Depart within the same entry.
func (b *Bus) SeatAbsent(name string, handle hla.FederateHandle) *Federate {
	slot := members.Slot(slices.Index(b.bySlot[:], nil))
	f := &Federate{Handle: handle, Name: name, Type: bystander.ToolType, Member: &ledger.Member{Slot: slot}, Slot: slot}
	b.Federates = append(b.Federates, f)
	b.bySlot[slot] = f
	return f
}
