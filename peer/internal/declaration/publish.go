package declaration

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
)

// Publication is what this federate publishes of one object class.
type Publication struct {
	// Attributes is sorted. It is replaced, never changed.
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
}

// Publication returns what is published of a defined class.
func (p *Part) Publication(class omt.ObjectClassHandle) *Publication {
	p.publications.objects = grown(p.publications.objects, uint32(class))
	return &p.publications.objects[class]
}

// Publishes reports whether an attribute is published at a class.
func (p *Part) Publishes(class omt.ObjectClassHandle, attribute omt.AttributeHandle) bool {
	_, found := slices.BinarySearch(p.Publication(class).Attributes, attribute)
	return found
}

// Publish adds attributes, and with them the privilege to delete unless that was refused.
func (p *Part) Publish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	if len(attributes) == 0 {
		return
	}
	pub := p.Publication(class)
	all := slices.Concat(pub.Attributes, attributes)
	if pub.PrivilegeRefused = pub.PrivilegeRefused && !slices.Contains(attributes, omt.PrivilegeToDelete); !pub.PrivilegeRefused {
		all = append(all, omt.PrivilegeToDelete)
	}
	slices.Sort(all)
	pub.Attributes = slices.Compact(all)
	p.publicationChanged(Attribute, uint32(class))
}

// Unpublish takes attributes away.
func (p *Part) Unpublish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	pub := p.Publication(class)
	pub.Attributes = slices.DeleteFunc(slices.Clone(pub.Attributes), func(a omt.AttributeHandle) bool { return slices.Contains(attributes, a) })
	pub.PrivilegeRefused = len(pub.Attributes) > 0 && (pub.PrivilegeRefused || slices.Contains(attributes, omt.PrivilegeToDelete))
	p.publicationChanged(Attribute, uint32(class))
}

// InteractionTerms returns how a defined class is sent. The result lasts until the next call.
func (p *Part) InteractionTerms(class *omt.InteractionClass) *InteractionTerms {
	if int(class.Handle) >= len(p.publications.interactions) {
		p.publications.interactions = grown(p.publications.interactions, uint32(class.Handle))
	}
	terms := &p.publications.interactions[class.Handle]
	if terms.Order == 0 {
		terms.Order, terms.Transportation = class.Order, class.Transportation
	}
	return terms
}

// PublishInteraction starts or stops the publication of a class.
func (p *Part) PublishInteraction(class *omt.InteractionClass, published bool) {
	p.InteractionTerms(class).Published = published
	p.publicationChanged(Interaction, uint32(class.Handle))
}

// PublishDirected starts or stops the publication of interactions that are directed at objects of a class.
func (p *Part) PublishDirected(class omt.ObjectClassHandle, interactions []omt.InteractionClassHandle, published bool) {
	pub := p.Publication(class)
	all := slices.DeleteFunc(slices.Clone(pub.Directed), func(h omt.InteractionClassHandle) bool { return slices.Contains(interactions, h) })
	if published {
		all = append(all, interactions...)
	}
	slices.Sort(all)
	pub.Directed = slices.Compact(all)
	p.publicationChanged(Directed, uint32(class))
}

// PublishesDirected reports whether an interaction is published for a class or one above it.
func (p *Part) PublishesDirected(class *omt.ObjectClass, interaction omt.InteractionClassHandle) bool {
	for class != nil && !slices.Contains(p.Publication(class.Handle).Directed, interaction) {
		class = class.Parent
	}
	return class != nil
}

// Sends reports whether an interaction class is published, directed or not.
func (p *Part) Sends(class *omt.InteractionClass) bool {
	return p.InteractionTerms(class).Published ||
		slices.ContainsFunc(p.publications.objects, func(pub Publication) bool { return slices.Contains(pub.Directed, class.Handle) })
}

func (p *Part) publicationChanged(kind Kind, class uint32) {
	for _, hear := range p.PublicationChanged {
		hear(kind, class)
	}
}
