package members_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

func TestASetSurvivesEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var set members.Set
		var want []members.Slot
		for slot := range random.IntN(members.Max + 1) {
			if random.IntN(4) == 0 {
				set = set.With(members.Slot(slot))
				want = append(want, members.Slot(slot))
			}
		}

		var w wire.Buffer
		members.EncodeSet(&w, set)
		r := wire.Read(w.B)
		got := slices.Collect(members.DecodeSet(&r).All())
		if !slices.Equal(got, want) || !r.OK() || r.More() {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

// This file must not import lbts/slots, or the test would pass without inlineMethods.
func TestALoopOverASetAllocatesNothing(t *testing.T) {
	set := members.Of(3).With(200)
	sum := 0
	allocations := testing.AllocsPerRun(10, func() {
		for slot := range set.All() {
			sum += int(slot)
		}
	})
	if allocations != 0 || sum == 0 {
		t.Fatalf("%v allocations, and the sum is %d", allocations, sum)
	}
}
