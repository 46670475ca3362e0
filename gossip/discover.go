package gossip

import (
	"errors"
	"net/netip"
	"time"
)

// arrival is a packet after the attempt to open it as a beacon. Several nodes may share one.
type arrival struct {
	beacon
	err    error
	source netip.AddrPort
	size   int
	// direct says that it came by unicast.
	direct bool
}

func (n *Node) handle(a arrival) {
	s := n.site()
	if s == nil || a.from.id == n.id {
		return
	}
	if a.err != nil {
		n.handleStranger(a)
		return
	}
	switch a.kind {
	case seedHello:
		n.introduce(a)
	case reflection:
		n.noteReflection(a.beacon)
	case introduction, earlyIntroduction:
		n.heard(a.beacon, true)
		n.meet(a.beacon)
	case hello:
		knowsUs := a.filter().has(n.id)
		n.heard(a.beacon, knowsUs)
		if !knowsUs && (a.direct || n.takeTurnToAnswer(a.from.id)) {
			n.send(n.packet(answer, 0, nil), a.from.gossip)
		}
	case rollCall:
		n.heard(a.beacon, false)
		n.send(n.packet(present, 0, nil), a.from.gossip)
	default:
		n.heard(a.beacon, a.kind != goodbye)
	}
}

// takeTurnToAnswer reports false for a hello that has queued together with one that was just answered.
func (n *Node) takeTurnToAnswer(id uint64) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	p := n.peers[id]
	if p == nil {
		return true
	}
	if time.Since(p.answered) < helloGap/2 {
		return false
	}
	p.answered = time.Now()
	return true
}

// handleStranger answers a hello once, so that its sender can report this peer too.
// Other domains that multicast reaches hear this peer's own hellos soon enough.
func (n *Node) handleStranger(a arrival) {
	mismatch, ok := errors.AsType[Mismatch](a.err)
	if !ok {
		return
	}
	isNew := n.noteStranger(Stranger{a.from.id, a.source, mismatch, time.Now()})
	if isNew && a.size > filterSize && (a.direct || mismatch != OtherDomain) {
		n.send(n.packet(answer, 0, nil), a.source)
	}
}

func (n *Node) newBeacon(kind beaconKind, seed uint16, rest []byte) beacon {
	// The sequence is taken first, so an old address never has a higher one than a new address.
	sequence := n.sequence.Add(1)
	return beacon{from: n.site().self, kind: kind, sequence: sequence, seed: seed, rest: rest}
}

func (n *Node) packet(kind beaconKind, seed uint16, rest []byte) []byte {
	return n.keys.seal(n.newBeacon(kind, seed, rest))
}

// helloPacket names the peers in sight that the current look has heard, which spares them from answering.
func (n *Node) helloPacket(kind beaconKind, seed uint16) []byte {
	b := n.newBeacon(kind, seed, make([]byte, filterSize))
	n.mu.Lock()
	for _, p := range n.live {
		if n.look.heard[p.gossip] {
			b.filter().add(p.id)
		}
	}
	n.mu.Unlock()
	return n.keys.seal(b)
}

// ask makes whoever is at addr answer.
func (n *Node) ask(addr netip.AddrPort) { n.send(n.packet(hello, 0, nil), addr) }

// send never blocks. A datagram that cannot leave is treated as one lost on the way.
func (n *Node) send(packet []byte, to netip.AddrPort) { _ = n.site().send(packet, to) }

// CallRoll asks every peer that the beacon group reaches to say so, which sets Peer.InGroup.
func (n *Node) CallRoll() {
	_ = n.site().multicast(n.packet(rollCall, 0, nil), beaconGroup) // A failure leaves InGroup unset.
}

func (n *Node) sayGoodbye() {
	packet := n.packet(goodbye, 0, nil)
	_ = n.site().multicast(packet, beaconGroup) // Those in sight get it by unicast too.
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.live {
		n.send(packet, p.gossip)
	}
}
