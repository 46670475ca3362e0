package bus

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Config is what a Bus is made of.
type Config struct {
	// Name, ID and Scale are those of the execution.
	Name  string
	ID    uint64
	Scale lbts.Scale

	Link    *link.Link
	Queue   *delivery.Queue
	Clock   Clock
	Workers Workers
}

// Bus is the pieces of one execution. Only the core holds it, and hands the pieces out.
type Bus struct {
	Roster     *Roster
	FOM        *FOM
	Outbox     *Outbox
	Entries    *Entries
	Callbacks  *Callbacks
	Scheduler  *Scheduler
	Registry   *Registry
	Dispatcher *Dispatcher
	Membership *Membership

	// Switches are this federate's settings. They start as those of the FOM each time that it joins.
	Switches omt.Switches
}

// New returns a Bus that has no parts yet, and the standard FOM. Entries.Attach gives it its ledger.
func New(config Config) *Bus {
	roster := &Roster{}
	registry := &Registry{entries: map[Entry]entryHandler{}}
	fom := &FOM{name: config.Name, id: config.ID, scale: config.Scale, model: omt.Standard()}
	outbox := newOutbox(config.Link, roster, registry)
	scheduler := &Scheduler{clock: config.Clock, workers: config.Workers, roster: roster, registry: registry}
	entries := &Entries{outbox: outbox, scheduler: scheduler}

	b := &Bus{
		Roster:     roster,
		FOM:        fom,
		Outbox:     outbox,
		Entries:    entries,
		Callbacks:  &Callbacks{roster: roster, queue: config.Queue},
		Scheduler:  scheduler,
		Registry:   registry,
		Dispatcher: &Dispatcher{roster: roster, registry: registry, scheduler: scheduler, entries: entries},
	}
	b.Membership = &Membership{
		roster:    roster,
		registry:  registry,
		fom:       fom,
		outbox:    outbox,
		entries:   entries,
		scheduler: scheduler,
		queue:     config.Queue,
		switches:  &b.Switches,
	}
	return b
}
