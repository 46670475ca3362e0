package ddm

import (
	"encoding/binary"
	"runtime"
	"slices"
)

// Index finds the items whose regions overlap a given one. It needs no hint of scale, and its memory is linear in the
// ranges that it holds. The zero value is empty. Calls must not run concurrently, not even two searches.
type Index[V any] struct {
	length int
	// There is one tree for each set of dimensions in use.
	trees        []*tree[V]
	byDimensions map[string]*tree[V]
	// having lists the trees that have each dimension.
	having map[Dimension][]*tree[V]
	// sharing is the memory for the result of treesSharing.
	sharing []*tree[V]
	// searches numbers the searches.
	searches uint64
}

// Item is one region's membership of an Index. It is meant to be a field of whatever the region belongs to, so that
// a move needs no lookup. While it is in an index it must not be copied, or be given to another index.
type Item[V any] struct {
	// Value is what a search returns for the item. It must not change while the item is in an index.
	Value V

	indexed bool
	// places says where each extent is.
	places []place[V]
	// placeRoom backs places in the usual case of one extent, which saves a move one cache miss.
	placeRoom [1]place[V]
	// foundBy is the last search that reported the item.
	foundBy uint64
}

// Preload brings into the processor's caches most of what it takes to move the item. It changes nothing.
// Its reads do not depend on each other, so the processor waits for them all at once.
func (item *Item[V]) Preload() {
	p := &item.placeRoom[0]
	for axis := range p.columns {
		runtime.KeepAlive(p.columns[axis].firsts.first)
		runtime.KeepAlive(p.columns[axis].spans[p.slot].first)
	}
}

// Len returns the number of items.
func (x *Index[V]) Len() int { return x.length }

// Set gives an item the region r in place of any that it had, and adds it if it is new.
func (x *Index[V]) Set(item *Item[V], r Region) {
	// An extent with no dimension overlaps nothing, and no tree could sort it.
	if slices.ContainsFunc(r, isBlank) {
		r = slices.DeleteFunc(slices.Clone(r), isBlank)
	}
	if item.indexed && item.hasDimensionsOf(r) {
		for i, e := range r {
			item.places[i].move(e)
		}
		return
	}

	x.Delete(item)
	x.length++
	item.indexed = true
	item.places = append(item.placeRoom[:0], make([]place[V], len(r))...)
	for i, e := range r {
		who := entry[V]{value: item.Value, item: item, extent: int32(i), several: len(r) > 1}
		x.treeFor(e).insert(who, e)
	}
}

func isBlank(e Extent) bool { return len(e) == 0 }

// hasDimensionsOf reports whether each extent of r belongs in the tree that holds the item's extent of that number.
func (item *Item[V]) hasDimensionsOf(r Region) bool {
	return slices.EqualFunc(item.places, r, func(p place[V], e Extent) bool {
		return slices.EqualFunc(p.tree.dimensions, e, func(d Dimension, r Range) bool { return d == r.Dimension })
	})
}

// Delete removes an item, if it is there.
func (x *Index[V]) Delete(item *Item[V]) {
	if !item.indexed {
		return
	}
	for i := range item.places {
		t := item.places[i].tree
		item.places[i].remove()
		if t.root.size == 0 {
			x.dropTree(t)
		}
	}
	*item = Item[V]{Value: item.Value}
	x.length--
}

func (x *Index[V]) dropTree(t *tree[V]) {
	delete(x.byDimensions, t.name)
	last := x.trees[len(x.trees)-1]
	last.position = t.position
	x.trees[t.position] = last
	x.trees = slices.Delete(x.trees, len(x.trees)-1, len(x.trees))
	for _, d := range t.dimensions {
		x.having[d] = slices.DeleteFunc(x.having[d], func(o *tree[V]) bool { return o == t })
	}
}

// treesSharing returns, once each, at least the trees that share a dimension with e.
// The result lasts until the next call.
func (x *Index[V]) treesSharing(e Extent) []*tree[V] {
	const few = 4
	if len(x.trees) <= few {
		return x.trees
	}
	x.sharing = x.sharing[:0]
	for _, r := range e {
		for _, t := range x.having[r.Dimension] {
			if !t.listed {
				t.listed = true
				x.sharing = append(x.sharing, t)
			}
		}
	}
	for _, t := range x.sharing {
		t.listed = false
	}
	return x.sharing
}

// treeFor returns the tree for the dimensions of e, which it makes if there is none.
func (x *Index[V]) treeFor(e Extent) *tree[V] {
	name := make([]byte, 0, 32)
	for _, r := range e {
		name = binary.BigEndian.AppendUint32(name, uint32(r.Dimension))
	}
	t := x.byDimensions[string(name)]
	if t == nil {
		t = newTree[V](string(name), e)
		x.addTree(t)
	}
	return t
}

func (x *Index[V]) addTree(t *tree[V]) {
	if x.byDimensions == nil {
		x.byDimensions = map[string]*tree[V]{}
		x.having = map[Dimension][]*tree[V]{}
	}
	x.byDimensions[t.name] = t
	t.position = len(x.trees)
	x.trees = append(x.trees, t)
	for _, d := range t.dimensions {
		x.having[d] = append(x.having[d], t)
	}
}

// Overlapping appends to found, once each, the values of the items whose regions overlap r.
// Their order depends only on the calls made so far. It allocates only to grow found.
func (x *Index[V]) Overlapping(r Region, found []V) []V {
	x.searches++
	s := search[V]{number: x.searches, several: len(r) > 1, found: found}
	for _, e := range r {
		for _, t := range x.treesSharing(e) {
			shared := t.project(e)
			if shared {
				s.box = t.box
				s.visit(t.root)
			}
		}
	}
	return s.found
}
