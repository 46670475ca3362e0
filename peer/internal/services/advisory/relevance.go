package advisory

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// demand is an attribute and the highest rate at which it is wanted. A rate of 0 means not at all.
type demand struct {
	attribute omt.AttributeHandle
	rate      float64
}

// advisers queue the callbacks of each kind of advice.
type advisers struct {
	registration delivery.Adviser[omt.ObjectClassHandle, bool]
	interactions delivery.Adviser[omt.InteractionClassHandle, bool]
	updates      delivery.Adviser[*objects.Object, float64]
}

func (p *Part) newAdvisers() (a advisers) {
	a.registration.Tell, a.interactions.Tell, a.updates.Tell = tellRegistration, tellInteractions, p.tellUpdates
	a.updates.Prompt = true
	return a
}

// Reconsider works all advice out again. Call it when a switch has changed.
func (p *Part) Reconsider() {
	p.classes.allStale = true
	p.scheduler.RequestReconcile()
	if p.switches.AttributeRelevanceAdvisory {
		p.objects.Revisit(objects.Root, p.markStale)
	}
}

func (p *Part) interestChanged(f *bus.Federate, kind declaration.Kind, class uint32, memberList []uint32) {
	switch {
	case f == p.roster.Self():
	case kind == declaration.Interaction:
		p.markInteractionsStale(p.fom.Model().InteractionClasses[class-1])
	case kind == declaration.Attribute:
		attributes := declaration.Attributes(memberList)
		p.markClassesStale(p.fom.Model().ObjectClasses[class-1], attributes)
		p.markObjectsStale(omt.ObjectClassHandle(class), attributes)
	}
}

func (p *Part) markObjectsStale(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	switch {
	case !p.switches.AttributeRelevanceAdvisory:
	case p.usesKnownClass(): // One attribute can change the class that an object will be known as.
		p.objects.Revisit(class, p.markStale)
	default:
		p.objects.Revisit(class, func(o *objects.Object) { p.markSomeStale(o, attributes...) })
	}
}

// staleness says for which attributes of an object the advice is to be worked out again.
type staleness struct {
	all  bool
	some []omt.AttributeHandle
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
		if o.Holdings.Owner(a) == p.roster.Self().Handle {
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

func (p *Part) settle() {
	p.adviseClasses()
	for _, o := range p.stale {
		s := p.staleness[o]
		delete(p.staleness, o)
		switch {
		case o.Deleted:
		case s.all:
			p.adviseUpdates(o, o.Holdings.Of(p.roster.Self().Handle))
		default:
			slices.Sort(s.some)
			p.adviseUpdates(o, s.some)
		}
	}
	p.stale = nil
}

// adviseUpdates works out the advice on some attributes, which are sorted.
func (p *Part) adviseUpdates(o *objects.Object, attributes []omt.AttributeHandle) {
	var changes []delivery.Change[float64]
	for _, a := range attributes {
		if o.Holdings.Owner(a) != p.roster.Self().Handle || p.objects.IsUndecided(o, a) {
			continue
		}
		shape := p.shape[:0]
		if t := o.FindTerms(a); t != nil && len(t.Regions) > 0 {
			shape = regions.Union(t.Regions, &p.shape)
		}
		rate := p.demandFor(o, a, shape)
		told := p.setDemand(o, a, rate)
		if rate != told {
			changes = append(changes, delivery.Change[float64]{Attribute: a, From: told, To: rate})
		}
	}
	p.advisers.updates.Advise(p.queue, o, changes)
}

// setDemand notes the rate that an attribute is wanted at, and returns the one that was noted before.
func (p *Part) setDemand(o *objects.Object, a omt.AttributeHandle, rate float64) (before float64) {
	demands := p.updating[o.Handle]
	i, found := slices.BinarySearchFunc(demands, a, func(d demand, a omt.AttributeHandle) int { return cmp.Compare(d.attribute, a) })
	if found {
		before = demands[i].rate
	}
	switch {
	case rate == before:
	case !found:
		p.updating[o.Handle] = slices.Insert(demands, i, demand{a, rate})
	case rate > 0:
		demands[i].rate = rate
	case len(demands) > 1:
		p.updating[o.Handle] = sorted.DeleteAt(demands, i)
	default:
		delete(p.updating, o.Handle)
	}
	return before
}

func (p *Part) tellUpdates(o *objects.Object, attributes []omt.AttributeHandle, rate float64) delivery.Notice {
	owned := p.stillOwned(o, attributes)
	name := RateName(p.fom.Model(), rate)
	if len(owned) == 0 {
		return nil
	}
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
	return slices.DeleteFunc(attributes, func(a omt.AttributeHandle) bool { return !o.Told || o.Holdings.Owner(a) != p.roster.Self().Handle })
}

// RateName returns the model's name for an update rate, or "" if it has none.
func RateName(m *omt.Model, hertz float64) string {
	if i := slices.IndexFunc(m.UpdateRates, func(r omt.UpdateRate) bool { return r.Hertz == hertz }); i >= 0 {
		return m.UpdateRates[i].Name
	}
	return ""
}
