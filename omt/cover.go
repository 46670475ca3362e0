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
	merged, err := m.Merge(som)
	if err != nil {
		return err
	}
	c := &coverage{fom: m, merged: merged, inSOM: Place{Module: som.Name}}
	c.checkObjectClasses()
	c.checkAttributes()
	c.checkInteractionClasses()
	c.checkParameters()
	c.checkTables()
	return errors.Join(c.missing...)
}

// coverage compares a FOM with the model that results from merging a SOM into it.
// Whatever only the merged model has is missing from the FOM.
type coverage struct {
	fom, merged *Model
	inSOM       Place
	missing     []error
}

func (c *coverage) lacks(at Place, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	c.missing = append(c.missing, at.errorf("%w: the FOM has no %s", ErrInconsistent, what))
}

// checkDimensionsOf compares the dimensions of the named class or attribute.
func (c *coverage) checkDimensionsOf(name string, inFOM, inMerged []DimensionHandle) {
	for _, h := range added(inFOM, inMerged) {
		c.lacks(c.inSOM, "dimension %s on %s", c.merged.Dimensions[h-1].Name, name)
	}
}

func (c *coverage) checkObjectClasses() {
	for _, class := range c.merged.ObjectClasses[len(c.fom.ObjectClasses):] {
		if !class.Management {
			c.lacks(class.Place, "object class %s", class.FullName)
		}
	}
	for i, old := range c.fom.ObjectClasses {
		class := c.merged.ObjectClasses[i]
		c.checkDimensionsOf(old.FullName, old.Dimensions, class.Dimensions)
		for _, h := range added(old.DirectedInteractions, class.DirectedInteractions) {
			c.lacks(c.inSOM, "directed interaction %s on %s", c.merged.InteractionClasses[h-1].FullName, old.FullName)
		}
	}
}

// checkAttributes passes over the management classes below the root, and over classes that are missing altogether.
func (c *coverage) checkAttributes() {
	for i, a := range c.merged.Attributes {
		class := c.merged.ObjectClasses[a.Class-1]
		classIsMissing := int(class.Handle) > len(c.fom.ObjectClasses)
		inMOM := class.Management && class.Parent != nil
		if classIsMissing || inMOM {
			continue
		}
		if i >= len(c.fom.Attributes) {
			c.lacks(a.Place, "attribute %s in %s", a.Name, class.FullName)
			continue
		}
		old := c.fom.Attributes[i]
		if !slices.Equal(old.Dimensions, a.Dimensions) {
			available := slices.Concat(old.Dimensions, c.fom.ObjectClasses[a.Class-1].Dimensions)
			c.checkDimensionsOf(class.FullName+"."+a.Name, available, a.Dimensions)
		}
	}
}

func (c *coverage) checkInteractionClasses() {
	for i, class := range c.merged.InteractionClasses {
		if i < len(c.fom.InteractionClasses) {
			c.checkDimensionsOf(class.FullName, c.fom.InteractionClasses[i].Dimensions, class.Dimensions)
		} else if !class.Management {
			c.lacks(class.Place, "interaction class %s", class.FullName)
		}
	}
}

// checkParameters passes over the same kinds of class as checkAttributes.
func (c *coverage) checkParameters() {
	for _, p := range c.merged.Parameters[len(c.fom.Parameters):] {
		class := c.merged.InteractionClasses[p.Class-1]
		classIsMissing := int(class.Handle) > len(c.fom.InteractionClasses)
		inMOM := class.Management && class.Parent != nil
		if !classIsMissing && !inMOM {
			c.lacks(p.Place, "parameter %s in %s", p.Name, class.FullName)
		}
	}
}

// checkTables compares the dimensions, and the enumerators and alternatives of the datatypes.
func (c *coverage) checkTables() {
	for _, d := range c.merged.Dimensions[len(c.fom.Dimensions):] {
		c.lacks(d.Place, "dimension %s", d.Name)
	}
	for i, old := range c.fom.DataTypes {
		extended := c.merged.DataTypes[i]
		for _, e := range extended.Enumerators[len(old.Enumerators):] {
			c.lacks(c.inSOM, "enumerator %s in %s", e.Name, old.Name)
		}
		for _, a := range extended.Alternatives[len(old.Alternatives):] {
			c.lacks(c.inSOM, "alternative %s in %s", a.Name, old.Name)
		}
	}
}

// added returns what is in after and not in before.
func added[T comparable](before, after []T) []T {
	old := distinct(slices.Clone(before))
	all := distinct(slices.Concat(before, after))
	return all[len(old):]
}
