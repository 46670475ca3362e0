package ledger

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// secondLook is how long this peer runs on after a promise has lapsed, so that it has read any note which renews that.
const secondLook = 50 * time.Millisecond

// viewChange removes lost members, the steward perhaps among them. It goes in these steps:
//
//  1. A member cuts another off, and votes: it tells the steward of its side whom it has cut off.
//  2. The steward tells the whole side, whose members cut those off too and vote. No entry is appended meanwhile.
//  3. A vote becomes final once the voter's promises to those members have lapsed.
//  4. When the steward has every final vote for the same set, and the side is a quorum, it has the side
//     install its own log with a removal at the end.
//  5. It commits that log once the whole side holds it.
//
// Each further member that is cut off sends the side back to step 2.
type viewChange struct {
	// cut are the members that are cut off and not yet removed. All the other sets are parts of it.
	cut members.Set
	// gone are those that have ended.
	gone members.Set
	// excused and abstained are this peer's testimony.
	excused, abstained members.Set

	// lapsed are those whose promises had run out at lapsedAt.
	lapsed   members.Set
	lapsedAt time.Duration
	// opposed are those that this peer votes against. A vote can be taken back, but it stays in everOpposed.
	opposed, everOpposed members.Set

	// voted is what this member last told the others, and votes is, by slot, what they last told it.
	voted ballot
	votes [members.Max]*vote
	// owesInstalled is the number of an installation that this member has yet to confirm, or zero.
	owesInstalled uint64
	// installation is the latest that this member made as steward.
	installation installation
}

func (c *viewChange) forget(slot members.Slot) {
	sets := []*members.Set{&c.cut, &c.gone, &c.excused, &c.abstained, &c.lapsed, &c.opposed, &c.everOpposed, &c.installation.cut}
	for _, set := range sets {
		*set = set.Without(slot)
	}
	c.votes[slot] = nil
	if c.cut.Empty() {
		c.voted = ballot{}
		clear(c.votes[:])
		c.owesInstalled = 0
	}
}

// takeBackVotes stops opposing some members, unless they have ended, until the promises to them have lapsed again.
func (c *viewChange) takeBackVotes(against members.Set) {
	living := against.Minus(c.gone)
	c.opposed = c.opposed.Minus(living)
	c.lapsed = c.lapsed.Minus(living)
}

func (l *Ledger) isChangingView() bool { return !l.change.cut.Empty() }

// CutOff reports whether m is lost but not yet removed.
func (l *Ledger) CutOff(m *Member) bool { return l.change.cut.Has(m.Slot) }

// HasEnded reports whether m is known to have ended.
func (l *Ledger) HasEnded(m *Member) bool { return l.change.gone.Has(m.Slot) }

// NeverOpposed reports whether this member never voted against m.
func (l *Ledger) NeverOpposed(m *Member) bool {
	return !l.change.everOpposed.Has(m.Slot) && !l.HasEnded(m)
}

// Gone records that a membership has ended. Abstained says that the member is known never to have voted against this one.
func (l *Ledger) Gone(m *Member, abstained bool) {
	if m == l.Self {
		return
	}
	if !l.knowsMembers {
		l.End(fmt.Errorf("%w: the steward stopped during the admission", ErrRemoved))
		return
	}
	c := &l.change
	c.gone = c.gone.With(m.Slot)
	if abstained {
		c.excused = c.excused.With(m.Slot)
		c.abstained = c.abstained.With(m.Slot)
	}
	l.cutOff(m)
}

// onGone records proof that a member has ended, which does not say how it voted.
func (l *Ledger) onGone(m *Member) {
	endedWithinLease := l.hasLease(m) && !m.gaveNotice()
	l.Gone(m, endedWithinLease)
}

// DeclareDead records that a member has ended, and was on no other side.
func (l *Ledger) DeclareDead(m *Member) { l.Gone(m, true) }

// RemovedBy records that m has removed this member. The sender is nil if this member does not know it.
func (l *Ledger) RemovedBy(m *Member) {
	switch {
	case l.isLeaving():
		l.End(ErrLeft)
	case !l.carriesOnAlone || !l.Ready() || l.Self.role == Keeper:
		l.End(ErrRemoved)
	case m != nil:
		// Both sides carry on, each as if the other had ended.
		l.DeclareDead(m)
	}
}

// CutOffBy records that m has cut this member off. Giving up spares the others from waiting for their promises to lapse.
func (l *Ledger) CutOffBy(m *Member) {
	if !l.carriesOnAlone && !l.CutOff(m) {
		l.RemovedBy(m)
	}
}

// cutOff stops reading from m for good.
func (l *Ledger) cutOff(m *Member) {
	if m == l.Self || l.CutOff(m) {
		return
	}
	c := &l.change
	c.cut = c.cut.With(m.Slot)
	c.owesInstalled = 0
	if m.notes.isServed {
		c.excused = c.excused.With(m.Slot)
	}
	l.detector.missing = l.detector.missing.Without(m.Slot)
	m.notes.noticeDue = l.host.Now() + secondLook
	l.detector.tickBy(m.notes.noticeDue)
	l.link.Remove(m.Slot)
	l.inheritPromises(m)
}

// opposeLapsed opposes the members that are cut off, once this peer has twice seen that its promises to them have lapsed.
func (l *Ledger) opposeLapsed(now time.Duration) {
	c := &l.change
	lapsed := l.filter(c.cut.Minus(c.opposed), func(m *Member) bool {
		if l.HasEnded(m) {
			// No promise need be kept to a member that has ended.
			return l.hasCaughtUp(now)
		}
		return now >= l.promisedUntil(m)
	})

	if now-c.lapsedAt >= secondLook {
		c.opposed = c.opposed.Union(lapsed.Common(c.lapsed))
		c.everOpposed = c.everOpposed.Union(c.opposed)
		c.lapsed = lapsed
		c.lapsedAt = now
	}
	if !lapsed.Minus(c.opposed).Empty() {
		l.detector.tickBy(now + secondLook)
	}
}

// changeView takes the next step while some member is cut off.
func (l *Ledger) changeView() {
	l.checkForStall(l.host.Now())
	b := l.ballot()
	if b != l.change.voted {
		l.sendVote(b)
	}
	// This must follow the vote, which a member that was stopped meanwhile has just taken back.
	l.confirmInstallation(b.steward)

	if b.steward != l.Self || !b.isFinal {
		return
	}
	if l.hasAllFinalVotes() && l.isQuorum(l.side()) {
		l.installAndCommit()
	}
}
