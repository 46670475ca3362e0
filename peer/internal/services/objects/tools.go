package objects

import (
	"math"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// This file has what the recorder must be told of objects, what a replay needs to stand in for their owners,
// and what a search goes through.

// EachExisting shows, in order of handle, the objects that federates have registered and not deleted. It begins at first, and
// looks at no more than most entries of the table. It returns the handle to go on from, or 0 if it has come to the end.
func (p *Part) EachExisting(first hla.ObjectInstanceHandle, most int, visit func(*Object)) (next hla.ObjectInstanceHandle) {
	seen := 0
	for handle, o := range p.byHandle.Between(first, math.MaxUint64) {
		if seen == most {
			return handle
		}
		seen++
		isLeftOut := o.Deleted || o.removed || p.isManagement(o.Class)
		if !isLeftOut {
			visit(o)
		}
	}
	return 0
}

// IsRegional reports whether the owner of an attribute has said that it sends it in regions, or may.
func (o *Object) IsRegional(a omt.AttributeHandle) bool { return o.levels(a) != everywhere }

// RegionalPlaces returns this federate's attributes of an object that have update regions, grouped by those regions.
func (p *Part) RegionalPlaces(o *Object) (places []Association) {
	for i := range o.Terms {
		t := &o.Terms[i]
		if len(t.Regions) == 0 || !p.owns(o, t.Attribute) {
			continue
		}
		at := slices.IndexFunc(places, func(place Association) bool { return slices.Equal(place.Regions, t.Regions) })
		if at < 0 {
			at = len(places)
			places = append(places, Association{Regions: t.Regions})
		}
		places[at].Attributes = append(places[at].Attributes, t.Attribute)
	}
	return places
}

// InDefaultRegion returns this federate's attributes of an object that could have update regions, and have none.
func (p *Part) InDefaultRegion(o *Object) (attributes []omt.AttributeHandle) {
	for _, h := range o.Holdings {
		a := h.Attribute
		if p.isInDefaultRegion(o, a) && p.hasDimensions(o, a) && !p.IsUndecided(o, a) {
			attributes = append(attributes, a)
		}
	}
	return attributes
}

// RegisterOwning is Register for an object of which this federate owns only some published attributes, which are sorted.
func (p *Part) RegisterOwning(
	class *omt.ObjectClass, name string, associations []Association, owned []omt.AttributeHandle,
) (*Object, error) {
	return p.register(class, name, associations, p.ownHoldings(owned))
}

// Learn makes an object known to this federate with no subscription and no callback. It returns nil if there is no such object.
// The name is looked for if the handle is 0.
func (p *Part) Learn(handle hla.ObjectInstanceHandle, name string) *Object {
	o := p.Find(handle)
	if handle == 0 {
		o = p.byName.Get(name)
	}
	if o == nil || o.Deleted {
		return nil
	}
	o.Known = o.Class
	o.Told = true
	return o
}

// SendLastStamp tells the others the latest time of any message about an object. If this federate is a tool and then
// deletes the object in receive order, the removal waits for those messages, however far a receiver is behind.
func (p *Part) SendLastStamp(handle hla.ObjectInstanceHandle, t lbts.Time) {
	p.outbox.Send(p.roster.Others(), bus.RecordLastStamp, func(w *wire.Buffer) {
		w.Uint(uint64(handle))
		w.Fixed(uint64(t))
	})
}

func (p *Part) onLastStamp(_ *bus.Federate, r *wire.Reader) {
	handle := hla.ObjectInstanceHandle(r.Uint())
	t := lbts.Time(r.Fixed())
	if t < 0 || t > p.fom.Scale().Final() {
		r.Fail()
	}
	o := p.Find(handle)
	if r.OK() && o != nil {
		o.RaiseLastStamp(t)
	}
}
