package named

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestATableAgreesWithAMap(t *testing.T) {
	for _, nameCount := range []int{1, 6, 12, 100, 3000} {
		random := rand.New(rand.NewPCG(1, uint64(nameCount)))
		randomName := func() string {
			number := strconv.Itoa(random.IntN(nameCount))
			return strings.TrimPrefix(number, "0") // The empty name is a name too.
		}

		var table Table[int]
		want := map[string]int{}
		for step := range 20_000 {
			name := randomName()
			if random.IntN(3) == 0 {
				table.Delete(name)
				delete(want, name)
			} else {
				table.Set(name, step)
				want[name] = step
			}

			name = randomName()
			value, found := table.Lookup(name)
			wantValue, wantFound := want[name]
			if value != wantValue || found != wantFound || table.Len() != len(want) {
				t.Fatalf("step %d: %q gives %d, %v among %d names; want %d, %v among %d",
					step, name, value, found, table.Len(), wantValue, wantFound, len(want))
			}
		}

		if !maps.Equal(maps.Collect(table.All()), want) {
			t.Errorf("with %d names, All differs from the map", nameCount)
		}
		if !slices.Equal(table.SortedNames(), slices.Sorted(maps.Keys(want))) {
			t.Errorf("with %d names, SortedNames differs from the map", nameCount)
		}
	}
}

func TestNamesWithOneHashAreToldApart(t *testing.T) {
	var first, second string
	byHash := map[uint32]string{}
	for i := 0; first == ""; i++ {
		second = strconv.Itoa(i)
		first = byHash[hashOf(second)]
		byHash[hashOf(second)] = second
	}

	var table Table[int]
	table.Set(first, 1)
	table.Set(second, 2)
	table.Delete(first)
	if table.Get(first) != 0 || table.Get(second) != 2 {
		t.Errorf("the deleted name gives %d and the other %d, want 0 and 2", table.Get(first), table.Get(second))
	}
}

func TestALoopMayDelete(t *testing.T) {
	var table Table[int]
	for i := range 100 {
		table.Set(strconv.Itoa(i), i)
	}
	for name := range table.All() {
		table.Delete(name)
	}
	if table.Len() != 0 {
		t.Errorf("%d names are left", table.Len())
	}
}
