package guest

import (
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
		AttributeOwnershipAcquisitionNotification: s.onAcquired,
		AttributeOwnershipUnavailable:             s.onUnavailable,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := s.join(ctx); err != nil {
		return err
	}

	if s.Object == "" {
		err = s.do(ctx, func() error { return s.interact(ctx) })
	} else {
		err = s.update(ctx)
	}
	if err != nil || s.Stay <= 0 {
		return err
	}
	err = s.stay(ctx)
	if ctx.Err() != nil {
		return nil // The message was sent, and only the stay is cut short.
	}
	return err
}

func (s *sender) onAcquired(_ peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) {
	s.pending -= len(attributes)
}

func (s *sender) onUnavailable(peer.ObjectInstanceHandle, []peer.AttributeHandle, []byte) {
	s.refused = true
}

// join joins, learns the FOM, and starts to regulate if the message has a time.
func (s *sender) join(ctx context.Context) error {
	err := s.joinAs(ctx, "send", func(as peer.Federate) (peer.FederateHandle, error) {
		return s.JoinFederationExecution(ctx, s.Federation, as)
	})
	if err != nil {
		return err
	}
	model, err := s.Model()
	if err != nil {
		return err
	}
	s.model = monitor.NewModel(model)
	err = s.leaveNothingBehind(ctx)
	if err != nil || !s.Time.IsSet() {
		return err
	}
	_, err = s.regulateAtOnce(ctx)
	return err
}

// stay keeps the sender joined for a while, without holding time back.
func (s *sender) stay(ctx context.Context) error {
	if s.Time.IsSet() {
		if err := s.do(ctx, s.DisableTimeRegulation); err != nil {
			return err
		}
	}
	return s.idle(ctx, time.Now().Add(s.Stay))
}

// encode converts the values, given each name's handle and each handle's datatype.
func encode[H hla.Member](
	s *sender, handleOf func(name string) (H, error), dataType func(H) string,
) (values []hla.Value[H], err error) {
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
	if err != nil {
		_, objectErr := s.GetObjectClassHandle(s.Class)
		if objectErr == nil {
			return fmt.Errorf("%s is an object class, so name an object to update", s.Class)
		}
		return err
	}
	handleOf := func(name string) (peer.ParameterHandle, error) { return s.GetParameterHandle(class, name) }
	dataType := func(h peer.ParameterHandle) string { return s.model.Parameters[h-1].DataType }
	values, err := encode(s, handleOf, dataType)
	if err != nil {
		return err
	}
	if err := s.PublishInteractionClass(class); err != nil {
		return err
	}
	_, err = s.SendInteraction(ctx, class, values, peer.At(s.Time), peer.Tag(s.Tag))
	return err
}

func (s *sender) update(ctx context.Context) error {
	class, err := s.GetObjectClassHandle(s.Class)
	if err != nil {
		return err
	}
	handleOf := func(name string) (peer.AttributeHandle, error) { return s.GetAttributeHandle(class, name) }
	dataType := func(h peer.AttributeHandle) string { return s.model.Attributes[h-1].DataType }
	values, err := encode(s, handleOf, dataType)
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
func (s *sender) own(
	ctx context.Context, class peer.ObjectClassHandle, attributes []peer.AttributeHandle,
) (object peer.ObjectInstanceHandle, err error) {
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
func (s *sender) acquire(
	ctx context.Context, class peer.ObjectClassHandle, attributes []peer.AttributeHandle,
) (peer.ObjectInstanceHandle, error) {
	object, err := s.discover(ctx, class)
	if err != nil {
		return 0, err
	}
	s.pending = len(attributes)
	err = s.do(ctx, func() error { return s.AttributeOwnershipAcquisitionIfAvailable(object, attributes, nil) })
	for err == nil && s.pending > 0 && !s.refused {
		_, err = s.evoke(ctx, pollEvery)
	}
	if s.refused {
		return 0, fmt.Errorf("%w: another federate owns attributes of %q, and only an owner can update",
			peer.ErrAttributeNotOwned, s.Object)
	}
	return object, err
}

// discover subscribes to a class, and waits for about a second for the object to be discovered.
func (s *sender) discover(ctx context.Context, class peer.ObjectClassHandle) (object peer.ObjectInstanceHandle, err error) {
	all := handlesOf(s.model.ObjectClasses[class-1])
	err = s.do(ctx, func() error { return s.SubscribeObjectClassAttributes(class, all, peer.Passive()) })
	if err != nil {
		return 0, err
	}
	for range time.Second / pollEvery {
		if _, err := s.evoke(ctx, pollEvery); err != nil {
			return 0, err
		}
		object, err = s.GetObjectInstanceHandle(s.Object)
		if err == nil {
			return object, nil
		}
	}
	return 0, fmt.Errorf("the name %q is taken, but no %s of that name is in reach: %w", s.Object, s.Class, err)
}

func handlesOf(class *omt.ObjectClass) []peer.AttributeHandle {
	handles := make([]peer.AttributeHandle, len(class.Attributes))
	for i, a := range class.Attributes {
		handles[i] = a.Handle
	}
	return handles
}
