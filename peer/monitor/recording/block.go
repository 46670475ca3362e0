package recording

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// fields says which fields an encoded event has. They follow in the order of these bits, and a truth value is only its bit.
type fields uint64

const (
	hasObject fields = 1 << iota
	hasValues
	hasTime
	hasSerial
	isReliable
	isBestEffort
	hasRegions
	hasTag
	hasAttributes
	hasName
	hasLabel
	hasSaveID
	hasFederates
	isLost
	isRegional
	isRewind
	// unknownFields is the bits that no event of this version has.
	unknownFields = ^(isRewind<<1 - 1)
)

func (f fields) when(holds bool) fields {
	if holds {
		return f
	}
	return 0
}

func fieldsOf(e *Event) fields {
	has := hasObject.when(e.Object != 0) | hasValues.when(len(e.Values) > 0) | hasTime.when(e.Time.IsSet())
	has |= hasSerial.when(e.Serial != 0) | hasRegions.when(len(e.Regions) > 0) | hasTag.when(len(e.Tag) > 0)
	has |= isReliable.when(e.Transportation == omt.Reliable) | isBestEffort.when(e.Transportation == omt.BestEffort)
	if e.Kind == Updated || e.Kind == Interacted {
		return has
	}
	has |= hasAttributes.when(len(e.Attributes) > 0) | hasName.when(e.Kind == Discovered) | hasLabel.when(e.Label != "")
	has |= hasSaveID.when(e.SaveID != 0) | hasFederates.when(len(e.Federates) > 0)
	return has | isLost.when(e.Lost) | isRegional.when(e.Regional) | isRewind.when(e.Rewinds)
}

// blockHeader starts the payload of a block, and is not compressed.
type blockHeader struct {
	// first is the number of the first event. The blocks of a checkpoint count its events from 0.
	first, count uint64
	// from and to are the times of the first event and the last.
	from, to time.Duration
}

func (h *blockHeader) encode(w *wire.Buffer) {
	w.Uint(h.first)
	w.Uint(h.count)
	writeDuration(w, h.from)
	writeDuration(w, h.to)
}

func (h *blockHeader) decode(r *wire.Reader) {
	h.first = r.Uint()
	h.count = r.Uint()
	h.from = readDuration(r)
	h.to = readDuration(r)
}

func writeDuration(w *wire.Buffer, d time.Duration) { w.Uint(uint64(d.Microseconds())) }

func readDuration(r *wire.Reader) time.Duration { return time.Duration(r.Uint()) * time.Microsecond }

// actor is the federate of an event. A block spells each out once, and then refers to it by its index.
type actor struct {
	handle hla.FederateHandle
	name   string
}

// blockEncoder gathers events for a block.
type blockEncoder struct {
	blockHeader
	body   wire.Buffer
	actors map[actor]int
	// last and lastIndex spare most events a search for their actor.
	last      actor
	lastIndex int
}

func (b *blockEncoder) add(e *Event) {
	if b.count == 0 {
		b.from = e.At
		b.to = e.At
	}
	has := fieldsOf(e)
	w := &b.body
	w.Byte(byte(e.Kind))
	w.Uint(uint64(has))
	w.B = binary.AppendVarint(w.B, (e.At - b.to).Microseconds())
	b.addActor(actor{e.Handle, e.Federate})
	b.to = e.At
	b.count++

	w.Uint(uint64(e.Class))
	if has&hasObject != 0 {
		w.Uint(uint64(e.Object >> 32))
		w.Uint(uint64(uint32(e.Object)))
	}
	if has&hasValues != 0 {
		w.Len(len(e.Values))
		for i := range e.Values {
			w.Uint(uint64(e.Values[i].Handle))
			w.Bytes(e.Values[i].Data)
		}
	}
	if has&hasTime != 0 {
		observe.WriteTime(w, e.Time)
	}
	if has&hasSerial != 0 {
		w.Uint(e.Serial)
	}
	if has >= hasRegions {
		writeRareFields(w, e, has)
	}
}

func (b *blockEncoder) addActor(a actor) {
	if b.count > 0 && a == b.last {
		b.body.Len(b.lastIndex)
		return
	}
	index, known := b.actors[a]
	if known {
		b.body.Len(index)
	} else {
		if b.actors == nil {
			b.actors = map[actor]int{}
		}
		index = len(b.actors)
		b.actors[a] = index
		b.body.Len(index)
		b.body.Uint(uint64(a.handle))
		b.body.Text(a.name)
	}
	b.last = a
	b.lastIndex = index
}

func writeRareFields(w *wire.Buffer, e *Event, has fields) {
	if has&hasRegions != 0 {
		regions.Encode(w, e.Regions)
	}
	if has&hasTag != 0 {
		w.Bytes(e.Tag)
	}
	if has&hasAttributes != 0 {
		wire.PutList(w, e.Attributes)
	}
	if has&hasName != 0 {
		w.Text(e.Name)
	}
	if has&hasLabel != 0 {
		w.Text(e.Label)
	}
	if has&hasSaveID != 0 {
		w.Fixed(e.SaveID)
	}
	if has&hasFederates != 0 {
		w.Len(len(e.Federates))
		for _, name := range e.Federates {
			w.Text(name)
		}
	}
}

// finish appends the block as a payload, and starts the next.
func (b *blockEncoder) finish(payload []byte) []byte {
	w := wire.Buffer{B: payload}
	b.encode(&w)
	payload = appendCompressed(w.B, b.body.B)

	b.blockHeader = blockHeader{first: b.first + b.count}
	b.body.B = b.body.B[:0]
	clear(b.actors)
	return payload
}

func appendCompressed(to, data []byte) []byte {
	to = slices.Grow(to, s2.MaxEncodedLen(len(data)))
	compressed := s2.EncodeSnappy(to[len(to):cap(to)], data)
	return to[:len(to)+len(compressed)]
}

// expand undoes appendCompressed, in the memory of reuse.
func expand(reuse, compressed []byte) (data []byte, ok bool) {
	size, err := s2.DecodedLen(compressed)
	if err != nil || size > largestPayload {
		return nil, false
	}
	data, err = s2.Decode(reuse[:cap(reuse)], compressed)
	return data, err == nil
}

// blockDecoder reads the events of one block after another. Each event lasts until the next.
type blockDecoder struct {
	blockHeader
	// model, unless it is nil, must have the handles of every event.
	model *omt.Model
	// done counts the events that were read.
	done   uint64
	body   []byte
	reader wire.Reader
	actors []actor
	event  Event
	// at is the time of the latest event. The two fields after it are memory for its slices.
	at      time.Duration
	values  []Value
	regions ddm.Region
}

// start begins a block, and reports whether it is well formed so far.
func (d *blockDecoder) start(payload []byte) (ok bool) {
	r := wire.Read(payload)
	d.decode(&r)
	d.done = 0
	d.at = d.from
	d.actors = d.actors[:0]
	d.body, ok = expand(d.body, r.Rest())
	d.reader.Reset(d.body)
	return ok && r.OK()
}

// next returns the next event, or nil if the block has no more that are well formed.
func (d *blockDecoder) next() *Event {
	if d.done == d.count {
		return nil
	}
	r := &d.reader
	e := &d.event
	*e = Event{}
	e.Number = d.first + d.done
	e.Kind = Kind(r.Byte())
	has := fields(r.Uint())
	step := r.Uint()
	d.at += time.Duration(int64(step>>1)^-int64(step&1)) * time.Microsecond // This undoes AppendVarint.
	e.At = d.at
	d.readActor()

	e.Class = uint32(r.Uint())
	if has&hasObject != 0 {
		registrant := r.Uint()
		e.Object = hla.ObjectInstanceHandle(registrant<<32 | r.Uint())
	}
	if has&hasValues != 0 {
		d.values = readValues(r, d.values)
		e.Values = d.values
	}
	if has&hasTime != 0 {
		e.Time = observe.ReadTime(r)
	}
	if has&hasSerial != 0 {
		e.Serial = r.Uint()
	}
	if has&isReliable != 0 {
		e.Transportation = omt.Reliable
	} else if has&isBestEffort != 0 {
		e.Transportation = omt.BestEffort
	}
	if has >= hasRegions {
		d.readRareFields(has)
	}

	isKnown := e.Kind >= Joined && e.Kind <= Ended && has&unknownFields == 0
	if !r.OK() || !isKnown || (d.model != nil && !fitsModel(e, d.model)) {
		return nil
	}
	d.done++
	return e
}

// readValues reads a count and that many values, into the memory of reuse.
func readValues(r *wire.Reader, reuse []Value) []Value {
	count := r.Count()
	values := slices.Grow(reuse[:0], count)[:count]
	for i := range values {
		values[i].Handle = uint32(r.Uint())
		values[i].Data = r.Bytes()
	}
	return values
}

func (d *blockDecoder) readActor() {
	r := &d.reader
	index := r.Uint()
	if index == uint64(len(d.actors)) {
		handle := hla.FederateHandle(r.Uint())
		d.actors = append(d.actors, actor{handle, r.Text()})
	}
	if index >= uint64(len(d.actors)) {
		r.Fail()
		return
	}
	d.event.Handle = d.actors[index].handle
	d.event.Federate = d.actors[index].name
}

func (d *blockDecoder) readRareFields(has fields) {
	r := &d.reader
	e := &d.event
	if has&hasRegions != 0 {
		d.regions = regions.Decode(r, d.regions)
		e.Regions = d.regions
	}
	if has&hasTag != 0 {
		e.Tag = r.Bytes()
	}
	if has&hasAttributes != 0 {
		e.Attributes = wire.List[omt.AttributeHandle](r)
	}
	if has&hasName != 0 {
		e.Name = r.Text()
	}
	if has&hasLabel != 0 {
		e.Label = r.Text()
	}
	if has&hasSaveID != 0 {
		e.SaveID = r.Fixed()
	}
	if has&hasFederates != 0 {
		for range r.Count() {
			e.Federates = append(e.Federates, r.Text())
		}
	}
	e.Lost = has&isLost != 0
	e.Regional = has&isRegional != 0
	e.Rewinds = has&isRewind != 0
}

// fitsModel reports whether the model has every handle of an event, so that a reader can use them as indexes.
func fitsModel(e *Event, model *omt.Model) bool {
	classes := len(model.ObjectClasses)
	members := len(model.Attributes)
	if e.Kind == Interacted {
		classes = len(model.InteractionClasses)
		members = len(model.Parameters)
	}
	needsClass := e.Kind == Discovered || e.Kind == Updated || e.Kind == Interacted
	fits := isHandle(e.Class, classes) || (e.Class == 0 && !needsClass)
	for i := range e.Values {
		fits = fits && isHandle(e.Values[i].Handle, members)
	}
	for _, a := range e.Attributes {
		fits = fits && isHandle(uint32(a), members)
	}
	for _, extent := range e.Regions {
		for _, bounds := range extent {
			fits = fits && isHandle(uint32(bounds.Dimension), len(model.Dimensions))
		}
	}
	return fits
}

func isHandle(handle uint32, count int) bool { return handle >= 1 && uint64(handle) <= uint64(count) }
