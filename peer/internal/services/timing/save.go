package timing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// SaveShared writes who regulates.
func (p *Part) SaveShared(w *wire.Buffer) { p.roster.SaveSet(w, p.regulators) }

// LoadShared reads what SaveShared wrote, as a new epoch.
func (p *Part) LoadShared(r *wire.Reader) {
	p.regulators, p.epoch = p.roster.LoadSet(r), p.entries.Position()
}

// SaveLocal writes this federate's time, its pending requests and what it can retract. The
// board is left out: with no message in flight, fresh reports fill it again.
func (p *Part) SaveLocal(w *wire.Buffer) {
	c := p.Clock
	for _, t := range []lbts.Time{c.Now, c.Lookahead, c.Requested, c.Grant, p.grant.optimistic} {
		w.Uint(uint64(t))
	}
	for _, b := range []lbts.Bound{c.Position, c.Floor, c.Released, c.Assumed} {
		w.Uint(uint64(b))
	}
	for _, flag := range []bool{c.Regulating, c.Constrained, c.Decided, p.grant.withheld, p.Asynchronous} {
		w.Bool(flag)
	}
	w.Raw([]byte{byte(c.Mode), byte(p.regulation), byte(p.constraint)})
	w.Uint(p.sent.last)
	w.Len(len(p.sent.runs))
	for _, run := range p.sent.runs {
		w.Uint(run.first)
		w.Uint(run.last)
		w.Uint(uint64(run.time))
		p.roster.SaveSet(w, run.to)
	}
	w.Len(len(p.sent.retracted))
	for _, serial := range slices.Sorted(maps.Keys(p.sent.retracted)) {
		w.Uint(serial)
		w.Uint(uint64(p.sent.retracted[serial]))
	}
	for _, m := range slices.SortedFunc(maps.Keys(p.unseen.times), func(a, b unseenMessage) int {
		return cmp.Or(cmp.Compare(a.from.Handle, b.from.Handle), cmp.Compare(a.serial, b.serial))
	}) {
		if !m.from.Left {
			w.Uint(uint64(m.from.Handle))
			w.Uint(m.serial)
			w.Uint(uint64(p.unseen.times[m]))
		}
	}
}

// LoadLocal reads what SaveLocal wrote, after LoadShared.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.started()
	c := p.Clock
	for _, t := range []*lbts.Time{&c.Now, &c.Lookahead, &c.Requested, &c.Grant, &p.grant.optimistic} {
		*t = lbts.Time(r.Uint())
	}
	for _, b := range []*lbts.Bound{&c.Position, &c.Floor, &c.Released, &c.Assumed} {
		*b = lbts.Bound(r.Uint())
	}
	for _, flag := range []*bool{&c.Regulating, &c.Constrained, &c.Decided, &p.grant.withheld, &p.Asynchronous} {
		*flag = r.Bool()
	}
	c.Mode, p.regulation, p.constraint = lbts.Mode(r.Byte()), stage(r.Byte()), stage(r.Byte())
	p.sent = sentLog{last: r.Uint(), retracted: map[uint64]lbts.Time{}}
	for range r.Count() {
		p.sent.runs = append(p.sent.runs, sentRun{r.Uint(), r.Uint(), lbts.Time(r.Uint()), p.roster.LoadSet(r)})
	}
	for range r.Count() {
		serial := r.Uint()
		p.sent.retracted[serial] = lbts.Time(r.Uint())
	}
	for p.unseen.times = map[unseenMessage]lbts.Time{}; r.More(); {
		m := unseenMessage{p.roster.ByHandle(hla.FederateHandle(r.Uint())), r.Uint()}
		p.unseen.times[m] = lbts.Time(r.Uint())
		if m.from == nil {
			r.Fail()
		}
	}
}

// EachSettlement shows the messages whose Settlement is open.
func (p *Part) EachSettlement(visit func(serial uint64, t lbts.Time)) {
	p.sent.settlements.Each(func(t lbts.Time, _ lbts.Sender, s *settlement) bool {
		visit(s.serial, t)
		return true
	})
}

// Reopen is Settlement for a message that EachSettlement showed to a save.
func (p *Part) Reopen(serial uint64, t lbts.Time, settle func(retracted bool)) {
	p.sent.settlements.Push(t, lbts.Sender{}, settlement{serial, settle})
}
