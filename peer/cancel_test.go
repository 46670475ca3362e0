package peer_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// untilRefused repeats a send until the others have no room for it, and its wait ends.
func untilRefused(send func() error) (err error) {
	for i := 0; i < 1_000_000 && err == nil; i++ {
		err = send()
	}
	return err
}

func TestFieldCase29EveryWaitCanBeCancelled(t *testing.T) {
	// scene has a federate that owns ball and is constrained, and a peer that has not joined. The oldest federate is paused.
	type scene struct {
		ctx         context.Context
		a, outsider *actor
		ball        peer.ObjectInstanceHandle
	}
	large, far := []byte(strings.Repeat("x", 1<<16)), peer.Float(100)
	for name, wait := range map[string]func(s scene) error{
		"create":  func(s scene) error { return s.outsider.CreateFederationExecution(s.ctx, peer.Federation{Name: "new"}) },
		"destroy": func(s scene) error { return s.outsider.DestroyFederationExecution(s.ctx, world.Name) },
		"list":    func(s scene) error { return errOf(s.outsider.ListFederationExecutions(s.ctx)) },
		"members": func(s scene) error { return errOf(s.outsider.ListFederationExecutionMembers(s.ctx, world.Name)) },
		"join": func(s scene) error {
			return errOf(s.outsider.JoinFederationExecution(s.ctx, world.Name, peer.Federate{}))
		},
		"resign":      func(s scene) error { return s.a.ResignFederationExecution(s.ctx, peer.DeleteObjects) },
		"federates":   func(s scene) error { return s.a.WaitForFederates(s.ctx, 3) },
		"proxies":     func(s scene) error { return s.a.WaitForProxies(s.ctx, 1) },
		"synchronize": func(s scene) error { return s.a.Synchronize(s.ctx, "go") },
		"directive":   func(s scene) error { return s.a.SetAutomaticResignDirective(s.ctx, peer.NoAction) },
		"save":        func(s scene) error { return s.a.RequestFederationSave(s.ctx, "noon", peer.Time{}) },
		"reserve":     func(s scene) error { return s.a.ReserveNames(s.ctx, "cup") },
		"divest": func(s scene) error {
			return s.a.UnconditionalAttributeOwnershipDivestiture(s.ctx, s.ball, justLabel, nil)
		},
		"negotiate": func(s scene) error { return s.a.NegotiatedAttributeOwnershipDivestiture(s.ctx, s.ball, justLabel, nil) },
		"regulate":  func(s scene) error { return errOf(s.a.Regulate(s.ctx, peer.Float(1))) },
		"constrain": func(s scene) error {
			return errors.Join(s.a.DisableTimeConstrained(), s.a.AdvanceTo(s.a.rig.ctx, far), errOf(s.a.Constrain(s.ctx)))
		},
		"advance":      func(s scene) error { return s.a.AdvanceTo(s.ctx, far) },
		"next message": func(s scene) error { return errOf(s.a.AdvanceToNextMessage(s.ctx, far)) },
		"grant":        func(s scene) error { return errors.Join(s.a.TimeAdvanceRequest(far), errOf(s.a.AwaitGrant(s.ctx))) },
		"evoke":        func(s scene) error { return s.a.Evoke(s.ctx) },
		"evoke one":    func(s scene) error { return errOf(s.a.EvokeCallback(s.ctx, time.Hour)) },
		"evoke many":   func(s scene) error { return errOf(s.a.EvokeMultipleCallbacks(s.ctx, time.Hour, time.Hour)) },
		"received": func(s scene) error {
			s.a.send("unheard")
			return s.a.WaitUntilReceived(s.ctx)
		},
		"register": func(s scene) error {
			return untilRefused(func() error { return errOf(s.a.RegisterObjectInstance(s.ctx, thing, "")) })
		},
		"update": func(s scene) error {
			return untilRefused(func() error {
				return errOf(s.a.UpdateAttributeValues(s.ctx, s.ball, []peer.AttributeValue{{Handle: label, Data: large}}))
			})
		},
		"send": func(s scene) error {
			return untilRefused(func() error {
				return errOf(s.a.SendInteraction(s.ctx, note, []peer.ParameterValue{{Handle: noteText, Data: large}}))
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				silent, a, outsider := r.join("silent").declare().timed(1), r.join("a").declare(), r.connect("outsider")
				r.ok(errOf(a.Constrain(r.ctx)))
				ball := a.register(thing, "ball")
				r.settle(a)
				r.Host(silent.Peer).Pause(5 * time.Second)
				// This is less than a round trip, so that a search for executions cannot end first either.
				const patience = 50 * time.Microsecond
				ctx, cancel := r.WithTimeout(r.ctx, patience)
				defer cancel()
				start := r.Sim.Now()
				r.fails(wait(scene{ctx, a, outsider, ball}), context.DeadlineExceeded)
				if took := r.Sim.Now() - start; took > 100*patience {
					t.Errorf("it returned after %v", took)
				}
			})
		})
	}
}
