package objects

import (
	"slices"
	"time"
)

// Rescoping an object takes time for each of its attributes and regions. Where those are many, this federate's
// changes to them are batched as its messages are: until it sends something else, or for batchTime.

const (
	batchTime = time.Millisecond
	// manyTerms is the most attributes, and regions of one attribute, that an object may have without being batched.
	manyTerms = 64
)

// batch is the objects that are to be rescoped before the next record, and at the latest when it is due.
type batch struct {
	objects []*Object
	due     time.Duration
}

func (o *Object) hasManyTerms() bool {
	hasManyRegions := func(t Terms) bool { return len(t.Regions) > manyTerms }
	return len(o.Terms) > manyTerms || slices.ContainsFunc(o.Terms, hasManyRegions)
}

// markChanged is markStale for a change that this federate makes to an object's regions.
func (p *Part) markChanged(o *Object) {
	if o.batched {
		return
	}
	if !o.hasManyTerms() {
		p.markStale(o)
		return
	}

	b := &p.batch
	if len(b.objects) == 0 {
		b.due = p.scheduler.Now() + batchTime
		p.scheduler.SetAlarm(b.due)
		p.outbox.Defer(p.flushBatch)
	}
	o.batched = true
	b.objects = append(b.objects, o)
}

// flushBatch rescopes the objects in the batch.
func (p *Part) flushBatch() {
	objects := p.batch.objects
	if len(objects) == 0 {
		return
	}
	p.batch.objects = nil
	p.outbox.Defer(nil)
	for _, o := range objects {
		o.batched = false
		p.rescope(o, mayMerge)
	}
}
