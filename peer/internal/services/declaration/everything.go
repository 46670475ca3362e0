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

	noMember := []uint32{0}
	for _, class := range slices.Backward(model.InteractionClasses) {
		if !class.Management {
			p.Subscribe(Interaction, uint32(class.Handle), noMember, nil, passive)
		}
	}
}

// followModel subscribes to what a joiner has added to the model. It runs before the joiner is greeted,
// so the joiner can send nothing that this federate would miss.
func (p *Part) followModel(joiner *bus.Federate) {
	if p.followed == nil || p.roster.Self() == nil {
		return
	}
	// A tool joins anew in a restore, and has then lost its subscriptions.
	rejoined := joiner == p.roster.Self()
	if rejoined || p.followed != p.fom.Model() {
		p.SubscribeToEverything()
	}
}
