package regions

import (
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Union returns the extents of all regions, using scratch if there are several.
func Union(regions []*Region, scratch *ddm.Region) ddm.Region {
	if len(regions) == 1 {
		return regions[0].Shape
	}
	*scratch = (*scratch)[:0]
	for _, r := range regions {
		*scratch = append(*scratch, r.Shape...)
	}
	return *scratch
}

// Encode writes a shape.
func Encode(w *wire.Buffer, shape ddm.Region) {
	w.Len(len(shape))
	for _, e := range shape {
		w.Len(len(e))
		for _, r := range e {
			w.Uint(uint64(r.Dimension))
			w.Uint(r.Lower)
			w.Uint(r.Upper - r.Lower)
		}
	}
}

// Decode reads what Encode wrote, into the memory of reuse.
func Decode(r *wire.Reader, reuse ddm.Region) ddm.Region {
	count := r.Count()
	shape := slices.Grow(reuse[:0], count)[:count]
	for i := range shape {
		shape[i] = shape[i][:0]
		for range r.Count() {
			bounds := ddm.Range{Dimension: ddm.Dimension(r.Uint()), Lower: r.Uint()}
			bounds.Upper = bounds.Lower + r.Uint()
			if n := len(shape[i]); n > 0 && shape[i][n-1].Dimension >= bounds.Dimension {
				r.Fail()
			}
			shape[i] = append(shape[i], bounds)
		}
	}
	return shape
}

// Extents returns a copy of a shape in the API's form.
func Extents(shape ddm.Region) []hla.Extent {
	extents := make([]hla.Extent, len(shape))
	for i, e := range shape {
		for _, r := range e {
			extents[i] = append(extents[i], hla.Range{Dimension: omt.DimensionHandle(r.Dimension), Lower: r.Lower, Upper: r.Upper})
		}
	}
	return extents
}
