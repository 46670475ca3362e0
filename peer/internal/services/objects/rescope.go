package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Update regions stay with their owner, so that a moving object costs only those near it.
// The owner tells each subscriber when its overlap with one of them changes.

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
	shape    ddm.Region
	overlaps []overlap
	changes  []scopeChange
}

func (p *Part) owns(o *Object, a omt.AttributeHandle) bool {
	return o.Holdings.Owner(a) == p.roster.Self().Handle
}

func (p *Part) markStale(o *Object) {
	if !o.stale && len(o.Terms) > 0 {
		o.stale = true
		p.rescoping.stale = append(p.rescoping.stale, o)
		p.scheduler.RequestReconcile()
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

func (p *Part) rescopeStale() {
	s := &p.rescoping
	for _, o := range s.stale {
		o.stale = false
		p.rescope(o, mayMerge)
	}
	clear(s.stale)
	s.stale = s.stale[:0]
	p.backlog.atOnce = 0
}

// merging says whether changes for a congested subscriber may wait, and merge with later ones.
type merging bool

const (
	mayMerge merging = true
	// sendAll is for the backlog, whose slices would else pile up for one call to send.
	sendAll merging = false
)

// rescope works out an object's overlaps, and tells the subscribers for which they have changed.
func (p *Part) rescope(o *Object, m merging) {
	p.rescopeGathered()
	if o == p.notification.object {
		p.restate(o)
		return
	}
	p.sendChanges(o, p.updateOverlaps(o), m)
	p.noteRescoped(o)
}

// restate is rescope for when it is not known what the others believe.
func (p *Part) restate(o *Object) {
	p.rescopeGathered()
	p.updateOverlaps(o)
	p.sendScopes(p.roster.Others(), o)
	p.noteRescoped(o)
}

func (p *Part) noteRescoped(o *Object) {
	for _, hear := range p.listeners.rescoped {
		hear(o)
	}
}

// updateOverlaps brings the overlaps in an object's terms up to date. The changes last until the next call.
func (p *Part) updateOverlaps(o *Object) []scopeChange {
	s := &p.rescoping
	s.changes = s.changes[:0]
	p.counters.Rematched++
	var searched []*regions.Region
	var areas []*declaration.Area
	for i := range o.Terms {
		t := &o.Terms[i]
		if !p.owns(o, t.Attribute) {
			continue
		}
		if len(t.Regions) == 0 {
			areas = nil
		} else if !slices.Equal(t.Regions, searched) {
			areas = p.declarations.OtherAreas(regions.Union(t.Regions, &s.shape))
		}
		searched = t.Regions
		p.compareOverlaps(o, t, areas)
	}
	return s.changes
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
		concerned = p.roster.Others()
	}
	for slot := range concerned.Common(p.roster.Others()).All() {
		f := p.roster.At(slot)
		if levels := levelsOf(now, regional, f); levels != levelsOf(t.told, t.regional, f) {
			s.changes = append(s.changes, scopeChange{slot, scope{t.Attribute, levels}})
		}
	}
	t.told = append(t.told[:0], now...)
	t.regional = regional
	s.overlaps = now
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

func (p *Part) sendChanges(o *Object, changes []scopeChange, m merging) {
	slices.SortStableFunc(changes, func(a, b scopeChange) int { return cmp.Compare(a.slot, b.slot) })
	for len(changes) > 0 {
		slot := changes[0].slot
		count := 1
		for count < len(changes) && changes[count].slot == slot {
			count++
		}
		to := members.Of(slot)
		if m == mayMerge && !p.outbox.Congested(to).Empty() {
			p.unsentScopes.Add(to, o)
		} else {
			p.writeChanges(to, o, changes[:count])
		}
		changes = changes[count:]
	}
}

func (p *Part) writeChanges(to members.Set, o *Object, changes []scopeChange) {
	const usual = 40
	w := p.outbox.Begin(link.Data, to, bus.RecordScope, usual)
	w.Uint(uint64(o.Handle))
	for _, c := range changes {
		w.Uint(uint64(c.attribute))
		w.Uint(c.levels)
	}
	p.outbox.End()
	p.noteScopesSent(o, to)
}

func (p *Part) noteScopesSent(o *Object, to members.Set) {
	for _, hear := range p.listeners.scopesSent {
		hear(o, to)
	}
}

// sendScopes tells federates the scope of each of this federate's attributes of an object. Those that overlap none share a record.
func (p *Part) sendScopes(to members.Set, o *Object) {
	var overlappers members.Set
	for _, t := range o.Terms {
		for _, v := range t.told {
			overlappers = overlappers.With(v.federate.Slot)
		}
	}
	p.outbox.Send(to.Minus(overlappers), bus.RecordScope, func(w *wire.Buffer) { p.writeToldScopes(w, o, nil) })
	for slot := range to.Common(overlappers).All() {
		p.outbox.Send(members.Of(slot), bus.RecordScope, func(w *wire.Buffer) { p.writeToldScopes(w, o, p.roster.At(slot)) })
	}
	p.noteScopesSent(o, to)
}

// writeToldScopes writes a scope record for a federate or, given nil, for any that overlaps nothing.
func (p *Part) writeToldScopes(w *wire.Buffer, o *Object, f *bus.Federate) {
	w.Uint(uint64(o.Handle))
	for _, h := range o.Holdings {
		if h.Owner != p.roster.Self().Handle || !p.hasDimensions(o, h.Attribute) || p.IsUndecided(o, h.Attribute) {
			continue
		}
		levels := everywhere
		if t := o.FindTerms(h.Attribute); t != nil {
			levels = levelsOf(t.told, t.regional, f)
		}
		w.Uint(uint64(h.Attribute))
		w.Uint(levels)
	}
}
