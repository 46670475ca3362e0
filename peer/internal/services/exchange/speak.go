package exchange

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// The RTI's own messages are reliable and in receive order. They never wait for room, and may be for this federate too.

// UpdateAsRTI sends values of one of the RTI's objects.
func (p *Part) UpdateAsRTI(to members.Set, object hla.ObjectInstanceHandle, values []hla.Value[omt.AttributeHandle]) {
	speak(p, to, bus.RecordUpdate, header{subject: uint64(object)}, nil, values)
}

// InteractAsRTI sends an interaction within a shape or, if that is empty, in the default region.
func (p *Part) InteractAsRTI(to members.Set, class omt.InteractionClassHandle, shape ddm.Region, values []hla.Value[omt.ParameterHandle]) {
	speak(p, to, bus.RecordInteraction, header{subject: uint64(class)}, shape, values)
}

// Congested returns those of to, perhaps this federate, that have no room for more.
func (p *Part) Congested(to members.Set) members.Set { return p.flow.Blocking(link.Data, to) }

func speak[H hla.Member](p *Part, to members.Set, kind bus.Record, h header, shape ddm.Region, values []hla.Value[H]) {
	var w wire.Buffer
	if len(shape) > 0 {
		h.flags |= flagRegions
	}
	h.encode(&w)
	if len(shape) > 0 {
		regions.Encode(&w, shape)
	}
	for _, v := range values {
		w.Uint(uint64(v.Handle))
		w.Bytes(v.Data)
	}
	if others := to.Common(p.roster.Others()); !others.Empty() {
		p.outbox.Begin(link.Data, others, kind, len(w.B)).Raw(w.B)
		p.outbox.End()
	}
	if to.Has(p.roster.Self().Slot) {
		p.queue.Add(delivery.Item{Handler: &p.receiver, Record: w.B, From: p.roster.Self().Handle, Kind: byte(kind)})
	}
	p.outbox.RequestFlush()
}
