package ddm

// builder makes a balanced subtree from the extents of an old one.
type builder[K comparable] struct {
	*tree[K]
	entries []entry[K]
	// spans holds one span for each axis of each entry.
	spans []span
	// leaves are those of the old subtree, which the new one takes over.
	leaves []*leaf[K]
}

// ranked is an entry's number, with its coordinate in the cut being made.
type ranked struct {
	value uint64
	entry int
}

func (t *tree[K]) rebuild(n *node[K]) {
	b := builder[K]{t, make([]entry[K], 0, n.size), make([]span, 0, n.size*len(t.dimensions)), nil}
	b.gather(n)
	all := make([]ranked, n.size)
	for i := range all {
		all[i].entry = i
	}
	b.build(n, n.parent, all)
}

func (b *builder[K]) gather(n *node[K]) {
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

func (b *builder[K]) emptyLeaf() *leaf[K] {
	last := len(b.leaves) - 1
	if last < 0 {
		return newLeaf[K](len(b.dimensions))
	}
	l := b.leaves[last]
	b.leaves = b.leaves[:last]
	l.reset()
	return l
}

func (b *builder[K]) span(r ranked, axis int) span { return b.spans[r.entry*len(b.dimensions)+axis] }

func (b *builder[K]) build(n, parent *node[K], members []ranked) {
	*n = node[K]{parent: parent, size: len(members)}
	if len(members) <= leafSize*3/4 {
		n.leaf = b.emptyLeaf()
		for slot, m := range members {
			b.seat(n, slot, b.entries[m.entry])
			for axis := range n.leaf.columns {
				n.leaf.columns[axis].set(slot, b.span(m, axis))
			}
		}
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
		n.children[side] = &node[K]{}
		b.build(n.children[side], n, part)
	}
}

// chooseCut takes the coordinates in turn, passing over those that tell the
// members apart much less well than the best one does.
func (b *builder[K]) chooseCut(parent *node[K], members []ranked) cut {
	var sample [12]ranked
	for i := range sample {
		sample[i] = b.pick(members)
	}
	var next, chosen cut
	if parent != nil {
		next = parent.cut
	}
	best := -1
	for range 2 * len(b.dimensions) {
		next.axis++
		if int(next.axis) >= len(b.dimensions) {
			next = cut{byLast: !next.byLast}
		}
		if score := b.score(next, sample[:]); score > 2*best {
			chosen = next
			best = score
		}
	}
	return chosen
}

// score counts the pairs that differ in a coordinate. Those that are disjoint on
// its axis count for much more, since a search can then skip one of the two.
func (b *builder[K]) score(c cut, sample []ranked) (score int) {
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

func (b *builder[K]) pick(members []ranked) ranked {
	return members[b.random.Uint64()%uint64(len(members))]
}

// partition leaves no greater value before members[k] and no lesser one after it (quickselect).
func (b *builder[K]) partition(members []ranked, k int) {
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
