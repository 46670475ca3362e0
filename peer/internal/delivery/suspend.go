package delivery

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// Suspend says whether all callbacks but the interjected ones must wait, as during a save.
func (q *Queue) Suspend(suspended bool) { q.suspended = suspended }

// Interject adds a callback that goes before all others, and runs even while the queue is suspended.
func (q *Queue) Interject(h Handler) {
	q.interjected.Push().Handler = h
	q.bytes += itemCost
}

// EachSuspended shows the callbacks that would run now but for Suspend, in order. Here
// and in EachHeld, visit may replace an item's Handler.
func (q *Queue) EachSuspended(visit func(*Item)) {
	for i := 0; i < q.ready.Len(); i++ {
		visit(q.ready.At(i))
	}
}

// ClearSuspended drops every callback but the interjected ones.
func (q *Queue) ClearSuspended() {
	q.ready, q.held, q.stamped, q.holding = wire.Ring[Item]{}, wire.Ring[Item]{}, lbts.Queue[Item]{}, false
	q.bytes = q.interjected.Len() * itemCost
}
