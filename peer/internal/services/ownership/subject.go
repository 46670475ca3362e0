package ownership

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// Subject is what a service is called for: a known object, a sorted set of its attributes, and a tag.
type Subject struct {
	object     *objects.Object
	attributes []omt.AttributeHandle
	tag        []byte
}

// Subject checks a service's arguments.
func (p *Part) Subject(object hla.ObjectInstanceHandle, attributes []omt.AttributeHandle, tag []byte) (Subject, error) {
	o, set, err := p.objects.KnownAttributes(object, attributes)
	if err != nil {
		return Subject{}, err
	}
	return Subject{object: o, attributes: set, tag: tag}, bus.CheckTag(tag)
}

// refuseIf returns cause, naming the first attribute that is at fault. It returns nil if none is.
func (p *Part) refuseIf(s Subject, cause error, atFault func(omt.AttributeHandle) bool) error {
	for _, a := range s.attributes {
		if atFault(a) {
			return p.refusal(cause, s.object, a)
		}
	}
	return nil
}

func (p *Part) refusal(cause error, o *objects.Object, a omt.AttributeHandle) error {
	return fmt.Errorf("%w: %s of %q", cause, p.fom.Model().Attributes[a-1].Name, o.Name())
}

// refuseIfIntent is refuseIf for a fault in this federate's intent.
func (p *Part) refuseIfIntent(s Subject, cause error, atFault func(intent) bool) error {
	return p.refuseIf(s, cause, func(a omt.AttributeHandle) bool { return atFault(p.intents.Get(s.object.Handle, a)) })
}

func (p *Part) refuseIfOwned(s Subject, cause error) error {
	return p.refuseIf(s, cause, func(a omt.AttributeHandle) bool { return p.owns(s.object, a) })
}

func (p *Part) checkOwned(s Subject) error { return p.objects.CheckOwned(s.object, s.attributes...) }

// changeIntents replaces the intent for each attribute by what change makes of it.
func (p *Part) changeIntents(s Subject, change func(intent) intent) {
	for _, a := range s.attributes {
		before := p.intents.Get(s.object.Handle, a)
		p.setIntent(s.object.Handle, a, change(before))
	}
}
