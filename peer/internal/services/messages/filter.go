package messages

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// reading is a decoded message, with only the values that the federate subscribes to.
type reading struct {
	record.Message
	// object is that of an update or a deletion. It is nil if this federate has no such object.
	object *objects.Object
	// interaction is the class that an interaction is received as.
	interaction omt.InteractionClassHandle

	// areas are this federate's subscription regions that overlap the message's. They are set only once searched is.
	areas    []*declaration.Area
	searched bool

	// accepted outlasts the message, since the next update usually has the same attributes.
	accepted attributeList
}

// attributeList is some attributes of a class, to all of which the federate subscribed without regions at some version of its interests.
type attributeList struct {
	class      omt.ObjectClassHandle
	version    uint64
	attributes []omt.AttributeHandle
}

func (l *attributeList) matches(class omt.ObjectClassHandle, version uint64, values []attributeValue) bool {
	if l.class != class || l.version != version || len(l.attributes) != len(values) {
		return false
	}
	for i, a := range l.attributes {
		if values[i].Handle != a {
			return false
		}
	}
	return true
}

func (l *attributeList) set(class omt.ObjectClassHandle, version uint64, values []attributeValue) {
	l.class = class
	l.version = version
	l.attributes = l.attributes[:0]
	for i := range values {
		l.attributes = append(l.attributes, values[i].Handle)
	}
}

// Wants reports whether a queued message would cause a callback, given the subscriptions as they are now.
func (p *Part) Wants(item *delivery.Item) bool { return p.read(item, &p.trial) }

// read decodes a message into m and filters it. It reports whether anything is left for a callback.
func (p *Part) read(item *delivery.Item, m *reading) bool {
	kind := bus.Record(item.Kind)
	m.searched = false
	wellFormed := m.Decode(kind, item.Record)
	if kind == bus.RecordInteraction {
		return wellFormed && p.filterInteraction(m)
	}

	m.object = p.objects.Find(m.Object())
	if !wellFormed || m.object == nil || m.object.Known == 0 {
		return false
	}
	if kind == bus.RecordDeletion {
		// The object is no longer deleted if the deletion was retracted.
		return m.object.Deleted
	}

	if !m.accepted.matches(m.object.Known, p.declarations.InterestsVersion(), m.Attributes) {
		p.filterAttributes(m, item.From)
	}
	return len(m.Attributes) > 0
}

// filterAttributes leaves in m the attributes that the federate subscribes to.
func (p *Part) filterAttributes(m *reading, from hla.FederateHandle) {
	// The result of the federate's own microservice call needs no subscription.
	ownResult := from == p.roster.Self().Handle && m.object.Handle.Registrant() != objects.RTI
	lastDefined := omt.AttributeHandle(len(p.fom.Model().Attributes))
	kept := 0
	plain := 0
	for i := range m.Attributes {
		a := m.Attributes[i].Handle
		if a > lastDefined {
			continue
		}
		topic := declaration.AttributeTopic(m.object.Known, a)
		interest := p.declarations.Audience(topic).Own
		isPlain := interest != nil && interest.Plain
		if isPlain {
			plain++
		}
		wanted := ownResult || isPlain || interest != nil && p.overlaps(m, topic)
		if !wanted {
			continue
		}
		if kept < i {
			m.Attributes[kept] = m.Attributes[i]
		}
		kept++
	}
	if plain == len(m.Attributes) {
		m.accepted.set(m.object.Known, p.declarations.InterestsVersion(), m.Attributes)
	}
	m.Attributes = m.Attributes[:kept]
}

// filterInteraction finds the nearest class that the federate subscribes to, and leaves in m the parameters of that class.
func (p *Part) filterInteraction(m *reading) bool {
	class, err := p.fom.InteractionClass(omt.InteractionClassHandle(m.Subject))
	if err != nil {
		return false
	}
	for class != nil && !p.subscribesInteraction(m, class.Handle) {
		class = class.Parent
	}
	if class == nil {
		return false
	}

	m.interaction = class.Handle
	kept := 0
	for i := range m.Parameters {
		if !p.fom.HasParameter(class, m.Parameters[i].Handle) {
			continue
		}
		if kept < i {
			m.Parameters[kept] = m.Parameters[i]
		}
		kept++
	}
	m.Parameters = m.Parameters[:kept]
	return true
}

func (p *Part) subscribesInteraction(m *reading, class omt.InteractionClassHandle) bool {
	if m.Flags.Has(record.Directed) {
		return p.subscribesDirected(m.Target, class)
	}
	topic := declaration.InteractionTopic(class)
	interest := p.declarations.Audience(topic).Own
	return interest != nil && (interest.Plain || p.overlaps(m, topic))
}

// overlaps reports whether the regions of m overlap any in which the federate subscribes to a topic.
func (p *Part) overlaps(m *reading, topic declaration.Topic) bool {
	if len(m.Regions) == 0 {
		return true
	}
	if !m.searched {
		m.areas = p.declarations.OwnAreas(m.Regions)
		m.searched = true
	}
	return declaration.Covers(m.areas, topic)
}
