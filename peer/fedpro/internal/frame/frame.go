// Package frame reads and writes the frames of the Federate Protocol.
package frame

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// HeaderSize is the length of the header that starts every frame.
const HeaderSize = 24

// Type says what a frame holds.
type Type uint32

// The frame types.
const (
	NewSession        Type = 1
	NewSessionStatus  Type = 2
	Heartbeat         Type = 3
	HeartbeatResponse Type = 4
	Terminate         Type = 5
	Terminated        Type = 6
	Resume            Type = 10
	ResumeStatus      Type = 11
	Call              Type = 20
	CallResponse      Type = 21
	Callback          Type = 22
	CallbackResponse  Type = 23
)

// Number is a sequence number. It has 31 bits and wraps.
type Number uint32

// None stands where there is no number.
const None Number = 1 << 31

// Valid reports whether n is a number at all.
func (n Number) Valid() bool { return n < None }

// Next returns the number after n.
func (n Number) Next() Number { return (n + 1) % None }

// Since returns how many steps n lies after earlier.
func (n Number) Since(earlier Number) uint32 { return uint32((n - earlier) % None) }

// Header is a frame's header, less its size.
type Header struct {
	Number       Number
	Session      uint64
	LastReceived Number
	Type         Type
}

// Append adds a frame to out. Its payload is words and then body.
func Append(out []byte, h Header, body []byte, words ...uint32) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(HeaderSize+4*len(words)+len(body)))
	out = binary.BigEndian.AppendUint32(out, uint32(h.Number))
	out = binary.BigEndian.AppendUint64(out, h.Session)
	out = binary.BigEndian.AppendUint32(out, uint32(h.LastReceived))
	out = binary.BigEndian.AppendUint32(out, uint32(h.Type))
	for _, word := range words {
		out = binary.BigEndian.AppendUint32(out, word)
	}
	return append(out, body...)
}

// Size returns the length of the frame that data starts with.
func Size(data []byte) int { return int(binary.BigEndian.Uint32(data)) }

// Word returns the 32-bit word of a payload at an index.
func Word(payload []byte, index int) uint32 { return binary.BigEndian.Uint32(payload[4*index:]) }

// ErrBad means that a stream breaks the protocol, and did not merely end.
var ErrBad = errors.New("bad frame")

const bufferSize = 64 << 10

// Reader splits a stream into frames.
type Reader struct {
	in *bufio.Reader
	// large holds a frame that does not fit the buffer of in.
	large []byte
}

// NewReader returns a Reader of in.
func NewReader(in io.Reader) *Reader { return &Reader{in: bufio.NewReaderSize(in, bufferSize)} }

// Ready reports whether Next would return without waiting.
func (r *Reader) Ready() bool {
	if r.in.Buffered() < HeaderSize {
		return false
	}
	head, _ := r.in.Peek(HeaderSize) // It is buffered, so this cannot fail.
	return Size(head) <= r.in.Buffered()
}

// Await waits for the header of the next frame, and takes nothing.
func (r *Reader) Await() error {
	_, err := r.in.Peek(HeaderSize)
	return err
}

// Next returns a frame of at most limit bytes. The payload is valid until the next call.
func (r *Reader) Next(limit int) (Header, []byte, error) {
	head, err := r.in.Peek(HeaderSize)
	if err != nil {
		return Header{}, nil, err
	}
	size := Size(head)
	if size < HeaderSize || size > limit {
		return Header{}, nil, fmt.Errorf("%w: its size is %d bytes, and must be from %d to %d",
			ErrBad, Word(head, 0), HeaderSize, limit)
	}

	h := Header{
		Number:       Number(Word(head, 1)),
		Session:      binary.BigEndian.Uint64(head[8:]),
		LastReceived: Number(Word(head, 4)),
		Type:         Type(Word(head, 5)),
	}
	whole, err := r.take(size)
	if err != nil {
		return Header{}, nil, err
	}
	return h, whole[HeaderSize:size:size], nil
}

// take returns the next size bytes. It allocates as they arrive, since a header may claim more than will come.
func (r *Reader) take(size int) ([]byte, error) {
	if size <= bufferSize {
		whole, err := r.in.Peek(size)
		if err == nil {
			_, err = r.in.Discard(size)
		}
		return whole, err
	}
	r.large = r.large[:0]
	for have := 0; have < size; have = len(r.large) {
		step := min(size-have, max(have, bufferSize))
		r.large = slices.Grow(r.large, step)[:have+step]
		if _, err := io.ReadFull(r.in, r.large[have:]); err != nil {
			return nil, err
		}
	}
	return r.large, nil
}
