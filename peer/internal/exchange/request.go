package exchange

import (
	"bytes"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/delivery"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/objects"
	"github.com/meshrti/meshrti/peer/internal/regions"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// RequestObject asks the owners of an object's attributes to update them.
func (p *Part) RequestObject(o *objects.Object, attributes []omt.AttributeHandle, tag []byte) error {
	var owners members.Set
	for _, a := range attributes {
		if f := p.bus.ByHandle(o.Holdings.Owner(a)); f != nil && f != p.bus.Self {
			owners = owners.With(f.Slot)
		}
	}
	if f := p.bus.ByHandle(objects.Described(o.Handle)); f != nil && f != p.bus.Self {
		owners = owners.With(f.Slot)
	}
	return p.request(owners, o.Handle, o.Class, []objects.Association{{Attributes: attributes}}, tag)
}

// RequestClass asks for attributes of every object of a class, or of those updated within the given regions.
func (p *Part) RequestClass(class omt.ObjectClassHandle, wanted []objects.Association, tag []byte) error {
	return p.request(p.bus.Others, 0, class, wanted, tag)
}

func (p *Part) request(to members.Set, object hla.ObjectInstanceHandle, class omt.ObjectClassHandle, wanted []objects.Association, tag []byte) error {
	if err := bus.CheckTag(tag); err != nil {
		return err
	}
	p.bus.Send(to, bus.RecordUpdateRequest, func(w *wire.Buffer) {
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

type want struct {
	attributes []omt.AttributeHandle
	shape      ddm.Region // empty for the default region
}

func (p *Part) onUpdateRequest(_ *bus.Federate, r *wire.Reader) {
	object, class, tag := hla.ObjectInstanceHandle(r.Uint()), omt.ObjectClassHandle(r.Uint()), bytes.Clone(r.Bytes())
	var wants []want
	for r.More() {
		wants = append(wants, want{wire.List[omt.AttributeHandle](r), regions.Decode(r, nil)})
	}
	if _, err := p.bus.ObjectClass(class); err != nil || !r.OK() {
		return
	}
	for _, w := range wants {
		p.Requested(object, class, w.attributes)
	}
	if object == 0 {
		p.objects.Each(class, func(o *objects.Object) { p.provide(o, wants, tag) })
	} else if o := p.objects.Find(object); o != nil {
		p.provide(o, wants, tag)
	}
}

func (p *Part) provide(o *objects.Object, wants []want, tag []byte) {
	var attributes []omt.AttributeHandle
	for _, w := range wants {
		for _, a := range w.attributes {
			if o.Holdings.Owner(a) != p.bus.Self.Handle {
				continue
			}
			if t := o.FindTerms(a); len(w.shape) == 0 || t == nil || len(t.Regions) == 0 || w.shape.Overlaps(regions.Union(t.Regions, &p.shape)) {
				attributes = append(attributes, a)
			}
		}
	}
	if len(attributes) == 0 {
		return
	}
	slices.Sort(attributes)
	p.bus.NotifyLater(func() delivery.Notice {
		owned := slices.DeleteFunc(slices.Compact(attributes), func(a omt.AttributeHandle) bool { return o.Holdings.Owner(a) != p.bus.Self.Handle })
		if !o.Told || len(owned) == 0 {
			return nil
		}
		return func(c *hla.Callbacks) {
			if c.ProvideAttributeValueUpdate != nil {
				c.ProvideAttributeValueUpdate(o.Handle, owned, bytes.Clone(tag))
			}
		}
	})
}
