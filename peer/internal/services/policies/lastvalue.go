package policies

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// lastValue is the cached value of one attribute.
type lastValue struct {
	attributeValue
	// holders are the federates that were sent it, and have wanted it ever since.
	holders members.Set
}

// owedValues is the objects whose last values wait for room, and the federates that lack that room.
type owedValues struct {
	objects []*objects.Object
	to      members.Set
}

func (s *sentObject) findLast(a omt.AttributeHandle) (index int, found bool) {
	return slices.BinarySearchFunc(s.last, a, func(l lastValue, a omt.AttributeHandle) int { return cmp.Compare(l.Handle, a) })
}

func (p *Part) cacheLastValue(o *objects.Object, v attributeValue) {
	sent := p.sentObject(o)
	i, found := sent.findLast(v.Handle)
	if !found {
		sent.last = slices.Insert(sent.last, i, lastValue{})
	}
	last := &sent.last[i]
	last.Handle = v.Handle
	last.Data = append(last.Data[:0], v.Data...)
	last.holders = p.objects.Receivers(o, v.Handle)
}

func (p *Part) dropLastValue(o *objects.Object, a omt.AttributeHandle) {
	sent := p.sent[o]
	if sent == nil {
		return
	}
	i, found := sent.findLast(a)
	if found {
		sent.last = sorted.DeleteAt(sent.last, i)
	}
}

// dropUncachedValues drops the last values that the policies no longer ask for.
func (p *Part) dropUncachedValues(o *objects.Object, sent *sentObject) {
	sent.last = slices.DeleteFunc(sent.last, func(l lastValue) bool { return !p.attributePolicy(o, l.Handle).LastValues })
}

// OwnerChanged drops the last value of an attribute that has changed hands.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, _ hla.FederateHandle) {
	p.dropLastValue(o, a)
}

// InterestChanged hears that a federate's subscriptions to a class have changed.
func (p *Part) InterestChanged(_ *bus.Federate, kind declaration.Kind, class uint32, _ []uint32) {
	if len(p.sent) > 0 && kind == declaration.Attribute {
		p.objects.Revisit(omt.ObjectClassHandle(class), p.markStale)
	}
}

// OverlapsChanged hears that the subscribers which overlap an object's update regions may have changed.
func (p *Part) OverlapsChanged(o *objects.Object) { p.markStale(o) }

// markStale notes that somebody may have come to want an object's last values.
func (p *Part) markStale(o *objects.Object) {
	sent := p.sent[o]
	if sent == nil || len(sent.last) == 0 || sent.stale {
		return
	}
	sent.stale = true
	p.stale = append(p.stale, o)
	p.scheduler.RequestReconcile()
}

// sendLastValues sends the values of the stale objects, and then as many of those that are owed as there is room for.
func (p *Part) sendLastValues() {
	if !p.Active() {
		return
	}
	for _, o := range p.stale {
		sent := p.sent[o]
		if sent != nil {
			sent.stale = false
			p.sendLastValuesOf(o, sent)
		}
	}
	p.stale = p.stale[:0]
	if len(p.owed.objects) == 0 {
		return
	}

	const retryInterval = 2 * time.Millisecond
	p.scheduler.SetAlarm(p.scheduler.Now() + retryInterval)
	// A save needs nothing to be in flight.
	if !p.gate.Guarding() {
		p.sendOwedValues()
	}
}

func (p *Part) sendOwedValues() {
	owed := &p.owed
	// Those that must wait again go to the end of the list, and are left for the next time.
	for range len(owed.objects) {
		if p.congested(owed.to) == owed.to {
			return
		}
		o := owed.objects[0]
		owed.objects = owed.objects[1:]
		sent := p.sent[o]
		if sent != nil {
			sent.owed = false
			p.sendLastValuesOf(o, sent)
		}
	}
	owed.to = p.congested(owed.to)
}

func (p *Part) congested(among members.Set) members.Set { return p.flow.Blocking(link.Data, among) }

// sendLastValuesOf sends each of an object's last values to those that want it, lack it and have room for it.
func (p *Part) sendLastValuesOf(o *objects.Object, sent *sentObject) {
	for i := range sent.last {
		last := &sent.last[i]
		wanting := p.objects.Receivers(o, last.Handle)
		lacking := wanting.Minus(last.holders)
		congested := p.congested(lacking)
		if !congested.Empty() {
			p.owe(o, sent, congested)
		}
		last.holders = wanting.Minus(congested)

		to := lacking.Minus(congested)
		if !to.Empty() {
			p.keepUrgentBehind(o, to)
			p.writeLastValue(o, last.attributeValue, to)
		}
	}
}

func (p *Part) owe(o *objects.Object, sent *sentObject, to members.Set) {
	p.owed.to = p.owed.to.Union(to)
	if !sent.owed {
		sent.owed = true
		p.owed.objects = append(p.owed.objects, o)
	}
}

// writeLastValue writes a reliable update in receive order, within the regions that the attribute has now.
func (p *Part) writeLastValue(o *objects.Object, v attributeValue, to members.Set) {
	var shape ddm.Region
	terms := o.FindTerms(v.Handle)
	if terms != nil {
		shape = regions.Union(terms.Regions, &p.shape)
	}
	size := record.StartSize(nil, shape) + record.ValueOverhead + len(v.Data)
	w := p.outbox.Begin(link.Data, to, bus.RecordUpdate, size)
	record.Start(w, &record.Header{Flags: record.Cached, Subject: uint64(o.Handle)}, nil, shape)
	record.AddValue(w, uint32(v.Handle), v.Data)
	p.outbox.End()
}
