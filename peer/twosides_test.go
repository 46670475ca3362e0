package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

// Each test here is an order of events in which two sides would carry on if one rule were missing.

func (a *actor) killWithReset() {
	a.simHost().SetResetsAtEnd(true)
	a.simHost().Kill()
}

// expectNoRemovalBy checks that a federate either still lists the given members, or has been ended.
func (r *rig) expectNoRemovalBy(a *actor, members ...string) {
	r.t.Helper()
	if a.Status().Execution != 0 {
		a.expectMembers(members...)
	}
}

// The lease of b on a comes only by way of s, so a must keep the promise of s once s is lost.
func TestAVoteWaitsAgainWhenTheStewardIsLost(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s, a, b := r.join("s"), r.join("a").declare(), r.join("b").declare()
		r.Sleep(time.Minute)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.From != a.simHost() || d.To != b.simHost() })
		a.send("unanswered")
		r.Sleep(9900 * time.Millisecond)
		b.simHost().Suspend(time.Minute)
		r.Sleep(time.Second)
		a.expectWaitsFor("b")
		s.killWithReset()
		r.Sleep(5 * time.Second)
		a.expectMembers("s", "a", "b")
		r.Sleep(usualGrace)
		a.expectMembers("a")
	})
}

// joinAcrossACut has x join, lets only so many datagrams pass from the steward
// to the others, and then cuts the steward and x off. It runs then meanwhile.
func (r *rig) joinAcrossACut(steward, x *actor, passed int, then func()) {
	r.Sleep(5300 * time.Millisecond)
	r.Sim.Filter(func(d sim.Datagram) bool {
		if d.From != steward.simHost() || d.To == x.simHost() {
			return true
		}
		passed--
		return passed >= 0
	})
	r.Together(2, func(i int) {
		if i == 0 {
			ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
			defer cancel()
			_, _ = x.JoinFederationExecution(ctx, world.Name, peer.Federate{Name: "x"}) // It fails unless all was passed.
			return
		}
		r.Sleep(5 * time.Millisecond)
		r.Sim.Partition([]*sim.Host{steward.simHost(), x.simHost()})
		r.Sim.Filter(nil)
		r.Sleep(25 * time.Second)
		then()
	})
}

// With 2 datagrams the others hold the admission and miss its commit. With 7, only one of them holds the join.
func TestAJoinAcrossACutLeavesOneSide(t *testing.T) {
	for passed := range 8 {
		simulate(t, 1, lan, func(r *rig) {
			s, a, b, d := r.join("s"), r.join("a"), r.join("b"), r.connect("d")
			r.joinAcrossACut(s, r.connect("x"), passed, func() {
				a.expectMembers("a", "b")
				r.ok(d.createAndJoin(r.ctx))
				a.simHost().Kill()
				b.simHost().Kill()
				r.Sleep(time.Second)
				r.isolate(d)
				r.Sleep(2 * usualGrace)
				d.expectMembers("d")
				r.expectNoRemovalBy(s, "s", "a", "b")
			})
		})
	}
}

func TestAResetThatMayHaveDiscardedANoticeCountsAsOne(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b := r.join("a"), r.join("b")
		b.simHost().SetForwarded(true) // The connection from b to a is direct, and the other is not.
		r.Sleep(5 * time.Second)
		a.simHost().Pause(time.Minute)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.To != a.simHost() })
		r.Sleep(2 * usualGrace)
		b.expectMembers("b")
		b.killWithReset()
		r.Sleep(3 * time.Minute)
		a.expectMembers("a", "b")
	})
}

// While c still hears the steward it holds leases, so nobody may vote until those have lapsed.
func TestAFederateThatOnePeerCannotReachIsRemovedOnlyAfterItsLease(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b, c := r.join("a"), r.join("b").declare(), r.join("c").declare()
		r.Sleep(time.Minute)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.From != b.simHost() || d.To != c.simHost() })
		b.send("unanswered")
		r.Sleep(9900 * time.Millisecond)
		r.isolate(c)
		r.Sleep(5 * time.Second)
		a.expectMembers("a", "b", "c")
		r.Sleep(6 * time.Second)
		a.expectMembers("a", "b")
	})
}

// The stops come after the lease of the minority has lapsed, so they prove nothing about how the majority voted.
func TestAMajorityThatStopsAfterARemovalIsNotRemovedInTurn(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, c := r.join("a"), r.join("b"), r.join("c")
		r.Sleep(5 * time.Second)
		r.isolate(c)
		r.Sleep(2 * usualGrace)
		a.expectMembers("a", "b")
		a.simHost().Pause(time.Minute)
		b.simHost().Pause(time.Minute)
		r.Sim.Heal()
		r.Sleep(50 * time.Second)
		c.expectMembers("a", "b", "c")
	})
}

// Only its knocks reach the others, and they renew its leases as pulses would.
func TestAKnockPutsOffTheVoteAgainstItsSender(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, _, c := r.join("a"), r.join("b"), r.join("c")
		r.Sleep(time.Minute)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.From != c.simHost() && d.To != c.simHost() })
		r.Sleep(8 * time.Second)
		r.isolate(c)
		r.Sleep(6 * time.Second)
		a.expectMembers("a", "b", "c")
		r.Sleep(usualGrace)
		a.expectMembers("a", "b")
	})
}

// A cut can hold a notice back until its receivers have run again, and have removed its sender.
func TestANoticeThatComesAfterTheLeaseCountsForNothing(t *testing.T) {
	for cutAfter := 9 * time.Second; cutAfter < 13*time.Second; cutAfter += 500 * time.Millisecond {
		simulate(t, 1, lan, func(r *rig) {
			a, b, c := r.join("a"), r.join("b"), r.join("c")
			stopBoth := func(d time.Duration) {
				a.simHost().Pause(d)
				b.simHost().Pause(d)
			}
			r.Sleep(time.Minute)
			stopBoth(2 * usualGrace)
			r.Sleep(cutAfter)
			r.isolate(c)
			r.Sleep(time.Minute)
			if len(c.Status().Federates) == 1 {
				r.expectNoRemovalBy(a, "a", "b", "c") // The notice came in time.
				return
			}
			a.expectMembers("a", "b")
			stopBoth(time.Minute)
			r.Sim.Heal()
			r.Sleep(usualGrace)
			r.expectNoRemovalBy(c, "a", "b", "c")
		})
	}
}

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

// Where a and b hold the join and miss its commit, s and x are two of four and have the tie-breaker.
func TestAJoinThatMayHaveBeenAppliedCountsAgainstTheOtherSide(t *testing.T) {
	for passed := 8; passed < 16; passed++ {
		simulate(t, 1, lan, func(r *rig) {
			s, a, _ := r.join("s"), r.join("a"), r.join("b")
			r.joinAcrossACut(s, r.connect("x"), passed, func() {
				s.expectMembers("s", "x")
				if len(a.Status().Federates) == 2 {
					r.t.Fatalf("with %d datagrams passed, both sides carry on", passed)
				}
			})
		})
	}
}
