package ownership

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// These functions run at every member, and change the negotiations and the owners alike everywhere.
// Each federate drafts the callbacks that are for itself.

func (p *Part) addBid(e *entry, a omt.AttributeHandle, state bidState) {
	owner := e.object.AgreedOwner(a)
	if owner == e.origin {
		return // An earlier request has won.
	}
	if owner == 0 {
		p.transfer(e.object, a, e.origin, e.tag)
		return
	}

	n := p.negotiations.Get(e.handle, a)
	b := bid{federate: e.origin, state: state, ticket: e.ticket, tag: e.tag}
	if state == ifAvailable && !n.offered {
		p.answer(b, unavailable, a, e.tag)
		return
	}

	earlier := n.bidOf(e.origin)
	if earlier >= 0 {
		n.bids[earlier] = b
	} else {
		n.bids = append(n.bids, b)
	}
	p.setNegotiation(e.handle, a, n)
	if p.isSelf(owner) {
		p.draftWanted(a, e.tag)
	}
}

// markCancelling reports whether the origin had a bid. It has none if its acquisition has had its answer.
func (p *Part) markCancelling(e *entry, a omt.AttributeHandle) (hadBid bool) {
	n := p.negotiations.Get(e.handle, a)
	i := n.bidOf(e.origin)
	if i < 0 {
		return false
	}
	n.bids[i].state = cancelling
	return true
}

// endBids answers and drops the bids that are in certain states. If tag is nil, each answer has the tag of its bid.
func (p *Part) endBids(h hla.ObjectInstanceHandle, a omt.AttributeHandle, tag []byte, states ...bidState) {
	n := p.negotiations.Get(h, a)
	if len(n.bids) == 0 {
		return
	}
	ends := func(b bid) bool { return slices.Contains(states, b.state) }
	for _, b := range n.bids {
		if !ends(b) {
			continue
		}
		switch {
		case b.state == cancelling:
			p.answer(b, cancelled, a, nil)
		case tag == nil:
			p.answer(b, unavailable, a, b.tag)
		default:
			p.answer(b, unavailable, a, tag)
		}
	}
	n.bids = slices.DeleteFunc(n.bids, ends)
	p.setNegotiation(h, a, n)
}

func (p *Part) answer(b bid, kind callbackKind, a omt.AttributeHandle, tag []byte) {
	if p.isSelf(b.federate) {
		p.draft(kind, a, b.ticket, tag)
	}
}

// offer offers an attribute to every federate but the one that gives it up.
func (p *Part) offer(o *objects.Object, a omt.AttributeHandle, by hla.FederateHandle, tag []byte) {
	n := p.negotiations.Get(o.Handle, a)
	if !n.offered && !p.isSelf(by) && p.mayOwn(o, a) {
		p.draft(offered, a, noTicket, tag)
	}
	n.offered = true
	n.tag = tag
	p.setNegotiation(o.Handle, a, n)
}

func (p *Part) withdrawOffer(o *objects.Object, a omt.AttributeHandle) {
	bids := p.negotiations.Get(o.Handle, a).bids
	p.setNegotiation(o.Handle, a, negotiation{bids: bids})
	p.endBids(o.Handle, a, nil, ifAvailable)
	p.remindOwner(o, a)
}

// remindOwner tells an attribute's owner of the bids that wait for it.
func (p *Part) remindOwner(o *objects.Object, a omt.AttributeHandle) {
	if !p.isSelf(o.AgreedOwner(a)) {
		return
	}
	for _, b := range p.negotiations.Get(o.Handle, a).bids {
		if b.state != cancelling {
			p.draftWanted(a, b.tag)
		}
	}
}

// handOver is release by an owner that saw a bid. If all bids are being cancelled by now, the first cancellation is too late.
func (p *Part) handOver(e *entry, a omt.AttributeHandle) {
	n := p.negotiations.Get(e.handle, a)
	allCancelling := len(n.bids) > 0 && n.firstStanding() == 0
	if allCancelling {
		p.transfer(e.object, a, n.bids[0].federate, e.tag)
	} else {
		p.release(e.object, a, e.origin, e.tag)
	}
}

// release passes an attribute to the first bid that stands. If none does, it leaves the attribute unowned and on offer.
func (p *Part) release(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle, tag []byte) {
	bidder := p.negotiations.Get(o.Handle, a).firstStanding()
	if bidder != 0 {
		p.transfer(o, a, bidder, tag)
		return
	}
	p.objects.SetOwner(o, a, 0)
	p.endBids(o.Handle, a, nil, cancelling)
	p.offer(o, a, former, tag)
}

// transfer ends the offer of an attribute. Of the other bids, only those that are acquiring go on to the new owner.
func (p *Part) transfer(o *objects.Object, a omt.AttributeHandle, to hla.FederateHandle, tag []byte) {
	bids := p.negotiations.Get(o.Handle, a).bids
	bids = slices.DeleteFunc(bids, func(b bid) bool { return b.federate == to })
	p.setNegotiation(o.Handle, a, negotiation{bids: bids})
	p.objects.SetOwner(o, a, to)
	if p.isSelf(to) {
		p.draft(acquired, a, noTicket, tag)
	}
	p.endBids(o.Handle, a, nil, ifAvailable, cancelling)
	p.remindOwner(o, a)
}

// ObjectOrphaned implements objects.LedgerListener.
func (p *Part) ObjectOrphaned(o *objects.Object, attributes []omt.AttributeHandle) {
	const nobody = 0
	for _, a := range attributes {
		p.release(o, a, nobody, nil)
	}
	p.queueDrafts(o)
}

// ObjectForgotten implements objects.LedgerListener.
func (p *Part) ObjectForgotten(o *objects.Object) {
	row := slices.Clone(p.negotiations.Row(o.Handle))
	for _, cell := range row {
		p.endBids(o.Handle, cell.Member, nil, ifAvailable, acquiring, cancelling)
	}
	p.negotiations.DeleteRow(o.Handle)
	p.queueDrafts(o)
	if o.Known == 0 {
		p.intents.DeleteRow(o.Handle)
	}
}

// departed drops the bids of a federate that has left.
func (p *Part) departed(d bus.Departure) {
	var attributes []omt.AttributeHandle
	for h, row := range p.negotiations.Rows() {
		attributes = attributes[:0]
		for _, cell := range row {
			if cell.Value.bidOf(d.Handle) >= 0 {
				attributes = append(attributes, cell.Member)
			}
		}
		for _, a := range attributes {
			n := p.negotiations.Get(h, a)
			n.bids = slices.DeleteFunc(n.bids, func(b bid) bool { return b.federate == d.Handle })
			p.setNegotiation(h, a, n)
		}
	}
}
