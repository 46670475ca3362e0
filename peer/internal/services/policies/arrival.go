package policies

import (
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// Verdict says what is to be done with an update that has arrived.
type Verdict uint8

// The verdicts.
const (
	// Plain means that it is to be queued as usual.
	Plain Verdict = iota
	// Perishable means that it is to be queued, and that in its turn each value must be checked with Expired.
	Perishable
	// Merged means that its values are in the queue already, so it must not be queued itself.
	Merged
)

// UpdateArrived applies the receiver's policies to the values of an update that the federate wants.
// If it queues a reflection of its own for them, that is passed to the receiver in its turn.
func (p *Part) UpdateArrived(
	from hla.FederateHandle, o *objects.Object, m *record.Message, now time.Duration, receiver delivery.Handler,
) Verdict {
	anyPerishes := false
	allKeepLatest := true
	for _, v := range m.Attributes {
		policy := p.attributePolicy(o, v.Handle)
		anyPerishes = anyPerishes || policy.Lifespan > 0
		allKeepLatest = allKeepLatest && policy.KeepLatest
		if policy.Deadline > 0 {
			p.restartDeadline(objectAttribute{object: o, attribute: v.Handle}, now+policy.Deadline)
		}
	}

	inOrder := m.Flags.Has(record.InOrder)
	if allKeepLatest && !inOrder {
		p.merge(from, o, m, now, receiver)
		return Merged
	}
	p.StopMerging(o)
	if anyPerishes && !inOrder {
		return Perishable
	}
	return Plain
}

// InteractionLifespan returns how long an interaction may wait in the queue, or 0 if there is no limit.
func (p *Part) InteractionLifespan(class omt.InteractionClassHandle) time.Duration {
	return p.policyFor(declaration.InteractionTopic(class)).Lifespan
}

// Expired reports whether a value that has waited for so long is past its lifespan.
func (p *Part) Expired(o *objects.Object, a omt.AttributeHandle, age time.Duration) bool {
	lifespan := p.attributePolicy(o, a).Lifespan
	return lifespan > 0 && age > lifespan
}
