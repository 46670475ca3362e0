package bus

import (
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Entries is what the parts may do with the ledger: propose entries, and ask how far it has come.
type Entries struct {
	ledger    *ledger.Ledger
	outbox    *Outbox
	scheduler *Scheduler
}

// Attach names the ledger. That is made after the parts, since it calls them.
func (e *Entries) Attach(g *ledger.Ledger) { e.ledger = g }

// Propose asks for an entry, which takes effect after all that this federate has sent. Write may be nil.
func (e *Entries) Propose(kind Entry, write func(*wire.Buffer)) *ledger.Request {
	return e.ProposeChange(kind, ledger.Plain, write)
}

// ProposeChange is Propose for an entry that may change this member's role.
func (e *Entries) ProposeChange(kind Entry, effect ledger.Effect, write func(*wire.Buffer)) *ledger.Request {
	payload := wire.Buffer{B: []byte{byte(kind)}}
	if write != nil {
		write(&payload)
	}

	e.outbox.precedeEntry()
	e.outbox.RequestFlush()
	e.scheduler.RequestReconcile()
	return e.ledger.Propose(payload.B, effect)
}

// WaitFor has each later proposal also wait for what others send on this member's behalf.
func (e *Entries) WaitFor(delegations ledger.Delegations) { e.ledger.WaitFor(delegations) }

// Position returns how many entries this member has applied.
func (e *Entries) Position() uint64 { return e.ledger.Position() }

// Proposed returns how many entries this member has ever proposed.
func (e *Entries) Proposed() uint64 { return e.ledger.Proposed() }

// Open returns how many of those are not yet applied.
func (e *Entries) Open() int { return e.ledger.Open() }

// OwnMember returns this peer as a member.
func (e *Entries) OwnMember() *ledger.Member { return e.ledger.Self }

// MemberAt returns the member at a slot, or nil.
func (e *Entries) MemberAt(slot members.Slot) *ledger.Member { return e.ledger.At(slot) }

// Steward returns the member that puts the entries in order.
func (e *Entries) Steward() *ledger.Member { return e.ledger.Steward() }

// End ends this peer's membership. No further entry is applied here, and its open proposals fail with cause.
func (e *Entries) End(cause error) { e.ledger.End(cause) }
