package ledger

import (
	"bytes"
	"iter"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// ballot is all that this member's vote depends on. It votes again whenever that changes.
type ballot struct {
	cut, gone, present members.Set
	testimony
	steward      *Member
	isFinal      bool
	mayBeExcused bool
	// heldByAll is set only by the steward.
	heldByAll uint64
}

// vote is a ballot as it travels. A member sends it to the steward, and the steward to its whole side.
type vote struct {
	// cut are the members that the voter has cut off, and gone are those of them that have ended.
	cut, gone []members.Number
	// excused and abstained are the voter's testimony.
	excused, abstained []members.Number
	// isFinal says that the voter opposes all that it has cut off.
	isFinal bool
	// mayBeExcused says that another side may have excused the voter, which must then not be counted.
	mayBeExcused bool
	// held is how much of the log the voter holds.
	held uint64
	// A steward's vote has no report. Its testimony and held stand for all that have voted for this cut.
	fromSteward bool
	// report is the App's, about the members that are cut off.
	report []byte
}

func (v *vote) encode(w *wire.Buffer) {
	wire.PutList(w, v.cut)
	wire.PutList(w, v.gone)
	wire.PutList(w, v.excused)
	wire.PutList(w, v.abstained)
	w.Bool(v.isFinal)
	w.Bool(v.mayBeExcused)
	w.Uint(v.held)
	w.Bool(v.fromSteward)
	w.Bytes(v.report)
}

func decodeVote(r *wire.Reader) *vote {
	v := &vote{}
	v.cut = wire.List[members.Number](r)
	v.gone = wire.List[members.Number](r)
	v.excused = wire.List[members.Number](r)
	v.abstained = wire.List[members.Number](r)
	v.isFinal = r.Bool()
	v.mayBeExcused = r.Bool()
	v.held = r.Uint()
	v.fromSteward = r.Bool()
	v.report = bytes.Clone(r.Bytes())
	return v
}

func (l *Ledger) ballot() ballot {
	c := &l.change
	side := l.side()
	ofSide := l.testimonyOf(side)
	b := ballot{cut: c.cut, gone: c.gone, present: l.link.Present(), steward: l.Steward()}
	if b.steward == l.Self {
		b.testimony = ofSide
		b.heldByAll = l.heldByAll(side)
	} else {
		b.testimony = l.ownTestimony(side)
	}

	unopposed := c.cut.Minus(c.opposed)
	if l.hasCaughtUp(l.host.Now()) {
		// A member that has ended and is excused needs no second look, so a crash holds nobody up.
		unopposed = unopposed.Minus(ofSide.excused.Common(c.gone))
	}
	b.isFinal = l.carriesOnAlone || unopposed.Empty()
	b.mayBeExcused = l.mayBeExcusedOutside(side)
	return b
}

func (l *Ledger) sendVote(b ballot) {
	l.change.voted = b
	v := vote{
		cut:          l.numbersOf(b.cut),
		gone:         l.numbersOf(b.gone),
		excused:      l.numbersOf(b.excused),
		abstained:    l.numbersOf(b.abstained),
		isFinal:      b.isFinal,
		mayBeExcused: b.mayBeExcused,
		fromSteward:  b.steward == l.Self,
	}
	var to members.Set
	if v.fromSteward {
		to = b.present
		v.held = b.heldByAll
	} else {
		to = members.Of(b.steward.Slot)
		v.held = l.lastIndex()
		v.report = l.app.Report(l.list(b.cut))
	}

	var record wire.Buffer
	v.encode(&record)
	l.sendBytes(to, recordVote, record.B)
}

// onVote cuts off whomever the voter has cut off.
func (l *Ledger) onVote(from *Member, r *wire.Reader) {
	v := decodeVote(r)
	if !r.OK() {
		return
	}
	l.change.votes[from.Slot] = v

	// A member that aborts a connection makes sure only of the members that it knows. So a voter
	// that some have not heard of, or have seen leave, may have taken such an abort for an end.
	isKnownToAll := !from.isNewcomer() && !proposes(l.pending, from, entryLeave)
	gone := l.setOf(v.gone)
	cut := l.list(l.setOf(v.cut))
	for _, m := range cut {
		if gone.Has(m.Slot) && isKnownToAll {
			l.onGone(m)
		} else {
			l.cutOff(m)
		}
	}

	if len(cut) < len(v.cut) {
		// The voter lags behind: a member that it wants removed has left already.
		l.sendNumber(members.Of(from.Slot), recordCommit, l.position)
	}
}

func (l *Ledger) isForPresentCut(v *vote) bool { return l.setOf(v.cut) == l.change.cut }

// votesOf yields the latest votes of the other members of a side.
func (l *Ledger) votesOf(side members.Set) iter.Seq2[*Member, *vote] {
	return func(yield func(*Member, *vote) bool) {
		for slot := range side.Without(l.Self.Slot).All() {
			v := l.change.votes[slot]
			if v == nil {
				continue
			}
			// A steward's vote speaks for all who are not cut off, and so counts only for exactly that side.
			if v.fromSteward && (side != l.side() || !l.isForPresentCut(v)) {
				continue
			}
			if !yield(l.bySlot[slot], v) {
				return
			}
		}
	}
}

// hasAllFinalVotes reports, at the steward, whether every other member of its side opposes exactly those that it has cut off.
func (l *Ledger) hasAllFinalVotes() bool {
	for slot := range l.link.Present().All() {
		v := l.change.votes[slot]
		if v == nil || !v.isFinal || v.fromSteward || !l.isForPresentCut(v) {
			return false
		}
	}
	return true
}
