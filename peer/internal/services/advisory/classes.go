package advisory

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// classDemand is what the advice on classes is worked out from, so that a declaration costs only what it concerns.
type classDemand struct {
	// wanted holds the attributes that this federate publishes and another wants. It is kept only while the switch is on.
	wanted paged.Pairs[omt.ObjectClassHandle, omt.AttributeHandle, struct{}]
	// The advice on these classes, or on all, is to be worked out again.
	staleAttributes   map[omt.ObjectClassHandle][]omt.AttributeHandle
	staleInteractions []omt.InteractionClassHandle
	allStale          bool
}

func (p *Part) markClassStale(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	c := &p.classes
	if c.staleAttributes == nil {
		c.staleAttributes = map[omt.ObjectClassHandle][]omt.AttributeHandle{}
	}
	c.staleAttributes[class] = append(c.staleAttributes[class], attributes...)
}

// markClassesStale has the advice on some attributes worked out again, at a class and at its subclasses.
func (p *Part) markClassesStale(class *omt.ObjectClass, attributes []omt.AttributeHandle) {
	if !p.switches.ObjectClassRelevanceAdvisory {
		return
	}
	if len(p.declarations.Publication(class.Handle).Attributes) > 0 {
		p.markClassStale(class.Handle, attributes)
	}
	for _, child := range class.Children {
		p.markClassesStale(child, attributes)
	}
}

// markInteractionsStale has the advice on a class and on its subclasses worked out again.
func (p *Part) markInteractionsStale(class *omt.InteractionClass) {
	if !p.switches.InteractionRelevanceAdvisory {
		return
	}
	p.classes.staleInteractions = append(p.classes.staleInteractions, class.Handle)
	for _, child := range class.Children {
		p.markInteractionsStale(child)
	}
}

// adviseClasses works out the advice on the stale classes.
func (p *Part) adviseClasses() {
	c := &p.classes
	if c.allStale {
		*c = classDemand{}
		root := p.fom.Model().InteractionClasses[0]
		p.markInteractionsStale(root)
		p.markPublishedStale()
	}
	if len(c.staleAttributes) > 0 && p.switches.ObjectClassRelevanceAdvisory {
		for _, class := range slices.Sorted(maps.Keys(c.staleAttributes)) {
			p.adviseRegistration(class, c.staleAttributes[class])
		}
	}
	if len(c.staleInteractions) > 0 && p.switches.InteractionRelevanceAdvisory {
		slices.Sort(c.staleInteractions)
		for _, class := range c.staleInteractions {
			p.adviseInteractions(class)
		}
	}
	c.staleAttributes = nil
	c.staleInteractions = nil
}

func (p *Part) markPublishedStale() {
	if !p.switches.ObjectClassRelevanceAdvisory {
		return
	}
	for _, class := range p.fom.Model().ObjectClasses {
		published := p.declarations.Publication(class.Handle).Attributes
		if len(published) > 0 {
			p.markClassStale(class.Handle, published)
		}
	}
}

func (p *Part) publishesInteraction(class omt.InteractionClassHandle) bool {
	return p.declarations.InteractionTerms(p.fom.Model().InteractionClasses[class-1]).Published
}

// isWanted reports whether another federate subscribes actively to a topic.
func (p *Part) isWanted(topic declaration.Topic) bool {
	return !p.declarations.Audience(topic).Active.Empty()
}

func (p *Part) adviseRegistration(class omt.ObjectClassHandle, stale []omt.AttributeHandle) {
	for _, a := range stale {
		if p.declarations.Publishes(class, a) && p.isWanted(declaration.AttributeTopic(class, a)) {
			p.classes.wanted.Set(class, a, struct{}{})
		} else {
			p.classes.wanted.Delete(class, a)
		}
	}
	wanted := len(p.classes.wanted.Row(class)) > 0
	if wanted != p.registering[class] {
		p.registering[class] = wanted
		p.advisers.registration.Advise(p.queue, class, changeTo(wanted))
	}
}

func (p *Part) adviseInteractions(class omt.InteractionClassHandle) {
	wanted := p.publishesInteraction(class) && p.isWanted(declaration.InteractionTopic(class))
	if wanted != p.interacting[class] {
		p.interacting[class] = wanted
		p.advisers.interactions.Advise(p.queue, class, changeTo(wanted))
	}
}

// changeTo returns the change of the advice on a class, which names no attribute.
func changeTo(wanted bool) []delivery.Change[bool] {
	return []delivery.Change[bool]{{From: !wanted, To: wanted}}
}

func tellRegistration(class omt.ObjectClassHandle, _ []omt.AttributeHandle, wanted bool) delivery.Notice {
	return func(c *hla.Callbacks) {
		tell(class, wanted, c.StartRegistrationForObjectClass, c.StopRegistrationForObjectClass)
	}
}

func tellInteractions(class omt.InteractionClassHandle, _ []omt.AttributeHandle, wanted bool) delivery.Notice {
	return func(c *hla.Callbacks) { tell(class, wanted, c.TurnInteractionsOn, c.TurnInteractionsOff) }
}

func tell[H omt.ObjectClassHandle | omt.InteractionClassHandle](class H, wanted bool, start, stop func(H)) {
	if wanted && start != nil {
		start(class)
	} else if !wanted && stop != nil {
		stop(class)
	}
}
