// Package regions keeps the regions that a federate has created.
package regions

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Region is one of this federate's regions.
type Region struct {
	Handle hla.RegionHandle
	// Dimensions are those that it was created with, sorted.
	Dimensions []omt.DimensionHandle
	// Shape is what was last committed, with the FOM's default ranges. It is nil before that.
	Shape ddm.Region
	// Uses counts the subscriptions and update associations that name it.
	Uses int

	// moved is what OnMoved was given.
	moved func()
	// draft holds the bounds that SetBounds gave and that are not yet committed, sorted by dimension.
	draft hla.Extent
	// Room for the usual region keeps it in one piece. With many regions, cache misses are most of a move's cost.
	dimensionRoom [2]omt.DimensionHandle
	extentRoom    [1]ddm.Extent
	rangeRoom     [2]ddm.Range
}

// Part is the regions of one federate.
type Part struct {
	roster *bus.Roster
	fom    *bus.FOM

	// moved is what OnMoved was given.
	moved func(*Region)

	byHandle map[hla.RegionHandle]*Region
	created  uint32
	known    *availability
	// marks finds a dimension that an extent gives twice: it holds, by handle, the last extent to give it.
	marks   []uint64
	extents uint64
}

// Deps are what the part uses.
type Deps struct {
	Registry *bus.Registry
	Roster   *bus.Roster
	FOM      *bus.FOM
}

// New adds the part to an execution.
func New(deps Deps) *Part {
	p := &Part{
		roster: deps.Roster,
		fom:    deps.FOM,
	}
	deps.Registry.Add(bus.Hooks{
		Started: func() {
			p.byHandle = map[hla.RegionHandle]*Region{}
			p.created = 0
		},
		Stopped: func() { p.byHandle = nil },
	})
	return p
}

// Get returns a region, committed or not.
func (p *Part) Get(h hla.RegionHandle) (*Region, error) {
	if r := p.byHandle[h]; r != nil {
		return r, nil
	}
	if creator := hla.FederateHandle(h >> 32); creator != p.roster.Self().Handle && p.roster.ByHandle(creator) != nil {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrRegionNotCreatedByThisFederate, h)
	}
	return nil, fmt.Errorf("%w: handle %d", hla.ErrInvalidRegion, h)
}

// List returns the committed regions, by handle, and how many regions there are. Of more than most, it picks any.
func (p *Part) List(most int) (list []*Region, total int) {
	for _, r := range p.byHandle {
		if len(list) == most {
			break
		}
		if r.Shape != nil {
			list = append(list, r)
		}
	}
	slices.SortFunc(list, func(a, b *Region) int { return cmp.Compare(a.Handle, b.Handle) })
	return list, len(p.byHandle)
}

// Create makes a region with no bounds yet.
func (p *Part) Create(dimensions []omt.DimensionHandle) (*Region, error) {
	for _, d := range dimensions {
		if d == 0 || int(d) > len(p.fom.Model().Dimensions) {
			return nil, fmt.Errorf("%w: %d", hla.ErrInvalidDimensionHandle, d)
		}
	}
	if len(p.byHandle) >= hla.MaxRegions || p.created == ^uint32(0) {
		return nil, fmt.Errorf("the number of regions is %w: the limit is %d", hla.ErrTooLarge, hla.MaxRegions)
	}
	p.created++
	r := &Region{Handle: hla.RegionHandle(p.roster.Self().Handle)<<32 | hla.RegionHandle(p.created)}
	r.Dimensions = append(r.dimensionRoom[:0], dimensions...)
	slices.Sort(r.Dimensions)
	r.Dimensions = slices.Compact(r.Dimensions)
	p.byHandle[r.Handle] = r
	return r, nil
}

// Delete removes a region that is not in use.
func (p *Part) Delete(h hla.RegionHandle) error {
	r, err := p.Get(h)
	if err != nil {
		return err
	}
	if r.Uses > 0 {
		return fmt.Errorf("%w: handle %d", hla.ErrRegionInUseForUpdateOrSubscription, h)
	}
	delete(p.byHandle, h)
	return nil
}

func (p *Part) checkRange(r *Region, bounds hla.Range) error {
	if !sorted.Has(r.Dimensions, bounds.Dimension) {
		return fmt.Errorf("%w: handle %d", hla.ErrRegionDoesNotContainSpecifiedDimension, bounds.Dimension)
	}
	d := p.fom.Model().Dimensions[bounds.Dimension-1]
	if bounds.Lower > bounds.Upper || bounds.Lower == bounds.Upper && d.Space == "" || bounds.Lower >= d.UpperBound || bounds.Upper > d.UpperBound {
		return fmt.Errorf("%w: [%d, %d) is no part of %s, which is [0, %d)", hla.ErrInvalidRangeBound, bounds.Lower, bounds.Upper, d.Name, d.UpperBound)
	}
	return nil
}

func (p *Part) checkExtent(r *Region, e hla.Extent) error {
	p.extents++
	if dimensions := len(p.fom.Model().Dimensions); len(p.marks) <= dimensions {
		p.marks = make([]uint64, 2*dimensions+1)
	}
	for _, bounds := range e {
		if err := p.checkRange(r, bounds); err != nil {
			return err
		}
		if p.marks[bounds.Dimension] == p.extents {
			name := p.fom.Model().Dimensions[bounds.Dimension-1].Name
			return fmt.Errorf("%w: %s is given twice in one extent", hla.ErrInvalidRangeBound, name)
		}
		p.marks[bounds.Dimension] = p.extents
	}
	return nil
}

// SetBounds changes one range of a region, from its next commit.
func (p *Part) SetBounds(h hla.RegionHandle, bounds hla.Range) error {
	r, err := p.Get(h)
	if err == nil {
		err = p.checkRange(r, bounds)
	}
	if err == nil {
		r.setDraft(bounds)
	}
	return err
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

// Bounds returns the range last set for one of a region's dimensions.
func (p *Part) Bounds(r *Region, d omt.DimensionHandle) (hla.Range, error) {
	if !sorted.Has(r.Dimensions, d) {
		return hla.Range{}, fmt.Errorf("%w: handle %d", hla.ErrRegionDoesNotContainSpecifiedDimension, d)
	}
	i, drafted := r.searchDraft(d)
	if drafted {
		return r.draft[i], nil
	}
	if len(r.Shape) == 0 {
		return hla.Range{}, fmt.Errorf("%w: region %d has no bounds for %s", hla.ErrInvalidRegion, r.Handle, p.fom.Model().Dimensions[d-1].Name)
	}
	i, _ = slices.BinarySearchFunc(r.Shape[0], ddm.Range{Dimension: ddm.Dimension(d)}, byDimension)
	found := r.Shape[0][i]
	return hla.Range{Dimension: d, Lower: found.Lower, Upper: found.Upper}, nil
}

// Commit gives regions the bounds that were set. In one of several extents, they are the first's.
func (p *Part) Commit(handles []hla.RegionHandle) error {
	for _, commit := range []bool{false, true} { // none changes unless all can
		for _, h := range handles {
			r, err := p.Get(h)
			if err != nil {
				return err
			}
			first := make(hla.Extent, len(r.Dimensions))
			for i, d := range r.Dimensions {
				first[i], err = p.Bounds(r, d)
				if err != nil {
					return err
				}
			}
			if commit {
				p.reshape(r, append(ddm.Region{p.complete(r, first, nil)}, r.Shape[min(1, len(r.Shape)):]...))
			}
		}
	}
	return nil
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
		if err := p.checkExtent(r, e); err != nil {
			return err
		}
	}
	shape := r.Shape
	if shape == nil && len(extents) == 1 {
		shape = append(r.extentRoom[:0], r.rangeRoom[:0])
	} else if len(shape) != len(extents) {
		shape = make(ddm.Region, len(extents))
	}
	for i, e := range extents {
		shape[i] = p.complete(r, e, shape[i])
	}
	p.reshape(r, shape)
	return nil
}

func (p *Part) reshape(r *Region, shape ddm.Region) {
	r.Shape = shape
	r.draft = r.draft[:0]
	if r.Uses > 0 {
		p.moved(r)
		if r.moved != nil {
			r.moved()
		}
	}
}

// complete fills the memory of full with a range for each of the region's dimensions, and the default ranges.
func (p *Part) complete(r *Region, e hla.Extent, full ddm.Extent) ddm.Extent {
	defaults := p.availability().defaultsFor(r.Dimensions)
	full = slices.Grow(full[:0], len(r.Dimensions)+len(defaults))
	for _, d := range r.Dimensions {
		full = append(full, ddm.Range{Dimension: ddm.Dimension(d), Upper: p.fom.Model().Dimensions[d-1].UpperBound})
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
