package bus

import (
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// usualRecord is the size that is allowed for a small record.
const usualRecord = 100

// Outbox sends this federate's records. Ahead of each it sends whatever the receivers must have first:
// state that was held back for them (pending.go), and news of subscriptions (fence.go).
//
// Records gather in the link's batches, and the core decides when those leave.
type Outbox struct {
	link   *link.Link
	roster *Roster

	flushRequested bool
	flushDelayed   bool
	pending        pending
	fence          fence
}

func newOutbox(l *link.Link, roster *Roster, registry *Registry) *Outbox {
	o := &Outbox{link: l, roster: roster}
	registry.Add(Hooks{Status: o.addFenceWaits})
	registry.OnRecord(RecordChangesSent, o.onChangesSent)
	registry.OnRecord(RecordChangesHeard, o.onChangesHeard)
	return o
}

// Begin starts a record of about size bytes. Write it to the buffer, and then call End.
func (o *Outbox) Begin(lane link.Lane, to members.Set, kind Record, size int) *wire.Buffer {
	if o.pending.to.Meets(to) && lane != link.BestEffort {
		o.SendPending(to)
	}
	if lane == link.Urgent && o.fence.changedSinceUrgent {
		// If this record overtook the change, the receiver's sends would wait for all that is queued before the change.
		o.fence.changedSinceUrgent = false
		o.link.KeepUrgentBehind()
	}
	if lane == link.Urgent || o.fence.data.outdated.Meets(to) {
		o.forwardCounts(lane, to, size)
	}
	return o.link.Begin(lane, to, byte(kind), size)
}

// BeginControl is Begin for the control lane, whose records keep no order with the others.
func (o *Outbox) BeginControl(to members.Set, kind Record, size int) *wire.Buffer {
	return o.link.Begin(link.Control, to, byte(kind), size)
}

// End finishes the record that was begun.
func (o *Outbox) End() { o.link.End() }

// Send sends a small record on the data lane. It does nothing if to is empty.
func (o *Outbox) Send(to members.Set, kind Record, write func(*wire.Buffer)) {
	if to.Empty() {
		return
	}
	w := o.Begin(link.Data, to, kind, usualRecord)
	write(w)
	o.End()
}

// SendEncoded is Send for a record whose body is written already, and may be large.
func (o *Outbox) SendEncoded(to members.Set, kind Record, body []byte) {
	if to.Empty() {
		return
	}
	w := o.Begin(link.Data, to, kind, len(body))
	w.Raw(body)
	o.End()
}

// precedeEntry sends what must arrive before an entry takes effect. Every federate hears of an entry, and may act on it.
func (o *Outbox) precedeEntry() {
	o.SendPending(o.roster.others)
	if o.roster.self == nil {
		return
	}
	outdated := o.fence.data.outdated.Common(o.roster.others)
	o.splitCongested(outdated, func(to members.Set) { o.forwardCounts(link.Data, to, 0) })
}

// splitCongested calls send for each congested federate alone, and for the rest together.
// A stopped federate then holds up no other by sharing a message with it.
func (o *Outbox) splitCongested(to members.Set, send func(members.Set)) {
	congested := o.link.Congested(to)
	for slot := range congested.All() {
		send(members.Of(slot))
	}
	rest := to.Minus(congested)
	if !rest.Empty() {
		send(rest)
	}
}

// RequestFlush asks that what was written leave as soon as the present call, or run of datagrams, ends.
func (o *Outbox) RequestFlush() { o.flushRequested = true }

// FlushRequested reports whether there is such a request.
func (o *Outbox) FlushRequested() bool { return o.flushRequested }

// TakeFlushRequest is FlushRequested for the caller that will flush. It clears the request.
func (o *Outbox) TakeFlushRequest() bool {
	requested := o.flushRequested
	o.flushRequested = false
	return requested
}

// DelayFlush says whether what the present service call has written may wait for more to gather, even if it is the first
// after a quiet spell. That suits a timestamped message, which is of no use before the next bound. RequestFlush overrides it.
func (o *Outbox) DelayFlush(delay bool) { o.flushDelayed = delay }

// TakeFlushDelay returns what DelayFlush has said during the service call that is ending, and clears it.
func (o *Outbox) TakeFlushDelay() bool {
	delayed := o.flushDelayed
	o.flushDelayed = false
	return delayed
}
