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
// resigns, first hands its value over to the ledger, where the next owner finds it.

// argument is the address or an input of one object, by its place in class.arguments.
type argument struct {
	object hla.ObjectInstanceHandle
	index  int
}

type argumentValues map[argument][]byte

func (v argumentValues) encode(w *wire.Buffer) {
	arguments := slices.SortedFunc(maps.Keys(v), func(a, b argument) int {
		return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.index, b.index))
	})
	w.Len(len(arguments))
	for _, a := range arguments {
		w.Uint(uint64(a.object))
		w.Len(a.index)
		w.Bytes(v[a])
	}
}

func readArguments(r *wire.Reader) argumentValues {
	v := argumentValues{}
	for range r.Count() {
		var a argument
		a.object = hla.ObjectInstanceHandle(r.Uint())
		a.index = int(r.Uint())
		v[a] = append([]byte{}, r.Bytes()...)
	}
	return v
}

// instance returns what is kept of an object that this federate updates. A new one starts with what was handed over.
func (p *Part) instance(o *objects.Object) *instance {
	i := p.instances[o.Handle]
	if i == nil {
		i = &instance{object: o.Handle, arguments: make([][]byte, len(p.classes[o.Class].arguments))}
		for index := range i.arguments {
			i.arguments[index] = p.handedOver[argument{object: o.Handle, index: index}]
		}
		p.instances[o.Handle] = i
	}
	return i
}

// OwnerChanged hands over the value of an address or an input that this federate has given up.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle) {
	i := p.instances[o.Handle]
	if i == nil || former != p.roster.Self().Handle {
		return
	}
	index := p.classes[o.Class].index(a)
	if index < 0 || i.arguments[index] == nil {
		return
	}
	values := argumentValues{argument{object: o.Handle, index: index}: i.arguments[index]}
	p.entries.Propose(entryHandOver, values.encode)
}

func (p *Part) onHandOver(_ *bus.Federate, r *wire.Reader) error {
	p.takeOver(r)
	return nil
}

// takeOver reads values that a former owner has handed over.
func (p *Part) takeOver(r *wire.Reader) {
	for a, data := range readArguments(r) {
		p.handedOver[a] = data
		p.remember(a, data)
	}
}

// remember sets an argument of an object, if this federate updates that.
func (p *Part) remember(a argument, data []byte) {
	i := p.instances[a.object]
	if i != nil && uint(a.index) < uint(len(i.arguments)) {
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
				v[argument{object: h, index: index}] = data
			}
		}
	}
	return v
}

// report writes the values that this federate hands over when it resigns.
func (p *Part) report(f *bus.Federate, action hla.ResignAction, w *wire.Buffer) {
	if f != p.roster.Self() {
		return
	}
	// It passes on what was handed over to it too, since ObjectOrphaned drops that.
	for a := range p.handedOver {
		if p.Concerns(a.object) {
			p.instance(p.objects.Find(a.object))
		}
	}
	values := p.remembered(func(o *objects.Object, a omt.AttributeHandle) bool {
		deleted := action.Deletes() && o.Holdings.Owner(omt.PrivilegeToDelete) == f.Handle
		return o.Holdings.Owner(a) == f.Handle && !deleted
	})
	values.encode(w)
}

// ObjectOrphaned drops the values of earlier owners, which the one that has left may have replaced.
// If that one resigned, the values that it hands over follow.
func (p *Part) ObjectOrphaned(o *objects.Object, attributes []omt.AttributeHandle) {
	if !p.hasClasses() || p.classes[o.Class] == nil {
		return
	}
	for _, attribute := range attributes {
		a := argument{object: o.Handle, index: p.classes[o.Class].index(attribute)}
		delete(p.handedOver, a)
		p.remember(a, nil)
	}
}

// ObjectForgotten drops the values of an object that the ledger no longer has.
func (p *Part) ObjectForgotten(o *objects.Object) {
	for index := range p.fom.Model().ObjectClasses[o.Class-1].Attributes {
		delete(p.handedOver, argument{object: o.Handle, index: index})
	}
}

// SaveShared writes what a save keeps for all federates. Offers are not saved: they belong to running programs.
func (p *Part) SaveShared(w *wire.Buffer) {
	p.run.encode(w)
	p.handedOver.encode(w)
}

// LoadShared reads what SaveShared wrote. LoadStates may then replace the run.
func (p *Part) LoadShared(r *wire.Reader) {
	saved := readRun(r)
	if saved.Number != 0 || p.run.Number == 0 {
		p.run = saved
	}
	p.handedOver = readArguments(r)
}

// SaveLocal writes this federate's last addresses and inputs. No call is open during a save.
func (p *Part) SaveLocal(w *wire.Buffer) {
	all := p.remembered(func(*objects.Object, omt.AttributeHandle) bool { return true })
	all.encode(w)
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
