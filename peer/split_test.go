package peer_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestAStoppedPeerOfTheSameHostIsWaitedFor(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		a.simHost().Pause(time.Minute)
		b := r.connectOn(a.simHost().NewSibling(), "b")

		r.expectWait(20*time.Second, "may be stopped", b.createAndJoin)
		r.expectWait(20*time.Second, "may be stopped", func(ctx context.Context) error {
			return errOf(b.JoinFederationExecution(ctx, world.Name, peer.Federate{}))
		})

		other := world
		other.Name = "another"
		r.ok(b.CreateFederationExecution(r.ctx, other))
		if r.Sim.Now() > 50*time.Second {
			r.t.Fatal("the stopped peer held up a federation that it does not keep")
		}

		r.ok(b.createAndJoin(r.ctx))
		r.expectOneExecution(a, b)
	})
}

func TestAPeerWithoutACableCreatesNothing(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.connect("b")

		b.simHost().Unplug(true)
		r.expectWait(time.Minute, "the cable is out", b.createAndJoin)
		b.simHost().Unplug(false)
		r.ok(b.createAndJoin(r.ctx))
		r.expectOneExecution(a, b)
	})
}

func TestABusyPeerIsWaitedFor(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.connect("b")
		a.simHost().Occupy(time.Minute)
		r.ok(b.createAndJoin(r.ctx))
		r.expectOneExecution(a, b)
	})
}

func TestALostFederateCreatesNoSecondExecution(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		c := r.join("c", outageOf(time.Minute))

		r.Sim.Partition([]*sim.Host{c.simHost()})
		r.Sleep(2 * time.Minute)
		c.expectConnectionLost()
		r.expectWait(5*time.Minute, a.simHost().Info().Addr.String(), c.createAndJoin)

		r.Sim.Heal()
		r.ok(c.createAndJoin(r.ctx))
		r.expectOneExecution(a, b, c)
	})
}

func TestALostFederateCreatesAnewOnceTheOthersHaveEnded(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b", outageOf(time.Minute))

		r.Sim.Partition([]*sim.Host{b.simHost()})
		r.Sleep(2 * time.Minute)
		b.expectConnectionLost()

		a.simHost().Kill()
		r.Sim.Heal()
		r.ok(b.createAndJoin(r.ctx))
		b.expectMembers("b")
	})
}

// joinApart has two groups of actors join in executions of their own, and then lets them meet.
func (r *rig) joinApart(left, right []*actor) {
	var hosts []*sim.Host
	for _, a := range left {
		hosts = append(hosts, a.simHost())
	}
	r.Sim.Partition(hosts)
	for _, group := range [][]*actor{left, right} {
		for _, a := range group {
			r.ok(a.createAndJoin(r.ctx))
		}
	}
	r.Sim.Heal()
	r.Sleep(5 * time.Second)
}

func TestALoneExecutionGivesWay(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.connect("a")
		b := r.connect("b")
		lone := r.connect("lone")
		r.joinApart([]*actor{a, b}, []*actor{lone})
		err := errOf(lone.QueryLogicalTime())
		if !errors.Is(err, peer.ErrFederationExecutionAlreadyExists) ||
			!strings.Contains(err.Error(), a.simHost().Info().Addr.String()) {
			r.t.Fatalf("the error does not name the other execution: %v", err)
		}
		lone.expectConnectionLost()
		a.expect()

		r.ok(lone.createAndJoin(r.ctx))
		a.expectMembers("a", "b", "lone")
	})
}

func TestOneOfTwoLoneExecutionsGivesWay(t *testing.T) {
	scenario(t, func(r *rig) {
		loser := r.connect("a")
		winner := r.connect("b")
		r.joinApart([]*actor{loser}, []*actor{winner})

		if winner.Status().Execution == 0 {
			loser, winner = winner, loser
		}
		loser.expectConnectionLost()
		winner.expect()

		r.ok(loser.createAndJoin(r.ctx))
		winner.expectMembers(winner.name, loser.name)
	})
}

func TestNoExecutionGivesWayToOneThatIsOutOfTouch(t *testing.T) {
	scenario(t, func(r *rig) {
		laptop := r.join("laptop")
		a := r.join("a")
		b := r.join("b")

		laptop.simHost().Suspend(2 * time.Minute)
		r.Sleep(3 * usualGrace)
		r.ok(a.Close())
		r.ok(b.Close())
		d := r.join("d")
		r.Sleep(3 * time.Minute)
		laptop.expectConnectionLost()
		d.expect()
	})
}
