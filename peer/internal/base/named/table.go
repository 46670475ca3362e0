// Package named has a hash table for very many names.
//
// A Go map spreads its keys and values over all its memory, so each lookup misses the processor's caches once the map is large.
// A Table keeps them in a list, and spreads only an index of eight bytes a slot. It is an open-addressing table with linear probing.
package named

import (
	"hash/maphash"
	"iter"
	"slices"
)

// seed decides only where a name lies in the index, which no method shows.
var seed = maphash.MakeSeed()

// Table maps names to values. The zero Table is empty and ready for use.
type Table[V any] struct {
	// slots is the index. Its length is a power of two, and at least a quarter of it is empty.
	slots   []slot
	entries []entry[V]
	// unused has the numbers of the entries that were deleted, for reuse.
	unused []uint32
}

// slot leads to an entry. Entries are numbered from 1, and an empty slot has the number 0.
type slot struct{ hash, number uint32 }

type entry[V any] struct {
	name  string
	value V
	used  bool
}

func hashOf(name string) uint32 { return uint32(maphash.String(seed, name)) }

func (t *Table[V]) mask() uint32 { return uint32(len(t.slots) - 1) }

func (t *Table[V]) entryOf(s slot) *entry[V] { return &t.entries[s.number-1] }

// search returns the place of a name's slot, or else that of the empty slot where it belongs. There must be slots.
func (t *Table[V]) search(name string, hash uint32) (place uint32, found bool) {
	for place = hash & t.mask(); t.slots[place].number != 0; place = (place + 1) & t.mask() {
		s := t.slots[place]
		if s.hash == hash && t.entryOf(s).name == name {
			return place, true
		}
	}
	return place, false
}

// Len returns how many names there are.
func (t *Table[V]) Len() int { return len(t.entries) - len(t.unused) }

// Lookup returns the value of a name, and whether the table has that name.
func (t *Table[V]) Lookup(name string) (value V, found bool) {
	if t.Len() == 0 {
		return value, false
	}
	place, found := t.search(name, hashOf(name))
	if !found {
		return value, false
	}
	return t.entryOf(t.slots[place]).value, true
}

// Get returns the value of a name, or the zero value.
func (t *Table[V]) Get(name string) V {
	value, _ := t.Lookup(name)
	return value
}

// Set gives a name a value.
func (t *Table[V]) Set(name string, value V) {
	if t.Len() >= len(t.slots)/4*3 {
		t.grow()
	}
	hash := hashOf(name)
	place, found := t.search(name, hash)
	if !found {
		number := t.takeEntry()
		t.slots[place] = slot{hash: hash, number: number}
	}
	*t.entryOf(t.slots[place]) = entry[V]{name: name, value: value, used: true}
}

// takeEntry returns the number of an entry that is not in use.
func (t *Table[V]) takeEntry() uint32 {
	last := len(t.unused) - 1
	if last < 0 {
		t.entries = append(t.entries, entry[V]{})
		return uint32(len(t.entries))
	}
	number := t.unused[last]
	t.unused = t.unused[:last]
	return number
}

// grow doubles the index, and makes room for as many entries as that can take.
func (t *Table[V]) grow() {
	const fewestSlots = 8
	old := t.slots
	t.slots = make([]slot, max(2*len(old), fewestSlots))
	t.entries = slices.Grow(t.entries, len(t.slots)/4*3-len(t.entries))

	for _, s := range old {
		if s.number == 0 {
			continue
		}
		place := s.hash & t.mask()
		for t.slots[place].number != 0 {
			place = (place + 1) & t.mask()
		}
		t.slots[place] = s
	}
}

// Delete takes a name out, if the table has it.
func (t *Table[V]) Delete(name string) {
	if t.Len() == 0 {
		return
	}
	place, found := t.search(name, hashOf(name))
	if !found {
		return
	}
	*t.entryOf(t.slots[place]) = entry[V]{}
	t.unused = append(t.unused, t.slots[place].number)
	t.emptySlot(place)
}

// emptySlot empties a slot. A search stops at an empty slot, so each later one whose search leads through the gap is moved into it.
func (t *Table[V]) emptySlot(gap uint32) {
	mask := t.mask()
	for place := (gap + 1) & mask; t.slots[place].number != 0; place = (place + 1) & mask {
		fromStart := (place - t.slots[place].hash) & mask
		fromGap := (place - gap) & mask
		if fromStart >= fromGap {
			t.slots[gap] = t.slots[place]
			gap = place
		}
	}
	t.slots[gap] = slot{}
}

// All yields the names and their values, in an order that depends only on the calls made so far. The loop may Delete.
func (t *Table[V]) All() iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, e := range t.entries {
			if e.used && !yield(e.name, e.value) {
				return
			}
		}
	}
}

// SortedNames returns the names in ascending order.
func (t *Table[V]) SortedNames() []string {
	names := make([]string, 0, t.Len())
	for name := range t.All() {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
