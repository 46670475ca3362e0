package calls

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/messages"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

const (
	// An update waits while its federate has this many calls open, or this many bytes in them and in
	// their results. Results wait for no room at their receivers, so this bounds what they add to a full queue.
	mostOpen      = 4096
	mostOpenBytes = 64 << 20
	// firstResultBytes is the size that a result is taken to have until its address has given one.
	firstResultBytes = 256 << 10
)

type value = hla.Value[omt.AttributeHandle]

// class is a microservice class.
type class struct {
	// arguments are the address and then the inputs.
	arguments, outputs []*omt.Attribute
	malformed          error
}

// These are places in the arguments of a class.
const (
	addressIndex    = 0
	firstInputIndex = 1
)

// index returns the place of an attribute among the arguments, or -1.
func (c *class) index(a omt.AttributeHandle) int {
	return slices.IndexFunc(c.arguments, func(argument *omt.Attribute) bool { return argument.Handle == a })
}

func (p *Part) indexClasses() {
	p.model = p.fom.Model()
	p.classes = map[omt.ObjectClassHandle]*class{}
	for _, c := range p.model.ObjectClasses {
		service, err := c.Microservice()
		if err != nil {
			p.classes[c.Handle] = &class{malformed: fmt.Errorf("%w: %w", hla.ErrInconsistentFDD, err)}
		} else if service != nil {
			arguments := append([]*omt.Attribute{service.Address}, service.Inputs...)
			p.classes[c.Handle] = &class{arguments: arguments, outputs: service.Outputs}
		}
	}
}

// hasClasses reports whether the model has any microservice class.
func (p *Part) hasClasses() bool {
	if p.model != p.fom.Model() {
		p.indexClasses()
	}
	return len(p.classes) > 0
}

// Concerns reports whether an object is of a microservice class.
func (p *Part) Concerns(h hla.ObjectInstanceHandle) bool {
	if !p.hasClasses() {
		return false
	}
	o := p.objects.Find(h)
	return o != nil && p.classes[o.Class] != nil
}

// update is the values of one update of a microservice object, sorted by what they are for.
type update struct {
	// given is the address and inputs that it has, and arguments is all of the object's as they will be after it.
	given     []omt.AttributeHandle
	arguments [][]byte
	hasInput  bool
	// ordinary is the values of the other attributes.
	ordinary []value
}

// sortValues copies the values, so that every caller's own can stay on its stack.
func (c *class) sortValues(values []value, arguments [][]byte) update {
	u := update{arguments: slices.Clone(arguments)}
	for _, v := range values {
		data := append([]byte{}, v.Data...)
		index := c.index(v.Handle)
		if index < 0 {
			u.ordinary = append(u.ordinary, value{Handle: v.Handle, Data: data})
			continue
		}
		u.given = append(u.given, v.Handle)
		u.arguments[index] = data
		u.hasInput = u.hasInput || index != addressIndex
	}
	return u
}

// Update updates an object that Concerns this part. The address and the inputs are remembered, and
// any input makes a call. Other attributes are sent as usual.
func (p *Part) Update(h hla.ObjectInstanceHandle, values []value, options *messages.Options) (none hla.RetractionHandle, err error) {
	o, err := p.objects.Known(h)
	if err != nil {
		return none, err
	}
	class := p.classes[o.Class]
	if class.malformed != nil {
		return none, class.malformed
	}
	i := p.instance(o)
	u := class.sortValues(values, i.arguments)
	if len(u.given) == 0 {
		return p.messages.Update(h, values, options)
	}

	var c *call
	if u.hasInput {
		c, err = p.prepare(o, class, &u, options)
	} else {
		// An address alone makes no call, but is checked in the same way.
		_, err = p.messages.PlanResult(o, u.given, nil, options)
	}
	if err != nil {
		return none, err
	}

	var retraction hla.RetractionHandle
	if len(u.ordinary) == 0 {
		p.messages.CountUpdate(o)
	} else {
		retraction, err = p.messages.Update(h, u.ordinary, options)
		if err != nil {
			return none, err
		}
	}

	// Nothing can fail from here on.
	i.arguments = u.arguments
	if c == nil {
		return retraction, nil
	}
	p.begin(i, c)
	if retraction.Valid() {
		return retraction, nil
	}
	return c.Retraction, nil
}

// prepare makes every check of a call, and returns it ready to begin.
func (p *Part) prepare(o *objects.Object, class *class, u *update, options *messages.Options) (*call, error) {
	envelope, err := p.envelopes.Make(o, u.given, class.outputs, options)
	if err != nil {
		return nil, err
	}
	name := o.Name()
	size := 0
	for index, argument := range u.arguments {
		if argument == nil {
			return nil, fmt.Errorf("%w: %s of %q has never been given", hla.ErrMicroserviceIncomplete, class.arguments[index].Name, name)
		}
		size += len(argument)
	}

	addressAttribute := class.arguments[addressIndex]
	address, err := decodeAddress(addressAttribute.DataType, u.arguments[addressIndex])
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %s of %q: %w", hla.ErrMicroserviceIncomplete, addressAttribute.Name, name, err)
	case size > hla.MaxValues:
		return nil, fmt.Errorf("the inputs are %w: %d bytes, and the limit is %d", hla.ErrTooLarge, size, hla.MaxValues)
	case len(p.offers) == 0:
		return nil, fmt.Errorf("%w, so %q cannot call %q; start one with `meshrti proxy`", hla.ErrNoProxy, name, address)
	case len(p.open) >= mostOpen || p.openBytes >= mostOpenBytes:
		return nil, p.waitForCalls()
	}

	lengths := 4 * (len(u.arguments) + 4)
	w := wire.Buffer{B: make([]byte, 0, lengths+len(name)+len(address)+len(envelope.Form)+size)}
	w.Text(name)
	w.Text(address)
	w.Bytes(envelope.Form)
	w.Len(len(class.outputs))
	writeValues(&w, u.arguments[firstInputIndex:])
	return &call{Envelope: envelope, address: address, request: w.B, bytes: len(w.B) + p.expectedResult(address)}, nil
}

// waitForCalls returns the flow.Wait of a send that waits for open calls, and so for no receiver.
func (p *Part) waitForCalls() error { return p.flow.WaitForRoom(members.Set{}) }

// decodeAddress reads text of one of the standard's string types, or else plain bytes.
func decodeAddress(dataType string, data []byte) (address string, err error) {
	switch dataType {
	case "HLAunicodeString":
		address, err = encoding.UnicodeString.Decode(data)
	case "HLAASCIIstring":
		address, err = encoding.DecodeASCIIString(data)
	default:
		address = string(bytes.TrimRight(data, "\x00")) // Federates in C send the terminator.
	}
	if err != nil {
		return "", err
	}
	return address, bus.CheckName("the address", address)
}

// CheckIdle returns a flow.Wait while an object has open calls, whose results its deletion would overtake.
func (p *Part) CheckIdle(h hla.ObjectInstanceHandle) error {
	i := p.instances.Get(h)
	if i != nil && len(i.calls) > 0 {
		return p.waitForCalls()
	}
	return nil
}
