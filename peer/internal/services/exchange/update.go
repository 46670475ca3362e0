package exchange

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Update sends values of attributes that this federate owns.
func (p *Part) Update(handle hla.ObjectInstanceHandle, values []hla.Value[omt.AttributeHandle], options *Options) (none hla.RetractionHandle, err error) {
	o, err := p.objects.Known(handle)
	if err != nil {
		return none, err
	}
	h, err := p.begin(uint64(handle), options)
	if err != nil {
		return none, err
	}
	p.objects.CatchUp(o)
	mayOrder := h.flags&flagTime != 0 && p.timing.Regulating()
	var slow members.Set
	for i := range values {
		a := values[i].Handle
		if o.Holdings.Owner(a) != p.roster.Self().Handle || p.repeated(uint32(a)) {
			return none, p.refuseAttribute(o, a)
		}
		index := p.parcelFor(o, a, mayOrder)
		c := &p.parcels[index]
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
		to := audience.Everywhere()
		c.everywhere = c.everywhere.Union(to)
		if c.regions != nil && !audience.Regional.Empty() {
			to, _ = p.audienceOf(o, a)
		}
		if c.lane == link.BestEffort {
			slow = slow.Union(audience.Slow)
		}
		c.to = c.to.Union(to)
		c.size = c.size + valueOverhead + len(values[i].Data)
		if to.Empty() && !p.fom.Model().Switches.DelaySubscriptionEvaluation {
			index = -1
		}
		p.parcelOf = append(p.parcelOf, index)
	}
	if p.policies != nil {
		if err := p.checkOvertaking(o); err != nil {
			return none, err
		}
	}
	retraction, err := p.admit(h)
	if err == nil {
		p.counters.UpdatesSent++
		o.Updated = true
		p.countSent(UpdatesSent, uint32(o.Known))
		if p.Tap.On {
			tap(p.Tap, observe.Update, uint32(o.Class), o, options, values)
		}
		if !slow.Empty() {
			p.sendReduced(o, slow, h, options.Tag, values)
		}
		send(p, bus.RecordUpdate, h, options.Tag, values)
		if p.policies != nil {
			p.updated(o, values)
		}
	}
	return retraction, err
}

func (p *Part) refuseAttribute(o *objects.Object, a omt.AttributeHandle) error {
	attribute, err := p.fom.Attribute(p.fom.Model().ObjectClasses[o.Known-1], a)
	if err == nil {
		err = p.objects.CheckOwned(o, a)
	}
	if err == nil {
		err = fmt.Errorf("%w: %s is given twice", hla.ErrAttributeNotDefined, attribute.Name)
	}
	return err
}

func (p *Part) parcelFor(o *objects.Object, a omt.AttributeHandle, mayOrder bool) int {
	p.objects.Decide(o, a)
	attribute := p.fom.Model().Attributes[a-1]
	order := attribute.Order
	transportation := attribute.Transportation
	var using []*regions.Region
	if t := o.FindTerms(a); t != nil {
		order, transportation = cmp.Or(t.Order, order), cmp.Or(t.Transportation, transportation)
		if len(t.Regions) > 0 {
			using = t.Regions
		}
	}
	inOrder := mayOrder && order == omt.TimeStamp
	lane := laneOf(transportation)
	if p.policies != nil {
		lane = p.laneFor(declaration.AttributeTopic(o.Class, a), inOrder, lane)
	}
	for i := range p.parcels {
		if c := &p.parcels[i]; c.inOrder == inOrder && c.lane == lane && slices.Equal(c.regions, using) {
			return i
		}
	}
	// Filling it in place is much quicker than copying it there.
	p.parcels = append(p.parcels, parcel{})
	c := &p.parcels[len(p.parcels)-1]
	c.inOrder = inOrder
	c.lane = lane
	c.regions = using
	return len(p.parcels) - 1
}
