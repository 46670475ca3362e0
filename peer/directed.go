package peer

import (
	"context"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/advisory"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// checkDirected checks that the FOM directs each of some interactions at a class.
func checkDirected(x *core.Execution, class ObjectClassHandle, interactions []InteractionClassHandle) error {
	target, err := x.FOM.ObjectClass(class)
	if err != nil {
		return err
	}
	for _, handle := range interactions {
		interaction, err := x.FOM.InteractionClass(handle)
		if err != nil {
			return err
		}
		if !isDirectedAt(interaction, target) {
			return fmt.Errorf("%w: %s is no directed interaction of %s", ErrInteractionClassNotDefined, interaction.Name, target.Name)
		}
	}
	return nil
}

// isDirectedAt reports whether an object class lists an interaction class, or one above it.
func isDirectedAt(interaction *omt.InteractionClass, target *omt.ObjectClass) bool {
	for class := interaction; class != nil; class = class.Parent {
		if slices.Contains(target.DirectedInteractions, class.Handle) {
			return true
		}
	}
	return false
}

func publishObjectClassDirectedInteractions(x *core.Execution, class ObjectClassHandle, interactions []InteractionClassHandle) error {
	err := checkDirected(x, class, interactions)
	if err != nil {
		return err
	}
	x.Declarations.PublishDirected(class, interactions, true)
	return nil
}

func unpublishObjectClassDirectedInteractions(
	x *core.Execution, class ObjectClassHandle, interactions []InteractionClassHandle,
) error {
	err := checkDirected(x, class, interactions)
	if err != nil {
		return err
	}
	if interactions == nil {
		interactions = x.Declarations.Publication(class).Directed
	}
	x.Declarations.PublishDirected(class, interactions, false)
	return nil
}

func subscribeObjectClassDirectedInteractions(
	x *core.Execution, class ObjectClassHandle, interactions []InteractionClassHandle, universally bool,
) error {
	err := checkDirected(x, class, interactions)
	if err != nil {
		return err
	}
	terms := declaration.Terms{Universal: universally}
	x.Declarations.Subscribe(declaration.Directed, uint32(class), declaration.Members(interactions), nil, terms)
	return nil
}

func unsubscribeObjectClassDirectedInteractions(
	x *core.Execution, class ObjectClassHandle, interactions []InteractionClassHandle,
) error {
	err := checkDirected(x, class, interactions)
	if err != nil {
		return err
	}

	ended := declaration.Members(interactions)
	if interactions == nil {
		x.Declarations.EachSubscription(func(topic declaration.Topic, _ *declaration.Area, _ declaration.Terms) {
			if topic.Kind == declaration.Directed && topic.Class == uint32(class) {
				ended = append(ended, topic.Member)
			}
		})
	}
	x.Declarations.Unsubscribe(declaration.Directed, uint32(class), ended, nil)
	return nil
}

// sendDirectedInteraction runs its own send, because its inquiry must last from one attempt to the next.
func (p *Peer) sendDirectedInteraction(
	ctx context.Context, report mom.Report,
	class InteractionClassHandle, object ObjectInstanceHandle, values []ParameterValue, options []SendOption,
) (retraction RetractionHandle, err error) {
	reportWithResult := func() mom.Call {
		call := report()
		call.Result = retraction
		return call
	}

	merged := mergeSendOptions(options)
	var inquiry advisory.Inquiry
	err = p.core.Send(ctx, reportWithResult, func(x *core.Execution) (err error) {
		inquire := func(target *objects.Object, to members.Set) members.Set {
			return x.Advisories.Inquire(&inquiry, target, to)
		}
		retraction, err = x.Messages.Direct(class, object, values, &merged, inquire)
		return err
	})
	return retraction, err
}
