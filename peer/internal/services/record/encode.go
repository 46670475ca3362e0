package record

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// ValueOverhead bounds the bytes that a value's handle and length take.
const ValueOverhead = 8

// StartSize returns about how many bytes Start writes.
func StartSize(tag []byte, shape ddm.Region) int {
	const (
		headerSize = 37 // with every field at its longest, and the length of a tag
		rangeSize  = 12
	)
	size := headerSize + len(tag)
	if len(shape) > 0 {
		size += len(shape) * len(shape[0]) * rangeSize
	}
	return size
}

// Start writes all of a record but its values. The tag and the shape may be empty.
func Start(w *wire.Buffer, h *Header, tag []byte, shape ddm.Region) { StartWith(w, h, 0, tag, shape) }

// StartWith is Start with more flags than the header has.
func StartWith(w *wire.Buffer, h *Header, more Flags, tag []byte, shape ddm.Region) {
	flags := (h.Flags | more) &^ (tagged | inRegions)
	if len(tag) > 0 {
		flags |= tagged
	}
	if len(shape) > 0 {
		flags |= inRegions
	}

	w.Byte(byte(flags))
	if flags.Has(Timed) {
		w.Fixed(uint64(h.Time))
	}
	if flags.Has(InOrder) {
		w.Uint(h.Serial)
	}
	// An object's handle is two numbers, and both are usually small.
	w.Uint(h.Subject >> 32)
	w.Uint(uint64(uint32(h.Subject)))
	if flags.Has(Directed) {
		w.Uint(uint64(h.Target))
	}
	if flags.Has(tagged) {
		w.Bytes(tag)
	}
	if flags.Has(inRegions) {
		regions.Encode(w, shape)
	}
}

// AddValue writes the next value of a record that Start began.
func AddValue(w *wire.Buffer, handle uint32, data []byte) {
	w.Uint(uint64(handle))
	w.Bytes(data)
}

// Encode returns a whole record in memory of its own.
func Encode[H hla.Member](h *Header, tag []byte, shape ddm.Region, values []hla.Value[H]) []byte {
	var w wire.Buffer
	Start(&w, h, tag, shape)
	for _, v := range values {
		AddValue(&w, uint32(v.Handle), v.Data)
	}
	return w.B
}
