package mom

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Call describes one call of a service or a callback.
type Call struct {
	// Service is the standard's name for it.
	Service string
	Group   hla.ServiceGroup
	// Arguments are as Describe returns them.
	Arguments []string
	// Result is nil if the service has none.
	Result any
}

// Report describes a call that has ended. It is a function so that nothing is described while nothing is reported.
// It is nil for a call that is never reported.
type Report func() Call

// SetServiceReporting says whether this federate's calls are reported.
func (p *Part) SetServiceReporting(on bool) error {
	subscription := p.in.Declarations.Interest(p.roster.Self().Slot, declaration.InteractionTopic(invocationReport.Handle))
	if on && subscription != nil {
		return hla.ErrReportServiceInvocationsAreSubscribed
	}
	p.switches.ServiceReporting = on
	p.scheduler.RequestReconcile()
	return nil
}

// SetExceptionReporting says whether this federate's failed calls are reported.
func (p *Part) SetExceptionReporting(on bool) {
	p.switches.ExceptionReporting = on
	p.scheduler.RequestReconcile()
}

// ReportCall reports a service that has ended with err, as far as the switches ask for that.
// It is small enough to be inlined, so it costs a send next to nothing.
func (p *Part) ReportCall(report Report, err error) {
	if p.reporting {
		p.reportCall(report, err)
	}
}

func (p *Part) reportCall(report Report, err error) {
	self := p.roster.Self()
	reportsException := err != nil && p.switches.ExceptionReporting
	wanted := reportsException || p.switches.ServiceReporting
	if report == nil || self == nil || !wanted {
		return
	}

	call := report()
	if reportsException {
		p.send(p.listenersWithRoom(exceptionReport), exceptionReport, self.Handle, fields{
			"HLAservice":   text(call.Service),
			"HLAexception": text(describeError(err)),
		})
	}
	if p.switches.ServiceReporting {
		p.reportInvocation(call, err)
	}
}

// ReportCallback reports a callback that has had its turn and is about to run.
func (p *Part) ReportCallback(h delivery.Handler) {
	if p.callbackReports == nil {
		p.callbackReports = p.newCallbackReports()
	}
	h.Invoke(p.callbackReports)
}

func (p *Part) newCallbackReports() *hla.Callbacks {
	callbacks := reportingCallbacks(func(call Call) { p.reportInvocation(call, nil) })
	reportInteraction := callbacks.ReceiveInteraction
	callbacks.ReceiveInteraction = func(received hla.Interaction) {
		if !mayBeServiceReport(received.Class) {
			reportInteraction(received)
		}
	}
	return callbacks
}

// mayBeServiceReport reports whether an interaction may be a service report, through a subscription to a class above.
// If its receipt were reported too, two federates could answer each other for ever.
func mayBeServiceReport(receivedAs omt.InteractionClassHandle) bool {
	for class := invocationReport; class != nil; class = class.Parent {
		if class.Handle == receivedAs {
			return true
		}
	}
	return false
}

func (p *Part) reportInvocation(call Call, err error) {
	self := p.roster.Self()
	serial := p.invocations
	p.invocations++

	var returned []string
	result := describeResult(nil)
	if err == nil && hasResult(call) {
		result = describeResult(call.Result)
		returned = []string{result.value}
	}

	if p.switches.SendServiceReportsToFile {
		p.logger.Info("a service was called", "federate", self.Name, "serial", serial, "service", call.Service,
			"supplied", call.Arguments, "returned", result.value, "exception", describeError(err))
		return
	}
	to := p.listenersWithRoom(invocationReport).Without(self.Slot)
	if to.Empty() {
		return
	}
	parameters := fields{
		"HLAservice":           text(call.Service),
		"HLAserviceType":       encoding.Integer16BE.Encode(int16(call.Group)),
		"HLAserialNumber":      count(serial),
		"HLAsuccessIndicator":  boolean(err == nil),
		"HLAexception":         text(describeError(err)),
		"HLAsuppliedArguments": texts(call.Arguments),
		"HLAreturnedArguments": texts(returned),
		"HLAreturnedArgument":  encodeArgument(result),
	}
	p.send(to, invocationReport, self.Handle, parameters, point(groupDimension, uint64(call.Group)))
}

// hasResult is false for a service without a result, and for a send that cannot be retracted.
func hasResult(call Call) bool {
	retraction, isSend := call.Result.(hla.RetractionHandle)
	if isSend {
		return retraction.Valid()
	}
	return call.Result != nil
}

// listenersWithRoom leaves out the subscribers whose queues are full. They miss the report, since a call must not wait for it.
func (p *Part) listenersWithRoom(class *omt.InteractionClass) members.Set {
	if p.saves.Progress().Draining {
		return members.Set{}
	}
	to := p.listeners(class)
	return to.Minus(p.in.Messages.Congested(to))
}
