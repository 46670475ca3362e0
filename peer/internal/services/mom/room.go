package mom

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// answerReports are the reports that an order can bring.
var answerReports = slices.DeleteFunc(slices.Clone(omt.Standard().InteractionClasses), func(class *omt.InteractionClass) bool {
	unasked := class == invocationReport || class == exceptionReport || class.Name == "HLAreportFederateLost"
	return !class.Management || class.Sharing != omt.Publish || unasked
})

// lackingRoom returns the federates that may be sent the answer to an order, and have no room for it.
func (p *Part) lackingRoom() (lacking members.Set) {
	congested := p.in.Messages.Congested(p.everyone())
	if congested.Empty() {
		return congested
	}
	for _, class := range answerReports {
		lacking = lacking.Union(p.listeners(class).Common(congested))
	}
	return lacking
}

// AnswersBlocked returns the federates for which an order must wait before it is sent.
// An order to resign never waits, since it may be meant for the very federate that has no room.
func (p *Part) AnswersBlocked(class *omt.InteractionClass) members.Set {
	if class.Sharing != omt.Subscribe || class.Name == "HLAresignFederationExecution" {
		return members.Set{}
	}
	return p.lackingRoom()
}
