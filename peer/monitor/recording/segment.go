package recording

import (
	"bytes"
	"iter"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Count says how many events of one kind and one class a federate has caused.
type Count struct {
	Kind Kind
	// Class and Federate are as in an Event.
	Class    uint32
	Federate string
	Events   uint64
	// Members are the handles of the attributes or the parameters that have values in any of those events.
	Members []uint32
}

// Milestone is an event that the index holds: one of the kinds Joined, Left, PointSynchronized, Saved, Restored and Ended.
// Its fields are as in an Event.
type Milestone struct {
	Kind     Kind          `json:"kind"`
	Number   uint64        `json:"event"`
	At       time.Duration `json:"at_ns"`
	Federate string        `json:"federate,omitempty"`
	Label    string        `json:"label,omitempty"`
	SaveID   uint64        `json:"save_id,omitempty,string"`
	Lost     bool          `json:"lost,omitempty"`
	Rewinds  bool          `json:"rewinds,omitempty"`
}

// segment is a run of frames, and what its summary says of them.
type segment struct {
	// offset and end are its place in the file, without the summary.
	offset, end int64
	// first is the number of its first event, and next that of the event after its last.
	first, next uint64
	// from is the time of the event before its first, and to that of its last.
	from, to time.Duration
	// least and greatest are its timestamps, if it has any, and leastInOrder is among the messages in timestamp order.
	least, greatest, leastInOrder hla.Time
	// hasCheckpoint says that it starts with one.
	hasCheckpoint bool
	hasModel      bool
	milestones    []Milestone
	// counts stay encoded, since a large file has many.
	counts []byte
	// intactEnd is the end of its last intact frame. It is known only if the segment was read for want of a summary.
	intactEnd int64
}

// encodeSummary writes the summary of a segment. The distance is how many bytes before it the previous summary starts.
func (s *segment) encodeSummary(w *wire.Buffer, distance int64) {
	w.Uint(uint64(distance))
	w.Uint(s.first)
	w.Uint(s.next)
	writeDuration(w, s.from)
	writeDuration(w, s.to)
	observe.WriteTime(w, s.least)
	observe.WriteTime(w, s.greatest)
	observe.WriteTime(w, s.leastInOrder)
	w.Bool(s.hasCheckpoint)
	w.Bool(s.hasModel)
	w.Bytes(s.counts)
	w.Len(len(s.milestones))
	for _, m := range s.milestones {
		w.Byte(byte(m.Kind))
		w.Uint(m.Number)
		writeDuration(w, m.At)
		w.Text(m.Federate)
		w.Text(m.Label)
		w.Uint(m.SaveID)
		w.Bool(m.Lost)
		w.Bool(m.Rewinds)
	}
}

func decodeSummary(payload []byte) (s *segment, distance int64, ok bool) {
	r := wire.Read(payload)
	s = &segment{}
	distance = int64(r.Uint())
	s.first = r.Uint()
	s.next = r.Uint()
	s.from = readDuration(&r)
	s.to = readDuration(&r)
	s.least = observe.ReadTime(&r)
	s.greatest = observe.ReadTime(&r)
	s.leastInOrder = observe.ReadTime(&r)
	s.hasCheckpoint = r.Bool()
	s.hasModel = r.Bool()
	s.counts = bytes.Clone(r.Bytes())
	for range r.Count() {
		var m Milestone
		m.Kind = Kind(r.Byte())
		m.Number = r.Uint()
		m.At = readDuration(&r)
		m.Federate = r.Text()
		m.Label = r.Text()
		m.SaveID = r.Uint()
		m.Lost = r.Bool()
		m.Rewinds = r.Bool()
		s.milestones = append(s.milestones, m)
	}
	return s, distance, r.OK() && distance > 0 && s.first <= s.next
}

func (s *segment) allCounts() iter.Seq[Count] {
	return func(yield func(Count) bool) {
		r := wire.Read(s.counts)
		for r.More() {
			var c Count
			c.Kind = Kind(r.Byte())
			c.Class = uint32(r.Uint())
			c.Federate = r.Text()
			c.Events = r.Uint()
			c.Members = wire.List[uint32](&r)
			if !r.OK() || !yield(c) {
				return
			}
		}
	}
}

// hasAny reports whether any count of the segment matches.
func (s *segment) hasAny(matches func(Count) bool) bool {
	for c := range s.allCounts() {
		if matches(c) {
			return true
		}
	}
	return false
}

type countKey struct {
	kind     Kind
	class    uint32
	federate string
}

// counter is a Count while it grows.
type counter struct {
	countKey
	events  uint64
	members []uint32
	// seen says, by handle, which members it has.
	seen []bool
}

func (c *counter) addMember(handle uint32) {
	const mostMembers = 1 << 20 // No model has so many, and a malformed file must not use up the memory.
	if handle >= mostMembers {
		return
	}
	for uint32(len(c.seen)) <= handle {
		c.seen = append(c.seen, false)
	}
	if !c.seen[handle] {
		c.seen[handle] = true
		c.members = append(c.members, handle)
	}
}

// counters keeps counts in the order of their first events.
type counters struct {
	list  []*counter
	byKey map[countKey]*counter
	last  *counter
}

func (c *counters) of(key countKey) *counter {
	if c.last != nil && c.last.countKey == key {
		return c.last
	}
	c.last = c.byKey[key]
	if c.last == nil {
		if c.byKey == nil {
			c.byKey = map[countKey]*counter{}
		}
		c.last = &counter{countKey: key}
		c.byKey[key] = c.last
		c.list = append(c.list, c.last)
	}
	return c.last
}

// summarizer makes the summary of a segment from its events.
type summarizer struct {
	segment
	counters counters
}

// newSummarizer starts the segment that follows another.
func newSummarizer(previous *segment, offset int64) *summarizer {
	return &summarizer{segment: segment{offset: offset, first: previous.next, next: previous.next, from: previous.to, to: previous.to}}
}

func (s *summarizer) add(e *Event) {
	s.next = e.Number + 1
	s.to = e.At
	if e.Time.IsSet() {
		s.least = earliest(s.least, e.Time)
		s.greatest = latest(s.greatest, e.Time)
	}
	if e.isInOrder() {
		s.leastInOrder = earliest(s.leastInOrder, e.Time)
	}

	c := s.counters.of(countKey{e.Kind, e.Class, e.Federate})
	c.events++
	for i := range e.Values {
		handle := e.Values[i].Handle
		if uint32(len(c.seen)) <= handle || !c.seen[handle] {
			c.addMember(handle)
		}
	}

	switch e.Kind {
	case Joined, Left, PointSynchronized, Saved, Restored, Ended:
		s.milestones = append(s.milestones, Milestone{
			Kind: e.Kind, Number: e.Number, At: e.At, Federate: e.Federate, Label: e.Label, SaveID: e.SaveID, Lost: e.Lost, Rewinds: e.Rewinds,
		})
	}
}

func (s *summarizer) finish(end int64) *segment {
	var w wire.Buffer
	for _, c := range s.counters.list {
		w.Byte(byte(c.kind))
		w.Uint(uint64(c.class))
		w.Text(c.federate)
		w.Uint(c.events)
		wire.PutList(&w, c.members)
	}
	finished := s.segment
	finished.counts = w.B
	finished.end = end
	return &finished
}

// wasRebuilt reports whether the segment was read for want of a summary, so that its counts lack what is in its gaps.
func (s *segment) wasRebuilt() bool { return s.intactEnd != 0 }
