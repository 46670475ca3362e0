package bus

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// The subscription fence sees to it that a send is matched against every subscription that
// came before it, by way of any chain of messages. It holds up none of those messages.
//
//  1. Each federate counts the changes to its subscriptions, and sends the count behind each change (RecordChangesSent).
//  2. Whoever has heard of a count forwards it, ahead of its next record to each federate (RecordChangesHeard).
//     So the counts are a vector clock, of which only the changes travel.
//  3. If a federate hears of a change that has not reached it, the maker of the change is lagging.
//     The core has this federate's sends wait until the change has come or its maker has left.

// changes counts the changes to one federate's subscriptions.
type changes struct {
	// applied is how many this peer has applied, and heard is how many it knows to exist.
	applied, heard uint64
	// heardAt is the fence's version when heard last rose.
	heardAt uint64
}

// fence is what this federate has yet to forward, and yet to receive.
type fence struct {
	// version counts the times that any federate's heard has risen.
	version uint64
	// The urgent lane overtakes the data lane, so the counts are forwarded on each of them.
	data, urgent forwarded
	// lagging are the federates whose heard exceeds their applied.
	lagging members.Set
	// changedSinceUrgent says that this federate has made a change since its last urgent record.
	changedSinceUrgent bool
}

// forwarded is how much each federate was told on one lane.
type forwarded struct {
	// versions holds, by slot, the fence's version when the federate was last told.
	versions [members.Max]uint64
	// outdated are the federates that have something to be told.
	outdated members.Set
}

// resetFence is for a federate that has just joined. Each greeting will bring its sender's count.
func (o *Outbox) resetFence() {
	o.fence = fence{}
	for _, f := range o.roster.federates {
		f.changes = changes{}
	}
}

// forget ends the wait for a federate that has left.
func (o *Outbox) forget(f *Federate) { o.fence.lagging = o.fence.lagging.Without(f.Slot) }

// forgetLagging is for a restore, which replaces every federate's subscriptions.
func (o *Outbox) forgetLagging() {
	o.fence.lagging = members.Set{}
	for _, f := range o.roster.federates {
		f.changes.applied = f.changes.heard
	}
}

// Declare sends a record about this federate's subscriptions. If isChange is set, the fence counts it as a change.
func (o *Outbox) Declare(to members.Set, kind Record, isChange bool, write func(*wire.Buffer)) {
	if o.pending.to.Meets(to) {
		o.SendPending(to)
	}
	if isChange {
		self := o.roster.self
		self.changes.applied++
		o.hear(self, self.changes.applied)
		o.fence.changedSinceUrgent = true
	}

	o.splitCongested(to, func(to members.Set) {
		w := o.link.Begin(link.Data, to, byte(kind), usualRecord)
		write(w)
		o.End()
		if isChange {
			o.sendCount(to)
		}
	})
}

// sendCount says that all of this federate's changes so far precede this record.
func (o *Outbox) sendCount(to members.Set) {
	const size = 10
	w := o.link.Begin(link.Data, to, byte(RecordChangesSent), size)
	w.Uint(o.roster.self.changes.applied)
	o.End()
}

func (o *Outbox) onChangesSent(from *Federate, r *wire.Reader) {
	count := r.Uint()
	if r.OK() {
		from.changes.applied = count
		o.hear(from, count)
	}
}

// hear notes that a federate has made count changes.
func (o *Outbox) hear(f *Federate, count uint64) {
	if count > f.changes.heard {
		o.fence.version++
		f.changes.heard = count
		f.changes.heardAt = o.fence.version
		toTell := o.roster.others.Without(f.Slot)
		o.fence.data.outdated = o.fence.data.outdated.Union(toTell)
		o.fence.urgent.outdated = o.fence.urgent.outdated.Union(toTell)
	}

	if f.changes.heard > f.changes.applied {
		o.fence.lagging = o.fence.lagging.With(f.Slot)
	} else {
		o.fence.lagging = o.fence.lagging.Without(f.Slot)
	}
}

// forwardCounts tells some federates of the changes that this one has heard of, ahead of a record of the given size on a lane.
func (o *Outbox) forwardCounts(lane link.Lane, to members.Set, size int) {
	told := &o.fence.data
	if lane == link.Urgent {
		told = &o.fence.urgent
	}
	outdated := told.outdated.Common(to)
	if outdated.Empty() {
		return
	}
	since := o.fence.version
	for slot := range outdated.All() {
		since = min(since, told.versions[slot])
	}

	if lane == link.BestEffort {
		if !o.link.Congested(to).Empty() {
			// A reliable record would make the stream wait. So each message carries the counts itself, and nobody counts as told.
			o.sendHeard(link.BestEffort, to, since, size)
			return
		}
		lane = link.Data
	}
	o.sendHeard(lane, to, since, 0)
	for slot := range to.All() {
		told.versions[slot] = o.fence.version
	}
	told.outdated = told.outdated.Minus(to)
}

// sendHeard sends the counts that have risen since a version, in a batch that has room for spare more bytes.
func (o *Outbox) sendHeard(lane link.Lane, to members.Set, since uint64, spare int) {
	const usualCount = 6
	size := usualCount*len(o.roster.federates) + spare
	w := o.link.Begin(lane, to, byte(RecordChangesHeard), size)
	for _, f := range o.roster.federates {
		if f.changes.heardAt > since {
			w.Byte(byte(f.Slot))
			w.Uint(f.Since)
			w.Uint(f.changes.heard)
		}
	}
	o.End()
}

func (o *Outbox) onChangesHeard(_ *Federate, r *wire.Reader) {
	for r.More() {
		slot := members.Slot(r.Byte())
		since := r.Uint()
		count := r.Uint()

		f := o.roster.At(slot)
		stillThere := f != nil && f.Since == since // The slot may have a new federate by now.
		if r.OK() && stillThere && f != o.roster.self {
			o.hear(f, count)
		}
	}
}

// Lagging returns the federates that are known to have made a change which has not come yet.
func (o *Outbox) Lagging() members.Set { return o.fence.lagging }

// CatchUp returns a function that reports whether the changes which are known to exist now have come.
// Later ones do not count, so that a federate which keeps changing cannot starve a send.
func (o *Outbox) CatchUp() (done func() bool) {
	type change struct {
		maker *Federate
		count uint64
	}
	var awaited []change
	for slot := range o.fence.lagging.All() {
		f := o.roster.At(slot)
		awaited = append(awaited, change{maker: f, count: f.changes.heard})
	}

	return func() bool {
		for _, c := range awaited {
			if !c.maker.Left && c.maker.changes.applied < c.count {
				return false
			}
		}
		return true
	}
}

func (o *Outbox) addFenceWaits(s *hla.Status) {
	for slot := range o.fence.lagging.All() {
		s.Waits = append(s.Waits, o.roster.At(slot).Wait(hla.WaitSubscription, ""))
	}
}
