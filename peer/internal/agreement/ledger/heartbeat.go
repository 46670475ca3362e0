package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A heartbeat goes out several times in a term, at an interval within these bounds.
const (
	heartbeatsPerTerm = 8
	shortestInterval  = 10 * time.Millisecond
	longestInterval   = time.Second
)

// intervalFor returns the time between heartbeats that keeps a lease of some term fresh.
func intervalFor(term time.Duration) time.Duration {
	return min(max(term/heartbeatsPerTerm, shortestInterval), longestInterval)
}

func (l *Ledger) ownInterval() time.Duration { return intervalFor(l.ownTerm()) }

// intervalWith is the interval that suits both this peer and m.
func (l *Ledger) intervalWith(m *Member) time.Duration {
	return intervalFor(min(l.Self.grace(), m.grace()))
}

// heartbeat is a sign of life, and renews the leases between two members.
type heartbeat struct {
	// stamp is the sender's, and echo is the latest that it has read from the receiver.
	stamp, echo stamp
	wantsReply  bool
	// aborted is the sender's latest abort of a connection with the receiver.
	aborted stamp
	// forgiven is the receiver's latest abort that the sender has forgiven.
	forgiven stamp

	// The rest is set only by the steward.
	fromSteward bool
	// Every member of relayed has echoed one of the steward's stamps that is at most relayAge older than this one.
	relayAge time.Duration
	relayed  members.Set
	// missing are the members that do not answer the steward.
	missing members.Set
}

func (h *heartbeat) encode(w *wire.Buffer) {
	w.Uint(uint64(h.stamp))
	w.Uint(uint64(h.echo))
	w.Bool(h.wantsReply)
	w.Uint(uint64(h.aborted))
	w.Uint(uint64(h.forgiven))
	w.Bool(h.fromSteward)
	w.Uint(uint64(h.relayAge))
	members.EncodeSet(w, h.relayed)
	members.EncodeSet(w, h.missing)
}

func decodeHeartbeat(r *wire.Reader) heartbeat {
	var h heartbeat
	h.stamp = stamp(r.Uint())
	h.echo = stamp(r.Uint())
	h.wantsReply = r.Bool()
	h.aborted = stamp(r.Uint())
	h.forgiven = stamp(r.Uint())
	h.fromSteward = r.Bool()
	h.relayAge = time.Duration(r.Uint())
	h.relayed = members.DecodeSet(r)
	h.missing = members.DecodeSet(r)
	return h
}

// askWhoIsDue sends heartbeats to members that owe no answer. The link goes on asking the others.
func (l *Ledger) askWhoIsDue(answering members.Set, expectsRemoval bool, now time.Duration) {
	for slot := range answering.All() {
		// An eviction that waits for a notice is for a stopped member, and this one runs.
		l.bySlot[slot].silence.isEvicted = false
	}
	interval := l.ownInterval()
	if l.Self.isNewcomer() {
		// A newcomer is in no quorum, so it need not keep a keeper's short lease fresh.
		interval = intervalFor(l.Self.Grace)
	}

	// The steward asks all members at once, so that it seldom wakes when idle. That spares them from asking it.
	steward := l.Steward()
	if steward == l.Self && now >= l.steward.nextHeartbeat {
		l.steward.nextHeartbeat = now + interval
		l.ask(answering)
		return
	}

	// These are the members whose answers a removal would need.
	var needed members.Set
	if expectsRemoval {
		needed = answering
	} else if !l.detector.missing.Empty() {
		needed = l.actingHubs()
	}
	stampNow := l.stamp()
	due := l.filter(answering, func(m *Member) bool {
		switch {
		case m.notes.notice != 0:
			// It runs after all, and the heartbeat withdraws the notice.
			return true
		case now-m.lease.askedAt < interval:
			return false
		case needed.Has(m.Slot) || m.silence.isSuspected || m.isInDoubt():
			return true
		case m == steward:
			return now-m.lease.promised >= interval*3/2
		default:
			// The steward's relay usually keeps this lease fresh.
			return m.watched && time.Duration(stampNow-m.lease.confirmed) >= 4*interval
		}
	})
	l.ask(due)
}

// ask sends heartbeats that are to be answered in kind. The link repeats them until they are acknowledged.
func (l *Ledger) ask(to members.Set) {
	now := l.host.Now()
	for slot := range to.All() {
		l.bySlot[slot].lease.askedAt = now
	}
	l.sendHeartbeats(to, heartbeat{wantsReply: true})
}

// sendHeartbeats fills in the rest of h for each receiver.
func (l *Ledger) sendHeartbeats(to members.Set, h heartbeat) {
	if to.Empty() {
		return
	}
	h.stamp = l.stamp()
	if l.Steward() == l.Self && !l.isChangingView() {
		l.addRelay(&h)
	} else {
		l.leases.relayingSince = 0
	}

	const size = 2*members.Max/8 + 16
	for slot := range to.All() {
		m := l.bySlot[slot]
		m.notes.withdrawNotice()
		h.echo = m.lease.theirs
		h.aborted = m.aborts.own
		h.forgiven = m.aborts.forgiven
		l.send(members.Of(slot), recordHeartbeat, size, h.encode)
	}
}

// addRelay adds to a heartbeat the leases that the steward holds, but for those that are too old to be of use.
func (l *Ledger) addRelay(h *heartbeat) {
	if l.leases.relayingSince == 0 {
		l.leases.relayingSince = h.stamp
	}
	h.fromSteward = true
	h.missing = l.detector.missing.Common(l.link.Present())

	oldest := 3 * l.ownInterval()
	for slot := range l.link.Present().All() {
		echoed := l.bySlot[slot].lease.echoed
		age := time.Duration(h.stamp - echoed)
		// Only a promise that was made to a steward is kept for everyone.
		if echoed >= l.leases.relayingSince && age <= oldest {
			h.relayed = h.relayed.With(slot)
			h.relayAge = max(h.relayAge, age)
		}
	}
}

func (l *Ledger) onHeartbeat(from *Member, r *wire.Reader) {
	h := decodeHeartbeat(r)
	if !r.OK() || h.echo > l.leases.latest || h.relayAge < 0 {
		return
	}
	lease := &from.lease
	lease.promised = l.host.Now()
	lease.theirs = max(lease.theirs, h.stamp)
	lease.echoed = max(lease.echoed, h.echo)
	lease.confirmed = max(lease.confirmed, h.echo)
	from.aborts.theirs = max(from.aborts.theirs, h.aborted)
	from.aborts.ownForgiven = max(from.aborts.ownForgiven, h.forgiven)
	if h.fromSteward {
		lease.promisedAsSteward = lease.promised
		l.takeRelay(&h)
	}

	// After a stall, the echo is an old one. The member may not run for long, so the lease is renewed at once.
	isStale := l.ageOf(lease.confirmed) >= l.Self.federateTerm()/2
	if h.wantsReply || isStale {
		l.sendHeartbeats(members.Of(from.Slot), heartbeat{wantsReply: isStale})
		// Otherwise the acknowledgement would take two probes more.
		l.link.DrainControl()
	}
}

func (l *Ledger) takeRelay(h *heartbeat) {
	l.detector.missingAtSteward = h.missing.Common(l.others())
	// The heartbeat was sent after the stamp that it echoes, so the relayed promises began after this.
	began := h.echo - stamp(h.relayAge)
	for slot := range h.relayed.Common(l.others()).All() {
		lease := &l.bySlot[slot].lease
		lease.confirmed = max(lease.confirmed, began)
	}
}
