package peer_test

import (
	"errors"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet"
)

var errNoFiles = errors.New("too many open files")

// unmarkingHost cannot hold a name until it has failed to so many times.
type unmarkingHost struct {
	host.Host
	failures int
}

func (h *unmarkingHost) HoldName(name string) error {
	if h.failures > 0 {
		h.failures--
		return errNoFiles
	}
	return h.Host.HoldName(name)
}

func TestAPeerJoinsOnlyWithTheMarkOfTheName(t *testing.T) {
	simulate(t, 1, testnet.Faults{}, func(r *rig) {
		r.join("first")
		h := &unmarkingHost{Host: r.Sim.NewHost(), failures: 1000}
		joiner := r.connectOn(h, "joiner")
		_, err := joiner.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})
		r.fails(err, peer.ErrConnectionFailed)
		r.fails(err, errNoFiles)

		h.failures = 2
		r.ok(errOf(joiner.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
		if h.failures > 0 {
			t.Error("the peer joined without holding the name")
		}
	})
}
