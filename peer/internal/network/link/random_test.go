package link

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// written is a record that a random run has written.
type written struct {
	number int
	from   *node
	lane   Lane
	to     members.Set
	size   int
}

func (w written) isReliable() bool { return w.lane != BestEffort || w.size > largestBestEffort }

// mustPrecede reports whether a receiver that gets both records must get w before one that its sender wrote later.
func (w written) mustPrecede(later written) bool {
	return w.lane == later.lane || w.lane != Control && w.lane < later.lane
}

func TestTheInvariantsHoldOnARandomlyFaultyNetwork(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			r := newRig(t, 4, time.Millisecond)
			r.random = rand.New(rand.NewPCG(seed, 0))
			r.onPacket = r.randomFaults()
			records := r.writeAtRandom(300)
			r.run(time.Minute)

			for _, n := range r.nodes {
				n.checkReceived(records)
				if !n.Owed().Empty() || n.Stats.Malformed > 0 {
					t.Errorf("%s still owes %s, and has %d malformed datagrams", n.name(), n.names(n.Owed()), n.Stats.Malformed)
				}
			}
		})
	}
}

// randomFaults returns an onPacket that loses, duplicates and reorders, and may narrow the path to the first node.
func (r *rig) randomFaults() func(*packet) {
	loss := r.random.Float64() / 4
	mtu := []int{1500, 1500, 1280, 576}[r.random.IntN(4)]
	narrow := narrowTo(r.nodes[0], mtu)
	reorder := r.jitter(1 + time.Duration(r.random.Int64N(int64(r.delay))))
	return func(p *packet) {
		narrow(p)
		reorder(p)
		p.lost = p.lost || r.random.Float64() < loss
		p.duplicated = r.random.IntN(50) == 0
	}
}

// writeAtRandom has the first two nodes write records of all lanes and sizes, to random receivers.
func (r *rig) writeAtRandom(count int) (records []written) {
	for number := range count {
		w := written{number: number, from: r.nodes[r.random.IntN(2)], lane: Lane(r.random.IntN(4))}
		largest := []int{100, 100, 1000, 5000, 100_000}[r.random.IntN(5)]
		w.size = 4 + r.random.IntN(largest)
		for slot := range w.from.Present().All() {
			if r.random.IntN(3) > 0 {
				w.to = w.to.With(slot)
			}
		}
		kind := randomRecord + byte(r.random.IntN(2))
		w.from.write(w.lane, w.to, kind, number, w.size)
		records = append(records, w)

		if r.random.IntN(4) == 0 {
			w.from.Flush()
			r.run(time.Duration(r.random.Int64N(int64(2 * r.delay))))
		}
	}

	for _, n := range r.nodes {
		n.Flush()
	}
	return records
}

func (n *node) checkReceived(records []written) {
	t := n.rig.t
	for _, w := range records {
		if w.isReliable() && w.to.Has(n.Self.Slot) && !slices.Contains(n.got, w.number) {
			t.Errorf("%s lacks record %d", n.name(), w.number)
		}
	}

	for i, number := range n.got {
		w := records[number]
		if !w.to.Has(n.Self.Slot) {
			t.Errorf("%s got record %d, which was not for it", n.name(), number)
		}
		for _, before := range n.got[:i] {
			other := records[before]
			if before >= number && other.from == w.from && w.mustPrecede(other) {
				t.Errorf("%s got %s record %d after %s record %d", n.name(), laneNames[w.lane], number, laneNames[other.lane], before)
			}
		}
	}
}
