package mom

import (
	"bytes"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/saves"
)

// NoteSave records, at every member, that a save has succeeded.
func (p *Part) NoteSave(s saves.Save) {
	p.lastSaveName = s.Label
	p.lastSaveTime = EncodeTime(s.At)
}

func (p *Part) snapshot(w *wire.Buffer) {
	w.Text(p.lastSaveName)
	w.Bytes(p.lastSaveTime)
}

func (p *Part) restore(r *wire.Reader) {
	p.lastSaveName = r.Text()
	p.lastSaveTime = bytes.Clone(r.Bytes())
}

// SaveLocal writes this federate's report period and counts.
func (p *Part) SaveLocal(w *wire.Buffer) {
	w.Uint(uint64(p.period))
	w.Uint(p.registered)
	w.Uint(p.discovered)
	w.Uint(p.invocations)
	p.in.Traffic.Encode(w)

	p.in.Objects.Each(objects.Root, func(o *objects.Object) {
		if o.WasUpdated() || o.WasReflected() {
			w.Uint(uint64(o.Handle))
			w.Bool(o.WasUpdated())
			w.Bool(o.WasReflected())
		}
	})
}

// LoadLocal reads what SaveLocal wrote, after the objects. Subscribers are then sent every value afresh.
func (p *Part) LoadLocal(r *wire.Reader) {
	orders := p.orderQueue
	p.started()
	p.orderQueue = orders
	p.hasObjects = p.in.Objects.Find(p.federation.handle) != nil
	p.newcomers = p.everyone()
	p.pending = true

	p.period = time.Duration(r.Uint())
	p.registered = r.Uint()
	p.discovered = r.Uint()
	p.invocations = r.Uint()
	p.in.Traffic.Decode(r)

	for r.More() {
		handle := hla.ObjectInstanceHandle(r.Uint())
		wasUpdated := r.Bool()
		wasReflected := r.Bool()
		object := p.in.Objects.Find(handle)
		if object != nil && wasUpdated {
			object.NoteUpdate()
		}
		if object != nil && wasReflected {
			object.NoteReflection()
		}
	}
}
