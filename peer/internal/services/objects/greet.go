package objects

import (
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

func (p *Part) greet(f *bus.Federate) {
	to := members.Of(f.Slot)
	p.Each(Root, func(o *Object) { p.greetWith(o, to) })
	p.outbox.Send(to, bus.RecordTally, p.tallyOf(p.roster.Self().Handle).encode)
}

// greetWith tells a newcomer what only this federate can say of an object.
func (p *Part) greetWith(o *Object, to members.Set) {
	if o.Deleted {
		return
	}
	// The newcomer has the shared objects from the ledger, and lacks only word of their regions.
	privateHere := p.isSelf(o.Handle.Registrant()) && !o.Shared
	regional := slices.ContainsFunc(o.Terms, func(t Terms) bool { return t.regional })
	if privateHere || regional || len(p.changingHands(o)) > 0 {
		p.announce(o, to, uncounted)
	}
}

func (p *Part) onTally(from *bus.Federate, r *wire.Reader) { p.tallyOf(from.Handle).decode(r) }
