// Package declaration is declaration management: what this federate publishes, and what
// every federate subscribes to. Subscriptions and their regions are known to all, so a
// sender can tell exactly who wants a message.
package declaration

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Kind says what a Topic names.
type Kind uint32

// The kinds of Topic.
const (
	// Attribute is attribute Member of object class Class.
	Attribute Kind = iota
	// Interaction is interaction class Class.
	Interaction
	// Directed is interaction class Member, directed at objects of class Class.
	Directed
	kinds
)

// Topic is one thing that can be subscribed to.
type Topic struct {
	Kind          Kind
	Class, Member uint32
}

// AttributeTopic returns the topic of an attribute at a class.
func AttributeTopic(class omt.ObjectClassHandle, attribute omt.AttributeHandle) Topic {
	return Topic{Attribute, uint32(class), uint32(attribute)}
}

// InteractionTopic returns the topic of an interaction class.
func InteractionTopic(class omt.InteractionClassHandle) Topic {
	return Topic{Interaction, uint32(class), 0}
}

// DirectedTopic returns the topic of an interaction class that is directed at objects of a class.
func DirectedTopic(class omt.ObjectClassHandle, interaction omt.InteractionClassHandle) Topic {
	return Topic{Directed, uint32(class), uint32(interaction)}
}

func compareTopics(a, b Topic) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Member, b.Member))
}

// Terms is how a federate subscribes to a topic, with the default region or in one area.
type Terms struct {
	// Passive terms cause no advice to start publishing.
	Passive bool
	// Rate is the most updates per second that are wanted, or 0 for all.
	Rate float64
	// Universal terms bring directed interactions whoever owns their target.
	Universal bool
}

// Encode writes t.
func (t *Terms) Encode(w *wire.Buffer) {
	w.Bool(t.Passive)
	w.Fixed(math.Float64bits(t.Rate))
	w.Bool(t.Universal)
}

// DecodeTerms reads what Terms.Encode wrote.
func DecodeTerms(r *wire.Reader) Terms {
	return Terms{r.Bool(), math.Float64frombits(r.Fixed()), r.Bool()}
}

// Interest is all of one federate's subscriptions to one topic.
type Interest struct {
	// Plain says that it subscribes with the default region, on Terms.
	Plain bool
	Terms
	// Areas counts the regions that it subscribes in, and ActiveAreas those that are not passive.
	Areas, ActiveAreas int
	// areaTerms counts the regions by their terms, of which there are few.
	areaTerms map[Terms]int
}

// Active reports whether any of the subscriptions is not passive.
func (i *Interest) Active() bool { return i.Plain && !i.Passive || i.ActiveAreas > 0 }

// Area is a region in which a federate subscribes.
type Area struct {
	Federate *bus.Federate
	Handle   hla.RegionHandle
	Shape    ddm.Region
	Topics   map[Topic]Terms
	groups   ddm.GroupSet
	// levels is what Levels last gave, which was for asked.
	asked  *Audience
	levels uint64
}

// table is the subscriptions of one federate.
type table struct {
	federate  *bus.Federate
	interests map[Topic]*Interest
	areas     map[hla.RegionHandle]*Area
	// classes counts the attribute topics of each object class.
	classes map[uint32]int
}

func newTable(f *bus.Federate) *table {
	return &table{f, map[Topic]*Interest{}, map[hla.RegionHandle]*Area{}, map[uint32]int{}}
}

func (t *table) sortedAreas() []*Area {
	return slices.SortedFunc(maps.Values(t.areas), func(a, b *Area) int { return cmp.Compare(a.Handle, b.Handle) })
}

// set adds, changes or, with nil terms, ends one subscription. The area is nil for the default
// region. It reports whether the federate's interest changed in kind, and not just in extent.
func (t *table) set(topic Topic, area *Area, terms *Terms) bool {
	i := t.interests[topic]
	if i == nil {
		i = &Interest{}
	}
	before := *i
	rates := i.areaRates()
	if area == nil {
		i.Plain = terms != nil
		if i.Plain {
			i.Terms = *terms
		}
	} else {
		area.asked = nil
		if old, had := area.Topics[topic]; had {
			i.count(old, -1)
			delete(area.Topics, topic)
		}
		if terms != nil {
			i.count(*terms, 1)
			area.Topics[topic] = *terms
		}
	}
	was := before.Plain || before.Areas > 0
	is := i.Plain || i.Areas > 0
	t.interests[topic] = i
	if !is {
		delete(t.interests, topic)
	}
	if topic.Kind == Attribute && is && !was {
		t.classes[topic.Class]++
	} else if topic.Kind == Attribute && was && !is {
		t.classes[topic.Class]--
	}
	return before.Plain != i.Plain || before.Terms != i.Terms || before.Active() != i.Active() ||
		(before.Areas > 0) != (i.Areas > 0) || rates != i.areaRates()
}

func (i *Interest) count(terms Terms, step int) {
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
