package policies

import (
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

type objectAttribute struct {
	object    *objects.Object
	attribute omt.AttributeHandle
}

// deadline is when an attribute's next update is due. It ends when it is missed, and the next update starts another.
type deadline struct {
	objectAttribute
	due time.Duration
}

func (p *Part) restartDeadline(of objectAttribute, due time.Duration) {
	d := p.deadlineOf[of]
	if d == nil {
		d = &deadline{objectAttribute: of}
		p.deadlineOf[of] = d
		p.deadlines = append(p.deadlines, d)
		p.scheduler.SetAlarm(due)
	}
	d.due = due
}

// checkDeadlines ends the deadlines that have passed, and sets the alarm for the others.
func (p *Part) checkDeadlines(now time.Duration) {
	// Looking less often at a long list keeps the cost per second bounded.
	const pausePerDeadline = time.Microsecond
	nextCheck := now + time.Duration(len(p.deadlines))*pausePerDeadline

	var missed []*deadline
	p.deadlines = slices.DeleteFunc(p.deadlines, func(d *deadline) bool {
		if now < d.due {
			p.scheduler.SetAlarm(max(d.due, nextCheck))
			return false
		}
		delete(p.deadlineOf, d.objectAttribute)
		if p.isExpected(d.objectAttribute) {
			missed = append(missed, d)
		}
		return true
	})

	// Neighbours in the list that are of one object share a callback.
	for len(missed) > 0 {
		o := missed[0].object
		var attributes []omt.AttributeHandle
		for len(missed) > 0 && missed[0].object == o {
			attributes = append(attributes, missed[0].attribute)
			missed = missed[1:]
		}
		p.reportMiss(o.Handle, attributes)
	}
}

// isExpected reports whether the federate should still be getting updates of an attribute.
// It should not of one that went out of scope, unless that is because its owner has left.
func (p *Part) isExpected(of objectAttribute) bool {
	o := of.object
	if o.Deleted || o.Known == 0 {
		return false
	}
	unowned := o.Holdings.Owner(of.attribute) == 0
	return unowned || p.objects.HasInScope(o, of.attribute)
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
