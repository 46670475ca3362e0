package exchange

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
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
		delete(p.deletions, serial)
		if retracted {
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
		serial := r.Uint()
		t := lbts.Time(r.Uint())
		o, terms := p.objects.LoadDeleted(r)
		p.timing.Reopen(serial, t, p.settler(serial, deletion{o, omt.ObjectClassHandle(r.Uint()), terms}))
	}
}

// Delete deletes an object for which this federate holds the privilege. Every federate is told, since all keep it.
func (p *Part) Delete(handle hla.ObjectInstanceHandle, options *Options) (none hla.RetractionHandle, err error) {
	o, err := p.objects.Known(handle)
	if err != nil {
		return none, err
	}
	if o.Holdings.Owner(omt.PrivilegeToDelete) != p.roster.Self().Handle {
		return none, fmt.Errorf("%w: %q", hla.ErrDeletePrivilegeNotHeld, o.Name())
	}
	if len(options.Regions) > 0 {
		return none, fmt.Errorf("%w: InRegions is for interactions; a deletion goes to all who know the object", hla.ErrInvalidRegionContext)
	}
	h, err := p.begin(uint64(handle), options)
	if err != nil {
		return none, err
	}
	p.parcelFor(o, omt.PrivilegeToDelete, h.flags&flagTime != 0 && p.timing.Regulating())
	c := &p.parcels[0]
	c.lane = link.Data
	c.regions = nil
	c.to = p.roster.Others()
	retraction, err := p.admit(h)
	if err != nil {
		return none, err
	}
	p.outbox.FlushBestEffort()
	send[omt.AttributeHandle](p, bus.RecordDeletion, h, options.Tag, nil)
	known := o.Known
	terms := slices.Clone(o.Terms)
	p.Traffic.Deleted++
	if p.Tap.On {
		tap[omt.AttributeHandle](p.Tap, observe.Deletion, uint32(o.Class), o, options, nil)
	}
	p.objects.NoteDeletion(p.roster.Self().Handle, handle)
	p.objects.Drop(o)
	settle := p.settler(retraction.Serial, deletion{o, known, terms})
	if retraction.Valid() {
		p.timing.Settlement(h.time, settle)
	} else {
		settle(false)
	}
	return retraction, nil
}
