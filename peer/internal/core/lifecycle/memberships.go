package lifecycle

import (
	"context"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core/execution"
	"github.com/meshrti/meshrti/peer/internal/core/waiting"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// Memberships is all that one peer has to do with executions.
type Memberships struct {
	loop      *waiting.Loop
	host      host.Host
	book      *contacts.Book
	directory *directory.Directory
	// shared is what the executions of the peer have in common.
	shared *execution.Shared
	grace  time.Duration

	index      index
	federate   federate
	admissions []*admission
	lookups    []*lookup
	// former holds the latest memberships to have ended.
	former   []formerMembership
	evidence evidence

	searchDue, announceDue time.Duration
}

// New returns the memberships of a peer that has none yet. Grace is how long the peer may be silent before it is removed.
func New(loop *waiting.Loop, shared *execution.Shared, grace time.Duration) *Memberships {
	ms := &Memberships{loop: loop, host: shared.Host, book: shared.Book, shared: shared, grace: grace, index: newIndex()}
	ms.directory = directory.New(ms.book, ms.host, ms)
	return ms
}

// Tick runs the timers that are due. It follows the datagrams and events of a pump.
func (ms *Memberships) Tick(now time.Duration) {
	for ms.index.idleDeadline() <= now {
		ms.activate(ms.index.firstIdle())
	}
	for _, m := range ms.index.active {
		m.Tick(now)
	}
	ms.tickAdmissions(now)
	if now >= ms.announceDue {
		ms.announceDue = now + announceEvery
		ms.announce()
	}
}

// Deadline returns when the next timer is due.
func (ms *Memberships) Deadline() time.Duration {
	due := ms.index.idleDeadline()
	if ms.directory.Searching() {
		due = min(due, ms.searchDue)
	}
	for _, a := range ms.admissions {
		due = min(due, a.retryAt)
	}
	for _, m := range ms.index.active {
		due = min(due, m.deadline())
	}
	return due
}

// Reconcile finishes the work that calls and datagrams have begun. It reports whether a parked caller may care.
func (ms *Memberships) Reconcile() (progressed bool) {
	if ms.directory.Searching() {
		ms.searchDue = ms.directory.Tick(ms.host.Now())
	}

	anyWithoutWork := false
	for _, m := range ms.index.active {
		reconciled := m.Reconcile()
		if m.Execution == ms.federate.joined && !m.IsFederate() {
			m.Ledger.End(ledger.ErrRemoved) // An entry that it never proposed has resigned it.
		}
		if m.hasEnded() {
			ms.windDown(m)
		}
		progressed = progressed || reconciled || m.Closed()
		anyWithoutWork = anyWithoutWork || m.Closed() || m.hasNoWork()
	}

	if anyWithoutWork {
		ms.index.deactivateThoseWithoutWork()
	}
	return progressed
}

// Flush sends the open batches.
func (ms *Memberships) Flush() {
	for _, m := range ms.index.active {
		if m.Link.Gathering() {
			m.Link.Flush()
		}
	}
}

// SetProcessorWait says how long a peer of this machine may wait for a processor, which lengthens timeouts.
func (ms *Memberships) SetProcessorWait(wait time.Duration) {
	ms.directory.SetProcessorWait(wait)
	for _, m := range ms.index.active {
		m.Link.SetProcessorWait(wait)
	}
}

// MostOnThisHost returns the most members that any active execution has at this peer's address.
func (ms *Memberships) MostOnThisHost() (count int) {
	for _, m := range ms.index.active {
		count = max(count, m.Link.OnThisHost())
	}
	return count
}

// MustBeFound reports whether a starting peer needs this one's answer: it is a steward, or may be about to create an execution.
func (ms *Memberships) MustBeFound() bool {
	if ms.directory.Searching() {
		return true
	}
	for _, m := range ms.index.byID {
		if m.Ledger.Running() && m.isSteward() {
			return true
		}
	}
	return false
}

// HaveOnlySiblings reports whether this peer is a member of active executions, and shared memory reaches all their other members.
func (ms *Memberships) HaveOnlySiblings() bool {
	for _, m := range ms.index.active {
		if !m.Link.HasOnlySiblings() {
			return false
		}
	}
	return len(ms.index.active) > 0
}

// ByID returns the execution with an ID, ready to be changed, or nil if this peer is no member of it.
func (ms *Memberships) ByID(id uint64) *execution.Execution {
	m := ms.byID(id)
	if m == nil {
		return nil
	}
	return m.Execution
}

// byID returns a membership that is not closed, ready to be changed, or nil.
func (ms *Memberships) byID(id uint64) *membership {
	m := ms.index.withID(id)
	ms.activate(m)
	return m
}

// byName returns a running membership, ready to be changed, or nil.
func (ms *Memberships) byName(name string) *membership {
	for m := range ms.index.named(name) {
		if m.Ledger.Running() {
			ms.activate(m)
			return m
		}
	}
	return nil
}

// activate gives a membership its turn in every pump again. It does nothing for nil, or for one that is not idle.
func (ms *Memberships) activate(m *membership) {
	if m != nil && m.idle {
		ms.index.activate(m)
		m.Link.SetProcessorWait(ms.directory.ProcessorWait())
	}
}

func (ms *Memberships) activateAll() {
	for m := range ms.index.from("") {
		ms.activate(m)
	}
}

// leaveTimeout bounds how long a peer that disconnects waits for the others to note it.
const leaveTimeout = 2 * time.Second

// LeaveAll ends every membership, and says goodbye to the other peers.
func (ms *Memberships) LeaveAll() {
	ms.federate.joined = nil
	ms.activateAll()
	for _, m := range ms.index.active {
		m.kept = false
		if !m.IsFederate() && m.Ledger.Ready() {
			m.Ledger.Leave()
		} else {
			m.Ledger.End(hla.ErrNotConnected)
		}
	}

	allClosed := func() bool { return len(ms.index.active) == 0 }
	_ = ms.loop.Await(context.Background(), ms.host.Now()+leaveTimeout, allClosed) // The peer goes even if nobody answers.
	if ms.loop.Closed() {
		return
	}
	for _, m := range ms.index.active {
		m.Link.Close()
	}
	ms.directory.Goodbye()
}

// await waits until done holds, however long that takes.
func (ms *Memberships) await(ctx context.Context, done func() bool) error {
	return ms.loop.Await(ctx, host.Forever, done)
}

// awaitRequest waits until the ledger has applied an entry, and returns the entry's result.
func (ms *Memberships) awaitRequest(ctx context.Context, request *ledger.Request) error {
	err := ms.await(ctx, func() bool { return request.Done() })
	if err != nil {
		return err
	}
	return request.Err()
}
