package regions

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// SaveLocal writes this federate's regions.
func (p *Part) SaveLocal(w *wire.Buffer) {
	w.Uint(uint64(p.created))
	w.Len(len(p.byHandle))
	for _, h := range slices.Sorted(maps.Keys(p.byHandle)) {
		region := p.byHandle[h]
		w.Uint(uint64(h))
		wire.PutList(w, region.Dimensions)
		Encode(w, region.Shape)
		w.Len(len(region.draft))
		for _, bounds := range region.draft {
			w.Uint(uint64(bounds.Dimension))
			w.Uint(bounds.Lower)
			w.Uint(bounds.Upper)
		}
	}
}

// LoadLocal reads what SaveLocal wrote. The parts that use a region count their uses as they load.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.byHandle, p.created = map[hla.RegionHandle]*Region{}, uint32(r.Uint())
	for range r.Count() {
		region := &Region{Handle: hla.RegionHandle(r.Uint()), Dimensions: wire.List[omt.DimensionHandle](r), Shape: Decode(r, nil)}
		for range r.Count() {
			region.setDraft(hla.Range{Dimension: omt.DimensionHandle(r.Uint()), Lower: r.Uint(), Upper: r.Uint()})
		}
		p.byHandle[region.Handle] = region
	}
}
