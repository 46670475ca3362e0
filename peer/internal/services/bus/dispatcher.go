package bus

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Dispatcher passes what the core has received, or is asked, to the parts that have registered for it.
type Dispatcher struct {
	roster    *Roster
	registry  *Registry
	scheduler *Scheduler
	entries   *Entries
}

// Handle passes the record that a cursor has come to on to its part, and moves the cursor past any more that the part takes.
// If no part knows its kind, this peer leaves the execution, unless the kind is optional.
func (d *Dispatcher) Handle(at *Cursor, kind Record) {
	self := d.roster.self
	from := d.roster.bySlot[at.message.From]
	handle := d.registry.records[kind]
	if self == nil || from == nil {
		return
	}
	if at.message.Position < self.Since {
		return // It was meant for an earlier federate of this peer.
	}
	if handle == nil {
		d.onUnknownRecord(from, kind)
		return
	}
	taken := handle(from, &at.record, at.message, at.rest)
	at.rest = at.rest[taken:]
}

func (d *Dispatcher) onUnknownRecord(from *Federate, kind Record) {
	if kind < wire.FirstOptional {
		cause := fmt.Errorf("a record of kind %d from federate %q: %w", kind, from.Name, wire.ErrUnknownKind)
		d.entries.End(wire.Incompatible(cause))
	}
}

// Apply passes an entry on to its part, and returns the outcome for the proposer.
// No entry may be skipped, so this peer leaves the execution if the entry is unknown or malformed.
func (d *Dispatcher) Apply(origin *ledger.Member, payload []byte) error {
	r := wire.Read(payload)
	kind := Entry(r.Byte())
	d.scheduler.RequestReconcile()

	handler, known := d.registry.entries[kind]
	if !known {
		return d.cannotApply(kind, wire.ErrUnknownKind)
	}
	outcome := d.apply(handler, kind, origin, &r)
	if !r.OK() {
		return d.cannotApply(kind, r.Err())
	}
	return outcome
}

func (d *Dispatcher) cannotApply(kind Entry, cause error) error {
	err := wire.Incompatible(fmt.Errorf("an entry of kind %d: %w", kind, cause))
	d.entries.End(err)
	return err
}

func (d *Dispatcher) apply(handler entryHandler, kind Entry, origin *ledger.Member, r *wire.Reader) error {
	if handler.ofMember != nil {
		return handler.ofMember(origin, r)
	}

	proposer := d.roster.At(origin.Slot)
	if proposer == nil {
		return hla.ErrFederateNotExecutionMember
	}
	for i := range d.registry.hooks {
		entered := d.registry.hooks[i].Entered
		if entered != nil {
			entered(kind)
		}
	}
	return handler.ofFederate(proposer, r)
}

// Status has every part add to this federate's status.
func (d *Dispatcher) Status(s *hla.Status) {
	for _, hooks := range d.registry.hooks {
		if hooks.Status != nil {
			hooks.Status(s)
		}
	}
}
