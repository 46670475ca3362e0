// Package wire is what all parts share of the wire format: varints, records,
// pooled buffers, compression and sealing.
package wire

import (
	"encoding/binary"
	"errors"
	"net/netip"
)

// ErrMalformed means that bytes do not decode.
var ErrMalformed = errors.New("malformed message")

// Buffer builds a message.
type Buffer struct{ B []byte }

// Byte writes one byte.
func (w *Buffer) Byte(v byte) { w.B = append(w.B, v) }

// Bool writes one byte, 0 or 1.
func (w *Buffer) Bool(v bool) {
	if v {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// Uint writes a varint.
func (w *Buffer) Uint(v uint64) { w.B = binary.AppendUvarint(w.B, v) }

// Len writes a count or a length, for Reader.Count.
func (w *Buffer) Len(n int) { w.Uint(uint64(n)) }

// Fixed writes eight bytes.
func (w *Buffer) Fixed(v uint64) { w.B = binary.LittleEndian.AppendUint64(w.B, v) }

// Raw writes v without its length.
func (w *Buffer) Raw(v []byte) { w.B = append(w.B, v...) }

// Bytes writes v after its length.
func (w *Buffer) Bytes(v []byte) { w.B = append(binary.AppendUvarint(w.B, uint64(len(v))), v...) }

// Text writes v after its length.
func (w *Buffer) Text(v string) { w.B = append(binary.AppendUvarint(w.B, uint64(len(v))), v...) }

// Addr writes an address and port.
func (w *Buffer) Addr(v netip.AddrPort) {
	w.Bytes(v.Addr().AsSlice())
	w.Uint(uint64(v.Port()))
}

// PutList writes a list of handles or numbers.
func PutList[T ~uint32 | ~uint64](w *Buffer, list []T) {
	w.Len(len(list))
	for _, v := range list {
		w.Uint(uint64(v))
	}
}

// List reads what PutList wrote.
func List[T ~uint32 | ~uint64](r *Reader) []T {
	list := make([]T, r.Count())
	for i := range list {
		list[i] = T(r.Uint())
	}
	return list
}

// Reader takes a message apart. After a failure every read gives zero.
type Reader struct {
	rest   []byte
	failed bool
}

// Read returns a Reader of b, whose results alias b.
func Read(b []byte) Reader { return Reader{rest: b} }

// Fail marks the message as malformed.
func (r *Reader) Fail() { r.rest, r.failed = nil, true }

// OK reports whether every read so far succeeded.
func (r *Reader) OK() bool { return !r.failed }

// Err returns ErrMalformed if a read failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

// More reports whether bytes remain.
func (r *Reader) More() bool { return len(r.rest) > 0 }

// Rest returns what remains, without consuming it.
func (r *Reader) Rest() []byte { return r.rest }

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if len(r.rest) == 0 {
		r.failed = true
		return 0
	}
	v := r.rest[0]
	r.rest = r.rest[1:]
	return v
}

// Bool reads one byte.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	if len(r.rest) > 0 && r.rest[0] < 0x80 {
		v := r.rest[0]
		r.rest = r.rest[1:]
		return uint64(v)
	}
	v, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

// Count reads the number of things that follow. It cannot exceed the bytes left,
// so it is safe to allocate for.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > uint64(len(r.rest)) {
		r.Fail()
		return 0
	}
	return int(n)
}

// Fixed reads eight bytes.
func (r *Reader) Fixed() uint64 {
	if len(r.rest) < 8 {
		r.Fail()
		return 0
	}
	v := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return v
}

// Bytes reads a length and that many bytes.
func (r *Reader) Bytes() []byte {
	n := r.Count()
	v := r.rest[:n:n]
	r.rest = r.rest[n:]
	return v
}

// Text reads a length and that many bytes.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Addr reads an address and port.
func (r *Reader) Addr() netip.AddrPort {
	addr, ok := netip.AddrFromSlice(r.Bytes())
	if !ok {
		r.Fail()
	}
	return netip.AddrPortFrom(addr, uint16(r.Uint()))
}
