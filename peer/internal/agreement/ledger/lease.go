package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// A member that has ended no longer counts in a quorum, but only if it did not help to remove this one
// first. If it did, it may have left successors which this one has never met. Leases tell the two cases apart.
//
// A member that reads a heartbeat promises not to oppose its sender for a term. It echoes the
// heartbeat's stamp, and the sender then holds a lease for a little less than a term from that stamp.
//
// Only the steward exchanges heartbeats with everyone, and it relays its own leases to the others. That is sound.
// A side that removes a member either has the steward, which has made that member a promise, or it has lost
// the steward. In that case its members keep the promise that they made to the steward for everyone.

// longestTerm bounds a term, which is otherwise the member's grace.
const longestTerm = 10 * time.Second

// stamp is a time on the clock of the peer that made it, which includes any sleep of the machine.
type stamp time.Duration

// lease is the promises between this peer and one member.
type lease struct {
	// promised is when this peer last made the member a promise.
	promised time.Duration
	// promisedAsSteward is when it last did so while the member was steward, and so may have relayed the promise.
	promisedAsSteward time.Duration
	// theirs is the stamp of the member's latest heartbeat.
	theirs stamp
	// echoed is the latest stamp of this peer that the member has echoed.
	echoed stamp
	// confirmed is the latest stamp from which the member's promise is known to run, from its echo or from the steward's relay.
	confirmed stamp
	// askedAt is when this peer last asked it for a heartbeat.
	askedAt time.Duration
}

// leases is what concerns all members.
type leases struct {
	// latest is the last stamp that this peer made.
	latest stamp
	// promisedToAll is the start of a promise to every member.
	promisedToAll time.Duration
	// relayingSince is the stamp since which every heartbeat was sent as steward, or zero.
	relayingSince stamp
}

// stamp returns the time now. No two stamps are equal.
func (l *Ledger) stamp() stamp {
	now := stamp(l.host.Now() + l.host.Slept())
	l.leases.latest = max(l.leases.latest+1, now)
	return l.leases.latest
}

// ageOf returns how long ago this peer made a stamp.
func (l *Ledger) ageOf(s stamp) time.Duration { return time.Duration(l.stamp() - s) }

// term is how long a promise to m lasts in its present role.
func (m *Member) term() time.Duration { return min(m.grace(), longestTerm) }

// federateTerm is how long a promise to m lasts while it is a federate.
func (m *Member) federateTerm() time.Duration { return min(m.Grace, longestTerm) }

// termOf is how long this peer keeps a promise to m. A member whose join is only held here may have applied it already.
func (l *Ledger) termOf(m *Member) time.Duration {
	isJoining := proposes(l.pending, m, entryVoter) || proposes(l.pending, m, entryTool)
	if isJoining {
		return m.federateTerm()
	}
	return m.term()
}

// ownTerm is how long the others' promises surely last. Unless this member is the
// steward, they may have applied its resignation while that is only held here.
func (l *Ledger) ownTerm() time.Duration {
	if proposes(l.pending, l.Self, entryRetire) && l.formerSteward() != l.Self {
		return min(l.Self.Grace, keeperGrace)
	}
	return l.Self.term()
}

// marginOf is how much shorter than its term a lease is. That allows for clocks that drift.
func marginOf(term time.Duration) time.Duration { return term / 8 }

// isLeased reports whether a promise that was made to this peer at some time surely still holds.
func (l *Ledger) isLeased(since stamp) bool {
	term := l.ownTerm()
	return since != 0 && l.ageOf(since) < term-marginOf(term)
}

// hasLease reports whether m cannot yet have voted against this peer.
func (l *Ledger) hasLease(m *Member) bool {
	return l.isLeased(max(m.lease.confirmed, m.notes.delivered))
}

// InTouch reports whether the members that cannot yet have voted against this one are a quorum with it.
func (l *Ledger) InTouch() bool {
	leased := l.filter(l.link.Present(), l.hasLease)
	return l.outnumbersTheRest(leased.With(l.Self.Slot), members.Set{})
}

// promisedUntil is when this peer may first oppose m.
func (l *Ledger) promisedUntil(m *Member) time.Duration {
	term := l.termOf(m)
	start := max(m.lease.promised, l.leases.promisedToAll)
	// The member counts on a note that was delivered at the very end of its lease. Where the margin is too
	// short for that note to be read, this peer keeps its promise for longer.
	overtime := max(readingTime-marginOf(term), 0)
	return max(start+term+overtime, l.caughtUpAt(term))
}

// renewPromise starts a new term for m, as a heartbeat from it would, even if it is cut off.
func (l *Ledger) renewPromise(to *Member, now time.Duration) {
	to.lease.promised = now
	l.change.takeBackVotes(members.Of(to.Slot))
}

// inheritPromises keeps the leases good that m relayed as steward, now that m can no longer refuse a removal.
func (l *Ledger) inheritPromises(m *Member) {
	if m.lease.promisedAsSteward <= l.leases.promisedToAll {
		return
	}
	l.leases.promisedToAll = m.lease.promisedAsSteward
	// A vote that was already final counted on m to wait for its own promise, so it must wait again.
	l.change.takeBackVotes(l.change.cut)
}
