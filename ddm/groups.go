package ddm

import "math/bits"

// Groups is the number of multicast groups that a space is divided among.
const Groups = gridColumns * gridRows

const (
	gridColumns = 8
	gridRows    = 6
)

// GroupSet holds group i in bit i, for i below Groups.
type GroupSet uint64

// GroupsOf returns the groups of the grid cells that r touches. An extent of one
// dimension lies on a line of 48 cells, any other on a grid of 8 by 6 over its
// first two dimensions. Values from a dimension's upper bound on fall in its last cell.
//
// Overlapping extents over the same dimensions share a group. Those over
// different dimensions need not.
func GroupsOf(r Region, upperBound func(Dimension) uint64) GroupSet {
	var groups GroupSet
	for _, e := range r {
		switch {
		case len(e) == 1:
			groups |= cells(e[0], upperBound(e[0].Dimension), Groups, 1)
		case len(e) > 1:
			// firstColumn has the first bit of each row, so multiplying by it copies one row to all.
			const firstColumn = (1<<Groups - 1) / (1<<gridColumns - 1)
			columns := firstColumn * cells(e[0], upperBound(e[0].Dimension), gridColumns, 1)
			rows := cells(e[1], upperBound(e[1].Dimension), gridRows, gridColumns)
			groups |= columns & rows
		}
	}
	return groups
}

// cells cuts [0, bound) into count cells and sets width bits for each that r touches.
func cells(r Range, bound, count, width uint64) GroupSet {
	cell := func(value uint64) uint64 {
		if value >= bound {
			return count - 1
		}
		high, low := bits.Mul64(value, count)
		quotient, _ := bits.Div64(high, low, bound)
		return quotient
	}
	s := r.span()
	firstBit := cell(s.first) * width
	endBit := (cell(s.last) + 1) * width
	return 1<<endBit - 1<<firstBit
}
