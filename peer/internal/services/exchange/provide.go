package exchange

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// asked is a request for values, taken apart.
type asked struct {
	// object is 0 for all objects of the class.
	object hla.ObjectInstanceHandle
	class  omt.ObjectClassHandle
	tag    []byte
	wants  []want
}

type want struct {
	attributes []omt.AttributeHandle
	shape      ddm.Region // empty for the default region
}

func (p *Part) readAsked(r *wire.Reader) (a asked, valid bool) {
	a = asked{object: hla.ObjectInstanceHandle(r.Uint()), class: omt.ObjectClassHandle(r.Uint()), tag: r.Bytes()}
	for r.More() {
		a.wants = append(a.wants, want{wire.List[omt.AttributeHandle](r), regions.Decode(r, nil)})
	}
	_, err := p.fom.ObjectClass(a.class)
	return a, err == nil && r.OK()
}

// onUpdateRequest queues a request as it is, so that it takes little room however many objects it is for.
func (p *Part) onUpdateRequest(_ *bus.Federate, r *wire.Reader) {
	record := r.Rest()
	a, valid := p.readAsked(r)
	if !valid {
		return
	}
	for _, w := range a.wants {
		p.Requested(a.object, a.class, w.attributes)
	}
	queue := p.queue
	request := &valueRequest{part: p}
	item := delivery.Item{Handler: request, Record: bytes.Clone(record), Kind: byte(bus.RecordUpdateRequest)}
	crowded := queue.Crowded()
	var key string
	if crowded {
		key = "request " + string(record)
	}
	if crowded && queue.Merging(key) {
		queue.Merge(key, item)
		return
	}
	p.eachAsked(&a, func(*objects.Object) { request.implied++ })
	queue.AddImplied(request.implied)
	switch {
	case request.implied == 0:
	case crowded:
		queue.Merge(key, item)
	default:
		queue.Post(item)
	}
}

// eachAsked shows the objects of which a request wants attributes that this federate owns.
func (p *Part) eachAsked(a *asked, visit func(*objects.Object)) {
	var scratch []omt.AttributeHandle
	consider := func(o *objects.Object) {
		scratch = p.appendAsked(scratch[:0], o, a.wants)
		if len(scratch) > 0 {
			visit(o)
		}
	}
	switch {
	case a.object != 0:
		if o := p.objects.Find(a.object); o != nil {
			consider(o)
		}
	case slices.ContainsFunc(a.wants, func(w want) bool { return len(w.shape) == 0 }):
		p.objects.Each(a.class, consider)
	default:
		for _, o := range p.candidates(a) {
			consider(o)
		}
	}
}

// candidates returns at least the objects that a request with regions is for, in order of their handles.
func (p *Part) candidates(a *asked) (list []*objects.Object) {
	for _, w := range a.wants {
		list = p.objects.AppendWithin(list, a.class, w.attributes, w.shape)
	}
	slices.SortFunc(list, func(a, b *objects.Object) int { return cmp.Compare(a.Handle, b.Handle) })
	return slices.Compact(list)
}

func (p *Part) appendAsked(attributes []omt.AttributeHandle, o *objects.Object, wants []want) []omt.AttributeHandle {
	for _, w := range wants {
		for _, a := range w.attributes {
			if o.Holdings.Owner(a) != p.roster.Self().Handle {
				continue
			}
			t := o.FindTerms(a)
			if len(w.shape) == 0 || t == nil || len(t.Regions) == 0 || w.shape.Overlaps(regions.Union(t.Regions, &p.shape)) {
				attributes = append(attributes, a)
			}
		}
	}
	return attributes
}

// valueRequest is a request for values that waits. When its turn comes it becomes a callback for each object.
type valueRequest struct {
	part *Part
	// implied is its share of the queue's Implied.
	implied int
	*provision
}

func (*valueRequest) recordOf(item *delivery.Item) []byte { return item.Record }

// Prepare implements delivery.Handler.
func (v *valueRequest) Prepare(item *delivery.Item) bool {
	const pointerSize = 8
	p := v.part
	p.queue.AddImplied(-v.implied)
	r := wire.Read(item.Record)
	a, valid := p.readAsked(&r)
	if !valid {
		return false
	}
	v.provision = &provision{part: p, asked: a}
	p.eachAsked(&a, func(o *objects.Object) { v.objects = append(v.objects, o) })
	if len(v.objects) > 1 {
		p.queue.InterjectRun(v.provision, len(v.objects)-1, pointerSize*cap(v.objects))
	}
	return len(v.objects) > 0 && v.provision.Prepare(item)
}

// provision is the ProvideAttributeValueUpdate callbacks of one request.
type provision struct {
	part *Part
	asked
	// objects are those whose turn is yet to come.
	objects []*objects.Object
	// These are the arguments of the callback whose turn it is.
	current    hla.ObjectInstanceHandle
	attributes []omt.AttributeHandle
}

// Prepare implements delivery.Handler.
func (v *provision) Prepare(*delivery.Item) bool {
	o := v.objects[0]
	v.objects = v.objects[1:]
	owned := v.part.appendAsked(nil, o, v.wants)
	slices.Sort(owned)
	v.current, v.attributes = o.Handle, slices.Compact(owned)
	return o.Told && len(owned) > 0
}

// Invoke implements delivery.Handler.
func (v *provision) Invoke(c *hla.Callbacks) {
	if c.ProvideAttributeValueUpdate != nil {
		c.ProvideAttributeValueUpdate(v.current, v.attributes, bytes.Clone(v.tag))
	}
}
