package peer_test

import (
	"context"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestResultsDoNotPileUpAtAFederateThatRunsNoCallbacks(t *testing.T) {
	const limit, openBytes, resultSize, calls = 1 << 20, 64 << 20, 128 << 10, 1500
	simulate(t, 1, lan, func(r *rig) {
		result := make([]byte, resultSize)
		r.ok(r.joinTo(cloud, "proxy").OfferProxy(r.ctx, 1, func(context.Context, peer.MicroserviceCall) ([][]byte, error) {
			return [][]byte{result, nil}, nil
		}))
		watcher := r.joinTo(cloud, "watcher", func(c *peer.Config) { c.QueueLimit = limit })

		r.ok(watcher.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAll))
		owner := r.joinOwner("owner")
		o := owner.register(cloudClass.Handle, "m")
		owner.cloudCall(o, "1")

		briefly, cancel := r.WithTimeout(r.ctx, quietTime)
		defer cancel()
		var err error
		for made := 0; made < calls && err == nil; made++ {
			_, err = owner.UpdateAttributeValues(briefly, o, []peer.AttributeValue{{Handle: cloudAll[1]}})
		}
		r.fails(err, context.DeadlineExceeded)
		r.Sleep(10 * quietTime)
		queued := watcher.Status().Counters.QueuedBytes
		if queued > limit+openBytes {
			t.Errorf("%d MiB are queued", queued>>20)
		}
	})
}

func TestInputsThatALostOwnerReplacedDoNotComeBack(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		proxy := r.joinProxy("proxy")
		first, second, third, o := r.joinThreeOwners()
		r.ok(first.cloudUpdate(o, "addr_Model=m.toml@run in_A=old in_B=1"))
		r.ok(first.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, cloudAll, nil))
		second.acquireCloud(o)
		r.ok(second.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
		r.ok(second.cloudUpdate(o, "in_A=new"))
		r.quiesce(second)

		second.simHost().Kill()
		r.quiesce(first)

		third.acquireCloud(o)
		r.fails(third.cloudUpdate(o, "in_B=2"), peer.ErrMicroserviceIncomplete)
		r.ok(third.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, cloudAll, nil))
		first.acquireCloud(o)
		r.fails(first.cloudUpdate(o, "in_B=2"), peer.ErrMicroserviceIncomplete)
		r.deeplyEqual(len(proxy.calls), 2)
	})
}

func TestInputsOutlastAnOwnerThatResignsWithoutACall(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.joinProxy("proxy")
		first, second, third, o := r.joinThreeOwners()

		first.cloudCall(o, "1")
		r.ok(first.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, cloudAll, nil))
		second.acquireCloud(o)
		r.ok(second.ResignFederationExecution(r.ctx, peer.UnconditionallyDivestAttributes))
		third.acquireCloud(o)
		r.ok(third.cloudUpdate(o, "in_A=b"))
		third.expect("reflect m out_P=1 out_Q=proxy")
	})
}

// joinThreeOwners joins federates that may all own an object, which the first registers.
func (r *rig) joinThreeOwners() (first, second, third *actor, o peer.ObjectInstanceHandle) {
	all := []*actor{r.joinWatcher("first"), r.joinWatcher("second"), r.joinWatcher("third")}
	for _, a := range all {
		r.ok(a.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
	}
	o = all[0].register(cloudClass.Handle, "m")
	r.quiesce(all...)
	return all[0], all[1], all[2], o
}

func (a *actor) acquireCloud(o peer.ObjectInstanceHandle) {
	a.rig.quiesce(a)
	a.rig.ok(a.AttributeOwnershipAcquisition(o, cloudAll, nil))
	a.rig.quiesce(a)
}
