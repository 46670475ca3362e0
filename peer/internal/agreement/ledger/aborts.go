package ledger

import "time"

// A host that aborts a watch connection and is then out of reach looks like one whose process has ended.
// So its peer is in doubt until the member at the other end has forgiven the abort, which takes three steps:
//
//  1. Each heartbeat to that member names the latest abort.
//  2. The member has its host renew the watch, after which the old connection proves nothing.
//  3. Once it has read all that its host reported before that, its heartbeats say that the abort is forgiven.
//
// A member that took the abort for an end has cut the peer off by then, and sends no heartbeat.

// aborts is the aborted connections between this peer and one member.
type aborts struct {
	// own is when this host last aborted one, and ownForgiven is the latest such stamp that the member has forgiven.
	own, ownForgiven stamp
	// theirs is the member's stamp of its latest abort. It becomes rewatched in step 2, and forgiven in step 3.
	theirs, rewatched, forgiven stamp
}

// mayTakeThisForGone reports whether m has yet to forgive an abort by this host.
func (m *Member) mayTakeThisForGone() bool { return m.aborts.own > m.aborts.ownForgiven }

func (l *Ledger) onAbort(m *Member, now time.Duration) {
	m.aborts.own = l.stamp()
	// The abort may have discarded a knock.
	l.renewPromise(m, now)
}

// forgiveAborts takes one step at each tick. The host's events are read between two ticks.
func (l *Ledger) forgiveAborts() {
	for _, m := range l.members {
		a := &m.aborts
		a.forgiven = a.rewatched
		if a.theirs > a.rewatched {
			l.host.Rewatch(m.ID)
			a.rewatched = a.theirs
		}
	}
}
