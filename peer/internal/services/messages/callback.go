package messages

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/record"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
	"github.com/meshrti/meshrti/peer/internal/services/traffic"
)

// receiver is the handler of every queued message. It holds the arguments of the callback whose turn it is.
type receiver struct {
	part    *Part
	kind    bus.Record
	message reading
	// preloaded counts the coming messages whose objects have been preloaded.
	preloaded int
	// These are filled in place, since building a large value and then copying it stalls the processor.
	reflection  hla.Reflection
	interaction hla.Interaction
	removal     hla.Removal
}

// CurrentRegions returns the extents that the message whose callback runs was sent in, without a copy.
// Only that callback may call it, and needs no lock.
func (p *Part) CurrentRegions() ddm.Region { return p.receiver.message.Regions }

// Prepare implements delivery.Handler.
func (v *receiver) Prepare(item *delivery.Item) bool {
	p := v.part
	if p.objects.NeedsPreloading() {
		v.preload()
	}
	if p.timing.WasRetracted(item) {
		return false
	}
	wanted := p.read(item, &v.message)
	if v.message.Flags.Has(record.Cached) {
		v.reportUnreflected(item, wanted)
	}
	if !wanted {
		return false
	}

	v.kind = bus.Record(item.Kind)
	switch v.kind {
	case bus.RecordUpdate:
		return v.prepareReflection(item)
	case bus.RecordInteraction:
		return v.prepareInteraction(item)
	default:
		return v.prepareRemoval(item)
	}
}

func (v *receiver) prepareReflection(item *delivery.Item) bool {
	p := v.part
	o := v.message.object
	if !o.Told {
		// The update was sent before the discovery, whose callback is behind it in the queue.
		return false
	}
	o.NoteReflection()

	v.reflection.Object = o.Handle
	v.reflection.Class = o.Known
	p.queue.LendAttributes(&v.reflection.Values, v.message.Attributes)
	v.describe(item, &v.reflection.Message)
	p.traffic.Count(traffic.Reflections, uint32(o.Known), v.transportation())
	p.counters.Reflections++
	return true
}

func (v *receiver) prepareInteraction(item *delivery.Item) bool {
	p := v.part
	m := &v.message
	measure := traffic.InteractionsReceived
	if m.Flags.Has(record.Directed) {
		if !p.objects.Find(m.Target).Told {
			return false
		}
		measure = traffic.DirectedReceived
	}

	v.interaction.Class = m.interaction
	v.interaction.Object = m.Target
	p.queue.LendParameters(&v.interaction.Values, m.Parameters)
	v.describe(item, &v.interaction.Message)
	p.traffic.Count(measure, uint32(m.interaction), v.transportation())
	p.counters.InteractionsReceived++
	return true
}

func (v *receiver) prepareRemoval(item *delivery.Item) bool {
	p := v.part
	m := &v.message
	told := m.object.Told
	if told && m.Flags.Has(record.InOrder) && p.roster.Self().IsTool() {
		p.keepDeleted(m.object, m.Time)
	} else {
		p.objects.Drop(m.object)
	}
	if !told {
		return false
	}

	v.removal.Object = m.Object()
	v.describe(item, &v.removal.Message)
	p.traffic.CountRemoval()
	return true
}

func (v *receiver) transportation() traffic.Transportations {
	if v.message.Flags.Has(record.BestEffort) {
		return traffic.BestEffort
	}
	return traffic.Reliable
}

// describe fills in the arguments that every kind of message has.
func (v *receiver) describe(item *delivery.Item, out *hla.Message) {
	p := v.part
	m := &v.message
	*out = hla.Message{}
	out.Producer = item.From
	if len(m.Tag) > 0 {
		out.Tag = p.queue.LendBytes(m.Tag)
	}
	if m.Flags.Has(record.Timed) {
		out.Time = p.fom.Time(m.Time)
	}
	out.Transportation = omt.Reliable
	if m.Flags.Has(record.BestEffort) {
		out.Transportation = omt.BestEffort
	}
	if len(m.Regions) > 0 && p.switches.ConveyRegionDesignatorSets {
		out.Regions = regions.Extents(m.Regions)
	}

	out.SentOrder = omt.Receive
	if m.Flags.Has(record.InOrder) {
		out.SentOrder = omt.TimeStamp
		out.Retraction.Federate = item.From
		out.Retraction.Serial = m.Serial
		if p.delaysEvaluation() {
			p.timing.NoteSeen(item.From, m.Serial, m.Time)
		}
	}

	out.ReceivedOrder = omt.Receive
	if item.InOrder {
		out.Late = p.timing.HasPassed(m.Time)
		if !out.Late {
			out.ReceivedOrder = omt.TimeStamp
		}
	}
}

// Invoke implements delivery.Handler.
func (v *receiver) Invoke(c *hla.Callbacks) {
	switch {
	case v.kind == bus.RecordUpdate:
		if c.ReflectAttributeValues != nil {
			c.ReflectAttributeValues(v.reflection)
		}
	case v.kind == bus.RecordDeletion:
		if c.RemoveObjectInstance != nil {
			c.RemoveObjectInstance(v.removal)
		}
	case v.message.Flags.Has(record.Directed):
		if c.ReceiveDirectedInteraction != nil {
			c.ReceiveDirectedInteraction(v.interaction)
		}
	case c.ReceiveInteraction != nil:
		c.ReceiveInteraction(v.interaction)
	}
}

// RecordOf implements record.Holder.
func (v *receiver) RecordOf(item *delivery.Item) []byte {
	if v.part.timing.WasRetracted(item) {
		return nil
	}
	return item.Record
}

// perishable is the handler of a message with a lifespan.
type perishable struct {
	*receiver
	arrival time.Duration
	// lifespan is set for an interaction. Each attribute of an update has its own.
	lifespan time.Duration
}

// Prepare implements delivery.Handler.
func (v *perishable) Prepare(item *delivery.Item) bool {
	p := v.part
	age := p.scheduler.Now() - v.arrival
	if v.lifespan > 0 && age > v.lifespan {
		return false
	}
	wanted := v.receiver.Prepare(item)
	if !wanted || v.kind != bus.RecordUpdate {
		return wanted
	}

	m := &v.message
	m.Attributes = slices.DeleteFunc(m.Attributes, func(value attributeValue) bool {
		return p.policies.Expired(m.object, value.Handle, age)
	})
	p.queue.LendAttributes(&v.reflection.Values, m.Attributes)
	return len(m.Attributes) > 0
}
