package ddm_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/ddm"
)

// overlap is the standard's rule, written without the package's help.
func overlap(a, b ddm.Region) bool {
	for _, x := range a {
		for _, y := range b {
			shared := 0
			met := 0
			for _, p := range x {
				for _, q := range y {
					if p.Dimension != q.Dimension {
						continue
					}
					shared++
					if p.Lower == q.Lower || p.Lower < q.Upper && q.Lower < p.Upper {
						met++
					}
				}
			}
			if shared > 0 && met == shared {
				return true
			}
		}
	}
	return false
}

// box makes a region over dimensions 0, 1, ... from pairs of bounds.
func box(bounds ...uint64) ddm.Region {
	var e ddm.Extent
	for i := 0; i < len(bounds); i += 2 {
		e = append(e, ddm.Range{Dimension: ddm.Dimension(i / 2), Lower: bounds[i], Upper: bounds[i+1]})
	}
	return ddm.Region{e}
}

func TestOverlaps(t *testing.T) {
	for _, c := range []struct {
		name string
		a, b ddm.Region
		want bool
	}{
		{"adjacent", box(0, 5), box(5, 9), false},
		{"equal points", box(5, 5), box(5, 5), true},
		{"point at the start", box(5, 5), box(5, 9), true},
		{"point inside", box(5, 5), box(0, 9), true},
		{"point at the end", box(5, 5), box(0, 5), false},
		{"one dimension of two", box(0, 5, 0, 5), box(0, 5, 5, 9), false},
		{"the only shared dimension", box(0, 5), box(0, 5, 5, 9), true},
		{"no shared dimension", box(0, 5), ddm.Region{{{Dimension: 1, Upper: 5}}}, false},
		{"second extent", append(box(0, 1), box(7, 8)...), box(5, 9), true},
		{"no extent", nil, box(0, 9), false},
	} {
		if c.a.Overlaps(c.b) != c.want || c.b.Overlaps(c.a) != c.want {
			t.Errorf("%s: want %v both ways round", c.name, c.want)
		}
	}
}

// space draws regions of every size and shape, at a scale that its seed chooses.
type space struct {
	*rand.Rand
	origin     uint64
	scale      int
	dimensions int
	mixed      bool
}

func newSpace(seed uint64) space {
	s := space{Rand: rand.New(rand.NewPCG(seed, 0)), scale: []int{2, 6, 20, 64}[seed%4], mixed: seed%3 == 0}
	s.dimensions = 1 + s.IntN(5)
	s.origin = []uint64{0, math.MaxUint64 << s.scale}[s.IntN(2)]
	return s
}

func (s space) rangeAt(d ddm.Dimension, lower uint64) ddm.Range {
	width := s.Uint64() >> (64 - s.IntN(s.scale+1))
	return ddm.Range{Dimension: d, Lower: lower, Upper: lower + min(width, math.MaxUint64-lower)}
}

func (s space) region() ddm.Region {
	r := make(ddm.Region, []int{1, 1, 1, 1, 1, 0, 2, 5}[s.IntN(8)])
	for i := range r {
		for d := range ddm.Dimension(s.dimensions) {
			if !s.mixed || s.IntN(3) > 0 {
				cluster := []int{s.scale, s.scale, s.scale / 2, 0}[s.IntN(4)]
				r[i] = append(r[i], s.rangeAt(d, s.origin+s.Uint64()>>(64-cluster)))
			}
		}
	}
	return r
}

func (s space) nudge(r ddm.Region) ddm.Region {
	r = slices.Clone(r)
	for i := range r {
		r[i] = slices.Clone(r[i])
		for j, old := range r[i] {
			r[i][j] = s.rangeAt(old.Dimension, old.Lower+s.Uint64N(5)-2)
		}
	}
	return r
}

func TestIndexAgreesWithAllPairs(t *testing.T) {
	for seed := range uint64(36) {
		s := newSpace(seed)
		var index, twin ddm.Index[int]
		regions := make([]ddm.Region, 600)
		present := map[int]bool{}
		for step := range 6000 {
			// Phases of growth and of decline make the trees split and merge.
			key := s.IntN(len(regions))
			deletions := []int{1, 1, 10}[step/1500%3]
			if s.IntN(10) < deletions {
				regions[key] = nil
				delete(present, key)
				index.Delete(key)
				twin.Delete(key)
			} else {
				if present[key] && s.IntN(3) > 0 {
					regions[key] = s.nudge(regions[key])
				} else {
					regions[key] = s.region()
				}
				present[key] = true
				index.Set(key, regions[key])
				twin.Set(key, regions[key])
			}
			if step%20 != 0 {
				continue
			}
			query := s.region()
			want := []int{-1}
			for key, r := range regions {
				if overlap(r, query) {
					want = append(want, key)
				}
				if r.Overlaps(query) != (want[len(want)-1] == key) {
					t.Fatalf("seed %d: Overlaps is wrong for %v and %v", seed, r, query)
				}
			}
			got := index.Overlapping(query, []int{-1})
			if !slices.Equal(got, twin.Overlapping(query, []int{-1})) {
				t.Fatalf("seed %d, step %d: the same calls gave two orders", seed, step)
			}
			slices.Sort(got)
			if !slices.Equal(got, want) || index.Len() != len(present) {
				t.Fatalf("seed %d, step %d: got %v of %d keys, want %v of %d", seed, step, got, index.Len(), want, len(present))
			}
		}
	}
}

func TestOverlappingDoesNotAllocate(t *testing.T) {
	s := newSpace(6)
	var index ddm.Index[int]
	for key := range 1000 {
		index.Set(key, s.region())
	}
	query := append(box(0, 1<<19), box(0, 9, 0, 9)...)
	found := make([]int, 0, 1000)
	if n := testing.AllocsPerRun(10, func() { found = index.Overlapping(query, found[:0]) }); n != 0 || len(found) == 0 {
		t.Errorf("%v allocations to find %d keys", n, len(found))
	}
}

func TestGroupsOf(t *testing.T) {
	for _, c := range []struct {
		name string
		r    ddm.Region
		want ddm.GroupSet
	}{
		{"no extent", nil, 0},
		{"two cells of a line", box(10, 30), 0b110},
		{"past the bound", box(9999, 9999), 1 << 47},
		{"two columns of two rows", box(60, 180, 80, 240), 0b110<<8 | 0b110<<16},
		{"everything", box(0, 480, 0, 480, 7, 7), 1<<ddm.Groups - 1},
	} {
		if got := ddm.GroupsOf(c.r, func(ddm.Dimension) uint64 { return 480 }); got != c.want {
			t.Errorf("%s: got %b, want %b", c.name, got, c.want)
		}
	}
}

func TestOverlappingRegionsShareAGroup(t *testing.T) {
	for seed := range uint64(40) {
		s := newSpace(seed)
		s.mixed = false
		limit := []uint64{0, 1, 1<<s.scale - 1, math.MaxUint64}[s.IntN(4)]
		bound := func(ddm.Dimension) uint64 { return limit }
		for range 1000 {
			a := s.region()
			b := s.region()
			x := ddm.GroupsOf(a, bound)
			y := ddm.GroupsOf(b, bound)
			if bits.Len64(uint64(x)) > ddm.Groups || overlap(a, b) && x&y == 0 {
				t.Fatalf("seed %d: %v has groups %b and %v has %b", seed, a, x, b, y)
			}
		}
	}
}
