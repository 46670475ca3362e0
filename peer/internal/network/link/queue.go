package link

import (
	"slices"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// message is a closed batch. It lives until every receiver has acknowledged all of it.
type message struct {
	messageHeader
	precedence
	block        *wire.Block
	to           members.Set
	isBestEffort bool
	// number counts the messages of a lane from 1.
	number uint64
	// offset is how many bytes of the message have been sent.
	offset int
	// references has one count while some of the message is unsent, and one for each unacknowledged burst of each receiver.
	references int
}

// sendLane is the sending side of a lane.
type sendLane struct {
	lastSeq     uint64
	lastMessage uint64

	// queue has the messages that have not left in full, oldest first.
	queue []*message
	// queuedBytes is what is unsent of them, plus burstCost for each.
	queuedBytes int
	// blocked are the receivers of the queued messages.
	blocked members.Set

	// live has every message from the oldest one that is not done.
	live wire.Ring[*message]
	// spare keeps messages for reuse.
	spare []*message
	// The messages up to wantAckThrough ask for acknowledgement, however small they are.
	wantAckThrough uint64
}

func (o *sendLane) newMessage() (m *message) {
	if last := len(o.spare) - 1; last >= 0 {
		m = o.spare[last]
		o.spare = o.spare[:last]
	} else {
		m = new(message)
	}
	o.lastMessage++
	*m = message{number: o.lastMessage, references: 1}
	*o.live.Push() = m
	return m
}

// release drops one reference to a message, which is done when it has none left.
func (o *sendLane) release(m *message) {
	const mostSpare = 1024
	m.references--
	if m.references > 0 {
		return
	}
	m.block.Release()
	m.block = nil

	for o.live.Len() > 0 {
		oldest := *o.live.At(0)
		if oldest.references > 0 {
			return
		}
		o.live.Drop()
		if len(o.spare) < mostSpare {
			o.spare = append(o.spare, oldest)
		}
	}
}

// doneThrough returns the number up to which all messages are done.
func (o *sendLane) doneThrough() uint64 { return o.lastMessage - uint64(o.live.Len()) }

// queuedFor returns those of among for whom a message with a number up to last is queued.
func (o *sendLane) queuedFor(last uint64, among members.Set) (receivers members.Set) {
	among = among.Common(o.blocked)
	for _, m := range o.queue {
		if m.number > last || receivers == among {
			break
		}
		receivers = receivers.Union(m.to.Common(among))
	}
	return receivers
}

// dropReceiver takes a member out of the queued messages, and releases those in flight on its chain.
func (o *sendLane) dropReceiver(slot members.Slot, chain *sendChain) {
	for _, m := range o.queue {
		m.to = m.to.Without(slot)
	}
	for chain.unacked.Len() > 0 {
		o.release(chain.unacked.At(0).message)
		chain.unacked.Drop()
	}
}

// enqueue sends a new message, and queues it if it cannot leave in full.
func (l *Link) enqueue(lane Lane, m *message) {
	out := &l.lanes[lane]
	out.queuedBytes += m.size + burstCost
	sent := l.transmit(lane, m)
	if !sent {
		out.queue = append(out.queue, m)
		out.blocked = out.blocked.Union(m.to)
	}
}

// coalesce adds a small batch of the control lane to the queued message that it would wait behind, and reports whether it could.
// That lane is flushed after each service call, so a run of calls would otherwise queue a datagram for each.
func (l *Link) coalesce(b *batch) bool {
	out := &l.lanes[Control]
	size := len(b.block.B)
	if !b.to.Meets(out.blocked) || size > largestCopiedBatch {
		return false
	}
	// The ledger writes to each member in turn, so the search need not go further back than one message for each.
	m := out.lastQueued(b.to, l.present.Len())
	if m == nil {
		return false
	}

	sameHeader := m.to == b.to && m.position == l.position
	mayGrow := m.offset == 0 && m.flags&flagCompressed == 0 && !m.block.Shared()
	if !sameHeader || !mayGrow || m.size+size > batchSize {
		return false
	}
	m.block.Raw(b.block.B)
	m.size += size
	out.queuedBytes += size
	b.block.Release()
	return true
}

// lastQueued returns the last message for any of to among the last count of the queue, or nil.
func (o *sendLane) lastQueued(to members.Set, count int) *message {
	recent := o.queue[max(len(o.queue)-count, 0):]
	for _, m := range slices.Backward(recent) {
		if m.to.Meets(to) {
			return m
		}
	}
	return nil
}

// resume sends the queued messages that may leave now.
func (l *Link) resume(lane Lane) {
	for {
		someLeft := l.resumeLane(lane)
		if !someLeft || lane == Control {
			return
		}
		// Urgent and data messages may wait for each other, so progress on one lane can free the other.
		if lane == Urgent {
			lane = Data
		} else {
			lane = Urgent
		}
	}
}

// resumeLane goes through the queue of one lane, and reports whether a message has left it.
func (l *Link) resumeLane(lane Lane) (someLeft bool) {
	out := &l.lanes[lane]
	allReceivers := out.blocked
	out.blocked = members.Set{}

	// The messages that stay are collected at the front of the queue.
	kept := 0
	visited := 0
	for _, m := range out.queue {
		visited++
		sent := l.transmit(lane, m)
		if sent {
			continue
		}
		out.queue[kept] = m
		kept++
		out.blocked = out.blocked.Union(m.to)
		if out.blocked == allReceivers {
			break // The rest must all wait too, and may be many.
		}
	}

	gone := visited - kept
	if visited == len(out.queue) {
		clear(out.queue[kept:])
		out.queue = out.queue[:kept]
	} else {
		// It is cheaper to move the few that were kept up to the rest than to move the rest down.
		copy(out.queue[gone:], out.queue[:kept])
		clear(out.queue[:gone])
		out.queue = out.queue[gone:]
	}
	return gone > 0
}

// transmit sends as much of m as it may, and reports whether that was all. The lane's field blocked must hold
// the receivers of the messages that are queued before m, since m waits behind those that share a receiver with it.
func (l *Link) transmit(lane Lane, m *message) (sent bool) {
	out := &l.lanes[lane]
	if m.to.Meets(out.blocked) {
		return false
	}
	hasPrecedence := m.after != 0 || m.urgent != 0
	if hasPrecedence && !l.mayLeave(lane, m) {
		return false
	}

	if m.size-m.offset >= wire.SmallestBulk && l.mayUseHelper(m) {
		l.startBulk()
		defer l.endBulk()
	}
	for m.offset < m.size && !m.to.Empty() {
		room := host.MaxBundle
		if !m.isBestEffort {
			room = l.roomInWindows(lane, m.to)
			if room < min(m.size-m.offset, smallestBurst) {
				return false
			}
		}
		if l.canLend(m) {
			l.lend(lane, m)
		} else {
			l.sendBurst(lane, m, room)
		}
	}

	// Some of the message is still unsent here if all its receivers were removed.
	out.queuedBytes -= m.size - m.offset + burstCost
	out.release(m)
	return true
}
