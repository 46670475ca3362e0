package peer_test

import (
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestDelayedEvaluationOutlastsAnotherFederatesObjects(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinTo(worldWithSwitch("delaySubscriptionEvaluation", "true"), "a").declare()
		b := r.join("b").timeManaged(1)
		leaver := r.join("leaver").declare()
		r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
		r.ok(b.SubscribeObjectClassAttributes(thing, justLabel))
		leaver.register(thing, "t")
		a.send("late", at(6))
		r.quiesce(a, b)

		r.ok(leaver.ResignFederationExecution(r.ctx, peer.DeleteObjects))
		r.quiesce()
		r.ok(b.SubscribeInteractionClass(event))
		r.ok(a.AdvanceTo(r.ctx, peer.Float(20)))
		r.ok(b.TimeAdvanceRequest(peer.Float(9)))
		b.expect("remove", "receive Event Text=late @6", "TimeAdvanceGrant 9")
	})
}

// A save holds all that a federate remembers of the others' known classes.
func TestKnownClassesAreForgottenWithTheirObjects(t *testing.T) {
	const objects = 300
	simulate(t, 1, lan, func(r *rig) {
		dir := t.TempDir()
		a := r.joinTo(worldWithSwitch("advisoriesUseKnownClass", "true"), "a", savingIn(dir)).declare()
		b := r.join("b", savingIn(dir)).declare()
		saveSize := func() (size int64) {
			r.quiesce(a, b)
			r.saveAll("noon", a, b)
			r.ok(filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
				if err == nil && filepath.Ext(info.Name()) == ".save" {
					size += info.Size()
				}
				return err
			}))
			return size
		}

		before := saveSize()
		for range objects {
			o := must(a.RegisterObjectInstance(r.ctx, thing, ""))
			r.ok(errOf(a.DeleteObjectInstance(r.ctx, o)))
		}
		grown := saveSize() - before
		if grown >= objects {
			t.Errorf("%d deleted objects left %d bytes behind", objects, grown)
		}
	})
}

func TestARetractionRightAfterASaveLeavesNothingWaiting(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := savingIn(r.t.TempDir())
		a := r.joinTo(worldWithSwitch("delaySubscriptionEvaluation", "true"), "a", dir).declare().timeManaged(1)
		both := []*actor{a, r.join("b", dir)}
		o := a.register(thing, "t")
		r.quiesce(both...)

		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		h := a.update(o, position, "x", at(5))
		for _, f := range both {
			f.awaitCallback("InitiateFederateSave")
		}
		r.completeSave(both...)
		r.ok(a.Retract(h))
		r.Sleep(quietTime)
		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		r.Together(2, func(i int) { r.ok(both[i].Synchronize(ctx, "go")) })
	})
}
