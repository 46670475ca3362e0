package policies

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// An owner takes every federate that it sent a last value to hold it. But a value is filtered again when its callback's
// turn comes, and a receiver that is not subscribed at that moment drops it. The owner may never notice that absence,
// since it may get the leaving and the return together. So the receiver reports the drop, and the owner sends the value
// again if, or once, the receiver wants it.

// HasLastValues reports whether any value of an update is to be kept as a last value.
func (p *Part) HasLastValues(o *objects.Object, values []attributeValue) bool {
	return slices.ContainsFunc(values, func(v attributeValue) bool { return p.attributePolicy(o, v.Handle).LastValues })
}

// ValueDropped tells an owner that this federate has dropped what may be a last value.
//
// It does so only once for each state of the federate's subscriptions. A record is often shared by receivers that want
// different attributes, and each would else answer every update. Once is enough, since the owner gets the report behind
// the change of subscriptions, and from then on judges as the receiver does.
func (p *Part) ValueDropped(owner hla.FederateHandle, o *objects.Object, a omt.AttributeHandle) {
	f := p.roster.ByHandle(owner)
	if f == nil || f == p.roster.Self() || o.Deleted {
		return
	}
	version := p.declarations.Version(declaration.AttributeTopic(o.Known, a))
	report := dropReport{owner: owner, version: version}
	if version == 0 || p.reported.Get(o.Handle, a) == report {
		return
	}

	p.reported.Set(o.Handle, a, report)
	p.outbox.Send(members.Of(f.Slot), bus.RecordDropped, func(w *wire.Buffer) {
		w.Uint(uint64(o.Handle))
		w.Uint(uint64(a))
	})
}

func (p *Part) onDropped(from *bus.Federate, r *wire.Reader) {
	object := hla.ObjectInstanceHandle(r.Uint())
	a := omt.AttributeHandle(r.Uint())
	o := p.objects.Find(object)
	sent := p.sent[o]
	if sent == nil {
		return
	}
	i, found := sent.findLast(a)
	if !found || !sent.last[i].holders.Has(from.Slot) {
		return
	}

	sent.last[i].holders = sent.last[i].holders.Without(from.Slot)
	p.owe(o, sent, members.Of(from.Slot))
	p.scheduler.RequestReconcile()
}

// dropReport is whom a drop was last reported to, and at which version of the subscriptions.
type dropReport struct {
	owner   hla.FederateHandle
	version uint64
}
