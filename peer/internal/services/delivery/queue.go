package delivery

import (
	"iter"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/loan"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Queue is all waiting callbacks. The zero value is empty.
type Queue struct {
	// Lease guards the views of received bytes that the running callback was given.
	Lease loan.Lease
	// listOfOne spares LendBytes an allocation.
	listOfOne [1]hla.Value[omt.AttributeHandle]

	ready     line
	postponed postponed
	// held are the receive-order messages that came while holding was set.
	held    line
	holding bool
	// While the queue is suspended, only the interjected callbacks may run.
	suspended   bool
	interjected line

	stamped      lbts.Queue[Item]
	stampedBytes int
	// stampedCount counts the messages, of which a run has several.
	stampedCount int
	// view is room for one message of a run, while that is shown to a caller.
	view    Item
	pinning pinning

	merged merged
	costs
}

// Ready returns how many callbacks may run now.
func (q *Queue) Ready() int {
	if q.suspended {
		return q.interjected.length
	}
	return q.ready.length + q.interjected.length
}

// Held returns how many receive-order messages, and how many timestamped ones, may not run yet.
func (q *Queue) Held() (receiveOrder, stamped int) { return q.held.length, q.stampedCount }

// InLine returns how many callbacks are ready or held.
func (q *Queue) InLine() int { return q.ready.length + q.held.length }

// Notify adds a callback that is not of a message, and so is never held.
func (q *Queue) Notify(h Handler) { q.Post(Item{Handler: h}) }

// Post is Notify for a callback that has a Size of its own, or a record that no block holds.
func (q *Queue) Post(item Item) {
	q.charge(&item)
	q.tail().push(&item)
}

// NotifyOfObject is Notify for a callback of which each object can have only one waiting.
// Their number is bounded, so they do not count as Unpaced.
func (q *Queue) NotifyOfObject(h Handler, size int) {
	q.tail().push(&Item{Handler: h, Size: int32(size)})
}

// Add adds a receive-order message. The queue takes over one hold on its block.
func (q *Queue) Add(item Item) {
	q.charge(&item)
	if q.holding {
		q.held.push(&item)
	} else {
		q.tail().push(&item)
	}
}

// Hold says whether the receive-order messages that come from now on must wait. If not, those that have waited go on.
func (q *Queue) Hold(hold bool) {
	q.holding = hold
	if !hold {
		q.held.moveTo(q.tail())
	}
}

// EachHeld shows the held messages in order. Visit may replace an item's Handler.
func (q *Queue) EachHeld(visit func(*Item)) { q.held.each(visit) }

// Take moves the next callback to item. Ready must not be 0. Release the item when the callback has returned.
func (q *Queue) Take(item *Item) {
	from := &q.ready
	if q.interjected.length > 0 {
		from = &q.interjected
	}
	from.take(item)
	q.paid = nil
	if item.merges {
		q.requeueOldest()
	}
}

// Upcoming yields the kind and the record of each callback that is ready, in order. The record is nil if it has none.
// The caller must not change the queue meanwhile.
func (q *Queue) Upcoming() iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for i := range q.ready.items.Len() {
			item := q.ready.items.At(i)
			if item.Run == 0 || item.Block == nil {
				if !yield(item.Kind, item.Record) {
					return
				}
				continue
			}
			for rest := item.Record; len(rest) > 0; {
				kind, record, after := wire.CutRecord(rest)
				rest = after
				if !yield(kind, record) {
					return
				}
			}
		}
	}
}

// Clear drops every callback.
func (q *Queue) Clear() {
	q.suspended = false
	q.interjected = line{}
	q.ClearSuspended()
}
