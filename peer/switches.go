package peer

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
)

// relevance picks the switch of one relevance advisory.
type relevance func(*omt.Switches) *bool

func classRelevance(s *omt.Switches) *bool       { return &s.ObjectClassRelevanceAdvisory }
func attributeRelevance(s *omt.Switches) *bool   { return &s.AttributeRelevanceAdvisory }
func interactionRelevance(s *omt.Switches) *bool { return &s.InteractionRelevanceAdvisory }

// setRelevance sets a switch. If it is so already, the result is already.
func (p *Peer) setRelevance(service string, pick relevance, on bool, already error) error {
	return p.core.Do(service, func(x *core.Execution) error {
		supplySetting(x, on, already)
		if *pick(&x.Switches) == on {
			return already
		}
		*pick(&x.Switches) = on
		x.Advisories.Reconsider()
		return nil
	})
}

// supplySetting notes the argument of a service that sets a switch. Those that enable or disable one, and so can fail, have none.
func supplySetting(x *core.Execution, on bool, already error) {
	if already == nil {
		x.Supply(on)
	}
}

func (p *Peer) getSwitch(service string, get func(*core.Execution) bool) (bool, error) {
	return do(p, service, func(x *core.Execution) (bool, error) { return get(x), nil })
}

// EnableObjectClassRelevanceAdvisorySwitch turns on StartRegistrationForObjectClass and StopRegistrationForObjectClass,
// starting with what changed while it was off.
func (p *Peer) EnableObjectClassRelevanceAdvisorySwitch() error {
	return p.setRelevance("enableObjectClassRelevanceAdvisorySwitch", classRelevance, true, ErrObjectClassRelevanceAdvisorySwitchIsOn)
}

// DisableObjectClassRelevanceAdvisorySwitch turns them off.
func (p *Peer) DisableObjectClassRelevanceAdvisorySwitch() error {
	return p.setRelevance("disableObjectClassRelevanceAdvisorySwitch", classRelevance, false, ErrObjectClassRelevanceAdvisorySwitchIsOff)
}

// SetObjectClassRelevanceAdvisorySwitch turns them on or off, whichever they were.
func (p *Peer) SetObjectClassRelevanceAdvisorySwitch(on bool) error {
	return p.setRelevance("setObjectClassRelevanceAdvisorySwitch", classRelevance, on, nil)
}

// GetObjectClassRelevanceAdvisorySwitch reports whether they are on.
func (p *Peer) GetObjectClassRelevanceAdvisorySwitch() (bool, error) {
	return p.getSwitch("getObjectClassRelevanceAdvisorySwitch", func(x *core.Execution) bool { return x.Switches.ObjectClassRelevanceAdvisory })
}

// EnableAttributeRelevanceAdvisorySwitch turns on TurnUpdatesOnForObjectInstance and TurnUpdatesOffForObjectInstance,
// starting with what changed while it was off.
func (p *Peer) EnableAttributeRelevanceAdvisorySwitch() error {
	return p.setRelevance("enableAttributeRelevanceAdvisorySwitch", attributeRelevance, true, ErrAttributeRelevanceAdvisorySwitchIsOn)
}

// DisableAttributeRelevanceAdvisorySwitch turns them off.
func (p *Peer) DisableAttributeRelevanceAdvisorySwitch() error {
	return p.setRelevance("disableAttributeRelevanceAdvisorySwitch", attributeRelevance, false, ErrAttributeRelevanceAdvisorySwitchIsOff)
}

// SetAttributeRelevanceAdvisorySwitch turns them on or off, whichever they were.
func (p *Peer) SetAttributeRelevanceAdvisorySwitch(on bool) error {
	return p.setRelevance("setAttributeRelevanceAdvisorySwitch", attributeRelevance, on, nil)
}

// GetAttributeRelevanceAdvisorySwitch reports whether they are on.
func (p *Peer) GetAttributeRelevanceAdvisorySwitch() (bool, error) {
	return p.getSwitch("getAttributeRelevanceAdvisorySwitch", func(x *core.Execution) bool { return x.Switches.AttributeRelevanceAdvisory })
}

// EnableInteractionRelevanceAdvisorySwitch turns on TurnInteractionsOn and TurnInteractionsOff,
// starting with what changed while it was off.
func (p *Peer) EnableInteractionRelevanceAdvisorySwitch() error {
	return p.setRelevance("enableInteractionRelevanceAdvisorySwitch", interactionRelevance, true, ErrInteractionRelevanceAdvisorySwitchIsOn)
}

// DisableInteractionRelevanceAdvisorySwitch turns them off.
func (p *Peer) DisableInteractionRelevanceAdvisorySwitch() error {
	return p.setRelevance("disableInteractionRelevanceAdvisorySwitch", interactionRelevance, false, ErrInteractionRelevanceAdvisorySwitchIsOff)
}

// SetInteractionRelevanceAdvisorySwitch turns them on or off, whichever they were.
func (p *Peer) SetInteractionRelevanceAdvisorySwitch(on bool) error {
	return p.setRelevance("setInteractionRelevanceAdvisorySwitch", interactionRelevance, on, nil)
}

// GetInteractionRelevanceAdvisorySwitch reports whether they are on.
func (p *Peer) GetInteractionRelevanceAdvisorySwitch() (bool, error) {
	return p.getSwitch("getInteractionRelevanceAdvisorySwitch", func(x *core.Execution) bool { return x.Switches.InteractionRelevanceAdvisory })
}

// EnableAttributeScopeAdvisorySwitch turns on AttributesInScope and AttributesOutOfScope.
func (p *Peer) EnableAttributeScopeAdvisorySwitch() error {
	return p.scopeAdvisory("enableAttributeScopeAdvisorySwitch", true, ErrAttributeScopeAdvisorySwitchIsOn)
}

// DisableAttributeScopeAdvisorySwitch turns them off.
func (p *Peer) DisableAttributeScopeAdvisorySwitch() error {
	return p.scopeAdvisory("disableAttributeScopeAdvisorySwitch", false, ErrAttributeScopeAdvisorySwitchIsOff)
}

func (p *Peer) scopeAdvisory(service string, on bool, already error) error {
	return p.core.Do(service, func(x *core.Execution) error {
		supplySetting(x, on, already)
		if x.Switches.AttributeScopeAdvisory == on {
			return already
		}
		x.Objects.SetScopeAdvisory(on)
		return nil
	})
}

// SetAttributeScopeAdvisorySwitch turns AttributesInScope and AttributesOutOfScope on or off, whichever they were.
func (p *Peer) SetAttributeScopeAdvisorySwitch(on bool) error {
	return p.scopeAdvisory("setAttributeScopeAdvisorySwitch", on, nil)
}

// GetAttributeScopeAdvisorySwitch reports whether they are on.
func (p *Peer) GetAttributeScopeAdvisorySwitch() (bool, error) {
	return p.getSwitch("getAttributeScopeAdvisorySwitch", func(x *core.Execution) bool { return x.Switches.AttributeScopeAdvisory })
}

// SetConveyRegionDesignatorSetsSwitch says whether callbacks get Message.Regions.
func (p *Peer) SetConveyRegionDesignatorSetsSwitch(on bool) error {
	return p.core.Do("setConveyRegionDesignatorSetsSwitch", func(x *core.Execution) error {
		x.Supply(on)
		x.Switches.ConveyRegionDesignatorSets = on
		return nil
	})
}

// GetConveyRegionDesignatorSetsSwitch reports whether callbacks get Message.Regions.
func (p *Peer) GetConveyRegionDesignatorSetsSwitch() (bool, error) {
	return p.getSwitch("getConveyRegionDesignatorSetsSwitch", func(x *core.Execution) bool { return x.Switches.ConveyRegionDesignatorSets })
}

// SetServiceReportingSwitch says whether this federate's calls are reported as HLAreportServiceInvocation.
// A federate that subscribes to that class cannot turn it on.
func (p *Peer) SetServiceReportingSwitch(on bool) error {
	return p.core.Do("setServiceReportingSwitch", func(x *core.Execution) error {
		x.Supply(on)
		return x.Management.SetServiceReporting(on)
	})
}

// GetServiceReportingSwitch reports whether they are.
func (p *Peer) GetServiceReportingSwitch() (bool, error) {
	return p.getSwitch("getServiceReportingSwitch", func(x *core.Execution) bool { return x.Switches.ServiceReporting })
}

// SetExceptionReportingSwitch says whether this federate's failed calls are reported as HLAreportException.
func (p *Peer) SetExceptionReportingSwitch(on bool) error {
	return p.core.Do("setExceptionReportingSwitch", func(x *core.Execution) error {
		x.Supply(on)
		x.Management.SetExceptionReporting(on)
		return nil
	})
}

// GetExceptionReportingSwitch reports whether they are.
func (p *Peer) GetExceptionReportingSwitch() (bool, error) {
	return p.getSwitch("getExceptionReportingSwitch", func(x *core.Execution) bool { return x.Switches.ExceptionReporting })
}

// SetSendServiceReportsToFileSwitch says whether service reports go to Config.Log in place of the federation.
func (p *Peer) SetSendServiceReportsToFileSwitch(on bool) error {
	return p.core.Do("setSendServiceReportsToFileSwitch", func(x *core.Execution) error {
		x.Supply(on)
		x.Switches.SendServiceReportsToFile = on
		return nil
	})
}

// GetSendServiceReportsToFileSwitch reports whether they do.
func (p *Peer) GetSendServiceReportsToFileSwitch() (bool, error) {
	return p.getSwitch("getSendServiceReportsToFileSwitch", func(x *core.Execution) bool { return x.Switches.SendServiceReportsToFile })
}

// GetAutoProvideSwitch reports whether each discovery asks the object's owners to provide its values.
// The FOM sets it for the federation, and the MOM can change it.
func (p *Peer) GetAutoProvideSwitch() (bool, error) {
	return p.getSwitch("getAutoProvideSwitch", func(x *core.Execution) bool { return x.Advisories.AutoProvide() })
}

// GetAdvisoriesUseKnownClassSwitch reports whether the advice to update an object counts only each subscription
// at the class that its federate knows the object as. Otherwise all count, at the registered class and above.
func (p *Peer) GetAdvisoriesUseKnownClassSwitch() (bool, error) {
	return p.getSwitch("getAdvisoriesUseKnownClassSwitch", func(x *core.Execution) bool { return x.FOM.Model().Switches.AdvisoriesUseKnownClass })
}

// GetDelaySubscriptionEvaluationSwitch reports whether a message needs a subscription only when it is delivered,
// and not also when it is sent. Every message then goes to every federate.
func (p *Peer) GetDelaySubscriptionEvaluationSwitch() (bool, error) {
	return p.getSwitch("getDelaySubscriptionEvaluationSwitch", func(x *core.Execution) bool { return x.FOM.Model().Switches.DelaySubscriptionEvaluation })
}

// GetNonRegulatedGrantSwitch returns the FOM's switch. If a module turns it off, a constrained federate is granted
// no advance while no other regulates. If none states it, it reads as off, but grants need no regulator, as before 2025.
func (p *Peer) GetNonRegulatedGrantSwitch() (bool, error) {
	return p.getSwitch("getNonRegulatedGrantSwitch", func(x *core.Execution) bool { return x.FOM.Model().Switches.NonRegulatedGrant })
}

// GetAllowRelaxedDDMSwitch returns the FOM's switch. It only permits more deliveries, so regions are matched exactly either way.
func (p *Peer) GetAllowRelaxedDDMSwitch() (bool, error) {
	return p.getSwitch("getAllowRelaxedDDMSwitch", func(x *core.Execution) bool { return x.FOM.Model().Switches.AllowRelaxedDDM })
}
