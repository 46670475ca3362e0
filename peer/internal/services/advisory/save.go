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
	w.Bool(p.autoProvideAdjusted)
}

// LoadShared reads what SaveShared wrote.
func (p *Part) LoadShared(r *wire.Reader) {
	p.autoProvide = r.Bool()
	p.autoProvideAdjusted = r.Bool()
}

// SaveLocal writes the advice that stands, the defaults and the others' known classes. No question or change is open during a save.
func (p *Part) SaveLocal(w *wire.Buffer) {
	saveStarted(w, p.registering)
	saveStarted(w, p.interacting)
	p.saveUpdating(w)
	p.saveDefaults(w)
	p.saveKnownClasses(w)
}

// LoadLocal reads what SaveLocal wrote.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.started()
	loadStarted(r, p.registering)
	loadStarted(r, p.interacting)
	p.loadUpdating(r)
	p.loadDefaults(r)
	p.loadKnownClasses(r)
}

// saveStarted writes the classes that the federate was last advised to start on.
func saveStarted[H ~uint32](w *wire.Buffer, started map[H]bool) {
	classes := slices.Sorted(maps.Keys(started))
	classes = slices.DeleteFunc(classes, func(h H) bool { return !started[h] })
	wire.PutList(w, classes)
}

func loadStarted[H ~uint32](r *wire.Reader, started map[H]bool) {
	for _, h := range wire.List[H](r) {
		started[h] = true
	}
}

func (p *Part) saveUpdating(w *wire.Buffer) {
	w.Len(p.updating.RowCount())
	for object, row := range p.updating.Rows() {
		w.Uint(uint64(object))
		w.Len(len(row))
		for _, cell := range row {
			w.Uint(uint64(cell.Member))
			w.Fixed(math.Float64bits(cell.Value))
		}
	}
}

func (p *Part) loadUpdating(r *wire.Reader) {
	for range r.Count() {
		object := hla.ObjectInstanceHandle(r.Uint())
		for range r.Count() {
			attribute := omt.AttributeHandle(r.Uint())
			rate := math.Float64frombits(r.Fixed())
			p.updating.Set(object, attribute, rate)
		}
	}
}

func (p *Part) saveDefaults(w *wire.Buffer) {
	keys := slices.SortedFunc(maps.Keys(p.defaults), func(a, b classAttribute) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.attribute, b.attribute))
	})
	w.Len(len(keys))
	for _, key := range keys {
		w.Uint(uint64(key.class))
		w.Uint(uint64(key.attribute))
		w.Byte(byte(p.defaults[key].Order))
		w.Byte(byte(p.defaults[key].Transportation))
	}
}

func (p *Part) loadDefaults(r *wire.Reader) {
	for range r.Count() {
		var key classAttribute
		key.class = omt.ObjectClassHandle(r.Uint())
		key.attribute = omt.AttributeHandle(r.Uint())
		var d Default
		d.Order = omt.Order(r.Byte())
		d.Transportation = omt.Transportation(r.Byte())
		p.defaults[key] = d
	}
}

// saveKnownClasses writes no count, so it must come last.
func (p *Part) saveKnownClasses(w *wire.Buffer) {
	for object, row := range p.knownAs.Rows() {
		for _, cell := range row {
			w.Uint(uint64(cell.Member))
			w.Uint(uint64(object))
			w.Uint(uint64(cell.Value))
		}
	}
}

func (p *Part) loadKnownClasses(r *wire.Reader) {
	for r.More() {
		federate := hla.FederateHandle(r.Uint())
		object := hla.ObjectInstanceHandle(r.Uint())
		class := omt.ObjectClassHandle(r.Uint())
		p.knownAs.Set(object, federate, class)
	}
}
