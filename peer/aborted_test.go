package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet/sim"
)

// A host that aborts a connection and is then out of reach looks like one whose process has ended.
// Each test here is an order of events in which that mistake could leave two sides carrying on.
// Package ledger explains the terms, such as lease, promise, knock and notice.

// The reset looks like the end of a, so a must not use its place as tie-breaker.
func TestAHostThatAbortedAConnectionRemovesNobodyAcrossIt(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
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
		n := r.join("n")
		m := r.join("m")
		b := r.join("b")
		c := r.join("c")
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
		p := r.join("p")
		y := r.join("y")
		b := r.join("b")
		z := r.join("z")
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
		n := r.join("n")
		m := r.join("m")
		b := r.join("b")
		c := r.join("c")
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
		a := r.join("a")
		b := r.join("b")
		d := r.connect("d")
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

// Federate b tells z that y is gone, and then ends without having voted against p.
func TestWordOfAnEndOutlastsItsSource(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		z := r.join("z")
		p := r.join("p")
		y := r.join("y")
		b := r.join("b")
		r.Sleep(time.Minute)

		r.sever(z, p, y)
		r.sever(b, y)
		y.simHost().Abort(b.simHost())
		r.Sleep(time.Second)
		b.simHost().Kill()
		r.Sleep(time.Minute)
		r.expectOneSide(z, p)
	})
}

// Federate y holds the admission of x and misses its commit, so it does not wait for x to forgive an aborted connection.
// Peer x takes that abort for the end of y. The steward must not believe it, since x is not yet known to all.
func TestANewcomersWordOfAnEndIsNotTaken(t *testing.T) {
	for passed := range 5 {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			p := r.join("p")
			y := r.join("y")
			x := r.connect("x")
			r.Sleep(5300 * time.Millisecond)

			r.limitDatagrams(s, x, passed, p, y)
			r.whileJoining(x, time.Minute, func() {
				r.Sleep(50 * time.Millisecond)
				r.Sim.Partition([]*sim.Host{s.simHost(), x.simHost()})
				r.Sim.Filter(nil)
				y.simHost().Abort(x.simHost())
				r.Sleep(40 * time.Second)
				r.expectOneSide(s, p)
			})
		})
	}
}

// Only y and p apply the leave of m, so y does not wait for m to forgive an aborted connection. Peer m takes that abort for
// the end of y, and z must not believe it.
func TestALeaversWordOfAnEndIsNotTaken(t *testing.T) {
	for passed := range 4 {
		simulate(t, 1, lan, func(r *rig) {
			y := r.join("y")
			z := r.join("z")
			p := r.join("p")
			m := r.connect("m")
			r.Sleep(5300 * time.Millisecond)

			r.ok(errOf(m.ListFederationExecutionMembers(r.ctx, world.Name)))
			r.limitDatagrams(y, p, passed, m, z)
			r.Sleep(5 * time.Millisecond)
			r.Sim.Partition([]*sim.Host{m.simHost(), z.simHost()})
			r.Sim.Filter(nil)
			y.simHost().Abort(m.simHost())
			r.Sleep(time.Minute)
			r.expectOneSide(y, z)
		})
	}
}

// Federate b is stopped when the reset comes. It then echoes a heartbeat that waited at its host, and only afterwards checks
// the reset.
func TestTheDoubtAfterAnAbortOutlastsAStopOfTheOther(t *testing.T) {
	for phase := range 4 {
		simulate(t, 1, lan, func(r *rig) {
			a := r.join("a")
			hostOfB := r.Sim.NewHost()
			checker := &slowChecker{Host: hostOfB}
			b := r.connectOn(checker, "b")
			r.ok(b.createAndJoin(r.ctx))
			r.Sleep(time.Minute + time.Duration(phase)*250*time.Millisecond)
			hostOfB.Pause(2 * time.Second)
			a.simHost().Abort(hostOfB)
			r.Sleep(1500 * time.Millisecond)
			r.Sim.Block(a.simHost(), hostOfB)
			r.Sleep(850 * time.Millisecond)
			r.Sim.Block(hostOfB, a.simHost())
			checker.conclude(a)
			r.Sleep(time.Minute)
			r.expectOneSide(a, b)
		})
	}
}

// Federate b echoes heartbeats both before and after a stop, and only then checks the reset.
func TestTheDoubtAfterAnAbortLastsUntilTheOtherHasGivenUpItsCheck(t *testing.T) {
	for phase := time.Duration(0); phase < time.Second; phase += 40 * time.Millisecond {
		simulate(t, 1, lan, func(r *rig) {
			a := r.join("a")
			checker := &slowChecker{Host: r.Sim.NewHost()}
			b := r.connectOn(checker, "b")
			r.ok(b.createAndJoin(r.ctx))
			r.Sleep(time.Minute + phase)
			a.simHost().AbortAccepted(checker.Host)
			r.Sleep(45 * time.Millisecond)
			checker.Pause(6 * time.Second)
			r.Sleep(6040 * time.Millisecond)
			r.isolate(a)
			r.Sleep(360 * time.Millisecond)
			checker.conclude(a)
			r.Sleep(time.Minute)
			r.expectOneSide(a, b)
		})
	}
}

func TestAnAbortThatWasForgivenCostsNoVote(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		r.Sleep(time.Minute)

		a.simHost().Abort(b.simHost())
		r.Sleep(3 * time.Second)
		r.isolate(b)
		r.Sleep(time.Minute)
		a.expectMembers("a")
	})
}

// slowChecker holds Gone back, as the check of a reset does, until the test lets it go.
type slowChecker struct {
	*sim.Host
	held []host.Event
	// release ends the holding back.
	release bool
	// rewatched says that the check was called off.
	rewatched bool
}

func (h *slowChecker) Rewatch(host.ID) {
	h.held = nil
	h.rewatched = true
}

// conclude ends the check of a reset from a peer that has just gone out of reach.
func (h *slowChecker) conclude(aborter *actor) {
	if !h.rewatched {
		h.held = []host.Event{{Kind: host.Gone, ID: aborter.simHost().Info().ID}}
	}
	h.release = true
}

func (h *slowChecker) NextEvent() (host.Event, bool) {
	for {
		if h.release && len(h.held) > 0 {
			e := h.held[0]
			h.held = h.held[1:]
			return e, true
		}
		e, ok := h.Host.NextEvent()
		if !ok || e.Kind != host.Gone || h.release {
			return e, ok
		}
		h.held = append(h.held, e)
	}
}

// The abort comes before y knows x as a member, and x has joined by the time that its check is over.
func TestAnAbortTowardsAFutureMemberIsRemembered(t *testing.T) {
	for passed := range 5 {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			p := r.join("p")
			r.join("q")
			y := r.join("y")
			hostOfX := &slowChecker{Host: r.Sim.NewHost()}
			x := r.connectOn(hostOfX, "x")
			r.Sleep(5300 * time.Millisecond)

			left := passed
			r.Sim.Filter(func(d sim.Datagram) bool {
				if d.To != y.simHost() {
					return true
				}
				if d.From != s.simHost() {
					return d.From != hostOfX.Host
				}
				left--
				return left >= 0
			})

			r.whileJoining(x, time.Minute, func() {
				r.Sleep(20 * time.Millisecond)
				r.Sim.Block(y.simHost(), hostOfX.Host)
				r.Sim.Block(hostOfX.Host, y.simHost())
				y.simHost().Abort(hostOfX.Host)
				r.Sleep(time.Millisecond)
				r.Sim.Filter(nil)
				r.Sleep(300 * time.Millisecond)
				r.Sim.Partition([]*sim.Host{s.simHost(), hostOfX.Host})
				hostOfX.release = true
				r.Sleep(40 * time.Second)
				r.expectOneSide(s, p)
			})
		})
	}
}

// lateAbort holds the event Aborted back until after Gone. A host that reads each connection by itself may do so.
type lateAbort struct {
	*sim.Host
	held   []host.Event
	goneAt time.Duration
}

func (h *lateAbort) NextEvent() (host.Event, bool) {
	if len(h.held) > 0 && h.goneAt != 0 && h.Now() > h.goneAt {
		event := h.held[0]
		h.held = h.held[1:]
		return event, true
	}
	event, ok := h.Host.NextEvent()
	switch {
	case ok && event.Kind == host.Gone:
		h.goneAt = h.Now()
	case ok && event.Kind == host.Aborted:
		h.held = append(h.held, event)
		return h.NextEvent()
	}
	return event, ok
}

func TestAPeerThatWasStoppedReadsAllItsNewsBeforeItRemovesOneThatHasEnded(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		first := r.join("first")
		successor := r.connect("successor")
		stoppedHost := r.Sim.NewHost()
		stopped := r.connectOn(&lateAbort{Host: stoppedHost}, "stopped")
		r.ok(stopped.createAndJoin(r.ctx))
		r.Sleep(time.Minute)

		stoppedHost.Pause(time.Minute)
		r.Sim.Partition([]*sim.Host{stoppedHost})
		stoppedHost.AbortAccepted(first.simHost())
		r.Sleep(20 * time.Second)
		r.ok(successor.createAndJoin(r.ctx))
		r.Sim.Heal()
		r.Sim.Block(stoppedHost, successor.simHost())
		r.Sim.Block(successor.simHost(), stoppedHost)
		first.simHost().Kill()
		r.Sleep(2 * time.Minute)
		r.expectOneSide(stopped, successor)
	})
}

// Only m applies the leave of the former steward, which then takes m for gone. The lease of m on n rests on that steward's promise.
func TestThePromiseOfAStewardThatIsLeavingIsKept(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		leaver := r.join("leaver")
		m := r.join("m")
		n := r.join("n", graceOf(9*time.Second))
		successor := r.connect("successor")

		r.Sleep(time.Minute + 100*time.Millisecond)
		r.ok(leaver.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
		r.Sleep(2 * time.Millisecond)
		r.limitDatagrams(m, successor, 1, leaver, n)
		r.concurrently(func() {
			r.ok(leaver.Close())
		}, func() {
			r.Sleep(5 * time.Millisecond)
			r.sever(m, leaver, n, successor)
			r.Sim.Filter(nil)
			m.simHost().Abort(leaver.simHost())
			r.Sleep(400 * time.Millisecond)
			n.expectMembers("m", "n")
		})
	})
}
