package ownership

import (
	"bytes"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

const (
	entryAcquire = bus.Entry(bus.FirstOwnership) + iota
	entryAcquireIfAvailable
	entryCancel
	entryQuery
	// Only an owner proposes the rest.
	entryAllowCancel
	entryDivest
	// entryHandOver is a divestiture by an owner that saw a bid.
	entryHandOver
	entryNegotiate
	entryRetract
	entryDeny
)

// request is an entry that is being applied.
type request struct {
	kind   bus.Entry
	origin hla.FederateHandle
	object *objects.Object
	ticket uint64
	tag    []byte
	// cancelled lists the attributes for which this federate must allow a cancellation.
	cancelled []omt.AttributeHandle
}

func (p *Part) propose(kind bus.Entry, o *objects.Object, attributes []omt.AttributeHandle, tag []byte) *ledger.Request {
	if len(attributes) == 0 {
		return &ledger.Request{Done: true}
	}
	return p.entries.Propose(kind, func(w *wire.Buffer) {
		w.Uint(uint64(o.Handle))
		wire.PutList(w, attributes)
		w.Uint(p.lastTicket)
		w.Bytes(tag)
		if !o.Shared && !p.sharing[o.Handle] {
			p.sharing[o.Handle] = true
			o.Encode(w)
		}
	})
}

func (p *Part) apply(kind bus.Entry, origin *bus.Federate, r *wire.Reader, each func(*request, omt.AttributeHandle)) error {
	handle := hla.ObjectInstanceHandle(r.Uint())
	attributes := wire.List[omt.AttributeHandle](r)
	q := &request{kind: kind, origin: origin.Handle, object: p.objects.FindShared(handle), ticket: r.Uint(), tag: bytes.Clone(r.Bytes())}
	described := r.More()
	if described {
		if d := p.objects.DecodeDescriptor(r); r.OK() {
			q.object = p.objects.Share(d)
		}
	}
	if !r.OK() {
		return wire.ErrMalformed
	}
	if origin == p.roster.Self() {
		p.applied(q, handle, attributes)
	}
	if q.object == nil {
		return nil
	}
	for _, a := range attributes {
		if kind < entryAllowCancel || q.object.AgreedOwner(a) == q.origin {
			each(q, a)
		}
	}
	p.propose(entryAllowCancel, q.object, q.cancelled, nil)
	p.post(q.object)
	if described {
		p.objects.Reconsider(q.object)
	} else {
		p.objects.ReconsiderSome(q.object, attributes)
	}
	return nil
}

// applied is what an entry means to its origin alone.
func (p *Part) applied(q *request, handle hla.ObjectInstanceHandle, attributes []omt.AttributeHandle) {
	delete(p.sharing, handle)
	o := p.objects.Find(handle)
	if o == nil {
		return
	}
	for _, a := range attributes {
		switch k := (key{handle, a}); {
		case q.kind == entryDeny:
			p.changeStance(k, func(s *stance) { s.denials = max(s.denials-1, 0) })
		case q.kind == entryRetract:
			p.changeStance(k, func(s *stance) { s.retractions = max(s.retractions-1, 0) })
		case q.kind <= entryAcquireIfAvailable && q.object == nil:
			p.write(unavailable, a, q.ticket, q.tag)
		}
	}
	p.post(o)
}

func (p *Part) onAcquire(q *request, a omt.AttributeHandle) {
	k := key{q.object.Handle, a}
	owner := q.object.AgreedOwner(a)
	c := p.claims[k]
	b := bid{q.origin, acquiring, q.ticket, q.tag}
	if q.kind == entryAcquireIfAvailable {
		b.wish = ifAvailable
	}
	switch {
	case owner == q.origin: // an earlier request has won
	case owner == 0:
		p.transfer(q.object, a, q.origin, q.tag)
	case b.wish == ifAvailable && !c.offered:
		p.answer(b, unavailable, a, q.tag)
	default:
		if i := c.bidOf(q.origin); i >= 0 {
			c.bids[i] = b
		} else {
			c.bids = append(c.bids, b)
		}
		p.setClaim(k, c)
		if p.isSelf(owner) {
			p.write(wanted, a, 0, q.tag)
		}
	}
}

func (c *claim) bidOf(f hla.FederateHandle) int {
	return slices.IndexFunc(c.bids, func(b bid) bool { return b.federate == f })
}

// onCancel finds no bid if the acquisition has had its answer.
func (p *Part) onCancel(q *request, a omt.AttributeHandle) {
	c := p.claims[key{q.object.Handle, a}]
	if i := c.bidOf(q.origin); i >= 0 {
		c.bids[i].wish = cancelling
		if p.isSelf(q.object.AgreedOwner(a)) {
			q.cancelled = append(q.cancelled, a)
		}
	}
}

func (p *Part) onAllowCancel(q *request, a omt.AttributeHandle) {
	p.endBids(key{q.object.Handle, a}, nil, cancelling)
}

func (p *Part) onDeny(q *request, a omt.AttributeHandle) {
	p.endBids(key{q.object.Handle, a}, q.tag, ifAvailable, acquiring, cancelling)
}

// endBids answers and drops the bids with certain wishes. A nil tag returns each its own.
func (p *Part) endBids(k key, tag []byte, wishes ...wish) {
	c := p.claims[k]
	c.bids = slices.DeleteFunc(c.bids, func(b bid) bool {
		switch {
		case !slices.Contains(wishes, b.wish):
			return false
		case b.wish == cancelling:
			p.answer(b, cancelled, k.attribute, nil)
		case tag == nil:
			p.answer(b, unavailable, k.attribute, b.tag)
		default:
			p.answer(b, unavailable, k.attribute, tag)
		}
		return true
	})
	p.setClaim(k, c)
}

func (p *Part) answer(b bid, n news, a omt.AttributeHandle, tag []byte) {
	if p.isSelf(b.federate) {
		p.write(n, a, b.ticket, tag)
	}
}

func (p *Part) onNegotiate(q *request, a omt.AttributeHandle) {
	p.offer(q.object, a, q.origin, q.tag)
	p.remindOwner(q.object, a)
}

func (p *Part) onRetract(q *request, a omt.AttributeHandle) {
	k := key{q.object.Handle, a}
	p.setClaim(k, claim{bids: p.claims[k].bids})
	p.endBids(k, nil, ifAvailable)
	p.remindOwner(q.object, a)
}

// remindOwner tells an attribute's owner of the bids that wait for it.
func (p *Part) remindOwner(o *objects.Object, a omt.AttributeHandle) {
	for _, b := range p.claims[key{o.Handle, a}].bids {
		if p.isSelf(o.AgreedOwner(a)) && b.wish != cancelling {
			p.write(wanted, a, 0, b.tag)
		}
	}
}

func (p *Part) onDivest(q *request, a omt.AttributeHandle) {
	// The bid that the owner saw may have been cancelled since, and then the cancellation is too late.
	c := p.claims[key{q.object.Handle, a}]
	if q.kind == entryHandOver && len(c.bids) > 0 && c.firstLive() < 0 {
		p.transfer(q.object, a, c.bids[0].federate, q.tag)
	} else {
		p.release(q.object, a, q.origin, q.tag)
	}
}

func (c *claim) firstLive() int {
	return slices.IndexFunc(c.bids, func(b bid) bool { return b.wish != cancelling })
}

// release passes an attribute to the first bidder, or else offers it to all but its former owner.
func (p *Part) release(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle, tag []byte) {
	k := key{o.Handle, a}
	if c := p.claims[k]; c.firstLive() >= 0 {
		p.transfer(o, a, c.bids[c.firstLive()].federate, tag)
		return
	}
	p.objects.SetOwner(o, a, 0)
	p.endBids(k, nil, cancelling)
	p.offer(o, a, former, tag)
}

func (p *Part) offer(o *objects.Object, a omt.AttributeHandle, by hla.FederateHandle, tag []byte) {
	k := key{o.Handle, a}
	c := p.claims[k]
	if !c.offered && !p.isSelf(by) && p.mayOwn(o, a) {
		p.write(offered, a, 0, tag)
	}
	p.setClaim(k, claim{true, tag, c.bids})
}

func (p *Part) transfer(o *objects.Object, a omt.AttributeHandle, to hla.FederateHandle, tag []byte) {
	k := key{o.Handle, a}
	p.setClaim(k, claim{bids: slices.DeleteFunc(p.claims[k].bids, func(b bid) bool { return b.federate == to })})
	p.objects.SetOwner(o, a, to)
	if p.isSelf(to) {
		p.write(acquired, a, 0, tag)
	}
	p.endBids(k, nil, ifAvailable, cancelling)
	p.remindOwner(o, a)
}

func (p *Part) orphaned(o *objects.Object, attributes []omt.AttributeHandle) {
	for _, a := range attributes {
		p.release(o, a, 0, nil)
	}
	p.post(o)
}

func (p *Part) departed(d bus.Departure) {
	for k, c := range p.claims {
		if i := c.bidOf(d.Handle); i >= 0 {
			c.bids = slices.Delete(c.bids, i, i+1)
			p.setClaim(k, c)
		}
	}
}

func (p *Part) forgotten(o *objects.Object) {
	for _, a := range p.attributesOf(o) {
		k := key{o.Handle, a.Handle}
		p.endBids(k, nil, ifAvailable, acquiring, cancelling)
		delete(p.claims, k)
	}
	p.post(o)
	if o.Known == 0 {
		p.dropStances(o)
	}
}
