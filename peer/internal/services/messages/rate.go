package messages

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

// rates is update rate reduction. The sender does it, so what a subscriber does not want is never sent.
type rates struct {
	// due is, for each object, when a slow subscriber may next be sent an attribute.
	due map[hla.ObjectInstanceHandle]map[slowSubscription]time.Duration
	// recordOf is room for the plan's list of that name, as it is for one subscriber.
	recordOf []int
}

type slowSubscription struct {
	subscriber hla.FederateHandle
	attribute  omt.AttributeHandle
}

// ObjectRemoved forgets the intervals of an object that this federate is done with.
func (p *Part) ObjectRemoved(o *objects.Object) { delete(p.rates.due, o.Handle) }

// sendReduced takes the slow subscribers off an update's best-effort records, and sends each the values that are due.
func (p *Part) sendReduced(o *objects.Object, slow members.Set, tag []byte, values []attributeValue) {
	now := p.scheduler.Now()
	for index := range p.plan.records {
		out := &p.plan.records[index]
		if out.lane != link.BestEffort {
			continue
		}
		for slot := range out.to.Common(slow).All() {
			out.to = out.to.Without(slot)
			out.unfiltered = out.unfiltered.Without(slot)

			reduced := outgoing{inOrder: out.inOrder, lane: out.lane, regions: out.regions, size: out.size}
			p.rates.recordOf = append(p.rates.recordOf[:0], p.plan.recordOf...)
			for i := range values {
				if p.rates.recordOf[i] != index {
					continue
				}
				due := p.takeTurn(o, values[i].Handle, slot, now)
				if due {
					reduced.to = members.Of(slot)
				} else {
					p.rates.recordOf[i] = nowhere
				}
			}
			c := content[omt.AttributeHandle]{kind: bus.RecordUpdate, tag: tag, values: values, recordOf: p.rates.recordOf}
			sendBestEffort(p, &reduced, index, &c)
		}
	}
}

// takeTurn reports whether a subscriber is to be sent an attribute now, and if so starts its next interval.
func (p *Part) takeTurn(o *objects.Object, a omt.AttributeHandle, slot members.Slot, now time.Duration) bool {
	audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
	if !audience.Slow.Has(slot) {
		return audience.Everywhere().Has(slot)
	}
	due := p.rates.due[o.Handle]
	key := slowSubscription{subscriber: p.roster.At(slot).Handle, attribute: a}
	if now < due[key] {
		return false
	}

	if due == nil {
		due = map[slowSubscription]time.Duration{}
		p.rates.due[o.Handle] = due
	}
	const mostSeconds = 1e9 // so that no rate overflows the clock
	rate := audience.Rates[audience.Slow.Rank(slot)]
	seconds := min(1/rate, mostSeconds)
	due[key] = now + time.Duration(seconds*float64(time.Second))
	return true
}
