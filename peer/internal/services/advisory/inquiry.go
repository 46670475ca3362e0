package advisory

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// A federate that subscribes in regions discovers an object when an owner tells it of an overlap. A directed interaction
// from a third federate could overtake that record. So its sender first asks the owners, and relays their answers.

// Inquiry is one send's question to the owners of its target. The zero value has not been sent.
type Inquiry struct {
	number uint64
	asked  []*bus.Federate
}

// Inquire sends the inquiry, on its first call, for those receivers that may need it. It returns the owners that have yet to answer.
func (p *Part) Inquire(q *Inquiry, o *objects.Object, receivers members.Set) (awaited members.Set) {
	if q.number == 0 {
		p.lastInquiry++
		q.number = p.lastInquiry
		q.asked = p.askOwners(q.number, o, receivers)
	}
	for _, f := range q.asked {
		if !f.Left && p.answered[f.Slot] < q.number {
			awaited = awaited.With(f.Slot)
		}
	}
	return awaited
}

// doubtfulAmong returns those receivers that can know an object only through an overlap, and the owners that can tell of one.
func (p *Part) doubtfulAmong(receivers members.Set, o *objects.Object) (doubtful, owners members.Set) {
	var sure members.Set
	for _, h := range o.Holdings {
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, h.Attribute))
		sure = sure.Union(audience.Plain)
		owner := p.roster.ByHandle(h.Owner)
		if owner == nil || owner == p.roster.Self() {
			continue
		}
		sure = sure.With(owner.Slot)
		if audience.Regional.Meets(receivers) {
			owners = owners.With(owner.Slot)
			doubtful = doubtful.Union(audience.Regional)
		}
	}
	return doubtful.Common(receivers).Minus(sure), owners
}

func (p *Part) askOwners(number uint64, o *objects.Object, receivers members.Set) (asked []*bus.Federate) {
	doubtful, owners := p.doubtfulAmong(receivers, o)
	if doubtful.Empty() {
		return nil
	}
	p.outbox.Send(owners, recordInquiry, func(w *wire.Buffer) {
		w.Uint(number)
		w.Uint(uint64(o.Handle))
		p.roster.SaveSet(w, doubtful)
	})
	p.outbox.RequestFlush()

	for slot := range owners.All() {
		asked = append(asked, p.roster.At(slot))
	}
	return asked
}

// onInquiry answers with the scopes that this federate's attributes have at each of the federates named.
func (p *Part) onInquiry(from *bus.Federate, r *wire.Reader) {
	number := r.Uint()
	object := hla.ObjectInstanceHandle(r.Uint())
	receivers := wire.List[hla.FederateHandle](r)

	o := p.objects.Find(object)
	p.outbox.Send(members.Of(from.Slot), recordInquiryAnswer, func(w *wire.Buffer) {
		w.Uint(number)
		w.Uint(uint64(object))
		for _, h := range receivers {
			var scopes wire.Buffer
			receiver := p.roster.ByHandle(h)
			if o != nil && receiver != nil {
				p.objects.WriteScopes(&scopes, o, receiver)
			}
			w.Uint(uint64(h))
			w.Bytes(scopes.B)
		}
	})
	p.outbox.RequestFlush()
}

// onInquiryAnswer relays the scopes to the federates that they are for.
func (p *Part) onInquiryAnswer(from *bus.Federate, r *wire.Reader) {
	number := r.Uint()
	object := hla.ObjectInstanceHandle(r.Uint())
	p.answered[from.Slot] = min(number, p.lastInquiry)
	o := p.objects.Find(object)
	if o == nil || o.Deleted {
		return
	}

	for r.More() {
		h := hla.FederateHandle(r.Uint())
		scopes := r.Bytes()
		receiver := p.roster.ByHandle(h)
		if receiver == nil || receiver == p.roster.Self() || len(scopes) == 0 {
			continue
		}
		to := members.Of(receiver.Slot)
		p.objects.Introduce(o, to)
		p.outbox.Send(to, recordRelayedScopes, func(w *wire.Buffer) {
			w.Uint(uint64(o.Handle))
			w.Raw(scopes)
		})
	}
}

func (p *Part) onRelayedScopes(_ *bus.Federate, r *wire.Reader) {
	object := hla.ObjectInstanceHandle(r.Uint())
	o := p.objects.Find(object)
	if o != nil {
		p.objects.DiscoverBy(o, r)
	}
}
