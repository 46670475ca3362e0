package core

import (
	"context"
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

func (p *Parts) addManagement(b *bus.Bus, config *Config, queue *delivery.Queue) {
	p.Management = mom.New(mom.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Scheduler: b.Scheduler, Queue: queue, Switches: &b.Switches, Logger: config.Log,
		Bus: b,
	}, mom.Sources{
		Declarations: p.Declarations, Objects: p.Objects, Points: p.Points, Timing: p.Timing, Exchange: p.Exchange, Advisories: p.Advisories,
	}, func() { config.Host.Go(config.Manage) })
}

// AwaitJoin returns once no join or resignation is under way. The others can give a federate orders before its join has returned.
func (c *Core) AwaitJoin() {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.await(context.Background(), host.Forever, func() bool { return !c.changing }) // if the peer has closed, the next call says so
}

// Dismiss is Resign at another federate's order. FederateResigned tells of it.
func (c *Core) Dismiss(action hla.ResignAction, reason string) error {
	if err := c.Resign(context.Background(), action, false); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || c.joined != nil {
		return nil
	}
	c.lost = fmt.Errorf("%w: %s", hla.ErrFederateNotExecutionMember, reason)
	c.queue.Notify(delivery.Notice(func(callbacks *hla.Callbacks) {
		if callbacks.FederateResigned != nil {
			callbacks.FederateResigned(reason)
		}
	}))
	c.wakeWaiters()
	return nil
}

// Supply notes further arguments of the service that is running, if it is to be reported.
func (x *Execution) Supply(arguments ...any) {
	if x.Switches.ServiceReporting {
		x.Supplied = append(x.Supplied, mom.Describe(arguments)...)
	}
}
