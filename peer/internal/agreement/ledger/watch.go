package ledger

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

const (
	watchEvery = 250 * time.Millisecond
	// stallTime is how much later than planned a look must come for this peer to count as stalled.
	stallTime = 500 * time.Millisecond
)

// watch decides who is lost. Gossip only prompts it to ask: a member is silent when it does not answer
// this peer's own probes. It is missing once that has lasted for a pulse, and overdue after its grace.
//
// A member cuts off those that are overdue only if it has heard a quorum all the while. So a
// deaf peer throws nobody out, and nobody is removed in the first moments after an outage.
type watch struct {
	due time.Duration
	// slept is the host's Slept at the last look, and stalledAt is when this peer last came back from not running.
	slept, stalledAt time.Duration
	// pausedAt is like stalledAt, but with a short grace it counts shorter gaps too.
	pausedAt time.Duration
	// missing is as of the last look, and reported is the same by the steward's word.
	missing, reported members.Set
	// quorumSince is since when this peer has asked everyone, and heard a quorum.
	quorumSince time.Duration
	// unannouncedAt is when this peer, as a newcomer, last lacked an answer from
	// the steward. The others cannot answer it until the steward has told them of it.
	unannouncedAt time.Duration
	// lackingSince is since when it has lacked a quorum, and hopelessSince since when none could come. Otherwise they are zero.
	lackingSince, hopelessSince time.Duration
	holding                     bool
}

// silence is what bears on how long one member has been silent.
type silence struct {
	suspected bool
	// evicted waives its grace.
	evicted bool
	// probedAt is when the host was last asked about it, and busyAt when its process last said that it runs.
	probedAt, busyAt time.Duration
}

// silenceOf returns how long a member that is not cut off has left this peer without an answer.
func (g *Ledger) silenceOf(m *Member, now time.Duration) time.Duration {
	since := g.link.Health(m.Slot).Unanswered
	if since == 0 {
		return 0
	}
	return now - max(since, m.silence.busyAt)
}

// pulseWith is the pulse that suits both this peer and m.
func (g *Ledger) pulseWith(m *Member) time.Duration { return pulseOf(min(g.Self.grace(), m.grace())) }

// Awaited returns the members that leave this one or the steward without an answer, or are about to be removed.
func (g *Ledger) Awaited() []*Member {
	return g.those(g.unanswering().Union(g.watch.reported).Union(g.change.cut))
}

func (g *Ledger) unanswering() members.Set {
	return g.where(g.link.Present(), func(m *Member) bool { return g.link.Health(m.Slot).Unanswered != 0 })
}

// Deadline is when Tick has work.
func (g *Ledger) Deadline() time.Duration { return g.watch.due }

// checkForStall notices that this peer has not run for a while. After a long stall every
// count starts again, since it was the silent one. Short ones must not put a removal off for ever.
func (g *Ledger) checkForStall(now time.Duration) {
	w := &g.watch
	slept := g.host.Slept()
	length := now - w.due + slept - w.slept
	if length > min(stallTime, g.ownTerm()/8) || slept != w.slept {
		w.pausedAt = now
	}
	if length <= stallTime && slept == w.slept {
		return
	}
	w.due = now
	w.slept = slept
	w.stalledAt = now
	g.change.reconsider(g.change.cut)
	g.change.lapsed = members.Set{}
	shortest := g.ownTerm()
	for _, m := range g.members {
		shortest = min(shortest, m.Grace)
	}
	if length < shortest/4 {
		return
	}
	w.quorumSince = now
	w.lackingSince = 0
	w.hopelessSince = 0
	g.link.ForgetSilence()
}

// Tick asks for signs of life, cuts off the members that were silent for their grace, and
// ends the ledger once it has been without a quorum for too long.
func (g *Ledger) Tick(now time.Duration) {
	if now < g.watch.due || g.Ended != nil {
		return
	}
	now = g.host.Now()
	g.checkForStall(now)
	g.watch.due = now + min(watchEvery, pulseOf(g.ownTerm()))
	g.forgiveAborts()
	unanswering := g.unanswering()
	g.watch.missing = g.where(unanswering, func(m *Member) bool { return g.silenceOf(m, now) >= g.pulseWith(m) })
	overdue := g.overdueAmong(unanswering, now)
	g.probe(unanswering, now)
	if !g.seated {
		if !overdue.Empty() {
			g.End(fmt.Errorf("%w: the steward fell silent during the admission", ErrNoQuorum))
		}
		g.ask(g.link.Present().Minus(unanswering))
		return
	}
	g.knock(unanswering, now)
	askAll := g.expectsRemoval(now)
	g.askWhoIsDue(g.link.Present().Minus(unanswering), askAll, now)
	if g.Self.newcomer() && unanswering.Has(g.Steward().Slot) {
		g.watch.unannouncedAt = now
	}
	if !askAll {
		g.watch.quorumSince = now
	}
	g.consent(now)
	if g.hearsQuorum(now) {
		g.accuse(overdue, now)
	} else {
		g.holdOn(overdue, now)
	}
}

func (g *Ledger) overdueAmong(unanswering members.Set, now time.Duration) members.Set {
	if unanswering.Empty() {
		return unanswering
	}
	// A keeper's grace is short, so it stretches where even those that answer are slow to do so.
	var slowest time.Duration
	for slot := range g.link.Present().Minus(unanswering).All() {
		slowest = max(slowest, g.link.Health(slot).RoundTrip)
	}
	return g.where(unanswering, func(m *Member) bool {
		return m.silence.evicted || g.silenceOf(m, now) >= min(m.Grace, m.grace()+8*slowest)
	})
}

// probe has the host find out whether silent members are only busy, or have ended.
func (g *Ledger) probe(unanswering members.Set, now time.Duration) {
	for _, m := range g.those(unanswering) {
		after := g.pulseWith(m)
		every := g.pulseWith(m)
		switch {
		case !g.change.cut.Empty():
			after = 0
			every = watchEvery // Members often end together.
		case !m.watched:
			after = min(m.grace(), longestTerm) / 2 // Its neighbours look first.
		}
		// The count is from the first unanswered probe, so that one which is busy is asked again in good time.
		if now-g.link.Health(m.Slot).Unanswered >= after && now-m.silence.probedAt >= every {
			m.silence.probedAt = now
			g.host.Probe(m.ID, m.Addr)
		}
	}
}

// expectsRemoval reports whether this peer should find out who else answers. In a large execution
// that is dear, so a member leaves it to the first few in rank, unless they have had their chance.
func (g *Ledger) expectsRemoval(now time.Duration) bool {
	soon := !g.change.cut.Empty()
	neglected := false
	for _, m := range g.those(g.watch.missing) {
		term := min(m.grace(), longestTerm)
		left := m.grace() - g.silenceOf(m, now)
		soon = soon || m.silence.evicted || left <= term-term/pulsesPerTerm
		neglected = neglected || left <= -longestTerm
	}
	return soon && (neglected || len(g.members) <= smallExecution || g.actingHubs().Has(g.Self.Slot))
}

// actingHubs returns the first few in rank that are neither missing nor cut off.
func (g *Ledger) actingHubs() (acting members.Set) {
	absent := g.watch.missing.Union(g.change.cut)
	for range hubs {
		if next := g.firstInRank(absent.Union(acting)); next != nil {
			acting = acting.With(next.Slot)
		}
	}
	return acting
}

// askWhoIsDue sends pulses to members that owe no answer. The link goes on asking the others.
func (g *Ledger) askWhoIsDue(candidates members.Set, askAll bool, now time.Duration) {
	steward := g.Steward()
	pulse := pulseOf(g.ownTerm())
	stampNow := g.stamp()
	if g.Self.newcomer() {
		pulse = pulseOf(g.Self.Grace) // It is in no quorum, so it needs no short lease kept fresh.
	}
	var reliedOn members.Set
	if !g.watch.missing.Empty() {
		reliedOn = g.actingHubs()
	}
	// Pulses go together, so that an idle steward wakes seldom. It asks all at once, and that spares them from asking it.
	beat := steward == g.Self && now >= g.steward.beat
	if beat {
		g.steward.beat = now + pulse
	}
	g.ask(g.where(candidates, func(m *Member) bool {
		m.silence.evicted = false
		switch {
		case beat || m.notes.notice != 0:
			return true
		case now-m.lease.asked < pulse:
			return false
		case askAll || reliedOn.Has(m.Slot) || m.silence.suspected || m.inDoubt():
			return true
		case m == steward:
			return now-m.lease.heard >= pulse*3/2
		}
		// The steward's relay usually keeps this lease fresh.
		return m.watched && time.Duration(stampNow-m.lease.confirmed) >= 4*pulse
	}))
}

// hearsQuorum reports whether the members that are not missing could carry on, once those that are stopped have had notice.
func (g *Ledger) hearsQuorum(now time.Duration) bool {
	if g.watch.missing.Empty() && g.change.cut.Empty() {
		return true
	}
	side := g.sideWithout(g.watch.missing)
	excused := g.excusedOn(side)
	return g.isQuorum(side, excused) || g.isQuorum(side, excused.Union(g.stoppedAmong(g.watch.missing, now)))
}

// sideWithout returns this member and all others that are neither cut off nor absent.
func (g *Ledger) sideWithout(absent members.Set) members.Set {
	return g.link.Present().Minus(absent).With(g.Self.Slot)
}

func (g *Ledger) stoppedAmong(set members.Set, now time.Duration) members.Set {
	return g.where(set, func(m *Member) bool { return g.stopped(m, now) })
}

// accuse cuts off the overdue members, if those that have just answered are a quorum without them.
func (g *Ledger) accuse(overdue members.Set, now time.Duration) {
	w := &g.watch
	w.lackingSince = 0
	w.hopelessSince = 0
	g.setHolding(false)
	overdue = g.where(overdue, func(m *Member) bool {
		since := w.quorumSince
		if m != g.Steward() {
			since = max(since, w.unannouncedAt)
		}
		return m.silence.evicted || now-since >= min(m.grace(), longestTerm)*3/4
	})
	if overdue.Empty() {
		return
	}
	recently := 3 * pulseOf(g.ownTerm())
	side := g.sideWithout(g.where(g.link.Present(), func(m *Member) bool {
		health := g.link.Health(m.Slot)
		return health.Unanswered != 0 || now-health.Answered >= recently
	}))
	excused := g.excusedOn(side)
	served := g.where(overdue, func(m *Member) bool { return m.notes.served })
	stopped := g.stoppedAmong(overdue, now)
	switch {
	case g.isQuorum(side, excused.Union(served)):
		for _, m := range g.those(overdue) {
			g.cutOff(m)
		}
	case g.isQuorum(side, excused.Union(stopped)):
		for _, m := range g.those(stopped) {
			g.giveNotice(m)
		}
	}
}

// holdOn waits for a quorum to come back. It ends the ledger when that has taken too long, or cannot happen.
func (g *Ledger) holdOn(overdue members.Set, now time.Duration) {
	w := &g.watch
	w.quorumSince = now
	if w.lackingSince == 0 {
		w.lackingSince = now
	}
	// A member within its grace is not given up, however long that is.
	side := g.sideWithout(overdue)
	if g.isQuorum(side, g.excusedOn(side)) {
		return
	}
	g.setHolding(true)
	living := g.others().Minus(g.change.gone).With(g.Self.Slot)
	vouched, _ := g.vouchedFor(g.sideWithout(members.Set{}))
	switch {
	case now-w.lackingSince >= g.outage:
		g.End(fmt.Errorf("%w: %d of %d were missing for %v", ErrNoQuorum, len(g.members)-side.Len(), len(g.members), g.outage))
	case g.isQuorum(living, g.excusedOn(living).Union(vouched)):
		w.hopelessSince = 0
	case w.hopelessSince == 0:
		w.hopelessSince = now
	case now-w.hopelessSince >= g.ownTerm()/4: // Better evidence of those ends may have been on its way.
		g.End(ErrOutOfTouch)
	}
}

func (g *Ledger) setHolding(holding bool) {
	if g.watch.holding != holding {
		g.watch.holding = holding
		g.app.HoldingOn(holding)
	}
}

// Evict removes a member that may well be running, without waiting for its grace.
// It reports false, and does nothing, if the others could not carry on without it.
func (g *Ledger) Evict(m *Member) bool {
	side := g.sideWithout(g.watch.missing.With(m.Slot))
	excused := g.excusedOn(side)
	switch {
	case g.isQuorum(side, excused):
		g.cutOff(m)
	case g.isQuorum(side, excused.Union(g.stoppedAmong(g.watch.missing, g.host.Now()))):
		m.silence.evicted = true
	default:
		return false
	}
	return true
}

// DeclareDead takes an operator's word that a member has ended, and was on no other side.
func (g *Ledger) DeclareDead(m *Member) { g.Gone(m, true) }
