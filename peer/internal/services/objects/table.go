package objects

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Part is the objects of one execution.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	queue     *delivery.Queue
	switches  *omt.Switches
	counters  *hla.Counters

	declarations *declaration.Part
	regions      *regions.Part

	byHandle index
	byName   map[string]*Object
	// shared holds the objects that are Shared.
	shared  map[*Object]bool
	byClass []shelf
	latest  *Object
	// reserved follows the ledger. The names of shared objects stay, with no holder, when the holder leaves.
	reserved map[string]hla.FederateHandle

	scratch, lastHoldings Holdings
	// unsentScopes holds the objects whose scopes have changed for a congested subscriber.
	unsentScopes *bus.Latest[*Object]
	listeners    listeners
	remover      Remover
	acquirer     Acquirer
	state
}

// state is what lasts for one join.
type state struct {
	tallies map[hla.FederateHandle]*tally
	// overtaken holds shared objects that were forgotten before their registration came.
	overtaken    map[hla.ObjectInstanceHandle]bool
	introduced   map[hla.ObjectInstanceHandle]members.Set
	usable       map[string]bool // the names whose reservation the federate has been told of
	associations map[hla.RegionHandle]*association
	updateIndex  ddm.Index[*association]
	rescoping    rescoping
	scopeAdviser delivery.Adviser[*Object, bool]
	notification notification
	backlog      backlog
	gathering    gathering
	// withoutRegions caches what inDefaultRegion has found.
	withoutRegions map[declaration.Topic][]*Object
}

// tally is how much of a federate's registering and deleting has come.
type tally struct {
	serial  uint32
	changes uint64
}

// shelf is the objects of one class, in order of arrival. Those that left are swept out in bulk.
type shelf struct {
	objects []*Object
	unfiled int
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
	Counters  *hla.Counters
}

// New adds the part to an execution.
func New(deps Deps, d *declaration.Part, r *regions.Part) *Part {
	p := &Part{
		roster:       deps.Roster,
		fom:          deps.FOM,
		outbox:       deps.Outbox,
		entries:      deps.Entries,
		scheduler:    deps.Scheduler,
		callbacks:    deps.Callbacks,
		queue:        deps.Queue,
		switches:     deps.Switches,
		counters:     deps.Counters,
		declarations: d, regions: r,
		byHandle: index{}, byName: map[string]*Object{}, shared: map[*Object]bool{}, reserved: map[string]hla.FederateHandle{},
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionObjects,
		Snapshot: p.snapshot, Restore: p.restore, Started: p.started, Stopped: p.stopped, Greet: p.greet,
		Report: p.report, Merge: fullestReport, Departed: p.departed, Reconcile: p.rescopeStale, Tick: p.tick,
	})
	deps.Registry.OnRecord(bus.RecordRegistration, p.onRegistration)
	deps.Registry.OnRecord(bus.RecordTally, func(from *bus.Federate, r *wire.Reader) { *p.tally(from.Handle) = tally{uint32(r.Uint()), r.Uint()} })
	deps.Registry.OnRecord(bus.RecordScope, p.onScope)
	deps.Registry.OnRecord(bus.RecordRevival, p.onRevival)
	deps.Registry.OnRecord(bus.RecordIntroduction, p.onIntroduction)
	deps.Registry.OnEntry(bus.EntryReserveNames, p.onReserve)
	deps.Registry.OnEntry(bus.EntryReleaseNames, p.onRelease)
	deps.Registry.OnEntry(bus.EntryForgetObjects, p.onForget)
	d.OnInterestChanged(p.interestChanged)
	p.unsentScopes = bus.NewLatest(p.outbox, p.sendScopes)
	d.OnAreaChanged(p.areaChanged)
	return p
}

func (p *Part) started() {
	p.state = state{
		tallies: map[hla.FederateHandle]*tally{}, overtaken: map[hla.ObjectInstanceHandle]bool{},
		usable: map[string]bool{}, associations: map[hla.RegionHandle]*association{},
		introduced: map[hla.ObjectInstanceHandle]members.Set{},
		backlog:    backlog{revisited: map[omt.ObjectClassHandle]uint64{}},
	}
	p.scopeAdviser.Tell = tellScope
}

// stopped keeps only what the ledger knows.
func (p *Part) stopped() {
	all := p.byClass
	p.byHandle, p.byName, p.byClass, p.latest, p.state = index{}, map[string]*Object{}, nil, nil, state{}
	for _, s := range all {
		for _, o := range s.objects {
			if o.Shared {
				*o = Object{Descriptor: o.agreedDescriptor(), Shared: true}
				p.file(o)
			}
		}
	}
}

func (p *Part) tally(f hla.FederateHandle) *tally {
	if p.tallies[f] == nil {
		p.tallies[f] = &tally{}
	}
	return p.tallies[f]
}

func (p *Part) file(o *Object) {
	p.byHandle.put(o)
	if o.GivenName != "" {
		p.byName[o.GivenName] = o
	}
	for int(o.Class) >= len(p.byClass) {
		p.byClass = append(p.byClass, shelf{})
	}
	p.byClass[o.Class].objects = append(p.byClass[o.Class].objects, o)
}

func (p *Part) unfile(o *Object) {
	if o.unfiled {
		return
	}
	o.unfiled = true
	p.latest = nil
	p.byHandle.remove(o.Handle)
	if p.byName[o.GivenName] == o {
		delete(p.byName, o.GivenName)
	}
	// A new slice, since Each may be going through the old one.
	s := &p.byClass[o.Class]
	s.unfiled++
	if s.unfiled > len(s.objects)/2 {
		*s = shelf{objects: slices.DeleteFunc(slices.Clone(s.objects), func(o *Object) bool { return o.unfiled })}
	}
}

// Find returns an object that exists or whose removal is pending, or nil.
func (p *Part) Find(h hla.ObjectInstanceHandle) *Object {
	if o := p.latest; o != nil && o.Handle == h {
		return o
	}
	p.latest = p.byHandle.get(h)
	return p.latest
}

// IsPast reports whether an object has been removed here. It is false of one whose registration has yet to come.
func (p *Part) IsPast(h hla.ObjectInstanceHandle) bool {
	if o := p.Find(h); o != nil {
		return o.removed
	}
	return p.roster.ByHandle(h.Registrant()) == nil || uint32(h) <= p.tally(h.Registrant()).serial
}

// Known returns an object that the federate knows, or ObjectInstanceNotKnown.
func (p *Part) Known(h hla.ObjectInstanceHandle) (*Object, error) {
	if o := p.Find(h); o != nil && o.Told {
		return o, nil
	}
	return nil, fmt.Errorf("%w: handle %d", hla.ErrObjectInstanceNotKnown, h)
}

// KnownByName is Known by name.
func (p *Part) KnownByName(name string) (*Object, error) {
	o := p.byName[name]
	var registrant, serial uint32
	if _, err := fmt.Sscanf(name, automaticName, &registrant, &serial); o == nil && err == nil {
		o = p.Find(hla.ObjectInstanceHandle(registrant)<<32 | hla.ObjectInstanceHandle(serial))
	}
	if o == nil || !o.Told || o.Name() != name {
		return nil, fmt.Errorf("%w: %q", hla.ErrObjectInstanceNotKnown, name)
	}
	return o, nil
}

// KnownAttributes checks that the federate knows an object and that its known class has the
// attributes. It returns the object, and them as a new sorted set.
func (p *Part) KnownAttributes(h hla.ObjectInstanceHandle, attributes []omt.AttributeHandle) (*Object, []omt.AttributeHandle, error) {
	o, err := p.Known(h)
	if err != nil {
		return nil, nil, err
	}
	_, set, err := p.fom.Attributes(o.Known, attributes)
	return o, set, err
}

// CheckOwned returns AttributeNotOwned unless this federate owns all the attributes.
func (p *Part) CheckOwned(o *Object, attributes ...omt.AttributeHandle) error {
	for _, a := range attributes {
		if o.Holdings.Owner(a) != p.roster.Self().Handle {
			return fmt.Errorf("%w: %s of %q", hla.ErrAttributeNotOwned, p.fom.Model().Attributes[a-1].Name, o.Name())
		}
	}
	return nil
}

// Each shows the objects of a class and its subclasses, in a fixed order. Visit may change the table.
func (p *Part) Each(class omt.ObjectClassHandle, visit func(*Object)) {
	if int(class) < len(p.byClass) {
		for _, o := range p.byClass[class].objects {
			if !o.unfiled {
				visit(o)
			}
		}
	}
	for _, child := range p.fom.Model().ObjectClasses[class-1].Children {
		p.Each(child.Handle, visit)
	}
}

// List returns up to most of the objects that federates registered, and how many there are.
func (p *Part) List(most int) (list []*Object, total int) {
	for class, s := range p.byClass {
		if len(s.objects) == 0 || class != int(Root) && p.fom.Model().ObjectClasses[class-1].Management {
			continue
		}
		total += len(s.objects) - s.unfiled
		for _, o := range s.objects {
			if len(list) == most {
				break
			}
			if !o.unfiled && !o.removed {
				list = append(list, o)
			}
		}
	}
	return list, total
}

// Root is the class of which every object is one.
const Root omt.ObjectClassHandle = 1

// Drop ends this federate's dealings with a deleted object.
func (p *Part) Drop(o *Object) {
	if o.removed {
		return
	}
	for _, hear := range p.listeners.removed {
		hear(o)
	}
	p.dropAllTerms(o)
	delete(p.introduced, o.Handle)
	o.Known = 0
	o.Told = false
	o.Deleted = true
	o.removed = true
	o.inScope = nil
	// A shared object keeps its scopes, since its other owners may speak before a revival has come.
	if !o.Shared {
		o.scopes = nil
		p.unfile(o)
	}
}
