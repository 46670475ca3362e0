package regions

import (
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Union returns the extents of all regions. Unless there is exactly one region, the result is in the memory of scratch.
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

// Copy returns a copy of shape in the memory of reuse, which may be nil.
func Copy(shape, reuse ddm.Region) ddm.Region {
	copied := resized(reuse, len(shape))
	for i, e := range shape {
		copied[i] = append(copied[i][:0], e...)
	}
	return copied
}

// resized returns shape with count extents, whose memory is to be reused.
func resized(shape ddm.Region, count int) ddm.Region { return slices.Grow(shape[:0], count)[:count] }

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
	shape := resized(reuse, count)
	for i := range shape {
		extent := shape[i][:0]
		for range r.Count() {
			var bounds ddm.Range
			bounds.Dimension = ddm.Dimension(r.Uint())
			bounds.Lower = r.Uint()
			bounds.Upper = bounds.Lower + r.Uint()
			inOrder := len(extent) == 0 || extent[len(extent)-1].Dimension < bounds.Dimension
			if !inOrder {
				r.Fail()
			}
			extent = append(extent, bounds)
		}
		shape[i] = extent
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
