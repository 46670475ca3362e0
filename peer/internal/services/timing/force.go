package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
)

// ForceGrant grants the pending time advance request without the regulators that hold it, and returns them.
// A next message request is left alone: the others count on when it may wake.
func (p *Part) ForceGrant() (late []hla.Wait) {
	c := p.Clock
	if !p.Advancing() || !c.Advancing() || c.Mode.WakesEarly() || p.grant.pause.Frozen || p.stopsFor(c.Requested) {
		return nil
	}
	s := hla.Status{Federates: make([]hla.FederateStatus, len(p.roster.Federates()))}
	p.status(&s)
	if len(s.Waits) == 0 {
		return nil
	}
	c.NoteReleased(p.queue.Release(lbts.After(c.Requested), true))
	c.Decided = true
	c.Grant = c.Requested
	p.scheduler.RequestReconcile()
	p.queue.Notify(p.grant)
	return s.Waits
}
