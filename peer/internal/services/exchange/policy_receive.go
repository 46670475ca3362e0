package exchange

import (
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// arrived applies the receiver's policies to a message. It returns the handler
// to queue it with, or nil if it has taken the message over.
func (p *Part) arrived(item delivery.Item) delivery.Handler {
	m := &p.trial
	kind := bus.Record(item.Kind)
	wanted := p.read(&item, m)
	if kind != bus.RecordInteraction && (!wanted || kind == bus.RecordDeletion) {
		p.stopMerging(m.object) // An update that is unwanted now may be wanted when its turn comes.
		return item.Handler
	}
	if !wanted {
		return item.Handler
	}
	now := p.scheduler.Now()
	inOrder := m.flags&flagInOrder != 0
	if kind == bus.RecordInteraction {
		if life := p.policyFor(declaration.InteractionTopic(m.interaction)).Lifespan; life > 0 && !inOrder {
			return &perishable{receiver: &p.receiver, arrival: now, interactionLife: life}
		}
		return item.Handler
	}
	perishes := false
	replaces := true
	for _, v := range m.attributes {
		policy := p.attributePolicy(m.object, v.Handle)
		perishes = perishes || policy.Lifespan > 0
		replaces = replaces && policy.KeepLatest
		if policy.Deadline > 0 {
			p.feed(watchKey{m.object, v.Handle}, now+policy.Deadline)
		}
	}
	if replaces && !inOrder {
		p.keepNewest(item.From, m, now)
		return nil
	}
	p.stopMerging(m.object)
	if perishes && !inOrder {
		return &perishable{receiver: &p.receiver, arrival: now}
	}
	return item.Handler
}

// perishable is a message with a lifespan.
type perishable struct {
	*receiver
	arrival, interactionLife time.Duration
}

func (m *perishable) Prepare(item *delivery.Item) bool {
	p := m.part
	age := p.scheduler.Now() - m.arrival
	if m.interactionLife > 0 {
		return age <= m.interactionLife && m.receiver.Prepare(item)
	}
	if !m.receiver.Prepare(item) {
		return false
	}
	m.attributes = slices.DeleteFunc(m.attributes, func(v hla.Value[omt.AttributeHandle]) bool { return p.expired(m.object, v.Handle, age) })
	m.reflection.Values = hla.Lend(&p.queue.Lease, m.attributes)
	return len(m.attributes) > 0
}

func (p *Part) expired(o *objects.Object, a omt.AttributeHandle, age time.Duration) bool {
	life := p.attributePolicy(o, a).Lifespan
	return life > 0 && age > life
}

type watchKey struct {
	object    *objects.Object
	attribute omt.AttributeHandle
}

// watch is an attribute whose next update is due. It ends when it is missed, and the next update starts another.
type watch struct {
	watchKey
	due time.Duration
}

func (p *Part) feed(key watchKey, due time.Duration) {
	w := p.policies.watches[key]
	if w == nil {
		w = &watch{watchKey: key}
		p.policies.watches[key] = w
		p.policies.watched = append(p.policies.watched, w)
		p.scheduler.SetAlarm(due)
	}
	w.due = due
}

func (p *Part) checkDeadlines(now time.Duration) {
	if p.policies == nil {
		return
	}
	var missed []*watch
	// Looking less often at a long list keeps the cost per second bounded.
	const restPerWatch = time.Microsecond
	rested := now + time.Duration(len(p.policies.watched))*restPerWatch
	p.policies.watched = slices.DeleteFunc(p.policies.watched, func(w *watch) bool {
		if now < w.due {
			p.scheduler.SetAlarm(max(w.due, rested))
			return false
		}
		delete(p.policies.watches, w.watchKey)
		// One that went out of scope is not missed, but one whose owner has left is.
		if o := w.object; !o.Deleted && o.Known != 0 && (o.Holdings.Owner(w.attribute) == 0 || p.objects.HasInScope(o, w.attribute)) {
			missed = append(missed, w)
		}
		return true
	})
	for len(missed) > 0 {
		o := missed[0].object
		var attributes []omt.AttributeHandle
		for ; len(missed) > 0 && missed[0].object == o; missed = missed[1:] {
			attributes = append(attributes, missed[0].attribute)
		}
		p.reportMiss(o.Handle, attributes)
	}
}

func (p *Part) reportMiss(object hla.ObjectInstanceHandle, attributes []omt.AttributeHandle) {
	item := delivery.Item{Handler: delivery.Notice(func(c *hla.Callbacks) {
		if c.DeadlineMissed != nil {
			c.DeadlineMissed(object, attributes)
		}
	})}
	if p.queue.Crowded() {
		p.queue.Merge(fmt.Sprint("deadline ", object, attributes), item)
	} else {
		p.queue.Post(item)
	}
}
