package exchange

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// ownedState is what the policies keep of an object that this federate updates.
type ownedState struct {
	last  []lastValue // sorted
	stale bool
	// owed says that it is among the owedValues.
	owed bool
	// aware are the federates that surely know the object once mark is acknowledged.
	aware members.Set
	mark  link.Mark
}

type lastValue struct {
	hla.Value[omt.AttributeHandle]
	// has are the federates that were sent it, and have wanted it since.
	has members.Set
}

func (s *ownedState) find(a omt.AttributeHandle) (int, bool) {
	return slices.BinarySearchFunc(s.last, a, func(l lastValue, a omt.AttributeHandle) int { return cmp.Compare(l.Handle, a) })
}

func (p *Part) ownedState(o *objects.Object) *ownedState {
	if p.policies.owned[o] == nil {
		p.policies.owned[o] = &ownedState{}
	}
	return p.policies.owned[o]
}

// laneFor moves a receive-order message with priority to the urgent lane.
func (p *Part) laneFor(topic declaration.Topic, inOrder bool, usual link.Lane) link.Lane {
	if !inOrder && p.policyFor(topic).Priority {
		return link.Urgent
	}
	return usual
}

// checkOvertaking holds back an urgent message about an object until its receivers have what
// it must not overtake: what lets them discover the object, its scopes and its earlier values.
func (p *Part) checkOvertaking(o *objects.Object) error {
	for i := range p.parcels {
		c := &p.parcels[i]
		if c.lane != link.Urgent {
			continue
		}
		to := c.to
		if p.fom.Model().Switches.DelaySubscriptionEvaluation {
			to = p.roster.Others()
		}
		p.outbox.SendPending(to) // It may hold the object's scopes.
		s := p.ownedState(o)
		if !to.Minus(s.aware).Empty() {
			s.aware = s.aware.Union(to)
			s.mark = p.outbox.MarkWritten()
		}
		if lacking := p.outbox.Lacking(s.mark, to); !lacking.Empty() {
			return p.flow.WaitForRoom(lacking)
		}
	}
	return nil
}

// keepUrgentBehind has the next urgent message about an object wait for what some federates were just sent of it.
func (p *Part) keepUrgentBehind(o *objects.Object, to members.Set) {
	if p.policies != nil && p.policies.owned[o] != nil {
		s := p.policies.owned[o]
		s.aware = s.aware.Minus(to)
	}
}

// applyNewPolicies brings what is kept of each object in line with policies that have just been set.
func (p *Part) applyNewPolicies() {
	for o, s := range p.policies.owned {
		s.aware = members.Set{} // An attribute that has priority now may have values on the data lane.
		s.last = slices.DeleteFunc(s.last, func(l lastValue) bool { return !p.attributePolicy(o, l.Handle).LastValues })
	}
}

// updated applies the sender's policies to an update that has been sent.
func (p *Part) updated(o *objects.Object, values []hla.Value[omt.AttributeHandle]) {
	for _, v := range values {
		policy := p.attributePolicy(o, v.Handle)
		p.spend(policy.LatencyBudget)
		t := o.FindTerms(v.Handle)
		stamped := t != nil && t.Order == omt.TimeStamp
		if stamped && policy.Priority {
			p.keepUrgentBehind(o, p.roster.Others())
		}
		if !policy.LastValues {
			continue
		}
		if stamped {
			p.dropLastValue(o, v.Handle) // it may be for a time that a newcomer has not reached
			continue
		}
		s := p.ownedState(o)
		i, found := s.find(v.Handle)
		if !found {
			s.last = slices.Insert(s.last, i, lastValue{})
		}
		l := &s.last[i]
		l.Handle = v.Handle
		l.Data = append(l.Data[:0], v.Data...)
		l.has, _ = p.audienceOf(o, v.Handle)
	}
}

func (p *Part) audienceOf(o *objects.Object, a omt.AttributeHandle) (members.Set, []*regions.Region) {
	audience := p.declarations.Audience(declaration.AttributeTopic(o.Class, a))
	if t := o.FindTerms(a); t != nil && len(t.Regions) > 0 {
		if overlappers, known := o.Overlappers(a); known {
			return audience.Plain.Union(overlappers), t.Regions
		}
		return audience.Within(p.declarations.OtherAreas(regions.Union(t.Regions, &p.shape))), t.Regions
	}
	return audience.Everywhere(), nil
}

func (p *Part) audienceChanged(o *objects.Object) {
	if p.policies == nil {
		return
	}
	if s := p.policies.owned[o]; s != nil && len(s.last) > 0 && !s.stale {
		s.stale = true
		p.policies.stale = append(p.policies.stale, o)
		p.scheduler.RequestReconcile()
	}
}

// dropLastValue is for an attribute that has changed hands.
func (p *Part) dropLastValue(o *objects.Object, a omt.AttributeHandle) {
	if p.policies != nil && p.policies.owned[o] != nil {
		s := p.policies.owned[o]
		i, found := s.find(a)
		if found {
			s.last = sorted.DeleteAt(s.last, i)
		}
	}
}

// owedValues is the objects whose last values wait for room, and those who lack that room.
type owedValues struct {
	objects []*objects.Object
	to      members.Set
}

// sendLastValues sends nothing to a federate without room. It gets the latest value once it has some.
func (p *Part) sendLastValues() {
	const roomCheck = 2 * time.Millisecond
	if p.policies == nil {
		return
	}
	for _, o := range p.policies.stale {
		if s := p.policies.owned[o]; s != nil {
			s.stale = false
			p.sendLastValuesOf(o, s)
		}
	}
	p.policies.stale = p.policies.stale[:0]
	if len(p.policies.owed.objects) == 0 {
		return
	}
	p.scheduler.SetAlarm(p.scheduler.Now() + roomCheck)
	if !p.gate.Guarding() { // a save needs nothing to be in flight
		p.sendOwedValues()
	}
}

func (p *Part) sendOwedValues() {
	owed := &p.policies.owed
	// Those that must wait again go to the end of the list, and are left for the next time.
	for left := len(owed.objects); left > 0 && p.Congested(owed.to) != owed.to; left-- {
		o := owed.objects[0]
		owed.objects = owed.objects[1:]
		if s := p.policies.owned[o]; s != nil {
			s.owed = false
			p.sendLastValuesOf(o, s)
		}
		if left == 1 {
			owed.to = p.Congested(owed.to)
		}
	}
}

func (p *Part) sendLastValuesOf(o *objects.Object, s *ownedState) {
	for i := range s.last {
		l := &s.last[i]
		to, using := p.audienceOf(o, l.Handle)
		congested := p.Congested(to.Minus(l.has))
		if !congested.Empty() {
			p.owe(o, s, congested)
		}
		lacking := to.Minus(l.has).Minus(congested)
		l.has = to.Minus(congested)
		if lacking.Empty() {
			continue
		}
		// A later urgent update must not overtake this one.
		s.aware = s.aware.Minus(lacking)
		p.parcels = append(p.parcels[:0], parcel{lane: link.Data, regions: using, to: lacking, size: valueOverhead + len(l.Data)})
		p.parcelOf = append(p.parcelOf[:0], 0)
		send(p, bus.RecordUpdate, &header{subject: uint64(o.Handle)}, nil, []hla.Value[omt.AttributeHandle]{l.Value})
	}
}

func (p *Part) owe(o *objects.Object, s *ownedState, to members.Set) {
	owed := &p.policies.owed
	owed.to = owed.to.Union(to)
	if !s.owed {
		s.owed = true
		owed.objects = append(owed.objects, o)
	}
}

func (p *Part) forgetReceiver(d bus.Departure) {
	if p.policies == nil {
		return
	}
	for _, s := range p.policies.owned {
		s.aware = s.aware.Without(d.Slot)
		for i := range s.last {
			s.last[i].has = s.last[i].has.Without(d.Slot)
		}
	}
}
