package exchange

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// policies is one federate's real-time policies and what they keep. It is nil while there are none.
type policies struct {
	// byTopic has member 0 for a whole class.
	byTopic map[declaration.Topic]*hla.Policy
	owned   map[*objects.Object]*ownedState
	stale   []*objects.Object // whose last values somebody may lack
	owed    owedValues
	newest  map[*objects.Object]*newestValues
	watches map[watchKey]*watch
	watched []*watch
}

var noPolicy hla.Policy

// EnablePolicies adds the hooks that policies need.
func (p *Part) EnablePolicies() {
	p.registry.Add(bus.Hooks{
		Stopped: func() { p.policies = nil }, Reconcile: p.sendLastValues, Tick: p.tick, Departed: p.forgetReceiver,
	})
}

// InterestChanged implements declaration.InterestListener.
func (p *Part) InterestChanged(_ *bus.Federate, kind declaration.Kind, class uint32, _ []uint32) {
	if p.policies != nil && len(p.policies.owned) > 0 && kind == declaration.Attribute {
		p.objects.Revisit(omt.ObjectClassHandle(class), p.audienceChanged)
	}
}

// OwnerChanged implements objects.OwnerListener.
func (p *Part) OwnerChanged(o *objects.Object, a omt.AttributeHandle, _ hla.FederateHandle) {
	p.dropLastValue(o, a)
}

// OverlapsChanged implements objects.OverlapListener.
func (p *Part) OverlapsChanged(o *objects.Object) { p.audienceChanged(o) }

// ScopesSent implements objects.ScopeListener.
func (p *Part) ScopesSent(o *objects.Object, to members.Set) { p.keepUrgentBehind(o, to) }

// ObjectDiscovered implements objects.DiscoveryListener.
func (p *Part) ObjectDiscovered(o *objects.Object) { p.stopMerging(o) }

// ObjectRemoved implements objects.RemovalListener.
func (p *Part) ObjectRemoved(o *objects.Object) {
	delete(p.pacing.due, o.Handle)
	if p.policies != nil {
		delete(p.policies.owned, o)
	}
}

func (p *Part) tick(now time.Duration) {
	p.checkDeadlines(now)
	// Last values are sent only when the parts settle, since they must follow the scopes that are sent then.
	if p.policies != nil && len(p.policies.owed.objects) > 0 {
		p.scheduler.RequestReconcile()
	}
}

// SetPolicies replaces all policies, unless one is invalid.
func (p *Part) SetPolicies(list []hla.Policy) error {
	byTopic := map[declaration.Topic]*hla.Policy{}
	for _, policy := range list {
		topic, err := p.checkPolicy(&policy)
		if err == nil && byTopic[topic] != nil {
			err = fmt.Errorf("%w: it is given twice", hla.ErrInvalidPolicy)
		}
		if err != nil {
			return fmt.Errorf("the policy for %q %q: %w", policy.Class, policy.Attribute, err)
		}
		byTopic[topic] = &policy
	}
	if p.policies == nil {
		p.policies = &policies{owned: map[*objects.Object]*ownedState{}, newest: map[*objects.Object]*newestValues{}, watches: map[watchKey]*watch{}}
	}
	p.policies.byTopic = byTopic
	p.applyNewPolicies()
	return nil
}

func (p *Part) checkPolicy(policy *hla.Policy) (topic declaration.Topic, err error) {
	refuse := func(format string, name string) (declaration.Topic, error) {
		return topic, fmt.Errorf("%w: "+format, hla.ErrInvalidPolicy, name)
	}
	const breaksOrder = "%s is in timestamp order, which lifespan, keep latest, last values and priority would break"
	reorders := policy.Lifespan > 0 || policy.KeepLatest || policy.LastValues || policy.Priority
	if min(policy.Deadline, policy.Lifespan, policy.LatencyBudget) < 0 {
		return refuse("a duration for %s is negative", policy.Class)
	}
	class, err := p.fom.Model().ObjectClass(policy.Class)
	if interaction, notOne := p.fom.Model().InteractionClass(policy.Class); notOne == nil {
		switch {
		case err == nil:
			return refuse("%s names an object class and an interaction class; give the full name", policy.Class)
		case policy.Attribute != "" || policy.Deadline > 0 || policy.KeepLatest || policy.LastValues:
			return refuse("%s is an interaction class, which takes only lifespan, latency budget and priority", interaction.Name)
		case reorders && interaction.Order == omt.TimeStamp:
			return refuse(breaksOrder, interaction.Name)
		}
		return declaration.InteractionTopic(interaction.Handle), nil
	}
	if err != nil {
		return topic, fmt.Errorf("%w: %w", hla.ErrNameNotFound, err)
	}
	topic = declaration.AttributeTopic(class.Handle, 0)
	attributes := class.Attributes[1:]
	if policy.Attribute != "" {
		a, err := class.Attribute(policy.Attribute)
		if err != nil {
			return topic, fmt.Errorf("%w: %w", hla.ErrNameNotFound, err)
		}
		topic.Member, attributes = uint32(a.Handle), []*omt.Attribute{a}
	}
	for _, a := range attributes {
		if reorders && a.Order == omt.TimeStamp {
			return refuse(breaksOrder, a.Name)
		}
	}
	return topic, nil
}

// policyFor returns the policy of the nearest class that has one, an attribute's before its class's.
func (p *Part) policyFor(topic declaration.Topic) *hla.Policy {
	for _, t := range p.declarations.Audience(topic).Lineage {
		if policy := p.policies.byTopic[t]; policy != nil {
			return policy
		}
		if policy := p.policies.byTopic[declaration.Topic{Kind: t.Kind, Class: t.Class}]; policy != nil {
			return policy
		}
	}
	return &noPolicy
}

func (p *Part) attributePolicy(o *objects.Object, a omt.AttributeHandle) *hla.Policy {
	if a == 0 || int(a) > len(p.fom.Model().Attributes) {
		return &noPolicy
	}
	return p.policyFor(declaration.AttributeTopic(o.Class, a))
}

// The latency budgets below which a message leaves at once, and from which it always gathers.
const (
	hastyBudget   = time.Millisecond
	relaxedBudget = 16 * time.Millisecond
)

func (p *Part) spend(budget time.Duration) {
	if budget >= relaxedBudget {
		p.outbox.DelayFlush(true)
	} else if budget > 0 && budget < hastyBudget {
		p.outbox.RequestFlush()
	}
}
