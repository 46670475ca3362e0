package sim_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet/sim"
)

const ms = time.Millisecond

// run gives main a network with three hosts.
func run(t testing.TB, faults sim.Faults, main func(n *sim.Network, a, b, c *sim.Host)) {
	t.Helper()
	n := sim.New(1, faults)
	if err := n.Run(time.Hour, func() { main(n, n.NewHost(), n.NewHost(), n.NewHost()) }); err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestWhatEndsAPark(t *testing.T) {
	type scene struct {
		n      *sim.Network
		a, b   *sim.Host
		parker host.Parker
		cancel func()
	}
	for _, c := range []struct {
		name   string
		listen bool
		act    func(scene)
		want   time.Duration
	}{
		{name: "deadline", listen: true, act: func(scene) {}, want: 900 * ms},
		{name: "wake", act: func(s scene) { s.parker.Wake() }, want: 100 * ms},
		{name: "cancel", act: func(s scene) { s.cancel() }, want: 100 * ms},
		{name: "close", act: func(s scene) { _ = s.a.Close() }, want: 100 * ms},
		{name: "kill", listen: true, act: func(s scene) { s.a.Kill() }, want: 900 * ms},
		{name: "datagram", listen: true, act: func(s scene) { send(s.b, s.a, 0) }, want: 101 * ms},
		{name: "datagram unheard", act: func(s scene) { send(s.b, s.a, 0) }, want: 900 * ms},
		{name: "wake in a pause", want: 300 * ms, act: func(s scene) {
			s.a.Pause(200 * ms)
			s.parker.Wake()
		}},
	} {
		run(t, sim.Faults{Delay: ms}, func(n *sim.Network, a, b, _ *sim.Host) {
			n.Sleep(time.Second)
			news(a)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			parker := a.NewParker()
			n.Go(func() {
				n.Sleep(100 * ms)
				c.act(scene{n: n, a: a, b: b, parker: parker, cancel: cancel})
			})
			parker.Park(ctx, n.Now()+900*ms, c.listen)
			expect(t, c.name, n.Now()-time.Second, c.want)
		})
	}
}

func TestAWakeEndsOnlyTheNextPark(t *testing.T) {
	run(t, sim.Faults{}, func(n *sim.Network, a, _, _ *sim.Host) {
		parker := a.NewParker()
		parker.Wake()
		for _, want := range []time.Duration{0, time.Second} {
			parker.Park(t.Context(), time.Second, false)
			expect(t, "time", n.Now(), want)
		}
	})
}

func TestWithTimeout(t *testing.T) {
	run(t, sim.Faults{}, func(n *sim.Network, a, _, _ *sim.Host) {
		outer, cancelOuter := n.WithTimeout(t.Context(), time.Minute)
		defer cancelOuter()
		inner, cancelInner := n.WithTimeout(outer, host.Forever)
		defer cancelInner()
		early, cancel := n.WithTimeout(outer, time.Second)
		cancel()
		a.NewParker().Park(inner, host.Forever, false)
		expect(t, "time", n.Now(), time.Minute)
		expect(t, "errors", []error{outer.Err(), inner.Err(), early.Err()},
			[]error{context.DeadlineExceeded, context.DeadlineExceeded, context.Canceled})
	})
}

func TestWaitSeesEveryStep(t *testing.T) {
	run(t, sim.Faults{}, func(n *sim.Network, a, _, _ *sim.Host) {
		count := 0
		a.Go(func() {
			for ; ; count++ {
				n.Sleep(0)
			}
		})
		n.Wait(func() bool { return count == 7 })
		a.Kill()
		n.Sleep(time.Second)
		expect(t, "count", count, 7)
	})
}

func TestStallsAreErrors(t *testing.T) {
	for want, pause := range map[error]time.Duration{
		sim.ErrDeadlock:  host.Forever,
		sim.ErrTimeLimit: time.Second,
		sim.ErrLivelock:  0,
	} {
		n := sim.New(42, sim.Faults{})
		err := n.Run(time.Minute, func() {
			for {
				n.Sleep(pause)
			}
		})
		if !errors.Is(err, want) || !strings.Contains(err.Error(), "seed 42") || !strings.Contains(err.Error(), "sim_test.go:") {
			t.Errorf("got %v, want %v with the seed and the place", err, want)
		}
	}
}

// parkUnder parks for ever as a peer does, with a lock that it takes back on the way out.
func parkUnder(mu *sync.Mutex, h *sim.Host) {
	mu.Lock()
	defer mu.Unlock()
	parker := h.NewParker()
	for {
		func() {
			mu.Unlock()
			defer mu.Lock()
			parker.Park(context.Background(), host.Forever, false)
		}()
	}
}

func TestTasksUnwindWhenRunEnds(t *testing.T) {
	var mu sync.Mutex
	unwound := 0
	run(t, sim.Faults{}, func(n *sim.Network, a, b, c *sim.Host) {
		for _, h := range []*sim.Host{a, b, c} {
			h.Go(func() {
				defer func() { unwound++ }()
				defer parkUnder(&mu, h)
				parkUnder(&mu, h)
			})
		}
		n.Sleep(ms)
		a.Kill()
		b.Pause(host.Forever)
		n.Sleep(time.Minute)
		expect(t, "unwound early", unwound, 0)
		n.Go(func() { t.Error("a task started after main returned") })
	})
	expect(t, "unwound", unwound, 3)
}

// failUnderLock runs a task that fails while it holds a lock that another needs to unwind.
func failUnderLock(fail func()) error {
	var mu sync.Mutex
	n := sim.New(1, sim.Faults{})
	h := n.NewHost()
	h.Go(func() {
		n.Sleep(ms)
		mu.Lock()
		fail()
	})
	return n.Run(time.Hour, func() { parkUnder(&mu, h) })
}

func TestPanicAndGoexitSurface(t *testing.T) {
	err := failUnderLock(func() { panic([]string{"boom"}) })
	text := fmt.Sprint(err)
	explained := strings.Contains(text, "host 0: [boom]") && strings.Contains(text, "TestPanicAndGoexitSurface")
	if !errors.Is(err, sim.ErrPanic) || !explained {
		t.Errorf("got %v, want the panic with its host and stack", err)
	}
	var wg sync.WaitGroup
	wg.Go(func() {
		err := failUnderLock(runtime.Goexit)
		t.Errorf("Run returned %v after Goexit", err)
	})
	wg.Wait()
}

// chatter makes hosts multicast to each other in rounds, and reports each datagram received.
func chatter(n *sim.Network, hosts, rounds int, heard func(*sim.Host, []byte)) error {
	for range hosts {
		h := n.NewHost()
		h.Go(func() {
			_ = h.Join(group)
			parker := h.NewParker()
			message := datagram(h, uint32(h.Random()))
			handle := func(d []byte) { heard(h, d) }
			for {
				h.Multicast(group, message, len(message))
				next := h.Now() + ms
				for h.Now() < next {
					parker.Park(context.Background(), next, true)
					h.NextEvent()
					h.Receive(handle)
				}
			}
		})
	}
	return n.Run(host.Forever, func() { n.Sleep(time.Duration(rounds) * ms) })
}

var rough = sim.Faults{Loss: 0.1, Duplicate: 0.1, Reorder: 0.1, Delay: ms / 10, Jitter: ms / 10}

func TestTheSeedFixesEverything(t *testing.T) {
	history := func(seed uint64) (lines []string) {
		n := sim.New(seed, rough)
		n.Trace(func(d sim.Datagram) { lines = append(lines, fmt.Sprint(d)) })
		heard := func(h *sim.Host, d []byte) { lines = append(lines, fmt.Sprintf("%v %v %x", n.Now(), h, d)) }
		if err := chatter(n, 4, 50, heard); err != nil {
			t.Fatal(err)
		}
		return lines
	}
	one := history(1)
	again := history(1)
	other := history(2)
	if len(one) < 1000 || !slices.Equal(one, again) || slices.Equal(one, other) {
		t.Errorf("want one history for each seed; the first has %d lines", len(one))
	}
}

func TestSeedsTryEveryOrder(t *testing.T) {
	orders := map[string]bool{}
	for seed := range uint64(100) {
		n := sim.New(seed, sim.Faults{})
		order := ""
		for _, name := range []string{"a", "b", "c"} {
			n.Go(func() { order += name })
		}
		expect(t, "error", n.Run(ms, func() { n.Sleep(ms) }), nil)
		orders[order] = true
	}
	expect(t, "orders", len(orders), 6)
}

// BenchmarkChatter has 8 hosts. One operation is a round: 8 multicasts and about 56 deliveries.
func BenchmarkChatter(b *testing.B) {
	b.ReportAllocs()
	expect(b, "error", chatter(sim.New(1, rough), 8, b.N, func(*sim.Host, []byte) {}), nil)
}

// BenchmarkStart makes 8 hosts, runs one round and unwinds.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		expect(b, "error", chatter(sim.New(1, rough), 8, 1, func(*sim.Host, []byte) {}), nil)
	}
}
