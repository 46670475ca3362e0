package objects

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// WriteScopes writes which of this federate's attributes of o another federate subscribes to, and at which classes in scope.
func (p *Part) WriteScopes(w *wire.Buffer, o *Object, f *bus.Federate) {
	for _, a := range o.Holdings.Of(p.roster.Self().Handle) {
		if p.IsUndecided(o, a) {
			continue
		}
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
		levels := everywhere
		if t := o.FindTerms(a); t != nil && len(t.Regions) > 0 {
			levels = 0
			for _, area := range p.declarations.OtherAreas(regions.Union(t.Regions, &p.rescoping.shape)) {
				if area.Federate == f {
					levels |= audience.Levels(area)
				}
			}
		}
		if levels != 0 && audience.Regional.Has(f.Slot) {
			w.Uint(uint64(a))
			w.Uint(levels)
		}
	}
}

// DiscoverBy discovers an object if the scopes that WriteScopes wrote call for that. They have come
// by way of a third federate, so they are not kept: the owner's own word follows in its proper order.
func (p *Part) DiscoverBy(o *Object, r *wire.Reader) {
	if o.Known != 0 {
		return
	}
	kept := slices.Clone(o.scopes)
	advised := p.switches.AttributeScopeAdvisory
	for r.More() {
		o.setScope(omt.AttributeHandle(r.Uint()), r.Uint())
	}
	p.switches.AttributeScopeAdvisory = false
	if r.OK() {
		p.Reconsider(o)
	}
	o.scopes = kept
	p.switches.AttributeScopeAdvisory = advised
}
