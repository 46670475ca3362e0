package policies

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

// check returns the topic of a policy, or says why the policy is invalid.
func check(model *omt.Model, policy *hla.Policy) (none declaration.Topic, err error) {
	if min(policy.Deadline, policy.Lifespan, policy.LatencyBudget) < 0 {
		return none, fmt.Errorf("%w: a duration for %s is negative", hla.ErrInvalidPolicy, policy.Class)
	}

	object, objectErr := model.ObjectClass(policy.Class)
	interaction, interactionErr := model.InteractionClass(policy.Class)
	switch {
	case objectErr == nil && interactionErr == nil:
		return none, fmt.Errorf("%w: %s names an object class and an interaction class; give the full name", hla.ErrInvalidPolicy, policy.Class)
	case objectErr == nil:
		return checkForObjects(object, policy)
	case interactionErr == nil:
		return declaration.InteractionTopic(interaction.Handle), checkForInteractions(interaction, policy)
	}
	return none, fmt.Errorf("%w: %w", hla.ErrNameNotFound, objectErr)
}

func checkForInteractions(class *omt.InteractionClass, policy *hla.Policy) error {
	onlyForObjects := policy.Attribute != "" || policy.Deadline > 0 || policy.KeepLatest || policy.LastValues
	if onlyForObjects {
		return fmt.Errorf("%w: %s is an interaction class, which takes only lifespan, latency budget and priority",
			hla.ErrInvalidPolicy, class.Name)
	}
	return checkOrder(class.Name, class.Order, policy)
}

func checkForObjects(class *omt.ObjectClass, policy *hla.Policy) (declaration.Topic, error) {
	topic := declaration.AttributeTopic(class.Handle, 0)
	attributes := class.Attributes[1:] // all but the privilege to delete
	if policy.Attribute != "" {
		a, err := class.Attribute(policy.Attribute)
		if err != nil {
			return topic, fmt.Errorf("%w: %w", hla.ErrNameNotFound, err)
		}
		topic = declaration.AttributeTopic(class.Handle, a.Handle)
		attributes = []*omt.Attribute{a}
	}

	for _, a := range attributes {
		if err := checkOrder(a.Name, a.Order, policy); err != nil {
			return topic, err
		}
	}
	return topic, nil
}

// checkOrder refuses a policy that would drop or reorder the messages of something in timestamp order.
func checkOrder(name string, order omt.Order, policy *hla.Policy) error {
	reorders := policy.Lifespan > 0 || policy.KeepLatest || policy.LastValues || policy.Priority
	if reorders && order == omt.TimeStamp {
		return fmt.Errorf("%w: %s is in timestamp order, which lifespan, keep latest, last values and priority would break",
			hla.ErrInvalidPolicy, name)
	}
	return nil
}
