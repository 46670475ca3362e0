package objects

import (
	"slices"
	"sort"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Object is an object instance. Its Descriptor and Shared are alike at every member, and the rest is this federate's own view.
// Other parts only read its fields.
type Object struct {
	// What a receiver touches for each message comes first, to share a cache line.

	// Known is the class that it was discovered or registered as, or 0.
	Known omt.ObjectClassHandle
	// Told says that the federate has had the discovery and not yet the removal.
	Told bool
	// Deleted says that its deletion has come, though the callback may wait.
	Deleted bool
	// lastStamp is just after the latest time that RaiseLastStamp was given.
	lastStamp lbts.Bound
	// scopes are sorted by attribute, and leave out those that are in scope everywhere. scopeRoom backs them while there is only one.
	scopes    []scope
	scopeRoom [1]scope

	// The Holdings of the Descriptor are the owners that this federate acts on. Entries must use Agreed instead.
	Descriptor
	// Shared says that the ledger keeps it.
	Shared bool

	// updated and reflected say that this federate has sent, and has had, an update of it.
	updated, reflected bool
	// removed says that this federate is done with it, and unlisted that it has left the table.
	removed, unlisted bool
	// hasOwnHoldings says that no other object uses its list of Holdings.
	hasOwnHoldings bool
	// stale says that it is in rescoping.stale, and batched that it is in batch.objects.
	// Either way, the scopes that the subscribers have may be wrong.
	stale, batched bool

	// Terms holds, for attributes that this federate owns, what differs from the FOM.
	// For other attributes it holds the regions that they are to have once acquired. It is sorted.
	Terms []Terms
	// withheld are the attributes that the ledger gives this federate, and that it does not use yet, or no longer.
	withheld Holdings
	// inScope are the attributes that the federate was last told are in scope. They are kept only while the advisory is on.
	inScope []omt.AttributeHandle
	// deleter is the federate whose deletion has come.
	deleter hla.FederateHandle
}

// NoteUpdate records that this federate has sent an update of the object.
func (o *Object) NoteUpdate() { o.updated = true }

// WasUpdated reports whether NoteUpdate was called.
func (o *Object) WasUpdated() bool { return o.updated }

// NoteReflection records that this federate has had an update of the object.
func (o *Object) NoteReflection() { o.reflected = true }

// WasReflected reports whether NoteReflection was called.
func (o *Object) WasReflected() bool { return o.reflected }

// RaiseLastStamp records that a message about the object is queued for a time.
func (o *Object) RaiseLastStamp(t lbts.Time) { o.lastStamp = max(o.lastStamp, lbts.After(t)) }

// LastStamp returns the bound just after the latest time that RaiseLastStamp was given.
func (o *Object) LastStamp() lbts.Bound { return o.lastStamp }

// Size returns about how much memory an object takes, with its places in the tables.
func (o *Object) Size() int {
	const fixed, holdingSize = 320, 8
	return fixed + 2*len(o.GivenName) + holdingSize*cap(o.Holdings)
}

// Terms is how this federate sends one attribute of one object.
type Terms struct {
	Attribute omt.AttributeHandle
	// Order and Transportation are 0 where the FOM's hold.
	Order          omt.Order
	Transportation omt.Transportation
	// regional says that all federates were told that the attribute has update regions.
	regional bool
	// Regions are sorted by handle.
	Regions []*regions.Region
	// told lists, if the attribute is regional, the subscribers that were told of an overlap.
	told []overlap
}

func (o *Object) searchTerms(a omt.AttributeHandle) (position int, found bool) {
	i := sort.Search(len(o.Terms), func(i int) bool { return o.Terms[i].Attribute >= a })
	return i, i < len(o.Terms) && o.Terms[i].Attribute == a
}

// FindTerms returns the terms of an attribute, or nil. The result lasts until the object's terms next change.
func (o *Object) FindTerms(a omt.AttributeHandle) *Terms {
	// Most objects have none. The search is a function of its own, so that the compiler inlines this check.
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

// ensureTerms is FindTerms, adding them if need be.
func (o *Object) ensureTerms(a omt.AttributeHandle) *Terms {
	i, found := o.searchTerms(a)
	if !found {
		o.Terms = slices.Insert(o.Terms, i, Terms{Attribute: a})
	}
	return &o.Terms[i]
}

// termsRoom keeps in one piece the terms of an object's first attribute that has regions, which saves a move two cache misses.
type termsRoom struct {
	terms   [1]Terms
	regions [1]*regions.Region
	told    [3]overlap
}

// ensureRegionalTerms is ensureTerms for an attribute that is about to get a region.
func (o *Object) ensureRegionalTerms(a omt.AttributeHandle) *Terms {
	if cap(o.Terms) == 0 {
		room := new(termsRoom)
		room.terms[0] = Terms{Attribute: a, Regions: room.regions[:0], told: room.told[:0]}
		o.Terms = room.terms[:]
	}
	return o.ensureTerms(a)
}

// SetOrder changes the order in which this federate sends an attribute. With 0, the FOM's holds.
func (o *Object) SetOrder(a omt.AttributeHandle, order omt.Order) { o.ensureTerms(a).Order = order }

// SetTransportation changes how this federate sends an attribute. With 0, the FOM's holds.
func (o *Object) SetTransportation(a omt.AttributeHandle, transportation omt.Transportation) {
	o.ensureTerms(a).Transportation = transportation
}

// RegionsOf returns the update regions of an attribute. It returns none for the default region.
func (o *Object) RegionsOf(a omt.AttributeHandle) []*regions.Region {
	t := o.FindTerms(a)
	if t == nil {
		return nil
	}
	return t.Regions
}
