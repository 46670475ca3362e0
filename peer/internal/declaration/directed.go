package declaration

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
)

// DirectedTopic returns the topic of an interaction class that is directed at objects of a class.
func DirectedTopic(class omt.ObjectClassHandle, interaction omt.InteractionClassHandle) Topic {
	return Topic{Directed, uint32(class), uint32(interaction)}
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
