package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A federate owns less than the ledger says: it stops when it divests, before the entry, and
// starts with its notification, after the entry. In between, the attribute is withheld.
// An Object's Holdings leave it out, so that a send has one thing to check.

// Agreed returns the owners as every member has them.
func (o *Object) Agreed() Holdings {
	if len(o.withheld) == 0 && !o.ownHoldings {
		return o.Holdings
	}
	all := slices.Concat(o.Holdings, o.withheld)
	slices.SortFunc(all, func(a, b Holding) int { return cmp.Compare(a.Attribute, b.Attribute) })
	return all
}

// AgreedOwner is Agreed for one attribute.
func (o *Object) AgreedOwner(a omt.AttributeHandle) hla.FederateHandle {
	return cmp.Or(o.withheld.Owner(a), o.Holdings.Owner(a))
}

func (o *Object) agreedDescriptor() Descriptor {
	return Descriptor{o.Handle, o.Class, o.GivenName, o.Agreed()}
}

// Encode writes the object's descriptor, with the agreed owners.
func (o *Object) Encode(w *wire.Buffer) {
	d := o.agreedDescriptor()
	d.Encode(w)
}

// SetOwner gives an attribute of a shared object to a federate, or to nobody, while an entry is
// applied. If that is this federate, it is withheld until Assume. Call Reconsider afterwards.
func (p *Part) SetOwner(o *Object, a omt.AttributeHandle, owner hla.FederateHandle) {
	var withheldFrom hla.FederateHandle
	if self := p.roster.Self(); self != nil && owner == self.Handle {
		withheldFrom = owner
		owner = 0
	}
	p.changeOwner(o, a, owner, withheldFrom)
}

// Withhold ends this federate's use of an attribute that it is about to give up in the ledger.
func (p *Part) Withhold(o *Object, a omt.AttributeHandle) {
	p.changeOwner(o, a, 0, p.roster.Self().Handle)
}

// Assume starts this federate's use of an attribute that the ledger has given it, and reports whether it has.
func (p *Part) Assume(o *Object, a omt.AttributeHandle) bool {
	self := o.withheld.Owner(a)
	if self != 0 {
		p.changeOwner(o, a, self, 0)
		p.noteDefaultRegion(o)
	}
	return self != 0
}

// changeOwner lets an attribute's update regions, order and transportation go with the old owner.
func (p *Part) changeOwner(o *Object, a omt.AttributeHandle, owner, withheldFrom hla.FederateHandle) {
	former := o.Holdings.Owner(a)
	o.withheld = o.withheld.set(a, withheldFrom)
	if former == owner {
		return
	}
	p.setHolding(o, a, owner)
	if self := p.roster.Self(); self != nil {
		if former == self.Handle {
			p.dropTerms(o, a)
		}
		p.awaitNewOwner(o, a, former)
	}
	for _, hear := range p.listeners.ownerChanged {
		hear(o, a, former)
	}
}

// setHolding lets objects with few attributes go on sharing their holdings. Longer ones are not copied at each change.
func (p *Part) setHolding(o *Object, a omt.AttributeHandle, owner hla.FederateHandle) {
	const longestShared = 64
	if !o.ownHoldings {
		o.Holdings = slices.Clone(o.Holdings)
	}
	o.Holdings = o.Holdings.set(a, owner)
	o.ownHoldings = len(o.Holdings) > longestShared
	if !o.ownHoldings {
		o.Holdings = p.intern(o.Holdings)
	}
}

// agree takes the owners from a descriptor. They differ from those known here
// only if a late entry shares an object again that the ledger has forgotten.
func (p *Part) agree(o *Object, agreed Holdings) {
	usable := o.Holdings
	o.Holdings = agreed
	o.ownHoldings = false
	o.withheld = nil
	if p.roster.Self() == nil {
		return
	}
	for _, h := range agreed {
		if h.Owner == p.roster.Self().Handle && usable.Owner(h.Attribute) != h.Owner {
			p.setHolding(o, h.Attribute, 0)
			o.withheld = append(o.withheld, h)
		}
	}
}
