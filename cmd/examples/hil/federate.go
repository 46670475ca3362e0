package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/realtime"
	"github.com/meshrti/meshrti/peer/typed"
)

//go:embed rig.xml
var fom []byte

// side is one federate, with the latest state of both.
type side struct {
	*peer.Peer
	role        string
	plants      *typed.Objects[*Plant, PlantAttribute]
	controllers *typed.Objects[*Controller, ControllerAttribute]
	object      peer.ObjectInstanceHandle

	plant      Plant
	controller Controller
	law        pid
	// decodeErr collects the errors of the callback, which cannot return them.
	decodeErr error
}

// federate plays the plant or the controller for a number of frames.
func federate(ctx context.Context, role string, frames int64) (err error) {
	module, err := omt.Read("rig.xml", fom)
	if err != nil {
		return err
	}
	s := &side{role: role}
	federation := peer.Federation{Name: "hil", Modules: []*omt.Module{module}, TimeType: peer.Integer64Time}
	config := peer.Config{Callbacks: peer.Callbacks{ReflectAttributeValues: s.reflect}}
	s.Peer, err = peer.Join(ctx, federation, role, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	if err := s.bind(); err != nil {
		return err
	}
	if err := s.enableTime(ctx); err != nil {
		return err
	}
	if err := s.declare(ctx); err != nil {
		return err
	}
	if err := s.WaitForFederates(ctx, 2); err != nil {
		return err
	}
	if err := s.Synchronize(ctx, "start"); err != nil {
		return err
	}
	return s.runFrames(ctx, frames)
}

// reflect takes in the other side's state. Decode ignores the attributes of another class.
func (s *side) reflect(r peer.Reflection) {
	plantErr := s.plants.Decode(r.Values, &s.plant)
	controllerErr := s.controllers.Decode(r.Values, &s.controller)
	s.decodeErr = errors.Join(s.decodeErr, plantErr, controllerErr)
}

// bind looks up the two generated classes in the execution.
func (s *side) bind() (err error) {
	s.plants, err = BindPlant(s.Peer)
	if err != nil {
		return err
	}
	s.controllers, err = BindController(s.Peer)
	return err
}

// enableTime makes the federate regulating, with a lookahead of one frame, and constrained.
func (s *side) enableTime(ctx context.Context) error {
	if _, err := s.Regulate(ctx, peer.Int(1)); err != nil {
		return err
	}
	_, err := s.Constrain(ctx)
	return err
}

// declare publishes and subscribes to both classes, and registers this side's object.
func (s *side) declare(ctx context.Context) error {
	err := errors.Join(
		s.plants.Publish(),
		s.plants.Subscribe(),
		s.controllers.Publish(),
		s.controllers.Subscribe())
	if err != nil {
		return err
	}
	if s.role == "plant" {
		s.object, err = s.plants.Register(ctx, "")
	} else {
		s.object, err = s.controllers.Register(ctx, "")
	}
	return err
}

// runFrames runs the loop at the pace of the wall clock, and checks each frame against the reference.
func (s *side) runFrames(ctx context.Context, frames int64) error {
	pacer := realtime.Pacer{Peer: s.Peer, Scale: frameRate}
	if err := pacer.Start(); err != nil {
		return err
	}
	var loop reference
	for frame := range frames {
		next := peer.Int(frame + 1)
		if err := s.computeAndSend(ctx, frame, next); err != nil {
			return err
		}
		if _, err := pacer.AdvanceTo(ctx, next); err != nil {
			return err
		}
		if s.decodeErr != nil {
			return s.decodeErr
		}
		expected := loop.step(frame)
		if s.plant != expected {
			return fmt.Errorf("frame %d differs from the loop computed in one process", frame)
		}
	}

	stats := pacer.Stats()
	fmt.Printf("%d frames, %d missed, %d overruns; jitter mean %v, p99 %v, max %v; position %.6f, equal to the reference\n",
		stats.Frames, stats.Missed, stats.Overruns, stats.MeanJitter, stats.P99Jitter, stats.MaxJitter, s.plant.Position)
	return nil
}

// computeAndSend computes this side's part of a frame, and sends it with the timestamp of the next frame.
func (s *side) computeAndSend(ctx context.Context, frame int64, next peer.Time) error {
	if s.role == "plant" {
		s.plant = move(s.plant, s.controller)
		_, err := s.plants.Update(ctx, s.object, &s.plant, nil, peer.At(next))
		return err
	}
	s.controller = s.law.control(frame, s.plant)
	_, err := s.controllers.Update(ctx, s.object, &s.controller, nil, peer.At(next))
	return err
}
