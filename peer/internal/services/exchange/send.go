package exchange

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// parcel is the part of a send that has one order, one transportation and one set of regions.
type parcel struct {
	inOrder bool
	lane    link.Lane
	regions []*regions.Region
	to      members.Set
	// everywhere is who would get it in the default region.
	everywhere members.Set
	size       int
}

// valueOverhead bounds a value's handle and length.
const valueOverhead = 8

func laneOf(t omt.Transportation) link.Lane {
	if t == omt.BestEffort {
		return link.BestEffort
	}
	return link.Data
}

// begin checks the options of a send and starts its header.
func (p *Part) begin(subject uint64, options *Options) (h *header, err error) {
	h = &p.head
	p.head = header{}
	p.parcels = p.parcels[:0]
	p.parcelOf = p.parcelOf[:0]
	h.subject = subject
	p.sends++
	if len(options.Tag) > 0 {
		h.flags, err = flagTag, bus.CheckTag(options.Tag)
	}
	if options.Time.IsSet() && err == nil {
		h.flags |= flagTime
		h.time, err = options.Time.Ordinal(p.fom.Scale(), hla.ErrInvalidLogicalTime)
	}
	return h, err
}

// repeated reports whether this send has given a handle before.
func (p *Part) repeated(handle uint32) bool {
	if int(handle) >= len(p.marks) {
		p.marks = append(p.marks, make([]uint64, int(handle)+1-len(p.marks))...)
	}
	repeated := p.marks[handle] == p.sends
	p.marks[handle] = p.sends
	return repeated
}

// admit makes the last checks of a send, and then counts it as sent.
func (p *Part) admit(h *header) (hla.RetractionHandle, error) {
	var blockers members.Set
	size := 0
	inOrder := false
	for i := range p.parcels {
		c := &p.parcels[i]
		if p.fom.Model().Switches.DelaySubscriptionEvaluation {
			c.to = p.roster.Others()
		}
		blockers = blockers.Union(p.flow.Blocking(c.lane, c.to))
		size += c.size
		inOrder = inOrder || c.inOrder
	}
	size -= valueOverhead * len(p.parcelOf)
	if size > hla.MaxValues {
		return hla.RetractionHandle{}, fmt.Errorf("the values are %w: %d bytes, and the limit is %d", hla.ErrTooLarge, size, hla.MaxValues)
	}
	if inOrder {
		if err := p.timing.CheckSend(h.time); err != nil {
			return hla.RetractionHandle{}, err
		}
	}
	if !blockers.Empty() {
		return hla.RetractionHandle{}, p.flow.WaitForRoom(blockers)
	}
	if !inOrder {
		return hla.RetractionHandle{}, nil
	}
	h.serial = p.timing.NextSerial()
	// Its receivers cannot have it before the next bound, so the two may as well travel together.
	p.outbox.DelayFlush(len(p.parcels) == 1)
	return hla.RetractionHandle{Federate: p.roster.Self().Handle, Serial: h.serial}, nil
}

// send writes each parcel as a record.
func send[H hla.Member](p *Part, kind bus.Record, h *header, tag []byte, values []hla.Value[H]) {
	if !p.roster.Tools().Empty() {
		sendToTools(p, kind, h, tag, values)
	}
	flags := h.flags
	for index := range p.parcels {
		c := &p.parcels[index]
		h.flags = flags
		if c.inOrder {
			h.flags |= flagInOrder
			p.timing.Sent(h.time, c.to)
		}
		if c.regions != nil {
			p.counters.Filtered += uint64(c.everywhere.Minus(c.to).Len())
		}
		if c.to.Empty() {
			continue
		}
		if c.lane == link.BestEffort {
			h.flags |= flagBestEffort
		}
		const rangeSize = 12
		size := headerSize + len(tag) + c.size
		if c.regions != nil {
			h.flags |= flagRegions
			size += len(c.regions) * len(c.regions[0].Shape[0]) * rangeSize
		}
		w := p.outbox.Begin(c.lane, c.to, kind, size)
		h.encode(w)
		if len(tag) > 0 {
			w.Bytes(tag)
		}
		if c.regions != nil {
			regions.Encode(w, regions.Union(c.regions, &p.shape))
		}
		for i := range values {
			if p.parcelOf[i] == index {
				w.Uint(uint64(values[i].Handle))
				w.Bytes(values[i].Data)
			}
		}
		p.outbox.End()
	}
	h.flags = flags
}

// RoomForAll returns a flow.Wait unless every other federate can take a record.
func (p *Part) RoomForAll() error {
	if blockers := p.flow.Blocking(link.Data, p.roster.Others()); !blockers.Empty() {
		return p.flow.WaitForRoom(blockers)
	}
	return nil
}
