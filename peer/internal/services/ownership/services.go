package ownership

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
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
	return Subject{o, set, tag}, cmp.Or(err, bus.CheckTag(tag))
}

// refuse returns cause, naming the first attribute that is at fault, or nil.
func (p *Part) refuse(s Subject, cause error, atFault func(omt.AttributeHandle) bool) error {
	if i := slices.IndexFunc(s.attributes, atFault); i >= 0 {
		return fmt.Errorf("%w: %s of %q", cause, p.fom.Model().Attributes[s.attributes[i]-1].Name, s.object.Name())
	}
	return nil
}

func (p *Part) refuseStance(s Subject, cause error, atFault func(stance) bool) error {
	return p.refuse(s, cause, func(a omt.AttributeHandle) bool { return atFault(p.stances[key{s.object.Handle, a}]) })
}

func (p *Part) refuseOwned(s Subject, cause error) error {
	return p.refuse(s, cause, func(a omt.AttributeHandle) bool { return p.isSelf(s.object.Holdings.Owner(a)) })
}

func (p *Part) checkOwned(s Subject) error { return p.objects.CheckOwned(s.object, s.attributes...) }

func (p *Part) checkDivesting(s Subject) error {
	return cmp.Or(p.checkOwned(s), p.refuseStance(s, hla.ErrAttributeDivestitureWasNotRequested, func(s stance) bool { return !s.divesting }))
}

func (p *Part) changeStances(s Subject, change func(*stance)) {
	for _, a := range s.attributes {
		p.changeStance(key{s.object.Handle, a}, change)
	}
}

// ask notes a request in this federate's stances, and proposes it.
func (p *Part) ask(kind bus.Entry, s Subject, change func(*stance)) *ledger.Request {
	p.changeStances(s, change)
	return p.propose(kind, s.object, s.attributes, s.tag)
}

func (p *Part) giveUp(kind bus.Entry, s Subject) *ledger.Request {
	for _, a := range s.attributes {
		p.objects.Withhold(s.object, a)
	}
	return p.ask(kind, s, func(s *stance) {
		s.divesting = false
		s.prompted = false
	})
}

// Divest gives attributes up, whether or not they are wanted.
func (p *Part) Divest(s Subject) (*ledger.Request, error) {
	if err := p.checkOwned(s); err != nil {
		return nil, err
	}
	return p.giveUp(entryDivest, s), nil
}

// DivestIfWanted gives up, and returns, those of the attributes that another federate is acquiring.
func (p *Part) DivestIfWanted(s Subject) ([]omt.AttributeHandle, error) {
	if err := p.checkOwned(s); err != nil {
		return nil, err
	}
	s.attributes = slices.DeleteFunc(s.attributes, func(a omt.AttributeHandle) bool { return !p.isWanted(s.object, a) })
	p.giveUp(entryHandOver, s)
	return s.attributes, nil
}

// Negotiate offers attributes, which stay this federate's until it confirms.
func (p *Part) Negotiate(s Subject) (*ledger.Request, error) {
	if err := cmp.Or(p.checkOwned(s), p.refuseStance(s, hla.ErrAttributeAlreadyBeingDivested, func(s stance) bool { return s.divesting })); err != nil {
		return nil, err
	}
	return p.ask(entryNegotiate, s, func(s *stance) { s.divesting = true }), nil
}

// Confirm completes a negotiated divestiture.
func (p *Part) Confirm(s Subject) error {
	if err := p.checkDivesting(s); err != nil {
		return err
	}
	unwanted := func(a omt.AttributeHandle) bool { return !p.isWanted(s.object, a) }
	err := p.refuse(s, hla.ErrNoAcquisitionPending, unwanted)
	if err == nil {
		p.giveUp(entryHandOver, s)
		return nil
	}
	// The next bid prompts the federate again.
	p.changeStances(s, func(s *stance) { s.prompted = false })
	return err
}

// Retract ends a negotiated divestiture.
func (p *Part) Retract(s Subject) error {
	err := p.checkDivesting(s)
	if err == nil {
		p.ask(entryRetract, s, func(s *stance) {
			s.divesting = false
			s.prompted = false
			s.retractions++
		})
	}
	return err
}

// Deny ends the others' acquisitions of attributes.
func (p *Part) Deny(s Subject) error {
	err := p.checkOwned(s)
	if err == nil {
		p.ask(entryDeny, s, func(s *stance) {
			s.prompted = false
			s.denials++
		})
	}
	return err
}

func (p *Part) checkAcquirable(s Subject) error {
	class := s.object.Known
	if len(p.declarations.Publication(class).Attributes) == 0 {
		return fmt.Errorf("%w: %s", hla.ErrObjectClassNotPublished, p.fom.Model().ObjectClasses[class-1].Name)
	}
	return cmp.Or(
		p.refuse(s, hla.ErrAttributeNotPublished, func(a omt.AttributeHandle) bool { return !p.declarations.Publishes(class, a) }),
		p.refuseOwned(s, hla.ErrFederateOwnsAttributes))
}

// Acquire asks for attributes, and their owners to release them.
func (p *Part) Acquire(s Subject) error {
	err := p.checkAcquirable(s)
	if err == nil {
		p.bid(entryAcquire, acquiring, s)
	}
	return err
}

// AcquireIfAvailable asks for attributes that are unowned or being divested.
func (p *Part) AcquireIfAvailable(s Subject) error {
	err := cmp.Or(p.checkAcquirable(s), p.refuseStance(s, hla.ErrAttributeAlreadyBeingAcquired, func(s stance) bool { return s.wish > ifAvailable }))
	if err == nil {
		// The request that is under way answers for this one too.
		s.attributes = slices.DeleteFunc(s.attributes, func(a omt.AttributeHandle) bool { return p.stances[key{s.object.Handle, a}].wish != 0 })
		p.bid(entryAcquireIfAvailable, ifAvailable, s)
	}
	return err
}

func (p *Part) bid(kind bus.Entry, w wish, s Subject) {
	p.lastTicket++
	p.changeStances(s, func(s *stance) {
		s.wish = w
		s.ticket = p.lastTicket
	})
	if !belongsToRTI(s.object) {
		p.propose(kind, s.object, s.attributes, s.tag)
		return
	}
	for _, a := range s.attributes {
		p.write(unavailable, a, p.lastTicket, s.tag)
	}
	p.post(s.object)
}

// Cancel withdraws an acquisition, unless it has succeeded by then.
func (p *Part) Cancel(s Subject) error {
	err := cmp.Or(p.refuseOwned(s, hla.ErrAttributeAlreadyOwned),
		p.refuseStance(s, hla.ErrAttributeAcquisitionWasNotRequested, func(s stance) bool { return s.wish < acquiring }))
	if err == nil && !belongsToRTI(s.object) {
		p.ask(entryCancel, s, func(s *stance) { s.wish = cancelling })
	}
	return err
}

// Publish publishes attributes, and makes the standing offers of them.
func (p *Part) Publish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	added := p.declarations.Publish(class, attributes)
	if len(p.claims) > 0 && len(added) > 0 {
		p.eachKnownAs(class, func(o *objects.Object) { p.offerAgain(o, added) })
	}
}

func (p *Part) eachKnownAs(class omt.ObjectClassHandle, visit func(*objects.Object)) {
	p.objects.Each(class, func(o *objects.Object) {
		if o.Known == class {
			visit(o)
		}
	})
}

// Unpublish unpublishes attributes, and divests them of every object that is known as the class.
func (p *Part) Unpublish(class omt.ObjectClassHandle, attributes []omt.AttributeHandle) error {
	var err error
	p.eachKnownAs(class, func(o *objects.Object) {
		if err == nil && o.Told {
			err = p.checkIdle(o, attributes...)
		}
	})
	if err != nil {
		return err
	}
	p.declarations.Unpublish(class, attributes)
	p.eachKnownAs(class, func(o *objects.Object) {
		owned := slices.DeleteFunc(slices.Clone(attributes), func(a omt.AttributeHandle) bool { return !p.isSelf(o.Holdings.Owner(a)) })
		p.giveUp(entryDivest, Subject{object: o, attributes: owned})
	})
	return nil
}

func (p *Part) checkIdle(o *objects.Object, attributes ...omt.AttributeHandle) error {
	s := Subject{object: o, attributes: attributes}
	return p.refuseStance(s, hla.ErrOwnershipAcquisitionPending, func(s stance) bool { return s.wish != 0 })
}

// CheckNotAcquiring returns OwnershipAcquisitionPending if this federate is acquiring an attribute of an object.
func (p *Part) CheckNotAcquiring(o *objects.Object) error {
	for _, a := range p.attributesOf(o) {
		if err := p.checkIdle(o, a.Handle); err != nil {
			return err
		}
	}
	return nil
}

// CheckResign refuses an action that would leave an acquisition pending.
func (p *Part) CheckResign(action hla.ResignAction) error {
	if action.Cancels() {
		return nil
	}
	for _, k := range sortedKeys(p.stances) {
		o := p.objects.Find(k.object)
		if o == nil || !o.Told {
			continue
		}
		err := p.checkIdle(o, k.attribute)
		if err != nil {
			return err
		}
	}
	return nil
}

// AwaitedPrivileges implements objects.Acquirer.
func (p *Part) AwaitedPrivileges() (list []hla.ObjectInstanceHandle) {
	for _, k := range sortedKeys(p.stances) {
		if k.attribute == omt.PrivilegeToDelete && p.stances[k].wish != 0 {
			list = append(list, k.object)
		}
	}
	return list
}
