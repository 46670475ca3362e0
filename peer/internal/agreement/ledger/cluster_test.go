package ledger

import (
	"bytes"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// oneWay is the time that anything takes from one node to another, and also the step of the clock.
const oneWay = 2 * time.Millisecond

// cluster is the nodes of a script and the network between them.
type cluster struct {
	t      *testing.T
	now    time.Duration
	nodes  []*node
	outage time.Duration
	// carriesOnAlone is how the execution was created.
	carriesOnAlone bool

	// latency is added to the time that a datagram takes.
	latency time.Duration
	// A datagram on a blocked path is lost. Notes and receipts travel by TCP, so they wait until it opens.
	blockedDatagrams, blockedNotes map[path]bool
	datagrams                      []datagram
	notes                          []note
	receipts                       []receipt

	// Times in the output count from began.
	began     time.Duration
	output    strings.Builder
	isTracing bool
}

type path struct{ from, to *node }

type datagram struct {
	from, to *node
	content  []byte
	due      time.Duration
}

type note struct {
	host.Note
	from, to *node
	arrived  time.Duration
}

// receipt is a Delivered or Read event on its way back to the sender of a note.
type receipt struct {
	kind host.EventKind
	note note
}

func newCluster(t *testing.T) *cluster {
	return &cluster{
		t:                t,
		now:              time.Second,
		outage:           time.Minute,
		blockedDatagrams: map[path]bool{},
		blockedNotes:     map[path]bool{},
	}
}

func (c *cluster) addNode(name string, grace time.Duration) *node {
	number := len(c.nodes) + 1
	addr := netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, 0, byte(number)}), 1)
	n := &node{
		cluster: c,
		name:    name,
		self:    Applicant{ID: host.ID(number), Addr: addr, Grace: grace, DatagramSize: 1472, ReceiveBuffer: 1 << 20},
		seal:    wire.NewSeal([32]byte{}, "test", host.ID(number)),
		notices: map[*node]note{},
		removed: map[host.ID]bool{},
		watched: map[host.ID]bool{},
	}
	c.nodes = append(c.nodes, n)
	return n
}

func (c *cluster) byID(id host.ID) *node { return c.nodes[id-1] }

func (c *cluster) byName(name string) *node {
	index := slices.IndexFunc(c.nodes, func(n *node) bool { return n.name == name })
	if index < 0 {
		c.t.Fatalf("no node is called %q", name)
	}
	return c.nodes[index]
}

func (c *cluster) say(format string, arguments ...any) {
	elapsed := (c.now - c.began).Truncate(100 * time.Millisecond)
	fmt.Fprintf(&c.output, "%4.1fs %s\n", elapsed.Seconds(), fmt.Sprintf(format, arguments...))
}

func (c *cluster) run(length time.Duration) {
	for end := c.now + length; c.now < end; {
		c.now += oneWay
		c.carryReceipts()
		c.carryNotes()
		c.carryDatagrams()
		for _, n := range c.nodes {
			if n.state == asleep {
				n.slept += oneWay
			}
			n.step()
		}
		c.checkOneSide()
	}
}

func (c *cluster) carryDatagrams() {
	var waiting []datagram
	for _, d := range c.datagrams {
		if c.now < d.due {
			waiting = append(waiting, d)
			continue
		}
		if !c.blockedDatagrams[path{from: d.from, to: d.to}] && d.to.isHostUp() {
			d.to.datagrams = append(d.to.datagrams, d)
		}
	}
	c.datagrams = waiting
}

func (c *cluster) carryNotes() {
	var waiting []note
	for _, sent := range c.notes {
		if c.blockedNotes[path{from: sent.from, to: sent.to}] || !sent.to.isHostUp() {
			waiting = append(waiting, sent)
			continue
		}
		sent.arrived = c.now
		sent.to.unread = append(sent.to.unread, sent)
		c.sendReceipt(host.Delivered, sent)
	}
	c.notes = waiting
}

func (c *cluster) sendReceipt(kind host.EventKind, of note) {
	c.receipts = append(c.receipts, receipt{kind: kind, note: of})
}

func (c *cluster) carryReceipts() {
	var waiting []receipt
	for _, r := range c.receipts {
		if c.blockedNotes[path{from: r.note.to, to: r.note.from}] {
			waiting = append(waiting, r)
			continue
		}
		sender := r.note.from
		sender.events = append(sender.events, host.Event{Kind: r.kind, ID: r.note.to.self.ID, Note: r.note.Note})
	}
	c.receipts = waiting
}

// checkOneSide fails the test if two members have each removed the other. Accepting a script's new output cannot hide that.
func (c *cluster) checkOneSide() {
	if c.carriesOnAlone {
		return
	}
	for _, a := range c.nodes {
		for _, b := range c.nodes {
			if a.removed[b.self.ID] && b.removed[a.self.ID] {
				c.t.Fatalf("%s and %s have removed each other:\n%s", a.name, b.name, &c.output)
			}
		}
	}
}

// checkLogs fails the test if two nodes have applied different entries at one position.
func (c *cluster) checkLogs() {
	if c.carriesOnAlone {
		return
	}
	for _, a := range c.nodes {
		for _, b := range c.nodes {
			common := min(len(a.applied), len(b.applied))
			if !slices.Equal(a.applied[:common], b.applied[:common]) {
				c.t.Fatalf("%s applied %q, and %s applied %q", a.name, a.applied, b.name, b.applied)
			}
		}
	}
}

// network is what a node's link sends through. It has no multicast.
type network struct{ *node }

func (n network) Send(to netip.AddrPort, bundle []byte, size int) {
	c := n.cluster
	receiver := c.nodes[slices.IndexFunc(c.nodes, func(other *node) bool { return other.self.Addr == to })]
	for sealed := range slices.Chunk(bundle, size) {
		opened, isGenuine := n.seal.Open(bytes.Clone(sealed))
		if !isGenuine {
			c.t.Fatal("a datagram does not open")
		}
		// The first byte says which part of a peer the datagram is for.
		c.datagrams = append(c.datagrams, datagram{from: n.node, to: receiver, content: opened[1:], due: c.now + c.latency})
	}
}

func (network) Multicast(netip.Addr, []byte, int) {}
func (network) Join(netip.Addr) error             { return nil }
func (network) Leave(netip.Addr)                  {}
func (network) Receive(func([]byte))              {}

// trace shows a record as it is received. Heartbeats are too many to show.
func (c *cluster) trace(from, to *node, kind byte, record []byte) {
	if !c.isTracing || kind == recordHeartbeat {
		return
	}
	r := wire.Read(record)
	var text string
	switch kind {
	case recordRequest:
		text = fmt.Sprint("request ", decodeEntry(&r).request)
	case recordAppend:
		text = fmt.Sprint("append ", r.Uint())
	case recordHolds:
		text = fmt.Sprint("holds ", r.Uint())
	case recordCommit:
		text = fmt.Sprint("commit ", r.Uint())
	case recordSnapshot:
		text = fmt.Sprint("snapshot at ", r.Uint())
	case recordVote:
		v := decodeVote(&r)
		text = fmt.Sprintf("vote against %v, excused %v, final %v", v.cut, v.excused, v.isFinal)
	case recordInstall:
		text = fmt.Sprint("install ", r.Uint())
	case recordInstalled:
		text = fmt.Sprint("installed ", r.Uint())
	}
	c.say("  %s -> %s: %s", from.name, to.name, text)
}
