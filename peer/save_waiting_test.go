package peer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestOwnershipStartsWithItsNotificationAfterASaveOrARestore(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, dir := r.joinTwoSavers()
		o := a.register(thing, "t")
		r.quiesce(b)

		r.ok(b.AttributeOwnershipAcquisition(o, justLabel, nil))
		r.ok(b.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		a.awaitCallback("RequestAttributeOwnershipRelease")
		r.ok(errOf(a.AttributeOwnershipDivestitureIfWanted(o, justLabel, []byte("yours"))))
		expectAtEach([]*actor{a, b}, "InitiateFederateSave noon none")

		check := func() {
			gives(r, false)(b.IsAttributeOwnedByFederate(o, label))
			b.expect("AttributeOwnershipAcquisitionNotification t [Label] yours")
			b.update(o, label, "mine")
			a.expect("reflect t Label=mine")
		}

		r.completeSave(a, b)
		check()
		r.kill(a, b)
		b = r.join("b", savingIn(dir))
		a = r.join("a", savingIn(dir))
		r.restoreAll("noon", a, b)
		check()
	})
}

func TestASenderThatFillsTheQueueOfASavingReceiverIsToldOfTheSave(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := savingIn(r.t.TempDir())
		a := r.join("a", dir).declare()
		b := r.join("b", dir, func(c *peer.Config) { c.QueueLimit = 4096 }).declare()

		r.ok(b.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		b.expect("InitiateFederateSave noon none")
		ctx, cancel := r.WithTimeout(r.ctx, time.Minute)
		defer cancel()
		sent := 0
		values := []peer.ParameterValue{{Handle: eventText, Data: make([]byte, 1000)}}
		var err error
		for ; sent < 10000; sent++ {
			_, err = a.SendInteraction(ctx, event, values)
			if err != nil {
				break
			}
			r.ok(errOf(b.EvokeCallback(r.ctx, time.Millisecond)))
		}

		r.fails(err, peer.ErrSaveInProgress)
		r.fails(err, peer.ErrStuck)
		a.expect("InitiateFederateSave noon none")

		r.completeSave(a, b)
		r.deeplyEqual(strings.Count(strings.Join(b.takeCallbacks(), ""), "receive Event"), sent)
		r.ok(errOf(a.SendInteraction(ctx, event, values)))
	})
}
