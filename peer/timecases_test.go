package peer_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestFieldCase01RegulationEnabledDuringAJoin(t *testing.T) {
	// a enables regulation at the join's first datagram, then at its second, and so on past its last.
	for _, faults := range []testnet.Faults{lan, lossy} {
		for step, during := 0, true; during; step++ {
			simulate(t, uint64(step), faults, func(r *rig) {
				a := r.join("a")
				other := r.join("other")
				j := r.connect("j")
				r.quiesce(a, other)

				datagrams := 0
				joined := false
				r.Sim.Trace(func(sim.Datagram) { datagrams++ })
				r.concurrently(func() {
					r.ok(errOf(j.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "j"})))
					joined = true
				}, func() {
					r.Sim.Wait(func() bool { return datagrams >= step || joined })
					during = !joined
					r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
				})

				r.ok(errOf(j.Constrain(r.ctx)))
				j.requestAdvance(5)
				j.expect("TimeConstrainedEnabled 0")

				r.ok(a.AdvanceTo(r.ctx, peer.Float(4)))
				j.expect()
				r.ok(a.AdvanceTo(r.ctx, peer.Float(4.5)))
				j.expect("TimeAdvanceGrant 5")
			})
		}
	}
}

func TestFieldCase11ZeroLookaheadReply(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 0, 1)
		final := must(a.FinalTime())
		r.ok(a.NextMessageRequestAvailable(final))
		b.send("ask", at(5))
		b.requestAdvance(5)
		a.expect("receive Event Text=ask @5", "TimeAdvanceGrant 5")
		b.expect()

		a.send("reply", at(5))
		r.ok(a.NextMessageRequestAvailable(final))
		b.expect("receive Event Text=reply @5", "TimeAdvanceGrant 5")
	})
}

func TestFieldCase12NextMessageWithAnEmptyQueue(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()

		r.ok(errOf(b.Regulate(r.ctx, peer.Float(1))))
		r.ok(errOf(a.Constrain(r.ctx)))
		a.requestNextMessage(100)
		a.expect("TimeConstrainedEnabled 0")

		b.send("first", at(5))
		b.send("second", at(7))
		b.requestAdvance(10)
		a.expect("receive Event Text=first @5", "TimeAdvanceGrant 5")
	})
}

func TestFieldCase13ConstraintWaitsForGALT(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		r.ok(errOf(b.Regulate(r.ctx, peer.Float(1))))
		a.requestAdvance(10)
		a.expect("TimeAdvanceGrant 10")

		r.ok(a.EnableTimeConstrained())
		a.expect()
		b.requestAdvance(10)
		a.expect("TimeConstrainedEnabled 10")
	})
}

func TestFieldCase14LateRegulator(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		r.ok(a.AdvanceTo(r.ctx, peer.Float(10)))
		b := r.join("b").declare()
		start := must(b.Regulate(r.ctx, peer.Float(1))).Float()
		if start+1 <= 10 || start > 10 {
			r.t.Fatalf("b starts at %v", start)
		}
		b.expectInvalidSendTime(10)

		b.send("within", at(11))
		b.send("beyond", at(12))
		b.requestAdvance(20)
		a.requestAdvance(11)
		a.expect("TimeAdvanceGrant 10", "receive Event Text=within @11", "TimeAdvanceGrant 11")
	})
}

func TestFieldCase15OrderAndRetractionHandleOfAMessage(t *testing.T) {
	scenario(t, func(r *rig) {
		sender, constrained := timedPair(r, 1, 1)
		free := r.join("free").declare()
		r.quiesce(free)

		h := sender.send("x", at(5))
		sender.requestAdvance(5)
		constrained.requestAdvance(5)
		constrained.expect("receive Event Text=x @5", "TimeAdvanceGrant 5")
		constrained.expectOrders(peer.TimeStamp, peer.TimeStamp)
		free.expect("receive Event Text=x @5")
		free.expectOrders(peer.TimeStamp, peer.Receive)
		if constrained.last.Retraction != h || constrained.last.Producer != sender.handle {
			r.t.Fatalf("got %v from %v, want %v", constrained.last.Retraction, constrained.last.Producer, h)
		}
	})
}

func TestFieldCase25InteractionRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")
		r.ok(b.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{b.newStrip(0, 10)}))
		r.quiesce(b)

		a.send("touches", peer.InRegions(a.newStrip(10, 20)))
		a.send("overlaps", peer.InRegions(a.newStrip(9, 12)))
		b.expect("receive Event Text=overlaps")
	})
}

// All counters have 64 bits, so none can wrap; the times cross 2^32 halfway.
func TestFieldCase26LongRun(t *testing.T) {
	steps := int64(10_000)
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") == "1" {
		steps = 1_000_000
	}
	// One collection leaves the pools as they are in a run.
	liveBytes := func() int64 {
		runtime.GC()
		return heapSize()
	}
	simulate(t, 1, lan, func(r *rig) {
		f := world
		start := 1<<32 - steps/2
		f.TimeType = peer.Integer64Time
		var early, late int64
		r.Together(3, func(i int) {
			received := int64(0)
			constrained := i < 2
			p := r.Join(f, fmt.Sprint("f", i), peer.Config{Callbacks: peer.Callbacks{ReceiveInteraction: func(peer.Interaction) {
				received++
			}}})
			a := (&actor{Peer: p, rig: r}).declare()
			r.ok(errOf(a.Regulate(r.ctx, peer.Int(1))))
			r.ok(p.WaitForFederates(r.ctx, 3))
			r.ok(p.Synchronize(r.ctx, "start"))
			r.ok(p.AdvanceTo(r.ctx, peer.Int(start)))
			if constrained {
				r.ok(errOf(a.Constrain(r.ctx)))
			}
			r.ok(p.Synchronize(r.ctx, "step"))
			for step := int64(1); step <= steps; step++ {
				a.send("tick", peer.At(peer.Int(start+step+1)))
				r.ok(p.AdvanceTo(r.ctx, peer.Int(start+step)))
				if constrained && received != 2*(step-1) {
					t.Fatalf("f%d has %d messages at step %d", i, received, step)
				}
				switch {
				case !constrained: // nothing holds it back, so it keeps pace by the clock
					r.Sleep(100 * time.Microsecond)
				case i == 0 && step == steps/5:
					early = liveBytes()
				case i == 0 && step == steps-1:
					late = liveBytes()
				}
			}
		})

		grown := late - early
		if grown > 256<<10 {
			t.Errorf("memory grew by %d bytes in %d steps", grown, steps)
		}
	})
}

func TestFieldCase27SleepingUntilTheFinalTime(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 0.001, 0.001)
		reports := func() uint64 { return a.Status().Counters.TimeReports + b.Status().Counters.TimeReports }
		before := reports()
		r.ok(b.NextMessageRequest(must(b.FinalTime())))
		a.requestNextMessage(1e9)
		a.expect("TimeAdvanceGrant 1e+09")
		b.expect()
		sent := reports() - before
		if sent > 4 {
			r.t.Fatalf("it took %d reports", sent)
		}
	})
}

func TestFieldCase28StatusNamesWhoHoldsUp(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		waits := func(want ...string) {
			r.t.Helper()
			r.quiesce(a, b)
			var got []string
			for _, w := range a.Status().Waits {
				got = append(got, w.String())
			}
			if !slices.Equal(got, want) {
				r.t.Fatalf("a waits for %q, want %q", got, want)
			}
		}

		a.requestAdvance(5)
		waits(`"b" (time, bound 1)`)
		b.requestAdvance(5)
		waits()
		r.ok(a.RegisterFederationSynchronizationPoint("ready", nil))
		r.quiesce(a, b)

		r.ok(a.SynchronizationPointAchieved("ready", successfully))
		waits(`"b" (synchronization point "ready")`)
	})
}

// joinFailures is a log that fails the test if a group is refused, which unicast would otherwise hide.
type joinFailures struct{ t *testing.T }

func (l joinFailures) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("cannot join a multicast group")) {
		l.t.Errorf("%s", line)
	}
	return len(line), nil
}

// The region touches every group of the grid, which is more than one socket may join on Linux.
func TestFieldCase34RegionOverEveryCell(t *testing.T) {
	body := func(r *rig) {
		const cells = 500
		a := r.join("a").declare()
		watch := func(c *peer.Config) { c.Log = slog.New(slog.NewTextHandler(joinFailures{t}, nil)) }
		listeners := []*actor{r.join("b", watch), r.join("c", watch), r.join("d", watch)}

		for _, b := range listeners {
			whole := must(b.NewRegion(peer.Range{Dimension: dimX, Upper: 1000}, peer.Range{Dimension: dimY, Upper: 1000}))
			r.ok(b.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{whole}))
			r.ok(b.ReserveNames(r.ctx, b.name)) // returns once all know of the subscription
		}
		var want []string
		for cell := range uint64(cells) {
			x := cell % 25 * 40
			y := cell / 25 * 50
			a.send(fmt.Sprint(cell), peer.InRegions(must(a.NewRegion(
				alongX(x, x+40), peer.Range{Dimension: dimY, Lower: y, Upper: y + 50}))))
			want = append(want, fmt.Sprint("receive Event Text=", cell))
		}

		a.send("end")
		want = append(want, "receive Event Text=end")
		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		for _, b := range listeners {
			for !slices.Contains(b.log, want[cells]) {
				r.ok(b.Evoke(ctx))
			}
			if !slices.Equal(b.log, want) {
				r.t.Fatalf("%s got %q", b.name, b.log)
			}
		}
	}
	scenario(t, body)
	testnet.Loopback(t, func(n *testnet.Net) { body(&rig{Net: n, t: t, ctx: t.Context()}) })
}
