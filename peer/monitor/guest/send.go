package guest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/monitor"
)

// Sending is one message to send.
type Sending struct {
	Settings          peer.Settings
	Federation, Class string
	// Object, unless empty, makes it an update. One that does not exist is registered, and deleted when the sender leaves.
	Object string
	// Values are by attribute or parameter name, in the form that monitor.Model.Encode takes.
	Values map[string]json.RawMessage
	// Time, if set, has the sender regulate.
	Time peer.Time
	Tag  []byte
	// Stay is how long the sender stays afterwards.
	Stay time.Duration
}

type sender struct {
	*guest
	Sending
	model *monitor.Model
	// pending counts the attributes whose acquisition is open, and refused says that one has an owner.
	pending int
	refused bool
}

// Send joins a federation, sends one message on that federation's FOM, and leaves once it has been received.
func Send(ctx context.Context, message Sending) (err error) {
	s := &sender{Sending: message}
	s.guest, err = connect(peer.Connect, s.Settings, peer.Callbacks{
		AttributeOwnershipAcquisitionNotification: func(_ peer.ObjectInstanceHandle, got []peer.AttributeHandle, _ []byte) { s.pending -= len(got) },
		AttributeOwnershipUnavailable:             func(peer.ObjectInstanceHandle, []peer.AttributeHandle, []byte) { s.refused = true },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := s.joinAs(ctx, "send", func(as peer.Federate) (peer.FederateHandle, error) {
		return s.JoinFederationExecution(ctx, s.Federation, as)
	}); err != nil {
		return err
	}
	model, err := s.Model()
	err = cmp.Or(err, s.leaveNothingBehind(ctx))
	if err != nil {
		return err
	}
	s.model = monitor.NewModel(model)
	if s.Time.IsSet() {
		if _, err := s.regulateAtOnce(ctx); err != nil {
			return err
		}
	}
	if s.Object == "" {
		err = s.do(ctx, func() error { return s.interact(ctx) })
	} else {
		err = s.update(ctx)
	}
	if err != nil || s.Stay <= 0 {
		return err
	}
	if s.Time.IsSet() {
		err = s.do(ctx, s.DisableTimeRegulation)
	}
	err = cmp.Or(err, s.idle(ctx, time.Now().Add(s.Stay)))
	if ctx.Err() != nil {
		return nil // the message was sent, and only the stay is cut short
	}
	return err
}

// encode converts the values, given each name's handle and each handle's datatype.
func encode[H hla.Member](s *sender, handleOf func(name string) (H, error), dataType func(H) string) (values []hla.Value[H], err error) {
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		var v hla.Value[H]
		v.Handle, err = handleOf(name)
		if err != nil {
			return nil, err
		}
		v.Data, err = s.model.Encode(dataType(v.Handle), s.Values[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		values = append(values, v)
	}
	return values, nil
}

func (s *sender) interact(ctx context.Context) error {
	class, err := s.GetInteractionClassHandle(s.Class)
	if _, notObject := s.GetObjectClassHandle(s.Class); err != nil && notObject == nil {
		return fmt.Errorf("%s is an object class, so name an object to update", s.Class)
	} else if err != nil {
		return err
	}
	values, err := encode(s, func(name string) (peer.ParameterHandle, error) { return s.GetParameterHandle(class, name) },
		func(h peer.ParameterHandle) string { return s.model.Parameters[h-1].DataType })
	err = cmp.Or(err, s.PublishInteractionClass(class))
	if err == nil {
		_, err = s.SendInteraction(ctx, class, values, peer.At(s.Time), peer.Tag(s.Tag))
	}
	return err
}

func (s *sender) update(ctx context.Context) error {
	class, err := s.GetObjectClassHandle(s.Class)
	if err != nil {
		return err
	}
	values, err := encode(s, func(name string) (peer.AttributeHandle, error) { return s.GetAttributeHandle(class, name) },
		func(h peer.AttributeHandle) string { return s.model.Attributes[h-1].DataType })
	if err != nil {
		return err
	}
	if len(values) == 0 {
		return errors.New("an update needs at least one value")
	}
	attributes := make([]peer.AttributeHandle, len(values))
	for i, v := range values {
		attributes[i] = v.Handle
	}
	object, err := s.own(ctx, class, attributes)
	if err != nil {
		return err
	}
	return s.do(ctx, func() error {
		_, err := s.UpdateAttributeValues(ctx, object, values, peer.At(s.Time), peer.Tag(s.Tag))
		return err
	})
}

// own registers the object, or else acquires its attributes.
func (s *sender) own(ctx context.Context, class peer.ObjectClassHandle, attributes []peer.AttributeHandle) (object peer.ObjectInstanceHandle, err error) {
	err = s.do(ctx, func() error { return s.PublishObjectClassAttributes(class, attributes) })
	if err != nil {
		return 0, err
	}
	err = s.do(ctx, func() error { return s.ReserveNames(ctx, s.Object) })
	if errors.Is(err, peer.ErrObjectInstanceNameInUse) || errors.Is(err, peer.ErrIllegalName) {
		return s.acquire(ctx, class, attributes)
	}
	if err != nil {
		return 0, err
	}
	err = s.do(ctx, func() (err error) {
		object, err = s.RegisterObjectInstance(ctx, class, s.Object)
		return err
	})
	return object, err
}

// acquire takes attributes of an object that exists, if nobody owns them.
func (s *sender) acquire(ctx context.Context, class peer.ObjectClassHandle, attributes []peer.AttributeHandle) (peer.ObjectInstanceHandle, error) {
	all := handlesOf(s.model.ObjectClasses[class-1])
	err := s.do(ctx, func() error { return s.SubscribeObjectClassAttributes(class, all, peer.Passive()) })
	object := peer.ObjectInstanceHandle(0)
	unknown := error(peer.ErrObjectInstanceNotKnown)
	for tries := 0; err == nil && unknown != nil; tries++ {
		if tries == 50 {
			return 0, fmt.Errorf("the name %q is taken, but no %s of that name is in reach: %w", s.Object, s.Class, unknown)
		}
		_, err = s.evoke(ctx, pollEvery)
		object, unknown = s.GetObjectInstanceHandle(s.Object)
	}
	s.pending = len(attributes)
	if err == nil {
		err = s.do(ctx, func() error { return s.AttributeOwnershipAcquisitionIfAvailable(object, attributes, nil) })
	}
	for err == nil && s.pending > 0 && !s.refused {
		_, err = s.evoke(ctx, pollEvery)
	}
	if s.refused {
		return 0, fmt.Errorf("%w: another federate owns attributes of %q, and only an owner can update", peer.ErrAttributeNotOwned, s.Object)
	}
	return object, err
}

func handlesOf(class *omt.ObjectClass) []peer.AttributeHandle {
	handles := make([]peer.AttributeHandle, len(class.Attributes))
	for i, a := range class.Attributes {
		handles[i] = a.Handle
	}
	return handles
}
