package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// sendReport puts a report, if there is one, behind the messages that it covers.
func (p *Part) sendReport(report *lbts.Report) {
	if report == nil || p.roster.Others().Empty() {
		return
	}
	const fields = 80
	p.outbox.FlushBestEffort()
	w := p.outbox.Begin(link.Data, p.roster.Others(), bus.RecordBound, fields+4*len(report.Seen))
	members.EncodeSet(w, report.Receivers)
	writeReport(w, report)
	p.outbox.End()
	p.outbox.RequestFlush()
	p.counters.TimeReports++
}

func writeReport(w *wire.Buffer, report *lbts.Report) {
	w.Uint(report.Number)
	w.Fixed(uint64(report.Bound))
	w.Bool(report.Waiting)
	if report.Waiting {
		w.Fixed(uint64(report.IfUndisturbed))
		w.Fixed(uint64(report.Lookahead))
		w.Bool(report.Available)
		w.Uint(report.Epoch)
		wire.PutList(w, report.Seen)
	}
}

func (p *Part) readReport(r *wire.Reader, touched members.Set) *lbts.Report {
	report := &p.incoming
	*report = lbts.Report{Number: r.Uint(), Bound: lbts.Bound(r.Fixed()), Waiting: r.Bool(), Receivers: touched, Seen: report.Seen[:0]}
	if report.Waiting {
		report.IfUndisturbed, report.Lookahead, report.Available, report.Epoch = lbts.Bound(r.Fixed()), lbts.Time(r.Fixed()), r.Bool(), r.Uint()
		for range r.Count() {
			report.Seen = append(report.Seen, r.Uint())
		}
	}
	return report
}

func (p *Part) onBound(from *bus.Federate, r *wire.Reader) {
	if report := p.readReport(r, members.DecodeSet(r)); r.OK() {
		p.Board.Post(from.Slot, report)
		p.scheduler.RequestReconcile()
	}
}

// greet sends a newcomer this regulator's row of the board.
func (p *Part) greet(f *bus.Federate) {
	if !p.Board.Regulates(p.self()) {
		return
	}
	report, touched := p.Board.Row(p.self())
	for len(touched) > 0 && touched[len(touched)-1] == 0 {
		touched = touched[:len(touched)-1]
	}
	p.outbox.Send(members.Of(f.Slot), bus.RecordFirstBound, func(w *wire.Buffer) {
		writeReport(w, report)
		wire.PutList(w, touched)
	})
}

func (p *Part) onFirstBound(from *bus.Federate, r *wire.Reader) {
	if report, touched := p.readReport(r, members.Set{}), wire.List[uint64](r); r.OK() && !p.renewed.Has(from.Slot) {
		p.Board.SetRow(from.Slot, report, touched)
		p.scheduler.RequestReconcile()
	}
}

// reportBound writes the bound that this federate holds of one that is leaving.
func (p *Part) reportBound(f *bus.Federate, _ hla.ResignAction, w *wire.Buffer) {
	for _, s := range p.Board.Standings() {
		if s.Slot == f.Slot { // one that was never heard has the bound 0
			w.Fixed(uint64(s.Bound))
		}
	}
}

func leastBound(reports [][]byte) (least []byte) {
	for _, report := range reports {
		if r, best := wire.Read(report), wire.Read(least); len(report) > 0 && (least == nil || r.Fixed() < best.Fixed()) {
			least = report
		}
	}
	return least
}

// OnLoss adds a listener for the loss of a federate. It hears the time before which every
// survivor has all of its timestamped messages, if it regulated.
func (p *Part) OnLoss(hear func(lost *bus.Federate, complete hla.Time)) {
	p.losses = append(p.losses, hear)
}

func (p *Part) announceLoss(d bus.Departure) {
	var complete hla.Time
	if r := wire.Read(d.Account); r.More() {
		complete = p.timeOf(lbts.Bound(r.Fixed()))
	}
	if p.roster.Self() != nil {
		p.logger.Warn("a federate was lost", "federation", p.fom.ExecutionName(), "federate", d.Name, "complete_before", complete)
	}
	for _, hear := range p.losses {
		hear(d.Federate, complete)
	}
}
