package declaration

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// listeners are the functions that the parts above this one have registered. Each list runs in order of registration.
type listeners struct {
	interestChanged    []func(f *bus.Federate, kind Kind, class uint32)
	topicsChanged      []func(f *bus.Federate, kind Kind, class uint32, memberList []uint32)
	areaChanged        []func(a, b ddm.Region)
	publicationChanged []func(kind Kind, class uint32, memberList []uint32)
}

// OnInterestChanged has listener hear that a federate, perhaps this one, began or ceased to want
// topics of one class, or wants them on other terms. A departure is not reported here.
func (p *Part) OnInterestChanged(listener func(f *bus.Federate, kind Kind, class uint32)) {
	p.listeners.interestChanged = append(p.listeners.interestChanged, listener)
}

// OnTopicsChanged is OnInterestChanged for a listener that asks which members were declared.
func (p *Part) OnTopicsChanged(listener func(f *bus.Federate, kind Kind, class uint32, memberList []uint32)) {
	p.listeners.topicsChanged = append(p.listeners.topicsChanged, listener)
}

// OnAreaChanged has listener hear that what another federate wants has changed for whatever
// overlaps one of two shapes but not the other. Either may be empty.
func (p *Part) OnAreaChanged(listener func(a, b ddm.Region)) {
	p.listeners.areaChanged = append(p.listeners.areaChanged, listener)
}

// OnPublicationChanged has listener hear that this federate publishes more or less of a class.
func (p *Part) OnPublicationChanged(listener func(kind Kind, class uint32, memberList []uint32)) {
	p.listeners.publicationChanged = append(p.listeners.publicationChanged, listener)
}
