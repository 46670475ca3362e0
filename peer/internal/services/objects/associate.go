package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Association is attributes and the regions that they are to be sent in.
type Association struct {
	Attributes []omt.AttributeHandle
	Regions    []*regions.Region
}

// updateRegion is a region that attributes are updated in.
type updateRegion struct {
	// objects are those that use it. The list may also have some twice, and some that no longer do.
	// It is only appended to or replaced, since the backlog may be going through it. objectRoom backs it while there is only one.
	objects    []*Object
	objectRoom [1]*Object
	// begunAt is what the backlog's count was when the backlog last began on the objects.
	begunAt uint64
	// uses counts the attributes that are updated in it.
	uses   int
	region *regions.Region
	// lastShape is a copy of the region's shape. It is kept only while there are many uses.
	lastShape ddm.Region
	item      ddm.Item[hla.RegionHandle]
}

func byHandle(a, b *regions.Region) int { return cmp.Compare(a.Handle, b.Handle) }

func (t *Terms) searchRegions(r *regions.Region) (position int, found bool) {
	return slices.BinarySearchFunc(t.Regions, r, byHandle)
}

// Associate adds update regions to attributes. If this federate does not own an attribute, they hold once it acquires it.
func (p *Part) Associate(o *Object, with Association) {
	p.associate(o, with)
	p.listeners.Places.RegionsChanged(o)
	p.markChanged(o)
}

func (p *Part) associate(o *Object, with Association) {
	for _, a := range with.Attributes {
		// Only a lenient federate names such an attribute. It stays in the default region, since the other members
		// keep no scope for it when it changes hands.
		if !p.hasDimensions(o, a) {
			continue
		}
		for _, r := range with.Regions {
			t := o.ensureRegionalTerms(a)
			i, found := t.searchRegions(r)
			if !found {
				t.Regions = slices.Insert(t.Regions, i, r)
				p.useRegion(r, o)
			}
		}
	}
}

// useRegion notes that one more attribute of an object is updated in a region.
func (p *Part) useRegion(r *regions.Region, o *Object) {
	u := p.updateRegions.Get(r.Handle)
	if u == nil {
		u = &updateRegion{region: r}
		u.objects = u.objectRoom[:0]
		u.item.Value = r.Handle
		p.updateRegions.Set(r.Handle, u)
		p.updateIndex.Set(&u.item, r.Shape)
		r.Use()
	}

	u.uses++
	u.prune()
	isLast := len(u.objects) > 0 && u.objects[len(u.objects)-1] == o
	if !isLast {
		u.objects = append(u.objects, o)
	}
}

// prune drops the objects that are listed twice or no longer use the region, once they are most of the list.
func (u *updateRegion) prune() {
	const slack = 8
	if len(u.objects) <= 2*u.uses+slack {
		return
	}
	hasRegion := func(t Terms) bool {
		_, found := t.searchRegions(u.region)
		return found
	}
	seen := map[*Object]bool{}
	var kept []*Object
	for _, o := range u.objects {
		if !seen[o] && slices.ContainsFunc(o.Terms, hasRegion) {
			seen[o] = true
			kept = append(kept, o)
		}
	}
	u.objects = kept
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
				p.releaseRegion(r)
			}
		}
	}
	p.noteDefaultRegion(o)
	p.listeners.Places.RegionsChanged(o)
	p.markChanged(o)
}

// releaseRegion undoes useRegion.
func (p *Part) releaseRegion(r *regions.Region) {
	u := p.updateRegions.Get(r.Handle)
	u.uses--
	if u.uses == 0 {
		p.updateRegions.Delete(r.Handle)
		p.updateIndex.Delete(&u.item)
		r.Release()
	}
}

func (p *Part) dropTerms(o *Object, a omt.AttributeHandle) {
	i, found := o.searchTerms(a)
	if !found {
		return
	}
	for _, r := range o.Terms[i].Regions {
		p.releaseRegion(r)
	}
	o.Terms = sorted.DeleteAt(o.Terms, i)
}

func (p *Part) dropAllTerms(o *Object) {
	for _, t := range o.Terms {
		for _, r := range t.Regions {
			p.releaseRegion(r)
		}
	}
	o.Terms = nil
}

// RegionMoved implements regions.MoveListener.
func (p *Part) RegionMoved(r *regions.Region) {
	// From this many uses on, it pays to ask first whether the move changes any overlap.
	const manyUses = 16
	u := p.updateRegions.Get(r.Handle)
	if u == nil {
		return
	}
	p.updateIndex.Set(&u.item, r.Shape)
	p.listeners.Places.RegionsMoved(u.objects)

	// A job in the backlog may be yet to search for the region, and might miss it in its new place.
	mayCompare := u.lastShape != nil && p.backlog.jobs.Len() == 0
	sameOverlaps := mayCompare && !p.declarations.OverlapsDiffer(u.lastShape, r.Shape)
	if u.uses >= manyUses {
		u.lastShape = regions.Copy(r.Shape, u.lastShape)
	} else {
		u.lastShape = nil
	}
	if sameOverlaps {
		return
	}

	u.prune()
	for _, o := range u.objects {
		p.markChanged(o)
	}
}

// restoreTerms gives a revived object the terms that it had, less the regions deleted since.
func (p *Part) restoreTerms(o *Object, terms []Terms) {
	isDeleted := func(r *regions.Region) bool {
		_, err := p.regions.Get(r.Handle)
		return err != nil
	}
	for _, t := range terms {
		restored := o.ensureTerms(t.Attribute)
		*restored = Terms{Attribute: t.Attribute, Order: t.Order, Transportation: t.Transportation}
		kept := slices.DeleteFunc(t.Regions, isDeleted)
		p.associate(o, Association{Attributes: []omt.AttributeHandle{t.Attribute}, Regions: kept})
	}
	p.noteDefaultRegion(o)
	p.listeners.Places.RegionsChanged(o)
	p.markStale(o)
}
