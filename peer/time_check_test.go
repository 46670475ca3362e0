package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// A service is refused as it would be if the given requests were pending, and the check itself changes nothing.
func TestCheckTimeService(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a", savingIn(t.TempDir())).timeManaged(1)
		advance := peer.TimeRequests{Advance: true}
		all := peer.TimeRequests{Regulation: true, Constraint: true, Advance: true}
		r.ok(a.CheckTimeService("timeAdvanceRequest", peer.TimeRequests{}))
		r.fails(a.CheckTimeService("timeAdvanceRequest", advance), peer.ErrInTimeAdvancingState)
		r.fails(a.CheckTimeService("timeAdvanceRequest", all), peer.ErrRequestForTimeRegulationPending)
		r.fails(a.CheckTimeService("modifyLookahead", all), peer.ErrTimeRegulationIsNotEnabled)

		// The pending requests make no difference to these. The first is refused either way.
		r.ok(a.CheckTimeService("enableTimeRegulation", advance))
		r.ok(a.CheckTimeService("queryGALT", all))

		// Nothing has changed for the federate itself.
		r.ok(a.AdvanceTo(r.ctx, peer.Float(1)))

		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.ok(a.TimeAdvanceRequest(peer.Float(2)))
		r.quiesce(a)
		r.fails(a.CheckTimeService("timeAdvanceRequest", advance), peer.ErrSaveInProgress)
	})
}
