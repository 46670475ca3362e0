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
	done bool
	err  error

	entry entry
	// The request waits until the link's messages up to fence are acknowledged,
	// and until the delegations that had begun before it are finished.
	fence            link.Mark
	delegationsBegun uint64
}

// Completed returns a Request that is done and has succeeded, for a service that turns out to need no entry.
func Completed() *Request { return &Request{done: true} }

// Done reports whether the entry was applied here, or the ledger has ended.
func (r *Request) Done() bool { return r.done }

// Err returns the entry's result or the cause of the ledger's end, once the request is Done.
func (r *Request) Err() error { return r.err }

func (r *Request) finish(err error) {
	r.done = true
	r.err = err
}

// Delegations are messages that other members send on this member's behalf, as a proxy sends the results of its calls.
type Delegations interface {
	// Begun returns how many have ever begun.
	Begun() uint64
	// Finished reports whether the first count of them are over.
	Finished(count uint64) bool
}

// WaitFor has each later request wait for the delegations that began before it.
func (l *Ledger) WaitFor(delegations Delegations) { l.delegations = delegations }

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
	if l.ended != nil {
		r.finish(l.ended)
		return r
	}

	l.proposed++
	r.entry = entry{kind: kind, origin: l.Self.Number, request: l.proposed, payload: payload}
	r.fence = l.link.Mark()
	if l.delegations != nil {
		r.delegationsBegun = l.delegations.Begun()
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
	return r.delegationsBegun == 0 || l.delegations.Finished(r.delegationsBegun)
}

// takeOldestRequest is for when one of this member's entries is applied. They are applied in the order of their requests.
func (l *Ledger) takeOldestRequest() *Request {
	r := l.requests[0]
	l.requests[0] = nil
	l.requests = l.requests[1:]
	l.requestsSent = max(l.requestsSent-1, 0)
	return r
}
