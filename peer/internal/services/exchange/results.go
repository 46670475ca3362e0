package exchange

import (
	"encoding/binary"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

// Envelope is an update of a microservice's outputs that lacks only their values.
type Envelope struct {
	// Form holds, for each parcel, its receivers, the start of its record and which outputs it has.
	Form []byte
	To   members.Set
	Time lbts.Time
	// Retraction is valid if the result goes in timestamp order.
	Retraction hla.RetractionHandle
}

// Address checks an update of a microservice's inputs, and returns the envelope for its result.
// That has the update's time, tag and order, and the regions and subscribers that the outputs have now.
func (p *Part) Address(o *objects.Object, inputs []omt.AttributeHandle, outputs []*omt.Attribute, options *Options) (e Envelope, err error) {
	h, err := p.begin(uint64(o.Handle), options)
	if err != nil {
		return e, err
	}
	p.objects.CatchUp(o)
	inOrder := false
	for _, a := range inputs {
		if p.objects.CheckOwned(o, a) != nil || p.repeated(uint32(a)) {
			return e, p.refuseAttribute(o, a)
		}
		index := p.parcelFor(o, a, h.flags&flagTime != 0 && p.timing.Regulating())
		inOrder = inOrder || p.parcels[index].inOrder
	}
	p.parcels = p.parcels[:0]
	for _, output := range outputs {
		if err := p.objects.CheckOwned(o, output.Handle); err != nil {
			return e, err
		}
		index := p.parcelFor(o, output.Handle, false)
		c := &p.parcels[index]
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, output.Handle))
		to := audience.Everywhere()
		if c.regions != nil {
			to = audience.Within(p.declarations.OtherAreas(regions.Union(c.regions, &p.shape)))
		}
		c.to, c.size, e.To, p.parcelOf = c.to.Union(to), c.size+valueOverhead, e.To.Union(to), append(p.parcelOf, index)
	}
	for i := range p.parcels {
		p.parcels[i].inOrder = inOrder
		p.parcels[i].lane = link.Data
	}
	e.Retraction, err = p.admit(h)
	if err != nil {
		return e, err
	}
	p.outbox.DelayFlush(false) // the service can work while the federate does
	e.Form = p.form(h, options.Tag, outputs)
	e.Time = h.time
	return e, nil
}

func (p *Part) form(h *header, tag []byte, outputs []*omt.Attribute) []byte {
	var form, start wire.Buffer
	for index := range p.parcels {
		c := &p.parcels[index]
		h := *h
		if c.inOrder {
			h.flags |= flagInOrder
		}
		if c.regions != nil {
			h.flags |= flagRegions
		}
		start.B = start.B[:0]
		h.encode(&start)
		if len(tag) > 0 {
			start.Bytes(tag)
		}
		if c.regions != nil {
			regions.Encode(&start, regions.Union(c.regions, &p.shape))
		}
		members.EncodeSet(&form, c.to.With(p.roster.Self().Slot))
		form.Bytes(start.B)
		for i, output := range outputs {
			if p.parcelOf[i] == index {
				form.Uint(uint64(output.Handle))
			} else {
				form.Uint(0)
			}
		}
	}
	return form.B
}

// QueueResult fills an envelope's form with the outputs of the owner's call, and queues this federate's share.
func (p *Part) QueueResult(owner *bus.Federate, call uint64, form []byte, outputs [][]byte) {
	for r := wire.Read(form); r.More(); {
		var record wire.Buffer
		to := members.DecodeSet(&r)
		record.Raw(r.Bytes())
		for _, output := range outputs {
			if a := r.Uint(); a != 0 {
				record.Uint(a)
				record.Bytes(output)
			}
		}
		if r.OK() && to.Has(p.roster.Self().Slot) {
			p.queueResult(owner, call, record.B)
		}
	}
}

func (p *Part) queueResult(owner *bus.Federate, call uint64, record []byte) {
	item := delivery.Item{Handler: &p.receiver, Record: record, From: owner.Handle, Kind: byte(bus.RecordUpdate)}
	var h header
	r := wire.Read(record)
	h.decode(&r)
	if h.flags&flagInOrder == 0 {
		p.queue.Add(item)
		return
	}
	// Results arrive in the order that the services finish. So that those of equal time are delivered
	// in the order of the calls, each sorts as a sender of its own, before every federate and so before a deletion.
	sender := *owner
	sender.Name = string(binary.BigEndian.AppendUint64([]byte("\x00"+owner.Name+"\x00"), call))
	sender.Handle = ^hla.FederateHandle(p.sends % (1 << 31)) // unlike any federate's, or the last result's
	p.sends++
	p.timing.Receive(&sender, h.time, timing.Arrival{}, item)
}

// CountCall counts an update that gave only a microservice's address or inputs.
func (p *Part) CountCall(o *objects.Object) {
	o.Updated = true
	p.counters.UpdatesSent++
	p.countSent(UpdatesSent, uint32(o.Known))
}

// AwaitCalls returns a flow.Wait for a send that waits for open calls, and so for no receiver.
func (p *Part) AwaitCalls() error {
	return p.flow.WaitForRoom(members.Set{})
}
