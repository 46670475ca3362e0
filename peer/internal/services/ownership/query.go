package ownership

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Query asks who owns attributes. It goes through the ledger, so that the answer follows
// this federate's earlier requests and depends on no owner.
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
	attributes := wire.List[omt.AttributeHandle](r)

	o := p.objects.Find(handle)
	byOwner := map[hla.FederateHandle][]omt.AttributeHandle{}
	for _, a := range attributes {
		owner := ownerOf(o, a)
		byOwner[owner] = append(byOwner[owner], a)
	}
	for _, owner := range slices.Sorted(maps.Keys(byOwner)) {
		p.callbacks.Notify(tellOwner(handle, byOwner[owner], owner))
	}
	return r.Err()
}

func tellOwner(object hla.ObjectInstanceHandle, attributes []omt.AttributeHandle, owner hla.FederateHandle) delivery.Notice {
	return func(c *hla.Callbacks) {
		switch owner {
		case 0:
			if c.AttributeIsNotOwned != nil {
				c.AttributeIsNotOwned(object, attributes)
			}
		case objects.RTI:
			if c.AttributeIsOwnedByRTI != nil {
				c.AttributeIsOwnedByRTI(object, attributes)
			}
		default:
			if c.InformAttributeOwnership != nil {
				c.InformAttributeOwnership(object, attributes, owner)
			}
		}
	}
}

func belongsToRTI(o *objects.Object) bool { return o.Handle.Registrant() == objects.RTI }

// ownerOf returns the answer to a query. The RTI owns every attribute of its own objects, and nobody owns those of an object that has gone.
func ownerOf(o *objects.Object, a omt.AttributeHandle) hla.FederateHandle {
	gone := o == nil || o.Deleted && o.Known == 0
	if gone {
		return 0
	}
	if belongsToRTI(o) {
		return objects.RTI
	}
	return o.AgreedOwner(a)
}
