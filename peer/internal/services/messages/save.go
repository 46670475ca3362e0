package messages

import (
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// Receiver returns a handler for a message that a restore puts back in the queue.
func (p *Part) Receiver(kind bus.Record) delivery.Handler {
	if kind == bus.RecordUpdateRequest {
		return &waitingRequest{part: p}
	}
	return &p.receiver
}

// Record returns the record of a queued message, or nil if the item is no message or was retracted.
func (p *Part) Record(item *delivery.Item) []byte {
	holder, isMessage := item.Handler.(record.Holder)
	if !isMessage {
		return nil
	}
	return holder.RecordOf(item)
}

// Premature reports whether a queued message is about an object whose discovery has not had its turn.
func (p *Part) Premature(item *delivery.Item) bool {
	kind := bus.Record(item.Kind)
	if kind == bus.RecordUpdateRequest {
		return false
	}
	handle := objectOf(kind, p.Record(item))
	if handle == 0 {
		return false
	}
	o := p.objects.Find(handle)
	return o == nil || !o.Told
}
