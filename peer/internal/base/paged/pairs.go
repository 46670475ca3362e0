package paged

import (
	"iter"
	"slices"
	"sort"

	"github.com/meshrti/meshrti/peer/internal/base/sorted"
)

// Pairs maps a handle and a member, such as an object and one of its attributes, to a value.
// The values of one handle make up its row. The zero value is empty.
type Pairs[K Key, M ~uint32, V any] struct {
	rows   Table[K, []Cell[M, V]]
	length int
}

// Cell is one member of a row, and its value.
type Cell[M ~uint32, V any] struct {
	Member M
	Value  V
}

func search[M ~uint32, V any](row []Cell[M, V], member M) (position int, found bool) {
	position = sort.Search(len(row), func(i int) bool { return row[i].Member >= member })
	return position, position < len(row) && row[position].Member == member
}

// Len returns the number of pairs.
func (p *Pairs[K, M, V]) Len() int { return p.length }

// RowCount returns the number of handles that have a pair.
func (p *Pairs[K, M, V]) RowCount() int { return p.rows.Len() }

// Get returns the value of a pair, or the zero value if it has none.
func (p *Pairs[K, M, V]) Get(key K, member M) (value V) {
	row := p.rows.Get(key)
	position, found := search(row, member)
	if !found {
		return value
	}
	return row[position].Value
}

// Set gives a pair a value.
func (p *Pairs[K, M, V]) Set(key K, member M, value V) {
	row := p.rows.Get(key)
	position, found := search(row, member)
	if found {
		row[position].Value = value
		return
	}
	row = slices.Insert(row, position, Cell[M, V]{Member: member, Value: value})
	p.rows.Set(key, row)
	p.length++
}

// Delete removes a pair, if it is there.
func (p *Pairs[K, M, V]) Delete(key K, member M) {
	row := p.rows.Get(key)
	position, found := search(row, member)
	if !found {
		return
	}
	if len(row) == 1 {
		p.DeleteRow(key)
		return
	}
	row = sorted.DeleteAt(row, position)
	p.rows.Set(key, row)
	p.length--
}

// DeleteRow removes all the pairs of a handle.
func (p *Pairs[K, M, V]) DeleteRow(key K) {
	p.length -= len(p.rows.Get(key))
	p.rows.Delete(key)
}

// Clear removes every pair.
func (p *Pairs[K, M, V]) Clear() { *p = Pairs[K, M, V]{} }

// Row returns the row of a handle, sorted by member. It must only be read, and lasts until a pair of that handle is added or deleted.
func (p *Pairs[K, M, V]) Row(key K) []Cell[M, V] { return p.rows.Get(key) }

// Rows yields each handle that has a pair, in order, and its Row.
func (p *Pairs[K, M, V]) Rows() iter.Seq2[K, []Cell[M, V]] { return p.rows.All() }
