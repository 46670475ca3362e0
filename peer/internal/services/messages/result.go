package messages

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// ResultPlan is an update of a microservice's outputs that has been admitted, although their values are not known yet.
type ResultPlan struct {
	Header record.Header
	// Retraction is valid if the result goes in timestamp order.
	Retraction hla.RetractionHandle
	// Subscribers is who subscribes to any of the outputs now.
	Subscribers members.Set
	Records     []ResultRecord
	// RecordOf holds, for each output, the index of its record. It is valid until the next send.
	RecordOf []int
}

// ResultRecord is one record of a ResultPlan.
type ResultRecord struct {
	To members.Set
	// Regions is nil for the default region.
	Regions []*regions.Region
}

// PlanResult checks an update of a microservice's inputs, and plans the update of its outputs that answers it.
// That has the time and order of the inputs, and the regions and subscribers that the outputs have now. It is always reliable.
func (p *Part) PlanResult(o *objects.Object, inputs []omt.AttributeHandle, outputs []*omt.Attribute, options *Options) (ResultPlan, error) {
	if err := p.begin(uint64(o.Handle), options); err != nil {
		return ResultPlan{}, err
	}
	p.objects.CatchUp(o)
	inOrder, err := p.checkInputs(o, inputs)
	if err != nil {
		return ResultPlan{}, err
	}

	var result ResultPlan
	result.Subscribers, err = p.planOutputs(o, outputs, inOrder)
	if err != nil {
		return ResultPlan{}, err
	}
	result.Retraction, err = p.admit()
	if err != nil {
		return ResultPlan{}, err
	}
	// The call should leave without waiting for a bound, so that the service can work while the federate does.
	p.outbox.DelayFlush(false)

	result.Header = p.plan.header
	if inOrder {
		result.Header.Flags |= record.InOrder
	}
	result.RecordOf = p.plan.recordOf
	for _, out := range p.plan.records {
		result.Records = append(result.Records, ResultRecord{To: out.to, Regions: out.regions})
	}
	return result, nil
}

// checkInputs reports whether any of the inputs would go in timestamp order. It leaves the plan empty.
func (p *Part) checkInputs(o *objects.Object, inputs []omt.AttributeHandle) (inOrder bool, err error) {
	for _, a := range inputs {
		if err := p.objects.CheckOwned(o, a); err != nil {
			return false, p.refuseAttribute(o, a)
		}
		first := p.plan.give(uint32(a))
		if !first {
			return false, p.refuseAttribute(o, a)
		}
		index := p.recordForAttribute(o, a, p.mayOrder())
		inOrder = inOrder || p.plan.records[index].inOrder
	}
	p.plan.records = p.plan.records[:0]
	return inOrder, nil
}

// planOutputs sorts the outputs into records, and returns who subscribes to any of them.
func (p *Part) planOutputs(o *objects.Object, outputs []*omt.Attribute, inOrder bool) (subscribers members.Set, err error) {
	const ownOrderCounts = false
	for _, output := range outputs {
		if err := p.objects.CheckOwned(o, output.Handle); err != nil {
			return subscribers, err
		}
		index := p.recordForAttribute(o, output.Handle, ownOrderCounts)
		to := p.objects.Receivers(o, output.Handle)
		out := &p.plan.records[index]
		out.to = out.to.Union(to)
		out.size += record.ValueOverhead
		p.plan.recordOf = append(p.plan.recordOf, index)
		subscribers = subscribers.Union(to)
	}

	for i := range p.plan.records {
		p.plan.records[i].inOrder = inOrder
		p.plan.records[i].lane = link.Data
	}
	return subscribers, nil
}

// ReceiveResult queues one record of the result of a call, which its owner gave that number.
func (p *Part) ReceiveResult(owner *bus.Federate, call uint64, body []byte) {
	flags, t, ok := record.Peek(body)
	if !ok {
		return
	}
	item := delivery.Item{Handler: &p.receiver, Record: body, From: owner.Handle, Kind: byte(bus.RecordUpdate)}
	if !flags.Has(record.InOrder) {
		p.queue.Add(item)
		return
	}
	// Results arrive in the order in which the services finish. Those of equal time are delivered
	// in the order of the calls instead, and before any federate's own messages, such as a deletion.
	p.timing.Receive(t, lbts.Rank{Tier: lbts.First, Name: owner.Name, Number: call}, &item)
}
