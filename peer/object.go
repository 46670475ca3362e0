package peer

import (
	"cmp"
	"context"
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

func reserveObjectInstanceName(x *core.Execution, name string) error {
	_, err := x.Objects.Reserve([]string{name}, objects.SingleCallback)
	return err
}

func reserveMultipleObjectInstanceNames(x *core.Execution, names []string) error {
	_, err := x.Objects.Reserve(names, objects.MultipleCallback)
	return err
}

func (p *Peer) reserveNames(ctx context.Context, report mom.Report, names []string) error {
	refusal, err := p.awaitEntry(ctx, report, func(x *core.Execution) (*ledger.Request, error) {
		return x.Objects.Reserve(names, objects.ByRequest)
	})
	return cmp.Or(err, refusal)
}

func releaseObjectInstanceName(x *core.Execution, name string) error {
	return x.Objects.Release([]string{name})
}

func releaseMultipleObjectInstanceNames(x *core.Execution, names []string) error {
	return x.Objects.Release(names)
}

func registerObjectInstance(x *core.Execution, class ObjectClassHandle, name string) (ObjectInstanceHandle, error) {
	return registerObjectInstanceWithRegions(x, class, name, nil)
}

func updateAttributeValues(
	x *core.Execution, object ObjectInstanceHandle, values []AttributeValue, options []SendOption,
) (RetractionHandle, error) {
	merged := mergeSendOptions(options)
	if len(merged.Regions) > 0 {
		return RetractionHandle{}, errRegionsOfUpdate
	}
	if x.Calls.Concerns(object) {
		return x.Calls.Update(object, values, &merged)
	}
	return x.Messages.Update(object, values, &merged)
}

var errRegionsOfUpdate = fmt.Errorf(
	"%w: InRegions is for interactions; give an update its regions with AssociateRegionsForUpdates", ErrInvalidRegionContext)

func sendInteraction(
	x *core.Execution, class InteractionClassHandle, values []ParameterValue, options []SendOption,
) (RetractionHandle, error) {
	merged := mergeSendOptions(options)
	if merged.Regions != nil {
		merged.Regions = regionsOf(options) // There may be several InRegions.
	}
	return x.Messages.Interact(class, values, &merged)
}

func deleteObjectInstance(x *core.Execution, object ObjectInstanceHandle, options []SendOption) (RetractionHandle, error) {
	err := x.Calls.CheckIdle(object)
	if err != nil {
		return RetractionHandle{}, err
	}
	merged := mergeSendOptions(options)
	return x.Messages.Delete(object, &merged)
}

func localDeleteObjectInstance(x *core.Execution, object ObjectInstanceHandle) error {
	known, err := x.Objects.Known(object)
	if err != nil {
		return err
	}
	err = x.Ownership.CheckNotAcquiring(known)
	if err != nil {
		return err
	}
	if known.Holdings.Includes(x.Roster.Self().Handle) {
		return fmt.Errorf("%w: those of %q", ErrFederateOwnsAttributes, known.Name())
	}

	if known.Deleted {
		x.Objects.Drop(known)
	} else {
		x.Objects.Forget(known)
	}
	return nil
}

func requestAttributeValueUpdate(x *core.Execution, object ObjectInstanceHandle, attributes []AttributeHandle, tag []byte) error {
	known, set, err := x.Objects.KnownAttributes(object, attributes)
	if err != nil {
		return err
	}
	return x.Messages.RequestObject(known, set, tag)
}

func requestClassAttributeValueUpdate(x *core.Execution, class ObjectClassHandle, attributes []AttributeHandle, tag []byte) error {
	_, set, err := x.FOM.Attributes(class, attributes)
	if err != nil {
		return err
	}
	return x.Messages.RequestClass(class, []objects.Association{{Attributes: set}}, tag)
}
