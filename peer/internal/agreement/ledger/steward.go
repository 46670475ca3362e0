package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// stewardship is what only the steward uses.
type stewardship struct {
	// queue has the requests that are not yet in the log.
	queue []entry
	// applicants are admitted together, by one entry.
	applicants []Applicant
	// holds is, by slot, how much of the log a member holds.
	holds [members.Max]uint64
	// lastAccepted is, by slot, the last request that this steward put in the log.
	lastAccepted [members.Max]uint64
	// nextHeartbeat is when it next asks every member for a heartbeat.
	nextHeartbeat time.Duration
}

func (s *stewardship) isIdle() bool { return len(s.queue) == 0 && len(s.applicants) == 0 }

func (s *stewardship) forget(slot members.Slot) {
	s.holds[slot] = 0
	s.lastAccepted[slot] = 0
}

func (s *stewardship) forgetProgress() {
	clear(s.holds[:])
	clear(s.lastAccepted[:])
}

func (s *stewardship) dropRequests() {
	s.queue = nil
	s.applicants = nil
}

func (l *Ledger) onRequest(from *Member, r *wire.Reader) {
	e := decodeEntry(r)
	if !r.OK() || e.origin != from.Number {
		return
	}
	// During a view change, the sender may know before this member does that it is the next steward.
	if l.Steward() == l.Self || l.isChangingView() {
		l.steward.queue = append(l.steward.queue, e)
	}
}

func (l *Ledger) onHolds(from *Member, r *wire.Reader) {
	held := r.Uint()
	l.steward.holds[from.Slot] = max(l.steward.holds[from.Slot], held)
}

// serve puts the queued requests in the log, and commits what every member holds.
func (l *Ledger) serve() {
	// A round costs a datagram to and from each member, so a large execution collects requests until the last round is over.
	if len(l.pending) == 0 || len(l.members) <= smallExecution {
		l.appendRequests()
		l.appendAdmission()
	}

	heldByAll := l.lastPreparedIndex()
	for slot := range l.link.Present().All() {
		heldByAll = min(heldByAll, l.steward.holds[slot])
	}
	if heldByAll > l.position {
		l.commit(heldByAll)
	}
}

func (l *Ledger) appendRequests() {
	s := &l.steward
	for len(s.queue) > 0 && l.mayAppend() {
		e := s.queue[0]
		origin := l.ByNumber(e.origin)
		if origin == nil || !l.isNextRequest(origin, e.request) {
			takeFirst(&s.queue)
			continue
		}
		if e.kind == entryVoter || e.kind == entryTool {
			caughtUp := len(l.pending) == 0
			endorsed, ready := l.app.Endorse(e.payload, caughtUp)
			if !ready {
				return
			}
			e.payload = endorsed
		}

		takeFirst(&s.queue)
		s.lastAccepted[origin.Slot] = e.request
		l.appendEntry(e)
	}
}

// isNextRequest has each member's requests taken once and in order. One that comes out of turn was sent
// to an earlier steward too, and its origin sends it again after those before it.
func (l *Ledger) isNextRequest(origin *Member, request uint64) bool {
	last := max(origin.lastRequest, l.steward.lastAccepted[origin.Slot])
	return request == last+1
}

// mayAppend reports whether another entry may follow the last one before that is applied. It may not if the
// last one could bring a member, which would lack the next entry, or could make another member the steward.
func (l *Ledger) mayAppend() bool {
	if len(l.pending) == 0 {
		return true
	}
	last := &l.pending[len(l.pending)-1]
	switch last.kind {
	case entryPlain:
		return true
	case entryVoter, entryTool:
		staysFirstInRank := l.Self.role == Voter && last.origin > l.Self.Number
		return staysFirstInRank
	case entryRetire, entryLeave:
		return last.origin != l.Self.Number
	}
	return false
}

func (l *Ledger) appendEntry(e entry) {
	l.hold(e)
	l.send(l.link.Present(), recordAppend, len(e.payload), func(w *wire.Buffer) {
		w.Uint(l.lastIndex())
		e.encode(w)
	})
}

func (l *Ledger) commit(position uint64) {
	l.sendNumber(l.link.Present(), recordCommit, position)
	l.AdvanceTo(position)
}
