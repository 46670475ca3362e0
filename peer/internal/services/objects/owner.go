package objects

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A federate may use fewer attributes than the ledger gives it. It stops when it divests, which is before the entry, and
// starts with its notification, which is after the entry. In between, the attribute is withheld.
// An Object's Holdings leave it out, so that a send has only one thing to check.

// Agreed returns the owners as every member has them. Later changes of owner do not show in the result.
func (o *Object) Agreed() Holdings {
	if len(o.withheld) == 0 && !o.hasOwnHoldings {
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
	d := o.Descriptor
	d.Holdings = o.Agreed()
	return d
}

// Encode writes the object's descriptor, with the agreed owners.
func (o *Object) Encode(w *wire.Buffer) {
	d := o.agreedDescriptor()
	d.Encode(w)
}

// CheckOwned returns AttributeNotOwned unless this federate owns all the attributes.
func (p *Part) CheckOwned(o *Object, attributes ...omt.AttributeHandle) error {
	for _, a := range attributes {
		if !p.owns(o, a) {
			return fmt.Errorf("%w: %s of %q", hla.ErrAttributeNotOwned, p.fom.Model().Attributes[a-1].Name, o.Name())
		}
	}
	return nil
}

// SetOwner gives an attribute of a shared object to a federate, or to nobody, while an entry is applied.
// If the new owner is this federate, the attribute is withheld until Assume. Call Reconsider afterwards.
func (p *Part) SetOwner(o *Object, a omt.AttributeHandle, owner hla.FederateHandle) {
	if p.isSelf(owner) {
		p.Withhold(o, a)
		return
	}
	o.withheld = o.withheld.set(a, 0)
	p.changeOwner(o, a, owner)
}

// Withhold keeps this federate from using an attribute that is its own in the ledger.
func (p *Part) Withhold(o *Object, a omt.AttributeHandle) {
	o.withheld = o.withheld.set(a, p.roster.Self().Handle)
	p.changeOwner(o, a, 0)
}

// Assume starts this federate's use of an attribute. It reports false, and does nothing, unless the attribute is withheld.
func (p *Part) Assume(o *Object, a omt.AttributeHandle) bool {
	self := o.withheld.Owner(a)
	if self == 0 {
		return false
	}
	o.withheld = o.withheld.set(a, 0)
	p.changeOwner(o, a, self)
	p.noteDefaultRegion(o)
	return true
}

// changeOwner changes an object's Holdings. The attribute's update regions, order and transportation end with its former owner.
func (p *Part) changeOwner(o *Object, a omt.AttributeHandle, owner hla.FederateHandle) {
	former := o.Holdings.Owner(a)
	if former == owner {
		return
	}
	p.setHolding(o, a, owner)
	if p.isSelf(former) {
		p.dropTerms(o, a)
	}
	if p.isFederate() {
		p.awaitNewOwner(o, a, former)
	}
	for _, listener := range p.listeners.Owners {
		listener.OwnerChanged(o, a, former)
	}
}

// agree takes an object's owners from the ledger. An attribute that the ledger gives this federate is withheld, unless the
// federate was using it. The owners differ from those known here only if a late entry shares a forgotten object again.
func (p *Part) agree(o *Object, agreed Holdings) {
	used := o.Holdings
	o.Holdings = agreed
	o.hasOwnHoldings = false
	o.withheld = nil
	for _, h := range agreed {
		if p.isSelf(h.Owner) && used.Owner(h.Attribute) != h.Owner {
			p.setHolding(o, h.Attribute, 0)
			o.withheld = append(o.withheld, h)
		}
	}
}
