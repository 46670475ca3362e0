package ledger

import (
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Effect is what an entry may do to the role of the member that proposed it.
type Effect byte

// These are the effects.
const (
	// Plain changes no role.
	Plain = Effect(entryPlain)
	// MakesVoter and MakesTool may give a Keeper that role.
	MakesVoter = Effect(entryVoter)
	MakesTool  = Effect(entryTool)
	// Retires may make the member a Keeper, or End the ledger.
	Retires = Effect(entryRetire)
)

// Request is an entry that this member proposed.
type Request struct {
	// Done says that the entry was applied here, with the result Err, or that the ledger ended.
	Done bool
	Err  error

	entry entry
	// The request waits until the link's messages up to fence are acknowledged,
	// and until the delegations that had begun before it are finished.
	fence       link.Mark
	delegations uint64
}

func (r *Request) finish(err error) {
	r.Done = true
	r.Err = err
}

// Errands are what others send on a member's behalf. Its requests wait for those begun before them.
type Errands interface {
	// Begun returns how many have ever begun.
	Begun() uint64
	// Finished reports whether the first count of them are over.
	Finished(count uint64) bool
}

// Propose asks for an entry. The request waits for the acknowledgement of what this member sent
// before, so that causes come before effects.
func (l *Ledger) Propose(payload []byte, effect Effect) *Request {
	return l.request(entryKind(effect), payload)
}

// Leave asks that this member, which must be a Keeper, be a member no more.
func (l *Ledger) Leave() *Request { return l.request(entryLeave, nil) }

// Open returns how many of this member's requests are not yet applied.
func (l *Ledger) Open() int { return len(l.requests) }

// Proposed returns how many requests this member has ever made.
func (l *Ledger) Proposed() uint64 { return l.proposed }

func (l *Ledger) request(kind entryKind, payload []byte) *Request {
	r := &Request{}
	if l.Ended != nil {
		r.finish(l.Ended)
		return r
	}

	l.proposed++
	r.entry = entry{kind: kind, origin: l.Self.Number, request: l.proposed, payload: payload}
	r.fence = l.link.Mark()
	if l.Errands != nil {
		r.delegations = l.Errands.Begun()
	}
	l.requests = append(l.requests, r)
	return r
}

// isLeaving reports whether this member's next entry is the one with which it leaves.
func (l *Ledger) isLeaving() bool {
	return len(l.requests) > 0 && l.requests[0].entry.kind == entryLeave
}

// sendRequests gives the steward the requests that may be sent, in order.
func (l *Ledger) sendRequests(steward *Member) {
	for _, r := range l.requests[l.requestsSent:] {
		if !l.maySend(r) {
			return
		}
		if steward == l.Self {
			l.steward.queue = append(l.steward.queue, r.entry)
		} else {
			l.send(members.Of(steward.Slot), recordRequest, len(r.entry.payload), r.entry.encode)
		}
		l.requestsSent++
	}
}

func (l *Ledger) maySend(r *Request) bool {
	if !l.link.Acknowledged(r.fence) {
		return false
	}
	return r.delegations == 0 || l.Errands.Finished(r.delegations)
}

// takeOldestRequest is for when one of this member's entries is applied. They are applied in the order of their requests.
func (l *Ledger) takeOldestRequest() *Request {
	r := l.requests[0]
	l.requests[0] = nil
	l.requests = l.requests[1:]
	l.requestsSent = max(l.requestsSent-1, 0)
	return r
}
