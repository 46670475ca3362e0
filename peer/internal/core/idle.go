package core

import (
	"iter"
	"slices"
	"time"

	"github.com/google/btree"

	"github.com/meshrti/meshrti/peer/host"
)

// An execution that this peer only keeps has work just when a datagram, an event or its deadline comes. In
// between it is idle and is set aside, so that the work of a pump does not grow with the number of them.

// idleSet holds the idle executions. They are all running, so their names differ.
type idleSet struct {
	byName, byDeadline *btree.BTreeG[idleEntry]
	byID               map[uint64]idleEntry
	// announced is the name of the last one that was announced.
	announced string
}

type idleEntry struct {
	name      string
	deadline  time.Duration
	execution *Execution
}

func newIdleSet() idleSet {
	const degree = 16
	nameLess := func(a, b idleEntry) bool { return a.name < b.name }
	deadlineLess := func(a, b idleEntry) bool {
		return a.deadline < b.deadline || a.deadline == b.deadline && a.name < b.name
	}
	return idleSet{byName: btree.NewG(degree, nameLess), byDeadline: btree.NewG(degree, deadlineLess), byID: map[uint64]idleEntry{}}
}

func (s *idleSet) add(x *Execution) {
	entry := idleEntry{x.Name, x.deadline(), x}
	s.byName.ReplaceOrInsert(entry)
	s.byDeadline.ReplaceOrInsert(entry)
	s.byID[x.ID] = entry
}

// remove reports whether x was in the set.
func (s *idleSet) remove(x *Execution) bool {
	entry := s.byID[x.ID]
	if entry.execution != x {
		return false
	}
	s.byName.Delete(entry)
	s.byDeadline.Delete(entry)
	delete(s.byID, x.ID)
	return true
}

// first returns the entry with the earliest deadline, which is host.Forever if there is none.
func (s *idleSet) first() idleEntry {
	entry, found := s.byDeadline.Min()
	if !found {
		entry.deadline = host.Forever
	}
	return entry
}

func (s *idleSet) named(name string) *Execution {
	entry, _ := s.byName.Get(idleEntry{name: name})
	return entry.execution
}

// from yields the executions in the order of their names, starting at first.
func (s *idleSet) from(first string) iter.Seq[*Execution] {
	return func(yield func(*Execution) bool) {
		s.byName.AscendGreaterOrEqual(idleEntry{name: first}, func(e idleEntry) bool { return yield(e.execution) })
	}
}

// nextToAnnounce goes round the executions. It returns nil if there are none.
func (s *idleSet) nextToAnnounce() *Execution {
	next, _ := s.byName.Min()
	for x := range s.from(s.announced) {
		if x.Name != s.announced {
			next = idleEntry{name: x.Name, execution: x}
			break
		}
	}
	s.announced = next.name
	return next.execution
}

func (x *Execution) isIdle() bool {
	return x.Roster.Self() == nil && x.visitors == 0 && x.Ledger.Running() && x.Ledger.Open() == 0 && !x.Link.Gathering()
}

// setAside takes the executions that are closed or idle off the list.
func (c *Core) setAside() {
	hasNoWork := func(x *Execution) bool { return x.closed || x.isIdle() }
	if !slices.ContainsFunc(c.executions, hasNoWork) {
		return
	}
	for _, x := range c.executions {
		if x.isIdle() {
			c.idle.add(x)
		}
	}
	// A caller may be in the middle of a loop over the list.
	c.executions = slices.DeleteFunc(slices.Clone(c.executions), hasNoWork)
}

// activate puts an execution back on the list, if it is idle. That must come before any change to it.
func (c *Core) activate(x *Execution) {
	if x != nil && c.idle.remove(x) {
		x.Link.SetProcessorWait(c.directory.ProcessorWait())
		c.executions = append(c.executions, x)
	}
}

func (c *Core) activateDue(now time.Duration) {
	for c.idle.first().deadline <= now {
		c.activate(c.idle.first().execution)
	}
}

func (c *Core) activateAll() {
	for _, x := range slices.Collect(c.idle.from("")) {
		c.activate(x)
	}
}
