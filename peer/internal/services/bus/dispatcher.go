package bus

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Dispatcher passes what the core has received, or is asked, to the parts that have registered for it.
type Dispatcher struct {
	roster    *Roster
	registry  *Registry
	scheduler *Scheduler
}

// Handle passes the record that a cursor has come to on to its part.
func (d *Dispatcher) Handle(at *Cursor, kind Record) {
	self := d.roster.self
	from := d.roster.bySlot[at.message.From]
	handle := d.registry.records[kind]
	if self == nil || from == nil || handle == nil {
		return
	}
	if at.message.Position < self.Since {
		return // It was meant for an earlier federate of this peer.
	}
	handle(from, &at.record, at)
}

// Apply passes an entry on to its part, and returns the outcome for the proposer.
func (d *Dispatcher) Apply(origin *ledger.Member, payload []byte) error {
	r := wire.Read(payload)
	kind := Entry(r.Byte())
	d.scheduler.RequestReconcile()

	handler, known := d.registry.entries[kind]
	if !known {
		return wire.ErrMalformed
	}
	if handler.ofMember != nil {
		return handler.ofMember(origin, &r)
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
	return handler.ofFederate(proposer, &r)
}

// Status has every part add to this federate's status.
func (d *Dispatcher) Status(s *hla.Status) {
	for _, hooks := range d.registry.hooks {
		if hooks.Status != nil {
			hooks.Status(s)
		}
	}
}
