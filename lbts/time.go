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
	final := s.Final()
	if t >= final {
		return max(position, After(final))
	}

	sum := t + lookahead
	if s == Float {
		sum = FromFloat(t.Float() + lookahead.Float())
	}
	overflows := sum < 0 || sum > final
	switch {
	case overflows:
		return After(final)
	case sum == t:
		return After(t)
	}
	return At(sum)
}

// earliest returns the first time from start on at which a federate cannot send before horizon.
func (s Scale) earliest(start, lookahead Time, horizon Bound) Time {
	keepsHorizon := func(t Time) bool { return s.Add(At(t), lookahead) >= horizon }
	if keepsHorizon(start) {
		return start
	}

	low := start
	high := max(start, min(horizon.Time(), s.Final()))
	if s == Float && horizon == After(high) {
		// The exact answer would be a round time less the lookahead, plus one last bit. The round time is more useful.
		return high
	}

	// Rounding lets the floats just below the difference do as well, but nobody expects those.
	difference := s.Sub(high, min(high, lookahead))
	if keepsHorizon(difference) {
		return max(start, difference)
	}

	for low < high {
		middle := low + (high-low)/2
		if keepsHorizon(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}
