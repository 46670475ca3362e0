package bus

import (
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Hooks are the functions of one part that the bus calls. Any may be nil.
// Each hook runs for all parts in the order in which they were added, except that sections go by their tags.
type Hooks struct {
	// Section tags what Snapshot, Report and Merge write. A part that has none of those hooks leaves it zero.
	Section Section

	// These run at every member, joined or not.

	// Snapshot writes the part's shared state for a new member.
	Snapshot func(*wire.Buffer)
	// Restore reads that state at the new member.
	Restore func(*wire.Reader)
	// Joined runs when any federate has joined. At that federate, it runs after Started.
	Joined func(*Federate)
	// Entered runs before the handler of each entry that was registered with OnEntry.
	Entered func(Entry)
	// Merge makes one account of the survivors' reports on a lost federate. Some of them may be empty.
	Merge func(reports [][]byte) []byte
	// Departed runs when any federate has resigned or was lost. At that federate, it runs after Stopped.
	Departed func(Departure)

	// These run only at a federate.

	// Started runs when this peer has joined.
	Started func()
	// Greet sends a federate that has just joined what it has missed of this one.
	Greet func(*Federate)
	// Report writes what all members must agree on about a federate that is leaving, which may be this one.
	Report func(*Federate, hla.ResignAction, *wire.Buffer)
	// Reconcile does the part's deferred work, after any part has called Scheduler.RequestReconcile.
	Reconcile func()
	// Tick runs when any part's alarm is due. That clears every alarm, so it must set its own again if it still needs it.
	Tick func(now time.Duration)
	// Status adds to the federate's status.
	Status func(*hla.Status)
	// Stopped runs when this peer ceases to be a federate.
	Stopped func()
}

// Registry holds the parts' hooks and their handlers of records and entries. A part registers them all when it is made.
type Registry struct {
	hooks   []Hooks
	records [256]RecordsHandler
	entries map[Entry]entryHandler
}

// entryHandler has one of its functions set.
type entryHandler struct {
	ofMember   func(origin *ledger.Member, r *wire.Reader) error
	ofFederate func(origin *Federate, r *wire.Reader) error
}

// Add adds the hooks of a part.
func (g *Registry) Add(hooks Hooks) { g.hooks = append(g.hooks, hooks) }

// OnRecord sets the handler of a kind of record. It runs only while this peer and the sender are
// federates. It must check that the reader is OK before it acts on what it has read.
func (g *Registry) OnRecord(kind Record, handle func(from *Federate, r *wire.Reader)) {
	g.OnRecords(kind, func(from *Federate, r *wire.Reader, _ *link.Message, _ []byte) (taken int) {
		handle(from, r)
		return 0
	})
}

// RecordsHandler handles one record of a message, which r reads. It may also deal with whole records
// at the start of those that follow it there. It returns how many bytes of them it has so taken.
type RecordsHandler func(from *Federate, r *wire.Reader, m *link.Message, following []byte) (taken int)

// OnRecords is OnRecord for a handler that needs the record's message, or takes several records at once.
func (g *Registry) OnRecords(kind Record, handle RecordsHandler) { g.records[kind] = handle }

// OnEntry sets the handler of a kind of entry that only federates propose. It runs at every member.
// Its error goes to the proposer's Request.
func (g *Registry) OnEntry(kind Entry, apply func(origin *Federate, r *wire.Reader) error) {
	g.entries[kind] = entryHandler{ofFederate: apply}
}

// OnMemberEntry is OnEntry for a kind of entry that any member may propose.
func (g *Registry) OnMemberEntry(kind Entry, apply func(origin *ledger.Member, r *wire.Reader) error) {
	g.entries[kind] = entryHandler{ofMember: apply}
}
