package ledger

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// hearsQuorum reports whether the members that are not missing could carry on, once those that are stopped have had notice.
func (l *Ledger) hearsQuorum(now time.Duration) bool {
	missing := l.detector.missing
	if missing.Empty() && !l.isChangingView() {
		return true
	}
	side := l.sideWithout(missing)
	return l.isQuorum(side) || l.isQuorumExcusing(side, l.stoppedAmong(missing, now))
}

// accuse cuts off the overdue members, if those that have just answered are a quorum without them.
// If that takes the excuse of some that are stopped, it gives those notice first.
func (l *Ledger) accuse(overdue members.Set, now time.Duration) {
	l.detector.lackingSince = 0
	l.detector.hopelessSince = 0
	l.setHoldingOn(false)

	accused := l.filter(overdue, func(m *Member) bool { return m.silence.isEvicted || l.wasSilentBesideQuorum(m, now) })
	if accused.Empty() {
		return
	}
	side := l.filter(l.link.Present(), func(m *Member) bool { return l.hasJustAnswered(m, now) }).With(l.Self.Slot)
	served := l.filter(accused, func(m *Member) bool { return m.notes.isServed })
	stopped := l.stoppedAmong(accused, now)
	switch {
	case l.isQuorumExcusing(side, served):
		for _, m := range l.list(accused) {
			l.cutOff(m)
			l.giveNotice(m)
		}
	case l.isQuorumExcusing(side, stopped):
		for _, m := range l.list(stopped) {
			l.giveNotice(m)
		}
	}
}

// wasSilentBesideQuorum reports whether this peer has heard a quorum for long enough to blame m for the silence.
func (l *Ledger) wasSilentBesideQuorum(m *Member, now time.Duration) bool {
	since := l.detector.quorumSince
	if m != l.Steward() {
		since = max(since, l.detector.unannouncedAt)
	}
	return now-since >= m.term()*3/4
}

func (l *Ledger) hasJustAnswered(m *Member, now time.Duration) bool {
	health := l.link.Health(m.Slot)
	return health.Unanswered == 0 && now-health.Answered < 3*l.ownInterval()
}

// holdOn waits for a quorum to come back. It ends the ledger when that has taken too long, or cannot happen.
func (l *Ledger) holdOn(overdue members.Set, now time.Duration) {
	d := &l.detector
	d.quorumSince = now
	if d.lackingSince == 0 {
		d.lackingSince = now
	}
	// A member within its grace is not given up, however long that is.
	side := l.sideWithout(overdue)
	if l.isQuorum(side) {
		return
	}

	l.setHoldingOn(true)
	switch {
	case now-d.lackingSince >= l.outage:
		missing := len(l.members) - side.Len()
		l.End(fmt.Errorf("%w: %d of %d were missing for %v", ErrNoQuorum, missing, len(l.members), l.outage))
	case l.mayRegainQuorum():
		d.hopelessSince = 0
	case d.hopelessSince == 0:
		// Better evidence of the ends that it knows of may be on its way, so this peer waits a little.
		d.hopelessSince = now
	case now-d.hopelessSince >= l.ownTerm()/4:
		l.End(ErrOutOfTouch)
	}
}

// mayRegainQuorum reports whether there would be a quorum if all members that are not known to have ended came back.
func (l *Ledger) mayRegainQuorum() bool {
	living := l.others().Minus(l.change.gone).With(l.Self.Slot)
	return l.isQuorumExcusing(living, l.testimonyOf(l.side()).excused)
}

func (l *Ledger) setHoldingOn(isHoldingOn bool) {
	if l.detector.isHoldingOn != isHoldingOn {
		l.detector.isHoldingOn = isHoldingOn
		l.app.HoldingOn(isHoldingOn)
	}
}

// Evict removes a member that may well be running, without waiting for its grace.
// It reports false, and does nothing, if the others could not carry on without it.
func (l *Ledger) Evict(m *Member) bool {
	missing := l.detector.missing
	side := l.sideWithout(missing.With(m.Slot))
	switch {
	case l.isQuorum(side):
		l.cutOff(m)
	case l.isQuorumExcusing(side, l.stoppedAmong(missing, l.host.Now())):
		// The next tick gives the notice.
		m.silence.isEvicted = true
	default:
		return false
	}
	return true
}
