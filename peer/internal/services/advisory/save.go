package advisory

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// SaveShared writes the auto-provide switch.
func (p *Part) SaveShared(w *wire.Buffer) {
	w.Bool(p.autoProvide)
	w.Bool(p.adjusted)
}

// LoadShared reads what SaveShared wrote.
func (p *Part) LoadShared(r *wire.Reader) { p.autoProvide, p.adjusted = r.Bool(), r.Bool() }

// SaveLocal writes the advice that stands, the defaults and the others' known classes. No question or change is open during a save.
func (p *Part) SaveLocal(w *wire.Buffer) {
	saveStarted(w, p.registering)
	saveStarted(w, p.interacting)
	w.Len(len(p.updating))
	for _, h := range slices.Sorted(maps.Keys(p.updating)) {
		w.Uint(uint64(h))
		w.Len(len(p.updating[h]))
		for _, d := range p.updating[h] {
			w.Uint(uint64(d.attribute))
			w.Fixed(math.Float64bits(d.rate))
		}
	}
	w.Len(len(p.defaults))
	for _, k := range slices.SortedFunc(maps.Keys(p.defaults), func(a, b classAttribute) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.attribute, b.attribute))
	}) {
		w.Uint(uint64(k.class))
		w.Uint(uint64(k.attribute))
		w.Byte(byte(p.defaults[k].Order))
		w.Byte(byte(p.defaults[k].Transportation))
	}
	p.saveKnownClasses(w)
}

func saveStarted[H ~uint32](w *wire.Buffer, started map[H]bool) {
	wire.PutList(w, slices.DeleteFunc(slices.Sorted(maps.Keys(started)), func(h H) bool { return !started[h] }))
}

func loadStarted[H ~uint32](r *wire.Reader, started map[H]bool) {
	for _, h := range wire.List[H](r) {
		started[h] = true
	}
}

// LoadLocal reads what SaveLocal wrote.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.started()
	loadStarted(r, p.registering)
	loadStarted(r, p.interacting)
	for range r.Count() {
		h := hla.ObjectInstanceHandle(r.Uint())
		for range r.Count() {
			p.updating[h] = append(p.updating[h], demand{omt.AttributeHandle(r.Uint()), math.Float64frombits(r.Fixed())})
		}
	}
	for range r.Count() {
		k := classAttribute{omt.ObjectClassHandle(r.Uint()), omt.AttributeHandle(r.Uint())}
		p.defaults[k] = Default{omt.Order(r.Byte()), omt.Transportation(r.Byte())}
	}
	for r.More() {
		p.readKnownClass(hla.FederateHandle(r.Uint()), r)
	}
}
