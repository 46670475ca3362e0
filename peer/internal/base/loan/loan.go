// Package loan lends the RTI's buffers to a callback, and notices if they are used after it has returned.
//
// The type hla.Values is defined as a List. The RTI fills one in by conversion, so package hla need not export a way
// to make one. The methods of List take pointers, because a conversion of the value would copy it.
package loan

import "sync/atomic"

// Lease is the RTI's record of which callback may read its buffers.
type Lease struct {
	// ended counts the callbacks that have returned.
	ended uintptr
}

// End ends the current term, which makes every view that was given out unusable.
// The caller must take a lock before it reuses their buffers.
//
// That lock orders the two for any goroutine that still has a view. An atomic store would add nothing
// to it, and would be a twentieth of the cost of a reflection.
func (l *Lease) End() { l.ended++ }

// Term returns the current term.
func (l *Lease) Term() Term { return Term{lease: l, number: atomic.LoadUintptr(&l.ended)} }

// Term is the time for which one callback runs. The zero value never ends.
type Term struct {
	lease  *Lease
	number uintptr
}

// Check panics if the term has ended.
func (t Term) Check() {
	// The load is atomic so that the compiler does not take two checks for one.
	if t.lease != nil && atomic.LoadUintptr(&t.lease.ended) != t.number {
		panic("meshrti: a value was used after its callback returned; Clone it to keep it")
	}
}

// List is elements that are lent for a term.
type List[E any] struct {
	term     Term
	elements []E
}

// Set lends elements for a term.
func (l *List[E]) Set(term Term, elements []E) {
	l.term = term
	l.elements = elements
}

// Open returns the term and the elements. The caller must check the term before it reads them.
func (l *List[E]) Open() (Term, []E) { return l.term, l.elements }
