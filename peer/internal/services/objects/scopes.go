package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// merging says whether changes for a congested subscriber may wait, and merge with later ones.
type merging bool

const (
	mayMerge merging = true
	// sendAll is for the backlog. If its slices were held back, they would pile up and one call would have to send them all.
	sendAll merging = false
)

// sendChanges sends each subscriber its changes in one record.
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
	const usualSize = 40
	w := p.outbox.Begin(link.Data, to, bus.RecordScope, usualSize)
	w.Uint(uint64(o.Handle))
	for _, c := range changes {
		c.encode(w)
	}
	p.outbox.End()
	p.listeners.Scopes.ScopesSent(o, to)
}

// sendScopes tells federates the scope of each of this federate's attributes of an object. Those that overlap none share a record.
func (p *Part) sendScopes(to members.Set, o *Object) {
	var overlappers members.Set
	for _, t := range o.Terms {
		overlappers = overlappers.Union(slotsOf(t.told))
	}
	p.outbox.Send(to.Minus(overlappers), bus.RecordScope, func(w *wire.Buffer) { p.writeToldScopes(w, o, nil) })
	for slot := range to.Common(overlappers).All() {
		f := p.roster.At(slot)
		p.outbox.Send(members.Of(slot), bus.RecordScope, func(w *wire.Buffer) { p.writeToldScopes(w, o, f) })
	}
	p.listeners.Scopes.ScopesSent(o, to)
}

// writeToldScopes writes a scope record for a federate or, given nil, for any that overlaps nothing.
func (p *Part) writeToldScopes(w *wire.Buffer, o *Object, f *bus.Federate) {
	w.Uint(uint64(o.Handle))
	for _, h := range o.Holdings {
		a := h.Attribute
		hasScope := p.isSelf(h.Owner) && p.hasDimensions(o, a) && !p.IsUndecided(o, a)
		if !hasScope {
			continue
		}
		levels := everywhere
		t := o.FindTerms(a)
		if t != nil {
			levels = levelsOf(t.told, t.regional, f)
		}
		scope{a, levels}.encode(w)
	}
}

func (p *Part) onScope(from *bus.Federate, r *wire.Reader) {
	h := hla.ObjectInstanceHandle(r.Uint())
	o := p.Find(h)
	if o == nil {
		return
	}
	for r.More() {
		s := decodeScope(r)
		// What a former owner states no longer counts.
		if r.OK() && o.Holdings.Owner(s.attribute) == from.Handle {
			o.setScope(s.attribute, s.levels)
		}
	}
	p.Reconsider(o)
}
