package peer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// joinOtherAndSlow returns two federates, of which the second has a small queue.
func (r *rig) joinOtherAndSlow() (other, slow *actor) {
	other = r.join("other").declare()
	slow = r.join("slow", limitedTo(256<<10)).declare()
	r.quiesce(other, slow)
	return other, slow
}

// fillAThirdOfTheQueue fills a third of the queue of a joinOtherAndSlow, and returns the line that this logs.
func (a *actor) fillAThirdOfTheQueue() string {
	text := strings.Repeat("x", 80<<10)
	a.rig.ok(a.sendNote([]byte(text)))
	a.rig.Sleep(quietTime)
	return "receive Note Text=" + text
}

func TestRequestsForManyObjectsTakeLittleRoomAndHoldNobodyUp(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const objects, rate, seconds = 10_000, 60, 12
		s := r.newFloodRig(8 << 20)

		s.slow.declare()
		s.registerThings(s.slow, objects)
		before := liveHeap()
		start := s.other.simHost().Now()
		for range rate * seconds {
			r.ok(s.other.RequestClassAttributeValueUpdate(thing, justLabel, nil))
			r.Sleep(time.Second / rate)
		}
		took := s.other.simHost().Now() - start
		if took > seconds*time.Second {
			t.Errorf("the requests took %v", took)
		}

		queued := s.queued()
		heap := liveHeap() - before
		if queued > 64<<10 || heap > 1<<20 {
			t.Errorf("%d bytes are queued, and the heap has grown by %d", queued, heap)
		}

		s.slow.takeCallbacks()
		provided := s.seen["ProvideAttributeValueUpdate"]
		if provided%objects != 0 || provided < 2*objects || provided > 10*objects {
			t.Errorf("%d callbacks came for %d objects", provided, objects)
		}
	})
}

func TestAMergedRequestStillFollowsWhatCameBeforeIt(t *testing.T) {
	const provided = "ProvideAttributeValueUpdate t [Label]"
	flood := func(r *rig, other, slow *actor) (want []string) {
		o := slow.register(thing, "t")
		r.quiesce(other)

		want = []string{other.fillAThirdOfTheQueue(), provided, "receive Event Text=1", "receive Event Text=2", provided}
		r.ok(other.RequestAttributeValueUpdate(o, justLabel, nil))
		for _, text := range []string{"1", "2"} {
			other.send(text)
			r.ok(other.RequestAttributeValueUpdate(o, justLabel, nil))
		}
		r.Sleep(quietTime)
		return want
	}
	scenario(t, func(r *rig) {
		other, slow := r.joinOtherAndSlow()
		want := flood(r, other, slow)
		slow.expect(want...)
	})
	t.Run("in a save", func(t *testing.T) {
		simulate(t, 1, lan, func(r *rig) {
			dir := savingIn(t.TempDir())
			other := r.join("other", dir).declare()
			slow := r.join("slow", dir, limitedTo(256<<10)).declare()
			o := slow.register(thing, "t")
			r.quiesce(other, slow)

			r.ok(slow.RequestFederationSave(r.ctx, "noon", peer.Time{}))
			crowd := other.fillAThirdOfTheQueue()
			for _, text := range []string{"1", "2", "3"} {
				other.send(text)
				r.ok(other.RequestAttributeValueUpdate(o, justLabel, nil))
			}
			expectAtEach([]*actor{other, slow}, "InitiateFederateSave noon none")

			r.completeSave(other, slow)
			want := []string{crowd, "receive Event Text=1", provided, "receive Event Text=2", "receive Event Text=3", provided}
			slow.expect(want...)

			r.restoreAll("noon", other, slow)
			slow.expect(want...)
		})
	})
}

func TestMergedAdvisoriesTellTheNetChange(t *testing.T) {
	for flips, want := range map[int][]string{
		4: nil,
		5: {"AttributesInScope ball [Position]", "TurnInteractionsOff " + fmt.Sprint(event)},
	} {
		simulate(t, 1, lan, func(r *rig) {
			other := r.join("other").declare()
			slow := r.join("slow", limitedTo(256<<10))
			r.ok(slow.SubscribeInteractionClass(note))
			r.ok(slow.PublishInteractionClass(event))
			r.ok(slow.SetAttributeScopeAdvisorySwitch(true))
			r.ok(slow.SetInteractionRelevanceAdvisorySwitch(true))
			slow.subscribeIn(slow.newStrip(0, 10))
			region := other.newStrip(0, 10)
			other.registerIn("ball", region)
			r.quiesce(slow)

			r.ok(other.moveInOrOut(region, 1))
			r.quiesce(slow)
			crowd := other.fillAThirdOfTheQueue()
			turn := toggle(func() error {
				return other.UnsubscribeInteractionClass(event)
			}, func() error { return other.SubscribeInteractionClass(event) })
			for i := range flips {
				r.ok(other.moveInOrOut(region, i))
				r.Sleep(quietTime)
				r.ok(turn(i))
				r.Sleep(quietTime)
			}
			slow.expect(append([]string{crowd}, want...)...)
		})
	}
}

// registerPoints registers points until that fails, and returns how many it did.
func (a *actor) registerPoints(most int) (count int, err error) {
	for ; count < most; count++ {
		err = a.RegisterFederationSynchronizationPoint(fmt.Sprint(a.name, count), nil)
		if err != nil {
			break
		}
	}
	return count, err
}

func TestAServiceWithoutAContextGivesUpOnAFederateThatRunsNoCallbacks(t *testing.T) {
	scenario(t, func(r *rig) {
		s := r.newFloodRig(floodLimit)
		count, err := s.other.registerPoints(20_000)
		r.fails(err, peer.ErrQueueFull)
		if !isBackPressure(err) {
			t.Errorf("%v does not name the federate", err)
		}

		s.slow.takeCallbacks()
		r.deeplyEqual(s.seen["AnnounceSynchronizationPoint"], count)
		r.ok(s.other.RegisterFederationSynchronizationPoint("again", nil))
	})
}

func TestAServiceWithoutAContextWaitsForAFederateThatIsOnlySlow(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const count = 8000
		s := r.newFloodRig(floodLimit)
		r.concurrently(func() {
			gives(r, count)(s.other.registerPoints(count))
		}, func() {
			// Making room takes it minutes.
			for s.seen["AnnounceSynchronizationPoint"] < count {
				r.ok(errOf(s.slow.EvokeCallback(r.ctx, time.Second)))
				r.Sleep(50 * time.Millisecond)
			}
		})
	})
}

func TestTwoRequestersThatRunNoCallbacksDoNotHang(t *testing.T) {
	for name, fromCallback := range map[string]bool{"from outside": false, "from within a callback": true} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				both := make([]*actor, 2)
				errs := make([]error, 2)
				flood := func(i int) { _, errs[i] = both[i].registerPoints(20_000) }
				for i := range both {
					both[i] = r.join(fmt.Sprint("f", i), smallQueue, func(c *peer.Config) {
						c.Callbacks = peer.Callbacks{ReceiveInteraction: func(peer.Interaction) { flood(i) }}
					}).declare()
				}
				r.Together(2, func(i int) {
					if !fromCallback {
						flood(i)
						return
					}
					r.Sleep(quietTime)
					both[i].send("begin")
					r.ok(both[i].Evoke(r.ctx))
				})
				if !slices.ContainsFunc(errs, func(err error) bool { return errors.Is(err, peer.ErrStuck) }) {
					t.Errorf("neither was told that it is stuck: %v", errs)
				}
			})
		})
	}
}

func TestOnlyAFederateThatCannotMakeRoomTakesMoreThanItsLimit(t *testing.T) {
	for name, meanwhile := range map[string]func(*rig, *actor){
		"it has waited for callbacks": func(_ *rig, slow *actor) { slow.takeCallbacks() },
		"it has waited for the network": func(r *rig, slow *actor) {
			for i := range 3 {
				r.ok(slow.sendNote(incompressible(i, 1<<20)))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				s := r.newFloodRig(floodLimit)
				s.declareBoth()
				meanwhile(r, s.slow)
				s.runUntilBlocked(5000, func(int) error { return errOf(s.sendEvent()) })
				if s.queued() > floodLimit+floodLimit/8 {
					t.Errorf("%d bytes are queued", s.queued())
				}
			})
		})
	}
	t.Run("its callbacks are disabled", func(t *testing.T) {
		simulate(t, 1, lan, func(r *rig) {
			s := &floodRig{rig: r, other: r.join("other").declare()}
			s.slow = r.join("slow", limitedTo(floodLimit), func(c *peer.Config) { c.CallbackModel = peer.Immediate }).declare()

			r.Sleep(quietTime)
			s.other.send("after which it waits for the next")
			r.Sleep(quietTime)
			r.ok(s.slow.DisableCallbacks())
			s.runUntilBlocked(5000, func(int) error { return errOf(s.sendEvent()) })
			if s.queued() > floodLimit+floodLimit/8 {
				t.Errorf("%d bytes are queued", s.queued())
			}
		})
	})
}

func TestWhatWaitedForRoomComesOnceThereIsSome(t *testing.T) {
	fill := func(r *rig, other *actor) {
		r.ok(other.sendNote(make([]byte, floodLimit)))
		r.Sleep(quietTime)
	}
	t.Run("a last value", func(t *testing.T) {
		scenario(t, func(r *rig) {
			other := r.join("other").declare()
			slow := r.join("slow", limitedTo(floodLimit))
			r.ok(slow.SubscribeInteractionClass(note))
			r.ok(other.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
			o := other.register(thing, "t")
			other.update(o, label, "last")
			r.quiesce(slow)

			fill(r, other)
			r.ok(slow.SubscribeObjectClassAttributes(thing, justLabel))
			r.Sleep(quietTime)
			r.deeplyEqual(slow.takeCallbacks()[1:], []string{"discover Thing t", "reflect t Label=last"})
		})
	})
	t.Run("the MOM's object for a federate, and a report", func(t *testing.T) {
		simulate(t, 1, lan, func(r *rig) {
			s := r.newFloodRig(floodLimit)
			s.declareBoth()
			s.subscribeToReport("HLAreportMIMdata")
			(&manager{actor: s.slow}).watch("HLAmanager.HLAfederate")
			r.quiesce(s.slow)

			clear(s.seen)
			const orders = 120 // 15 MB of reports, which compress so well that 50 can be under way
			for range orders {
				r.ok(s.order(nil, "HLArequestMIMdata", nil))
			}
			r.Sleep(quietTime)
			r.join("late")
			r.Sleep(quietTime)
			if s.queued() > 8<<20 {
				t.Errorf("%d bytes are queued", s.queued())
			}

			s.slow.takeCallbacks()
			s.slow.takeCallbacks()
			r.deeplyEqual(s.seen["ReceiveInteraction"], orders)
			r.deeplyEqual(s.seen["DiscoverObjectInstance"], 1)
			r.deeplyEqual(s.seen["ReflectAttributeValues"] > 0, true)
		})
	})
}
