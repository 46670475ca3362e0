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
	bus          *bus.Bus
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

// New adds the part to b.
func New(b *bus.Bus, d *declaration.Part, o *objects.Part, x *exchange.Part) *Part {
	p := &Part{bus: b, declarations: d, objects: o, exchange: x}
	b.Add(bus.Part{
		Section:  bus.SectionAdvisories,
		Snapshot: p.SaveShared, Restore: p.LoadShared, Started: p.started, Greet: p.greet, Departed: p.departed, Settle: p.settle,
	})
	b.OnRecord(recordQuestion, p.onQuestion)
	b.OnRecord(recordAnswer, p.onAnswer)
	b.OnRecord(recordInquiry, p.onInquiry)
	b.OnRecord(recordOverlaps, p.onOverlaps)
	b.OnRecord(recordOverlap, p.onOverlap)
	b.OnRecord(recordKnownClass, p.onKnownClass)
	b.OnEntry(entryAutoProvide, func(_ *bus.Federate, r *wire.Reader) error {
		p.autoProvide = r.Bool()
		p.adjusted = true
		return nil
	})
	d.TopicsChanged = append(d.TopicsChanged, p.interestChanged, p.adviseOfScope)
	d.PublicationChanged = append(d.PublicationChanged, p.publicationChanged)
	o.Registered = append(o.Registered, p.registered)
	o.OwnerChanged = append(o.OwnerChanged, p.ownerChanged)
	o.Rescoped = append(o.Rescoped, p.markStale)
	o.Discovered = append(o.Discovered, p.discovered)
	o.Removed = append(o.Removed, func(o *objects.Object) {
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
	if p.bus.Self != nil {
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
	p.tellKnownClass(o, p.bus.Others)
}

func (p *Part) ownerChanged(o *objects.Object, a omt.AttributeHandle, former hla.FederateHandle) {
	switch self := p.bus.Self; {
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
	return p.bus.Model.Switches.AutoProvide
}

// SetAutoProvide changes AutoProvide for the whole federation.
func (p *Part) SetAutoProvide(on bool) {
	p.bus.Propose(entryAutoProvide, func(w *wire.Buffer) { w.Bool(on) })
}

func (p *Part) discovered(o *objects.Object) {
	p.tellKnownClass(o, p.bus.Others)
	if p.AutoProvide() {
		_ = p.exchange.RequestObject(o, p.objects.InScope(o), nil) // only a tag can be refused
	}
}
