package hla

import (
	"math"
	"strconv"

	"github.com/meshrti/meshrti/lbts"
)

// TimeType is the standard's name for a kind of logical time.
type TimeType string

// The time types, whose times are made by Float and by Int.
const (
	Float64Time   TimeType = "HLAfloat64Time"
	Integer64Time TimeType = "HLAinteger64Time"
)

// Time is a logical time or a lookahead. The zero value is "no time". A service takes
// either kind, so long as the execution's own kind holds the value exactly.
type Time struct {
	bits  int64
	scale lbts.Scale
	set   bool
}

// Float returns v as a time.
func Float(v float64) Time {
	return Time{bits: int64(math.Float64bits(v)), scale: lbts.Float, set: true}
}

// Int returns v as a time.
func Int(v int64) Time { return Time{bits: v, scale: lbts.Integer, set: true} }

// IsSet reports whether t is a time at all.
func (t Time) IsSet() bool { return t.set }

// Type returns the kind of t.
func (t Time) Type() TimeType { return TimeType(t.scale.String()) }

// Float returns t, rounded if it is an integer above 2^53.
func (t Time) Float() float64 {
	if t.scale == lbts.Integer {
		return float64(t.bits)
	}
	return math.Float64frombits(uint64(t.bits))
}

// Int returns t, without its fraction if it is a float, and at most math.MaxInt64.
func (t Time) Int() int64 {
	switch {
	case t.scale == lbts.Integer:
		return t.bits
	case t.Float() >= math.MaxInt64:
		return math.MaxInt64
	}
	return int64(t.Float())
}

// String returns the shortest decimal form of t, or "none".
func (t Time) String() string {
	switch {
	case !t.set:
		return "none"
	case t.scale == lbts.Integer:
		return strconv.FormatInt(t.bits, 10)
	}
	return strconv.FormatFloat(t.Float(), 'g', -1, 64)
}

// MarshalJSON writes t as a number, or null.
func (t Time) MarshalJSON() ([]byte, error) {
	if !t.set {
		return []byte("null"), nil
	}
	return []byte(t.String()), nil
}
