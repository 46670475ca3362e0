package exchange

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Direct sends an interaction at a known object. A reliable one waits for the federates that inquire returns, given the addressees.
func (p *Part) Direct(handle omt.InteractionClassHandle, target hla.ObjectInstanceHandle, values []hla.Value[omt.ParameterHandle], options *Options,
	inquire func(*objects.Object, members.Set) members.Set,
) (none hla.RetractionHandle, err error) {
	class, err := p.fom.InteractionClass(handle)
	if err != nil {
		return none, err
	}
	o, err := p.objects.Known(target)
	if err != nil {
		return none, err
	}
	if known := p.fom.Model().ObjectClasses[o.Known-1]; !p.declarations.PublishesDirected(known, handle) {
		return none, fmt.Errorf("%w: %s, directed at %s", hla.ErrInteractionClassNotPublished, class.Name, known.Name)
	}
	if len(options.Regions) > 0 {
		return none, fmt.Errorf("%w: a directed interaction has no regions", hla.ErrInvalidRegionContext)
	}
	h, err := p.begin(uint64(handle), options)
	if err != nil {
		return none, err
	}
	p.objects.CatchUp(o)
	h.flags |= flagDirected
	h.target = target
	c := p.interactionParcel(h, p.declarations.InteractionTerms(class), p.addressees(o, class))
	if p.policies != nil {
		c.lane = p.laneFor(declaration.InteractionTopic(handle), c.inOrder, c.lane)
	}
	c.size, err = p.checkParameters(class, values)
	if err != nil {
		return none, err
	}
	if c.lane != link.BestEffort {
		if awaited := inquire(o, c.to); !awaited.Empty() {
			return none, p.flow.WaitForAnswer(awaited)
		}
	}
	p.parcels = append(p.parcels, c)
	if c.lane == link.Urgent {
		p.objects.Introduce(o, c.to)
		if err := p.checkOvertaking(o); err != nil {
			return none, err
		}
	}
	retraction, err := p.admit(h)
	if err == nil {
		p.counters.InteractionsSent++
		p.countSent(DirectedSent, uint32(handle))
		if p.Tap.On {
			tap(p.Tap, observe.Interaction, uint32(handle), o, options, values)
		}
		p.objects.Introduce(o, c.to)
		send(p, bus.RecordInteraction, h, options.Tag, values)
		if p.policies != nil {
			p.spend(p.policyFor(declaration.InteractionTopic(handle)).LatencyBudget)
		}
	}
	return retraction, err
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

func (p *Part) receivesDirected(target hla.ObjectInstanceHandle, interaction omt.InteractionClassHandle) bool {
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
