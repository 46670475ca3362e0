package exchange

import (
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// pacing is update rate reduction. The sender does it, so what a subscriber does not want is never sent.
type pacing struct {
	// due is, for each object, when a slow subscriber may next be sent an attribute.
	due map[hla.ObjectInstanceHandle]map[pace]time.Duration
	// The rest is room for the send to one subscriber.
	parcel   [1]parcel
	parcelOf []int
}

type pace struct {
	subscriber hla.FederateHandle
	attribute  omt.AttributeHandle
}

// sendReduced takes the slow subscribers off an update's best-effort parcels, and sends each the values that are due.
func (p *Part) sendReduced(o *objects.Object, slow members.Set, h *header, tag []byte, values []hla.Value[omt.AttributeHandle]) {
	parcels := p.parcels
	parcelOf := p.parcelOf
	now := p.scheduler.Now()
	for index := range parcels {
		c := &parcels[index]
		if c.lane != link.BestEffort {
			continue
		}
		for slot := range c.to.Common(slow).All() {
			c.to, c.everywhere = c.to.Without(slot), c.everywhere.Without(slot)
			p.pacing.parcel[0] = *c
			p.pacing.parcelOf = p.pacing.parcelOf[:0]
			own := &p.pacing.parcel[0]
			own.to = members.Set{}
			own.everywhere = members.Set{}
			for i := range values {
				place := -1
				if parcelOf[i] == index && p.takeTurn(o, values[i].Handle, slot, now) {
					place, own.to = 0, members.Of(slot)
				}
				p.pacing.parcelOf = append(p.pacing.parcelOf, place)
			}
			p.parcels = p.pacing.parcel[:]
			p.parcelOf = p.pacing.parcelOf
			send(p, bus.RecordUpdate, h, tag, values)
		}
	}
	p.parcels = parcels
	p.parcelOf = parcelOf
}

// takeTurn reports whether a subscriber is to be sent an attribute now, and if so starts its next pause.
func (p *Part) takeTurn(o *objects.Object, a omt.AttributeHandle, slot members.Slot, now time.Duration) bool {
	audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
	if !audience.Slow.Has(slot) {
		return audience.Everywhere().Has(slot)
	}
	due := p.pacing.due[o.Handle]
	key := pace{p.roster.At(slot).Handle, a}
	if now < due[key] {
		return false
	}
	if due == nil {
		due = map[pace]time.Duration{}
		p.pacing.due[o.Handle] = due
	}
	const longest = 1e9 // seconds, so that no rate overflows the clock
	due[key] = now + time.Duration(min(1/audience.Rates[audience.Slow.Rank(slot)], longest)*float64(time.Second))
	return true
}
