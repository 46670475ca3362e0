package mom

import (
	"reflect"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// SetServiceReporting says whether this federate's calls are reported.
func (p *Part) SetServiceReporting(on bool) error {
	if on && p.in.Declarations.Interest(p.roster.Self().Slot, declaration.InteractionTopic(invocationReport.Handle)) != nil {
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

// ready returns the listeners that have room. The rest miss the report, since a call must not wait for it.
func (p *Part) ready(class *omt.InteractionClass) members.Set {
	if p.saves.Progress().Draining {
		return members.Set{}
	}
	to := p.listeners(class)
	return to.Minus(p.in.Messages.Congested(to))
}

func (p *Part) observe(service string, err error) {
	supplied := p.bus.Supplied
	returned := p.bus.Returned
	p.bus.Supplied = nil
	p.bus.Returned = nil
	if err != nil && p.switches.ExceptionReporting {
		p.send(p.ready(exceptionReport), exceptionReport, p.roster.Self().Handle, fields{"HLAservice": text(service), "HLAexception": text(describe(err))})
	}
	if p.switches.ServiceReporting {
		p.reportInvocation(service, supplied, returned, err)
	}
}

// ReportCallback reports a callback that has had its turn and is about to run.
func (p *Part) ReportCallback(h delivery.Handler) {
	delivery.Overhear(h.Invoke, func(name string, arguments []reflect.Value) {
		if !mayBeReport(arguments) {
			p.reportInvocation(strings.ToLower(name[:1])+name[1:], Describe(spread(arguments)), nil, nil)
		}
	})
}

// mayBeReport reports whether a callback may bring a service report, through a subscription to a class above.
// If that were reported too, two federates could answer each other for ever.
func mayBeReport(arguments []reflect.Value) bool {
	return slices.ContainsFunc(arguments, func(argument reflect.Value) bool {
		received, isInteraction := argument.Interface().(hla.Interaction)
		class := invocationReport
		for class != nil && class.Handle != received.Class {
			class = class.Parent
		}
		return isInteraction && class != nil
	})
}

func (p *Part) reportInvocation(service string, supplied []string, returned any, err error) {
	self := p.roster.Self()
	serial := p.invocations
	result := describeResult(returned)
	p.invocations++
	if p.switches.SendServiceReportsToFile {
		p.logger.Info("a service was called", "federate", self.Name, "serial", serial, "service", service,
			"supplied", supplied, "returned", result.value, "exception", describe(err))
	} else if to := p.ready(invocationReport).Without(self.Slot); !to.Empty() {
		group := groupOf(service)
		results := []string{result.value}
		if returned == nil {
			results = nil
		}
		p.send(to, invocationReport, self.Handle, fields{
			"HLAservice": text(service), "HLAsuccessIndicator": boolean(err == nil), "HLAexception": text(describe(err)),
			"HLAserialNumber": count(serial), "HLAserviceType": encoding.Integer16BE.Encode(int16(group)),
			"HLAsuppliedArguments": texts(supplied), "HLAreturnedArguments": texts(results), "HLAreturnedArgument": encodeArgument(result),
		}, point(groupDimension, uint64(group)))
	}
}

// groupWords sorts services and callbacks by the words in their names. The first group with a match has the service.
var groupWords = []struct {
	group hla.ServiceGroup
	words []string
}{
	{hla.SupportServices, []string{"^get", "^set", "^normalize", "Switch", "Callback"}},
	{hla.DataDistributionManagement, []string{"Region"}},
	{hla.FederationManagement, []string{"Federation", "Save", "Restore", "ynchroniz"}},
	{hla.DeclarationManagement, []string{"publish", "subscribe", "RegistrationFor", "^turnInteractions"}},
	{hla.OwnershipManagement, []string{"Own", "Divestiture"}},
	{hla.TimeManagement, []string{"Time", "^time", "^nextMessage", "^flush", "Asynchronous", "GALT", "LITS", "Lookahead", "etract", "OrderType"}},
}

func groupOf(service string) hla.ServiceGroup {
	for _, g := range groupWords {
		if slices.ContainsFunc(g.words, func(word string) bool { return strings.Contains("^"+service, word) }) {
			return g.group
		}
	}
	return hla.ObjectManagement
}
