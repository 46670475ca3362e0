package encoding

import (
	"errors"
	"fmt"
	"strconv"
)

var (
	// ErrMalformed means that bytes are not a value of the datatype.
	ErrMalformed = errors.New("malformed value")
	// ErrValue means that the datatype cannot hold a value.
	ErrValue = errors.New("value does not fit")
	// ErrNoLayout means that a datatype is undefined, or that its encoding is unknown or ambiguous.
	ErrNoLayout = errors.New("no known layout")
)

// firstError keeps the first error, and gathers the path to the field that caused it as the calls return.
type firstError struct {
	err  error
	path string
}

// Failed reports whether the field that was just handled failed, and if so names it in the error.
// The caller must then handle no more fields.
func (t *firstError) Failed(field string) bool {
	if t.err == nil {
		return false
	}
	t.path = "." + field + t.path
	return true
}

// failedAt is Failed for an element of an array. The index is negative before the first element.
func (t *firstError) failedAt(index int) bool {
	if t.err != nil && index >= 0 {
		t.path = "[" + strconv.Itoa(index) + "]" + t.path
	}
	return t.err != nil
}

func (t *firstError) fail(kind error, format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
}

// Err returns the first error, if any. Its text starts with name and the path to the field.
func (t *firstError) Err(name string) error {
	if t.err == nil {
		return nil
	}
	return fmt.Errorf("%s%s: %w", name, t.path, t.err)
}
