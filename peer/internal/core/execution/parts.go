package execution

import (
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/calls"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/exchange"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/operator"
	"github.com/meshrti/meshrti/peer/internal/services/ownership"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
	"github.com/meshrti/meshrti/peer/internal/services/saves"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

// Parts are the service groups of one execution.
type Parts struct {
	Federation   *federation.Part
	Regions      *regions.Part
	Declarations *declaration.Part
	Objects      *objects.Part
	Points       *federation.Points
	Timing       *timing.Part
	Flow         *flow.Part
	Exchange     *exchange.Part
	Ownership    *ownership.Part
	Advisories   *advisory.Part
	Calls        *calls.Part
	Management   *mom.Part
	Saves        *saves.Part
	Namesakes    *federation.Namesakes
	Operator     *operator.Part
}

// assemble makes the parts. Their order is that of their hooks.
func assemble(b *bus.Bus, config *Shared, members operator.Members) (p Parts) {
	queue := config.Queue
	counters := config.Counters

	p.Federation = federation.New(federation.Deps{
		Registry: b.Registry, Roster: b.Roster, Membership: b.Membership, FOM: b.FOM,
		Outbox: b.Outbox, Entries: b.Entries, Scheduler: b.Scheduler, Switches: &b.Switches,
		Logger: config.Log, Build: config.Build,
	})
	p.Regions = regions.New(regions.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM,
	})
	p.Declarations = declaration.New(declaration.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Entries: b.Entries, Scheduler: b.Scheduler,
	}, p.Regions)
	p.Objects = objects.New(objects.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Entries: b.Entries, Scheduler: b.Scheduler, Callbacks: b.Callbacks, Queue: queue,
		Switches: &b.Switches, Counters: counters,
	}, p.Declarations, p.Regions)
	p.Points = federation.NewPoints(federation.PointsDeps{
		Registry: b.Registry, Roster: b.Roster, Entries: b.Entries, Callbacks: b.Callbacks,
		Queue: queue,
	})
	p.Timing = timing.New(timing.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Entries: b.Entries, Scheduler: b.Scheduler, Callbacks: b.Callbacks, Queue: queue,
		Counters: counters, Logger: config.Log,
	})
	p.Flow = flow.New(flow.Deps{
		Registry: b.Registry, Roster: b.Roster, Outbox: b.Outbox, Entries: b.Entries,
		Scheduler: b.Scheduler, Queue: queue,
	})
	p.Exchange = exchange.New(exchange.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Entries: b.Entries, Scheduler: b.Scheduler, Callbacks: b.Callbacks, Queue: queue,
		Switches: &b.Switches, Counters: counters,
	}, p.Declarations, p.Regions, p.Objects, p.Timing, p.Flow)
	p.Exchange.EnablePolicies()
	p.Ownership = ownership.New(ownership.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Entries: b.Entries,
		Callbacks: b.Callbacks, Queue: queue,
	}, p.Declarations, p.Objects)
	p.Advisories = advisory.New(advisory.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Entries: b.Entries, Scheduler: b.Scheduler, Callbacks: b.Callbacks, Queue: queue,
		Switches: &b.Switches,
	}, p.Declarations, p.Objects, p.Exchange)
	p.Calls = calls.New(calls.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Entries: b.Entries, Scheduler: b.Scheduler, Callbacks: b.Callbacks, Logger: config.Log,
	}, p.Objects, p.Timing, p.Exchange)
	p.addManagement(b, config)
	p.addSaves(b, config)
	p.Namesakes = federation.NewNamesakes(b.Registry, b.Callbacks, p.Federation)
	p.addObservation(b, config, members)
	p.connect()
	return p
}

func (p *Parts) addManagement(b *bus.Bus, config *Shared) {
	deps := mom.Deps{
		Registry: b.Registry, Roster: b.Roster, FOM: b.FOM, Outbox: b.Outbox,
		Scheduler: b.Scheduler, Queue: config.Queue, Switches: &b.Switches, Logger: config.Log,
		Bus: b,
	}
	sources := mom.Sources{
		Declarations: p.Declarations, Objects: p.Objects, Points: p.Points,
		Timing: p.Timing, Exchange: p.Exchange, Advisories: p.Advisories,
	}
	p.Management = mom.New(deps, sources, func() { config.Host.Go(config.Manage) })
}

func (p *Parts) addObservation(b *bus.Bus, config *Shared, members operator.Members) {
	p.Operator = operator.New(b.Registry, operator.Deps{
		Roster: b.Roster, FOM: b.FOM, Entries: b.Entries, Members: members,
		Regions: p.Regions, Declarations: p.Declarations, Objects: p.Objects,
		Points: p.Points, Timing: p.Timing, Calls: p.Calls,
	})

	// The last copies must leave while they can still be put down to this federate.
	p.Exchange.Tap = config.Responder.Tap()
	b.Registry.Add(bus.Hooks{Stopped: config.Responder.SendCopies})
}

// connect closes the cycles. A part otherwise calls only parts that were made before it, and the listeners that
// later ones have registered. Each line here lets one call later parts, through an interface that it declares.
func (p *Parts) connect() {
	p.Federation.Connect(p.Saves, p.Ownership, p.Objects)
	p.Regions.SetListeners(p.Declarations, p.Objects)
	p.Declarations.SetListeners(declaration.Listeners{
		Interests:    []declaration.InterestListener{p.Objects, p.Exchange, p.Management, p.Advisories},
		Areas:        p.Objects,
		Publications: p.Advisories,
	})
	p.Objects.SetListeners(objects.Listeners{
		Registration: []objects.RegistrationListener{p.Advisories, p.Management},
		Discovery:    []objects.DiscoveryListener{p.Exchange, p.Ownership, p.Advisories, p.Management},
		Removal:      []objects.RemovalListener{p.Exchange, p.Ownership, p.Advisories, p.Calls},
		Overlaps:     []objects.OverlapListener{p.Exchange, p.Advisories},
		Owners:       []objects.OwnerListener{p.Exchange, p.Advisories, p.Calls},
		Ledger:       []objects.LedgerListener{p.Ownership, p.Calls},
		Scopes:       p.Exchange,
		Remover:      p.Exchange,
		Acquirer:     p.Ownership,
	})
	p.Flow.Connect(p.Timing, p.Saves)
	p.Exchange.Connect(p.Saves)
	p.Calls.Rounds = p.Saves
	p.Management.Connect(p.Saves)
}
