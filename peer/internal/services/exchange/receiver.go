package exchange

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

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
	if p.timing.Withdrawn(item) || !p.read(item, &v.reading) {
		return false
	}
	lease := &p.queue.Lease
	bestEffort := v.flags&flagBestEffort != 0
	v.kind = bus.Record(item.Kind)
	switch {
	case v.flags&flagDirected != 0 && !p.objects.Find(v.target).Told:
		return false
	case v.kind == bus.RecordInteraction:
		measure := InteractionsReceived
		v.received.Class = v.interaction
		v.received.Object = 0
		if v.flags&flagDirected != 0 {
			measure = DirectedReceived
			v.received.Object = v.target
		}
		hla.LendTo(&v.received.Values, lease, v.parameters)
		v.describe(item, &v.received.Message)
		p.Traffic.count(measure, bestEffort, uint32(v.interaction))
		p.counters.InteractionsReceived++
	case v.kind == bus.RecordDeletion:
		told := v.object.Told
		if told && v.flags&flagInOrder != 0 && p.roster.Self().IsTool() {
			p.keepDeleted(v.object, v.time)
		} else {
			p.objects.Drop(v.object)
		}
		if !told {
			return false
		}
		v.removal.Object = hla.ObjectInstanceHandle(v.subject)
		v.describe(item, &v.removal.Message)
		p.Traffic.Removed++
	case !v.object.Told: // it was sent before the discovery, which is behind it
		return false
	default:
		v.reflection.Object = hla.ObjectInstanceHandle(v.subject)
		v.reflection.Class = v.object.Known
		v.object.Reflected = true
		hla.LendTo(&v.reflection.Values, lease, v.attributes)
		v.describe(item, &v.reflection.Message)
		p.Traffic.count(Reflections, bestEffort, uint32(v.object.Known))
		p.counters.Reflections++
	}
	return true
}

func (v *receiver) describe(item *delivery.Item, m *hla.Message) {
	p := v.part
	*m = hla.Message{}
	if len(v.tag) > 0 {
		m.Tag = p.queue.Lease.View(v.tag)
	}
	m.Producer, m.Transportation, m.SentOrder, m.ReceivedOrder = item.From, omt.Reliable, omt.Receive, orderOf(item.InOrder)
	if v.flags&flagTime != 0 {
		m.Time = p.fom.Time(v.time)
	}
	if item.InOrder && !p.timing.Clock.Position.Allows(v.time) {
		m.Late = true
		m.ReceivedOrder = omt.Receive
	}
	if v.flags&flagInOrder != 0 {
		m.SentOrder = omt.TimeStamp
		m.Retraction = hla.RetractionHandle{Federate: item.From, Serial: v.serial}
		if p.fom.Model().Switches.DelaySubscriptionEvaluation {
			p.timing.Seen(item.From, v.serial, v.time)
		}
	}
	if v.flags&flagBestEffort != 0 {
		m.Transportation = omt.BestEffort
	}
	if v.flags&flagRegions != 0 && p.switches.ConveyRegionDesignatorSets {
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
