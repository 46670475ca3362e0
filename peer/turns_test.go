package peer_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestSendsThatWaitForASlowFederateHoldUpNoOthers(t *testing.T) {
	const stalled, updates = 40, 20
	large := incompressible(0, 1<<20)
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		slow := r.join("slow", smallQueue)
		fast := r.Join(world, "fast", peer.Config{CallbackModel: peer.Immediate})
		r.ok(slow.SubscribeInteractionClass(note))
		r.ok(fast.SubscribeObjectClassAttributes(thing, justLabel))
		o := a.register(thing, "t")
		r.quiesce(a)

		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		r.Together(stalled+1, func(i int) {
			if i < stalled {
				r.fails(a.flood(ctx, large), context.Canceled)
				return
			}
			defer cancel()
			r.Sleep(time.Second)
			for range updates {
				r.ok(errOf(a.UpdateAttributeValues(ctx, o, []peer.AttributeValue{{Handle: label, Data: large}})))
			}
		})
	})
}

func TestAnUpdateThatWaitsForOpenCallsIsNotBehindASendToASlowFederate(t *testing.T) {
	const mostOpen = 4096
	large := incompressible(0, 1<<20)
	simulate(t, 1, lan, func(r *rig) {
		proxy, owner, o := r.joinSlowProxyAndOwner()
		proxy.takes(5 * time.Second)
		slow := r.connect("slow", smallQueue)
		r.ok(errOf(slow.JoinFederationExecution(r.ctx, cloud.Name, peer.Federate{Name: "slow", Modules: world.Modules})))
		r.quiesce(owner)

		notes := must(slow.GetInteractionClassHandle("Note"))
		r.ok(slow.SubscribeInteractionClass(notes))
		r.ok(owner.PublishInteractionClass(notes))
		r.quiesce(owner)
		for range mostOpen {
			owner.cloudCall(o, "")
		}
		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		r.concurrently(func() {
			r.fails(owner.flood(ctx, large), context.Canceled)
		}, func() {
			defer cancel()
			r.Sleep(time.Second)
			owner.cloudCall(o, "")
		})
		proxy.before = nil
	})
}

// flood sends notes until one fails.
func (a *actor) flood(ctx context.Context, text []byte) (err error) {
	class := must(a.GetInteractionClassHandle("Note"))
	values := []peer.ParameterValue{{Handle: must(a.GetParameterHandle(class, "Text")), Data: text}}
	for err == nil {
		_, err = a.SendInteraction(ctx, class, values)
	}
	return err
}

func TestAnInquiryIsNotBehindASendToTheOwner(t *testing.T) {
	large := incompressible(0, 1<<20)
	simulate(t, 1, lan, func(r *rig) {
		sender := r.joinDirected("sender")
		owner := r.joinDirected("owner")
		near := r.joinDirected("near")
		events := []peer.InteractionClassHandle{event}
		span := peer.Range{Dimension: dimX, Upper: 10}
		r.ok(near.UnsubscribeObjectClass(thing))
		r.ok(near.UnsubscribeInteractionClass(note))
		r.ok(near.SubscribeObjectClassDirectedInteractions(thing, events, universally))
		r.ok(near.SubscribeObjectClassAttributesWithRegions(thing, positionIn(must(near.NewRegion(span)))))
		r.ok(owner.SubscribeInteractionClass(note))
		r.ok(sender.PublishInteractionClass(note))
		r.ok(sender.PublishObjectClassDirectedInteractions(thing, events))
		o := owner.register(thing, "t")
		r.quiesce(sender, near)

		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		r.concurrently(func() {
			r.fails(sender.flood(ctx, large), context.Canceled)
		}, func() {
			defer cancel()
			r.Sleep(10 * time.Second)
			r.ok(errOf(sender.SendDirectedInteraction(ctx, event, o, nil)))
		})
		near.expect("at t", "receive Event")
	})
}

func TestLeavingEndsEveryWaitingSend(t *testing.T) {
	const senders = 40
	large := incompressible(0, 256<<10)
	for _, leave := range []func(*actor) error{
		func(a *actor) error { return a.Close() },
		func(a *actor) error { return a.ResignFederationExecution(a.rig.ctx, peer.NoAction) },
	} {
		simulate(t, 1, lan, func(r *rig) {
			a := r.join("a").declare()
			_ = r.join("slow", smallQueue).declare()
			r.quiesce(a)
			r.Together(senders+1, func(i int) {
				if i == senders {
					r.Sleep(time.Second)
					r.ok(leave(a))
					return
				}
				err := a.flood(r.ctx, large)
				if !errors.Is(err, peer.ErrNotConnected) {
					r.fails(err, peer.ErrFederateNotExecutionMember)
				}
			})
		})
	}
}

// Two goroutines of one federate send at once. The one with large updates does not starve the other.
func TestWaitingSendsTakeTurns(t *testing.T) {
	large := incompressible(0, 1<<20)
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.Join(world, "b", peer.Config{CallbackModel: peer.Immediate})
		r.ok(b.SubscribeObjectClassAttributes(thing, positionAndLabel))
		o := a.register(thing, "ball")
		r.quiesce(a)

		const small = 10
		floods := 0
		done := false
		r.concurrently(func() {
			for !done && floods < 10*small {
				a.update(o, position, string(large))
				floods++
			}
		}, func() {
			for range small {
				r.Sleep(time.Microsecond)
				a.update(o, label, "small")
			}
			done = true
		})

		// Ahead of each small one there is at most one being sent and one waiting.
		if floods > 2*small+1 {
			t.Errorf("%d large updates went while %d small ones waited", floods, small)
		}
	})
}
