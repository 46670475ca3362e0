package message

import (
	"errors"
	"fmt"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrMalformed means that bytes are not the protocol buffer that they should be.
var ErrMalformed = errors.New("malformed message")

// Decoder reads one message at a time, and keeps the first fault that it finds in it.
type Decoder struct{ err error }

// Read starts on a message.
func (d *Decoder) Read(data []byte) Reader {
	d.err = nil
	return Reader{data: data, decoder: d}
}

// Reader is a view of a message, or of one that is nested in it. An absent field reads as empty or zero.
// What a malformed field reads as is not defined, so read all that is needed, and then check Err before using any of it.
type Reader struct {
	data    []byte
	decoder *Decoder
}

// Err returns the first fault that was met in reading any part of the outermost message.
func (r Reader) Err() error { return r.decoder.err }

// fail notes a fault, and drops the rest of r.
func (r *Reader) fail(cause error) {
	r.data = nil
	if r.decoder.err == nil {
		r.decoder.err = fmt.Errorf("%w: %w", ErrMalformed, cause)
	}
}

func (r Reader) nested(data []byte) Reader { return Reader{data: data, decoder: r.decoder} }

// Data returns the bytes that r views, which for a string or bytes field are its value.
// They are nil if the field is absent.
func (r Reader) Data() []byte { return r.data }

// next takes the first field from r. The value of a length-delimited one is without its length.
// It returns field 0 if r is malformed.
func (r *Reader) next() (field Field, kind protowire.Type, value []byte) {
	field, kind, size := protowire.ConsumeTag(r.data)
	if size < 0 {
		r.fail(protowire.ParseError(size))
		return 0, 0, nil
	}
	rest := r.data[size:]

	if kind == protowire.BytesType {
		value, size = protowire.ConsumeBytes(rest)
	} else {
		size = protowire.ConsumeFieldValue(field, kind, rest)
		value = rest[:max(size, 0)]
	}
	if size < 0 {
		r.fail(protowire.ParseError(size))
		return 0, 0, nil
	}
	r.data = rest[size:]
	return field, kind, value
}

// find takes fields from r up to the next one with the wanted number.
func (r *Reader) find(want Field, wantKind protowire.Type) (value []byte, found bool) {
	for len(r.data) > 0 {
		field, kind, value := r.next()
		if field != want {
			continue
		}
		if kind != wantKind {
			r.fail(fmt.Errorf("field %d has wire type %d, not %d", field, kind, wantKind))
			return nil, false
		}
		return value, true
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
	member = r.nested(nil)
	for len(r.data) > 0 {
		field, kind, value := r.next()
		if kind == protowire.BytesType {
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
		rest := r
		for count := 0; ; count++ {
			value, found := rest.find(field, protowire.BytesType)
			if !found {
				return
			}
			if count == maxElements {
				rest.fail(fmt.Errorf("a set has more than %d elements", maxElements))
				return
			}
			if !yield(r.nested(value)) {
				return
			}
		}
	}
}

// Message returns a field that holds a message.
func (r Reader) Message(field Field) Reader { return r.nested(r.Bytes(field)) }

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
