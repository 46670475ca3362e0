package declaration

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Audience is who wants a topic. It lasts until subscriptions change.
type Audience struct {
	// Plain and Regional are the other federates that subscribe to it, at its class or
	// above, with the default region and in areas. Active are those of either that are not passive.
	Plain, Regional, Active members.Set
	// Universal are those of Plain with universal terms, and Slow those of either that want only some updates.
	Universal, Slow members.Set
	// Rates holds the most updates per second that each of Slow wants, in order of slot.
	Rates []float64
	// Lineage is the topic, and then the same for each superclass.
	Lineage []Topic
	// Own is this federate's interest in exactly this topic, or nil.
	Own *Interest

	// member is the topic's, and version is that of the subscriptions that it was worked out from.
	member  uint32
	version uint64
}

// Audience returns who wants a topic, whose class and member must be defined.
func (p *Part) Audience(topic Topic) *Audience {
	known := p.audiences[topic.Kind].find(topic)
	if known != nil {
		return known
	}
	return p.findAudience(topic)
}

func (p *Part) findAudience(topic Topic) *Audience {
	a := &Audience{Own: p.own.interests[topic]}
	if model := p.fom.Model(); topic.Kind == Interaction {
		for k := model.InteractionClasses[topic.Class-1]; k != nil; k = k.Parent {
			a.Lineage = append(a.Lineage, Topic{Interaction, uint32(k.Handle), 0})
		}
	} else {
		for k := model.ObjectClasses[topic.Class-1]; k != nil; k = k.Parent {
			a.Lineage = append(a.Lineage, Topic{topic.Kind, uint32(k.Handle), topic.Member})
		}
	}
	for slot := range p.roster.Others().All() {
		rate := 0.0
		for _, t := range a.Lineage {
			i := p.Interest(slot, t)
			if i == nil {
				continue
			}
			if i.Plain {
				a.Plain = a.Plain.With(slot)
			}
			if i.Areas > 0 {
				a.Regional = a.Regional.With(slot)
			}
			if i.Active() {
				a.Active = a.Active.With(slot)
			}
			if i.Plain && i.Universal {
				a.Universal = a.Universal.With(slot)
			}
			rate = max(rate, p.tables[slot].rate(t))
		}
		if rate > 0 && rate < Unlimited {
			a.Slow = a.Slow.With(slot)
			a.Rates = append(a.Rates, rate)
		}
	}
	p.audiences[topic.Kind].keep(topic, a)
	return a
}

func grown[T any](list []T, index uint32) []T {
	return append(list, make([]T, max(int(index)+1-len(list), 0))...)
}

// Interest returns how the federate at slot subscribes to exactly one topic, or nil.
func (p *Part) Interest(slot members.Slot, topic Topic) *Interest {
	if t := p.tables[slot]; t != nil {
		return t.interests[topic]
	}
	return nil
}

// NearestClass returns the class that a federate would now discover an object of a class as, or 0.
func (p *Part) NearestClass(f *bus.Federate, class *omt.ObjectClass) omt.ObjectClassHandle {
	for t := p.tables[f.Slot]; t != nil && class != nil; class = class.Parent {
		if t.classes[uint32(class.Handle)] > 0 {
			return class.Handle
		}
	}
	return 0
}

// SubscribesIn reports whether this federate subscribes to anything in one of its regions.
func (p *Part) SubscribesIn(region hla.RegionHandle) bool { return p.own.areas[region] != nil }

// OtherAreas returns the other federates' areas that overlap shape. The result lasts until the next search.
func (p *Part) OtherAreas(shape ddm.Region) []*Area {
	p.found = p.otherAreas.Overlapping(shape, p.found[:0])
	return p.found
}

// OwnAreas is OtherAreas for this federate's.
func (p *Part) OwnAreas(shape ddm.Region) []*Area {
	p.found = p.ownAreas.Overlapping(shape, p.found[:0])
	return p.found
}

// Everywhere returns who wants a message in the default region.
func (a *Audience) Everywhere() members.Set { return a.Plain.Union(a.Regional) }

// Within returns who wants a message that overlaps just the given areas.
func (a *Audience) Within(areas []*Area) members.Set {
	to := a.Plain
	for _, area := range areas {
		if !to.Has(area.Federate.Slot) && a.Levels(area) != 0 {
			to = to.With(area.Federate.Slot)
		}
	}
	return to
}

// Levels has bit i set if the topic is subscribed to in area at the class i steps up.
func (a *Audience) Levels(area *Area) (levels uint64) {
	if area.asked == a {
		return area.levels
	}
	// The last is the root, and few subscribe above the first, so this seldom goes far.
	for i, left := 0, len(area.Topics); i < len(a.Lineage) && left > 0; i++ {
		if _, subscribed := area.Topics[a.Lineage[i]]; subscribed {
			levels |= 1 << i
			left--
		}
	}
	area.asked = a
	area.levels = levels
	return levels
}

// Covers reports whether one of areas subscribes to exactly topic.
func Covers(areas []*Area, topic Topic) bool {
	for _, area := range areas {
		if _, subscribed := area.Topics[topic]; subscribed {
			return true
		}
	}
	return false
}
