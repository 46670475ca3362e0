package peer_test

import (
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

func init() {
	addSweep("update regions", 1000, sweepUpdateRegions)
	addSweep("objects in one region", 2000, sweepObjectsInOneRegion)
	addSweep("regions of one attribute", 400, sweepRegionsOfOneAttribute)
	addSweep("subscription regions", 1000, sweepSubscriptionRegions)
	addSweep("extents", 400, sweepExtents)
	addSweep("attributes in regions", 1000, sweepAttributesInRegions)
	addSweep("dimensions", 500, sweepDimensions)
}

// joinOwnerAndViewer joins an owner and a viewer that want all advice.
func (s *sweepRun) joinOwnerAndViewer(f peer.Federation) (owner, viewer *counter) {
	owner = s.joinCounter(f, "owner")
	viewer = s.joinCounter(f, "viewer")
	for _, f := range []*counter{owner, viewer} {
		f.enableAdvisories()
		s.ok(f.PublishObjectClassAttributes(unit, attributeSet(unitPlace)))
		s.ok(f.PublishInteractionClass(mapCall))
	}
	return owner, viewer
}

// newCells gives a federate a region for each of s.n cells in the south.
func (f *counter) newCells() []peer.RegionHandle {
	regions := make([]peer.RegionHandle, f.run.n)
	for i := range regions {
		regions[i] = must(f.NewRegion(southCell(i)...))
	}
	return regions
}

func (f *counter) watch(view peer.Extent) peer.RegionHandle {
	region := must(f.NewRegion(view...))
	f.run.ok(f.SubscribeObjectClassAttributesWithRegions(unit, placeIn(region)))
	f.run.drain()
	return region
}

func (f *counter) updatePlace(o peer.ObjectInstanceHandle) error {
	return errOf(f.UpdateAttributeValues(f.run.ctx, o, []peer.AttributeValue{{Handle: unitPlace}}))
}

func sweepUpdateRegions(s *sweepRun) {
	owner, viewer := s.joinOwnerAndViewer(mapWorld)
	regions := make([]peer.RegionHandle, s.n)
	objects := make([]peer.ObjectInstanceHandle, s.n)
	s.each("create", func(i int) (err error) {
		regions[i], err = owner.CreateRegion(east, north)
		return err
	})
	s.each("set bounds", func(i int) error {
		at := southCell(i)
		return errors.Join(owner.SetRangeBounds(regions[i], at[0]), owner.SetRangeBounds(regions[i], at[1]))
	})

	s.once("commit all", func() error { return owner.CommitRegionModifications(regions...) })
	s.each("get bounds", func(i int) error { return equals(southCell(i)[0])(owner.GetRangeBounds(regions[i], east)) })
	s.each("register", func(i int) (err error) {
		objects[i], err = owner.RegisterObjectInstanceWithRegions(s.ctx, unit, "", placeIn(regions[i]))
		return err
	})

	var view peer.RegionHandle
	s.step("subscribe to all", func() {
		view = viewer.watch(southWest)
		viewer.await(s.n, "AttributesInScope")
		owner.await(s.n, "TurnUpdatesOnForObjectInstance")
	})

	s.each("update", func(i int) error { return owner.updatePlace(objects[i]) }, viewer.awaits(s.n, "ReflectAttributeValues"))
	probe := must(viewer.NewRegion(southWest...))
	s.once("request all values", func() error {
		return viewer.RequestAttributeValueUpdateWithRegions(unit, placeIn(probe), nil)
	}, owner.awaits(s.n, "ProvideAttributeValueUpdate"))
	s.each("request values in each", func(i int) error {
		s.ok(viewer.MoveRegion(probe, southCell(i)))
		return viewer.RequestAttributeValueUpdateWithRegions(unit, placeIn(probe), nil)
	}, owner.awaits(s.n, "ProvideAttributeValueUpdate"))
	s.saveAndRestore()

	s.each("move", func(i int) error {
		return owner.MoveRegion(regions[i], northCell(i))
	}, viewer.awaits(s.n, "AttributesOutOfScope"))
	s.once("jump to them", func() error { return viewer.MoveRegion(view, northWest) }, viewer.awaits(s.n, "AttributesInScope"))
	s.step("pan past them in 100 moves", func() {
		const moves = 100
		for i := range uint64(moves) {
			s.ok(viewer.MoveRegion(view, quarterAt((i+1)*cellColumns*cellPitch/moves, mapSize/2)))
			s.drain()
		}
		viewer.await(s.n, "AttributesOutOfScope")
	})

	s.each("unassociate", func(i int) error {
		return owner.UnassociateRegionsForUpdates(objects[i], placeIn(regions[i]))
	}, viewer.awaits(s.n, "AttributesInScope"))
	s.each("associate", func(i int) error {
		return owner.AssociateRegionsForUpdates(objects[i], placeIn(regions[i]))
	}, viewer.awaits(s.n, "AttributesOutOfScope"))
	s.each("hand over", func(i int) error {
		s.ok(viewer.AssociateRegionsForUpdates(objects[i], placeIn(probe)))
		s.ok(owner.UnconditionalAttributeOwnershipDivestiture(s.ctx, objects[i], attributeSet(unitPlace), nil))
		return viewer.AttributeOwnershipAcquisition(objects[i], attributeSet(unitPlace), nil)
	}, viewer.awaits(s.n, "AttributeOwnershipAcquisitionNotification"))
	s.each("delete", func(i int) error { return owner.DeleteRegion(regions[i]) })
}

func sweepObjectsInOneRegion(s *sweepRun) {
	owner, viewer := s.joinOwnerAndViewer(mapWorld)
	viewer.watch(northWest)
	region := must(owner.NewRegion(southCell(0)...))
	objects := make([]peer.ObjectInstanceHandle, s.n)
	s.each("register", func(i int) (err error) {
		objects[i], err = owner.RegisterObjectInstanceWithRegions(s.ctx, unit, "", placeIn(region))
		return err
	})
	s.each("move unseen", func(i int) error { return owner.MoveRegion(region, southCell(i)) })
	s.once("move into view", func() error {
		return owner.MoveRegion(region, northCell(0))
	}, viewer.awaits(s.n, "AttributesInScope"))

	s.each("move in view", func(i int) error { return owner.MoveRegion(region, northCell(i)) })
	s.each("unassociate and associate", func(i int) error {
		s.ok(owner.UnassociateRegionsForUpdates(objects[i], placeIn(region)))
		return owner.AssociateRegionsForUpdates(objects[i], placeIn(region))
	})
	s.each("delete", func(i int) error {
		return errOf(owner.DeleteObjectInstance(s.ctx, objects[i]))
	}, viewer.awaits(s.n, "RemoveObjectInstance"))
}

func sweepRegionsOfOneAttribute(s *sweepRun) {
	owner, viewer := s.joinOwnerAndViewer(mapWorld)
	viewer.watch(southWest)
	regions := owner.newCells()
	far := must(owner.NewRegion(northCell(0)...))
	o := must(owner.RegisterObjectInstanceWithRegions(s.ctx, unit, "", placeIn(far)))
	entered := viewer.awaits(1, "AttributesInScope")
	left := viewer.awaits(1, "AttributesOutOfScope")
	s.once("associate all", func() error { return owner.AssociateRegionsForUpdates(o, placeIn(regions...)) }, entered)
	s.once("update", func() error { return owner.updatePlace(o) }, viewer.awaits(1, "ReflectAttributeValues"))
	s.once("unassociate all", func() error { return owner.UnassociateRegionsForUpdates(o, placeIn(regions...)) }, left)

	s.each("associate", func(i int) error { return owner.AssociateRegionsForUpdates(o, placeIn(regions[i])) }, entered)
	s.each("move out of view", func(i int) error { return owner.MoveRegion(regions[i], northCell(i)) }, left)
	s.each("move into view", func(i int) error { return owner.MoveRegion(regions[i], southCell(i)) }, entered)
	s.each("unassociate", func(i int) error { return owner.UnassociateRegionsForUpdates(o, placeIn(regions[i])) }, left)
}

func sweepSubscriptionRegions(s *sweepRun) {
	const switches = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
		<switches><advisoriesUseKnownClass isEnabled="true"/></switches>
		<updateRates><updateRate><name>Slow</name><rate>10</rate></updateRate></updateRates></objectModel>`
	federation := peer.Federation{Name: "map", Modules: []*omt.Module{mapModule, must(omt.Read("switches", []byte(switches)))}}
	owner, viewer := s.joinOwnerAndViewer(federation)

	s.ok(equals(true)(owner.GetAdvisoriesUseKnownClassSwitch()))
	sent := owner.newCells()
	areas := viewer.newCells()
	for _, region := range sent {
		must(owner.RegisterObjectInstanceWithRegions(s.ctx, unit, "", placeIn(region)))
	}
	entered := viewer.awaits(s.n, "AttributesInScope")
	left := viewer.awaits(s.n, "AttributesOutOfScope")
	subscribe := func(options ...peer.SubscribeOption) func(int) error {
		return func(i int) error {
			return viewer.SubscribeObjectClassAttributesWithRegions(unit, placeIn(areas[i]), options...)
		}
	}

	s.each("subscribe", subscribe(), entered, owner.awaits(s.n, "TurnUpdatesOnForObjectInstance"))
	s.each("subscribe at a rate", subscribe(peer.UpdateRate("Slow")), owner.awaits(s.n, "TurnUpdatesOnForObjectInstance"))
	s.each("subscribe to interactions", func(i int) error {
		return viewer.SubscribeInteractionClassWithRegions(mapCall, areas[i:i+1])
	})
	s.each("send", func(i int) error {
		return errOf(owner.SendInteraction(s.ctx, mapCall, nil, peer.InRegions(sent[i])))
	}, viewer.awaits(s.n, "ReceiveInteraction"))
	s.saveAndRestore()

	var late *counter
	s.step("late join", func() { late = s.joinCounter(federation, "late") })
	s.each("move", func(i int) error { return viewer.MoveRegion(areas[i], northCell(i)) }, left)
	s.each("move back", func(i int) error { return viewer.MoveRegion(areas[i], southCell(i)) }, entered)
	s.each("unsubscribe", func(i int) error {
		return viewer.UnsubscribeObjectClassAttributesWithRegions(unit, placeIn(areas[i]))
	}, left)
	s.once("unsubscribe from all", func() error { return viewer.UnsubscribeInteractionClassWithRegions(mapCall, areas) })
	s.once("subscribe to all", func() error {
		return viewer.SubscribeObjectClassAttributesWithRegions(unit, placeIn(areas...))
	}, entered)
	s.once("resign", func() error { return errors.Join(viewer.resign(), late.resign()) })
}

func sweepExtents(s *sweepRun) {
	owner, viewer := s.joinOwnerAndViewer(mapWorld)
	south := make([]peer.Extent, s.n)
	far := make([]peer.Extent, s.n)
	for i := range south {
		south[i] = southCell(i)
		far[i] = northCell(i)
	}
	sent := must(owner.NewRegion(south[0]...))
	area := must(viewer.NewRegion(south[0]...))
	s.once("move", func() error { return errors.Join(owner.MoveRegion(sent, south...), viewer.MoveRegion(area, far...)) })

	var o peer.ObjectInstanceHandle
	s.once("register and subscribe", func() error {
		o = must(owner.RegisterObjectInstanceWithRegions(s.ctx, unit, "", placeIn(sent)))
		s.ok(viewer.SubscribeInteractionClassWithRegions(mapCall, []peer.RegionHandle{area}))
		return viewer.SubscribeObjectClassAttributesWithRegions(unit, placeIn(area))
	})

	s.once("request values elsewhere", func() error {
		return viewer.RequestAttributeValueUpdateWithRegions(unit, placeIn(area), nil)
	}, owner.awaits(0, "ProvideAttributeValueUpdate"))
	s.once("move into view", func() error { return owner.MoveRegion(sent, far...) }, viewer.awaits(1, "AttributesInScope"))
	s.once("update", func() error { return owner.updatePlace(o) }, viewer.awaits(1, "ReflectAttributeValues"))
	s.once("send", func() error {
		return errOf(owner.SendInteraction(s.ctx, mapCall, nil, peer.InRegions(sent)))
	}, viewer.awaits(1, "ReceiveInteraction"))
	s.once("move the view", func() error { return viewer.MoveRegion(area, south...) }, viewer.awaits(1, "AttributesOutOfScope"))
}

// awaitsSome is gets for a callback of which several may merge.
func (f *counter) awaitsSome(callback string) func() {
	return func() {
		f.run.until(callback, func() bool { return *f.counts[callback] > 0 })
		f.resetCounts()
	}
}

func sweepAttributesInRegions(s *sweepRun) {
	const attribute = "<attribute><name>%s</name>" + reliableXML + "<dimensions><dimension>X</dimension></dimensions></attribute>"
	names := numbered("Attribute", s.n)
	federation := worldWith(moduleOf("wide", "<objectClass><name>Wide</name>"+repeated(attribute, names)+"</objectClass>", ""))
	owner := s.joinCounter(federation, "owner")
	viewer := s.joinCounter(federation, "viewer")

	owner.enableAdvisories()
	viewer.enableAdvisories()
	class, all, err := owner.ObjectClass("Wide", names...)
	s.ok(err)
	s.ok(owner.PublishObjectClassAttributes(class, all))
	sent := must(owner.NewRegion(alongX(0, 1)))
	area := must(viewer.NewRegion(alongX(0, 10)))
	in := func(region peer.RegionHandle, attributes ...peer.AttributeHandle) []peer.AttributeRegions {
		return attributesIn(attributes, region)
	}
	s.once("subscribe to all", func() error { return viewer.SubscribeObjectClassAttributesWithRegions(class, in(area, all...)) })

	var o peer.ObjectInstanceHandle
	s.once("register", func() (err error) {
		o, err = owner.RegisterObjectInstanceWithRegions(s.ctx, class, "", in(sent, all...))
		return err
	}, viewer.awaits(1, "AttributesInScope"))

	values := make([]peer.AttributeValue, s.n)
	for i, h := range all {
		values[i].Handle = h
	}
	s.once("update all", func() error {
		return errOf(owner.UpdateAttributeValues(s.ctx, o, values))
	}, viewer.awaits(1, "ReflectAttributeValues"))
	s.once("move", func() error {
		return owner.MoveRegion(sent, peer.Extent{alongX(50, 51)})
	}, viewer.awaits(1, "AttributesOutOfScope"))

	s.each("unassociate", func(i int) error {
		return owner.UnassociateRegionsForUpdates(o, in(sent, all[i]))
	}, viewer.awaitsSome("AttributesInScope"))
	s.each("associate", func(i int) error {
		return owner.AssociateRegionsForUpdates(o, in(sent, all[i]))
	}, viewer.awaitsSome("AttributesOutOfScope"))
	s.once("unassociate all", func() error {
		return owner.UnassociateRegionsForUpdates(o, in(sent, all...))
	}, viewer.awaits(1, "AttributesInScope"))
}

func sweepDimensions(s *sweepRun) {
	names := numbered("Axis", s.n)
	module := must(omt.Read("axes", fmt.Appendf(nil, `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
		<interactions><interactionClass><name>HLAinteractionRoot</name>
			<interactionClass><name>Probe</name>%s<dimensions>%s</dimensions></interactionClass>
		</interactionClass></interactions><dimensions>%s</dimensions></objectModel>`,
		reliableXML, repeated("<dimension>%s</dimension>", names),
		repeated("<dimension><name>%s</name><upperBound>10</upperBound><value>Excluded</value></dimension>", names))))

	a, b := s.createAndJoinStep(worldWith(module))
	probe := must(a.GetInteractionClassHandle("Probe"))
	s.ok(a.PublishInteractionClass(probe))
	dimensions := make([]peer.DimensionHandle, s.n)
	ranges := make(peer.Extent, s.n)
	s.each("look up", func(i int) error {
		dimensions[i] = must(a.GetDimensionHandle(names[i]))
		ranges[i] = peer.Range{Dimension: dimensions[i], Upper: must(a.GetDimensionUpperBound(dimensions[i]))}
		return equals(names[i])(a.GetDimensionName(dimensions[i]))
	})

	s.once("list", func() error { return equals(s.n)(len(must(a.GetAvailableDimensionsForInteractionClass(probe))), nil) })
	send := func(region peer.RegionHandle) error {
		return errOf(a.SendInteraction(s.ctx, probe, nil, peer.InRegions(region)))
	}
	wide := must(a.CreateRegion(dimensions...))
	area := make([]peer.RegionHandle, 1)
	s.each("set bounds", func(i int) error { return a.SetRangeBounds(wide, ranges[i]) })
	s.once("commit", func() error { return a.CommitRegionModifications(wide) })
	s.each("get bounds", func(i int) error { return equals(ranges[i])(a.GetRangeBounds(wide, dimensions[i])) })
	s.once("subscribe in all", func() error {
		area[0] = must(b.NewRegion(ranges...))
		return b.SubscribeInteractionClassWithRegions(probe, area)
	})

	s.once("send in all", func() error { return send(wide) }, b.awaits(1, "ReceiveInteraction"))
	s.ok(b.UnsubscribeInteractionClassWithRegions(probe, area))
	areas := make([]peer.RegionHandle, s.n)
	s.each("subscribe in each", func(i int) error {
		areas[i] = must(b.NewRegion(ranges[i]))
		return b.SubscribeInteractionClassWithRegions(probe, areas[i:i+1])
	})
	s.each("send in each", func(i int) error { return send(must(a.NewRegion(ranges[i]))) }, b.awaits(s.n, "ReceiveInteraction"))
	s.each("unsubscribe in each", func(i int) error { return b.UnsubscribeInteractionClassWithRegions(probe, areas[i:i+1]) })
}
