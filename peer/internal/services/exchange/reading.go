package exchange

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// reading is a message taken apart, with only what the federate subscribes to.
type reading struct {
	header
	tag         []byte
	shape       ddm.Region
	object      *objects.Object
	interaction omt.InteractionClassHandle
	attributes  []hla.Value[omt.AttributeHandle]
	parameters  []hla.Value[omt.ParameterHandle]

	areas    []*declaration.Area
	searched bool
	// encodedShape is room for keepNewest.
	encodedShape wire.Buffer
}

func (p *Part) wanted(item *delivery.Item) bool { return p.read(item, &p.trial) }

// read fills m, and reports whether the message calls for a callback.
func (p *Part) read(item *delivery.Item, m *reading) bool {
	var r wire.Reader
	r.Reset(item.Record)
	m.decode(&r)
	m.tag = nil
	m.searched = false
	if m.flags&flagTag != 0 {
		m.tag = r.Bytes()
	}
	if m.flags&flagRegions != 0 {
		m.shape = regions.Decode(&r, m.shape)
	}
	if bus.Record(item.Kind) == bus.RecordInteraction {
		return p.readInteraction(m, &r)
	}
	m.object = p.objects.Find(hla.ObjectInstanceHandle(m.subject))
	if m.object == nil || m.object.Known == 0 {
		return false
	}
	if bus.Record(item.Kind) == bus.RecordDeletion {
		return m.object.Deleted
	}
	m.attributes = m.attributes[:0]
	// The result of its own microservice call needs no subscription.
	own := item.From == p.roster.Self().Handle && m.object.Handle.Registrant() != objects.RTI
	for r.More() {
		a := r.Uint()
		data := r.Bytes()
		if a <= uint64(len(p.fom.Model().Attributes)) && (own || p.subscribed(m, declaration.AttributeTopic(m.object.Known, omt.AttributeHandle(a)))) {
			m.attributes = append(m.attributes, hla.Value[omt.AttributeHandle]{Handle: omt.AttributeHandle(a), Data: data})
		}
	}
	return len(m.attributes) > 0 && r.OK()
}

func (p *Part) subscribed(m *reading, topic declaration.Topic) bool {
	interest := p.declarations.Audience(topic).Own
	if interest == nil || interest.Plain || m.flags&flagRegions == 0 {
		return interest != nil
	}
	if !m.searched {
		m.areas = p.declarations.OwnAreas(m.shape)
		m.searched = true
	}
	return declaration.Covers(m.areas, topic)
}

func (p *Part) receives(m *reading, class omt.InteractionClassHandle) bool {
	if m.flags&flagDirected != 0 {
		return p.receivesDirected(m.target, class)
	}
	return p.subscribed(m, declaration.InteractionTopic(class))
}

func (p *Part) readInteraction(m *reading, r *wire.Reader) bool {
	class, err := p.fom.InteractionClass(omt.InteractionClassHandle(m.subject))
	for err == nil && class != nil && !p.receives(m, class.Handle) {
		class = class.Parent
	}
	if class == nil {
		return false
	}
	m.interaction = class.Handle
	m.parameters = m.parameters[:0]
	for r.More() {
		if h, data := omt.ParameterHandle(r.Uint()), r.Bytes(); p.fom.HasParameter(class, h) {
			m.parameters = append(m.parameters, hla.Value[omt.ParameterHandle]{Handle: h, Data: data})
		}
	}
	return r.OK()
}
