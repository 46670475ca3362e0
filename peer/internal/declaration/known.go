package declaration

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/bus"
)

// NearestClass returns the class that a federate would now discover an object of a class as, or 0.
func (p *Part) NearestClass(f *bus.Federate, class *omt.ObjectClass) omt.ObjectClassHandle {
	for t := p.tables[f.Slot]; t != nil && class != nil; class = class.Parent {
		if t.classes[uint32(class.Handle)] > 0 {
			return class.Handle
		}
	}
	return 0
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
