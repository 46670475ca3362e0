package link

import "github.com/meshrti/meshrti/peer/internal/base/members"

// This file orders messages across lanes and receivers.
//
// An urgent message may overtake the data lane, but nothing on the data lane overtakes an urgent message.
// The sender keeps a data message queued while an earlier urgent one for its receivers is. The data
// message also names that urgent one, and a receiver leaves it unread until it has had that.

// Mark stands for the reliable messages that were written before some moment.
type Mark struct{ urgent, data uint64 }

// Mark sends what was written on the data and urgent lanes, and asks for prompt acknowledgement.
func (l *Link) Mark() Mark { return Mark{l.hurry(Urgent), l.hurry(Data)} }

// Acknowledged reports whether every receiver has all that mark stands for.
func (l *Link) Acknowledged(mark Mark) bool {
	return l.lanes[Urgent].done() >= mark.urgent && l.lanes[Data].done() >= mark.data
}

// Lacking returns those of among that have yet to acknowledge a message of the data lane that mark stands for.
func (l *Link) Lacking(mark Mark, among members.Set) members.Set {
	queued := l.lanes[Data].queuedFor(mark.data, among)
	return queued.Union(l.unacknowledged(mark.data, among))
}

// unacknowledged returns those of among that have yet to acknowledge a data message, up to last, that was sent.
func (l *Link) unacknowledged(last uint64, among members.Set) (owing members.Set) {
	for slot := range among.Common(l.present).All() {
		unacked := &l.peers[slot].out[Data].unacked
		if unacked.Len() > 0 && unacked.At(0).message.number <= last {
			owing = owing.With(slot)
		}
	}
	return owing
}

// queuedFor returns those of among for whom a message, up to last, has not left in full.
func (o *outbound) queuedFor(last uint64, among members.Set) (receivers members.Set) {
	among = among.Common(o.blocked)
	for _, m := range o.queue {
		if m.number > last || receivers == among {
			break
		}
		receivers = receivers.Union(m.to.Common(among))
	}
	return receivers
}

// barrier holds the data messages for some members until others have acknowledged those up to last.
type barrier struct {
	last          uint64
	held, awaited members.Set
}

// Barrier holds back later data messages for held until awaited have acknowledged all earlier ones.
func (l *Link) Barrier(held, awaited members.Set) {
	b := &l.barrier
	// A burst of microservice calls repeats one barrier, and must not search the queue each time.
	repeated := b.held == held && b.awaited == awaited
	if !repeated && l.Lacking(Mark{data: b.last}, b.awaited).Empty() {
		*b = barrier{}
	}
	b.last = l.hurry(Data)
	b.held = b.held.Union(held)
	b.awaited = b.awaited.Union(awaited)
}

// KeepUrgentBehind has later urgent messages leave after what is on the data lane for their receivers now.
func (l *Link) KeepUrgentBehind() {
	l.flushLane(Data)
	l.urgentBehind = l.lanes[Data].count
}

// Congested returns those of to whose window may not take another batch of the data lane.
// A message that names one of them may stay queued, and would then hold up its other receivers too.
func (l *Link) Congested(to members.Set) members.Set {
	congested := l.lanes[Data].blocked.Common(to)
	for slot := range to.Common(l.present).All() {
		p := l.peers[slot]
		if l.windowOf(p)-p.out[Data].inFlight < batchSize+burstCost {
			congested = congested.With(slot)
		}
	}
	return congested
}

// precedence is what a message must stay behind.
type precedence struct {
	// after is a message of the data lane. An urgent message waits until that one has left,
	// and a data message until awaited have acknowledged it.
	after   uint64
	awaited members.Set
	// followers are the receivers of a data message that must first have the urgent one that it names.
	followers members.Set
}

// lastUrgent finds the latest urgent message that some of to may not have yet. It returns its
// number, those of to that it was for, and those of to that may lack an earlier one.
func (l *Link) lastUrgent(to members.Set) (number uint64, followers, others members.Set) {
	done := l.lanes[Urgent].done()
	for slot := range to.All() {
		switch last := l.peers[slot].urgentSent; {
		case last <= done:
		case last > number:
			others = others.Union(followers)
			number, followers = last, members.Of(slot)
		case last == number:
			followers = followers.With(slot)
		default:
			others = others.With(slot)
		}
	}
	return number, followers, others
}

// orderUrgent gives a new urgent message its place.
func (l *Link) orderUrgent(m *message) {
	m.urgent = m.number
	m.followers = m.to
	m.after = l.urgentBehind
	for slot := range m.to.All() {
		l.peers[slot].urgentSent = m.number
	}
}

// orderData gives a new message of the data lane its place.
func (l *Link) orderData(m *message) {
	if m.to.Meets(l.barrier.held) {
		m.after = l.barrier.last
		m.awaited = l.barrier.awaited
	}
	if l.lanes[Urgent].live.Len() > 0 {
		m.urgent, m.followers, _ = l.lastUrgent(m.to)
	}
}

// mayLeave reports whether what m must stay behind is out of its way.
// For the lane of m, blocked holds the receivers of the messages that are queued before m.
func (l *Link) mayLeave(lane Lane, m *message) bool {
	data := &l.lanes[Data]
	if lane == Urgent {
		return data.queuedFor(m.after, m.to).Empty()
	}
	if !l.lanes[Urgent].queuedFor(m.urgent, m.to).Empty() {
		return false
	}
	if m.after <= data.done() {
		return true
	}
	return !data.blocked.Meets(m.awaited) && l.unacknowledged(m.after, m.awaited).Empty()
}

// overtook reports whether a fragment starts a data message that came before the urgent one that it names.
func (p *remote) overtook(lane Lane, f *fragment) bool {
	return f.message.urgent > p.urgentTaken && lane != Urgent
}

// noteUrgent records that an urgent message was delivered, and takes the data that waited for it.
func (l *Link) noteUrgent(p *remote, number uint64) {
	p.urgentTaken = number
	l.takeEarly(p, Data)
}
