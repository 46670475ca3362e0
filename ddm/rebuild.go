package ddm

import (
	"math/rand/v2"
	"slices"
)

// builder makes a balanced subtree from the extents of an old one. It keeps its memory from one rebuild to the next.
type builder[V any] struct {
	tree *tree[V]
	axes int
	// random picks samples and pivots. Its seed is fixed, so that results repeat.
	random rand.PCG

	entries []entry[V]
	// spans holds one span for each axis of each entry.
	spans []span
	// leaves are those of the old subtree, which the new one takes over.
	leaves []*leaf[V]
	// members is the memory for the list that build sorts.
	members []ranked
}

// ranked is an entry's number, with its coordinate in the cut being made.
type ranked struct {
	value uint64
	entry int
}

// rebuild replaces the subtree at n.
func (b *builder[V]) rebuild(n *node[V]) {
	b.entries = slices.Grow(b.entries[:0], n.size)
	b.spans = slices.Grow(b.spans[:0], n.size*b.axes)
	b.members = slices.Grow(b.members[:0], n.size)
	b.gather(n)
	for i := range n.size {
		b.members = append(b.members, ranked{entry: i})
	}

	b.build(n, n.parent, b.members)

	// What is kept must neither hold items alive nor be out of proportion to a tree that has shrunk.
	clear(b.entries)
	clear(b.leaves)
	b.leaves = b.leaves[:0]
	if cap(b.entries) > min(2*b.tree.root.size, mostRebuilt) {
		b.entries = nil
		b.spans = nil
		b.members = nil
	}
}

// gather collects the extents and the leaves below n.
func (b *builder[V]) gather(n *node[V]) {
	if n.leaf == nil {
		b.gather(n.children[0])
		b.gather(n.children[1])
		return
	}
	b.entries = append(b.entries, n.leaf.entries[:n.size]...)
	for slot := range n.size {
		for axis := range n.leaf.columns {
			b.spans = append(b.spans, n.leaf.columns[axis].spans[slot])
		}
	}
	b.leaves = append(b.leaves, n.leaf)
}

func (b *builder[V]) emptyLeaf() *leaf[V] {
	last := len(b.leaves) - 1
	if last < 0 {
		return newLeaf[V](b.axes)
	}
	l := b.leaves[last]
	b.leaves = slices.Delete(b.leaves, last, last+1)
	l.reset()
	return l
}

func (b *builder[V]) span(r ranked, axis int) span { return b.spans[r.entry*b.axes+axis] }

// build makes n the root of a balanced subtree of members.
func (b *builder[V]) build(n, parent *node[V], members []ranked) {
	*n = node[V]{parent: parent, size: len(members)}
	if len(members) <= leafSize*3/4 {
		b.fillLeaf(n, members)
		return
	}

	n.cut = b.chooseCut(parent, members)
	for i, m := range members {
		members[i].value = n.of(b.span(m, int(n.axis)))
	}
	half := len(members) / 2
	b.partition(members, half)
	n.median = members[half].value

	for side, part := range [2][]ranked{members[:half], members[half:]} {
		n.reach[side] = nothing
		for _, m := range part {
			n.reach[side] = n.reach[side].hull(b.span(m, int(n.axis)))
		}
		n.children[side] = &node[V]{}
		b.build(n.children[side], n, part)
	}
}

func (b *builder[V]) fillLeaf(n *node[V], members []ranked) {
	n.leaf = b.emptyLeaf()
	for slot, m := range members {
		b.tree.occupy(n, slot, b.entries[m.entry])
	}
	// The loop above is kept short, so that the processor can wait for several items' memory at once.
	for slot, m := range members {
		for axis := range n.leaf.columns {
			n.leaf.columns[axis].set(slot, b.span(m, axis))
		}
	}
}

// chooseCut takes the coordinates in turn, passing over those that tell the
// members apart much less well than the best one does.
func (b *builder[V]) chooseCut(parent *node[V], members []ranked) cut {
	var sample [12]ranked
	for i := range sample {
		sample[i] = b.pick(members)
	}
	var next, chosen cut
	if parent != nil {
		next = parent.cut
	}
	best := -1
	for range 2 * b.axes {
		next.axis++
		if int(next.axis) >= b.axes {
			next = cut{byLast: !next.byLast}
		}
		score := b.score(next, sample[:])
		if score > 2*best {
			chosen = next
			best = score
		}
	}
	return chosen
}

// score counts the pairs that differ in a coordinate. Those that are disjoint on
// its axis count for much more, since a search can then skip one of the two.
func (b *builder[V]) score(c cut, sample []ranked) (score int) {
	for i := 1; i < len(sample); i++ {
		one := b.span(sample[i-1], int(c.axis))
		other := b.span(sample[i], int(c.axis))
		if !one.meets(other) {
			score += len(sample)
		} else if c.of(one) != c.of(other) {
			score++
		}
	}
	return score
}

func (b *builder[V]) pick(members []ranked) ranked {
	return members[b.random.Uint64()%uint64(len(members))]
}

// partition leaves no greater value before members[k] and no lesser one after it (quickselect).
func (b *builder[V]) partition(members []ranked, k int) {
	for low, high := 0, len(members)-1; low < high; {
		pivot := b.pick(members[low : high+1]).value
		i := low
		j := high
		for i <= j {
			for members[i].value < pivot {
				i++
			}
			for members[j].value > pivot {
				j--
			}
			if i <= j {
				members[i], members[j] = members[j], members[i]
				i++
				j--
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}
