package messages

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// The RTI's own messages are reliable and in receive order. They never wait for room, and may be for this federate too.

// UpdateAsRTI sends values of one of the RTI's objects.
func (p *Part) UpdateAsRTI(to members.Set, object hla.ObjectInstanceHandle, values []attributeValue) {
	body := record.Encode(&record.Header{Subject: uint64(object)}, nil, nil, values)
	p.sendAsRTI(to, bus.RecordUpdate, body)
}

// InteractAsRTI sends an interaction within a shape or, if that is empty, in the default region.
func (p *Part) InteractAsRTI(to members.Set, class omt.InteractionClassHandle, shape ddm.Region, values []parameterValue) {
	body := record.Encode(&record.Header{Subject: uint64(class)}, nil, shape, values)
	p.sendAsRTI(to, bus.RecordInteraction, body)
}

func (p *Part) sendAsRTI(to members.Set, kind bus.Record, body []byte) {
	p.outbox.SendEncoded(to.Common(p.roster.Others()), kind, body)
	self := p.roster.Self()
	if to.Has(self.Slot) {
		p.queue.Add(delivery.Item{Handler: &p.receiver, Record: body, From: self.Handle, Kind: byte(kind)})
	}
	p.outbox.RequestFlush()
}

// Congested returns those of some federates, which may include this one, that have no room for more messages.
func (p *Part) Congested(among members.Set) members.Set { return p.flow.Blocking(link.Data, among) }
