package wire

// Ring is a first-in, first-out queue that allocates only to grow. The zero value is empty.
type Ring[T any] struct {
	// The length of cells is zero or a power of two, so a mask wraps an index around.
	cells      []T
	head, size int
}

// keptCells is the largest capacity that an empty ring keeps.
const keptCells = 1 << 16

// Len returns the number of values.
func (q *Ring[T]) Len() int { return q.size }

// At returns the value that has i others before it. The pointer lasts until the next change.
func (q *Ring[T]) At(i int) *T { return &q.cells[(q.head+i)&(len(q.cells)-1)] }

// Push adds a zero value at the end and returns it to be filled.
func (q *Ring[T]) Push() *T {
	if q.size == len(q.cells) {
		cells := make([]T, max(2*q.size, 2))
		copied := copy(cells, q.cells[q.head:])
		copy(cells[copied:], q.cells[:q.head])
		q.cells = cells
		q.head = 0
	}
	q.size++
	return q.At(q.size - 1)
}

// Drop removes the first value.
func (q *Ring[T]) Drop() {
	var zero T
	q.cells[q.head] = zero
	q.head = (q.head + 1) & (len(q.cells) - 1)
	q.size--
	if q.size == 0 {
		// Starting over keeps a short queue in a few cache lines.
		q.head = 0
		if len(q.cells) > keptCells {
			q.cells = nil
		}
	}
}
