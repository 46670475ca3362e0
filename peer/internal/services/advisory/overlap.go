package advisory

import (
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// A federate that subscribes in regions discovers an object when an owner tells it of an overlap, and a directed
// interaction could overtake that word. So its sender first asks the owners, and passes their answer on.

// Inquiry is one send's question to the owners of its target. The zero value has not been put.
type Inquiry struct {
	ticket uint64
	asked  []*bus.Federate
}

// Inquire puts the question, the first time, for those of to that may need it. It returns the owners that have yet to answer.
func (p *Part) Inquire(q *Inquiry, o *objects.Object, to members.Set) (awaited members.Set) {
	if q.ticket == 0 {
		p.lastInquiry++
		q.ticket = p.lastInquiry
		q.asked = p.askOwners(q.ticket, o, to)
	}
	for _, f := range q.asked {
		if !f.Left && p.answered[f.Slot] < q.ticket {
			awaited = awaited.With(f.Slot)
		}
	}
	return awaited
}

func (p *Part) askOwners(ticket uint64, o *objects.Object, to members.Set) (asked []*bus.Federate) {
	var owners, doubtful, sure members.Set
	for _, h := range o.Holdings {
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, h.Attribute))
		sure = sure.Union(audience.Plain)
		if owner := p.roster.ByHandle(h.Owner); owner != nil && owner != p.roster.Self() {
			sure = sure.With(owner.Slot)
			if audience.Regional.Meets(to) {
				owners, doubtful = owners.With(owner.Slot), doubtful.Union(audience.Regional)
			}
		}
	}
	doubtful = doubtful.Common(to).Minus(sure)
	if doubtful.Empty() {
		return nil
	}
	p.outbox.Send(owners, recordInquiry, func(w *wire.Buffer) {
		w.Uint(ticket)
		w.Uint(uint64(o.Handle))
		p.roster.SaveSet(w, doubtful)
	})
	p.outbox.RequestFlush()
	return slices.DeleteFunc(slices.Clone(p.roster.Federates()), func(f *bus.Federate) bool { return !owners.Has(f.Slot) })
}

func (p *Part) onInquiry(from *bus.Federate, r *wire.Reader) {
	ticket := r.Uint()
	object := hla.ObjectInstanceHandle(r.Uint())
	about := wire.List[hla.FederateHandle](r)
	p.outbox.Send(members.Of(from.Slot), recordOverlaps, func(w *wire.Buffer) {
		w.Uint(ticket)
		w.Uint(uint64(object))
		for _, h := range about {
			var scopes wire.Buffer
			if o, f := p.objects.Find(object), p.roster.ByHandle(h); o != nil && f != nil {
				p.objects.WriteScopes(&scopes, o, f)
			}
			w.Uint(uint64(h))
			w.Bytes(scopes.B)
		}
	})
	p.outbox.RequestFlush()
}

func (p *Part) onOverlaps(from *bus.Federate, r *wire.Reader) {
	ticket := r.Uint()
	o := p.objects.Find(hla.ObjectInstanceHandle(r.Uint()))
	p.answered[from.Slot] = min(ticket, p.lastInquiry)
	for o != nil && !o.Deleted && r.More() {
		if f, scopes := p.roster.ByHandle(hla.FederateHandle(r.Uint())), r.Bytes(); f != nil && f != p.roster.Self() && len(scopes) > 0 {
			p.objects.Introduce(o, members.Of(f.Slot))
			p.outbox.Send(members.Of(f.Slot), recordOverlap, func(w *wire.Buffer) {
				w.Uint(uint64(o.Handle))
				w.Raw(scopes)
			})
		}
	}
}

func (p *Part) onOverlap(_ *bus.Federate, r *wire.Reader) {
	if o := p.objects.Find(hla.ObjectInstanceHandle(r.Uint())); o != nil {
		p.objects.DiscoverBy(o, r)
	}
}
