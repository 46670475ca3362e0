package fedpro

import (
	"context"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (f *federate) declarations(kind m.Call, a args) error {
	switch p := f.peer; kind {
	case m.PublishObjectClassAttributes:
		return p.PublishObjectClassAttributes(a.class(1), a.attributes(2))
	case m.UnpublishObjectClass:
		return p.UnpublishObjectClass(a.class(1))
	case m.UnpublishObjectClassAttributes:
		return p.UnpublishObjectClassAttributes(a.class(1), a.attributes(2))
	case m.PublishInteractionClass:
		return p.PublishInteractionClass(a.interaction(1))
	case m.UnpublishInteractionClass:
		return p.UnpublishInteractionClass(a.interaction(1))
	case m.SubscribeObjectClassAttributes, m.SubscribeObjectClassAttributesWithRate:
		return p.SubscribeObjectClassAttributes(a.class(1), a.attributes(2), terms(true, a.Text(3))...)
	case m.SubscribeObjectClassAttributesPassively, m.SubscribeObjectClassAttributesPassivelyWithRate:
		return p.SubscribeObjectClassAttributes(a.class(1), a.attributes(2), terms(false, a.Text(3))...)
	case m.UnsubscribeObjectClass:
		return p.UnsubscribeObjectClass(a.class(1))
	case m.UnsubscribeObjectClassAttributes:
		return p.UnsubscribeObjectClassAttributes(a.class(1), a.attributes(2))
	case m.SubscribeInteractionClass:
		return p.SubscribeInteractionClass(a.interaction(1))
	case m.SubscribeInteractionClassPassively:
		return p.SubscribeInteractionClass(a.interaction(1), peer.Passive())
	case m.UnsubscribeInteractionClass:
		return p.UnsubscribeInteractionClass(a.interaction(1))
	case m.PublishObjectClassDirectedInteractions:
		return p.PublishObjectClassDirectedInteractions(a.class(1), a.interactions(2))
	case m.UnpublishObjectClassDirectedInteractions:
		return p.UnpublishObjectClassDirectedInteractions(a.class(1), nil)
	case m.UnpublishObjectClassDirectedInteractionsWithSet:
		return p.UnpublishObjectClassDirectedInteractions(a.class(1), a.interactions(2))
	case m.SubscribeObjectClassDirectedInteractions:
		return p.SubscribeObjectClassDirectedInteractions(a.class(1), a.interactions(2), false)
	case m.SubscribeObjectClassDirectedInteractionsUniversally:
		return p.SubscribeObjectClassDirectedInteractions(a.class(1), a.interactions(2), true)
	case m.UnsubscribeObjectClassDirectedInteractions:
		return p.UnsubscribeObjectClassDirectedInteractions(a.class(1), nil)
	case m.UnsubscribeObjectClassDirectedInteractionsWithSet:
		return p.UnsubscribeObjectClassDirectedInteractions(a.class(1), a.interactions(2))
	}
	return unknown(kind)
}

func terms(active bool, rate string) []peer.SubscribeOption {
	var options []peer.SubscribeOption
	if !active {
		options = append(options, peer.Passive())
	}
	if rate != "" {
		options = append(options, peer.UpdateRate(rate))
	}
	return options
}

func (a args) tag(n m.Field) peer.SendOption { return peer.Tag(a.Bytes(n)) }

func (f *federate) at(a args, n m.Field) peer.SendOption { return peer.At(f.time(a, n)) }

func (f *federate) attributeMap(a args, n m.Field) []peer.AttributeValue {
	return valuesOf(a.Message(n), &f.attributeValues)
}

func (f *federate) parameterMap(a args, n m.Field) []peer.ParameterValue {
	return valuesOf(a.Message(n), &f.parameterValues)
}

func (f *federate) objects(ctx context.Context, kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.ReserveObjectInstanceName:
		return nil, p.ReserveObjectInstanceName(a.Text(1))
	case m.ReleaseObjectInstanceName:
		return nil, p.ReleaseObjectInstanceName(a.Text(1))
	case m.ReserveMultipleObjectInstanceNames:
		return nil, p.ReserveMultipleObjectInstanceNames(a.names(1))
	case m.ReleaseMultipleObjectInstanceNames:
		return nil, p.ReleaseMultipleObjectInstanceNames(a.names(1))
	case m.RegisterObjectInstance, m.RegisterObjectInstanceWithName:
		return aHandle(p.RegisterObjectInstance(ctx, a.class(1), a.Text(2)))
	case m.UpdateAttributeValues:
		return noRetraction(p.UpdateAttributeValues(ctx, a.object(1), f.attributeMap(a, 2), a.tag(3)))
	case m.UpdateAttributeValuesWithTime:
		return aRetraction(p.UpdateAttributeValues(ctx, a.object(1), f.attributeMap(a, 2), a.tag(3), f.at(a, 4)))
	case m.SendInteraction:
		return noRetraction(p.SendInteraction(ctx, a.interaction(1), f.parameterMap(a, 2), a.tag(3)))
	case m.SendInteractionWithTime:
		return aRetraction(p.SendInteraction(ctx, a.interaction(1), f.parameterMap(a, 2), a.tag(3), f.at(a, 4)))
	case m.SendDirectedInteraction:
		return noRetraction(p.SendDirectedInteraction(ctx, a.interaction(1), a.object(2), f.parameterMap(a, 3), a.tag(4)))
	case m.SendDirectedInteractionWithTime:
		return aRetraction(p.SendDirectedInteraction(ctx, a.interaction(1), a.object(2), f.parameterMap(a, 3), a.tag(4), f.at(a, 5)))
	case m.DeleteObjectInstance:
		return noRetraction(p.DeleteObjectInstance(ctx, a.object(1), a.tag(2)))
	case m.DeleteObjectInstanceWithTime:
		return aRetraction(p.DeleteObjectInstance(ctx, a.object(1), a.tag(2), f.at(a, 3)))
	case m.RequestInstanceAttributeValueUpdate:
		return nil, p.RequestAttributeValueUpdate(a.object(1), a.attributes(2), a.Bytes(3))
	case m.RequestClassAttributeValueUpdate:
		return nil, p.RequestClassAttributeValueUpdate(a.class(1), a.attributes(2), a.Bytes(3))
	case m.LocalDeleteObjectInstance:
		return nil, p.LocalDeleteObjectInstance(a.object(1))
	case m.RequestAttributeTransportationTypeChange:
		return nil, p.RequestAttributeTransportationTypeChange(a.object(1), a.attributes(2), a.transportation(3))
	case m.ChangeDefaultAttributeTransportationType:
		return nil, p.ChangeDefaultAttributeTransportationType(a.class(1), a.attributes(2), a.transportation(3))
	case m.QueryAttributeTransportationType:
		return nil, p.QueryAttributeTransportationType(a.object(1), a.attribute(2))
	case m.RequestInteractionTransportationTypeChange:
		return nil, p.RequestInteractionTransportationTypeChange(a.interaction(1), a.transportation(2))
	case m.QueryInteractionTransportationType:
		return nil, p.QueryInteractionTransportationType(a.federate(1), a.interaction(2))
	}
	return nil, unknown(kind)
}

func (a args) pairs(n m.Field) []peer.AttributeRegions {
	var pairs []peer.AttributeRegions
	for in := range a.Message(n).Each(1) {
		pairs = append(pairs, peer.AttributeRegions{Attributes: args{in}.attributes(1), Regions: args{in}.regions(2)})
	}
	return pairs
}

func (f *federate) regions(ctx context.Context, kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.CreateRegion:
		return aHandle(p.CreateRegion(handlesOf[peer.DimensionHandle](a.Message(1))...))
	case m.CommitRegionModifications:
		return nil, p.CommitRegionModifications(a.regions(1)...)
	case m.DeleteRegion:
		return nil, p.DeleteRegion(a.region(1))
	case m.RegisterObjectInstanceWithRegions, m.RegisterObjectInstanceWithNameAndRegions:
		return aHandle(p.RegisterObjectInstanceWithRegions(ctx, a.class(1), a.Text(3), a.pairs(2)))
	case m.AssociateRegionsForUpdates:
		return nil, p.AssociateRegionsForUpdates(a.object(1), a.pairs(2))
	case m.UnassociateRegionsForUpdates:
		return nil, p.UnassociateRegionsForUpdates(a.object(1), a.pairs(2))
	case m.SubscribeObjectClassAttributesWithRegions, m.SubscribeObjectClassAttributesWithRegionsAndRate:
		return nil, p.SubscribeObjectClassAttributesWithRegions(a.class(1), a.pairs(2), terms(a.Bool(3), a.Text(4))...)
	case m.UnsubscribeObjectClassAttributesWithRegions:
		return nil, p.UnsubscribeObjectClassAttributesWithRegions(a.class(1), a.pairs(2))
	case m.SubscribeInteractionClassWithRegions:
		return nil, p.SubscribeInteractionClassWithRegions(a.interaction(1), a.regions(3), terms(a.Bool(2), "")...)
	case m.UnsubscribeInteractionClassWithRegions:
		return nil, p.UnsubscribeInteractionClassWithRegions(a.interaction(1), a.regions(2))
	case m.SendInteractionWithRegions:
		return noRetraction(p.SendInteraction(ctx, a.interaction(1), f.parameterMap(a, 2), peer.InRegions(a.regions(3)...), a.tag(4)))
	case m.SendInteractionWithRegionsAndTime:
		return aRetraction(p.SendInteraction(ctx, a.interaction(1), f.parameterMap(a, 2), peer.InRegions(a.regions(3)...), a.tag(4), f.at(a, 5)))
	case m.RequestAttributeValueUpdateWithRegions:
		return nil, p.RequestAttributeValueUpdateWithRegions(a.class(1), a.pairs(2), a.Bytes(3))
	}
	return nil, unknown(kind)
}
