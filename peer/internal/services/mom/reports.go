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

// send puts a report on a federate at that federate's point of the dimension HLAfederate.
func (p *Part) send(to members.Set, class *omt.InteractionClass, about hla.FederateHandle, given fields, more ...ddm.Range) {
	var shape ddm.Region
	if p.fom.HasParameter(class, federateParameter) {
		given["HLAfederate"], shape = EncodeHandle(about), ddm.Region{append(ddm.Extent{point(federateDimension, uint64(about))}, more...)}
		within := p.in.Declarations.Audience(declaration.InteractionTopic(class.Handle)).Within(p.in.Declarations.OtherAreas(shape))
		to = to.Common(within.With(p.roster.Self().Slot).Union(p.outbox.Lagging()))
	}
	var values []hla.Value[omt.ParameterHandle]
	for _, parameter := range class.Parameters {
		if data, has := given[parameter.Name]; has {
			values = append(values, hla.Value[omt.ParameterHandle]{Handle: parameter.Handle, Data: data})
		}
	}
	if !to.Empty() {
		p.in.Messages.InteractAsRTI(to, class.Handle, shape, values)
	}
}

// reportLoss tells only this federate. Every survivor does so, so no further loss can suppress the report.
func (p *Part) reportLoss(lost *bus.Federate, complete hla.Time) {
	if class := interaction("HLAreportFederateLost"); p.roster.Self() != nil {
		p.send(p.listeners(class).Common(members.Of(p.roster.Self().Slot)), class, lost.Handle, fields{
			"HLAfederateName": text(lost.Name), "HLAtimeStamp": EncodeTime(complete),
			"HLAfaultDescription": text("its peer at " + lost.Member.Addr.String() + " stopped answering"),
		})
	}
}
