package peer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet/sim"
)

// Each test here is an order of events in which two sides would carry on if one rule were missing.
// Package ledger explains the rules and their terms, such as lease, promise, knock and notice.

// expectListsOrEnded checks that a federate either still lists the given members, or has been ended.
func (r *rig) expectListsOrEnded(a *actor, members ...string) {
	r.t.Helper()
	if a.Status().Execution != 0 {
		a.expectMembers(members...)
	}
}

// The lease of b on a comes only by way of s, so a must keep the promise of s once s is lost.
func TestAVoteWaitsAgainWhenTheStewardIsLost(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.join("s")
		a := r.join("a").declare()
		b := r.join("b").declare()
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

// joinAcrossACut has x join, lets only so many datagrams pass from the steward to the others, and then cuts the steward and
// x off. It calls afterCut once the grace is well over.
func (r *rig) joinAcrossACut(steward, x *actor, passed int, afterCut func()) {
	r.Sleep(5300 * time.Millisecond)
	r.Sim.Filter(func(d sim.Datagram) bool {
		switch {
		case d.To == x.simHost() || d.To == steward.simHost():
			return true
		case d.From != steward.simHost():
			return passed > 0 // What x sends would show the others that its join was committed.
		}
		passed--
		return passed >= 0
	})
	// The join fails unless all its datagrams were passed.
	r.whileJoining(x, time.Minute, func() {
		r.Sleep(5 * time.Millisecond)
		r.Sim.Partition([]*sim.Host{steward.simHost(), x.simHost()})
		r.Sim.Filter(nil)
		r.Sleep(25 * time.Second)
		afterCut()
	})
}

// With 2 datagrams the others hold the admission and miss its commit. With 7, only one of them holds the join.
func TestAJoinAcrossACutLeavesOneSide(t *testing.T) {
	for passed := range 8 {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			a := r.join("a")
			b := r.join("b")
			d := r.connect("d")
			r.joinAcrossACut(s, r.connect("x"), passed, func() {
				a.expectMembers("a", "b")
				r.ok(d.createAndJoin(r.ctx))
				a.simHost().Kill()
				b.simHost().Kill()
				r.Sleep(time.Second)
				r.isolate(d)
				r.Sleep(2 * usualGrace)
				d.expectMembers("d")
				r.expectListsOrEnded(s, "s", "a", "b")
			})
		})
	}
}

func TestAResetThatMayHaveDiscardedANoticeCountsAsOne(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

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
		a := r.join("a")
		b := r.join("b").declare()
		c := r.join("c").declare()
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
		a := r.join("a")
		b := r.join("b")
		c := r.join("c")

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

// Only its knocks reach the others, and they renew its leases as heartbeats would.
func TestAKnockPutsOffTheVoteAgainstItsSender(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		r.join("b")
		c := r.join("c")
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

// deafToNotes is a host at which the others' notes are late, as they can be for long after a cut.
type deafToNotes struct{ *sim.Host }

func (h deafToNotes) NextEvent() (host.Event, bool) {
	for {
		event, found := h.Host.NextEvent()
		if event.Kind != host.Posted {
			return event, found
		}
	}
}

// A cut holds the notice of c back until its receivers have run again, and have removed c.
func TestANoticeThatComesAfterTheLeaseCountsForNothing(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		hostOfC := r.Sim.NewHost()
		c := r.connectOn(deafToNotes{hostOfC}, "c")
		r.ok(c.createAndJoin(r.ctx))
		stopBoth := func(d time.Duration) {
			a.simHost().Pause(d)
			b.simHost().Pause(d)
		}
		r.Sleep(time.Minute)

		stopBoth(2 * usualGrace)
		r.Sleep(usualGrace)
		r.Sim.Partition([]*sim.Host{hostOfC})
		r.Sleep(time.Minute)
		a.expectMembers("a", "b")

		stopBoth(time.Minute)
		r.Sim.Heal()
		r.Sleep(3 * usualGrace)
		c.expectMembers("a", "b", "c")
	})
}

// Where a and b hold the join and miss its commit, s and x are two of four and have the tie-breaker.
func TestAJoinThatMayHaveBeenAppliedCountsAgainstTheOtherSide(t *testing.T) {
	for passed := 6; passed < 11; passed++ {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			a := r.join("a")
			_ = r.join("b")
			r.joinAcrossACut(s, r.connect("x"), passed, func() {
				r.expectOneSide(s, a)
			})
		})
	}
}

// A listing enters the execution and leaves again. Only s and y apply that leave, and so they owe m no notice.
func TestOneWhoseLeaveMayHaveBeenAppliedVouchesForNoEnd(t *testing.T) {
	for passed := range 4 {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			y := r.join("y")
			n := r.join("n")
			m := r.connect("m")
			d := r.connect("d")
			r.Sleep(5300 * time.Millisecond)

			r.ok(errOf(m.ListFederationExecutionMembers(r.ctx, world.Name)))
			r.limitDatagrams(s, y, passed, m, n)
			r.Sleep(5 * time.Millisecond)
			r.Sim.Partition([]*sim.Host{m.simHost(), n.simHost()})
			r.Sim.Filter(nil)
			r.Sleep(25 * time.Second)
			r.ok(d.createAndJoin(r.ctx))
			s.simHost().Kill()
			y.simHost().Kill()
			r.Sleep(time.Second)
			r.isolate(d)
			r.Sleep(time.Minute)
			d.expectMembers("d")
			r.expectOneSide(d, n)
		})
	}
}

// As above, but m serves a notice, which y will not read since m has left.
func TestOneWhoseLeaveMayHaveBeenAppliedVouchesForNoStop(t *testing.T) {
	for passed := range 4 {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			y := r.join("y")
			n := r.join("n")
			o := r.join("o")
			m := r.connect("m")
			r.Sleep(5300 * time.Millisecond)

			r.ok(errOf(m.ListFederationExecutionMembers(r.ctx, world.Name)))
			r.limitDatagrams(s, y, passed, m, n, o)
			r.Sleep(5 * time.Millisecond)
			r.sever(s, m, n, o)
			r.sever(y, n, o)
			y.simHost().Pause(time.Minute)
			r.Sleep(2 * time.Minute)
			r.expectOneSide(s, n)
		})
	}
}

// The notices of y and w cross. That of w still stands when w ends, because p has acted on it.
func TestANoticeOutlastsTheEndOfItsSender(t *testing.T) {
	for cutAfter := 9250 * time.Millisecond; cutAfter <= usualGrace; cutAfter += 125 * time.Millisecond {
		for _, lead := range []time.Duration{100 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond} {
			simulate(t, 1, lan, func(r *rig) {
				y := r.join("y").declare()
				p := r.join("p").declare()
				w := r.join("w").declare()

				r.Sleep(20 * time.Second)
				r.Sim.Filter(func(d sim.Datagram) bool { return !isBetween(d, y, w) })
				w.send("unanswered")
				r.Sleep(lead)
				y.send("unanswered")
				r.Sleep(cutAfter)
				r.sever(y, p)
				r.Sleep(40 * time.Second)
				w.simHost().Kill()
				r.Sleep(40 * time.Second)
				r.expectOneSide(y, p)
			})
		}
	}
}

// voteEarly splits six federates into those of s and those of m. The votes of y and z are final at once, while m
// still has leases on them by way of the steward s, and can knock at their hosts.
func (r *rig) voteEarly() (s, y, z, m *actor) {
	s = r.join("s")
	y = r.join("y").declare()
	z = r.join("z")
	m = r.join("m").declare()
	n := r.join("n").declare()
	o := r.join("o").declare()

	r.Sleep(30 * time.Second)
	r.sever(y, n, o)
	r.sever(z, n, o)
	r.Sim.Filter(func(d sim.Datagram) bool { return !isBetween(d, y, m) && !isBetween(d, z, m) })
	y.send("unanswered")
	r.Sleep(9900 * time.Millisecond)
	r.sever(s, m, n, o)
	return s, y, z, m
}

func TestAFinalVoteDoesNotOutlastAStop(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s, y, z, m := r.voteEarly()
		r.Sleep(2 * time.Second)
		y.simHost().Pause(time.Minute)
		z.simHost().Pause(time.Minute)
		r.Sleep(2 * time.Minute)
		m.expectMembers("m", "n", "o")
		r.expectOneSide(s, m)
	})
}

func TestAKnockTakesAFinalVoteBack(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s, _, _, _ := r.voteEarly()
		r.Sleep(usualGrace + 2*time.Second)
		s.expectMembers("s", "y", "z", "m", "n", "o")
		r.Sleep(time.Minute)
		s.expectMembers("s", "y", "z")
	})
}

// The message would bring the removed steward to a place in the log where it holds an entry of its own.
// It may get there by multicast, or because the successor has the steward's address too.
func TestARemovedPeerDoesNotTakeWhatIsForTheNextHolderOfItsSlot(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		steward := r.join("steward").declare()
		leaver := r.join("leaver")
		sender := r.join("sender").declare()
		successor := r.connect("successor")
		r.ok(sender.SetPolicies(peer.Policy{Class: "Note", Priority: true}))
		r.Sleep(time.Minute)

		// The steward numbers the resignation, and the sender never hears of that.
		r.Sim.Block(steward.simHost(), sender.simHost())
		r.Sim.Block(steward.simHost(), successor.simHost())
		r.concurrently(func() {
			r.ok(leaver.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
		}, func() {
			r.Sleep(time.Second)
			r.isolate(steward)
		})

		r.Sleep(20 * time.Second)
		r.ok(successor.createAndJoin(r.ctx))
		successor.declare()
		r.Sleep(5 * time.Second)
		r.Sim.Filter(func(d sim.Datagram) bool {
			if d.From == sender.simHost() && d.To == successor.simHost() {
				r.Sim.Inject(steward.simHost(), d.Bytes)
			}
			return true
		})

		sender.sendNoteText("for the successor")
		r.Sleep(20 * time.Millisecond)
		r.Sim.Filter(nil)
		r.Sleep(time.Minute)
		r.expectOneSide(steward, sender)
		heard := fmt.Sprint(steward.takeCallbacks())
		if strings.Contains(heard, "for the successor") {
			t.Errorf("the removed peer heard %s", heard)
		}
	})
}
