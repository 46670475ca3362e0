package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/declaration"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/objects"
	"github.com/meshrti/meshrti/peer/internal/observe"
	"github.com/meshrti/meshrti/peer/internal/regions"
)

// ErrMustWait means that nothing was sent, because of the receivers in flow.Part.Blockers.
var ErrMustWait = errors.New("the receivers have no room")

// parcel is the part of a send that has one order, one transportation and one set of regions.
type parcel struct {
	inOrder bool
	lane    link.Lane
	regions []*regions.Region
	to      members.Set
	// everywhere is who would get it in the default region.
	everywhere members.Set
	size       int
}

// valueOverhead bounds a value's handle and length.
const valueOverhead = 8

func laneOf(t omt.Transportation) link.Lane {
	if t == omt.BestEffort {
		return link.BestEffort
	}
	return link.Data
}

// begin checks the options of a send and starts its header.
func (p *Part) begin(subject uint64, options *Options) (h *header, err error) {
	h, p.head, p.parcels, p.parcelOf = &p.head, header{}, p.parcels[:0], p.parcelOf[:0]
	h.subject = subject
	p.sends++
	if len(options.Tag) > 0 {
		h.flags, err = flagTag, bus.CheckTag(options.Tag)
	}
	if options.Time.IsSet() && err == nil {
		h.flags |= flagTime
		h.time, err = options.Time.Ordinal(p.bus.Scale, hla.ErrInvalidLogicalTime)
	}
	return h, err
}

// repeated reports whether this send has given a handle before.
func (p *Part) repeated(handle uint32) bool {
	if int(handle) >= len(p.marks) {
		p.marks = append(p.marks, make([]uint64, int(handle)+1-len(p.marks))...)
	}
	repeated := p.marks[handle] == p.sends
	p.marks[handle] = p.sends
	return repeated
}

// admit makes the last checks of a send, and then counts it as sent.
func (p *Part) admit(h *header) (hla.RetractionHandle, error) {
	var blockers members.Set
	size, inOrder := 0, false
	for i := range p.parcels {
		c := &p.parcels[i]
		if p.bus.Model.Switches.DelaySubscriptionEvaluation {
			c.to = p.bus.Others
		}
		blockers, size, inOrder = blockers.Union(p.flow.Blocking(c.lane, c.to)), size+c.size, inOrder || c.inOrder
	}
	if size -= valueOverhead * len(p.parcelOf); size > hla.MaxValues {
		return hla.RetractionHandle{}, fmt.Errorf("the values are %w: %d bytes, and the limit is %d", hla.ErrTooLarge, size, hla.MaxValues)
	}
	if inOrder {
		if err := p.timing.CheckSend(h.time); err != nil {
			return hla.RetractionHandle{}, err
		}
	}
	if !blockers.Empty() {
		p.flow.Blockers = blockers
		return hla.RetractionHandle{}, ErrMustWait
	}
	if !inOrder {
		return hla.RetractionHandle{}, nil
	}
	h.serial = p.timing.NextSerial()
	// Its receivers cannot have it before the next bound, so the two may as well travel together.
	p.bus.Patient = len(p.parcels) == 1
	return hla.RetractionHandle{Federate: p.bus.Self.Handle, Serial: h.serial}, nil
}

// send writes each parcel as a record.
func send[H hla.Member](p *Part, kind bus.Record, h *header, tag []byte, values []hla.Value[H]) {
	flags := h.flags
	for index := range p.parcels {
		c := &p.parcels[index]
		if h.flags = flags; c.inOrder {
			h.flags |= flagInOrder
			p.timing.Sent(h.time, c.to)
		}
		if c.regions != nil {
			p.bus.Counters.Filtered += uint64(c.everywhere.Minus(c.to).Len())
		}
		if c.to.Empty() {
			continue
		}
		if c.lane == link.BestEffort {
			h.flags |= flagBestEffort
		}
		const rangeSize = 12
		size := headerSize + len(tag) + c.size
		if c.regions != nil {
			h.flags, size = h.flags|flagRegions, size+len(c.regions)*len(c.regions[0].Shape[0])*rangeSize
		}
		w := p.bus.Begin(c.lane, c.to, kind, size)
		if h.encode(w); len(tag) > 0 {
			w.Bytes(tag)
		}
		if c.regions != nil {
			regions.Encode(w, regions.Union(c.regions, &p.shape))
		}
		for i := range values {
			if p.parcelOf[i] == index {
				w.Uint(uint64(values[i].Handle))
				w.Bytes(values[i].Data)
			}
		}
		p.bus.End()
	}
	h.flags = flags
}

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
	mayOrder := h.flags&flagTime != 0 && p.timing.Regulating()
	var slow members.Set
	for i := range values {
		a := values[i].Handle
		if o.Holdings.Owner(a) != p.bus.Self.Handle || p.repeated(uint32(a)) {
			return none, p.refuseAttribute(o, a)
		}
		index := p.parcelFor(o, a, mayOrder)
		c := &p.parcels[index]
		audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
		to := audience.Everywhere()
		if c.everywhere = c.everywhere.Union(to); c.regions != nil && !audience.Regional.Empty() {
			to, _ = p.audienceOf(o, a)
		}
		if c.lane == link.BestEffort {
			slow = slow.Union(audience.Slow)
		}
		if c.to, c.size = c.to.Union(to), c.size+valueOverhead+len(values[i].Data); to.Empty() && !p.bus.Model.Switches.DelaySubscriptionEvaluation {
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
		p.bus.Counters.UpdatesSent++
		o.Updated = true
		if p.countSent(UpdatesSent, uint32(o.Known)); p.Tap.On {
			tap(p.Tap, observe.Update, uint32(o.Class), o, options, values)
		}
		if !slow.Empty() {
			p.sendReduced(o, slow, h, options.Tag, values)
		}
		if send(p, bus.RecordUpdate, h, options.Tag, values); p.policies != nil {
			p.updated(o, values)
		}
	}
	return retraction, err
}

func (p *Part) refuseAttribute(o *objects.Object, a omt.AttributeHandle) error {
	attribute, err := p.bus.Attribute(p.bus.Model.ObjectClasses[o.Known-1], a)
	if err == nil {
		err = p.objects.CheckOwned(o, a)
	}
	if err == nil {
		err = fmt.Errorf("%w: %s is given twice", hla.ErrAttributeNotDefined, attribute.Name)
	}
	return err
}

func (p *Part) parcelFor(o *objects.Object, a omt.AttributeHandle, mayOrder bool) int {
	attribute := p.bus.Model.Attributes[a-1]
	order, transportation := attribute.Order, attribute.Transportation
	var using []*regions.Region
	if t := o.FindTerms(a); t != nil {
		if order, transportation = cmp.Or(t.Order, order), cmp.Or(t.Transportation, transportation); len(t.Regions) > 0 {
			using = t.Regions
		}
	}
	inOrder, lane := mayOrder && order == omt.TimeStamp, laneOf(transportation)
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
	c.inOrder, c.lane, c.regions = inOrder, lane, using
	return len(p.parcels) - 1
}

// Interact sends an interaction.
func (p *Part) Interact(handle omt.InteractionClassHandle, values []hla.Value[omt.ParameterHandle], options *Options) (none hla.RetractionHandle, err error) {
	class, err := p.bus.InteractionClass(handle)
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
	if c.size, err = p.checkParameters(class, values); err != nil {
		return none, err
	}
	if len(options.Regions) > 0 {
		if c.regions, err = p.interactionRegions(class, options.Regions); err != nil {
			return none, err
		}
		c.to = audience.Within(p.declarations.OtherAreas(regions.Union(c.regions, &p.shape)))
	}
	p.parcels = append(p.parcels, c)
	retraction, err := p.admit(h)
	if err == nil {
		p.bus.Counters.InteractionsSent++
		if p.countSent(InteractionsSent, uint32(handle)); p.Tap.On {
			tap(p.Tap, observe.Interaction, uint32(handle), nil, options, values)
		}
		if send(p, bus.RecordInteraction, h, options.Tag, values); p.policies != nil {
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
		case !p.bus.HasParameter(class, h):
			return 0, fmt.Errorf("%w: %s has no parameter with handle %d", hla.ErrInteractionParameterNotDefined, class.Name, h)
		case p.repeated(uint32(h)):
			return 0, fmt.Errorf("%w: %s is given twice", hla.ErrInteractionParameterNotDefined, p.bus.Model.Parameters[h-1].Name)
		}
		p.parcelOf, size = append(p.parcelOf, 0), size+valueOverhead+len(values[i].Data)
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

// Delete deletes an object for which this federate holds the privilege. Every federate is told, since all keep it.
func (p *Part) Delete(handle hla.ObjectInstanceHandle, options *Options) (none hla.RetractionHandle, err error) {
	o, err := p.objects.Known(handle)
	if err != nil {
		return none, err
	}
	if o.Holdings.Owner(omt.PrivilegeToDelete) != p.bus.Self.Handle {
		return none, fmt.Errorf("%w: %q", hla.ErrDeletePrivilegeNotHeld, o.Name())
	}
	h, err := p.begin(uint64(handle), options)
	if err != nil {
		return none, err
	}
	p.parcelFor(o, omt.PrivilegeToDelete, h.flags&flagTime != 0 && p.timing.Regulating())
	c := &p.parcels[0]
	c.lane, c.regions, c.to = link.Data, nil, p.bus.Others
	retraction, err := p.admit(h)
	if err != nil {
		return none, err
	}
	p.bus.Link.FlushBestEffort()
	send[omt.AttributeHandle](p, bus.RecordDeletion, h, options.Tag, nil)
	known, terms := o.Known, slices.Clone(o.Terms)
	if p.Traffic.Deleted++; p.Tap.On {
		tap[omt.AttributeHandle](p.Tap, observe.Deletion, uint32(o.Class), o, options, nil)
	}
	p.objects.NoteDeletion(p.bus.Self.Handle, handle)
	p.objects.Drop(o)
	settle := p.settler(retraction.Serial, deletion{o, known, terms})
	if retraction.Valid() {
		p.timing.Settlement(h.time, settle)
	} else {
		settle(false)
	}
	return retraction, nil
}

// RoomForAll returns ErrMustWait unless every other federate can take a record.
func (p *Part) RoomForAll() error {
	if blockers := p.flow.Blocking(link.Data, p.bus.Others); !blockers.Empty() {
		p.flow.Blockers = blockers
		return ErrMustWait
	}
	return nil
}

// cloneValues lets the caller's values stay on its stack.
func cloneValues[H hla.Member](values []hla.Value[H]) []hla.Value[H] {
	cloned := make([]hla.Value[H], len(values))
	for i, v := range values {
		cloned[i] = hla.Value[H]{Handle: v.Handle, Data: append([]byte{}, v.Data...)}
	}
	return cloned
}
