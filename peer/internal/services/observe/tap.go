package observe

import (
	"math"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Act is a kind of message.
type Act byte

// The acts.
const (
	Update Act = iota + 1
	Interaction
	Deletion
)

// String returns the name of the act.
func (a Act) String() string {
	switch a {
	case Update:
		return "update"
	case Interaction:
		return "interaction"
	}
	return "deletion"
}

// Tap copies what a federate sends while an observer has a lease on it.
type Tap struct {
	on bool
	// count numbers the messages sent while it is on, so that a gap shows what was missed.
	count uint64
	// room is how many more bytes may be copied for now.
	room   int
	copies wire.Buffer
}

// On reports whether each message that is sent must be given to Copy.
func (t *Tap) On() bool { return t.on }

// HasRoom reports whether Copy may keep a message. Otherwise it only counts it.
func (t *Tap) HasRoom() bool { return t.room > 0 }

// Head is a message without its values. Object is empty for an interaction that is not directed.
type Head struct {
	Act    Act
	Class  uint32
	Object string
	Time   hla.Time
	Tag    []byte
}

// Copy adds a message to t, if there is room.
func Copy[H hla.Member](t *Tap, h Head, values []hla.Value[H]) {
	const usualHead = 24
	size := usualHead + len(h.Object) + len(h.Tag)
	for i := range values {
		size += 2 + len(values[i].Data)
	}

	t.count++
	if size > t.room {
		return
	}
	t.room -= size

	w := &t.copies
	w.Uint(t.count)
	w.Byte(byte(h.Act))
	w.Uint(uint64(h.Class))
	w.Text(h.Object)
	WriteTime(w, h.Time)
	w.Bytes(h.Tag)
	w.Len(len(values))
	for i := range values {
		w.Uint(uint64(values[i].Handle))
		w.Bytes(values[i].Data)
	}
}

// Value is the value of an attribute or of a parameter.
type Value struct {
	Handle uint32
	Data   []byte
}

// ReadCopy reads one message that Copy wrote.
func ReadCopy(r *wire.Reader) (number uint64, h Head, values []Value) {
	number = r.Uint()
	h.Act = Act(r.Byte())
	h.Class = uint32(r.Uint())
	h.Object = r.Text()
	h.Time = ReadTime(r)
	h.Tag = r.Bytes()
	values = ReadValues(r, nil)
	return number, h, values
}

// ReadValues appends to values a counted list of them.
func ReadValues(r *wire.Reader, values []Value) []Value {
	for range r.Count() {
		handle := uint32(r.Uint())
		data := r.Bytes()
		values = append(values, Value{Handle: handle, Data: data})
	}
	return values
}

const (
	noTime byte = iota
	integerTime
	floatTime
)

// WriteTime writes a time of either type, or none.
func WriteTime(w *wire.Buffer, t hla.Time) {
	switch {
	case !t.IsSet():
		w.Byte(noTime)
	case t.Type() == hla.Integer64Time:
		w.Byte(integerTime)
		w.Uint(uint64(t.Int()))
	default:
		w.Byte(floatTime)
		w.Fixed(math.Float64bits(t.Float()))
	}
}

// ReadTime reads what WriteTime wrote.
func ReadTime(r *wire.Reader) hla.Time {
	switch r.Byte() {
	case integerTime:
		return hla.Int(int64(r.Uint()))
	case floatTime:
		return hla.Float(math.Float64frombits(r.Fixed()))
	}
	return hla.Time{}
}
