package omt

import (
	"errors"
	"fmt"
)

var (
	// ErrNotFound means that a name is unknown or ambiguous.
	ErrNotFound = errors.New("not found")
	// ErrInconsistent means that modules contradict each other or refer to something that none declares.
	ErrInconsistent = errors.New("inconsistent object model")
	// ErrTooLarge means that input is beyond one of the limits.
	ErrTooLarge = errors.New("object model too large")
)

// Read and Merge refuse what passes one of these limits, with an error that wraps ErrTooLarge.
const (
	// MaxFileSize limits the bytes in one module.
	MaxFileSize = 32 << 20
	// MaxElements limits the XML elements and attributes, or the FED forms and words, in one module.
	MaxElements = 1_000_000
	// MaxNesting limits the levels of XML elements or FED forms.
	MaxNesting = 100
	// MaxClassDepth limits the levels of classes, the root included.
	MaxClassDepth = 60
	// MaxNameLength limits the bytes in a name, and in the full name of a class.
	MaxNameLength = 2048
	// MaxClasses limits the object classes in a model, and likewise its interaction classes.
	MaxClasses = 65535
	// MaxMembers limits the members summed over the classes of either kind, inherited ones included.
	MaxMembers = 4 << 20
)

// Place says where something is first declared.
type Place struct {
	// Module is the name of the module.
	Module string
	// Line counts from 1. It is 0 in the built-in MIM.
	Line int
}

// BuiltIn reports whether the place is in the built-in MIM.
func (p Place) BuiltIn() bool { return p == builtIn }

// String returns "file:line".
func (p Place) String() string {
	if p.Line == 0 {
		return p.Module
	}
	return fmt.Sprintf("%s:%d", p.Module, p.Line)
}

// standardName is the standard's designator for the MIM.
const standardName = "HLAstandardMIM"

func (p Place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}
