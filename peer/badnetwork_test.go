package peer_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/network/system"
	"github.com/meshrti/meshrti/testnet"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestLossChangesNothingReliable(t *testing.T) {
	const count = 600
	sizeOf := func(number int) int { return []int{1, 40, 1400, 9000}[number%4] }
	for _, loss := range []float64{0.01, 0.05, 0.2} {
		faults := lossy
		faults.Loss = loss
		simulate(t, 1, faults, func(r *rig) {
			r.Together(4, func(i int) {
				next := map[peer.FederateHandle]int{}
				total := 0
				a := r.join(fmt.Sprint(i), func(c *peer.Config) {
					c.Callbacks.ReceiveInteraction = func(m peer.Interaction) {
						number := next[m.Producer]
						text, _ := m.Values.Get(noteText)
						if !text.Equal(incompressible(number, sizeOf(number))) {
							r.t.Errorf("at loss %v, message %d is wrong", loss, number)
						}
						next[m.Producer]++
						total++
					}
				}).declare()

				r.ok(a.WaitForFederates(r.ctx, 4))
				r.ok(a.Synchronize(r.ctx, "start"))
				for number := range count {
					r.ok(a.sendNote(incompressible(number, sizeOf(number))))
				}
				r.ok(a.Synchronize(r.ctx, "end"))
				if total != 3*count || a.Status().Counters.Repairs == 0 {
					r.t.Errorf("at loss %v, %d messages came, with %+v", loss, total, a.Status().Counters)
				}
			})
		})
	}
}

// The simulated host panics on a datagram above the MTU.
func TestFieldCase32LargeValuesCrossSmallBuffers(t *testing.T) {
	simulate(t, 1, testnet.Faults{Loss: 0.01, Delay: 50 * time.Microsecond}, func(r *rig) {
		const count, large, lossySize = 8, 1 << 20, 30 << 10
		whole := map[peer.AttributeHandle]int{}
		h := r.Sim.NewHost()
		h.SetReceiveBuffer(208 << 10)
		b := &actor{rig: r, Peer: must(peer.Join(r.ctx, world, "b", peer.Config{Host: h, Callbacks: peer.Callbacks{
			ReflectAttributeValues: func(m peer.Reflection) {
				for attribute, v := range m.Values.All() {
					wrongLabel := attribute == label && !v.Equal(incompressible(whole[label], large))
					wrongNoise := attribute == noise && !v.Equal(incompressible(0, lossySize))
					if wrongLabel || wrongNoise {
						r.t.Errorf("a wrong value of %d bytes", v.Len())
					}
					whole[attribute]++
				}
			},
		}}))}

		a := r.join("a").declare()
		o := a.register(thing, "ball")
		r.quiesce(b.declare())

		for number := range count {
			a.update(o, label, string(incompressible(number, large)))
			for range 10 {
				r.Sleep(10 * time.Millisecond)
				a.update(o, noise, string(incompressible(0, lossySize)))
			}
		}

		b.takeCallbacks()
		if whole[label] != count || whole[noise] == 0 || whole[noise] >= 10*count {
			r.t.Fatalf("%d reliable and %d best-effort values came", whole[label], whole[noise])
		}
	})
}

// countingHost counts the large datagrams that the kernel hands over.
type countingHost struct {
	host.Host
	large atomic.Int64
}

func (h *countingHost) Receive(handle func([]byte)) {
	h.Host.Receive(func(datagram []byte) {
		if len(datagram) > 1000 {
			h.large.Add(1)
		}
		handle(datagram)
	})
}

func TestFieldCase33TheKernelFiltersOtherGroups(t *testing.T) {
	settings := peer.Settings{Interface: "127.0.0.0/8", Domain: fmt.Sprint("test-", rand.Uint64()), Key: "the key of one test"}
	r := &rig{Net: &testnet.Net{}, t: t, ctx: t.Context()}
	quiet := slog.New(slog.DiscardHandler)
	join := func(federation string) (*actor, *countingHost) {
		opened, _, err := system.Open(settings, quiet)
		r.ok(err)
		a := &actor{rig: r}
		h := &countingHost{Host: opened}
		config := peer.Config{Host: h, Log: quiet, Callbacks: a.callbacks()}
		a.Peer = must(peer.Join(r.ctx, peer.Federation{Name: federation, Modules: world.Modules}, "", config))
		t.Cleanup(func() { r.ok(a.Close()) })
		return a.declare(), h
	}

	a, _ := join("ours")
	_, member := join("ours")
	join("ours")
	stranger, outsider := join("theirs")
	deadline := time.Now().Add(time.Minute)
	for a.Status().Counters.Multicasts < 200 {
		r.ok(a.sendNote(incompressible(0, 1000)))
		if time.Now().After(deadline) {
			t.Fatal("loopback carries no multicast")
		}
		time.Sleep(time.Millisecond)
	}
	stranger.expect()
	if outsider.large.Load() > 0 || member.large.Load() == 0 {
		t.Fatalf("the kernel gave %d datagrams to a member, and %d to the other federation",
			member.large.Load(), outsider.large.Load())
	}
}

func TestASlowSubscriberSlowsItsSenderAndIsNamed(t *testing.T) {
	scenario(t, func(r *rig) {
		received := 0
		text := incompressible(0, 1000)
		a := r.join("a").declare()
		b := r.join("slow", smallQueue, func(c *peer.Config) {
			c.Callbacks.ReceiveInteraction = func(peer.Interaction) { received++ }
		}).declare()
		r.quiesce(a, b)

		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		const count, bound = 10_000, 3 << 20 // the queue's limit, and what can be under way
		sent := 0
		var err error
		for ; sent < count && err == nil; sent++ {
			err = errOf(a.SendInteraction(ctx, note, []peer.ParameterValue{{Handle: noteText, Data: incompressible(sent, 1000)}}))
		}
		_, isWait := errors.AsType[*peer.WaitError](err)
		namesSlow := isWait && strings.Contains(err.Error(), `"slow" (full queue)`)
		queued := b.Status().Counters.QueuedBytes
		if !namesSlow || queued > bound {
			r.t.Fatalf("after %d messages the queue holds %d bytes, and the error is %v", sent, queued, err)
		}

		// The send that failed is made again, with all the rest.
		r.concurrently(func() {
			for range count - sent + 1 {
				r.ok(a.sendNote(text))
			}
		}, func() {
			for received < count {
				r.ok(b.Evoke(r.ctx))
			}
		})

		b.takeCallbacks()
		if received != count {
			r.t.Fatalf("%d of %d messages came", received, count)
		}
	})
}

func TestAQueueThatOnlyItsSenderCanDrainFailsTheSend(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		b := r.join("b", smallQueue).declare().timeManaged(1)
		r.quiesce(a, b)
		r.concurrently(func() {
			var err error
			for sent := 0; sent < 10_000 && err == nil; sent++ {
				err = errOf(a.SendInteraction(
					r.ctx,
					event,
					[]peer.ParameterValue{{Handle: eventText, Data: incompressible(sent, 1000)}},
					at(3),
				))
			}
			r.fails(err, peer.ErrStuck)
			if !strings.Contains(err.Error(), `"b"`) {
				r.t.Errorf("%v does not name b", err)
			}
			r.advanceTogether(5, a)
		}, func() {
			r.advanceTogether(5, b)
		})
	})
}

func TestTwoSendersThatNeverReceiveFail(t *testing.T) {
	scenario(t, func(r *rig) {
		both := []*actor{r.join("a", smallQueue).declare(), r.join("b", smallQueue).declare()}
		r.quiesce(both...)
		stuck := 0
		r.Together(2, func(i int) {
			var err error
			for sent := 0; sent < 10_000 && err == nil; sent++ {
				err = both[i].sendNote(incompressible(sent, 1000))
			}
			if err != nil {
				r.fails(err, peer.ErrStuck)
				stuck++
			}
			must(both[i].EvokeMultipleCallbacks(r.ctx, 5*time.Second, time.Hour))
		})
		if stuck == 0 {
			r.t.Fatal("neither was told that it is stuck")
		}
	})
}

// otherKey is a host of the same domain with a key of its own.
type otherKey struct{ *sim.Host }

func (h otherKey) Info() host.Info {
	info := h.Host.Info()
	info.Key[0]++
	return info
}

func TestAPeerWithAnotherKeyGetsNowhere(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		stranger := must(peer.Connect(peer.Config{Host: otherKey{r.Sim.NewHost()}, Log: slog.New(slog.DiscardHandler)}))
		r.fails(errOf(stranger.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})),
			peer.ErrFederationExecutionDoesNotExist)
		a.expectMembers("a")
		if a.Status().Counters.Unreadable == 0 {
			r.t.Fatal("its datagrams were not counted")
		}
	})
}

func TestReplayedAlteredCutAndRandomDatagramsAreCountedAndIgnored(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		b := r.join("b").declare()
		var recorded [][]byte
		r.Sim.Trace(func(d sim.Datagram) {
			if d.To == b.simHost() {
				recorded = append(recorded, bytes.Clone(d.Bytes))
			}
		})

		a := r.join("a").declare()
		o := a.register(thing, "ball")
		r.Sleep(quietTime)
		a.update(o, label, "red")
		a.update(o, noise, "hiss")
		b.expect("discover Thing ball", "reflect ball Label=red", "reflect ball Noise=hiss")

		r.Sim.Trace(nil)
		late := r.connect("late")

		random := rand.New(rand.NewPCG(1, 1))
		for name, spoil := range map[string]func([]byte) []byte{
			"replayed": func(d []byte) []byte { return d },
			"altered": func(d []byte) []byte {
				d[random.IntN(len(d))] ^= 1 << random.IntN(8)
				return d
			},
			"cut":    func(d []byte) []byte { return d[:random.IntN(len(d))] },
			"random": func([]byte) []byte { return incompressible(random.Int(), random.IntN(1473)) },
		} {
			before := b.Status().Counters
			for _, d := range slices.Repeat(recorded, 10) {
				r.Sim.Inject(b.simHost(), spoil(bytes.Clone(d)))
				r.Sim.Inject(late.simHost(), spoil(bytes.Clone(d)))
			}
			b.expect()

			after := b.Status().Counters
			counted := after.Unreadable - before.Unreadable
			if name == "replayed" {
				counted = after.Replayed - before.Replayed
			}
			if counted != uint64(10*len(recorded)) || after.LedgerEntries != before.LedgerEntries {
				t.Errorf("of %d %s datagrams, %d were counted: %+v", 10*len(recorded), name, counted, after)
			}
		}

		r.ok(errOf(late.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "late"})))
		a.update(o, label, "blue")
		b.expect("reflect ball Label=blue")
		b.expectMembers("b", "a", "late")
	})
}

// A timeout that learns from acknowledgements which waited for repairs grows until it reaches its limit of 50 ms.
func TestLossDoesNotLengthenTheTimeouts(t *testing.T) {
	const federates, steps = 8, 300
	simulate(t, 1, testnet.Faults{Loss: 0.05, Delay: 50 * time.Microsecond}, func(r *rig) {
		all := make([]*actor, federates)
		for i := range all {
			all[i] = r.join(fmt.Sprint("f", i)).timeManaged(1)
		}
		start := r.Sim.Now()
		r.Together(federates, func(i int) {
			for step := range steps {
				r.ok(all[i].AdvanceTo(r.ctx, peer.Float(float64(step+1))))
			}
		})
		perStep := (r.Sim.Now() - start) / steps
		if perStep > time.Millisecond {
			t.Errorf("a step takes %v of simulated time", perStep)
		}
	})
}
