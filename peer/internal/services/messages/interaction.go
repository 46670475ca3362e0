package messages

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
	"github.com/meshrti/meshrti/peer/internal/services/record"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
	"github.com/meshrti/meshrti/peer/internal/services/traffic"
)

type parameterValue = hla.Value[omt.ParameterHandle]

// Interact sends an interaction.
func (p *Part) Interact(handle omt.InteractionClassHandle, values []parameterValue, options *Options) (none hla.RetractionHandle, err error) {
	class, err := p.fom.InteractionClass(handle)
	if err != nil {
		return none, err
	}
	terms := p.declarations.InteractionTerms(class)
	if !terms.Published {
		return none, fmt.Errorf("%w: %s", hla.ErrInteractionClassNotPublished, class.Name)
	}
	if err := p.begin(uint64(handle), options); err != nil {
		return none, err
	}

	audience := p.declarations.Audience(declaration.InteractionTopic(handle))
	out, err := p.planInteraction(class, terms, audience.Everywhere(), values)
	if err != nil {
		return none, err
	}
	if len(options.Regions) > 0 {
		out.regions, err = p.interactionRegions(class, options.Regions)
		if err != nil {
			return none, err
		}
		shape := regions.Union(out.regions, &p.shape)
		out.to = audience.Within(p.declarations.OtherAreas(shape))
	}

	if class.Management {
		blockers := p.management.AnswersBlocked(class)
		if !blockers.Empty() {
			return none, p.flow.WaitForRoom(blockers)
		}
	}
	retraction, err := p.admit()
	if err != nil {
		return none, err
	}

	p.sendInteraction(traffic.InteractionsSent, handle, nil, values, options)
	if class.Management {
		p.management.Forward(class, cloneValues(values))
	}
	return retraction, nil
}

// planInteraction checks the parameters, and returns the one record that has them all.
func (p *Part) planInteraction(
	class *omt.InteractionClass, terms *declaration.InteractionTerms, to members.Set, values []parameterValue,
) (*outgoing, error) {
	inOrder := terms.Order == omt.TimeStamp && p.mayOrder()
	lane := laneOf(terms.Transportation)
	if p.policies.Active() && !inOrder && p.policies.HasPriority(declaration.InteractionTopic(class.Handle)) {
		lane = link.Urgent
	}
	index := p.plan.recordFor(inOrder, lane, nil)
	out := &p.plan.records[index]
	out.to = to
	out.unfiltered = to

	for i := range values {
		h := values[i].Handle
		if !p.fom.HasParameter(class, h) {
			return nil, fmt.Errorf("%w: %s has no parameter with handle %d", hla.ErrInteractionParameterNotDefined, class.Name, h)
		}
		first := p.plan.give(uint32(h))
		if !first {
			return nil, fmt.Errorf("%w: %s is given twice", hla.ErrInteractionParameterNotDefined, p.fom.Model().Parameters[h-1].Name)
		}
		p.plan.recordOf = append(p.plan.recordOf, index)
		out.size += record.ValueOverhead + len(values[i].Data)
	}
	return out, nil
}

func (p *Part) interactionRegions(class *omt.InteractionClass, handles []hla.RegionHandle) ([]*regions.Region, error) {
	if len(handles) > hla.MaxExtents {
		return nil, fmt.Errorf("the set of regions is %w: %d, and the limit is %d", hla.ErrTooLarge, len(handles), hla.MaxExtents)
	}
	p.plan.regions = p.plan.regions[:0]
	for _, h := range handles {
		region, err := p.regions.ForInteraction(h, class)
		if err != nil {
			return nil, err
		}
		p.plan.regions = append(p.plan.regions, region)
	}
	return p.plan.regions, nil
}

// sendInteraction counts and writes an interaction that was admitted. The target is nil unless it is directed.
func (p *Part) sendInteraction(
	measure traffic.Measure, class omt.InteractionClassHandle, target *objects.Object, values []parameterValue, options *Options,
) {
	p.counters.InteractionsSent++
	p.traffic.Count(measure, uint32(class), p.plan.transportations())
	if p.tap.On() {
		showObservers(p, observe.Interaction, uint32(class), target, options, values)
	}
	send(p, bus.RecordInteraction, options.Tag, values)
	if p.policies.Active() {
		p.policies.InteractionSent(class)
	}
}

// cloneValues copies the values, which lets the caller's own stay on its stack.
func cloneValues(values []parameterValue) []parameterValue {
	cloned := make([]parameterValue, len(values))
	for i, v := range values {
		cloned[i] = parameterValue{Handle: v.Handle, Data: append([]byte{}, v.Data...)}
	}
	return cloned
}
