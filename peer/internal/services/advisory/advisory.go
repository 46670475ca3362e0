package advisory

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// The numbers of the records and of the entry are part of the wire format.
const (
	recordQuestion bus.Record = bus.FirstAdvisory + iota
	recordAnswer
	recordInquiry
	recordInquiryAnswer
	recordRelayedScopes
	recordKnownClass
)

const entryAutoProvide bus.Entry = bus.FirstAdvisory

// Requester asks the owners of an object's attributes to provide their values.
type Requester interface {
	RequestObject(o *objects.Object, attributes []omt.AttributeHandle, tag []byte) error
}

// Part is the advisories of one execution.
type Part struct {
	roster       *bus.Roster
	fom          *bus.FOM
	outbox       *bus.Outbox
	entries      *bus.Entries
	scheduler    *bus.Scheduler
	callbacks    *bus.Callbacks
	queue        *delivery.Queue
	switches     *omt.Switches
	declarations *declaration.Part
	objects      *objects.Part
	requester    Requester

	// autoProvide follows the ledger. The model's switch holds until an entry sets autoProvideAdjusted.
	autoProvide, autoProvideAdjusted bool
	// lastInquiry numbers this member's inquiries. answered holds, by slot, the latest that each federate has answered.
	lastInquiry uint64
	answered    [members.Max]uint64
	state
}

// state is what lasts for one join.
type state struct {
	// These three hold the advice that stands. updating has the rate at which each attribute is wanted, unless that is 0.
	registering map[omt.ObjectClassHandle]bool
	interacting map[omt.InteractionClassHandle]bool
	updating    paged.Pairs[hla.ObjectInstanceHandle, omt.AttributeHandle, float64]
	advisers    advisers

	classes classDemand
	// stale lists the objects whose advice is to be worked out again, and staleness says for which attributes.
	stale     []*objects.Object
	staleness map[*objects.Object]staleness
	// owned and shape are memory for working out the advice on one object.
	owned []omt.AttributeHandle
	shape ddm.Region

	// knownAs holds the class that each other federate has said it knows an object as, if advisories use that.
	knownAs paged.Pairs[hla.ObjectInstanceHandle, hla.FederateHandle, omt.ObjectClassHandle]

	defaults map[classAttribute]Default
	// changing holds the subjects whose change of transportation is yet to be confirmed.
	changing map[subject]bool
	// questions holds those that each federate has yet to answer, oldest first.
	questions map[*bus.Federate][]question
}

// advisers queue the callbacks of each kind of advice.
type advisers struct {
	registration delivery.Adviser[omt.ObjectClassHandle, bool]
	interactions delivery.Adviser[omt.InteractionClassHandle, bool]
	updates      delivery.Adviser[*objects.Object, float64]
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
	Callbacks *bus.Callbacks
	Queue     *delivery.Queue
	Switches  *omt.Switches
}

// New adds the part to an execution.
func New(deps Deps, d *declaration.Part, o *objects.Part, requester Requester) *Part {
	p := &Part{
		roster:       deps.Roster,
		fom:          deps.FOM,
		outbox:       deps.Outbox,
		entries:      deps.Entries,
		scheduler:    deps.Scheduler,
		callbacks:    deps.Callbacks,
		queue:        deps.Queue,
		switches:     deps.Switches,
		declarations: d,
		objects:      o,
		requester:    requester,
	}
	deps.Registry.Add(bus.Hooks{
		Section:   bus.SectionAdvisories,
		Snapshot:  p.SaveShared,
		Restore:   p.LoadShared,
		Started:   p.started,
		Departed:  p.departed,
		Reconcile: p.reconcile,
	})
	deps.Registry.OnRecord(recordQuestion, p.onQuestion)
	deps.Registry.OnRecord(recordAnswer, p.onAnswer)
	deps.Registry.OnRecord(recordInquiry, p.onInquiry)
	deps.Registry.OnRecord(recordInquiryAnswer, p.onInquiryAnswer)
	deps.Registry.OnRecord(recordRelayedScopes, p.onRelayedScopes)
	deps.Registry.OnRecord(recordKnownClass, p.onKnownClass)
	deps.Registry.OnEntry(entryAutoProvide, p.onAutoProvide)
	return p
}

func (p *Part) started() {
	p.state = state{
		registering: map[omt.ObjectClassHandle]bool{},
		interacting: map[omt.InteractionClassHandle]bool{},
		classes:     classDemand{allStale: true},
		staleness:   map[*objects.Object]staleness{},
		defaults:    map[classAttribute]Default{},
		changing:    map[subject]bool{},
		questions:   map[*bus.Federate][]question{},
	}
	p.advisers.registration.Tell = tellRegistration
	p.advisers.interactions.Tell = tellInteractions
	p.advisers.updates.Tell = p.tellUpdates
	p.advisers.updates.Prompt = true
}

// Reconsider has all advice worked out again. Call it when a switch has changed.
func (p *Part) Reconsider() {
	p.classes.allStale = true
	p.scheduler.RequestReconcile()
	if p.switches.AttributeRelevanceAdvisory {
		p.objects.Revisit(objects.Root, p.markStale)
	}
}

func (p *Part) reconcile() {
	p.adviseClasses()
	p.adviseObjects()
}

// AutoProvide reports whether a discovery asks the object's owners for its values.
func (p *Part) AutoProvide() bool {
	if p.autoProvideAdjusted {
		return p.autoProvide
	}
	return p.fom.Model().Switches.AutoProvide
}

// SetAutoProvide changes AutoProvide for the whole federation.
func (p *Part) SetAutoProvide(on bool) {
	p.entries.Propose(entryAutoProvide, func(w *wire.Buffer) { w.Bool(on) })
}

func (p *Part) onAutoProvide(_ *bus.Federate, r *wire.Reader) error {
	p.autoProvide = r.Bool()
	p.autoProvideAdjusted = true
	return nil
}
