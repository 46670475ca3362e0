package calls

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// An object's last address and inputs are with their owner. One that gives an attribute up, or
// resigns, first bequeaths its value to the ledger, where the next owner finds it.

// argument is the address or an input of one object, by its place in class.arguments.
type argument struct {
	object hla.ObjectInstanceHandle
	index  int
}

type argumentValues map[argument][]byte

func (v argumentValues) encode(w *wire.Buffer) {
	w.Len(len(v))
	for _, a := range slices.SortedFunc(maps.Keys(v), func(a, b argument) int {
		return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.index, b.index))
	}) {
		w.Uint(uint64(a.object))
		w.Len(a.index)
		w.Bytes(v[a])
	}
}

func readArguments(r *wire.Reader) argumentValues {
	v := argumentValues{}
	for range r.Count() {
		a := argument{hla.ObjectInstanceHandle(r.Uint()), int(r.Uint())}
		v[a] = append([]byte{}, r.Bytes()...)
	}
	return v
}

func (p *Part) instance(o *objects.Object) *instance {
	i := p.instances[o.Handle]
	if i == nil {
		i = &instance{object: o.Handle, arguments: make([][]byte, len(p.classes[o.Class].arguments))}
		for index := range i.arguments {
			i.arguments[index] = p.bequests[argument{o.Handle, index}]
		}
		p.instances[o.Handle] = i
	}
	return i
}

// OwnerChanged implements objects.OwnerListener.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle) {
	if i := p.instances[o.Handle]; i != nil && former == p.roster.Self().Handle {
		if index := p.classes[o.Class].index(a); index >= 0 && i.arguments[index] != nil {
			p.entries.Propose(entryBequeath, argumentValues{{o.Handle, index}: i.arguments[index]}.encode)
		}
	}
}

func (p *Part) inherit(r *wire.Reader) {
	for a, data := range readArguments(r) {
		p.bequests[a] = data
		p.remember(a, data)
	}
}

func (p *Part) remember(a argument, data []byte) {
	if i := p.instances[a.object]; i != nil && uint(a.index) < uint(len(i.arguments)) {
		i.arguments[a.index] = data
	}
}

// remembered returns the values that this federate has and that keep accepts.
func (p *Part) remembered(keep func(*objects.Object, omt.AttributeHandle) bool) argumentValues {
	v := argumentValues{}
	for h, i := range p.instances {
		o := p.objects.Find(h)
		for index, data := range i.arguments {
			if o != nil && data != nil && keep(o, p.classes[o.Class].arguments[index].Handle) {
				v[argument{h, index}] = data
			}
		}
	}
	return v
}

// report is the bequest of this federate when it resigns.
func (p *Part) report(f *bus.Federate, action hla.ResignAction, w *wire.Buffer) {
	if f != p.roster.Self() {
		return
	}
	// It passes on what it inherited too, since ObjectOrphaned drops that.
	for a := range p.bequests {
		if p.Concerns(a.object) {
			p.instance(p.objects.Find(a.object))
		}
	}
	p.remembered(func(o *objects.Object, a omt.AttributeHandle) bool {
		return o.Holdings.Owner(a) == f.Handle && (!action.Deletes() || o.Holdings.Owner(omt.PrivilegeToDelete) != f.Handle)
	}).encode(w)
}

// ObjectOrphaned implements objects.LedgerListener. It drops the values of earlier owners, which the one that has left may have replaced.
// If that one resigned, its own bequest follows.
func (p *Part) ObjectOrphaned(o *objects.Object, attributes []omt.AttributeHandle) {
	if !p.hasClasses() || p.classes[o.Class] == nil {
		return
	}
	for _, attribute := range attributes {
		a := argument{o.Handle, p.classes[o.Class].index(attribute)}
		delete(p.bequests, a)
		p.remember(a, nil)
	}
}

// ObjectForgotten implements objects.LedgerListener.
func (p *Part) ObjectForgotten(o *objects.Object) {
	for index := range p.fom.Model().ObjectClasses[o.Class-1].Attributes {
		delete(p.bequests, argument{o.Handle, index})
	}
}

// SaveShared writes what a save keeps for all federates. Offers are not saved: they belong to running programs.
func (p *Part) SaveShared(w *wire.Buffer) {
	p.run.encode(w)
	p.bequests.encode(w)
}

// LoadShared reads what SaveShared wrote. LoadStates may then replace the run.
func (p *Part) LoadShared(r *wire.Reader) {
	saved := readRun(r)
	if saved.Number != 0 || p.run.Number == 0 {
		p.run = saved
	}
	p.bequests = readArguments(r)
}

// SaveLocal writes this federate's last addresses and inputs. No call is open during a save.
func (p *Part) SaveLocal(w *wire.Buffer) {
	p.remembered(func(*objects.Object, omt.AttributeHandle) bool { return true }).encode(w)
}

// LoadLocal reads what SaveLocal wrote, once the objects are loaded.
func (p *Part) LoadLocal(r *wire.Reader) {
	clear(p.instances)
	clear(p.kept)
	for a, data := range readArguments(r) {
		if p.Concerns(a.object) {
			p.instance(p.objects.Find(a.object))
			p.remember(a, data)
		}
	}
}
