package objects

import (
	"slices"
	"time"
)

// Working out an object's overlaps takes time for each of its attributes and regions. Where those are many, this
// federate's changes gather as its messages do: until it sends something else, or for gatherTime.

const (
	gatherTime = time.Millisecond
	// manyTerms is how many attributes, or regions of one attribute, make an object's changes gather.
	manyTerms = 64
)

type gathering struct {
	objects []*Object
	due     time.Duration
}

// markChanged is markStale for a change that this federate makes to an object's regions.
func (p *Part) markChanged(o *Object) {
	if o.gathered {
		return
	}
	if len(o.Terms) <= manyTerms && !slices.ContainsFunc(o.Terms, func(t Terms) bool { return len(t.Regions) > manyTerms }) {
		p.markStale(o)
		return
	}
	g := &p.gathering
	if len(g.objects) == 0 {
		g.due = p.scheduler.Now() + gatherTime
		p.scheduler.SetAlarm(g.due)
		p.outbox.Defer(p.rescopeGathered)
	}
	o.gathered = true
	g.objects = append(g.objects, o)
}

func (p *Part) rescopeGathered() {
	objects := p.gathering.objects
	if len(objects) == 0 {
		return
	}
	p.gathering.objects = nil
	p.outbox.Defer(nil)
	for _, o := range objects {
		o.gathered = false
		p.rescope(o, mayMerge)
	}
}

func (p *Part) tick(now time.Duration) {
	if len(p.gathering.objects) > 0 && now < p.gathering.due {
		p.scheduler.SetAlarm(p.gathering.due)
	} else {
		p.rescopeGathered()
	}
	p.workSlice()
}
