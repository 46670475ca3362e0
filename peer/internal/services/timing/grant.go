package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// grant is the handler of the callback that ends an advance, or the enabling of regulation. At most one is queued.
type grant struct {
	part *Part
	// optimistic is the time that a flush would have been granted, had no regulator held it back.
	optimistic lbts.Time
	// withheld says that the grant is decided, but is not queued because a save must come first.
	withheld bool
	// call is fixed when its turn comes, for use outside the lock.
	call grantCall
}

type grantCall struct {
	granted, optimistic hla.Time
	flush, regulation   bool
}

// Prepare implements delivery.Handler. It moves the federate's time.
func (g *grant) Prepare(*delivery.Item) bool {
	p := g.part
	g.call = grantCall{
		granted:    p.fom.Time(p.clock.Grant),
		optimistic: p.fom.Time(g.optimistic),
		flush:      p.clock.Mode == lbts.Flush,
		regulation: p.regulation == decided,
	}

	p.clock.Granted()
	if p.regulation == decided {
		p.regulation = on
	} else {
		p.counters.Grants++
	}
	p.sent.commitUpTo(p.clock.SendBound().Time())
	if p.constraint == requested {
		p.scheduler.RequestReconcile()
	}
	return true
}

// Invoke implements delivery.Handler.
func (g *grant) Invoke(c *hla.Callbacks) {
	call := g.call
	switch {
	case call.regulation:
		if c.TimeRegulationEnabled != nil {
			c.TimeRegulationEnabled(call.granted)
		}
	case call.flush && c.FlushQueueGrant != nil:
		c.FlushQueueGrant(call.granted, call.optimistic)
	case c.TimeAdvanceGrant != nil:
		c.TimeAdvanceGrant(call.granted)
	}
}
