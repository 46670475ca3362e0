// Package plane is a federate in a square world of entities, for the demo and the ddm workload.
package plane

import (
	"cmp"
	"context"
	_ "embed"
	"errors"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

//go:embed plane.xml
var fom []byte

// Side is the upper bound of both dimensions.
const Side = 1_000_000

// Square is an area by its lowest corner. One of side 1 is a point.
type Square struct{ X, Y, Side uint64 }

// Holds reports whether a point is inside s.
func (s Square) Holds(point Square) bool {
	return s.X <= point.X && point.X < s.X+s.Side && s.Y <= point.Y && point.Y < s.Y+s.Side
}

// Mix is a hash that stands in for a random source, so that any process can calculate any position.
// Its steps are those of the generator SplitMix64.
func Mix(values ...uint64) (h uint64) {
	for _, v := range values {
		h += v + 0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		h ^= h >> 31
	}
	return h
}

// Federate publishes entities, and is regulating and constrained with a lookahead of 1.
type Federate struct {
	*peer.Peer
	class peer.ObjectClassHandle
	state []peer.AttributeHandle
	x, y  peer.DimensionHandle
}

// Entity is an object and, unless it is everywhere, its update region.
type Entity struct {
	Object peer.ObjectInstanceHandle
	Region peer.RegionHandle
}

// Join returns once count federates have joined.
func Join(ctx context.Context, federationName, name string, count int, callbacks peer.Callbacks) (*Federate, error) {
	module, err := omt.Read("plane.xml", fom)
	if err != nil {
		return nil, err
	}
	federation := peer.Federation{Name: federationName, Modules: []*omt.Module{module}, TimeType: peer.Integer64Time}
	p, err := peer.Join(ctx, federation, name, peer.Config{Callbacks: callbacks})
	if err != nil {
		return nil, err
	}
	f := &Federate{Peer: p}
	if err := f.prepare(ctx, count); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return f, nil
}

func (f *Federate) prepare(ctx context.Context, count int) error {
	var classErr, xErr, yErr error
	f.class, f.state, classErr = f.ObjectClass("Entity", "State")
	f.x, xErr = f.GetDimensionHandle("X")
	f.y, yErr = f.GetDimensionHandle("Y")
	if err := cmp.Or(classErr, xErr, yErr); err != nil {
		return err
	}
	if err := f.PublishObjectClassAttributes(f.class, f.state); err != nil {
		return err
	}
	if _, err := f.Regulate(ctx, peer.Int(1)); err != nil {
		return err
	}
	if _, err := f.Constrain(ctx); err != nil {
		return err
	}
	return f.WaitForFederates(ctx, count)
}

func (f *Federate) extent(s Square) peer.Extent {
	return peer.Extent{{Dimension: f.x, Lower: s.X, Upper: s.X + s.Side}, {Dimension: f.y, Lower: s.Y, Upper: s.Y + s.Side}}
}

func (f *Federate) stateIn(region peer.RegionHandle) []peer.AttributeRegions {
	return []peer.AttributeRegions{{Attributes: f.state, Regions: []peer.RegionHandle{region}}}
}

// Watch subscribes to the entities in an area.
func (f *Federate) Watch(area Square) (peer.RegionHandle, error) {
	region, err := f.NewRegion(f.extent(area)...)
	if err != nil {
		return 0, err
	}
	return region, f.SubscribeObjectClassAttributesWithRegions(f.class, f.stateIn(region))
}

// WatchAll subscribes without a region.
func (f *Federate) WatchAll() error { return f.SubscribeObjectClassAttributes(f.class, f.state) }

// Place registers an entity at a point. The name is a reserved one, or empty.
func (f *Federate) Place(ctx context.Context, name string, at Square) (e Entity, err error) {
	e.Region, err = f.NewRegion(f.extent(at)...)
	if err != nil {
		return e, err
	}
	e.Object, err = f.RegisterObjectInstanceWithRegions(ctx, f.class, name, f.stateIn(e.Region))
	return e, err
}

// PlaceEverywhere registers an entity without a region.
func (f *Federate) PlaceEverywhere(ctx context.Context) (Entity, error) {
	object, err := f.RegisterObjectInstance(ctx, f.class, "")
	return Entity{Object: object}, err
}

// Move moves the region of an entity or of a subscription.
func (f *Federate) Move(region peer.RegionHandle, to Square) error {
	return f.MoveRegion(region, f.extent(to))
}

// Update sends an entity's state with a timestamp.
func (f *Federate) Update(ctx context.Context, e Entity, state []byte, time int) error {
	values := []peer.AttributeValue{{Handle: f.state[0], Data: state}}
	_, err := f.UpdateAttributeValues(ctx, e.Object, values, peer.At(peer.Int(int64(time))))
	return err
}

// Advance returns at the grant of time.
func (f *Federate) Advance(ctx context.Context, time int) error {
	return f.AdvanceTo(ctx, peer.Int(int64(time)))
}
