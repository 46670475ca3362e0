package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// overtakeRegistration has a sender direct interactions at an object whose registration cannot reach the receiver. It calls
// meanwhile before that cut heals.
func (r *rig) overtakeRegistration(meanwhile func(registrant *actor, o peer.ObjectInstanceHandle)) (receiver *actor) {
	sender := r.joinDirected("sender")
	registrant := r.joinDirected("registrant")
	receiver = r.joinDirected("receiver")
	events := []peer.InteractionClassHandle{event}
	r.ok(sender.PublishObjectClassDirectedInteractions(thing, events))
	r.ok(receiver.SubscribeObjectClassDirectedInteractions(thing, events, universally))
	r.ok(registrant.ReserveNames(r.ctx, "t"))
	r.quiesce(sender, registrant, receiver)

	r.Sim.Block(registrant.simHost(), receiver.simHost())
	o := must(registrant.RegisterObjectInstance(r.ctx, thing, "t"))
	sender.expect("discover Thing t")

	for _, text := range []string{"1", "2"} {
		r.ok(errOf(sender.SendDirectedInteraction(r.ctx, event, o, []peer.ParameterValue{{Handle: eventText, Data: []byte(text)}})))
	}
	receiver.expect("discover Thing t", "at t", "receive Event Text=1", "at t", "receive Event Text=2")

	meanwhile(registrant, o)
	r.Sim.Heal()
	r.Sleep(2 * time.Second)
	return receiver
}

func TestADirectedInteractionOvertakesTheRegistration(t *testing.T) {
	t.Run("the registration follows", func(t *testing.T) {
		scenario(t, func(r *rig) {
			receiver := r.overtakeRegistration(func(a *actor, o peer.ObjectInstanceHandle) { a.update(o, label, "x") })
			receiver.expect("reflect t Label=x")
		})
	})
	t.Run("a deletion follows", func(t *testing.T) {
		scenario(t, func(r *rig) {
			receiver := r.overtakeRegistration(func(a *actor, o peer.ObjectInstanceHandle) {
				r.ok(errOf(a.DeleteObjectInstance(r.ctx, o)))
			})
			receiver.expect("remove")
		})
	})
	t.Run("the registrant is lost", func(t *testing.T) {
		scenario(t, func(r *rig) {
			receiver := r.overtakeRegistration(func(a *actor, _ peer.ObjectInstanceHandle) { a.simHost().Kill() })
			receiver.expect("remove")
		})
	})
}

func TestADirectedInteractionOvertakesWordOfAnOverlap(t *testing.T) {
	for name, registeredEarly := range map[string]bool{"the region has moved": true, "the object is new": false} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(r *rig) {
				sender := r.joinDirected("sender")
				owner := r.joinDirected("owner")
				near := r.joinDirected("near")
				far := r.joinDirected("far")
				events := []peer.InteractionClassHandle{event}
				span := func(x uint64) peer.Range { return alongX(x, x+10) }
				for i, f := range []*actor{near, far} {
					r.ok(f.UnsubscribeObjectClass(thing))
					r.ok(f.SubscribeObjectClassDirectedInteractions(thing, events, universally))
					r.ok(f.EnableAttributeScopeAdvisorySwitch())
					x := uint64(100 + 100*i)
					f.subscribeIn(f.newStrip(x, x+10))
				}

				r.ok(sender.PublishObjectClassDirectedInteractions(thing, events))
				r.ok(owner.ReserveNames(r.ctx, "t"))
				r.quiesce()

				region := must(owner.NewRegion(span(0)))
				cut := func() { r.Sim.Block(owner.simHost(), near.simHost()) }
				if !registeredEarly {
					cut()
				}
				o := must(owner.RegisterObjectInstanceWithRegions(r.ctx, thing, "t", positionIn(region)))
				sender.expect("discover Thing t")

				cut()
				r.ok(owner.MoveRegion(region, peer.Extent{span(100)}))
				r.ok(errOf(sender.SendDirectedInteraction(r.ctx, event, o, nil)))
				near.expect("discover Thing t", "at t", "receive Event")

				r.Sim.Heal()
				r.Sleep(2 * time.Second)
				near.expect("AttributesInScope t [Position]")
				far.expect()
			})
		})
	}
}
