package policies

import (
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// urgentGuard keeps the urgent messages about one object behind what the data lane carries about it.
type urgentGuard struct {
	// aware are the federates that have all of that, once they have acknowledged mark.
	aware members.Set
	mark  link.Mark
}

// HasPriority reports whether the receive-order messages of a topic go on the urgent lane.
func (p *Part) HasPriority(topic declaration.Topic) bool { return p.policyFor(topic).Priority }

// PrepareUrgent is called before an urgent message about an object. It returns the receivers that may still lack what
// the message must not overtake: what lets them discover the object, its scopes and its earlier values.
func (p *Part) PrepareUrgent(o *objects.Object, to members.Set) (unready members.Set) {
	// What is pending for them may include the object's scopes.
	p.outbox.SendPending(to)
	guard := &p.sentObject(o).urgent
	if !to.Minus(guard.aware).Empty() {
		guard.aware = guard.aware.Union(to)
		guard.mark = p.outbox.MarkWritten()
	}
	return p.outbox.Lacking(guard.mark, to)
}

// ScopesSent hears that some federates were sent an object's scopes.
func (p *Part) ScopesSent(o *objects.Object, to members.Set) { p.keepUrgentBehind(o, to) }

// keepUrgentBehind has the next urgent message about an object wait for what some federates were just sent of it.
func (p *Part) keepUrgentBehind(o *objects.Object, to members.Set) {
	sent := p.sent[o]
	if sent != nil {
		sent.urgent.aware = sent.urgent.aware.Minus(to)
	}
}
