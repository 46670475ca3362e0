package peer

import (
	"github.com/meshrti/meshrti/peer/internal/core"
)

// The 2025 edition sets and gets the advisory switches. The 2010 edition enables and disables them,
// and refuses to do either twice.

func getObjectClassRelevanceAdvisorySwitch(x *core.Execution) (bool, error) {
	return x.Switches.ObjectClassRelevanceAdvisory, nil
}

func setObjectClassRelevanceAdvisorySwitch(x *core.Execution, on bool) error {
	setRelevance(x, &x.Switches.ObjectClassRelevanceAdvisory, on)
	return nil
}

func enableObjectClassRelevanceAdvisorySwitch(x *core.Execution) error {
	if x.Switches.ObjectClassRelevanceAdvisory {
		return ErrObjectClassRelevanceAdvisorySwitchIsOn
	}
	return setObjectClassRelevanceAdvisorySwitch(x, true)
}

func disableObjectClassRelevanceAdvisorySwitch(x *core.Execution) error {
	if !x.Switches.ObjectClassRelevanceAdvisory {
		return ErrObjectClassRelevanceAdvisorySwitchIsOff
	}
	return setObjectClassRelevanceAdvisorySwitch(x, false)
}

func getAttributeRelevanceAdvisorySwitch(x *core.Execution) (bool, error) {
	return x.Switches.AttributeRelevanceAdvisory, nil
}

func setAttributeRelevanceAdvisorySwitch(x *core.Execution, on bool) error {
	setRelevance(x, &x.Switches.AttributeRelevanceAdvisory, on)
	return nil
}

func enableAttributeRelevanceAdvisorySwitch(x *core.Execution) error {
	if x.Switches.AttributeRelevanceAdvisory {
		return ErrAttributeRelevanceAdvisorySwitchIsOn
	}
	return setAttributeRelevanceAdvisorySwitch(x, true)
}

func disableAttributeRelevanceAdvisorySwitch(x *core.Execution) error {
	if !x.Switches.AttributeRelevanceAdvisory {
		return ErrAttributeRelevanceAdvisorySwitchIsOff
	}
	return setAttributeRelevanceAdvisorySwitch(x, false)
}

func getInteractionRelevanceAdvisorySwitch(x *core.Execution) (bool, error) {
	return x.Switches.InteractionRelevanceAdvisory, nil
}

func setInteractionRelevanceAdvisorySwitch(x *core.Execution, on bool) error {
	setRelevance(x, &x.Switches.InteractionRelevanceAdvisory, on)
	return nil
}

func enableInteractionRelevanceAdvisorySwitch(x *core.Execution) error {
	if x.Switches.InteractionRelevanceAdvisory {
		return ErrInteractionRelevanceAdvisorySwitchIsOn
	}
	return setInteractionRelevanceAdvisorySwitch(x, true)
}

func disableInteractionRelevanceAdvisorySwitch(x *core.Execution) error {
	if !x.Switches.InteractionRelevanceAdvisory {
		return ErrInteractionRelevanceAdvisorySwitchIsOff
	}
	return setInteractionRelevanceAdvisorySwitch(x, false)
}

func getAttributeScopeAdvisorySwitch(x *core.Execution) (bool, error) {
	return x.Switches.AttributeScopeAdvisory, nil
}

func setAttributeScopeAdvisorySwitch(x *core.Execution, on bool) error {
	if x.Switches.AttributeScopeAdvisory != on {
		x.Objects.SetScopeAdvisory(on)
	}
	return nil
}

func enableAttributeScopeAdvisorySwitch(x *core.Execution) error {
	if x.Switches.AttributeScopeAdvisory {
		return ErrAttributeScopeAdvisorySwitchIsOn
	}
	return setAttributeScopeAdvisorySwitch(x, true)
}

func disableAttributeScopeAdvisorySwitch(x *core.Execution) error {
	if !x.Switches.AttributeScopeAdvisory {
		return ErrAttributeScopeAdvisorySwitchIsOff
	}
	return setAttributeScopeAdvisorySwitch(x, false)
}

// setRelevance sets the switch of a relevance advisory, and gives the advice that a change of it calls for.
func setRelevance(x *core.Execution, advisorySwitch *bool, on bool) {
	if *advisorySwitch != on {
		*advisorySwitch = on
		x.Advisories.Reconsider()
	}
}

// The federate's other switches.

func getConveyRegionDesignatorSetsSwitch(x *core.Execution) (bool, error) {
	return x.Switches.ConveyRegionDesignatorSets, nil
}

func setConveyRegionDesignatorSetsSwitch(x *core.Execution, on bool) error {
	x.Switches.ConveyRegionDesignatorSets = on
	return nil
}

func getServiceReportingSwitch(x *core.Execution) (bool, error) {
	return x.Switches.ServiceReporting, nil
}

func setServiceReportingSwitch(x *core.Execution, on bool) error {
	return x.Management.SetServiceReporting(on)
}

func getExceptionReportingSwitch(x *core.Execution) (bool, error) {
	return x.Switches.ExceptionReporting, nil
}

func setExceptionReportingSwitch(x *core.Execution, on bool) error {
	x.Management.SetExceptionReporting(on)
	return nil
}

func getSendServiceReportsToFileSwitch(x *core.Execution) (bool, error) {
	return x.Switches.SendServiceReportsToFile, nil
}

func setSendServiceReportsToFileSwitch(x *core.Execution, on bool) error {
	x.Switches.SendServiceReportsToFile = on
	return nil
}

// The switches of the whole federation.

func getAutoProvideSwitch(x *core.Execution) (bool, error) {
	return x.Advisories.AutoProvide(), nil
}

func getAdvisoriesUseKnownClassSwitch(x *core.Execution) (bool, error) {
	return x.FOM.Model().Switches.AdvisoriesUseKnownClass, nil
}

func getDelaySubscriptionEvaluationSwitch(x *core.Execution) (bool, error) {
	return x.FOM.Model().Switches.DelaySubscriptionEvaluation, nil
}

func getNonRegulatedGrantSwitch(x *core.Execution) (bool, error) {
	return x.FOM.Model().Switches.NonRegulatedGrant, nil
}

func getAllowRelaxedDDMSwitch(x *core.Execution) (bool, error) {
	return x.FOM.Model().Switches.AllowRelaxedDDM, nil
}
