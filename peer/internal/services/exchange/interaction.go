package exchange

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Interact sends an interaction.
func (p *Part) Interact(handle omt.InteractionClassHandle, values []hla.Value[omt.ParameterHandle], options *Options) (none hla.RetractionHandle, err error) {
	class, err := p.fom.InteractionClass(handle)
	if err != nil {
		return none, err
	}
	terms := p.declarations.InteractionTerms(class)
	if !terms.Published {
		return none, fmt.Errorf("%w: %s", hla.ErrInteractionClassNotPublished, class.Name)
	}
	h, err := p.begin(uint64(handle), options)
	if err != nil {
		return none, err
	}
	audience := p.declarations.Audience(declaration.InteractionTopic(handle))
	c := p.interactionParcel(h, terms, audience.Everywhere())
	if p.policies != nil {
		c.lane = p.laneFor(declaration.InteractionTopic(handle), c.inOrder, c.lane)
	}
	c.size, err = p.checkParameters(class, values)
	if err != nil {
		return none, err
	}
	if len(options.Regions) > 0 {
		c.regions, err = p.interactionRegions(class, options.Regions)
		if err != nil {
			return none, err
		}
		c.to = audience.Within(p.declarations.OtherAreas(regions.Union(c.regions, &p.shape)))
	}
	if class.Management {
		if blockers := p.AnswersBlocked(class); !blockers.Empty() {
			return none, p.flow.WaitForRoom(blockers)
		}
	}
	p.parcels = append(p.parcels, c)
	retraction, err := p.admit(h)
	if err == nil {
		p.counters.InteractionsSent++
		p.countSent(InteractionsSent, uint32(handle))
		if p.Tap.On {
			tap(p.Tap, observe.Interaction, uint32(handle), nil, options, values)
		}
		send(p, bus.RecordInteraction, h, options.Tag, values)
		if p.policies != nil {
			p.spend(p.policyFor(declaration.InteractionTopic(handle)).LatencyBudget)
		}
		if class.Management {
			p.Managed(class, cloneValues(values))
		}
	}
	return retraction, err
}

func (p *Part) interactionParcel(h *header, terms *declaration.InteractionTerms, to members.Set) parcel {
	inOrder := h.flags&flagTime != 0 && terms.Order == omt.TimeStamp && p.timing.Regulating()
	return parcel{inOrder: inOrder, lane: laneOf(terms.Transportation), to: to, everywhere: to}
}

// checkParameters puts all values in the first parcel, and returns their size.
func (p *Part) checkParameters(class *omt.InteractionClass, values []hla.Value[omt.ParameterHandle]) (size int, err error) {
	for i := range values {
		switch h := values[i].Handle; {
		case !p.fom.HasParameter(class, h):
			return 0, fmt.Errorf("%w: %s has no parameter with handle %d", hla.ErrInteractionParameterNotDefined, class.Name, h)
		case p.repeated(uint32(h)):
			return 0, fmt.Errorf("%w: %s is given twice", hla.ErrInteractionParameterNotDefined, p.fom.Model().Parameters[h-1].Name)
		}
		p.parcelOf = append(p.parcelOf, 0)
		size = size + valueOverhead + len(values[i].Data)
	}
	return size, nil
}

func (p *Part) interactionRegions(class *omt.InteractionClass, handles []hla.RegionHandle) ([]*regions.Region, error) {
	if len(handles) > hla.MaxExtents {
		return nil, fmt.Errorf("the set of regions is %w: %d, and the limit is %d", hla.ErrTooLarge, len(handles), hla.MaxExtents)
	}
	p.using = p.using[:0]
	for _, h := range handles {
		r, err := p.regions.ForInteraction(h, class)
		if err != nil {
			return nil, err
		}
		p.using = append(p.using, r)
	}
	return p.using, nil
}

// cloneValues lets the caller's values stay on its stack.
func cloneValues[H hla.Member](values []hla.Value[H]) []hla.Value[H] {
	cloned := make([]hla.Value[H], len(values))
	for i, v := range values {
		cloned[i] = hla.Value[H]{Handle: v.Handle, Data: append([]byte{}, v.Data...)}
	}
	return cloned
}
