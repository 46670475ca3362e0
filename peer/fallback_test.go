package peer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestFieldCase31UnicastServesThePeerThatMulticastMisses(t *testing.T) {
	scenario(t, func(r *rig) {
		var log strings.Builder
		a := r.join("a", loggingTo(&log)).declare()
		b := r.join("b").declare()
		c := r.connect("c")
		r.Sim.BlockMulticast(c.simHost(), true)
		r.ok(errOf(c.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "c"})))
		r.quiesce(a, b, c.declare())

		for round, blocked := range []bool{true, false, true} {
			r.Sim.BlockMulticast(c.simHost(), blocked)
			var want []string
			for i := range 200 {
				a.send(fmt.Sprint(i))
				want = append(want, fmt.Sprint("receive Event Text=", i))
				r.Sleep(50 * time.Millisecond)
			}
			b.expect(want...)
			c.expect(want...)

			statusOfC := a.Status().Federates[2]
			warned := strings.Contains(log.String(), "using unicast")
			if statusOfC.Multicast == blocked || warned != blocked {
				r.t.Fatalf("in round %d, with multicast blocked %v, the status is %+v and the log %q",
					round, blocked, statusOfC, &log)
			}
			log.Reset()
		}
	})
}

func TestHeavyLossFloodsNoLog(t *testing.T) {
	scenario(t, func(r *rig) {
		var log strings.Builder
		a := r.join("a", loggingTo(&log)).declare()
		b := r.join("b").declare()
		c := r.join("c").declare()
		r.quiesce(a, b, c)

		r.Sim.SetFaults(sim.Faults{Loss: 0.3})
		warnings := func(sends int, gap time.Duration) int {
			log.Reset()
			for range sends {
				a.send("x")
				r.Sleep(gap)
			}
			return strings.Count(log.String(), "using unicast")
		}

		n := warnings(6000, 5*time.Millisecond)
		if n > 6 { // three for each peer
			r.t.Fatalf("30 s of loss gave %d warnings", n)
		}
		r.Sim.SetFaults(lan)
		warnings(100, 100*time.Millisecond) // the path recovers
		r.Sim.BlockMulticast(b.simHost(), true)
		if warnings(600, 100*time.Millisecond) != 1 {
			r.t.Fatalf("with multicast blocked after the loss, the log is %q", &log)
		}
	})
}
