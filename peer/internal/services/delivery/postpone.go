package delivery

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// postponed is the callbacks that wait for a part to finish work which began before they were added.
type postponed struct {
	line
	// starts holds, for each Postpone that is not resumed, how many items had been postponed before it.
	starts wire.Ring[int]
	// resumed counts the items that have left the line.
	resumed int
}

// Postpone has the callbacks that are added from now on wait for a matching Resume.
func (q *Queue) Postpone() {
	p := &q.postponed
	*p.starts.Push() = p.resumed + p.items.Len()
}

// Resume ends the oldest Postpone. The callbacks that came before the next one become ready.
func (q *Queue) Resume() {
	p := &q.postponed
	p.starts.Drop()
	if !q.Postponing() {
		p.moveTo(&q.ready)
		*p = postponed{}
		return
	}

	nextStart := *p.starts.At(0)
	for ; p.resumed < nextStart; p.resumed++ {
		item := p.items.At(0)
		p.length -= item.count()
		p.bytes -= item.cost()
		q.ready.push(item)
		p.items.Drop()
	}
}

// Postponing reports whether a new callback would wait for Resume.
func (q *Queue) Postponing() bool { return q.postponed.starts.Len() > 0 }

// tail returns the line that new callbacks join.
func (q *Queue) tail() *line {
	if q.Postponing() {
		return &q.postponed.line
	}
	return &q.ready
}
