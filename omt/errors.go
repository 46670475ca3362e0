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

// Limits on what Read and Merge accept.
const (
	MaxFileSize   = 32 << 20  // bytes in one module
	MaxElements   = 1_000_000 // XML elements and attributes, or FED forms and words, in one module
	MaxNesting    = 100       // levels of XML elements or FED forms
	MaxClassDepth = 60        // levels of classes, the root included
	MaxNameLength = 2048      // bytes in a name, and in the full name of a class
	MaxClasses    = 65535     // object classes in a model; likewise interaction classes
	MaxMembers    = 4 << 20   // sum over the classes of either kind of their members, inherited ones included
)

// Place says where something is first declared.
type Place struct {
	Module string
	Line   int // 0 in the built-in MIM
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
