package paged

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomKey draws from a few runs, of which one ends at the highest key.
func randomKey(random *rand.Rand) uint64 {
	const run = 3 * pageSize / 2
	starts := []uint64{0, 1<<32 - 1, math.MaxUint64 - run + 1}
	return starts[random.IntN(len(starts))] + random.Uint64N(run)
}

// deletes alternates between phases that fill a table and phases that empty it.
func deletes(random *rand.Rand, step int) bool { return step/2000%2 == 1 || random.IntN(4) == 0 }

func TestGetEachAgreesWithGet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var table Table[uint64, int]
	keys := make([]uint64, 100)
	for i := range keys {
		table.Set(randomKey(random), i+1)
		keys[i] = randomKey(random)
	}
	keys[40] = 1 << 40 // This key has no page.

	values := slices.Repeat([]int{-1}, len(keys))
	table.GetEach(keys, values)
	for i, key := range keys {
		if values[i] != table.Get(key) {
			t.Errorf("key %d has %d, want %d", key, values[i], table.Get(key))
		}
	}
}

func TestATableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var table Table[uint64, int]
	model := map[uint64]int{}
	for step := range 10_000 {
		key := randomKey(random)
		if deletes(random, step) {
			table.Delete(key)
			delete(model, key)
		} else {
			table.Set(key, step)
			model[key] = step
		}

		first := randomKey(random)
		want, has := model[first]
		if table.Get(first) != want || table.Has(first) != has || table.Len() != len(model) {
			t.Fatalf("step %d: key %d has %d among %d keys, want %d among %d", step, first, table.Get(first), table.Len(), want, len(model))
		}
		if step%50 == 0 {
			checkBetween(t, &table, model, first, randomKey(random))
			checkBetween(t, &table, model, 0, math.MaxUint64)
		}
	}
}

func checkBetween(t *testing.T, table *Table[uint64, int], model map[uint64]int, first, last uint64) {
	t.Helper()
	var got []uint64
	for key, value := range table.Between(first, last) {
		got = append(got, key)
		if value != model[key] {
			t.Fatalf("key %d came with %d, want %d", key, value, model[key])
		}
	}
	want := slices.Sorted(maps.Keys(model))
	want = slices.DeleteFunc(want, func(key uint64) bool { return key < first || key > last })
	if !slices.Equal(got, want) {
		t.Fatalf("from %d to %d, got %v, want %v", first, last, got, want)
	}
}

func TestATableMayBeEmptiedWhileItIsIterated(t *testing.T) {
	var table Table[uint64, bool]
	for key := range uint64(3 * pageSize) {
		table.Set(key, true)
	}
	for key := range table.All() {
		if key%2 == 1 {
			t.Fatalf("key %d came after its deletion", key)
		}
		table.Delete(key)
		table.Delete(key + 1)
	}
	if table.Len() != 0 || len(table.pages) != 0 {
		t.Errorf("%d keys and %d pages are left", table.Len(), len(table.pages))
	}
}

func TestPairsAgreeWithAMap(t *testing.T) {
	const memberCount = 5
	type pair struct {
		key    uint64
		member uint32
	}
	random := rand.New(rand.NewPCG(2, 0))
	var pairs Pairs[uint64, uint32, int]
	model := map[pair]int{}
	for step := range 9000 {
		p := pair{key: randomKey(random), member: random.Uint32N(memberCount)}
		switch {
		case step%10 == 0:
			pairs.DeleteRow(p.key)
			maps.DeleteFunc(model, func(other pair, _ int) bool { return other.key == p.key })
		case deletes(random, step):
			pairs.Delete(p.key, p.member)
			delete(model, p)
		default:
			pairs.Set(p.key, p.member, step)
			model[p] = step
		}
		p.member = random.Uint32N(memberCount)
		if pairs.Get(p.key, p.member) != model[p] || pairs.Len() != len(model) {
			t.Fatalf("step %d: %v has %d among %d, want %d among %d", step, p, pairs.Get(p.key, p.member), pairs.Len(), model[p], len(model))
		}
	}

	listed := map[pair]int{}
	for key, row := range pairs.Rows() {
		if len(row) == 0 {
			t.Errorf("key %d keeps an empty row", key)
		}
		for _, cell := range row {
			listed[pair{key, cell.Member}] = cell.Value
		}
	}
	if !maps.Equal(listed, model) {
		t.Errorf("the rows hold %v, want %v", listed, model)
	}
}

func TestSortAgreesWithTheStandardSort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	var keys []uint64
	for range 5000 {
		key := randomKey(random)
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	want := slices.Sorted(slices.Values(keys))
	Sort(keys)
	if !slices.Equal(keys, want) {
		t.Errorf("got %v, want %v", keys, want)
	}
}
