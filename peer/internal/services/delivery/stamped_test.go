package delivery_test

import (
	"slices"
	"testing"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// addRun adds a run of messages for one time, whose records are their names.
func (r *rig) addRun(at lbts.Time, rank lbts.Rank, names ...string) {
	const kind = 1
	block := wire.NewBlock(0)
	for _, name := range names {
		block.Byte(kind)
		block.Text(name)
	}
	r.AddStamped(at, rank, delivery.Item{Handler: r, Block: block, Record: block.B, InOrder: true, Run: int32(len(names))})
}

func named(name string) func(*delivery.Item) bool {
	return func(item *delivery.Item) bool { return string(item.Record) == name }
}

func TestTheMessagesOfAStampedRunAreSeenOneByOne(t *testing.T) {
	q := newRig(t)
	q.addRun(2, lbts.Rank{}, "c", "d", "e")
	q.addRun(1, lbts.Rank{}, "a", "b")

	var shown []string
	q.EachStamped(func(_ lbts.Time, _ lbts.Rank, item delivery.Item) {
		if item.InOrder && item.Run == 0 {
			shown = append(shown, string(item.Record))
		}
	})
	if !slices.Equal(shown, []string{"a", "b", "c", "d", "e"}) {
		t.Errorf("EachStamped showed %q", shown)
	}
	earliest := q.Earliest(lbts.Never, named("e"))
	if earliest != lbts.At(2) {
		t.Errorf("Earliest gave %d", earliest)
	}

	next := q.Next(named("d"))
	_, left := q.Held()
	if next != lbts.At(2) || left != 2 {
		t.Errorf("Next gave %d, and left %d messages", next, left)
	}
	q.Release(lbts.Never, true)
	q.expect("d", "e")
}

func TestARetractionLeavesARunAlone(t *testing.T) {
	const serial = 7
	q := newRig(t)
	q.AddStamped(1, lbts.Rank{}, q.item("retractable"))
	q.addRun(1, lbts.Rank{}, "a", "b")

	found := q.Retract(1, lbts.Rank{}, serial, func(*delivery.Item) uint64 { return serial })
	if !found {
		t.Error("the message was not found")
	}
	q.Release(lbts.Never, true)
	q.expect("a", "b")
}

func TestMessagesOfOneTimeGoByTierThenNameThenNumber(t *testing.T) {
	q := newRig(t)
	q.addRun(1, lbts.Rank{Tier: lbts.Last}, "removal")
	q.addRun(1, lbts.Rank{Name: "bob", Number: 1}, "bob")
	q.addRun(1, lbts.Rank{Name: "alice", Number: 1}, "alice")
	q.addRun(1, lbts.Rank{Tier: lbts.First, Name: "bob", Number: 2}, "second call")
	q.addRun(1, lbts.Rank{Tier: lbts.First, Name: "bob", Number: 1}, "first call")

	q.Release(lbts.Never, true)
	q.expect("first call", "second call", "alice", "bob", "removal")
}
