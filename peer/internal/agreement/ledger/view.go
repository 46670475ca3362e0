package ledger

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// secondLook is how long this peer runs on after a promise has lapsed, so that it has read any note which renews that.
const secondLook = 50 * time.Millisecond

// viewChange removes lost members, the steward perhaps among them.
//
// A member that cuts another off never reads from it again, and votes: it tells the steward of the
// rest whom it has cut. The steward tells all the rest, who cut those too, and nothing is numbered
// meanwhile. A vote is final once the member's promises to those have lapsed. When the steward has
// every final vote for the same set, and the rest are a quorum, it installs its own log with a
// removal at the end. It commits that once they all hold it.
type viewChange struct {
	cut members.Set
	// gone are those of cut that have ended. Cleared are those that this peer knows never to have voted
	// against it, and to count on no side that does.
	gone, cleared members.Set
	// spared are those of cleared that ended without having voted against this peer. The rest were only given notice.
	spared members.Set
	// owesInstalled is the number of an installation that this member has yet to confirm.
	owesInstalled uint64
	// lapsed are those of cut whose promises had run out at the last look, and opposed those that this peer votes against.
	lapsed, opposed members.Set
	lapsedAt        time.Duration
	// everOpposed adds those against which a vote was taken back.
	everOpposed members.Set
	// voted is what this member last told the others.
	voted ballot
	votes [members.Max]*vote

	// At the steward: the number and the cut of its latest installation, and who holds it.
	installs  uint64
	installOf members.Set
	installed members.Set
}

type ballot struct {
	cut, gone, cleared members.Set
	present, spared    members.Set
	steward            *Member
	final, underNotice bool
	// held is set only by the steward.
	held uint64
}

type vote struct {
	cut, cleared, spared []members.Number
	final, underNotice   bool
	// held is how much of the log the voter holds.
	held uint64
	// A steward's vote has no report. Its cleared, spared and held stand for all that have voted for this cut.
	fromSteward bool
	report      []byte
}

func (c *viewChange) forget(slot members.Slot) {
	for _, set := range []*members.Set{&c.cut, &c.gone, &c.cleared, &c.spared, &c.lapsed, &c.opposed, &c.everOpposed, &c.installOf} {
		*set = set.Without(slot)
	}
	c.votes[slot] = nil
	if c.cut.Empty() {
		c.voted, c.votes = ballot{}, [members.Max]*vote{}
		c.owesInstalled = 0
	}
}

// reconsider takes back the votes against some members, unless they have ended, until the promises to them have lapsed again.
func (c *viewChange) reconsider(against members.Set) {
	living := against.Minus(c.gone)
	c.opposed = c.opposed.Minus(living)
	c.lapsed = c.lapsed.Minus(living)
}

// Gone records proof that a member has ended. Spared says that it is known never to have voted against this one.
func (g *Ledger) Gone(m *Member, spared bool) {
	if m == g.Self {
		return
	}
	if !g.seated {
		g.End(fmt.Errorf("%w: the steward stopped during the admission", ErrRemoved))
		return
	}
	c := &g.change
	c.gone = c.gone.With(m.Slot)
	if spared || g.hasLease(m) && !m.gaveNotice() {
		c.cleared = c.cleared.With(m.Slot)
		c.spared = c.spared.With(m.Slot)
	}
	g.cutOff(m)
}

// Disowned records that m has removed this member.
func (g *Ledger) Disowned(m *Member) {
	switch {
	case len(g.requests) > 0 && g.requests[0].entry.kind == entryLeave:
		g.End(ErrLeft)
	case !g.alone || !g.Ready() || g.Self.Role == Keeper:
		g.End(ErrRemoved)
	case m != nil:
		g.Gone(m, true)
	}
}

// Shunned records that m has cut this member off. Giving up spares the others from waiting for their promises to lapse.
func (g *Ledger) Shunned(m *Member) {
	if !g.alone && !g.CutOff(m) {
		g.Disowned(m)
	}
}

// Spared reports whether this member never voted against m.
func (g *Ledger) Spared(m *Member) bool {
	return !g.change.everOpposed.Union(g.change.gone).Has(m.Slot)
}

// HasEnded reports whether m is known to have ended.
func (g *Ledger) HasEnded(m *Member) bool { return g.change.gone.Has(m.Slot) }

// CutOff reports whether m is lost but not yet removed.
func (g *Ledger) CutOff(m *Member) bool { return g.change.cut.Has(m.Slot) }

func (g *Ledger) cutOff(m *Member) {
	c := &g.change
	if m == g.Self || c.cut.Has(m.Slot) {
		return
	}
	c.cut = c.cut.With(m.Slot)
	c.owesInstalled = 0
	g.watch.missing = g.watch.missing.Without(m.Slot)
	g.link.Remove(m.Slot)
	g.inheritPromises(m)
	if m.notes.served {
		c.cleared = c.cleared.With(m.Slot)
	}
	// The notice comes before this peer's end on every connection, so m cannot take that end for an innocent one.
	if !c.gone.Has(m.Slot) {
		g.giveNotice(m)
	}
	g.watch.due = min(g.watch.due, g.host.Now()+secondLook)
}

// hasCaughtUp is false for a while after a stall, when a notice or the news of an abort may still be unread.
func (g *Ledger) hasCaughtUp(now time.Duration) bool {
	return g.watch.stalledAt == 0 || now-g.watch.stalledAt >= g.ownTerm()/4
}

// consent votes against the members that are cut off, once this peer's promises to them have lapsed.
func (g *Ledger) consent(now time.Duration) {
	c := &g.change
	lapsed := g.where(c.cut.Minus(c.opposed), func(m *Member) bool {
		if c.gone.Has(m.Slot) {
			return g.hasCaughtUp(now) // It needs no promise kept.
		}
		return now >= g.promisedUntil(m)
	})
	if now-c.lapsedAt >= secondLook {
		c.opposed = c.opposed.Union(lapsed.Common(c.lapsed))
		c.everOpposed = c.everOpposed.Union(c.opposed)
		c.lapsed = lapsed
		c.lapsedAt = now
	}
	if !lapsed.Minus(c.opposed).Empty() {
		g.watch.due = min(g.watch.due, now+secondLook)
	}
}

func (g *Ledger) numbers(set members.Set) (list []members.Number) {
	for _, m := range g.those(set) {
		list = append(list, m.Number)
	}
	return list
}

// slots returns the members with the given numbers, which must be in rising order.
func (g *Ledger) slots(numbers []members.Number) (set members.Set) {
	for _, number := range numbers {
		i, found := slices.BinarySearchFunc(g.members, number, func(m *Member, n members.Number) int { return int(m.Number) - int(n) })
		if found {
			set = set.With(g.members[i].Slot)
		}
	}
	return set
}

func (g *Ledger) ballot() ballot {
	c := &g.change
	side := g.sideWithout(members.Set{})
	b := ballot{cut: c.cut, gone: c.gone, present: g.link.Present(), steward: g.Steward()}
	b.cleared, b.spared = g.ownWord(side)
	vouched, spared := g.vouchedFor(side)
	if b.steward == g.Self {
		b.cleared, b.spared, b.held = vouched, spared, g.heldByAll(side)
	}
	awaited := c.cut.Minus(c.opposed)
	if g.hasCaughtUp(g.host.Now()) {
		awaited = awaited.Minus(vouched.Common(c.gone))
	}
	b.final = g.alone || awaited.Empty()
	b.underNotice = g.underNotice(side)
	return b
}

// changeView takes the next step while some member is cut off.
func (g *Ledger) changeView() {
	g.checkForStall(g.host.Now())
	c := &g.change
	b := g.ballot()
	if b != c.voted {
		g.vote(b)
	}
	// This follows the vote, which a member that was stopped meanwhile has just taken back.
	if c.owesInstalled != 0 {
		g.sendNumber(members.Of(b.steward.Slot), recordInstalled, c.owesInstalled)
		c.owesInstalled = 0
	}
	if b.steward != g.Self || !b.final {
		return
	}
	reports := [][]byte{nil}
	for slot := range b.present.All() {
		v := c.votes[slot]
		if v == nil || !v.final || v.fromSteward || g.slots(v.cut) != c.cut {
			return
		}
		reports = append(reports, v.report)
	}
	side := b.present.With(g.Self.Slot)
	if !g.isQuorum(side, g.excusedOn(side)) {
		return
	}
	if c.installOf != c.cut {
		reports[0] = g.app.Report(g.those(c.cut))
		g.install(g.app.Merge(reports))
	}
	if b.present.Minus(c.installed).Empty() {
		g.commit(g.end())
	}
}

func (g *Ledger) vote(b ballot) {
	g.change.voted = b
	to := b.present
	held := b.held
	var report []byte
	if b.steward != g.Self {
		to, held = members.Of(b.steward.Slot), g.end()
		report = g.app.Report(g.those(b.cut))
	}
	var w wire.Buffer
	wire.PutList(&w, g.numbers(b.cut))
	wire.PutList(&w, g.numbers(b.gone))
	wire.PutList(&w, g.numbers(b.cleared))
	wire.PutList(&w, g.numbers(b.spared))
	w.Bool(b.final)
	w.Bool(b.underNotice)
	w.Uint(held)
	w.Bool(b.steward == g.Self)
	w.Bytes(report)
	g.send(to, recordVote, len(w.B), func(record *wire.Buffer) { record.Raw(w.B) })
}

func (g *Ledger) onVote(from *Member, r *wire.Reader) {
	list := wire.List[members.Number]
	cut := list(r)
	gone := g.slots(list(r))
	cleared := list(r)
	v := &vote{
		cut: cut, cleared: cleared, spared: list(r), final: r.Bool(), underNotice: r.Bool(),
		held: r.Uint(), fromSteward: r.Bool(), report: bytes.Clone(r.Bytes()),
	}
	if !r.OK() {
		return
	}
	g.change.votes[from.Slot] = v
	known := g.those(g.slots(cut))
	// A member keeps no record of a connection that it aborted to one that it has not heard of, or has seen leave.
	knownToAll := !from.newcomer() && !proposes(g.pending, from, entryLeave)
	for _, m := range known {
		if gone.Has(m.Slot) && knownToAll {
			g.Gone(m, false)
		} else {
			g.cutOff(m)
		}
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
	for i := range g.beingAdmitted() {
		lost = append(lost, g.lastNumber+members.Number(i)+1)
	}
	var removal wire.Buffer
	wire.PutList(&removal, lost)
	removal.Bytes(account)
	g.hold(entry{kind: entryRemove, payload: removal.B})
	c.installs++
	c.installOf = c.cut
	c.installed = members.Set{}
	var log wire.Buffer
	log.Uint(c.installs)
	wire.PutList(&log, g.numbers(c.cut))
	log.Uint(g.position)
	for _, e := range g.pending {
		e.encode(&log)
	}
	g.send(g.link.Present(), recordInstall, len(log.B), func(w *wire.Buffer) { w.Raw(log.B) })
	if former := g.firstInRank(members.Set{}); former.Role != Keeper && former != g.Self {
		g.stats.Takeovers++
	}
}

func (g *Ledger) onInstall(from *Member, r *wire.Reader) {
	number := r.Uint()
	cut := g.slots(wire.List[members.Number](r))
	index := r.Uint()
	var log []entry
	for r.More() {
		e := decodeEntry(r)
		index++
		if index > g.position {
			log = append(log, e)
		}
	}
	// If this member has cut off more since it voted, the steward will install again.
	if r.OK() && cut == g.change.cut && from == g.Steward() {
		g.replacePending(log)
		g.change.owesInstalled = number
	}
}

func (g *Ledger) remove(e *entry) {
	r := wire.Read(e.payload)
	lost := g.those(g.slots(wire.List[members.Number](&r)))
	account := r.Bytes()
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
