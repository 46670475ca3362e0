package ddm_test

import (
	"slices"
	"testing"

	"github.com/meshrti/meshrti/ddm"
)

func TestDifferingAgreesWithAllPairs(t *testing.T) {
	differing := 0
	for seed := range uint64(12) {
		s := newSpace(seed)
		regions := make([]ddm.Region, 600)
		index := newNumbered(len(regions))
		for step := range 2400 {
			key := step % len(regions)
			if regions[key] != nil && s.IntN(2) == 0 {
				regions[key] = s.nudge(regions[key])
			} else {
				regions[key] = s.region()
			}
			index.set(key, regions[key])
			if step%20 == 0 {
				before := s.region()
				differing += checkDiffering(t, index, regions, before, s.nudge(before))
				differing += checkDiffering(t, index, regions, before, s.region())
			}
		}
	}
	if differing == 0 {
		t.Error("no overlap ever differed")
	}
}

func checkDiffering(t *testing.T, index *numbered, regions []ddm.Region, a, b ddm.Region) (differing int) {
	t.Helper()
	got := index.Differing(a, b, nil, len(regions))
	const few, leafSize = 10, 32
	some := index.Differing(a, b, nil, few)
	if len(some) < min(len(got), few+1) || len(some) > few+leafSize {
		t.Fatalf("from %v to %v, a search for more than %d of %d keys found %d", a, b, few, len(got), len(some))
	}
	slices.Sort(got)
	if len(slices.Compact(slices.Clone(got))) != len(got) {
		t.Fatalf("from %v to %v, keys repeat in %v", a, b, got)
	}
	for key, r := range regions {
		_, found := slices.BinarySearch(got, key)
		differs := overlap(r, a) != overlap(r, b)
		mayBeFound := max(len(r), len(a), len(b)) > 1 && overlap(r, a)
		if found != differs && (differs || !mayBeFound) {
			t.Fatalf("from %v to %v, the overlap of %v differs: %v; it was found: %v", a, b, r, differs, found)
		}
		if differs {
			differing++
		}
	}
	return differing
}
