package policies

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// mergedReflection is one waiting reflection that later updates overwrite. Its values have one sender and one
// set of regions, so that it is filtered like any other. An object may so have several, but no attribute is in two.
type mergedReflection struct {
	// Handler makes the callback, of the record that Prepare gives it.
	delivery.Handler
	part   *Part
	object *objects.Object
	from   hla.FederateHandle

	// These are of the latest update.
	header record.Header
	tag    []byte
	shape  ddm.Region
	// values is sorted by attribute.
	values []datedValue
	// earlier is the one of the same object that was queued before it.
	earlier *mergedReflection
}

type datedValue struct {
	attributeValue
	arrival time.Duration
}

// Merging reports whether any waiting reflection may still be overwritten.
func (p *Part) Merging() bool { return len(p.merging) > 0 }

// StopMerging keeps an object's later values behind all that is queued now.
func (p *Part) StopMerging(o *objects.Object) { delete(p.merging, o) }

// ObjectDiscovered keeps an object's later values behind the callback of its discovery.
func (p *Part) ObjectDiscovered(o *objects.Object) { p.StopMerging(o) }

// merge puts the values of an update into a waiting reflection, which it queues if none fits.
func (p *Part) merge(from hla.FederateHandle, o *objects.Object, m *record.Message, now time.Duration, receiver delivery.Handler) {
	var into *mergedReflection
	for waiting := p.merging[o]; waiting != nil; waiting = waiting.earlier {
		if into == nil && waiting.fits(from, m) {
			into = waiting
		} else {
			waiting.dropReplaced(m)
		}
	}
	if into == nil {
		into = &mergedReflection{Handler: receiver, part: p, object: o, from: from, earlier: p.merging[o]}
		p.merging[o] = into
		p.queue.Add(delivery.Item{Handler: into, From: from, Kind: byte(bus.RecordUpdate), Size: mergedSize(m)})
	}
	into.overwrite(m, now)
}

// mergedSize returns about how much memory a reflection with the values of m takes.
func mergedSize(m *record.Message) int32 {
	const datedValueSize = 40
	size := len(m.Tag)
	for _, v := range m.Attributes {
		size += datedValueSize + len(v.Data)
	}
	return int32(size)
}

func (r *mergedReflection) find(a omt.AttributeHandle) (index int, found bool) {
	return slices.BinarySearchFunc(r.values, a, func(d datedValue, a omt.AttributeHandle) int { return cmp.Compare(d.Handle, a) })
}

// fits reports whether an update may overwrite r. It needs the same sender, and the same regions unless it replaces every value.
func (r *mergedReflection) fits(from hla.FederateHandle, m *record.Message) bool {
	if r.from != from {
		return false
	}
	if slices.EqualFunc(r.shape, m.Regions, slices.Equal) {
		return true
	}
	replaced := 0
	for _, v := range m.Attributes {
		_, found := r.find(v.Handle)
		if found {
			replaced++
		}
	}
	return replaced == len(r.values)
}

// dropReplaced drops the values that an update has newer ones for.
func (r *mergedReflection) dropReplaced(m *record.Message) {
	for _, v := range m.Attributes {
		i, found := r.find(v.Handle)
		if found {
			r.values = slices.Delete(r.values, i, i+1)
		}
	}
}

// overwrite copies an update into r, reusing the memory that r has.
func (r *mergedReflection) overwrite(m *record.Message, now time.Duration) {
	cached := r.header.Flags & record.Cached
	r.header = m.Header
	r.header.Flags |= cached
	r.tag = append(r.tag[:0], m.Tag...)
	r.shape = slices.Grow(r.shape[:0], len(m.Regions))[:len(m.Regions)]
	for i, extent := range m.Regions {
		r.shape[i] = append(r.shape[i][:0], extent...)
	}

	for _, v := range m.Attributes {
		i, found := r.find(v.Handle)
		if !found {
			r.values = slices.Insert(r.values, i, datedValue{})
		}
		kept := &r.values[i]
		kept.Handle = v.Handle
		kept.Data = append(kept.Data[:0], v.Data...)
		kept.arrival = now
	}
}

// unlink takes r, whose turn has come, off the list of its object. Those that were queued before it have gone already.
func (r *mergedReflection) unlink() {
	merging := r.part.merging
	if merging[r.object] == r {
		delete(merging, r.object)
	}
	for later := merging[r.object]; later != nil; later = later.earlier {
		if later.earlier == r {
			later.earlier = nil
		}
	}
}

// Prepare implements delivery.Handler.
func (r *mergedReflection) Prepare(item *delivery.Item) bool {
	p := r.part
	r.unlink()
	now := p.scheduler.Now()
	r.values = slices.DeleteFunc(r.values, func(v datedValue) bool { return p.Expired(r.object, v.Handle, now-v.arrival) })
	item.Record = r.RecordOf(item)
	return r.Handler.Prepare(item)
}

// RecordOf implements record.Holder.
func (r *mergedReflection) RecordOf(*delivery.Item) []byte {
	var w wire.Buffer
	record.Start(&w, &r.header, r.tag, r.shape)
	for _, v := range r.values {
		record.AddValue(&w, uint32(v.Handle), v.Data)
	}
	return w.B
}
