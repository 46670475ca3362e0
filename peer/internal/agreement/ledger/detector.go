package ledger

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// longestTick is the longest time between two runs of the failure detector.
const longestTick = 250 * time.Millisecond

// detector is the state of the failure detector. Gossip only prompts it to ask: a member
// is silent when it does not answer this peer's own probes.
//
// A member cuts off those that are overdue only if it has heard a quorum all the while. So a
// deaf peer throws nobody out, and nobody is removed in the first moments after an outage.
type detector struct {
	// due is the time of the next tick.
	due time.Duration
	// slept is the host's Slept at the last tick.
	slept time.Duration
	// stalledAt is when this peer last came back from not running, or zero.
	stalledAt time.Duration

	// missing is as of the last tick, and missingAtSteward is as of the steward's last heartbeat.
	missing, missingAtSteward members.Set
	// quorumSince is since when this peer has asked everyone and heard a quorum.
	quorumSince time.Duration
	// unannouncedAt is when this peer, as a newcomer, last lacked an answer from
	// the steward. The others cannot answer it until the steward has told them of it.
	unannouncedAt time.Duration

	// lackingSince is since when this peer has lacked a quorum, and hopelessSince is since when
	// none could come. They are zero while that is not so.
	lackingSince, hopelessSince time.Duration
	// isHoldingOn is what the App was last told.
	isHoldingOn bool
}

func (d *detector) forget(slot members.Slot) {
	d.missing = d.missing.Without(slot)
	d.missingAtSteward = d.missingAtSteward.Without(slot)
}

// tickBy brings the next tick forward, if it is due later than at.
func (d *detector) tickBy(at time.Duration) { d.due = min(d.due, at) }

// silence is what bears on how long one member has been silent.
type silence struct {
	// isSuspected is gossip's opinion.
	isSuspected bool
	// isEvicted waives its grace.
	isEvicted bool
	// probedAt is when the host was last asked about it, and busyAt when its process last said that it runs.
	probedAt, busyAt time.Duration
}

// Deadline is when Tick has work.
func (l *Ledger) Deadline() time.Duration { return l.detector.due }

// Tick asks for signs of life, cuts off the members that were silent for their grace, and
// ends the ledger once it has been without a quorum for too long.
func (l *Ledger) Tick(now time.Duration) {
	d := &l.detector
	if now < d.due || l.ended != nil {
		return
	}
	// The process may have been stopped since the caller read the clock.
	now = l.host.Now()
	l.checkForStall(now)
	d.due = now + min(longestTick, l.ownInterval())
	l.forgiveAborts()

	unanswering := l.unanswering()
	answering := l.link.Present().Minus(unanswering)
	d.missing = l.filter(unanswering, func(m *Member) bool { return l.silenceOf(m, now) >= l.intervalWith(m) })
	overdue := l.overdueAmong(unanswering, now)
	l.probe(unanswering, now)

	if !l.knowsMembers {
		if !overdue.Empty() {
			l.End(fmt.Errorf("%w: the steward fell silent during the admission", ErrNoQuorum))
		}
		l.ask(answering)
		return
	}

	l.knock(unanswering, now)
	l.giveDueNotices(now)
	l.followUpNotices()
	expectsRemoval := l.expectsRemoval(now)
	l.askWhoIsDue(answering, expectsRemoval, now)
	if l.Self.isNewcomer() && unanswering.Has(l.Steward().Slot) {
		d.unannouncedAt = now
	}
	if !expectsRemoval {
		d.quorumSince = now
	}

	l.opposeLapsed(now)
	if l.hearsQuorum(now) {
		l.accuse(overdue, now)
	} else {
		l.holdOn(overdue, now)
	}
}

// Awaited returns the members that leave this one or the steward without an answer, or are about to be removed.
func (l *Ledger) Awaited() []*Member {
	return l.list(l.unanswering().Union(l.detector.missingAtSteward).Union(l.change.cut))
}

func (l *Ledger) unanswering() members.Set {
	return l.filter(l.link.Present(), func(m *Member) bool { return l.link.Health(m.Slot).Unanswered != 0 })
}

// silenceOf returns how long a member that is not cut off has left this peer without an answer.
func (l *Ledger) silenceOf(m *Member, now time.Duration) time.Duration {
	since := l.link.Health(m.Slot).Unanswered
	if since == 0 {
		return 0
	}
	return now - max(since, m.silence.busyAt)
}

func (l *Ledger) overdueAmong(unanswering members.Set, now time.Duration) members.Set {
	if unanswering.Empty() {
		return unanswering
	}
	var slowestRoundTrip time.Duration
	for slot := range l.link.Present().Minus(unanswering).All() {
		slowestRoundTrip = max(slowestRoundTrip, l.link.Health(slot).RoundTrip)
	}
	return l.filter(unanswering, func(m *Member) bool {
		// A keeper's grace is short, so it stretches where even those that answer are slow to do so.
		grace := min(m.Grace, m.grace()+8*slowestRoundTrip)
		return m.silence.isEvicted || l.silenceOf(m, now) >= grace
	})
}

// probe has the host find out whether silent members are only busy, or have ended.
func (l *Ledger) probe(unanswering members.Set, now time.Duration) {
	for _, m := range l.list(unanswering) {
		firstAfter := l.intervalWith(m)
		thenEvery := l.intervalWith(m)
		switch {
		case l.isChangingView():
			// Members often end together.
			firstAfter = 0
			thenEvery = longestTick
		case !m.watched:
			// Its neighbours look first.
			firstAfter = m.term() / 2
		}
		// This ignores that m said it was busy, so that it is asked again in good time.
		unansweredFor := now - l.link.Health(m.Slot).Unanswered
		if unansweredFor >= firstAfter && now-m.silence.probedAt >= thenEvery {
			m.silence.probedAt = now
			l.host.Probe(m.ID, m.Addr)
		}
	}
}

// expectsRemoval reports whether this peer should find out who else answers. In a large execution
// that costs much, so a member leaves it to the hubs, unless they have had their chance.
func (l *Ledger) expectsRemoval(now time.Duration) bool {
	isNear := l.isChangingView()
	isLate := false
	for _, m := range l.list(l.detector.missing) {
		graceLeft := m.grace() - l.silenceOf(m, now)
		if m.silence.isEvicted || graceLeft <= m.term()-m.term()/heartbeatsPerTerm {
			isNear = true
		}
		if graceLeft <= -longestTerm {
			isLate = true
		}
	}
	if !isNear {
		return false
	}
	return isLate || len(l.members) <= smallExecution || l.actingHubs().Has(l.Self.Slot)
}
