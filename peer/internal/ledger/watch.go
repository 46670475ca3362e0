package ledger

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/members"
)

const (
	watchEvery = 250 * time.Millisecond
	// A pulse is how long the steward and a member go without asking each other anything.
	fastestPulse, slowestPulse = 10 * time.Millisecond, time.Second
	// newcomerGrace is for a member that has yet to propose anything. Its snapshot may never have been sent.
	newcomerGrace = 3 * time.Second
)

// watch decides who is lost. Gossip only prompts it to ask: a member is silent
// when it does not answer this peer's own probes.
type watch struct {
	due time.Duration
	// Pulses go together, so that an idle steward wakes seldom: it asks all at beat, and that prompts each to ask it.
	beat     time.Duration
	prompted bool
	// Until distrust, this peer may have been removed without knowing.
	distrust time.Duration
	// answered is, by slot, when a member that is cut off had last answered.
	answered [members.Max]time.Duration
}

// Suspect records what gossip thinks of a peer.
func (g *Ledger) Suspect(id host.ID, suspected bool) {
	if m := g.ByID(id); m != nil {
		m.suspected = suspected
	}
}

// Gone records proof that a member has stopped for good.
func (g *Ledger) Gone(m *Member, now time.Duration) {
	if !g.ready {
		g.End(fmt.Errorf("%w: the steward stopped during the admission", ErrRemoved))
		return
	}
	// Those that removed this peer may have ended since, and left successors. Their end
	// must not make it a majority, so it then counts as mere silence.
	g.cutOff(m, g.alone || g.change.gone.Has(m.Slot) || !g.mayHaveRemovedSelf(m, now))
}

func (g *Ledger) mayHaveRemovedSelf(m *Member, now time.Duration) bool {
	if now < g.watch.distrust {
		return true
	}
	if !g.link.Present().Has(m.Slot) {
		return now-g.watch.answered[m.Slot] >= g.nearlyGrace()
	}
	silent := g.silentFor(now, func(*Member) time.Duration { return g.Self.Grace / 2 }).Union(g.change.cut.Minus(g.change.gone))
	return !silent.Empty() && now-g.link.Health(m.Slot).Answered >= g.nearlyGrace()
}

// nearlyGrace is the least time out of touch after which others may have found this peer silent for its grace.
func (g *Ledger) nearlyGrace() time.Duration { return g.Self.Grace - g.Self.Grace/8 }

// Disowned records that m has removed this member.
func (g *Ledger) Disowned(m *Member) {
	switch {
	case len(g.requests) > 0 && g.requests[0].entry.kind == entryLeave:
		g.End(ErrLeft)
	case g.alone && g.ready && g.Self.Voter:
		g.cutOff(m, true)
	default:
		g.End(ErrRemoved)
	}
}

// Evict cuts off a member that may well be running.
func (g *Ledger) Evict(m *Member) { g.cutOff(m, false) }

// Stalled restarts the timers after this peer did not run for a while.
func (g *Ledger) Stalled(now, length time.Duration) {
	// The stall may have prolonged a silence that had begun before it.
	outOfTouch, steward := length, g.Steward()
	for slot := range g.link.Present().All() {
		if health := g.link.Health(slot); health.Unanswered != 0 || slot == steward.Slot || g.Self == steward {
			outOfTouch = max(outOfTouch, now-health.Answered)
		}
	}
	g.link.ForgetSilence()
	if outOfTouch >= g.nearlyGrace() {
		g.watch.distrust = now + g.Self.Grace
		g.ping(g.link.Present())
	}
}

// newcomer reports whether m was admitted and has yet to get an entry applied.
func (m *Member) newcomer() bool { return m.lastRequest == 0 && m.Number > 1 }

func graceOf(m *Member) time.Duration {
	if m.newcomer() {
		return min(m.Grace, newcomerGrace)
	}
	return m.Grace
}

func (g *Ledger) silentFor(now time.Duration, limit func(*Member) time.Duration) (silent members.Set) {
	for slot := range g.link.Present().All() {
		if since := g.link.Health(slot).Unanswered; since != 0 && now-since >= limit(g.bySlot[slot]) {
			silent = silent.With(slot)
		}
	}
	return silent
}

// Deadline is when Tick has work.
func (g *Ledger) Deadline() time.Duration { return g.watch.due }

// Tick cuts off the members that were silent for their grace, or ends the ledger if too many were.
func (g *Ledger) Tick(now time.Duration) {
	if now < g.watch.due || g.Ended != nil {
		return
	}
	pulse := min(max(g.Self.Grace/8, fastestPulse), slowestPulse)
	g.watch.due = now + min(watchEvery, pulse)
	others, steward := g.link.Present(), g.Steward()
	// Only one that hears a quorum may accuse, lest a deaf peer throw out the rest. So silence has it ask all.
	uneasy := !g.silentFor(now, func(m *Member) time.Duration { return min(graceOf(m), g.Self.Grace) / 4 }).Empty()
	idle := pulse * 3 / 2
	if g.watch.prompted || g.Self == steward && now >= g.watch.beat {
		idle, g.watch.beat, g.watch.prompted = pulse/2, now+pulse, false
	} else if uneasy {
		idle = pulse
	}
	var ask, answering members.Set
	for slot := range others.All() {
		m, health := g.bySlot[slot], g.link.Health(slot)
		if now-health.Answered < 3*pulse && health.Unanswered == 0 {
			answering = answering.With(slot)
		}
		// Whoever is awaited must be asked, or its silence would go unnoticed. The pulse tells a peer
		// with nothing to send that it was removed.
		awaited := m.suspected || !g.change.cut.Empty() || !g.ready || m == steward && g.sent > 0
		due := now-health.Answered >= idle && (uneasy || m == steward || g.Self == steward)
		if (awaited || due) && health.Unanswered == 0 { // the link goes on asking one that has not answered
			ask = ask.With(slot)
		}
	}
	if g.ping(ask); !ask.Empty() {
		g.link.Drain() // or the answers would take two probes more
	}
	silent := g.silentFor(now, graceOf)
	switch {
	case silent.Empty():
	case !g.ready || !g.isQuorum(others.Minus(silent).With(g.Self.Slot)):
		g.End(fmt.Errorf("%w: %d of %d were silent for their grace", ErrNoQuorum, silent.Len(), len(g.members)))
	case g.isQuorum(answering.Minus(silent).With(g.Self.Slot)):
		for _, m := range g.those(silent) {
			g.cutOff(m, false)
		}
	}
}
