package peer

import (
	"cmp"
	"context"
	"fmt"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// manage carries out the MOM's orders for this federate, in turn, until none is left.
func (p *Peer) manage() {
	p.core.AwaitJoin()
	for {
		var o *mom.Order
		var answered bool
		if err := p.core.Query("", func(x *core.Execution) error {
			o = x.Management.Next()
			answered = o != nil && x.Management.Answer(o)
			return nil
		}); err != nil || o == nil {
			return
		}
		var err error
		if !answered {
			if call := p.serviceFor(o); o.Fault == nil {
				err = call()
			}
		}
		err = cmp.Or(o.Fault, err)
		if err != nil {
			// This fails only if the federate has left, and then it has nobody to tell.
			_ = p.core.Query("", func(x *core.Execution) error {
				x.Management.Refuse(o, err)
				return nil
			})
		}
	}
}

// These bind a service to its arguments, so that all of them are read before it is called.

func bind1[A any](service func(A) error, a A) func() error { return func() error { return service(a) } }

func bind2[A, B any](service func(A, B) error, a A, b B) func() error {
	return func() error { return service(a, b) }
}

// order reads the parameters that several of the MOM's orders have.
type order struct{ *mom.Order }

func (o order) object() ObjectInstanceHandle {
	return mom.Parameter(o.Order, "HLAobjectInstance", DecodeHandle[ObjectInstanceHandle])
}

func (o order) objectClass() ObjectClassHandle {
	return mom.Parameter(o.Order, "HLAobjectClass", DecodeHandle[ObjectClassHandle])
}

func (o order) attributes() []AttributeHandle {
	return mom.Parameter(o.Order, "HLAattributeList", DecodeHandles[AttributeHandle])
}

func (o order) interaction() InteractionClassHandle {
	return mom.Parameter(o.Order, "HLAinteractionClass", DecodeHandle[InteractionClassHandle])
}

func (o order) interactions() []InteractionClassHandle {
	return mom.Parameter(o.Order, "HLAinteractionClassList", DecodeHandles[InteractionClassHandle])
}

func (o order) activity() SubscribeOption { return SubscribeOption{passive: !o.Flag("HLAactive")} }

func (o order) sendOrder() Order { return Receive + Order(o.Number("HLAsendOrder", 0, 1)) }

func (o order) resignAction(name string) ResignAction {
	return ResignAction(o.Number(name, int32(UnconditionallyDivestAttributes), int32(NoAction)))
}

func (o order) transportation() Transportation {
	return mom.Parameter(o.Order, "HLAtransportation", func(data []byte) (Transportation, error) {
		name, err := encoding.UnicodeString.Decode(data)
		t, invalid := named(name, Reliable, BestEffort, ErrInvalidTransportationName)
		return t, cmp.Or(err, invalid)
	})
}

// serviceFor reads an order's parameters, and returns the call that carries it out.
func (p *Peer) serviceFor(o *mom.Order) func() error {
	for _, find := range []func(order) func() error{p.adjustment, p.federationService, p.declarationService, p.objectService, p.timeService} {
		if call := find(order{o}); call != nil {
			return call
		}
	}
	return func() error { return fmt.Errorf("%w: %s is no order", ErrInteractionClassNotDefined, o.Class.Name) }
}

func (p *Peer) adjustment(o order) func() error {
	switch o.Class.Name {
	case "HLAsetServiceReporting":
		return bind1(p.SetServiceReportingSwitch, o.Flag("HLAreportingState"))
	case "HLAsetExceptionReporting":
		return bind1(p.SetExceptionReportingSwitch, o.Flag("HLAreportingState"))
	case "HLAsetSwitches":
		return p.setSwitches(o)
	case "HLAmodifyAttributeState":
		object := o.object()
		attributes := []AttributeHandle{mom.Parameter(o.Order, "HLAattribute", DecodeHandle[AttributeHandle])}
		if owned := o.Number("HLAattributeState", 0, 1) == 1; owned {
			return func() error { return p.AttributeOwnershipAcquisitionIfAvailable(object, attributes, nil) }
		}
		return bind2(p.divestByOrder, object, attributes)
	}
	return nil
}

func (p *Peer) divestByOrder(object ObjectInstanceHandle, attributes []AttributeHandle) error {
	return p.UnconditionalAttributeOwnershipDivestiture(context.Background(), object, attributes, nil)
}

func (p *Peer) setSwitches(o order) func() error {
	var calls []func() error
	for _, s := range []struct {
		name string
		set  func(bool) error
	}{
		{"HLAserviceReporting", p.SetServiceReportingSwitch}, // first, since only this one can be refused
		{"HLAexceptionReporting", p.SetExceptionReportingSwitch},
		{"HLAsendServiceReportsToFile", p.SetSendServiceReportsToFileSwitch},
		{"HLAconveyRegionDesignatorSets", p.SetConveyRegionDesignatorSetsSwitch},
		{"HLAobjectClassRelevanceAdvisory", p.SetObjectClassRelevanceAdvisorySwitch},
		{"HLAattributeRelevanceAdvisory", p.SetAttributeRelevanceAdvisorySwitch},
		{"HLAattributeScopeAdvisory", p.SetAttributeScopeAdvisorySwitch},
		{"HLAinteractionRelevanceAdvisory", p.SetInteractionRelevanceAdvisorySwitch},
	} {
		if o.Has(s.name) {
			calls = append(calls, bind1(s.set, o.Flag(s.name)))
		}
	}
	if name := "HLAautomaticResignAction"; o.Has(name) {
		calls = append(calls, bind2(p.SetAutomaticResignDirective, context.Background(), o.resignAction(name)))
	}
	return func() (err error) {
		for i := 0; i < len(calls) && err == nil; i++ {
			err = calls[i]()
		}
		return err
	}
}

func (p *Peer) federationService(o order) func() error {
	switch o.Class.Name {
	case "HLAresignFederationExecution":
		return bind2(p.core.Dismiss, o.resignAction("HLAresignAction"), fmt.Sprintf("%q resigned it through the MOM", o.From))
	case "HLAsynchronizationPointAchieved":
		return bind2(p.SynchronizationPointAchieved, mom.Parameter(o.Order, "HLAlabel", encoding.UnicodeString.Decode), true)
	case "HLAfederateSaveBegun":
		return p.FederateSaveBegun
	case "HLAfederateSaveComplete":
		if o.Flag("HLAsuccessIndicator") {
			return p.FederateSaveComplete
		}
		return p.FederateSaveNotComplete
	case "HLAfederateRestoreComplete":
		if o.Flag("HLAsuccessIndicator") {
			return p.FederateRestoreComplete
		}
		return p.FederateRestoreNotComplete
	}
	return nil
}

func (p *Peer) declarationService(o order) func() error {
	switch o.Class.Name {
	case "HLApublishObjectClassAttributes":
		return bind2(p.PublishObjectClassAttributes, o.objectClass(), o.attributes())
	case "HLAunpublishObjectClassAttributes":
		return bind2(p.UnpublishObjectClassAttributes, o.objectClass(), o.attributes())
	case "HLApublishInteractionClass":
		return bind1(p.PublishInteractionClass, o.interaction())
	case "HLAunpublishInteractionClass":
		return bind1(p.UnpublishInteractionClass, o.interaction())
	case "HLAsubscribeObjectClassAttributes":
		class := o.objectClass()
		attributes := o.attributes()
		activity := o.activity()
		return func() error { return p.SubscribeObjectClassAttributes(class, attributes, activity) }
	case "HLAunsubscribeObjectClassAttributes":
		return bind2(p.UnsubscribeObjectClassAttributes, o.objectClass(), o.attributes())
	case "HLAsubscribeInteractionClass":
		class := o.interaction()
		activity := o.activity()
		return func() error { return p.SubscribeInteractionClass(class, activity) }
	case "HLAunsubscribeInteractionClass":
		return bind1(p.UnsubscribeInteractionClass, o.interaction())
	case "HLApublishObjectClassDirectedInteractions":
		return bind2(p.PublishObjectClassDirectedInteractions, o.objectClass(), o.interactions())
	case "HLAunpublishObjectClassDirectedInteractions":
		return bind2(p.UnpublishObjectClassDirectedInteractions, o.objectClass(), o.interactions())
	case "HLAsubscribeObjectClassDirectedInteractions":
		class := o.objectClass()
		interactions := o.interactions()
		return func() error { return p.SubscribeObjectClassDirectedInteractions(class, interactions, false) }
	case "HLAunsubscribeObjectClassDirectedInteractions":
		return bind2(p.UnsubscribeObjectClassDirectedInteractions, o.objectClass(), o.interactions())
	}
	return nil
}

func (p *Peer) objectService(o order) func() error {
	switch o.Class.Name {
	case "HLAdeleteObjectInstance":
		object := o.object()
		options := []SendOption(nil)
		if o.Has("HLAtag") {
			options = append(options, Tag(mom.Parameter(o.Order, "HLAtag", encoding.OpaqueData.Decode)))
		}
		if o.Has("HLAtimeStamp") {
			options = append(options, At(o.Time("HLAtimeStamp")))
		}
		return func() error {
			_, err := p.DeleteObjectInstance(context.Background(), object, options...)
			return err
		}
	case "HLAlocalDeleteObjectInstance":
		return bind1(p.LocalDeleteObjectInstance, o.object())
	case "HLArequestAttributeTransportationTypeChange":
		object := o.object()
		attributes := o.attributes()
		t := o.transportation()
		return func() error { return p.RequestAttributeTransportationTypeChange(object, attributes, t) }
	case "HLArequestInteractionTransportationTypeChange":
		return bind2(p.RequestInteractionTransportationTypeChange, o.interaction(), o.transportation())
	case "HLAunconditionalAttributeOwnershipDivestiture":
		return bind2(p.divestByOrder, o.object(), o.attributes())
	}
	return nil
}

func (p *Peer) timeService(o order) func() error {
	switch o.Class.Name {
	case "HLAenableTimeRegulation":
		return bind1(p.EnableTimeRegulation, o.Time("HLAlookahead"))
	case "HLAdisableTimeRegulation":
		return p.DisableTimeRegulation
	case "HLAenableTimeConstrained":
		return p.EnableTimeConstrained
	case "HLAdisableTimeConstrained":
		return p.DisableTimeConstrained
	case "HLAtimeAdvanceRequest":
		return bind1(p.TimeAdvanceRequest, o.Time("HLAtimeStamp"))
	case "HLAtimeAdvanceRequestAvailable":
		return bind1(p.TimeAdvanceRequestAvailable, o.Time("HLAtimeStamp"))
	case "HLAnextMessageRequest":
		return bind1(p.NextMessageRequest, o.Time("HLAtimeStamp"))
	case "HLAnextMessageRequestAvailable":
		return bind1(p.NextMessageRequestAvailable, o.Time("HLAtimeStamp"))
	case "HLAflushQueueRequest":
		return bind1(p.FlushQueueRequest, o.Time("HLAtimeStamp"))
	case "HLAenableAsynchronousDelivery":
		return p.EnableAsynchronousDelivery
	case "HLAdisableAsynchronousDelivery":
		return p.DisableAsynchronousDelivery
	case "HLAmodifyLookahead":
		return bind1(p.ModifyLookahead, o.Time("HLAlookahead"))
	case "HLAchangeAttributeOrderType":
		object := o.object()
		attributes := o.attributes()
		sendOrder := o.sendOrder()
		return func() error { return p.ChangeAttributeOrderType(object, attributes, sendOrder) }
	case "HLAchangeInteractionOrderType":
		return bind2(p.ChangeInteractionOrderType, o.interaction(), o.sendOrder())
	}
	return nil
}
