// Package advisory tells a federate what the others want of it, and keeps its choices of transportation.
package advisory

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/exchange"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

const (
	recordQuestion bus.Record = bus.FirstAdvisory + iota
	recordAnswer
	recordInquiry
	recordOverlaps
	recordOverlap
	recordKnownClass
)

const entryAutoProvide bus.Entry = bus.FirstAdvisory

// Part is the advisories of one execution.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	queue     *delivery.Queue
	switches  *omt.Switches

	declarations *declaration.Part
	objects      *objects.Part
	exchange     *exchange.Part

	// autoProvide follows the ledger. The model's switch holds until adjusted is set.
	autoProvide, adjusted bool
	shape                 ddm.Region
	// answered holds the latest inquiry that the federate at each slot has answered.
	lastInquiry uint64
	answered    [members.Max]uint64
	state
}

// state is what lasts for one join.
type state struct {
	// These three hold what the federate was last advised to start.
	registering map[omt.ObjectClassHandle]bool
	interacting map[omt.InteractionClassHandle]bool
	updating    map[hla.ObjectInstanceHandle][]demand // sorted
	advisers    advisers
	classes     classDemand
	// The advice on the stale objects is to be worked out again.
	stale     []*objects.Object
	staleness map[*objects.Object]staleness

	// knownAs holds what the others have said they know each object as, if advisories use that.
	knownAs map[hla.ObjectInstanceHandle]map[hla.FederateHandle]omt.ObjectClassHandle

	defaults  map[classAttribute]Default
	changing  map[subject]bool
	questions map[*bus.Federate][]question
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
func New(deps Deps, d *declaration.Part, o *objects.Part, x *exchange.Part) *Part {
	p := &Part{
		roster:       deps.Roster,
		fom:          deps.FOM,
		outbox:       deps.Outbox,
		entries:      deps.Entries,
		scheduler:    deps.Scheduler,
		callbacks:    deps.Callbacks,
		queue:        deps.Queue,
		switches:     deps.Switches,
		declarations: d, objects: o, exchange: x,
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionAdvisories,
		Snapshot: p.SaveShared, Restore: p.LoadShared, Started: p.started, Greet: p.greet, Departed: p.departed, Reconcile: p.settle,
	})
	deps.Registry.OnRecord(recordQuestion, p.onQuestion)
	deps.Registry.OnRecord(recordAnswer, p.onAnswer)
	deps.Registry.OnRecord(recordInquiry, p.onInquiry)
	deps.Registry.OnRecord(recordOverlaps, p.onOverlaps)
	deps.Registry.OnRecord(recordOverlap, p.onOverlap)
	deps.Registry.OnRecord(recordKnownClass, p.onKnownClass)
	deps.Registry.OnEntry(entryAutoProvide, func(_ *bus.Federate, r *wire.Reader) error {
		p.autoProvide = r.Bool()
		p.adjusted = true
		return nil
	})
	d.OnTopicsChanged(p.interestChanged)
	d.OnTopicsChanged(p.adviseOfScope)
	d.OnPublicationChanged(p.publicationChanged)
	o.OnRegistered(p.registered)
	o.OnOwnerChanged(p.ownerChanged)
	o.OnRescoped(p.markStale)
	o.OnDiscovered(p.discovered)
	o.OnRemoved(func(o *objects.Object) {
		delete(p.updating, o.Handle)
		delete(p.knownAs, o.Handle)
	})
	return p
}

func (p *Part) started() {
	p.state = state{
		registering: map[omt.ObjectClassHandle]bool{}, interacting: map[omt.InteractionClassHandle]bool{},
		updating: map[hla.ObjectInstanceHandle][]demand{}, staleness: map[*objects.Object]staleness{}, classes: classDemand{allStale: true},
		defaults: map[classAttribute]Default{}, changing: map[subject]bool{}, questions: map[*bus.Federate][]question{},
		knownAs: map[hla.ObjectInstanceHandle]map[hla.FederateHandle]omt.ObjectClassHandle{},
	}
	p.advisers = p.newAdvisers()
}

func (p *Part) departed(d bus.Departure) {
	if p.roster.Self() != nil {
		p.Reconsider()
		p.abandonQuestions(d.Federate)
	}
}

func (p *Part) registered(o *objects.Object) {
	if len(p.defaults) > 0 {
		for _, h := range o.Holdings {
			p.applyDefault(o, h.Attribute)
		}
	}
	p.markStale(o)
	p.tellKnownClass(o, p.roster.Others())
}

func (p *Part) ownerChanged(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle) {
	switch self := p.roster.Self(); {
	case self == nil:
	case o.Holdings.Owner(a) == self.Handle:
		p.applyDefault(o, a)
		p.markSomeStale(o, a)
	case former == self.Handle:
		p.setDemand(o, a, 0)
	}
}

// AutoProvide reports whether a discovery asks the object's owners for its values.
func (p *Part) AutoProvide() bool {
	if p.adjusted {
		return p.autoProvide
	}
	return p.fom.Model().Switches.AutoProvide
}

// SetAutoProvide changes AutoProvide for the whole federation.
func (p *Part) SetAutoProvide(on bool) {
	p.entries.Propose(entryAutoProvide, func(w *wire.Buffer) { w.Bool(on) })
}

func (p *Part) discovered(o *objects.Object) {
	p.tellKnownClass(o, p.roster.Others())
	if p.AutoProvide() {
		_ = p.exchange.RequestObject(o, p.objects.InScope(o), nil) // only a tag can be refused
	}
}
