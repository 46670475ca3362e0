// Package message reads and writes the protocol buffers of the Federate Protocol.
//
// Each of the standard's messages numbers its fields from 1 in the order of the service's arguments,
// so callers name fields by position and no generated code is needed.
package message

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field is a field number.
type Field = protowire.Number

// ErrMalformed means that bytes are not the protocol buffer that they should be.
var ErrMalformed = errors.New("malformed message")

// Reader is a view of one message. An absent field reads as empty or zero. Its methods may be used
// only within Read.
type Reader struct{ data []byte }

// malformed is the panic that Read recovers.
type malformed string

// Read gives use a view of data. Reading a malformed field ends use there and then,
// so that no service runs on part of its arguments.
func Read(data []byte, use func(Reader) error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case malformed:
			err = fmt.Errorf("%w: %s", ErrMalformed, cause)
		default:
			panic(cause)
		}
	}()
	return use(Reader{data})
}

// Data returns the bytes that r views, which for a string or bytes field are its value.
// They are nil if the field is absent.
func (r Reader) Data() []byte { return r.data }

// next takes the first field from r. The value of a length-delimited one is without its length.
func (r *Reader) next() (field Field, kind protowire.Type, value []byte) {
	field, kind, size := protowire.ConsumeTag(r.data)
	if size >= 0 {
		r.data = r.data[size:]
		if kind == protowire.BytesType {
			value, size = protowire.ConsumeBytes(r.data)
		} else if size = protowire.ConsumeFieldValue(field, kind, r.data); size >= 0 {
			value = r.data[:size]
		}
	}
	if size < 0 {
		panic(malformed(protowire.ParseError(size).Error()))
	}
	r.data = r.data[size:]
	return field, kind, value
}

// find takes fields from r up to the next one with the wanted number.
func (r *Reader) find(want Field, wantKind protowire.Type) ([]byte, bool) {
	for len(r.data) > 0 {
		switch field, kind, value := r.next(); {
		case field != want:
		case kind == wantKind:
			return value, true
		default:
			panic(malformed(fmt.Sprintf("field %d has wire type %d, not %d", field, kind, wantKind)))
		}
	}
	return nil, false
}

// last returns the value that counts for a field that is not repeated.
func (r Reader) last(field Field, kind protowire.Type) (value []byte) {
	for {
		later, found := r.find(field, kind)
		if !found {
			return value
		}
		value = later
	}
}

// Choice returns the member that is set in a message made of one oneof, or field 0.
func (r Reader) Choice() (chosen Field, member Reader) {
	for len(r.data) > 0 {
		if field, kind, value := r.next(); kind == protowire.BytesType {
			chosen = field
			member.data = value
		}
	}
	return chosen, member
}

// maxElements bounds the memory for a set, whose elements may take two bytes here and many more once read.
const maxElements = 1 << 20

// Each yields the elements of a repeated field of messages or strings.
func (r Reader) Each(field Field) iter.Seq[Reader] {
	return func(yield func(Reader) bool) {
		for rest, count := r, 0; ; count++ {
			value, found := rest.find(field, protowire.BytesType)
			if found && count == maxElements {
				panic(malformed(fmt.Sprintf("a set has more than %d elements", maxElements)))
			}
			if !found || !yield(Reader{value}) {
				return
			}
		}
	}
}

// Message returns a field that holds a message.
func (r Reader) Message(field Field) Reader { return Reader{r.Bytes(field)} }

// Bytes returns a view of a bytes field.
func (r Reader) Bytes(field Field) []byte { return r.last(field, protowire.BytesType) }

// Text returns a string field.
func (r Reader) Text(field Field) string { return string(r.Bytes(field)) }

// Uint returns an integer or enumerated field.
func (r Reader) Uint(field Field) uint64 {
	value, _ := protowire.ConsumeVarint(r.last(field, protowire.VarintType))
	return value
}

// Bool returns a bool field.
func (r Reader) Bool(field Field) bool { return r.Uint(field) != 0 }

// Writer builds a message. Its methods return it, so that calls chain.
type Writer struct {
	data []byte
	open []slot // of the unfinished messages, outermost first
}

// slot is the bytes left for a message's length. Its content follows.
type slot struct{ from, to int }

// Reset empties w and keeps its memory.
func (w *Writer) Reset() *Writer {
	w.data = w.data[:0]
	w.open = w.open[:0]
	return w
}

// Begin starts a field that holds a message.
func (w *Writer) Begin(field Field) *Writer {
	w.data = append(protowire.AppendTag(w.data, field, protowire.BytesType), 0)
	w.open = append(w.open, slot{len(w.data) - 1, len(w.data)})
	return w
}

// End finishes the message that was begun last.
func (w *Writer) End() *Writer {
	last := len(w.open) - 1
	w.widen(last, 0)
	s := w.open[last]
	binary.PutUvarint(w.data[s.from:s.to], uint64(len(w.data)-s.to))
	w.open = w.open[:last]
	return w
}

// widen moves the content of an open message if its length, with more bytes to come, outgrows its slot.
func (w *Writer) widen(level, more int) {
	s := &w.open[level]
	lack := protowire.SizeVarint(uint64(len(w.data)-s.to+more)) - (s.to - s.from)
	if lack <= 0 {
		return
	}
	var room [binary.MaxVarintLen64]byte
	w.data = slices.Insert(w.data, s.to, room[:lack]...)
	s.to += lack
	for inner := level + 1; inner < len(w.open); inner++ {
		w.open[inner].from += lack
		w.open[inner].to += lack
	}
}

// Finish ends every open message and returns the bytes, which are valid until Reset.
func (w *Writer) Finish() []byte {
	for len(w.open) > 0 {
		w.End()
	}
	return w.data
}

// largeValue is the size from which it pays to widen the slots first, and not move the value once for each.
const largeValue = 1 << 10

// Bytes adds a bytes field.
func (w *Writer) Bytes(field Field, value []byte) *Writer {
	if len(value) >= largeValue {
		for level := range w.open {
			w.widen(level, len(value))
		}
	}
	w.data = protowire.AppendBytes(protowire.AppendTag(w.data, field, protowire.BytesType), value)
	return w
}

// Text adds a string field. Clients refuse a whole message for one string that is not UTF-8,
// so such bytes are replaced.
func (w *Writer) Text(field Field, value string) *Writer {
	w.data = protowire.AppendString(protowire.AppendTag(w.data, field, protowire.BytesType), strings.ToValidUTF8(value, "\uFFFD"))
	return w
}

// Uint adds an integer or enumerated field.
func (w *Writer) Uint(field Field, value uint64) *Writer {
	w.data = protowire.AppendVarint(protowire.AppendTag(w.data, field, protowire.VarintType), value)
	return w
}

// Bool adds a bool field.
func (w *Writer) Bool(field Field, value bool) *Writer {
	return w.Uint(field, protowire.EncodeBool(value))
}

// Double adds a double field.
func (w *Writer) Double(field Field, value float64) *Writer {
	w.data = protowire.AppendFixed64(protowire.AppendTag(w.data, field, protowire.Fixed64Type), math.Float64bits(value))
	return w
}
