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
	p.regulators = p.roster.LoadSet(r)
	p.epoch = p.entries.Position()
}

// SaveLocal writes this federate's time, its pending requests and what it can retract. The
// board is left out: with no message in flight, fresh reports fill it again.
func (p *Part) SaveLocal(w *wire.Buffer) {
	p.saveClock(w)
	p.saveSent(w)
	p.saveNoted(w)
}

// LoadLocal reads what SaveLocal wrote, after LoadShared.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.started()
	p.loadClock(r)
	p.loadSent(r)
	p.loadNoted(r)
}

// savedFields lists the plain fields that a save keeps, in their order there.
func (p *Part) savedFields() (times []*lbts.Time, bounds []*lbts.Bound, flags []*bool) {
	clock := p.clock
	times = []*lbts.Time{&clock.Now, &clock.Lookahead, &clock.Requested, &clock.Grant, &p.grant.optimistic}
	bounds = []*lbts.Bound{&clock.Position, &clock.Floor, &clock.Released, &clock.Assumed}
	flags = []*bool{&clock.Regulating, &clock.Constrained, &clock.Decided, &p.grant.withheld, &p.asynchronous}
	return times, bounds, flags
}

func (p *Part) saveClock(w *wire.Buffer) {
	times, bounds, flags := p.savedFields()
	for _, t := range times {
		w.Uint(uint64(*t))
	}
	for _, bound := range bounds {
		w.Uint(uint64(*bound))
	}
	for _, flag := range flags {
		w.Bool(*flag)
	}
	w.Byte(byte(p.clock.Mode))
	w.Byte(byte(p.regulation))
	w.Byte(byte(p.constraint))
}

func (p *Part) loadClock(r *wire.Reader) {
	times, bounds, flags := p.savedFields()
	for _, t := range times {
		*t = lbts.Time(r.Uint())
	}
	for _, bound := range bounds {
		*bound = lbts.Bound(r.Uint())
	}
	for _, flag := range flags {
		*flag = r.Bool()
	}
	p.clock.Mode = lbts.Mode(r.Byte())
	p.regulation = stage(r.Byte())
	p.constraint = stage(r.Byte())
}

func (p *Part) saveSent(w *wire.Buffer) {
	w.Uint(p.sent.lastSerial)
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
}

func (p *Part) loadSent(r *wire.Reader) {
	p.sent.lastSerial = r.Uint()
	for range r.Count() {
		var run sentRun
		run.first = r.Uint()
		run.last = r.Uint()
		run.time = lbts.Time(r.Uint())
		run.to = p.roster.LoadSet(r)
		p.sent.runs = append(p.sent.runs, run)
	}
	p.sent.retracted = map[uint64]lbts.Time{}
	for range r.Count() {
		serial := r.Uint()
		p.sent.retracted[serial] = lbts.Time(r.Uint())
	}
}

func (p *Part) saveNoted(w *wire.Buffer) {
	noted := slices.SortedFunc(maps.Keys(p.noted.times), func(a, b notedMessage) int {
		return cmp.Or(cmp.Compare(a.from.Handle, b.from.Handle), cmp.Compare(a.serial, b.serial))
	})
	for _, m := range noted {
		if m.from.Left {
			continue
		}
		w.Uint(uint64(m.from.Handle))
		w.Uint(m.serial)
		w.Uint(uint64(p.noted.times[m]))
	}
}

func (p *Part) loadNoted(r *wire.Reader) {
	p.noted.times = map[notedMessage]lbts.Time{}
	for r.More() {
		var m notedMessage
		m.from = p.roster.ByHandle(hla.FederateHandle(r.Uint()))
		m.serial = r.Uint()
		t := lbts.Time(r.Uint())
		if m.from == nil {
			r.Fail()
			return
		}
		p.noted.times[m] = t
	}
}
