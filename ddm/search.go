package ddm

import (
	"math"
	"math/bits"
)

// search is one call of Index.Overlapping or Index.Differing.
type search[V any] struct {
	number uint64
	// several is set if the query has more than one extent, and so may meet an item twice.
	several bool
	box     []span
	found   []V
	// most is how many values Differing must find before it may stop.
	most int
}

// project sets t.box to e, unbounded where e says nothing, and reports whether
// e has any of the tree's dimensions.
func (t *tree[V]) project(e Extent) (shared bool) {
	for axis, d := range t.dimensions {
		for len(e) > 0 && e[0].Dimension < d {
			e = e[1:]
		}
		if len(e) > 0 && e[0].Dimension == d {
			t.box[axis] = e[0].span()
			shared = true
		} else {
			t.box[axis] = span{0, math.MaxUint64}
		}
	}
	return shared
}

// visit reports the extents below n that overlap s.box.
func (s *search[V]) visit(n *node[V]) {
	for n.leaf == nil {
		wanted := s.box[n.axis]
		low := wanted.meets(n.reach[0])
		high := wanted.meets(n.reach[1])
		switch {
		case low && high:
			s.visit(n.children[0])
			n = n.children[1]
		case low:
			n = n.children[0]
		case high:
			n = n.children[1]
		default:
			return
		}
	}

	matches := uint64(1)<<n.size - 1
	for axis := 0; axis < len(s.box) && matches != 0; axis++ {
		matches &^= n.leaf.columns[axis].misses(s.box[axis], n.size)
	}
	if matches != 0 {
		s.report(n.leaf, matches)
	}
}

// report adds the values of the entries whose bits are set.
func (s *search[V]) report(l *leaf[V], matches uint64) {
	for ; matches != 0; matches &= matches - 1 {
		e := &l.entries[bits.TrailingZeros64(matches)]
		if s.several || e.several {
			if e.item.foundBy == s.number {
				continue
			}
			e.item.foundBy = s.number
		}
		s.found = append(s.found, e.value)
	}
}

// misses looks at the first size slots, and sets bit i if the span in slot i does not meet wanted.
func (c *column) misses(wanted span, size int) (mask uint64) {
	allMeet := c.firsts.last <= wanted.last && wanted.first <= c.lasts.first
	if allMeet {
		return 0
	}
	// The borrow of a subtraction stands in for a comparison, whose branch the processor could not predict.
	spans := c.spans[:size]
	for i := len(spans) - 1; i >= 0; i-- {
		_, after := bits.Sub64(wanted.last, spans[i].first, 0)
		_, before := bits.Sub64(spans[i].last, wanted.first, 0)
		mask = mask<<1 | after | before
	}
	return mask
}
