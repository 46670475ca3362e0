package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/monitor"
)

// watchFilter is the federation and the classes that watch was asked for. Empty means all.
type watchFilter struct {
	federation string
	classes    []string
}

// isWithin reports whether the class of a full name is the named class or one of its subclasses.
func isWithin(fullName, class string) bool { return strings.Contains("."+fullName+".", "."+class+".") }

func (f watchFilter) passes(m monitor.Message) bool {
	if len(f.classes) == 0 {
		return true
	}
	fullName := "HLAobjectRoot." + m.Class
	if m.Kind == "interaction" {
		fullName = "HLAinteractionRoot." + m.Class
	}
	return slices.ContainsFunc(f.classes, func(class string) bool { return isWithin(fullName, class) })
}

// warnings returns what looks misspelt, now that a federation was found. These are not errors, since another
// federation may start and a joiner may bring more classes. The model is nil for a federation that is not watched.
func (f watchFilter) warnings(federation string, model *monitor.Model) []string {
	if model == nil {
		return []string{fmt.Sprintf("The federation %q is running, but not %q.", federation, f.federation)}
	}
	var fullNames, warnings []string
	for _, class := range model.ObjectClasses {
		fullNames = append(fullNames, class.FullName)
	}
	for _, class := range model.InteractionClasses {
		fullNames = append(fullNames, class.FullName)
	}
	for _, class := range f.classes {
		exists := slices.ContainsFunc(fullNames, func(fullName string) bool { return isWithin(fullName, class) })
		if !exists {
			warnings = append(warnings, fmt.Sprintf("The federation %q has no class %q.", federation, class))
		}
	}
	return warnings
}
