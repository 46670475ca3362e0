package peer

import (
	"context"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// The two services that offer attributes wait for the ledger, so that whoever hears from this federate
// afterwards finds the attributes available.

func (p *Peer) unconditionalAttributeOwnershipDivestiture(
	ctx context.Context, report mom.Report, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
) error {
	_, err := p.awaitEntry(ctx, report, func(x *core.Execution) (*ledger.Request, error) {
		subject, err := x.Ownership.Subject(object, attributes, tag)
		if err != nil {
			return nil, err
		}
		return x.Ownership.Divest(subject)
	})
	return err
}

func (p *Peer) negotiatedAttributeOwnershipDivestiture(
	ctx context.Context, report mom.Report, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
) error {
	err := p.core.AwaitRoom(ctx, len(attributes)+len(tag))
	if err != nil {
		return err
	}
	_, err = p.awaitEntry(ctx, report, func(x *core.Execution) (*ledger.Request, error) {
		subject, err := x.Ownership.Subject(object, attributes, tag)
		if err != nil {
			return nil, err
		}
		return x.Ownership.Negotiate(subject)
	})
	return err
}

func confirmDivestiture(x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	subject, err := x.Ownership.Subject(object, attributes, tag)
	if err != nil {
		return err
	}
	return x.Ownership.Confirm(subject)
}

func cancelNegotiatedAttributeOwnershipDivestiture(
	x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle,
) error {
	subject, err := x.Ownership.Subject(object, attributes, nil)
	if err != nil {
		return err
	}
	return x.Ownership.Retract(subject)
}

func attributeOwnershipDivestitureIfWanted(
	x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
) ([]AttributeHandle, error) {
	subject, err := x.Ownership.Subject(object, attributes, tag)
	if err != nil {
		return nil, err
	}
	return x.Ownership.DivestIfWanted(subject)
}

func attributeOwnershipAcquisition(
	x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
) error {
	subject, err := x.Ownership.Subject(object, attributes, tag)
	if err != nil {
		return err
	}
	return x.Ownership.Acquire(subject)
}

func attributeOwnershipAcquisitionIfAvailable(
	x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
) error {
	subject, err := x.Ownership.Subject(object, attributes, tag)
	if err != nil {
		return err
	}
	return x.Ownership.AcquireIfAvailable(subject)
}

func attributeOwnershipReleaseDenied(
	x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte,
) error {
	subject, err := x.Ownership.Subject(object, attributes, tag)
	if err != nil {
		return err
	}
	return x.Ownership.Deny(subject)
}

func cancelAttributeOwnershipAcquisition(x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle) error {
	subject, err := x.Ownership.Subject(object, attributes, nil)
	if err != nil {
		return err
	}
	return x.Ownership.Cancel(subject)
}

func queryAttributeOwnership(x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle) error {
	subject, err := x.Ownership.Subject(object, attributes, nil)
	if err != nil {
		return err
	}
	return x.Ownership.Query(subject)
}

func isAttributeOwnedByFederate(x *core.Execution, object ObjectInstanceHandle, attribute AttributeHandle) (bool, error) {
	known, _, err := x.Objects.KnownAttributes(object, []AttributeHandle{attribute})
	if err != nil {
		return false, err
	}
	return known.Holdings.Owner(attribute) == x.Roster.Self().Handle, nil
}
