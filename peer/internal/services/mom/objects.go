package mom

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// InterestChanged implements declaration.InterestListener.
func (p *Part) InterestChanged(subscriber *bus.Federate, kind declaration.Kind, class uint32, _ []uint32) {
	handle := omt.ObjectClassHandle(class)
	isOfTheRTI := handle == federateClass.Handle || handle == federationClass.Handle
	if kind != declaration.Attribute || !isOfTheRTI {
		return
	}
	p.newcomers = p.newcomers.With(subscriber.Slot)
	p.pending = true
	if subscriber != p.roster.Self() || p.hasObjects {
		return
	}

	p.hasObjects = true
	p.in.Objects.AddRTIObject(p.federation.handle, p.inModel(federationClass), "HLAfederation")
	for _, federate := range p.roster.Federates() {
		p.addFederateObject(federate)
	}
}

// inModel returns a built-in class as the execution's model has it, since modules may have added to it.
func (p *Part) inModel(class *omt.ObjectClass) *omt.ObjectClass {
	return p.fom.Model().ObjectClasses[class.Handle-1]
}

// addFederateObject makes the object for a federate. That is put off while this federate's queue is full,
// since nothing slows those who join and resign.
func (p *Part) addFederateObject(federate *bus.Federate) {
	if !p.hasObjects || !p.in.Messages.Congested(p.onlySelf()).Empty() {
		return
	}
	name := fmt.Sprint("HLAfederate", federate.Handle)
	p.in.Objects.AddRTIObject(objects.Describing(federate.Handle), p.inModel(federateClass), name)
}

// addMissedObjects makes the objects that were put off, and asks again for their values, which may have come too soon.
func (p *Part) addMissedObjects() {
	if !p.hasObjects {
		return
	}
	for _, federate := range p.roster.Federates() {
		handle := objects.Describing(federate.Handle)
		if p.in.Objects.Find(handle) != nil {
			continue
		}
		p.addFederateObject(federate)
		added := p.in.Objects.Find(handle)
		if added != nil && added.Known != 0 {
			_ = p.in.Messages.RequestObject(added, p.in.Objects.InScope(added), nil) // Only a tag can be refused.
		}
	}
}

// ObjectRegistered implements objects.RegistrationListener.
func (p *Part) ObjectRegistered(*objects.Object) { p.registered++ }

// ObjectDiscovered implements objects.DiscoveryListener.
func (p *Part) ObjectDiscovered(*objects.Object) { p.discovered++ }
