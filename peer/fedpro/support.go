package fedpro

import (
	"context"
	"math"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (f *federate) support(kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.GetFederateHandle:
		return aHandle(p.GetFederateHandle(a.Text(1)))
	case m.GetFederateName:
		return aText(p.GetFederateName(a.federate(1)))
	case m.GetObjectClassHandle:
		return aHandle(p.GetObjectClassHandle(a.Text(1)))
	case m.GetObjectClassName:
		return aText(p.GetObjectClassName(a.class(1)))
	case m.GetKnownObjectClassHandle:
		return aHandle(p.GetKnownObjectClassHandle(a.object(1)))
	case m.GetObjectInstanceHandle:
		return aHandle(p.GetObjectInstanceHandle(a.Text(1)))
	case m.GetObjectInstanceName:
		return aText(p.GetObjectInstanceName(a.object(1)))
	case m.GetAttributeHandle:
		return aHandle(p.GetAttributeHandle(a.class(1), a.Text(2)))
	case m.GetAttributeName:
		return aText(p.GetAttributeName(a.class(1), a.attribute(2)))
	case m.GetInteractionClassHandle:
		return aHandle(p.GetInteractionClassHandle(a.Text(1)))
	case m.GetInteractionClassName:
		return aText(p.GetInteractionClassName(a.interaction(1)))
	case m.GetParameterHandle:
		return aHandle(p.GetParameterHandle(a.interaction(1), a.Text(2)))
	case m.GetParameterName:
		return aText(p.GetParameterName(a.interaction(1), a.parameter(2)))
	case m.GetDimensionHandle:
		return aHandle(p.GetDimensionHandle(a.Text(1)))
	case m.GetDimensionName:
		return aText(p.GetDimensionName(a.dimension(1)))
	case m.GetDimensionUpperBound:
		return aBound(p.GetDimensionUpperBound(a.dimension(1)))
	case m.GetDimensionHandleSet:
		return aSet(p.GetDimensionHandleSet(a.region(1)))
	case m.GetRangeBounds:
		bounds, err := p.GetRangeBounds(a.region(1), a.dimension(2))
		return func(w *m.Writer) { putRange(w, 1, bounds) }, err
	case m.SetRangeBounds:
		bounds := a.Message(3)
		return nil, p.SetRangeBounds(a.region(1), peer.Range{Dimension: a.dimension(2), Lower: bounds.Uint(1), Upper: bounds.Uint(2)})
	case m.GetUpdateRateValue:
		return aRate(p.GetUpdateRateValue(a.Text(1)))
	case m.GetUpdateRateValueForAttribute:
		return aRate(p.GetUpdateRateValueForAttribute(a.object(1), a.attribute(2)))
	case m.GetOrderType:
		return anEnum(p.GetOrderType(a.Text(1)))
	case m.GetOrderName:
		return aText(p.GetOrderName(a.order(1)))
	case m.GetTransportationTypeHandle:
		return aHandle(p.GetTransportationTypeHandle(a.Text(1)))
	case m.GetTransportationTypeName:
		return aText(p.GetTransportationTypeName(a.transportation(1)))
	case m.GetAvailableDimensionsForObjectClass:
		return aSet(p.GetAvailableDimensionsForObjectClass(a.class(1)))
	case m.GetAvailableDimensionsForInteractionClass:
		return aSet(p.GetAvailableDimensionsForInteractionClass(a.interaction(1)))
	case m.NormalizeServiceGroup:
		return aPoint(p.NormalizeServiceGroup(peer.ServiceGroup(min(a.Uint(1), math.MaxUint8))))
	case m.NormalizeFederateHandle:
		return aPoint(p.NormalizeFederateHandle(a.federate(1)))
	case m.NormalizeObjectClassHandle:
		return aPoint(p.NormalizeObjectClassHandle(a.class(1)))
	case m.NormalizeInteractionClassHandle:
		return aPoint(p.NormalizeInteractionClassHandle(a.interaction(1)))
	case m.NormalizeObjectInstanceHandle:
		return aPoint(p.NormalizeObjectInstanceHandle(a.object(1)))
	}
	return nil, unknown(kind)
}

func (f *federate) switches(ctx context.Context, kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.GetAutomaticResignDirective:
		return anEnum(p.GetAutomaticResignDirective())
	case m.SetAutomaticResignDirective:
		return nil, p.SetAutomaticResignDirective(ctx, a.resignAction(1))
	case m.GetObjectClassRelevanceAdvisorySwitch:
		return aBool(p.GetObjectClassRelevanceAdvisorySwitch())
	case m.SetObjectClassRelevanceAdvisorySwitch:
		return nil, p.SetObjectClassRelevanceAdvisorySwitch(a.Bool(1))
	case m.GetAttributeRelevanceAdvisorySwitch:
		return aBool(p.GetAttributeRelevanceAdvisorySwitch())
	case m.SetAttributeRelevanceAdvisorySwitch:
		return nil, p.SetAttributeRelevanceAdvisorySwitch(a.Bool(1))
	case m.GetAttributeScopeAdvisorySwitch:
		return aBool(p.GetAttributeScopeAdvisorySwitch())
	case m.SetAttributeScopeAdvisorySwitch:
		return nil, p.SetAttributeScopeAdvisorySwitch(a.Bool(1))
	case m.GetInteractionRelevanceAdvisorySwitch:
		return aBool(p.GetInteractionRelevanceAdvisorySwitch())
	case m.SetInteractionRelevanceAdvisorySwitch:
		return nil, p.SetInteractionRelevanceAdvisorySwitch(a.Bool(1))
	case m.GetConveyRegionDesignatorSetsSwitch:
		return aBool(p.GetConveyRegionDesignatorSetsSwitch())
	case m.SetConveyRegionDesignatorSetsSwitch:
		return nil, p.SetConveyRegionDesignatorSetsSwitch(a.Bool(1))
	case m.GetServiceReportingSwitch:
		return aBool(p.GetServiceReportingSwitch())
	case m.SetServiceReportingSwitch:
		return nil, p.SetServiceReportingSwitch(a.Bool(1))
	case m.GetExceptionReportingSwitch:
		return aBool(p.GetExceptionReportingSwitch())
	case m.SetExceptionReportingSwitch:
		return nil, p.SetExceptionReportingSwitch(a.Bool(1))
	case m.GetSendServiceReportsToFileSwitch:
		return aBool(p.GetSendServiceReportsToFileSwitch())
	case m.SetSendServiceReportsToFileSwitch:
		return nil, p.SetSendServiceReportsToFileSwitch(a.Bool(1))
	case m.GetAutoProvideSwitch:
		return aBool(p.GetAutoProvideSwitch())
	case m.GetDelaySubscriptionEvaluationSwitch:
		return aBool(p.GetDelaySubscriptionEvaluationSwitch())
	case m.GetAdvisoriesUseKnownClassSwitch:
		return aBool(p.GetAdvisoriesUseKnownClassSwitch())
	case m.GetAllowRelaxedDDMSwitch:
		return aBool(p.GetAllowRelaxedDDMSwitch())
	case m.GetNonRegulatedGrantSwitch:
		return aBool(p.GetNonRegulatedGrantSwitch())
	}
	return nil, unknown(kind)
}
