package peer_test

import (
	"context"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// A restore would keep the offer and not the tool, and no newcomer could read such a snapshot.
func TestAToolCannotOfferToBeTheProxy(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.join("a")
		tool := r.connect("tool")
		must(tool.CreateAndJoin(r.ctx, world, peer.Federate{Name: "tool", Type: bystander.ToolType}))

		answer := func(context.Context, peer.MicroserviceCall) ([][]byte, error) { return nil, nil }
		err := tool.OfferProxy(r.ctx, 1, answer)
		if err == nil || !strings.Contains(err.Error(), "cannot be the proxy") {
			t.Errorf("the offer gave %v", err)
		}
	})
}
