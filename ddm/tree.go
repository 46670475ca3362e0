package ddm

import (
	"math"
	"math/rand/v2"
)

const (
	// leafSize is the number of extents at which a leaf splits.
	leafSize = 32
	// Rebuilding more than mostRebuilt extents would stall one call for many milliseconds. A larger node
	// is left lopsided, which costs little, until a leaf lies more than mostLevels below it.
	mostRebuilt = 1 << 14
	mostLevels  = 256
)

// tree holds the extents over one set of dimensions. It is a k-d tree that takes
// both ends of every range as coordinates, which sorts extents by shape as well as
// by position. It splits at medians, so scale and clustering do not matter, and
// rebuilds any part that has become lopsided or stale.
type tree[K comparable] struct {
	name       string
	dimensions []Dimension
	root       *node[K]
	// position is its place in Index.trees, and listed is set while it is in Index.sharing.
	position int
	listed   bool
	// box is the current query, one span for each axis.
	box []span
	// ends is room for a query of Index.Differing.
	ends []ends
	// random picks samples and pivots. Its seed is fixed, so that results repeat.
	random rand.PCG
}

// node is a leaf or a split.
type node[K comparable] struct {
	leaf *leaf[K]
	cut
	// reach covers each child's extents on the cut's axis. Only a rebuild shrinks it.
	reach    [2]span
	children [2]*node[K]
	size     int
	median   uint64
	parent   *node[K]
	// changes counts the extents that came or went since the node was built.
	changes int
}

// cut names a coordinate: the first or the last value on an axis.
type cut struct {
	axis   int32
	byLast bool
}

func (c cut) of(s span) uint64 {
	if c.byLast {
		return s.last
	}
	return s.first
}

type leaf[K comparable] struct {
	columns []column
	entries [leafSize]entry[K]
}

// column is one axis of a leaf.
type column struct {
	// firsts and lasts cover the ends of the spans.
	firsts, lasts span
	spans         [leafSize]span
}

// nothing is the span that a hull starts from.
var nothing = span{math.MaxUint64, 0}

func (c *column) set(slot int, s span) {
	c.spans[slot] = s
	c.firsts = c.firsts.hull(span{s.first, s.first})
	c.lasts = c.lasts.hull(span{s.last, s.last})
}

// entry says whose extent fills a slot.
type entry[K comparable] struct {
	key     K
	item    *item[K]
	extent  int32
	several bool
}

// place is the slot that an extent fills.
type place[K comparable] struct {
	tree *tree[K]
	node *node[K]
	// columns repeats node.leaf.columns, which saves a move two cache misses.
	columns []column
	slot    int
}

func newTree[K comparable](name string, e Extent) *tree[K] {
	t := &tree[K]{name: name, root: &node[K]{}, box: make([]span, len(e))}
	for _, r := range e {
		t.dimensions = append(t.dimensions, r.Dimension)
	}
	t.root.leaf = newLeaf[K](len(e))
	return t
}

func newLeaf[K comparable](axes int) *leaf[K] {
	l := &leaf[K]{columns: make([]column, axes)}
	l.reset()
	return l
}

func (l *leaf[K]) reset() {
	clear(l.entries[:])
	for axis := range l.columns {
		l.columns[axis].firsts = nothing
		l.columns[axis].lasts = nothing
	}
}

// seat puts an entry in a slot of the leaf n and tells its item.
func (t *tree[K]) seat(n *node[K], slot int, who entry[K]) {
	n.leaf.entries[slot] = who
	who.item.places[who.extent] = place[K]{t, n, n.leaf.columns, slot}
}

// descend returns the leaf where e belongs, having widened the way there to reach e.
func (t *tree[K]) descend(e Extent) *node[K] {
	n := t.root
	for n.leaf == nil {
		s := e[n.axis].span()
		side := 0
		// Ties go to the smaller side, so that equal extents stay balanced.
		if value := n.of(s); value > n.median || value == n.median && n.children[1].size < n.children[0].size {
			side = 1
		}
		n.reach[side] = n.reach[side].hull(s)
		n = n.children[side]
	}
	return n
}

func (t *tree[K]) insert(who entry[K], e Extent) {
	n := t.descend(e)
	t.seat(n, n.size, who)
	who.item.places[who.extent].write(e)
	t.resize(n, +1)
}

func (p *place[K]) write(e Extent) {
	for axis, r := range e {
		p.columns[axis].set(p.slot, r.span())
	}
}

// move changes the extent at p to e. Most small moves touch only the leaf.
func (p *place[K]) move(e Extent) {
	if p.covers(e) || p.tree.descend(e) == p.node {
		p.write(e)
		return
	}
	who := p.node.leaf.entries[p.slot]
	p.remove()
	p.tree.insert(who, e)
}

// covers reports whether every end of e lies among those that the leaf has held.
func (p *place[K]) covers(e Extent) bool {
	for axis, r := range e {
		if s, c := r.span(), &p.columns[axis]; !c.firsts.holds(s.first) || !c.lasts.holds(s.last) {
			return false
		}
	}
	return true
}

func (p *place[K]) remove() {
	n := p.node
	last := p.node.size - 1
	for axis := range p.columns {
		p.columns[axis].spans[p.slot] = p.columns[axis].spans[last]
	}
	p.tree.seat(n, p.slot, n.leaf.entries[last])
	n.leaf.entries[last] = entry[K]{}
	p.tree.resize(n, -1)
}

// resize counts one extent into or out of the leaf n, and rebuilds the highest node that then needs it.
func (t *tree[K]) resize(n *node[K], by int) {
	var highest, grown *node[K]
	for levels := 0; n != nil; levels++ {
		n.size += by
		n.changes++
		if n.needsRebuild(grown) && (n.size <= mostRebuilt || levels > mostLevels) {
			highest = n
		}
		if by > 0 {
			grown = n
		}
		n = n.parent
	}
	if highest != nil {
		t.rebuild(highest)
	}
}

// needsRebuild is true only after changes in proportion to the node's size, which pay for the rebuild.
// Grown is the child that has just gained an extent, or nil. Only growth makes a tree deeper.
func (n *node[K]) needsRebuild(grown *node[K]) bool {
	if n.leaf != nil {
		return n.size == leafSize
	}
	lopsided := grown != nil && 5*grown.size > 4*n.size
	return lopsided || n.size < leafSize/2 || n.changes > 4*n.size
}
