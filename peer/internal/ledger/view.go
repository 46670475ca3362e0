package ledger

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// viewChange removes lost members, the steward perhaps among them.
//
// A member that cuts another off never reads from it again, and votes: it tells all the
// rest whom it has cut, and they cut those too. Nothing is numbered meanwhile. When the
// steward of the rest has every vote for the same set, and the rest are a quorum, it
// installs its own log with a removal at the end, and commits that once they all hold it.
type viewChange struct {
	// gone are those of cut that are known to have stopped for good.
	cut, gone members.Set
	// voted is what this member last told the others.
	voted ballot
	votes [members.Max]*vote

	// At the steward: the number and the cut of its latest installation, and who holds it.
	installs  uint64
	installOf members.Set
	installed members.Set
}

type ballot struct {
	cut, gone members.Set
	present   members.Set
	steward   *Member
}

type vote struct {
	cut []members.Number
	// report is set only in the vote sent to the steward.
	report    []byte
	hasReport bool
}

func (c *viewChange) forget(slot members.Slot) {
	c.cut, c.gone, c.installOf, c.votes[slot] = c.cut.Without(slot), c.gone.Without(slot), c.installOf.Without(slot), nil
	if c.cut.Empty() {
		c.voted = ballot{}
	}
}

func (g *Ledger) cutOff(m *Member, gone bool) {
	if m == g.Self {
		return
	}
	if g.change.cut = g.change.cut.With(m.Slot); gone {
		g.change.gone = g.change.gone.With(m.Slot)
	}
	if g.link.Present().Has(m.Slot) {
		g.watch.answered[m.Slot] = g.link.Health(m.Slot).Answered
	}
	g.link.Remove(m.Slot)
}

// CutOff reports whether m is lost but not yet removed.
func (g *Ledger) CutOff(m *Member) bool { return g.change.cut.Has(m.Slot) }

func (g *Ledger) those(set members.Set) (list []*Member) {
	for _, m := range g.members {
		if set.Has(m.Slot) {
			list = append(list, m)
		}
	}
	return list
}

func (g *Ledger) numbers(set members.Set) (list []members.Number) {
	for _, m := range g.those(set) {
		list = append(list, m.Number)
	}
	return list
}

func (g *Ledger) slots(numbers []members.Number) (set members.Set) {
	for _, m := range g.members {
		if slices.Contains(numbers, m.Number) {
			set = set.With(m.Slot)
		}
	}
	return set
}

// changeView takes the next step while some member is cut off.
func (g *Ledger) changeView() {
	c, steward, rest := &g.change, g.Steward(), g.link.Present()
	if now := (ballot{c.cut, c.gone, rest, steward}); now != c.voted {
		c.voted = now
		g.vote(rest.Without(steward.Slot), nil)
		if steward != g.Self {
			g.vote(members.Of(steward.Slot), g.app.Report(g.those(c.cut)))
		}
	}
	reports := [][]byte{nil}
	for slot := range rest.All() {
		v := c.votes[slot]
		if v == nil || g.slots(v.cut) != c.cut || steward == g.Self && !v.hasReport {
			return
		}
		reports = append(reports, v.report)
	}
	// With every vote in, this member knows all that the others know of who is gone.
	switch {
	case !g.isQuorum(rest.With(g.Self.Slot)):
		g.End(fmt.Errorf("%w: %d of %d are left", ErrNoQuorum, rest.Len()+1, len(g.members)))
	case steward != g.Self:
	case c.installOf != c.cut:
		reports[0] = g.app.Report(g.those(c.cut))
		g.install(g.app.Merge(reports))
		fallthrough
	default:
		if rest.Minus(c.installed).Empty() {
			g.commit(g.end())
		}
	}
}

func (g *Ledger) vote(to members.Set, report []byte) {
	g.send(to, recordVote, len(report)+10*g.change.cut.Len(), func(w *wire.Buffer) {
		wire.PutList(w, g.numbers(g.change.cut))
		wire.PutList(w, g.numbers(g.change.gone))
		w.Bool(to == members.Of(g.Steward().Slot))
		w.Bytes(report)
	})
}

func (g *Ledger) onVote(from *Member, r *wire.Reader) {
	cut, gone := wire.List[members.Number](r), wire.List[members.Number](r)
	v := &vote{cut: cut, hasReport: r.Bool(), report: bytes.Clone(r.Bytes())}
	if !r.OK() {
		return
	}
	g.change.votes[from.Slot] = v
	known := g.those(g.slots(cut))
	for _, m := range known {
		g.cutOff(m, slices.Contains(gone, m.Number))
	}
	if len(known) < len(cut) {
		// It lags: one that it wants removed has left already.
		g.sendNumber(members.Of(from.Slot), recordCommit, g.position)
	}
}

func (g *Ledger) install(account []byte) {
	c := &g.change
	lost := g.numbers(c.cut)
	// A peer whose admission was under way has not voted, so it must apply again.
	admitted := g.lastNumber
	for _, e := range g.pending {
		if e.kind == entryAdmit {
			admitted++
			lost = append(lost, admitted)
		}
	}
	var removal wire.Buffer
	wire.PutList(&removal, lost)
	removal.Bytes(account)
	g.pending = append(g.pending, entry{kind: entryRemove, payload: removal.B})
	c.installs, c.installOf, c.installed = c.installs+1, c.cut, members.Set{}
	var log wire.Buffer
	log.Uint(c.installs)
	wire.PutList(&log, g.numbers(c.cut))
	log.Uint(g.position)
	for _, e := range g.pending {
		e.encode(&log)
	}
	g.send(g.link.Present(), recordInstall, len(log.B), func(w *wire.Buffer) { w.Raw(log.B) })
	if oldest := g.find(func(m *Member) bool { return m.Voter }); oldest != nil && oldest != g.Self {
		g.stats.Takeovers++
	}
}

func (g *Ledger) onInstall(from *Member, r *wire.Reader) {
	number, cut, index := r.Uint(), g.slots(wire.List[members.Number](r)), r.Uint()
	var log []entry
	for r.More() {
		e := decodeEntry(r)
		if index++; index > g.position {
			log = append(log, e)
		}
	}
	// If this member has cut off more since it voted, the steward will install again.
	if r.OK() && cut == g.change.cut && from == g.Steward() {
		g.pending = log
		g.sendNumber(members.Of(from.Slot), recordInstalled, number)
	}
}

func (g *Ledger) remove(e *entry) {
	r := wire.Read(e.payload)
	lost, account := g.those(g.slots(wire.List[members.Number](&r))), r.Bytes()
	g.stats.ViewChanges++
	if slices.Contains(lost, g.Self) {
		g.End(ErrRemoved)
		return
	}
	for _, m := range lost {
		g.link.Remove(m.Slot)
	}
	for _, m := range lost {
		g.app.Lost(m, account)
		g.drop(m)
	}
}
