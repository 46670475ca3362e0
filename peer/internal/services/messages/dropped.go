package messages

import (
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// reportUnreflected reports those values of an update, whose turn has come, that its callback will not have.
func (v *receiver) reportUnreflected(item *delivery.Item, wanted bool) {
	o := v.message.object
	if o == nil || bus.Record(item.Kind) != bus.RecordUpdate {
		return
	}
	var reflected []attributeValue
	if wanted && o.Told {
		reflected = v.message.Attributes
	}
	v.part.reportDropped(item, o, reflected)
}

// reportDropped tells the policies of each value of an update that is not among those kept, which are in the record's order.
func (p *Part) reportDropped(item *delivery.Item, o *objects.Object, kept []attributeValue) {
	wellFormed := p.unfiltered.Decode(bus.RecordUpdate, item.Record)
	if !wellFormed {
		return
	}
	for _, value := range p.unfiltered.Attributes {
		if len(kept) > 0 && kept[0].Handle == value.Handle {
			kept = kept[1:]
		} else {
			p.policies.ValueDropped(item.From, o, value.Handle)
		}
	}
}
