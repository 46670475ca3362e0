package declaration

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Audience is who wants a topic. It lasts until subscriptions change. Other parts only read its fields.
type Audience struct {
	// Plain and Regional are the other federates that subscribe to it, at its class or above, with the default region
	// and in areas. Active are those of either that are not passive.
	Plain, Regional, Active members.Set
	// Universal are those of Plain with universal terms. Slow are those of Plain and Regional that want only some updates.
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
	// lineageRoom backs Lineage for a class near the root.
	lineageRoom [3]Topic
}

// Audience returns who wants a topic, whose class and member must be defined.
func (p *Part) Audience(topic Topic) *Audience {
	cached := p.audiences[topic.Kind].find(topic)
	if cached != nil {
		return cached
	}
	return p.computeAudience(topic)
}

func (p *Part) computeAudience(topic Topic) *Audience {
	a := &Audience{Own: p.own.interests.get(topic)}
	a.Lineage = appendLineage(a.lineageRoom[:0], p.fom.Model(), topic)
	for slot := range p.roster.Others().All() {
		rate := 0.0
		for _, t := range a.Lineage {
			interest := p.Interest(slot, t)
			if interest != nil {
				a.add(slot, interest)
				rate = max(rate, interest.rate())
			}
		}
		if rate > 0 && rate < Unlimited {
			a.Slow = a.Slow.With(slot)
			a.Rates = append(a.Rates, rate)
		}
	}
	p.audiences[topic.Kind].store(topic, a)
	return a
}

func appendLineage(lineage []Topic, model *omt.Model, topic Topic) []Topic {
	if topic.Kind == Interaction {
		for class := model.InteractionClasses[topic.Class-1]; class != nil; class = class.Parent {
			lineage = append(lineage, InteractionTopic(class.Handle))
		}
		return lineage
	}
	for class := model.ObjectClasses[topic.Class-1]; class != nil; class = class.Parent {
		topic.Class = uint32(class.Handle)
		lineage = append(lineage, topic)
	}
	return lineage
}

func (a *Audience) add(slot members.Slot, interest *Interest) {
	if interest.Plain {
		a.Plain = a.Plain.With(slot)
	}
	if interest.Areas > 0 {
		a.Regional = a.Regional.With(slot)
	}
	if interest.Active() {
		a.Active = a.Active.With(slot)
	}
	if interest.Plain && interest.Universal {
		a.Universal = a.Universal.With(slot)
	}
}

// Interest returns how the federate at slot subscribes to exactly one topic, or nil.
func (p *Part) Interest(slot members.Slot, topic Topic) *Interest {
	t := p.tables[slot]
	if t == nil {
		return nil
	}
	return t.interests.get(topic)
}

// NearestClass returns the class that a federate would now discover an object of a class as, or 0.
func (p *Part) NearestClass(f *bus.Federate, class *omt.ObjectClass) omt.ObjectClassHandle {
	t := p.tables[f.Slot]
	if t == nil {
		return 0
	}
	for ; class != nil; class = class.Parent {
		if t.hasAttributeAt(class.Handle) {
			return class.Handle
		}
	}
	return 0
}

// HasOwnAreas reports whether this federate subscribes in any region.
func (p *Part) HasOwnAreas() bool { return p.ownAreas.Len() > 0 }

// SubscribesIn reports whether this federate subscribes to anything in one of its regions.
func (p *Part) SubscribesIn(region hla.RegionHandle) bool { return p.own.areas.Has(region) }

// Subscribes reports whether this federate subscribes to exactly one topic in a region, which is 0 for the default one.
func (p *Part) Subscribes(topic Topic, region hla.RegionHandle) bool {
	if region == 0 {
		interest := p.own.interests.get(topic)
		return interest != nil && interest.Plain
	}
	area := p.own.areas.Get(region)
	return area != nil && area.has(topic)
}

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

// OverlapsDiffer reports whether another federate's area may overlap one of two shapes but not the other.
func (p *Part) OverlapsDiffer(a, b ddm.Region) bool {
	const stopAtFirst = 0
	p.found = p.otherAreas.Differing(a, b, p.found[:0], stopAtFirst)
	return len(p.found) > 0
}

// Everywhere returns who wants a message in the default region.
func (a *Audience) Everywhere() members.Set { return a.Plain.Union(a.Regional) }

// HasSameFederates reports whether two audiences have the same subscribers, each with regions or without, and slow or not.
func (a *Audience) HasSameFederates(other *Audience) bool {
	return a.Plain == other.Plain && a.Regional == other.Regional && a.Slow == other.Slow
}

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

// Levels returns at which classes the topic is subscribed to in an area. Bit i stands for the class i steps above the topic's.
func (a *Audience) Levels(area *Area) (levels uint64) {
	if area.levelsFor == a {
		return area.levels
	}
	// Most areas have one subscription, at the topic's own class, so this seldom goes far.
	unmatched := len(area.subscriptions)
	for level := 0; level < len(a.Lineage) && unmatched > 0; level++ {
		if area.has(a.Lineage[level]) {
			levels |= 1 << level
			unmatched--
		}
	}
	area.levelsFor = a
	area.levels = levels
	return levels
}

// FirstWith returns the first of areas that subscribes to exactly topic, or nil.
func FirstWith(areas []*Area, topic Topic) *Area {
	for _, area := range areas {
		if area.has(topic) {
			return area
		}
	}
	return nil
}
