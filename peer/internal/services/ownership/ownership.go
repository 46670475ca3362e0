// Package ownership is ownership management. The ledger decides every transfer.
//
// An owner answers for itself whether an attribute is wanted, without asking the ledger. That is
// safe because an acquisition is withdrawn only by an entry of the owner's, which comes after
// whatever the owner did in the belief that it stood.
package ownership

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Part is the transfers of one execution.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	entries   *bus.Entries
	callbacks *bus.Callbacks
	queue     *delivery.Queue

	declarations *declaration.Part
	objects      *objects.Part

	claims map[key]claim

	// The rest is this federate's own.
	stances    map[key]stance
	lastTicket uint64
	// unposted has the letters that are being written, in order, and letters finds them.
	unposted []*letter
	letters  map[heading]*letter
	// sharing holds the objects that an entry under way describes, so that those after it need not.
	sharing map[hla.ObjectInstanceHandle]bool
}

// key is one attribute of one object.
type key struct {
	object    hla.ObjectInstanceHandle
	attribute omt.AttributeHandle
}

func sortedKeys[V any](m map[key]V) []key {
	return slices.SortedFunc(maps.Keys(m), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.attribute, b.attribute))
	})
}

// claim is what the ledger holds of an attribute besides its owner.
type claim struct {
	// offered says that its owner is divesting it, or has left it unowned, with tag.
	offered bool
	tag     []byte
	// bids are in order of arrival. An unowned attribute has none.
	bids []bid
}

// bid is one federate's pending acquisition.
type bid struct {
	federate hla.FederateHandle
	wish     wish
	// ticket tells the federate which of its requests an answer is for.
	ticket uint64
	tag    []byte
}

type wish byte

const (
	ifAvailable wish = iota + 1
	acquiring
	cancelling
)

// stance is what this federate has asked for and not yet been told the end of.
type stance struct {
	wish   wish
	ticket uint64
	// divesting says that it negotiates, and prompted that it was asked to confirm.
	divesting, prompted bool
	// denials and retractions count its entries under way that will end bids: all, or those made if available.
	denials, retractions int
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Entries   *bus.Entries
	Callbacks *bus.Callbacks
	Queue     *delivery.Queue
}

// New adds the part to an execution.
func New(deps Deps, d *declaration.Part, o *objects.Part) *Part {
	p := &Part{
		roster:       deps.Roster,
		fom:          deps.FOM,
		entries:      deps.Entries,
		callbacks:    deps.Callbacks,
		queue:        deps.Queue,
		declarations: d, objects: o, claims: map[key]claim{}, stances: map[key]stance{},
		letters: map[heading]*letter{}, sharing: map[hla.ObjectInstanceHandle]bool{},
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionOwnership,
		Snapshot: p.SaveShared, Restore: p.LoadShared, Stopped: p.stopped, Departed: p.departed,
	})
	for kind, apply := range map[bus.Entry]func(*request, omt.AttributeHandle){
		entryAcquire: p.onAcquire, entryAcquireIfAvailable: p.onAcquire, entryCancel: p.onCancel, entryAllowCancel: p.onAllowCancel,
		entryDivest: p.onDivest, entryHandOver: p.onDivest, entryNegotiate: p.onNegotiate, entryRetract: p.onRetract, entryDeny: p.onDeny,
	} {
		deps.Registry.OnEntry(kind, func(origin *bus.Federate, r *wire.Reader) error { return p.apply(kind, origin, r, apply) })
	}
	deps.Registry.OnEntry(entryQuery, p.onQuery)
	o.OnDiscovered(func(o *objects.Object) { p.offerAgain(o, d.Publication(o.Known).Attributes) })
	o.OnRemoved(p.removed)
	o.OnForgotten(p.forgotten)
	o.OnOrphaned(p.orphaned)
	return p
}

func (p *Part) stopped() {
	clear(p.stances)
	clear(p.sharing)
}

func (p *Part) isSelf(f hla.FederateHandle) bool {
	return p.roster.Self() != nil && p.roster.Self().Handle == f
}

func (p *Part) setClaim(k key, c claim) {
	if c.offered || len(c.bids) > 0 {
		p.claims[k] = c
	} else {
		delete(p.claims, k)
	}
}

func (p *Part) changeStance(k key, change func(*stance)) {
	s := p.stances[k]
	change(&s)
	if s != (stance{}) {
		p.stances[k] = s
	} else {
		delete(p.stances, k)
	}
}

func (p *Part) attributesOf(o *objects.Object) []*omt.Attribute {
	return p.fom.Model().ObjectClasses[o.Class-1].Attributes
}

// removed keeps the stances on a shared object until the ledger forgets it, since its deletion may be retracted.
func (p *Part) removed(o *objects.Object) {
	if !o.Shared {
		p.dropStances(o)
	}
}

func (p *Part) dropStances(o *objects.Object) {
	if len(p.stances) > 0 {
		for _, a := range p.attributesOf(o) {
			delete(p.stances, key{o.Handle, a.Handle})
		}
	}
}
