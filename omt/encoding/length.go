package encoding

import (
	"fmt"
	"math"
)

// MaxCount is the most elements that an array can have: counts are HLAinteger32BE.
const MaxCount = math.MaxInt32

// countSize is the number of bytes in a count, and so its alignment too.
const countSize = 4

// Framing says how a reader finds the end of an array.
type Framing uint8

// These are the framings.
const (
	// Fixed means that the datatype gives the length.
	Fixed Framing = iota
	// Computed means that earlier fields give the length.
	Computed
	// Counted means that a count comes first.
	Counted
	// Lengthless means that the array takes all the bytes that are left.
	Lengthless
	// Terminated means that a zero byte follows. It is only for text of one byte a character.
	Terminated
)

// String returns the Go name of f.
func (f Framing) String() string {
	return [...]string{"Fixed", "Computed", "Counted", "Lengthless", "Terminated"}[f]
}

// Length is the framing of an array and the bounds on its number of elements.
type Length struct {
	// Framing says how a reader finds the end of the array.
	Framing Framing
	// Min and Max are the least and the greatest number of elements.
	Min, Max int
}

// Exactly returns the Length of an array whose count was computed from other fields.
// The count is a float so that the computation cannot wrap around.
func Exactly(count float64) Length {
	n := int(max(-1, min(count, MaxCount)))
	return computed(n)
}

func computed(n int) Length { return Length{Framing: Computed, Min: n, Max: n} }

// dynamic is the Length of an HLAvariableArray that may have any number of elements.
var dynamic = Length{Framing: Counted, Max: MaxCount}

// checkCount records an error of the given kind unless l allows n elements.
func (t *firstError) checkCount(kind error, l Length, n int) {
	if n >= max(l.Min, 0) && n <= l.Max {
		return
	}
	want := fmt.Sprintf("%d to %d", l.Min, l.Max)
	if l.Min == l.Max && l.Min >= 0 {
		want = fmt.Sprint(l.Min)
	} else if l.Min < 0 {
		want = "a count that is not negative"
	}
	t.fail(kind, "%d elements, want %s", n, want)
}
