package peer_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestAJoinerThatWantsAnotherTimeTypeIsRefused(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		join := func(a *actor, timeType peer.TimeType) error {
			_, err := a.CreateAndJoin(r.ctx, peer.Federation{Name: "typed", TimeType: timeType}, peer.Federate{Name: a.name})
			return err
		}
		first := r.connect("first")
		second := r.connect("second")
		third := r.connect("third")

		r.ok(join(first, peer.Integer64Time))
		err := join(second, peer.Float64Time)
		if !errors.Is(err, peer.ErrCouldNotCreateLogicalTimeFactory) ||
			!strings.Contains(err.Error(), "exists with HLAinteger64Time") {
			t.Errorf("the join gave %v", err)
		}
		r.ok(join(second, peer.Integer64Time))
		r.ok(join(third, ""))
	})
}
