package ownership

import (
	"bytes"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// SaveShared writes the offers and the bids.
func (p *Part) SaveShared(w *wire.Buffer) {
	w.Len(len(p.claims))
	for _, k := range sortedKeys(p.claims) {
		c := p.claims[k]
		w.Uint(uint64(k.object))
		w.Uint(uint64(k.attribute))
		w.Bool(c.offered)
		w.Bytes(c.tag)
		w.Len(len(c.bids))
		for _, b := range c.bids {
			w.Uint(uint64(b.federate))
			w.Byte(byte(b.wish))
			w.Uint(b.ticket)
			w.Bytes(b.tag)
		}
	}
}

// LoadShared reads what SaveShared wrote, after the shared objects.
func (p *Part) LoadShared(r *wire.Reader) {
	clear(p.claims)
	for range r.Count() {
		k := key{hla.ObjectInstanceHandle(r.Uint()), omt.AttributeHandle(r.Uint())}
		c := claim{offered: r.Bool(), tag: bytes.Clone(r.Bytes())}
		for range r.Count() {
			c.bids = append(c.bids, bid{hla.FederateHandle(r.Uint()), wish(r.Byte()), r.Uint(), bytes.Clone(r.Bytes())})
		}
		o := p.objects.FindShared(k.object)
		if o == nil {
			r.Fail()
			return
		}
		p.setClaim(k, c)
		// A save may have come between a cancellation and the owner's consent.
		if p.isSelf(o.AgreedOwner(k.attribute)) && slices.ContainsFunc(c.bids, func(b bid) bool { return b.wish == cancelling }) {
			p.propose(entryAllowCancel, o, []omt.AttributeHandle{k.attribute}, nil)
		}
	}
}

// SaveLocal writes what this federate has asked for. None of its entries is under way during a save.
func (p *Part) SaveLocal(w *wire.Buffer) {
	w.Uint(p.lastTicket)
	w.Len(len(p.stances))
	for _, k := range sortedKeys(p.stances) {
		s := p.stances[k]
		w.Uint(uint64(k.object))
		w.Uint(uint64(k.attribute))
		w.Byte(byte(s.wish))
		w.Uint(s.ticket)
		w.Bool(s.divesting)
		w.Bool(s.prompted)
	}
}

// LoadLocal reads what SaveLocal wrote.
func (p *Part) LoadLocal(r *wire.Reader) {
	clear(p.stances)
	p.lastTicket = r.Uint()
	for range r.Count() {
		k := key{hla.ObjectInstanceHandle(r.Uint()), omt.AttributeHandle(r.Uint())}
		p.stances[k] = stance{wish: wish(r.Byte()), ticket: r.Uint(), divesting: r.Bool(), prompted: r.Bool()}
	}
}

// Keeps reports whether a queued callback is one of ownership, about an object that is still there.
// A save keeps such a one as it is, so that what it tells of takes effect no sooner than it runs.
func (p *Part) Keeps(h delivery.Handler) bool {
	l, isLetter := h.(*letter)
	return isLetter && p.objects.Find(l.object.Handle) == l.object
}

// SaveCallback writes a callback that it Keeps.
func (p *Part) SaveCallback(w *wire.Buffer, h delivery.Handler) {
	l := h.(*letter)
	w.Uint(uint64(l.object.Handle))
	w.Byte(byte(l.news))
	w.Uint(l.ticket)
	w.Bytes(l.tag)
	wire.PutList(w, l.attributes)
}

// LoadCallback reads what SaveCallback wrote, after the objects.
func (p *Part) LoadCallback(r *wire.Reader) delivery.Handler {
	l := &letter{p, p.objects.Find(hla.ObjectInstanceHandle(r.Uint())), news(r.Byte()), r.Uint(), bytes.Clone(r.Bytes()), wire.List[omt.AttributeHandle](r)}
	if l.object == nil || l.news > confirmable {
		r.Fail()
	}
	return l
}
