// Package observe is what passes between a peer and those that watch it from outside its
// execution. An observer asks, and fetches the answer in pages. It repeats what is lost,
// so the peer keeps no timer for it and never waits for it.
package observe

import (
	"errors"
	"net/netip"

	"github.com/klauspost/compress/s2"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// The kinds of datagram.
const (
	KindQuestion byte = iota + 1
	KindAnswer
	// KindTraffic is a page of what a Tap has copied. It is sent once, unasked.
	KindTraffic
)

// Topic is what a question is about.
type Topic byte

// The topics. Those from TopicModules on are for a federate of one execution.
const (
	// TopicReport is answered with a Report as JSON.
	TopicReport Topic = iota + 1
	// TopicTap starts or renews a lease on the peer's Tap, and is answered with its Count.
	TopicTap
	// TopicEcho is answered with its argument.
	TopicEcho
	// TopicListen has the peer join ProbeGroup for a while, and TopicShout is answered to that group.
	TopicListen
	TopicShout
	TopicModules
	TopicObjects
	TopicRegions
	TopicPause
	TopicResume
	// TopicEvict has a federate's handle as its argument.
	TopicEvict
	// TopicDeclareDead is TopicEvict on the operator's word that the federate has ended.
	TopicDeclareDead
)

// ProbeGroup is where multicast is tried out. It lies in the range that executions use.
var ProbeGroup = netip.AddrFrom4([4]byte{239, 192, 255, 255})

const (
	// Burst is about how many bytes of an answer one question brings.
	Burst = 32 << 10
	// Overhead bounds what a datagram holds besides a page's data or a question's argument.
	Overhead = wire.Overhead + 9 + 19
	// largest bounds a document, which may hold all of a FOM.
	largest = 256 << 20
)

// Question asks for the pages of an answer from Offset on. The first with a new ID has the answer made.
type Question struct {
	ID, Execution uint64
	Topic         Topic
	Offset        int
	Argument      []byte
}

// Encode returns q as a datagram's content.
func (q Question) Encode() []byte {
	w := wire.Buffer{B: []byte{KindQuestion, byte(q.Topic)}}
	w.Fixed(q.ID)
	w.Fixed(q.Execution)
	w.Len(q.Offset)
	w.Raw(q.Argument)
	return w.B
}

// DecodeQuestion reads what follows the kind.
func DecodeQuestion(r *wire.Reader) Question {
	return Question{Topic: Topic(r.Byte()), ID: r.Fixed(), Execution: r.Fixed(), Offset: int(min(r.Uint(), largest)), Argument: r.Rest()}
}

// Pack returns the document for an answer, or for the refusal of one.
func Pack(answer []byte, refusal error) []byte {
	if refusal != nil {
		return append([]byte{0}, refusal.Error()...)
	}
	return append([]byte{1}, s2.EncodeSnappy(nil, answer)...)
}

// Unpack undoes Pack.
func Unpack(document []byte) ([]byte, error) {
	r := wire.Read(document)
	if !r.Bool() {
		return nil, errors.New(string(r.Rest()))
	}
	if size, err := s2.DecodedLen(r.Rest()); err != nil || size > largest {
		return nil, wire.ErrMalformed
	}
	return s2.Decode(nil, r.Rest())
}

// Page is part of a document.
type Page struct {
	ID           uint64
	Size, Offset int
	Data         []byte
}

// Pages hands send the datagrams that carry document from offset, until they have reached end.
func Pages(kind byte, id uint64, document []byte, offset, end, datagramSize int, send func([]byte)) {
	var w wire.Buffer
	for step := datagramSize - Overhead; offset < min(end, len(document)); offset += step {
		w.B = append(w.B[:0], kind)
		w.Fixed(id)
		w.Len(len(document))
		w.Len(offset)
		w.Raw(document[offset:min(offset+step, len(document))])
		send(w.B)
	}
}

// DecodePage reads what follows the kind.
func DecodePage(r *wire.Reader) Page {
	return Page{ID: r.Fixed(), Size: int(min(r.Uint(), largest)), Offset: int(min(r.Uint(), largest)), Data: r.Rest()}
}

// Extend adds p to the start of a document if it comes next, and reports whether that is then whole.
func (p Page) Extend(document *[]byte) (whole bool) {
	if p.Offset != len(*document) {
		return false
	}
	*document = append(*document, p.Data...)
	return len(*document) >= p.Size
}
