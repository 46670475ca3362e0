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

// The lanes. BestEffort has no chain of its own: its messages are queued and ordered with those of Data.
const (
	Control Lane = iota
	Urgent
	Data
	BestEffort
)

// reliableLanes is the number of lanes that have chains.
const reliableLanes = BestEffort

// reliable returns the lane whose queue and chains serve this one.
func (lane Lane) reliable() Lane { return min(lane, Data) }

// Network is the part of a host that a link uses.
type Network interface {
	host.Network
	Now() time.Duration
}

// hostAware is a Network for which a multicast is cheaper if this host needs no copy of it.
type hostAware interface {
	IsOwnAddress(addr netip.Addr) bool
	MulticastToOtherHosts(group netip.Addr, bundle []byte, size int)
}

// Message is a batch of records from one sender. Its block is released when
// Config.Deliver returns, unless that function holds it.
type Message struct {
	From members.Slot
	Lane Lane
	// Position is the sender's place in the ledger when it sent the message.
	Position uint64
	// Overtaken marks a best-effort message that comes after later reliable ones.
	Overtaken bool
	Block     *wire.Block
}

// Config is what a link is made of. It does not change after New.
type Config struct {
	Execution uint64
	Self      Peer
	Network   Network
	// Shared is nil if the host has no shared memory.
	Shared host.SharedMemory
	Seal   *wire.Seal
	Log    *slog.Logger
	Stats  *Stats
	// Deliver gets each message. It may call any method except Receive, FinishReceive and Tick.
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
	// Repairs counts the datagrams sent again, and NAKs counts the requests made for that.
	Repairs, NAKs uint64
	Probes        uint64
	Duplicates    uint64
	Malformed     uint64
	// BytesSaved is how many bytes compression has saved.
	BytesSaved uint64
	// BytesShared is how many of BytesSent went through shared memory.
	BytesShared uint64
}

// Link is one peer's end of an execution's traffic.
type Link struct {
	Config
	position      uint64
	processorWait time.Duration

	peers   [members.Max]*remote
	present members.Set
	// onThisHost are the members that need this host's copy of a multicast. hostAware is nil if the network always makes that copy.
	onThisHost members.Set
	hostAware  hostAware
	// siblings are the members that shared memory reaches.
	siblings members.Set
	pairing  pairing
	// epoch is the number of the latest member that this one knows to be admitted.
	epoch members.Number
	// datagramSize is the largest datagram that every member's adapter takes.
	datagramSize int
	sizes        pathSizes
	routes       routes

	// These fields are the stages of sending, from the record to the datagram.
	record      openRecord
	batches     [BestEffort + 1]openBatches
	fullBatches uint64
	compressor  compressor
	lanes       [reliableLanes]sendLane
	head        wire.Buffer
	splitter    splitter
	bundle      bundle
	bulk        bulk

	barrier barrier
	// urgentBehind is the message of the data lane that urgent messages must leave after.
	urgentBehind uint64
	// lastBestEffort is the number of the last best-effort message.
	lastBestEffort uint64

	// unfinished are the members for which FinishReceive has work.
	unfinished members.Set
	// incoming is reused for each call of Deliver, which saves an allocation.
	incoming Message

	deadline time.Duration
	// recentLossUntil is lossMemory after the last NAK that this member sent or received.
	recentLossUntil time.Duration
}

// New returns a link with no other member.
func New(config Config) *Link {
	l := &Link{Config: config, epoch: config.Self.Number, datagramSize: config.Self.DatagramSize, deadline: host.Forever}
	l.hostAware, _ = config.Network.(hostAware)
	l.initBulk()
	return l
}

// Close leaves every group, and gives the host's memory back.
func (l *Link) Close() {
	l.Listen(0)
	l.leaveSharedMemory()
}

// SetPosition gives this peer's place in the ledger, which is stamped on every message from now on.
func (l *Link) SetPosition(position uint64) { l.position = position }

// SetProcessorWait says how long a task on this machine has lately waited for its turn. No timeout is shorter than that.
func (l *Link) SetProcessorWait(wait time.Duration) { l.processorWait = wait }

// Deadline returns the time at which FinishReceive and Tick must next be called.
func (l *Link) Deadline() time.Duration { return l.deadline }

// tickBy makes sure that the deadline is no later than due.
func (l *Link) tickBy(due time.Duration) { l.deadline = min(l.deadline, due) }

// Tick probes silent receivers, repeats requests for repair, tests paths and pairs with new members.
func (l *Link) Tick(now time.Duration) {
	if now >= l.deadline {
		l.runTimers(now)
	}
	if l.pairing.isDue {
		l.tickPairing(now)
	}
}

func (l *Link) runTimers(now time.Duration) {
	// Each timer that is still running brings the deadline forward again.
	l.deadline = host.Forever

	for lane := range reliableLanes {
		l.tickLane(lane, now)
	}
	l.tickMulticastTests(now)
	for slot := range l.present.All() {
		p := l.peers[slot]
		l.tickSearch(p, now)
		if p.bestEffort.heldUntil > now {
			l.tickBy(p.bestEffort.heldUntil) // FinishReceive will then deliver what is held.
		}
	}
}

func (l *Link) tickLane(lane Lane, now time.Duration) {
	var firstTimeouts members.Set
	for slot := range l.present.All() {
		p := l.peers[slot]
		isFirstTimeout := l.tickProbe(p, lane, now)
		if isFirstTimeout {
			firstTimeouts = firstTimeouts.With(slot)
		}
		l.sendStatusIfDue(p, lane, onlyForGaps, now)
	}
	// The first probe only shows a lost tail. It asks for no answer, since that would cost a datagram from everyone.
	l.probe(lane, firstTimeouts, noFlags, now)
}
