package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// A stopped process is not behind a partition: its host takes what is sent on a watch connection,
// and the process reads that before it does anything else. So notes are left at the host of
// a silent member, in two steps.
//
// A knock renews the silent member's promise as a pulse would. While its host acknowledges each
// knock within the lease and its process reads none, it is stopped and has not voted against this peer.
//
// A notice follows once its grace is over, if there is no quorum without one. A member under notice does not count on any side that
// lacks the sender, so the sender need not count it either. Any later pulse withdraws the notice.

// notes is the notes between this peer and one member.
type notes struct {
	// knocked is when this peer last knocked.
	knocked time.Duration
	// delivered is the stamp of the latest note that reached the member's host within the lease, and read that
	// of the latest that its process has read. UnreadSince is when the first of a run of unread ones was delivered.
	delivered, read stamp
	unreadSince     time.Duration
	// notice is the stamp of this peer's notice, or zero. Served says that it was delivered within the lease.
	notice stamp
	served bool

	// theirNotice is the member's own stamp on its latest notice to this peer.
	theirNotice stamp
	// doubted is when a connection ended in a way that may have hidden a notice.
	doubted stamp
}

func (n *notes) withdraw() {
	n.notice = 0
	n.served = false
}

// gaveNotice reports whether a notice from m was read and is not withdrawn.
func (m *Member) gaveNotice() bool { return m.notes.theirNotice > m.lease.theirs }

// mayHaveGivenNotice adds the doubt that lasts until m has answered a later pulse.
func (m *Member) mayHaveGivenNotice() bool { return m.gaveNotice() || m.notes.doubted > m.lease.echoed }

func (m *Member) inDoubt() bool { return m.notes.doubted > m.lease.echoed || m.mayTakeThisForGone() }

func (g *Ledger) post(m *Member, notice bool) stamp {
	s := g.stamp()
	g.host.Post(m.ID, host.Note{Execution: g.link.Execution, Member: uint32(m.Number), Stamp: uint64(s), Notice: notice})
	return s
}

// knock keeps the leases on silent members alive for as long as they may be stopped.
func (g *Ledger) knock(unanswering members.Set, now time.Duration) {
	// A knock has its price: it may cross the other's end, and hide the proof. So the tie-breaker of two spares itself that.
	if unanswering.Empty() || len(g.members) == 2 && g.isQuorum(members.Of(g.Self.Slot), members.Set{}) {
		return
	}
	every := 2 * pulseOf(g.ownTerm())
	for _, m := range g.those(unanswering) {
		n := &m.notes
		halfSpent := time.Duration(g.stamp()-m.lease.confirmed) >= g.ownTerm()/2
		due := (halfSpent || g.watch.missing.Has(m.Slot)) && (n.knocked == 0 || now-n.knocked >= every)
		// One that reads knocks, is not busy and answers no datagram is behind a firewall. More knocks would bind it for ever.
		mute := g.link.Health(m.Slot).Answered < n.unreadSince && now-m.silence.busyAt > 2*every
		walledOff := mute && n.read >= n.delivered && !g.runs(m.lease.confirmed)
		if due && m.watched && g.hasLease(m) && !walledOff {
			n.knocked = now
			g.post(m, false)
		}
	}
}

// giveNotice tells m's host that this peer is about to remove m.
func (g *Ledger) giveNotice(m *Member) {
	if m.notes.notice == 0 {
		m.notes.notice = g.post(m, true)
	}
}

// stopped reports whether m's host answers, and its process has had time to do so too and has not.
func (g *Ledger) stopped(m *Member, now time.Duration) bool {
	n := &m.notes
	// A member is sure to notice a stop of this length, and so to doubt a reset that follows it.
	noticeable := min(g.termOf(m)/3, slowestPulse)
	isUnread := n.delivered > n.read && g.runs(n.delivered)
	return n.served || isUnread && now-n.unreadSince >= max(g.pulseWith(m), noticeable)
}

// Observe takes what the host has found out about a member.
func (g *Ledger) Observe(m *Member, e host.Event) {
	if g.Ended != nil {
		return
	}
	now := g.host.Now()
	g.checkForStall(now)
	switch e.Kind {
	case host.Found, host.Suspected:
		m.silence.suspected = e.Kind == host.Suspected
	case host.Busy:
		m.silence.busyAt = now
	case host.Gone:
		g.Gone(m, e.InOrder && !m.gaveNotice())
	case host.Aborted:
		g.onAbort(m)
	case host.Reset:
		// A process that runs has read all that its host acknowledged.
		if g.watch.pausedAt != 0 && now-g.watch.pausedAt < longestTerm {
			g.onLostNotes(m, now)
		}
	case host.Posted:
		g.onPosted(m, e.Note, now)
	case host.Delivered, host.Read:
		g.onReceipt(m, e, now)
	}
}

// catchUpOn takes what the host reported of a peer before it was known as a member. The peer counts on its having been read.
func (g *Ledger) catchUpOn(m *Member, earlier []host.Event) {
	for _, e := range earlier {
		switch e.Kind {
		case host.Aborted:
			g.onAbort(m)
		case host.Reset:
			g.onLostNotes(m, g.host.Now())
		case host.Posted:
			g.onPosted(m, e.Note, g.host.Now())
		}
	}
}

// onLostNotes allows for the worst that a reset may have discarded, which is both a knock and a notice.
func (g *Ledger) onLostNotes(from *Member, now time.Duration) {
	from.notes.doubted = g.stamp()
	g.renewPromise(from, now)
}

func (g *Ledger) renewPromise(to *Member, now time.Duration) {
	to.lease.heard = now
	g.change.reconsider(members.Of(to.Slot))
}

func (g *Ledger) onPosted(from *Member, note host.Note, now time.Duration) {
	if note.Execution != g.link.Execution || members.Number(note.Member) != g.Self.Number {
		return
	}
	g.renewPromise(from, now)
	if note.Notice {
		from.notes.theirNotice = max(from.notes.theirNotice, stamp(note.Stamp))
	}
}

func (g *Ledger) onReceipt(m *Member, e host.Event, now time.Duration) {
	n := &m.notes
	s := stamp(e.Note.Stamp)
	if e.Note.Execution != g.link.Execution || members.Number(e.Note.Member) != m.Number {
		return
	}
	if e.Kind == host.Read {
		n.read = max(n.read, s)
		return
	}
	if !g.hasLease(m) {
		return
	}
	if n.read >= n.delivered || !g.runs(n.delivered) {
		n.unreadSince = now
	}
	n.delivered = max(n.delivered, s)
	if s != n.notice {
		return
	}
	n.served = true
	g.watch.due = min(g.watch.due, now)
	if g.change.cut.Has(m.Slot) {
		g.change.cleared = g.change.cleared.With(m.Slot)
	}
}
