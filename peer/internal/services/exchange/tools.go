package exchange

import (
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// A tool such as the recorder must get whatever any federate can get. This file has the two rules that takes.

// forTools is what those rules keep.
type forTools struct {
	// copies is room for the parcels that sendToTools sends.
	copies []parcel
	// deleted holds the objects that keepDeleted keeps, and swept how many its last sweep left.
	deleted []*objects.Object
	swept   int
	// deletedAt has the time of the latest deletion of each.
	deletedAt map[*objects.Object]lbts.Time
}

// sendToTools takes the tools off the best-effort parcels of a send, and sends them those reliably.
func sendToTools[H hla.Member](p *Part, kind bus.Record, h *header, tag []byte, values []hla.Value[H]) {
	lossy := func(c parcel) bool { return c.lane == link.BestEffort && c.to.Meets(p.roster.Tools()) }
	if !slices.ContainsFunc(p.parcels, lossy) {
		return
	}
	// The copies keep the places of the parcels, since parcelOf refers to those.
	parcels := p.parcels
	copies := append(p.tools.copies[:0], make([]parcel, len(parcels))...)
	for i := range parcels {
		c := &parcels[i]
		if !lossy(*c) {
			continue
		}
		tools := c.to.Common(p.roster.Tools())
		copies[i] = parcel{inOrder: c.inOrder, lane: link.Data, regions: c.regions, to: tools, size: c.size}
		c.to = c.to.Minus(tools)
		c.everywhere = c.everywhere.Minus(tools)
	}
	p.parcels = copies
	h.flags |= flagBestEffort
	send(p, kind, h, tag, values)
	h.flags &^= flagBestEffort
	p.parcels = parcels
	p.tools.copies = copies
}

// keepDeleted is what a tool does in place of dropping an object that was deleted for time t. It hears
// of the deletion at once, but the object's other owners can still update it for earlier times.
func (p *Part) keepDeleted(o *objects.Object, t lbts.Time) {
	k := &p.tools
	if k.deletedAt == nil {
		k.deletedAt = map[*objects.Object]lbts.Time{}
	}
	if _, kept := k.deletedAt[o]; !kept {
		k.deleted = append(k.deleted, o)
	}
	k.deletedAt[o] = t
	if len(k.deleted) > 2*k.swept+16 {
		p.sweepDeleted()
	}
}

// sweepDeleted drops the kept objects whose time every regulator has passed.
func (p *Part) sweepDeleted() {
	k := &p.tools
	galt, defined := p.timing.Board.GALT(p.roster.Self().Slot)
	k.deleted = slices.DeleteFunc(k.deleted, func(o *objects.Object) bool {
		t := k.deletedAt[o]
		if o.Deleted && defined && t >= galt.Time() {
			return false
		}
		delete(k.deletedAt, o)
		if o.Deleted {
			p.dropInTurn(o)
		}
		return true
	})
	k.swept = len(k.deleted)
}

// dropInTurn drops an object after the messages that are queued, unless one of them deletes it anew.
func (p *Part) dropInTurn(o *objects.Object) {
	p.callbacks.NotifyLater(func() delivery.Notice {
		_, kept := p.tools.deletedAt[o]
		if !kept && o.Deleted {
			p.objects.Drop(o)
		}
		return nil
	})
}
