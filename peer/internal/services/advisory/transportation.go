package advisory

import (
	"cmp"
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Default is how an attribute is sent once this federate comes to own it. A field is 0 where the FOM's holds.
type Default struct {
	Order          omt.Order
	Transportation omt.Transportation
}

type classAttribute struct {
	class     omt.ObjectClassHandle
	attribute omt.AttributeHandle
}

// subject is what has a transportation: an attribute of an object or, with no object, an interaction class.
type subject struct {
	object hla.ObjectInstanceHandle
	member uint32
}

func attributeSubject(o *objects.Object, a omt.AttributeHandle) subject {
	return subject{object: o.Handle, member: uint32(a)}
}

func interactionSubject(class omt.InteractionClassHandle) subject {
	return subject{member: uint32(class)}
}

func (s subject) isInteraction() bool { return s.object == 0 }

// question waits for a federate to say how it sends a subject. Answers come in the order asked.
type question struct {
	asked *bus.Federate
	subject
}

// ChangeDefault sets the fields of to that are not 0, for objects that will be known as class.
func (p *Part) ChangeDefault(class omt.ObjectClassHandle, attributes []omt.AttributeHandle, to Default) {
	for _, a := range attributes {
		key := classAttribute{class, a}
		old := p.defaults[key]
		p.defaults[key] = Default{
			Order:          cmp.Or(to.Order, old.Order),
			Transportation: cmp.Or(to.Transportation, old.Transportation),
		}
	}
}

func (p *Part) applyDefault(o *objects.Object, a omt.AttributeHandle) {
	d, changed := p.defaults[classAttribute{o.Known, a}]
	if changed {
		o.SetOrder(a, d.Order)
		o.SetTransportation(a, d.Transportation)
	}
}

// ChangeAttributes changes the transportation of owned attributes, as of the callback that confirms it.
func (p *Part) ChangeAttributes(o *objects.Object, attributes []omt.AttributeHandle, to omt.Transportation) error {
	if len(attributes) == 0 {
		return nil
	}
	for _, a := range attributes {
		if p.changing[attributeSubject(o, a)] {
			return fmt.Errorf("%w: %s of %q", hla.ErrAttributeAlreadyBeingChanged, p.fom.Model().Attributes[a-1].Name, o.Name())
		}
	}
	for _, a := range attributes {
		p.changing[attributeSubject(o, a)] = true
	}
	p.callbacks.NotifyLater(func() delivery.Notice {
		for _, a := range attributes {
			delete(p.changing, attributeSubject(o, a))
		}
		owned := p.stillOwned(o, attributes)
		for _, a := range owned {
			o.SetTransportation(a, to)
		}
		return func(c *hla.Callbacks) {
			if len(owned) > 0 && c.ConfirmAttributeTransportationTypeChange != nil {
				c.ConfirmAttributeTransportationTypeChange(o.Handle, owned, to)
			}
		}
	})
	return nil
}

// ChangeInteraction is ChangeAttributes for an interaction class.
func (p *Part) ChangeInteraction(class *omt.InteractionClass, to omt.Transportation) error {
	s := interactionSubject(class.Handle)
	switch {
	case !p.declarations.Sends(class):
		return fmt.Errorf("%w: %s", hla.ErrInteractionClassNotPublished, class.Name)
	case p.changing[s]:
		return fmt.Errorf("%w: %s", hla.ErrInteractionClassAlreadyBeingChanged, class.Name)
	}
	p.changing[s] = true
	p.callbacks.NotifyLater(func() delivery.Notice {
		delete(p.changing, s)
		p.declarations.SetInteractionTransportation(class, to)
		return func(c *hla.Callbacks) {
			if c.ConfirmInteractionTransportationTypeChange != nil {
				c.ConfirmInteractionTransportationTypeChange(class.Handle, to)
			}
		}
	})
	return nil
}

// QueryAttribute asks an attribute's owner how it sends it.
func (p *Part) QueryAttribute(o *objects.Object, a omt.AttributeHandle) {
	owner := p.roster.ByHandle(o.Holdings.Owner(a))
	p.ask(question{asked: owner, subject: attributeSubject(o, a)})
}

// QueryInteraction asks a federate how it sends a class.
func (p *Part) QueryInteraction(f *bus.Federate, class omt.InteractionClassHandle) {
	p.ask(question{asked: f, subject: interactionSubject(class)})
}

// ask answers at once if there is nobody else to ask.
func (p *Part) ask(q question) {
	if q.asked == nil || q.asked == p.roster.Self() {
		p.report(q, p.transportation(q.subject))
		return
	}
	p.questions[q.asked] = append(p.questions[q.asked], q)
	p.outbox.Send(members.Of(q.asked.Slot), recordQuestion, func(w *wire.Buffer) {
		w.Uint(uint64(q.object))
		w.Uint(uint64(q.member))
	})
}

// fomTransportation returns the transportation that the FOM gives s.
func (p *Part) fomTransportation(s subject) omt.Transportation {
	if s.isInteraction() {
		return p.fom.Model().InteractionClasses[s.member-1].Transportation
	}
	return p.fom.Model().Attributes[s.member-1].Transportation
}

// transportation returns how this federate would send s.
func (p *Part) transportation(s subject) omt.Transportation {
	if s.isInteraction() {
		return p.declarations.InteractionTerms(p.fom.Model().InteractionClasses[s.member-1]).Transportation
	}
	o := p.objects.Find(s.object)
	if o == nil {
		return p.fomTransportation(s)
	}
	t := o.FindTerms(omt.AttributeHandle(s.member))
	if t == nil || t.Transportation == 0 {
		return p.fomTransportation(s)
	}
	return t.Transportation
}

func (p *Part) onQuestion(from *bus.Federate, r *wire.Reader) {
	var s subject
	s.object = hla.ObjectInstanceHandle(r.Uint())
	s.member = uint32(r.Uint())

	defined := len(p.fom.Model().Attributes)
	if s.isInteraction() {
		defined = len(p.fom.Model().InteractionClasses)
	}
	if s.member == 0 || uint64(s.member) > uint64(defined) {
		r.Fail()
		return
	}
	p.outbox.Send(members.Of(from.Slot), recordAnswer, func(w *wire.Buffer) { w.Byte(byte(p.transportation(s))) })
	p.outbox.RequestFlush()
}

func (p *Part) onAnswer(from *bus.Federate, r *wire.Reader) {
	t := omt.Transportation(r.Byte())
	open := p.questions[from]
	if len(open) > 0 && r.OK() {
		p.report(open[0], t)
		p.questions[from] = open[1:]
	}
}

// abandonQuestions answers from the FOM what a federate left unanswered.
func (p *Part) abandonQuestions(f *bus.Federate) {
	for _, q := range p.questions[f] {
		p.report(q, p.fomTransportation(q.subject))
	}
	delete(p.questions, f)
}

func (p *Part) report(q question, t omt.Transportation) {
	p.callbacks.Notify(func(c *hla.Callbacks) {
		if !q.isInteraction() && c.ReportAttributeTransportationType != nil {
			c.ReportAttributeTransportationType(q.object, omt.AttributeHandle(q.member), t)
		} else if q.isInteraction() && c.ReportInteractionTransportationType != nil {
			c.ReportInteractionTransportationType(q.asked.Handle, omt.InteractionClassHandle(q.member), t)
		}
	})
}
