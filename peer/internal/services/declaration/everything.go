package declaration

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// SubscribeToEverything subscribes passively to every class but the MOM's, and does so again whenever a joiner adds to the model.
func (p *Part) SubscribeToEverything() {
	model := p.fom.Model()
	p.followed = model
	passive := Terms{Passive: true}
	// Subclasses come first, so that every object is discovered as the class that it has.
	for _, class := range slices.Backward(model.ObjectClasses) {
		if class.Management {
			continue
		}
		var attributes []omt.AttributeHandle
		for _, a := range class.Attributes {
			attributes = append(attributes, a.Handle)
		}
		p.Subscribe(Attribute, uint32(class.Handle), Members(attributes), nil, passive)
		p.Subscribe(Directed, uint32(class.Handle), Members(class.DirectedInteractions), nil, Terms{Universal: true})
	}
	for _, class := range slices.Backward(model.InteractionClasses) {
		if !class.Management {
			p.Subscribe(Interaction, uint32(class.Handle), []uint32{0}, nil, passive)
		}
	}
}

// followModel runs before a joiner is greeted, so the joiner can send nothing that this federate would miss.
// This federate is the joiner only if it is a tool in a restore.
func (p *Part) followModel(joiner *bus.Federate) {
	if p.followed != nil && p.roster.Self() != nil && (p.followed != p.fom.Model() || joiner == p.roster.Self()) {
		p.SubscribeToEverything()
	}
}
