package bus

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// Federate is a joined federate. Package federation fills it in and keeps its Directive. Other parts only read it.
type Federate struct {
	Handle     hla.FederateHandle
	Name, Type string
	// Directive is the resign action that is taken for it if it is lost.
	Directive hla.ResignAction
	Member    *ledger.Member
	Slot      members.Slot
	// Since is the ledger's position after it joined. It tells apart federates that have had the same slot.
	Since uint64
	// Left is set once it has resigned or was lost.
	Left bool

	changes changes
	// greetingHolds counts the parts that have yet to finish greeting it.
	greetingHolds int
}

// IsTool reports whether f is a tool such as the recorder, which is no part of a save.
func (f *Federate) IsTool() bool { return f.Type == bystander.ToolType }

// Rank returns the key that orders f's messages among those of equal time.
func (f *Federate) Rank() lbts.Rank { return lbts.Rank{Name: f.Name, Number: uint64(f.Handle)} }

// Wait describes a wait for f.
func (f *Federate) Wait(kind hla.WaitKind, label string) hla.Wait {
	return hla.Wait{Kind: kind, Federate: f.Handle, Name: f.Name, Label: label}
}

// Roster is the federates that have joined, as of the latest entry that this member has applied.
type Roster struct {
	federates []*Federate
	bySlot    [members.Max]*Federate
	self      *Federate
	others    members.Set
	tools     members.Set
}

// Self returns this peer's federate, or nil if it has not joined.
func (r *Roster) Self() *Federate { return r.self }

// Federates returns all federates in order of joining. The caller must not change the slice.
func (r *Roster) Federates() []*Federate { return r.federates }

// Others returns the federates of other peers.
func (r *Roster) Others() members.Set { return r.others }

// Tools returns those of the Others that are tools.
func (r *Roster) Tools() members.Set { return r.tools }

// At returns the federate at a slot, or nil.
func (r *Roster) At(slot members.Slot) *Federate { return r.bySlot[slot] }

// ByHandle returns a joined federate, or nil.
func (r *Roster) ByHandle(h hla.FederateHandle) *Federate {
	return r.find(func(f *Federate) bool { return f.Handle == h })
}

// ByName returns a joined federate, or nil.
func (r *Roster) ByName(name string) *Federate {
	return r.find(func(f *Federate) bool { return f.Name == name })
}

func (r *Roster) find(match func(*Federate) bool) *Federate {
	i := slices.IndexFunc(r.federates, match)
	if i < 0 {
		return nil
	}
	return r.federates[i]
}

// SaveSet writes a set of federates by handle, since slots do not outlast the execution.
func (r *Roster) SaveSet(w *wire.Buffer, set members.Set) {
	var handles []hla.FederateHandle
	for _, f := range r.federates {
		if set.Has(f.Slot) {
			handles = append(handles, f.Handle)
		}
	}
	wire.PutList(w, handles)
}

// LoadSet reads what SaveSet wrote. The reader fails if one of the federates has not joined.
func (r *Roster) LoadSet(in *wire.Reader) members.Set {
	var set members.Set
	handles := wire.List[hla.FederateHandle](in)
	for _, h := range handles {
		f := r.ByHandle(h)
		if f == nil {
			in.Fail()
			continue
		}
		set = set.With(f.Slot)
	}
	return set
}

func (r *Roster) add(f *Federate) {
	r.federates = append(r.federates, f)
	r.bySlot[f.Slot] = f
}

// addOther adds the federate of another peer.
func (r *Roster) addOther(f *Federate) {
	r.add(f)
	r.others = r.others.With(f.Slot)
	if f.IsTool() {
		r.tools = r.tools.With(f.Slot)
	}
}

// remove makes a new list of federates, since a caller may be going through the old one.
func (r *Roster) remove(f *Federate) {
	r.federates = slices.DeleteFunc(slices.Clone(r.federates), func(other *Federate) bool { return other == f })
	r.bySlot[f.Slot] = nil
	r.others = r.others.Without(f.Slot)
	r.tools = r.tools.Without(f.Slot)
}

// sortByHandle makes a new list, as remove does.
func (r *Roster) sortByHandle() {
	r.federates = slices.Clone(r.federates)
	slices.SortFunc(r.federates, func(f, g *Federate) int { return cmp.Compare(f.Handle, g.Handle) })
}
