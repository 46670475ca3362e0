package regions

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// SaveLocal writes this federate's regions.
func (p *Part) SaveLocal(w *wire.Buffer) {
	w.Uint(uint64(p.created))
	w.Len(p.byHandle.Len())
	for h, region := range p.byHandle.All() {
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

// LoadLocal reads what SaveLocal wrote. The parts that use a region call Use as they load.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.byHandle.Clear()
	p.created = uint32(r.Uint())
	for range r.Count() {
		region := new(Region)
		region.Handle = hla.RegionHandle(r.Uint())
		region.Dimensions = wire.List[omt.DimensionHandle](r)
		region.Shape = Decode(r, nil)
		for range r.Count() {
			var bounds hla.Range
			bounds.Dimension = omt.DimensionHandle(r.Uint())
			bounds.Lower = r.Uint()
			bounds.Upper = r.Uint()
			region.setDraft(bounds)
		}
		p.byHandle.Set(region.Handle, region)
	}
}
