package gossip_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// processorTime returns how long the threads of the processes have run.
func processorTime(b *testing.B, processes []*process) (total time.Duration) {
	for _, p := range processes {
		folder := fmt.Sprintf("/proc/%d/task/", p.cmd.Process.Pid)
		threads, err := os.ReadDir(folder)
		if err != nil {
			b.Fatal(err)
		}
		for _, thread := range threads {
			text, _ := os.ReadFile(folder + thread.Name() + "/schedstat") // The thread may have ended.
			var ran time.Duration
			_, _ = fmt.Sscan(string(text), &ran)
			total += ran
		}
	}
	return total
}

// BenchmarkCrowd starts many processes together. It reports the processor time that they have used
// when all have found each other, and what they use in each of the next two spans of 10 s.
func BenchmarkCrowd(b *testing.B) {
	for _, count := range []int{1, 128, 256} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			settings := privateSettings()
			settings.Ports = "28000-28999"
			settings.Key = fmt.Sprintf("meshrti1-%064d", 0) // A passphrase would cost processor time.
			began := time.Now()
			var crowd []*process
			for range count {
				crowd = append(crowd, spawn(b, settings))
			}
			for _, p := range crowd {
				eventually(b, "everyone", func() bool {
					return p.countOfKind(gossip.Found) >= count-1 && p.has(gossip.Settled, 0)
				})
			}
			checkAllMet(b, crowd)
			b.ReportMetric(time.Since(began).Seconds(), "wall-s")
			used := processorTime(b, crowd)
			b.ReportMetric(used.Seconds(), "start-cpu-s")
			for _, span := range []string{"next-cpu-s", "then-cpu-s"} {
				time.Sleep(10 * time.Second)
				before := used
				used = processorTime(b, crowd)
				b.ReportMetric((used - before).Seconds(), span)
			}
			suspicions := 0
			for _, p := range crowd {
				suspicions += p.countOfKind(gossip.Suspected)
			}
			b.ReportMetric(float64(suspicions), "suspicions")
		})
	}
}

// checkAllMet fails if two peers both settled without having found each other.
func checkAllMet(t testing.TB, crowd []*process) {
	found := map[[2]uint64]bool{}
	for _, p := range crowd {
		for _, id := range p.foundBeforeSettled() {
			found[[2]uint64{p.id, id}] = true
		}
	}
	for i, a := range crowd {
		for _, b := range crowd[:i] {
			if !found[[2]uint64{a.id, b.id}] && !found[[2]uint64{b.id, a.id}] {
				t.Errorf("%x and %x settled without each other", a.id, b.id)
			}
		}
	}
}

func TestProcessesThatStartTogetherMeetBeforeTheySettle(t *testing.T) {
	settings := privateSettings()
	settings.Ports = "25500-25699"
	var crowd []*process
	for range 40 {
		crowd = append(crowd, spawn(t, settings))
	}

	for _, p := range crowd {
		p.await(gossip.Settled, 0)
	}
	checkAllMet(t, crowd)
	latecomer := start(t, settings)
	latecomer.await(gossip.Settled, 0)
	found := latecomer.foundBeforeSettled()
	if len(found) != len(crowd) {
		t.Errorf("a latecomer found %d of %d", len(found), len(crowd))
	}
}

func openFiles(t *testing.T) int {
	files, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Fatal(err)
	}
	return len(files)
}

func TestTheNodesOfAProcessShareTheBeaconSocket(t *testing.T) {
	settings := privateSettings()
	settings.Ports = "25500-25699"
	first := start(t, settings)
	before := openFiles(t)
	const count = 32
	var nodes []*local
	for range count {
		nodes = append(nodes, start(t, settings))
	}
	// A node has a UDP socket, a listener and the mark that shows it to be running.
	eventually(t, "three files for each node", func() bool { return openFiles(t) <= before+3*count })

	// The socket outlives the node that opened it.
	first.stop()
	outsider := spawn(t, settings)
	outsider.await(gossip.Settled, 0)
	found := outsider.foundBeforeSettled()
	for _, n := range nodes {
		if !slices.Contains(found, n.id) {
			t.Errorf("%x did not answer", n.id)
		}
	}
}
