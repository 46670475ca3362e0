package regions

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
)

func (p *Part) checkRange(r *Region, bounds hla.Range) error {
	if !sorted.Has(r.Dimensions, bounds.Dimension) {
		return fmt.Errorf("%w: handle %d", hla.ErrRegionDoesNotContainSpecifiedDimension, bounds.Dimension)
	}

	d := p.dimension(bounds.Dimension)
	// Equal bounds are a point in a routing space of HLA 1.3, and are empty anywhere else.
	allowsPoints := d.Space != ""
	empty := bounds.Lower > bounds.Upper || bounds.Lower == bounds.Upper && !allowsPoints
	outside := bounds.Lower >= d.UpperBound || bounds.Upper > d.UpperBound
	switch {
	case empty:
		return fmt.Errorf("%w: the range [%d, %d) of %s is empty", hla.ErrInvalidRangeBound, bounds.Lower, bounds.Upper, d.Name)
	case outside:
		return fmt.Errorf("%w: [%d, %d) does not lie within %s, which is [0, %d)",
			hla.ErrInvalidRangeBound, bounds.Lower, bounds.Upper, d.Name, d.UpperBound)
	}
	return nil
}

func (p *Part) checkExtent(r *Region, e hla.Extent) error {
	p.checkedExtents++
	dimensions := len(p.fom.Model().Dimensions)
	if len(p.givenBy) <= dimensions {
		p.givenBy = make([]uint64, 2*dimensions+1)
	}

	for _, bounds := range e {
		err := p.checkRange(r, bounds)
		if err != nil {
			return err
		}
		if p.givenBy[bounds.Dimension] == p.checkedExtents {
			return fmt.Errorf("%w: %s is given twice in one extent", hla.ErrInvalidRangeBound, p.dimension(bounds.Dimension).Name)
		}
		p.givenBy[bounds.Dimension] = p.checkedExtents
	}
	return nil
}

// SetBounds changes one range of a region, from its next commit.
func (p *Part) SetBounds(h hla.RegionHandle, bounds hla.Range) error {
	r, err := p.Get(h)
	if err != nil {
		return err
	}
	err = p.checkRange(r, bounds)
	if err != nil {
		return err
	}
	r.setDraft(bounds)
	return nil
}

func (r *Region) searchDraft(d omt.DimensionHandle) (int, bool) {
	return slices.BinarySearchFunc(r.draft, d, func(o hla.Range, d omt.DimensionHandle) int { return cmp.Compare(o.Dimension, d) })
}

func (r *Region) setDraft(bounds hla.Range) {
	i, found := r.searchDraft(bounds.Dimension)
	if found {
		r.draft[i] = bounds
	} else {
		r.draft = slices.Insert(r.draft, i, bounds)
	}
}

// Bounds returns the range last set for one of a region's dimensions, whether or not it is committed.
func (p *Part) Bounds(r *Region, d omt.DimensionHandle) (hla.Range, error) {
	if !sorted.Has(r.Dimensions, d) {
		return hla.Range{}, fmt.Errorf("%w: handle %d", hla.ErrRegionDoesNotContainSpecifiedDimension, d)
	}
	i, drafted := r.searchDraft(d)
	if drafted {
		return r.draft[i], nil
	}
	if len(r.Shape) == 0 {
		return hla.Range{}, fmt.Errorf("%w: region %d has no bounds for %s", hla.ErrInvalidRegion, r.Handle, p.dimension(d).Name)
	}

	first := r.Shape[0]
	i, _ = slices.BinarySearchFunc(first, ddm.Range{Dimension: ddm.Dimension(d)}, byDimension)
	return hla.Range{Dimension: d, Lower: first[i].Lower, Upper: first[i].Upper}, nil
}

// Commit gives regions the bounds that were set. If a region has several extents, the bounds are those of the first.
// No region changes unless all can.
func (p *Part) Commit(handles []hla.RegionHandle) error {
	list := make([]*Region, len(handles))
	drafts := make([]hla.Extent, len(handles))
	for i, h := range handles {
		r, err := p.Get(h)
		if err != nil {
			return err
		}
		list[i] = r
		drafts[i], err = p.draftedExtent(r)
		if err != nil {
			return err
		}
	}

	for i, r := range list {
		shape := ddm.Region{p.complete(r, drafts[i], nil)}
		if len(r.Shape) > 1 {
			shape = append(shape, r.Shape[1:]...)
		}
		p.setShape(r, shape)
	}
	return nil
}

// draftedExtent returns the Bounds of every dimension of a region.
func (p *Part) draftedExtent(r *Region) (hla.Extent, error) {
	extent := make(hla.Extent, len(r.Dimensions))
	for i, d := range r.Dimensions {
		bounds, err := p.Bounds(r, d)
		if err != nil {
			return nil, err
		}
		extent[i] = bounds
	}
	return extent, nil
}

// Reshape commits new extents. A dimension of the region that an extent leaves out is spanned in full.
func (p *Part) Reshape(r *Region, extents []hla.Extent) error {
	if len(extents) == 0 {
		return fmt.Errorf("%w: a region needs an extent", hla.ErrInvalidRegion)
	}
	if len(extents) > hla.MaxExtents {
		return fmt.Errorf("the region is %w: %d extents, and the limit is %d", hla.ErrTooLarge, len(extents), hla.MaxExtents)
	}
	for _, e := range extents {
		err := p.checkExtent(r, e)
		if err != nil {
			return err
		}
	}

	// The new shape overwrites the old one where it fits.
	shape := r.Shape
	if shape == nil && len(extents) == 1 {
		shape = append(r.extentRoom[:0], r.rangeRoom[:0])
	} else if len(shape) != len(extents) {
		shape = make(ddm.Region, len(extents))
	}
	for i, e := range extents {
		shape[i] = p.complete(r, e, shape[i])
	}
	p.setShape(r, shape)
	return nil
}

func (p *Part) setShape(r *Region, shape ddm.Region) {
	r.Shape = shape
	r.draft = r.draft[:0]
	if r.uses == 0 {
		return
	}
	for _, listener := range p.listeners {
		listener.RegionMoved(r)
	}
}

// complete returns e with a range for each of the region's dimensions, and with the default ranges. It uses the memory of reuse.
func (p *Part) complete(r *Region, e hla.Extent, reuse ddm.Extent) ddm.Extent {
	defaults := p.availability().defaultsFor(r.Dimensions)
	full := slices.Grow(reuse[:0], len(r.Dimensions)+len(defaults))
	for _, d := range r.Dimensions {
		full = append(full, ddm.Range{Dimension: ddm.Dimension(d), Upper: p.dimension(d).UpperBound})
	}
	for _, given := range e {
		i, _ := slices.BinarySearch(r.Dimensions, given.Dimension)
		full[i].Lower = given.Lower
		full[i].Upper = given.Upper
	}
	if len(defaults) > 0 {
		full = append(full, defaults...)
		slices.SortFunc(full, byDimension)
	}
	return full
}

func byDimension(a, b ddm.Range) int { return cmp.Compare(a.Dimension, b.Dimension) }
