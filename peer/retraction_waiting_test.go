package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestAMessageRetractedWhileItWaitsIsNotInASave(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := savingIn(r.t.TempDir())
		a := r.joinTo(worldPlus("switches.xml"), "a", dir).declare()
		b := r.joinTo(worldPlus("switches.xml"), "b", dir).declare()
		must(a.Regulate(r.ctx, peer.Float(1)))
		r.quiesce(a, b)

		r.ok(b.RequestFederationSave(r.ctx, "waiting", peer.Time{}))
		b.awaitCallback("InitiateFederateSave")
		retracted := a.send("retracted", at(5))
		a.send("kept", at(6))
		r.ok(a.Retract(retracted))
		a.awaitCallback("InitiateFederateSave")
		r.completeSave(a, b)
		b.expect("receive Event Text=kept @6")

		r.restoreAll("waiting", a, b)
		b.expect("receive Event Text=kept @6")
	})
}
