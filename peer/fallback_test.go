package peer_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func loggingTo(text *strings.Builder) func(*peer.Config) {
	return func(c *peer.Config) { c.Log = slog.New(slog.NewTextHandler(text, nil)) }
}

func TestFieldCase31UnicastServesThePeerThatMulticastMisses(t *testing.T) {
	scenario(t, func(r *rig) {
		var log strings.Builder
		a, b, c := r.join("a", loggingTo(&log)).declare(), r.join("b").declare(), r.connect("c")
		r.Sim.BlockMulticast(c.simHost(), true)
		r.ok(errOf(c.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "c"})))
		r.settle(a, b, c.declare())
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
			if a.Status().Federates[2].Multicast == blocked || strings.Contains(log.String(), "using unicast") != blocked {
				r.t.Fatalf("in round %d, with multicast blocked %v, the status is %+v and the log %q", round, blocked, a.Status().Federates[2], &log)
			}
			log.Reset()
		}
	})
}

func TestLossIsNotReportedAsBlockedMulticast(t *testing.T) {
	scenario(t, func(r *rig) {
		var log strings.Builder
		a, b, c := r.join("a", loggingTo(&log)).declare(), r.join("b").declare(), r.join("c").declare()
		r.settle(a, b, c)
		r.Sim.SetFaults(sim.Faults{Loss: 0.2})
		warnsWithin := func(sends int) bool {
			for range sends {
				a.send("x")
				r.Sleep(5 * time.Millisecond)
			}
			return strings.Contains(log.String(), "using unicast")
		}
		if warnsWithin(6000) {
			r.t.Fatalf("with loss alone, the log is %q", &log)
		}
		if r.Sim.BlockMulticast(c.simHost(), true); !warnsWithin(3000) {
			r.t.Fatal("the loss hid that multicast is blocked")
		}
	})
}
