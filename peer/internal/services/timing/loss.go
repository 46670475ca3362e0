package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// The survivors may have had different shares of a lost regulator's last messages. Each reports the bound that it holds
// of that regulator. Before the least of those bounds, they all have every message.

// reportBound writes the bound that this federate holds of one that is leaving, if that one regulates.
// One that was never heard has the bound 0.
func (p *Part) reportBound(f *bus.Federate, _ hla.ResignAction, w *wire.Buffer) {
	for _, standing := range p.board.Standings() {
		if standing.Slot == f.Slot {
			w.Fixed(uint64(standing.Bound))
		}
	}
}

// boundIn reads what reportBound wrote.
func boundIn(report []byte) lbts.Bound {
	r := wire.Read(report)
	return lbts.Bound(r.Fixed())
}

// leastBound returns the report with the least bound, or nil if all are empty.
func leastBound(reports [][]byte) (least []byte) {
	for _, report := range reports {
		if len(report) == 0 {
			continue
		}
		if least == nil || boundIn(report) < boundIn(least) {
			least = report
		}
	}
	return least
}

// LossListener hears of each federate that is lost.
type LossListener interface {
	// FederateLost is given the time before which every survivor has all of its timestamped messages, if it regulated.
	FederateLost(lost *bus.Federate, complete hla.Time)
}

func (p *Part) announceLoss(d bus.Departure) {
	var complete hla.Time
	if len(d.Account) > 0 {
		complete = p.timeOf(boundIn(d.Account))
	}
	if p.roster.Self() != nil {
		p.logger.Warn("a federate was lost", "federation", p.fom.ExecutionName(), "federate", d.Name, "complete_before", complete)
	}
	p.losses.FederateLost(d.Federate, complete)
}
