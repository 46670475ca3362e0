package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

const (
	// stallTime is how much later than planned a tick must come for this peer to count as stalled.
	stallTime = 500 * time.Millisecond
	// readingTime is how long a peer that runs may take to read a note.
	// A peer that has not run for so long is sure to notice that as a stall.
	readingTime = longestTick + stallTime
)

// checkForStall notices that this peer has not run for a while, because it was stopped or its machine slept.
func (l *Ledger) checkForStall(now time.Duration) {
	d := &l.detector
	slept := l.host.Slept()
	length := now - d.due + slept - d.slept
	if length <= stallTime && slept == d.slept {
		return
	}
	d.due = now
	d.slept = slept
	d.stalledAt = now
	// A note may have come meanwhile, and must be read before any vote counts.
	l.change.takeBackVotes(l.change.cut)
	l.change.lapsed = members.Set{}

	// After a long stall every count starts again, since this peer was the silent one.
	// Short stalls must not put a removal off for ever.
	shortestGrace := l.ownTerm()
	for _, m := range l.members {
		shortestGrace = min(shortestGrace, m.Grace)
	}
	if length < shortestGrace/4 {
		return
	}
	d.quorumSince = now
	d.lackingSince = 0
	d.hopelessSince = 0
	l.link.ForgetSilence()
}

// caughtUpAt is when this peer has surely read the notes that came during its last stall, given the term at stake.
func (l *Ledger) caughtUpAt(term time.Duration) time.Duration {
	if l.detector.stalledAt == 0 {
		return 0
	}
	return l.detector.stalledAt + max(term/4, readingTime)
}

// hasCaughtUp is false for a while after a stall, when a notice or the news of an abort may still be unread.
func (l *Ledger) hasCaughtUp(now time.Duration) bool { return now >= l.caughtUpAt(l.ownTerm()) }

func (l *Ledger) hasStalledLately(now time.Duration) bool {
	return l.detector.stalledAt != 0 && now-l.detector.stalledAt < longestTerm
}
