package link

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// sendToEach sends control records as the ledger does, to each member by itself and with a flush after each round.
func (n *node) sendToEach(first, end int) {
	for number := first; number < end; number++ {
		for slot := range n.Present().All() {
			n.write(Control, members.Of(slot), randomRecord, number, 20)
		}
		n.Flush()
	}
}

func TestControlRecordsThatWaitForTheWindowShareDatagrams(t *testing.T) {
	const count = 10_000
	r := newRig(t, 3, time.Millisecond)
	a := r.nodes[0]
	a.sendToEach(0, count)
	r.run(time.Second)

	for _, n := range r.nodes[1:] {
		n.expect(0, count)
	}
	if a.Stats.DatagramsSent > count/4 {
		t.Errorf("%d records for each of two receivers took %d datagrams", count, a.Stats.DatagramsSent)
	}
	if !a.Owed().Empty() || a.lanes[Control].queuedBytes != 0 {
		t.Errorf("%d receivers are still owed, and %d bytes count as queued", a.Owed().Len(), a.lanes[Control].queuedBytes)
	}
}

func TestQueuedControlRecordsKeepTheirOrderAndPosition(t *testing.T) {
	const rounds, perRound = 40, 100
	r := newRig(t, 3, time.Millisecond)
	r.onMessage = func(_ *node, m *Message, records []int) {
		for _, number := range records {
			if m.Position != uint64(number/perRound) {
				t.Fatalf("record %d came with position %d", number, m.Position)
			}
		}
	}

	// In the middle of each round are a record for both receivers, and then one that is compressed.
	a := r.nodes[0]
	for round := range rounds {
		a.SetPosition(uint64(round))
		first := round * perRound
		middle := first + perRound/2
		a.sendToEach(first, middle)
		a.send(Control, middle, 20)
		a.sendToEach(middle+1, middle+2)
		a.write(Control, members.Of(1), zeroRecord, middle+2, 2*smallestCompressed)
		a.write(Control, members.Of(2), zeroRecord, middle+2, 2*smallestCompressed)
		a.Flush()
		a.sendToEach(middle+3, first+perRound)
	}
	r.run(time.Second)

	for _, n := range r.nodes[1:] {
		n.expect(0, rounds*perRound)
	}
}
