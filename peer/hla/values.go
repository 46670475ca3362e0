package hla

import (
	"bytes"
	"iter"
	"sync/atomic"

	"github.com/meshrti/meshrti/omt"
)

// Member is the handle of an attribute or a parameter.
type Member interface {
	omt.AttributeHandle | omt.ParameterHandle
}

// Value is the encoded value of one attribute or parameter.
type Value[H Member] struct {
	Handle H
	Data   []byte
}

// Lease is the RTI's record of which callback may read its buffers.
type Lease struct{ term uintptr }

// End makes every view that was given out unusable. The caller must take a lock before it reuses their buffers.
//
// That lock orders the two for any goroutine that still has a view. An atomic store would add nothing
// to it, and would be a twentieth of the cost of a reflection.
func (l *Lease) End() { l.term++ }

// current is read atomically, so that the compiler does not take two checks of a view for one.
func (l *Lease) current() uintptr { return atomic.LoadUintptr(&l.term) }

// View lends data until End.
func (l *Lease) View(data []byte) View { return View{loan{l, l.current()}, data} }

// Lend lends values until l.End.
func Lend[H Member](l *Lease, values []Value[H]) Values[H] {
	return Values[H]{loan{l, l.current()}, values}
}

// LendTo is Lend in place, which spares a copy.
func LendTo[H Member](v *Values[H], l *Lease, values []Value[H]) {
	v.lease = l
	v.term = l.current()
	v.list = values
}

type loan struct {
	lease *Lease
	term  uintptr
}

func (l loan) check() {
	if l.lease != nil && l.lease.current() != l.term {
		panic("meshrti: a value was used after its callback returned; Clone it to keep it")
	}
}

// View is received bytes. It can be used until the callback returns, and panics after that.
type View struct {
	loan
	data []byte
}

// Len returns the number of bytes.
func (v View) Len() int { return len(v.data) }

// Clone returns a copy that can be kept.
func (v View) Clone() []byte { return v.AppendTo(make([]byte, 0, len(v.data))) }

// AppendTo appends the bytes to b.
func (v View) AppendTo(b []byte) []byte {
	v.check()
	b = append(b, v.data...)
	v.check() // another goroutine may have raced with the callback's return
	return b
}

// String returns a copy of the bytes as a string.
func (v View) String() string {
	v.check()
	defer v.check()
	return string(v.data)
}

// Equal reports whether the bytes are those of b.
func (v View) Equal(b []byte) bool {
	v.check()
	return bytes.Equal(v.data, b)
}

// Decode shows the bytes to decode without copying them. It must neither keep nor change them.
func (v View) Decode(decode func(data []byte) error) error {
	v.check()
	err := decode(v.data)
	v.check()
	return err
}

// Values is the attributes of a reflection or the parameters of an interaction, in
// the order sent. It can be used until the callback returns, and panics after that.
type Values[H Member] struct {
	loan
	list []Value[H]
}

// Len returns the number of values.
func (v Values[H]) Len() int { return len(v.list) }

// Get returns one value, and whether it is there.
func (v Values[H]) Get(handle H) (View, bool) {
	v.check()
	for i := range v.list {
		if v.list[i].Handle == handle {
			return View{v.loan, v.list[i].Data}, true
		}
	}
	return View{}, false
}

// All yields each handle with its value.
func (v Values[H]) All() iter.Seq2[H, View] {
	return func(yield func(H, View) bool) {
		for i := range v.list {
			v.check()
			if !yield(v.list[i].Handle, View{v.loan, v.list[i].Data}) {
				return
			}
		}
	}
}

// Clone returns a copy that can be kept, or sent on.
func (v Values[H]) Clone() []Value[H] {
	copied := make([]Value[H], 0, len(v.list))
	for handle, view := range v.All() {
		copied = append(copied, Value[H]{handle, view.Clone()})
	}
	return copied
}
