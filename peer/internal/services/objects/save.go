package objects

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// SaveShared writes the reserved names and the shared objects.
func (p *Part) SaveShared(w *wire.Buffer) { p.snapshot(w) }

// LoadShared drops every object, and reads what SaveShared wrote.
func (p *Part) LoadShared(r *wire.Reader) {
	p.byClass = nil
	clear(p.shared)
	p.stopped()
	clear(p.reserved)
	if p.roster.Self() != nil {
		p.started()
	}
	p.restore(r)
}

// SaveLocal writes this federate's view of every object. With nothing in flight, none is overtaken or stale.
func (p *Part) SaveLocal(w *wire.Buffer) {
	w.Len(len(p.usable))
	for _, name := range slices.Sorted(maps.Keys(p.usable)) {
		w.Text(name)
	}
	for _, f := range p.roster.Federates() {
		t := p.tally(f.Handle)
		w.Uint(uint64(t.serial))
		w.Uint(t.changes)
	}
	p.Each(Root, func(o *Object) {
		o.Descriptor.Encode(w)
		w.Bool(p.byName[o.GivenName] == o)
		o.saveView(w)
	})
}

func (o *Object) saveView(w *wire.Buffer) {
	w.Uint(uint64(o.Known))
	w.Bool(o.Told)
	w.Bool(o.Deleted)
	w.Bool(o.removed)
	w.Uint(uint64(o.deleter))
	w.Uint(uint64(o.LastStamp))
	wire.PutList(w, o.inScope)
	w.Len(len(o.scopes))
	for _, s := range o.scopes {
		w.Uint(uint64(s.attribute))
		w.Uint(s.levels)
	}
	w.Len(len(o.Terms))
	for i := range o.Terms {
		o.Terms[i].save(w)
	}
}

func (t *Terms) save(w *wire.Buffer) {
	w.Uint(uint64(t.Attribute))
	w.Byte(byte(t.Order))
	w.Byte(byte(t.Transportation))
	w.Bool(t.regional)
	w.Len(len(t.Regions))
	for _, region := range t.Regions {
		w.Uint(uint64(region.Handle))
	}
	told := slices.DeleteFunc(slices.Clone(t.told), func(v overlap) bool { return v.federate.Left })
	w.Len(len(told))
	for _, v := range told {
		w.Uint(uint64(v.federate.Handle))
		w.Uint(v.levels)
	}
}

// LoadLocal reads what SaveLocal wrote, after LoadShared and the regions. No listener hears of it.
func (p *Part) LoadLocal(r *wire.Reader) {
	for range r.Count() {
		p.usable[r.Text()] = true
	}
	for _, f := range p.roster.Federates() {
		*p.tally(f.Handle) = tally{uint32(r.Uint()), r.Uint()}
	}
	// The shared objects are filed again, since the order of arrival is that of callbacks.
	p.byClass = nil
	p.latest = nil
	names := map[string]*Object{}
	for r.More() {
		d := p.DecodeDescriptor(r)
		if !r.OK() {
			return
		}
		o := p.Find(d.Handle)
		if o == nil {
			o = &Object{Descriptor: d}
		}
		agreed := o.Agreed()
		o.Holdings = d.Holdings
		p.agree(o, agreed)
		p.file(o)
		if r.Bool() {
			names[o.GivenName] = o
		}
		p.loadView(r, o)
	}
	p.byName = names
}

func (p *Part) loadView(r *wire.Reader, o *Object) {
	o.Known, o.Told, o.Deleted, o.removed = omt.ObjectClassHandle(r.Uint()), r.Bool(), r.Bool(), r.Bool()
	o.deleter, o.LastStamp, o.inScope = hla.FederateHandle(r.Uint()), lbts.Bound(r.Uint()), wire.List[omt.AttributeHandle](r)
	for range r.Count() {
		o.setScope(omt.AttributeHandle(r.Uint()), r.Uint())
	}
	for range r.Count() {
		t := p.loadTerms(r)
		*o.EnsureTerms(t.Attribute) = t
		for _, region := range t.Regions {
			p.use(region, o)
		}
	}
}

func (p *Part) loadTerms(r *wire.Reader) Terms {
	t := Terms{Attribute: omt.AttributeHandle(r.Uint()), Order: omt.Order(r.Byte()), Transportation: omt.Transportation(r.Byte()), regional: r.Bool()}
	for _, h := range wire.List[hla.RegionHandle](r) {
		// A deleted object's region may have been deleted too.
		if region, err := p.regions.Get(h); err == nil {
			t.Regions = append(t.Regions, region)
		}
	}
	slices.SortFunc(t.Regions, byHandle)
	for range r.Count() {
		v := overlap{p.roster.ByHandle(hla.FederateHandle(r.Uint())), r.Uint()}
		t.told = append(t.told, v)
		if v.federate == nil {
			r.Fail()
		}
	}
	return t
}

// SaveDeleted writes an object that this federate has deleted and may yet Revive, and the terms that it had.
func SaveDeleted(w *wire.Buffer, o *Object, terms []Terms) {
	o.Encode(w)
	w.Len(len(terms))
	for _, t := range terms {
		t.told = nil // a revival tells the subscribers afresh
		t.save(w)
	}
}

// LoadDeleted reads what SaveDeleted wrote.
func (p *Part) LoadDeleted(r *wire.Reader) (o *Object, terms []Terms) {
	d := p.DecodeDescriptor(r)
	o = p.Find(d.Handle)
	if o == nil {
		o = &Object{Descriptor: d, Deleted: true, removed: true, unfiled: true}
	}
	for range r.Count() {
		terms = append(terms, p.loadTerms(r))
	}
	return o, terms
}
