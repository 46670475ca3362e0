package ledger

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// isQuorum reports whether no other side could carry on beside the given one, which has this member.
func (l *Ledger) isQuorum(side members.Set) bool { return l.isQuorumExcusing(side, members.Set{}) }

// isQuorumExcusing reports whether the side would be a quorum if some more members were excused.
func (l *Ledger) isQuorumExcusing(side, more members.Set) bool {
	return l.outnumbersTheRest(side, l.excusedOn(side).Union(more))
}

// outnumbersTheRest reports whether a side has more voters than the rest, or as many and the tie-breaker.
// The excused members count for neither. If that leaves no voter, the other members are counted likewise.
func (l *Ledger) outnumbersTheRest(side, excused members.Set) bool {
	if l.carriesOnAlone {
		return true
	}
	uncertain := l.uncertainEntries(side)
	ours, theirs := l.count(side, excused, func(m *Member) standing { return standingAsVoter(m, uncertain) })
	if len(ours)+len(theirs) == 0 {
		ours, theirs = l.count(side, excused, func(m *Member) standing { return standingAsMember(m, uncertain) })
	}

	isTie := len(ours) > 0 && len(ours) == len(theirs)
	if isTie {
		return side.Has(tieBreaker(slices.Concat(ours, theirs)).Slot)
	}
	return len(ours) > len(theirs)
}

// standing says whether a member counts. That may be uncertain, because of an entry that another side may have applied.
type standing struct{ surelyCounts, mayCount bool }

func standingAsVoter(m *Member, uncertain []entry) standing {
	isVoter := m.role == Voter
	return standing{
		surelyCounts: isVoter && !proposes(uncertain, m, entryRetire),
		mayCount:     isVoter || proposes(uncertain, m, entryVoter),
	}
}

// standingAsMember leaves out a newcomer, since it can be removed by members that have never heard of it.
func standingAsMember(m *Member, uncertain []entry) standing {
	hasEntry := slices.ContainsFunc(uncertain, func(e entry) bool { return e.origin == m.Number })
	return standing{
		surelyCounts: !m.isNewcomer() && !proposes(uncertain, m, entryLeave),
		mayCount:     !m.isNewcomer() || hasEntry,
	}
}

// count takes the worst case: the members of the side that surely count, and the others that may.
func (l *Ledger) count(side, excused members.Set, standingOf func(*Member) standing) (ours, theirs []*Member) {
	for _, m := range l.members {
		if excused.Has(m.Slot) {
			continue
		}
		standing := standingOf(m)
		if side.Has(m.Slot) && standing.surelyCounts {
			ours = append(ours, m)
		}
		if !side.Has(m.Slot) && standing.mayCount {
			theirs = append(theirs, m)
		}
	}
	return ours, theirs
}

// tieBreaker returns the member with the shortest grace, and the oldest if several have it.
// One with a longer grace is likely to sit in a debugger, so the rest should not depend on it.
func tieBreaker(counted []*Member) *Member {
	return slices.MinFunc(counted, func(a, b *Member) int {
		return cmp.Or(cmp.Compare(a.Grace, b.Grace), cmp.Compare(a.Number, b.Number))
	})
}

// uncertainEntries returns the pending entries that another side may have applied. Only the steward commits,
// so there are none for a side that has it. For any other side, they are those that the whole side holds.
func (l *Ledger) uncertainEntries(side members.Set) []entry {
	if side.Has(l.formerSteward().Slot) {
		return nil
	}
	return l.pending[:l.heldByAll(side)-l.position]
}

// heldByAll returns how much of the log every member of the side may hold, and no less than what was applied here.
func (l *Ledger) heldByAll(side members.Set) uint64 {
	held := l.lastIndex()
	for _, v := range l.votesOf(side) {
		if l.isForPresentCut(v) {
			held = min(held, v.held)
		}
	}
	return max(held, l.position)
}
