package link

import "github.com/meshrti/meshrti/peer/internal/base/members"

// An urgent message may overtake the data lane, but nothing on the data lane overtakes an urgent message.
// The sender keeps a data message queued while an earlier urgent message for its receivers is queued. The data
// message also names that urgent message, and a receiver buffers it until it has delivered the urgent one.

// precedence is what a message must stay behind.
type precedence struct {
	// after is the number of a message of the data lane, or 0. An urgent message waits until that one
	// has left. A data message waits until the members in awaited have acknowledged it.
	after   uint64
	awaited members.Set
	// followers are the receivers of a data message that must first have the urgent message that it names.
	followers members.Set
}

// KeepUrgentBehind has later urgent messages leave after what is on the data lane for their receivers now.
func (l *Link) KeepUrgentBehind() {
	l.flushLane(Data)
	l.urgentBehind = l.lanes[Data].lastMessage
}

// hasUrgentPending reports whether an urgent message is queued or in flight.
func (l *Link) hasUrgentPending() bool { return l.lanes[Urgent].live.Len() > 0 }

// lastUrgent finds the latest urgent message that some of to may not have yet. It returns its
// number, those of to that it was for, and those of to that may lack an earlier one instead.
func (l *Link) lastUrgent(to members.Set) (number uint64, followers, others members.Set) {
	done := l.lanes[Urgent].doneThrough()
	for slot := range to.All() {
		last := l.peers[slot].urgentSent
		switch {
		case last <= done:
			// This receiver has all its urgent messages.
		case last > number:
			others = others.Union(followers)
			number = last
			followers = members.Of(slot)
		case last == number:
			followers = followers.With(slot)
		default:
			others = others.With(slot)
		}
	}
	return number, followers, others
}

// orderUrgent sets the precedence of a new urgent message.
func (l *Link) orderUrgent(m *message) {
	m.urgent = m.number
	m.followers = m.to
	m.after = l.urgentBehind
	for slot := range m.to.All() {
		l.peers[slot].urgentSent = m.number
	}
}

// orderData sets the precedence of a new message of the data lane.
func (l *Link) orderData(m *message) {
	if m.to.Meets(l.barrier.held) {
		m.after = l.barrier.last
		m.awaited = l.barrier.awaited
	}
	if l.hasUrgentPending() {
		m.urgent, m.followers, _ = l.lastUrgent(m.to)
	}
}

// mayLeave reports whether the precedence of m lets it be sent now.
// On the lane of m, blocked holds the receivers of the messages that are queued before m.
func (l *Link) mayLeave(lane Lane, m *message) bool {
	data := &l.lanes[Data]
	if lane == Urgent {
		return data.queuedFor(m.after, m.to).Empty()
	}
	if !l.lanes[Urgent].queuedFor(m.urgent, m.to).Empty() {
		return false
	}
	if m.after <= data.doneThrough() {
		return true
	}
	return !data.blocked.Meets(m.awaited) && l.unacknowledged(m.after, m.awaited).Empty()
}

// awaitsUrgent reports whether a fragment starts a data message that has come before the urgent message that it names.
func (p *remote) awaitsUrgent(lane Lane, f *fragment) bool {
	return f.message.urgent > p.urgentTaken && lane != Urgent
}

// noteUrgent records that an urgent message was delivered, and takes the data that waited for it.
func (l *Link) noteUrgent(p *remote, number uint64) {
	p.urgentTaken = number
	l.takeBuffered(p, Data)
}
