package advisory

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// adviseOfScope tells this federate what a subscription of its own has brought into scope, or taken out.
func (p *Part) adviseOfScope(f *bus.Federate, kind declaration.Kind, class uint32, memberList []uint32) {
	if f != p.roster.Self() || kind != declaration.Attribute || !p.switches.AttributeScopeAdvisory {
		return
	}
	attributes := declaration.Attributes(memberList)
	p.objects.Each(omt.ObjectClassHandle(class), func(o *objects.Object) { p.objects.ReconsiderSome(o, attributes) })
}
