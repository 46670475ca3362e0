package delivery

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// Change is an attribute's passing from one state to another, such as into scope.
type Change[State comparable] struct {
	Attribute omt.AttributeHandle
	From, To  State
}

// Adviser queues one kind of advisory. While the queue is crowded it merges those about one
// subject, so that the federate is told only of the net change. It must be replaced when the queue is cleared.
type Adviser[Subject, State comparable] struct {
	// Tell returns the callback for attributes that have come to be in a state, or nil. It runs when their turn has come.
	Tell func(Subject, []omt.AttributeHandle, State) Notice
	// Prompt advice is never postponed, since it is what postponed callbacks wait for.
	Prompt bool
	// open holds the waiting advice that later changes are merged into.
	open map[Subject]*advice[Subject, State]
}

// advice is the Handler of the changes of one subject. It makes a callback for each state that attributes have come to be in.
type advice[Subject, State comparable] struct {
	adviser *Adviser[Subject, State]
	subject Subject
	changes []Change[State]
	notices []Notice
}

// These are estimates of what advice takes of the heap, and of what each of its changes does.
const (
	adviceCost = 96
	changeCost = 24
)

// Advise queues changes of a subject. It keeps the slice, so the caller must not use that again.
func (a *Adviser[Subject, State]) Advise(q *Queue, subject Subject, changes []Change[State]) {
	if len(changes) == 0 {
		return
	}
	if !q.Crowded() {
		a.Separate(subject)
		for _, alike := range byState(changes) {
			a.add(q, subject, alike)
		}
		return
	}

	waiting := a.open[subject]
	if waiting != nil {
		waiting.merge(changes)
		return
	}
	if a.open == nil {
		a.open = map[Subject]*advice[Subject, State]{}
	}
	a.open[subject] = a.add(q, subject, changes)
}

// Separate stops later advice on a subject from merging with the advice that waits. It will then follow whatever is queued in between.
func (a *Adviser[Subject, State]) Separate(subject Subject) { delete(a.open, subject) }

// Withdraw takes back the advice on a subject that is open to merging.
func (a *Adviser[Subject, State]) Withdraw(subject Subject) {
	waiting := a.open[subject]
	if waiting != nil {
		waiting.changes = nil
	}
}

func (a *Adviser[Subject, State]) add(q *Queue, subject Subject, changes []Change[State]) *advice[Subject, State] {
	v := &advice[Subject, State]{adviser: a, subject: subject, changes: changes}
	to := q.tail()
	if a.Prompt {
		to = &q.ready
	}
	size := adviceCost + changeCost*cap(changes)
	to.push(&Item{Handler: v, Size: int32(size)})
	return v
}

func (v *advice[Subject, State]) merge(changes []Change[State]) {
	for _, c := range changes {
		i := slices.IndexFunc(v.changes, func(earlier Change[State]) bool { return earlier.Attribute == c.Attribute })
		switch {
		case i < 0:
			v.changes = append(v.changes, c)
		case v.changes[i].From == c.To: // The two cancel out.
			v.changes = slices.Delete(v.changes, i, i+1)
		default:
			v.changes[i].To = c.To
		}
	}
}

// byState groups changes by their new state, in order of first appearance.
func byState[State comparable](changes []Change[State]) (groups [][]Change[State]) {
	for _, c := range changes {
		i := slices.IndexFunc(groups, func(group []Change[State]) bool { return group[0].To == c.To })
		if i < 0 {
			groups = append(groups, []Change[State]{c})
		} else {
			groups[i] = append(groups[i], c)
		}
	}
	return groups
}

// Prepare implements Handler.
func (v *advice[Subject, State]) Prepare(*Item) bool {
	if v.adviser.open[v.subject] == v {
		v.adviser.Separate(v.subject)
	}
	for _, alike := range byState(v.changes) {
		attributes := make([]omt.AttributeHandle, len(alike))
		for i, c := range alike {
			attributes[i] = c.Attribute
		}
		slices.Sort(attributes)
		notice := v.adviser.Tell(v.subject, attributes, alike[0].To)
		if notice != nil {
			v.notices = append(v.notices, notice)
		}
	}
	return len(v.notices) > 0
}

// Invoke implements Handler.
func (v *advice[Subject, State]) Invoke(c *hla.Callbacks) {
	for _, notice := range v.notices {
		notice(c)
	}
}
