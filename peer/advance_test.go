package peer_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestEachAdvanceReleasesAnotherFederate(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
		r.ok(errOf(b.Constrain(r.ctx)))
		r.quiesce(a, b)
		for i, request := range a.advanceRequests() {
			goal := peer.Float(float64(10 * (i + 1)))
			r.ok(b.TimeAdvanceRequest(goal))
			b.expect()

			r.ok(request(goal))
			r.fails(request(goal), peer.ErrInTimeAdvancingState)
			b.expect("TimeAdvanceGrant " + goal.String())
			gives(r, goal)(a.AwaitGrant(r.ctx))
			r.fails(request(peer.Float(1)), peer.ErrLogicalTimeAlreadyPassed)
		}
	})
}

// A grant follows every message up to its time. Messages of one time come by the name of their sender, and then as sent.
func TestTimeAdvanceRequest(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		c := r.join("0 sorts first").declare().timeManaged(1)
		r.quiesce(a, b, c)

		b.send("beyond", at(6))
		b.send("first", at(5))
		b.send("second", at(5))
		b.send("early", at(2))
		c.send("by name", at(5))
		c.requestAdvance(9)
		b.requestAdvance(4)
		a.requestAdvance(5)
		a.expect("receive Event Text=early @2") // b may still send for 5

		r.quiesce(b)
		b.requestAdvance(4.5)
		a.expect(
			"receive Event Text=by name @5",
			"receive Event Text=first @5",
			"receive Event Text=second @5",
			"TimeAdvanceGrant 5",
		)
		a.expectOrders(peer.TimeStamp, peer.TimeStamp)
		a.expectTime(a.QueryLogicalTime, "5")
		r.fails(a.TimeAdvanceRequest(peer.Float(4)), peer.ErrLogicalTimeAlreadyPassed)
	})
}

// The time that is granted stays open for further messages, until a plain request closes it.
func TestTimeAdvanceRequestAvailable(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 0, 1)
		b.send("queued", at(1))
		r.Sleep(quietTime)
		r.ok(a.TimeAdvanceRequestAvailable(peer.Float(1)))
		a.expect("receive Event Text=queued @1", "TimeAdvanceGrant 1")

		a.send("reply", at(1))
		b.send("more", at(1))
		b.requestAdvance(1)
		b.expect()

		a.requestAdvance(1)
		a.expect("receive Event Text=more @1", "TimeAdvanceGrant 1")
		b.expect("receive Event Text=reply @1", "TimeAdvanceGrant 1")

		// Asking again does not reopen a time that is closed.
		r.ok(a.TimeAdvanceRequestAvailable(peer.Float(1)))
		a.expect("TimeAdvanceGrant 1")
		a.expectInvalidSendTime(1)
		a.send("next", at(math.Nextafter(1, 2)))
	})
}

// The grant is for the time of the earliest message, or for the requested time if there is none.
func TestNextMessageRequest(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		a.requestNextMessage(100)
		a.expectInvalidSendTime(50) // the requested time counts until the grant

		b.send("later", at(8))
		b.send("one", at(3))
		b.send("two", at(3))
		b.requestAdvance(20)
		a.expect("receive Event Text=one @3", "receive Event Text=two @3", "TimeAdvanceGrant 3")
		b.expectTime(b.QueryGALT, "4")

		a.send("answer", at(4))
		granted := must(a.AdvanceToNextMessage(r.ctx, peer.Float(7)))
		if granted != peer.Float(7) {
			r.t.Fatalf("granted %v with no message up to 7", granted)
		}
		b.expect("receive Event Text=answer @4")
	})
}

// A flush delivers every queued message in order, and grants no more than is safe.
func TestFlushQueueRequest(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 2)
		b.send("far", at(50))
		b.send("near", at(7))
		r.Sleep(quietTime)
		r.ok(a.FlushQueueRequest(peer.Float(10)))
		a.expect("receive Event Text=near @7", "receive Event Text=far @50", "FlushQueueGrant 2 7")
		b.expectTime(b.QueryGALT, "3")
		r.fails(a.FlushQueueRequest(peer.Float(1)), peer.ErrLogicalTimeAlreadyPassed)
	})
}

func TestBadAdvancesChangeNothing(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 10)
		r.ok(a.AdvanceTo(r.ctx, peer.Float(3)))
		requests := a.advanceRequests()
		for _, request := range requests {
			r.fails(request(peer.Float(2)), peer.ErrLogicalTimeAlreadyPassed)
			for _, bad := range []peer.Time{
				peer.Float(math.NaN()),
				peer.Float(-1),
				peer.Float(math.Inf(1)),
				peer.Int(1<<53 + 1),
				{},
			} {
				r.fails(request(bad), peer.ErrInvalidLogicalTime)
			}
		}
		a.expect("TimeAdvanceGrant 3")
		b.expectTime(b.QueryGALT, "4")

		a.requestAdvance(20)
		for _, request := range requests {
			r.fails(request(peer.Float(30)), peer.ErrInTimeAdvancingState)
		}
		b.expectTime(b.QueryGALT, "21")

		b.requestAdvance(40)
		a.expect("TimeAdvanceGrant 20")
	})
}

func TestTheFinalTimeIsGranted(t *testing.T) {
	for _, timeType := range []peer.TimeType{peer.Float64Time, peer.Integer64Time} {
		scenario(t, func(r *rig) {
			f := world
			f.TimeType = timeType
			a := r.joinTo(f, "a").declare().timeManaged(1000)
			b := r.joinTo(f, "b").declare().timeManaged(0)
			r.quiesce(a, b)

			final := must(a.FinalTime())
			a.send("last", peer.At(final))
			r.ok(a.TimeAdvanceRequest(final))
			r.ok(b.NextMessageRequest(final))
			a.expect(fmt.Sprint("TimeAdvanceGrant ", final))
			b.expect(fmt.Sprint("receive Event Text=last @", final), fmt.Sprint("TimeAdvanceGrant ", final))

			r.fails(errOf(a.SendInteraction(r.ctx, event, nil, peer.At(final))), peer.ErrInvalidLogicalTime)
			b.expectTime(b.QueryGALT, final.String())
		})
	}
}

// boundsSent counts the bounds that some federates with a tiny lookahead send to reach an event at the time far.
// The first few of them are time-stepped, and the others are event-driven.
func boundsSent(t *testing.T, federates, stepped int, far float64) (sent uint64) {
	simulate(t, 1, lan, func(r *rig) {
		var all []*actor
		for i := range federates {
			all = append(all, r.join(fmt.Sprint("f", i)).declare().timeManaged(1e-9))
		}
		r.quiesce(all...)

		r.Together(len(all), func(i int) {
			a := all[i]
			before := a.Status().Counters.TimeReports
			if i == 0 {
				a.send("far", at(far))
			}
			if i < stepped {
				a.requestAdvance(2 * far)
				a.takeCallbacks()
			} else {
				gives(r, peer.Float(far))(a.AdvanceToNextMessage(r.ctx, must(a.FinalTime())))
			}
			sent += a.Status().Counters.TimeReports - before
		})
	})
	return sent
}

// The number of bounds that an advance takes does not depend on how far it goes.
func TestTimeDoesNotCreep(t *testing.T) {
	const federates = 6
	const most = 3 * federates
	for _, stepped := range []int{1, 3, 5} {
		near := boundsSent(t, federates, stepped, 1e-6)
		far := boundsSent(t, federates, stepped, 1e9)
		if near > most || far > most {
			t.Errorf("with %d stepped federates of %d, 1e-6 took %d reports and 1e9 took %d", stepped, federates, near, far)
		}
	}
}

// advanceRequests returns the five services that ask for a time advance.
func (a *actor) advanceRequests() []func(peer.Time) error {
	return []func(peer.Time) error{
		a.TimeAdvanceRequest,
		a.TimeAdvanceRequestAvailable,
		a.NextMessageRequest,
		a.NextMessageRequestAvailable,
		a.FlushQueueRequest,
	}
}

func TestAnExpiredAdvanceNamesItsHolderAndStands(t *testing.T) {
	scenario(t, func(r *rig) {
		a, idle := timedPair(r, 1, 2)
		waiting := r.join("waiting").timeManaged(1)

		waiting.requestNextMessage(100) // it holds a back too, but only because idle holds it
		ctx, cancel := r.WithTimeout(r.ctx, time.Second)
		defer cancel()
		err := a.AdvanceTo(ctx, peer.Float(5))
		r.fails(err, context.DeadlineExceeded)
		wait, _ := errors.AsType[*peer.WaitError](err)
		if wait == nil || fmt.Sprint(wait.Waits) != `["b" (time, bound 2)]` {
			r.t.Fatalf("the error is %v", err)
		}

		idle.requestAdvance(5)
		granted := must(a.AwaitGrant(r.ctx))
		if granted != peer.Float(5) {
			r.t.Fatalf("granted %v", granted)
		}
	})
}
