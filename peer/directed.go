package peer

import (
	"context"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// directed runs a declaration of interactions that the FOM directs at a class.
func (p *Peer) directed(service string, class ObjectClassHandle, interactions []InteractionClassHandle, declare func(*core.Execution), more ...any) error {
	return p.core.Do(service, func(x *core.Execution) error {
		x.Supply(class, interactions)
		x.Supply(more...)
		c, err := x.FOM.ObjectClass(class)
		if err != nil {
			return err
		}
		for _, h := range interactions {
			interaction, err := x.FOM.InteractionClass(h)
			if err != nil {
				return err
			}
			listed := interaction
			for listed != nil && !slices.Contains(c.DirectedInteractions, listed.Handle) {
				listed = listed.Parent
			}
			if listed == nil {
				return fmt.Errorf("%w: %s is no directed interaction of %s", ErrInteractionClassNotDefined, interaction.Name, c.Name)
			}
		}
		declare(x)
		return nil
	})
}

// PublishObjectClassDirectedInteractions lets this federate direct interactions at objects of a class and its subclasses.
func (p *Peer) PublishObjectClassDirectedInteractions(class ObjectClassHandle, interactions []InteractionClassHandle) error {
	return p.directed("publishObjectClassDirectedInteractions", class, interactions, func(x *core.Execution) {
		x.Declarations.PublishDirected(class, interactions, true)
	})
}

// UnpublishObjectClassDirectedInteractions undoes that for some interactions or, given nil, for all.
func (p *Peer) UnpublishObjectClassDirectedInteractions(class ObjectClassHandle, interactions []InteractionClassHandle) error {
	return p.directed("unpublishObjectClassDirectedInteractions", class, interactions, func(x *core.Execution) {
		if interactions == nil {
			interactions = x.Declarations.Publication(class).Directed
		}
		x.Declarations.PublishDirected(class, interactions, false)
	})
}

// SubscribeObjectClassDirectedInteractions has this federate receive interactions that are directed at objects
// of a class and its subclasses: at those of which it owns an attribute or, universally, at all that it knows.
func (p *Peer) SubscribeObjectClassDirectedInteractions(class ObjectClassHandle, interactions []InteractionClassHandle, universally bool) error {
	return p.directed("subscribeObjectClassDirectedInteractions", class, interactions, func(x *core.Execution) {
		x.Declarations.Subscribe(declaration.Directed, uint32(class), declaration.Members(interactions), nil, declaration.Terms{Universal: universally})
	}, universally)
}

// UnsubscribeObjectClassDirectedInteractions undoes that for some interactions or, given nil, for all.
func (p *Peer) UnsubscribeObjectClassDirectedInteractions(class ObjectClassHandle, interactions []InteractionClassHandle) error {
	return p.directed("unsubscribeObjectClassDirectedInteractions", class, interactions, func(x *core.Execution) {
		ended := declaration.Members(interactions)
		if interactions == nil {
			x.Declarations.EachSubscription(func(t declaration.Topic, _ *declaration.Area, _ declaration.Terms) {
				if t.Kind == declaration.Directed && t.Class == uint32(class) {
					ended = append(ended, t.Member)
				}
			})
		}
		x.Declarations.Unsubscribe(declaration.Directed, uint32(class), ended, nil)
	})
}

// SendDirectedInteraction is SendInteraction at a known object. It arrives as ReceiveDirectedInteraction
// at the subscribers that know the object, or discover it first. If one of them subscribes to its attributes
// only in regions, a reliable send waits a round trip to their owners, to learn whether those overlap.
func (p *Peer) SendDirectedInteraction(ctx context.Context, class InteractionClassHandle, object ObjectInstanceHandle, values []ParameterValue, options ...SendOption) (h RetractionHandle, err error) {
	all := sendOptions(options)
	var inquiry advisory.Inquiry
	err = p.core.Send(ctx, "sendDirectedInteraction", func(x *core.Execution) (err error) {
		h, err = x.Messages.Direct(class, object, values, &all, func(o *objects.Object, to members.Set) members.Set {
			return x.Advisories.Inquire(&inquiry, o, to)
		})
		sent(x, h, err, values, &all, uint64(class), uint64(object))
		return err
	})
	return h, err
}
