package observe

import (
	"errors"
	"iter"

	"github.com/klauspost/compress/s2"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// Overhead bounds what a datagram holds besides a page's data or a question's argument.
	Overhead = wire.Overhead + 9 + 19
	// burst is about how many bytes of an answer one question brings.
	burst = 32 << 10
	// largestDocument leaves room for all of a FOM.
	largestDocument = 256 << 20
)

// A document is one whole answer, or one batch of tapped traffic. It starts with one of these bytes.
const (
	documentRefusal byte = iota
	documentCompressed
)

// pack returns the document for an answer, or for the refusal of one.
func pack(answer []byte, refusal error) []byte {
	if refusal != nil {
		return append([]byte{documentRefusal}, refusal.Error()...)
	}
	return append([]byte{documentCompressed}, s2.EncodeSnappy(nil, answer)...)
}

// Unpack returns the content of a document, or the refusal that it holds.
func Unpack(document []byte) ([]byte, error) {
	r := wire.Read(document)
	kind := r.Byte()
	body := r.Rest()
	if kind == documentRefusal {
		return nil, errors.New(string(body))
	}

	size, err := s2.DecodedLen(body)
	if err != nil || size > largestDocument {
		return nil, wire.ErrMalformed
	}
	return s2.Decode(nil, body)
}

// document is a packed answer or batch, with the kind and the ID that its pages carry.
type document struct {
	kind   byte
	id     uint64
	packed []byte
}

// pages yields the contents of the datagrams that carry d from offset, until they have reached end. Each overwrites the one before.
func (d document) pages(offset, end, datagramSize int) iter.Seq[[]byte] {
	size := len(d.packed)
	step := datagramSize - Overhead
	return func(yield func([]byte) bool) {
		var w wire.Buffer
		for at := offset; at < min(end, size); at += step {
			w.B = w.B[:0]
			w.Byte(d.kind)
			w.Fixed(d.id)
			w.Len(size)
			w.Len(at)
			w.Raw(d.packed[at:min(at+step, size)])
			if !yield(w.B) {
				return
			}
		}
	}
}

// page is part of a document of size bytes.
type page struct {
	kind         byte
	id           uint64
	size, offset int
	data         []byte
}

func decodePage(content []byte) (p page, ok bool) {
	r := wire.Read(content)
	p.kind = r.Byte()
	p.id = r.Fixed()
	p.size = readSize(&r)
	p.offset = readSize(&r)
	p.data = r.Rest()
	return p, r.OK()
}

func readSize(r *wire.Reader) int {
	size := r.Uint()
	return int(min(size, largestDocument))
}
