package delivery

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// AddStamped adds a message that waits for its time, or a run of them that can no longer be retracted.
// The queue takes over one hold on its block.
func (q *Queue) AddStamped(t lbts.Time, rank lbts.Rank, item Item) {
	q.chargeStamped(t, &item)
	q.stampedBytes += item.cost()
	q.stampedCount += item.count()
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
		first, rest := q.firstMessage(item)
		if wanted(first) {
			return lbts.At(t)
		}
		if item.Run > 1 {
			item.Run--
			item.Record = rest
			q.stampedBytes -= itemCost
			q.stampedCount--
			continue
		}
		q.discard(item)
		q.stamped.DropFirst()
	}
}

// firstMessage returns an item itself or, if it is a run, a view of its first message and the records of the others.
func (q *Queue) firstMessage(item *Item) (first *Item, rest []byte) {
	if item.Run == 0 {
		return item, nil
	}
	q.view = Item{Handler: item.Handler, Block: item.Block, From: item.From, InOrder: item.InOrder}
	q.view.Kind, q.view.Record, rest = wire.CutRecord(item.Record)
	return &q.view, rest
}

// eachMessage shows the timestamped messages one by one, in order, until visit returns false.
func (q *Queue) eachMessage(visit func(lbts.Time, lbts.Rank, *Item) (more bool)) {
	q.stamped.Each(func(t lbts.Time, rank lbts.Rank, item *Item) (more bool) {
		if item.Run == 0 {
			return visit(t, rank, item)
		}
		remaining := *item
		for range item.Run {
			var message *Item
			message, remaining.Record = q.firstMessage(&remaining)
			more = visit(t, rank, message)
			if !more {
				break
			}
		}
		return more
	})
}

// Earliest returns the bound at the time of the earliest message that matches and is before limit, or lbts.Never.
func (q *Queue) Earliest(limit lbts.Bound, match func(*Item) bool) lbts.Bound {
	earliest := lbts.Never
	q.eachMessage(func(t lbts.Time, _ lbts.Rank, item *Item) (more bool) {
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
			if !inOrder {
				item.InOrder = false
			}
			q.stampedBytes -= item.cost()
			q.stampedCount -= item.count()
			q.tail().push(item)
		}
	})
}

// Retract drops the messages of a time and a rank that have a serial number, and reports whether there were any.
func (q *Queue) Retract(t lbts.Time, rank lbts.Rank, serial uint64, serialOf func(*Item) uint64) bool {
	const noSerial = 0
	if serial == noSerial {
		return false
	}
	removed := q.stamped.Remove(t, rank, serial, func(item *Item) uint64 {
		if item.Run > 0 {
			return noSerial
		}
		return serialOf(item)
	})
	for i := range removed {
		q.discard(&removed[i])
	}
	return len(removed) > 0
}

// discard accounts for a message that will cause no callback.
func (q *Queue) discard(item *Item) {
	q.stampedBytes -= item.cost()
	q.stampedCount -= item.count()
	q.paid = nil
	item.Release()
}

// EachStamped shows the messages that wait for their time, in order.
func (q *Queue) EachStamped(visit func(lbts.Time, lbts.Rank, Item)) {
	q.eachMessage(func(t lbts.Time, rank lbts.Rank, item *Item) (more bool) {
		visit(t, rank, *item)
		return true
	})
}
