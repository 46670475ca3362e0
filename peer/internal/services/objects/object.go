// Package objects keeps an execution's object instances: who owns what, and which this federate knows.
//
// An object starts private: its registrant announces it to every federate on the data lane,
// and the ledger never hears of it. It becomes shared, and part of the ledger's state, when its
// ownership is first in question or it outlives its registrant.
package objects

import (
	"slices"
	"sort"
	"strconv"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// RTI stands for the RTI as the owner of an attribute.
const RTI = ^hla.FederateHandle(0)

// Holding is one attribute and its owner.
type Holding struct {
	Attribute omt.AttributeHandle
	Owner     hla.FederateHandle
}

// Holdings lists an object's owned attributes, sorted. Objects may share one, so only setHolding changes it.
type Holdings []Holding

func (h Holdings) search(a omt.AttributeHandle) (int, bool) {
	low := 0
	high := len(h)
	for low < high {
		if middle := (low + high) / 2; h[middle].Attribute < a {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(h) && h[low].Attribute == a
}

// Owner returns who owns an attribute, or 0.
func (h Holdings) Owner(a omt.AttributeHandle) hla.FederateHandle {
	if i, owned := h.search(a); owned {
		return h[i].Owner
	}
	return 0
}

// set gives an attribute a new owner, or 0. It changes h, which no other object may have.
func (h Holdings) set(a omt.AttributeHandle, owner hla.FederateHandle) Holdings {
	i, owned := h.search(a)
	switch {
	case owned && owner == 0:
		return sorted.DeleteAt(h, i)
	case owned:
		h[i].Owner = owner
	case owner != 0:
		return slices.Insert(h, i, Holding{a, owner})
	}
	return h
}

// Of returns the attributes that one federate owns.
func (h Holdings) Of(owner hla.FederateHandle) (attributes []omt.AttributeHandle) {
	for _, holding := range h {
		if holding.Owner == owner {
			attributes = append(attributes, holding.Attribute)
		}
	}
	return attributes
}

// Includes reports whether a federate owns any attribute.
func (h Holdings) Includes(owner hla.FederateHandle) bool {
	return slices.ContainsFunc(h, func(holding Holding) bool { return holding.Owner == owner })
}

// Descriptor is what all federates know of an object.
type Descriptor struct {
	Handle hla.ObjectInstanceHandle
	Class  omt.ObjectClassHandle
	// GivenName is empty if the RTI named the object.
	GivenName string
	Holdings  Holdings
}

const (
	automaticPrefix = "HLAobject"
	automaticName   = automaticPrefix + "%d_%d"
)

// Name returns the object's name.
func (d *Descriptor) Name() string {
	if d.GivenName != "" {
		return d.GivenName
	}
	name := strconv.AppendUint(append(make([]byte, 0, 32), automaticPrefix...), uint64(d.Handle.Registrant()), 10)
	return string(strconv.AppendUint(append(name, '_'), uint64(uint32(d.Handle)), 10))
}

// Encode writes d.
func (d *Descriptor) Encode(w *wire.Buffer) {
	w.Uint(uint64(d.Handle))
	w.Uint(uint64(d.Class))
	w.Text(d.GivenName)
	w.Len(len(d.Holdings))
	for _, h := range d.Holdings {
		w.Uint(uint64(h.Attribute))
		w.Uint(uint64(h.Owner))
	}
}

// DecodeDescriptor reads what Descriptor.Encode wrote.
func (p *Part) DecodeDescriptor(r *wire.Reader) Descriptor {
	d := Descriptor{Handle: hla.ObjectInstanceHandle(r.Uint()), Class: omt.ObjectClassHandle(r.Uint()), GivenName: r.Text()}
	class, err := p.fom.ObjectClass(d.Class)
	p.scratch = p.scratch[:0]
	for range r.Count() {
		h := Holding{omt.AttributeHandle(r.Uint()), hla.FederateHandle(r.Uint())}
		p.scratch = append(p.scratch, h)
		if err == nil {
			_, err = p.fom.Attribute(class, h.Attribute)
		}
	}
	d.Holdings = p.intern(p.scratch)
	if err != nil {
		r.Fail()
	}
	return d
}

// intern returns a lasting copy of h, the same as last time if it is equal.
func (p *Part) intern(h Holdings) Holdings {
	if !slices.Equal(h, p.lastHoldings) {
		p.lastHoldings = slices.Clone(h)
	}
	return p.lastHoldings
}

// Object is an object instance.
type Object struct {
	// What a receiver touches for each message comes first, to share a cache line. It is this federate's own view.

	// Known is the class that it was discovered or registered as, or 0.
	Known omt.ObjectClassHandle
	// Told says that the federate has had the discovery and not yet the removal.
	Told bool
	// Deleted says that its deletion has come, though the callback may wait.
	Deleted bool
	// LastStamp is just after the latest timestamped message that was queued about it, when last looked for.
	LastStamp lbts.Bound
	scopes    []scope
	scopeRoom [1]scope

	// Its Holdings are the owners that this federate acts on. Entries must go by Agreed.
	Descriptor
	// Shared says that the ledger keeps it.
	Shared bool

	// The rest is this federate's own view too.

	// Updated and Reflected say that this federate has sent, and has had, an update of it.
	Updated, Reflected bool
	// Terms holds, for attributes that this federate owns, what differs from the FOM.
	// For other attributes it holds the regions that they are to have once acquired. It is sorted.
	Terms []Terms

	withheld Holdings
	deleter  hla.FederateHandle
	inScope  []omt.AttributeHandle // as the federate was last told; kept only while it wants telling
	// removed says that this federate is done with it. It stays in the table while it is Shared.
	removed bool
	unfiled bool
	// ownHoldings says that no other object has its Holdings.
	ownHoldings bool
	stale       bool // its scopes at the subscribers may be wrong
	gathered    bool // the same, until its changes have gathered
}

// Terms is how this federate sends one attribute of one object.
type Terms struct {
	Attribute omt.AttributeHandle
	// Order and Transportation are 0 where the FOM's hold.
	Order          omt.Order
	Transportation omt.Transportation
	// Regions are sorted by handle.
	Regions []*regions.Region

	// told lists the subscribers that were told of an overlap, if regional says that all were told of Regions.
	told     []overlap
	regional bool
}

func (o *Object) searchTerms(a omt.AttributeHandle) (int, bool) {
	i := sort.Search(len(o.Terms), func(i int) bool { return o.Terms[i].Attribute >= a })
	return i, i < len(o.Terms) && o.Terms[i].Attribute == a
}

// FindTerms returns the terms of an attribute, or nil. The result lasts until EnsureTerms.
func (o *Object) FindTerms(a omt.AttributeHandle) *Terms {
	// Most objects have none, and with the search apart this check is inlined.
	if len(o.Terms) == 0 {
		return nil
	}
	return o.findTerms(a)
}

func (o *Object) findTerms(a omt.AttributeHandle) *Terms {
	i, found := o.searchTerms(a)
	if !found {
		return nil
	}
	return &o.Terms[i]
}

// EnsureTerms is FindTerms, adding them if need be.
func (o *Object) EnsureTerms(a omt.AttributeHandle) *Terms {
	i, found := o.searchTerms(a)
	if !found {
		o.Terms = slices.Insert(o.Terms, i, Terms{Attribute: a})
	}
	return &o.Terms[i]
}
