package ownership

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// A federate may own an attribute only of an object that it knows, and only while it publishes the attribute at the known class.

func (p *Part) mayOwn(o *objects.Object, a omt.AttributeHandle) bool {
	knows := p.roster.Self() != nil && o.Known != 0 && !o.Deleted
	return knows && p.declarations.Publishes(o.Known, a)
}

// Publish publishes attributes, and tells the federate of the standing offers of them.
func (p *Part) Publish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	added := p.declarations.Publish(class, attributes)
	if p.negotiations.Len() > 0 && len(added) > 0 {
		p.eachKnownAs(class, func(o *objects.Object) { p.repeatOffers(o, added) })
	}
}

// ObjectDiscovered implements objects.DiscoveryListener.
func (p *Part) ObjectDiscovered(o *objects.Object) {
	p.repeatOffers(o, p.declarations.Publication(o.Known).Attributes)
}

// repeatOffers tells the federate of the standing offers among attributes that it has just become able to own.
func (p *Part) repeatOffers(o *objects.Object, attributes []omt.AttributeHandle) {
	if !o.Shared {
		return
	}
	for _, a := range attributes {
		n := p.negotiations.Get(o.Handle, a)
		if n.offered {
			p.draft(offered, a, noTicket, n.tag)
		}
	}
	p.queueDrafts(o)
}

func (p *Part) eachKnownAs(class omt.ObjectClassHandle, visit func(*objects.Object)) {
	p.objects.Each(class, func(o *objects.Object) {
		if o.Known == class {
			visit(o)
		}
	})
}

// Unpublish unpublishes attributes, and divests them of every object that is known as the class.
func (p *Part) Unpublish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) error {
	var err error
	p.eachKnownAs(class, func(o *objects.Object) {
		if err == nil && o.Told {
			s := Subject{object: o, attributes: attributes}
			err = p.refuseIfIntent(s, hla.ErrOwnershipAcquisitionPending, intent.hasBid)
		}
	})
	if err != nil {
		return err
	}

	p.declarations.Unpublish(class, attributes)
	p.eachKnownAs(class, func(o *objects.Object) {
		owned := slices.Clone(attributes)
		owned = slices.DeleteFunc(owned, func(a omt.AttributeHandle) bool { return !p.owns(o, a) })
		p.giveUp(entryDivest, Subject{object: o, attributes: owned})
	})
	return nil
}
