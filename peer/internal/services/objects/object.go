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
type Object struct {
	// What a receiver touches for each message comes first, to share a cache line.

	// Known is the class that it was discovered or registered as, or 0.
	Known omt.ObjectClassHandle
	// Told says that the federate has had the discovery and not yet the removal.
	Told bool
	// Deleted says that its deletion has come, though the callback may wait.
	Deleted bool
	// LastStamp is just after the latest timestamped message that was queued about it, when last looked for.
	LastStamp lbts.Bound
	// scopes are sorted by attribute, and leave out those that are in scope everywhere. scopeRoom backs them while there is only one.
	scopes    []scope
	scopeRoom [1]scope

	// The Holdings of the Descriptor are the owners that this federate acts on. Entries must use Agreed instead.
	Descriptor
	// Shared says that the ledger keeps it.
	Shared bool

	// Updated and Reflected say that this federate has sent, and has had, an update of it.
	Updated, Reflected bool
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

// FindTerms returns the terms of an attribute, or nil. The result lasts until EnsureTerms.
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

// EnsureTerms is FindTerms, adding them if need be.
func (o *Object) EnsureTerms(a omt.AttributeHandle) *Terms {
	i, found := o.searchTerms(a)
	if !found {
		o.Terms = slices.Insert(o.Terms, i, Terms{Attribute: a})
	}
	return &o.Terms[i]
}

// RegionsOf returns the update regions of an attribute. It returns none for the default region.
func (o *Object) RegionsOf(a omt.AttributeHandle) []*regions.Region {
	t := o.FindTerms(a)
	if t == nil {
		return nil
	}
	return t.Regions
}
