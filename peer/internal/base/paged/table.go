package paged

import (
	"iter"
	"slices"
)

// pageSize is the number of bits in page.used.
const pageSize = 64

// Key is a handle.
type Key interface{ ~uint32 | ~uint64 }

// Table maps handles to values. The zero value is empty. Calls must not run concurrently, not even two of Get.
type Table[K Key, V any] struct {
	pages  map[K]*page[V]
	length int
	// recent is the page that was last looked up, or nil, and recentNumber is its number.
	recent       *page[V]
	recentNumber K
	// spare is an empty page. With it, adding and deleting one key over and over allocates nothing.
	spare *page[V]
}

type page[V any] struct {
	// used has a bit for each value that is set. The other values are zero.
	used   uint64
	values [pageSize]V
}

func bitOf[K Key](key K) uint64 { return 1 << (key % pageSize) }

// pageOf returns the page that has a place for key, or nil.
func (t *Table[K, V]) pageOf(key K) *page[V] {
	number := key / pageSize
	if t.recent == nil || t.recentNumber != number {
		t.recent = t.pages[number]
		t.recentNumber = number
	}
	return t.recent
}

// Len returns the number of keys.
func (t *Table[K, V]) Len() int { return t.length }

// Has reports whether key has a value.
func (t *Table[K, V]) Has(key K) bool {
	p := t.pageOf(key)
	return p != nil && p.used&bitOf(key) != 0
}

// Get returns the value of key, or the zero value if it has none.
func (t *Table[K, V]) Get(key K) (value V) {
	p := t.pageOf(key)
	if p == nil {
		return value
	}
	return p.values[key%pageSize]
}

// GetEach is Get for each of keys. It puts the results in values, which must be as long.
// It finds several pages before it reads from any, so that the processor can wait for their memory at once.
func (t *Table[K, V]) GetEach(keys []K, values []V) {
	var pages [32]*page[V]
	clear(values)
	for len(keys) > 0 {
		count := min(len(keys), len(pages))
		for i, key := range keys[:count] {
			pages[i] = t.pageOf(key)
		}
		for i, key := range keys[:count] {
			if pages[i] != nil {
				values[i] = pages[i].values[key%pageSize]
			}
		}
		keys = keys[count:]
		values = values[count:]
	}
}

// Set gives key a value.
func (t *Table[K, V]) Set(key K, value V) {
	p := t.pageOf(key)
	if p == nil {
		p = t.addPage(key / pageSize)
	}
	if p.used&bitOf(key) == 0 {
		p.used |= bitOf(key)
		t.length++
	}
	p.values[key%pageSize] = value
}

func (t *Table[K, V]) addPage(number K) *page[V] {
	p := t.spare
	t.spare = nil
	if p == nil {
		p = new(page[V])
	}
	if t.pages == nil {
		t.pages = map[K]*page[V]{}
	}
	t.pages[number] = p
	return p
}

// Delete removes key, if it is there.
func (t *Table[K, V]) Delete(key K) {
	if !t.Has(key) {
		return
	}
	var zero V
	p := t.pageOf(key)
	p.values[key%pageSize] = zero
	p.used &^= bitOf(key)
	t.length--

	if p.used == 0 {
		delete(t.pages, key/pageSize)
		t.recent = nil
		t.spare = p
	}
}

// Clear removes every key.
func (t *Table[K, V]) Clear() { *t = Table[K, V]{} }

// All yields the keys and their values, in order. The caller may change the table meanwhile.
// A key that it deletes is then not yielded, and one that it adds may or may not be.
func (t *Table[K, V]) All() iter.Seq2[K, V] { return t.Between(0, ^K(0)) }

// Between is All for the keys from first to last, both included.
func (t *Table[K, V]) Between(first, last K) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, number := range t.pageNumbers(first/pageSize, last/pageSize) {
			for offset := range pageSize {
				key := number*pageSize + K(offset)
				if key < first || key > last || !t.Has(key) {
					continue
				}
				if !yield(key, t.Get(key)) {
					return
				}
			}
		}
	}
}

// pageNumbers returns the numbers of the pages from first to last that exist, sorted.
func (t *Table[K, V]) pageNumbers(first, last K) (numbers []K) {
	for number := range t.pages {
		if first <= number && number <= last {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// Sort sorts keys, of which no two may be equal. If they come in runs, it takes time in proportion to their number.
func Sort[K Key](keys []K) {
	const few = 256
	if len(keys) <= few {
		slices.Sort(keys)
		return
	}

	var set Table[K, struct{}]
	for _, key := range keys {
		set.Set(key, struct{}{})
	}
	next := 0
	for key := range set.All() {
		keys[next] = key
		next++
	}
}
