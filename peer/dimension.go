package peer

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// ServiceGroup is one of the standard's groups of services.
type ServiceGroup = hla.ServiceGroup

// The service groups.
const (
	FederationManagement       = hla.FederationManagement
	DeclarationManagement      = hla.DeclarationManagement
	ObjectManagement           = hla.ObjectManagement
	OwnershipManagement        = hla.OwnershipManagement
	TimeManagement             = hla.TimeManagement
	DataDistributionManagement = hla.DataDistributionManagement
	SupportServices            = hla.SupportServices
)

// GetAvailableDimensionsForClassAttribute returns the dimensions that a region may have if it is used with an attribute.
func (p *Peer) GetAvailableDimensionsForClassAttribute(class ObjectClassHandle, attribute AttributeHandle) ([]DimensionHandle, error) {
	return query(p, "getAvailableDimensionsForClassAttribute", func(x *core.Execution) ([]DimensionHandle, error) {
		x.Supply(class, attribute)
		c, a, err := classAttribute(x, class, attribute)
		if err != nil {
			return nil, err
		}
		return regions.OfAttribute(c, a), nil
	})
}

// GetAvailableDimensionsForObjectClass returns the dimensions that are available to any attribute of a class.
func (p *Peer) GetAvailableDimensionsForObjectClass(class ObjectClassHandle) ([]DimensionHandle, error) {
	return query(p, "getAvailableDimensionsForObjectClass", func(x *core.Execution) ([]DimensionHandle, error) {
		x.Supply(class)
		c, err := entry(x.FOM.Model().ObjectClasses, class, ErrInvalidObjectClassHandle)
		if err != nil {
			return nil, err
		}
		dimensions := regions.OfObjectClass(c)
		for _, a := range x.FOM.Model().Attributes {
			if bus.IsA(c, a.Class) {
				dimensions = append(dimensions, a.Dimensions...)
			}
		}
		slices.Sort(dimensions)
		return slices.Compact(dimensions), nil
	})
}

// GetAvailableDimensionsForInteractionClass returns the dimensions that a region may have if it is used with a class.
func (p *Peer) GetAvailableDimensionsForInteractionClass(class InteractionClassHandle) ([]DimensionHandle, error) {
	return query(p, "getAvailableDimensionsForInteractionClass", func(x *core.Execution) ([]DimensionHandle, error) {
		x.Supply(class)
		c, err := entry(x.FOM.Model().InteractionClasses, class, ErrInvalidInteractionClassHandle)
		if err != nil {
			return nil, err
		}
		return regions.OfInteractionClass(c), nil
	})
}

// Handles are the same at every federate and are never given again, so each is its own normal form.
func normalize[H ~uint8 | ~uint32 | ~uint64](p *Peer, service string, h H, invalid error, valid func(*core.Execution) bool) (uint64, error) {
	return query(p, service, func(x *core.Execution) (uint64, error) {
		x.Supply(h)
		if !valid(x) {
			return 0, fmt.Errorf("%w: %d", invalid, h)
		}
		return uint64(h), nil
	})
}

// NormalizeFederateHandle returns a federate's point in the dimension HLAfederate.
func (p *Peer) NormalizeFederateHandle(h FederateHandle) (uint64, error) {
	return normalize(p, "normalizeFederateHandle", h, ErrInvalidFederateHandle, func(x *core.Execution) bool {
		_, err := x.Federation.NameOf(h)
		return err == nil
	})
}

// NormalizeServiceGroup returns a group's point in the dimension HLAserviceGroup.
func (p *Peer) NormalizeServiceGroup(group ServiceGroup) (uint64, error) {
	return normalize(p, "normalizeServiceGroup", group, ErrInvalidServiceGroup, func(*core.Execution) bool { return group <= SupportServices })
}

// NormalizeObjectClassHandle returns a number for a class that is the same at every federate.
func (p *Peer) NormalizeObjectClassHandle(h ObjectClassHandle) (uint64, error) {
	return normalize(p, "normalizeObjectClassHandle", h, ErrInvalidObjectClassHandle, func(x *core.Execution) bool {
		_, err := x.FOM.ObjectClass(h)
		return err == nil
	})
}

// NormalizeInteractionClassHandle returns a number for a class that is the same at every federate.
func (p *Peer) NormalizeInteractionClassHandle(h InteractionClassHandle) (uint64, error) {
	return normalize(p, "normalizeInteractionClassHandle", h, ErrInvalidInteractionClassHandle, func(x *core.Execution) bool {
		_, err := x.FOM.InteractionClass(h)
		return err == nil
	})
}

// NormalizeObjectInstanceHandle returns a number for an object that is the same at every federate.
// It takes up to 64 bits. The object must exist, but this federate need not have discovered it.
func (p *Peer) NormalizeObjectInstanceHandle(h ObjectInstanceHandle) (uint64, error) {
	return normalize(p, "normalizeObjectInstanceHandle", h, ErrInvalidObjectInstanceHandle, func(x *core.Execution) bool { return x.Objects.Find(h) != nil })
}
