package bus

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/logical"
)

// FOM is what describes an execution: its name, its time scale and its object model.
// Its methods that take a handle check it, and return the standard's exception.
type FOM struct {
	name  string
	id    uint64
	scale lbts.Scale
	model *omt.Model
}

// ExecutionName returns the name of the execution.
func (f *FOM) ExecutionName() string { return f.name }

// ExecutionID returns the number that tells this execution from others of its name.
func (f *FOM) ExecutionID() uint64 { return f.id }

// Scale returns the execution's type of logical time.
func (f *FOM) Scale() lbts.Scale { return f.scale }

// Time converts a logical time to the API's type.
func (f *FOM) Time(t lbts.Time) hla.Time { return logical.Time(f.scale, t) }

// Model returns the object model. It is replaced when a joining federate brings modules, but handles stay valid.
func (f *FOM) Model() *omt.Model { return f.model }

// SetModel replaces the object model. It is called only to create the execution, and to apply a join or a snapshot.
func (f *FOM) SetModel(model *omt.Model) { f.model = model }

// defined reports whether a handle is one of count handles, which start at 1.
func defined(handle, count int) bool { return 1 <= handle && handle <= count }

// ObjectClass returns a class, or ObjectClassNotDefined.
func (f *FOM) ObjectClass(h omt.ObjectClassHandle) (*omt.ObjectClass, error) {
	if !defined(int(h), len(f.model.ObjectClasses)) {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrObjectClassNotDefined, h)
	}
	return f.model.ObjectClasses[h-1], nil
}

// InteractionClass returns a class, or InteractionClassNotDefined.
func (f *FOM) InteractionClass(h omt.InteractionClassHandle) (*omt.InteractionClass, error) {
	if !defined(int(h), len(f.model.InteractionClasses)) {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrInteractionClassNotDefined, h)
	}
	return f.model.InteractionClasses[h-1], nil
}

// IsA reports whether class is ancestor or descends from it.
func IsA(class *omt.ObjectClass, ancestor omt.ObjectClassHandle) bool {
	for class != nil && class.Handle != ancestor {
		class = class.Parent
	}
	return class != nil
}

// Attribute returns an attribute of class, or AttributeNotDefined.
func (f *FOM) Attribute(class *omt.ObjectClass, h omt.AttributeHandle) (*omt.Attribute, error) {
	attributes := f.model.Attributes
	if !defined(int(h), len(attributes)) || !IsA(class, attributes[h-1].Class) {
		return nil, fmt.Errorf("%w: %s has no attribute with handle %d", hla.ErrAttributeNotDefined, class.Name, h)
	}
	return attributes[h-1], nil
}

// Attributes checks that a class has the attributes. It returns the class, and the attributes as a new sorted set.
func (f *FOM) Attributes(h omt.ObjectClassHandle, attributes []omt.AttributeHandle) (*omt.ObjectClass, []omt.AttributeHandle, error) {
	class, err := f.ObjectClass(h)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range attributes {
		if _, err := f.Attribute(class, a); err != nil {
			return nil, nil, err
		}
	}

	set := slices.Clone(attributes)
	slices.Sort(set)
	return class, slices.Compact(set), nil
}

// HasParameter reports whether class declares or inherits a parameter.
func (f *FOM) HasParameter(class *omt.InteractionClass, h omt.ParameterHandle) bool {
	if !defined(int(h), len(f.model.Parameters)) {
		return false
	}
	declarer := f.model.Parameters[h-1].Class
	for class != nil && class.Handle != declarer {
		class = class.Parent
	}
	return class != nil
}
