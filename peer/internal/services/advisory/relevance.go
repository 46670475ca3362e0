package advisory

import (
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// staleness says for which attributes of an object the advice is to be worked out again.
type staleness struct {
	all  bool
	some []omt.AttributeHandle
}

func (p *Part) owns(o *objects.Object, a omt.AttributeHandle) bool {
	return o.Holdings.Owner(a) == p.roster.Self().Handle
}

// markObjectsStale has the advice on some attributes worked out again, for the objects of a class and its subclasses.
func (p *Part) markObjectsStale(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	if !p.switches.AttributeRelevanceAdvisory {
		return
	}
	if p.usesKnownClass() {
		// One attribute can change the class that an object will be known as, and so the advice on all.
		p.objects.Revisit(class, p.markStale)
		return
	}
	p.objects.Revisit(class, func(o *objects.Object) { p.markSomeStale(o, attributes...) })
}

func (p *Part) markStale(o *objects.Object) {
	if p.switches.AttributeRelevanceAdvisory && o.Holdings.Includes(p.roster.Self().Handle) {
		p.setStaleness(o, staleness{all: true})
	}
}

func (p *Part) markSomeStale(o *objects.Object, attributes ...omt.AttributeHandle) {
	s := p.staleness[o]
	if !p.switches.AttributeRelevanceAdvisory || s.all {
		return
	}
	for _, a := range attributes {
		if p.owns(o, a) {
			s.some = append(s.some, a)
		}
	}
	if len(s.some) > 0 {
		p.setStaleness(o, s)
	}
}

func (p *Part) setStaleness(o *objects.Object, s staleness) {
	_, listed := p.staleness[o]
	if !listed {
		p.stale = append(p.stale, o)
	}
	p.staleness[o] = s
	p.scheduler.RequestReconcile()
}

// adviseObjects works out the advice on the stale objects.
func (p *Part) adviseObjects() {
	for _, o := range p.stale {
		s := p.staleness[o]
		delete(p.staleness, o)
		if o.Deleted {
			continue
		}
		if s.all {
			p.owned = o.Holdings.AppendOf(p.owned[:0], p.roster.Self().Handle)
			p.adviseUpdates(o, p.owned)
		} else {
			slices.Sort(s.some)
			p.adviseUpdates(o, s.some)
		}
	}
	clear(p.stale)
	p.stale = p.stale[:0]
}

// adviseUpdates works out the advice on some attributes, which are sorted.
func (p *Part) adviseUpdates(o *objects.Object, attributes []omt.AttributeHandle) {
	var changes []delivery.Change[float64]
	for _, a := range attributes {
		if !p.owns(o, a) || p.objects.IsUndecided(o, a) {
			continue
		}
		shape := regions.Union(o.RegionsOf(a), &p.shape)
		rate := p.demandFor(o, a, shape)
		advised := p.updating.Get(o.Handle, a)
		if rate == advised {
			continue
		}

		changes = append(changes, delivery.Change[float64]{Attribute: a, From: advised, To: rate})
		if rate > 0 {
			p.updating.Set(o.Handle, a, rate)
		} else {
			p.updating.Delete(o.Handle, a)
		}
	}
	p.advisers.updates.Advise(p.queue, o, changes)
}

// demandFor returns the most updates per second that another federate actively wants of an attribute within a shape.
func (p *Part) demandFor(o *objects.Object, a omt.AttributeHandle, shape ddm.Region) (rate float64) {
	if !p.usesKnownClass() {
		return p.declarations.Demand(declaration.AttributeTopic(o.Class, a), shape)
	}
	for slot := range p.roster.Others().All() {
		f := p.roster.At(slot)
		topic := declaration.AttributeTopic(p.knownClassAt(f, o), a)
		rate = max(rate, p.declarations.DemandOf(f, topic, shape))
	}
	return rate
}

func (p *Part) tellUpdates(o *objects.Object, attributes []omt.AttributeHandle, rate float64) delivery.Notice {
	owned := p.stillOwned(o, attributes)
	if len(owned) == 0 {
		return nil
	}
	name := RateName(p.fom.Model(), rate)
	return func(c *hla.Callbacks) {
		if rate > 0 && c.TurnUpdatesOnForObjectInstance != nil {
			c.TurnUpdatesOnForObjectInstance(o.Handle, owned, name)
		} else if rate == 0 && c.TurnUpdatesOffForObjectInstance != nil {
			c.TurnUpdatesOffForObjectInstance(o.Handle, owned)
		}
	}
}

// stillOwned keeps the attributes that this federate owns when a callback's turn has come.
func (p *Part) stillOwned(o *objects.Object, attributes []omt.AttributeHandle) []omt.AttributeHandle {
	if !o.Told {
		return nil
	}
	return slices.DeleteFunc(attributes, func(a omt.AttributeHandle) bool { return !p.owns(o, a) })
}

// RateName returns the model's name for an update rate, or "" if it has none.
func RateName(m *omt.Model, hertz float64) string {
	for _, rate := range m.UpdateRates {
		if rate.Hertz == hertz {
			return rate.Name
		}
	}
	return ""
}
