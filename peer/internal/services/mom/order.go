package mom

import (
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
)

type parameterValue = hla.Value[omt.ParameterHandle]

// Order is an adjust, request or service interaction, at the peer that is to carry it out.
type Order struct {
	// Class is one of the built-in classes.
	Class *omt.InteractionClass
	// From is the name of the federate that sent it.
	From string

	fault    error
	values   []parameterValue
	timeType hla.TimeType
}

// Fault returns the error of the first parameter that was missing or malformed when it was read, or nil.
func (o *Order) Fault() error { return o.fault }

func (o *Order) size() (size int) {
	for _, v := range o.values {
		size += len(v.Data)
	}
	return size
}

// Has reports whether a parameter was given.
func (o *Order) Has(name string) bool { return o.index(name) >= 0 }

func (o *Order) index(name string) int {
	handle := builtIn(o.Class.Parameter(name)).Handle
	return slices.IndexFunc(o.values, func(v parameterValue) bool { return v.Handle == handle })
}

// Parameter decodes one of an order's parameters. If it is missing or malformed, that becomes the order's Fault.
func Parameter[T any](o *Order, name string, decode func([]byte) (T, error)) (v T) {
	err := errors.New("it is missing")
	i := o.index(name)
	if i >= 0 {
		v, err = decode(o.values[i].Data)
	}
	if err != nil && o.fault == nil {
		o.fault = fmt.Errorf("parameter %s: %w", name, err)
	}
	return v
}

// Time decodes a parameter that is a time or a lookahead.
func (o *Order) Time(name string) hla.Time {
	return Parameter(o, name, func(data []byte) (hla.Time, error) { return DecodeTime(o.timeType, data) })
}

// Flag decodes a parameter that is a boolean or a switch.
func (o *Order) Flag(name string) bool { return Parameter(o, name, encoding.Boolean.Decode) }

// Number decodes a parameter that is a count or an enumeration, from least to most.
func (o *Order) Number(name string, least, most int32) int32 {
	return Parameter(o, name, func(data []byte) (int32, error) {
		n, err := encoding.Integer32BE.Decode(data)
		if err == nil && (n < least || n > most) {
			return least, fmt.Errorf("%d is not from %d to %d", n, least, most)
		}
		return n, err
	})
}

// isAboutFederation reports whether the order names no federate.
func (o *Order) isAboutFederation() bool { return o.Class.Parent.Parent == aboutFederation }

func (o *Order) asksForReport() bool { return o.Class.Parent.Name == "HLArequest" }
