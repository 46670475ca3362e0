package bus

import "github.com/meshrti/meshrti/peer/internal/base/members"

// A record is pending if a part has put off writing it. There are two reasons for that:
//
//   - Some records only give the latest state of a thing, such as a region. They are not queued for a congested
//     federate. A Latest notes the thing once, and its state is sent when that federate has room.
//   - A part may Defer work that writes records, so that it does the work once for many changes.
//
// Any other reliable record for a federate, and any entry, first sends what is pending. So the order of records is kept.

// pending is what has yet to be written.
type pending struct {
	// to holds the federates for which something may be pending: those of held, and all others while there is work.
	to members.Set
	// held are the federates for which a Latest holds keys.
	held members.Set
	// holders are all the Latests.
	holders []holder
	// work is what Defer was given.
	work func()
}

// holder is a Latest with any type of key.
type holder interface {
	sendTo(members.Slot)
}

// Latest holds the keys of the things whose state congested federates are owed.
type Latest[K comparable] struct {
	outbox *Outbox
	send   func(to members.Set, key K)
	bySlot map[members.Slot]*owedKeys[K]
}

// owedKeys are those of one federate, in the order in which they were first added.
type owedKeys[K comparable] struct {
	federate *Federate
	keys     []K
	has      map[K]bool
}

// NewLatest returns a Latest that calls send to write the state of a key.
func NewLatest[K comparable](outbox *Outbox, send func(to members.Set, key K)) *Latest[K] {
	l := &Latest[K]{outbox: outbox, send: send, bySlot: map[members.Slot]*owedKeys[K]{}}
	outbox.pending.holders = append(outbox.pending.holders, l)
	return l
}

// Add notes that congested federates are owed the state of a key.
func (l *Latest[K]) Add(congested members.Set, key K) {
	for slot := range congested.All() {
		owed := l.bySlot[slot]
		if owed == nil || owed.federate.Left {
			owed = &owedKeys[K]{federate: l.outbox.roster.At(slot), has: map[K]bool{}}
			l.bySlot[slot] = owed
		}
		if !owed.has[key] {
			owed.has[key] = true
			owed.keys = append(owed.keys, key)
		}
	}

	p := &l.outbox.pending
	p.held = p.held.Union(congested)
	p.to = p.to.Union(congested)
}

func (l *Latest[K]) sendTo(slot members.Slot) {
	owed := l.bySlot[slot]
	delete(l.bySlot, slot)
	if owed == nil || owed.federate.Left || l.outbox.roster.self == nil {
		return
	}
	for _, key := range owed.keys {
		l.send(members.Of(slot), key)
	}
}

// Defer has work run before the next reliable record or entry. It replaces the work that it was given before, and nil cancels that.
func (o *Outbox) Defer(work func()) {
	o.pending.work = work
	o.pending.to = o.pending.held
	if work != nil {
		o.pending.to = o.pending.to.Union(o.roster.others)
	}
}

// SendPending does the deferred work, and writes what is held for some federates.
func (o *Outbox) SendPending(to members.Set) {
	work := o.pending.work
	o.Defer(nil)
	if work != nil && o.roster.self != nil {
		work()
	}
	o.sendHeld(to)
}

// SendUncongested writes what is held for the federates that have room again.
func (o *Outbox) SendUncongested() {
	held := o.pending.held
	if held.Empty() {
		return
	}
	congested := o.link.Congested(held)
	o.sendHeld(held.Minus(congested))
}

func (o *Outbox) sendHeld(to members.Set) {
	to = to.Common(o.pending.held)
	if to.Empty() {
		return
	}
	o.pending.held = o.pending.held.Minus(to)

	// The deferred work could hold more for these federates, so the records below must not set it off.
	work := o.pending.work
	o.Defer(nil)
	for slot := range to.All() {
		for _, latest := range o.pending.holders {
			latest.sendTo(slot)
		}
		if o.roster.self != nil && o.roster.others.Has(slot) {
			o.sendCount(members.Of(slot))
		}
	}
	o.Defer(work)
}
