package peer_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet/sim"
)

// Each test here is an order of events in which a notice could go unread, and two sides would then carry on.

// admission is a host that tells when its peer has been admitted, which is when that first watches another.
type admission struct {
	*sim.Host
	happened bool
	then     func()
}

func (h *admission) Watch(id host.ID, addr netip.AddrPort) {
	h.Host.Watch(id, addr)
	if !h.happened {
		h.happened = true
		h.then()
	}
}

// await returns once the peer has been admitted.
func (h *admission) await(r *rig) {
	for !h.happened {
		r.Sleep(time.Millisecond)
	}
}

// afterNotice calls posted just after each notice that its peer posts.
type afterNotice struct {
	*sim.Host
	posted func(to host.ID)
}

func (h afterNotice) Post(id host.ID, note host.Note) {
	h.Host.Post(id, note)
	if note.Notice {
		h.posted(id)
	}
}

// Three stopped federates hold an admission and miss its commit, so they do not know the newcomer that leaves them a notice.
func TestANoticeFromAPeerThatIsNotKnownYetIsKept(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		steward := r.join("steward")
		three := []*actor{r.join("m"), r.join("n"), r.join("o")}
		newHost := r.Sim.NewHost()
		noticed := false
		cutOffOnce := func(host.ID) {
			if !noticed {
				noticed = true
				r.Sim.Partition([]*sim.Host{newHost})
			}
		}

		newcomer := r.connectOn(afterNotice{Host: newHost, posted: cutOffOnce}, "newcomer", graceOf(2*time.Second))
		r.Sleep(5300 * time.Millisecond)

		r.limitDatagrams(steward, newcomer, 1, three...)
		r.whileJoining(newcomer, 10*time.Minute, func() {
			r.Sleep(50 * time.Millisecond)
			r.sever(steward, three...)
			r.Sim.Filter(func(d sim.Datagram) bool { return d.From != newHost || d.To == steward.simHost() })
			for _, a := range three {
				a.simHost().Pause(time.Hour)
			}
			for waited := 0; !noticed && waited < 1500; waited++ {
				r.Sleep(10 * time.Millisecond)
			}
			r.Sleep(900 * time.Millisecond)
			r.Sim.Partition() // Any notices are acknowledged now.
			r.Sleep(200 * time.Millisecond)
			for _, a := range three {
				a.simHost().Pause(time.Millisecond)
			}
			r.Sleep(200 * time.Millisecond)
			r.Sim.Heal()
			for _, a := range three {
				r.blockBothWays(newHost, a.simHost())
			}
			r.Sleep(time.Second)
			r.sever(steward, three...)
			r.Sleep(time.Minute)
			r.expectOneSide(steward, three[0])
		})
	})
}

// Peer x cuts a off while it is a newcomer. It then becomes a voter, and later ends in order.
func TestANewcomerLeavesANoticeWhenItCutsAMemberOff(t *testing.T) {
	const cutAt = 13 * time.Second
	simulate(t, 1, lan, func(r *rig) {
		s := r.join("s")
		a := r.join("a")
		p := r.join("p")
		b := r.join("b")
		c := r.join("c", graceOf(30*time.Second))
		hostOfX := r.Sim.NewHost()
		admitted := &admission{Host: hostOfX, then: func() { c.simHost().Pause(cutAt + 400*time.Millisecond) }}
		x := r.connectOn(admitted, "x")
		r.Sleep(5300 * time.Millisecond)

		voteIsLost := false
		r.Sim.Filter(func(d sim.Datagram) bool {
			isWithA := d.From == hostOfX && d.To == a.simHost() || d.From == a.simHost() && d.To == hostOfX
			isVote := voteIsLost && d.From == hostOfX && d.To == s.simHost()
			return !isWithA && !isVote
		})

		r.whileJoining(x, 10*time.Minute, func() {
			admitted.await(r)
			r.Sleep(cutAt)
			voteIsLost = true
			r.Sleep(450 * time.Millisecond)
			r.sever(s, a, b, c)
			r.sever(p, a, b, c)
			r.blockBothWays(hostOfX, b.simHost(), c.simHost())
			voteIsLost = false
			r.Sleep(90 * time.Second)
			hostOfX.Kill()
			r.Sleep(time.Minute)
			r.expectOneSide(s, a)
		})
	})
}

// Peer x reads a notice before it has its snapshot, and then becomes a voter.
func TestANoticeThatComesBeforeTheSnapshotIsKept(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.join("s")
		n := r.join("n")
		hostOfM := r.Sim.NewHost()
		hostOfX := r.Sim.NewHost()
		noticed := false
		m := r.connectOn(afterNotice{
			Host: hostOfM,
			posted: func(host.ID) {
				if !noticed {
					noticed = true
					r.Sim.Block(hostOfM, s.simHost())
				}
			},
		}, "m")

		r.ok(m.createAndJoin(r.ctx))
		admitted := &admission{Host: hostOfX, then: func() {}}
		x := r.connectOn(admitted, "x")
		r.Sleep(5300 * time.Millisecond)

		r.Sim.Filter(func(d sim.Datagram) bool {
			isSnapshot := d.From == s.simHost() && d.To == hostOfX && len(d.Bytes) > 250
			return !isSnapshot
		})
		pauseAllButM := func(length time.Duration) {
			for _, h := range []*sim.Host{s.simHost(), n.simHost(), hostOfX} {
				h.Pause(length)
			}
		}

		r.whileJoining(x, 10*time.Minute, func() {
			admitted.await(r)
			r.Sleep(20 * time.Millisecond)
			pauseAllButM(time.Hour)
			for waited := 0; !noticed && waited < 300; waited++ {
				r.Sleep(100 * time.Millisecond)
			}
			r.Sleep(12 * time.Second)
			r.Sim.Heal()
			r.blockBothWays(hostOfM, hostOfX)
			pauseAllButM(time.Millisecond)
			r.Sleep(10 * time.Millisecond)
			r.Sim.Filter(nil)
			r.Sleep(600 * time.Millisecond)
			r.Sim.Partition([]*sim.Host{s.simHost(), hostOfX})
			r.Sleep(time.Minute)
			r.expectOneSide(s, m)
		})
	})
}

// A stop may outlast a short grace and yet be too short to notice. A reset at its end then takes the notice with it.
func TestNoNoticeIsLostInAStopThatOutlastsAShortGrace(t *testing.T) {
	for _, length := range []time.Duration{480 * time.Millisecond, 740 * time.Millisecond, 2 * time.Second} {
		t.Run(length.String(), func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				short := graceOf(200 * time.Millisecond)
				a := r.join("a", short)
				b := r.join("b", short)
				d := r.connect("d", short)

				r.Sleep(5 * time.Second)
				a.simHost().Pause(length)
				r.Sim.Filter(func(d sim.Datagram) bool { return d.To != a.simHost() })
				r.sever(a, d)
				r.Sleep(length - 80*time.Millisecond)
				if length < time.Second {
					// Federate a would not notice so short a stop, so its notice does not count yet.
					b.expectMembers("a", "b")
					return
				}
				b.expectMembers("b")

				r.ok(d.createAndJoin(r.ctx))
				b.killWithReset()
				r.Sleep(time.Minute)
				r.expectOneSide(a, d)
			})
		})
	}
}

// losesNotes is a host whose connection with one peer is reset with that one's notes unread, which Windows then discards.
type losesNotes struct {
	*sim.Host
	from host.ID
}

func (h *losesNotes) NextEvent() (host.Event, bool) {
	event, ok := h.Host.NextEvent()
	if ok && event.Kind == host.Posted && event.ID == h.from {
		return host.Event{Kind: host.Reset, ID: event.ID}, true
	}
	return event, ok
}

// The knocks of m are lost to the stopped y. If y voted within the lease that they gave m, its end would look innocent.
func TestAResetAfterAStopRenewsThePromiseAsAKnockWould(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		hostOfP := r.Sim.NewHost()
		hostOfM := r.Sim.NewHost()
		hostOfY := r.Sim.NewHost()
		var pCutM, mCutP, isStopped bool
		losing := &losesNotes{Host: hostOfY}
		p := r.connectOn(afterNotice{Host: hostOfP, posted: func(to host.ID) { pCutM = pCutM || to == hostOfM.Info().ID }}, "p")
		m := r.connectOn(afterNotice{Host: hostOfM, posted: func(to host.ID) { mCutP = mCutP || to == hostOfP.Info().ID }}, "m")
		y := r.connectOn(losing, "y")

		for _, a := range []*actor{p, m, y} {
			r.ok(a.createAndJoin(r.ctx))
		}
		y.declare()
		hostOfN := r.join("n").declare().simHost()
		r.Sleep(30 * time.Second)
		r.Sim.Filter(func(d sim.Datagram) bool {
			isVote := mCutP && d.From == hostOfM || pCutM && !isStopped && d.From == hostOfP
			isWithN := d.From == hostOfY && d.To == hostOfN || d.From == hostOfN && d.To == hostOfY
			return !isWithN && (d.To != hostOfY || !isVote)
		})

		y.send("unanswered")
		r.Sleep(9900 * time.Millisecond)
		r.blockBothWays(hostOfP, hostOfM, hostOfN)
		for !pCutM || !mCutP {
			r.Sleep(10 * time.Millisecond)
		}
		hostOfY.Pause(6 * time.Second)
		isStopped = true
		r.Sleep(5900 * time.Millisecond)
		r.blockBothWays(hostOfY, hostOfM)
		losing.from = hostOfM.Info().ID
		for waited := 0; len(p.Status().Federates) > 2 && waited < 600; waited++ {
			r.Sleep(50 * time.Millisecond)
		}
		r.Sleep(100 * time.Millisecond)
		hostOfY.SetResetsAtEnd(true)
		hostOfY.Kill()
		r.Sleep(time.Minute)
		r.expectOneSide(p, m)
	})
}
