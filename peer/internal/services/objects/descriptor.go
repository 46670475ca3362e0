package objects

import (
	"fmt"
	"strconv"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Descriptor is what all federates know of an object.
type Descriptor struct {
	Handle hla.ObjectInstanceHandle
	Class  omt.ObjectClassHandle
	// GivenName is empty if the RTI named the object.
	GivenName string
	Holdings  Holdings
}

// handleOf returns the handle of the object that a federate registered with a serial number. Those count from 1.
func handleOf(registrant hla.FederateHandle, serial uint32) hla.ObjectInstanceHandle {
	return hla.ObjectInstanceHandle(registrant)<<32 | hla.ObjectInstanceHandle(serial)
}

func serialOf(h hla.ObjectInstanceHandle) uint32 { return uint32(h) }

// The RTI names an object by its registrant and its serial number.
const (
	automaticPrefix = "HLAobject"
	automaticFormat = automaticPrefix + "%d_%d"
)

// Name returns the object's name.
func (d *Descriptor) Name() string {
	if d.GivenName != "" {
		return d.GivenName
	}
	// Every discovery calls this, and fmt would be several times slower.
	name := make([]byte, 0, 32)
	name = append(name, automaticPrefix...)
	name = strconv.AppendUint(name, uint64(d.Handle.Registrant()), 10)
	name = append(name, '_')
	name = strconv.AppendUint(name, uint64(serialOf(d.Handle)), 10)
	return string(name)
}

// parseAutomaticName returns the handle that a name made by the RTI stands for, or 0.
func parseAutomaticName(name string) hla.ObjectInstanceHandle {
	var registrant hla.FederateHandle
	var serial uint32
	_, err := fmt.Sscanf(name, automaticFormat, &registrant, &serial)
	if err != nil {
		return 0
	}
	return handleOf(registrant, serial)
}

// Encode writes d.
func (d *Descriptor) Encode(w *wire.Buffer) {
	w.Uint(uint64(d.Handle))
	w.Uint(uint64(d.Class))
	w.Text(d.GivenName)
	w.Len(len(d.Holdings))
	for _, h := range d.Holdings {
		w.Uint(uint64(h.Attribute))
		w.Uint(uint64(h.Owner))
	}
}

// DecodeDescriptor reads what Descriptor.Encode wrote. It fails the reader if the model lacks the class or an attribute.
func (p *Part) DecodeDescriptor(r *wire.Reader) (d Descriptor) {
	d.Handle = hla.ObjectInstanceHandle(r.Uint())
	d.Class = omt.ObjectClassHandle(r.Uint())
	d.GivenName = r.Text()
	p.holdings.draft = p.holdings.draft[:0]
	for range r.Count() {
		var h Holding
		h.Attribute = omt.AttributeHandle(r.Uint())
		h.Owner = hla.FederateHandle(r.Uint())
		p.holdings.draft = append(p.holdings.draft, h)
	}
	d.Holdings = p.holdings.intern(p.holdings.draft)

	if !p.fitsModel(&d) {
		r.Fail()
	}
	return d
}

func (p *Part) fitsModel(d *Descriptor) bool {
	class, err := p.fom.ObjectClass(d.Class)
	if err != nil {
		return false
	}
	for _, h := range d.Holdings {
		_, err = p.fom.Attribute(class, h.Attribute)
		if err != nil {
			return false
		}
	}
	return true
}
