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

// timeEnd is the index after the flags and the time.
const timeEnd = 1 + 8

func timeOf(body []byte) lbts.Time { return lbts.Time(binary.LittleEndian.Uint64(body[1:timeEnd])) }

// Peek returns what it takes to queue a record: its flags and, if it was sent in timestamp order, its time.
// It reports false if the record is too short to have them.
func Peek(body []byte) (flags Flags, t lbts.Time, ok bool) {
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
	return flags, timeOf(body), flags.Has(Timed)
}

// HeaderOf decodes only the header of a record. It is for searches of the queue, as for a retracted message.
func HeaderOf(body []byte) (h Header) {
	h.decode(body)
	return h
}

// decode fills h, and returns the index of what follows it. That is beyond the end of a record that is cut short.
func (h *Header) decode(body []byte) (at int) {
	*h = Header{}
	if len(body) == 0 {
		return 1
	}
	flags := Flags(body[0])
	h.Flags = flags
	at = 1
	if flags.Has(Timed) {
		if len(body) < timeEnd {
			return timeEnd
		}
		h.Time = timeOf(body)
		at = timeEnd
	}
	if flags.Has(InOrder) {
		h.Serial, at = wire.UintAt(body, at)
	}
	high, at := wire.UintAt(body, at)
	low, at := wire.UintAt(body, at)
	h.Subject = high<<32 | low
	if flags.Has(Directed) {
		var target uint64
		target, at = wire.UintAt(body, at)
		h.Target = hla.ObjectInstanceHandle(target)
	}
	return at
}

// Decode fills m from a record, and reports whether that is well formed. It reuses the memory of m's lists.
func (m *Message) Decode(kind bus.Record, body []byte) (ok bool) {
	at := m.decode(body)
	m.Tag = nil
	m.Regions = m.Regions[:0]
	if m.Flags.Has(tagged|inRegions) && at <= len(body) {
		at += m.decodeTagAndRegions(body[at:])
	}

	if kind == bus.RecordInteraction {
		return decodeValues(&m.Parameters, body, at)
	}
	ok = decodeValues(&m.Attributes, body, at)
	return ok && !m.Flags.Has(Directed)
}

// decodeTagAndRegions returns how many bytes of data those have, or more than it has if they are malformed.
func (m *Message) decodeTagAndRegions(data []byte) (size int) {
	r := wire.Read(data)
	if m.Flags.Has(tagged) {
		m.Tag = r.Bytes()
	}
	if m.Flags.Has(inRegions) {
		m.Regions = regions.Decode(&r, m.Regions)
	}
	if !r.OK() {
		return len(data) + 1
	}
	return len(data) - len(r.Rest())
}

// decodeValues replaces a list by the values from an index of body on, and reports whether they end just where body does.
func decodeValues[H hla.Member](values *[]hla.Value[H], body []byte, at int) bool {
	*values = (*values)[:0]
	for at < len(body) {
		handle, lengthAt := wire.UintAt(body, at)
		length, start := wire.UintAt(body, lengthAt)
		if handle > math.MaxUint32 || start > len(body) || length > uint64(len(body)-start) {
			return false
		}
		at = start + int(length)
		*values = append(*values, hla.Value[H]{Handle: H(handle), Data: body[start:at:at]})
	}
	return at == len(body)
}
