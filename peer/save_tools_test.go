package peer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// joinTool joins a federate of the tools' type, whose callbacks run by themselves. It has no folder for saves.
func (r *rig) joinTool(name string, tweaks ...func(*peer.Config)) *actor {
	r.t.Helper()
	a := r.connect(name, append(tweaks, savingIn("\x00"), func(c *peer.Config) { c.CallbackModel = peer.Immediate })...)
	var err error
	a.handle, err = a.CreateAndJoin(r.ctx, world, peer.Federate{Name: name, Type: bystander.ToolType})
	r.ok(err)
	return a
}

func TestASaveWithToolsIsRestoredWithoutThem(t *testing.T) {
	scenario(t, func(r *rig) {
		tool := r.joinTool("logger").declare()
		a, b, dir := r.joinTwoSavers()
		r.ok(errOf(tool.Regulate(r.ctx, peer.Float(1))))
		r.ok(errOf(b.Constrain(r.ctx)))
		r.ok(b.EnableAsynchronousDelivery())
		tool.register(thing, "guest")
		tool.send("from the tool", at(2))
		r.ok(a.RegisterFederationSynchronizationPoint("meet", nil))
		r.quiesce(a, b)

		r.ok(a.SynchronizationPointAchieved("meet", successfully))
		r.ok(b.SynchronizationPointAchieved("meet", successfully))
		r.saveAll("noon", a, b)
		files := savedFiles(r.t, dir)
		if len(files) != 2 {
			r.t.Fatalf("the save left %q", files)
		}
		r.kill(a, b, tool)

		all := r.joinSavers(dir, "b", "a")
		b = all[0]
		a = all[1]
		r.restoreAll("noon", a, b)
		expectAtEach(all, "FederationSynchronized meet []", "remove")

		r.ok(b.TimeAdvanceRequest(peer.Float(9)))
		b.expect("receive Event Text=from the tool @2", "TimeAdvanceGrant 9")
		a.register(thing, "guest")
	})
}

func TestASaveWithoutToolsIsRestoredBesideThem(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, dir := r.joinTwoSavers()
		ball := a.register(thing, "ball")
		r.quiesce(b)

		r.saveAll("noon", a, b)
		r.kill(a, b)

		first := r.joinTool("first").declare()
		all := r.joinSavers(dir, "b", "a")
		second := r.joinTool("second").declare()
		first.register(thing, "guest")
		r.restoreAll("noon", all...)
		r.quiesce(first, second)
		gives(r, peer.FederateHandle(3))(all[0].GetFederateHandle("first"))

		r.ok(second.SubscribeObjectClassAttributes(thing, justLabel))
		r.Sleep(quietTime)
		all[1].update(ball, label, "back")
		second.expect("discover Thing ball", "reflect ball Label=back")
		all[0].expect("reflect ball Label=back")
		first.expect()
	})
}

func TestAToolHearsOfSavesAndRestoresInOrder(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		tool := r.joinTool("logger").declare()
		r.quiesce()

		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		a.awaitCallback("InitiateFederateSave")
		r.Sleep(quietTime)
		r.fails(tool.PublishInteractionClass(blast), peer.ErrSaveInProgress)
		b.send("before")
		b.awaitCallback("InitiateFederateSave")
		r.completeSave(a, b)
		a.send("after")
		r.restoreAll("noon", a, b)
		got := tool.takeCallbacks()
		save, _ := strings.CutPrefix(got[1], "ToolSawSave ")
		r.deeplyEqual(got, []string{
			"receive Event Text=before",
			"ToolSawSave " + save,
			"receive Event Text=after",
			"ToolSawRestore " + save + " [3]",
			"FederationRestored",
		})

		r.evidence().noteExpected(got...)
		r.ok(tool.PublishInteractionClass(blast))
	})
}

func TestARestoreDropsNothingThatWaitsForATool(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		tool := r.joinTool("logger").declare()
		r.ok(tool.DisableCallbacks())
		r.quiesce()

		a.send("waiting")
		r.saveAll("noon", a, b)
		r.concurrently(func() {
			r.restoreAll("noon", a, b)
		}, func() {
			r.Sleep(10 * quietTime)
			r.ok(tool.EnableCallbacks())
		})
		r.deeplyEqual(tool.takeCallbacks()[0], "receive Event Text=waiting")
	})
}

func TestAToolKeepsADeletedObjectOnlyUntilItsTime(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const count = 100
		a := r.join("a").declare().timeManaged(1)
		tool := r.joinTool("logger").declare()
		var objects []peer.ObjectInstanceHandle
		for i := range count {
			o := a.register(thing, fmt.Sprint("thing", i))
			r.ok(a.ChangeAttributeOrderType(o, justPrivilege, peer.TimeStamp))
			r.quiesce()
			r.ok(errOf(a.DeleteObjectInstance(r.ctx, o, at(float64(i+5)))))
			r.ok(a.AdvanceTo(r.ctx, peer.Float(float64(i+1))))
			objects = append(objects, o)
		}
		r.quiesce()

		r.fails(errOf(tool.GetObjectInstanceName(objects[count/2])), peer.ErrObjectInstanceNotKnown)
		r.ok(errOf(tool.GetObjectInstanceName(objects[count-1])))
	})
}

func TestAToolThatEndsSpoilsNoSaveOrRestore(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		both := []*actor{a, b}
		leaving := r.joinTool("leaving")
		killed := r.joinTool("killed")

		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		expectAtEach(both, "InitiateFederateSave noon none")
		r.ok(leaving.Close())
		r.completeSave(a, b)

		r.ok(b.RequestFederationRestore("noon"))
		for _, f := range both {
			f.awaitCallback("InitiateFederateRestore")
			r.kill(killed)
			r.ok(f.FederateRestoreComplete())
		}
		expectAtEach(both, "FederationRestored")
	})
}

func TestAToolHoldsUpNoTimedSave(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		r.ok(errOf(r.joinTool("logger").Constrain(r.ctx)))
		r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
		r.ok(a.RequestFederationSave(r.ctx, "five", peer.Float(5)))
		a.awaitCallback("InitiateFederateSave")
		b.awaitCallback("InitiateFederateSave")
		r.completeSave(a, b)
	})
}

func TestAFederateWithTheNameOfAToolIsNeeded(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		all := r.joinSavers(t.TempDir(), "a", "record")
		r.saveAll("noon", all...)
		r.ok(all[1].Close())
		r.joinTool("record")

		r.ok(all[0].RequestFederationRestore("noon"))
		got := all[0].awaitCallback("Request")
		if !strings.Contains(got, `a federate "record", which has not joined`) {
			t.Fatal(got)
		}
	})
}

// timeSaveAndRestore returns how long three federates take over a save and over a restore. Meanwhile each of some outsiders
// makes the call every 10 ms.
func timeSaveAndRestore(t *testing.T, outsiders int, call func(*rig, *actor)) (took [2]time.Duration) {
	slow := lan
	slow.Delay = time.Millisecond
	simulate(t, 1, slow, func(r *rig) {
		all := r.joinSavers(t.TempDir(), "a", "b", "c")
		var callers []*actor
		for i := range outsiders {
			callers = append(callers, r.connect(fmt.Sprint("outsider", i)))
		}
		r.Sleep(time.Second)

		// timed lets the federates answer once the outsiders are busy, and waits for the last callback.
		timed := func(answer func(*actor) error, last string) (took time.Duration) {
			r.Together(1+outsiders, func(i int) {
				if i > 0 {
					r.Sleep(time.Duration(i) * time.Millisecond)
					for took == 0 {
						call(r, callers[i-1])
						r.Sleep(10 * time.Millisecond)
					}
					return
				}

				r.Sleep(quietTime)
				start := r.Sim.Now()
				for _, a := range all {
					r.ok(answer(a))
				}
				all[0].log = nil
				r.ok(errOf(all[0].EvokeCallback(r.ctx, 2*time.Second)))
				took = r.Sim.Now() - start
			})
			r.deeplyEqual(all[0].log, []string{last})
			r.quiesce(all...)
			return took
		}

		r.ok(all[0].RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.quiesce(all...)

		took[0] = timed(func(a *actor) error {
			return errors.Join(a.FederateSaveBegun(), a.FederateSaveComplete())
		}, "FederationSaved")
		r.ok(all[0].RequestFederationRestore("noon"))
		r.quiesce(all...)
		took[1] = timed((*actor).FederateRestoreComplete, "FederationRestored")
	})
	return took
}

func TestOutsidersHoldUpNoSaveOrRestore(t *testing.T) {
	alone := timeSaveAndRestore(t, 0, nil)
	for name, call := range map[string]func(*rig, *actor){
		"joining": func(r *rig, a *actor) {
			// The name is taken, so the join fails after the round too.
			if errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "a"})) == nil {
				r.t.Error("an outsider has joined")
			}
		},
		"polling": func(r *rig, a *actor) { r.ok(errOf(a.ListFederationExecutionMembers(r.ctx, world.Name))) },
	} {
		disturbed := timeSaveAndRestore(t, 4, call)
		t.Logf("a save and a restore take %v alone, and %v beside %s outsiders", alone, disturbed, name)
		for i := range alone {
			// An outsider's entry can delay a report by one round of the ledger.
			if disturbed[i] > alone[i]*3/2 {
				t.Errorf("beside %s outsiders, %v of simulated time became %v", name, alone[i], disturbed[i])
			}
		}
	}
}
