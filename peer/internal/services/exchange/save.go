package exchange

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Receiver returns a handler for a queued message.
func (p *Part) Receiver(kind bus.Record) delivery.Handler {
	if kind == bus.RecordUpdateRequest {
		return &valueRequest{part: p}
	}
	return &p.receiver
}

// messageHandler is the receiver, or a handler that wraps it.
type messageHandler interface{ recordOf(*delivery.Item) []byte }

func (v *receiver) recordOf(item *delivery.Item) []byte {
	if v.part.timing.Withdrawn(item) {
		return nil
	}
	return item.Record
}

// Record returns the record of a queued message, or nil if the item is no message or was retracted.
func (p *Part) Record(item *delivery.Item) []byte {
	if handler, ok := item.Handler.(messageHandler); ok {
		return handler.recordOf(item)
	}
	return nil
}

// Premature reports whether a queued message is about an object whose discovery has not had its turn.
func (p *Part) Premature(item *delivery.Item) bool {
	if bus.Record(item.Kind) == bus.RecordUpdateRequest {
		return false
	}
	var h header
	r := wire.Read(p.Record(item))
	h.decode(&r)
	if bus.Record(item.Kind) == bus.RecordUpdate {
		h.target = hla.ObjectInstanceHandle(h.subject)
	}
	o := p.objects.Find(h.target)
	return h.target != 0 && (o == nil || !o.Told)
}
