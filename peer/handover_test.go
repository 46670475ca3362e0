package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// handOver is a ball whose Position is to pass from seller to buyer. Both have a region at the near sensor.
type handOver struct {
	*rig
	dir                      string
	seller, buyer, near, far *actor
	ball                     peer.ObjectInstanceHandle
	region                   peer.RegionHandle // the buyer's
	// notified, if set, runs in the buyer's acquisition notification.
	notified func()
}

func newHandOver(r *rig) *handOver {
	h := &handOver{rig: r, dir: r.t.TempDir()}
	h.seller = r.join("seller", savingIn(h.dir))
	h.buyer = r.join("buyer", savingIn(h.dir), func(c *peer.Config) {
		c.Callbacks.AttributeOwnershipAcquisitionNotification = func(peer.ObjectInstanceHandle, []peer.AttributeHandle, []byte) {
			if h.notified != nil {
				h.notified()
			}
		}
	})

	r.ok(h.seller.PublishObjectClassAttributes(thing, justPosition))
	r.ok(h.buyer.PublishObjectClassAttributes(thing, justPosition))
	r.ok(h.buyer.SubscribeObjectClassAttributes(thing, justPosition))
	h.near = h.sensor("near", 0)
	h.far = h.sensor("far", 900)
	h.ball = h.seller.registerIn("ball", h.seller.newStrip(0, 1))
	h.region = h.buyer.newStrip(5, 6)
	h.near.expect("discover Thing ball", "AttributesInScope ball [Position]")

	h.buyer.takeCallbacks()
	return h
}

// sensor joins a federate that subscribes to Position from x on, and wants scope advisories.
func (h *handOver) sensor(name string, x uint64) *actor {
	a := h.join(name, savingIn(h.dir))
	h.ok(a.EnableAttributeScopeAdvisorySwitch())
	a.subscribeIn(a.newStrip(x, x+10))
	return a
}

func (h *handOver) associate() {
	h.ok(h.buyer.AssociateRegionsForUpdates(h.ball, positionIn(h.region)))
}

// associateSlowly leaves the others time to hear whatever is sent before the association.
func (h *handOver) associateSlowly() {
	h.Sleep(quietTime)
	h.associate()
}

func (h *handOver) requestAcquisition() {
	h.ok(h.buyer.AttributeOwnershipAcquisition(h.ball, justPosition, nil))
	h.quiesce(h.seller)
}

func (h *handOver) divest() {
	h.ok(h.seller.UnconditionalAttributeOwnershipDivestiture(h.ctx, h.ball, justPosition, nil))
}

// transfer hands the attribute over, and leaves the buyer's notification waiting.
func (h *handOver) transfer() {
	h.requestAcquisition()
	h.divest()
	h.quiesce()
}

// finish runs the notification, and has the buyer update.
func (h *handOver) finish() {
	h.buyer.takeCallbacks()
	h.buyer.update(h.ball, position, "sold")
}

var waysToChangeHands = []struct {
	name string
	// unowned says that the attribute has no owner for a moment.
	unowned bool
	move    func(*handOver)
}{
	{name: "unconditional", move: (*handOver).transfer},
	{
		name: "if wanted",
		move: func(h *handOver) {
			h.requestAcquisition()
			h.ok(errOf(h.seller.AttributeOwnershipDivestitureIfWanted(h.ball, justPosition, nil)))
		},
	},
	{
		name: "negotiated",
		move: func(h *handOver) {
			h.ok(h.seller.NegotiatedAttributeOwnershipDivestiture(h.ctx, h.ball, justPosition, nil))
			h.ok(h.buyer.AttributeOwnershipAcquisitionIfAvailable(h.ball, justPosition, nil))
			h.quiesce(h.seller)
			h.ok(h.seller.ConfirmDivestiture(h.ball, justPosition, nil))
		},
	},
	{
		name: "unpublished",
		move: func(h *handOver) {
			h.requestAcquisition()
			h.ok(h.seller.UnpublishObjectClassAttributes(thing, justPosition))
		},
	},
	{
		name:    "if available",
		unowned: true,
		move: func(h *handOver) {
			h.divest()
			h.ok(h.buyer.AttributeOwnershipAcquisitionIfAvailable(h.ball, justPosition, nil))
		},
	},
	{
		name:    "resigned",
		unowned: true,
		move: func(h *handOver) {
			h.requestAcquisition()
			h.ok(h.seller.ResignFederationExecution(h.ctx, peer.UnconditionallyDivestAttributes))
		},
	},
	{
		name:    "lost",
		unowned: true,
		move: func(h *handOver) {
			h.ok(h.seller.SetAutomaticResignDirective(h.ctx, peer.UnconditionallyDivestAttributes))
			h.requestAcquisition()
			h.seller.simHost().Kill()
		},
	},
}

var timesToAssociate = []struct {
	name    string
	prepare func(*handOver)
}{
	{name: "beforehand", prepare: (*handOver).associate},
	{name: "in the notification", prepare: func(h *handOver) { h.notified = h.associateSlowly }},
}

func TestAHandOverShowsNothingToAFarSensor(t *testing.T) {
	for _, way := range waysToChangeHands {
		for _, when := range timesToAssociate {
			t.Run(way.name+", associated "+when.name, func(t *testing.T) {
				simulate(t, 1, lossy, func(r *rig) {
					h := newHandOver(r)
					when.prepare(h)
					way.move(h)
					r.quiesce()

					h.finish()
					h.far.expect()
					want := []string{"reflect ball Position=sold"}
					if way.unowned {
						want = append(
							[]string{"AttributesOutOfScope ball [Position]", "AttributesInScope ball [Position]"},
							want...,
						)
					}
					h.near.expect(want...)
				})
			})
		}
	}
}

func TestASellerThatListensFarAwayIsAdvisedOfNothing(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		h := newHandOver(r)
		r.ok(h.seller.EnableAttributeScopeAdvisorySwitch())
		h.seller.subscribeIn(h.seller.newStrip(900, 910))
		h.associate()
		h.transfer()
		h.finish()
		h.seller.expect()
	})
}

func TestAnAcquiredAttributeWithNoRegionIsInTheDefaultOne(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		h := newHandOver(r)
		h.associate()
		r.fails(h.buyer.DeleteRegion(h.region), peer.ErrRegionInUseForUpdateOrSubscription)
		r.ok(h.buyer.UnassociateRegionsForUpdates(h.ball, positionIn(h.region)))
		r.ok(h.buyer.DeleteRegion(h.region))
		h.transfer()
		h.far.expect()

		r.ok(errOf(h.buyer.EvokeCallback(r.ctx, 0)))
		h.far.expect("discover Thing ball", "AttributesInScope ball [Position]")
		h.near.expect()
	})
}

func TestAnUpdateInTheNotificationFollowsItsDiscovery(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		h := newHandOver(r)
		h.notified = func() { h.buyer.update(h.ball, position, "sold") }
		h.transfer()
		h.buyer.takeCallbacks()
		h.far.expect("discover Thing ball", "AttributesInScope ball [Position]", "reflect ball Position=sold")
	})
}

func TestAFarSensorDoesNotMakeAnAcquirerTurnUpdatesOn(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		h := newHandOver(r)
		r.ok(h.near.ResignFederationExecution(r.ctx, peer.NoAction))
		r.ok(h.buyer.EnableAttributeRelevanceAdvisorySwitch())
		h.notified = h.associateSlowly
		h.transfer()
		h.buyer.expect()

		r.ok(h.buyer.MoveRegion(h.region, peer.Extent{alongX(900, 901)}))
		h.buyer.expectStarting("TurnUpdatesOnForObjectInstance ball [Position]")
	})
}

func TestSensorsThatJoinDuringAHandOver(t *testing.T) {
	scenario(t, func(r *rig) {
		h := newHandOver(r)
		h.transfer()
		near := h.sensor("late near", 0)
		far := h.sensor("late far", 900)
		var duringNotification *actor
		h.notified = func() {
			r.Together(1, func(int) { duringNotification = h.sensor("later far", 900) })
			h.associateSlowly()
		}
		h.finish()
		far.expect()
		duringNotification.expect()
		near.expect("discover Thing ball", "AttributesInScope ball [Position]", "reflect ball Position=sold")
	})
}

func TestAHandOverWithRegionsOutlastsARestore(t *testing.T) {
	for _, when := range timesToAssociate {
		t.Run(when.name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				h := newHandOver(r)
				when.prepare(h)
				h.requestAcquisition()

				// The seller divests before it hears of the save, so the notification is saved as it waits.
				r.ok(h.buyer.RequestFederationSave(r.ctx, "noon", peer.Time{}))
				h.buyer.awaitCallback("InitiateFederateSave")
				h.divest()
				for _, a := range []*actor{h.seller, h.near, h.far} {
					a.awaitCallback("InitiateFederateSave")
				}
				all := []*actor{h.seller, h.buyer, h.near, h.far}
				r.completeSave(all...)
				h.finish()
				r.ok(h.buyer.UnassociateRegionsForUpdates(h.ball, positionIn(h.region)))
				r.restoreAll("noon", all...)
				h.buyer.expectOwned(h.ball, position, false)

				h.finish()
				h.far.expect()
				h.near.expect("reflect ball Position=sold")
			})
		})
	}
}

func TestARetractedDeletionKeepsAnotherOwnersRegions(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		h := newHandOver(r)
		h.associate()
		h.transfer()
		h.finish()
		h.seller.timeManaged(1)
		r.ok(errOf(h.buyer.Constrain(r.ctx)))
		deletion := must(h.seller.DeleteObjectInstance(r.ctx, h.ball, at(5)))
		r.quiesce()

		r.ok(h.seller.Retract(deletion))
		h.far.expect()
	})
}
