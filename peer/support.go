package peer

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// Model returns the execution's object model. A later join may bring a larger one, with the same handles.
func (p *Peer) Model() (*omt.Model, error) {
	return query(p, "", func(x *core.Execution) (*omt.Model, error) { return x.FOM.Model(), nil })
}

func notFound(err error) error { return fmt.Errorf("%w: %w", ErrNameNotFound, err) }

// entry returns what a handle stands for in a table of the model.
func entry[T any, H ~uint32](table []*T, h H, invalid error) (*T, error) {
	if h == 0 || int(h) > len(table) {
		return nil, fmt.Errorf("%w: %d", invalid, h)
	}
	return table[h-1], nil
}

// GetFederateHandle finds a joined federate by name.
func (p *Peer) GetFederateHandle(name string) (FederateHandle, error) {
	return query(p, "getFederateHandle", func(x *core.Execution) (FederateHandle, error) {
		x.Supply(name)
		if f := x.Roster.ByName(name); f != nil {
			return f.Handle, nil
		}
		return 0, fmt.Errorf("%w: federate %q", ErrNameNotFound, name)
	})
}

// GetFederateName returns the name of a federate. It knows the latest thousand that left too,
// since their messages may still be queued.
func (p *Peer) GetFederateName(h FederateHandle) (string, error) {
	return query(p, "getFederateName", func(x *core.Execution) (string, error) {
		x.Supply(h)
		return x.Federation.NameOf(h)
	})
}

// GetObjectClassHandle finds a class by its full name, or by an unambiguous end of that.
func (p *Peer) GetObjectClassHandle(name string) (ObjectClassHandle, error) {
	return query(p, "getObjectClassHandle", func(x *core.Execution) (ObjectClassHandle, error) {
		x.Supply(name)
		c, err := x.FOM.Model().ObjectClass(name)
		if err != nil {
			return 0, notFound(err)
		}
		return c.Handle, nil
	})
}

// GetObjectClassName returns the full name of a class.
func (p *Peer) GetObjectClassName(h ObjectClassHandle) (string, error) {
	return query(p, "getObjectClassName", func(x *core.Execution) (string, error) {
		x.Supply(h)
		c, err := entry(x.FOM.Model().ObjectClasses, h, ErrInvalidObjectClassHandle)
		if err != nil {
			return "", err
		}
		return c.FullName, nil
	})
}

// GetKnownObjectClassHandle returns the class that an object was discovered or registered as.
func (p *Peer) GetKnownObjectClassHandle(h ObjectInstanceHandle) (ObjectClassHandle, error) {
	return query(p, "getKnownObjectClassHandle", func(x *core.Execution) (ObjectClassHandle, error) {
		x.Supply(h)
		o, err := x.Objects.Known(h)
		if err != nil {
			return 0, err
		}
		return o.Known, nil
	})
}

// GetObjectInstanceHandle finds a known object by name.
func (p *Peer) GetObjectInstanceHandle(name string) (ObjectInstanceHandle, error) {
	return query(p, "getObjectInstanceHandle", func(x *core.Execution) (ObjectInstanceHandle, error) {
		x.Supply(name)
		o, err := x.Objects.KnownByName(name)
		if err != nil {
			return 0, err
		}
		return o.Handle, nil
	})
}

// GetObjectInstanceName returns the name of a known object.
func (p *Peer) GetObjectInstanceName(h ObjectInstanceHandle) (string, error) {
	return query(p, "getObjectInstanceName", func(x *core.Execution) (string, error) {
		x.Supply(h)
		o, err := x.Objects.Known(h)
		if err != nil {
			return "", err
		}
		return o.Name(), nil
	})
}

// GetAttributeHandle finds an attribute that a class declares or inherits.
func (p *Peer) GetAttributeHandle(class ObjectClassHandle, name string) (AttributeHandle, error) {
	return query(p, "getAttributeHandle", func(x *core.Execution) (AttributeHandle, error) {
		x.Supply(class, name)
		c, err := entry(x.FOM.Model().ObjectClasses, class, ErrInvalidObjectClassHandle)
		if err != nil {
			return 0, err
		}
		a, err := c.Attribute(name)
		if err != nil {
			return 0, notFound(err)
		}
		return a.Handle, nil
	})
}

func classAttribute(x *core.Execution, class ObjectClassHandle, h AttributeHandle) (*omt.ObjectClass, *omt.Attribute, error) {
	c, err := entry(x.FOM.Model().ObjectClasses, class, ErrInvalidObjectClassHandle)
	if err != nil {
		return nil, nil, err
	}
	if _, err := entry(x.FOM.Model().Attributes, h, ErrInvalidAttributeHandle); err != nil {
		return nil, nil, err
	}
	a, err := x.FOM.Attribute(c, h)
	return c, a, err
}

// GetAttributeName returns the name of an attribute of a class.
func (p *Peer) GetAttributeName(class ObjectClassHandle, h AttributeHandle) (string, error) {
	return query(p, "getAttributeName", func(x *core.Execution) (string, error) {
		x.Supply(class, h)
		_, a, err := classAttribute(x, class, h)
		if err != nil {
			return "", err
		}
		return a.Name, nil
	})
}

// ObjectClass looks up a class and some of its attributes in one step.
func (p *Peer) ObjectClass(name string, attributes ...string) (ObjectClassHandle, []AttributeHandle, error) {
	class, err := p.GetObjectClassHandle(name)
	handles := make([]AttributeHandle, len(attributes))
	for i := 0; i < len(attributes) && err == nil; i++ {
		handles[i], err = p.GetAttributeHandle(class, attributes[i])
	}
	return class, handles, err
}

// GetInteractionClassHandle finds a class by its full name, or by an unambiguous end of that.
func (p *Peer) GetInteractionClassHandle(name string) (InteractionClassHandle, error) {
	return query(p, "getInteractionClassHandle", func(x *core.Execution) (InteractionClassHandle, error) {
		x.Supply(name)
		c, err := x.FOM.Model().InteractionClass(name)
		if err != nil {
			return 0, notFound(err)
		}
		return c.Handle, nil
	})
}

// GetInteractionClassName returns the full name of a class.
func (p *Peer) GetInteractionClassName(h InteractionClassHandle) (string, error) {
	return query(p, "getInteractionClassName", func(x *core.Execution) (string, error) {
		x.Supply(h)
		c, err := entry(x.FOM.Model().InteractionClasses, h, ErrInvalidInteractionClassHandle)
		if err != nil {
			return "", err
		}
		return c.FullName, nil
	})
}

// GetParameterHandle finds a parameter that a class declares or inherits.
func (p *Peer) GetParameterHandle(class InteractionClassHandle, name string) (ParameterHandle, error) {
	return query(p, "getParameterHandle", func(x *core.Execution) (ParameterHandle, error) {
		x.Supply(class, name)
		c, err := entry(x.FOM.Model().InteractionClasses, class, ErrInvalidInteractionClassHandle)
		if err != nil {
			return 0, err
		}
		parameter, err := c.Parameter(name)
		if err != nil {
			return 0, notFound(err)
		}
		return parameter.Handle, nil
	})
}

// GetParameterName returns the name of a parameter of a class.
func (p *Peer) GetParameterName(class InteractionClassHandle, h ParameterHandle) (string, error) {
	return query(p, "getParameterName", func(x *core.Execution) (string, error) {
		x.Supply(class, h)
		c, err := entry(x.FOM.Model().InteractionClasses, class, ErrInvalidInteractionClassHandle)
		if err != nil {
			return "", err
		}
		parameter, err := entry(x.FOM.Model().Parameters, h, ErrInvalidParameterHandle)
		if err != nil {
			return "", err
		}
		if !x.FOM.HasParameter(c, h) {
			return "", fmt.Errorf("%w: %s has no %s", ErrInteractionParameterNotDefined, c.Name, parameter.Name)
		}
		return parameter.Name, nil
	})
}

// InteractionClass looks up a class and some of its parameters in one step.
func (p *Peer) InteractionClass(name string, parameters ...string) (InteractionClassHandle, []ParameterHandle, error) {
	class, err := p.GetInteractionClassHandle(name)
	handles := make([]ParameterHandle, len(parameters))
	for i := 0; i < len(parameters) && err == nil; i++ {
		handles[i], err = p.GetParameterHandle(class, parameters[i])
	}
	return class, handles, err
}

// GetDimensionHandle finds a dimension. One of a routing space may be given as "space.dimension".
func (p *Peer) GetDimensionHandle(name string) (DimensionHandle, error) {
	return query(p, "getDimensionHandle", func(x *core.Execution) (DimensionHandle, error) {
		x.Supply(name)
		d, err := x.FOM.Model().Dimension(name)
		if err != nil {
			return 0, notFound(err)
		}
		return d.Handle, nil
	})
}

// ofDimension runs a service that reads one field of a dimension.
func ofDimension[T any](p *Peer, service string, h DimensionHandle, field func(*omt.Dimension) T) (T, error) {
	return query(p, service, func(x *core.Execution) (result T, err error) {
		x.Supply(h)
		d, err := entry(x.FOM.Model().Dimensions, h, ErrInvalidDimensionHandle)
		if err == nil {
			result = field(d)
		}
		return result, err
	})
}

// GetDimensionName returns the name of a dimension.
func (p *Peer) GetDimensionName(h DimensionHandle) (string, error) {
	return ofDimension(p, "getDimensionName", h, func(d *omt.Dimension) string { return d.Name })
}

// GetDimensionUpperBound returns the first value that is beyond a dimension.
func (p *Peer) GetDimensionUpperBound(h DimensionHandle) (uint64, error) {
	return ofDimension(p, "getDimensionUpperBound", h, func(d *omt.Dimension) uint64 { return d.UpperBound })
}
