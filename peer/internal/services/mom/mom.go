package mom

import (
	"log/slog"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
	"github.com/meshrti/meshrti/peer/internal/services/messages"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/saves"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
	"github.com/meshrti/meshrti/peer/internal/services/traffic"
)

const recordOrder bus.Record = bus.FirstMOM

// Merging never changes a handle, so those of the built-in model hold in every execution.
var (
	federateClass   = builtIn(omt.Standard().ObjectClass("HLAmanager.HLAfederate"))
	federationClass = builtIn(omt.Standard().ObjectClass("HLAmanager.HLAfederation"))

	federateDimension = builtIn(omt.Standard().Dimension("HLAfederate")).Handle
	groupDimension    = builtIn(omt.Standard().Dimension("HLAserviceGroup")).Handle

	aboutFederate     = interaction("HLAmanager.HLAfederate")
	aboutFederation   = interaction("HLAmanager.HLAfederation")
	federateParameter = builtIn(aboutFederate.Parameter("HLAfederate")).Handle

	invocationReport = interaction("HLAreportServiceInvocation")
	exceptionReport  = interaction("HLAreportException")
)

// builtIn returns the result of a look-up in the built-in model, which cannot fail.
func builtIn[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func interaction(name string) *omt.InteractionClass {
	return builtIn(omt.Standard().InteractionClass(name))
}

// Sources are the parts that the MOM describes.
type Sources struct {
	Declarations *declaration.Part
	Objects      *objects.Part
	Points       *federation.Points
	Timing       *timing.Part
	Messages     *messages.Part
	Traffic      *traffic.Counts
	Advisories   *advisory.Part
}

// Saves is the part that knows how far saves and restores have come.
type Saves interface {
	Progress() saves.Progress
}

// Connect gives the MOM the part for saves, which is made after it.
func (p *Part) Connect(s Saves) { p.saves = s }

// Part is the MOM of one execution.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	scheduler *bus.Scheduler
	queue     *delivery.Queue
	switches  *omt.Switches
	logger    *slog.Logger

	in    Sources
	saves Saves
	// start runs a task that takes orders until Next returns nil.
	start func()
	// reporting says that a reporting switch is on. It follows the switches only once a call has ended,
	// so the call that turns the first one on is not reported.
	reporting bool
	// callbackReports are callbacks that report themselves. They are made when they are first needed.
	callbackReports *hla.Callbacks
	// lastSaveName and lastSaveTime follow the ledger. The time is an HLAlogicalTime.
	lastSaveName string
	lastSaveTime []byte
	// cachedXML is the encoded XML of cachedModel, which is costly to make.
	cachedModel *omt.Model
	cachedXML   []byte

	state
}

// state is what lasts for one join.
type state struct {
	// hasObjects says that this federate has subscribed to the RTI's objects, and so has made them.
	hasObjects bool
	// watched says that somebody subscribes to an object that this peer speaks for.
	watched bool
	// federate and federation are those objects.
	federate, federation subject
	// newcomers are the subscribers that are to be sent every value.
	newcomers members.Set
	// pending says that there are newcomers, or requests for values.
	pending bool

	// period is how often the periodic values are sent, and reportAt is when they are next due.
	period, reportAt time.Duration
	sampledAt        time.Duration
	// granted and advanced are how long the federate has been in those states since they were last reported.
	granted, advanced time.Duration

	// registered and discovered count objects, and invocations the service reports.
	registered, discovered, invocations uint64

	orderQueue
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Scheduler *bus.Scheduler
	Queue     *delivery.Queue
	Switches  *omt.Switches
	Logger    *slog.Logger
}

// New adds the part to an execution. It calls start to have a task take orders.
func New(deps Deps, in Sources, start func()) *Part {
	p := &Part{
		roster:    deps.Roster,
		fom:       deps.FOM,
		outbox:    deps.Outbox,
		scheduler: deps.Scheduler,
		queue:     deps.Queue,
		switches:  deps.Switches,
		logger:    deps.Logger,
		in:        in,
		start:     start,
	}
	p.NoteSave(saves.Save{})
	deps.Registry.Add(bus.Hooks{
		Section:   bus.SectionManagement,
		Snapshot:  p.snapshot,
		Restore:   p.restore,
		Started:   p.started,
		Greet:     p.addFederateObject,
		Departed:  p.departed,
		Reconcile: p.reconcile,
		Tick:      p.tick,
	})
	deps.Registry.OnRecord(recordOrder, p.onOrder)
	return p
}

func (p *Part) started() {
	p.state = state{
		federate:   subject{handle: objects.Describing(p.roster.Self().Handle), class: federateClass, values: federateValues},
		federation: subject{handle: objects.Describing(0), class: federationClass, values: federationValues},
	}
	p.in.Traffic.Reset()
}

func (p *Part) departed(d bus.Departure) {
	if p.roster.Self() != nil {
		p.newcomers = p.newcomers.Without(d.Slot)
		p.in.Objects.RemoveRTIObject(objects.Describing(d.Handle))
	}
}

func (p *Part) reconcile() {
	p.reporting = p.switches.ServiceReporting || p.switches.ExceptionReporting
	if p.pending {
		p.publish(changedValues)
	}
}

// audience returns who subscribes to a topic, this federate included.
func (p *Part) audience(topic declaration.Topic) members.Set {
	self := p.roster.Self().Slot
	others := p.in.Declarations.Audience(topic)
	for _, inherited := range others.Lineage {
		if p.in.Declarations.Interest(self, inherited) != nil {
			return others.Everywhere().With(self)
		}
	}
	return others.Everywhere()
}

func (p *Part) onlySelf() members.Set { return members.Of(p.roster.Self().Slot) }

func (p *Part) everyone() members.Set { return p.roster.Others().With(p.roster.Self().Slot) }
