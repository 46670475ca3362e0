package objects

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// When an attribute changes hands, nobody but the acquirer knows which regions it will have. So the others
// assume no new overlap until the acquirer has stated the attribute's scope. It does so as soon as the
// attribute has a region or is updated, and at the latest when its acquisition notification returns.

// notification is the acquisition notification that is running.
type notification struct {
	object *Object
	// attributes are those that can have regions and have not been updated. They are sorted.
	attributes []omt.AttributeHandle
}

func (p *Part) hasDimensions(o *Object, a omt.AttributeHandle) bool {
	return regions.HasDimensions(p.fom.Model().ObjectClasses[o.Class-1], p.fom.Model().Attributes[a-1])
}

// awaitNewOwner sets the scope that holds until a new owner speaks. For a known object the former
// owner's word stands, so that a subscriber near both owners' regions is advised of no change.
func (p *Part) awaitNewOwner(o *Object, a omt.AttributeHandle, former hla.FederateHandle) {
	wordStands := o.Known != 0 && former != 0 && former != p.roster.Self().Handle
	if !wordStands && p.hasDimensions(o, a) {
		o.setScope(a, 0)
	}
}

// BeginNotification says that the notification for some assumed attributes, which are sorted, is about to run.
func (p *Part) BeginNotification(o *Object, attributes []omt.AttributeHandle) {
	p.EndNotification() // The last one may have panicked.
	attributes = slices.DeleteFunc(slices.Clone(attributes), func(a omt.AttributeHandle) bool { return !p.hasDimensions(o, a) })
	if len(attributes) > 0 {
		p.notification = notification{o, attributes}
		p.markStale(o)
	}
}

// EndNotification puts the attributes that were given no region in the default one.
func (p *Part) EndNotification() {
	o := p.notification.object
	if o == nil {
		return
	}
	p.rescopeGathered()
	unstated := o.stale || len(p.undecided(o)) > 0
	p.notification = notification{}
	if unstated {
		p.restate(o)
		p.scheduler.RequestReconcile()
	}
}

// IsUndecided reports whether an attribute has no region, but may yet get one in its notification.
func (p *Part) IsUndecided(o *Object, a omt.AttributeHandle) bool {
	if o != p.notification.object {
		return false
	}
	_, notified := slices.BinarySearch(p.notification.attributes, a)
	t := o.FindTerms(a)
	return notified && (t == nil || len(t.Regions) == 0)
}

func (p *Part) undecided(o *Object) (attributes []omt.AttributeHandle) {
	for _, a := range p.notification.attributes {
		if p.IsUndecided(o, a) {
			attributes = append(attributes, a)
		}
	}
	return attributes
}

// Decide puts an undecided attribute in the default region, since it is about to be updated there.
func (p *Part) Decide(o *Object, a omt.AttributeHandle) {
	if o == p.notification.object {
		p.decide(o, a)
	}
}

func (p *Part) decide(o *Object, a omt.AttributeHandle) {
	if p.IsUndecided(o, a) {
		p.notification.attributes = slices.DeleteFunc(p.notification.attributes, func(other omt.AttributeHandle) bool { return other == a })
		p.restate(o)
	}
}

// changingHands returns the attributes that are this federate's in the ledger, and whose scope is yet to be stated.
func (p *Part) changingHands(o *Object) []omt.AttributeHandle {
	attributes := p.undecided(o)
	for _, h := range o.withheld {
		if p.hasDimensions(o, h.Attribute) {
			attributes = append(attributes, h.Attribute)
		}
	}
	return attributes
}
