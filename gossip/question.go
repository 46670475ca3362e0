package gossip

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"
)

// These beacons have as their rest the identity that they are for and a nonce, of 8 bytes each.
const (
	// areYouBusy is answered only by a peer that is busy.
	areYouBusy beaconKind = iota + 16
	// areYouAlive is always answered.
	areYouAlive
	// iAm answers either, with its nonce.
	iAm
)

const (
	questionSize = 16
	// questionLife is how long one nonce is used to ask whether a peer is busy.
	questionLife = 2 * time.Second
)

// question is one that awaits its answer. An answer counts once, so a replayed one does not.
type question struct {
	nonce    uint64
	asked    time.Time
	answered bool
}

func newQuestion() question { return question{nonce: rand.Uint64(), asked: time.Now()} }

func (q question) isOpen() bool { return !q.answered && time.Since(q.asked) < questionLife }

// currentBusyQuestion keeps a nonce for a while, since an answer may take longer than the gap between two probes.
func (n *Node) currentBusyQuestion(id uint64) (nonce uint64) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	s := n.subject(id)
	if !s.busyQuestion.isOpen() {
		s.busyQuestion = newQuestion()
	}
	return s.busyQuestion.nonce
}

func (n *Node) newAliveQuestion(id uint64) (nonce uint64) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	s := n.subject(id)
	s.aliveQuestion = newQuestion()
	return s.aliveQuestion.nonce
}

// wasAnswered is also true if a later question has replaced that one, since a new connection then reached the peer.
func (n *Node) wasAnswered(id, nonce uint64) bool {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	q := n.subject(id).aliveQuestion
	return q.answered || q.nonce != nonce
}

func (n *Node) sendQuestion(kind beaconKind, id, nonce uint64, to netip.AddrPort) {
	n.send(n.packet(kind, 0, questionRest(id, nonce)), to)
}

func questionRest(id, nonce uint64) []byte {
	rest := binary.BigEndian.AppendUint64(nil, id)
	return binary.BigEndian.AppendUint64(rest, nonce)
}

func (n *Node) nonceOf(b beacon) (nonce uint64, isForUs bool) {
	if len(b.rest) < questionSize || binary.BigEndian.Uint64(b.rest) != n.witness.id {
		return 0, false
	}
	return binary.BigEndian.Uint64(b.rest[identitySize:]), true
}

func (n *Node) answerQuestion(b beacon) {
	nonce, isForUs := n.nonceOf(b)
	if isForUs && (b.kind == areYouAlive || n.witness.activity.isBusy()) {
		n.sendQuestion(iAm, b.from.id, nonce, b.from.gossip)
	}
}

func (n *Node) takeAnswer(b beacon) {
	nonce, isForUs := n.nonceOf(b)
	if !isForUs {
		return
	}
	n.watchMu.Lock()
	s := n.subject(b.from.id)
	if s.aliveQuestion.nonce == nonce {
		s.aliveQuestion.answered = true
	}
	isBusy := s.busyQuestion.nonce == nonce && s.busyQuestion.isOpen()
	if isBusy {
		s.busyQuestion.answered = true
	}
	n.watchMu.Unlock()
	if isBusy {
		n.report(Event{Kind: Busy, ID: b.from.id})
	}
}
