package gossip

import (
	"slices"
	"time"
)

// introductionTimeout is how long a look waits for a peer that a seed has named.
const introductionTimeout = 2 * time.Second

// introduce tells the sender of a seedHello about the peers it does not know.
func (n *Node) introduce(a arrival) {
	translated := a.source.Addr() != a.from.gossip.Addr()
	if translated {
		// NAT may let nothing in but replies, so the sender is found only if it answers at its advertised address.
		n.send(n.packet(reflection, a.seed, appendAddr(nil, a.source)), a.source)
		n.ask(a.from.gossip)
	} else {
		n.noteBeacon(a.beacon, senderMayNotKnowUs)
	}

	var addrs []byte
	kind := earlyIntroduction
	n.mu.Lock()
	if n.look.lookedAround {
		kind = introduction
	}
	for _, p := range n.live {
		if p.id != a.from.id && !a.filter().has(p.id) {
			addrs = appendAddr(addrs, p.gossip)
		}
	}
	n.mu.Unlock()
	if len(addrs) == 0 {
		n.send(n.packet(kind, a.seed, nil), a.from.gossip)
	}
	for part := range slices.Chunk(addrs, maxIntroductions*addrSize) {
		n.send(n.packet(kind, a.seed, part), a.from.gossip)
	}
}

// handleIntroduction greets the peers of an introduction.
func (n *Node) handleIntroduction(b beacon) {
	n.mu.Lock()
	defer n.mu.Unlock()
	l := n.look
	if int(b.seed) >= len(l.seeds) {
		return
	}

	namesNewPeers := false
	for left := b.payload; len(left) >= addrSize; left = left[addrSize:] {
		addr := readAddr(left)
		_, named := l.introduced[addr]
		if !named {
			namesNewPeers = true
			l.introduced[addr] = time.Now()
		}
		// Until the look is over, it repeats the question by itself.
		if !named || l.over {
			n.ask(addr)
		}
	}

	seed := &l.seeds[b.seed]
	seed.peer = b.from.id
	// A long introduction has several parts, and one may be lost. It is complete when a repeat adds nobody.
	if b.kind == introduction && !namesNewPeers {
		seed.answered = true
	}
}

// awaitsIntroduced reports whether a peer that a seed has named may yet answer. It needs the node's mu.
func (l *look) awaitsIntroduced() bool {
	for addr, since := range l.introduced {
		if !l.heard[addr] && time.Since(since) < introductionTimeout {
			return true
		}
	}
	return false
}

func (n *Node) noteReflection(b beacon) {
	if len(b.payload) < addrSize {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.look.seenAs = readAddr(b.payload).Addr()
}
