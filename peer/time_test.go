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

// timedPair is two declared federates that regulate and are constrained.
func timedPair(r *rig, lookaheadA, lookaheadB float64) (a, b *actor) {
	a, b = r.join("a").declare().timed(lookaheadA), r.join("b").declare().timed(lookaheadB)
	r.settle(a, b)
	return a, b
}

// answers checks the result of a query for a time, once all is quiet.
func (a *actor) answers(query func() (peer.Time, error), want string) {
	a.rig.t.Helper()
	a.rig.Sleep(quietTime)
	if got, err := query(); err != nil || got.String() != want {
		a.rig.t.Fatalf("%s got %v, %v, want %s", a.name, got, err, want)
	}
}

func (a *actor) tar(t float64) {
	a.rig.t.Helper()
	a.rig.ok(a.TimeAdvanceRequest(peer.Float(t)))
}

func (a *actor) nmr(t float64) {
	a.rig.t.Helper()
	a.rig.ok(a.NextMessageRequest(peer.Float(t)))
}

func (a *actor) lastOrders(sent, received peer.Order) {
	if m := a.last; m.SentOrder != sent || m.ReceivedOrder != received || m.Retraction.Valid() != (sent == peer.TimeStamp) {
		a.rig.t.Helper()
		a.rig.t.Fatalf("%s got orders %v and %v with the handle %v, want %v and %v", a.name, m.SentOrder, m.ReceivedOrder, m.Retraction, sent, received)
	}
}

func (a *actor) sendFails(t float64) {
	a.rig.t.Helper()
	a.rig.fails(errOf(a.SendInteraction(a.rig.ctx, event, nil, at(t))), peer.ErrInvalidLogicalTime)
}

func TestEnableAndDisableTimeRegulation(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.join("a"), r.join("b")
		r.ok(errOf(b.Constrain(r.ctx)))
		b.answers(b.QueryGALT, "none")
		r.fails(a.DisableTimeRegulation(), peer.ErrTimeRegulationIsNotEnabled)
		for _, bad := range []peer.Time{peer.Float(-1), peer.Float(math.NaN()), peer.Float(math.Inf(1)), {}} {
			r.fails(a.EnableTimeRegulation(bad), peer.ErrInvalidLookahead)
		}
		r.ok(a.EnableTimeRegulation(peer.Float(2)))
		r.fails(a.EnableTimeRegulation(peer.Float(2)), peer.ErrRequestForTimeRegulationPending)
		r.fails(a.TimeAdvanceRequest(peer.Float(1)), peer.ErrRequestForTimeRegulationPending)
		a.expect("TimeRegulationEnabled 0")
		r.fails(a.EnableTimeRegulation(peer.Float(2)), peer.ErrTimeRegulationAlreadyEnabled)
		b.answers(b.QueryGALT, "2")

		b.tar(5)
		b.expect("TimeConstrainedEnabled 0")
		r.fails(b.EnableTimeRegulation(peer.Float(1)), peer.ErrInTimeAdvancingState)
		r.ok(a.DisableTimeRegulation())
		b.expect("TimeAdvanceGrant 5")
		b.answers(b.QueryGALT, "none")
	})
}

func TestANewRegulatorStartsAtARoundTime(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.join("a"), r.join("b")
		r.ok(errOf(a.Constrain(r.ctx)))
		r.ok(a.TimeAdvanceRequestAvailable(peer.Float(9)))
		r.settle(a)
		r.ok(b.EnableTimeRegulation(peer.Float(2)))
		b.expect("TimeRegulationEnabled 7")
	})
}

func TestEnableAndDisableTimeConstrained(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.join("a").declare().timed(1), r.join("b").declare()
		r.fails(b.DisableTimeConstrained(), peer.ErrTimeConstrainedIsNotEnabled)
		r.ok(b.EnableTimeConstrained())
		r.fails(b.EnableTimeConstrained(), peer.ErrRequestForTimeConstrainedPending)
		r.fails(b.NextMessageRequest(peer.Float(1)), peer.ErrRequestForTimeConstrainedPending)
		b.expect("TimeConstrainedEnabled 0")
		r.fails(b.EnableTimeConstrained(), peer.ErrTimeConstrainedAlreadyEnabled)

		a.send("late", at(9))
		a.send("soon", at(3))
		b.tar(2)
		b.expect()
		r.ok(b.DisableTimeConstrained())
		r.fails(b.EnableTimeConstrained(), peer.ErrInTimeAdvancingState)
		b.expect("receive Event Text=soon @3", "receive Event Text=late @9", "TimeAdvanceGrant 2")
		b.lastOrders(peer.TimeStamp, peer.Receive)
	})
}

func TestTimeAdvanceRequest(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		c := r.join("0 sorts first").declare().timed(1)
		r.settle(a, b, c)
		b.send("beyond", at(6))
		b.send("first", at(5))
		b.send("second", at(5))
		b.send("early", at(2))
		c.send("by name", at(5))
		c.tar(9)
		b.tar(4)
		a.tar(5)
		a.expect("receive Event Text=early @2") // b may still send for 5
		r.settle(b)
		b.tar(4.5)
		a.expect("receive Event Text=by name @5", "receive Event Text=first @5", "receive Event Text=second @5", "TimeAdvanceGrant 5")
		a.lastOrders(peer.TimeStamp, peer.TimeStamp)
		a.answers(a.QueryLogicalTime, "5")
	})
}

func TestTimeAdvanceRequestAvailable(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 0, 1)
		b.send("queued", at(1))
		r.Sleep(quietTime)
		r.ok(a.TimeAdvanceRequestAvailable(peer.Float(1)))
		a.expect("receive Event Text=queued @1", "TimeAdvanceGrant 1")
		a.send("reply", at(1))
		b.send("more", at(1))
		b.tar(1)
		b.expect()
		a.tar(1)
		a.expect("receive Event Text=more @1", "TimeAdvanceGrant 1")
		b.expect("receive Event Text=reply @1", "TimeAdvanceGrant 1")

		// Asking again does not reopen a time that is closed.
		r.ok(a.TimeAdvanceRequestAvailable(peer.Float(1)))
		a.expect("TimeAdvanceGrant 1")
		a.sendFails(1)
		a.send("next", at(math.Nextafter(1, 2)))
	})
}

func TestNextMessageRequest(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		a.nmr(100)
		a.sendFails(50) // the requested time counts until the grant
		b.send("later", at(8))
		b.send("one", at(3))
		b.send("two", at(3))
		b.tar(20)
		a.expect("receive Event Text=one @3", "receive Event Text=two @3", "TimeAdvanceGrant 3")
		b.answers(b.QueryGALT, "4")
		a.send("answer", at(4))
		if granted := must(a.AdvanceToNextMessage(r.ctx, peer.Float(7))); granted != peer.Float(7) {
			r.t.Fatalf("granted %v with no message up to 7", granted)
		}
		b.expect("receive Event Text=answer @4")
	})
}

func TestFlushQueueRequest(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 2)
		b.send("far", at(50))
		b.send("near", at(7))
		r.Sleep(quietTime)
		r.ok(a.FlushQueueRequest(peer.Float(10)))
		a.expect("receive Event Text=near @7", "receive Event Text=far @50", "FlushQueueGrant 2 7")
		b.answers(b.QueryGALT, "3")
	})
}

func TestBadAdvancesChangeNothing(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 10)
		r.ok(a.AdvanceTo(r.ctx, peer.Float(3)))
		requests := []func(peer.Time) error{
			a.TimeAdvanceRequest, a.TimeAdvanceRequestAvailable, a.NextMessageRequest, a.NextMessageRequestAvailable, a.FlushQueueRequest,
		}
		for _, request := range requests {
			r.fails(request(peer.Float(2)), peer.ErrLogicalTimeAlreadyPassed)
			for _, bad := range []peer.Time{peer.Float(math.NaN()), peer.Float(-1), peer.Float(math.Inf(1)), peer.Int(1<<53 + 1), {}} {
				r.fails(request(bad), peer.ErrInvalidLogicalTime)
			}
		}
		a.expect("TimeAdvanceGrant 3")
		b.answers(b.QueryGALT, "4")
		a.tar(20)
		for _, request := range requests {
			r.fails(request(peer.Float(30)), peer.ErrInTimeAdvancingState)
		}
		b.answers(b.QueryGALT, "21")
		b.tar(40)
		a.expect("TimeAdvanceGrant 20")
	})
}

func TestTheFinalTimeIsGranted(t *testing.T) {
	for _, timeType := range []peer.TimeType{peer.Float64Time, peer.Integer64Time} {
		scenario(t, func(r *rig) {
			f := world
			f.TimeType = timeType
			a, b := r.joinTo(f, "a").declare().timed(1000), r.joinTo(f, "b").declare().timed(0)
			r.settle(a, b)
			final := must(a.FinalTime())
			a.send("last", peer.At(final))
			r.ok(a.TimeAdvanceRequest(final))
			r.ok(b.NextMessageRequest(final))
			a.expect(fmt.Sprint("TimeAdvanceGrant ", final))
			b.expect(fmt.Sprint("receive Event Text=last @", final), fmt.Sprint("TimeAdvanceGrant ", final))
			r.fails(errOf(a.SendInteraction(r.ctx, event, nil, peer.At(final))), peer.ErrInvalidLogicalTime)
			b.answers(b.QueryGALT, final.String())
		})
	}
}

func TestTimeQueries(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timed(1)
		a.answers(a.QueryLITS, "none")
		b := r.join("b").declare().timed(2)
		r.settle(a, b)
		b.send("x", at(4))
		a.answers(a.QueryLITS, "2")
		b.tar(10)
		a.answers(a.QueryGALT, "12")
		a.answers(a.QueryLITS, "4")
		b.answers(b.QueryLogicalTime, "0")
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		a.answers(a.QueryGALT, "none")
		a.answers(a.QueryLITS, "4")
		for _, query := range []func() (peer.Time, error){b.QueryGALT, b.QueryLITS, b.QueryLogicalTime, b.QueryLookahead} {
			r.fails(errOf(query()), peer.ErrFederateNotExecutionMember)
		}
	})
}

func TestModifyAndQueryLookahead(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 100)
		r.fails(a.ModifyLookahead(peer.Float(-1)), peer.ErrInvalidLookahead)
		r.ok(a.ModifyLookahead(peer.Float(10)))
		b.answers(b.QueryGALT, "10")
		r.ok(a.ModifyLookahead(peer.Float(2)))
		a.answers(a.QueryLookahead, "10")
		a.tar(3)
		r.fails(a.ModifyLookahead(peer.Float(1)), peer.ErrInTimeAdvancingState)
		a.expect("TimeAdvanceGrant 3")
		a.answers(a.QueryLookahead, "7")
		a.sendFails(9)
		b.answers(b.QueryGALT, "10")
		r.ok(a.AdvanceTo(r.ctx, peer.Float(9)))
		a.answers(a.QueryLookahead, "2")
		b.answers(b.QueryGALT, "11")
		r.ok(a.DisableTimeRegulation())
		r.fails(a.ModifyLookahead(peer.Float(1)), peer.ErrTimeRegulationIsNotEnabled)
		r.fails(errOf(a.QueryLookahead()), peer.ErrTimeRegulationIsNotEnabled)
	})
}

func TestAsynchronousDelivery(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		r.fails(b.DisableAsynchronousDelivery(), peer.ErrAsynchronousDeliveryAlreadyDisabled)
		a.send("plain")
		a.send("stamped", at(1))
		b.expect()
		r.ok(b.EnableAsynchronousDelivery())
		r.fails(b.EnableAsynchronousDelivery(), peer.ErrAsynchronousDeliveryAlreadyEnabled)
		b.expect("receive Event Text=plain")
		r.ok(b.DisableAsynchronousDelivery())
		a.send("held")
		b.expect()
		b.tar(0.5)
		b.expect("receive Event Text=held", "TimeAdvanceGrant 0.5")
	})
}

func TestChangeOrderType(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		o := a.register(thing, "ball")
		r.settle(b)
		r.fails(b.ChangeAttributeOrderType(o, []peer.AttributeHandle{label}, peer.TimeStamp), peer.ErrAttributeNotOwned)
		r.fails(a.ChangeAttributeOrderType(o, []peer.AttributeHandle{label}, 9), peer.ErrInvalidOrderType)
		r.fails(a.ChangeInteractionOrderType(blast, peer.Receive), peer.ErrInteractionClassNotPublished)
		r.ok(errors.Join(
			a.ChangeAttributeOrderType(o, []peer.AttributeHandle{label}, peer.TimeStamp),
			a.ChangeAttributeOrderType(o, []peer.AttributeHandle{position}, peer.Receive),
			a.ChangeInteractionOrderType(event, peer.Receive)))
		r.ok(errOf(a.UpdateAttributeValues(r.ctx, o, []peer.AttributeValue{{Handle: label, Data: []byte("l")}, {Handle: position, Data: []byte("p")}}, at(5))))
		a.send("now", at(7))
		b.tar(5)
		b.expect("reflect ball Position=p @5", "receive Event Text=now @7")
		b.lastOrders(peer.Receive, peer.Receive)
		a.tar(5)
		b.expect("reflect ball Label=l @5", "TimeAdvanceGrant 5")
		b.lastOrders(peer.TimeStamp, peer.TimeStamp)
	})
}

func TestBestEffortMessagesNeverHoldTimeUpNorArriveInThePast(t *testing.T) {
	faults := lossy
	faults.Loss, faults.Reorder = 0.2, 0.4
	simulate(t, 1, faults, func(r *rig) {
		const steps = 300
		now, got := 0.0, 0
		a := r.join("a").declare().timed(1)
		b := r.join("b", func(c *peer.Config) {
			c.Callbacks.ReflectAttributeValues = func(m peer.Reflection) {
				if got++; m.Time.Float() <= now || m.ReceivedOrder != peer.TimeStamp || m.Transportation != peer.BestEffort {
					t.Errorf("at %v came one for %v in %v order by %v", now, m.Time, m.ReceivedOrder, m.Transportation)
				}
			}
		}).declare().timed(1)
		o := a.register(thing, "ball")
		r.Together(2, func(i int) {
			for step := 1.0; i == 0 && step <= steps; step++ {
				a.update(o, noise, "hiss", at(step))
				r.ok(a.AdvanceTo(r.ctx, peer.Float(step)))
			}
			for i == 1 && now < steps {
				now = must(b.AdvanceToNextMessage(r.ctx, peer.Float(steps))).Float()
			}
		})
		if got == 0 || got >= steps {
			t.Errorf("%d of %d came, but some should be lost and some not", got, steps)
		}
	})
}

func TestTimeDoesNotCreep(t *testing.T) {
	// reports counts the bounds sent until a chain of event-driven federates, and some stepped ones, reach far.
	reports := func(stepped int, far float64) (sent uint64) {
		simulate(t, 1, lan, func(r *rig) {
			var all []*actor
			for i := range 6 {
				all = append(all, r.join(fmt.Sprint("f", i)).declare().timed(1e-9))
			}
			r.settle(all...)
			r.Together(len(all), func(i int) {
				a := all[i]
				before := a.Status().Counters.TimeReports
				if i == 0 {
					a.send("far", at(far))
				}
				if i < stepped || i == 0 {
					r.ok(a.TimeAdvanceRequest(peer.Float(2 * far)))
					a.take()
				} else if granted := must(a.AdvanceToNextMessage(r.ctx, must(a.FinalTime()))); granted != peer.Float(far) {
					t.Errorf("%s was granted %v", a.name, granted)
				}
				sent += a.Status().Counters.TimeReports - before
			})
		})
		return sent
	}
	for _, stepped := range []int{1, 3, 5} {
		if near, far := reports(stepped, 1e-6), reports(stepped, 1e9); far > 3*6 || near > 3*6 {
			t.Errorf("with %d stepped federates of 6, 1e-6 took %d reports and 1e9 took %d", stepped, near, far)
		}
	}
}

func TestAnExpiredAdvanceNamesItsHolderAndStands(t *testing.T) {
	scenario(t, func(r *rig) {
		a, idle := timedPair(r, 1, 2)
		waiting := r.join("waiting").timed(1)
		waiting.nmr(100) // it holds a back too, but only because idle holds it
		ctx, cancel := r.WithTimeout(r.ctx, time.Second)
		defer cancel()
		err := a.AdvanceTo(ctx, peer.Float(5))
		r.fails(err, context.DeadlineExceeded)
		wait, _ := errors.AsType[*peer.WaitError](err)
		if wait == nil || fmt.Sprint(wait.Waits) != `["b" (time, bound 2)]` {
			r.t.Fatalf("the error is %v", err)
		}
		idle.tar(5)
		if granted := must(a.AwaitGrant(r.ctx)); granted != peer.Float(5) {
			r.t.Fatalf("granted %v", granted)
		}
	})
}
func TestANewRegulatorCanWakeOneThatSeemedFarAhead(t *testing.T) {
	scenario(t, func(r *rig) {
		sleeper, ahead, watcher := r.join("sleeper").declare().timed(1), r.join("ahead"), r.join("watcher")
		r.ok(errOf(ahead.Regulate(r.ctx, peer.Float(1))))
		r.settle(sleeper)
		sleeper.nmr(100)
		r.settle(sleeper)
		ahead.tar(50)
		watcher.answers(watcher.QueryGALT, "51")
		late := r.join("late").declare()
		r.ok(errOf(late.Regulate(r.ctx, peer.Float(1))))
		late.send("wake", at(2))
		late.tar(60)
		sleeper.expect("receive Event Text=wake @2", "TimeAdvanceGrant 2")
		watcher.answers(watcher.QueryGALT, "3")
	})
}
