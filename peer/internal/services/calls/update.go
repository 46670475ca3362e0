package calls

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/exchange"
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

func (c *class) index(a omt.AttributeHandle) int {
	return slices.IndexFunc(c.arguments, func(argument *omt.Attribute) bool { return argument.Handle == a })
}

func (p *Part) indexClasses() {
	p.model, p.classes = p.fom.Model(), map[omt.ObjectClassHandle]*class{}
	for _, c := range p.model.ObjectClasses {
		if s, err := c.Microservice(); err != nil {
			p.classes[c.Handle] = &class{malformed: fmt.Errorf("%w: %w", hla.ErrInconsistentFDD, err)}
		} else if s != nil {
			p.classes[c.Handle] = &class{arguments: append([]*omt.Attribute{s.Address}, s.Inputs...), outputs: s.Outputs}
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

// Update updates an object that Concerns this part. The address and the inputs are remembered, and
// any input makes a call. Other attributes are sent as usual.
func (p *Part) Update(h hla.ObjectInstanceHandle, values []value, options *exchange.Options) (none hla.RetractionHandle, err error) {
	o, err := p.objects.Known(h)
	if err != nil {
		return none, err
	}
	class := p.classes[o.Class]
	if class.malformed != nil {
		return none, class.malformed
	}
	i := p.instance(o)
	var given []omt.AttributeHandle
	var ordinary []value
	arguments := slices.Clone(i.arguments)
	calls := false
	for _, v := range values {
		if index := class.index(v.Handle); index < 0 {
			ordinary = append(ordinary, value{Handle: v.Handle, Data: append([]byte{}, v.Data...)}) // or every caller's data would escape
		} else {
			given = append(given, v.Handle)
			arguments[index] = append([]byte{}, v.Data...)
			calls = calls || index > 0
		}
	}
	if len(given) == 0 {
		return p.exchange.Update(h, values, options)
	}
	var c *call
	if calls {
		c, err = p.prepare(o, class, given, arguments, options)
	} else {
		_, err = p.exchange.Address(o, given, nil, options)
	}
	if err != nil {
		return none, err
	}
	var retraction hla.RetractionHandle
	if len(ordinary) == 0 {
		p.exchange.CountCall(o)
	} else if retraction, err = p.exchange.Update(h, ordinary, options); err != nil {
		return none, err
	}
	i.arguments = arguments
	if c != nil {
		p.begin(i, c)
		if !retraction.Valid() {
			retraction = c.Retraction
		}
	}
	return retraction, nil
}

// prepare makes every check of a call.
func (p *Part) prepare(o *objects.Object, class *class, given []omt.AttributeHandle, arguments [][]byte, options *exchange.Options) (*call, error) {
	envelope, err := p.exchange.Address(o, given, class.outputs, options)
	if err != nil {
		return nil, err
	}
	size := 0
	for index, argument := range arguments {
		size += len(argument)
		if argument == nil {
			return nil, fmt.Errorf("%w: %s of %q has never been given", ErrIncomplete, class.arguments[index].Name, o.Name())
		}
	}
	address, err := decodeAddress(class.arguments[0].DataType, arguments[0])
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %s of %q: %w", ErrIncomplete, class.arguments[0].Name, o.Name(), err)
	case size > hla.MaxValues:
		return nil, fmt.Errorf("the inputs are %w: %d bytes, and the limit is %d", hla.ErrTooLarge, size, hla.MaxValues)
	case len(p.offers) == 0:
		return nil, fmt.Errorf("%w, so %q cannot call %q; start one with `meshrti proxy`", ErrNoProxy, o.Name(), address)
	case len(p.open) >= mostOpen || p.openBytes >= mostOpenBytes:
		return nil, p.exchange.AwaitCalls()
	}
	name := o.Name()
	w := wire.Buffer{B: make([]byte, 0, size+len(name)+len(address)+len(envelope.Form)+4*len(arguments)+16)}
	w.Text(name)
	w.Text(address)
	w.Bytes(envelope.Form)
	w.Len(len(class.outputs))
	writeValues(&w, arguments[1:])
	return &call{Envelope: envelope, address: address, request: w.B, bytes: len(w.B) + p.expectedResult(address)}, nil
}

// decodeAddress reads text of one of the standard's string types, or else plain bytes.
func decodeAddress(dataType string, data []byte) (address string, err error) {
	switch dataType {
	case "HLAunicodeString":
		address, err = encoding.UnicodeString.Decode(data)
	case "HLAASCIIstring":
		address, err = encoding.DecodeASCIIString(data)
	default:
		address = string(bytes.TrimRight(data, "\x00")) // C federates send the terminator
	}
	if err != nil {
		return "", err
	}
	return address, bus.CheckName("the address", address)
}

// CheckIdle returns a flow.Wait while an object has open calls, whose results its deletion would overtake.
func (p *Part) CheckIdle(h hla.ObjectInstanceHandle) error {
	if i := p.instances[h]; i != nil && len(i.calls) > 0 {
		return p.exchange.AwaitCalls()
	}
	return nil
}
