package bus

import (
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Some records only give the latest state of a thing, such as a region. They are not queued for a congested
// federate: the thing is noted once, and its state is sent when there is room. Any other reliable record
// for that federate, and any entry, sends them first. So they keep their order with all else.

// pending is what has yet to be written.
type pending struct {
	// to holds the federates that a record must not be begun for before SendPending.
	to members.Set
	// held are those for which a Latest holds something.
	held    members.Set
	senders []func(members.Slot)
	// work is what Defer was given.
	work func()
}

// Latest holds the keys whose state congested federates are owed.
type Latest[K comparable] struct {
	bus    *Bus
	send   func(to members.Set, key K)
	bySlot map[members.Slot]*owed[K]
}

type owed[K comparable] struct {
	federate *Federate
	keys     []K
	has      map[K]bool
}

// NewLatest returns a Latest that uses send to write the state of a key.
func NewLatest[K comparable](outbox *Outbox, send func(to members.Set, key K)) *Latest[K] {
	b := outbox.b
	l := &Latest[K]{b, send, map[members.Slot]*owed[K]{}}
	b.pending.senders = append(b.pending.senders, l.sendTo)
	return l
}

// Add notes that congested federates are owed the state of a key.
func (l *Latest[K]) Add(congested members.Set, key K) {
	b := l.bus
	for slot := range congested.All() {
		o := l.bySlot[slot]
		if o == nil || o.federate.Left {
			o = &owed[K]{federate: b.At(slot), has: map[K]bool{}}
			l.bySlot[slot] = o
		}
		if !o.has[key] {
			o.has[key] = true
			o.keys = append(o.keys, key)
		}
	}
	b.pending.held = b.pending.held.Union(congested)
	b.pending.to = b.pending.to.Union(congested)
}

func (l *Latest[K]) sendTo(slot members.Slot) {
	o := l.bySlot[slot]
	delete(l.bySlot, slot)
	if o == nil || o.federate.Left || l.bus.Self == nil {
		return
	}
	for _, key := range o.keys {
		l.send(members.Of(slot), key)
	}
}

// Defer has work run before the next reliable record or entry. It replaces what it was given before, and nil cancels that.
func (b *Bus) Defer(work func()) {
	b.pending.work = work
	b.pending.to = b.pending.held
	if work != nil {
		b.pending.to = b.pending.to.Union(b.Others)
	}
}

// SendPending writes all that is pending for some federates.
func (b *Bus) SendPending(to members.Set) {
	work := b.pending.work
	b.Defer(nil)
	if work != nil && b.Self != nil {
		work()
	}
	b.sendHeld(to)
}

// SendUncongested writes what is held for the federates that have room again.
func (b *Bus) SendUncongested() {
	if held := b.pending.held; !held.Empty() {
		b.sendHeld(held.Minus(b.Link.Congested(held)))
	}
}

func (b *Bus) sendHeld(to members.Set) {
	to = to.Common(b.pending.held)
	if to.Empty() {
		return
	}
	// Deferred work could hold more for them, so it waits until they have been told.
	work := b.pending.work
	b.pending.held = b.pending.held.Minus(to)
	b.Defer(nil)
	for slot := range to.All() {
		for _, send := range b.pending.senders {
			send(slot)
		}
		if b.Self != nil && b.Others.Has(slot) {
			b.sendCount(members.Of(slot))
		}
	}
	b.Defer(work)
}

// Mark is the link's, and stands for what is pending too.
func (b *Bus) Mark() link.Mark {
	b.SendPending(b.Others)
	return b.Link.Mark()
}
