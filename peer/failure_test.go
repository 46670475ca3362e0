package peer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func (r *rig) advanceTogether(to float64, actors ...*actor) {
	r.Together(len(actors), func(i int) { r.ok(actors[i].AdvanceTo(r.ctx, peer.Float(to))) })
}

func TestFieldCase02JoinNeedsNeitherCallbacksNorLuck(t *testing.T) {
	for dropped := range 12 {
		simulate(t, 1, lan, func(r *rig) {
			a := r.join("a")
			b := r.connect("b")
			sent := 0
			r.Sim.Filter(func(d sim.Datagram) bool {
				if d.From == a.simHost() {
					sent++
				}
				return d.From != a.simHost() || sent != dropped+1
			})
			r.ok(errOf(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "b"})))
			a.expectMembers("a", "b")
			b.expectMembers("a", "b")
		})
	}
}

func TestFieldCase03OneOfEightCreatorsWins(t *testing.T) {
	scenario(t, func(r *rig) {
		winners := 0
		executions := map[uint64]int{}
		r.Together(8, func(i int) {
			a := r.connect("")
			err := a.CreateFederationExecution(r.ctx, world)
			if err == nil {
				winners++
			} else {
				r.fails(err, peer.ErrFederationExecutionAlreadyExists)
			}
			r.ok(errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
			executions[a.Status().Execution]++
		})
		if winners != 1 || len(executions) != 1 {
			r.t.Fatalf("%d created it, and they joined %v", winners, executions)
		}
	})
}

func TestFieldCase03TwoExecutionsThatMeetStayApart(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.connect("a")
		b := r.connect("b")
		c := r.connect("c")
		d := r.connect("d")
		r.joinApart([]*actor{a, b}, []*actor{c, d})

		for _, x := range []*actor{a, b, c, d} {
			x.expectStarting("ReportFederationNameClash")
		}
		a.expectMembers("a", "b")
		c.expectMembers("c", "d")
	})
}

func TestFieldCase04AllWorksWithoutMulticast(t *testing.T) {
	scenario(t, func(r *rig) {
		r.Sim.Filter(func(d sim.Datagram) bool { return !d.Group.IsValid() })
		a := r.join("a").declare()
		b := r.join("b").declare()
		c := r.join("c").declare()
		o := a.register(thing, "ball")
		r.Sleep(quietTime)
		a.update(o, label, "red")
		b.expect("discover Thing ball", "reflect ball Label=red")
		c.expect("discover Thing ball", "reflect ball Label=red")
	})
}

func TestFieldCase07ACrashFreesTime(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		b := r.join("b").declare().timeManaged(1)
		m := r.joinManager("m")

		b.register(thing, "ball")
		r.ok(a.TimeAdvanceRequest(peer.Float(5)))
		a.expect("discover Thing ball")

		b.simHost().Kill()
		a.expect("remove", "TimeAdvanceGrant 5")
		m.expectReports(m.takeReports(), momReport{"HLAreportFederateLost", momValues{
			"HLAfederate": peer.EncodeHandle(b.handle), "HLAfederateName": momText("b"), "HLAtimeStamp": momTime(1),
		}})
	})
}

func TestFieldCase08EverySurvivorSeesEachKill(t *testing.T) {
	for _, order := range [][]int{{0, 1, 2}, {1, 0, 3}, {2, 3, 0}, {3, 2, 1}} {
		scenario(t, func(r *rig) {
			var all []*actor
			for _, name := range []string{"a", "b", "c", "d"} {
				a := r.join(name).declare().timeManaged(1)
				r.ok(a.SetAutomaticResignDirective(r.ctx, peer.DeleteObjects))
				a.register(thing, name+"1")
				a.register(thing, name+"2")
				all = append(all, a)
			}
			r.quiesce(all...)
			left := slices.Clone(all)
			for step, victim := range order {
				all[victim].simHost().Kill()
				left = slices.DeleteFunc(left, func(a *actor) bool { return a == all[victim] })
				r.advanceTogether(float64(10*step+10), left...)
				for _, a := range left {
					a.expect("remove", "remove", fmt.Sprint("TimeAdvanceGrant ", 10*step+10))
				}
			}
		})
	}
}

func TestFieldCase09ALongGraceOutlastsADebugger(t *testing.T) {
	scenario(t, func(r *rig) {
		b := r.join("b", graceOf(time.Hour)).timeManaged(1)
		a := r.join("a").timeManaged(1)
		c := r.join("c").timeManaged(1)
		b.simHost().Pause(time.Minute)
		r.ok(a.TimeAdvanceRequest(peer.Float(5)))
		r.ok(c.TimeAdvanceRequest(peer.Float(5)))
		r.Sleep(time.Minute)

		a.expect()
		r.advanceTogether(5, b)
		a.expect("TimeAdvanceGrant 5")
		b.expectMembers("b", "a", "c")
	})
}

func TestFieldCase09AnEvictedFederateIsShutOut(t *testing.T) {
	scenario(t, func(r *rig) {
		b := r.join("b").declare()
		a := r.join("a").declare()
		c := r.join("c").declare()
		r.quiesce(a, b, c)

		b.simHost().Pause(time.Minute)
		r.Sleep(time.Minute - time.Microsecond)
		a.expectMembers("a", "c")

		b.send("too late")
		b.expectConnectionLost()
		a.expect()
		c.expect()
	})
}

func TestFieldCase10ARestartedFederateIsANewOne(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b").declare()

		r.ok(b.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
		o := b.register(thing, "ball")
		a.expect("discover Thing ball")

		b.simHost().Kill()
		again := r.join("b").declare()
		r.quiesce(a, again)
		owned, _ := again.IsAttributeOwnedByFederate(o, label)
		if owned || again.handle == b.handle {
			r.t.Fatalf("it has the handle %d after %d, and owns the label: %v", again.handle, b.handle, owned)
		}

		r.ok(a.QueryAttributeOwnership(o, justLabel))
		a.expect("AttributeIsNotOwned ball [Label]")
	})
}

func TestFieldCase35LostGossipEvictsNobody(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").timeManaged(1)
		b := r.join("b").timeManaged(1)
		c := r.join("c").timeManaged(1)

		r.Sim.BlockGossip(b.simHost(), true)
		r.ok(a.TimeAdvanceRequest(peer.Float(5)))
		r.ok(c.TimeAdvanceRequest(peer.Float(5)))
		r.Sleep(6 * usualGrace)
		a.expect()
		a.expectMembers("a", "b", "c")

		r.advanceTogether(5, b)
		a.expect("TimeAdvanceGrant 5")

		// Once its data stops too, nobody passes its bound before all have removed it.
		r.Sim.Partition([]*sim.Host{b.simHost()})
		c.expect("TimeAdvanceGrant 5")
		r.ok(c.TimeAdvanceRequest(peer.Float(10)))
		r.advanceTogether(10, a)
		a.expectMembers("a", "c")
		c.expect("TimeAdvanceGrant 10")
		c.expectMembers("a", "c")
	})
}

func TestOnlyAQuorumCarriesOn(t *testing.T) {
	// Each letter is a federate. Those in apart are cut off from the rest, and those in stays carry on.
	for _, c := range []struct{ all, apart, stays string }{
		{all: "abcde", apart: "ab", stays: "cde"},
		{all: "abcd", apart: "ad", stays: "ad"},
		{all: "abcd", apart: "cd", stays: "ab"},
		{all: "ab", apart: "a", stays: "a"},
		{all: "abc", apart: "a", stays: "bc"},
	} {
		scenario(t, func(r *rig) {
			var all []*actor
			var apart []*sim.Host
			for name := range strings.SplitSeq(c.all, "") {
				all = append(all, r.join(name))
				if strings.Contains(c.apart, name) {
					apart = append(apart, all[len(all)-1].simHost())
				}
			}

			r.Sim.Partition(apart)
			r.Sleep(2 * usualGrace)
			r.Sim.Heal()
			for _, a := range all {
				if strings.Contains(c.stays, a.name) {
					a.expect()
					a.expectMembers(strings.Split(c.stays, "")...)
				} else {
					a.expectConnectionLost()
				}
			}
		})
	}
}

func TestEverySideCanCarryOnAlone(t *testing.T) {
	scenario(t, func(r *rig) {
		f := world
		f.CarryOnAlone = true
		a := r.joinTo(f, "a").declare().timeManaged(1)
		b := r.joinTo(f, "b").declare().timeManaged(1)
		c := r.joinTo(f, "c").declare().timeManaged(1)
		r.Sim.Partition([]*sim.Host{c.simHost()})
		r.advanceTogether(5, a, b, c)
		r.Sim.Heal()
		r.quiesce(a, b, c)

		a.send("ours", at(6))
		r.advanceTogether(10, a, b, c)
		b.expect("receive Event Text=ours @6", "TimeAdvanceGrant 10")
		c.expect("TimeAdvanceGrant 10")
		a.expectMembers("a", "b")
		c.expectMembers("c")
	})
}

func TestAnIdlePeerLearnsThatItWasRemoved(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		c := r.join("c")

		r.Sim.Filter(func(d sim.Datagram) bool { return d.To != c.simHost() })
		r.ok(a.SetAutomaticResignDirective(r.ctx, peer.NoAction))
		r.Sim.Filter(nil)
		r.Sleep(usualGrace)
		b.expectMembers("a", "b")
		c.expectConnectionLost()
	})
}

func TestAFederateThatJoinsAgainForgetsItsLostConnection(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.join("a")
		b := r.join("b")
		b.simHost().Pause(2 * usualGrace)
		r.Sleep(3 * usualGrace)
		b.expectConnectionLost()

		r.ok(b.createAndJoin(r.ctx))
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		_, err := b.QueryLogicalTime()
		r.fails(err, peer.ErrFederateNotExecutionMember)
		if errors.Is(err, peer.ErrNotConnected) {
			t.Errorf("after a resignation, a service still fails with %v", err)
		}
	})
}

func TestTheLastOfTwoCarriesOnWhenTheOtherIsKilledInADebugger(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a", graceOf(time.Hour)).timeManaged(1)
		b := r.join("b").timeManaged(1)
		a.simHost().Pause(time.Hour)
		r.Sleep(time.Minute)
		a.simHost().Kill()
		r.advanceTogether(5, b)
	})
}

// To b this looks like the test above, so a must not have carried on without it.
func TestAFederateWithALongGraceLeavesNoSecondSide(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a", graceOf(time.Hour))
		b := r.join("b")
		execution := b.Status().Execution
		r.Sim.Partition([]*sim.Host{b.simHost()})
		r.Sleep(2 * usualGrace)
		late := r.join("late")

		a.simHost().Kill()
		r.Sim.Heal()
		r.Sleep(2 * usualGrace)
		b.expectMembers("b")
		if late.Status().Execution == execution {
			r.t.Fatal("two sides carry on")
		}
	})
}
