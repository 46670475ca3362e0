package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// association is the objects that are updated in one region. It may list some that no longer are.
type association struct {
	region *regions.Region
	// objects is only appended to or replaced, since the backlog may be going through it.
	objects []*Object
	uses    int
	// revisited is what the backlog's count was when it last began on the objects.
	revisited uint64
	room      [1]*Object
	// shape is a copy of the region's, which is kept while it has many uses.
	shape ddm.Region
}

func byHandle(a, b *regions.Region) int { return cmp.Compare(a.Handle, b.Handle) }

func (t *Terms) searchRegions(r *regions.Region) (int, bool) {
	return slices.BinarySearchFunc(t.Regions, r, byHandle)
}

// Associate adds update regions to attributes. Those of one that this federate does not own hold once it acquires it.
func (p *Part) Associate(o *Object, with Association) {
	p.associate(o, with)
	p.markChanged(o)
}

func (p *Part) associate(o *Object, with Association) {
	for _, a := range with.Attributes {
		for _, r := range with.Regions {
			t := o.EnsureTerms(a)
			i, found := t.searchRegions(r)
			if !found {
				t.Regions = slices.Insert(t.Regions, i, r)
				p.use(r, o)
			}
		}
	}
}

func (p *Part) use(r *regions.Region, o *Object) {
	a := p.associations[r.Handle]
	if a == nil {
		a = &association{region: r}
		a.objects = a.room[:0]
		r.OnMoved(func() { p.regionMoved(a) })
		p.associations[r.Handle] = a
		p.updateIndex.Set(a, r.Shape)
	}
	a.uses++
	r.Uses++
	a.prune()
	if n := len(a.objects); n == 0 || a.objects[n-1] != o {
		a.objects = append(a.objects, o)
	}
}

// prune drops the objects that are listed twice or no longer use the region, once they are most of the list.
func (a *association) prune() {
	if len(a.objects) <= 2*a.uses+8 {
		return
	}
	hasRegion := func(t Terms) bool {
		_, found := t.searchRegions(a.region)
		return found
	}
	seen := map[*Object]bool{}
	var kept []*Object
	for _, o := range a.objects {
		if !seen[o] && slices.ContainsFunc(o.Terms, hasRegion) {
			seen[o] = true
			kept = append(kept, o)
		}
	}
	a.objects = kept
}

// Unassociate takes update regions away. An attribute left with none is sent in the default region.
func (p *Part) Unassociate(o *Object, from Association) {
	for _, a := range from.Attributes {
		t := o.FindTerms(a)
		if t == nil {
			continue
		}
		for _, r := range from.Regions {
			i, found := t.searchRegions(r)
			if found {
				t.Regions = sorted.DeleteAt(t.Regions, i)
				p.unuse(r)
			}
		}
	}
	p.noteDefaultRegion(o)
	p.markChanged(o)
}

func (p *Part) unuse(r *regions.Region) {
	a := p.associations[r.Handle]
	r.Uses--
	a.uses--
	if a.uses == 0 {
		r.OnMoved(nil)
		delete(p.associations, r.Handle)
		p.updateIndex.Delete(a)
	}
}

func (p *Part) dropTerms(o *Object, a omt.AttributeHandle) {
	i, found := o.searchTerms(a)
	if !found {
		return
	}
	for _, r := range o.Terms[i].Regions {
		p.unuse(r)
	}
	o.Terms = sorted.DeleteAt(o.Terms, i)
}

func (p *Part) dropAllTerms(o *Object) {
	for _, t := range o.Terms {
		for _, r := range t.Regions {
			p.unuse(r)
		}
	}
	o.Terms = nil
}

func (p *Part) regionMoved(a *association) {
	// From this many uses on, it pays to ask first whether the move changes any overlap.
	const manyUses = 16
	before := a.shape
	now := a.region.Shape
	p.updateIndex.Set(a, now)
	a.shape = nil
	if a.uses >= manyUses {
		a.shape = cloneShape(now)
	}
	if before != nil && !p.declarations.OverlapsDiffer(before, now) {
		return
	}
	a.prune()
	for _, o := range a.objects {
		p.markChanged(o)
	}
}

// restoreTerms gives a revived object the terms that it had, less the regions deleted since.
func (p *Part) restoreTerms(o *Object, terms []Terms) {
	for _, t := range terms {
		kept := slices.DeleteFunc(t.Regions, func(r *regions.Region) bool {
			_, err := p.regions.Get(r.Handle)
			return err != nil
		})
		t.Regions = nil
		t.told = nil
		t.regional = false
		*o.EnsureTerms(t.Attribute) = t
		p.associate(o, Association{[]omt.AttributeHandle{t.Attribute}, kept})
	}
	p.noteDefaultRegion(o)
	p.markStale(o)
}
