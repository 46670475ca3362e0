package peer

import (
	"context"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/messages"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// SendOption adds to an update, an interaction or a deletion.
type SendOption struct{ options messages.Options }

// At gives a timestamp. The message goes in timestamp order if the FOM says so and the federate regulates.
func At(t Time) SendOption { return SendOption{messages.Options{Time: t}} }

// Tag gives the standard's user-supplied tag.
func Tag(tag []byte) SendOption { return SendOption{messages.Options{Tag: tag}} }

// InRegions sends an interaction only to those whose subscriptions overlap one of the regions.
// Given several times, it adds up. Any other send refuses it with ErrInvalidRegionContext:
// updates go in the regions that are associated with their attributes.
func InRegions(regions ...RegionHandle) SendOption {
	return SendOption{messages.Options{Regions: regions}}
}

// sendOptions is small enough to be inlined, which spares a send the copying of its result. Of several InRegions it keeps the last.
func sendOptions(list []SendOption) (all messages.Options) {
	for i := range list {
		switch o := &list[i].options; {
		case o.Time.IsSet():
			all.Time = o.Time
		case o.Tag != nil:
			all.Tag = o.Tag
		case o.Regions != nil:
			all.Regions = o.Regions
		}
	}
	return all
}

// regionsOf adds up the regions of every InRegions.
func regionsOf(list []SendOption) (regions []RegionHandle) {
	for i := range list {
		more := list[i].options.Regions
		if regions == nil {
			regions = more
		} else if more != nil {
			regions = slices.Concat(regions, more)
		}
	}
	return regions
}

func (p *Peer) reserve(service string, names []string, reply objects.Reply) error {
	return p.core.Do(service, func(x *core.Execution) error {
		if reply == objects.SingleCallback {
			x.Supply(names[0])
		} else {
			x.Supply(names)
		}
		_, err := x.Objects.Reserve(names, reply)
		return err
	})
}

// ReserveObjectInstanceName asks for a name. A callback says whether it was free.
func (p *Peer) ReserveObjectInstanceName(name string) error {
	return p.reserve("reserveObjectInstanceName", []string{name}, objects.SingleCallback)
}

// ReserveMultipleObjectInstanceNames asks for several names. Callbacks say which were free and which were not.
func (p *Peer) ReserveMultipleObjectInstanceNames(names []string) error {
	return p.reserve("reserveMultipleObjectInstanceNames", names, objects.MultipleCallback)
}

// ReserveNames reserves names and waits, with no callback. If any is taken, the error
// is ErrObjectInstanceNameInUse, and the others are reserved.
func (p *Peer) ReserveNames(ctx context.Context, names ...string) error {
	var request *ledger.Request
	err := p.core.Await(ctx, "reserveMultipleObjectInstanceNames", func(x *core.Execution) (_ func() bool, err error) {
		x.Supply(names)
		request, err = x.Objects.Reserve(names, objects.ByRequest)
		return func() bool { return request.Done }, err
	})
	if err != nil {
		return err
	}
	return request.Err
}

// ReleaseObjectInstanceName gives up a reserved name that no object has.
func (p *Peer) ReleaseObjectInstanceName(name string) error {
	return p.core.Do("releaseObjectInstanceName", func(x *core.Execution) error {
		x.Supply(name)
		return x.Objects.Release([]string{name})
	})
}

// ReleaseMultipleObjectInstanceNames gives up several.
func (p *Peer) ReleaseMultipleObjectInstanceNames(names []string) error {
	return p.core.Do("releaseMultipleObjectInstanceNames", func(x *core.Execution) error {
		x.Supply(names)
		return x.Objects.Release(names)
	})
}

// RegisterObjectInstance makes an object whose published attributes this federate owns. The name
// must be reserved, or empty for one made up by the RTI. It waits while the others have no room.
func (p *Peer) RegisterObjectInstance(ctx context.Context, class ObjectClassHandle, name string) (ObjectInstanceHandle, error) {
	return p.register(ctx, "registerObjectInstance", class, name, nil)
}

func (p *Peer) register(ctx context.Context, service string, class ObjectClassHandle, name string, pairs []AttributeRegions) (h ObjectInstanceHandle, err error) {
	err = p.core.Send(ctx, service, func(x *core.Execution) error {
		c, associations, err := associationsOf(x, class, pairs)
		if err == nil {
			if err := x.Flow.AdmitRegistration(name); err != nil {
				return err
			}
		}
		x.Supply(class, name)
		if pairs != nil {
			x.Supply(pairs)
		}
		if err != nil {
			return err
		}
		o, err := x.Objects.Register(c, name, associations)
		if err == nil {
			h = o.Handle
		}
		returned(x, h, err)
		return err
	})
	return h, err
}

// UpdateAttributeValues sends values of attributes that this federate owns. It waits while a
// receiver has no room. The handle is valid if the update went in timestamp order.
// The inputs of a microservice object go to its service instead; see docs/microservices.md.
func (p *Peer) UpdateAttributeValues(ctx context.Context, object ObjectInstanceHandle, values []AttributeValue, options ...SendOption) (h RetractionHandle, err error) {
	all := sendOptions(options)
	err = p.core.Send(ctx, "updateAttributeValues", func(x *core.Execution) (err error) {
		switch {
		case len(all.Regions) > 0:
			err = fmt.Errorf("%w: InRegions is for interactions; give an update its regions with AssociateRegionsForUpdates", ErrInvalidRegionContext)
		case x.Calls.Concerns(object):
			h, err = x.Calls.Update(object, values, &all)
		default:
			h, err = x.Messages.Update(object, values, &all)
		}
		sent(x, h, err, values, &all, uint64(object))
		return err
	})
	return h, err
}

// SendInteraction sends an interaction, as UpdateAttributeValues does an update.
func (p *Peer) SendInteraction(ctx context.Context, class InteractionClassHandle, values []ParameterValue, options ...SendOption) (h RetractionHandle, err error) {
	all := sendOptions(options)
	service := "sendInteraction"
	all.Regions = regionsOf(options)
	if len(all.Regions) > 0 {
		service = "sendInteractionWithRegions"
	}
	err = p.core.Send(ctx, service, func(x *core.Execution) (err error) {
		h, err = x.Messages.Interact(class, values, &all)
		sent(x, h, err, values, &all, uint64(class))
		return err
	})
	return h, err
}

// DeleteObjectInstance deletes an object for which this federate holds the privilege to delete.
// It first waits for the object's open microservice calls.
func (p *Peer) DeleteObjectInstance(ctx context.Context, object ObjectInstanceHandle, options ...SendOption) (h RetractionHandle, err error) {
	all := sendOptions(options)
	err = p.core.Send(ctx, "deleteObjectInstance", func(x *core.Execution) (err error) {
		err = x.Calls.CheckIdle(object)
		if err == nil {
			h, err = x.Messages.Delete(object, &all)
		}
		if flow.AsWait(err) == nil {
			x.Supply(object)
			supplyOptions(x, h, &all)
		}
		return err
	})
	return h, err
}

// LocalDeleteObjectInstance makes an object unknown to this federate alone.
// It is discovered afresh, at once if the federate still subscribes to it.
func (p *Peer) LocalDeleteObjectInstance(object ObjectInstanceHandle) error {
	return p.core.Do("localDeleteObjectInstance", func(x *core.Execution) error {
		x.Supply(object)
		o, err := x.Objects.Known(object)
		if err == nil {
			err = x.Ownership.CheckNotAcquiring(o)
		}
		switch {
		case err != nil:
			return err
		case o.Holdings.Includes(x.Roster.Self().Handle):
			return fmt.Errorf("%w: those of %q", ErrFederateOwnsAttributes, o.Name())
		case o.Deleted:
			x.Objects.Drop(o)
		default:
			x.Objects.Forget(o)
		}
		return nil
	})
}

// RequestAttributeValueUpdate asks the owners of an object's attributes to update them.
func (p *Peer) RequestAttributeValueUpdate(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	return p.core.Request("requestAttributeValueUpdate", len(attributes)+len(tag), func(x *core.Execution) error {
		x.Supply(object, attributes, tag)
		o, set, err := x.Objects.KnownAttributes(object, attributes)
		if err != nil {
			return err
		}
		return x.Messages.RequestObject(o, set, tag)
	})
}

// RequestClassAttributeValueUpdate asks that of every object of a class and its subclasses.
func (p *Peer) RequestClassAttributeValueUpdate(class ObjectClassHandle, attributes []AttributeHandle, tag []byte) error {
	return p.core.Request("requestAttributeValueUpdate", len(attributes)+len(tag), func(x *core.Execution) error {
		x.Supply(class, attributes, tag)
		_, set, err := x.FOM.Attributes(class, attributes)
		if err != nil {
			return err
		}
		return x.Messages.RequestClass(class, []objects.Association{{Attributes: set}}, tag)
	})
}
