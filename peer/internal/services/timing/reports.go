package timing

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// report tells the others this federate's bound, if they do not know it already.
func (p *Part) report(next lbts.Bound) {
	report := p.clock.Report(next)
	p.sendReport(report)
}

// sendReport puts a report, if there is one, behind the messages that it covers.
func (p *Part) sendReport(report *lbts.Report) {
	others := p.roster.Others()
	if report == nil || others.Empty() {
		return
	}
	const fixedSize, sizePerSeen = 80, 4
	p.outbox.FlushBestEffort()
	w := p.outbox.Begin(link.Data, others, bus.RecordBound, fixedSize+sizePerSeen*len(report.Seen))
	members.EncodeSet(w, report.Receivers)
	writeReport(w, report)
	p.outbox.End()
	p.outbox.RequestFlush()
	p.counters.TimeReports++
}

func (p *Part) onBound(from *bus.Federate, r *wire.Reader) {
	receivers := members.DecodeSet(r)
	report := &p.incoming
	readReport(r, report)
	report.Receivers = receivers
	if r.OK() {
		p.board.Post(from.Slot, report)
		p.scheduler.RequestReconcile()
	}
}

// writeReport writes all of a report but its receivers.
func writeReport(w *wire.Buffer, report *lbts.Report) {
	w.Uint(report.Number)
	w.Fixed(uint64(report.Bound))
	w.Bool(report.Waiting)
	if !report.Waiting {
		return
	}
	w.Fixed(uint64(report.IfUndisturbed))
	w.Fixed(uint64(report.Lookahead))
	w.Bool(report.Available)
	w.Uint(report.Epoch)
	wire.PutList(w, report.Seen)
}

// readReport reads what writeReport wrote, into the memory of report.
func readReport(r *wire.Reader, report *lbts.Report) {
	*report = lbts.Report{Seen: report.Seen[:0]}
	report.Number = r.Uint()
	report.Bound = lbts.Bound(r.Fixed())
	report.Waiting = r.Bool()
	if !report.Waiting {
		return
	}
	report.IfUndisturbed = lbts.Bound(r.Fixed())
	report.Lookahead = lbts.Time(r.Fixed())
	report.Available = r.Bool()
	report.Epoch = r.Uint()
	for range r.Count() {
		report.Seen = append(report.Seen, r.Uint())
	}
}

// greet sends a newcomer this regulator's row of the board.
func (p *Part) greet(f *bus.Federate) {
	if !p.board.Regulates(p.self()) {
		return
	}
	last, reportFor := p.board.Row(p.self())
	for len(reportFor) > 0 && reportFor[len(reportFor)-1] == 0 {
		reportFor = reportFor[:len(reportFor)-1]
	}
	p.outbox.Send(members.Of(f.Slot), bus.RecordFirstBound, func(w *wire.Buffer) {
		writeReport(w, last)
		wire.PutList(w, reportFor)
	})
}

func (p *Part) onFirstBound(from *bus.Federate, r *wire.Reader) {
	last := &p.incoming
	readReport(r, last)
	reportFor := wire.List[uint64](r)
	// If the sender has begun to regulate anew since this federate joined, its greeting is out of date.
	if r.OK() && !p.newRegulators.Has(from.Slot) {
		p.board.SetRow(from.Slot, last, reportFor)
		p.scheduler.RequestReconcile()
	}
}
