package peer

import (
	"context"
	"errors"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// AttributeRegions pairs attributes with regions.
type AttributeRegions struct {
	Attributes []AttributeHandle
	Regions    []RegionHandle
}

// CreateRegion makes a region with no bounds. Set and commit them before it is used.
func (p *Peer) CreateRegion(dimensions ...DimensionHandle) (RegionHandle, error) {
	return do(p, "createRegion", func(x *core.Execution) (RegionHandle, error) {
		x.Supply(dimensions)
		r, err := x.Regions.Create(dimensions)
		if err != nil {
			return 0, err
		}
		return r.Handle, nil
	})
}

func createWith(x *core.Execution, dimensions []DimensionHandle, extents []Extent) (RegionHandle, error) {
	r, err := x.Regions.Create(dimensions)
	if err != nil {
		return 0, err
	}
	if err := x.Regions.Reshape(r, extents); err != nil {
		return 0, errors.Join(err, x.Regions.Delete(r.Handle))
	}
	return r.Handle, nil
}

// NewRegion creates a region and commits its bounds.
func (p *Peer) NewRegion(ranges ...Range) (RegionHandle, error) {
	dimensions := make([]DimensionHandle, len(ranges))
	for i, r := range ranges {
		dimensions[i] = r.Dimension
	}
	return do(p, "createRegion", func(x *core.Execution) (RegionHandle, error) {
		x.Supply(ranges)
		return createWith(x, dimensions, []Extent{ranges})
	})
}

// NewSpaceRegion makes an HLA 1.3 region: the union of extents in a routing space.
// An extent spans the whole of any dimension that it leaves out.
func (p *Peer) NewSpaceRegion(space string, extents ...Extent) (RegionHandle, error) {
	return do(p, "createRegion", func(x *core.Execution) (RegionHandle, error) {
		x.Supply(space, extents)
		s, err := x.FOM.Model().Space(space)
		if err != nil {
			return 0, notFound(err)
		}
		return createWith(x, s.Dimensions, extents)
	})
}

// MoveRegion sets and commits a region's bounds in one step.
func (p *Peer) MoveRegion(region RegionHandle, extents ...Extent) error {
	return p.core.Do("commitRegionModifications", func(x *core.Execution) error {
		x.Supply(region, extents)
		r, err := x.Regions.Get(region)
		if err != nil {
			return err
		}
		return x.Regions.Reshape(r, extents)
	})
}

// SetRangeBounds sets one range of a region. It takes effect when it is committed.
func (p *Peer) SetRangeBounds(region RegionHandle, bounds Range) error {
	return p.core.Do("setRangeBounds", func(x *core.Execution) error {
		x.Supply(region, bounds)
		return x.Regions.SetBounds(region, bounds)
	})
}

// GetRangeBounds returns the range that was last set for one of a region's dimensions.
func (p *Peer) GetRangeBounds(region RegionHandle, dimension DimensionHandle) (Range, error) {
	return do(p, "getRangeBounds", func(x *core.Execution) (Range, error) {
		x.Supply(region, dimension)
		r, err := x.Regions.Get(region)
		if err != nil {
			return Range{}, err
		}
		return x.Regions.Bounds(r, dimension)
	})
}

// GetDimensionHandleSet returns a region's dimensions.
func (p *Peer) GetDimensionHandleSet(region RegionHandle) ([]DimensionHandle, error) {
	return do(p, "getDimensionHandleSet", func(x *core.Execution) ([]DimensionHandle, error) {
		x.Supply(region)
		r, err := x.Regions.Get(region)
		if err != nil {
			return nil, err
		}
		return slices.Clone(r.Dimensions), nil
	})
}

// CommitRegionModifications puts into effect the bounds that were set.
func (p *Peer) CommitRegionModifications(regions ...RegionHandle) error {
	return p.core.Do("commitRegionModifications", func(x *core.Execution) error {
		x.Supply(regions)
		return x.Regions.Commit(regions)
	})
}

// DeleteRegion deletes a region that no subscription or attribute uses.
func (p *Peer) DeleteRegion(region RegionHandle) error {
	return p.core.Do("deleteRegion", func(x *core.Execution) error {
		x.Supply(region)
		return x.Regions.Delete(region)
	})
}

// associationsOf checks that each region can be used with the attributes that it is paired with.
func associationsOf(x *core.Execution, class ObjectClassHandle, pairs []AttributeRegions) (*omt.ObjectClass, []objects.Association, error) {
	c, err := x.FOM.ObjectClass(class)
	if err != nil {
		return nil, nil, err
	}
	var all []objects.Association
	for _, pair := range pairs {
		_, set, err := x.FOM.Attributes(class, pair.Attributes)
		if err != nil {
			return nil, nil, err
		}
		found := make([]*regions.Region, len(pair.Regions))
		for i, h := range pair.Regions {
			for _, a := range set {
				found[i], err = x.Regions.ForAttribute(h, c, a)
				if err != nil {
					return nil, nil, err
				}
			}
		}
		if len(set) > 0 && len(found) > 0 {
			all = append(all, objects.Association{Attributes: set, Regions: found})
		}
	}
	return c, all, nil
}

// RegisterObjectInstanceWithRegions is RegisterObjectInstance with update regions from the start.
func (p *Peer) RegisterObjectInstanceWithRegions(ctx context.Context, class ObjectClassHandle, name string, pairs []AttributeRegions) (ObjectInstanceHandle, error) {
	return p.register(ctx, "registerObjectInstanceWithRegions", class, name, pairs)
}

func (p *Peer) associate(service string, object ObjectInstanceHandle, pairs []AttributeRegions, change func(*objects.Part, *objects.Object, objects.Association)) error {
	return p.core.Do(service, func(x *core.Execution) error {
		x.Supply(object, pairs)
		o, err := x.Objects.Known(object)
		if err != nil {
			return err
		}
		_, associations, err := associationsOf(x, o.Known, pairs)
		for _, a := range associations {
			change(x.Objects, o, a)
		}
		return err
	})
}

// AssociateRegionsForUpdates adds to the regions in which attributes of an object are updated.
// For an attribute that this federate does not own, they hold from when it acquires it.
func (p *Peer) AssociateRegionsForUpdates(object ObjectInstanceHandle, pairs []AttributeRegions) error {
	return p.associate("associateRegionsForUpdates", object, pairs, (*objects.Part).Associate)
}

// UnassociateRegionsForUpdates takes regions away. An attribute left with none is updated in the default region.
func (p *Peer) UnassociateRegionsForUpdates(object ObjectInstanceHandle, pairs []AttributeRegions) error {
	return p.associate("unassociateRegionsForUpdates", object, pairs, (*objects.Part).Unassociate)
}

// SubscribeObjectClassAttributesWithRegions subscribes to updates whose regions overlap the given ones.
func (p *Peer) SubscribeObjectClassAttributesWithRegions(class ObjectClassHandle, pairs []AttributeRegions, options ...SubscribeOption) error {
	return p.core.Do("subscribeObjectClassAttributesWithRegions", func(x *core.Execution) error {
		x.Supply(class, pairs)
		terms, err := subscriptionTerms(x, options)
		if err != nil {
			return err
		}
		_, associations, err := associationsOf(x, class, pairs)
		for _, a := range associations {
			for _, r := range a.Regions {
				x.Declarations.Subscribe(declaration.Attribute, uint32(class), declaration.Members(a.Attributes), r, terms)
			}
		}
		return err
	})
}

// UnsubscribeObjectClassAttributesWithRegions undoes SubscribeObjectClassAttributesWithRegions.
func (p *Peer) UnsubscribeObjectClassAttributesWithRegions(class ObjectClassHandle, pairs []AttributeRegions) error {
	return p.core.Do("unsubscribeObjectClassAttributesWithRegions", func(x *core.Execution) error {
		x.Supply(class, pairs)
		_, associations, err := associationsOf(x, class, pairs)
		for _, a := range associations {
			for _, r := range a.Regions {
				x.Declarations.Unsubscribe(declaration.Attribute, uint32(class), declaration.Members(a.Attributes), r)
			}
		}
		return err
	})
}

func interactionRegions(x *core.Execution, class InteractionClassHandle, handles []RegionHandle) ([]*regions.Region, error) {
	c, err := x.FOM.InteractionClass(class)
	found := make([]*regions.Region, len(handles))
	for i := 0; i < len(handles) && err == nil; i++ {
		found[i], err = x.Regions.ForInteraction(handles[i], c)
	}
	if err != nil {
		return nil, err
	}
	return found, nil
}

// SubscribeInteractionClassWithRegions subscribes to interactions whose regions overlap the given ones.
// They are sent with SendInteraction and InRegions.
func (p *Peer) SubscribeInteractionClassWithRegions(class InteractionClassHandle, regions []RegionHandle, options ...SubscribeOption) error {
	return p.core.Do("subscribeInteractionClassWithRegions", func(x *core.Execution) error {
		x.Supply(class, regions)
		terms, err := interactionTerms(x, class, options)
		if err != nil {
			return err
		}
		found, err := interactionRegions(x, class, regions)
		for _, r := range found {
			x.Declarations.Subscribe(declaration.Interaction, uint32(class), wholeClass, r, terms)
		}
		return err
	})
}

// UnsubscribeInteractionClassWithRegions undoes SubscribeInteractionClassWithRegions.
func (p *Peer) UnsubscribeInteractionClassWithRegions(class InteractionClassHandle, regions []RegionHandle) error {
	return p.core.Do("unsubscribeInteractionClassWithRegions", func(x *core.Execution) error {
		x.Supply(class, regions)
		found, err := interactionRegions(x, class, regions)
		for _, r := range found {
			x.Declarations.Unsubscribe(declaration.Interaction, uint32(class), wholeClass, r)
		}
		return err
	})
}

// RequestAttributeValueUpdateWithRegions asks for the attributes whose update regions overlap the given ones.
func (p *Peer) RequestAttributeValueUpdateWithRegions(class ObjectClassHandle, pairs []AttributeRegions, tag []byte) error {
	return p.core.Request("requestAttributeValueUpdateWithRegions", len(tag), func(x *core.Execution) error {
		x.Supply(class, pairs, tag)
		_, associations, err := associationsOf(x, class, pairs)
		if err != nil {
			return err
		}
		return x.Messages.RequestClass(class, associations, tag)
	})
}
