package objects

import (
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// What one federate sends about an object can overtake what another has sent about it. These two pairs of methods
// let the first pass on what the receiver would lack: the object itself, and its scopes.

// Introduce passes an object that another federate registered on to subscribers, once each.
// What this federate then sends about it is understood even if it overtakes the registration.
func (p *Part) Introduce(o *Object, to members.Set) {
	registrant := p.roster.ByHandle(o.Handle.Registrant())
	if registrant == nil || registrant == p.roster.Self() {
		return
	}
	done := p.introduced.Get(o.Handle)
	to = to.Minus(done).Without(registrant.Slot)
	if to.Empty() {
		return
	}

	p.introduced.Set(o.Handle, done.Union(to))
	p.outbox.Send(to, bus.RecordIntroduction, func(w *wire.Buffer) {
		o.Encode(w)
		for _, s := range o.scopes {
			w.Uint(uint64(s.attribute))
		}
	})
}

// onIntroduction can trust the tally, since a subscriber has had every greeting.
func (p *Part) onIntroduction(_ *bus.Federate, r *wire.Reader) {
	d := p.DecodeDescriptor(r)
	registrant := p.roster.ByHandle(d.Handle.Registrant())
	if !r.OK() || registrant == nil {
		return
	}
	if p.registrationHasCome(d.Handle) || p.overtaken[d.Handle] {
		return
	}
	o := p.findOrInsert(d)
	p.readRegional(o, registrant, r)
}

// WriteScopes writes the scopes of those of this federate's attributes of o that overlap another federate's areas.
func (p *Part) WriteScopes(w *wire.Buffer, o *Object, f *bus.Federate) {
	for _, a := range o.Holdings.Of(p.roster.Self().Handle) {
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
		if p.IsUndecided(o, a) || !audience.Regional.Has(f.Slot) {
			continue
		}
		levels := p.searchLevels(o.RegionsOf(a), audience, f)
		if levels != nowhere {
			scope{a, levels}.encode(w)
		}
	}
}

// searchLevels returns the levels at which one federate's areas overlap some update regions.
func (p *Part) searchLevels(updateRegions []*regions.Region, audience *declaration.Audience, f *bus.Federate) uint64 {
	if len(updateRegions) == 0 {
		return everywhere
	}
	levels := nowhere
	for _, area := range p.areasOverlapping(updateRegions) {
		if area.Federate == f {
			levels |= audience.Levels(area)
		}
	}
	return levels
}

// DiscoverBy discovers an object if the scopes that WriteScopes wrote call for that. They have come by way of
// a third federate, so they are neither kept nor advised of. The owner's own record follows in its proper order.
func (p *Part) DiscoverBy(o *Object, r *wire.Reader) {
	if o.Known != 0 || o.Deleted {
		return
	}
	kept := slices.Clone(o.scopes)
	for r.More() {
		s := decodeScope(r)
		o.setScope(s.attribute, s.levels)
	}
	if r.OK() {
		p.discoverIfInScope(o)
	}
	o.scopes = kept
}
