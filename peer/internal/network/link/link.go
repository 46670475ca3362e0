// Package link carries the messages of one execution between its members.
//
// Invariant: on each lane, a receiver gets a sender's messages once, whole and in
// order. Every datagram names its receivers and, for each, the datagram before it,
// so it does not matter whether it came by multicast, by unicast or as a repair.
// Best-effort messages keep their place in the data lane but may be missing.
// An urgent message may overtake the data lane, but is never overtaken by it.
package link

import (
	"log/slog"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Lane is an independent stream of messages.
type Lane uint8

// The lanes. BestEffort has no chain of its own.
const (
	Control Lane = iota
	Urgent
	Data
	BestEffort
	chains = BestEffort
)

// Network is the part of a host that a link uses.
type Network interface {
	host.Network
	Now() time.Duration
}

// Message is what a sender wrote between two flushes. Its block is released when
// the handler returns, unless the handler holds it.
type Message struct {
	From members.Slot
	Lane Lane
	// Position is the sender's place in the ledger when it sent the message.
	Position uint64
	// Overtaken marks a best-effort message that comes after later reliable ones.
	Overtaken bool
	Block     *wire.Block
}

// Peer describes a member.
type Peer struct {
	Slot   members.Slot
	Number members.Number
	Addr   netip.AddrPort
	// DatagramSize and ReceiveBuffer are as in its host.Info.
	DatagramSize, ReceiveBuffer int
}

// Config is what a link is made of.
type Config struct {
	Execution uint64
	Self      Peer
	Network   Network
	Seal      *wire.Seal
	Log       *slog.Logger
	Stats     *Stats
	// Deliver gets each message. It may call any method but Receive, FinishReceive and Tick.
	Deliver func(*Message)
}

// Stats counts what links did.
type Stats struct {
	DatagramsSent, DatagramsReceived uint64
	BytesSent, BytesReceived         uint64
	// Multicasts counts the datagrams sent to a group.
	Multicasts uint64
	// Unwanted counts the datagrams that came by a group but were for others.
	Unwanted uint64
	// Repairs counts the datagrams sent again, and NAKs the requests made for that.
	Repairs, NAKs uint64
	Probes        uint64
	Duplicates    uint64
	Malformed     uint64
	// BytesSaved is what compression took off.
	BytesSaved uint64
}

// Link is one peer's end of an execution's traffic.
type Link struct {
	Config
	// Position is stamped on every message. The ledger keeps it current.
	Position uint64

	fullBatches   uint64
	processorWait time.Duration

	peers        [members.Max]*remote
	present      members.Set
	epoch        members.Number // the latest admission known
	datagramSize int            // the largest that every member's adapter takes
	sizes        pathSizes

	lanes     [chains]outbound
	gathering [BestEffort + 1]gathering
	record    openRecord
	packer    packer
	splitter  splitter
	routes    routes
	out       bundle
	head      wire.Buffer

	barrier barrier
	// urgentBehind is the message of the data lane that urgent ones must leave after.
	urgentBehind uint64

	lossyCount uint64
	unsettled  members.Set // peers with work for FinishReceive
	incoming   Message
	deadline   time.Duration
	// lossyUntil is lossMemory after the last request for a repair, to or from this peer.
	lossyUntil time.Duration
}

// remote is all that is kept per other member.
type remote struct {
	Peer
	out   [chains]sendChain
	in    [chains]receiveChain
	lossy lossyChain
	path  path
	size  pathSize
	split *[mostSplit]splitDatagram // made for the first piece

	// urgentSent is the number of the last urgent message for it, and urgentTaken of the last from it.
	urgentSent, urgentTaken uint64

	window     int
	undo       windowUndo
	rtt        roundTrip
	echoes     echoes
	reordering reordering
	// duplicateBytes counts the payload that has come from it twice.
	duplicateBytes uint64
	// unanswered is when a probe first went without an answer, or 0.
	unanswered time.Duration
	answered   time.Duration
	sent       uint64
	received   uint64
}

// New returns a link with no other member.
func New(config Config) *Link {
	return &Link{Config: config, epoch: config.Self.Number, datagramSize: config.Self.DatagramSize, deadline: host.Forever}
}

// SetPosition gives this peer's place in the ledger, which is stamped on every message from now on.
func (l *Link) SetPosition(position uint64) { l.Position = position }

// SetProcessorWait says how long a task on this machine has lately waited for its turn. No timeout is shorter than that.
func (l *Link) SetProcessorWait(wait time.Duration) { l.processorWait = wait }

// Add starts the chains to and from a member.
func (l *Link) Add(peer Peer) {
	p := &remote{Peer: peer, answered: l.Network.Now()}
	p.window = p.firstWindow()
	l.peers[peer.Slot], l.present = p, l.present.With(peer.Slot)
	l.epoch = max(l.epoch, peer.Number)
	l.datagramSize = min(l.datagramSize, peer.DatagramSize)
	l.sizes.unproven = l.sizes.unproven.With(peer.Slot)
}

// Move sends to a member's new address from now on.
func (l *Link) Move(slot members.Slot, addr netip.AddrPort) {
	p := l.peers[slot]
	if p == nil || p.Addr == addr {
		return
	}
	p.Addr = addr
	// The new path may have another size.
	p.size.widenAt = 0
	l.sizes.unproven = l.sizes.unproven.With(slot)
}

// Remove stops reading from a member and forgets all that it was owed.
func (l *Link) Remove(slot members.Slot) {
	p := l.peers[slot]
	if p == nil {
		return
	}
	l.SetGroups(slot, 0)
	l.peers[slot], l.present = nil, l.present.Without(slot)
	l.unsettled = l.unsettled.Without(slot)
	l.routes.reached = l.routes.reached.Without(slot)
	l.sizes.narrow = l.sizes.narrow.Without(slot)
	for lane := range l.gathering {
		for i := range l.gathering[lane].open {
			b := &l.gathering[lane].open[i]
			b.to = b.to.Without(slot)
		}
	}
	for lane := range chains {
		out := &l.lanes[lane]
		for _, m := range out.queue {
			m.to = m.to.Without(slot)
		}
		for unacked := &p.out[lane].unacked; unacked.Len() > 0; unacked.Drop() {
			out.release(unacked.At(0).message)
		}
	}
	for lane := range chains {
		l.resume(lane)
	}
}

// Close leaves every group.
func (l *Link) Close() { l.Listen(0) }

// Present returns the other members.
func (l *Link) Present() members.Set { return l.present }

// OnThisHost returns how many other members have this one's IP address.
func (l *Link) OnThisHost() (count int) {
	for slot := range l.present.All() {
		if l.peers[slot].Addr.Addr() == l.Self.Addr.Addr() {
			count++
		}
	}
	return count
}

// Backlogged returns those of to for whom so much is queued that a sender should wait.
func (l *Link) Backlogged(lane Lane, to members.Set) members.Set {
	if out := &l.lanes[min(lane, Data)]; out.queued > mostQueued {
		return out.blocked.Common(to)
	}
	return members.Set{}
}

// Overloaded reports whether far more waits than senders who heed Backlogged could have written. One huge message does not count.
func (l *Link) Overloaded() bool {
	const mostMessages, mostBytes = 256, 16 << 20
	out := &l.lanes[Data]
	return out.queued > mostBytes && len(out.queue) > mostMessages
}

// Drain asks for prompt acknowledgement on every lane.
func (l *Link) Drain() {
	for lane := range chains {
		l.hurry(lane)
	}
}

// DrainControl is Drain for the control lane alone.
func (l *Link) DrainControl() { l.hurry(Control) }

// Owed returns the members that have yet to acknowledge something.
func (l *Link) Owed() (owed members.Set) {
	for slot := range l.present.All() {
		for lane := range chains {
			if l.peers[slot].out[lane].unacked.Len() > 0 || l.lanes[lane].blocked.Has(slot) {
				owed = owed.With(slot)
			}
		}
	}
	return owed
}

// Health is how the exchange with one member goes.
type Health struct {
	// Unanswered is when it was first asked in vain, or 0. Answered is when it last answered.
	Unanswered, Answered time.Duration
	RoundTrip            time.Duration
	// Multicast says whether multicast reaches it.
	Multicast bool
	// Window and InFlight are in bytes.
	Window, InFlight         int
	BytesSent, BytesReceived uint64
}

// Health describes the exchange with a present member.
func (l *Link) Health(slot members.Slot) Health {
	p := l.peers[slot]
	return Health{
		Unanswered: p.unanswered, Answered: p.answered, RoundTrip: p.rtt.smooth, Multicast: l.routes.reached.Has(slot),
		Window: p.window, InFlight: p.out[Data].inFlight, BytesSent: p.sent, BytesReceived: p.received,
	}
}

// ForgetSilence restarts the count of unanswered time, after this peer was itself stalled.
func (l *Link) ForgetSilence() {
	for slot := range l.present.All() {
		l.peers[slot].unanswered = 0
	}
}
