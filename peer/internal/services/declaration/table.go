package declaration

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Interest is all of one federate's subscriptions to one topic. Other parts only read its fields.
type Interest struct {
	// Plain says that the federate subscribes with the default region, on Terms.
	Plain bool
	Terms
	// Areas counts the regions that it subscribes in, and ActiveAreas those that are not passive.
	Areas, ActiveAreas int
	// areaTerms counts the regions by their terms, of which there are few.
	areaTerms map[Terms]int
}

// Active reports whether any of the subscriptions is not passive.
func (i *Interest) Active() bool { return i.Plain && !i.Passive || i.ActiveAreas > 0 }

func (i *Interest) isEmpty() bool { return !i.Plain && i.Areas == 0 }

// summary is all that an Audience takes from an Interest.
type summary struct {
	plain, regional, active bool
	terms                   Terms
	areaRates               rates
}

func (i *Interest) summary() summary {
	return summary{plain: i.Plain, regional: i.Areas > 0, active: i.Active(), terms: i.Terms, areaRates: i.areaRates()}
}

// setPlain adds, changes or, given nil, ends the subscription with the default region.
func (i *Interest) setPlain(terms *Terms) {
	i.Plain = terms != nil
	if i.Plain {
		i.Terms = *terms
	}
}

// setInArea adds, changes or, given nil, ends the subscription in an area.
func (i *Interest) setInArea(topic Topic, area *Area, terms *Terms) {
	old, had := area.termsOf(topic)
	if had {
		i.countArea(old, -1)
	}
	if terms == nil {
		area.unsubscribe(topic)
		return
	}
	i.countArea(*terms, +1)
	area.subscribe(topic, *terms)
}

func (i *Interest) countArea(terms Terms, step int) {
	if i.areaTerms == nil {
		i.areaTerms = map[Terms]int{}
	}
	i.areaTerms[terms] += step
	if i.areaTerms[terms] == 0 {
		delete(i.areaTerms, terms)
	}
	i.Areas += step
	if !terms.Passive {
		i.ActiveAreas += step
	}
}

// byTopic maps topics to values. Each kind has a row for each class.
type byTopic[V any] [kinds]paged.Pairs[uint32, uint32, V]

func (m *byTopic[V]) get(t Topic) V { return m[t.Kind].Get(t.Class, t.Member) }

func (m *byTopic[V]) set(t Topic, value V) { m[t.Kind].Set(t.Class, t.Member, value) }

func (m *byTopic[V]) delete(t Topic) { m[t.Kind].Delete(t.Class, t.Member) }

// table is the subscriptions of one federate.
type table struct {
	federate  *bus.Federate
	interests byTopic[*Interest]
	areas     paged.Table[hla.RegionHandle, *Area]
}

// set adds, changes or, given nil terms, ends one subscription. The area is nil for the default region.
// It reports whether the change could alter an Audience, which one more area on the same terms does not.
func (t *table) set(topic Topic, area *Area, terms *Terms) (changed bool) {
	interest := t.interests.get(topic)
	if interest == nil {
		interest = &Interest{}
	}

	before := interest.summary()
	if area == nil {
		interest.setPlain(terms)
	} else {
		interest.setInArea(topic, area, terms)
	}

	if interest.isEmpty() {
		t.interests.delete(topic)
	} else {
		t.interests.set(topic, interest)
	}
	return interest.summary() != before
}

// hasAttributeAt reports whether the federate subscribes to any attribute at exactly one class.
func (t *table) hasAttributeAt(class omt.ObjectClassHandle) bool {
	return len(t.interests[Attribute].Row(uint32(class))) > 0
}

// plainSubscriptions returns the subscriptions with the default region, sorted by topic.
func (t *table) plainSubscriptions() (list []subscription) {
	for kind := range kinds {
		for class, row := range t.interests[kind].Rows() {
			for _, cell := range row {
				if cell.Value.Plain {
					topic := Topic{Kind: kind, Class: class, Member: cell.Member}
					list = append(list, subscription{topic, cell.Value.Terms})
				}
			}
		}
	}
	return list
}
