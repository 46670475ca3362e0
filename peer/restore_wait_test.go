package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// The save has no advance pending, which is just what the call waits for.
func TestARestoreDoesNotPassForTheEndOfAWait(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := t.TempDir()
		join := func(name string) (a *actor) {
			a = r.join(name, func(c *peer.Config) {
				c.Settings.SaveDir = dir
				c.Callbacks.InitiateFederateSave = func(string, peer.Time) { a.answerSave() }
				c.Callbacks.InitiateFederateRestore = func(string, string, peer.FederateHandle) {
					r.ok(a.FederateRestoreComplete())
				}
			})
			return a.timeManaged(1)
		}

		a := join("a")
		b := join("b")
		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.quiesce(a, b, a)

		r.ok(a.TimeAdvanceRequest(peer.Float(5)))
		r.ok(b.RequestFederationRestore("noon"))
		r.concurrently(func() {
			r.fails(errOf(a.AwaitGrant(r.ctx)), peer.ErrRestored)
		}, func() {
			b.takeCallbacks()
		})
	})
}
