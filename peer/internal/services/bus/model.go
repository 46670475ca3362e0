package bus

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// ObjectClass returns a class, or ObjectClassNotDefined.
func (b *Bus) ObjectClass(h omt.ObjectClassHandle) (*omt.ObjectClass, error) {
	if int(h)-1 < 0 || int(h) > len(b.Model.ObjectClasses) {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrObjectClassNotDefined, h)
	}
	return b.Model.ObjectClasses[h-1], nil
}

// InteractionClass returns a class, or InteractionClassNotDefined.
func (b *Bus) InteractionClass(h omt.InteractionClassHandle) (*omt.InteractionClass, error) {
	if int(h)-1 < 0 || int(h) > len(b.Model.InteractionClasses) {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrInteractionClassNotDefined, h)
	}
	return b.Model.InteractionClasses[h-1], nil
}

// IsA reports whether class is ancestor or descends from it.
func IsA(class *omt.ObjectClass, ancestor omt.ObjectClassHandle) bool {
	for ; class != nil && class.Handle != ancestor; class = class.Parent {
	}
	return class != nil
}

// Attribute returns an attribute of class, or AttributeNotDefined.
func (b *Bus) Attribute(class *omt.ObjectClass, h omt.AttributeHandle) (*omt.Attribute, error) {
	if int(h)-1 < 0 || int(h) > len(b.Model.Attributes) || !IsA(class, b.Model.Attributes[h-1].Class) {
		return nil, fmt.Errorf("%w: %s has no attribute with handle %d", hla.ErrAttributeNotDefined, class.Name, h)
	}
	return b.Model.Attributes[h-1], nil
}

// Attributes checks that a class has the attributes. It returns the class, and them as a new sorted set.
func (b *Bus) Attributes(h omt.ObjectClassHandle, attributes []omt.AttributeHandle) (*omt.ObjectClass, []omt.AttributeHandle, error) {
	class, err := b.ObjectClass(h)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range attributes {
		if _, err := b.Attribute(class, a); err != nil {
			return nil, nil, err
		}
	}
	set := slices.Clone(attributes)
	slices.Sort(set)
	return class, slices.Compact(set), nil
}

// HasParameter reports whether class declares or inherits a parameter.
func (b *Bus) HasParameter(class *omt.InteractionClass, h omt.ParameterHandle) bool {
	if int(h)-1 < 0 || int(h) > len(b.Model.Parameters) {
		return false
	}
	for declarer := b.Model.Parameters[h-1].Class; class != nil && class.Handle != declarer; class = class.Parent {
	}
	return class != nil
}
