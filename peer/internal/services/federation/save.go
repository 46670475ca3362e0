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
	w.Uint(uint64(p.lastHandle))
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
	p.lastHandle = hla.FederateHandle(r.Uint())
	p.former = nil
	for _, f := range p.roster.Federates() {
		f.Directive = hla.ResignAction(r.Byte())
	}
	for range r.Count() {
		var f formerFederate
		f.handle = hla.FederateHandle(r.Uint())
		f.name = r.Text()
		p.former = append(p.former, f)
	}
}

// SaveLocal writes this federate's switches.
func (p *Part) SaveLocal(w *wire.Buffer) {
	text, _ := json.Marshal(p.switches) // Flags and a string cannot fail to encode.
	w.Bytes(text)
}

// LoadLocal reads what SaveLocal wrote.
func (p *Part) LoadLocal(r *wire.Reader) {
	err := json.Unmarshal(r.Bytes(), p.switches)
	if err != nil {
		r.Fail()
	}
}

// SaveShared writes the open points.
func (p *Points) SaveShared(w *wire.Buffer) {
	w.Len(len(p.points))
	for _, point := range p.all() {
		w.Text(point.label)
		w.Bytes(point.tag)
		w.Bool(point.takesJoiners)
		wire.PutList(w, point.set)
		wire.PutList(w, point.awaited)
		wire.PutList(w, point.failed)
	}
}

// restore replaces the open points by those that SaveShared wrote.
func (p *Points) restore(r *wire.Reader) {
	clear(p.points)
	for range r.Count() {
		point := &syncPoint{}
		point.label = r.Text()
		point.tag = bytes.Clone(r.Bytes())
		point.takesJoiners = r.Bool()
		point.set = wire.List[hla.FederateHandle](r)
		point.awaited = wire.List[hla.FederateHandle](r)
		point.failed = wire.List[hla.FederateHandle](r)
		p.store(point)
	}
}

// LoadShared reads the open points. This federate waits at the points that it had achieved.
func (p *Points) LoadShared(r *wire.Reader) {
	p.restore(r)
	p.achieved = map[string]*Meeting{}
	for _, point := range p.points {
		if p.includesSelf(point.set) && !slices.Contains(point.awaited, p.roster.Self().Handle) {
			p.achieved[point.label] = &Meeting{}
		}
	}
}
