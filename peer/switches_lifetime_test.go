package peer_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestDelayedEvaluationOutlastsAnotherFederatesObjects(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.joinTo(switched("delaySubscriptionEvaluation", "true"), "a").declare()
		b, leaver := r.join("b").timed(1), r.join("leaver").declare()
		r.ok(errors.Join(errOf(a.Regulate(r.ctx, peer.Float(1))), b.SubscribeObjectClassAttributes(thing, justLabel)))
		leaver.register(thing, "t")
		a.send("late", at(6))
		r.settle(a, b)
		r.ok(leaver.ResignFederationExecution(r.ctx, peer.DeleteObjects))
		r.settle()
		r.ok(errors.Join(b.SubscribeInteractionClass(event), a.AdvanceTo(r.ctx, peer.Float(20)), b.TimeAdvanceRequest(peer.Float(9))))
		b.expect("remove", "receive Event Text=late @6", "TimeAdvanceGrant 9")
	})
}

// A save holds all that a federate remembers of the others' known classes.
func TestKnownClassesAreForgottenWithTheirObjects(t *testing.T) {
	const objects = 300
	simulate(t, 1, lan, func(r *rig) {
		dir := t.TempDir()
		a := r.joinTo(switched("advisoriesUseKnownClass", "true"), "a", savingIn(dir)).declare()
		b := r.join("b", savingIn(dir)).declare()
		saveSize := func() (size int64) {
			r.settle(a, b)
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
			r.ok(errOf(a.DeleteObjectInstance(r.ctx, must(a.RegisterObjectInstance(r.ctx, thing, "")))))
		}
		if grown := saveSize() - before; grown >= objects {
			t.Errorf("%d deleted objects left %d bytes behind", objects, grown)
		}
	})
}
