package exchange

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/objects"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// deletion is an object that this federate has deleted, with the class that it knew it as and the terms that it sent it on.
type deletion struct {
	object *objects.Object
	known  omt.ObjectClassHandle
	terms  []objects.Terms
}

// settler returns what to do once a deletion is retracted, or can no longer be. Until then a save can find it.
func (p *Part) settler(serial uint64, d deletion) func(retracted bool) {
	if p.deletions == nil {
		p.deletions = map[uint64]deletion{}
	}
	p.deletions[serial] = d
	return func(retracted bool) {
		if delete(p.deletions, serial); retracted {
			p.objects.Revive(d.object, d.known, d.terms...)
		} else if d.object.Shared {
			p.objects.ProposeForget(d.object.Handle)
		}
	}
}

// SaveLocal writes the deletions that can still be retracted.
func (p *Part) SaveLocal(w *wire.Buffer) {
	p.timing.EachSettlement(func(serial uint64, t lbts.Time) {
		d := p.deletions[serial]
		w.Uint(serial)
		w.Uint(uint64(t))
		objects.SaveDeleted(w, d.object, d.terms)
		w.Uint(uint64(d.known))
	})
}

// LoadLocal reads what SaveLocal wrote, after the objects and the time.
func (p *Part) LoadLocal(r *wire.Reader) {
	clear(p.pacing.due)
	clear(p.deletions)
	for r.More() {
		serial, t := r.Uint(), lbts.Time(r.Uint())
		o, terms := p.objects.LoadDeleted(r)
		p.timing.Reopen(serial, t, p.settler(serial, deletion{o, omt.ObjectClassHandle(r.Uint()), terms}))
	}
}
