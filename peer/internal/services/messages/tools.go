package messages

import (
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// A tool such as the recorder must get whatever any federate can get. That takes two rules:
// a tool is sent best-effort messages reliably, and it keeps a deleted object until the deletion's time has passed.

// sendBestEffort writes a best-effort record. The tools among its receivers get a reliable copy instead.
func sendBestEffort[H hla.Member](p *Part, out *outgoing, index int, c *content[H]) {
	tools := out.to.Common(p.roster.Tools())
	if !tools.Empty() {
		reliable := outgoing{inOrder: out.inOrder, lane: link.Data, regions: out.regions, to: tools, size: out.size}
		write(p, &reliable, index, c, record.BestEffort)
		out.to = out.to.Minus(tools)
		out.unfiltered = out.unfiltered.Minus(tools)
	}
	write(p, out, index, c, record.BestEffort)
}

// keptObjects is the deleted objects that a tool still keeps.
type keptObjects struct {
	list []*objects.Object
	// swept is how many the last sweep left.
	swept int
	// deletedAt has the time of the latest deletion of each.
	deletedAt map[*objects.Object]lbts.Time
}

// keepDeleted is what a tool does in place of dropping an object that was deleted for time t. It hears
// of the deletion at once, but the object's other owners can still update it for earlier times.
func (p *Part) keepDeleted(o *objects.Object, t lbts.Time) {
	kept := &p.deleted
	if kept.deletedAt == nil {
		kept.deletedAt = map[*objects.Object]lbts.Time{}
	}
	_, listed := kept.deletedAt[o]
	if !listed {
		kept.list = append(kept.list, o)
	}
	kept.deletedAt[o] = t

	// Sweeping only when the list has doubled keeps the cost of each deletion constant.
	if len(kept.list) > 2*kept.swept+16 {
		p.sweepDeleted()
	}
}

// sweepDeleted drops the kept objects whose time every regulator has passed, and forgets those that were revived.
func (p *Part) sweepDeleted() {
	kept := &p.deleted
	galt, defined := p.timing.GALTBound()
	kept.list = slices.DeleteFunc(kept.list, func(o *objects.Object) bool {
		mayBeUpdated := defined && kept.deletedAt[o] >= galt.Time()
		if o.Deleted && mayBeUpdated {
			return false
		}
		delete(kept.deletedAt, o)
		if o.Deleted {
			p.dropInTurn(o)
		}
		return true
	})
	kept.swept = len(kept.list)
}

// dropInTurn drops an object after the messages that are queued, unless one of them deletes it anew.
func (p *Part) dropInTurn(o *objects.Object) {
	p.callbacks.NotifyLater(func() delivery.Notice {
		_, keptAgain := p.deleted.deletedAt[o]
		if !keptAgain && o.Deleted {
			p.objects.Drop(o)
		}
		return nil
	})
}
