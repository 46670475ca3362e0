package peer

import (
	"cmp"
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

func checkTransportation(t Transportation) error {
	if t != Reliable && t != BestEffort {
		return fmt.Errorf("%w: %d", ErrInvalidTransportationType, t)
	}
	return nil
}

// RequestAttributeTransportationTypeChange sets how this federate sends attributes of one object,
// while it owns them. It takes effect with ConfirmAttributeTransportationTypeChange.
func (p *Peer) RequestAttributeTransportationTypeChange(object ObjectInstanceHandle, attributes []AttributeHandle, t Transportation) error {
	return p.core.Do("requestAttributeTransportationTypeChange", func(x *core.Execution) error {
		x.Supply(object, attributes, t)
		o, set, err := x.Objects.KnownAttributes(object, attributes)
		if err != nil {
			return err
		}
		if err := cmp.Or(x.Objects.CheckOwned(o, set...), checkTransportation(t)); err != nil {
			return err
		}
		return x.Advisories.ChangeAttributes(o, set, t)
	})
}

// RequestInteractionTransportationTypeChange sets how this federate sends a class.
// It takes effect with ConfirmInteractionTransportationTypeChange.
func (p *Peer) RequestInteractionTransportationTypeChange(class InteractionClassHandle, t Transportation) error {
	return p.core.Do("requestInteractionTransportationTypeChange", func(x *core.Execution) error {
		x.Supply(class, t)
		c, err := x.FOM.InteractionClass(class)
		err = cmp.Or(err, checkTransportation(t))
		if err != nil {
			return err
		}
		return x.Advisories.ChangeInteraction(c, t)
	})
}

// QueryAttributeTransportationType asks how an attribute's owner sends it. ReportAttributeTransportationType
// answers, with the FOM's type if there is no owner or it leaves first.
func (p *Peer) QueryAttributeTransportationType(object ObjectInstanceHandle, attribute AttributeHandle) error {
	return p.core.Do("queryAttributeTransportationType", func(x *core.Execution) error {
		x.Supply(object, attribute)
		o, _, err := x.Objects.KnownAttributes(object, []AttributeHandle{attribute})
		if err == nil {
			x.Advisories.QueryAttribute(o, attribute)
		}
		return err
	})
}

// QueryInteractionTransportationType asks how a federate sends a class. ReportInteractionTransportationType answers.
func (p *Peer) QueryInteractionTransportationType(federate FederateHandle, class InteractionClassHandle) error {
	return p.core.Do("queryInteractionTransportationType", func(x *core.Execution) error {
		x.Supply(federate, class)
		if _, err := x.FOM.InteractionClass(class); err != nil {
			return err
		}
		f := x.Roster.ByHandle(federate)
		if f == nil {
			return fmt.Errorf("%w: %d", ErrFederateHandleNotKnown, federate)
		}
		x.Advisories.QueryInteraction(f, class)
		return nil
	})
}

// ChangeDefaultAttributeTransportationType sets how this federate sends attributes that it
// registers or acquires from now on, of objects that it knows as class.
func (p *Peer) ChangeDefaultAttributeTransportationType(class ObjectClassHandle, attributes []AttributeHandle, t Transportation) error {
	return p.changeDefault("changeDefaultAttributeTransportationType", class, attributes, advisory.Default{Transportation: t}, checkTransportation(t))
}

// ChangeDefaultAttributeOrderType does the same for their order.
func (p *Peer) ChangeDefaultAttributeOrderType(class ObjectClassHandle, attributes []AttributeHandle, order Order) error {
	return p.changeDefault("changeDefaultAttributeOrderType", class, attributes, advisory.Default{Order: order}, checkOrder(order))
}

func (p *Peer) changeDefault(service string, class ObjectClassHandle, attributes []AttributeHandle, to advisory.Default, invalid error) error {
	return p.core.Do(service, func(x *core.Execution) error {
		x.Supply(class, attributes)
		if to.Order != 0 {
			x.Supply(to.Order)
		} else {
			x.Supply(to.Transportation)
		}
		_, set, err := x.FOM.Attributes(class, attributes)
		err = cmp.Or(err, invalid)
		if err == nil {
			x.Advisories.ChangeDefault(class, set, to)
		}
		return err
	})
}

// named returns the one of two values that has a name.
func named[T fmt.Stringer](name string, first, second T, invalid error) (none T, err error) {
	switch name {
	case first.String():
		return first, nil
	case second.String():
		return second, nil
	}
	return none, fmt.Errorf("%w: %q is neither %v nor %v", invalid, name, first, second)
}

// GetOrderType returns the order called "Receive" or "TimeStamp".
func (p *Peer) GetOrderType(name string) (Order, error) {
	return query(p, "getOrderType", func(x *core.Execution) (Order, error) {
		x.Supply(name)
		return named(name, Receive, TimeStamp, ErrInvalidOrderName)
	})
}

// GetOrderName returns the name of an order.
func (p *Peer) GetOrderName(order Order) (string, error) {
	return p.nameOf("getOrderName", order, checkOrder(order))
}

// GetTransportationTypeHandle returns the transportation called "HLAreliable" or "HLAbestEffort".
func (p *Peer) GetTransportationTypeHandle(name string) (Transportation, error) {
	return query(p, "getTransportationTypeHandle", func(x *core.Execution) (Transportation, error) {
		x.Supply(name)
		return named(name, Reliable, BestEffort, ErrInvalidTransportationName)
	})
}

// GetTransportationTypeName returns the name of a transportation.
func (p *Peer) GetTransportationTypeName(t Transportation) (string, error) {
	return p.nameOf("getTransportationTypeName", t, checkTransportation(t))
}

func (p *Peer) nameOf(service string, v fmt.Stringer, invalid error) (string, error) {
	return query(p, service, func(x *core.Execution) (string, error) {
		x.Supply(v)
		if invalid != nil {
			return "", invalid
		}
		return v.String(), nil
	})
}

// GetUpdateRateValue returns an update rate of the FOM, in hertz. The default rate, no limit, is 0.
func (p *Peer) GetUpdateRateValue(name string) (float64, error) {
	return query(p, "getUpdateRateValue", func(x *core.Execution) (float64, error) {
		x.Supply(name)
		return updateRate(x.FOM.Model(), name)
	})
}

// GetUpdateRateValueForAttribute returns the rate, in hertz, at which this federate subscribes to an attribute, or 0 for no limit.
func (p *Peer) GetUpdateRateValueForAttribute(object ObjectInstanceHandle, attribute AttributeHandle) (float64, error) {
	return query(p, "getUpdateRateValueForAttribute", func(x *core.Execution) (float64, error) {
		x.Supply(object, attribute)
		o, _, err := x.Objects.KnownAttributes(object, []AttributeHandle{attribute})
		if err != nil {
			return 0, err
		}
		if rate := x.Declarations.OwnRate(declaration.AttributeTopic(o.Known, attribute)); rate != declaration.Unlimited {
			return rate, nil
		}
		return 0, nil
	})
}
