package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// A stopped process is not behind a partition: its host takes what is sent on a watch connection, and the
// process reads that before it votes. So notes are left at the host of a silent member. There are two kinds.
//
// A knock renews the silent member's promise as a heartbeat would. While its host acknowledges each
// knock within the lease and its process reads none, it is stopped and has not voted against this peer.
//
// A notice follows once its grace is over. A member under notice does not count on any side that lacks
// the sender, so the sender need not count it either. Any later heartbeat withdraws the notice.
//
// On Windows, a reset of the connection discards the notes that were not read. So a notice counts as served
// only when the member has read it, or when a follow-up shows that the connection outlasted it by readingTime.
// By then the member has read the notice or has stalled, and a member that has stalled doubts any reset.

// notes is the notes between this peer and one member.
type notes struct {
	// knockedAt is when this peer last knocked.
	knockedAt time.Duration
	// delivered is the stamp of the latest note that reached the member's host within the lease.
	delivered stamp
	// read is the stamp of the latest note that the member's process has read.
	read stamp
	// unreadSince is when the first of a run of unread notes was delivered.
	unreadSince time.Duration

	// noticeDue is when the member, which is cut off, is to be given notice.
	noticeDue time.Duration
	// notice is the stamp of this peer's notice, or zero.
	notice stamp
	// noticeArrived is when this peer last learned that the notice was delivered within the lease, or zero.
	noticeArrived stamp
	// followUp is the stamp of the knock that was sent readingTime after that, or zero.
	followUp stamp
	isServed bool

	// theirNotice is the member's own stamp on its latest notice to this peer.
	theirNotice stamp
	// doubted is when a connection ended in a way that may have discarded a notice to this peer.
	doubted stamp
}

func (n *notes) withdrawNotice() {
	n.notice = 0
	n.noticeArrived = 0
	n.followUp = 0
	n.isServed = false
}

// gaveNotice reports whether a notice from m was read and is not withdrawn.
func (m *Member) gaveNotice() bool { return m.notes.theirNotice > m.lease.theirs }

// mayHaveLostNotice is true from a doubtful reset until m has answered a later heartbeat.
func (m *Member) mayHaveLostNotice() bool { return m.notes.doubted > m.lease.echoed }

func (m *Member) mayHaveGivenNotice() bool { return m.gaveNotice() || m.mayHaveLostNotice() }

// isInDoubt reports whether an answer from m would give this peer its vote back.
func (m *Member) isInDoubt() bool { return m.mayHaveLostNotice() || m.mayTakeThisForGone() }

// newNote returns a knock for m.
func (l *Ledger) newNote(m *Member) host.Note {
	return host.Note{Execution: l.link.Execution, Member: uint32(m.Number), Stamp: uint64(l.stamp())}
}

// isAbout reports whether a note concerns a membership of this execution, and not an earlier one of the same peer.
func (l *Ledger) isAbout(note host.Note, m *Member) bool {
	return note.Execution == l.link.Execution && members.Number(note.Member) == m.Number
}

// knock keeps the leases on silent members alive for as long as they may be stopped.
func (l *Ledger) knock(unanswering members.Set, now time.Duration) {
	if unanswering.Empty() {
		return
	}
	// A knock may cross the other's end, and so hide the proof of that. The tie-breaker of two can do without it.
	if len(l.members) == 2 && l.outnumbersTheRest(members.Of(l.Self.Slot), members.Set{}) {
		return
	}
	for _, m := range l.list(unanswering) {
		if m.watched && l.isKnockDue(m, now) && l.hasLease(m) && !l.isBehindFirewall(m, now) {
			m.notes.knockedAt = now
			l.host.Post(m.ID, l.newNote(m))
		}
	}
}

func (l *Ledger) knockInterval() time.Duration { return 2 * l.ownInterval() }

func (l *Ledger) isKnockDue(m *Member, now time.Duration) bool {
	if m.notes.knockedAt != 0 && now-m.notes.knockedAt < l.knockInterval() {
		return false
	}
	isLeaseHalfSpent := l.ageOf(m.lease.confirmed) >= l.ownTerm()/2
	return isLeaseHalfSpent || l.detector.missing.Has(m.Slot)
}

// isBehindFirewall reports whether m reads knocks, is not busy, and yet has answered no datagram for a term.
// More knocks would bind it to its promise for ever.
func (l *Ledger) isBehindFirewall(m *Member, now time.Duration) bool {
	readsKnocks := m.notes.read >= m.notes.delivered
	isBusy := now-m.silence.busyAt <= 2*l.knockInterval()
	hasAnswered := l.link.Health(m.Slot).Answered >= m.notes.unreadSince || l.isLeased(m.lease.confirmed)
	return readsKnocks && !isBusy && !hasAnswered
}

// stoppedAmong returns the members whose host answers, and whose process has had time to do so too and has not.
func (l *Ledger) stoppedAmong(set members.Set, now time.Duration) members.Set {
	return l.filter(set, func(m *Member) bool {
		if m.notes.isServed {
			return true
		}
		return l.hasUnreadNotes(m) && now-m.notes.unreadSince >= l.intervalWith(m)
	})
}

func (l *Ledger) hasUnreadNotes(m *Member) bool {
	return m.notes.delivered > m.notes.read && l.isLeased(m.notes.delivered)
}

// giveNotice tells m's host that this peer is about to remove m.
func (l *Ledger) giveNotice(m *Member) {
	if m.notes.notice != 0 {
		return
	}
	note := l.newNote(m)
	note.Notice = true
	m.notes.notice = stamp(note.Stamp)
	l.host.Post(m.ID, note)
}

// giveDueNotices tells the members that were cut off on another's word. That waits for a second look, because the
// proof of a member's end may be on its way, and a note that crossed it would spoil it. The notice still comes before
// this peer opposes the member, and before its own end on every connection. So nobody can think that it abstained.
func (l *Ledger) giveDueNotices(now time.Duration) {
	for _, m := range l.list(l.change.cut.Minus(l.change.gone)) {
		if now >= m.notes.noticeDue {
			l.giveNotice(m)
		} else {
			l.detector.tickBy(m.notes.noticeDue)
		}
	}
}

// followUpNotices knocks once more where a notice has lain unread for readingTime.
func (l *Ledger) followUpNotices() {
	for _, m := range l.members {
		n := &m.notes
		needsFollowUp := n.noticeArrived != 0 && n.followUp == 0 && !n.isServed
		if needsFollowUp && l.ageOf(n.noticeArrived) > readingTime {
			note := l.newNote(m)
			n.followUp = stamp(note.Stamp)
			l.host.Post(m.ID, note)
		}
	}
}

// onDelivered takes the acknowledgement of a note by m's host.
func (l *Ledger) onDelivered(m *Member, note host.Note, now time.Duration) {
	if !l.isAbout(note, m) {
		return
	}
	n := &m.notes
	sent := stamp(note.Stamp)
	if n.followUp != 0 && sent == n.followUp {
		l.markServed(m, now)
	}
	if sent == n.notice {
		// Each new connection repeats the notice, and only a follow-up on the same connection says anything about it.
		n.noticeArrived = 0
		n.followUp = 0
	}

	// Without a lease, m may have voted against this peer before the note came.
	if !l.hasLease(m) {
		return
	}
	if !l.hasUnreadNotes(m) {
		n.unreadSince = now
	}
	n.delivered = max(n.delivered, sent)
	if sent == n.notice {
		n.noticeArrived = l.stamp()
	}
}

// onRead takes the word of m's process that it has read a note.
func (l *Ledger) onRead(m *Member, note host.Note, now time.Duration) {
	if !l.isAbout(note, m) {
		return
	}
	n := &m.notes
	sent := stamp(note.Stamp)
	n.read = max(n.read, sent)
	if n.noticeArrived != 0 && sent == n.notice {
		l.markServed(m, now)
	}
}

func (l *Ledger) markServed(m *Member, now time.Duration) {
	m.notes.isServed = true
	l.detector.tickBy(now)
	if l.change.cut.Has(m.Slot) {
		l.change.excused = l.change.excused.With(m.Slot)
	}
}

// onPosted reads a note that m has left for this peer.
func (l *Ledger) onPosted(from *Member, note host.Note, now time.Duration) {
	if !l.isAbout(note, l.Self) {
		return
	}
	l.renewPromise(from, now)
	if note.Notice {
		from.notes.theirNotice = max(from.notes.theirNotice, stamp(note.Stamp))
	}
}

// onReset allows for the notes that the reset of a connection may have discarded.
func (l *Ledger) onReset(m *Member, now time.Duration) {
	// A knock counts as soon as it is delivered, so one may always have been lost.
	l.renewPromise(m, now)
	// A notice that counts can have been lost only in a stall.
	if l.hasStalledLately(now) {
		m.notes.doubted = l.stamp()
	}
}
