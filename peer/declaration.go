package peer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

// SubscribeOption modifies a subscription.
type SubscribeOption struct {
	passive bool
	rate    string
}

// Passive subscribes without advising any publisher to start.
func Passive() SubscribeOption { return SubscribeOption{passive: true} }

// UpdateRate asks for best-effort updates no faster than the FOM's rate of that name. An interaction class refuses it.
func UpdateRate(name string) SubscribeOption { return SubscribeOption{rate: name} }

func updateRate(m *omt.Model, name string) (float64, error) {
	if i := slices.IndexFunc(m.UpdateRates, func(r omt.UpdateRate) bool { return r.Name == name }); i >= 0 {
		return m.UpdateRates[i].Hertz, nil
	}
	if name == "HLAdefault" || name == "HLAdefaultUpdateRate" {
		return 0, nil
	}
	return 0, fmt.Errorf("%w: %q", ErrInvalidUpdateRateDesignator, name)
}

// subscriptionTerms also gives the options to the service report: whether it is active, and the rate if there is one.
func subscriptionTerms(x *core.Execution, options []SubscribeOption) (terms declaration.Terms, err error) {
	var rate string
	for _, o := range options {
		terms.Passive, rate = terms.Passive || o.passive, cmp.Or(o.rate, rate)
	}
	x.Supply(!terms.Passive)
	if rate != "" {
		x.Supply(rate)
		terms.Rate, err = updateRate(x.FOM.Model(), rate)
	}
	return terms, err
}

func allAttributes(class *omt.ObjectClass) []AttributeHandle {
	all := make([]AttributeHandle, len(class.Attributes))
	for i, a := range class.Attributes {
		all[i] = a.Handle
	}
	return all
}

// PublishObjectClassAttributes adds to the attributes that this federate may own.
func (p *Peer) PublishObjectClassAttributes(class ObjectClassHandle, attributes []AttributeHandle) error {
	return p.core.Do("publishObjectClassAttributes", func(x *core.Execution) error {
		x.Supply(class, attributes)
		_, set, err := x.FOM.Attributes(class, attributes)
		if err == nil {
			x.Ownership.Publish(class, set)
		}
		return err
	})
}

// UnpublishObjectClassAttributes takes attributes away. Those that the federate owns become unowned.
// It fails while the federate is acquiring one of them.
func (p *Peer) UnpublishObjectClassAttributes(class ObjectClassHandle, attributes []AttributeHandle) error {
	return p.core.Do("unpublishObjectClassAttributes", func(x *core.Execution) error {
		x.Supply(class, attributes)
		return unpublish(x, class, attributes)
	})
}

// UnpublishObjectClass unpublishes every attribute of a class.
func (p *Peer) UnpublishObjectClass(class ObjectClassHandle) error {
	return p.core.Do("unpublishObjectClass", func(x *core.Execution) error {
		x.Supply(class)
		c, err := x.FOM.ObjectClass(class)
		if err != nil {
			return err
		}
		return unpublish(x, class, allAttributes(c))
	})
}

func unpublish(x *core.Execution, class ObjectClassHandle, attributes []AttributeHandle) error {
	_, set, err := x.FOM.Attributes(class, attributes)
	if err != nil {
		return err
	}
	return x.Ownership.Unpublish(class, set)
}

// PublishInteractionClass lets this federate send a class.
func (p *Peer) PublishInteractionClass(class InteractionClassHandle) error {
	return p.publishInteraction("publishInteractionClass", class, true)
}

// UnpublishInteractionClass undoes PublishInteractionClass.
func (p *Peer) UnpublishInteractionClass(class InteractionClassHandle) error {
	return p.publishInteraction("unpublishInteractionClass", class, false)
}

func (p *Peer) publishInteraction(service string, class InteractionClassHandle, published bool) error {
	return p.core.Do(service, func(x *core.Execution) error {
		x.Supply(class)
		c, err := x.FOM.InteractionClass(class)
		if err == nil {
			x.Declarations.PublishInteraction(c, published)
		}
		return err
	})
}

// SubscribeObjectClassAttributes adds to the attributes that this federate reflects, of a class and its subclasses.
func (p *Peer) SubscribeObjectClassAttributes(class ObjectClassHandle, attributes []AttributeHandle, options ...SubscribeOption) error {
	return p.core.Do("subscribeObjectClassAttributes", func(x *core.Execution) error {
		x.Supply(class, attributes)
		_, set, err := x.FOM.Attributes(class, attributes)
		if err != nil {
			return err
		}
		terms, err := subscriptionTerms(x, options)
		if err == nil {
			x.Declarations.Subscribe(declaration.Attribute, uint32(class), declaration.Members(set), nil, terms)
		}
		return err
	})
}

// UnsubscribeObjectClassAttributes ends subscriptions that were made without regions.
func (p *Peer) UnsubscribeObjectClassAttributes(class ObjectClassHandle, attributes []AttributeHandle) error {
	return p.core.Do("unsubscribeObjectClassAttributes", func(x *core.Execution) error {
		x.Supply(class, attributes)
		return unsubscribe(x, class, attributes)
	})
}

// UnsubscribeObjectClass is UnsubscribeObjectClassAttributes for every attribute.
func (p *Peer) UnsubscribeObjectClass(class ObjectClassHandle) error {
	return p.core.Do("unsubscribeObjectClass", func(x *core.Execution) error {
		x.Supply(class)
		c, err := x.FOM.ObjectClass(class)
		if err != nil {
			return err
		}
		return unsubscribe(x, class, allAttributes(c))
	})
}

func unsubscribe(x *core.Execution, class ObjectClassHandle, attributes []AttributeHandle) error {
	_, set, err := x.FOM.Attributes(class, attributes)
	if err == nil {
		x.Declarations.Unsubscribe(declaration.Attribute, uint32(class), declaration.Members(set), nil)
	}
	return err
}

// wholeClass is the members of an interaction topic.
var wholeClass = []uint32{0}

// SubscribeInteractionClass has this federate receive a class, and its subclasses as that class.
func (p *Peer) SubscribeInteractionClass(class InteractionClassHandle, options ...SubscribeOption) error {
	return p.core.Do("subscribeInteractionClass", func(x *core.Execution) error {
		x.Supply(class)
		terms, err := interactionTerms(x, class, options)
		if err == nil {
			x.Declarations.Subscribe(declaration.Interaction, uint32(class), wholeClass, nil, terms)
		}
		return err
	})
}

func interactionTerms(x *core.Execution, class InteractionClassHandle, options []SubscribeOption) (declaration.Terms, error) {
	c, err := x.FOM.InteractionClass(class)
	if err != nil {
		return declaration.Terms{}, err
	}
	if x.Switches.ServiceReporting && c.Management && c.Name == "HLAreportServiceInvocation" {
		return declaration.Terms{}, ErrFederateServiceInvocationsAreBeingReportedViaMOM
	}
	terms, err := subscriptionTerms(x, options)
	if terms.Rate > 0 {
		return terms, fmt.Errorf("%w: UpdateRate is for attributes, and %s is an interaction class", ErrInvalidUpdateRateDesignator, c.Name)
	}
	return terms, err
}

// UnsubscribeInteractionClass ends a subscription that was made without regions.
func (p *Peer) UnsubscribeInteractionClass(class InteractionClassHandle) error {
	return p.core.Do("unsubscribeInteractionClass", func(x *core.Execution) error {
		x.Supply(class)
		_, err := x.FOM.InteractionClass(class)
		if err == nil {
			x.Declarations.Unsubscribe(declaration.Interaction, uint32(class), wholeClass, nil)
		}
		return err
	})
}
