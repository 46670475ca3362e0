package ddm_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/meshrti/meshrti/ddm"
)

const side = 1 << 20

type shape func(*rand.Rand) ddm.Region

func square(width uint64) shape {
	return func(r *rand.Rand) ddm.Region {
		x := r.Uint64N(side - width)
		y := r.Uint64N(side - width)
		return box(x, x+width, y, y+width)
	}
}

func thin(r *rand.Rand) ddm.Region {
	at := r.Uint64N(side)
	return []ddm.Region{box(0, side, at, at), box(at, at, 0, side)}[r.IntN(2)]
}

func clustered(r *rand.Rand) ddm.Region {
	x := r.Uint64N(4)<<60 + r.Uint64N(side)
	y := r.Uint64N(4)<<60 + r.Uint64N(side)
	return box(x, x+1000, y, y+1000)
}

func anySize(r *rand.Rand) ddm.Region { return square(side >> (1 + r.IntN(20)))(r) }

func (s shape) draw(count int, seed uint64) []ddm.Region {
	random := rand.New(rand.NewPCG(seed, 0))
	regions := make([]ddm.Region, count)
	for i := range regions {
		regions[i] = s(random)
	}
	return regions
}

func indexOf(regions []ddm.Region) *numbered {
	index := newNumbered(len(regions))
	for key, r := range regions {
		index.set(key, r)
	}
	return index
}

func BenchmarkOverlapping(b *testing.B) {
	for _, c := range []struct {
		name          string
		stored, query shape
	}{
		{"large-by-tiny", square(side / 20), square(1)},
		{"tiny-by-large", square(1), square(side / 10)},
		{"thin", thin, square(1)},
		{"clustered", clustered, clustered},
		{"any-size", anySize, square(1)},
	} {
		for _, count := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				index := indexOf(c.stored.draw(count, 1))
				queries := c.query.draw(4096, 2)
				var found []int
				matches := 0
				for i := 0; b.Loop(); i++ {
					found = index.Overlapping(queries[i%4096], found[:0])
					matches += len(found)
				}
				b.ReportMetric(float64(matches)/float64(b.N), "matches")
			})
		}
	}
}

// BenchmarkMove moves every tiny region in turn, each along its own straight line.
func BenchmarkMove(b *testing.B) {
	for _, step := range []uint64{side / 10_000, side / 1000} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint("step-", step, "/", count), func(b *testing.B) {
				regions := square(1).draw(count, 1)
				index := indexOf(regions)
				for i := 0; b.Loop(); i++ {
					key := i % count
					for axis := range regions[key][0] {
						r := &regions[key][0][axis]
						r.Lower = (r.Lower + uint64(key*(31+axis*66))%(2*step+1) - step) % side
						r.Upper = r.Lower + 1
					}
					index.set(key, regions[key])
				}
			})
		}
	}
}

func BenchmarkFill(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			regions := square(1).draw(count, 1)
			for b.Loop() {
				indexOf(regions)
			}
		})
	}
}
