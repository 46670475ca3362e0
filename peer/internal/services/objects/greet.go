package objects

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// A greeting tells a federate that has just joined of the objects that exist, and ends with this federate's tally.
// The newcomer's join does not return before that, so it has no subscriptions yet and needs no updates.
// If the objects are many, the greeting is a job of the backlog. What happens to them meanwhile is sent as usual:
//
//   - A deletion or a scope of an object that the newcomer has yet to hear of is ignored there. The greeting then
//     passes over the object, or announces it as it is by then.
//   - A new object is announced at once, but not counted. The newcomer would else take the objects before it for gone.

// greeting is the job of greeting one newcomer.
type greeting struct {
	newcomer *bus.Federate
	left     walk
	ended    bool
}

func (p *Part) greet(newcomer *bus.Federate) {
	all, count := p.newWalk()
	g := &greeting{newcomer: newcomer, left: all}
	p.greetings = append(p.greetings, g)
	p.outbox.HoldGreeting(newcomer)
	bypassed := p.backlog.bypass(count)
	if bypassed {
		p.finishGreeting(newcomer)
	} else {
		p.postpone(g)
	}
}

func (g *greeting) step(p *Part) (finished bool) {
	switch {
	case g.ended:
	case g.newcomer.Left:
		p.endGreeting(g)
	case g.left.hasMore():
		o := g.left.next()
		p.greetWith(o, members.Of(g.newcomer.Slot))
	default:
		own := p.tallyOf(p.roster.Self().Handle)
		p.outbox.Send(members.Of(g.newcomer.Slot), bus.RecordTally, own.encode)
		p.outbox.ReleaseGreeting(g.newcomer)
		p.endGreeting(g)
	}
	return g.ended
}

func (p *Part) endGreeting(g *greeting) {
	g.ended = true
	p.greetings = slices.DeleteFunc(p.greetings, func(other *greeting) bool { return other == g })
}

// finishGreeting sends at once whatever is left of the greeting of a federate.
func (p *Part) finishGreeting(newcomer *bus.Federate) {
	i := slices.IndexFunc(p.greetings, func(g *greeting) bool { return g.newcomer == newcomer })
	if i < 0 {
		return
	}
	g := p.greetings[i]
	for !g.ended {
		g.step(p)
	}
}

// beingGreeted returns the newcomers that have yet to be sent this federate's tally.
func (p *Part) beingGreeted() (newcomers members.Set) {
	for _, g := range p.greetings {
		if !g.newcomer.Left {
			newcomers = newcomers.With(g.newcomer.Slot)
		}
	}
	return newcomers
}

// greetWith tells a newcomer what only this federate can say of an object.
func (p *Part) greetWith(o *Object, to members.Set) {
	if o.unlisted {
		return
	}
	// The newcomer has the shared objects from the ledger, and lacks only word of their regions.
	privateHere := p.isSelf(o.Handle.Registrant()) && !o.Shared
	regional := slices.ContainsFunc(o.Terms, func(t Terms) bool { return t.regional })
	hasNews := privateHere || regional || len(p.changingHands(o)) > 0
	if hasNews && !o.Deleted {
		p.announce(o, to, uncounted)
	}
	// A shared object that is deleted may yet be revived, and the newcomer has it.
	if o.Shared || !o.Deleted {
		p.listeners.Greeter.GreetWith(o, to)
	}
}

func (p *Part) onTally(from *bus.Federate, r *wire.Reader) {
	p.tallyOf(from.Handle).decode(r)
	// The greeting has passed over the objects that the ledger forgot meanwhile, so their registrations will never come.
	maps.DeleteFunc(p.overtaken, func(h hla.ObjectInstanceHandle, _ bool) bool {
		return h.Registrant() == from.Handle && p.registrationHasCome(h)
	})
}
