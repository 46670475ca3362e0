package regions

import (
	"fmt"
	"math"
	"runtime"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Region is one of this federate's regions. Other parts only read its fields.
type Region struct {
	Handle hla.RegionHandle
	// Dimensions are those that it was created with, sorted.
	Dimensions []omt.DimensionHandle
	// Shape is what was last committed, with the FOM's default ranges. It is nil before that.
	Shape ddm.Region

	// uses counts the calls of Use that no Release has undone.
	uses int
	// draft holds the bounds that SetBounds gave and that are not yet committed, sorted by dimension.
	draft hla.Extent
	// These back the slices of the usual region, to keep it in one piece. With many regions, cache misses are most of a move's cost.
	dimensionRoom [2]omt.DimensionHandle
	extentRoom    [1]ddm.Extent
	rangeRoom     [2]ddm.Range
}

// Use says that a subscription or an update association names the region, which therefore cannot be deleted.
func (r *Region) Use() { r.uses++ }

// Release undoes one call of Use.
func (r *Region) Release() { r.uses-- }

// Preload reads a field in each of the region's cache lines, so that the processor fetches them at once.
func (r *Region) Preload() {
	runtime.KeepAlive(r.Handle)
	runtime.KeepAlive(r.uses)
	runtime.KeepAlive(r.extentRoom[0])
	runtime.KeepAlive(r.rangeRoom[1].Upper)
}

// MoveListener hears that a region which is in use has a new shape.
type MoveListener interface {
	RegionMoved(*Region)
}

// Part is the regions of one federate.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	listeners []MoveListener
	isLenient bool

	byHandle paged.Table[hla.RegionHandle, *Region]
	// created counts the regions created since the join. It gives the low half of a handle, and the federate gives the high half.
	created uint32
	// cached is the availability of dimensions in the model that was last asked about.
	cached *availability
	// checkedExtents numbers the extents that are checked. givenBy holds, by dimension, the number of the last one to give it.
	checkedExtents uint64
	givenBy        []uint64
}

// Deps are what the part uses.
type Deps struct {
	Registry *bus.Registry
	Roster   *bus.Roster
	FOM      *bus.FOM
	// IsLenient lets an attribute or an interaction class that has no dimensions take any region.
	IsLenient bool
}

// New adds the part to an execution.
func New(deps Deps) *Part {
	p := &Part{roster: deps.Roster, fom: deps.FOM, isLenient: deps.IsLenient}
	deps.Registry.Add(bus.Hooks{Started: p.reset, Stopped: p.reset})
	return p
}

// SetListeners says who hears of moves, and in what order.
func (p *Part) SetListeners(listeners ...MoveListener) { p.listeners = listeners }

func (p *Part) reset() {
	p.byHandle.Clear()
	p.created = 0
}

// Get returns a region, committed or not.
func (p *Part) Get(h hla.RegionHandle) (*Region, error) {
	r := p.byHandle.Get(h)
	if r != nil {
		return r, nil
	}
	creator := hla.FederateHandle(h >> 32)
	if creator != p.roster.Self().Handle && p.roster.ByHandle(creator) != nil {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrRegionNotCreatedByThisFederate, h)
	}
	return nil, fmt.Errorf("%w: handle %d", hla.ErrInvalidRegion, h)
}

// PreloadEntry brings into the processor's caches what Get reads.
func (p *Part) PreloadEntry(h hla.RegionHandle) { runtime.KeepAlive(p.byHandle.Get(h)) }

// List returns up to most of the committed regions, in order of handle, and how many regions there are.
func (p *Part) List(most int) (list []*Region, total int) {
	for _, r := range p.byHandle.All() {
		if len(list) == most {
			break
		}
		if r.Shape != nil {
			list = append(list, r)
		}
	}
	return list, p.byHandle.Len()
}

// Create makes a region with no bounds yet.
func (p *Part) Create(dimensions []omt.DimensionHandle) (*Region, error) {
	for _, d := range dimensions {
		if d == 0 || int(d) > len(p.fom.Model().Dimensions) {
			return nil, fmt.Errorf("%w: %d", hla.ErrInvalidDimensionHandle, d)
		}
	}
	if p.byHandle.Len() >= hla.MaxRegions || p.created == math.MaxUint32 {
		return nil, fmt.Errorf("the number of regions is %w: the limit is %d", hla.ErrTooLarge, hla.MaxRegions)
	}

	p.created++
	r := &Region{Handle: hla.RegionHandle(p.roster.Self().Handle)<<32 | hla.RegionHandle(p.created)}
	r.Dimensions = append(r.dimensionRoom[:0], dimensions...)
	r.Dimensions = asSet(r.Dimensions)
	p.byHandle.Set(r.Handle, r)
	return r, nil
}

// Delete removes a region that is not in use.
func (p *Part) Delete(h hla.RegionHandle) error {
	r, err := p.Get(h)
	if err != nil {
		return err
	}
	if r.uses > 0 {
		return fmt.Errorf("%w: handle %d", hla.ErrRegionInUseForUpdateOrSubscription, h)
	}
	p.byHandle.Delete(h)
	return nil
}

func (p *Part) dimension(h omt.DimensionHandle) *omt.Dimension { return p.fom.Model().Dimensions[h-1] }
