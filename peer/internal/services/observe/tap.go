package observe

import (
	"math"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Act is a kind of message.
type Act byte

// The acts.
const (
	Update Act = iota + 1
	Interaction
	Deletion
	// Retraction takes back the sender's message that has the same Detail.Serial.
	Retraction
)

// String returns the name of the act.
func (a Act) String() string {
	switch a {
	case Update:
		return "update"
	case Interaction:
		return "interaction"
	case Retraction:
		return "retraction"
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
	// details has a Detail for each of the copies.
	details wire.Buffer
	// addressed counts, by slot, the messages that were sent to each federate while the tap was on.
	addressed [members.Max]uint64
}

// On reports whether each message that is sent must be given to Copy.
func (t *Tap) On() bool { return t.on }

// HasRoom reports whether Copy may keep a message. Otherwise it only counts it.
func (t *Tap) HasRoom() bool { return t.room > 0 }

// CountReceivers counts one message for each of its receivers.
func (t *Tap) CountReceivers(to members.Set) {
	for slot := range to.All() {
		t.addressed[slot]++
	}
}

// Addressed returns how many messages CountReceivers has counted for a slot, whoever had it.
func (t *Tap) Addressed(slot members.Slot) uint64 { return t.addressed[slot] }

// Head is a message without its values. Object is empty for an interaction that is not directed.
type Head struct {
	Act    Act
	Class  uint32
	Object string
	Time   hla.Time
	Tag    []byte
	// Detail is zero if the sender's release gives none.
	Detail Detail
}

// Detail is what tells whether a copied value still holds. It travels apart from its copy, since older observers cannot skip it.
type Detail struct {
	// Object tells an object from an earlier one of its name.
	Object hla.ObjectInstanceHandle
	// Serial is that of the retraction handle. It is 0 unless the message was sent in timestamp order.
	Serial uint64
	// Position is that of the sender's ledger. A restore at a later position has undone the message.
	Position uint64
	// Clock is the time on the sender's own clock.
	Clock time.Duration
}

func (d Detail) write(w *wire.Buffer) {
	w.Uint(uint64(d.Object))
	w.Uint(d.Serial)
	w.Uint(d.Position)
	w.Uint(uint64(d.Clock))
}

// ReadDetail reads the detail of the next copy.
func ReadDetail(r *wire.Reader) (d Detail) {
	d.Object = hla.ObjectInstanceHandle(r.Uint())
	d.Serial = r.Uint()
	d.Position = r.Uint()
	d.Clock = time.Duration(r.Uint())
	return d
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

	h.Detail.write(&t.details)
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

// WriteTime writes a time of either type, or none. Recordings store this form, so it must never change.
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
