// Package lbts decides when logical time may advance, with no clock, socket or lock.
//
// Invariant: a federate's bound never falls, and no message is released until no
// earlier one can arrive. The caller must carry each regulator's reports in one
// ordered stream with its messages.
package lbts

import "math"

// Time is a logical time or a lookahead, as an ordinal: the value of an integer, or the
// bits of a float. Neither is ever negative, so ordinals compare as the values do.
type Time int64

// Scale says which of the standard's time types a Time is.
type Scale uint8

// The time types.
const (
	Float Scale = iota
	Integer
)

// String returns the standard's name for s.
func (s Scale) String() string {
	if s == Integer {
		return "HLAinteger64Time"
	}
	return "HLAfloat64Time"
}

// Final returns the greatest time.
func (s Scale) Final() Time {
	if s == Integer {
		return math.MaxInt64
	}
	return FromFloat(math.MaxFloat64)
}

// FromFloat returns the ordinal of v, which must not be negative or NaN.
func FromFloat(v float64) Time { return Time(math.Float64bits(math.Abs(v))) }

// Float returns the value of a time on the Float scale.
func (t Time) Float() float64 { return math.Float64frombits(uint64(t)) }

// Sub returns t less d, which must not be greater.
func (s Scale) Sub(t, d Time) Time {
	if s == Integer {
		return t - d
	}
	return FromFloat(t.Float() - d.Float())
}

// Bound divides the times into those that are past and those that may still be used.
// Bounds compare as integers.
type Bound uint64

// Never is the bound after which no time is left.
const Never = Bound(math.MaxUint64)

// At is the bound that leaves t and all later times.
func At(t Time) Bound { return Bound(t) << 1 }

// After is the bound that leaves only the times later than t.
func After(t Time) Bound { return At(t) | 1 }

// Time returns the time that b is at or after.
func (b Bound) Time() Time { return Time(b >> 1) }

// Allows reports whether t may still be used.
func (b Bound) Allows(t Time) bool { return At(t) >= b }

// Add returns the bound on what a federate at position may send. A lookahead too small
// to change a float still forbids the position's own time.
func (s Scale) Add(position Bound, lookahead Time) Bound {
	if lookahead == 0 {
		return position
	}
	t := position.Time()
	sum := t + lookahead
	switch {
	case t >= s.Final():
		return max(position, After(s.Final()))
	case s == Float:
		sum = FromFloat(t.Float() + lookahead.Float())
	}
	switch {
	case sum < 0 || sum > s.Final():
		return After(s.Final())
	case sum == t:
		return After(t)
	}
	return At(sum)
}

// earliest returns the first time from start on at which a federate cannot send before horizon.
func (s Scale) earliest(start, lookahead Time, horizon Bound) Time {
	if s.Add(At(start), lookahead) >= horizon {
		return start
	}
	low, high := start, max(start, min(horizon.Time(), s.Final()))
	if s == Float && horizon == After(high) {
		return high // the true answer is a round time less the lookahead plus one last bit
	}
	// Rounding lets the floats just below the difference do as well, but nobody expects those.
	if exact := s.Sub(high, min(high, lookahead)); s.Add(At(exact), lookahead) >= horizon {
		return max(start, exact)
	}
	for low < high {
		if middle := low + (high-low)/2; s.Add(At(middle), lookahead) >= horizon {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}
