// Package mom is the management object model. No peer is central: each speaks for its own federate,
// and tells its own federate of the federation, whose state every member has from the ledger.
package mom

import (
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/exchange"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/saves"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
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
	Exchange     *exchange.Part
	Advisories   *advisory.Part
	Saves        func() saves.Progress
}

// Part is the MOM of one execution.
type Part struct {
	bus *bus.Bus
	in  Sources
	// start runs a task that takes orders until Next returns nil.
	start     func()
	observing bool
	// The latest save follows the ledger. Its time is an HLAlogicalTime.
	lastSaveName string
	lastSaveTime []byte
	// document is the XML of documented.
	documented *omt.Model
	document   []byte
	state
}

// state is what lasts for one join.
type state struct {
	// filed says that this federate has made the RTI's objects, and watched that somebody subscribes to one that it speaks for.
	filed, watched       bool
	federate, federation subject
	// newcomers have subscribed, and are to be sent every value.
	newcomers members.Set
	// pending says that there are newcomers or requests.
	pending bool

	period, reportAt  time.Duration
	sampledAt         time.Duration
	granted, advanced time.Duration

	registered, discovered uint64
	invocations            uint64

	orderQueue
}

// New adds the part to b.
func New(b *bus.Bus, in Sources, start func()) *Part {
	p := &Part{bus: b, in: in, start: start}
	p.NoteSave(saves.Save{})
	b.Add(bus.Part{
		Section:  bus.SectionManagement,
		Snapshot: p.snapshot, Restore: p.restore, Started: p.started, Greet: p.file, Departed: p.departed, Settle: p.settle, Tick: p.tick,
	})
	b.OnRecord(recordOrder, p.onOrder)
	in.Declarations.InterestChanged = append(in.Declarations.InterestChanged, p.interestChanged)
	in.Objects.Registered = append(in.Objects.Registered, func(*objects.Object) { p.registered++ })
	in.Objects.Discovered = append(in.Objects.Discovered, func(*objects.Object) { p.discovered++ })
	in.Timing.OnLoss(p.reportLoss)
	in.Exchange.Managed = p.forward
	in.Exchange.Requested = p.requested
	in.Exchange.AnswersBlocked = p.answersBlocked
	return p
}

func (p *Part) started() {
	p.state = state{
		federate:   subject{handle: objects.Describing(p.bus.Self.Handle), class: federateClass, values: federateValues},
		federation: subject{handle: objects.Describing(0), class: federationClass, values: federationValues},
	}
	p.in.Exchange.Traffic = exchange.Traffic{}
}

func (p *Part) departed(d bus.Departure) {
	if p.bus.Self != nil {
		p.newcomers = p.newcomers.Without(d.Slot)
		p.in.Objects.RemoveRTIObject(objects.Describing(d.Handle))
	}
}

func (p *Part) settle() {
	if on := p.bus.Switches.ServiceReporting || p.bus.Switches.ExceptionReporting; on != p.observing {
		p.observing = on
		p.bus.Observe = nil
		if on {
			p.bus.Observe = p.observe
		}
	}
	if p.pending {
		p.publish(false)
	}
}

// audience returns who subscribes to a topic, this federate included.
func (p *Part) audience(topic declaration.Topic) members.Set {
	a := p.in.Declarations.Audience(topic)
	for _, t := range a.Lineage {
		if p.in.Declarations.Interest(p.bus.Self.Slot, t) != nil {
			return a.Everywhere().With(p.bus.Self.Slot)
		}
	}
	return a.Everywhere()
}
