package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// lastValueScene is an owner that keeps the last value of a label, and a rover that subscribes to it in a region.
type lastValueScene struct {
	*rig
	owner, rover *actor
	ball         peer.ObjectInstanceHandle
	view         peer.RegionHandle
}

func labelIn(region peer.RegionHandle) []peer.AttributeRegions {
	return attributesIn(justLabel, region)
}

func (r *rig) lastValueScene() *lastValueScene {
	s := &lastValueScene{rig: r}
	s.owner = r.join("owner").declare()
	r.ok(s.owner.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
	s.ball = s.owner.register(thing, "ball")
	r.ok(s.owner.AssociateRegionsForUpdates(s.ball, labelIn(s.owner.newStrip(0, 10))))
	s.rover = r.join("rover")
	s.view = s.rover.newStrip(5, 15)
	return s
}

func (s *lastValueScene) subscribe() {
	s.ok(s.rover.SubscribeObjectClassAttributesWithRegions(thing, labelIn(s.view)))
}

func (s *lastValueScene) unsubscribe() {
	s.ok(s.rover.UnsubscribeObjectClassAttributesWithRegions(thing, labelIn(s.view)))
}

func (s *lastValueScene) moveAway() { s.ok(s.rover.MoveRegion(s.view, peer.Extent{alongX(500, 510)})) }

func (s *lastValueScene) moveBack() { s.ok(s.rover.MoveRegion(s.view, peer.Extent{alongX(5, 15)})) }

// updateAndStop has a value wait in the rover's queue, and stops the owner, which so gets the rover's next changes together.
func (s *lastValueScene) updateAndStop(value string) {
	s.owner.update(s.ball, label, value)
	s.Sleep(10 * time.Millisecond)
	s.owner.simHost().Pause(20 * time.Millisecond)
}

func TestALastValueThatWasDroppedInAnUnseenAbsenceIsSentAgain(t *testing.T) {
	for _, c := range []struct {
		name           string
		leave, reenter func(*lastValueScene)
	}{
		{name: "moving", leave: (*lastValueScene).moveAway, reenter: (*lastValueScene).moveBack},
		{name: "unsubscribing", leave: (*lastValueScene).unsubscribe, reenter: (*lastValueScene).subscribe},
	} {
		t.Run(c.name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				s := r.lastValueScene()
				s.subscribe()
				s.rover.expect("discover Thing ball")
				for _, value := range []string{"first", "second"} {
					s.updateAndStop(value)
					c.leave(s)
					r.ok(errOf(s.rover.EvokeMultipleCallbacks(r.ctx, 0, time.Hour)))
					c.reenter(s)
					r.Sleep(quietTime)
					s.rover.expect("reflect ball Label=" + value)
				}
			})
		})
	}
}

func TestALastValueThatCameAheadOfItsDiscoveryIsSentAgain(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.lastValueScene()
		s.owner.update(s.ball, label, "kept")
		r.Sleep(quietTime)

		// The owner answers the subscription after it has ended, and then gets its end and the next one together.
		s.subscribe()
		r.ok(s.rover.WaitUntilReceived(r.ctx))
		s.owner.simHost().Pause(20 * time.Millisecond)
		s.unsubscribe()
		r.Sleep(10 * time.Millisecond)
		s.subscribe()
		r.Sleep(quietTime)
		s.rover.expect("discover Thing ball", "reflect ball Label=kept")
	})
}

func TestALastValueThatIsNeverWantedCausesNoReplyToEachUpdate(t *testing.T) {
	const updates = 100
	// sentByReader returns how much a reader sends, while it gets updates of which it wants only a part.
	sentByReader := func(lastValues bool) (sent uint64) {
		simulate(t, 1, lan, func(r *rig) {
			owner := r.join("owner").declare()
			r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", LastValues: lastValues, Attribute: "Label"}))
			r.ok(owner.ChangeDefaultAttributeTransportationType(thing, attributeSet(label, position), peer.Reliable))
			ball := owner.register(thing, "ball")
			r.join("other").declare()
			reader := r.join("reader")
			r.ok(reader.SubscribeObjectClassAttributes(thing, justPosition))
			r.quiesce(reader)

			before := reader.Status().Counters.DatagramsSent
			for range updates {
				must(owner.UpdateAttributeValues(r.ctx, ball, []peer.AttributeValue{{Handle: label}, {Handle: position}}))
				must(reader.EvokeCallback(r.ctx, quietTime))
				r.Sleep(2 * time.Millisecond)
			}
			sent = reader.Status().Counters.DatagramsSent - before
		})
		return sent
	}
	without := sentByReader(false)
	with := sentByReader(true)
	if with > without+updates/10 {
		t.Errorf("the reader sent %d datagrams with last values, and %d without", with, without)
	}
}

// The rover drops a value of the former owner and one of the new owner. Each of them must be told.
func TestALastValueThatIsDroppedAfterATransferComesAgain(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.lastValueScene()
		next := r.join("next").declare()
		r.ok(next.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
		region := must(next.NewRegion(alongX(0, 10)))
		s.subscribe()
		r.quiesce(s.rover, next, s.owner)

		s.owner.update(s.ball, label, "old")
		r.ok(s.owner.UnconditionalAttributeOwnershipDivestiture(r.ctx, s.ball, justLabel, nil))
		r.quiesce(next)
		r.ok(next.AttributeOwnershipAcquisition(s.ball, justLabel, nil))
		r.quiesce(next)
		r.ok(next.AssociateRegionsForUpdates(s.ball, labelIn(region)))
		next.update(s.ball, label, "new")
		r.Sleep(10 * time.Millisecond)

		r.Host(next.Peer).Pause(20 * time.Millisecond)
		s.moveAway()
		r.ok(errOf(s.rover.EvokeMultipleCallbacks(r.ctx, 0, time.Hour)))
		s.moveBack()
		r.Sleep(quietTime)
		s.rover.expect("reflect ball Label=new")
	})
}
