package peer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

var labelFirst = peer.Policy{Class: "Thing", Attribute: "Label", Priority: true}

// takeAllButPosition is take without the reflections of Position.
func (a *actor) takeAllButPosition() []string {
	return slices.DeleteFunc(a.takeCallbacks(), func(line string) bool { return strings.Contains(line, "Position=") })
}

// sendLargeUpdate keeps the data lane busy for some round trips.
func (a *actor) sendLargeUpdate(o peer.ObjectInstanceHandle) {
	a.update(o, position, string(incompressible(0, 1<<20)))
}

func TestAValueWithPriorityNeverOvertakesAnEarlierOneInTimestampOrder(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(owner.SetPolicies(labelFirst))
		r.ok(errOf(owner.Regulate(r.ctx, peer.Float(1))))
		r.ok(owner.ChangeAttributeOrderType(o, justLabel, peer.TimeStamp))
		owner.update(o, label, "0")
		reader.expect("reflect ball Label=0")

		owner.update(o, label, "1", at(1), peer.Tag(incompressible(0, 30<<10)))
		r.Sim.Block(owner.simHost(), reader.simHost())
		owner.update(o, label, "2", at(2))
		r.Sleep(quietTime)
		r.Sim.Heal()
		owner.update(o, label, "3")
		got := reader.takeCallbacks()
		r.deeplyEqual(got[1:], []string{"reflect ball Label=2 @2", "reflect ball Label=3"})
	})
}

func TestPriorityNeverOvertakesARegistrationWhenEvaluationIsDelayed(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		delayed := worldWithSwitch("delaySubscriptionEvaluation", "true")
		owner := r.joinTo(delayed, "owner").declare()
		reader := r.joinTo(delayed, "reader")
		r.ok(owner.SetPolicies(labelFirst))
		r.ok(owner.ReserveNames(r.ctx, "new"))
		r.quiesce(owner, reader)

		r.ok(reader.SubscribeObjectClassAttributes(thing, justLabel))
		// The owner does not know of that subscription yet, and its registration is lost once.
		r.Sim.Block(owner.simHost(), reader.simHost())
		o := must(owner.RegisterObjectInstance(r.ctx, thing, "new"))
		r.Sim.Heal()
		owner.update(o, label, "alarm")
		reader.expect("discover Thing new", "reflect new Label=alarm")
	})
}

func TestADirectedInteractionHasThePriorityOfItsClass(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		f := worldPlus("directed-note.xml")
		sender := r.joinTo(f, "sender").declare()
		reader := r.joinTo(f, "reader", func(c *peer.Config) {
			c.Callbacks.ReceiveDirectedInteraction = c.Callbacks.ReceiveInteraction
		}).declare()
		notes := []peer.InteractionClassHandle{note}
		r.ok(sender.PublishObjectClassDirectedInteractions(thing, notes))
		r.ok(reader.SubscribeObjectClassDirectedInteractions(thing, notes, universally))
		r.ok(sender.SetPolicies(peer.Policy{Class: "Note", Priority: true}))
		r.ok(sender.ReserveNames(r.ctx, "new"))
		large := sender.register(thing, "large")
		r.quiesce(sender, reader)

		sender.sendLargeUpdate(large)
		o := must(sender.RegisterObjectInstance(r.ctx, thing, "new"))
		r.ok(errOf(sender.SendDirectedInteraction(r.ctx, note, o, nil)))
		r.deeplyEqual(reader.takeAllButPosition(), []string{"discover Thing new", "receive Note"})

		sender.sendLargeUpdate(large)
		r.ok(errOf(sender.SendDirectedInteraction(r.ctx, note, o, nil)))
		first := reader.takeCallbacks()[0]
		if first != "receive Note" {
			t.Errorf("the first callback is %.40q", first)
		}
	})
}

func TestTheLatestValueFollowsASecondDiscovery(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(reader.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", KeepLatest: true}))
		owner.update(o, label, "old")
		r.Sleep(quietTime)
		r.ok(reader.LocalDeleteObjectInstance(o))
		owner.update(o, label, "new")
		r.Sleep(quietTime)
		reader.expect("discover Thing ball", "reflect ball Label=new")
	})
}

func TestKeepLatestMergesTheAttributesOfAMovingObjectAndFiltersEachByItsRegion(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		owner := r.joinTo(signalsWorld, "owner")
		reader := r.joinTo(signalsWorld, "reader")

		from := must(owner.NewRegion(alongX(0, 1)))
		listening := must(reader.NewRegion(alongX(0, 1000)))
		r.ok(owner.PublishObjectClassAttributes(beaconClass.Handle, beaconAttributes))
		r.ok(owner.ReserveNames(r.ctx, "b"))
		r.ok(reader.SubscribeObjectClassAttributesWithRegions(beaconClass.Handle, attributesIn(beaconAttributes, listening)))
		r.ok(reader.SetPolicies(peer.Policy{Class: "Beacon", KeepLatest: true}))
		o := must(owner.RegisterObjectInstanceWithRegions(r.ctx, beaconClass.Handle, "b", attributesIn(beaconAttributes, from)))
		r.quiesce(owner, reader)
		for x := range uint64(100) {
			r.ok(owner.MoveRegion(from, peer.Extent{alongX(x, x+1)}))
			owner.update(o, beaconAttributes[x%2], fmt.Sprint(x))
		}
		r.Sleep(quietTime)
		r.ok(reader.MoveRegion(listening, peer.Extent{alongX(0, 99)}))
		reader.expect("reflect b Alarm=98")
	})
}

func TestAStoppedBystanderHoldsUpNoMicroserviceCall(t *testing.T) {
	scenario(t, func(r *rig) {
		r.joinProxy("proxy")
		watcher := r.joinWatcher("watcher")
		owner := r.joinOwner("owner")
		stopped := r.joinTo(cloud, "stopped", longGrace)
		r.ok(owner.ReserveNames(r.ctx, "m"))
		r.quiesce(watcher, owner, stopped)

		defer r.stopPastDeadline(stopped)()
		o := must(owner.RegisterObjectInstance(r.ctx, cloudClass.Handle, "m"))
		owner.cloudCall(o, "1")
		watcher.expect("discover Model_microService m", "reflect m out_P=1 out_Q=proxy")
	})
}
