package declaration

import (
	"cmp"
	"math"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/internal/bus"
)

// Unlimited is the rate of a subscription that wants every update.
const Unlimited = math.MaxFloat64

func (t Terms) rate() float64 { return cmp.Or(t.Rate, Unlimited) }

// rate returns the highest rate of the subscriptions to exactly one topic, or 0 if there is none.
func (t *table) rate(topic Topic) (rate float64) {
	i := t.interests[topic]
	switch {
	case i == nil:
		return 0
	case i.Areas > i.slowAreas:
		return Unlimited
	case i.Plain:
		rate = i.rate()
	}
	if i.slowAreas > 0 {
		for _, area := range t.areas {
			rate = max(rate, area.Topics[topic].Rate)
		}
	}
	return rate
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
			if i != nil && i.Plain && !i.Passive {
				rate = max(rate, i.rate())
			}
			if i != nil && i.ActiveAreas > 0 && len(shape) == 0 {
				rate = max(rate, p.tables[slot].rate(t))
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
	if i.Plain && !i.Passive {
		rate = i.rate()
	}
	for _, area := range p.tables[f.Slot].areas {
		if terms, subscribed := area.Topics[topic]; subscribed && !terms.Passive && (len(shape) == 0 || shape.Overlaps(area.Shape)) {
			rate = max(rate, terms.rate())
		}
	}
	return rate
}
