package peer_test

import (
	"fmt"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

func TestAGrantNeedsARegulatorIfTheSwitchIsOff(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinTo(worldWithSwitch("nonRegulatedGrant", "false"), "a").timeManaged(1)
		b := r.join("b")

		r.ok(a.FlushQueueRequest(peer.Float(2)))
		a.expect("FlushQueueGrant 0 2")
		r.ok(a.TimeAdvanceRequest(peer.Float(2)))
		r.ok(b.AdvanceTo(r.ctx, peer.Float(1)))
		a.expect()

		r.ok(errOf(b.Regulate(r.ctx, peer.Float(3))))
		a.expect("TimeAdvanceGrant 2")
		r.ok(a.NextMessageRequest(peer.Float(9)))
		r.ok(b.DisableTimeRegulation())
		a.expect()

		r.ok(a.DisableTimeConstrained())
		a.expect("TimeAdvanceGrant 9")
	})
	rewritten := peer.Federation{Name: world.Name, Modules: []*omt.Module{must(omt.Read("fdd", []byte(worldModel.XML())))}}
	for _, f := range []peer.Federation{world, rewritten, worldWithSwitch("nonRegulatedGrant", "true")} {
		simulate(t, 1, lan, func(r *rig) {
			a := r.joinTo(f, "a").timeManaged(1)
			r.ok(a.TimeAdvanceRequest(peer.Float(2)))
			a.expect("TimeAdvanceGrant 2")
		})
	}
}

func TestDelayedSubscriptionEvaluation(t *testing.T) {
	for on, late := range map[string][]string{
		"false": {"TimeAdvanceGrant 9"},
		"true":  {"receive Event Text=late @6", "reflect t Position=late @6", "TimeAdvanceGrant 6"},
	} {
		scenario(t, func(r *rig) {
			a := r.joinTo(worldWithSwitch("delaySubscriptionEvaluation", on), "a").declare()
			b := r.join("b").timeManaged(1)
			r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
			r.ok(b.SubscribeObjectClassAttributes(thing, justLabel))
			o := a.register(thing, "t")
			r.quiesce(a, b)

			a.send("early", at(2))
			a.send("late", at(6))
			a.update(o, position, "late", at(6))
			r.ok(a.AdvanceTo(r.ctx, peer.Float(20)))
			r.ok(b.NextMessageRequest(peer.Float(4)))
			b.expect("TimeAdvanceGrant 4")

			r.ok(b.SubscribeInteractionClass(event))
			r.ok(b.SubscribeObjectClassAttributes(thing, justPosition))
			r.ok(b.NextMessageRequest(peer.Float(9)))
			b.expect(late...)
		})
	}
}

func TestDelayedEvaluationRetractsOnlyWhatWasReceived(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinTo(worldWithSwitch("delaySubscriptionEvaluation", "true"), "a").declare().timeManaged(1)
		subscriber := r.join("subscriber").declare()
		slow := r.join("slow").declare()
		other := r.join("other")
		r.quiesce()

		h := a.send("x", at(5))
		subscriber.expect("receive Event Text=x @5")
		other.expect()

		r.ok(a.Retract(h))
		subscriber.expect(fmt.Sprint("RequestRetraction ", h))
		expectAtEach([]*actor{slow, other})
	})
}
