package objects

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

// Receivers returns the other federates that subscribe to an attribute of an object, within its update regions.
func (p *Part) Receivers(o *Object, a omt.AttributeHandle) members.Set {
	audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
	terms := o.FindTerms(a)
	if terms == nil || len(terms.Regions) == 0 {
		return audience.Everywhere()
	}
	overlappers, known := o.Overlappers(a)
	if known {
		return audience.Plain.Union(overlappers)
	}
	return audience.Within(p.areasOverlapping(terms.Regions))
}
