package link

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// mostQueued is how many bytes may wait for a window before senders are held up.
	mostQueued = 128 << 10
	// burstCost is charged to a window per burst, since the kernel counts more than the bytes.
	burstCost = 768
	// Best-effort fragments are numbered with their message's number above this many bits.
	lossyIndexBits = 8
)

// message is a closed batch. It lives until every receiver has acknowledged all of it.
type message struct {
	description
	precedence
	block  *wire.Block
	to     members.Set
	lossy  bool
	number uint64
	offset int // how much is sent
	holds  int // the queue, and each unacknowledged burst of each receiver
}

// outbound is the sending side of a lane.
type outbound struct {
	last    uint64 // the last sequence number used
	count   uint64 // the last message number used
	queue   []*message
	queued  int
	blocked members.Set // the receivers of the queue
	live    wire.Ring[*message]
	spare   []*message
	hurried uint64 // the messages up to this one ask for acknowledgement
}

func (o *outbound) newMessage() (m *message) {
	if last := len(o.spare) - 1; last >= 0 {
		m = o.spare[last]
		o.spare = o.spare[:last]
	} else {
		m = new(message)
	}
	o.count++
	*m = message{number: o.count, holds: 1}
	*o.live.Push() = m
	return m
}

func (o *outbound) release(m *message) {
	const mostSpare = 1024
	m.holds--
	if m.holds > 0 {
		return
	}
	m.block.Release()
	m.block = nil
	for ; o.live.Len() > 0 && (*o.live.At(0)).holds == 0; o.live.Drop() {
		if len(o.spare) < mostSpare {
			o.spare = append(o.spare, *o.live.At(0))
		}
	}
}

// done returns the number up to which all messages are acknowledged.
func (o *outbound) done() uint64 { return o.count - uint64(o.live.Len()) }

// burst is consecutive fragments of one message, as one receiver is owed them.
// All but the first carry restSize bytes, except that the message may end sooner.
type burst struct {
	message             *message
	previous, first     uint64
	count               int
	offset              int
	firstSize, restSize int
	cost                int
	epoch               members.Number
	sent                time.Duration
	repaired            time.Duration // when some of it was last sent again, or 0
}

func (b *burst) lastSeq() uint64 { return b.first + uint64(b.count) - 1 }

// sendChain is what one receiver is owed on one lane.
type sendChain struct {
	last     uint64
	unacked  wire.Ring[burst]
	inFlight int
	// unasked is the cost sent since an acknowledgement was last asked for.
	unasked int
	probes  int
	probeAt time.Duration
}

func (l *Link) enqueue(lane Lane, m *message) {
	out := &l.lanes[lane]
	out.queued += m.size + burstCost
	if !m.to.Meets(out.blocked) && l.transmit(lane, m) {
		return
	}
	out.queue, out.blocked = append(out.queue, m), out.blocked.Union(m.to)
}

// resume sends what acknowledgements have made room for. A message that
// leaves the urgent or the data lane may free some on the other.
func (l *Link) resume(lane Lane) {
	for l.resumeLane(lane) && lane != Control {
		lane = Urgent + Data - lane
	}
}

// resumeLane reports whether a message has left the lane's queue. A
// message waits only behind those that share a receiver with it.
func (l *Link) resumeLane(lane Lane) bool {
	out := &l.lanes[lane]
	receivers := out.blocked
	out.blocked = members.Set{}
	kept := 0
	seen := 0
	for _, m := range out.queue {
		seen++
		if !m.to.Meets(out.blocked) && l.transmit(lane, m) {
			continue
		}
		out.queue[kept] = m
		kept++
		out.blocked = out.blocked.Union(m.to)
		if out.blocked == receivers {
			break // The rest must all wait too, and may be many.
		}
	}
	gone := seen - kept
	if seen == len(out.queue) {
		clear(out.queue[kept:])
		out.queue = out.queue[:kept]
	} else {
		copy(out.queue[gone:], out.queue[:kept])
		clear(out.queue[:gone])
		out.queue = out.queue[gone:]
	}
	return gone > 0
}

// transmit sends as much of m as it may, and reports whether that was all.
func (l *Link) transmit(lane Lane, m *message) bool {
	out := &l.lanes[lane]
	if m.after|m.urgent != 0 && !l.mayLeave(lane, m) {
		return false
	}
	for m.offset < m.size && !m.to.Empty() {
		room := host.MaxBundle
		if !m.lossy {
			room = l.room(lane, m.to)
			if room < min(m.size-m.offset, smallestWindow/2) {
				return false
			}
		}
		l.sendBurst(lane, m, room)
	}
	out.queued -= m.size - m.offset + burstCost
	out.release(m)
	return true
}

func (l *Link) room(lane Lane, to members.Set) int {
	room := host.MaxBundle
	for slot := range to.All() {
		p := l.peers[slot]
		room = min(room, l.windowOf(p)-p.out[lane].inFlight)
	}
	return room
}

// sendBurst sends the next fragments of m, about room bytes at most.
func (l *Link) sendBurst(lane Lane, m *message, room int) {
	out := &l.lanes[lane]
	b := burst{message: m, first: out.last + 1, offset: m.offset, epoch: l.epoch, sent: l.Network.Now()}
	size := l.fragmentSize(m, b.sent)
	most := min(host.MaxBundle/size, host.MaxBundleDatagrams, room/size+1)
	wireLane := lane
	seq := b.first
	if m.lossy {
		wireLane = BestEffort
		seq = m.lossyNumber << lossyIndexBits
		most = 1 << lossyIndexBits
	}
	l.route(lane, m.to)
	wantAck := false
	for ; b.count < most && m.offset < m.size; b.count++ {
		w := l.startHeader(kindFragment, wireLane, b.epoch, m.to)
		flagsAt := len(w.B)
		flags := byte(0)
		w.Byte(0)
		w.Fixed(seq + uint64(b.count))
		if m.lossy {
			w.Uint(b.first)
		}
		if b.count == 0 || m.lossy {
			flags |= l.writeGaps(w, lane, m.to, b.first)
		}
		if m.offset == 0 {
			flags |= m.encode(w)
		}
		space := max(size-wire.Overhead-len(w.B), leastPayload)
		if b.count == 0 {
			b.firstSize = space
		} else {
			b.restSize = space
		}
		payload := m.block.B[m.offset:min(m.offset+space, m.size)]
		m.offset += len(payload)
		if m.offset == m.size {
			flags |= flagLast | l.writeAcks(w, lane, m.to, space-len(payload))
		}
		if !m.lossy && (m.offset == m.size || b.count == most-1) {
			b.cost = m.offset - b.offset + burstCost
			wantAck = m.number <= out.hurried || l.needsAck(lane, m.to, b.cost)
			if wantAck {
				flags |= flagWantAck
			}
		}
		w.B[flagsAt] = flags
		l.emit(w.B, payload)
	}
	l.flushBundle()
	out.queued -= m.offset - b.offset
	if m.lossy {
		l.doubtPaths(m.to, b.sent, pathRecheck)
		return
	}
	out.last += uint64(b.count)
	l.retain(lane, b, wantAck)
}

func (l *Link) needsAck(lane Lane, to members.Set, cost int) bool {
	for slot := range to.All() {
		if p := l.peers[slot]; p.out[lane].unasked+cost >= l.windowOf(p)/4 {
			return true
		}
	}
	return false
}

// retain keeps a burst for each receiver until it is acknowledged.
func (l *Link) retain(lane Lane, b burst, wantAck bool) {
	for slot := range b.message.to.All() {
		p := l.peers[slot]
		c := &p.out[lane]
		b.previous, c.last = c.last, b.lastSeq()
		b.message.holds++
		*c.unacked.Push() = b
		c.inFlight += b.cost
		p.sent += uint64(b.cost - burstCost)
		c.unasked += b.cost
		if wantAck {
			c.unasked = 0
		}
		// New traffic exposes a lost tail as well as a probe would, but cannot expose a dead receiver.
		if c.probes == 0 || c.unacked.Len() == 1 {
			c.probes = 0
			l.scheduleProbe(p, c, b.sent)
		}
	}
}

// hurry flushes a lane, asks for acknowledgement of all that is on it, and returns its last message's number.
func (l *Link) hurry(lane Lane) uint64 {
	out := &l.lanes[lane]
	out.hurried = ^uint64(0)
	l.flushLane(lane)
	if lane == Data {
		l.flushLane(BestEffort)
	}
	out.hurried = out.count
	if out.live.Len() == 0 {
		return out.count
	}
	var unasked members.Set
	for slot := range l.present.All() {
		if c := &l.peers[slot].out[lane]; c.unacked.Len() > 0 && c.unasked > 0 {
			unasked = unasked.With(slot)
		}
	}
	l.probe(lane, unasked, flagWantAck, l.Network.Now())
	return out.count
}
