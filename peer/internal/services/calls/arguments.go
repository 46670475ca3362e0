package calls

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// An object's last address and inputs are with their owner. One that gives an attribute up, or
// resigns, first hands its value over to the ledger, where the next owner finds it.

// argumentValues holds addresses and inputs, by object and by place in class.arguments.
type argumentValues = paged.Pairs[hla.ObjectInstanceHandle, uint32, []byte]

func writeArguments(w *wire.Buffer, values *argumentValues) {
	w.Len(values.Len())
	for object, row := range values.Rows() {
		for _, cell := range row {
			w.Uint(uint64(object))
			w.Uint(uint64(cell.Member))
			w.Bytes(cell.Value)
		}
	}
}

// readArguments shows each value that writeArguments wrote. Take may keep the data, which is never nil.
func readArguments(r *wire.Reader, take func(object hla.ObjectInstanceHandle, index uint32, data []byte)) {
	for range r.Count() {
		object := hla.ObjectInstanceHandle(r.Uint())
		index := uint32(r.Uint())
		data := append([]byte{}, r.Bytes()...)
		take(object, index, data)
	}
}

// instance returns what is kept of an object that this federate updates. A new one starts with what was handed over.
func (p *Part) instance(o *objects.Object) *instance {
	i := p.instances.Get(o.Handle)
	if i == nil {
		i = &instance{object: o.Handle, arguments: make([][]byte, len(p.classes[o.Class].arguments))}
		for index := range i.arguments {
			i.arguments[index] = p.handedOver.Get(o.Handle, uint32(index))
		}
		p.instances.Set(o.Handle, i)
	}
	return i
}

// OwnerChanged hands over the value of an address or an input that this federate has given up.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle) {
	i := p.instances.Get(o.Handle)
	if i == nil || former != p.roster.Self().Handle {
		return
	}
	index := p.classes[o.Class].index(a)
	if index < 0 || i.arguments[index] == nil {
		return
	}
	var values argumentValues
	values.Set(o.Handle, uint32(index), i.arguments[index])
	p.entries.Propose(entryHandOver, func(w *wire.Buffer) { writeArguments(w, &values) })
}

func (p *Part) onHandOver(_ *bus.Federate, r *wire.Reader) error {
	p.takeOver(r)
	return nil
}

// takeOver reads values that a former owner has handed over.
func (p *Part) takeOver(r *wire.Reader) {
	readArguments(r, func(object hla.ObjectInstanceHandle, index uint32, data []byte) {
		p.handedOver.Set(object, index, data)
		p.remember(object, index, data)
	})
}

// remember sets an argument of an object, if this federate updates that.
func (p *Part) remember(object hla.ObjectInstanceHandle, index uint32, data []byte) {
	i := p.instances.Get(object)
	if i != nil && uint(index) < uint(len(i.arguments)) {
		i.arguments[index] = data
	}
}

// remembered returns the values that this federate has and that keep accepts.
func (p *Part) remembered(keep func(*objects.Object, omt.AttributeHandle) bool) *argumentValues {
	v := new(argumentValues)
	for h, i := range p.instances.All() {
		o := p.objects.Find(h)
		for index, data := range i.arguments {
			if o != nil && data != nil && keep(o, p.classes[o.Class].arguments[index].Handle) {
				v.Set(h, uint32(index), data)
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
	for object := range p.handedOver.Rows() {
		if p.Concerns(object) {
			p.instance(p.objects.Find(object))
		}
	}
	values := p.remembered(func(o *objects.Object, a omt.AttributeHandle) bool {
		deleted := action.Deletes() && o.Holdings.Owner(omt.PrivilegeToDelete) == f.Handle
		return o.Holdings.Owner(a) == f.Handle && !deleted
	})
	writeArguments(w, values)
}

// ObjectOrphaned drops the values of earlier owners, which the one that has left may have replaced.
// If that one resigned, the values that it hands over follow.
func (p *Part) ObjectOrphaned(o *objects.Object, attributes []omt.AttributeHandle) {
	if !p.hasClasses() || p.classes[o.Class] == nil {
		return
	}
	for _, attribute := range attributes {
		index := p.classes[o.Class].index(attribute)
		if index >= 0 {
			p.handedOver.Delete(o.Handle, uint32(index))
			p.remember(o.Handle, uint32(index), nil)
		}
	}
}

// ObjectForgotten drops the values of an object that the ledger no longer has.
func (p *Part) ObjectForgotten(o *objects.Object) { p.handedOver.DeleteRow(o.Handle) }

// SaveShared writes what a save keeps for all federates. Offers are not saved: they belong to running programs.
func (p *Part) SaveShared(w *wire.Buffer) {
	writeRun(w, p.run)
	writeArguments(w, &p.handedOver)
}

// LoadShared reads what SaveShared wrote. LoadStates may then replace the run.
func (p *Part) LoadShared(r *wire.Reader) {
	saved := readRun(r)
	if saved.Number != 0 || p.run.Number == 0 {
		p.run = saved
	}
	p.handedOver.Clear()
	readArguments(r, p.handedOver.Set)
}

// SaveLocal writes this federate's last addresses and inputs. No call is open during a save.
func (p *Part) SaveLocal(w *wire.Buffer) {
	all := p.remembered(func(*objects.Object, omt.AttributeHandle) bool { return true })
	writeArguments(w, all)
}

// LoadLocal reads what SaveLocal wrote, once the objects are loaded.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.instances.Clear()
	clear(p.kept)
	readArguments(r, func(object hla.ObjectInstanceHandle, index uint32, data []byte) {
		if p.Concerns(object) {
			p.instance(p.objects.Find(object))
			p.remember(object, index, data)
		}
	})
}
