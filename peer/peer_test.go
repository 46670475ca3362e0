package peer_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

func TestAFederationFromCreationToDestruction(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b := r.join("a").declare(), r.join("b").declare()
		o := a.register(thing, "ball")
		r.Sleep(quietTime)
		a.update(o, label, "red", peer.Tag([]byte("why")))
		b.expect("discover Thing ball", "reflect ball Label=red #why")

		c := r.join("c").declare()
		c.expect("discover Thing ball")
		r.fails(c.DestroyFederationExecution(r.ctx, world.Name), peer.ErrFederatesCurrentlyJoined)
		r.ok(a.ResignFederationExecution(r.ctx, peer.DeleteObjects))
		r.ok(a.Disconnect())
		b.expect("remove")
		c.expect("remove")

		r.ok(b.Close())
		r.ok(c.ResignFederationExecution(r.ctx, peer.NoAction))
		d := r.connect("d")
		r.ok(d.DestroyFederationExecution(r.ctx, world.Name))
		r.fails(errOf(c.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})), peer.ErrFederationExecutionDoesNotExist)
	})
}

// lockstep has count federates join at once and step together, and checks what each reflects.
func lockstep(r *rig, count, steps int, model peer.CallbackModel) {
	r.Together(count, func(i int) {
		reflected := 0
		p := r.Join(world, fmt.Sprint("f", i), peer.Config{CallbackModel: model, Callbacks: peer.Callbacks{
			ReflectAttributeValues: func(peer.Reflection) { reflected++ },
		}})
		a := (&actor{Peer: p, rig: r}).declare().timed(1)
		o := a.register(thing, fmt.Sprint("thing", i))
		r.ok(p.WaitForFederates(r.ctx, count))
		r.ok(p.Synchronize(r.ctx, "start"))
		for step := 1; step <= steps; step++ {
			a.update(o, position, "here", at(float64(step)))
			if r.ok(p.AdvanceTo(r.ctx, peer.Int(int64(step)))); reflected != step*(count-1) {
				r.t.Errorf("federate %d has reflected %d updates at step %d", i, reflected, step)
				break
			}
		}
		r.ok(p.Close())
	})
}

func TestLockstepInBothCallbackModels(t *testing.T) {
	for _, model := range []peer.CallbackModel{peer.Evoked, peer.Immediate} {
		scenario(t, func(r *rig) { lockstep(r, 5, 20, model) })
		testnet.Loopback(t, func(n *testnet.Net) { lockstep(&rig{n, t, context.Background()}, 4, 100, model) })
	}
}
