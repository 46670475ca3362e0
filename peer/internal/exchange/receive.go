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
		p.queueRun(item)
	} else {
		p.timing.Receive(from, h.time, h.flags&flagBestEffort != 0, item)
	}
}

// queueRun queues as one item the receive-order updates and interactions that follow a message,
// since nothing needs to be done for them before their turn.
func (p *Part) queueRun(item delivery.Item) {
	all := p.bus.Unread
	rest := all
	for p.policies == nil {
		kind, record, after := wire.CutRecord(rest)
		if bus.Record(kind) != bus.RecordUpdate && bus.Record(kind) != bus.RecordInteraction || len(record) == 0 || record[0]&(flagInOrder|flagDirected) != 0 {
			break
		}
		item.Run, rest = item.Run+1, after
	}
	if item.Run > 0 {
		item.Record, p.bus.Unread = all[:len(all)-len(rest)], rest
		item.Block.Hold()
		p.bus.Queue.Add(item)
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
	var r wire.Reader
	r.Reset(item.Record)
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
	kind bus.Record
	// These are filled in place, since building a large value and then copying it stalls the processor.
	reflection hla.Reflection
	received   hla.Interaction
	removal    hla.Removal
}

func (v *receiver) Prepare(item *delivery.Item) bool {
	p := v.part
	if !p.read(item, &v.reading) {
		return false
	}
	lease, bestEffort := &p.bus.Queue.Lease, v.flags&flagBestEffort != 0
	switch v.kind = bus.Record(item.Kind); {
	case v.flags&flagDirected != 0 && !p.objects.Find(v.target).Told:
		return false
	case v.kind == bus.RecordInteraction:
		measure := InteractionsReceived
		if v.received.Class, v.received.Object = v.interaction, 0; v.flags&flagDirected != 0 {
			measure, v.received.Object = DirectedReceived, v.target
		}
		hla.LendTo(&v.received.Values, lease, v.parameters)
		v.describe(item, &v.received.Message)
		p.Traffic.count(measure, bestEffort, uint32(v.interaction))
		p.bus.Counters.InteractionsReceived++
	case v.kind == bus.RecordDeletion:
		told := v.object.Told
		if p.objects.Drop(v.object); !told {
			return false
		}
		v.removal.Object = hla.ObjectInstanceHandle(v.subject)
		v.describe(item, &v.removal.Message)
		p.Traffic.Removed++
	case !v.object.Told: // it was sent before the discovery, which is behind it
		return false
	default:
		v.reflection.Object, v.reflection.Class, v.object.Reflected = hla.ObjectInstanceHandle(v.subject), v.object.Known, true
		hla.LendTo(&v.reflection.Values, lease, v.attributes)
		v.describe(item, &v.reflection.Message)
		p.Traffic.count(Reflections, bestEffort, uint32(v.object.Known))
		p.bus.Counters.Reflections++
	}
	return true
}

func (v *receiver) describe(item *delivery.Item, m *hla.Message) {
	p := v.part
	*m = hla.Message{}
	if len(v.tag) > 0 {
		m.Tag = p.bus.Queue.Lease.View(v.tag)
	}
	m.Producer, m.Transportation, m.SentOrder, m.ReceivedOrder = item.From, omt.Reliable, omt.Receive, orderOf(item.InOrder)
	if v.flags&flagTime != 0 {
		m.Time = p.bus.Time(v.time)
	}
	if item.InOrder && !p.timing.Clock.Position.Allows(v.time) {
		m.Late, m.ReceivedOrder = true, omt.Receive
	}
	if v.flags&flagInOrder != 0 {
		m.SentOrder, m.Retraction = omt.TimeStamp, hla.RetractionHandle{Federate: item.From, Serial: v.serial}
		if p.bus.Model.Switches.DelaySubscriptionEvaluation {
			p.timing.Seen(item.From, v.serial, v.time)
		}
	}
	if v.flags&flagBestEffort != 0 {
		m.Transportation = omt.BestEffort
	}
	if v.flags&flagRegions != 0 && p.bus.Switches.ConveyRegionDesignatorSets {
		m.Regions = regions.Extents(v.shape)
	}
}

func (v *receiver) Invoke(c *hla.Callbacks) {
	switch {
	case v.kind == bus.RecordUpdate && c.ReflectAttributeValues != nil:
		c.ReflectAttributeValues(v.reflection)
	case v.flags&flagDirected != 0:
		if c.ReceiveDirectedInteraction != nil {
			c.ReceiveDirectedInteraction(v.received)
		}
	case v.kind == bus.RecordInteraction && c.ReceiveInteraction != nil:
		c.ReceiveInteraction(v.received)
	case v.kind == bus.RecordDeletion && c.RemoveObjectInstance != nil:
		c.RemoveObjectInstance(v.removal)
	}
}
