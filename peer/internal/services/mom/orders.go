package mom

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

const (
	// These bound the orders that wait for one federate.
	mostOrders     = 4096
	mostOrderBytes = 16 << 20
	// roomCheck is how often orders that wait for room look for it.
	roomCheck = 5 * time.Millisecond
)

// orderQueue is the orders that wait, and the size of their values.
type orderQueue struct {
	orders     []*Order
	orderBytes int
	// obeying says that a task takes them.
	obeying bool
}

// Order is an adjust, request or service interaction, at the peer that is to carry it out.
type Order struct {
	// Class is one of the built-in classes, and From the name of the federate that sent it.
	Class *omt.InteractionClass
	From  string

	fault    error
	values   []hla.Value[omt.ParameterHandle]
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
	h := builtIn(o.Class.Parameter(name)).Handle
	return slices.IndexFunc(o.values, func(v hla.Value[omt.ParameterHandle]) bool { return v.Handle == h })
}

// Parameter decodes one of an order's parameters, and notes a Fault.
func Parameter[T any](o *Order, name string, decode func([]byte) (T, error)) (v T) {
	err := errors.New("it is missing")
	if i := o.index(name); i >= 0 {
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

// order returns an interaction as an order, or nil if it is none. A subclass counts as the built-in class above it.
func (p *Part) order(from *bus.Federate, class *omt.InteractionClass, values []hla.Value[omt.ParameterHandle]) *Order {
	standard := omt.Standard().InteractionClasses
	for int(class.Handle) > len(standard) {
		class = class.Parent
	}
	class = standard[class.Handle-1]
	if class.Sharing != omt.Subscribe {
		return nil
	}
	o := &Order{Class: class, From: from.Name, timeType: timeType(p.fom.Scale())}
	for _, v := range values {
		o.values = append(o.values, hla.Value[omt.ParameterHandle]{Handle: v.Handle, Data: bytes.Clone(v.Data)})
	}
	return o
}

// Forward passes an order of this federate's to the federate that it names. Those about the federation stay here.
func (p *Part) Forward(class *omt.InteractionClass, values []hla.Value[omt.ParameterHandle]) {
	o := p.order(p.roster.Self(), class, values)
	target := p.roster.Self()
	if o == nil {
		return
	}
	if !o.AboutFederation() {
		h := Parameter(o, "HLAfederate", DecodeHandle[hla.FederateHandle])
		target = p.roster.ByHandle(h)
		if target == nil {
			o.fault = cmp.Or(o.fault, fmt.Errorf("parameter HLAfederate: %w: %d", hla.ErrFederateHandleNotKnown, h))
			p.Refuse(o, o.fault)
			return
		}
	}
	if target == p.roster.Self() {
		p.accept(o)
		return
	}
	p.outbox.Send(members.Of(target.Slot), recordOrder, func(w *wire.Buffer) {
		w.Uint(uint64(o.Class.Handle))
		for _, v := range values {
			w.Uint(uint64(v.Handle))
			w.Bytes(v.Data)
		}
	})
}

// AboutFederation reports whether the order names no federate.
func (o *Order) AboutFederation() bool { return o.Class.Parent.Parent == aboutFederation }

func (p *Part) onOrder(from *bus.Federate, r *wire.Reader) {
	class, err := p.fom.InteractionClass(omt.InteractionClassHandle(r.Uint()))
	var values []hla.Value[omt.ParameterHandle]
	for r.More() {
		values = append(values, hla.Value[omt.ParameterHandle]{Handle: omt.ParameterHandle(r.Uint()), Data: r.Bytes()})
	}
	if err != nil || !r.OK() {
		return
	}
	if o := p.order(from, class, values); o != nil {
		p.accept(o)
	}
}

func (p *Part) accept(o *Order) {
	if len(p.orders) >= mostOrders {
		p.Refuse(o, fmt.Errorf("the number of orders that wait is %w: the limit is %d", hla.ErrTooLarge, mostOrders))
		return
	}
	if p.orderBytes >= mostOrderBytes {
		p.Refuse(o, fmt.Errorf("the orders that wait are %w: the limit is %d bytes", hla.ErrTooLarge, mostOrderBytes))
		return
	}
	p.orders, p.orderBytes = append(p.orders, o), p.orderBytes+o.size()
	p.resumeOrders()
}

// resumeOrders starts a task for the orders, if one of them can be carried out.
func (p *Part) resumeOrders() {
	if !p.obeying && p.nextOrder() >= 0 {
		p.obeying = true
		p.start()
	}
}

// nextOrder returns the index of the oldest order that can be carried out, or -1. A request for
// a report can ask for far more than its own size, so it waits until those who get reports have room.
func (p *Part) nextOrder() int {
	if len(p.orders) == 0 {
		return -1
	}
	if !p.orders[0].asksForReport() || p.lackingRoom().Empty() {
		return 0
	}
	p.scheduler.SetAlarm(p.scheduler.Now() + roomCheck)
	return slices.IndexFunc(p.orders, func(o *Order) bool { return !o.asksForReport() })
}

func (o *Order) asksForReport() bool { return o.Class.Parent.Name == "HLArequest" }

// Next takes the next order. Once it has returned nil, the next order starts a new task.
func (p *Part) Next() *Order {
	i := p.nextOrder()
	p.obeying = i >= 0
	if i < 0 {
		return nil
	}
	o := p.orders[i]
	p.orderBytes -= o.size()
	copy(p.orders[1:], p.orders[:i])
	p.orders[0], p.orders = nil, p.orders[1:]
	return o
}

// Refuse reports that an order was not carried out.
func (p *Part) Refuse(o *Order, cause error) {
	p.report("HLAreportMOMexception", fields{
		"HLAservice": text(o.Class.FullName), "HLAexception": text(describeError(cause)), "HLAparameterError": boolean(o.fault != nil),
	})
}
