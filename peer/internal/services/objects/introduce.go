package objects

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Introduce passes another's object on to subscribers, once each. What this federate then
// sends about it is understood even if it overtakes the registration, which is on another chain.
func (p *Part) Introduce(o *Object, to members.Set) {
	registrant := p.roster.ByHandle(o.Handle.Registrant())
	if registrant == nil || registrant == p.roster.Self() {
		return
	}
	done := p.introduced[o.Handle]
	to = to.Minus(done).Without(registrant.Slot)
	if to.Empty() {
		return
	}
	p.introduced[o.Handle] = done.Union(to)
	p.outbox.Send(to, bus.RecordIntroduction, func(w *wire.Buffer) {
		o.Encode(w)
		for _, s := range o.scopes {
			w.Uint(uint64(s.attribute))
		}
	})
}

// onIntroduction can trust the tally, since a subscriber has had every greeting.
func (p *Part) onIntroduction(_ *bus.Federate, r *wire.Reader) {
	d := p.DecodeDescriptor(r)
	registrant := p.roster.ByHandle(d.Handle.Registrant())
	if !r.OK() || registrant == nil || uint32(d.Handle) <= p.tally(registrant.Handle).serial || p.overtaken[d.Handle] {
		return
	}
	o := p.Find(d.Handle)
	if o == nil {
		o = &Object{Descriptor: d}
		p.file(o)
	}
	p.readRegional(o, registrant, r)
}

// readRegional reads the attributes that an owner sends in regions. They are out of scope until it says otherwise.
func (p *Part) readRegional(o *Object, owner *bus.Federate, r *wire.Reader) {
	for r.More() {
		if a := omt.AttributeHandle(r.Uint()); o.Holdings.Owner(a) == owner.Handle {
			o.setScope(a, 0)
		}
	}
	p.Reconsider(o)
}
