package objects

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// The RTI's own objects are never announced or shared. A federate that wants them makes them from the roster.

// Describing returns the handle of the RTI's object for a federate or, given 0, for the federation.
func Describing(f hla.FederateHandle) hla.ObjectInstanceHandle { return handleOf(RTI, uint32(f)) }

// Described returns the federate that an object of the RTI's stands for, or 0.
func Described(h hla.ObjectInstanceHandle) hla.FederateHandle {
	if h.Registrant() != RTI {
		return 0
	}
	return hla.FederateHandle(serialOf(h))
}

// isManagement reports whether the objects of a class are the RTI's.
func (p *Part) isManagement(class omt.ObjectClassHandle) bool {
	return class != Root && p.fom.Model().ObjectClasses[class-1].Management
}

// AddRTIObject makes an object whose attributes the RTI owns, unless it is there.
func (p *Part) AddRTIObject(h hla.ObjectInstanceHandle, class *omt.ObjectClass, name string) {
	if p.Find(h) != nil {
		return
	}
	o := &Object{Descriptor: Descriptor{Handle: h, Class: class.Handle, GivenName: name}}
	for _, a := range class.Attributes {
		o.Holdings = o.Holdings.set(a.Handle, RTI)
	}
	p.insert(o)
	p.Reconsider(o)
}

// RemoveRTIObject undoes AddRTIObject.
func (p *Part) RemoveRTIObject(h hla.ObjectInstanceHandle) {
	o := p.Find(h)
	if o != nil {
		p.end(o, Described(h))
	}
}
