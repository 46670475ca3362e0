package web

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/meshrti/meshrti/peer/monitor"
)

const (
	// A value is kept for showing if it has up to largestValue bytes, and all stay within mostValueBytes.
	largestValue   = 4 << 10
	mostValueBytes = 256 << 20
	// entryBytes is about what an object or a value takes besides its data.
	entryBytes = 256
	// A message may come before the first survey that has its execution, by up to surveyLag.
	surveyLag = 10 * time.Second
)

// values keeps the latest value of each attribute that was seen.
type values struct {
	// missed counts the messages that were not seen, or found no room.
	missed atomic.Uint64

	mu         sync.Mutex
	executions map[uint64]*executionValues
	// room is how many more bytes may be kept.
	room int
}

type executionValues struct {
	objects map[string]objectValues
	updated time.Time
}

// objectValues holds one object's values by the names of their attributes.
type objectValues map[string]monitor.Value

func newValues(room int) *values {
	return &values{executions: map[uint64]*executionValues{}, room: room}
}

func (v *values) miss(count uint64) { v.missed.Add(count) }

func (v *values) keep(m monitor.Message) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	x := v.executions[m.Execution]
	if x == nil {
		x = &executionValues{objects: map[string]objectValues{}}
		v.executions[m.Execution] = x
	}
	x.updated = time.Now()
	switch m.Kind {
	case "deletion":
		v.forget(x, m.Object)
	case "update":
		fits := v.update(x, m)
		if !fits {
			v.miss(1)
		}
	}
	return nil
}

// update reports whether there was room. It never leaves an older value in place of a newer one.
func (v *values) update(x *executionValues, m monitor.Message) (fits bool) {
	object := x.objects[m.Object]
	if object == nil {
		if !v.hasRoom(len(m.Object)) {
			return false
		}
		v.room -= entryBytes + len(m.Object)
		object = objectValues{}
		x.objects[m.Object] = object
	}
	fits = true
	for name, value := range m.Values {
		if older, kept := object[name]; kept {
			v.room += entryBytes + len(older.Data)
			delete(object, name)
		}
		switch {
		case len(value.Data) > largestValue: // It is not shown, and does not count as missed.
		case v.hasRoom(len(value.Data)):
			v.room -= entryBytes + len(value.Data)
			value.Data = bytes.Clone(value.Data)
			object[name] = value
		default:
			fits = false
		}
	}
	return fits
}

func (v *values) hasRoom(size int) bool { return entryBytes+size <= v.room }

func (v *values) forget(x *executionValues, name string) {
	if object := x.objects[name]; object != nil {
		v.room += entryBytes + len(name)
		for _, value := range object {
			v.room += entryBytes + len(value.Data)
		}
		delete(x.objects, name)
	}
}

// of returns a copy of one object's values.
func (v *values) of(execution uint64, object string) objectValues {
	v.mu.Lock()
	defer v.mu.Unlock()
	if x := v.executions[execution]; x != nil {
		return maps.Clone(x.objects[object])
	}
	return nil
}

func (v *values) forgetEnded(s monitor.Survey) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for id, x := range v.executions {
		running := slices.ContainsFunc(s.Federations, func(f *monitor.Federation) bool { return f.Execution == id })
		if !running && s.At.Sub(x.updated) > surveyLag {
			for name := range x.objects {
				v.forget(x, name)
			}
			delete(v.executions, id)
		}
	}
}

// forgetDeparted makes room by dropping the values of objects that went with no deletion being seen.
func (v *values) forgetDeparted(execution uint64, sorted []monitor.Object, total int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	x := v.executions[execution]
	if x == nil || len(x.objects) <= total+monitor.MostListed {
		return
	}
	byName := func(o monitor.Object, name string) int { return cmp.Compare(o.Name, name) }
	for name := range x.objects {
		_, listed := slices.BinarySearchFunc(sorted, name, byName)
		if !listed {
			v.forget(x, name)
		}
	}
}
