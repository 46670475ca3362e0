// Package encoding turns values into the bytes of IEEE 1516.2 and back, with the
// encodings of the RPR FOM and of the 2025 edition. It can be used in three ways:
//
//   - A Codec, such as Float64BE or VariableArray(UnicodeString), handles a Go type with no object model.
//   - A Layout, planned from an object model, converts any of its values to and from JSON.
//   - Generated code calls Writer and Reader, which the other two are built on.
//
// Errors name the field, and a count is checked against the input before anything is allocated for it.
package encoding

import "math"

// Codec encodes and decodes values of one Go type. Every value of the type can be encoded.
type Codec[T any] struct {
	name              string
	boundary, minSize int
	write             func(*Writer, T)
	read              func(*Reader) T
}

// Encode returns the bytes of v.
func (c Codec[T]) Encode(v T) []byte { return c.Append(nil, v) }

// Append appends the bytes of v to b. It panics if an array has more than MaxCount elements.
func (c Codec[T]) Append(b []byte, v T) []byte {
	w := NewWriter(b)
	c.write(&w, v)
	b, err := w.Finish(c.name)
	if err != nil {
		panic(err)
	}
	return b
}

// Decode returns the value in data, which zeros may follow unless it is a float32. Errors wrap ErrMalformed.
func (c Codec[T]) Decode(data []byte) (T, error) {
	r := NewReader(data)
	v := c.read(&r)
	_, exact := any(v).(float32) // see Layout.Exact
	r.endValue(exact)
	if r.err != nil {
		var zero T
		return zero, r.Err(c.name)
	}
	return v, nil
}

// The codecs of the standard's datatypes, named as there without the prefix HLA.
// The unsigned ones also serve for HLAoctetPairBE, HLAoctetPairLE and HLAunicodeChar.
var (
	Octet               = integer[byte]("HLAoctet", 1, false)
	Integer16BE         = integer[int16]("HLAinteger16BE", 2, false)
	Integer16LE         = integer[int16]("HLAinteger16LE", 2, true)
	Integer32BE         = integer[int32]("HLAinteger32BE", 4, false)
	Integer32LE         = integer[int32]("HLAinteger32LE", 4, true)
	Integer64BE         = integer[int64]("HLAinteger64BE", 8, false)
	Integer64LE         = integer[int64]("HLAinteger64LE", 8, true)
	UnsignedInteger16BE = integer[uint16]("HLAunsignedInteger16BE", 2, false)
	UnsignedInteger16LE = integer[uint16]("HLAunsignedInteger16LE", 2, true)
	UnsignedInteger32BE = integer[uint32]("HLAunsignedInteger32BE", 4, false)
	UnsignedInteger32LE = integer[uint32]("HLAunsignedInteger32LE", 4, true)
	UnsignedInteger64BE = integer[uint64]("HLAunsignedInteger64BE", 8, false)
	UnsignedInteger64LE = integer[uint64]("HLAunsignedInteger64LE", 8, true)
	Float32BE           = convert("HLAfloat32BE", UnsignedInteger32BE, math.Float32bits, math.Float32frombits)
	Float32LE           = convert("HLAfloat32LE", UnsignedInteger32LE, math.Float32bits, math.Float32frombits)
	Float64BE           = convert("HLAfloat64BE", UnsignedInteger64BE, math.Float64bits, math.Float64frombits)
	Float64LE           = convert("HLAfloat64LE", UnsignedInteger64LE, math.Float64bits, math.Float64frombits)

	// Boolean also serves for HLAswitch. Any value but 0 reads as true.
	Boolean = convert("HLAboolean", Integer32BE, func(v bool) int32 { return int32(Bit(v)) }, func(n int32) bool { return n != 0 })

	UnicodeString = Codec[string]{"HLAunicodeString", 4, 4,
		func(w *Writer, s string) { w.Unicode(dynamic, s) },
		func(r *Reader) string { return r.Unicode(dynamic) }}

	// OpaqueData also serves for HLAhandle, HLAlogicalTime and the other arrays of HLAbyte.
	OpaqueData = Codec[[]byte]{"HLAopaqueData", 4, 4,
		func(w *Writer, b []byte) { w.Bytes(dynamic, b) },
		func(r *Reader) []byte { return r.Bytes(dynamic, nil) }}
)

// EncodeASCIIString returns s as an HLAASCIIstring. If s is not ASCII, the error wraps ErrValue.
func EncodeASCIIString(s string) ([]byte, error) {
	w := NewWriter(nil)
	w.ASCII(dynamic, s)
	return w.Finish("HLAASCIIstring")
}

// DecodeASCIIString returns the HLAASCIIstring that fills data. Errors wrap ErrMalformed.
func DecodeASCIIString(data []byte) (string, error) {
	return Codec[string]{name: "HLAASCIIstring", boundary: 4, read: func(r *Reader) string { return r.ASCII(dynamic) }}.Decode(data)
}

func integer[T byte | int16 | int32 | int64 | uint16 | uint32 | uint64](name string, size int, littleEndian bool) Codec[T] {
	return Codec[T]{name, size, size,
		func(w *Writer, v T) { w.number(size, littleEndian, uint64(v)) },
		func(r *Reader) T { return T(r.number(size, littleEndian)) }}
}

func convert[T, U any](name string, c Codec[U], to func(T) U, from func(U) T) Codec[T] {
	return Codec[T]{name, c.boundary, c.minSize,
		func(w *Writer, v T) { c.write(w, to(v)) },
		func(r *Reader) T { return from(c.read(r)) }}
}

// VariableArray returns the codec of an HLAvariableArray of element.
func VariableArray[T any](element Codec[T]) Codec[[]T] {
	boundary := max(4, element.boundary)
	return Codec[[]T]{"array of " + element.name, boundary, 4,
		func(w *Writer, list []T) {
			for a := w.Array(dynamic, boundary, len(list)); a.Next(); {
				element.write(w, list[a.Index])
			}
		},
		func(r *Reader) (list []T) {
			for a := r.Array(dynamic, boundary, element.minSize); a.Next(); {
				list = append(list, element.read(r))
			}
			return list
		}}
}

// Part is one field of a record that is held in a T.
type Part[T any] struct {
	name              string
	boundary, minSize int
	write             func(*Writer, *T)
	read              func(*Reader, *T)
}

// PartOf describes a field by its name, its codec and where it is in a T.
func PartOf[T, F any](name string, c Codec[F], at func(*T) *F) Part[T] {
	return Part[T]{name, c.boundary, c.minSize,
		func(w *Writer, v *T) { c.write(w, *at(v)) },
		func(r *Reader, v *T) { *at(v) = c.read(r) }}
}

// FixedRecord returns the codec of an HLAfixedRecord with the given fields.
func FixedRecord[T any](name string, first Part[T], more ...Part[T]) Codec[T] {
	c := Codec[T]{name: name}
	parts := append([]Part[T]{first}, more...)
	for _, p := range parts {
		c.boundary = max(c.boundary, p.boundary)
		c.minSize += p.minSize
	}
	c.write = func(w *Writer, v T) {
		w.Align(c.boundary)
		for _, p := range parts {
			p.write(w, &v)
		}
	}
	c.read = func(r *Reader) (v T) {
		r.Align(c.boundary)
		for _, p := range parts {
			p.read(r, &v)
			if r.Failed(p.name) {
				break
			}
		}
		return v
	}
	return c
}
