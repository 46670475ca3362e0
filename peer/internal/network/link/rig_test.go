package link

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const fullSize = 1500 - ipAndUDPHeaders

// rig is some links on a scripted network, with a clock that only run moves.
type rig struct {
	t      *testing.T
	now    time.Duration
	random *rand.Rand
	nodes  []*node
	// travelling is sorted by arrival.
	travelling []packet

	delay time.Duration
	// script, if set, sees each packet as it sets out, and may lose or delay it.
	script func(*packet)
}

// packet is a datagram on its way to one node.
type packet struct {
	from, to  *node
	multicast bool
	content   []byte // as Open takes it
	size      int
	// kind is the datagram's, and flags are a fragment's.
	kind, flags byte

	arrival time.Duration
	lost    bool
}

func (p *packet) isOriginal() bool { return p.kind == kindFragment && p.flags&flagRepair == 0 }

// node is a link and its Network.
type node struct {
	*Link
	rig *rig
	log strings.Builder
	// got lists the numbers of the records that were delivered, and gotAt is when the last one was.
	got   []int
	gotAt time.Duration
}

// newRig returns links that know each other, and have had time to test their multicast paths.
func newRig(t *testing.T, count int, delay time.Duration) *rig {
	r := &rig{t: t, now: time.Second, random: rand.New(rand.NewPCG(1, 2)), delay: delay}
	for i := range count {
		n := &node{rig: r}
		self := Peer{
			Slot: members.Slot(i), Number: members.Number(i + 1), DatagramSize: fullSize, ReceiveBuffer: 4 << 20,
			Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, 0, byte(i)}), 1),
		}
		n.Link = New(Config{
			Self: self, Network: networkOf{n}, Seal: wire.NewSeal([32]byte{}, "test", host.ID(i+1)),
			Log: slog.New(slog.NewTextHandler(&n.log, nil)), Stats: &Stats{}, Deliver: n.deliver,
		})
		r.nodes = append(r.nodes, n)
	}
	for _, n := range r.nodes {
		for _, other := range r.nodes {
			if other != n {
				n.Add(other.Self)
				n.SetGroups(other.Self.Slot, Everyone)
			}
		}
	}
	r.run(2*time.Second + 4*delay)
	return r
}

func (n *node) Now() time.Duration  { return n.rig.now }
func (*node) Join(netip.Addr) error { return nil }
func (*node) Leave(netip.Addr)      {}

// networkOf is a node as a Network, whose Receive differs from a link's.
type networkOf struct{ *node }

func (networkOf) Receive(func([]byte)) {}

func (n *node) Send(to netip.AddrPort, bundle []byte, size int) {
	n.carry(n.rig.nodes[to.Addr().As4()[3]], false, bundle, size)
}

func (n *node) Multicast(_ netip.Addr, bundle []byte, size int) {
	for _, other := range n.rig.nodes {
		if other != n {
			n.carry(other, true, bundle, size)
		}
	}
}

func (n *node) carry(to *node, multicast bool, bundle []byte, size int) {
	r := n.rig
	for datagram := range slices.Chunk(bundle, size) {
		content, _ := n.Seal.Open(bytes.Clone(datagram))
		p := packet{from: n, to: to, multicast: multicast, content: content[1:], size: len(datagram), arrival: r.now + r.delay}
		e, _ := Open(p.content)
		p.kind = e.rest.Byte() >> 2
		members.DecodeSet(&e.rest)
		p.flags = e.rest.Byte()
		if r.script != nil {
			r.script(&p)
		}
		if !p.lost {
			behind, _ := slices.BinarySearchFunc(r.travelling, p.arrival+1, func(q packet, at time.Duration) int { return cmp.Compare(q.arrival, at) })
			r.travelling = slices.Insert(r.travelling, behind, p)
		}
	}
}

// run lets time pass.
func (r *rig) run(length time.Duration) {
	end := r.now + length
	for r.now < end {
		next := end
		if len(r.travelling) > 0 {
			next = min(next, r.travelling[0].arrival)
		}
		for _, n := range r.nodes {
			next = min(next, n.Deadline())
		}
		r.now = max(r.now+1, next)
		for len(r.travelling) > 0 && r.travelling[0].arrival <= r.now {
			p := r.travelling[0]
			r.travelling = r.travelling[1:]
			e, _ := Open(p.content)
			p.to.Receive(p.from.Self.Slot, &e, r.now)
		}
		for _, n := range r.nodes {
			n.FinishReceive(r.now)
			n.Tick(r.now)
		}
	}
}

// scatter is a script that delays each packet by up to jitter, whatever their order.
func (r *rig) scatter(jitter time.Duration) func(*packet) {
	return func(p *packet) { p.arrival += time.Duration(r.random.Int64N(int64(jitter))) }
}

// body returns the incompressible record that a number fixes.
func body(number, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(number), byte(number >> 8)}).Read(data)
	binary.BigEndian.PutUint32(data, uint32(number))
	return data
}

// send sends one record to all the others.
func (n *node) send(lane Lane, number, size int) {
	n.Begin(lane, n.Present(), 1, size).Raw(body(number, size))
	n.End()
	n.Flush()
}

// stream sends the records from first up to end, with a pause after each.
func (n *node) stream(lane Lane, first, end, size int, pause time.Duration) {
	for number := first; number < end; number++ {
		n.send(lane, number, size)
		n.rig.run(pause)
	}
}

func (n *node) deliver(m *Message) {
	_, record, _ := wire.CutRecord(m.Block.B)
	number := int(binary.BigEndian.Uint32(record))
	if !bytes.Equal(record, body(number, len(record))) {
		n.rig.t.Errorf("record %d is damaged", number)
	}
	n.got = append(n.got, number)
	n.gotAt = n.rig.now
}

// expect checks that exactly the records from first up to end have come since the last check, in order.
func (n *node) expect(first, end int) {
	n.rig.t.Helper()
	var want []int
	for number := first; number < end; number++ {
		want = append(want, number)
	}
	if !slices.Equal(n.got, want) {
		n.rig.t.Fatalf("got %d records, want those from %d up to %d: %v", len(n.got), first, end, n.got)
	}
	n.got = nil
}

// view returns what n keeps about another node.
func (n *node) view(of *node) *remote { return n.peers[of.Self.Slot] }
