package messages

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
	"github.com/meshrti/meshrti/peer/internal/services/traffic"
)

// Inquiry returns the federates whose answer a reliable interaction must await, given its target and its addressees.
type Inquiry func(target *objects.Object, addressees members.Set) (awaited members.Set)

// Direct sends an interaction at a known object.
func (p *Part) Direct(
	handle omt.InteractionClassHandle, target hla.ObjectInstanceHandle, values []parameterValue, options *Options, inquire Inquiry,
) (none hla.RetractionHandle, err error) {
	class, o, err := p.checkDirected(handle, target, options)
	if err != nil {
		return none, err
	}
	if err := p.begin(uint64(handle), options); err != nil {
		return none, err
	}
	p.plan.header.Flags |= record.Directed
	p.plan.header.Target = target

	p.objects.CatchUp(o)
	out, err := p.planInteraction(class, p.declarations.InteractionTerms(class), p.addressees(o, class), values)
	if err != nil {
		return none, err
	}
	if out.lane != link.BestEffort {
		awaited := inquire(o, out.to)
		if !awaited.Empty() {
			return none, p.flow.WaitForAnswer(awaited)
		}
	}
	if out.lane == link.Urgent {
		p.objects.Introduce(o, out.to)
		if err := p.checkOvertaking(o); err != nil {
			return none, err
		}
	}
	retraction, err := p.admit()
	if err != nil {
		return none, err
	}

	p.objects.Introduce(o, out.to)
	p.sendInteraction(traffic.DirectedSent, handle, o, values, options)
	return retraction, nil
}

func (p *Part) checkDirected(
	handle omt.InteractionClassHandle, target hla.ObjectInstanceHandle, options *Options,
) (*omt.InteractionClass, *objects.Object, error) {
	class, err := p.fom.InteractionClass(handle)
	if err != nil {
		return nil, nil, err
	}
	o, err := p.objects.Known(target)
	if err != nil {
		return nil, nil, err
	}
	known := p.fom.Model().ObjectClasses[o.Known-1]
	if !p.declarations.PublishesDirected(known, handle) {
		return nil, nil, fmt.Errorf("%w: %s, directed at %s", hla.ErrInteractionClassNotPublished, class.Name, known.Name)
	}
	if len(options.Regions) > 0 {
		return nil, nil, fmt.Errorf("%w: a directed interaction has no regions", hla.ErrInvalidRegionContext)
	}
	return class, o, nil
}

// addressees returns who subscribes to a class that is directed at o: universally, or as an owner.
func (p *Part) addressees(o *objects.Object, class *omt.InteractionClass) (to members.Set) {
	for ; class != nil; class = class.Parent {
		audience := p.declarations.Audience(declaration.DirectedTopic(o.Class, class.Handle))
		to = to.Union(audience.Universal)
		for slot := range audience.Plain.Minus(to).All() {
			if o.Holdings.Includes(p.roster.At(slot).Handle) {
				to = to.With(slot)
			}
		}
	}
	return to
}

// subscribesDirected reports whether this federate subscribes to an interaction that is directed at the target.
func (p *Part) subscribesDirected(target hla.ObjectInstanceHandle, interaction omt.InteractionClassHandle) bool {
	o := p.objects.Find(target)
	if o == nil || o.Known == 0 {
		return false
	}
	for class := p.fom.Model().ObjectClasses[o.Known-1]; class != nil; class = class.Parent {
		interest := p.declarations.Audience(declaration.DirectedTopic(class.Handle, interaction)).Own
		if interest != nil && (interest.Universal || o.Holdings.Includes(p.roster.Self().Handle)) {
			return true
		}
	}
	return false
}
