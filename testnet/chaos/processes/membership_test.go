package processes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

const shortGrace = 3 * time.Second

func needStops(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot stop a process")
	}
}

// These say where a pair of processes runs.
const (
	onOneHost  = false
	onTwoHosts = true
)

// pair starts a founder and a guest, and returns once they step together. The founder is the older, and breaks a tie.
// Each takes orders through the function that is returned.
func pair(t *testing.T, founder role, hosts bool, grace time.Duration) (*cluster, func(who int, order string)) {
	founder.Pace = pace
	commands := slices.Concat(steppers(1, founder), steppers(1, role{Pace: pace, Guest: true, Synchronizes: founder.Resigns}))
	var feeds []*os.File
	for i := range commands {
		orders, feed := newPipe(t)
		commands[i].Stdin = orders
		feeds = append(feeds, feed)
	}
	c := start(t, launch.Plan{Commands: commands, Hosts: hosts}, grace)
	if !founder.Resigns {
		c.awaitSteps(upTo(2))
	}
	return c, func(who int, order string) {
		must(fmt.Fprintln(feeds[who], order))
		time.Sleep(500 * time.Millisecond)
	}
}

func (c *cluster) awaitLoss(who ...int) {
	c.t.Helper()
	c.await("lose its connection", who, func(_ int, s seen) bool { return s.losses > 0 })
}

func TestABreakpointInTheOnlyFederateSplitsNothing(t *testing.T) {
	needStops(t)
	t.Parallel()
	// The second process starts once a line is written to the gate.
	gate, open := newPipe(t)
	waitForLine := []string{"sh", "-c", `read -r _ && exec "$@"`, "sh"}
	second := launch.Command{Args: slices.Concat(waitForLine, role{Pace: pace}.args()), Stdin: gate}
	c := start(t, launch.Plan{Commands: append(steppers(1, role{Pace: pace}), second)}, 10*time.Second)
	c.awaitSteps([]int{0})
	c.apply(launch.Pause, 2*time.Second, 0)
	must(fmt.Fprintln(open))
	c.awaitSteps(upTo(2))
	c.expectNoLoss(upTo(2))
}

func TestAStopOfEitherOfTwoNeverEndsTheOther(t *testing.T) {
	needStops(t)
	t.Parallel()
	for _, hosts := range []bool{onOneHost, onTwoHosts} {
		for stopped := range 2 {
			t.Run(fmt.Sprintf("process %d, on two hosts %v", stopped, hosts), func(t *testing.T) {
				if hosts || stopped == 1 {
					needTools(t)
				}
				t.Parallel()
				c, _ := pair(t, role{}, hosts, shortGrace)
				healthy := []int{1 - stopped}
				c.apply(launch.Pause, 3*shortGrace, stopped)
				took := c.awaitSteps(healthy)
				t.Log("the other stepped again after", took)
				c.awaitLoss(stopped)
				c.awaitSteps(upTo(2))
				c.expectNoLoss(healthy)
			})
		}
	}
}

func TestASwitchOutageEndsNobody(t *testing.T) {
	needTools(t)
	t.Parallel()
	all := upTo(3)
	c := start(t, launch.Plan{Commands: steppers(3, role{Pace: pace, Awaits: 3}), Hosts: true}, 10*time.Second)
	c.awaitSteps(all)
	c.apply(launch.Partition, 15*time.Second, 0)
	c.apply(launch.Partition, 17*time.Second, 1)
	time.Sleep(17 * time.Second)
	took := c.awaitSteps(all)
	t.Log("all stepped again after", took)
	c.expectNoLoss(all)
}

func TestAStoppedPeerThatHasResignedHoldsNobodyUp(t *testing.T) {
	needStops(t)
	t.Parallel()
	c, _ := pair(t, role{Awaits: 2, Resigns: true}, onOneHost, time.Hour)
	c.await("step", []int{0}, func(_ int, s seen) bool { return s.steps > 0 })
	c.awaitSteps([]int{1})
	c.apply(launch.Pause, 0, 0)
	took := c.awaitSteps([]int{1})
	t.Log("the other stepped again after", took)
	c.expectNoLoss(upTo(2))
}

// With a grace of an hour, only the proof of an end can remove anybody.
func TestTheSurvivorCarriesOnAfterAnEndAsOnWindows(t *testing.T) {
	needTools(t)
	t.Parallel()
	const dropNew = "tcp flags & (syn | ack) == syn drop"
	for name, orders := range map[string][]string{
		"reset":             {orderReset},
		"closed ports drop": {dropNew},
		"both":              {orderReset, dropNew},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, give := pair(t, role{}, onTwoHosts, time.Hour)
			for _, order := range orders {
				give(0, order)
			}
			c.apply(launch.Kill, 0, 0)
			took := c.awaitSteps([]int{1})
			t.Log("the survivor stepped again after", took)
			c.expectNoLoss([]int{1})
		})
	}
}

func TestAPortForwarderThatRestartsRemovesNobody(t *testing.T) {
	needTools(t)
	t.Parallel()
	c, give := pair(t, role{Forwarded: true}, onTwoHosts, shortGrace)
	give(0, orderStopForwarder)
	give(0, orderStartForwarder)
	c.awaitSteps(upTo(2))
	c.expectNoLoss(upTo(2))
}

func TestAContainerThatIsCutOffLeavesOneSide(t *testing.T) {
	needTools(t)
	t.Parallel()
	c, give := pair(t, role{Forwarded: true}, onTwoHosts, shortGrace)
	give(0, "meta l4proto udp drop")
	give(1, "meta l4proto udp drop")
	give(0, orderStopForwarder)
	before := c.snapshot()[1].steps
	c.awaitSteps([]int{0})
	time.Sleep(2 * shortGrace)
	if after := c.snapshot()[1]; after.steps > before {
		t.Errorf("both sides carry on: %+v", after.report)
	}
}

// largeModule writes 30 MB of classes whose names start with prefix.
func largeModule(t *testing.T, prefix string) string {
	var text strings.Builder
	text.WriteString("(FED (objects\n")
	for class := 0; text.Len() < 30e6; class++ {
		fmt.Fprintf(&text, "(class %s%d", prefix, class)
		for attribute := range 20 {
			fmt.Fprintf(&text, " (attribute %s%d reliable receive)", strings.Repeat("Long", 40), attribute)
		}
		text.WriteString(")\n")
	}
	file := filepath.Join(t.TempDir(), prefix+".fed")
	check(os.WriteFile(file, []byte(text.String()+"))"), 0o600))
	return file
}

func TestAJoinerThatLoadsForLongIsNotRemoved(t *testing.T) {
	needTools(t)
	files := []string{largeModule(t, "A"), largeModule(t, "B"), largeModule(t, "C"), largeModule(t, "D")}
	commands := slices.Concat(steppers(1, role{Pace: pace, Modules: files}), steppers(1, role{Pace: pace, Guest: true}))
	c := start(t, launch.Plan{Commands: commands}, time.Second)
	took := c.awaitSteps(upTo(2))
	t.Log("both stepped after", took)
	for i, s := range c.snapshot() {
		if s.Removals > 0 {
			t.Errorf("process %d saw %d removals", i, s.Removals)
		}
	}
}
