package declaration

import (
	"cmp"
	"math"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Unlimited is the rate of a subscription that wants every update.
const Unlimited = math.MaxFloat64

func (t Terms) limit() float64 { return cmp.Or(t.Rate, Unlimited) }

// rates is the highest rate of some subscriptions, and of the active ones among them. It is 0 where there are none.
type rates struct{ all, active float64 }

func (r rates) with(terms Terms) rates {
	r.all = max(r.all, terms.limit())
	if !terms.Passive {
		r.active = max(r.active, terms.limit())
	}
	return r
}

func (i *Interest) areaRates() (r rates) {
	for terms := range i.areaTerms {
		r = r.with(terms)
	}
	return r
}

// rate returns the highest rate of the subscriptions.
func (i *Interest) rate() float64 {
	r := i.areaRates()
	if i.Plain {
		r = r.with(i.Terms)
	}
	return r.all
}

// demand returns the highest rate of the active subscriptions that overlap a shape whatever their regions.
// Those are the plain one and, if the shape is the default region, the ones in areas.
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

// demand returns the rate at which exactly one topic is actively subscribed to in the area, or 0.
func (a *Area) demand(topic Topic) float64 {
	terms, subscribed := a.termsOf(topic)
	if !subscribed || terms.Passive {
		return 0
	}
	return terms.limit()
}

// OwnRate returns the most updates per second that this federate wants of exactly one topic, or 0 if it wants none.
func (p *Part) OwnRate(topic Topic) float64 {
	interest := p.own.interests.get(topic)
	if interest == nil {
		return 0
	}
	return interest.rate()
}

// Demand returns the most updates per second that another federate actively wants of a topic
// within a shape, or 0 if none does. An empty shape is the default region.
func (p *Part) Demand(topic Topic, shape ddm.Region) (rate float64) {
	audience := p.Audience(topic)
	for slot := range audience.Active.All() {
		for _, t := range audience.Lineage {
			interest := p.Interest(slot, t)
			if interest != nil {
				rate = max(rate, interest.demand(shape))
			}
		}
	}

	areasMayRaiseIt := len(shape) > 0 && rate < Unlimited && audience.Active.Meets(audience.Regional)
	if !areasMayRaiseIt {
		return rate
	}
	for _, area := range p.OtherAreas(shape) {
		for _, t := range audience.Lineage {
			rate = max(rate, area.demand(t))
		}
	}
	return rate
}

// DemandOf is Demand for one federate, and for exactly one topic.
func (p *Part) DemandOf(f *bus.Federate, topic Topic, shape ddm.Region) float64 {
	interest := p.Interest(f.Slot, topic)
	if interest == nil {
		return 0
	}
	rate := interest.demand(shape)
	if interest.ActiveAreas == 0 {
		return rate
	}
	for _, area := range p.OtherAreas(shape) {
		if area.Federate == f {
			rate = max(rate, area.demand(topic))
		}
	}
	return rate
}
