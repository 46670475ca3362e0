package ownership

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Query asks who owns attributes. It goes through the ledger so that the answer follows
// this federate's earlier requests, and it depends on no owner.
func (p *Part) Query(s Subject) error {
	p.entries.Propose(entryQuery, func(w *wire.Buffer) {
		w.Uint(uint64(s.object.Handle))
		wire.PutList(w, s.attributes)
	})
	return nil
}

func (p *Part) onQuery(origin *bus.Federate, r *wire.Reader) error {
	if origin != p.roster.Self() {
		return nil
	}
	handle := hla.ObjectInstanceHandle(r.Uint())
	byOwner := map[hla.FederateHandle][]omt.AttributeHandle{}
	for _, a := range wire.List[omt.AttributeHandle](r) {
		owner := ownerOf(p.objects.Find(handle), a)
		byOwner[owner] = append(byOwner[owner], a)
	}
	for _, owner := range slices.Sorted(maps.Keys(byOwner)) {
		attributes := byOwner[owner]
		p.callbacks.Notify(func(c *hla.Callbacks) {
			switch {
			case owner == 0 && c.AttributeIsNotOwned != nil:
				c.AttributeIsNotOwned(handle, attributes)
			case owner == objects.RTI && c.AttributeIsOwnedByRTI != nil:
				c.AttributeIsOwnedByRTI(handle, attributes)
			case owner != 0 && owner != objects.RTI && c.InformAttributeOwnership != nil:
				c.InformAttributeOwnership(handle, attributes, owner)
			}
		})
	}
	return r.Err()
}

func belongsToRTI(o *objects.Object) bool { return o.Handle.Registrant() == objects.RTI }

// ownerOf counts all of the RTI's own objects as the RTI's, and none of one that has gone as anybody's.
func ownerOf(o *objects.Object, a omt.AttributeHandle) hla.FederateHandle {
	switch {
	case o == nil || o.Deleted && o.Known == 0:
		return 0
	case belongsToRTI(o):
		return objects.RTI
	}
	return o.AgreedOwner(a)
}
