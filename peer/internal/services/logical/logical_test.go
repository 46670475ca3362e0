package logical

import (
	"errors"
	"math"
	"testing"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
)

func TestATimeHasAnOrdinalOnlyOnAScaleThatHoldsItExactly(t *testing.T) {
	// A result that is left out means that the scale refuses the time.
	cases := []struct{ given, asFloat, asInteger hla.Time }{
		{given: hla.Int(0), asFloat: hla.Float(0), asInteger: hla.Int(0)},
		{given: hla.Int(7), asFloat: hla.Float(7), asInteger: hla.Int(7)},
		{given: hla.Float(7), asFloat: hla.Float(7), asInteger: hla.Int(7)},
		{given: hla.Float(math.Copysign(0, -1)), asFloat: hla.Float(0), asInteger: hla.Int(0)},
		{given: hla.Float(0.5), asFloat: hla.Float(0.5)},
		{given: hla.Float(1 << 63), asFloat: hla.Float(1 << 63)},
		{given: hla.Float(math.MaxFloat64), asFloat: hla.Float(math.MaxFloat64)},
		{given: hla.Int(1<<53 + 1), asInteger: hla.Int(1<<53 + 1)},
		{given: hla.Int(math.MaxInt64), asInteger: hla.Int(math.MaxInt64)},
		{given: hla.Int(-1)},
		{given: hla.Float(-0.5)},
		{given: hla.Float(math.NaN())},
		{given: hla.Float(math.Inf(1))},
		{given: hla.Time{}},
	}
	for _, c := range cases {
		for scale, want := range map[lbts.Scale]hla.Time{lbts.Float: c.asFloat, lbts.Integer: c.asInteger} {
			ordinal, err := Ordinal(c.given, scale, hla.ErrInvalidLookahead)
			refused := errors.Is(err, hla.ErrInvalidLookahead)
			got := Time(scale, ordinal)
			if refused == want.IsSet() || (!refused && got != want) {
				t.Errorf("%v as %s: got %v and %v, want %v", c.given, scale, got, err, want)
			}
		}
	}
}
