package ddm

// Dimension identifies an axis of the space that regions lie in.
type Dimension uint32

// Range is the half-open interval [Lower, Upper) of one dimension.
// If Upper is not above Lower, it is the single point Lower.
type Range struct {
	Dimension    Dimension
	Lower, Upper uint64
}

// Extent is a box. Its ranges are sorted by dimension and name each dimension once.
type Extent []Range

// Region is a union of extents: one in IEEE 1516, any number in HLA 1.3.
// This package neither changes a region nor keeps one.
type Region []Extent

// Overlaps reports whether an extent of r and an extent of o share a dimension
// and overlap in every dimension that they share.
func (r Region) Overlaps(o Region) bool {
	for _, a := range r {
		for _, b := range o {
			if a.overlaps(b) {
				return true
			}
		}
	}
	return false
}

func (e Extent) overlaps(o Extent) bool {
	shared := false
	for len(e) > 0 && len(o) > 0 {
		switch {
		case e[0].Dimension < o[0].Dimension:
			e = e[1:]
		case e[0].Dimension > o[0].Dimension:
			o = o[1:]
		case e[0].span().meets(o[0].span()):
			shared = true
			e = e[1:]
			o = o[1:]
		default:
			return false
		}
	}
	return shared
}

// span is a closed interval, which can stand for a point as well as for a wider range.
type span struct{ first, last uint64 }

func (r Range) span() span {
	if r.Upper <= r.Lower {
		return span{r.Lower, r.Lower}
	}
	return span{r.Lower, r.Upper - 1}
}

func (s span) meets(o span) bool { return s.first <= o.last && o.first <= s.last }

func (s span) holds(value uint64) bool { return s.first <= value && value <= s.last }

// hull is the least span that covers both.
func (s span) hull(o span) span { return span{min(s.first, o.first), max(s.last, o.last)} }
