package regions

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
)

// OfObjectClass returns the dimensions that a class declares or inherits, sorted.
// Only the 2025 format gives dimensions to a class.
func OfObjectClass(class *omt.ObjectClass) (dimensions []omt.DimensionHandle) {
	for ; class != nil; class = class.Parent {
		dimensions = append(dimensions, class.Dimensions...)
	}
	return asSet(dimensions)
}

// OfAttribute returns the dimensions available to an attribute at a class, sorted.
func OfAttribute(class *omt.ObjectClass, a *omt.Attribute) []omt.DimensionHandle {
	return asSet(append(OfObjectClass(class), a.Dimensions...))
}

// OfInteractionClass returns the dimensions that a class declares or inherits, sorted.
func OfInteractionClass(class *omt.InteractionClass) (dimensions []omt.DimensionHandle) {
	for ; class != nil; class = class.Parent {
		dimensions = append(dimensions, class.Dimensions...)
	}
	return asSet(dimensions)
}

func asSet(dimensions []omt.DimensionHandle) []omt.DimensionHandle {
	slices.Sort(dimensions)
	return slices.Compact(dimensions)
}
