package ledger

import (
	"cmp"
	"iter"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// CarriesOnAlone reports whether the execution was created to need no quorum.
func (g *Ledger) CarriesOnAlone() bool { return g.alone }

// isQuorum reports whether no other side could carry on beside this one.
//
// The side must outnumber the rest in voters, or equal it and have the tie-breaker. Members that
// are excused count on neither side. Those are the ones that can be on no other side, because they
// ended or were given notice before they voted against this one, and those of this side that
// another side may have excused. If that leaves no voter, the other members are counted likewise.
func (g *Ledger) isQuorum(side, excused members.Set) bool {
	if g.alone {
		return true
	}
	uncertain := g.uncertainOn(side)
	ours, theirs := g.count(side, excused, func(m *Member) (surely, perhaps bool) {
		votes := m.Role == Voter
		return votes && !proposes(uncertain, m, entryRetire), votes || proposes(uncertain, m, entryVoter)
	})
	if len(ours)+len(theirs) == 0 {
		// A newcomer does not count, since it can be removed by members that have never heard of it.
		ours, theirs = g.count(side, excused, func(m *Member) (surely, perhaps bool) {
			hasEntry := slices.ContainsFunc(uncertain, func(e entry) bool { return e.origin == m.Number })
			return !m.newcomer() && !proposes(uncertain, m, entryLeave), !m.newcomer() || hasEntry
		})
	}
	if len(ours) == 0 || len(ours) != len(theirs) {
		return len(ours) > len(theirs)
	}
	return side.Has(tieBreaker(slices.Concat(ours, theirs)).Slot)
}

// uncertainOn returns the entries that another side may have applied. Only the steward
// commits, so there are none on its side. Without it, they are those that the whole side holds.
func (g *Ledger) uncertainOn(side members.Set) []entry {
	if side.Has(g.firstInRank(members.Set{}).Slot) {
		return nil
	}
	return g.pending[:g.heldByAll(side)-g.position]
}

// heldByAll returns how much of the log every member of the side may hold, and no less than what was applied here.
func (g *Ledger) heldByAll(side members.Set) uint64 {
	held := g.end()
	for _, v := range g.votesOf(side) {
		if g.slots(v.cut) == g.change.cut {
			held = min(held, v.held)
		}
	}
	return max(held, g.position)
}

// votesOf yields the latest votes of the other members of a side. That of a
// steward speaks for all who are not cut off, and so counts only for that side.
func (g *Ledger) votesOf(side members.Set) iter.Seq2[*Member, *vote] {
	return func(yield func(*Member, *vote) bool) {
		for slot := range side.Without(g.Self.Slot).All() {
			v := g.change.votes[slot]
			if v == nil || v.fromSteward && (side != g.sideWithout(members.Set{}) || g.slots(v.cut) != g.change.cut) {
				continue
			}
			if !yield(g.bySlot[slot], v) {
				return
			}
		}
	}
}

// count takes the worst case: the members of the side that surely count, and the others that perhaps do.
func (g *Ledger) count(side, excused members.Set, counts func(*Member) (surely, perhaps bool)) (ours, theirs []*Member) {
	for _, m := range g.members {
		surely, perhaps := counts(m)
		switch {
		case excused.Has(m.Slot):
		case side.Has(m.Slot) && surely:
			ours = append(ours, m)
		case !side.Has(m.Slot) && perhaps:
			theirs = append(theirs, m)
		}
	}
	return ours, theirs
}

func proposes(entries []entry, m *Member, kind entryKind) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.origin == m.Number && e.kind == kind })
}

// tieBreaker returns the oldest of the members with the shortest grace. One with a longer grace
// is likely to sit in a debugger, so the rest should not depend on it.
func tieBreaker(counted []*Member) *Member {
	return slices.MinFunc(counted, func(a, b *Member) int {
		return cmp.Or(cmp.Compare(a.Grace, b.Grace), cmp.Compare(a.Number, b.Number))
	})
}

// vouchedFor returns the members that some member of the side knows to be on no other side, and those of them that were spared.
// Such word holds only while its witness is on the side, since it says that they never voted against that witness.
func (g *Ledger) vouchedFor(side members.Set) (cleared, spared members.Set) {
	// Members owe no notice to a newcomer that they have not heard of, nor to one whose leave they have applied.
	uncertain := g.uncertainOn(side)
	if !proposes(uncertain, g.Self, entryLeave) {
		cleared, spared = g.ownWord(side)
	}
	for witness, v := range g.votesOf(side) {
		if !witness.newcomer() && !proposes(uncertain, witness, entryLeave) {
			cleared = cleared.Union(g.slots(v.cleared))
			spared = spared.Union(g.slots(v.spared))
		}
	}
	return cleared, spared
}

// ownWord returns the members that this one vouches for. There are none while a member outside
// the side may take it for gone, since that one's side then owes it no promise and no notice.
func (g *Ledger) ownWord(side members.Set) (cleared, spared members.Set) {
	if g.where(g.others().Minus(side), (*Member).mayTakeThisForGone).Empty() {
		return g.change.cleared, g.change.spared
	}
	return members.Set{}, members.Set{}
}

// excusedOn returns the members that count on neither side, as far as this one knows.
func (g *Ledger) excusedOn(side members.Set) members.Set {
	excused, _ := g.vouchedFor(side)
	if g.underNotice(side) {
		excused = excused.With(g.Self.Slot)
	}
	for slot := range side.Without(g.Self.Slot).All() {
		if v := g.change.votes[slot]; v != nil && v.underNotice {
			excused = excused.With(slot)
		}
	}
	return excused
}

// underNotice reports whether some member outside the side may have excused this one.
func (g *Ledger) underNotice(side members.Set) bool {
	_, spared := g.vouchedFor(side)
	outside := g.others().Minus(side)
	// A notice ends with a sender that was spared. Word of an end does not, since others take it for their own.
	return !g.where(outside.Minus(spared), (*Member).mayHaveGivenNotice).Empty() ||
		!g.where(outside, (*Member).mayTakeThisForGone).Empty()
}
