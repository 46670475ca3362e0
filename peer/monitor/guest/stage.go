package guest

import (
	"context"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// stage sends recorded messages in a live federation, whose handles may differ from the recorded ones.
type stage struct {
	*guest
	recorded *omt.Model
	// The keys of classes, interactions and objects, and the values of byName, are recorded handles.
	classes      map[peer.ObjectClassHandle]*liveClass
	interactions map[uint32]*liveInteraction
	objects      map[peer.ObjectInstanceHandle]*liveObject
	byName       map[string]peer.ObjectInstanceHandle
	summary      Summary
	// unused holds the names that no object has had yet, in order. Reserved says how many of the first are reserved.
	unused   []string
	reserved int

	// These buffers are reused for each message.
	attributes []peer.AttributeValue
	parameters []peer.ParameterValue
}

type liveClass struct {
	handle     peer.ObjectClassHandle
	all        []peer.AttributeHandle
	attributes map[uint32]peer.AttributeHandle
	// directed holds the interactions that are published for it.
	directed []peer.InteractionClassHandle
}

type liveInteraction struct {
	handle     peer.InteractionClassHandle
	parameters map[uint32]peer.ParameterHandle
	order      peer.Order
}

type liveObject struct {
	handle peer.ObjectInstanceHandle
	name   string
	class  *liveClass
	order  peer.Order
}

func newStage(g *guest, recorded *omt.Model, names []string) *stage {
	return &stage{
		guest:        g,
		recorded:     recorded,
		unused:       names,
		byName:       map[string]peer.ObjectInstanceHandle{},
		classes:      map[peer.ObjectClassHandle]*liveClass{},
		interactions: map[uint32]*liveInteraction{},
		objects:      map[peer.ObjectInstanceHandle]*liveObject{},
	}
}

// class returns the live class for a recorded handle, and publishes it the first time.
func (s *stage) class(h peer.ObjectClassHandle) (_ *liveClass, err error) {
	if c := s.classes[h]; c != nil {
		return c, nil
	}
	if h == 0 || int(h) > len(s.recorded.ObjectClasses) {
		return nil, fmt.Errorf("%w: the recording's FOM has no handle %d", peer.ErrObjectClassNotDefined, h)
	}
	recorded := s.recorded.ObjectClasses[h-1]
	c := &liveClass{attributes: map[uint32]peer.AttributeHandle{}}
	c.handle, err = s.GetObjectClassHandle(recorded.FullName)
	if err != nil {
		return nil, err
	}
	for _, a := range recorded.Attributes {
		live, err := s.GetAttributeHandle(c.handle, a.Name)
		if err != nil {
			return nil, err
		}
		c.attributes[uint32(a.Handle)] = live
		c.all = append(c.all, live)
	}
	err = s.PublishObjectClassAttributes(c.handle, c.all)
	if err != nil {
		return nil, err
	}
	s.classes[h] = c
	return c, nil
}

// interaction is like class, for an interaction class.
func (s *stage) interaction(h uint32) (_ *liveInteraction, err error) {
	if c := s.interactions[h]; c != nil {
		return c, nil
	}
	if h == 0 || int(h) > len(s.recorded.InteractionClasses) {
		return nil, fmt.Errorf("%w: the recording's FOM has no handle %d", peer.ErrInteractionClassNotDefined, h)
	}
	recorded := s.recorded.InteractionClasses[h-1]
	c := &liveInteraction{parameters: map[uint32]peer.ParameterHandle{}}
	c.handle, err = s.GetInteractionClassHandle(recorded.FullName)
	if err != nil {
		return nil, err
	}
	for _, p := range recorded.Parameters {
		c.parameters[uint32(p.Handle)], err = s.GetParameterHandle(c.handle, p.Name)
		if err != nil {
			return nil, err
		}
	}
	err = s.PublishInteractionClass(c.handle)
	if err != nil {
		return nil, err
	}
	s.interactions[h] = c
	return c, nil
}

func (s *stage) register(ctx context.Context, d discovery) error {
	if s.objects[d.object] != nil { // Its deletion was retracted.
		return nil
	}
	if d.name != "" {
		if err := s.do(ctx, func() error { return s.reserve(ctx, d.name) }); err != nil {
			return err
		}
	}
	return s.do(ctx, func() (err error) {
		o := &liveObject{name: d.name}
		o.class, err = s.class(d.class)
		if err != nil {
			return err
		}
		o.handle, err = s.RegisterObjectInstance(ctx, o.class.handle, d.name)
		if err != nil {
			return err
		}
		s.objects[d.object] = o
		if d.name != "" {
			s.byName[d.name] = d.object
		}
		s.summary.Objects++
		return nil
	})
}

// reserve reserves the names that come next too, since each request is a round trip to every federate.
func (s *stage) reserve(ctx context.Context, name string) error {
	const atOnce = 1024
	if len(s.unused) == 0 || s.unused[0] != name {
		_ = s.ReleaseObjectInstanceName(name) // An earlier object had it, so this federate may still hold it.
		return s.ReserveNames(ctx, name)
	}
	if s.reserved == 0 {
		next := s.unused[:min(len(s.unused), atOnce)]
		if err := s.ReserveNames(ctx, next...); err != nil {
			return err
		}
		s.reserved = len(next)
	}
	s.unused = s.unused[1:]
	s.reserved--
	return nil
}

// translate appends recorded values to into, with their live handles.
func translate[H hla.Member](into []hla.Value[H], values []observe.Value, handles map[uint32]H) []hla.Value[H] {
	for _, v := range values {
		into = append(into, hla.Value[H]{Handle: handles[v.Handle], Data: v.Data})
	}
	return into
}

func (s *stage) send(ctx context.Context, m *message, order peer.Order) error {
	o := s.objects[m.object]
	if o == nil && m.object != 0 {
		return nil // It is for a time after the object's deletion, so no constrained federate got it.
	}
	return s.do(ctx, func() error {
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
			return s.remove(ctx, o, m)
		}
		return s.update(ctx, o, m)
	})
}

func (s *stage) remove(ctx context.Context, o *liveObject, m *message) error {
	_, err := s.DeleteObjectInstance(ctx, o.handle, peer.At(m.time), peer.Tag(m.tag))
	if err != nil {
		return err
	}
	delete(s.objects, m.object)
	delete(s.byName, o.name)
	return nil
}

func (s *stage) update(ctx context.Context, o *liveObject, m *message) error {
	s.attributes = translate(s.attributes[:0], m.values, o.class.attributes)
	_, err := s.UpdateAttributeValues(ctx, o.handle, s.attributes, peer.At(m.time), peer.Tag(m.tag))
	if err != nil {
		return err
	}
	s.summary.Updates++
	return nil
}

// interact sends an interaction, which is directed if there is a target.
func (s *stage) interact(ctx context.Context, target *liveObject, m *message, order peer.Order) error {
	c, err := s.interaction(m.class)
	if err != nil {
		return err
	}
	if target != nil && !slices.Contains(target.class.directed, c.handle) {
		err := s.PublishObjectClassDirectedInteractions(target.class.handle, []peer.InteractionClassHandle{c.handle})
		if err != nil {
			return err
		}
		target.class.directed = append(target.class.directed, c.handle)
	}
	if m.time.IsSet() && c.order != order {
		if err := s.ChangeInteractionOrderType(c.handle, order); err != nil {
			return err
		}
		c.order = order
	}
	s.parameters = translate(s.parameters[:0], m.values, c.parameters)
	if target != nil {
		_, err = s.SendDirectedInteraction(ctx, c.handle, target.handle, s.parameters, peer.At(m.time), peer.Tag(m.tag))
	} else {
		_, err = s.SendInteraction(ctx, c.handle, s.parameters, peer.At(m.time), peer.Tag(m.tag))
	}
	if err == nil {
		s.summary.Interactions++
	}
	return err
}
