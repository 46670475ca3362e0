package sorted

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASetFollowsAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set []int
	want := map[int]bool{}
	for range 5000 {
		values := make([]int, random.IntN(5))
		for i := range values {
			values[i] = random.IntN(30)
		}
		if random.IntN(2) == 0 {
			set = Add(set, values)
			for _, value := range values {
				want[value] = true
			}
		} else {
			set = Remove(set, values)
			for _, value := range values {
				delete(want, value)
			}
		}
		if !slices.Equal(set, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("after %v the set is %v, want %v", values, set, want)
		}
	}
}
