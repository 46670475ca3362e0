package delivery

import "github.com/meshrti/meshrti/lbts"

// AddStamped adds a message that waits for its time. The queue takes over one hold on its block.
func (q *Queue) AddStamped(t lbts.Time, rank lbts.Rank, item Item) {
	q.chargeStamped(t, &item)
	q.stampedBytes += item.cost()
	q.stamped.Push(t, rank, item)
	q.notePinned(item.Block)
}

// Next returns the bound at the time of the earliest message that the federate wants, or lbts.Never if there is none.
// It drops the unwanted messages before that one.
func (q *Queue) Next(wanted func(*Item) bool) lbts.Bound {
	for {
		item, t := q.stamped.First()
		if item == nil {
			return lbts.Never
		}
		if wanted(item) {
			return lbts.At(t)
		}
		q.discard(item)
		q.stamped.DropFirst()
	}
}

// Earliest returns the bound at the time of the earliest message that matches and is before limit, or lbts.Never.
func (q *Queue) Earliest(limit lbts.Bound, match func(*Item) bool) lbts.Bound {
	earliest := lbts.Never
	q.stamped.Each(func(t lbts.Time, _ lbts.Rank, item *Item) (more bool) {
		if limit.Allows(t) {
			return false
		}
		if match(item) {
			earliest = lbts.At(t)
		}
		return earliest == lbts.Never
	})
	return earliest
}

// Release makes ready the messages whose times are before limit, and returns the bound after the last of them.
// Unless inOrder is set, they are then received as receive-order messages.
func (q *Queue) Release(limit lbts.Bound, inOrder bool) lbts.Bound {
	return q.stamped.Release(limit, func(items []Item) {
		for i := range items {
			item := &items[i]
			item.InOrder = item.InOrder && inOrder
			q.stampedBytes -= item.cost()
			q.tail().push(item)
		}
	})
}

// Retract drops the messages of a time and a rank that have a serial number, and reports whether there were any.
func (q *Queue) Retract(t lbts.Time, rank lbts.Rank, serial uint64, serialOf func(*Item) uint64) bool {
	removed := q.stamped.Remove(t, rank, serial, serialOf)
	for i := range removed {
		q.discard(&removed[i])
	}
	return len(removed) > 0
}

// discard accounts for a message that will cause no callback.
func (q *Queue) discard(item *Item) {
	q.stampedBytes -= item.cost()
	q.paid = nil
	item.Release()
}

// EachStamped shows the messages that wait for their time, in order.
func (q *Queue) EachStamped(visit func(lbts.Time, lbts.Rank, Item)) {
	q.stamped.Each(func(t lbts.Time, rank lbts.Rank, item *Item) (more bool) {
		visit(t, rank, *item)
		return true
	})
}
