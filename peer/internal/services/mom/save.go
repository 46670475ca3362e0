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
func (p *Part) NoteSave(s saves.Save) { p.lastSaveName, p.lastSaveTime = s.Label, EncodeTime(s.At) }

func (p *Part) snapshot(w *wire.Buffer) {
	w.Text(p.lastSaveName)
	w.Bytes(p.lastSaveTime)
}

func (p *Part) restore(r *wire.Reader) {
	p.lastSaveName, p.lastSaveTime = r.Text(), bytes.Clone(r.Bytes())
}

// SaveLocal writes this federate's report period and counts.
func (p *Part) SaveLocal(w *wire.Buffer) {
	for _, n := range []uint64{uint64(p.period), p.registered, p.discovered, p.invocations} {
		w.Uint(n)
	}
	p.in.Traffic.Encode(w)
	p.in.Objects.Each(objects.Root, func(o *objects.Object) {
		if o.Updated || o.Reflected {
			w.Uint(uint64(o.Handle))
			w.Bool(o.Updated)
			w.Bool(o.Reflected)
		}
	})
}

// LoadLocal reads what SaveLocal wrote, after the objects. Subscribers are then sent every value afresh.
func (p *Part) LoadLocal(r *wire.Reader) {
	orders := p.orderQueue
	p.started()
	p.orderQueue, p.filed = orders, p.in.Objects.Find(p.federation.handle) != nil
	p.newcomers = p.roster.Others().With(p.roster.Self().Slot)
	p.pending = true
	p.period, p.registered, p.discovered, p.invocations = time.Duration(r.Uint()), r.Uint(), r.Uint(), r.Uint()
	for p.in.Traffic.Decode(r); r.More(); {
		if o, updated, reflected := p.in.Objects.Find(hla.ObjectInstanceHandle(r.Uint())), r.Bool(), r.Bool(); o != nil {
			o.Updated = updated
			o.Reflected = reflected
		}
	}
}
