package omt

import (
	"errors"
	"fmt"
	"slices"
)

// Covers checks that a federation with the model m has all that a federate's SOM states: its classes,
// members, dimensions, enumerators and alternatives. The error lists what is missing, or
// else gives the first contradiction, and wraps ErrInconsistent. Sharing is not compared.
func (m *Model) Covers(som *Module) error {
	// Merging never renumbers, so whatever the SOM adds comes after the parts of m.
	both, err := m.Merge(som)
	if err != nil {
		return err
	}
	var missing []error
	lacks := func(at Place, format string, args ...any) {
		missing = append(missing, at.errorf("%w: the FOM has no %s", ErrInconsistent, fmt.Sprintf(format, args...)))
	}
	inSOM := Place{Module: som.Name}
	dimensions := func(name string, had, has []DimensionHandle) {
		for _, h := range added(had, has) {
			lacks(inSOM, "dimension %s on %s", both.Dimensions[h-1].Name, name)
		}
	}
	for _, c := range both.ObjectClasses[len(m.ObjectClasses):] {
		if !c.Management {
			lacks(c.Place, "object class %s", c.FullName)
		}
	}
	for i, old := range m.ObjectClasses {
		dimensions(old.FullName, old.Dimensions, both.ObjectClasses[i].Dimensions)
		for _, h := range added(old.DirectedInteractions, both.ObjectClasses[i].DirectedInteractions) {
			lacks(inSOM, "directed interaction %s on %s", both.InteractionClasses[h-1].FullName, old.FullName)
		}
	}
	for i, a := range both.Attributes {
		switch c := both.ObjectClasses[a.Class-1]; {
		case int(c.Handle) > len(m.ObjectClasses) || c.Management && c.Parent != nil:
		case i >= len(m.Attributes):
			lacks(a.Place, "attribute %s in %s", a.Name, c.FullName)
		case !slices.Equal(m.Attributes[i].Dimensions, a.Dimensions):
			dimensions(c.FullName+"."+a.Name, slices.Concat(m.Attributes[i].Dimensions, m.ObjectClasses[a.Class-1].Dimensions), a.Dimensions)
		}
	}
	for i, c := range both.InteractionClasses {
		if i < len(m.InteractionClasses) {
			dimensions(c.FullName, m.InteractionClasses[i].Dimensions, c.Dimensions)
		} else if !c.Management {
			lacks(c.Place, "interaction class %s", c.FullName)
		}
	}
	for _, p := range both.Parameters[len(m.Parameters):] {
		if c := both.InteractionClasses[p.Class-1]; int(c.Handle) <= len(m.InteractionClasses) && (!c.Management || c.Parent == nil) {
			lacks(p.Place, "parameter %s in %s", p.Name, c.FullName)
		}
	}
	for _, d := range both.Dimensions[len(m.Dimensions):] {
		lacks(d.Place, "dimension %s", d.Name)
	}
	for i, old := range m.DataTypes {
		for _, e := range both.DataTypes[i].Enumerators[len(old.Enumerators):] {
			lacks(inSOM, "enumerator %s in %s", e.Name, old.Name)
		}
		for _, a := range both.DataTypes[i].Alternatives[len(old.Alternatives):] {
			lacks(inSOM, "alternative %s in %s", a.Name, old.Name)
		}
	}
	return errors.Join(missing...)
}

// added returns what is in has and not in had.
func added[T comparable](had, has []T) []T {
	return distinct(slices.Concat(had, has))[len(distinct(slices.Clone(had))):]
}
