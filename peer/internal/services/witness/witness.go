// Package witness tells a tool what no callback of the standard tells a subscriber: who joins and leaves, who owns what,
// which regions attributes are sent in, who asks for values, and every synchronization point.
//
// Most of that follows from the ledger, and costs the other federates nothing. Update regions and requests for the values of
// one object do not, so a tool that wants them becomes a follower of every federate. places.go has that side.
package witness

import (
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Listener is a tool's further callbacks, which run in order among its others. Any of them may be nil.
type Listener struct {
	// Joined also tells of the federates that are there when the tool begins to listen, or joins anew in a restore.
	Joined func(federate hla.FederateHandle, name, federateType string)
	Left   func(federate hla.FederateHandle, lost bool)
	// Discovered comes right after DiscoverObjectInstance.
	Discovered  func(Discovery)
	Transferred func(Transfer)
	// Placed is called only at a follower.
	Placed func(Place)
	// Requested comes before any ProvideAttributeValueUpdate of that request. The object is 0 if it is for a whole class.
	Requested func(by hla.FederateHandle, object hla.ObjectInstanceHandle, class omt.ObjectClassHandle)
	// PointRegistered is given no set for a point that is for all federates.
	PointRegistered   func(by hla.FederateHandle, label string, tag []byte, set []hla.FederateHandle)
	PointSynchronized func(label string)
}

// Discovery is an object with its owners.
type Discovery struct {
	Object   hla.ObjectInstanceHandle
	Class    omt.ObjectClassHandle
	Name     string
	Holdings objects.Holdings
	// Regional says that the registrant sends some attributes in regions, so that a follower is about to hear of a Place.
	Regional bool
}

// Transfer says that attributes have a new owner, which is 0 for none.
type Transfer struct {
	Object     hla.ObjectInstanceHandle
	Attributes []omt.AttributeHandle
	Owner      hla.FederateHandle
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
	Callbacks *bus.Callbacks
	Objects   *objects.Part
	Flow      *flow.Part
}

// Part is both sides: what this federate tells its followers and, if it is a tool, what it listens for.
type Part struct {
	Deps

	// listener outlasts a restore, in which the tool joins anew. So does follows.
	listener Listener
	follows  bool
	// transfer is the latest that was queued, to which the entry at transferAt may add attributes.
	transfer   *Transfer
	transferAt uint64

	followers members.Set
	briefings []*briefing
	unsent    paged.Table[hla.ObjectInstanceHandle, change]
	moves     moves
	shape     ddm.Region
}

// New adds the part to an execution.
func New(deps Deps) *Part {
	p := &Part{Deps: deps}
	deps.Registry.Add(bus.Hooks{Started: p.tellOfRoster, Joined: p.joined, Departed: p.departed, Tick: p.tick, Stopped: p.stopped})
	deps.Registry.OnRecord(bus.RecordFollow, p.onFollow)
	deps.Registry.OnRecord(bus.RecordPlaces, p.onPlaces)
	return p
}

// Listen sets the callbacks of a tool. A federate of another type must not call it, since a save could not keep them.
func (p *Part) Listen(listener Listener) {
	p.listener = listener
	p.tellOfRoster()
}

// tell queues a call of the listener.
func (p *Part) tell(call func()) { p.Callbacks.Notify(func(*hla.Callbacks) { call() }) }

func (p *Part) tellOfRoster() {
	for _, f := range p.Roster.Federates() {
		p.tellOfFederate(f)
	}
}

func (p *Part) tellOfFederate(f *bus.Federate) {
	joined := p.listener.Joined
	if joined == nil || f == p.Roster.Self() {
		return
	}
	handle := f.Handle // A restore may change it before the callback runs.
	p.tell(func() { joined(handle, f.Name, f.Type) })
}

func (p *Part) joined(f *bus.Federate) {
	p.followers = p.followers.Without(f.Slot)
	p.tellOfFederate(f)
	switch {
	case !p.follows || p.Roster.Self() == nil:
	case f == p.Roster.Self():
		p.Follow()
	default:
		p.sendFollow(members.Of(f.Slot))
	}
}

func (p *Part) departed(d bus.Departure) {
	p.followers = p.followers.Without(d.Slot)
	left := p.listener.Left
	if left != nil {
		handle := d.Handle
		p.tell(func() { left(handle, d.Lost) })
	}
}

func (p *Part) stopped() {
	p.followers = members.Set{}
	p.briefings = nil
	p.unsent.Clear()
	p.moves = moves{}
	p.transfer = nil
}

// ObjectDiscovered implements objects.DiscoveryListener.
func (p *Part) ObjectDiscovered(o *objects.Object) {
	discovered := p.listener.Discovered
	if discovered == nil {
		return
	}
	d := Discovery{Object: o.Handle, Class: o.Known, Name: o.Name(), Holdings: o.Agreed()}
	d.Regional = slices.ContainsFunc(d.Holdings, func(h objects.Holding) bool {
		return h.Owner == o.Handle.Registrant() && o.IsRegional(h.Attribute)
	})
	p.tell(func() { discovered(d) })
}

// OwnerChanged implements objects.OwnerListener. What one entry does to one object becomes one callback for each new owner.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, _ hla.FederateHandle) {
	transferred := p.listener.Transferred
	if transferred == nil || o.Known == 0 {
		return
	}
	owner := o.Holdings.Owner(a)
	last := p.transfer
	if last != nil && p.transferAt == p.Entries.Position() && last.Object == o.Handle && last.Owner == owner {
		last.Attributes = append(last.Attributes, a)
		return
	}

	transfer := &Transfer{Object: o.Handle, Attributes: []omt.AttributeHandle{a}, Owner: owner}
	p.transfer = transfer
	p.transferAt = p.Entries.Position()
	p.tell(func() { transferred(*transfer) })
}

// ValuesRequested implements messages.Witness.
func (p *Part) ValuesRequested(by hla.FederateHandle, object hla.ObjectInstanceHandle, class omt.ObjectClassHandle) {
	requested := p.listener.Requested
	if requested != nil {
		p.tell(func() { requested(by, object, class) })
	}
}

// PointRegistered implements federation.PointListener.
func (p *Part) PointRegistered(by hla.FederateHandle, label string, tag []byte, set []hla.FederateHandle) {
	registered := p.listener.PointRegistered
	if registered != nil {
		kept := slices.Clone(set)
		p.tell(func() { registered(by, label, tag, kept) })
	}
}

// PointSynchronized implements federation.PointListener.
func (p *Part) PointSynchronized(label string) {
	synchronized := p.listener.PointSynchronized
	if synchronized != nil {
		p.tell(func() { synchronized(label) })
	}
}
