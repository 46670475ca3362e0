package bus

import (
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// The subscription fence sees to it that a send is matched against every subscription that
// came before it, by way of any chain of messages, without holding up those messages.
//
// Each federate counts the changes to its subscriptions, and sends the count behind each change.
// Whoever has heard of a count passes it on, ahead of its next record to each federate. So the counts
// are a vector clock, of which only the changes travel. A federate that has heard of a
// change which it has not had makes its sends wait for that change.

// Changes counts the changes to one federate's subscriptions.
type Changes struct {
	// Had is how many this peer has applied, and Heard how many it knows to exist.
	Had, Heard uint64
	// heardAt is the fence's version when Heard last rose.
	heardAt uint64
}

// fence is what this federate has yet to pass on.
type fence struct {
	// version counts the rises of any federate's Heard.
	version uint64
	// The urgent lane overtakes the data lane, so it is told separately.
	data, urgent informed
	// lagging are the federates that have made a change which has not come.
	lagging members.Set
	// declared says that this federate has made a change since its last urgent record.
	declared bool
}

// informed is how much each federate was told on one lane.
type informed struct {
	versions [members.Max]uint64
	outdated members.Set
}

// startFence is for a federate that has just joined. Each greeting brings its sender's count.
func (b *Bus) startFence() {
	b.OnRecord(RecordChangesSent, b.onChangesSent)
	b.OnRecord(RecordChangesHeard, b.onChangesHeard)
	b.fence = fence{}
	for _, f := range b.Federates {
		f.Changes = Changes{}
	}
}

// forgetLagging is for a restore, which replaces every federate's subscriptions.
func (b *Bus) forgetLagging() {
	b.fence.lagging = members.Set{}
	for _, f := range b.Federates {
		f.Changes.Had = f.Changes.Heard
	}
}

// Declare sends a record about this federate's subscriptions. If fence is set, it counts as a change.
func (b *Bus) Declare(to members.Set, kind Record, fence bool, write func(*wire.Buffer)) {
	if b.pending.to.Meets(to) {
		b.SendPending(to)
	}
	if fence {
		b.Self.Changes.Had++
		b.hear(b.Self, b.Self.Changes.Had)
		b.fence.declared = true
	}
	b.splitCongested(to, func(to members.Set) {
		write(b.Link.Begin(link.Data, to, byte(kind), usualRecord))
		b.End()
		if fence {
			b.sendCount(to)
		}
	})
}

// splitCongested calls send for each congested federate alone, and for the rest
// together. A stopped federate then holds up no other by sharing a message with it.
func (b *Bus) splitCongested(to members.Set, send func(members.Set)) {
	congested := b.Link.Congested(to)
	for slot := range congested.All() {
		send(members.Of(slot))
	}
	if rest := to.Minus(congested); !rest.Empty() {
		send(rest)
	}
}

// sendCount says that all changes so far precede this record.
func (b *Bus) sendCount(to members.Set) {
	const size = 10
	b.Link.Begin(link.Data, to, byte(RecordChangesSent), size).Uint(b.Self.Changes.Had)
	b.End()
}

func (b *Bus) onChangesSent(from *Federate, r *wire.Reader) {
	count := r.Uint()
	if r.OK() {
		from.Changes.Had = count
		b.hear(from, count)
	}
}

// hear notes that a federate has made count changes.
func (b *Bus) hear(f *Federate, count uint64) {
	if count > f.Changes.Heard {
		b.fence.version++
		f.Changes.Heard = count
		f.Changes.heardAt = b.fence.version
		others := b.Others.Without(f.Slot)
		b.fence.data.outdated = b.fence.data.outdated.Union(others)
		b.fence.urgent.outdated = b.fence.urgent.outdated.Union(others)
	}
	b.fence.lagging = b.fence.lagging.Without(f.Slot)
	if f.Changes.Heard > f.Changes.Had {
		b.fence.lagging = b.fence.lagging.With(f.Slot)
	}
}

// passOn tells to of the changes that this federate has heard of, ahead of a record of the given size on a lane.
func (b *Bus) passOn(lane link.Lane, to members.Set, size int) {
	told := &b.fence.data
	if lane == link.Urgent {
		told = &b.fence.urgent
	}
	outdated := told.outdated.Common(to)
	if outdated.Empty() {
		return
	}
	since := b.fence.version
	for slot := range outdated.All() {
		since = min(since, told.versions[slot])
	}
	if lane == link.BestEffort && !b.Link.Congested(to).Empty() {
		// A reliable record would make the stream wait, so each message carries the counts itself.
		b.sendHeard(link.BestEffort, to, since, size)
		return
	}
	b.sendHeard(min(lane, link.Data), to, since, 0)
	for slot := range to.All() {
		told.versions[slot] = b.fence.version
	}
	told.outdated = told.outdated.Minus(to)
}

// sendHeard sends the counts that have risen since a version, in a batch that has room for more bytes.
func (b *Bus) sendHeard(lane link.Lane, to members.Set, since uint64, more int) {
	const usualCount = 6
	w := b.Link.Begin(lane, to, byte(RecordChangesHeard), usualCount*len(b.Federates)+more)
	for _, f := range b.Federates {
		if f.Changes.heardAt > since {
			w.Byte(byte(f.Slot))
			w.Uint(f.Since)
			w.Uint(f.Changes.Heard)
		}
	}
	b.End()
}

func (b *Bus) onChangesHeard(_ *Federate, r *wire.Reader) {
	for r.More() {
		slot := members.Slot(r.Byte())
		since := r.Uint()
		count := r.Uint()
		// The slot may have a new federate by now.
		f := b.bySlot[slot]
		if r.OK() && f != nil && f != b.Self && f.Since == since {
			b.hear(f, count)
		}
	}
}

// Lagging returns the federates that are known to have changed their subscriptions in a way that has not come yet.
func (b *Bus) Lagging() members.Set { return b.fence.lagging }

// CatchUp returns a function that reports whether the changes which are known to exist now have come.
// Later ones do not count, so that a federate which keeps changing cannot starve a send.
func (b *Bus) CatchUp() (done func() bool) {
	type change struct {
		of    *Federate
		count uint64
	}
	var awaited []change
	for slot := range b.fence.lagging.All() {
		f := b.bySlot[slot]
		awaited = append(awaited, change{f, f.Changes.Heard})
	}
	return func() bool {
		for _, c := range awaited {
			if !c.of.Left && c.of.Changes.Had < c.count {
				return false
			}
		}
		return true
	}
}
