// Package logical converts between the times of the API and the ordinals that package lbts computes with.
package logical

import (
	"fmt"
	"math"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
)

// Time returns the time that an ordinal stands for.
func Time(scale lbts.Scale, ordinal lbts.Time) hla.Time {
	if scale == lbts.Integer {
		return hla.Int(int64(ordinal))
	}
	return hla.Float(ordinal.Float())
}

// Ordinal returns t on a scale. If the scale does not hold t exactly, the error wraps invalid.
func Ordinal(t hla.Time, scale lbts.Scale, invalid *hla.Error) (lbts.Time, error) {
	// Most times are of the scale's own type and within its range.
	var ordinal lbts.Time
	if scale == lbts.Integer {
		ordinal = lbts.Time(t.Int())
	} else {
		ordinal = lbts.FromFloat(t.Float())
	}
	inRange := ordinal >= 0 && ordinal <= scale.Final()
	if inRange && Time(scale, ordinal) == t {
		return ordinal, nil
	}

	value := t.Float()
	if !t.IsSet() || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%w: %v is not a finite number from 0 up", invalid, t)
	}
	// What remains is a time of the other type, or a negative zero. Both types must then give the same whole number.
	isWhole := value < math.MaxInt64 && value == math.Trunc(value)
	if !isWhole || int64(value) != t.Int() {
		return 0, fmt.Errorf("%w: %s cannot hold %v exactly", invalid, scale, t)
	}
	return ordinal, nil
}
