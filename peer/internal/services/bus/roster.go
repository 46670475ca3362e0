package bus

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Seat adds a federate that joined before this peer was a member.
func (b *Bus) Seat(f *Federate) {
	f.Slot = f.Member.Slot
	b.Federates = append(b.Federates, f)
	b.bySlot[f.Slot] = f
	if f.Member == b.Ledger.Self {
		return
	}
	b.Others = b.Others.With(f.Slot)
	if f.IsTool() {
		b.Tools = b.Tools.With(f.Slot)
	}
}

// unseat undoes Seat. It makes a new list of Federates, since a caller may be going through the old one.
func (b *Bus) unseat(f *Federate) {
	f.Left = true
	b.Federates = slices.DeleteFunc(slices.Clone(b.Federates), func(o *Federate) bool { return o == f })
	b.bySlot[f.Slot] = nil
	b.Others = b.Others.Without(f.Slot)
	b.Tools = b.Tools.Without(f.Slot)
	b.fence.lagging = b.fence.lagging.Without(f.Slot)
}

// Join adds a federate and tells the parts.
func (b *Bus) Join(f *Federate, role ledger.Role) {
	f.Member.Role, f.Since = role, b.Ledger.Position()
	b.Seat(f)
	if f.Member == b.Ledger.Self {
		b.Self = f
		b.Switches = b.Model.Switches
		b.startFence()
		b.each(func(p *Hooks) func() { return p.Started })
	}
	for _, p := range b.parts {
		if p.Joined != nil {
			p.Joined(f)
		}
	}
	if b.Self == nil || b.Self == f {
		return
	}
	for _, p := range b.parts {
		if p.Greet != nil {
			p.Greet(f)
		}
	}
	b.sendCount(members.Of(f.Slot))
	b.Send(members.Of(f.Slot), RecordGreeted, func(*wire.Buffer) {})
}

func (b *Bus) each(pick func(*Hooks) func()) {
	for i := range b.parts {
		if hook := pick(&b.parts[i]); hook != nil {
			hook()
		}
	}
}

// Stop ends this peer's time as a federate, and drops its callbacks.
func (b *Bus) Stop() {
	if b.Self != nil {
		b.each(func(p *Hooks) func() { return p.Stopped })
		b.Self = nil
		b.Queue.Clear()
	}
}

// Depart is the one way out for a federate. Its account is from Report or Merge.
func (b *Bus) Depart(f *Federate, action hla.ResignAction, lost bool, account []byte) {
	if f == b.Self {
		b.Stop()
	}
	f.Member.Role = ledger.Keeper
	b.Dirty = true
	b.unseat(f)
	report, _ := b.readReport(account)
	if report.since != f.Since { // it tells of what a restore has since replaced
		report = departureReport{}
	}
	for _, p := range b.parts {
		if p.Departed != nil {
			p.Departed(Departure{Federate: f, Action: action, Lost: lost, Account: report.sections[p.Section]})
		}
	}
}

// Renumber gives the federates the handles of a restored save. Each then counts as
// having joined at this entry, so that nothing which was sent before it is read.
func (b *Bus) Renumber(handleOf func(*Federate) hla.FederateHandle) {
	for _, f := range b.Federates {
		f.Handle, f.Since = handleOf(f), b.Ledger.Position()
	}
	b.forgetLagging()
	b.Federates = slices.SortedFunc(slices.Values(b.Federates), func(f, g *Federate) int { return cmp.Compare(f.Handle, g.Handle) })
}

// SaveSet writes a set of federates by handle, since slots do not outlast the execution.
func (b *Bus) SaveSet(w *wire.Buffer, set members.Set) {
	var handles []hla.FederateHandle
	for _, f := range b.Federates {
		if set.Has(f.Slot) {
			handles = append(handles, f.Handle)
		}
	}
	wire.PutList(w, handles)
}

// LoadSet reads what SaveSet wrote.
func (b *Bus) LoadSet(r *wire.Reader) (set members.Set) {
	for _, h := range wire.List[hla.FederateHandle](r) {
		if f := b.ByHandle(h); f != nil {
			set = set.With(f.Slot)
		} else {
			r.Fail()
		}
	}
	return set
}
