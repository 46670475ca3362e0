package advisory

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// InterestChanged implements declaration.InterestListener.
func (p *Part) InterestChanged(f *bus.Federate, kind declaration.Kind, class uint32, memberList []uint32) {
	own := f == p.roster.Self()
	switch {
	case own && kind == declaration.Attribute:
		p.adviseOfScope(omt.ObjectClassHandle(class), declaration.Attributes(memberList))
	case !own && kind == declaration.Attribute:
		attributes := declaration.Attributes(memberList)
		p.markClassesStale(p.fom.Model().ObjectClasses[class-1], attributes)
		p.markObjectsStale(omt.ObjectClassHandle(class), attributes)
	case !own && kind == declaration.Interaction:
		p.markInteractionsStale(p.fom.Model().InteractionClasses[class-1])
	}
}

// adviseOfScope tells this federate what a subscription of its own has brought into scope, or taken out.
func (p *Part) adviseOfScope(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	if p.switches.AttributeScopeAdvisory {
		p.objects.Each(class, func(o *objects.Object) { p.objects.ReconsiderSome(o, attributes) })
	}
}

// PublicationChanged implements declaration.PublicationListener.
// The advice on a class that is no longer published ends, with no callback.
func (p *Part) PublicationChanged(kind declaration.Kind, class uint32, memberList []uint32) {
	p.scheduler.RequestReconcile()
	if kind == declaration.Interaction {
		h := omt.InteractionClassHandle(class)
		p.classes.staleInteractions = append(p.classes.staleInteractions, h)
		if !p.publishesInteraction(h) {
			delete(p.interacting, h)
			p.advisers.interactions.Withdraw(h)
		}
		return
	}

	h := omt.ObjectClassHandle(class)
	p.markClassStale(h, declaration.Attributes(memberList))
	if len(p.declarations.Publication(h).Attributes) == 0 {
		delete(p.registering, h)
		p.advisers.registration.Withdraw(h)
	}
}

// ObjectRegistered implements objects.RegistrationListener.
func (p *Part) ObjectRegistered(o *objects.Object) {
	if len(p.defaults) > 0 {
		for _, h := range o.Holdings {
			p.applyDefault(o, h.Attribute)
		}
	}
	p.markStale(o)
	p.tellKnownClass(o, p.roster.Others())
}

// ObjectDiscovered implements objects.DiscoveryListener.
func (p *Part) ObjectDiscovered(o *objects.Object) {
	p.tellKnownClass(o, p.roster.Others())
	if p.AutoProvide() {
		_ = p.requester.RequestObject(o, p.objects.InScope(o), nil) // Only a tag can be refused, and there is none.
	}
}

// ObjectRemoved implements objects.RemovalListener.
func (p *Part) ObjectRemoved(o *objects.Object) {
	p.updating.DeleteRow(o.Handle)
	p.knownAs.DeleteRow(o.Handle)
}

// OverlapsChanged implements objects.OverlapListener.
func (p *Part) OverlapsChanged(o *objects.Object) { p.markStale(o) }

// OwnerChanged implements objects.OwnerListener.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle) {
	self := p.roster.Self()
	if self == nil {
		return
	}
	if p.owns(o, a) {
		p.applyDefault(o, a)
		p.markSomeStale(o, a)
	} else if former == self.Handle {
		p.updating.Delete(o.Handle, a)
	}
}

func (p *Part) departed(d bus.Departure) {
	if p.roster.Self() != nil {
		p.Reconsider()
		p.abandonQuestions(d.Federate)
	}
}
