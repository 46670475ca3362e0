package ownership

import (
	"bytes"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/delivery"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// SaveShared writes the offers and the bids.
func (p *Part) SaveShared(w *wire.Buffer) { p.snapshot(w) }

// LoadShared reads what SaveShared wrote, after the shared objects.
func (p *Part) LoadShared(r *wire.Reader) { p.restore(r) }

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
