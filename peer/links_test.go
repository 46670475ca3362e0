package peer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/testnet"
	"github.com/meshrti/meshrti/testnet/sim"
)

// streamed is how a stream of notes went.
type streamed struct {
	megabitsPerSecond float64
	sender, receiver  hla.Counters
}

// streamNotes sends count notes of 1,000 bytes from one federate to another, with a pause after each hundred.
func streamNotes(t *testing.T, faults testnet.Faults, count int, pause time.Duration) (result streamed) {
	const size = 1000
	simulate(t, 1, faults, func(r *rig) {
		received := 0
		a := r.join("a").declare()
		b := r.join("b", func(c *peer.Config) {
			c.Callbacks.ReceiveInteraction = func(peer.Interaction) { received++ }
		}).declare()

		r.Sleep(quietTime + 10*faults.Delay)
		began := r.Sim.Now()
		r.concurrently(func() {
			for number := range count {
				r.ok(a.sendNote(incompressible(number, size)))
				if pause > 0 && number%100 == 99 {
					r.Sleep(pause)
				}
			}
		}, func() {
			for received < count {
				r.ok(b.Evoke(r.ctx))
			}
		})

		result.megabitsPerSecond = float64(8*size*count) / 1e6 / (r.Sim.Now() - began).Seconds()
		r.Sleep(quietTime + 4*faults.Delay) // for the repairs that are still under way
		result.sender = a.Status().Counters
		result.receiver = b.Status().Counters
	})
	return result
}

func TestReorderingKeepsHalfTheRateOfAStream(t *testing.T) {
	const count = 20_000
	inOrder := streamNotes(t, testnet.Faults{Delay: 5 * time.Millisecond}, count, 0)
	reordered := streamNotes(t, testnet.Faults{Delay: 5 * time.Millisecond, Scatter: 200 * time.Microsecond}, count, 0)
	t.Logf("%.0f Mbit/s in order; %.0f Mbit/s reordered, with %d repairs",
		inOrder.megabitsPerSecond, reordered.megabitsPerSecond, reordered.sender.Repairs)
	if reordered.megabitsPerSecond < inOrder.megabitsPerSecond/2 {
		t.Error("the reordered stream has less than half the rate")
	}
}

func TestRepairsOnALongPathAreSeldomDuplicates(t *testing.T) {
	for _, roundTrip := range []time.Duration{80 * time.Millisecond, 800 * time.Millisecond} {
		s := streamNotes(t, testnet.Faults{Delay: roundTrip / 2, Loss: 0.01}, 20_000, roundTrip/8)
		t.Logf("at %v, %d of %d repairs were duplicates; %.1f Mbit/s",
			roundTrip, s.receiver.Duplicates, s.sender.Repairs, s.megabitsPerSecond)
		if s.sender.Repairs < 100 || s.receiver.Duplicates > s.sender.Repairs/10 {
			t.Errorf("at %v, the stream must need repairs, and at most a tenth may be duplicates", roundTrip)
		}
	}
}

// narrowPort drops the packets above mtu that go to or come from a host.
func narrowPort(r *rig, h *sim.Host, mtu int) {
	const ipAndUDPHeaders = 28
	r.Sim.Filter(func(d sim.Datagram) bool {
		crossesPort := d.From == h || d.To == h
		return !crossesPort || len(d.Bytes)+ipAndUDPHeaders <= mtu
	})
}

// largeValues counts the values of 5,000 bytes that arrive intact, by attribute.
type largeValues map[peer.AttributeHandle]int

var largeValue = incompressible(0, 5000)

func (got largeValues) count(c *peer.Config) {
	c.Callbacks.ReflectAttributeValues = func(m peer.Reflection) {
		for attribute, v := range m.Values.All() {
			if v.Equal(largeValue) {
				got[attribute]++
			}
		}
	}
}

// expectOneNarrowPath requires one warning of a path that drops large packets, which names the MTU.
func expectOneNarrowPath(r *rig, log *strings.Builder, mtu int) {
	r.t.Helper()
	if strings.Count(log.String(), "drops large packets") != 1 || !strings.Contains(log.String(), fmt.Sprint("mtu=", mtu)) {
		r.t.Errorf("the log should name an MTU of %d once, and is %q", mtu, log)
	}
}

func TestAJoinerBehindANarrowPortGetsItsSnapshotAndEveryUpdate(t *testing.T) {
	for _, mtu := range []int{1280, 576} {
		simulate(t, 1, lan, func(r *rig) {
			const objects, updates = 500, 20
			var log strings.Builder
			wide := largeValues{}
			narrow := largeValues{}
			a := r.join("a", loggingTo(&log)).declare()
			b := r.join("b", wide.count).declare()
			ball := a.register(thing, "ball")
			for number := range objects {
				a.register(thing, fmt.Sprint("thing ", number))
			}
			c := r.connect("c", narrow.count)

			narrowPort(r, c.simHost(), mtu)
			r.ok(errOf(c.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "c"})))
			discovered := len(c.declare().takeCallbacks())
			if discovered != objects+1 {
				t.Errorf("the joiner had %d callbacks, want %d discoveries", discovered, objects+1)
			}

			for range updates {
				a.update(ball, noise, string(largeValue))
				a.update(ball, label, string(largeValue))
			}
			r.quiesce(b, c)
			r.deeplyEqual(wide, largeValues{label: updates, noise: updates})
			r.deeplyEqual(narrow, largeValues{label: updates, noise: updates})
			expectOneNarrowPath(r, &log, mtu)
		})
	}
}

func TestAPathThatNarrowsMidRunLosesNothingReliable(t *testing.T) {
	scenario(t, func(r *rig) {
		const updates = 200
		var log strings.Builder
		wide := largeValues{}
		narrow := largeValues{}
		a := r.join("a", loggingTo(&log)).declare()
		b := r.join("b", wide.count).declare()
		c := r.join("c", narrow.count).declare()
		ball := a.register(thing, "ball")
		r.quiesce(a, b, c)

		for number := range updates {
			if number == updates/2 {
				narrowPort(r, c.simHost(), 1280)
			}
			a.update(ball, label, string(largeValue))
			r.Sleep(time.Millisecond)
		}

		r.quiesce(b, c)
		r.deeplyEqual(wide, largeValues{label: updates})
		r.deeplyEqual(narrow, largeValues{label: updates})
		expectOneNarrowPath(r, &log, 1280)
	})
}

func TestACrowdOnIdleHostsWaitsNoLongerThanAFew(t *testing.T) {
	for _, federates := range []int{3, 32} {
		simulate(t, 1, lan, func(r *rig) {
			all := make([]*actor, federates)
			for i := range all {
				all[i] = r.join(fmt.Sprint("f", i))
			}
			var arrived time.Duration
			a := all[0].declare().timeManaged(1)
			b := r.join("b", func(c *peer.Config) {
				c.Callbacks.ReceiveInteraction = func(peer.Interaction) { arrived = r.Sim.Now() }
			}).declare()
			r.quiesce(a, b)

			// A timestamped message is batched for a bound that does not come. In the second round it is also lost once.
			for _, lose := range []bool{false, true} {
				r.Sleep(2 * time.Second)
				// The background task adapts its pace to a caller that has waited.
				must(a.EvokeCallback(r.ctx, 1500*time.Microsecond))
				r.Sim.Filter(func(d sim.Datagram) bool {
					drop := lose && len(d.Bytes) > 1000
					lose = lose && !drop
					return !drop
				})

				limit := 1500 * time.Microsecond
				if lose {
					limit = 4 * time.Millisecond
				}
				sent := r.Sim.Now()
				must(a.SendInteraction(
					r.ctx,
					event,
					[]peer.ParameterValue{{Handle: eventText, Data: incompressible(0, 1000)}},
					at(5),
				))

				for arrived < sent {
					r.ok(b.Evoke(r.ctx))
				}
				t.Logf("among %d it took %v", federates, arrived-sent)
				if arrived-sent > limit {
					t.Errorf("among %d it should take at most %v", federates, limit)
				}
			}
		})
	}
}
