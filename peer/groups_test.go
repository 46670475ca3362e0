package peer_test

import (
	"net/netip"
	"testing"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet"
)

// groupCountingHost counts the multicast groups that its peer joins.
type groupCountingHost struct {
	host.Host
	joined int
}

func (h *groupCountingHost) Join(group netip.Addr) error {
	h.joined++
	return h.Host.Join(group)
}

func TestTheGroupsOfCellsAreJoinedOnlyOnceRegionsAreUsed(t *testing.T) {
	simulate(t, 1, testnet.Faults{}, func(r *rig) {
		const cells = ddm.Groups
		h := &groupCountingHost{Host: r.Sim.NewHost()}
		plain := r.connectOn(h, "plain")
		r.ok(plain.createAndJoin(r.ctx))
		plain.declare()
		regional := r.join("regional")
		r.quiesce(plain, regional)
		if h.joined >= cells {
			t.Fatalf("with no region anywhere, %d groups were joined", h.joined)
		}

		regional.subscribeIn(regional.newStrip(0, 10))
		r.quiesce(plain, regional)
		if h.joined < cells {
			t.Fatalf("beside a subscriber in a region, one with no region joined only %d groups", h.joined)
		}
	})
}
