package advisory

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Where advisories use the known class, each federate tells all others what it knows an object as, since any may come to own it.

func (p *Part) usesKnownClass() bool { return p.fom.Model().Switches.AdvisoriesUseKnownClass }

func (p *Part) tellKnownClass(o *objects.Object, to members.Set) {
	if p.usesKnownClass() && o.Known != 0 && o.Handle.Registrant() != objects.RTI {
		p.outbox.Send(to, recordKnownClass, func(w *wire.Buffer) {
			w.Uint(uint64(o.Handle))
			w.Uint(uint64(o.Known))
		})
	}
}

func (p *Part) greet(f *bus.Federate) {
	if p.usesKnownClass() {
		p.objects.Each(objects.Root, func(o *objects.Object) { p.tellKnownClass(o, members.Of(f.Slot)) })
	}
}

func (p *Part) onKnownClass(from *bus.Federate, r *wire.Reader) {
	object := p.readKnownClass(from.Handle, r)
	if p.objects.IsPast(object) {
		delete(p.knownAs, object)
	} else if o := p.objects.Find(object); o != nil {
		p.markStale(o)
	}
}

// readKnownClass may come before the object's registration or after its deletion, which are on other chains.
func (p *Part) readKnownClass(f hla.FederateHandle, r *wire.Reader) hla.ObjectInstanceHandle {
	object := hla.ObjectInstanceHandle(r.Uint())
	class := omt.ObjectClassHandle(r.Uint())
	if p.knownAs[object] == nil {
		p.knownAs[object] = map[hla.FederateHandle]omt.ObjectClassHandle{}
	}
	p.knownAs[object][f] = class
	return object
}

func (p *Part) saveKnownClasses(w *wire.Buffer) {
	for _, object := range slices.Sorted(maps.Keys(p.knownAs)) {
		for _, f := range slices.Sorted(maps.Keys(p.knownAs[object])) {
			w.Uint(uint64(f))
			w.Uint(uint64(object))
			w.Uint(uint64(p.knownAs[object][f]))
		}
	}
}

// demandFor returns the most updates per second that another federate actively wants of an attribute within a shape.
func (p *Part) demandFor(o *objects.Object, a omt.AttributeHandle, shape ddm.Region) (rate float64) {
	if !p.usesKnownClass() {
		return p.declarations.Demand(declaration.AttributeTopic(o.Class, a), shape)
	}
	for slot := range p.roster.Others().All() {
		f := p.roster.At(slot)
		known := cmp.Or(p.knownAs[o.Handle][f.Handle], p.declarations.NearestClass(f, p.fom.Model().ObjectClasses[o.Class-1]))
		rate = max(rate, p.declarations.DemandOf(f, declaration.AttributeTopic(known, a), shape))
	}
	return rate
}
