package message

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Writer builds a message. Its methods return it, so that calls chain.
type Writer struct {
	data []byte
	// open has a slot for each unfinished message, the outermost first.
	open []slot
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
	w.data = protowire.AppendTag(w.data, field, protowire.BytesType)
	w.open = append(w.open, slot{from: len(w.data), to: len(w.data) + 1})
	w.data = append(w.data, 0)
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
	w.data = protowire.AppendTag(w.data, field, protowire.BytesType)
	w.data = protowire.AppendBytes(w.data, value)
	return w
}

// Text adds a string field. Clients refuse a whole message for one string that is not UTF-8,
// so such bytes are replaced.
func (w *Writer) Text(field Field, value string) *Writer {
	w.data = protowire.AppendTag(w.data, field, protowire.BytesType)
	w.data = protowire.AppendString(w.data, strings.ToValidUTF8(value, "\uFFFD"))
	return w
}

// Uint adds an integer or enumerated field.
func (w *Writer) Uint(field Field, value uint64) *Writer {
	w.data = protowire.AppendTag(w.data, field, protowire.VarintType)
	w.data = protowire.AppendVarint(w.data, value)
	return w
}

// Bool adds a bool field.
func (w *Writer) Bool(field Field, value bool) *Writer {
	return w.Uint(field, protowire.EncodeBool(value))
}

// Double adds a double field.
func (w *Writer) Double(field Field, value float64) *Writer {
	w.data = protowire.AppendTag(w.data, field, protowire.Fixed64Type)
	w.data = protowire.AppendFixed64(w.data, math.Float64bits(value))
	return w
}
