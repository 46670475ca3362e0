package messages

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// A federate usually updates the same attributes of one object after another. Those updates can use what the first found out.

// lastUpdate is the latest update whose attributes were planned one by one.
type lastUpdate struct {
	circumstances circumstances
	attributes    []omt.AttributeHandle
	// areAlike says that the attributes have the same subscribers, and the same order and transportation in the FOM.
	// It is worked out only for an object with terms of its own.
	areAlike bool
}

// circumstances is all that the plan of an update depends on besides its attributes and the object's terms,
// if there are no policies. A class of zero matches no update.
type circumstances struct {
	model *omt.Model
	// holdings stands for the owners of the object's attributes.
	holdings *objects.Holding
	// audiences is the version of the others' subscriptions.
	audiences uint64
	class     omt.ObjectClassHandle
	self      hla.FederateHandle
	mayOrder  bool
}

// readCircumstances fills c with those of an update of o, and reports whether its plan depends on nothing else.
// They are filled in place, since building a large value and then copying it stalls the processor.
func (p *Part) readCircumstances(o *objects.Object, c *circumstances) (isUsual bool) {
	c.model = p.fom.Model()
	c.holdings = o.HoldingsIdentity()
	c.audiences = p.declarations.AttributeAudiencesVersion()
	c.class = o.Class
	c.self = p.roster.Self().Handle
	c.mayOrder = p.mayOrder()
	return c.holdings != nil && !p.policies.Active()
}

// equal compares field by field. The operator == would read several fields at once, which stalls just as a copy does.
func (c *circumstances) equal(other *circumstances) bool {
	sameObject := c.model == other.model && c.class == other.class && c.holdings == other.holdings
	return sameObject && c.audiences == other.audiences && c.self == other.self && c.mayOrder == other.mayOrder
}

// planUpdate sorts the values into records. It returns the subscribers that want some of them at a reduced rate.
func (p *Part) planUpdate(o *objects.Object, values []attributeValue) (slow members.Set, err error) {
	size, isRepeat := p.repeatsLastUpdate(o, values)
	if isRepeat && p.plan.suitsRepeat && p.objects.HasUsualTerms(o) {
		p.plan.records[0].size = size
		return slow, nil
	}

	p.objects.CatchUp(o)
	if isRepeat && p.last.areAlike && p.objects.HaveSameTerms(o, p.last.attributes) {
		return p.planLikeFirst(o, values, size)
	}

	slow, err = p.planEach(o, values)
	if err == nil {
		p.rememberUpdate(o, values)
	}
	return slow, err
}

// repeatsLastUpdate reports whether an update has the attributes and the circumstances of the last. If so, it returns the size of the values.
func (p *Part) repeatsLastUpdate(o *objects.Object, values []attributeValue) (size int, isRepeat bool) {
	var c circumstances
	isUsual := p.readCircumstances(o, &c)
	if !isUsual || !c.equal(&p.last.circumstances) || len(values) != len(p.last.attributes) {
		return 0, false
	}
	for i, a := range p.last.attributes {
		if values[i].Handle != a {
			return 0, false
		}
		size += record.ValueOverhead + len(values[i].Data)
	}
	return size, true
}

// planLikeFirst plans only the first value, and sends all the others its way.
func (p *Part) planLikeFirst(o *objects.Object, values []attributeValue, size int) (slow members.Set, err error) {
	slow, err = p.planEach(o, values[:1])
	if err != nil {
		return slow, err
	}
	s := &p.plan
	s.records[0].size = size
	index := s.recordOf[0]
	for range values[1:] {
		s.recordOf = append(s.recordOf, index)
	}
	return slow, nil
}

// rememberUpdate lets later updates use the plan that was just made.
func (p *Part) rememberUpdate(o *objects.Object, values []attributeValue) {
	var c circumstances
	isUsual := p.readCircumstances(o, &c)
	if !isUsual {
		return
	}
	last := &p.last
	last.circumstances = c
	last.attributes = last.attributes[:0]
	for i := range values {
		last.attributes = append(last.attributes, values[i].Handle)
	}

	// A best-effort record cannot be used again, since sending it changes its receivers.
	hasUsualTerms := p.objects.HasUsualTerms(o)
	isOneReliableRecord := len(p.plan.records) == 1 && p.plan.records[0].lane == link.Data
	p.plan.suitsRepeat = hasUsualTerms && isOneReliableRecord
	last.areAlike = !hasUsualTerms && len(values) > 1 && p.areAlike(o.Class, last.attributes)
}

// areAlike reports whether some attributes of a class have the same subscribers, and the same order and transportation in the FOM.
func (p *Part) areAlike(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) bool {
	definitions := p.fom.Model().Attributes
	first := definitions[attributes[0]-1]
	firstAudience := p.declarations.Audience(declaration.AttributeTopic(class, attributes[0]))
	for _, a := range attributes[1:] {
		other := definitions[a-1]
		if other.Order != first.Order || other.Transportation != first.Transportation {
			return false
		}
		audience := p.declarations.Audience(declaration.AttributeTopic(class, a))
		if !audience.HasSameFederates(firstAudience) {
			return false
		}
	}
	return true
}
