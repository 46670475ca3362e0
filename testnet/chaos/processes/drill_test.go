package processes_test

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

var soakTime = flag.Duration("soak", 0, "how long to run the soak test")

const pace = 20 * time.Millisecond

// cluster is running processes, and what they have reported.
type cluster struct {
	*launch.Group
	t testing.TB
	// env is the processes' settings, but for their domain.
	env []string
	// over is set before the processes are ended, which can cut a long line short.
	over atomic.Bool

	mutex sync.Mutex
	seen  []seen
}

// seen is what one process has reported.
type seen struct {
	// report is its latest line.
	report
	steps, losses int
	// memory holds the reports that measured the heap.
	memory []report
	// selves holds each federate name that the process has had.
	selves map[string]bool
	// thirdStep is when its third step ended.
	thirdStep time.Time
}

func needTools(t *testing.T) {
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skip("takes long or needs test hosts; set MESHRTI_TEST_REQUIRE_TOOLS=1")
	}
}

func start(t testing.TB, plan launch.Plan, grace time.Duration) *cluster {
	c := &cluster{t: t, env: []string{"MESHRTI_KEY=" + rand.Text(), "MESHRTI_GRACE=" + grace.String()}}
	if !plan.Hosts {
		c.env = append(c.env, "MESHRTI_INTERFACE=127.0.0.0/8")
	}
	for i := range plan.Commands {
		command := &plan.Commands[i]
		command.Env = slices.Concat(c.env, command.Env)
		for range max(command.Count, 1) {
			c.seen = append(c.seen, seen{selves: map[string]bool{}})
		}
	}
	plan.OnLine = c.onLine
	var err error
	c.Group, err = launch.Start(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		c.over.Store(true)
		result, _ := c.Stop()
		failed := func(p launch.Process) bool { return p.Outcome == launch.Failed }
		if slices.ContainsFunc(result.Processes, failed) {
			t.Error(result.Error)
		}
	})
	return c
}

// newPipe returns a pipe that is closed when the test ends.
func newPipe(t *testing.T) (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = reader.Close()
		_ = writer.Close()
	})
	return reader, writer
}

func steppers(count int, r role) []launch.Command {
	return []launch.Command{{Args: r.args(), Count: count}}
}

func (c *cluster) onLine(index int, line string) {
	if c.over.Load() {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s := &c.seen[index]
	s.report = report{}
	if err := json.Unmarshal([]byte(line), &s.report); err != nil {
		c.t.Errorf("process %d printed %q", index, line)
	}
	if s.Members == nil {
		s.losses++
		return
	}
	s.steps++
	if s.steps == 3 {
		s.thirdStep = s.Stepped
	}
	s.selves[s.Self] = true
	if s.Heap > 0 {
		s.memory = append(s.memory, s.report)
	}
}

func (c *cluster) snapshot() []seen {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clone(c.seen)
}

// await waits until each of some processes has reached a state, and returns how long that took.
func (c *cluster) await(what string, who []int, reached func(index int, s seen) bool) time.Duration {
	c.t.Helper()
	began := time.Now()
	for {
		all := c.snapshot()
		i := slices.IndexFunc(who, func(i int) bool { return !reached(i, all[i]) })
		if i < 0 {
			return time.Since(began)
		}
		if time.Since(began) > 2*time.Minute {
			c.t.Fatalf("process %d never came to %s; its last report is %+v", who[i], what, all[who[i]].report)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// awaitSteps waits until exactly these processes are the federation, and have stepped further than they could alone.
func (c *cluster) awaitSteps(who []int) time.Duration {
	c.t.Helper()
	before := c.snapshot()
	return c.await(fmt.Sprint("step among ", who), who, func(i int, s seen) bool {
		return len(s.Members) == len(who) && s.steps >= before[i].steps+3
	})
}

func (c *cluster) apply(kind launch.FaultKind, length time.Duration, who ...int) {
	c.t.Helper()
	f := launch.Fault{Kind: kind, For: length}
	for _, i := range who {
		f.Who = append(f.Who, strconv.Itoa(i))
	}
	if err := c.Apply(f); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) expectNoLoss(who []int) {
	c.t.Helper()
	for _, i := range who {
		if s := c.snapshot()[i]; s.losses > 0 {
			c.t.Errorf("process %d lost its connection %d times", i, s.losses)
		}
	}
}

func upTo(count int) (all []int) {
	for i := range count {
		all = append(all, i)
	}
	return all
}

func (c *cluster) steward(among []int) int {
	all := c.snapshot()
	return among[slices.IndexFunc(among, func(i int) bool { return all[i].Steward })]
}

func without(all []int, some ...int) []int {
	return slices.DeleteFunc(slices.Clone(all), func(i int) bool { return slices.Contains(some, i) })
}

// With a grace of an hour, only the proof of an end can remove anybody.
func TestTimeAdvancesAfterEachKillDownToTheLastOfEight(t *testing.T) {
	left := upTo(8)
	c := start(t, launch.Plan{Commands: steppers(8, role{Pace: pace, Awaits: 8})}, time.Hour)
	c.awaitSteps(left)
	for len(left) > 1 {
		victim := c.steward(left)
		if len(left)%3 == 1 {
			victim = without(left, victim)[0]
		}
		began := time.Now()
		steward := victim == c.steward(left)
		c.apply(launch.Kill, 0, victim)
		left = without(left, victim)
		c.awaitSteps(left)
		t.Logf("%d left, steward killed %v: three more steps after %v", len(left), steward, time.Since(began))
	}
	c.expectNoLoss(upTo(8))
}

func TestAStopOfFiveSecondsEvictsNobody(t *testing.T) {
	needTools(t)
	all := upTo(3)
	c := start(t, launch.Plan{Commands: steppers(3, role{Pace: pace, Awaits: 3})}, 10*time.Second)
	c.awaitSteps(all)
	for _, victim := range []int{c.steward(all), without(all, c.steward(all))[0]} {
		c.apply(launch.Pause, 5*time.Second, victim)
		time.Sleep(5 * time.Second)
		c.awaitSteps(all)
	}
	c.expectNoLoss(all)
}

func TestThreeCarryOnAndTwoLoseTheirConnection(t *testing.T) {
	needTools(t)
	all := upTo(5)
	c := start(t, launch.Plan{Commands: steppers(5, role{Pace: pace, Awaits: 5}), Hosts: true}, 4*time.Second)
	c.awaitSteps(all)
	two := []int{c.steward(all), without(all, c.steward(all))[0]}
	three := without(all, two...)
	c.apply(launch.Partition, 10*time.Second, two...)
	took := c.awaitSteps(three)
	t.Log("the three stepped again after", took)
	c.awaitLoss(two...)
	// The two try to join again, and can once the partition has healed. Every process checks all its events.
	c.awaitSteps(all)
	c.expectNoLoss(three)
}

func TestAFirewallNeverLeavesTwoSidesRunning(t *testing.T) {
	needTools(t)
	for _, rule := range []string{
		"drop", "reject", "meta l4proto udp reject", "meta l4proto tcp drop", "meta l4proto tcp reject with tcp reset",
		"meta l4proto tcp reject with tcp reset; iifname eth0 reject",
	} {
		for _, when := range []string{"at join", "at the steward", "at the other"} {
			t.Run(rule+" "+when, func(t *testing.T) {
				t.Parallel()
				tryFirewall(t, rule, when)
			})
		}
	}
}

// Of two federates, either would carry on if it took the other for gone.
func tryFirewall(t *testing.T, rule, when string) {
	const grace = 2 * time.Second
	rules, feed := newPipe(t)
	founder := role{Pace: pace}
	guest := role{Pace: pace, Guest: true}
	if when == "at join" {
		guest.Rule = rule
	}
	commands := slices.Concat(steppers(1, founder), steppers(1, guest))
	if when == "at the steward" {
		commands[0].Stdin = rules
	} else {
		commands[1].Stdin = rules
	}
	c := start(t, launch.Plan{Commands: commands, Hosts: true}, grace)
	if when != "at join" {
		c.awaitSteps(upTo(2))
		must(fmt.Fprintln(feed, rule))
	}
	time.Sleep(3 * grace)
	before := c.snapshot()
	c.await("step", []int{0}, func(_ int, s seen) bool { return s.steps > before[0].steps+20 })
	after := c.snapshot()
	guestSteps := after[1].steps > before[1].steps
	together := len(after[0].Members) == 2 && len(after[1].Members) == 2
	if guestSteps && !together {
		t.Errorf("two sides run: %+v and %+v", after[0].report, after[1].report)
	}
	t.Logf("the federation is %v, and the guest lost its connection %d times", after[0].Members, after[1].losses)
}

func TestFieldCase04SeedsReplaceMulticast(t *testing.T) {
	needTools(t)
	const seed = "10.77.0.1"
	commands := slices.Concat(steppers(1, role{Pace: pace, Seed: seed}), steppers(3, role{Pace: pace, Seed: seed, Guest: true}))
	c := start(t, launch.Plan{Commands: commands, Hosts: true}, time.Hour)
	c.awaitSteps(upTo(4))
	c.apply(launch.Kill, 0, 0)
	c.awaitSteps([]int{1, 2, 3})
}

// Four of the 16 processes last, though they resign and join again. The others are killed and replaced.
func TestSoakKeepsMemoryAndGoroutinesFlat(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("give -soak 20m -timeout 30m")
	}
	const (
		lasting = 4
		gentle  = 200 * time.Millisecond
	)
	commands := slices.Concat(steppers(lasting, role{Pace: gentle, Term: 2 * time.Minute}),
		steppers(16-lasting, role{Pace: gentle, Guest: true, Lifetime: 30 * time.Second}))
	c := start(t, launch.Plan{Commands: commands, Hosts: true, Loss: 0.02}, 10*time.Second)
	end := time.Now().Add(*soakTime)
	for time.Now().Before(end) {
		before := c.snapshot()
		c.await("step on", upTo(lasting), func(i int, s seen) bool { return s.steps > before[i].steps })
		time.Sleep(time.Second)
	}
	c.expectNoLoss(upTo(16))
	result, err := c.Stop()
	joins := 0
	for i, s := range c.snapshot() {
		joins += len(s.selves)
		if i >= lasting {
			continue
		}
		quarter := len(s.memory) / 4
		early := median(s.memory[quarter : 2*quarter])
		late := median(s.memory[3*quarter:])
		t.Logf("process %d: %d steps; heap %d then %d KiB; %d then %d goroutines",
			i, s.steps, early.Heap>>10, late.Heap>>10, early.Goroutines, late.Goroutines)
		if late.Heap > early.Heap*5/4 || late.Goroutines > early.Goroutines*5/4 {
			t.Errorf("process %d grows", i)
		}
	}
	t.Logf("%d joins in %.0f s", joins, result.Seconds)
	if err != nil {
		t.Error(err)
	}
}

func median(reports []report) report {
	var heaps []uint64
	var goroutines []int
	for _, r := range reports {
		heaps = append(heaps, r.Heap)
		goroutines = append(goroutines, r.Goroutines)
	}
	slices.Sort(heaps)
	slices.Sort(goroutines)
	return report{Heap: heaps[len(heaps)/2], Goroutines: goroutines[len(heaps)/2]}
}
