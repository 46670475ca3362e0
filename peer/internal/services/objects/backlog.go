package objects

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// One change to another federate's subscriptions can concern any number of this one's objects. A large one
// is left in a backlog, which is worked off in slices with the lock free between them. Two rules keep the order:
//
//   - Callbacks that are queued after the change wait until it is worked off. So whatever the
//     federate does because of them follows the discoveries and advice that the change causes.
//   - An object is brought up to date before anything is sent about it.

const (
	// mostAtOnce is how many objects the changes of one run of datagrams may concern without a backlog.
	mostAtOnce = 2048
	// A slice ends after sliceSteps, or at the first look at the clock after sliceTime.
	sliceSteps = 8192
	sliceTime  = 2 * time.Millisecond
	clockEvery = 128
	// sliceGap lets callers take the lock between slices.
	sliceGap = 50 * time.Microsecond
)

// change concerns the objects of a class and its subclasses or, if that is 0, those that overlap just one of two shapes.
type change struct {
	class         omt.ObjectClassHandle
	before, after ddm.Region
	number        uint64
}

type backlog struct {
	changes wire.Ring[change]
	// count numbers the changes. Objects that were begun on after a change came need no more work for it.
	count uint64
	// revisited holds, by class, what count was when its objects were last begun on.
	revisited map[omt.ObjectClassHandle]uint64

	// These are what is left of the first change, once it is begun.
	begun        bool
	associations []*association
	classes      []omt.ObjectClassHandle
	objects      []*Object

	// atOnce counts the objects that have passed the backlog by since the last Settle.
	atOnce int
	found  []*association
}

// fits reports whether count more objects may be dealt with at once, and if so counts them.
func (b *backlog) fits(count int) bool {
	if b.atOnce+count > mostAtOnce {
		return false
	}
	b.atOnce += count
	return true
}

func (p *Part) areaChanged(before, after ddm.Region) {
	b := &p.backlog
	b.found = p.updateIndex.Differing(before, after, b.found[:0], mostAtOnce)
	defer clear(b.found)
	count := 0
	for _, a := range b.found {
		count += len(a.objects)
	}
	if !b.fits(count) {
		p.postpone(change{before: cloneShape(before), after: cloneShape(after)})
		return
	}
	for _, a := range b.found {
		for _, o := range a.objects {
			p.markStale(o)
		}
	}
}

func cloneShape(shape ddm.Region) (clone ddm.Region) {
	for _, e := range shape {
		clone = append(clone, slices.Clone(e))
	}
	return clone
}

// Revisit is Each for a Rescoped listener. If the objects are many, they are left to the backlog, which tells all those listeners.
func (p *Part) Revisit(class omt.ObjectClassHandle, visit func(*Object)) {
	p.rescopeGathered()
	p.scheduler.RequestReconcile()
	count := 0
	for _, c := range p.appendSubclasses(nil, class) {
		count += len(p.shelved(c))
	}
	if p.backlog.fits(count) {
		p.Each(class, visit)
	} else {
		p.postpone(change{class: class})
	}
}

// appendSubclasses appends a class and all that descend from it.
func (p *Part) appendSubclasses(list []omt.ObjectClassHandle, class omt.ObjectClassHandle) []omt.ObjectClassHandle {
	list = append(list, class)
	for _, child := range p.fom.Model().ObjectClasses[class-1].Children {
		list = p.appendSubclasses(list, child.Handle)
	}
	return list
}

// shelved returns the objects of exactly one class, and perhaps some that are gone.
func (p *Part) shelved(class omt.ObjectClassHandle) []*Object {
	if int(class) >= len(p.byClass) {
		return nil
	}
	return p.byClass[class].objects
}

func (p *Part) postpone(c change) {
	b := &p.backlog
	b.count++
	c.number = b.count
	*b.changes.Push() = c
	p.queue.Postpone()
	p.scheduler.SetAlarm(p.scheduler.Now())
}

// CatchUp works out an object's overlaps now, in case the backlog holds it or its changes have gathered.
func (p *Part) CatchUp(o *Object) {
	if p.backlog.changes.Len() > 0 || o.gathered {
		p.catchUp(o)
	}
}

func (p *Part) catchUp(o *Object) {
	if len(o.Terms) > 0 {
		p.rescope(o, mayMerge)
	}
}

// workSlice works off a part of the backlog.
func (p *Part) workSlice() {
	changes := &p.backlog.changes
	if changes.Len() == 0 {
		return
	}
	p.rescopeGathered()
	until := p.scheduler.Now() + sliceTime
	for steps := 0; steps < sliceSteps && changes.Len() > 0 && p.scheduler.Now() < until; steps += clockEvery {
		for i := 0; i < clockEvery && changes.Len() > 0; i++ {
			p.workStep(changes.At(0))
		}
		p.scheduler.Reconcile() // The listeners' work counts towards the slice.
	}
	if changes.Len() > 0 {
		p.scheduler.SetAlarm(p.scheduler.Now() + sliceGap)
	}
}

// workStep takes the first change one step further.
func (p *Part) workStep(c *change) {
	b := &p.backlog
	switch {
	case !b.begun && c.class != 0:
		b.begun, b.classes = true, p.appendSubclasses(nil, c.class)
	case !b.begun:
		all := p.updateIndex.Len()
		b.begun, b.associations = true, p.updateIndex.Differing(c.before, c.after, nil, all)
	case len(b.objects) > 0 && c.class != 0:
		p.noteRescoped(takeFirst(&b.objects))
	case len(b.objects) > 0:
		p.rescope(takeFirst(&b.objects), sendAll)
	case len(b.associations) > 0:
		a := takeFirst(&b.associations)
		if a.revisited < c.number {
			a.revisited = b.count
			b.objects = a.objects
		}
	case len(b.classes) > 0:
		class := takeFirst(&b.classes)
		if b.revisited[class] < c.number {
			b.revisited[class], b.objects = b.count, p.shelved(class)
		}
	default:
		p.finishChange()
	}
}

func takeFirst[T any](list *[]T) T {
	first := (*list)[0]
	*list = (*list)[1:]
	return first
}

func (p *Part) finishChange() {
	b := &p.backlog
	p.scheduler.Reconcile() // The listeners queue their advice ahead of the callbacks that have waited.
	b.begun = false
	b.associations = nil
	b.classes = nil
	b.objects = nil
	b.changes.Drop()
	p.queue.Resume()
	p.scheduler.RequestReconcile()
}
