package fedpro

import (
	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (f *federate) time(a args, n m.Field) peer.Time { return timeOf(a.Message(n), f.timeType) }

func (f *federate) logicalTime(kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.EnableTimeRegulation:
		return nil, p.EnableTimeRegulation(f.time(a, 1))
	case m.DisableTimeRegulation:
		return nil, p.DisableTimeRegulation()
	case m.EnableTimeConstrained:
		return nil, p.EnableTimeConstrained()
	case m.DisableTimeConstrained:
		return nil, p.DisableTimeConstrained()
	case m.TimeAdvanceRequest:
		return nil, p.TimeAdvanceRequest(f.time(a, 1))
	case m.TimeAdvanceRequestAvailable:
		return nil, p.TimeAdvanceRequestAvailable(f.time(a, 1))
	case m.NextMessageRequest:
		return nil, p.NextMessageRequest(f.time(a, 1))
	case m.NextMessageRequestAvailable:
		return nil, p.NextMessageRequestAvailable(f.time(a, 1))
	case m.FlushQueueRequest:
		return nil, p.FlushQueueRequest(f.time(a, 1))
	case m.EnableAsynchronousDelivery:
		return nil, p.EnableAsynchronousDelivery()
	case m.DisableAsynchronousDelivery:
		return nil, p.DisableAsynchronousDelivery()
	case m.QueryGALT:
		return aTimeIfSet(p.QueryGALT())
	case m.QueryLogicalTime:
		return aTime(p.QueryLogicalTime())
	case m.QueryLITS:
		return aTimeIfSet(p.QueryLITS())
	case m.ModifyLookahead:
		return nil, p.ModifyLookahead(f.time(a, 1))
	case m.QueryLookahead:
		return aTime(p.QueryLookahead())
	case m.Retract:
		return nil, p.Retract(a.retraction(1))
	case m.ChangeAttributeOrderType:
		return nil, p.ChangeAttributeOrderType(a.object(1), a.attributes(2), a.order(3))
	case m.ChangeDefaultAttributeOrderType:
		return nil, p.ChangeDefaultAttributeOrderType(a.class(1), a.attributes(2), a.order(3))
	case m.ChangeInteractionOrderType:
		return nil, p.ChangeInteractionOrderType(a.interaction(1), a.order(2))
	}
	return nil, unknown(kind)
}
