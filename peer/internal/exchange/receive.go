package exchange

import (
	"cmp"
	"strings"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/declaration"
	"github.com/meshrti/meshrti/peer/internal/delivery"
	"github.com/meshrti/meshrti/peer/internal/objects"
	"github.com/meshrti/meshrti/peer/internal/regions"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// onMessage queues a record as it is. What the federate wants of it is decided when its turn comes.
func (p *Part) onMessage(kind bus.Record, from *bus.Federate, r *wire.Reader) {
	item := delivery.Item{Handler: &p.receiver, Block: p.bus.Message.Block, Record: r.Rest(), From: from.Handle, Kind: byte(kind)}
	var h header
	if h.decode(r); !r.OK() || h.flags&flagDirected != 0 && kind != bus.RecordInteraction {
		return
	}
	if kind == bus.RecordDeletion {
		o := p.objects.NoteDeletion(from.Handle, hla.ObjectInstanceHandle(h.subject))
		if o == nil {
			return
		}
		if o.Known == 0 {
			if p.objects.Drop(o); h.flags&flagInOrder != 0 {
				p.timing.Overlook(from, h.serial, h.time)
			}
			return
		}
	}
	if p.policies != nil {
		if item.Handler = p.arrived(item); item.Handler == nil {
			return
		}
	}
	item.Block.Hold()
	if h.flags&flagInOrder == 0 {
		p.bus.Queue.Add(item)
	} else {
		p.timing.Receive(from, h.time, h.flags&flagBestEffort != 0, item)
	}
}

// findLastStamps brings every object's LastStamp up to date, once for the entry that is being applied.
// Doing so as messages come would cost each a cache miss.
func (p *Part) findLastStamps() {
	if p.stampsAt == p.bus.Ledger.Position() {
		return
	}
	p.stampsAt = p.bus.Ledger.Position()
	p.bus.Queue.EachStamped(func(t lbts.Time, _ lbts.Sender, item delivery.Item) {
		var h header
		r := wire.Read(item.Record)
		if h.decode(&r); bus.Record(item.Kind) != bus.RecordUpdate && h.target == 0 {
			return
		}
		if o := p.objects.Find(cmp.Or(h.target, hla.ObjectInstanceHandle(h.subject))); o != nil {
			o.LastStamp = max(o.LastStamp, lbts.After(t))
		}
	})
}

// lastSender sorts after every federate, since no name is so long.
var lastSender = lbts.Sender{Name: strings.Repeat("\xff", hla.MaxName+1)}

// removeSilently removes an object that went with its owner. Updates that wait for their time come first.
func (p *Part) removeSilently(o *objects.Object, producer hla.FederateHandle) {
	if o.Known == 0 {
		p.objects.Drop(o)
		return
	}
	var w wire.Buffer
	(&header{subject: uint64(o.Handle)}).encode(&w)
	item := delivery.Item{Handler: &p.receiver, Record: w.B, From: producer, Kind: byte(bus.RecordDeletion)}
	p.findLastStamps()
	if next := p.bus.Queue.Next(p.wanted); next < o.LastStamp {
		p.bus.Queue.AddStamped(o.LastStamp.Time(), lastSender, item)
	} else {
		p.bus.Queue.Add(item)
	}
}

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
}

func (p *Part) wanted(item *delivery.Item) bool { return p.read(item, &p.trial) }

// read fills m, and reports whether the message calls for a callback.
func (p *Part) read(item *delivery.Item, m *reading) bool {
	r := wire.Read(item.Record)
	m.decode(&r)
	if m.tag, m.searched = nil, false; m.flags&flagTag != 0 {
		m.tag = r.Bytes()
	}
	if m.flags&flagRegions != 0 {
		m.shape = regions.Decode(&r, m.shape)
	}
	if bus.Record(item.Kind) == bus.RecordInteraction {
		return p.readInteraction(m, &r)
	}
	if m.object = p.objects.Find(hla.ObjectInstanceHandle(m.subject)); m.object == nil || m.object.Known == 0 {
		return false
	}
	if bus.Record(item.Kind) == bus.RecordDeletion {
		return m.object.Deleted
	}
	m.attributes = m.attributes[:0]
	// The result of its own microservice call needs no subscription.
	own := item.From == p.bus.Self.Handle && m.object.Handle.Registrant() != objects.RTI
	for r.More() {
		a, data := r.Uint(), r.Bytes()
		if a <= uint64(len(p.bus.Model.Attributes)) && (own || p.subscribed(m, declaration.AttributeTopic(m.object.Known, omt.AttributeHandle(a)))) {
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
		m.areas, m.searched = p.declarations.OwnAreas(m.shape), true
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
	class, err := p.bus.InteractionClass(omt.InteractionClassHandle(m.subject))
	for err == nil && class != nil && !p.receives(m, class.Handle) {
		class = class.Parent
	}
	if class == nil {
		return false
	}
	m.interaction, m.parameters = class.Handle, m.parameters[:0]
	for r.More() {
		if h, data := omt.ParameterHandle(r.Uint()), r.Bytes(); p.bus.HasParameter(class, h) {
			m.parameters = append(m.parameters, hla.Value[omt.ParameterHandle]{Handle: h, Data: data})
		}
	}
	return r.OK()
}

// receiver makes the callbacks of messages.
type receiver struct {
	part *Part
	reading
	kind    bus.Record
	class   omt.ObjectClassHandle
	message hla.Message
}

func (v *receiver) Prepare(item *delivery.Item) bool {
	p := v.part
	if !p.read(item, &v.reading) {
		return false
	}
	switch v.kind = bus.Record(item.Kind); {
	case v.flags&flagDirected != 0 && !p.objects.Find(v.target).Told:
		return false
	case v.kind == bus.RecordInteraction:
		p.bus.Counters.InteractionsReceived++
		if v.flags&flagDirected != 0 {
			p.Traffic.count(DirectedReceived, v.flags&flagBestEffort != 0, uint32(v.interaction))
		} else {
			p.Traffic.count(InteractionsReceived, v.flags&flagBestEffort != 0, uint32(v.interaction))
		}
	case v.kind == bus.RecordDeletion:
		told := v.object.Told
		if p.objects.Drop(v.object); !told {
			return false
		}
		p.Traffic.Removed++
	case !v.object.Told: // it was sent before the discovery, which is behind it
		return false
	default:
		v.class, v.object.Reflected = v.object.Known, true
		p.Traffic.count(Reflections, v.flags&flagBestEffort != 0, uint32(v.class))
		p.bus.Counters.Reflections++
	}
	m := &v.message
	*m = hla.Message{
		Tag: p.bus.Queue.Lease.View(v.tag), Producer: item.From, Transportation: omt.Reliable,
		SentOrder: orderOf(v.flags&flagInOrder != 0), ReceivedOrder: orderOf(item.InOrder),
	}
	if v.flags&flagTime != 0 {
		m.Time = p.bus.Time(v.time)
	}
	if item.InOrder && !p.timing.Clock.Position.Allows(v.time) {
		m.Late, m.ReceivedOrder = true, omt.Receive
	}
	if v.flags&flagInOrder != 0 {
		m.Retraction = hla.RetractionHandle{Federate: item.From, Serial: v.serial}
	}
	if v.flags&flagBestEffort != 0 {
		m.Transportation = omt.BestEffort
	}
	if v.flags&flagRegions != 0 && p.bus.Switches.ConveyRegionDesignatorSets {
		m.Regions = regions.Extents(v.shape)
	}
	return true
}

func (v *receiver) Invoke(c *hla.Callbacks) {
	lease, object := &v.part.bus.Queue.Lease, hla.ObjectInstanceHandle(v.subject)
	switch {
	case v.kind == bus.RecordUpdate && c.ReflectAttributeValues != nil:
		c.ReflectAttributeValues(hla.Reflection{Object: object, Class: v.class, Values: hla.Lend(lease, v.attributes), Message: v.message})
	case v.flags&flagDirected != 0:
		if c.ReceiveDirectedInteraction != nil {
			c.ReceiveDirectedInteraction(hla.Interaction{Class: v.interaction, Object: v.target, Values: hla.Lend(lease, v.parameters), Message: v.message})
		}
	case v.kind == bus.RecordInteraction && c.ReceiveInteraction != nil:
		c.ReceiveInteraction(hla.Interaction{Class: v.interaction, Values: hla.Lend(lease, v.parameters), Message: v.message})
	case v.kind == bus.RecordDeletion && c.RemoveObjectInstance != nil:
		c.RemoveObjectInstance(hla.Removal{Object: object, Message: v.message})
	}
}
