package federation

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// SaveShared writes what the roster has besides the federates' names and handles.
func (p *Part) SaveShared(w *wire.Buffer) {
	w.Uint(uint64(p.LastHandle))
	for _, f := range p.roster.Federates() {
		w.Byte(byte(f.Directive))
	}
	w.Len(len(p.former))
	for _, f := range p.former {
		w.Uint(uint64(f.handle))
		w.Text(f.name)
	}
}

// LoadShared reads what SaveShared wrote, once the federates have their saved handles.
func (p *Part) LoadShared(r *wire.Reader) {
	p.LastHandle = hla.FederateHandle(r.Uint())
	p.former = nil
	for _, f := range p.roster.Federates() {
		f.Directive = hla.ResignAction(r.Byte())
	}
	for range r.Count() {
		p.former = append(p.former, formerFederate{hla.FederateHandle(r.Uint()), r.Text()})
	}
}

// SaveLocal writes this federate's switches.
func (p *Part) SaveLocal(w *wire.Buffer) {
	text, _ := json.Marshal(p.switches) // flags and a string cannot fail
	w.Bytes(text)
}

// LoadLocal reads what SaveLocal wrote.
func (p *Part) LoadLocal(r *wire.Reader) {
	if json.Unmarshal(r.Bytes(), p.switches) != nil {
		r.Fail()
	}
}

// SaveShared writes the open points.
func (p *Points) SaveShared(w *wire.Buffer) {
	w.Len(len(p.points))
	for _, o := range p.all() {
		w.Text(o.label)
		w.Bytes(o.tag)
		w.Bool(o.open)
		wire.PutList(w, o.set)
		wire.PutList(w, o.awaited)
		wire.PutList(w, o.failed)
	}
}

// restore replaces the open points by those that SaveShared wrote.
func (p *Points) restore(r *wire.Reader) {
	clear(p.points)
	for range r.Count() {
		list := wire.List[hla.FederateHandle]
		p.file(&point{label: r.Text(), tag: bytes.Clone(r.Bytes()), open: r.Bool(), set: list(r), awaited: list(r), failed: list(r)})
	}
}

// LoadShared reads the open points. This federate waits at the points that it had achieved.
func (p *Points) LoadShared(r *wire.Reader) {
	p.restore(r)
	p.achieved = map[string]*Meeting{}
	for _, o := range p.points {
		if p.isIn(o.set) && !slices.Contains(o.awaited, p.roster.Self().Handle) {
			p.achieved[o.label] = &Meeting{}
		}
	}
}
