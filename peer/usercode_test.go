package peer_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// reentrantHandler is a log handler that calls onCall from each of its methods, and keeps the messages.
type reentrantHandler struct {
	onCall   func()
	messages *[]string
}

func (m reentrantHandler) Enabled(_ context.Context, level slog.Level) bool {
	m.onCall()
	return level >= slog.LevelInfo
}

func (m reentrantHandler) Handle(_ context.Context, record slog.Record) error {
	m.onCall()
	*m.messages = append(*m.messages, record.Message)
	return nil
}

func (m reentrantHandler) WithAttrs([]slog.Attr) slog.Handler { return m }
func (m reentrantHandler) WithGroup(string) slog.Handler      { return m }

func TestALogHandlerMayCallThePeer(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		var a *actor
		var messages []string
		federates := 0
		count := func() { federates = len(a.Status().Federates) }
		a = r.join("a", func(c *peer.Config) { c.Log = slog.New(reentrantHandler{onCall: count, messages: &messages}) })
		lost := r.join("lost")

		r.kill(lost)
		r.Sleep(quietTime)
		r.deeplyEqual(messages, []string{"a federate was lost"})
		r.deeplyEqual(federates, 1)
	})
}

func logsItsCalls(r *rig, handler slog.Handler) *peer.Peer {
	p := r.Join(world, "logger", peer.Config{Log: slog.New(handler)})
	r.ok(p.SetSendServiceReportsToFileSwitch(true))
	r.ok(p.SetServiceReportingSwitch(true))
	return p
}

const callLogged = "a service was called"

func TestASlowLogHandlerLosesNoLineAndHasAllByTheEnd(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		var messages []string
		p := logsItsCalls(r, reentrantHandler{onCall: func() { r.Sleep(time.Microsecond) }, messages: &messages})
		// These are more than the queue holds.
		const calls = 20_000
		for range calls {
			must(p.QueryLogicalTime())
		}
		r.ok(p.Close())
		others := slices.DeleteFunc(slices.Clone(messages), func(m string) bool { return m == callLogged })
		if len(messages) < calls || len(others) > 0 {
			t.Errorf("the handler got %d lines, among them %q", len(messages), others)
		}
	})
}

func TestABlockedLogHandlerStallsNothing(t *testing.T) {
	testnet.Loopback(t, func(n *testnet.Net) {
		r := &rig{Net: n, t: t, ctx: t.Context()}
		var messages []string
		unblocked := make(chan struct{})
		p := logsItsCalls(r, reentrantHandler{onCall: func() { <-unblocked }, messages: &messages})
		other := r.Join(world, "other", peer.Config{})
		r.Together(2, func(i int) { r.ok([]*peer.Peer{p, other}[i].Synchronize(r.ctx, "go")) })
		close(unblocked)
		r.ok(p.Close())
		if !slices.Contains(messages, callLogged) {
			t.Errorf("the handler got %q", messages)
		}
	})
}

// reentrantError calls a peer for its text.
type reentrantError struct{ peer *peer.Peer }

func (e reentrantError) Error() string { return "no answer in " + e.peer.Status().Federation }

func TestTheErrorOfAServiceMayCallThePeer(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		proxy := r.joinProxy("proxy")
		owner := r.joinOwner("owner")
		proxy.before = func(peer.MicroserviceCall) error { return reentrantError{proxy.Peer} }
		o := owner.register(cloudClass.Handle, "m")
		r.quiesce(owner)

		owner.cloudCall(o, "1")
		got := owner.takeCallbacks()
		if len(got) != 1 || !strings.Contains(got[0], "no answer in "+cloud.Name) {
			t.Errorf("the owner got %q", got)
		}
	})
}

func TestACallbackMayWaitInAnotherPeerButNotInItsOwn(t *testing.T) {
	for _, model := range []peer.CallbackModel{peer.Evoked, peer.Immediate} {
		simulate(t, 1, lan, func(r *rig) {
			// With several peers, the numbers that tell them apart differ in more than one digit.
			peers := make([]*actor, 6)
			var inCallback func(int)
			for i := range peers {
				peers[i] = r.join(fmt.Sprint("f", i), func(c *peer.Config) {
					c.CallbackModel = model
					c.Callbacks = peer.Callbacks{ObjectInstanceNameReservationSucceeded: func(string) { inCallback(i) }}
				})
			}

			callBack := func(i int) {
				r.ok(peers[i].ReserveObjectInstanceName(fmt.Sprint(i, "at", r.Sim.Now())))
				peers[i].takeCallbacks()
			}
			var advanced int64
			for a := range peers {
				b := (a + 1) % len(peers)
				inCallback = func(i int) {
					r.fails(peers[i].AdvanceTo(r.ctx, farTime), peer.ErrCallNotAllowedFromWithinCallback)
					if i == b {
						r.Sleep(20 * time.Millisecond)
						return
					}
					r.Sleep(10 * time.Millisecond)
					r.ok(peers[b].AdvanceTo(r.ctx, peer.Float(1)))
					advanced++
				}
				r.concurrently(func() { callBack(a) }, func() { callBack(b) })
			}
			r.deeplyEqual(advanced, int64(len(peers)))
		})
	}
}

func TestACallbackCannotWaitInItsOwnPeerByWayOfAnother(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		var a, b *actor
		var inner error
		a = r.join("a", func(c *peer.Config) {
			c.Callbacks.TimeAdvanceGrant = func(peer.Time) { r.ok(b.AdvanceTo(r.ctx, farTime)) }
		})
		b = r.join("b", func(c *peer.Config) {
			c.Callbacks.TimeAdvanceGrant = func(peer.Time) { inner = a.Evoke(r.ctx) }
		})
		r.ok(a.AdvanceTo(r.ctx, farTime))
		r.fails(inner, peer.ErrCallNotAllowedFromWithinCallback)
	})
}
