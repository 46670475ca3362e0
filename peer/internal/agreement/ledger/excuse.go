package ledger

import "github.com/meshrti/meshrti/peer/internal/base/members"

// testimony is what witnesses know of members that are cut off. It holds only while its witness is on the
// side, since all it says is that those members never voted against that witness.
type testimony struct {
	// excused are the members that count on no side which lacks the witness, because they abstained or were served notice.
	excused members.Set
	// abstained are those of them that have ended.
	abstained members.Set
}

// excusedOn returns the members that count neither for a side nor against it, as far as this one knows.
// Those are the members that the side has excused, and those of its own that another side may have excused.
func (l *Ledger) excusedOn(side members.Set) members.Set {
	excused := l.testimonyOf(side).excused
	if l.mayBeExcusedOutside(side) {
		excused = excused.With(l.Self.Slot)
	}
	for slot := range side.Without(l.Self.Slot).All() {
		v := l.change.votes[slot]
		if v != nil && v.mayBeExcused {
			excused = excused.With(slot)
		}
	}
	return excused
}

// testimonyOf adds up the testimony of all members of a side.
func (l *Ledger) testimonyOf(side members.Set) testimony {
	// Members owe no notice to a newcomer that they have not heard of, nor to one whose leave they have applied.
	// So such a member cannot know that they did not vote against it.
	uncertain := l.uncertainEntries(side)
	var total testimony
	if !proposes(uncertain, l.Self, entryLeave) {
		total = l.ownTestimony(side)
	}
	for witness, v := range l.votesOf(side) {
		if witness.isNewcomer() || proposes(uncertain, witness, entryLeave) {
			continue
		}
		total.excused = total.excused.Union(l.setOf(v.excused))
		total.abstained = total.abstained.Union(l.setOf(v.abstained))
	}
	return total
}

// ownTestimony is empty while a member outside the side may take this one for gone,
// since that member's side then owes it no promise and no notice.
func (l *Ledger) ownTestimony(side members.Set) testimony {
	outside := l.others().Minus(side)
	if l.anyOf(outside, (*Member).mayTakeThisForGone) {
		return testimony{}
	}
	return testimony{excused: l.change.excused, abstained: l.change.abstained}
}

// mayBeExcusedOutside reports whether some member outside the side may have excused this one.
func (l *Ledger) mayBeExcusedOutside(side members.Set) bool {
	outside := l.others().Minus(side)
	// Other members take word of an end for their own, so it outlives the one that first drew the conclusion.
	if l.anyOf(outside, (*Member).mayTakeThisForGone) {
		return true
	}
	// A notice is void once its sender has ended without having acted on it.
	abstained := l.testimonyOf(side).abstained
	return l.anyOf(outside.Minus(abstained), (*Member).mayHaveGivenNotice)
}
