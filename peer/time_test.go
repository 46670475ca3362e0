package peer_test

import (
	"math"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// timedPair is two declared federates that regulate and are constrained.
func timedPair(r *rig, lookaheadA, lookaheadB float64) (a, b *actor) {
	a = r.join("a").declare().timeManaged(lookaheadA)
	b = r.join("b").declare().timeManaged(lookaheadB)
	r.quiesce(a, b)
	return a, b
}

// expectTime checks the result of a query for a time, once all is quiet.
func (a *actor) expectTime(query func() (peer.Time, error), want string) {
	a.rig.t.Helper()
	a.rig.Sleep(quietTime)
	got, err := query()
	if err != nil || got.String() != want {
		a.rig.t.Fatalf("%s got %v, %v, want %s", a.name, got, err, want)
	}
}

func (a *actor) requestAdvance(t float64) {
	a.rig.t.Helper()
	a.rig.ok(a.TimeAdvanceRequest(peer.Float(t)))
}

func (a *actor) requestNextMessage(t float64) {
	a.rig.t.Helper()
	a.rig.ok(a.NextMessageRequest(peer.Float(t)))
}

// expectOrders checks the orders of the latest message. It has a retraction handle only if it was sent in timestamp order.
func (a *actor) expectOrders(sent, received peer.Order) {
	m := a.last
	if m.SentOrder != sent || m.ReceivedOrder != received || m.Retraction.Valid() != (sent == peer.TimeStamp) {
		a.rig.t.Helper()
		a.rig.t.Fatalf("%s got orders %v and %v with the handle %v, want %v and %v",
			a.name, m.SentOrder, m.ReceivedOrder, m.Retraction, sent, received)
	}
}

func (a *actor) expectInvalidSendTime(t float64) {
	a.rig.t.Helper()
	a.rig.fails(errOf(a.SendInteraction(a.rig.ctx, event, nil, at(t))), peer.ErrInvalidLogicalTime)
}

// A federate bounds the others from the start of its regulation to the end.
func TestEnableAndDisableTimeRegulation(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		r.ok(errOf(b.Constrain(r.ctx)))
		b.expectTime(b.QueryGALT, "none")
		r.fails(a.DisableTimeRegulation(), peer.ErrTimeRegulationIsNotEnabled)
		for _, bad := range []peer.Time{peer.Float(-1), peer.Float(math.NaN()), peer.Float(math.Inf(1)), {}} {
			r.fails(a.EnableTimeRegulation(bad), peer.ErrInvalidLookahead)
		}
		r.ok(a.EnableTimeRegulation(peer.Float(2)))
		r.fails(a.EnableTimeRegulation(peer.Float(2)), peer.ErrRequestForTimeRegulationPending)
		r.fails(a.TimeAdvanceRequest(peer.Float(1)), peer.ErrRequestForTimeRegulationPending)
		a.expect("TimeRegulationEnabled 0")

		r.fails(a.EnableTimeRegulation(peer.Float(2)), peer.ErrTimeRegulationAlreadyEnabled)
		b.expectTime(b.QueryGALT, "2")

		b.requestAdvance(5)
		b.expect("TimeConstrainedEnabled 0")
		r.fails(b.EnableTimeRegulation(peer.Float(1)), peer.ErrInTimeAdvancingState)
		r.ok(a.DisableTimeRegulation())
		b.expect("TimeAdvanceGrant 5")
		b.expectTime(b.QueryGALT, "none")
	})
}

func TestANewRegulatorStartsAtARoundTime(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		r.ok(errOf(a.Constrain(r.ctx)))
		r.ok(a.TimeAdvanceRequestAvailable(peer.Float(9)))
		r.quiesce(a)

		r.ok(b.EnableTimeRegulation(peer.Float(2)))
		b.expect("TimeRegulationEnabled 7")
	})
}

// When constraint ends, the queued messages come in receive order and the pending advance is granted.
func TestEnableAndDisableTimeConstrained(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		b := r.join("b").declare()

		r.fails(b.DisableTimeConstrained(), peer.ErrTimeConstrainedIsNotEnabled)
		r.ok(b.EnableTimeConstrained())
		r.fails(b.EnableTimeConstrained(), peer.ErrRequestForTimeConstrainedPending)
		r.fails(b.NextMessageRequest(peer.Float(1)), peer.ErrRequestForTimeConstrainedPending)
		b.expect("TimeConstrainedEnabled 0")
		r.fails(b.EnableTimeConstrained(), peer.ErrTimeConstrainedAlreadyEnabled)

		a.send("late", at(9))
		a.send("soon", at(3))
		b.requestAdvance(2)
		b.expect()

		r.ok(b.DisableTimeConstrained())
		r.fails(b.EnableTimeConstrained(), peer.ErrInTimeAdvancingState)
		b.expect("receive Event Text=soon @3", "receive Event Text=late @9", "TimeAdvanceGrant 2")
		b.expectOrders(peer.TimeStamp, peer.Receive)
	})
}

// GALT follows the other regulators, and LITS also counts the queued messages.
func TestTimeQueries(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		a.expectTime(a.QueryLITS, "none")
		b := r.join("b").declare().timeManaged(2)

		r.quiesce(a, b)
		b.send("x", at(4))
		a.expectTime(a.QueryLITS, "2")

		b.requestAdvance(10)
		a.expectTime(a.QueryGALT, "12")
		a.expectTime(a.QueryLITS, "4")
		b.expectTime(b.QueryLogicalTime, "0") // until the grant

		r.ok(a.AdvanceTo(r.ctx, peer.Float(3)))
		a.expectTime(a.QueryLogicalTime, "3")
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		a.expectTime(a.QueryGALT, "none")
		a.expectTime(a.QueryLITS, "4")

		for _, query := range []func() (peer.Time, error){b.QueryGALT, b.QueryLITS, b.QueryLogicalTime, b.QueryLookahead} {
			r.fails(errOf(query()), peer.ErrFederateNotExecutionMember)
		}
	})
}

// A longer lookahead holds at once. A shorter one takes effect only as time advances.
func TestModifyAndQueryLookahead(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 100)
		r.fails(a.ModifyLookahead(peer.Float(-1)), peer.ErrInvalidLookahead)
		r.ok(a.ModifyLookahead(peer.Float(10)))
		b.expectTime(b.QueryGALT, "10")

		r.ok(a.ModifyLookahead(peer.Float(2)))
		a.expectTime(a.QueryLookahead, "10")
		a.requestAdvance(3)
		r.fails(a.ModifyLookahead(peer.Float(1)), peer.ErrInTimeAdvancingState)
		a.expect("TimeAdvanceGrant 3")
		a.expectTime(a.QueryLookahead, "7")
		a.expectInvalidSendTime(9)
		b.expectTime(b.QueryGALT, "10")

		r.ok(a.AdvanceTo(r.ctx, peer.Float(9)))
		a.expectTime(a.QueryLookahead, "2")
		b.expectTime(b.QueryGALT, "11")

		r.ok(a.DisableTimeRegulation())
		r.fails(a.ModifyLookahead(peer.Float(1)), peer.ErrTimeRegulationIsNotEnabled)
		r.fails(errOf(a.QueryLookahead()), peer.ErrTimeRegulationIsNotEnabled)
	})
}

// A constrained federate gets messages in receive order between advances only while the switch is on.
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

		b.requestAdvance(0.5)
		b.expect("receive Event Text=held", "TimeAdvanceGrant 0.5")
	})
}

// Each attribute and interaction class is sent in the order that was last set for it.
func TestChangeOrderType(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := timedPair(r, 1, 1)
		o := a.register(thing, "ball")
		r.quiesce(b)

		r.fails(b.ChangeAttributeOrderType(o, justLabel, peer.TimeStamp), peer.ErrAttributeNotOwned)
		r.fails(a.ChangeAttributeOrderType(o, justLabel, 9), peer.ErrInvalidOrderType)
		r.fails(a.ChangeInteractionOrderType(blast, peer.Receive), peer.ErrInteractionClassNotPublished)
		r.ok(a.ChangeAttributeOrderType(o, justLabel, peer.TimeStamp))
		r.ok(a.ChangeAttributeOrderType(o, justPosition, peer.Receive))
		r.ok(a.ChangeInteractionOrderType(event, peer.Receive))
		r.ok(errOf(a.UpdateAttributeValues(
			r.ctx,
			o,
			[]peer.AttributeValue{{Handle: label, Data: []byte("l")}, {Handle: position, Data: []byte("p")}},
			at(5),
		)))

		a.send("now", at(7))
		b.requestAdvance(5)
		b.expect("reflect ball Position=p @5", "receive Event Text=now @7")
		b.expectOrders(peer.Receive, peer.Receive)

		a.requestAdvance(5)
		b.expect("reflect ball Label=l @5", "TimeAdvanceGrant 5")
		b.expectOrders(peer.TimeStamp, peer.TimeStamp)
	})
}

func TestBestEffortMessagesNeverHoldTimeUpNorArriveInThePast(t *testing.T) {
	faults := lossy
	faults.Loss = 0.2
	faults.Reorder = 0.4
	simulate(t, 1, faults, func(r *rig) {
		const steps = 300
		now := 0.0
		got := 0
		a := r.join("a").declare().timeManaged(1)
		b := r.join("b", func(c *peer.Config) {
			c.Callbacks.ReflectAttributeValues = func(m peer.Reflection) {
				got++
				if m.Time.Float() <= now || m.ReceivedOrder != peer.TimeStamp || m.Transportation != peer.BestEffort {
					t.Errorf("at %v came one for %v in %v order by %v", now, m.Time, m.ReceivedOrder, m.Transportation)
				}
			}
		}).declare().timeManaged(1)

		o := a.register(thing, "ball")
		r.concurrently(func() {
			for step := 1.0; step <= steps; step++ {
				a.update(o, noise, "hiss", at(step))
				r.ok(a.AdvanceTo(r.ctx, peer.Float(step)))
			}
		}, func() {
			for now < steps {
				now = must(b.AdvanceToNextMessage(r.ctx, peer.Float(steps))).Float()
			}
		})
		if got == 0 || got >= steps {
			t.Errorf("%d of %d came, but some should be lost and some not", got, steps)
		}
	})
}

func TestANewRegulatorCanWakeOneThatSeemedFarAhead(t *testing.T) {
	scenario(t, func(r *rig) {
		sleeper := r.join("sleeper").declare().timeManaged(1)
		ahead := r.join("ahead")
		watcher := r.join("watcher")
		r.ok(errOf(ahead.Regulate(r.ctx, peer.Float(1))))
		r.quiesce(sleeper)

		sleeper.requestNextMessage(100)
		r.quiesce(sleeper)
		ahead.requestAdvance(50)
		watcher.expectTime(watcher.QueryGALT, "51")

		late := r.join("late").declare()
		r.ok(errOf(late.Regulate(r.ctx, peer.Float(1))))
		late.send("wake", at(2))
		late.requestAdvance(60)
		sleeper.expect("receive Event Text=wake @2", "TimeAdvanceGrant 2")
		watcher.expectTime(watcher.QueryGALT, "3")
	})
}
