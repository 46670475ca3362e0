package core

import (
	"context"
	"errors"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/core/waiting"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// AwaitDiscovery waits until the peers that were running at the start have been found, or it is clear that they cannot be.
func (c *Core) AwaitDiscovery(ctx context.Context) error {
	c.loop.Lock()
	defer c.loop.Unlock()
	return c.memberships.AwaitDiscovery(ctx)
}

// Ask puts all of an observer's questions at once. It gives up on each that makes no progress for timeout.
func (c *Core) Ask(ctx context.Context, timeout time.Duration, inquiries []*observe.Inquiry) error {
	c.loop.Lock()
	defer c.loop.Unlock()
	c.asker.Begin(inquiries)
	defer c.asker.End(inquiries)

	tick := func() (allDone bool) { return c.asker.Tick(inquiries, timeout, c.loop.PumpedAt()) }
	for {
		err := c.loop.Await(ctx, c.host.Now()+observe.RetransmitAfter/2, tick)
		if !errors.Is(err, waiting.ErrDeadline) {
			return err
		}
	}
}

// TakeTraffic returns the batches that have come from the taps which this peer has leased.
func (c *Core) TakeTraffic() []observe.Batch {
	c.loop.Lock()
	defer c.loop.Unlock()
	return c.asker.TakeTraffic()
}

// JoinProbeGroup lets this peer hear the answers to observe.TopicShout, from now on.
func (c *Core) JoinProbeGroup() error {
	c.loop.Lock()
	defer c.loop.Unlock()
	return c.responder.JoinProbeGroup(host.Forever)
}

// subject is a Core as those that observe it see it. It implements observe.Subject.
type subject struct{ core *Core }

func (s subject) Report() observe.Report {
	report := observe.Report{Status: s.core.status()}
	for listing := range s.core.memberships.Held("") {
		held := observe.Held{Name: listing.Name, ID: listing.ID, TimeType: hla.TimeType(listing.Scale.String())}
		report.Held = append(report.Held, held)
	}
	if x := s.core.memberships.Seated(); x != nil {
		x.Operator.Describe(&report)
	}
	return report
}

func (s subject) Answer(q observe.Question) ([]byte, error) {
	x := s.core.memberships.ByID(q.Execution)
	if x == nil || !x.Ledger.Running() {
		return nil, hla.ErrFederateNotExecutionMember
	}
	return x.Operator.Answer(q)
}

func (s subject) Federate() (name string, execution uint64, isFederate bool) {
	x := s.core.memberships.Seated()
	if x == nil {
		return "", 0, false
	}
	return x.Roster.Self().Name, x.FOM.ExecutionID(), true
}
