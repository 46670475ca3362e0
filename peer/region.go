package peer

import (
	"errors"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// AttributeRegions pairs attributes with regions. Each of the regions applies to each of the attributes.
type AttributeRegions struct {
	// Attributes and Regions are the two sides of the pair.
	Attributes []AttributeHandle
	Regions    []RegionHandle
}

func createRegion(x *core.Execution, dimensions []DimensionHandle) (RegionHandle, error) {
	region, err := x.Regions.Create(dimensions)
	if err != nil {
		return 0, err
	}
	return region.Handle, nil
}

func newRegion(x *core.Execution, ranges []Range) (RegionHandle, error) {
	dimensions := make([]DimensionHandle, len(ranges))
	for i, bounds := range ranges {
		dimensions[i] = bounds.Dimension
	}
	return createWithExtents(x, dimensions, []Extent{ranges})
}

func newSpaceRegion(x *core.Execution, space string, extents []Extent) (RegionHandle, error) {
	definition, err := lookUp(x, space, x.FOM.Model().Space)
	if err != nil {
		return 0, err
	}
	return createWithExtents(x, definition.Dimensions, extents)
}

// createWithExtents leaves no region behind if the extents are refused.
func createWithExtents(x *core.Execution, dimensions []DimensionHandle, extents []Extent) (RegionHandle, error) {
	region, err := x.Regions.Create(dimensions)
	if err != nil {
		return 0, err
	}
	err = x.Regions.Reshape(region, extents)
	if err != nil {
		deleteErr := x.Regions.Delete(region.Handle)
		return 0, errors.Join(err, deleteErr)
	}
	return region.Handle, nil
}

func moveRegion(x *core.Execution, handle RegionHandle, extents []Extent) error {
	x.Objects.PreloadRegion(handle)
	region, err := x.Regions.Get(handle)
	if err != nil {
		return err
	}
	return x.Regions.Reshape(region, extents)
}

func setRangeBounds(x *core.Execution, region RegionHandle, bounds Range) error {
	x.Objects.PreloadRegion(region)
	return x.Regions.SetBounds(region, bounds)
}

func getRangeBounds(x *core.Execution, handle RegionHandle, dimension DimensionHandle) (Range, error) {
	region, err := x.Regions.Get(handle)
	if err != nil {
		return Range{}, err
	}
	return x.Regions.Bounds(region, dimension)
}

func getDimensionHandleSet(x *core.Execution, handle RegionHandle) ([]DimensionHandle, error) {
	region, err := x.Regions.Get(handle)
	if err != nil {
		return nil, err
	}
	return slices.Clone(region.Dimensions), nil
}

func commitRegionModifications(x *core.Execution, handles []RegionHandle) error {
	return x.Regions.Commit(handles)
}

func deleteRegion(x *core.Execution, region RegionHandle) error { return x.Regions.Delete(region) }

// associationsOf checks that each region can be used with the attributes that it is paired with.
// It leaves out the pairs that lack attributes or regions.
func associationsOf(
	x *core.Execution, class ObjectClassHandle, pairs []AttributeRegions,
) (*omt.ObjectClass, []objects.Association, error) {
	definition, err := x.FOM.ObjectClass(class)
	if err != nil {
		return nil, nil, err
	}

	var associations []objects.Association
	for _, pair := range pairs {
		_, set, err := x.FOM.Attributes(class, pair.Attributes)
		if err != nil {
			return nil, nil, err
		}
		found := make([]*regions.Region, len(pair.Regions))
		for i, handle := range pair.Regions {
			for _, attribute := range set {
				found[i], err = x.Regions.ForAttribute(handle, definition, attribute)
				if err != nil {
					return nil, nil, err
				}
			}
		}
		if len(set) > 0 && len(found) > 0 {
			associations = append(associations, objects.Association{Attributes: set, Regions: found})
		}
	}
	return definition, associations, nil
}

func registerObjectInstanceWithRegions(
	x *core.Execution, class ObjectClassHandle, name string, pairs []AttributeRegions,
) (ObjectInstanceHandle, error) {
	if x.Objects.Adopts() && x.Ownership.IsAdoptable(name) {
		return adoptObjectInstance(x, class, name, pairs)
	}
	definition, associations, err := associationsOf(x, class, pairs)
	if err != nil {
		return 0, err
	}
	err = claimName(x, definition, name, associations)
	if err != nil {
		return 0, err
	}
	err = x.Flow.AdmitRegistration(name)
	if err != nil {
		return 0, err
	}
	object, err := x.Objects.Register(definition, name, associations)
	if err != nil {
		return 0, explainRegistration(x, err)
	}
	return object.Handle, nil
}

func associateRegionsForUpdates(x *core.Execution, object ObjectInstanceHandle, pairs []AttributeRegions) error {
	return changeAssociations(x, object, pairs, x.Objects.Associate)
}

func unassociateRegionsForUpdates(x *core.Execution, object ObjectInstanceHandle, pairs []AttributeRegions) error {
	return changeAssociations(x, object, pairs, x.Objects.Unassociate)
}

func changeAssociations(
	x *core.Execution, object ObjectInstanceHandle, pairs []AttributeRegions, change func(*objects.Object, objects.Association),
) error {
	known, err := x.Objects.Known(object)
	if err != nil {
		return err
	}
	_, associations, err := associationsOf(x, known.Known, pairs)
	if err != nil {
		return err
	}
	for _, association := range associations {
		change(known, association)
	}
	return nil
}

func subscribeObjectClassAttributesWithRegions(
	x *core.Execution, class ObjectClassHandle, pairs []AttributeRegions, options []SubscribeOption,
) error {
	terms, err := subscriptionTerms(x, options)
	if err != nil {
		return err
	}
	_, associations, err := associationsOf(x, class, pairs)
	if err != nil {
		return err
	}
	for _, association := range associations {
		for _, region := range association.Regions {
			x.Declarations.Subscribe(declaration.Attribute, uint32(class), declaration.Members(association.Attributes), region, terms)
		}
	}
	return nil
}

func unsubscribeObjectClassAttributesWithRegions(x *core.Execution, class ObjectClassHandle, pairs []AttributeRegions) error {
	_, associations, err := associationsOf(x, class, pairs)
	if err != nil {
		return err
	}
	for _, association := range associations {
		for _, region := range association.Regions {
			x.Declarations.Unsubscribe(declaration.Attribute, uint32(class), declaration.Members(association.Attributes), region)
		}
	}
	return nil
}

// interactionRegions checks that each region can be used with an interaction class.
func interactionRegions(x *core.Execution, class InteractionClassHandle, handles []RegionHandle) ([]*regions.Region, error) {
	definition, err := x.FOM.InteractionClass(class)
	if err != nil {
		return nil, err
	}
	found := make([]*regions.Region, len(handles))
	for i, handle := range handles {
		found[i], err = x.Regions.ForInteraction(handle, definition)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func subscribeInteractionClassWithRegions(
	x *core.Execution, class InteractionClassHandle, handles []RegionHandle, options []SubscribeOption,
) error {
	terms, err := interactionTerms(x, class, options)
	if err != nil {
		return err
	}
	found, err := interactionRegions(x, class, handles)
	if err != nil {
		return err
	}
	for _, region := range found {
		x.Declarations.Subscribe(declaration.Interaction, uint32(class), wholeClass, region, terms)
	}
	return nil
}

func unsubscribeInteractionClassWithRegions(x *core.Execution, class InteractionClassHandle, handles []RegionHandle) error {
	found, err := interactionRegions(x, class, handles)
	if err != nil {
		return err
	}
	for _, region := range found {
		x.Declarations.Unsubscribe(declaration.Interaction, uint32(class), wholeClass, region)
	}
	return nil
}

func requestAttributeValueUpdateWithRegions(x *core.Execution, class ObjectClassHandle, pairs []AttributeRegions, tag []byte) error {
	_, associations, err := associationsOf(x, class, pairs)
	if err != nil {
		return err
	}
	return x.Messages.RequestClass(class, associations, tag)
}
