package mom

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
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
	// A report cannot wait for subscriptions that are on their way. Those who do not want it drop it.
	p.send(p.listeners(class).Union(p.outbox.Lagging()), class, p.roster.Self().Handle, given)
}

// send sends a report. One about a federate goes at that federate's point of the dimension HLAfederate, with any more ranges.
func (p *Part) send(to members.Set, class *omt.InteractionClass, about hla.FederateHandle, given fields, more ...ddm.Range) {
	var region ddm.Region
	if p.fom.HasParameter(class, federateParameter) {
		given["HLAfederate"] = EncodeHandle(about)
		extent := append(ddm.Extent{point(federateDimension, uint64(about))}, more...)
		region = ddm.Region{extent}

		subscribers := p.in.Declarations.Audience(declaration.InteractionTopic(class.Handle))
		overlapping := subscribers.Within(p.in.Declarations.OtherAreas(region))
		mayWant := overlapping.Union(p.onlySelf()).Union(p.outbox.Lagging())
		to = to.Common(mayWant)
	}
	if to.Empty() {
		return
	}

	var values []parameterValue
	for _, parameter := range class.Parameters {
		data, isGiven := given[parameter.Name]
		if isGiven {
			values = append(values, parameterValue{Handle: parameter.Handle, Data: data})
		}
	}
	p.in.Messages.InteractAsRTI(to, class.Handle, region, values)
}

// FederateLost tells only this federate of a lost one. Every survivor does the same, so no further loss can suppress the report.
func (p *Part) FederateLost(lost *bus.Federate, complete hla.Time) {
	if p.roster.Self() == nil {
		return
	}
	class := interaction("HLAreportFederateLost")
	to := p.listeners(class).Common(p.onlySelf())
	p.send(to, class, lost.Handle, fields{
		"HLAfederateName":     text(lost.Name),
		"HLAtimeStamp":        EncodeTime(complete),
		"HLAfaultDescription": text("its peer at " + lost.Member.Addr.String() + " stopped answering"),
	})
}
