package peer_test

import (
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/internal/services/witness"
)

// joinFollower joins a tool that hears of update regions, as a recorder does.
func (r *rig) joinFollower(queueLimit int, placed func(witness.Place)) *actor {
	tool := r.connect("tool", func(c *peer.Config) { c.QueueLimit = queueLimit })
	must(tool.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "tool", Type: bystander.ToolType}))
	r.ok(tool.SubscribeToEverything())
	tool.inside(func(x *core.Execution) {
		x.Witness.Listen(witness.Listener{Placed: placed})
		x.Witness.Follow()
	})
	return tool
}

func TestChangesThatAreToldAtOnceWaitForAFollower(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const limit, rounds = 16 << 10, 500
		a := r.join("a").declare()
		told := 0
		tool := r.joinFollower(limit, func(place witness.Place) {
			if len(place.Regions) == 2 {
				told++
			}
		})
		ball := a.registerIn("ball", a.newStrip(0, 10))
		var attributes []peer.AttributeHandle
		a.inside(func(x *core.Execution) { attributes = []peer.AttributeHandle{x.Objects.Find(ball).Terms[0].Attribute} })
		second := []peer.AttributeRegions{{Attributes: attributes, Regions: []peer.RegionHandle{a.newStrip(20, 30)}}}
		r.quiesce(tool)

		done := 0
		r.Sim.Go(func() {
			for ; done < rounds; done++ {
				r.ok(a.AssociateRegionsForUpdates(ball, second))
				r.Sleep(time.Millisecond)
				r.ok(a.UnassociateRegionsForUpdates(ball, second))
				r.Sleep(time.Millisecond)
			}
		})
		r.Sleep(5 * time.Second)
		queued := tool.Status().Counters.QueuedBytes
		if done == rounds || queued > limit*3/2 {
			t.Fatalf("after %d rounds the tool's queue has %d bytes, with a limit of %d", done, queued, limit)
		}

		for done < rounds {
			r.quiesce(tool)
		}
		r.quiesce(tool)
		r.deeplyEqual(told, rounds)
	})
}

func TestMovesWaitForAFollowerWhoseQueueIsFull(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const limit = 16 << 10
		a := r.join("a").declare()
		var places []witness.Place
		tool := r.joinFollower(limit, func(place witness.Place) { places = append(places, place) })
		region := a.newStrip(0, 10)
		a.registerIn("ball", region)
		r.quiesce(tool)

		moveTo := func(lower uint64) {
			r.ok(a.MoveRegion(region, peer.Extent{alongX(lower, lower+10)}))
			r.Sleep(25 * time.Millisecond)
		}
		for i := range uint64(1000) {
			moveTo(i % 50)
		}
		moveTo(70)
		queued := tool.Status().Counters.QueuedBytes
		if queued > limit*5/4 {
			t.Fatalf("the tool's queue has %d bytes, with a limit of %d", queued, limit)
		}

		// The last move is told once there is room.
		r.quiesce(tool)
		r.quiesce(tool)
		last := places[len(places)-1]
		r.deeplyEqual(last.Regions[0][0].Lower, uint64(70))
	})
}

func TestANewFollowerIsToldOfManyPlacesInSlices(t *testing.T) {
	onMap(t, manyUnits, func(g *mapRig) {
		last := g.units[manyUnits-1].object
		var placed []peer.ObjectInstanceHandle
		placedBeforeUpdate := false
		tool := g.connect("tool", func(c *peer.Config) {
			c.Callbacks = peer.Callbacks{
				ReflectAttributeValues: func(peer.Reflection) { placedBeforeUpdate = slices.Contains(placed, last) },
			}
		})
		must(tool.JoinFederationExecution(g.ctx, mapWorld.Name, peer.Federate{Name: "tool", Type: bystander.ToolType}))
		g.ok(tool.SubscribeToEverything())
		g.drain()

		tool.inside(func(x *core.Execution) {
			x.Witness.Listen(witness.Listener{Placed: func(p witness.Place) { placed = append(placed, p.Object) }})
			x.Witness.Follow()
		})
		for isFollowed := false; !isFollowed; {
			g.Sleep(10 * time.Microsecond)
			g.ok(peer.Inside(g.owner.Peer, func(x *core.Execution) { isFollowed = !x.Witness.Followers().Empty() }))
		}
		g.ok(g.owner.updatePlace(last))
		g.Sleep(quietTime)
		g.ok(errOf(tool.EvokeMultipleCallbacks(g.ctx, quietTime, time.Hour)))

		if slices.Index(placed, last) == manyUnits-1 {
			t.Error("the owner's update had to wait until every place was sent")
		}
		if !placedBeforeUpdate {
			t.Error("the update came before the place of its object")
		}
		g.deeplyEqual(len(placed), manyUnits)
		slices.Sort(placed)
		g.deeplyEqual(len(slices.Compact(placed)), manyUnits)
	})
}
