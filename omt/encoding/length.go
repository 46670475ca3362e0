package encoding

import (
	"fmt"
	"math"
)

// MaxCount is the most elements that an array can have: counts are HLAinteger32BE.
const MaxCount = math.MaxInt32

// Framing says how a reader finds the end of an array.
type Framing uint8

// The framings.
const (
	Fixed      Framing = iota // the datatype gives the length
	Computed                  // earlier fields give the length
	Counted                   // a count comes first
	Lengthless                // the array takes all the bytes that are left
	Terminated                // a zero byte follows; for text of one byte a character
)

// String returns the Go name of f.
func (f Framing) String() string {
	return [...]string{"Fixed", "Computed", "Counted", "Lengthless", "Terminated"}[f]
}

// Length is the framing of an array and the bounds on its number of elements.
type Length struct {
	Framing  Framing
	Min, Max int
}

// Exactly returns the Length of an array whose count was computed from other fields.
// The count is a float so that the computation cannot wrap around.
func Exactly(count float64) Length {
	n := int(max(-1, min(count, MaxCount)))
	return Length{Computed, n, n}
}

var dynamic = Length{Counted, 0, MaxCount}

func (t *trail) checkCount(kind error, l Length, n int) {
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
