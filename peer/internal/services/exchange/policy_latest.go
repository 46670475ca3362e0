package exchange

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// newestValues is one waiting reflection that later updates overwrite. Its values have one sender and one
// set of regions, so that it is filtered like any other. An object may so have several, but no attribute is in two.
type newestValues struct {
	*receiver
	of     *objects.Object
	from   hla.FederateHandle
	latest header
	tag    []byte
	// shape is the regions as a record has them.
	shape  []byte
	values []datedValue // sorted
	// next is another of the same object.
	next *newestValues
}

const datedValueSize = 40

type datedValue struct {
	hla.Value[omt.AttributeHandle]
	arrival time.Duration
}

func (n *newestValues) find(a omt.AttributeHandle) (index int, found bool) {
	return slices.BinarySearchFunc(n.values, a, func(d datedValue, a omt.AttributeHandle) int { return cmp.Compare(d.Handle, a) })
}

// replacedBy reports whether an update has a value for each of n's.
func (n *newestValues) replacedBy(m *reading) bool {
	replaced := 0
	for _, v := range m.attributes {
		if _, found := n.find(v.Handle); found {
			replaced++
		}
	}
	return replaced == len(n.values)
}

// forget drops the values that an update replaces.
func (n *newestValues) forget(m *reading) {
	for _, v := range m.attributes {
		if i, found := n.find(v.Handle); found {
			n.values = slices.Delete(n.values, i, i+1)
		}
	}
}

func (p *Part) keepNewest(from hla.FederateHandle, m *reading, now time.Duration) {
	shape := &m.encodedShape
	shape.B = shape.B[:0]
	if m.flags&flagRegions != 0 {
		regions.Encode(shape, m.shape)
	}
	var n *newestValues
	for waiting := p.policies.newest[m.object]; waiting != nil; waiting = waiting.next {
		if n == nil && waiting.from == from && (bytes.Equal(waiting.shape, shape.B) || waiting.replacedBy(m)) {
			n = waiting
		} else {
			waiting.forget(m)
		}
	}
	if n == nil {
		n = p.queueNewest(from, m)
	}
	n.latest = m.header
	n.tag = append(n.tag[:0], m.tag...)
	n.shape = append(n.shape[:0], shape.B...)
	for _, v := range m.attributes {
		i, found := n.find(v.Handle)
		if !found {
			n.values = slices.Insert(n.values, i, datedValue{})
		}
		d := &n.values[i]
		d.Handle = v.Handle
		d.Data = append(d.Data[:0], v.Data...)
		d.arrival = now
	}
}

func (p *Part) queueNewest(from hla.FederateHandle, m *reading) *newestValues {
	n := &newestValues{receiver: &p.receiver, of: m.object, from: from, next: p.policies.newest[m.object]}
	p.policies.newest[m.object] = n
	size := len(m.tag)
	for _, v := range m.attributes {
		size += datedValueSize + len(v.Data)
	}
	p.queue.Add(delivery.Item{Handler: n, From: from, Kind: byte(bus.RecordUpdate), Size: int32(size)})
	return n
}

// stopMerging keeps an object's later values behind all that is queued now.
func (p *Part) stopMerging(o *objects.Object) {
	if p.policies != nil {
		delete(p.policies.newest, o)
	}
}

// unlink takes n, whose turn has come, off the list of its object.
func (n *newestValues) unlink() {
	newest := n.part.policies.newest
	if newest[n.of] == n {
		delete(newest, n.of) // Those after it in the list were queued before it.
	}
	for later := newest[n.of]; later != nil; later = later.next {
		if later.next == n {
			later.next = nil
		}
	}
}

func (n *newestValues) Prepare(item *delivery.Item) bool {
	p := n.part
	n.unlink()
	n.values = slices.DeleteFunc(n.values, func(v datedValue) bool { return p.expired(n.of, v.Handle, p.scheduler.Now()-v.arrival) })
	item.Record = n.recordOf(item)
	return n.receiver.Prepare(item)
}

func (n *newestValues) recordOf(*delivery.Item) []byte {
	var w wire.Buffer
	n.latest.encode(&w)
	if n.latest.flags&flagTag != 0 {
		w.Bytes(n.tag)
	}
	w.Raw(n.shape)
	for _, v := range n.values {
		w.Uint(uint64(v.Handle))
		w.Bytes(v.Data)
	}
	return w.B
}
