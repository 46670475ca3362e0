package fedpro

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/hla"
)

// This file converts the datatypes of the protocol. A value that makes no sense becomes one that
// is never valid, such as handle 0, so that the service raises its own exception.

// handle is any handle but that of a retraction. It travels as a big-endian integer.
type handle interface{ ~uint8 | ~uint32 | ~uint64 }

// handleSize is 8 for the handles that need it, and otherwise 4.
func handleSize[H handle]() int {
	if uint64(^H(0)) > math.MaxUint32 {
		return 8
	}
	return 4
}

func handleOf[H handle](in m.Reader) H {
	data := in.Bytes(1)
	if len(data) != handleSize[H]() {
		return 0
	}
	var whole [8]byte
	copy(whole[8-len(data):], data)
	if value := binary.BigEndian.Uint64(whole[:]); value <= uint64(^H(0)) {
		return H(value)
	}
	return 0
}

// handlesOf never returns nil, which some services take for "all".
func handlesOf[H handle](set m.Reader) []H {
	handles := []H{}
	for in := range set.Each(1) {
		handles = append(handles, handleOf[H](in))
	}
	return handles
}

// valuesOf returns views of the values in a map, in the memory of reuse.
func valuesOf[H hla.Member](in m.Reader, reuse *[]hla.Value[H]) []hla.Value[H] {
	*reuse = (*reuse)[:0]
	for pair := range in.Each(1) {
		*reuse = append(*reuse, hla.Value[H]{Handle: handleOf[H](pair.Message(1)), Data: pair.Bytes(2)})
	}
	return *reuse
}

// args is the fields of a request, by position.
type args struct{ m.Reader }

func (a args) federate(n m.Field) peer.FederateHandle {
	return handleOf[peer.FederateHandle](a.Message(n))
}
func (a args) object(n m.Field) peer.ObjectInstanceHandle {
	return handleOf[peer.ObjectInstanceHandle](a.Message(n))
}
func (a args) class(n m.Field) peer.ObjectClassHandle {
	return handleOf[peer.ObjectClassHandle](a.Message(n))
}
func (a args) attribute(n m.Field) peer.AttributeHandle {
	return handleOf[peer.AttributeHandle](a.Message(n))
}
func (a args) attributes(n m.Field) []peer.AttributeHandle {
	return handlesOf[peer.AttributeHandle](a.Message(n))
}
func (a args) interaction(n m.Field) peer.InteractionClassHandle {
	return handleOf[peer.InteractionClassHandle](a.Message(n))
}
func (a args) interactions(n m.Field) []peer.InteractionClassHandle {
	return handlesOf[peer.InteractionClassHandle](a.Message(n))
}
func (a args) parameter(n m.Field) peer.ParameterHandle {
	return handleOf[peer.ParameterHandle](a.Message(n))
}
func (a args) dimension(n m.Field) peer.DimensionHandle {
	return handleOf[peer.DimensionHandle](a.Message(n))
}
func (a args) region(n m.Field) peer.RegionHandle {
	return handleOf[peer.RegionHandle](a.Message(n))
}
func (a args) regions(n m.Field) []peer.RegionHandle {
	return handlesOf[peer.RegionHandle](a.Message(n))
}
func (a args) transportation(n m.Field) peer.Transportation {
	return handleOf[peer.Transportation](a.Message(n))
}
func (a args) order(n m.Field) peer.Order { return enumOf[peer.Order](a.Uint(n)) }
func (a args) resignAction(n m.Field) peer.ResignAction {
	return enumOf[peer.ResignAction](a.Uint(n))
}

func (a args) names(n m.Field) []string {
	var names []string
	for name := range a.Each(n) {
		names = append(names, string(name.Data()))
	}
	return names
}

// enumOf converts an enumerator. Ours are in the protocol's order, but count from 1.
func enumOf[E ~uint8](value uint64) E {
	if value >= math.MaxUint8 {
		return 0
	}
	return E(value + 1)
}

func putEnum[E ~uint8](w *m.Writer, n m.Field, value E) *m.Writer {
	return w.Uint(n, uint64(value-1))
}

func timeOf(in m.Reader, kind peer.TimeType) peer.Time {
	switch data := in.Bytes(1); {
	case len(data) != 8:
		return peer.Float(math.NaN())
	case kind == peer.Integer64Time:
		return peer.Int(int64(binary.BigEndian.Uint64(data)))
	default:
		return peer.Float(math.Float64frombits(binary.BigEndian.Uint64(data)))
	}
}

func putTime(w *m.Writer, n m.Field, t peer.Time) *m.Writer {
	encoded := math.Float64bits(t.Float())
	if t.Type() == peer.Integer64Time {
		encoded = uint64(t.Int())
	}
	return putInteger(w, n, encoded, 8)
}

func putInteger(w *m.Writer, n m.Field, value uint64, size int) *m.Writer {
	var whole [8]byte
	binary.BigEndian.PutUint64(whole[:], value)
	return w.Begin(n).Bytes(1, whole[8-size:]).End()
}

func putHandle[H handle](w *m.Writer, n m.Field, h H) *m.Writer {
	return putInteger(w, n, uint64(h), handleSize[H]())
}

func putHandles[H handle](w *m.Writer, n m.Field, handles []H) *m.Writer {
	w.Begin(n)
	for _, h := range handles {
		putHandle(w, 1, h)
	}
	return w.End()
}

// A retraction handle is the federate, the low half of the serial and then its high half,
// because some clients compare only bytes 4 to 7.
const retractionSize = 12

func (a args) retraction(n m.Field) peer.RetractionHandle {
	data := a.Message(n).Bytes(1)
	if len(data) != retractionSize {
		return peer.RetractionHandle{}
	}
	return peer.RetractionHandle{
		Federate: peer.FederateHandle(binary.BigEndian.Uint32(data)),
		Serial:   bits.RotateLeft64(binary.BigEndian.Uint64(data[4:]), 32),
	}
}

func putRetraction(w *m.Writer, n m.Field, h peer.RetractionHandle) *m.Writer {
	var data [retractionSize]byte
	binary.BigEndian.PutUint32(data[:], uint32(h.Federate))
	binary.BigEndian.PutUint64(data[4:], bits.RotateLeft64(h.Serial, 32))
	return w.Begin(n).Bytes(1, data[:]).End()
}

// bound fits the end of a range into the protocol's 32 bits.
func bound(value uint64) uint64 { return min(value, math.MaxUint32) }

func putRange(w *m.Writer, n m.Field, r peer.Range) *m.Writer {
	return w.Begin(n).Uint(1, bound(r.Lower)).Uint(2, bound(r.Upper)).End()
}

func putView(w *m.Writer, n m.Field, view peer.View) *m.Writer {
	_ = view.Decode(func(data []byte) error { // which returns only our own error
		w.Bytes(n, data)
		return nil
	})
	return w
}

func putValues[H hla.Member](w *m.Writer, n m.Field, values hla.Values[H]) *m.Writer {
	w.Begin(n)
	for member, view := range values.All() {
		putView(putHandle(w.Begin(1), 1, member), 2, view).End()
	}
	return w.End()
}
