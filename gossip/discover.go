package gossip

import (
	"errors"
	"net/netip"
	"time"
)

// arrival is a packet after the attempt to open it as a beacon. Several nodes may share one.
type arrival struct {
	beacon
	err       error
	source    netip.AddrPort
	size      int
	byUnicast bool
}

// handle acts on one beacon, however it came.
func (n *Node) handle(a arrival) {
	hasStarted := n.endpoint() != nil
	if !hasStarted || a.from.id == n.id {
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
		n.noteBeacon(a.beacon, senderKnowsUs)
		n.handleIntroduction(a.beacon)
	case hello:
		n.handleHello(a)
	case rollCall:
		n.noteBeacon(a.beacon, senderMayNotKnowUs)
		n.send(n.packet(present, 0, nil), a.from.gossip)
	case goodbye:
		n.noteBeacon(a.beacon, senderMayNotKnowUs)
	default:
		n.noteBeacon(a.beacon, senderKnowsUs)
	}
}

// handleHello answers a peer that has not heard this one yet.
func (n *Node) handleHello(a arrival) {
	knowsUs := a.filter().has(n.id)
	n.noteBeacon(a.beacon, knowsUs)
	if knowsUs {
		return
	}
	if !a.byUnicast {
		isDue := n.takeTurnToAnswer(a.from.id)
		if !isDue {
			return
		}
	}
	n.send(n.packet(answer, 0, nil), a.from.gossip)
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
	isNew := n.noteStranger(Stranger{ID: a.from.id, Source: a.source, Mismatch: mismatch, LastHeard: time.Now()})
	isHello := a.size > filterSize // The kind cannot be read, but a hello with its filter is this long.
	needsAnswer := a.byUnicast || mismatch != OtherDomain
	if isNew && isHello && needsAnswer {
		n.send(n.packet(answer, 0, nil), a.source)
	}
}

func (n *Node) newBeacon(kind beaconKind, seed uint16, payload []byte) beacon {
	// The sequence is taken first, so an old address never has a higher one than a new address.
	sequence := n.sequence.Add(1)
	return beacon{from: n.endpoint().self, kind: kind, sequence: sequence, seed: seed, payload: payload}
}

func (n *Node) packet(kind beaconKind, seed uint16, payload []byte) []byte {
	return n.keys.seal(n.newBeacon(kind, seed, payload))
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
func (n *Node) send(packet []byte, to netip.AddrPort) { _ = n.endpoint().send(packet, to) }

// CallRoll asks every peer that the beacon group reaches to say so, which sets Peer.InGroup.
func (n *Node) CallRoll() {
	_ = n.endpoint().multicast(n.packet(rollCall, 0, nil), beaconGroup) // A failure leaves InGroup unset.
}

func (n *Node) sayGoodbye() {
	packet := n.packet(goodbye, 0, nil)
	_ = n.endpoint().multicast(packet, beaconGroup) // Those in sight get it by unicast too.
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.live {
		n.send(packet, p.gossip)
	}
}
