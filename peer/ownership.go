package peer

import (
	"context"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/ownership"
)

// subject checks the arguments of an ownership service, and gives them to its report.
func subject(x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) (ownership.Subject, error) {
	x.Supply(object, attributes, tag)
	return x.Ownership.Subject(object, attributes, tag)
}

func (p *Peer) transfer(service string, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte, act func(*ownership.Part, ownership.Subject) error) error {
	return p.core.Do(service, onSubject(object, attributes, tag, act))
}

// bid is transfer for a service that can be called again and again, and so waits for room.
// Any other only ends or answers what one of these, or a negotiation, has begun.
func (p *Peer) bid(service string, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte, act func(*ownership.Part, ownership.Subject) error) error {
	return p.core.Request(service, len(attributes)+len(tag), onSubject(object, attributes, tag, act))
}

func onSubject(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte, act func(*ownership.Part, ownership.Subject) error) func(*core.Execution) error {
	return func(x *core.Execution) error {
		s, err := subject(x, object, attributes, tag)
		if err != nil {
			return err
		}
		return act(x.Ownership, s)
	}
}

// offer waits for the ledger, so that whoever hears from this federate afterwards finds the attributes available.
func (p *Peer) offer(ctx context.Context, service string, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
	act func(*ownership.Part, ownership.Subject) (*ledger.Request, error),
) error {
	return p.core.Await(ctx, service, func(x *core.Execution) (func() bool, error) {
		s, err := subject(x, object, attributes, tag)
		if err != nil {
			return nil, err
		}
		request, err := act(x.Ownership, s)
		return func() bool { return request.Done }, err
	})
}

// UnconditionalAttributeOwnershipDivestiture gives attributes up. They go to a federate that is acquiring them, or
// are left unowned and offered. It returns once every peer has that. If ctx ends first, it still goes ahead.
func (p *Peer) UnconditionalAttributeOwnershipDivestiture(ctx context.Context, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	return p.offer(ctx, "unconditionalAttributeOwnershipDivestiture", object, attributes, tag, (*ownership.Part).Divest)
}

// NegotiatedAttributeOwnershipDivestiture offers attributes, which stay this federate's until ConfirmDivestiture.
// It returns once every peer has the offer. If ctx ends first, it still goes ahead.
func (p *Peer) NegotiatedAttributeOwnershipDivestiture(ctx context.Context, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	err := p.core.AwaitRoom(ctx, len(attributes)+len(tag))
	if err != nil {
		return err
	}
	return p.offer(ctx, "negotiatedAttributeOwnershipDivestiture", object, attributes, tag, (*ownership.Part).Negotiate)
}

// ConfirmDivestiture completes a negotiated divestiture. With ErrNoAcquisitionPending, all the attributes stay on offer.
func (p *Peer) ConfirmDivestiture(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	return p.transfer("confirmDivestiture", object, attributes, tag, (*ownership.Part).Confirm)
}

// CancelNegotiatedAttributeOwnershipDivestiture takes an offer back.
func (p *Peer) CancelNegotiatedAttributeOwnershipDivestiture(object ObjectInstanceHandle, attributes []AttributeHandle) error {
	return p.transfer("cancelNegotiatedAttributeOwnershipDivestiture", object, attributes, nil, (*ownership.Part).Retract)
}

// AttributeOwnershipDivestitureIfWanted gives up those of the attributes that another federate is acquiring, and returns them.
func (p *Peer) AttributeOwnershipDivestitureIfWanted(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) ([]AttributeHandle, error) {
	return do(p, "attributeOwnershipDivestitureIfWanted", func(x *core.Execution) ([]AttributeHandle, error) {
		s, err := subject(x, object, attributes, tag)
		if err != nil {
			return nil, err
		}
		return x.Ownership.DivestIfWanted(s)
	})
}

// AttributeOwnershipAcquisition asks for attributes that this federate publishes. Their owners are asked to release them.
// The federate owns each from its AttributeOwnershipAcquisitionNotification.
func (p *Peer) AttributeOwnershipAcquisition(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	return p.bid("attributeOwnershipAcquisition", object, attributes, tag, (*ownership.Part).Acquire)
}

// AttributeOwnershipAcquisitionIfAvailable asks for attributes that are unowned or on offer.
// AttributeOwnershipUnavailable answers for the others.
func (p *Peer) AttributeOwnershipAcquisitionIfAvailable(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	return p.bid("attributeOwnershipAcquisitionIfAvailable", object, attributes, tag, (*ownership.Part).AcquireIfAvailable)
}

// AttributeOwnershipReleaseDenied keeps attributes. Those who are acquiring them get AttributeOwnershipUnavailable.
func (p *Peer) AttributeOwnershipReleaseDenied(object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	return p.transfer("attributeOwnershipReleaseDenied", object, attributes, tag, (*ownership.Part).Deny)
}

// CancelAttributeOwnershipAcquisition withdraws an acquisition. If it comes too late, the
// acquisition's answer takes the place of the confirmation.
func (p *Peer) CancelAttributeOwnershipAcquisition(object ObjectInstanceHandle, attributes []AttributeHandle) error {
	return p.transfer("cancelAttributeOwnershipAcquisition", object, attributes, nil, (*ownership.Part).Cancel)
}

// QueryAttributeOwnership asks who owns attributes. Each is named in one
// InformAttributeOwnership, AttributeIsNotOwned or AttributeIsOwnedByRTI.
func (p *Peer) QueryAttributeOwnership(object ObjectInstanceHandle, attributes []AttributeHandle) error {
	return p.transfer("queryAttributeOwnership", object, attributes, nil, (*ownership.Part).Query)
}

// IsAttributeOwnedByFederate reports whether this federate owns an attribute.
func (p *Peer) IsAttributeOwnedByFederate(object ObjectInstanceHandle, attribute AttributeHandle) (bool, error) {
	return do(p, "isAttributeOwnedByFederate", func(x *core.Execution) (bool, error) {
		x.Supply(object, attribute)
		o, _, err := x.Objects.KnownAttributes(object, []AttributeHandle{attribute})
		return err == nil && o.Holdings.Owner(attribute) == x.Roster.Self().Handle, err
	})
}
