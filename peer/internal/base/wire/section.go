package wire

import (
	"encoding/binary"
	"errors"
)

// ErrUnknownKind means that a record, an entry or a section has a number which this build does not know.
var ErrUnknownKind = errors.New("this build of meshrti does not know that kind")

// FirstOptional is the lowest number of a record or a section that a peer may skip if it does not know it.
const FirstOptional = 224

// sectionLengthSize is fixed, so that a large section can be written in place before its length is known.
const sectionLengthSize = 4

// Section writes a tag, a length and what write adds to the buffer.
func (w *Buffer) Section(tag byte, write func(*Buffer)) {
	w.Byte(tag)
	lengthAt := len(w.B)
	w.B = append(w.B, make([]byte, sectionLengthSize)...)

	write(w)
	length := len(w.B) - lengthAt - sectionLengthSize
	binary.LittleEndian.PutUint32(w.B[lengthAt:], uint32(length))
}

// Section reads what Buffer.Section wrote.
func (r *Reader) Section() (tag byte, body []byte) {
	tag = r.Byte()
	rest := r.Rest()
	if len(rest) < sectionLengthSize {
		r.Fail()
		return 0, nil
	}

	length := binary.LittleEndian.Uint32(rest)
	rest = rest[sectionLengthSize:]
	if uint64(length) > uint64(len(rest)) {
		r.Fail()
		return 0, nil
	}
	r.at += sectionLengthSize + int(length)
	return tag, rest[:length:length]
}
