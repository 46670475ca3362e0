package omt

import "slices"

// states reports whether any module gives a switch a value.
func (m *Model) states(name string) bool {
	return slices.ContainsFunc(m.Modules, func(module *Module) bool {
		_, stated := module.switches[name]
		return stated
	})
}

// NeedsRegulator reports whether a module turns the non-regulated grant switch off. A model that leaves
// the switch out keeps the rule of the editions before 2025, in which a grant needs no regulator.
func (m *Model) NeedsRegulator() bool {
	return !m.Switches.NonRegulatedGrant && m.states("nonRegulatedGrant")
}
