package exchange

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// RoomToRegister returns a flow.Wait unless every other federate can take one more object. Registrations
// take far more room at their receivers than on the wire, so the link's window would let too many be under way.
func (p *Part) RoomToRegister(name string) error {
	const weight = 32
	err := p.RoomForAll()
	if err == nil && !p.flow.Admit(weight+len(name)) {
		return p.flow.WaitForAnswer(p.outbox.Owed())
	}
	return err
}

// RequestObject asks the owners of an object's attributes to update them.
func (p *Part) RequestObject(o *objects.Object, attributes []omt.AttributeHandle, tag []byte) error {
	var owners members.Set
	for _, a := range attributes {
		if f := p.roster.ByHandle(o.Holdings.Owner(a)); f != nil && f != p.roster.Self() {
			owners = owners.With(f.Slot)
		}
	}
	if f := p.roster.ByHandle(objects.Described(o.Handle)); f != nil && f != p.roster.Self() {
		owners = owners.With(f.Slot)
	}
	return p.request(owners, o.Handle, o.Class, []objects.Association{{Attributes: attributes}}, tag)
}

// RequestClass asks for attributes of every object of a class, or of those updated within the given regions.
func (p *Part) RequestClass(class omt.ObjectClassHandle, wanted []objects.Association, tag []byte) error {
	return p.request(p.roster.Others(), 0, class, wanted, tag)
}

func (p *Part) request(to members.Set, object hla.ObjectInstanceHandle, class omt.ObjectClassHandle, wanted []objects.Association, tag []byte) error {
	if err := bus.CheckTag(tag); err != nil {
		return err
	}
	p.outbox.Send(to, bus.RecordUpdateRequest, func(w *wire.Buffer) {
		w.Uint(uint64(object))
		w.Uint(uint64(class))
		w.Bytes(tag)
		for _, want := range wanted {
			wire.PutList(w, want.Attributes)
			regions.Encode(w, regions.Union(want.Regions, &p.shape))
		}
	})
	for _, want := range wanted {
		p.Requested(object, class, want.Attributes)
	}
	return nil
}
