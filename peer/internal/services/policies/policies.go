package policies

import (
	"fmt"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Gate is the part that may refuse this federate's services, as during a save.
type Gate interface {
	// Guarding reports whether it may refuse them now.
	Guarding() bool
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Scheduler *bus.Scheduler
	Queue     *delivery.Queue

	Declarations *declaration.Part
	Objects      *objects.Part
	Flow         *flow.Part
}

// Part is the real-time policies of one federate.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	scheduler *bus.Scheduler
	queue     *delivery.Queue

	declarations *declaration.Part
	objects      *objects.Part
	flow         *flow.Part
	gate         Gate

	// shape is room for the union of several regions.
	shape ddm.Region
	state
}

// state is what lasts for one join. Its maps are nil until the federate first sets policies.
type state struct {
	// byTopic has member 0 for a whole class.
	byTopic map[declaration.Topic]*hla.Policy

	sent map[*objects.Object]*sentObject
	// stale is the objects whose last values somebody may lack.
	stale []*objects.Object
	owed  owedValues
	// reported holds, for each attribute, this federate's last report that it dropped a value.
	reported paged.Pairs[hla.ObjectInstanceHandle, omt.AttributeHandle, dropReport]

	// merging holds, for each object, the reflection that was queued last of those which later updates may overwrite.
	merging map[*objects.Object]*mergedReflection
	// deadlines is the running ones in the order in which they first started, and deadlineOf finds them.
	deadlines  []*deadline
	deadlineOf map[objectAttribute]*deadline
}

type attributeValue = hla.Value[omt.AttributeHandle]

// sentObject is what the policies keep of an object that this federate sends messages about.
type sentObject struct {
	// last is its last values, sorted by attribute.
	last []lastValue
	// stale and owed say that it is in the lists of those names.
	stale, owed bool
	urgent      urgentGuard
}

// New adds the part to an execution. Connect must follow.
func New(deps Deps) *Part {
	p := &Part{
		roster:       deps.Roster,
		fom:          deps.FOM,
		outbox:       deps.Outbox,
		scheduler:    deps.Scheduler,
		queue:        deps.Queue,
		declarations: deps.Declarations,
		objects:      deps.Objects,
		flow:         deps.Flow,
	}
	deps.Registry.Add(bus.Hooks{
		Stopped:   func() { p.state = state{} },
		Reconcile: p.sendLastValues,
		Tick:      p.tick,
		Departed:  p.departed,
	})
	deps.Registry.OnRecord(bus.RecordDropped, p.onDropped)
	return p
}

// Connect names the gate, which is made after this part.
func (p *Part) Connect(gate Gate) { p.gate = gate }

// Active reports whether the federate has set any policies since it joined.
func (p *Part) Active() bool { return p.byTopic != nil }

// Set replaces all policies, unless one is invalid.
func (p *Part) Set(list []hla.Policy) error {
	byTopic := map[declaration.Topic]*hla.Policy{}
	for _, policy := range list {
		topic, err := check(p.fom.Model(), &policy)
		if err == nil && byTopic[topic] != nil {
			err = fmt.Errorf("%w: it is given twice", hla.ErrInvalidPolicy)
		}
		if err != nil {
			return fmt.Errorf("the policy for %q %q: %w", policy.Class, policy.Attribute, err)
		}
		byTopic[topic] = &policy
	}

	if !p.Active() {
		p.sent = map[*objects.Object]*sentObject{}
		p.merging = map[*objects.Object]*mergedReflection{}
		p.deadlineOf = map[objectAttribute]*deadline{}
	}
	p.byTopic = byTopic
	for o, sent := range p.sent {
		// An attribute that has priority now may have values on the data lane.
		sent.urgent.aware = members.Set{}
		p.dropUncachedValues(o, sent)
	}
	return nil
}

// noPolicy is the policy of whatever has none.
var noPolicy hla.Policy

// policyFor returns the policy of the nearest class that has one, an attribute's before its class's.
func (p *Part) policyFor(topic declaration.Topic) *hla.Policy {
	for _, t := range p.declarations.Audience(topic).Lineage {
		ofMember := p.byTopic[t]
		if ofMember != nil {
			return ofMember
		}
		ofClass := p.byTopic[declaration.Topic{Kind: t.Kind, Class: t.Class}]
		if ofClass != nil {
			return ofClass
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

// sentObject returns what is kept of an object, which it starts if there is nothing yet.
func (p *Part) sentObject(o *objects.Object) *sentObject {
	sent := p.sent[o]
	if sent == nil {
		sent = &sentObject{}
		p.sent[o] = sent
	}
	return sent
}

// UpdateSent applies the sender's policies to an update that has been written.
func (p *Part) UpdateSent(o *objects.Object, values []attributeValue) {
	for _, v := range values {
		policy := p.attributePolicy(o, v.Handle)
		p.applyBudget(policy.LatencyBudget)

		terms := o.FindTerms(v.Handle)
		changedToTimestamp := terms != nil && terms.Order == omt.TimeStamp
		if changedToTimestamp && policy.Priority {
			p.keepUrgentBehind(o, p.roster.Others())
		}
		switch {
		case !policy.LastValues:
		case changedToTimestamp:
			// The value may be for a time that a newcomer has not reached.
			p.dropLastValue(o, v.Handle)
		default:
			p.cacheLastValue(o, v)
		}
	}
}

// InteractionSent applies the sender's policies to an interaction that has been written.
func (p *Part) InteractionSent(class omt.InteractionClassHandle) {
	p.applyBudget(p.policyFor(declaration.InteractionTopic(class)).LatencyBudget)
}

// ObjectRemoved forgets an object that this federate is done with.
func (p *Part) ObjectRemoved(o *objects.Object) {
	delete(p.sent, o)
	p.reported.DeleteRow(o.Handle)
}

func (p *Part) tick(now time.Duration) {
	p.checkDeadlines(now)
	// Last values are sent only when the parts reconcile, since they must follow the scopes that are sent then.
	if len(p.owed.objects) > 0 {
		p.scheduler.RequestReconcile()
	}
}

// departed forgets what a federate was sent, since another may get its slot.
func (p *Part) departed(d bus.Departure) {
	for _, sent := range p.sent {
		sent.urgent.aware = sent.urgent.aware.Without(d.Slot)
		for i := range sent.last {
			sent.last[i].holders = sent.last[i].holders.Without(d.Slot)
		}
	}
}
