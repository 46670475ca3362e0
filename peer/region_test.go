package peer_test

import (
	"fmt"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// New bounds take effect when they are committed, and a region that is in use cannot be deleted.
func TestARegionFromCreationToDeletion(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")

		r.fails(errOf(b.CreateRegion(99)), peer.ErrInvalidDimensionHandle)
		region := must(b.CreateRegion(dimX))
		regions := []peer.RegionHandle{region}
		r.deeplyEqual(must(b.GetDimensionHandleSet(region)), []peer.DimensionHandle{dimX})

		r.fails(b.CommitRegionModifications(region), peer.ErrInvalidRegion)
		r.fails(b.SubscribeInteractionClassWithRegions(event, regions), peer.ErrInvalidRegion)
		for _, bad := range []peer.Range{alongX(5, 5), alongX(6, 5), alongX(0, 1001)} {
			r.fails(b.SetRangeBounds(region, bad), peer.ErrInvalidRangeBound)
		}
		r.fails(b.SetRangeBounds(region, peer.Range{Dimension: dimY, Upper: 1}), peer.ErrRegionDoesNotContainSpecifiedDimension)
		r.fails(errOf(b.GetRangeBounds(region, dimY)), peer.ErrRegionDoesNotContainSpecifiedDimension)
		r.fails(a.SetRangeBounds(region, alongX(0, 1)), peer.ErrRegionNotCreatedByThisFederate)
		r.ok(b.SetRangeBounds(region, alongX(0, 10)))
		r.ok(b.CommitRegionModifications(region))
		r.ok(b.SubscribeInteractionClassWithRegions(event, regions))

		low := a.newStrip(0, 1)
		high := a.newStrip(50, 51)
		probe := func(want string) {
			r.t.Helper()
			r.quiesce()
			a.send("low", peer.InRegions(low))
			a.send("high", peer.InRegions(high))
			b.expect("receive Event Text=" + want)
		}

		r.ok(b.SetRangeBounds(region, alongX(50, 60)))
		r.deeplyEqual(must(b.GetRangeBounds(region, dimX)), alongX(50, 60))
		r.fails(b.CommitRegionModifications(region, region+99), peer.ErrInvalidRegion)
		probe("low")
		r.ok(b.CommitRegionModifications(region))
		probe("high")

		r.fails(b.DeleteRegion(region), peer.ErrRegionInUseForUpdateOrSubscription)
		r.ok(b.UnsubscribeInteractionClassWithRegions(event, regions))
		r.ok(b.DeleteRegion(region))
		r.fails(errOf(b.GetDimensionHandleSet(region)), peer.ErrInvalidRegion)
		r.fails(b.DeleteRegion(region), peer.ErrInvalidRegion)
	})
}

// An interaction reaches a subscriber once if any of their regions overlap, and is not sent to it otherwise.
func TestInteractionsWithRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")
		plain := r.join("plain").declare()
		box := func(by *actor, x, y uint64) peer.RegionHandle {
			return must(by.NewRegion(alongX(x, x+10), peer.Range{Dimension: dimY, Lower: y, Upper: y + 10}))
		}
		mine := []peer.RegionHandle{box(b, 0, 0), box(b, 5, 5)}
		r.fails(b.SubscribeInteractionClassWithRegions(note, mine), peer.ErrInvalidRegionContext)
		r.fails(errOf(a.SendInteraction(r.ctx, note, nil, peer.InRegions(a.newStrip(0, 1)))), peer.ErrInvalidRegionContext)
		r.fails(errOf(a.SendInteraction(r.ctx, event, nil, peer.InRegions(mine...))), peer.ErrRegionNotCreatedByThisFederate)
		r.fails(a.UnsubscribeInteractionClassWithRegions(event, mine), peer.ErrRegionNotCreatedByThisFederate)
		r.ok(b.SubscribeInteractionClassWithRegions(event, mine))
		r.ok(a.PublishInteractionClass(blast))
		r.quiesce(b, plain)

		a.send("only X", peer.InRegions(box(a, 0, 500)))
		a.send("one of two", peer.InRegions(box(a, 500, 500), box(a, 7, 7)))
		a.send("default")
		r.ok(errOf(a.SendInteraction(r.ctx, blast, nil, peer.InRegions(box(a, 0, 0)))))
		b.expect("receive Event Text=one of two", "receive Event Text=default", "receive Event")
		plain.expect("receive Event Text=only X", "receive Event Text=one of two", "receive Event Text=default", "receive Event")
		r.deeplyEqual(a.Status().Counters.Filtered, uint64(1))

		r.ok(b.UnsubscribeInteractionClassWithRegions(event, mine[:1]))
		r.quiesce()
		a.send("dropped", peer.InRegions(a.newStrip(0, 5)))
		a.send("kept", peer.InRegions(a.newStrip(5, 6)))
		b.expect("receive Event Text=kept")
	})
}

func TestObjectsAreDiscoveredOnFirstOverlap(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")
		from := a.newStrip(100, 110)
		listening := b.subscribeIn(b.newStrip(0, 10))
		r.fails(errOf(a.RegisterObjectInstanceWithRegions(r.ctx, thing, "", positionIn(listening))),
			peer.ErrRegionNotCreatedByThisFederate)
		r.fails(b.SubscribeObjectClassAttributesWithRegions(thing, []peer.AttributeRegions{
			{Attributes: justPrivilege, Regions: []peer.RegionHandle{listening}},
		}), peer.ErrInvalidRegionContext)
		o := a.registerIn("ball", from)
		a.update(o, position, "far")
		b.expect()

		r.ok(a.MoveRegion(from, peer.Extent{alongX(9, 19)}))
		a.update(o, position, "near")
		b.expect("discover Thing ball", "reflect ball Position=near")

		late := r.join("late")
		region := late.subscribeIn(late.newStrip(19, 30))
		late.expect()

		r.ok(late.MoveRegion(region, peer.Extent{alongX(18, 30)}))
		late.expect("discover Thing ball")

		r.fails(b.UnsubscribeObjectClassAttributesWithRegions(thing, positionIn(listening+99)), peer.ErrInvalidRegion)
		r.ok(b.UnsubscribeObjectClassAttributesWithRegions(thing, positionIn(listening)))
		a.update(o, position, "again")
		b.expect()
		late.expect("reflect ball Position=again")
	})
}

// An update is sent in all the regions of its attribute, or in the default region if it has none.
func TestAssociateAndUnassociateRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")

		b.subscribeIn(b.newStrip(0, 10))
		o := a.register(thing, "ball")
		near := a.newStrip(0, 1)
		far := a.newStrip(900, 901)
		b.expect("discover Thing ball")

		r.fails(a.AssociateRegionsForUpdates(o+1, positionIn(far)), peer.ErrObjectInstanceNotKnown)
		r.fails(a.UnassociateRegionsForUpdates(o, positionIn(far+99)), peer.ErrInvalidRegion)
		r.ok(a.AssociateRegionsForUpdates(o, positionIn(far)))
		r.fails(a.DeleteRegion(far), peer.ErrRegionInUseForUpdateOrSubscription)
		a.update(o, position, "far")
		r.ok(a.AssociateRegionsForUpdates(o, positionIn(near)))
		a.update(o, position, "both")
		r.ok(a.UnassociateRegionsForUpdates(o, positionIn(near)))
		a.update(o, position, "far")
		r.ok(a.UnassociateRegionsForUpdates(o, positionIn(far)))
		a.update(o, position, "default")
		b.expect("reflect ball Position=both", "reflect ball Position=default")
		r.ok(a.DeleteRegion(far))
	})
}

// While its switch is on, a subscriber is told when an overlap begins or ends.
func TestScopeAdvisories(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")

		r.fails(b.DisableAttributeScopeAdvisorySwitch(), peer.ErrAttributeScopeAdvisorySwitchIsOff)
		r.ok(b.EnableAttributeScopeAdvisorySwitch())
		r.fails(b.EnableAttributeScopeAdvisorySwitch(), peer.ErrAttributeScopeAdvisorySwitchIsOn)
		from := a.newStrip(0, 1)
		listening := b.subscribeIn(b.newStrip(0, 10))
		a.registerIn("ball", from)
		b.expect("discover Thing ball", "AttributesInScope ball [Position]")

		r.ok(a.MoveRegion(from, peer.Extent{alongX(10, 11)}))
		b.expect("AttributesOutOfScope ball [Position]")
		r.ok(b.MoveRegion(listening, peer.Extent{alongX(10, 20)}))
		b.expect("AttributesInScope ball [Position]")

		r.ok(b.DisableAttributeScopeAdvisorySwitch())
		r.ok(a.MoveRegion(from, peer.Extent{alongX(0, 1)}))
		b.expect()

		r.ok(b.EnableAttributeScopeAdvisorySwitch())
		b.expect()
		r.ok(b.SubscribeObjectClassAttributes(thing, justPosition))
		b.expect("AttributesInScope ball [Position]")
	})
}

// A request with regions asks only for the attributes that overlap them.
func TestRequestAttributeValueUpdateWithRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b")

		a.registerIn("near", a.newStrip(0, 1))
		far := a.newStrip(900, 901)
		a.registerIn("far", far)
		a.register(thing, "everywhere")
		r.fails(b.RequestAttributeValueUpdateWithRegions(thing, positionIn(far), nil), peer.ErrRegionNotCreatedByThisFederate)
		r.ok(b.RequestAttributeValueUpdateWithRegions(thing, positionIn(b.newStrip(0, 10)), []byte("why")))
		a.expect("ProvideAttributeValueUpdate near [Position] why", "ProvideAttributeValueUpdate everywhere [Position] why")
	})
}

// While its switch is on, a receiver is told the regions in which a message was sent.
func TestConveyedRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		o := a.registerIn("ball", a.newStrip(3, 4))
		r.quiesce(b)

		a.update(o, position, "off")
		b.expect("reflect ball Position=off")
		r.deeplyEqual(len(b.last.Regions), 0)
		gives(r, false)(b.GetConveyRegionDesignatorSetsSwitch())

		r.ok(b.SetConveyRegionDesignatorSetsSwitch(true))
		gives(r, true)(b.GetConveyRegionDesignatorSetsSwitch())
		a.update(o, position, "on")
		b.expect("reflect ball Position=on")
		r.deeplyEqual(b.last.Regions, []peer.Extent{{alongX(3, 4)}})

		a.send("two", peer.InRegions(a.newStrip(1, 2), a.newStrip(7, 9)))
		b.expect("receive Event Text=two")
		r.deeplyEqual(b.last.Regions, []peer.Extent{{alongX(1, 2)}, {alongX(7, 9)}})

		c := r.connect("c")
		r.fails(c.SetConveyRegionDesignatorSetsSwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(c.GetConveyRegionDesignatorSetsSwitch()), peer.ErrFederateNotExecutionMember)
	})
}

// radioPair joins two federates to a FOM with the interaction class Call. The first publishes it.
func radioPair(r *rig, fom string) (a, b *actor, call peer.InteractionClassHandle) {
	f := peer.Federation{Name: "radio", Modules: []*omt.Module{must(omt.Read("radio", []byte(fom)))}}
	a = r.joinTo(f, "a")
	b = r.joinTo(f, "b")
	call = must(a.GetInteractionClassHandle("Call"))
	r.ok(a.PublishInteractionClass(call))
	return a, b, call
}

// A region that leaves a dimension out has the FOM's default range there.
func TestDefaultRanges(t *testing.T) {
	// Call inherits Area, and Band has a default range.
	const fom = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
		<interactions><interactionClass><name>HLAinteractionRoot</name>
			<interactionClass><name>Signal</name><dimensions><dimension>Area</dimension></dimensions>
				<interactionClass><name>Call</name><dimensions><dimension>Band</dimension></dimensions></interactionClass>
			</interactionClass>
		</interactionClass></interactions>
		<dimensions>
			<dimension><name>Area</name><upperBound>100</upperBound><value>Excluded</value></dimension>
			<dimension><name>Band</name><upperBound>10</upperBound><value>[0..3)</value></dimension>
		</dimensions></objectModel>`
	scenario(t, func(r *rig) {
		a, b, call := radioPair(r, fom)
		area := must(a.GetDimensionHandle("Area"))
		band := must(a.GetDimensionHandle("Band"))
		r.deeplyEqual(must(a.GetAvailableDimensionsForInteractionClass(call)), []peer.DimensionHandle{area, band})

		onlyArea := must(b.NewRegion(peer.Range{Dimension: area, Upper: 10}))
		r.ok(b.SubscribeInteractionClassWithRegions(call, []peer.RegionHandle{onlyArea}))
		r.quiesce(b)
		for _, channel := range []uint64{2, 3} {
			region := must(a.NewRegion(
				peer.Range{Dimension: area, Upper: 1},
				peer.Range{Dimension: band, Lower: channel, Upper: channel + 1},
			))
			r.ok(errOf(a.SendInteraction(r.ctx, call, nil, peer.InRegions(region), peer.Tag(fmt.Append(nil, "band ", channel)))))
		}

		// Area is excluded from a region that leaves it out.
		onlyBand := must(a.NewRegion(peer.Range{Dimension: band, Upper: 1}))
		r.ok(errOf(a.SendInteraction(r.ctx, call, nil, peer.InRegions(onlyBand), peer.Tag([]byte("any area")))))
		b.expect("receive Call #band 2", "receive Call #any area")
	})
}

// In a routing space of HLA 1.3, a range whose bounds are equal is a point.
func TestRoutingSpacesAndPointRanges(t *testing.T) {
	const fed = `(FED (Federation radio) (FEDversion v1.3)
		(spaces (space Ether (dimension Band) (dimension Area)) (space Other (dimension Band)))
		(interactions (class InteractionRoot reliable receive (class Call reliable receive Ether))))`
	scenario(t, func(r *rig) {
		a, b, call := radioPair(r, fed)
		band := must(a.GetDimensionHandle("Ether.Band"))
		bands := func(lower, upper uint64) peer.Extent {
			return peer.Extent{{Dimension: band, Lower: lower, Upper: upper}}
		}
		r.fails(errOf(b.NewSpaceRegion("Nowhere", bands(0, 1))), peer.ErrNameNotFound)
		r.fails(errOf(b.NewSpaceRegion("Ether")), peer.ErrInvalidRegion)
		inOther := must(b.NewSpaceRegion("Other", nil))
		r.fails(b.SubscribeInteractionClassWithRegions(call, []peer.RegionHandle{inOther}), peer.ErrInvalidRegionContext)
		inEther := must(b.NewSpaceRegion("Ether", bands(5, 5), bands(20, 30)))
		r.ok(b.SubscribeInteractionClassWithRegions(call, []peer.RegionHandle{inEther}))
		r.quiesce(b)
		for _, sent := range [][2]uint64{{5, 5}, {5, 9}, {0, 9}, {0, 5}, {6, 6}, {20, 20}, {30, 30}} {
			region := must(a.NewSpaceRegion("Ether", bands(sent[0], sent[1])))
			r.ok(errOf(a.SendInteraction(r.ctx, call, nil, peer.InRegions(region), peer.Tag(fmt.Append(nil, sent)))))
		}
		b.expect("receive Call #[5 5]", "receive Call #[5 9]", "receive Call #[0 9]", "receive Call #[20 20]")
	})
}

func TestAvailableDimensions(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		both := []peer.DimensionHandle{dimX, dimY}
		r.deeplyEqual(must(a.GetAvailableDimensionsForClassAttribute(vehicle, position)), both)
		r.deeplyEqual(len(must(a.GetAvailableDimensionsForClassAttribute(thing, peer.PrivilegeToDelete))), 0)
		r.deeplyEqual(must(a.GetAvailableDimensionsForObjectClass(vehicle)), both)
		r.deeplyEqual(len(must(a.GetAvailableDimensionsForObjectClass(must(a.GetObjectClassHandle("HLAobjectRoot"))))), 0)
		r.deeplyEqual(must(a.GetAvailableDimensionsForInteractionClass(blast)), both)
		r.deeplyEqual(len(must(a.GetAvailableDimensionsForInteractionClass(note))), 0)

		r.fails(errOf(a.GetAvailableDimensionsForClassAttribute(0, position)), peer.ErrInvalidObjectClassHandle)
		r.fails(errOf(a.GetAvailableDimensionsForClassAttribute(thing, 0)), peer.ErrInvalidAttributeHandle)
		r.fails(errOf(a.GetAvailableDimensionsForClassAttribute(thing, fuel)), peer.ErrAttributeNotDefined)
		r.fails(errOf(a.GetAvailableDimensionsForObjectClass(9999)), peer.ErrInvalidObjectClassHandle)
		r.fails(errOf(a.GetAvailableDimensionsForInteractionClass(9999)), peer.ErrInvalidInteractionClassHandle)
	})
}

// Handles are normalized alike at every federate, and different handles to different points.
func TestNormalization(t *testing.T) {
	const fom = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
		<interactions><interactionClass><name>HLAinteractionRoot</name><interactionClass><name>Call</name>
			<dimensions><dimension>HLAfederate</dimension><dimension>HLAserviceGroup</dimension></dimensions>
		</interactionClass></interactionClass></interactions></objectModel>`
	scenario(t, func(r *rig) {
		a, b, call := radioPair(r, fom)
		point := func(by *actor, f peer.FederateHandle, group peer.ServiceGroup) peer.RegionHandle {
			x := must(by.NormalizeFederateHandle(f))
			y := must(by.NormalizeServiceGroup(group))
			return must(by.NewRegion(
				peer.Range{Dimension: must(by.GetDimensionHandle("HLAfederate")), Lower: x, Upper: x + 1},
				peer.Range{Dimension: must(by.GetDimensionHandle("HLAserviceGroup")), Lower: y, Upper: y + 1}))
		}

		r.ok(b.SubscribeInteractionClassWithRegions(call, []peer.RegionHandle{point(b, b.handle, peer.SupportServices)}))
		r.quiesce(b)

		for _, f := range []*actor{a, b} {
			for group := peer.FederationManagement; group <= peer.SupportServices; group++ {
				r.ok(errOf(a.SendInteraction(
					r.ctx,
					call,
					nil,
					peer.InRegions(point(a, f.handle, group)),
					peer.Tag(fmt.Append(nil, f.name, group)),
				)))
			}
		}
		b.expect("receive Call #b6")

		r.fails(errOf(a.NormalizeFederateHandle(99)), peer.ErrInvalidFederateHandle)
		r.fails(errOf(a.NormalizeServiceGroup(peer.SupportServices+1)), peer.ErrInvalidServiceGroup)
	})
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()
		first := a.register(thing, "first")
		second := b.register(thing, "second")
		r.quiesce(a, b)

		normal := func(by *actor) [6]uint64 {
			return [...]uint64{
				must(by.NormalizeObjectClassHandle(thing)), must(by.NormalizeObjectClassHandle(vehicle)),
				must(by.NormalizeInteractionClassHandle(event)), must(by.NormalizeInteractionClassHandle(note)),
				must(by.NormalizeObjectInstanceHandle(first)), must(by.NormalizeObjectInstanceHandle(second)),
			}
		}

		n := normal(a)
		if n != normal(b) || n[0] == n[1] || n[2] == n[3] || n[4] == n[5] {
			t.Errorf("a has %v and b has %v", n, normal(b))
		}

		r.fails(errOf(a.NormalizeObjectClassHandle(0)), peer.ErrInvalidObjectClassHandle)
		r.fails(errOf(a.NormalizeInteractionClassHandle(9999)), peer.ErrInvalidInteractionClassHandle)
		r.fails(errOf(a.NormalizeObjectInstanceHandle(first+1)), peer.ErrInvalidObjectInstanceHandle)
	})
}
