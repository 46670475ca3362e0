package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/declaration"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/regions"
)

// Update regions stay with their owner, so that a moving object costs only those near it.
// The owner tells each subscriber when its overlap with one of them changes.

// association is the objects that are updated in one region. It may list some that no longer are.
type association struct {
	region  *regions.Region
	objects []*Object
	uses    int
	room    [1]*Object
}

// overlap is what one subscriber has been told of one attribute. See scope.
type overlap struct {
	federate *bus.Federate
	levels   uint64
}

type scopeChange struct {
	slot members.Slot
	scope
}

// rescoping is the objects whose overlaps are to be worked out again, and room for that.
type rescoping struct {
	stale    []*Object
	found    []*association
	finds    map[*association]int
	shape    ddm.Region
	overlaps []overlap
	changes  []scopeChange
}

// Associate adds update regions to attributes that this federate owns.
func (p *Part) Associate(o *Object, with Association) {
	for _, a := range with.Attributes {
		for _, r := range with.Regions {
			if t := o.EnsureTerms(a); !slices.Contains(t.Regions, r) {
				t.Regions = append(t.Regions, r)
				p.use(r, o)
			}
		}
	}
	p.markStale(o)
}

func (p *Part) use(r *regions.Region, o *Object) {
	a := p.associations[r.Handle]
	if a == nil {
		a = &association{region: r}
		a.objects, r.Carries, p.associations[r.Handle] = a.room[:0], func() { p.regionMoved(a) }, a
		p.updateIndex.Set(a, r.Shape)
	}
	a.uses++
	r.Uses++
	if len(a.objects) > 2*a.uses+8 {
		seen := map[*Object]bool{}
		a.objects = slices.DeleteFunc(a.objects, func(o *Object) bool {
			needless := seen[o] || !slices.ContainsFunc(o.Terms, func(t Terms) bool { return slices.Contains(t.Regions, r) })
			seen[o] = true
			return needless
		})
	}
	if n := len(a.objects); n == 0 || a.objects[n-1] != o {
		a.objects = append(a.objects, o)
	}
}

// Unassociate takes update regions away. An attribute left with none is sent in the default region.
func (p *Part) Unassociate(o *Object, from Association) {
	for _, a := range from.Attributes {
		if t := o.FindTerms(a); t != nil {
			t.Regions = slices.DeleteFunc(t.Regions, func(r *regions.Region) bool { return slices.Contains(from.Regions, r) && p.unuse(r) })
		}
	}
	p.markStale(o)
}

func (p *Part) unuse(r *regions.Region) bool {
	a := p.associations[r.Handle]
	r.Uses--
	if a.uses--; a.uses == 0 {
		r.Carries = nil
		delete(p.associations, r.Handle)
		p.updateIndex.Delete(a)
	}
	return true
}

func (p *Part) dropTerms(o *Object, a omt.AttributeHandle) {
	if t := o.FindTerms(a); t != nil {
		for _, r := range t.Regions {
			p.unuse(r)
		}
		o.Terms = slices.DeleteFunc(o.Terms, func(t Terms) bool { return t.Attribute == a })
	}
}

func (p *Part) markStale(o *Object) {
	if !o.stale && len(o.Terms) > 0 {
		o.stale, p.rescoping.stale, p.bus.Dirty = true, append(p.rescoping.stale, o), true
	}
}

func (p *Part) regionMoved(a *association) {
	p.updateIndex.Set(a, a.region.Shape)
	for _, o := range a.objects {
		p.markStale(o)
	}
}

// areaChanged passes over the regions that overlap both shapes, as most do after a small move.
func (p *Part) areaChanged(before, after ddm.Region) {
	s := &p.rescoping
	s.found = p.updateIndex.Overlapping(after, p.updateIndex.Overlapping(before, s.found[:0]))
	if s.finds == nil {
		s.finds = map[*association]int{}
	}
	for _, a := range s.found {
		s.finds[a]++
	}
	for _, a := range s.found {
		if s.finds[a] == 1 {
			for _, o := range a.objects {
				p.markStale(o)
			}
		}
	}
	for _, a := range s.found {
		delete(s.finds, a)
	}
}

// Overlappers returns the federates whose areas overlap the update regions of an attribute,
// if it has any and that is known without a search.
func (o *Object) Overlappers(a omt.AttributeHandle) (slots members.Set, known bool) {
	t := o.FindTerms(a)
	if t == nil || !t.regional || o.stale {
		return slots, false
	}
	for _, v := range t.told {
		if !v.federate.Left {
			slots = slots.With(v.federate.Slot)
		}
	}
	return slots, true
}

func (p *Part) rescope() {
	s := &p.rescoping
	for _, o := range s.stale {
		o.stale, s.changes = false, s.changes[:0]
		var areas []*declaration.Area
		for i := range o.Terms {
			t := &o.Terms[i]
			if len(t.Regions) == 0 {
				areas = nil
			} else if i == 0 || !slices.Equal(t.Regions, o.Terms[i-1].Regions) {
				areas = p.declarations.OtherAreas(regions.Union(t.Regions, &s.shape))
			}
			p.compareOverlaps(o, t, areas)
		}
		p.sendScopes(o)
		for _, hear := range p.Rescoped {
			hear(o)
		}
	}
	clear(s.stale)
	s.stale = s.stale[:0]
}

// compareOverlaps notes what each subscriber must be told of one attribute, given the areas that its regions overlap.
func (p *Part) compareOverlaps(o *Object, t *Terms, areas []*declaration.Area) {
	s := &p.rescoping
	audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, t.Attribute))
	now := s.overlaps[:0]
	var concerned members.Set
	for _, area := range areas {
		if levels := audience.Levels(area); levels != 0 && concerned.Has(area.Federate.Slot) {
			now[slices.IndexFunc(now, func(v overlap) bool { return v.federate == area.Federate })].levels |= levels
		} else if levels != 0 {
			now, concerned = append(now, overlap{area.Federate, levels}), concerned.With(area.Federate.Slot)
		}
	}
	regional := len(t.Regions) > 0
	for _, v := range t.told {
		concerned = concerned.With(v.federate.Slot)
	}
	if regional != t.regional {
		concerned = p.bus.Others
	}
	for slot := range concerned.Common(p.bus.Others).All() {
		f := p.bus.At(slot)
		if levels := levelsOf(now, regional, f); levels != levelsOf(t.told, t.regional, f) {
			s.changes = append(s.changes, scopeChange{slot, scope{t.Attribute, levels}})
		}
	}
	t.told, t.regional, s.overlaps = append(t.told[:0], now...), regional, now
}

func levelsOf(overlaps []overlap, regional bool, f *bus.Federate) uint64 {
	if !regional {
		return everywhere
	}
	for _, v := range overlaps {
		if v.federate == f {
			return v.levels
		}
	}
	return 0
}

func (p *Part) sendScopes(o *Object) {
	changes := p.rescoping.changes
	slices.SortStableFunc(changes, func(a, b scopeChange) int { return cmp.Compare(a.slot, b.slot) })
	for len(changes) > 0 {
		const usual = 40
		slot := changes[0].slot
		w := p.bus.Begin(link.Data, members.Of(slot), bus.RecordScope, usual)
		w.Uint(uint64(o.Handle))
		for ; len(changes) > 0 && changes[0].slot == slot; changes = changes[1:] {
			w.Uint(uint64(changes[0].attribute))
			w.Uint(changes[0].levels)
		}
		p.bus.End()
	}
}

// restoreTerms gives a revived object the terms that it had, less the regions deleted since.
func (p *Part) restoreTerms(o *Object, terms []Terms) {
	for _, t := range terms {
		if o.Holdings.Owner(t.Attribute) != p.bus.Self.Handle {
			continue
		}
		kept := slices.DeleteFunc(t.Regions, func(r *regions.Region) bool {
			_, err := p.regions.Get(r.Handle)
			return err != nil
		})
		t.Regions, t.told, t.regional = nil, nil, false
		*o.EnsureTerms(t.Attribute) = t
		p.Associate(o, Association{[]omt.AttributeHandle{t.Attribute}, kept})
	}
}
