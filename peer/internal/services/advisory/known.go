package advisory

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Where advisories use the known class, each federate tells all others what it knows an object as, since any may come to own it.

func (p *Part) usesKnownClass() bool { return p.fom.Model().Switches.AdvisoriesUseKnownClass }

// knownClassAt returns the class that another federate knows an object as, or would discover it as. It is 0 if there is none.
func (p *Part) knownClassAt(f *bus.Federate, o *objects.Object) omt.ObjectClassHandle {
	known := p.knownAs.Get(o.Handle, f.Handle)
	if known != 0 {
		return known
	}
	return p.declarations.NearestClass(f, p.fom.Model().ObjectClasses[o.Class-1])
}

func (p *Part) tellKnownClass(o *objects.Object, to members.Set) {
	if !p.usesKnownClass() || o.Known == 0 || o.Handle.Registrant() == objects.RTI {
		return
	}
	p.outbox.Send(to, recordKnownClass, func(w *wire.Buffer) {
		w.Uint(uint64(o.Handle))
		w.Uint(uint64(o.Known))
	})
}

// GreetWith implements objects.Greeter.
func (p *Part) GreetWith(o *objects.Object, newcomer members.Set) { p.tellKnownClass(o, newcomer) }

// onKnownClass may run before the object's registration has come, or after its deletion, since those have other senders.
func (p *Part) onKnownClass(from *bus.Federate, r *wire.Reader) {
	h := hla.ObjectInstanceHandle(r.Uint())
	class := omt.ObjectClassHandle(r.Uint())
	if p.objects.IsPast(h) {
		p.knownAs.DeleteRow(h)
		return
	}
	p.knownAs.Set(h, from.Handle, class)
	o := p.objects.Find(h)
	if o != nil {
		p.markStale(o)
	}
}
