package peer

import (
	"context"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// Policy is how this federate treats a class or an attribute in real time.
type Policy = hla.Policy

// ErrInvalidPolicy means that a Policy cannot apply to what it names.
var ErrInvalidPolicy = hla.ErrInvalidPolicy

// SetPolicies replaces this federate's policies, until it resigns. If one is invalid, nothing changes.
func (p *Peer) SetPolicies(policies ...Policy) error {
	return p.core.Query("", func(x *core.Execution) error { return x.Policies.Set(policies) })
}

// WaitUntilReceived waits until every reliable message sent so far is at its receivers' peers,
// or they are found to be lost. Their callbacks need not have run.
func (p *Peer) WaitUntilReceived(ctx context.Context) error {
	return p.core.Await(ctx, "", func(x *core.Execution) (func() bool, error) {
		mark := x.Outbox.Mark()
		return func() bool { return x.Link.Acknowledged(mark) }, nil
	})
}

// ForceGrant has the pending time advance request granted without the federates that hold it
// up, and returns them. What they send for that time comes in a later advance, marked Late.
// It does nothing to a next message request, or to one that no federate holds up.
func (p *Peer) ForceGrant() ([]Wait, error) {
	return do(p, "", func(x *core.Execution) ([]Wait, error) { return x.Timing.ForceGrant(), nil })
}
