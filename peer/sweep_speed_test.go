package peer_test

import (
	"cmp"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"
)

var (
	sweepRuns  = flag.Int("sweep-runs", 3, "how often BenchmarkSweep runs each size")
	sweepScale = flag.Int("sweep-scale", 1, "what BenchmarkSweep multiplies each N by")
	sweepSteps = flag.Bool("sweep-steps", false, "have BenchmarkSweep print every step, and not only the steepest")
)

// steepest is the most that a step's cost may grow from N to 10N.
const steepest = 15

// sweepRow is one step at both sizes.
type sweepRow struct{ small, large stepCost }

// timeRatio counts anything under 0.1 ms as that much, since a few page faults take as long.
func (r sweepRow) timeRatio() float64 {
	const least = 100 * time.Microsecond
	return float64(max(r.large.time, least)) / float64(max(r.small.time, least))
}

// memoryRatio counts anything under 1 MiB as that much, since the links' buffers come and go by as much.
func (r sweepRow) memoryRatio() float64 {
	const least = 1 << 20
	return float64(max(r.large.memory, least)) / float64(max(r.small.memory, least))
}

func (r sweepRow) steepness() float64 { return max(r.timeRatio(), r.memoryRatio()) }

func bySteepness(a, b sweepRow) int { return cmp.Compare(a.steepness(), b.steepness()) }

// measure gives each step's least cost of a few runs. Noise only adds time, so a sweep that looks too steep gets as many runs again.
func (w sweep) measure(b *testing.B) []sweepRow {
	var rows []sweepRow
	for run := range 2 * *sweepRuns {
		if run >= *sweepRuns && slices.MaxFunc(rows, bySteepness).steepness() <= steepest {
			break
		}
		// The sizes alternate, so that a noisy spell hits both. The first run also warms the heap up.
		large := w.runWith(b, 10*w.n, true)
		small := w.runWith(b, w.n, true)
		for i := range small {
			if i == len(rows) {
				rows = append(rows, sweepRow{small: small[i], large: large[i]})
			}
			rows[i] = sweepRow{small: cheaper(rows[i].small, small[i]), large: cheaper(rows[i].large, large[i])}
		}
	}
	return rows
}

func cheaper(a, b stepCost) stepCost {
	return stepCost{step: a.step, time: min(a.time, b.time), memory: min(a.memory, b.memory)}
}

// BenchmarkSweep prints the table of docs/performance.md. It has each sweep's steepest step, and any other that is too steep.
func BenchmarkSweep(b *testing.B) {
	// Garbage is collected only between steps, unless there is too much of it.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2 << 30))
	results := make([][]sweepRow, len(sweeps))
	for i, w := range sweeps {
		w.n *= *sweepScale
		b.Run(w.things, func(b *testing.B) {
			// One processor leaves no idle thread spinning.
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			results[i] = w.measure(b)
			b.ReportMetric(0, "ns/op")
		})
	}

	fmt.Println("| Things | N | Steps | Step | ms at N | at 10N | Ratio | MiB at N | at 10N | Ratio |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|")
	for i, rows := range results {
		for _, r := range rows {
			if *sweepSteps || r.steepness() > steepest || r == slices.MaxFunc(rows, bySteepness) {
				fmt.Printf(
					"| %s | %d | %d | %s | %s |\n",
					sweeps[i].things,
					sweeps[i].n**sweepScale,
					len(rows),
					r.small.step,
					r.figures(),
				)
			}
		}
	}
}

func (r sweepRow) figures() string {
	const mebibyte = 1 << 20
	return fmt.Sprintf("%.1f | %.1f | %.1f | %.1f | %.1f | %.1f",
		r.small.time.Seconds()*1000, r.large.time.Seconds()*1000, r.timeRatio(),
		float64(r.small.memory)/mebibyte, float64(r.large.memory)/mebibyte, r.memoryRatio())
}
