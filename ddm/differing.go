package ddm

import (
	"math"
	"math/bits"
)

// Differing appends to found, once each, the values of the items whose regions overlap one of a and b but not the other.
// So after a small move it looks only along the edges that moved. Extents are compared by their
// position in a and b, so where a region has several it may add items that overlap both.
// It may stop early once found holds more than most.
func (x *Index[V]) Differing(a, b Region, found []V, most int) []V {
	x.searches++
	s := search[V]{number: x.searches, several: max(len(a), len(b)) > 1, found: found, most: most}
	for i := range max(len(a), len(b)) {
		one := extentAt(a, i)
		other := extentAt(b, i)
		for _, t := range x.treesSharing(one) {
			s.findOnly(t, one, other)
		}
		for _, t := range x.treesSharing(other) {
			s.findOnly(t, other, one)
		}
	}
	return s.found
}

func extentAt(r Region, i int) Extent {
	if i < len(r) {
		return r[i]
	}
	return nil
}

// ends is where the first and the last value of a wanted span may lie.
type ends struct{ firsts, lasts span }

// findOnly finds the extents that overlap inside but not outside.
func (s *search[V]) findOnly(t *tree[V], inside, outside Extent) {
	shared := t.project(inside)
	if !shared {
		return
	}
	wanted := t.ends[:0]
	for _, box := range t.box {
		wanted = append(wanted, ends{firsts: span{0, box.last}, lasts: span{box.first, math.MaxUint64}})
	}
	t.ends = wanted

	shared = t.project(outside)
	if !shared {
		s.visitEnds(t.root, wanted)
		return
	}

	// An extent misses outside if on some axis it starts after that, or ends before it.
	// Each search leaves out what the earlier ones have covered.
	for axis, box := range t.box {
		w := &wanted[axis]
		if box.last < w.firsts.last {
			w.firsts.first = box.last + 1
			s.visitEnds(t.root, wanted)
			w.firsts = span{0, box.last}
		}
		if w.lasts.first < box.first {
			w.lasts.last = box.first - 1
			s.visitEnds(t.root, wanted)
			w.lasts = span{box.first, math.MaxUint64}
		}
	}
}

// visitEnds reports the extents below n that have the wanted ends on every axis.
func (s *search[V]) visitEnds(n *node[V], wanted []ends) {
	if len(s.found) > s.most {
		return
	}
	if n.leaf != nil {
		s.report(n.leaf, n.leaf.matchEnds(wanted, n.size))
		return
	}

	w := wanted[n.axis]
	coordinate := w.firsts
	if n.byLast {
		coordinate = w.lasts
	}
	for side, values := range [2]span{{0, n.median}, {n.median, math.MaxUint64}} {
		reach := n.reach[side]
		if values.meets(coordinate) && reach.meets(w.firsts) && reach.meets(w.lasts) {
			s.visitEnds(n.children[side], wanted)
		}
	}
}

// matchEnds looks at the first size slots, and sets bit i if the extent in slot i has the wanted ends.
func (l *leaf[V]) matchEnds(wanted []ends, size int) uint64 {
	matches := uint64(1)<<size - 1
	for axis, w := range wanted {
		c := &l.columns[axis]
		if !c.firsts.meets(w.firsts) || !c.lasts.meets(w.lasts) {
			return 0
		}
	}
	for axis := 0; axis < len(wanted) && matches != 0; axis++ {
		matches &^= l.columns[axis].missesEnds(wanted[axis], size)
	}
	return matches
}

// missesEnds looks at the first size slots, and sets bit i if the span in slot i lacks the wanted ends. Like misses, it does not branch.
func (c *column) missesEnds(wanted ends, size int) (mask uint64) {
	spans := c.spans[:size]
	for i := len(spans) - 1; i >= 0; i-- {
		mask = mask<<1 | wanted.firsts.excludes(spans[i].first) | wanted.lasts.excludes(spans[i].last)
	}
	return mask
}

// excludes returns 1 if value is outside s, and otherwise 0.
func (s span) excludes(value uint64) uint64 {
	_, below := bits.Sub64(value, s.first, 0)
	_, above := bits.Sub64(s.last, value, 0)
	return below | above
}
