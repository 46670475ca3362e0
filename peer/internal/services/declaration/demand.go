package declaration

import (
	"cmp"
	"math"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Unlimited is the rate of a subscription that wants every update.
const Unlimited = math.MaxFloat64

func (t Terms) rate() float64 { return cmp.Or(t.Rate, Unlimited) }

// rates is the highest rate of some subscriptions, and of the active ones among them. It is 0 where there are none.
type rates struct{ all, active float64 }

func (r rates) with(terms Terms) rates {
	r.all = max(r.all, terms.rate())
	if !terms.Passive {
		r.active = max(r.active, terms.rate())
	}
	return r
}

func (i *Interest) areaRates() (r rates) {
	for terms := range i.areaTerms {
		r = r.with(terms)
	}
	return r
}

// rate returns the highest rate of the subscriptions to exactly one topic, or 0 if there is none.
func (t *table) rate(topic Topic) float64 {
	i := t.interests[topic]
	if i == nil {
		return 0
	}
	r := i.areaRates()
	if i.Plain {
		r = r.with(i.Terms)
	}
	return r.all
}

// demand returns the highest rate of the active subscriptions that overlap a shape whatever their
// regions: the plain one and, if the shape is the default region, those in areas.
func (i *Interest) demand(shape ddm.Region) float64 {
	var r rates
	if len(shape) == 0 && i.ActiveAreas > 0 {
		r = i.areaRates()
	}
	if i.Plain {
		r = r.with(i.Terms)
	}
	return r.active
}

// OwnRate returns the most updates per second that this federate wants of exactly one topic, or 0 if it wants none.
func (p *Part) OwnRate(topic Topic) float64 { return p.own.rate(topic) }

// Demand returns the most updates per second that another federate actively wants of a topic
// within a shape, or 0 if none does. An empty shape is the default region.
func (p *Part) Demand(topic Topic, shape ddm.Region) (rate float64) {
	audience := p.Audience(topic)
	for slot := range audience.Active.All() {
		for _, t := range audience.Lineage {
			i := p.Interest(slot, t)
			if i != nil {
				rate = max(rate, i.demand(shape))
			}
		}
	}
	if len(shape) == 0 || rate == Unlimited || !audience.Active.Meets(audience.Regional) {
		return rate
	}
	for _, area := range p.OtherAreas(shape) {
		for _, t := range audience.Lineage {
			if terms, subscribed := area.Topics[t]; subscribed && !terms.Passive {
				rate = max(rate, terms.rate())
			}
		}
	}
	return rate
}

// DemandOf is Demand for one federate, and for exactly one topic.
func (p *Part) DemandOf(f *bus.Federate, topic Topic, shape ddm.Region) (rate float64) {
	i := p.Interest(f.Slot, topic)
	if i == nil {
		return 0
	}
	rate = i.demand(shape)
	if i.ActiveAreas == 0 {
		return rate
	}
	for _, area := range p.OtherAreas(shape) {
		terms, subscribed := area.Topics[topic]
		if area.Federate == f && subscribed && !terms.Passive {
			rate = max(rate, terms.rate())
		}
	}
	return rate
}
