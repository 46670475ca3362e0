// Package execution is one federation execution as a member has it: a link, a ledger and the service parts.
// It makes them, connects them, and routes among them. The rules of HLA are in the parts.
//
// A message comes up from the link to onMessage, which hands each record to the ledger or to the part that handles its kind.
// A part may answer at once, or ask for a Reconcile, which runs once after a whole call or pump.
//
// Every method is called with the peer's lock held, and none of them waits.
//
// parts.go makes the parts and wires their cycles, and sections.go lists what they save. app.go routes what the ledger asks
// for. service.go has the steps around a service call and a callback.
package execution

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Shared is what all executions of one peer have in common.
type Shared struct {
	Host      host.Host
	Book      *contacts.Book
	Queue     *delivery.Queue
	Responder *observe.Responder
	Log       *slog.Logger

	Counters    *hla.Counters
	LinkStats   *link.Stats
	LedgerStats *ledger.Stats

	// Outage is how long a member holds on without a quorum.
	Outage   time.Duration
	SaveDir  string
	Build    federation.Build
	Leniency Leniency
	// Manage is run as a task when orders have come through the MOM.
	Manage func()
}

// Leniency says which rules of the standard this peer's federate is spared. No entry of the ledger may depend on it.
type Leniency struct {
	// Setting is the setting itself, for the habits that only the API of another language can meet.
	Setting bool
	// AnyCase finds the names of the model in any letter case.
	AnyCase bool
	// SkippedClasses finds a class by the root's name followed by any end of its own.
	SkippedClasses bool
	// UnreservedNames lets a registration reserve its name.
	UnreservedNames bool
	// OrphansNames lets the name of an orphan be reserved, and has a registration under that name adopt it.
	OrphansNames bool
	// EmptyPublications takes an empty set of attributes for a publication of their class.
	EmptyPublications bool
	// AnyRegion lets an attribute or an interaction class that has no dimensions take any region.
	AnyRegion bool
	// Repeats accepts a module in which a subclass contradicts what it inherits.
	Repeats bool
	// ResigningAcquirers lets any resignation withdraw the federate's pending acquisitions.
	ResigningAcquirers bool
	// HabitsOf13 allows what federates of HLA 1.3 do on other RTIs, such as calling any service from a callback.
	// Among that, an object is discovered although its regions overlap no subscription.
	HabitsOf13 bool
}

// Execution is this peer's copy of one federation execution.
type Execution struct {
	*bus.Bus
	Parts

	Link *link.Link
	// Ledger is nil until Found or Enter.
	Ledger   *ledger.Ledger
	Counters *hla.Counters
	Leniency Leniency

	shared *Shared
	owner  Owner
	// cursor is kept here so that it is not allocated for each message.
	cursor bus.Cursor
	closed bool
}

// New returns an execution in which this peer is self. Found or Enter must follow.
func New(shared *Shared, listing directory.Listing, self *ledger.Member, owner Owner) *Execution {
	x := &Execution{Counters: shared.Counters, Leniency: shared.Leniency, shared: shared, owner: owner}
	x.Link = link.New(link.Config{
		Execution: listing.ID,
		Self:      self.Peer(),
		Network:   shared.Host,
		Shared:    host.SharedMemoryOf(shared.Host),
		Seal:      shared.Book.Seal,
		Log:       shared.Log,
		Stats:     shared.LinkStats,
		Deliver:   x.onMessage,
	})
	x.Bus = bus.New(bus.Config{
		Name:    listing.Name,
		ID:      listing.ID,
		Scale:   listing.Scale,
		Link:    x.Link,
		Queue:   shared.Queue,
		Clock:   shared.Host,
		Workers: owner,
	})
	x.Parts = assemble(x.Bus, shared, evictor{x})
	return x
}

// Found starts the ledger of a new execution, whose only member is self.
func (x *Execution) Found(self ledger.Applicant, model federation.Model, carryOnAlone bool) {
	x.Federation.Create(model)
	x.Ledger = ledger.Create(self, carryOnAlone, x.ledgerConfig())
	x.Entries.Attach(x.Ledger)
}

// Enter starts the ledger of a member that steward has admitted. This peer applied at appliedAt, and has read the modules already.
func (x *Execution) Enter(self, steward *ledger.Member, appliedAt time.Duration, modules []*omt.Module) {
	x.Federation.UseParsed(modules)
	x.Ledger = ledger.Enter(self, steward, appliedAt, x.ledgerConfig())
	x.Entries.Attach(x.Ledger)
}

func (x *Execution) ledgerConfig() ledger.Config {
	return ledger.Config{
		Host:   x.shared.Host,
		Link:   x.Link,
		App:    app{Owner: x.owner, x: x},
		Stats:  x.shared.LedgerStats,
		Outage: x.shared.Outage,
	}
}

// IsFederate reports whether this peer is on the roster.
func (x *Execution) IsFederate() bool { return x.Roster.Self() != nil }

// onMessage hands each record of a message to the ledger or to its part.
func (x *Execution) onMessage(message *link.Message) {
	g := x.Ledger
	sender := g.At(message.From)
	// Whatever entries the sender had applied come before its message.
	if message.Position > g.Position() {
		g.AdvanceTo(message.Position)
	}

	x.Objects.PreloadScopes(message.Block.B)

	// An entry may remove the sender or this peer, and then the rest must not be read.
	cursor := &x.cursor
	cursor.Start(message)
	for cursor.More() && g.Ended() == nil && g.At(message.From) == sender {
		kind, record := cursor.Next()
		if kind < ledger.FirstFree {
			g.Receive(message.From, kind, record)
		} else {
			x.Dispatcher.Handle(cursor, bus.Record(kind))
		}
		if !record.OK() || kind == 0 {
			x.onMalformedRecord(sender, kind)
		}
	}
	cursor.Finish()
	g.Acknowledge()
}

// onMalformedRecord leaves the execution, since this peer would otherwise carry on without something that the others have.
func (x *Execution) onMalformedRecord(sender *ledger.Member, kind byte) {
	x.shared.LinkStats.Malformed++
	cause := fmt.Errorf("a record of kind %d: %w from %v", kind, wire.ErrMalformed, sender.Addr)
	x.Ledger.End(wire.Incompatible(cause))
}

// Tick runs the timers that are due. It follows the datagrams of a pump.
func (x *Execution) Tick(now time.Duration) {
	x.Link.FinishReceive(now)
	x.Link.Tick(now)
	x.Ledger.Tick(now)
	x.Scheduler.Tick(now)
}

// Deadline returns when Tick is next due.
func (x *Execution) Deadline() time.Duration {
	return min(x.Link.Deadline(), x.Ledger.Deadline(), x.Scheduler.Deadline())
}

// NeedsReconcile reports whether a part has asked for a Reconcile, or for a flush.
func (x *Execution) NeedsReconcile() bool {
	return x.Scheduler.ReconcileDue() || x.Outbox.FlushRequested()
}

// Reconcile lets the parts and the ledger finish what they have begun, and flushes what must not wait.
// It reports whether the parts had anything to do.
func (x *Execution) Reconcile() (progressed bool) {
	// A part may propose an entry, and an entry may give the parts more to do.
	for x.Ledger.Ended() == nil {
		progressed = progressed || x.Scheduler.ReconcileDue()
		x.Scheduler.Reconcile()
		applied := x.Ledger.Step()
		if !applied && !x.Scheduler.ReconcileDue() {
			break
		}
	}

	x.Outbox.SendUncongested()
	if x.IsFederate() {
		x.Flow.Check()
	}
	flushRequested := x.Outbox.TakeFlushRequest()
	if flushRequested || x.Link.HasPriorityRecords() {
		x.Link.Flush()
	}
	return progressed
}

// Stop follows the end of the ledger. The parts stop, and the link goes on only to deliver what was sent.
func (x *Execution) Stop() {
	x.Membership.Stop()
	x.Link.Drain()
}

// Close follows Stop, and frees what the link and the ledger hold of the host.
func (x *Execution) Close() {
	x.closed = true
	x.Link.Close()
	x.Ledger.Close()
}

// Closed reports whether Close was called.
func (x *Execution) Closed() bool { return x.closed }
