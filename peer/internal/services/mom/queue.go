package mom

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

const (
	// These bound the orders that wait for one federate.
	maxOrders     = 4096
	maxOrderBytes = 16 << 20
	// roomCheck is how often orders that wait for room look for it.
	roomCheck = 5 * time.Millisecond
)

// orderQueue is the orders that wait, and the size of their values.
type orderQueue struct {
	orders     []*Order
	orderBytes int
	// obeying says that a task is taking them.
	obeying bool
}

// asOrder returns an interaction as an order, or nil if it is none. A subclass counts as the built-in class above it.
func (p *Part) asOrder(from *bus.Federate, class *omt.InteractionClass, values []parameterValue) *Order {
	standard := omt.Standard().InteractionClasses
	for int(class.Handle) > len(standard) {
		class = class.Parent
	}
	class = standard[class.Handle-1]
	if class.Sharing != omt.Subscribe {
		return nil // The RTI subscribes to orders, and publishes reports.
	}

	o := &Order{Class: class, From: from.Name, timeType: timeType(p.fom.Scale())}
	for _, v := range values {
		o.values = append(o.values, parameterValue{Handle: v.Handle, Data: bytes.Clone(v.Data)})
	}
	return o
}

// Forward passes an order of this federate's to the federate that it names. Those about the federation stay here.
func (p *Part) Forward(class *omt.InteractionClass, values []parameterValue) {
	o := p.asOrder(p.roster.Self(), class, values)
	if o == nil {
		return
	}

	target := p.roster.Self()
	if !o.isAboutFederation() {
		handle := Parameter(o, "HLAfederate", DecodeHandle[hla.FederateHandle])
		target = p.roster.ByHandle(handle)
		if target == nil {
			o.fault = cmp.Or(o.fault, fmt.Errorf("parameter HLAfederate: %w: %d", hla.ErrFederateHandleNotKnown, handle))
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

func (p *Part) onOrder(from *bus.Federate, r *wire.Reader) {
	classHandle := omt.InteractionClassHandle(r.Uint())
	var values []parameterValue
	for r.More() {
		handle := omt.ParameterHandle(r.Uint())
		data := r.Bytes()
		values = append(values, parameterValue{Handle: handle, Data: data})
	}
	class, err := p.fom.InteractionClass(classHandle)
	if err != nil || !r.OK() {
		return
	}

	o := p.asOrder(from, class, values)
	if o != nil {
		p.accept(o)
	}
}

func (p *Part) accept(o *Order) {
	if len(p.orders) >= maxOrders {
		p.Refuse(o, fmt.Errorf("the number of orders that wait is %w: the limit is %d", hla.ErrTooLarge, maxOrders))
		return
	}
	if p.orderBytes >= maxOrderBytes {
		p.Refuse(o, fmt.Errorf("the orders that wait are %w: the limit is %d bytes", hla.ErrTooLarge, maxOrderBytes))
		return
	}
	p.orders = append(p.orders, o)
	p.orderBytes += o.size()
	p.resumeOrders()
}

// resumeOrders starts a task for the orders, if one of them can be carried out.
func (p *Part) resumeOrders() {
	if p.obeying {
		return
	}
	next := p.nextOrder()
	if next >= 0 {
		p.obeying = true
		p.start()
	}
}

// nextOrder returns the index of the oldest order that can be carried out, or -1. A request for a report can ask
// for far more than its own size, so it waits until those who get reports have room. An alarm is then set to look again.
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

// Next takes the next order. Once it has returned nil, the next order starts a new task.
func (p *Part) Next() *Order {
	i := p.nextOrder()
	p.obeying = i >= 0
	if i < 0 {
		return nil
	}
	o := p.orders[i]
	p.orderBytes -= o.size()

	// The orders that it has passed move up, so that taking the first one moves nothing.
	copy(p.orders[1:], p.orders[:i])
	p.orders[0] = nil
	p.orders = p.orders[1:]
	return o
}

// Refuse reports that an order was not carried out.
func (p *Part) Refuse(o *Order, cause error) {
	p.report("HLAreportMOMexception", fields{
		"HLAservice":        text(o.Class.FullName),
		"HLAexception":      text(describeError(cause)),
		"HLAparameterError": boolean(o.fault != nil),
	})
}
