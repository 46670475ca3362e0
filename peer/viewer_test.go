package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// mapRig is an owner of units on a simulated network, and a viewer. Both count their callbacks.
type mapRig struct {
	*sweepRun
	owner, viewer *counter
	units         []mapUnit
}

// manyUnits is several times what one slice of work takes.
const manyUnits = 20_000

var wholeMap = square(0, 0, mapSize)

func onMap(t *testing.T, units int, body func(*mapRig)) { onMapWith(t, lan, units, body) }

func onMapWith(t *testing.T, network testnet.Faults, units int, body func(*mapRig)) {
	simulate(t, 1, network, func(r *rig) {
		g := &mapRig{sweepRun: &sweepRun{rig: r, saveDir: t.TempDir()}}
		g.owner, g.viewer = g.joinOwnerAndViewer(mapWorld)
		g.units = r.scatterUnits(g.owner.Peer, units)
		g.drain()
		body(g)
	})
}

func overlaps(a, b peer.Extent) bool {
	return refSpan{a[0].Lower, a[0].Upper}.meets(refSpan{b[0].Lower, b[0].Upper}) &&
		refSpan{a[1].Lower, a[1].Upper}.meets(refSpan{b[1].Lower, b[1].Upper})
}

// matched returns how often the owner has matched an object against the subscriptions again.
func (g *mapRig) matched() uint64 { return g.owner.Status().Counters.Rematched }

func (g *mapRig) subscribe(view peer.Extent) peer.RegionHandle {
	region := must(g.viewer.NewRegion(view...))
	g.ok(g.viewer.SubscribeObjectClassAttributesWithRegions(unit, placeIn(region)))
	return region
}

// awaitFirstSlice returns once the owner has begun on a change.
func (g *mapRig) awaitFirstSlice(before uint64) {
	for g.matched() == before {
		g.Sleep(10 * time.Microsecond)
	}
}

func TestAPanCostsWhatItChanges(t *testing.T) {
	onMap(t, manyUnits, func(g *mapRig) {
		from := quarterAt(1000, 1000)
		to := quarterAt(3000, 1500)
		view := g.viewer.watch(from)
		g.Sleep(quietTime)
		g.viewer.resetCounts()
		entered := 0
		left := 0
		for _, u := range g.units {
			was := overlaps(u.at, from)
			is := overlaps(u.at, to)
			switch {
			case is && !was:
				entered++
			case was && !is:
				left++
			}
		}

		before := g.matched()
		g.ok(g.viewer.MoveRegion(view, to))
		g.viewer.await(entered, "AttributesInScope")
		g.viewer.await(left, "AttributesOutOfScope")
		got := g.matched() - before
		if got != uint64(entered+left) || got == 0 {
			t.Errorf("%d objects were matched again, of which %d entered and %d left", got, entered, left)
		}
	})
}

func TestALargeChangeIsWorkedOffInSlices(t *testing.T) {
	onMap(t, manyUnits, func(g *mapRig) {
		var view peer.RegionHandle
		everything := func() { g.ok(g.viewer.MoveRegion(view, wholeMap)) }
		for _, c := range []struct {
			name   string
			change func()
			advice string
		}{
			{name: "subscribing", change: func() { view = g.subscribe(wholeMap) }, advice: "TurnUpdatesOnForObjectInstance"},
			{
				name:   "jumping away",
				change: func() { g.ok(g.viewer.MoveRegion(view, square(mapSize-1, mapSize-1, 1))) },
				advice: "TurnUpdatesOffForObjectInstance",
			},
			{name: "jumping back", change: everything, advice: "TurnUpdatesOnForObjectInstance"},
			{
				name: "unsubscribing",
				change: func() {
					g.ok(g.viewer.UnsubscribeObjectClassAttributesWithRegions(unit, placeIn(view)))
				},
				advice: "TurnUpdatesOffForObjectInstance",
			},
			{
				name: "subscribing with no region",
				change: func() {
					g.ok(g.viewer.SubscribeObjectClassAttributes(unit, attributeSet(unitPlace)))
				},
				advice: "TurnUpdatesOnForObjectInstance",
			},
			{name: "resigning", change: func() { g.ok(g.viewer.resign()) }, advice: "TurnUpdatesOffForObjectInstance"},
		} {
			advised := g.owner.counts[c.advice]
			g.concurrently(func() {
				c.change()
			}, func() {
				// Simulated time passes only while the owner's lock is free.
				for *advised == 0 {
					g.Sleep(10 * time.Microsecond)
					g.ok(errOf(g.owner.EvokeMultipleCallbacks(g.ctx, 0, time.Hour)))
				}
				if *advised == manyUnits {
					t.Errorf("%s was dealt with in one go", c.name)
				}
			})
			g.owner.await(manyUnits, c.advice)
		}
	})
}

func TestWhatFollowsALargeChangeComesAfterItsEffects(t *testing.T) {
	onMap(t, manyUnits, func(g *mapRig) {
		g.ok(g.owner.SubscribeInteractionClass(mapCall))
		g.ok(g.viewer.SubscribeInteractionClass(mapCall))
		g.drain()
		nextCall := func(f *counter, earlier string) {
			for *f.counts["ReceiveInteraction"] == 0 {
				g.ok(errOf(f.EvokeCallback(g.ctx, quietTime)))
			}
			got := *f.counts[earlier]
			if got != manyUnits {
				t.Errorf("%s had %d of %s before the call, want %d", f.name, got, earlier, manyUnits)
			}
		}

		g.subscribe(wholeMap)
		g.ok(errOf(g.viewer.SendInteraction(g.ctx, mapCall, nil)))
		g.ok(g.viewer.WaitUntilReceived(g.ctx))
		nextCall(g.owner, "TurnUpdatesOnForObjectInstance")
		g.ok(errOf(g.owner.SendInteraction(g.ctx, mapCall, nil)))
		nextCall(g.viewer, "DiscoverObjectInstance")
	})
}

func TestUpdatesDuringALargeChangeReachTheViewer(t *testing.T) {
	onMap(t, manyUnits, func(g *mapRig) {
		before := g.matched()
		g.subscribe(wholeMap)
		g.awaitFirstSlice(before)
		const updates = 200
		for _, u := range g.units[:updates] {
			g.ok(g.owner.updatePlace(u.object))
		}
		g.viewer.await(manyUnits, "DiscoverObjectInstance")
		g.viewer.await(updates, "ReflectAttributeValues")
	})
}

func TestASaveWaitsForALargeChange(t *testing.T) {
	// With no delay, the rounds of a save take less time than the slices.
	onMapWith(t, testnet.Faults{}, manyUnits, func(g *mapRig) {
		g.ok(g.owner.RequestFederationSave(g.ctx, "noon", peer.Time{}))
		for *g.owner.counts["InitiateFederateSave"] == 0 {
			g.ok(errOf(g.owner.EvokeCallback(g.ctx, quietTime)))
		}
		g.Sleep(quietTime) // The viewer's news of the save is queued by now, so its discoveries are saved too.
		g.ok(g.viewer.SubscribeObjectClassAttributes(unit, attributeSet(unitPlace)))
		g.viewer.await(1, "InitiateFederateSave")
		for _, f := range g.federates {
			g.ok(f.FederateSaveBegun())
			g.ok(f.FederateSaveComplete())
		}
		g.owner.await(manyUnits, "TurnUpdatesOnForObjectInstance")
		g.viewer.await(manyUnits, "DiscoverObjectInstance")

		g.ok(g.owner.RequestFederationRestore("noon"))
		for _, f := range g.federates {
			f.await(1, "InitiateFederateRestore")
			g.ok(f.FederateRestoreComplete())
		}
		g.owner.await(manyUnits, "TurnUpdatesOnForObjectInstance")
		g.viewer.await(manyUnits, "DiscoverObjectInstance")
	})
}

// movesWhileStopped makes many moves while a federate is stopped. They must take no memory.
func (g *mapRig) movesWhileStopped(stopped *counter, move func(i uint64)) {
	const moves, mostGrowth = 100_000, 512 << 10
	g.Host(stopped.Peer).Pause(2 * time.Second)
	var before int
	for i := uint64(2 * moves); i > 0; i-- {
		if i == moves {
			before = liveHeap() // The window is full by now.
		}
		move(i)
		if i%100 == 0 {
			g.Sleep(200 * time.Microsecond)
		}
	}
	grown := liveHeap() - before
	if grown > mostGrowth {
		g.t.Errorf("%d moves took %d KiB", moves, grown>>10)
	}
}

func TestMovesOfASubscriptionMergeWhileAnOwnerIsStopped(t *testing.T) {
	onMap(t, 1, func(g *mapRig) {
		view := g.viewer.watch(square(0, 0, 1))
		g.movesWhileStopped(g.owner, func(i uint64) { g.ok(g.viewer.MoveRegion(view, square(i*i%mapSize, 0, 1))) })
		g.ok(g.viewer.MoveRegion(view, g.units[0].at))
		g.viewer.await(1, "DiscoverObjectInstance")
	})
}

func TestMovesOfAnObjectMergeWhileAViewerIsStopped(t *testing.T) {
	onMap(t, 1, func(g *mapRig) {
		g.ok(g.owner.DisableAttributeRelevanceAdvisorySwitch())
		g.ok(g.viewer.DisableAttributeScopeAdvisorySwitch())
		g.viewer.watch(northWest)
		moved := must(g.owner.NewRegion(southCell(0)...))
		late := must(g.owner.RegisterObjectInstanceWithRegions(g.ctx, unit, "", placeIn(moved)))
		g.viewer.resetCounts()
		g.movesWhileStopped(g.viewer, func(i uint64) {
			to := southCell(0)
			if i%2 == 0 {
				to = northCell(0)
			}
			g.ok(g.owner.MoveRegion(g.units[0].region, to))
		})

		// The update must follow the discovery, which is among what was merged.
		g.ok(g.owner.MoveRegion(moved, northCell(0)))
		g.ok(g.owner.updatePlace(late))
		g.viewer.await(1, "ReflectAttributeValues")
	})
}

func TestChangesToAnObjectWithManyRegionsGatherUntilTheNextSend(t *testing.T) {
	onMap(t, 0, func(g *mapRig) {
		g.n = 200
		g.ok(g.viewer.SubscribeInteractionClass(mapCall))
		g.viewer.watch(northWest)
		regions := g.owner.newCells()
		must(g.owner.RegisterObjectInstanceWithRegions(g.ctx, unit, "", placeIn(regions...)))
		before := g.matched()
		for i, region := range regions {
			g.ok(g.owner.MoveRegion(region, northCell(i)))
		}
		g.ok(errOf(g.owner.SendInteraction(g.ctx, mapCall, nil)))
		g.deeplyEqual(g.matched()-before, uint64(1))

		for *g.viewer.counts["ReceiveInteraction"] == 0 {
			g.ok(errOf(g.viewer.EvokeCallback(g.ctx, quietTime)))
		}
		g.deeplyEqual(*g.viewer.counts["DiscoverObjectInstance"], 1)

		for i, region := range regions {
			g.ok(g.owner.MoveRegion(region, southCell(i)))
		}
		g.Sleep(quietTime)
		g.ok(errOf(g.viewer.EvokeMultipleCallbacks(g.ctx, 0, time.Hour)))
		g.deeplyEqual(*g.viewer.counts["AttributesOutOfScope"], 1)
	})
}

func TestARequestWithRegionsFindsWhatHasEnteredTheDefaultRegion(t *testing.T) {
	onMap(t, 1, func(g *mapRig) {
		corner := must(g.viewer.NewRegion(square(0, 0, 1)...))
		provides := func(count int) {
			g.ok(g.viewer.RequestAttributeValueUpdateWithRegions(unit, placeIn(corner), nil))
			g.drain()
			g.owner.await(count, "ProvideAttributeValueUpdate")
		}

		provides(0)
		u := g.units[0]
		g.ok(g.owner.UnassociateRegionsForUpdates(u.object, placeIn(u.region)))
		provides(1)
		must(g.owner.RegisterObjectInstance(g.ctx, unit, ""))
		provides(2)
		g.ok(g.owner.UnconditionalAttributeOwnershipDivestiture(g.ctx, u.object, attributeSet(unitPlace), nil))
		must(g.owner.RegisterObjectInstance(g.ctx, unit, ""))
		provides(2)
		g.ok(g.owner.AttributeOwnershipAcquisition(u.object, attributeSet(unitPlace), nil))
		g.owner.await(1, "AttributeOwnershipAcquisitionNotification")
		provides(3)
	})
}
