package omt

import (
	"errors"
	"fmt"
	"slices"
)

// Summary counts what the modules add to the standard model. Management classes and their
// members are left out, and a member counts once, in the class that declares it.
type Summary struct {
	// Format is the format of the last module.
	Format Format `json:"format"`
	// ObjectClasses is the number of object classes.
	ObjectClasses int `json:"objectClasses"`
	// Attributes is the number of attributes.
	Attributes int `json:"attributes"`
	// InteractionClasses is the number of interaction classes.
	InteractionClasses int `json:"interactionClasses"`
	// Parameters is the number of parameters.
	Parameters int `json:"parameters"`
	// Dimensions is the number of dimensions.
	Dimensions int `json:"dimensions"`
}

// Summary counts the parts of m.
func (m *Model) Summary() Summary {
	s := Summary{Dimensions: len(m.Dimensions) - len(Standard().Dimensions)}
	if n := len(m.Modules); n > 0 {
		s.Format = m.Modules[n-1].Format
	}
	for _, c := range m.ObjectClasses {
		if !c.Management {
			s.ObjectClasses++
			s.Attributes += len(c.declared)
		}
	}
	for _, c := range m.InteractionClasses {
		if !c.Management {
			s.InteractionClasses++
			s.Parameters += len(c.declared)
		}
	}
	return s
}

// Check reports every malformed microservice class.
func (m *Model) Check() error {
	var problems []error
	for _, c := range m.ObjectClasses {
		if _, err := c.Microservice(); err != nil {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

// Assumptions lists where the modules could not be followed as written, and what was done instead.
// Examples are an unknown transportation, and a form of a FED file that was skipped.
func (m *Model) Assumptions() []string { return slices.Clone(m.assumptions) }

// Warnings lists the Assumptions, and then each datatype that is used but never defined, at its first use.
// A federation runs all the same, since the RTI carries values as bytes.
func (m *Model) Warnings() []string {
	warnings := m.Assumptions()
	reported := map[string]bool{"": true} // The empty name means that no datatype is stated.
	use := func(at Place, user, name string) {
		if m.dataTypes[name] == nil && !reported[name] {
			reported[name] = true
			warnings = append(warnings, fmt.Sprintf("%s: %s uses the datatype %s, which no module defines", at, user, name))
		}
	}
	for _, a := range m.Attributes {
		use(a.Place, a.Name, a.DataType)
	}
	for _, p := range m.Parameters {
		use(p.Place, p.Name, p.DataType)
	}
	for _, t := range m.DataTypes {
		for _, name := range t.Uses() {
			use(t.Place, t.Name, name)
		}
	}
	return warnings
}
