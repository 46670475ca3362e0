package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/sim"
)

// A host that aborts a connection and is then out of reach looks like one whose process has ended.

// The reset looks like the end of a, so a must not use its place as tie-breaker.
func TestAHostThatAbortedAConnectionRemovesNobodyAcrossIt(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b := r.join("a"), r.join("b")
		r.Sleep(time.Minute)
		r.isolate(a)
		a.simHost().Abort(b.simHost())
		r.Sleep(time.Minute)
		b.expectMembers("b")
		a.expectMembers("a", "b")
	})
}

// Since b and c take m for gone, c leaves it no notice. Its end then looks innocent to m.
func TestOneThatMaySeemGoneVouchesForNoEnd(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		n, m, b, c := r.join("n"), r.join("m"), r.join("b"), r.join("c")
		r.Sleep(time.Minute)
		r.Sim.Partition([]*sim.Host{n.simHost(), m.simHost()})
		m.simHost().Abort(b.simHost())
		r.Sleep(40 * time.Second)
		c.simHost().Kill()
		r.Sleep(time.Second)
		r.isolate(b)
		r.Sleep(time.Minute)
		b.expectMembers("b")
		r.expectOneSide(n, b)
	})
}

// Since b takes y for gone, z would disregard the notice that y has served it.
func TestOneThatMaySeemGoneVouchesForNoStop(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		p, y, b, z := r.join("p"), r.join("y"), r.join("b"), r.join("z")
		r.Sleep(time.Minute)
		z.simHost().Pause(40 * time.Second)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.To != z.simHost() || d.From == b.simHost() })
		r.sever(b, p, y)
		r.sever(z, p)
		y.simHost().Abort(b.simHost())
		r.Sleep(30 * time.Second)
		r.sever(z, y)
		r.Sleep(time.Minute)
		r.expectOneSide(p, b)
	})
}

// The host of c still takes the knocks of m, but they bind c no longer.
func TestOneThatMaySeemGoneHasNoLeaseByItsKnocks(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		n, m, b, c := r.join("n"), r.join("m"), r.join("b"), r.join("c")
		r.Sleep(time.Minute)
		r.sever(b, n, m)
		r.sever(c, n)
		r.Sim.Filter(func(d sim.Datagram) bool { return !isBetween(d, m, c) })
		m.simHost().Abort(b.simHost())
		for len(b.Status().Federates) > 2 {
			r.Sleep(100 * time.Millisecond)
		}
		c.simHost().Pause(2 * time.Minute)
		r.Sleep(time.Minute)
		r.expectOneSide(n, b)
	})
}

func TestOneThatMaySeemGoneDoesNotOutliveThePeerThatTookItSo(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b, d := r.join("a"), r.join("b"), r.connect("d")
		r.Sleep(time.Minute)
		r.isolate(a)
		a.simHost().Abort(b.simHost())
		r.Sleep(time.Minute)
		r.ok(d.createAndJoin(r.ctx))
		r.Sim.Filter(func(datagram sim.Datagram) bool { return datagram.To != a.simHost() })
		r.Sim.Heal()
		r.sever(a, d)
		r.Sleep(time.Second)
		b.simHost().Kill()
		r.Sleep(time.Minute)
		d.expectMembers("d")
		r.expectOneSide(a, d)
	})
}
