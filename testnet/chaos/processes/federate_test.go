// Package processes_test kills, stops and cuts off federates that are real processes.
package processes_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// TestMain lets the test binary stand in for the federates.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	var r role
	check(json.Unmarshal([]byte(os.Args[2]), &r))
	if r.Lifetime > 0 {
		r.churn()
	} else {
		r.play()
	}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// role is what a process does.
type role struct {
	// Pace is the pause between steps. Awaits is how many federates must join before the first.
	Pace   time.Duration
	Awaits int
	// Guest never creates the federation.
	Guest bool
	// Rule is a firewall rule to set as the process joins. Later ones come on standard input.
	Rule string
	// Seed, if set, is the only way to the others, since all multicast is dropped.
	Seed string
	// Forwarded has the TCP connections to the process pass through a port forwarder.
	Forwarded bool
	// Resigns has it resign after its first step with company, and stay connected.
	Resigns bool
	// Synchronizes has it achieve a synchronization point at each step.
	Synchronizes bool
	// Padding makes its events so many times as long.
	Padding int
	// User, if set, is the user that it becomes. FileSize, if set, limits its files and so its shared memory.
	User     int
	FileSize uint64
	// LimitsAddresses lets its address space grow by only three quarters.
	LimitsAddresses bool
	// Modules are merged into the FOM as it joins.
	Modules []string
	// Lifetime, if set, has the process run one child after another, and kill each after about so long.
	Lifetime time.Duration
	// Term, if set, has it resign and join again after about so long, and report its memory.
	Term time.Duration
}

func (r role) args() []string {
	return []string{must(os.Executable()), "play", string(must(json.Marshal(r)))}
}

// report is a line of output. With no members, it says that the connection was lost.
type report struct {
	Time      int64
	Execution uint64
	Members   []string
	Self      string
	Steward   bool
	// Joined is when the join returned, and Stepped is when this step did. Datagrams and Removals are counts since the start.
	Joined, Stepped     time.Time
	Datagrams, Removals uint64
	// Siblings counts the members that it reaches through shared memory, and Shared is how many of the bytes Sent went that way.
	Siblings     int
	Sent, Shared uint64
	Heap         uint64
	Goroutines   int
}

// churn runs one child after another in the same role, and kills each at a random time.
func (r role) churn() {
	lifetime := r.Lifetime
	r.Lifetime = 0
	args := r.args()
	for {
		ctx, cancel := context.WithTimeout(context.Background(), rand.N(2*lifetime))
		child := exec.CommandContext(ctx, args[0], args[1:]...)
		child.Stdout = os.Stdout
		child.Stderr = os.Stderr
		err := child.Run()
		if child.ProcessState != nil && child.ProcessState.Exited() {
			check(fmt.Errorf("a federate ended by itself: %w", err))
		}
		cancel()
	}
}

// stepper sends an event for every time, and checks that it gets the others' with no gap.
type stepper struct {
	*peer.Peer
	role
	model  *omt.Module
	joined time.Time
	now    int64
	last   map[peer.FederateHandle]int64
}

func (r role) play() {
	go func() {
		orders := bufio.NewScanner(os.Stdin)
		for orders.Scan() {
			obey(orders.Text())
		}
	}()
	s := &stepper{role: r, model: must(omt.ReadFile("../../../peer/testdata/world.xml"))}
	r.restrict()
	settings := peer.Settings{}
	if r.Forwarded {
		divertToForwarder()
	}
	if r.Seed != "" {
		firewall("ip daddr 224.0.0.0/4 drop")
		settings.Seeds = []string{r.Seed}
	}
	s.Peer = must(peer.Connect(peer.Config{Settings: settings, Callbacks: peer.Callbacks{
		ReceiveInteraction:   s.receive,
		RemoveObjectInstance: func(m peer.Removal) { delete(s.last, m.Producer) },
		ConnectionLost:       func(error) { check(json.NewEncoder(os.Stdout).Encode(report{})) },
	}}))
	for {
		err := s.serve()
		switch {
		case s.Guest && errors.Is(err, peer.ErrFederationExecutionDoesNotExist):
			time.Sleep(100 * time.Millisecond)
		case errors.Is(err, peer.ErrNotConnected) || errors.Is(err, peer.ErrConnectionFailed):
			must(s.EvokeCallback(context.Background(), 0)) // This runs ConnectionLost, unless it has run already.
			s.Guest = true
		default:
			check(err)
		}
		s.Awaits = 0
	}
}

func (s *stepper) textFor(stamp int64) []byte {
	return bytes.Repeat(binary.BigEndian.AppendUint64(nil, uint64(stamp)), 1+s.Padding)
}

func (s *stepper) receive(m peer.Interaction) {
	t := m.Time.Int()
	text := m.Values.Clone()[0].Data
	last := s.last[m.Producer]
	inThePast := t < s.now
	leavesGap := last != 0 && t != last+1
	garbled := !bytes.Equal(text, s.textFor(t))
	if inThePast || leavesGap || garbled {
		check(fmt.Errorf("at %d, federate %d's event for %d came after that for %d", s.now, m.Producer, t, last))
	}
	s.last[m.Producer] = t
}

func (s *stepper) join(ctx context.Context) (err error) {
	world := peer.Federation{Name: "drill", Modules: []*omt.Module{s.model}, TimeType: peer.Integer64Time}
	if s.Rule != "" {
		rule := s.Rule
		s.Rule = ""
		go firewall(rule)
	}
	if s.Guest {
		_, err = s.JoinFederationExecution(ctx, world.Name, peer.Federate{Files: s.Modules})
	} else {
		_, err = s.CreateAndJoin(ctx, world, peer.Federate{Files: s.Modules})
	}
	return err
}

// serve joins, and steps until its term is over or a call fails.
func (s *stepper) serve() error {
	ctx := context.Background()
	if err := s.join(ctx); err != nil {
		return err
	}
	s.joined = time.Now()
	s.now = 0
	s.last = map[peer.FederateHandle]int64{}
	event, text, err := s.InteractionClass("Event", "Text")
	thing, label, _ := s.ObjectClass("Thing", "Label")
	_, constrainErr := s.Constrain(ctx)
	err = errors.Join(
		err,
		constrainErr,
		s.PublishInteractionClass(event),
		s.SubscribeInteractionClass(event),
		s.PublishObjectClassAttributes(thing, label),
		s.SubscribeObjectClassAttributes(thing, label),
		s.WaitForFederates(ctx, s.Awaits))
	_, registerErr := s.RegisterObjectInstance(ctx, thing, "")
	start, regulateErr := s.Regulate(ctx, peer.Int(1))
	err = errors.Join(err, registerErr, regulateErr)
	if err != nil {
		return err
	}

	end := time.Now().Add(s.Term/2 + rand.N(s.Term+1))
	for s.now = start.Int(); s.Term == 0 || time.Now().Before(end); s.now++ {
		// The stamp is one more than the lookahead requires, since the first step may start after events for its own time.
		stamp := s.now + 2
		values := []peer.ParameterValue{{Handle: text[0], Data: s.textFor(stamp)}}
		if _, err := s.SendInteraction(ctx, event, values, peer.At(peer.Int(stamp))); err != nil {
			return err
		}
		if err := s.AdvanceTo(ctx, peer.Int(s.now+1)); err != nil {
			return err
		}
		if s.Synchronizes {
			if err := s.Synchronize(ctx, "step"); err != nil {
				return err
			}
		}
		s.report()
		if s.Resigns {
			check(s.ResignFederationExecution(ctx, peer.CancelThenDeleteThenDivest))
			time.Sleep(time.Hour)
		}
		time.Sleep(s.Pace)
	}
	return s.ResignFederationExecution(ctx, peer.CancelThenDeleteThenDivest)
}

func (s *stepper) report() {
	status := s.Status()
	line := report{
		Time:      s.now + 1,
		Execution: status.Execution,
		Joined:    s.joined,
		Stepped:   time.Now(),
		Datagrams: status.Counters.DatagramsSent,
		Removals:  status.Counters.ViewChanges,
		Sent:      status.Counters.BytesSent,
		Shared:    status.Counters.BytesShared,
	}
	for _, f := range status.Federates {
		line.Members = append(line.Members, f.Name)
		if f.SharedMemory {
			line.Siblings++
		}
		if f.Handle == status.Self {
			line.Self = f.Name
			line.Steward = f.Steward
		}
	}
	if s.Term > 0 && s.now%16 == 0 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		line.Heap = memory.HeapAlloc
		line.Goroutines = runtime.NumGoroutine()
	}
	if slices.Contains(line.Members, line.Self) {
		check(json.NewEncoder(os.Stdout).Encode(line))
	}
}
