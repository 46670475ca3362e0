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

// drill is running processes, and what they have reported.
type drill struct {
	// over is set before the processes are ended, which can cut a long line short.
	over atomic.Bool

	*launch.Group
	t testing.TB
	// env is the processes' settings, but for their domain.
	env   []string
	mutex sync.Mutex
	seen  []seen
}

type seen struct {
	report
	at            time.Time
	steps, losses int
	memory        []report
	selves        map[string]bool
}

func needTools(t *testing.T) {
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skip("takes long or needs test hosts; set MESHRTI_TEST_REQUIRE_TOOLS=1")
	}
}

func start(t testing.TB, plan launch.Plan, grace time.Duration) *drill {
	d := &drill{t: t, env: []string{"MESHRTI_KEY=" + rand.Text(), "MESHRTI_GRACE=" + grace.String()}}
	if !plan.Hosts {
		d.env = append(d.env, "MESHRTI_INTERFACE=127.0.0.0/8")
	}
	for i := range plan.Commands {
		c := &plan.Commands[i]
		c.Env = d.env
		for range max(c.Count, 1) {
			d.seen = append(d.seen, seen{selves: map[string]bool{}})
		}
	}
	plan.OnLine = d.onLine
	var err error
	d.Group, err = launch.Start(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		d.over.Store(true)
		if result, _ := d.Stop(); slices.ContainsFunc(result.Processes, func(p launch.Process) bool { return p.Outcome == launch.Failed }) {
			t.Error(result.Error)
		}
	})
	return d
}

func steppers(count int, r role) []launch.Command {
	return []launch.Command{{Args: r.args(), Count: count}}
}

func (d *drill) onLine(index int, line string) {
	if d.over.Load() {
		return
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	s := &d.seen[index]
	s.report, s.at = report{}, time.Now()
	if err := json.Unmarshal([]byte(line), &s.report); err != nil {
		d.t.Errorf("process %d printed %q", index, line)
	}
	if s.Members == nil {
		s.losses++
		return
	}
	s.steps++
	s.selves[s.Self] = true
	if s.Heap > 0 {
		s.memory = append(s.memory, s.report)
	}
}

func (d *drill) look() []seen {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.seen)
}

// await waits until each of some processes has reached a state, and returns how long that took.
func (d *drill) await(what string, who []int, reached func(index int, s seen) bool) time.Duration {
	d.t.Helper()
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		all := d.look()
		i := slices.IndexFunc(who, func(i int) bool { return !reached(i, all[i]) })
		if i < 0 {
			return time.Since(began)
		}
		if time.Since(began) > 2*time.Minute {
			d.t.Fatalf("process %d never came to %s; its last report is %+v", who[i], what, all[who[i]].report)
		}
	}
}

// awaitSteps waits until exactly these processes are the federation, and have stepped further than they could alone.
func (d *drill) awaitSteps(who []int) time.Duration {
	d.t.Helper()
	before := d.look()
	return d.await(fmt.Sprint("step among ", who), who, func(i int, s seen) bool { return len(s.Members) == len(who) && s.steps >= before[i].steps+3 })
}

func (d *drill) apply(kind launch.FaultKind, length time.Duration, who ...int) {
	d.t.Helper()
	f := launch.Fault{Kind: kind, For: length}
	for _, i := range who {
		f.Who = append(f.Who, strconv.Itoa(i))
	}
	if err := d.Apply(f); err != nil {
		d.t.Fatal(err)
	}
}

func (d *drill) expectNoLoss(who []int) {
	d.t.Helper()
	for _, i := range who {
		if s := d.look()[i]; s.losses > 0 {
			d.t.Errorf("process %d lost its connection %d times", i, s.losses)
		}
	}
}

func upTo(count int) (all []int) {
	for i := range count {
		all = append(all, i)
	}
	return all
}

func (d *drill) steward(among []int) int {
	all := d.look()
	return among[slices.IndexFunc(among, func(i int) bool { return all[i].Steward })]
}

func without(all []int, some ...int) []int {
	return slices.DeleteFunc(slices.Clone(all), func(i int) bool { return slices.Contains(some, i) })
}

// With a grace of an hour, only the proof of an end can remove anybody.
func TestTimeAdvancesAfterEachKillDownToTheLastOfEight(t *testing.T) {
	left := upTo(8)
	d := start(t, launch.Plan{Commands: steppers(8, role{Pace: pace, Awaits: 8})}, time.Hour)
	for d.awaitSteps(left); len(left) > 1; {
		victim := d.steward(left)
		if len(left)%3 == 1 {
			victim = without(left, victim)[0]
		}
		began := time.Now()
		steward := victim == d.steward(left)
		d.apply(launch.Kill, 0, victim)
		left = without(left, victim)
		d.awaitSteps(left)
		t.Logf("%d left, steward killed %v: three more steps after %v", len(left), steward, time.Since(began))
	}
	d.expectNoLoss(upTo(8))
}

func TestAStopOfFiveSecondsEvictsNobody(t *testing.T) {
	needTools(t)
	all := upTo(3)
	d := start(t, launch.Plan{Commands: steppers(3, role{Pace: pace, Awaits: 3})}, 10*time.Second)
	d.awaitSteps(all)
	for _, victim := range []int{d.steward(all), without(all, d.steward(all))[0]} {
		d.apply(launch.Pause, 5*time.Second, victim)
		time.Sleep(5 * time.Second)
		d.awaitSteps(all)
	}
	d.expectNoLoss(all)
}

func TestThreeCarryOnAndTwoLoseTheirConnection(t *testing.T) {
	needTools(t)
	all := upTo(5)
	d := start(t, launch.Plan{Commands: steppers(5, role{Pace: pace, Awaits: 5}), Hosts: true}, 4*time.Second)
	d.awaitSteps(all)
	two := []int{d.steward(all), without(all, d.steward(all))[0]}
	three := without(all, two...)
	d.apply(launch.Partition, 10*time.Second, two...)
	t.Log("the three stepped again after", d.awaitSteps(three))
	d.await("lose its connection", two, func(_ int, s seen) bool { return s.losses > 0 })
	// The two try to join again, and can once the partition has healed. Every process checks all its events.
	d.awaitSteps(all)
	d.expectNoLoss(three)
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
	rules, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = rules.Close(), feed.Close() })
	founder := role{Pace: pace}
	guest := role{Pace: pace, Guest: true}
	if when == "at join" {
		guest.Rule = rule
	}
	commands := slices.Concat(steppers(1, founder), steppers(1, guest))
	commands[1].Stdin = rules
	if when == "at the steward" {
		commands[0].Stdin, commands[1].Stdin = rules, nil
	}
	d := start(t, launch.Plan{Commands: commands, Hosts: true}, grace)
	if when != "at join" {
		d.awaitSteps(upTo(2))
		must(fmt.Fprintln(feed, rule))
	}
	time.Sleep(3 * grace)
	before := d.look()
	d.await("step", []int{0}, func(_ int, s seen) bool { return s.steps > before[0].steps+20 })
	after := d.look()
	if after[1].steps > before[1].steps && (len(after[0].Members) != 2 || len(after[1].Members) != 2) {
		t.Errorf("two sides run: %+v and %+v", after[0].report, after[1].report)
	}
	t.Logf("the federation is %v, and the guest lost its connection %d times", after[0].Members, after[1].losses)
}

func TestFieldCase04SeedsReplaceMulticast(t *testing.T) {
	needTools(t)
	const seed = "10.77.0.1"
	commands := slices.Concat(steppers(1, role{Pace: pace, Seed: seed}), steppers(3, role{Pace: pace, Seed: seed, Guest: true}))
	d := start(t, launch.Plan{Commands: commands, Hosts: true}, time.Hour)
	d.awaitSteps(upTo(4))
	d.apply(launch.Kill, 0, 0)
	d.awaitSteps([]int{1, 2, 3})
}

// Four of the 16 processes last, though they resign and join again. The others are killed and replaced.
func TestSoakKeepsMemoryAndGoroutinesFlat(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("give -soak 20m -timeout 30m")
	}
	const lasting, gentle = 4, 200 * time.Millisecond
	commands := slices.Concat(steppers(lasting, role{Pace: gentle, Term: 2 * time.Minute}),
		steppers(16-lasting, role{Pace: gentle, Guest: true, Lifetime: 30 * time.Second}))
	d := start(t, launch.Plan{Commands: commands, Hosts: true, Loss: 0.02}, 10*time.Second)
	for end := time.Now().Add(*soakTime); time.Now().Before(end); time.Sleep(time.Second) {
		before := d.look()
		d.await("step on", upTo(lasting), func(i int, s seen) bool { return s.steps > before[i].steps })
	}
	d.expectNoLoss(upTo(16))
	result, err := d.Stop()
	joins := 0
	for i, s := range d.look() {
		joins += len(s.selves)
		if i >= lasting {
			continue
		}
		quarter := len(s.memory) / 4
		early := median(s.memory[quarter : 2*quarter])
		late := median(s.memory[3*quarter:])
		t.Logf("process %d: %d steps; heap %d then %d KiB; %d then %d goroutines", i, s.steps, early.Heap>>10, late.Heap>>10, early.Goroutines, late.Goroutines)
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
