package exchange

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/delivery"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// Receiver returns the handler of queued messages.
func (p *Part) Receiver() delivery.Handler { return &p.receiver }

// Premature reports whether a queued message is an update that is ahead of its object's discovery.
func (p *Part) Premature(item *delivery.Item) bool {
	var h header
	r := wire.Read(item.Record)
	if h.decode(&r); bus.Record(item.Kind) != bus.RecordUpdate {
		return false
	}
	o := p.objects.Find(hla.ObjectInstanceHandle(h.subject))
	return o == nil || !o.Told
}
