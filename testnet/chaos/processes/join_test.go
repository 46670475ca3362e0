package processes_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

var crowdSize = flag.Int("crowd", 0, "how many processes to step together")

func TestACrowdStepsTogether(t *testing.T) {
	if *crowdSize == 0 {
		t.Skip("give -crowd 128")
	}
	all := upTo(*crowdSize)
	began := time.Now()
	c := start(t, launch.Plan{Commands: steppers(len(all), role{Awaits: len(all)})}, 10*time.Second)
	c.awaitSteps(all)
	// The times are the processes' own. Among so many, this one gets to read their reports late.
	seenAfter := time.Since(began)
	var joined, stepped []time.Duration
	var datagrams, removals uint64
	for _, s := range c.snapshot() {
		joined = append(joined, s.Joined.Sub(began))
		stepped = append(stepped, s.thirdStep.Sub(began))
		datagrams += s.Datagrams
		removals = max(removals, s.Removals)
	}
	t.Logf("the first had joined after %v and the last after %v; all had taken three steps after %v, which was known here after %v",
		slices.Min(joined), slices.Max(joined), slices.Max(stepped), seenAfter)
	var starts []int64
	for _, s := range c.snapshot() {
		starts = append(starts, s.Time-int64(s.steps))
	}
	t.Logf("that took %d datagrams and %d removals; they began at logical times from %d to %d",
		datagrams, removals, slices.Min(starts), slices.Max(starts))
	first := c.snapshot()[0].Time
	took := c.await("step on", all, func(_ int, s seen) bool { return s.Time >= first+20 && len(s.Members) == len(all) })
	t.Log("20 more steps took", took)
	c.expectNoLoss(all)
}

// BenchmarkJoin times a process from its launch until it has joined eight that are stepping.
func BenchmarkJoin(b *testing.B) {
	all := upTo(8)
	c := start(b, launch.Plan{Commands: steppers(len(all), role{Pace: pace, Awaits: len(all)})}, 10*time.Second)
	c.awaitSteps(all)
	var times []time.Duration
	args := role{Pace: pace}.args()
	for b.Loop() {
		late := exec.CommandContext(b.Context(), args[0], args[1:]...)
		late.Env = slices.Concat(os.Environ(), c.env, []string{"MESHRTI_DOMAIN=" + c.Domain()})
		late.Stderr = os.Stderr
		output := must(late.StdoutPipe())
		began := time.Now()
		check(late.Start())
		var first report
		check(json.NewDecoder(output).Decode(&first))
		times = append(times, first.Joined.Sub(began))
		check(late.Process.Kill())
		_ = late.Wait() // It was killed.
		c.awaitSteps(all)
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(slices.Max(times).Seconds()*1000, "worst-ms")
}
