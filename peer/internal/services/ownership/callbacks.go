package ownership

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// news is a kind of callback. Those of one entry come in this order.
type news byte

const (
	acquired news = iota
	unavailable
	cancelled
	offered
	// wanted asks an owner to release, or to confirm if it is divesting when its turn comes.
	wanted
	confirmable
)

// letter is one callback about one object. It loses the attributes for which it is out of date when its turn comes.
type letter struct {
	part       *Part
	object     *objects.Object
	news       news
	ticket     uint64
	tag        []byte
	attributes []omt.AttributeHandle
}

// heading is what the attributes of one letter have in common.
type heading struct {
	news   news
	ticket uint64
	tag    string
}

// write adds an attribute to the letters that post sends.
func (p *Part) write(n news, a omt.AttributeHandle, ticket uint64, tag []byte) {
	l := p.letters[heading{n, ticket, string(tag)}]
	if l == nil {
		l = &letter{part: p, news: n, ticket: ticket, tag: bytes.Clone(tag)}
		p.letters[heading{n, ticket, string(tag)}] = l
		p.unposted = append(p.unposted, l)
	}
	l.attributes = append(l.attributes, a)
	if n == wanted {
		p.write(confirmable, a, ticket, tag)
	}
}

func (p *Part) post(o *objects.Object) {
	slices.SortStableFunc(p.unposted, func(a, b *letter) int { return cmp.Compare(a.news, b.news) })
	for _, l := range p.unposted {
		delete(p.letters, heading{l.news, l.ticket, string(l.tag)})
		slices.Sort(l.attributes)
		l.object, l.attributes = o, slices.Compact(l.attributes)
		if p.roster.Self() != nil {
			p.enqueue(l)
		}
	}
	p.unposted = p.unposted[:0]
}

// queue lets a letter merge with one like it if it answers no request of this federate's, since others can repeat it at will.
func (p *Part) enqueue(l *letter) {
	const attributeSize = 4
	item := delivery.Item{Handler: l, Size: int32(cap(l.tag) + attributeSize*cap(l.attributes))}
	if l.news >= offered && p.queue.Crowded() {
		p.queue.Merge(fmt.Sprintf("ownership %d %d %d %s", l.object.Handle, l.news, l.attributes, l.tag), item)
	} else {
		p.queue.Post(item)
	}
}

// Prepare implements delivery.Handler.
func (l *letter) Prepare(*delivery.Item) bool {
	p := l.part
	o := l.object
	l.attributes = slices.DeleteFunc(l.attributes, func(a omt.AttributeHandle) bool { return !p.accept(o, a, l) })
	if len(l.attributes) == 0 {
		return false
	}
	slices.Sort(l.attributes) // An earlier release saved them in any order.
	if l.news == acquired {
		p.objects.BeginNotification(o, l.attributes)
	}
	if !o.Told {
		l.Finish()
		return false
	}
	if l.news == acquired {
		p.objects.ReconsiderSome(o, l.attributes)
	}
	return true
}

// Finish implements delivery.Finisher.
func (l *letter) Finish() { l.part.objects.EndNotification() }

// accept reports whether a letter still holds for an attribute, and if so acts on it.
func (p *Part) accept(o *objects.Object, a omt.AttributeHandle, l *letter) bool {
	k := key{o.Handle, a}
	s := p.stances[k]
	current := false
	switch l.news {
	case offered:
		return p.claims[k].offered && s.wish == 0 && p.mayOwn(o, a) && !p.isSelf(o.AgreedOwner(a))
	case wanted:
		return !s.divesting && p.isWanted(o, a)
	case confirmable:
		current = s.divesting && !s.prompted && p.isWanted(o, a)
		if current {
			p.changeStance(k, func(s *stance) { s.prompted = true })
		}
		return current
	case acquired:
		current = p.objects.Assume(o, a)
	case unavailable, cancelled:
		current = s.wish != 0 && s.ticket == l.ticket
	}
	if current {
		p.changeStance(k, func(s *stance) {
			s.wish = 0
			s.ticket = 0
		})
	}
	return current
}

// Invoke implements delivery.Handler.
func (l *letter) Invoke(c *hla.Callbacks) {
	object := l.object.Handle
	callback := [...]func(hla.ObjectInstanceHandle, []omt.AttributeHandle, []byte){
		acquired: c.AttributeOwnershipAcquisitionNotification, unavailable: c.AttributeOwnershipUnavailable,
		offered: c.RequestAttributeOwnershipAssumption, wanted: c.RequestAttributeOwnershipRelease, confirmable: c.RequestDivestitureConfirmation,
	}[l.news]
	if callback != nil {
		callback(object, l.attributes, l.tag)
	} else if l.news == cancelled && c.ConfirmAttributeOwnershipAcquisitionCancellation != nil {
		c.ConfirmAttributeOwnershipAcquisitionCancellation(object, l.attributes)
	}
}

func (p *Part) mayOwn(o *objects.Object, a omt.AttributeHandle) bool {
	return p.roster.Self() != nil && o.Known != 0 && !o.Deleted && p.declarations.Publishes(o.Known, a)
}

// isWanted reports whether this federate owns an attribute, and a bid will stand when its next entry is applied.
func (p *Part) isWanted(o *objects.Object, a omt.AttributeHandle) bool {
	k := key{o.Handle, a}
	s := p.stances[k]
	return p.isSelf(o.Holdings.Owner(a)) && s.denials == 0 && slices.ContainsFunc(p.claims[k].bids, func(b bid) bool {
		return b.wish == acquiring || b.wish == ifAvailable && s.retractions == 0
	})
}

// offerAgain makes the standing offers among attributes that this federate has just become able to own.
func (p *Part) offerAgain(o *objects.Object, attributes []omt.AttributeHandle) {
	if !o.Shared {
		return
	}
	for _, a := range attributes {
		if c := p.claims[key{o.Handle, a}]; c.offered {
			p.write(offered, a, 0, c.tag)
		}
	}
	p.post(o)
}
