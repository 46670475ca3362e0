package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet/sim"
)

// In each test here a note is read late, or never, although its receiver notices no stall.

// afterNote calls posted just after each note that its peer posts.
type afterNote struct {
	*sim.Host
	posted func(note host.Note)
}

func (h afterNote) Post(id host.ID, note host.Note) {
	h.Host.Post(id, note)
	h.posted(note)
}

// The receipt of a knock is lost, so p seems stopped. It then pauses for a moment, just as the notice comes.
func TestANoticeIsNotServedInAPauseTooShortToNotice(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		p := r.join("p")
		hostOfW := r.Sim.NewHost()
		knocks := 0
		noticed := false
		pauseP := func(note host.Note) {
			if note.Notice && !noticed {
				noticed = true
				p.simHost().Pause(450 * time.Millisecond)
			}
			if !note.Notice {
				knocks++
			}
			if !note.Notice && knocks == 3 {
				p.simHost().Pause(50 * time.Millisecond)
			}
		}

		w := r.connectOn(afterNote{Host: hostOfW, posted: pauseP}, "w", graceOf(30*time.Second))
		r.ok(w.createAndJoin(r.ctx))
		d := r.connect("d")
		r.Sleep(time.Minute)

		r.sever(p, d)
		r.Sim.Filter(func(g sim.Datagram) bool { return g.From != p.simHost() && g.To != p.simHost() })
		r.sleepUntil(20*time.Second, func() bool { return knocks == 3 })

		// This falls after the host's acknowledgement, and before the process's receipt.
		r.Sleep(20 * time.Millisecond)
		r.blockBothWays(hostOfW, p.simHost())
		if !r.sleepUntil(20*time.Second, func() bool { return noticed }) {
			t.Fatal("no notice was given")
		}

		r.Sim.Heal()
		r.sever(p, d)
		r.Sleep(400 * time.Millisecond)
		// Were w to remove p now, admit d and end with a reset, p would never learn of the notice.
		w.expectMembers("p", "w")
	})
}

// slowReader is a host that reports the events of one kind late.
type slowReader struct {
	*sim.Host
	kind  host.EventKind
	delay time.Duration
	held  []lateEvent
}

type lateEvent struct {
	host.Event
	due time.Duration
}

func (h *slowReader) NextEvent() (host.Event, bool) {
	for {
		if len(h.held) > 0 && h.Now() >= h.held[0].due {
			e := h.held[0].Event
			h.held = h.held[1:]
			return e, true
		}
		e, ok := h.Host.NextEvent()
		if !ok || e.Kind != h.kind {
			return e, ok
		}
		h.held = append(h.held, lateEvent{Event: e, due: h.Now() + h.delay})
	}
}

// Peer k has resigned, so its lease on p is short, and so is that lease's margin. Its knock reaches p at the end of the lease.
func TestAKeepersKnockIsReadBeforeThePromiseLapses(t *testing.T) {
	const delay = 700 * time.Millisecond
	for offset := time.Duration(0); offset < time.Second; offset += 40 * time.Millisecond {
		t.Run(offset.String(), func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				hostOfP := r.Sim.NewHost()
				p := r.connectOn(&slowReader{Host: hostOfP, kind: host.Posted, delay: delay}, "p")

				r.ok(p.createAndJoin(r.ctx))
				p.declare()
				n := r.join("n").declare()
				hostOfK := r.Sim.NewHost()

				// The receipt of a note that is read late is late too.
				k := r.connectOn(&slowReader{Host: hostOfK, kind: host.Read, delay: delay}, "k")
				start := r.Sim.Now()
				r.Sleep(offset)
				r.ok(k.createAndJoin(r.ctx))
				r.ok(k.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
				r.Sleep(start + time.Minute - r.Sim.Now())

				r.blockBothWays(hostOfP, n.simHost())
				p.send("unanswered")
				r.Sleep(9975 * time.Millisecond)
				r.blockBothWays(hostOfP, hostOfK)
				r.Sim.Filter(func(g sim.Datagram) bool { return g.From != hostOfP && g.To != hostOfP })
				r.Sleep(1640 * time.Millisecond)
				r.Sim.Heal()
				r.blockBothWays(hostOfP, n.simHost())
				r.sleepUntil(3*time.Second, func() bool { return len(p.Status().Federates) < 2 })
				hostOfP.Pause(time.Minute)
				r.Sleep(2 * time.Minute)
				r.expectOneSide(p, n)
			})
		})
	}
}
