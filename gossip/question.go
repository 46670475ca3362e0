package gossip

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"
)

// The payload of these beacons is the identity that they are for and a nonce, of 8 bytes each.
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

// question is an areYouBusy or areYouAlive that was sent. An answer counts once, so a replayed one does not.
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
	record := n.recordOf(id)
	if !record.busyQuestion.isOpen() {
		record.busyQuestion = newQuestion()
	}
	return record.busyQuestion.nonce
}

func (n *Node) newAliveQuestion(id uint64) (nonce uint64) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	record := n.recordOf(id)
	record.aliveQuestion = newQuestion()
	return record.aliveQuestion.nonce
}

// wasAnswered reports whether the peer has answered that areYouAlive. It is also true
// if a later question has replaced that one, since a new connection then reached the peer.
func (n *Node) wasAnswered(id, nonce uint64) bool {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	q := n.recordOf(id).aliveQuestion
	return q.answered || q.nonce != nonce
}

func (n *Node) sendQuestion(kind beaconKind, id, nonce uint64, to netip.AddrPort) {
	n.send(n.packet(kind, 0, questionPayload(id, nonce)), to)
}

func questionPayload(id, nonce uint64) []byte {
	payload := binary.BigEndian.AppendUint64(nil, id)
	return binary.BigEndian.AppendUint64(payload, nonce)
}

func (n *Node) nonceOf(b beacon) (nonce uint64, isForUs bool) {
	if len(b.payload) < questionSize || binary.BigEndian.Uint64(b.payload) != n.id {
		return 0, false
	}
	return binary.BigEndian.Uint64(b.payload[identitySize:]), true
}

func (n *Node) answerQuestion(b beacon) {
	nonce, isForUs := n.nonceOf(b)
	if isForUs && (b.kind == areYouAlive || n.detector.activity.isBusy()) {
		n.sendQuestion(iAm, b.from.id, nonce, b.from.gossip)
	}
}

func (n *Node) takeAnswer(b beacon) {
	nonce, isForUs := n.nonceOf(b)
	if !isForUs {
		return
	}
	n.watchMu.Lock()
	record := n.recordOf(b.from.id)
	if record.aliveQuestion.nonce == nonce {
		record.aliveQuestion.answered = true
	}

	isBusy := record.busyQuestion.nonce == nonce && record.busyQuestion.isOpen()
	if isBusy {
		record.busyQuestion.answered = true
	}
	n.watchMu.Unlock()
	if isBusy {
		n.report(Event{Kind: Busy, ID: b.from.id})
	}
}
