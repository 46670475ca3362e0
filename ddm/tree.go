package ddm

import (
	"math"
	"math/bits"
)

const (
	// leafSize is the number of extents at which a leaf splits.
	leafSize = 32
	// Rebuilding more than mostRebuilt extents would stall one call for many milliseconds. A larger node
	// is left lopsided, which costs little, until a leaf lies more than mostLevels below it.
	mostRebuilt = 1 << 14
	mostLevels  = 256
)

// tree is the k-d tree of the extents over one set of dimensions. Each dimension is one of its axes.
type tree[V any] struct {
	// name is its key in Index.byDimensions.
	name       string
	dimensions []Dimension
	root       *node[V]
	// position is its place in Index.trees, and listed is set while it is in Index.sharing.
	position int
	listed   bool
	// box is the current query, one span for each axis.
	box []span
	// ends is room for a query of Index.Differing.
	ends    []ends
	builder builder[V]
}

// node is a leaf or, if leaf is nil, a split of its extents at the median of one coordinate.
type node[V any] struct {
	leaf *leaf[V]
	cut
	// reach covers each child's extents on the cut's axis. Only a rebuild shrinks it.
	reach    [2]span
	children [2]*node[V]
	size     int
	median   uint64
	parent   *node[V]
	// changes counts the extents that came or went since the node was built.
	changes int
}

// cut names a coordinate: the first or the last value on an axis.
type cut struct {
	axis   int32
	byLast bool
}

// of returns the coordinate's value in a span of the cut's axis.
func (c cut) of(s span) uint64 {
	if c.byLast {
		return s.last
	}
	return s.first
}

// leaf holds extents in slots. As many slots as its node's size are in use.
type leaf[V any] struct {
	columns []column
	entries [leafSize]entry[V]
}

// column is one axis of a leaf.
type column struct {
	// firsts and lasts cover the ends of the spans.
	firsts, lasts span
	spans         [leafSize]span
}

// nothing is the empty span. Its hull with another span is that span.
var nothing = span{math.MaxUint64, 0}

func (c *column) set(slot int, s span) {
	c.spans[slot] = s
	c.firsts = c.firsts.hull(span{s.first, s.first})
	c.lasts = c.lasts.hull(span{s.last, s.last})
}

// entry says whose extent fills a slot.
type entry[V any] struct {
	// value repeats item.Value, which saves a search one cache miss.
	value V
	item  *Item[V]
	// extent is the number of the extent in its region, and several says that the region has more than one.
	extent  int32
	several bool
}

// place is the slot that an extent fills.
type place[V any] struct {
	tree *tree[V]
	node *node[V]
	// columns repeats node.leaf.columns, which saves a move two cache misses.
	columns []column
	slot    int
}

func newTree[V any](name string, e Extent) *tree[V] {
	t := &tree[V]{name: name, root: &node[V]{}, box: make([]span, len(e))}
	for _, r := range e {
		t.dimensions = append(t.dimensions, r.Dimension)
	}
	t.builder.axes = len(e)
	t.builder.tree = t
	t.root.leaf = newLeaf[V](len(e))
	return t
}

func newLeaf[V any](axes int) *leaf[V] {
	l := &leaf[V]{columns: make([]column, axes)}
	l.reset()
	return l
}

func (l *leaf[V]) reset() {
	clear(l.entries[:])
	for axis := range l.columns {
		l.columns[axis].firsts = nothing
		l.columns[axis].lasts = nothing
	}
}

// occupy puts an entry in a slot of the leaf n and tells its item.
func (t *tree[V]) occupy(n *node[V], slot int, who entry[V]) {
	n.leaf.entries[slot] = who
	who.item.places[who.extent] = place[V]{tree: t, node: n, columns: n.leaf.columns, slot: slot}
}

// descend returns the leaf where e belongs, and widens each reach on the way there to cover e.
func (t *tree[V]) descend(e Extent) *node[V] {
	n := t.root
	for n.leaf == nil {
		s := e[n.axis].span()
		side := n.sideFor(n.of(s))
		n.reach[side] = n.reach[side].hull(s)
		n = n.children[side]
	}
	return n
}

// sideFor returns the child that takes a coordinate. A tie goes to the smaller one, so that equal extents stay balanced.
func (n *node[V]) sideFor(coordinate uint64) int {
	if coordinate > n.median {
		return 1
	}
	if coordinate == n.median && n.children[1].size < n.children[0].size {
		return 1
	}
	return 0
}

func (t *tree[V]) insert(who entry[V], e Extent) {
	n := t.descend(e)
	t.occupy(n, n.size, who)
	who.item.places[who.extent].write(e)
	t.resize(n, +1)
}

func (p *place[V]) write(e Extent) {
	for axis, r := range e {
		p.columns[axis].set(p.slot, r.span())
	}
}

// move changes the extent at p to e. Most small moves touch only the leaf.
func (p *place[V]) move(e Extent) {
	if p.covers(e) {
		p.write(e)
		return
	}
	destination := p.tree.descend(e)
	if destination == p.node {
		p.write(e)
		return
	}
	who := p.node.leaf.entries[p.slot]
	p.remove()
	p.tree.insert(who, e)
}

// covers reports whether every end of e lies among those that the leaf has held.
func (p *place[V]) covers(e Extent) bool {
	for axis, r := range e {
		s := r.span()
		c := &p.columns[axis]
		if !c.firsts.holds(s.first) || !c.lasts.holds(s.last) {
			return false
		}
	}
	return true
}

// remove frees the slot, by moving the extent of the leaf's last slot into it.
func (p *place[V]) remove() {
	n := p.node
	last := p.node.size - 1
	for axis := range p.columns {
		p.columns[axis].spans[p.slot] = p.columns[axis].spans[last]
	}
	p.tree.occupy(n, p.slot, n.leaf.entries[last])
	n.leaf.entries[last] = entry[V]{}
	p.tree.resize(n, -1)
}

// resize counts one extent into or out of the leaf n, and rebuilds the highest node that then needs it.
func (t *tree[V]) resize(n *node[V], by int) {
	var highest, grown *node[V]
	for levels := 0; n != nil; levels++ {
		n.size += by
		n.changes++
		if n.needsRebuild(grown, levels) && (n.size <= mostRebuilt || levels > mostLevels) {
			highest = n
		}
		if by > 0 {
			grown = n
		}
		n = n.parent
	}
	if highest != nil {
		t.builder.rebuild(highest)
	}
}

// needsRebuild is true only after changes in proportion to the node's size, which pay for the rebuild.
// Grown is the child that has just gained an extent, or nil, and levels is how far below the node that extent lies.
func (n *node[V]) needsRebuild(grown *node[V], levels int) bool {
	if n.leaf != nil {
		return n.size == leafSize
	}
	fitsALeaf := n.size < leafSize/2
	stale := n.changes > 4*n.size
	if fitsALeaf || stale {
		return true
	}
	// Only growth makes a tree deeper. A lopsided node does no harm until it has also become deep.
	lopsided := grown != nil && 5*grown.size > 4*n.size
	balancedLevels := bits.Len(uint(n.size / leafSize))
	return lopsided && levels > 2*balancedLevels
}
