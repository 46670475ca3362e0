package objects

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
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

// backlog is the jobs that are yet to be finished, oldest first.
type backlog struct {
	jobs wire.Ring[job]
	// count numbers the jobs. Objects that were begun on after a job came need no more work for it.
	count uint64
	// classesBegun holds, by class, what count was when the backlog last began on its objects.
	classesBegun map[omt.ObjectClassHandle]uint64
	// bypassed counts the objects that were dealt with at once, since the parts last reconciled.
	bypassed int
	// found and foundRegions are the memory for a search.
	found        []hla.RegionHandle
	foundRegions []*updateRegion
}

// job is the work that one change calls for.
type job interface {
	// step does a small piece of the work, and reports whether the job is finished.
	step(p *Part) (finished bool)
}

// bypass reports whether count more objects may be dealt with at once, and if so counts them.
func (b *backlog) bypass(count int) bool {
	if b.bypassed+count > mostAtOnce {
		return false
	}
	b.bypassed += count
	return true
}

// nextNumber returns the number for a job that is about to be postponed.
func (b *backlog) nextNumber() uint64 { return b.count + 1 }

func (p *Part) postpone(j job) {
	p.backlog.count++
	*p.backlog.jobs.Push() = j
	p.queue.Postpone()
	p.scheduler.SetAlarm(p.scheduler.Now())
}

// CatchUp rescopes an object now, in case the backlog or the batch holds it.
func (p *Part) CatchUp(o *Object) {
	// Every update calls this. The rest is a function of its own, so that the compiler inlines this check.
	if len(o.Terms) > 0 {
		p.catchUp(o)
	}
}

func (p *Part) catchUp(o *Object) {
	if p.backlog.jobs.Len() > 0 || o.batched {
		p.rescope(o, mayMerge)
	}
}

// workSlice works off a part of the backlog.
func (p *Part) workSlice() {
	jobs := &p.backlog.jobs
	if jobs.Len() == 0 {
		return
	}
	p.flushBatch()

	until := p.scheduler.Now() + sliceTime
	for range sliceSteps / clockEvery {
		for step := 0; step < clockEvery && jobs.Len() > 0; step++ {
			p.workStep()
		}
		p.scheduler.Reconcile() // The listeners' work counts towards the slice.
		if jobs.Len() == 0 {
			return
		}
		if p.scheduler.Now() >= until {
			break
		}
	}
	p.scheduler.SetAlarm(p.scheduler.Now() + sliceGap)
}

// workStep takes the oldest job one step further.
func (p *Part) workStep() {
	oldest := *p.backlog.jobs.At(0)
	finished := oldest.step(p)
	if !finished {
		return
	}
	p.scheduler.Reconcile() // The listeners queue their advice ahead of the callbacks that have waited.
	p.backlog.jobs.Drop()
	p.queue.Resume()
	p.scheduler.RequestReconcile()
}

func takeFirst[T any](list *[]T) T {
	first := (*list)[0]
	*list = (*list)[1:]
	return first
}

// AreaChanged implements declaration.AreaListener. It has the objects rescoped that overlap just one of two shapes.
func (p *Part) AreaChanged(before, after ddm.Region) {
	b := &p.backlog
	b.found = p.updateIndex.Differing(before, after, b.found[:0], mostAtOnce)
	found := p.preloadUpdateRegions(b.found)
	defer clear(found)
	count := 0
	for _, u := range found {
		count += len(u.objects)
	}

	bypassed := b.bypass(count)
	if !bypassed {
		p.postponeArea(before, after, b.found)
		return
	}
	for _, u := range found {
		for _, o := range u.objects {
			p.markStale(o)
		}
	}
}

// areaJob rescopes the objects that overlap just one of two shapes.
type areaJob struct {
	number uint64
	// before and after are set while the regions are yet to be searched for.
	before, after ddm.Region
	// These are what is left to do: the objects of one region, and then further regions.
	objects []*Object
	regions []hla.RegionHandle
}

// postponeArea keeps the regions that were found, if they are few. If not, it keeps the shapes, to search again in the job's turn.
func (p *Part) postponeArea(before, after ddm.Region, found []hla.RegionHandle) {
	const few = 16
	b := &p.backlog
	if len(found) > few {
		p.postpone(&areaJob{number: b.nextNumber(), before: regions.Copy(before, nil), after: regions.Copy(after, nil)})
		return
	}

	// A run of small changes shares one job.
	last := b.extensibleJob()
	if last == nil {
		p.postpone(&areaJob{number: b.nextNumber(), regions: slices.Clone(found)})
		return
	}
	b.count++
	last.number = b.count
	last.regions = append(last.regions, found...)
}

// extensibleJob returns the newest job, if more regions may be added to it. They may not be added to the oldest,
// which is being worked on, since the callbacks that wait for it could then wait for ever.
func (b *backlog) extensibleJob() *areaJob {
	const mostRegions = 128
	if b.jobs.Len() < 2 {
		return nil
	}
	last, isAreaJob := (*b.jobs.At(b.jobs.Len() - 1)).(*areaJob)
	if !isAreaJob || last.mustSearch() || len(last.regions) >= mostRegions {
		return nil
	}
	return last
}

func (j *areaJob) mustSearch() bool { return j.before != nil || j.after != nil }

func (j *areaJob) step(p *Part) (finished bool) {
	switch {
	case j.mustSearch():
		j.regions = p.updateIndex.Differing(j.before, j.after, nil, p.updateIndex.Len())
		// In order of handle they are also in order in memory, here and at the subscriber, which halves the time for many.
		paged.Sort(j.regions)
		j.before = nil
		j.after = nil
	case len(j.objects) > 0:
		o := takeFirst(&j.objects)
		p.rescope(o, sendAll)
	case len(j.regions) > 0:
		h := takeFirst(&j.regions)
		u := p.updateRegions.Get(h)
		if u != nil && u.begunAt < j.number {
			u.begunAt = p.backlog.count
			j.objects = u.objects
		}
	default:
		return true
	}
	return false
}

// Revisit is Each for an OverlapListener. If the objects are many, visit is not called.
// They are then left to the backlog, which tells every OverlapListener of them.
func (p *Part) Revisit(class omt.ObjectClassHandle, visit func(*Object)) {
	p.flushBatch()
	p.scheduler.RequestReconcile()
	classes := p.appendSubclasses(nil, class)
	count := 0
	for _, c := range classes {
		count += len(p.ofClass(c))
	}

	bypassed := p.backlog.bypass(count)
	if bypassed {
		p.Each(class, visit)
	} else {
		p.postpone(&classJob{number: p.backlog.nextNumber(), class: class})
	}
}

// classJob tells the listeners of the objects of a class and its subclasses.
type classJob struct {
	number uint64
	// class is set until the job is begun.
	class omt.ObjectClassHandle
	// These are what is left to do: the objects of one class, and then further classes.
	objects []*Object
	classes []omt.ObjectClassHandle
}

func (j *classJob) step(p *Part) (finished bool) {
	switch {
	case j.class != 0:
		j.classes = p.appendSubclasses(nil, j.class)
		j.class = 0
	case len(j.objects) > 0:
		o := takeFirst(&j.objects)
		p.noteOverlapsChanged(o)
	case len(j.classes) > 0:
		class := takeFirst(&j.classes)
		if p.backlog.classesBegun[class] < j.number {
			p.backlog.classesBegun[class] = p.backlog.count
			j.objects = p.ofClass(class)
		}
	default:
		return true
	}
	return false
}
