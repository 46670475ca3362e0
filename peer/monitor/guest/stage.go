package guest

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/observe"
)

// stage sends recorded messages in a live federation, whose handles may differ from the recorded ones.
type stage struct {
	*guest
	recorded     *omt.Model
	classes      map[peer.ObjectClassHandle]*liveClass
	interactions map[uint32]*liveInteraction
	objects      map[peer.ObjectInstanceHandle]*liveObject
	summary      Summary

	attributes []peer.AttributeValue
	parameters []peer.ParameterValue
}

type liveClass struct {
	handle     peer.ObjectClassHandle
	all        []peer.AttributeHandle
	attributes map[uint32]peer.AttributeHandle
}

type liveInteraction struct {
	handle     peer.InteractionClassHandle
	parameters map[uint32]peer.ParameterHandle
	order      peer.Order
}

type liveObject struct {
	handle peer.ObjectInstanceHandle
	class  *liveClass
	order  peer.Order
}

func newStage(g *guest, recorded *omt.Model) *stage {
	return &stage{
		guest: g, recorded: recorded, classes: map[peer.ObjectClassHandle]*liveClass{},
		interactions: map[uint32]*liveInteraction{}, objects: map[peer.ObjectInstanceHandle]*liveObject{},
	}
}

func (s *stage) class(h peer.ObjectClassHandle) (_ *liveClass, err error) {
	if c := s.classes[h]; c != nil {
		return c, nil
	}
	if h == 0 || int(h) > len(s.recorded.ObjectClasses) {
		return nil, fmt.Errorf("%w: the recording's FOM has no handle %d", peer.ErrObjectClassNotDefined, h)
	}
	recorded, c := s.recorded.ObjectClasses[h-1], &liveClass{attributes: map[uint32]peer.AttributeHandle{}}
	if c.handle, err = s.GetObjectClassHandle(recorded.FullName); err != nil {
		return nil, err
	}
	for _, a := range recorded.Attributes {
		live, err := s.GetAttributeHandle(c.handle, a.Name)
		if err != nil {
			return nil, err
		}
		c.attributes[uint32(a.Handle)], c.all = live, append(c.all, live)
	}
	if err = s.PublishObjectClassAttributes(c.handle, c.all); err == nil {
		s.classes[h] = c
	}
	return c, err
}

func (s *stage) interaction(h uint32) (_ *liveInteraction, err error) {
	if c := s.interactions[h]; c != nil {
		return c, nil
	}
	if h == 0 || int(h) > len(s.recorded.InteractionClasses) {
		return nil, fmt.Errorf("%w: the recording's FOM has no handle %d", peer.ErrInteractionClassNotDefined, h)
	}
	recorded, c := s.recorded.InteractionClasses[h-1], &liveInteraction{parameters: map[uint32]peer.ParameterHandle{}}
	if c.handle, err = s.GetInteractionClassHandle(recorded.FullName); err != nil {
		return nil, err
	}
	for _, p := range recorded.Parameters {
		if c.parameters[uint32(p.Handle)], err = s.GetParameterHandle(c.handle, p.Name); err != nil {
			return nil, err
		}
	}
	if err = s.PublishInteractionClass(c.handle); err == nil {
		s.interactions[h] = c
	}
	return c, err
}

func (s *stage) register(ctx context.Context, recorded peer.ObjectInstanceHandle, class peer.ObjectClassHandle, name string) error {
	if s.objects[recorded] != nil { // its deletion was retracted
		return nil
	}
	if strings.HasPrefix(name, "HLA") { // the RTI made it up, and will again
		name = ""
	} else if err := s.do(ctx, func() error { return s.reserve(ctx, name) }); err != nil {
		return err
	}
	return s.do(ctx, func() (err error) {
		o := &liveObject{}
		if o.class, err = s.class(class); err != nil {
			return err
		}
		if o.handle, err = s.RegisterObjectInstance(ctx, o.class.handle, name); err == nil {
			s.objects[recorded] = o
			s.summary.Objects++
		}
		return err
	})
}

func (s *stage) reserve(ctx context.Context, name string) error {
	_ = s.ReleaseObjectInstanceName(name) // it is this federate's only if an earlier object had it
	return s.ReserveNames(ctx, name)
}

func translate[H hla.Member](into []hla.Value[H], values []observe.Value, handles map[uint32]H) []hla.Value[H] {
	for _, v := range values {
		into = append(into, hla.Value[H]{Handle: handles[v.Handle], Data: v.Data})
	}
	return into
}

func (s *stage) send(ctx context.Context, m *message, order peer.Order) error {
	o := s.objects[m.object]
	if o == nil && m.object != 0 {
		return nil // it is for a time after the object's deletion, so no constrained federate got it
	}
	return s.do(ctx, func() (err error) {
		if m.kind == eventInteraction {
			return s.interact(ctx, o, m, order)
		}
		if o == nil {
			return fmt.Errorf("%w: the recording has a message about no object", peer.ErrObjectInstanceNotKnown)
		}
		if m.time.IsSet() && o.order != order {
			if err := s.ChangeAttributeOrderType(o.handle, o.class.all, order); err != nil {
				return err
			}
			o.order = order
		}
		if m.kind == eventRemoval {
			if _, err = s.DeleteObjectInstance(ctx, o.handle, peer.At(m.time), peer.Tag(m.tag)); err == nil {
				delete(s.objects, m.object)
			}
			return err
		}
		s.attributes = translate(s.attributes[:0], m.values, o.class.attributes)
		if _, err = s.UpdateAttributeValues(ctx, o.handle, s.attributes, peer.At(m.time), peer.Tag(m.tag)); err == nil {
			s.summary.Updates++
		}
		return err
	})
}

func (s *stage) interact(ctx context.Context, target *liveObject, m *message, order peer.Order) error {
	c, err := s.interaction(m.class)
	if err != nil {
		return err
	}
	if target != nil {
		err = s.PublishObjectClassDirectedInteractions(target.class.handle, []peer.InteractionClassHandle{c.handle})
	}
	if m.time.IsSet() && c.order != order {
		if err = cmp.Or(err, s.ChangeInteractionOrderType(c.handle, order)); err == nil {
			c.order = order
		}
	}
	switch s.parameters = translate(s.parameters[:0], m.values, c.parameters); {
	case err != nil:
	case target != nil:
		_, err = s.SendDirectedInteraction(ctx, c.handle, target.handle, s.parameters, peer.At(m.time), peer.Tag(m.tag))
	default:
		_, err = s.SendInteraction(ctx, c.handle, s.parameters, peer.At(m.time), peer.Tag(m.tag))
	}
	if err == nil {
		s.summary.Interactions++
	}
	return err
}
