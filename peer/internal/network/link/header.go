package link

import (
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A datagram's content is wire.ForLink, the execution, the sender's number, the latest
// admission it knows, a kind and a lane, the set of receivers, and then by kind:
//
//	fragment:    flags, sequence number, [gaps], [message header], [acknowledgements], payload
//	probe:       flags, the next sequence number, [gaps], a timestamp
//	status:      the last sequence number received in order, the timestamp of the probe that it
//	             answers, the bytes that have come twice, missing ranges
//	ping, echo request: a timestamp, which the pong or the echo reply gives back
//	size probe:  the number of the search, a timestamp if it wants an answer, padding
//	size answer: that number and timestamp, the size of the largest datagram that has come
//	piece:       the number and size of a datagram, its count of pieces, this one's index, bytes
//
// A gap is the distance back to a receiver's previous fragment. Gaps of 1 are left out.
const (
	kindFragment byte = iota
	kindProbe
	kindStatus
	kindPing
	kindPong
	kindEchoRequest
	kindEchoReply
	kindSizeProbe
	kindSizeAnswer
	kindPiece
)

const (
	flagFirst byte = 1 << iota // the message header follows
	flagLast
	flagWantAck
	flagGaps
	flagAcks
	flagCompressed
	flagPromoted // a best-effort message that is sent reliably
	flagRepair
)

// Envelope is the start of a link datagram.
type Envelope struct {
	Execution uint64
	Sender    members.Number
	epoch     members.Number
	rest      wire.Reader
	size      int // of the sealed datagram
}

// Open reads the start of a datagram's content, after its first byte.
func Open(content []byte) (e Envelope, ok bool) {
	e.rest = wire.Read(content)
	e.size = wire.Overhead + 1 + len(content)
	e.Execution, e.Sender, e.epoch = e.rest.Fixed(), members.Number(e.rest.Uint()), members.Number(e.rest.Uint())
	return e, e.rest.OK()
}

func (l *Link) startHeader(kind byte, lane Lane, epoch members.Number, to members.Set) *wire.Buffer {
	w := &l.head
	w.B = append(w.B[:0], wire.ForLink)
	w.Fixed(l.Execution)
	w.Uint(uint64(l.Self.Number))
	w.Uint(uint64(epoch))
	w.Byte(kind<<2 | byte(lane))
	members.EncodeSet(w, to)
	return w
}

// leastPayload is what a fragment carries however long its header is.
const leastPayload = 160

// nameable splits off as many receivers as one header can give gaps for, and still leave room for a payload.
func (l *Link) nameable(to members.Set) (some, rest members.Set) {
	const longestGap, otherFields = 6, 160
	most := (l.sizeFor(to) - otherFields - leastPayload) / longestGap
	if to.Len() <= most {
		return to, rest
	}
	for slot := range to.All() {
		some = some.With(slot)
		if some.Len() == most {
			break
		}
	}
	return some, to.Minus(some)
}

// gap is the distance from next back to previous. At the start of a chain it reaches beyond the start by the receiver's
// number, so that a removed peer which had the slot can tell that the chain is not its own. All the rest follows on from that start.
func (p *remote) gap(next, previous uint64) uint64 {
	if previous == 0 {
		return next + uint64(p.Number)
	}
	return next - previous
}

// writeGaps adds each receiver's distance from next back to its last fragment, and returns the flag for that.
func (l *Link) writeGaps(w *wire.Buffer, lane Lane, to members.Set, next uint64) (flags byte) {
	start := len(w.B)
	for slot := range to.All() {
		p := l.peers[slot]
		gap := p.gap(next, p.out[lane].last)
		w.Uint(gap)
		if gap != 1 {
			flags = flagGaps
		}
	}
	if flags == 0 {
		w.B = w.B[:start]
	}
	return flags
}

// pick reads one number for each slot of set, and returns that of self.
func pick(r *wire.Reader, set members.Set, self members.Slot) (picked uint64) {
	rank := set.Rank(self)
	for i := range set.Len() {
		if v := r.Uint(); i == rank {
			picked = v
		}
	}
	return picked
}

// writeAcks adds the acknowledgements that the receivers lack, if they fit, and returns the flag for that.
func (l *Link) writeAcks(w *wire.Buffer, lane Lane, to members.Set, room int) (flags byte) {
	var owed members.Set
	for slot := range to.All() {
		if in := &l.peers[slot].in[lane]; in.have > in.acknowledged {
			owed = owed.With(slot)
		}
	}
	if owed.Empty() {
		return 0
	}
	start := len(w.B)
	members.EncodeSet(w, owed)
	for slot := range owed.All() {
		w.Uint(l.peers[slot].in[lane].have)
	}
	if len(w.B)-start > room {
		w.B = w.B[:start]
		return 0
	}
	for slot := range owed.All() {
		in := &l.peers[slot].in[lane]
		in.acknowledged = in.have
	}
	return flagAcks
}

// description is what the first fragment says of its message.
type description struct {
	flags    byte
	position uint64
	size     int
	// lossyNumber is the message's place among the best-effort ones, if it is or was one.
	lossyNumber uint64
	// urgent is the number of an urgent message: this one, or the one that this must follow. It may be 0.
	urgent uint64
}

func (m *message) encode(w *wire.Buffer) (flags byte) {
	w.Uint(m.position)
	w.Len(m.size)
	if m.flags&flagPromoted != 0 {
		w.Uint(m.lossyNumber)
	}
	w.Uint(m.urgent)
	if m.urgent != 0 {
		members.EncodeSet(w, m.followers)
	}
	return m.flags | flagFirst
}

func (d *description) decode(r *wire.Reader, flags byte, self members.Slot) {
	d.flags, d.position = flags, r.Uint()
	size := r.Uint()
	d.size = int(size)
	if size > wire.MaxMessage {
		r.Fail()
	}
	if flags&flagPromoted != 0 {
		d.lossyNumber = r.Uint()
	}
	urgent := r.Uint()
	if urgent != 0 && members.DecodeSet(r).Has(self) {
		d.urgent = urgent
	}
}
