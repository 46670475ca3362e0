package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// joinWhile has a federate join while the owner does something else, which begins once the owner knows of the newcomer.
func (g *mapRig) joinWhile(meanwhile func()) (late *counter) {
	g.concurrently(func() {
		late = g.joinCounter(mapWorld, "late")
	}, func() {
		for len(g.owner.Status().Federates) < 3 {
			g.Sleep(10 * time.Microsecond)
		}
		meanwhile()
	})
	return late
}

func TestWhatAnOwnerDoesWhileItGreetsReachesTheNewcomer(t *testing.T) {
	const deleted, registered, divested = 30, 20, 10
	onMap(t, manyUnits, func(g *mapRig) {
		g.ok(g.viewer.SubscribeObjectClassAttributes(unit, attributeSet(unitPlace)))
		g.viewer.await(manyUnits, "DiscoverObjectInstance")

		late := g.joinWhile(func() {
			// The greeting has passed the first units, and has yet to reach the last.
			g.Sleep(10 * time.Microsecond)
			for i := range deleted / 2 {
				must(g.owner.DeleteObjectInstance(g.ctx, g.units[i].object))
				must(g.owner.DeleteObjectInstance(g.ctx, g.units[manyUnits-1-i].object))
			}
			for range registered {
				must(g.owner.RegisterObjectInstance(g.ctx, unit, ""))
			}
			// The ledger so tells the newcomer of objects that have lower handles than those just registered.
			for _, u := range g.units[manyUnits-100:][:divested] {
				g.ok(g.viewer.AttributeOwnershipAcquisition(u.object, attributeSet(unitPlace), nil))
			}
		})

		g.ok(late.SubscribeObjectClassAttributes(unit, attributeSet(unitPlace)))
		g.drain()
		late.await(manyUnits-deleted+registered, "DiscoverObjectInstance")
		late.await(0, "RemoveObjectInstance")
	})
}

func TestANewcomerIsSentManyObjectsInSlices(t *testing.T) {
	onMap(t, manyUnits, func(g *mapRig) {
		var probe peer.ObjectInstanceHandle
		late := g.joinWhile(func() { probe = must(g.owner.RegisterObjectInstance(g.ctx, unit, "")) })

		// Objects are discovered in the order in which they came.
		g.ok(late.SubscribeObjectClassAttributes(unit, attributeSet(unitPlace)))
		for errOf(late.GetObjectInstanceName(probe)) != nil {
			g.ok(errOf(late.EvokeCallback(g.ctx, quietTime)))
		}
		if *late.counts["DiscoverObjectInstance"] > manyUnits {
			t.Error("the owner's call had to wait until every object was sent")
		}
		late.await(manyUnits+1, "DiscoverObjectInstance")
	})
}

func TestAMoveDuringALargeChangeEndsTheOverlapsThatTheChangeEnded(t *testing.T) {
	const sharing = 100
	onMap(t, manyUnits, func(g *mapRig) {
		region := must(g.owner.NewRegion(southCell(0)...))
		for range sharing {
			must(g.owner.RegisterObjectInstanceWithRegions(g.ctx, unit, "", placeIn(region)))
		}
		g.ok(g.owner.MoveRegion(region, southCell(1)))
		view := g.viewer.watch(southWest)
		g.Sleep(quietTime)
		g.viewer.resetCounts()
		inView := sharing
		for _, u := range g.units {
			if overlaps(u.at, southWest) {
				inView++
			}
		}

		// The first change concerns none of those objects, and keeps the second waiting while their region moves.
		before := g.matched()
		g.Host(g.owner.Peer).Pause(10 * time.Millisecond) // It so gets the changes together.
		g.subscribe(square(mapSize/2+unitSize, 0, mapSize/2-unitSize))
		g.subscribe(square(0, mapSize/2+unitSize, mapSize/2-unitSize))
		g.ok(g.viewer.UnsubscribeObjectClassAttributesWithRegions(unit, placeIn(view)))
		g.awaitFirstSlice(before)
		g.ok(g.owner.MoveRegion(region, square(mapSize-1, mapSize-1, 1)))
		g.viewer.await(inView, "AttributesOutOfScope")
	})
}
