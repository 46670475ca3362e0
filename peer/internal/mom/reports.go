package mom

import (
	"slices"
	"strings"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/declaration"
	"github.com/meshrti/meshrti/peer/internal/members"
)

// fields is a report's parameters, by name.
type fields map[string][]byte

func point(d omt.DimensionHandle, at uint64) ddm.Range {
	return ddm.Range{Dimension: ddm.Dimension(d), Lower: at, Upper: at + 1}
}

func (p *Part) listeners(class *omt.InteractionClass) members.Set {
	return p.audience(declaration.InteractionTopic(class.Handle))
}

// report sends a report on this federate, or on the federation, to all that subscribe to it.
func (p *Part) report(name string, given fields) {
	class := interaction(name)
	p.send(p.listeners(class), class, p.bus.Self.Handle, given)
}

// send puts a report on a federate at that federate's point of the dimension HLAfederate.
func (p *Part) send(to members.Set, class *omt.InteractionClass, about hla.FederateHandle, given fields, more ...ddm.Range) {
	var shape ddm.Region
	if p.bus.HasParameter(class, federateParameter) {
		given["HLAfederate"], shape = EncodeHandle(about), ddm.Region{append(ddm.Extent{point(federateDimension, uint64(about))}, more...)}
		within := p.in.Declarations.Audience(declaration.InteractionTopic(class.Handle)).Within(p.in.Declarations.OtherAreas(shape))
		to = to.Common(within.With(p.bus.Self.Slot))
	}
	var values []hla.Value[omt.ParameterHandle]
	for _, parameter := range class.Parameters {
		if data, has := given[parameter.Name]; has {
			values = append(values, hla.Value[omt.ParameterHandle]{Handle: parameter.Handle, Data: data})
		}
	}
	if !to.Empty() {
		p.in.Exchange.InteractAsRTI(to, class.Handle, shape, values)
	}
}

// reportLoss tells only this federate. Every survivor does so, so no further loss can suppress the report.
func (p *Part) reportLoss(lost *bus.Federate, complete hla.Time) {
	if class := interaction("HLAreportFederateLost"); p.bus.Self != nil {
		p.send(p.listeners(class).Common(members.Of(p.bus.Self.Slot)), class, lost.Handle, fields{
			"HLAfederateName": text(lost.Name), "HLAtimeStamp": EncodeTime(complete),
			"HLAfaultDescription": text("its peer at " + lost.Member.Addr.String() + " stopped answering"),
		})
	}
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	return hla.ExceptionName(err) + ": " + err.Error()
}

// SetServiceReporting says whether this federate's calls are reported.
func (p *Part) SetServiceReporting(on bool) error {
	if on && p.in.Declarations.Interest(p.bus.Self.Slot, declaration.InteractionTopic(invocationReport.Handle)) != nil {
		return hla.ErrReportServiceInvocationsAreSubscribed
	}
	p.bus.Switches.ServiceReporting, p.bus.Dirty = on, true
	return nil
}

// SetExceptionReporting says whether this federate's failed calls are reported.
func (p *Part) SetExceptionReporting(on bool) {
	p.bus.Switches.ExceptionReporting, p.bus.Dirty = on, true
}

// ready returns the listeners that have room. The rest miss the report, since a call must not wait for it.
func (p *Part) ready(class *omt.InteractionClass) members.Set {
	if p.in.Saves().Draining {
		return members.Set{}
	}
	to := p.listeners(class)
	return to.Minus(p.in.Exchange.Congested(to))
}

func (p *Part) observe(service string, err error) {
	switches, self := &p.bus.Switches, p.bus.Self
	supplied, returned := p.bus.Supplied, p.bus.Returned
	p.bus.Supplied, p.bus.Returned = nil, nil
	if err != nil && switches.ExceptionReporting {
		p.send(p.ready(exceptionReport), exceptionReport, self.Handle, fields{"HLAservice": text(service), "HLAexception": text(describe(err))})
	}
	if !switches.ServiceReporting {
		return
	}
	serial, result := p.invocations, describeResult(returned)
	if p.invocations++; switches.SendServiceReportsToFile {
		p.bus.Log.Info("a service was called", "federate", self.Name, "serial", serial, "service", service,
			"supplied", supplied, "returned", result.value, "exception", describe(err))
	} else if to := p.ready(invocationReport).Without(self.Slot); !to.Empty() {
		group, results := groupOf(service), []string{result.value}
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

// groupWords sorts services by the words in their names. The first group with a match has the service.
var groupWords = []struct {
	group hla.ServiceGroup
	words []string
}{
	{hla.SupportServices, []string{"^get", "^set", "^normalize", "Switch"}},
	{hla.DataDistributionManagement, []string{"Region"}},
	{hla.FederationManagement, []string{"Federation", "Save", "Restore", "^synchronization"}},
	{hla.DeclarationManagement, []string{"publish", "subscribe"}},
	{hla.OwnershipManagement, []string{"Own", "Divestiture"}},
	{hla.TimeManagement, []string{"Time", "^time", "^nextMessage", "^flush", "Asynchronous", "GALT", "LITS", "Lookahead", "^retract", "OrderType"}},
}

func groupOf(service string) hla.ServiceGroup {
	for _, g := range groupWords {
		if slices.ContainsFunc(g.words, func(word string) bool { return strings.Contains("^"+service, word) }) {
			return g.group
		}
	}
	return hla.ObjectManagement
}
