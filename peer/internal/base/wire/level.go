package wire

import (
	"errors"
	"fmt"
)

// ErrIncompatible is why a peer leaves an execution that it cannot follow exactly. Entering it again would not help.
var ErrIncompatible = errors.New("this peer cannot follow the execution")

// Incompatible returns the error with which a peer leaves an execution after it has failed to understand something.
func Incompatible(cause error) error {
	return fmt.Errorf("%w: %w; build this program with the same release of meshrti as the others", ErrIncompatible, cause)
}

// Level is a feature level. It says which records, entries and sections an execution may use.
// Each level has all that the one below it has.
type Level uint32

// The feature levels. Add a line for each new one, which says what it brings.
const (
	// FirstLevel is everything that the present Version began with.
	FirstLevel Level = 1
)

// Levels is the range of feature levels that one build of meshrti knows.
type Levels struct{ Oldest, Newest Level }

// KnownLevels returns the levels of this build.
func KnownLevels() Levels { return Levels{Oldest: FirstLevel, Newest: FirstLevel} }

// Check returns an error unless a build with these levels can be a member of an execution that runs at level.
func (l Levels) Check(level Level) error {
	if level > l.Newest {
		return fmt.Errorf("%w: it runs at feature level %d, and this build of meshrti knows only up to level %d; "+
			"build this program with a later release", ErrIncompatible, level, l.Newest)
	}
	if level < l.Oldest {
		return fmt.Errorf("%w: it runs at feature level %d, and this build of meshrti needs at least level %d; "+
			"create the federation with a program that has this release, or build this one with an earlier release",
			ErrIncompatible, level, l.Oldest)
	}
	return nil
}
