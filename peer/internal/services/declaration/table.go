package declaration

import (
	"slices"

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

// table is the subscriptions of one federate.
type table struct {
	federate  *bus.Federate
	interests map[Topic]*Interest
	areas     paged.Table[hla.RegionHandle, *Area]
	// attributeCounts holds how many attributes of each object class have an interest.
	attributeCounts map[uint32]int
}

func newTable(f *bus.Federate) *table {
	return &table{federate: f, interests: map[Topic]*Interest{}, attributeCounts: map[uint32]int{}}
}

// set adds, changes or, given nil terms, ends one subscription. The area is nil for the default region.
// It reports whether the change could alter an Audience, which one more area on the same terms does not.
func (t *table) set(topic Topic, area *Area, terms *Terms) (changed bool) {
	interest, existed := t.interests[topic]
	if !existed {
		interest = &Interest{}
	}

	before := interest.summary()
	if area == nil {
		interest.setPlain(terms)
	} else {
		interest.setInArea(topic, area, terms)
	}

	if existed && interest.isEmpty() {
		delete(t.interests, topic)
		t.countAttribute(topic, -1)
	} else if !existed && !interest.isEmpty() {
		t.interests[topic] = interest
		t.countAttribute(topic, +1)
	}
	return interest.summary() != before
}

func (t *table) countAttribute(topic Topic, step int) {
	if topic.Kind == Attribute {
		t.attributeCounts[topic.Class] += step
	}
}

// plainSubscriptions returns the subscriptions with the default region, sorted by topic.
func (t *table) plainSubscriptions() (list []subscription) {
	for topic, interest := range t.interests {
		if interest.Plain {
			list = append(list, subscription{topic, interest.Terms})
		}
	}
	slices.SortFunc(list, func(a, b subscription) int { return compareTopics(a.topic, b.topic) })
	return list
}
