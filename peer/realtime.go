package peer

import (
	"context"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// Policy is how this federate treats a class or an attribute in real time. Peer.SetPolicies takes it.
//
// For its fields, see [hla.Policy]:
//
//	go doc peer/hla.Policy
type Policy = hla.Policy

// ErrInvalidPolicy means that a Policy cannot apply to what it names.
var ErrInvalidPolicy = hla.ErrInvalidPolicy

func setPolicies(x *core.Execution, policies []Policy) error { return x.Policies.Set(policies) }

func (p *Peer) waitUntilReceived(ctx context.Context) error {
	return p.core.Await(ctx, nil, func(x *core.Execution) (func() bool, error) {
		mark := x.Outbox.Mark()
		return func() bool { return x.Link.Acknowledged(mark) }, nil
	})
}

func forceGrant(x *core.Execution) ([]Wait, error) { return x.Timing.ForceGrant(), nil }
