package declaration

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
)

// Publication is what this federate publishes of one object class.
type Publication struct {
	// Attributes is sorted. It changes in place, as Directed does.
	Attributes []omt.AttributeHandle
	// PrivilegeRefused says that the privilege to delete was unpublished by name.
	PrivilegeRefused bool
	// Directed is the interaction classes that are directed at its objects, sorted.
	Directed []omt.InteractionClassHandle
}

// InteractionTerms is how this federate sends one interaction class.
type InteractionTerms struct {
	Published      bool
	Order          omt.Order
	Transportation omt.Transportation
}

// publications are indexed by class handle. They are never sent to others.
type publications struct {
	objects      []Publication
	interactions []InteractionTerms
	// directed counts the object classes that each interaction class is published for.
	directed map[omt.InteractionClassHandle]int
}

// Publication returns what is published of a defined class.
func (p *Part) Publication(class omt.ObjectClassHandle) *Publication {
	p.publications.objects = grown(p.publications.objects, uint32(class))
	return &p.publications.objects[class]
}

// Publishes reports whether an attribute is published at a class.
func (p *Part) Publishes(class omt.ObjectClassHandle, attribute omt.AttributeHandle) bool {
	return sorted.Has(p.Publication(class).Attributes, attribute)
}

// Publish adds attributes, and with them the privilege to delete unless that was refused. It returns those that are new.
func (p *Part) Publish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) (added []omt.AttributeHandle) {
	if len(attributes) == 0 {
		return nil
	}
	publication := p.Publication(class)
	if slices.Contains(attributes, omt.PrivilegeToDelete) {
		publication.PrivilegeRefused = false
	}
	if !publication.PrivilegeRefused {
		attributes = append(slices.Clip(attributes), omt.PrivilegeToDelete)
	}
	added = sorted.Missing(publication.Attributes, attributes)
	publication.Attributes = sorted.Add(publication.Attributes, added)
	p.listeners.Publications.PublicationChanged(Attribute, uint32(class), Members(added))
	return added
}

// Unpublish takes attributes away.
func (p *Part) Unpublish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	publication := p.Publication(class)
	publication.Attributes = sorted.Remove(publication.Attributes, attributes)
	if len(publication.Attributes) == 0 {
		publication.PrivilegeRefused = false
	} else if slices.Contains(attributes, omt.PrivilegeToDelete) {
		publication.PrivilegeRefused = true
	}
	p.listeners.Publications.PublicationChanged(Attribute, uint32(class), Members(attributes))
}

// InteractionTerms returns how a defined class is sent. The result must only be read, and lasts until the next call.
func (p *Part) InteractionTerms(class *omt.InteractionClass) *InteractionTerms {
	if int(class.Handle) >= len(p.publications.interactions) {
		p.publications.interactions = grown(p.publications.interactions, uint32(class.Handle))
	}
	terms := &p.publications.interactions[class.Handle]
	if terms.Order == 0 { // The class is asked about for the first time.
		terms.Order = class.Order
		terms.Transportation = class.Transportation
	}
	return terms
}

// SetInteractionOrder changes the order in which this federate sends a class.
func (p *Part) SetInteractionOrder(class *omt.InteractionClass, order omt.Order) {
	p.InteractionTerms(class).Order = order
}

// SetInteractionTransportation changes how this federate sends a class.
func (p *Part) SetInteractionTransportation(class *omt.InteractionClass, transportation omt.Transportation) {
	p.InteractionTerms(class).Transportation = transportation
}

// PublishInteraction starts or stops the publication of a class.
func (p *Part) PublishInteraction(class *omt.InteractionClass, published bool) {
	p.InteractionTerms(class).Published = published
	p.listeners.Publications.PublicationChanged(Interaction, uint32(class.Handle), nil)
}

// PublishDirected starts or stops the publication of interactions that are directed at objects of a class.
func (p *Part) PublishDirected(class omt.ObjectClassHandle, interactions []omt.InteractionClassHandle, published bool) {
	publication := p.Publication(class)
	set := slices.Sorted(slices.Values(interactions))
	for _, h := range slices.Compact(set) {
		was := sorted.Has(publication.Directed, h)
		if published && !was {
			p.publications.directed[h]++
		} else if was && !published {
			p.publications.directed[h]--
		}
	}
	if published {
		publication.Directed = sorted.Add(publication.Directed, interactions)
	} else {
		publication.Directed = sorted.Remove(publication.Directed, interactions)
	}
}

// PublishesDirected reports whether an interaction is published for a class or one above it.
func (p *Part) PublishesDirected(class *omt.ObjectClass, interaction omt.InteractionClassHandle) bool {
	for ; class != nil; class = class.Parent {
		if sorted.Has(p.Publication(class.Handle).Directed, interaction) {
			return true
		}
	}
	return false
}

// Sends reports whether an interaction class is published, directed or not.
func (p *Part) Sends(class *omt.InteractionClass) bool {
	return p.InteractionTerms(class).Published || p.publications.directed[class.Handle] > 0
}
