package ddm_test

import (
	"errors"
	"fmt"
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
			if extentsOverlap(x, y) {
				return true
			}
		}
	}
	return false
}

func extentsOverlap(x, y ddm.Extent) bool {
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
	return shared > 0 && met == shared
}

// box makes a region over dimensions 0, 1, ... from pairs of bounds.
func box(bounds ...uint64) ddm.Region {
	var e ddm.Extent
	for i := 0; i < len(bounds); i += 2 {
		e = append(e, ddm.Range{Dimension: ddm.Dimension(i / 2), Lower: bounds[i], Upper: bounds[i+1]})
	}
	return ddm.Region{e}
}

// numbered is an index whose items have the numbers from 0 as their values.
type numbered struct {
	ddm.Index[int]
	items []ddm.Item[int]
}

func newNumbered(count int) *numbered {
	x := &numbered{items: make([]ddm.Item[int], count)}
	for key := range x.items {
		x.items[key].Value = key
	}
	return x
}

func (x *numbered) set(key int, r ddm.Region) { x.Set(&x.items[key], r) }

func (x *numbered) remove(key int) { x.Delete(&x.items[key]) }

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

// trial is an index, a twin that gets the same calls, and the regions that both should hold.
type trial struct {
	space
	index, twin *numbered
	regions     []ddm.Region
	present     map[int]bool
}

func newTrial(seed uint64) *trial {
	const keys = 600
	return &trial{
		space:   newSpace(seed),
		index:   newNumbered(keys),
		twin:    newNumbered(keys),
		regions: make([]ddm.Region, keys),
		present: map[int]bool{},
	}
}

// change adds, moves or deletes one region.
func (r *trial) change(deletionsInTen int) {
	key := r.IntN(len(r.regions))
	if r.IntN(10) < deletionsInTen {
		r.regions[key] = nil
		delete(r.present, key)
		r.index.remove(key)
		r.twin.remove(key)
		return
	}

	if r.present[key] && r.IntN(3) > 0 {
		r.regions[key] = r.nudge(r.regions[key])
	} else {
		r.regions[key] = r.region()
	}
	r.present[key] = true
	r.index.set(key, r.regions[key])
	r.twin.set(key, r.regions[key])
}

// checkSearch compares one search with all pairs. Each list starts with -1, to show that a search appends.
func (r *trial) checkSearch() error {
	query := r.region()
	want := []int{-1}
	for key, region := range r.regions {
		overlaps := overlap(region, query)
		if overlaps {
			want = append(want, key)
		}
		if region.Overlaps(query) != overlaps {
			return fmt.Errorf("Overlaps is wrong for %v and %v", region, query)
		}
	}

	got := r.index.Overlapping(query, []int{-1})
	twinGot := r.twin.Overlapping(query, []int{-1})
	if !slices.Equal(got, twinGot) {
		return errors.New("the same calls gave two orders")
	}
	slices.Sort(got)
	if !slices.Equal(got, want) || r.index.Len() != len(r.present) {
		return fmt.Errorf("got %v of %d keys, want %v of %d", got, r.index.Len(), want, len(r.present))
	}
	return nil
}

func TestIndexAgreesWithAllPairs(t *testing.T) {
	for seed := range uint64(36) {
		r := newTrial(seed)
		for step := range 6000 {
			// Phases of growth and of decline make the trees split and merge.
			phase := step / 1500 % 3
			r.change([]int{1, 1, 10}[phase])
			if step%20 != 0 {
				continue
			}
			err := r.checkSearch()
			if err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
	}
}

func TestOverlappingDoesNotAllocate(t *testing.T) {
	s := newSpace(6)
	index := newNumbered(1000)
	for key := range 1000 {
		index.set(key, s.region())
	}
	query := append(box(0, 1<<19), box(0, 9, 0, 9)...)
	found := make([]int, 0, 1000)
	allocations := testing.AllocsPerRun(10, func() { found = index.Overlapping(query, found[:0]) })
	if allocations != 0 || len(found) == 0 {
		t.Errorf("%v allocations to find %d keys", allocations, len(found))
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
		got := ddm.GroupsOf(c.r, func(ddm.Dimension) uint64 { return 480 })
		if got != c.want {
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
