// Package delivery holds a federate's callbacks until they may run.
package delivery

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Handler turns an Item into a callback. Callbacks never overlap, so it may keep one's arguments in itself.
type Handler interface {
	// Prepare runs under the lock when the item's turn has come, and reports whether to Invoke.
	Prepare(*Item) bool
	// Invoke runs outside the lock.
	Invoke(*hla.Callbacks)
}

// Item is one waiting callback. Those of a message hold its record.
type Item struct {
	Handler Handler
	Block   *wire.Block
	Record  []byte
	From    hla.FederateHandle
	// Kind is the record's.
	Kind byte
	// InOrder says that it is received in timestamp order.
	InOrder bool
	// merges says that Merge added it.
	merges bool
	// Run, if not 0, makes this so many callbacks of one handler. Record then holds all their messages, as they came in Block.
	Run int32
	// Size is the memory that it keeps in use. The queue adds that of the record.
	Size int32
}

func (i *Item) count() int { return max(int(i.Run), 1) }

// Release lets go of the item's record.
func (i *Item) Release() {
	if i.Block != nil {
		i.Block.Release()
	}
}

// Notice is a callback whose arguments are fixed.
type Notice func(*hla.Callbacks)

// Prepare implements Handler.
func (Notice) Prepare(*Item) bool { return true }

// Invoke implements Handler.
func (n Notice) Invoke(c *hla.Callbacks) { n(c) }

// Deferred is a callback that changes state when its turn comes. Turn may return nil.
type Deferred struct {
	Turn   func() Notice
	notice Notice
}

// Prepare implements Handler.
func (d *Deferred) Prepare(*Item) bool {
	d.notice = d.Turn()
	return d.notice != nil
}

// Invoke implements Handler.
func (d *Deferred) Invoke(c *hla.Callbacks) { d.notice(c) }

// Queue is all waiting callbacks. The zero value is empty.
type Queue struct {
	// Lease guards the views of the running callback.
	Lease hla.Lease
	// Limit is how many Bytes make it full.
	Limit int
	// Unpaced counts the bytes ever added by callbacks whose cause did not wait for room, as a send does.
	Unpaced int
	// Implied counts the callbacks that waiting items will turn into. They take no memory yet, but will take time.
	Implied int

	ready     line
	postponed postponed
	// held are the receive-order messages of a constrained federate that is not advancing.
	held         line
	holding      bool
	stamped      lbts.Queue[Item]
	stampedBytes int
	pinning      pinning
	// lastStamp is the time of the latest timestamped message.
	lastStamp lbts.Time
	// paid is the block whose memory the latest message was charged for.
	paid   *wire.Block
	merged merged
	// While the queue is suspended, only the interjected callbacks may run.
	suspended   bool
	interjected line
}

// Ready returns how many callbacks may run now.
func (q *Queue) Ready() int {
	if q.suspended {
		return q.interjected.length
	}
	return q.ready.length + q.interjected.length
}

// Bytes returns about how much memory the queue holds.
func (q *Queue) Bytes() int {
	return q.ready.bytes + q.postponed.bytes + q.held.bytes + q.stampedBytes + q.interjected.bytes
}

// Held returns how many receive-order messages, and how many timestamped ones, may not run yet.
func (q *Queue) Held() (receiveOrder, stamped int) { return q.held.length, q.stamped.Len() }

// InLine returns how many callbacks wait for their turn, and not for their time.
func (q *Queue) InLine() int { return q.ready.length + q.held.length }

// Notify adds a callback that is no message.
func (q *Queue) Notify(h Handler) { q.Post(Item{Handler: h}) }

// Post is Notify for a callback that has a Size of its own, or a record that no block holds.
func (q *Queue) Post(item Item) {
	q.charge(&item)
	q.tail().push(&item)
}

// NotifyOfObject adds a callback of which each object can have only one waiting, so that no sender need wait on its account.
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

// AddStamped adds a message that waits for its time.
func (q *Queue) AddStamped(t lbts.Time, sender lbts.Sender, item Item) {
	q.chargeStamped(t, &item)
	q.stampedBytes += item.cost()
	q.stamped.Push(t, sender, item)
	q.notePinned(item.Block)
}

// Hold says whether receive-order messages must wait.
func (q *Queue) Hold(hold bool) {
	q.holding = hold
	if !hold {
		q.held.moveTo(q.tail())
	}
}

// Next returns lbts.At the earliest timestamped message, or lbts.Never.
// It drops those before it that the federate does not want.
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

func (q *Queue) discard(item *Item) {
	q.stampedBytes -= item.cost()
	q.paid = nil
	item.Release()
}

// Release makes ready the timestamped messages that limit leaves behind. It returns the bound after the last.
func (q *Queue) Release(limit lbts.Bound, inOrder bool) lbts.Bound {
	return q.stamped.Release(limit, func(items []Item) {
		for i := range items {
			items[i].InOrder = items[i].InOrder && inOrder
			q.stampedBytes -= items[i].cost()
			q.tail().push(&items[i])
		}
	})
}

// Retract drops the timestamped messages that have a serial number, and reports whether there was one.
func (q *Queue) Retract(t lbts.Time, sender lbts.Sender, serial uint64, serialOf func(*Item) uint64) bool {
	removed := q.stamped.Remove(t, sender, serial, serialOf)
	for i := range removed {
		q.discard(&removed[i])
	}
	return len(removed) > 0
}

// Take moves the next ready callback to item. Release it when the callback has returned.
func (q *Queue) Take(item *Item) {
	from := &q.ready
	if q.interjected.length > 0 {
		from = &q.interjected
	}
	from.take(item)
	q.paid = nil
	if item.merges {
		q.repeat()
	}
}

// EachHeld shows the receive-order messages that may not run yet, in order.
func (q *Queue) EachHeld(visit func(*Item)) { q.held.each(visit) }

// EachStamped shows the messages that wait for their time, in order.
func (q *Queue) EachStamped(visit func(lbts.Time, lbts.Sender, Item)) {
	q.stamped.Each(func(t lbts.Time, sender lbts.Sender, item *Item) bool {
		visit(t, sender, *item)
		return true
	})
}

// Earliest returns lbts.At the first timestamped message that limit leaves behind and that matches, or lbts.Never.
func (q *Queue) Earliest(limit lbts.Bound, match func(*Item) bool) lbts.Bound {
	earliest := lbts.Never
	q.stamped.Each(func(t lbts.Time, _ lbts.Sender, item *Item) bool {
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

// Clear drops every callback.
func (q *Queue) Clear() {
	q.suspended = false
	q.interjected = line{}
	q.ClearSuspended()
}
