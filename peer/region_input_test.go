package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestAnExtentThatGivesADimensionTwiceIsRefused(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		twice := peer.Extent{alongX(0, 10), alongX(50, 60)}
		r.fails(errOf(a.NewRegion(twice...)), peer.ErrInvalidRangeBound)
		region := a.newStrip(1, 2)
		r.fails(a.MoveRegion(region, twice), peer.ErrInvalidRangeBound)
		gives(r, alongX(1, 2))(a.GetRangeBounds(region, dimX))
		r.ok(a.MoveRegion(region, twice[:1], twice[1:]))
	})
}

func TestAPassiveRegionDoesNotRaiseTheAdvisedRate(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")
		r.ok(a.EnableAttributeRelevanceAdvisorySwitch())
		r.ok(b.SubscribeObjectClassAttributesWithRegions(thing, positionIn(b.newStrip(0, 10)), peer.UpdateRate("Slow")))
		r.ok(b.SubscribeObjectClassAttributesWithRegions(thing, positionIn(b.newStrip(20, 30)), peer.Passive()))
		r.quiesce(a)

		a.register(thing, "ball")
		a.expect("TurnUpdatesOnForObjectInstance ball [Position] Slow")
	})
}

func TestOptionsThatACallCannotHonourAreRefused(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		ball := a.register(thing, "ball")
		region := a.newStrip(0, 1)
		r.quiesce(b)

		values := []peer.AttributeValue{{Handle: position}}
		r.fails(errOf(a.UpdateAttributeValues(r.ctx, ball, values, peer.InRegions(region))), peer.ErrInvalidRegionContext)
		r.fails(errOf(a.DeleteObjectInstance(r.ctx, ball, peer.InRegions(region))), peer.ErrInvalidRegionContext)
		b.expect()

		slow := peer.UpdateRate("Slow")
		r.fails(a.SubscribeInteractionClass(blast, slow), peer.ErrInvalidUpdateRateDesignator)
		r.fails(a.SubscribeInteractionClassWithRegions(blast, []peer.RegionHandle{region}, slow),
			peer.ErrInvalidUpdateRateDesignator)
	})
}

func TestInRegionsAddsUp(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")
		r.ok(b.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{b.newStrip(0, 10)}))
		r.quiesce()
		a.send("both", peer.InRegions(a.newStrip(0, 1)), peer.Tag(nil), peer.InRegions(a.newStrip(900, 901)))
		b.expect("receive Event Text=both")
	})
}
