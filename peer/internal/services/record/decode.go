package record

import (
	"encoding/binary"
	"math"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Peek returns what it takes to queue a record: its flags and, if it was sent in timestamp order, its time.
// It reports false if the record is too short to have them.
func Peek(body []byte) (flags Flags, t lbts.Time, ok bool) {
	const timeEnd = 1 + 8
	if len(body) == 0 {
		return 0, 0, false
	}
	flags = Flags(body[0])
	if !flags.Has(InOrder) {
		return flags, 0, true
	}
	if len(body) < timeEnd {
		return 0, 0, false
	}
	return flags, lbts.Time(binary.LittleEndian.Uint64(body[1:])), flags.Has(Timed)
}

// HeaderOf decodes only the header of a record. It is for searches of the queue, as for a retracted message.
func HeaderOf(body []byte) Header {
	var h Header
	r := wire.Read(body)
	h.decode(&r)
	return h
}

func (h *Header) decode(r *wire.Reader) {
	*h = Header{}
	h.Flags = Flags(r.Byte())
	if h.Flags.Has(Timed) {
		h.Time = lbts.Time(r.Fixed())
	}
	if h.Flags.Has(InOrder) {
		h.Serial = r.Uint()
	}
	high := r.Uint()
	low := r.Uint()
	h.Subject = high<<32 | low
	if h.Flags.Has(Directed) {
		h.Target = hla.ObjectInstanceHandle(r.Uint())
	}
}

// Decode fills m from a record, and reports whether that is well formed. It reuses the memory of m's lists.
func (m *Message) Decode(kind bus.Record, body []byte) bool {
	var r wire.Reader
	r.Reset(body)
	m.decode(&r)

	m.Tag = nil
	if m.Flags.Has(tagged) {
		m.Tag = r.Bytes()
	}
	m.Regions = m.Regions[:0]
	if m.Flags.Has(inRegions) {
		m.Regions = regions.Decode(&r, m.Regions)
	}

	if kind == bus.RecordInteraction {
		m.Parameters = decodeValues(&r, m.Parameters[:0])
		return r.OK()
	}
	m.Attributes = decodeValues(&r, m.Attributes[:0])
	return r.OK() && !m.Flags.Has(Directed)
}

func decodeValues[H hla.Member](r *wire.Reader, values []hla.Value[H]) []hla.Value[H] {
	for r.More() {
		handle := r.Uint()
		data := r.Bytes()
		if handle > math.MaxUint32 {
			r.Fail()
		}
		values = append(values, hla.Value[H]{Handle: H(handle), Data: data})
	}
	return values
}
