package fedpro

import (
	"context"
	"slices"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (f *federate) ownership(ctx context.Context, kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.UnconditionalAttributeOwnershipDivestiture:
		return nil, p.UnconditionalAttributeOwnershipDivestiture(ctx, a.object(1), a.attributes(2), a.Bytes(3))
	case m.NegotiatedAttributeOwnershipDivestiture:
		return nil, p.NegotiatedAttributeOwnershipDivestiture(ctx, a.object(1), a.attributes(2), a.Bytes(3))
	case m.ConfirmDivestiture:
		return nil, p.ConfirmDivestiture(a.object(1), a.attributes(2), a.Bytes(3))
	case m.AttributeOwnershipAcquisition:
		return nil, p.AttributeOwnershipAcquisition(a.object(1), a.attributes(2), a.Bytes(3))
	case m.AttributeOwnershipAcquisitionIfAvailable:
		return nil, p.AttributeOwnershipAcquisitionIfAvailable(a.object(1), a.attributes(2), a.Bytes(3))
	case m.AttributeOwnershipReleaseDenied:
		return nil, p.AttributeOwnershipReleaseDenied(a.object(1), a.attributes(2), a.Bytes(3))
	case m.AttributeOwnershipDivestitureIfWanted:
		return aSet(p.AttributeOwnershipDivestitureIfWanted(a.object(1), a.attributes(2), a.Bytes(3)))
	case m.CancelNegotiatedAttributeOwnershipDivestiture:
		return nil, p.CancelNegotiatedAttributeOwnershipDivestiture(a.object(1), a.attributes(2))
	case m.CancelAttributeOwnershipAcquisition:
		return nil, p.CancelAttributeOwnershipAcquisition(a.object(1), a.attributes(2))
	case m.QueryAttributeOwnership:
		return nil, p.QueryAttributeOwnership(a.object(1), a.attributes(2))
	case m.IsAttributeOwnedByFederate:
		return aBool(p.IsAttributeOwnedByFederate(a.object(1), a.attribute(2)))
	}
	return nil, unknown(kind)
}

func (r *relay) addOwnership(c *peer.Callbacks) {
	c.RequestAttributeOwnershipAssumption = r.tagged(m.RequestAttributeOwnershipAssumption)
	c.RequestDivestitureConfirmation = r.tagged(m.RequestDivestitureConfirmation)
	c.AttributeOwnershipAcquisitionNotification = r.tagged(m.AttributeOwnershipAcquisitionNotification)
	c.AttributeOwnershipUnavailable = r.tagged(m.AttributeOwnershipUnavailable)
	c.RequestAttributeOwnershipRelease = r.tagged(m.RequestAttributeOwnershipRelease)
	c.ConfirmAttributeOwnershipAcquisitionCancellation = r.attributes(m.ConfirmAttributeOwnershipAcquisitionCancellation)
	c.InformAttributeOwnership = func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, owner peer.FederateHandle) {
		r.reportOwner(m.InformAttributeOwnership, object, attributes, owner)
	}
	c.AttributeIsNotOwned = func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
		r.reportOwner(m.AttributeIsNotOwned, object, attributes, 0)
	}
	c.AttributeIsOwnedByRTI = func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
		r.reportOwner(m.AttributeIsOwnedByRTI, object, attributes, 0)
	}
}

// reportOwner names one attribute at a time in 1516-2010, whose callbacks take no set.
func (r *relay) reportOwner(kind m.Callback, object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, owner peer.FederateHandle) {
	size := max(len(attributes), 1)
	if r.evolved {
		size = 1
	}
	for some := range slices.Chunk(attributes, size) {
		w := r.about(kind, object, some)
		if owner != 0 {
			putHandle(w, 3, owner)
		}
		r.send(w)
	}
}
