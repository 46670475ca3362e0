package peer_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestAStopOfEitherOfTwoNeverEndsTheOther(t *testing.T) {
	for victim := range 2 {
		scenario(t, func(r *rig) {
			both := []*actor{r.join("a").timeManaged(1), r.join("b").timeManaged(1)}
			stopped := both[victim]
			healthy := both[1-victim]
			began := r.Sim.Now()
			stopped.simHost().Pause(time.Hour / 4)
			r.Sim.Filter(func(d sim.Datagram) bool { return d.To != stopped.simHost() })
			r.advanceTogether(5, healthy)
			took := r.Sim.Now() - began
			if took < usualGrace || took > usualGrace+3*time.Second {
				r.t.Fatalf("the stopped federate was removed after %v", took)
			}

			// Even where it can reach nobody, the notice keeps it from carrying on.
			r.isolate(stopped)
			r.Sleep(time.Hour/4 + time.Minute)
			stopped.expectMembers("a", "b")

			r.Sim.Heal()
			r.Sim.Filter(nil)
			r.Sleep(usualGrace)
			stopped.expectConnectionLost()
			healthy.expect("TimeAdvanceGrant 5")
		})
	}
}

func TestOneFederateOutlastsTheStopOfAllOthers(t *testing.T) {
	scenario(t, func(r *rig) {
		others := []*actor{r.join("a").timeManaged(1), r.join("b").timeManaged(1), r.join("c").timeManaged(1)}
		last := r.join("last").timeManaged(1)

		for _, a := range others {
			a.simHost().Pause(time.Minute)
		}
		r.advanceTogether(5, last)
		last.expectMembers("last")

		r.Sleep(time.Minute)
		for _, a := range others {
			a.expectConnectionLost()
		}
	})
}

func TestAStopBehindAPortForwarderIsLikeAPartition(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		a.simHost().SetForwarded(true)
		a.simHost().Pause(time.Minute)
		r.Sleep(2 * time.Minute)
		a.expectMembers("a", "b")
		b.expectMembers("a", "b")
	})
}

func TestAnOutageLosesNobodyAndNothing(t *testing.T) {
	for _, length := range []time.Duration{9 * time.Second, 15 * time.Second, 4 * time.Minute} {
		scenario(t, func(r *rig) {
			a := r.join("a").declare().timeManaged(1)
			b := r.join("b").declare().timeManaged(1)
			c := r.join("c").declare().timeManaged(1)
			r.quiesce(a, b, c)

			r.isolate(a, b, c)
			a.send("during", at(2))
			r.Sleep(length)
			b.expectWaitsFor("a", "c")

			// The ports of a switch come back one by one.
			r.isolate(c)
			r.Sleep(5 * time.Second)
			r.Sim.Heal()
			r.advanceTogether(5, a, b, c)
			c.expect("receive Event Text=during @2", "TimeAdvanceGrant 5")

			r.Sleep(2 * usualGrace)
			a.expectMembers("a", "b", "c")
		})
	}
}

func TestASideWithoutAQuorumGivesUpAfterTheOutage(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").timeManaged(1)
		b := r.join("b").timeManaged(1)
		c := r.join("c").timeManaged(1)

		r.isolate(a, b, c)
		r.expectWait(4*time.Minute+50*time.Second, `"b" (answer)`, func(ctx context.Context) error {
			return a.AdvanceTo(ctx, peer.Float(5))
		})

		r.Sleep(20 * time.Second)
		a.expectConnectionLost()
	})
}

func TestALongGraceOutlastsTheOutageSetting(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a", graceOf(time.Hour))
		b := r.join("b", graceOf(time.Hour))
		a.simHost().Suspend(20 * time.Minute)
		r.Sleep(21 * time.Minute)
		a.expect()
		b.expectMembers("a", "b")
	})
}

func TestAPeerThatWakesGivesTheOthersTheirWholeGrace(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a", graceOf(time.Minute))
		b := r.join("b", graceOf(time.Minute))
		r.isolate(a)
		r.Sleep(5 * time.Second)
		a.simHost().Pause(2 * time.Minute)
		r.Sleep(2*time.Minute + 50*time.Second)
		r.Sim.Heal()
		r.Sleep(time.Minute)

		a.expectMembers("a", "b")
		b.expectMembers("a", "b")
	})
}

// The stop of a is short for its own grace, and longer than that of b.
func TestAShortStopEndsNobodyWithAShorterGrace(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.join("c")
		a := r.join("a").declare()
		b := r.join("b", graceOf(time.Second)).declare()

		r.Sleep(20300 * time.Millisecond)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.From != a.simHost() || d.To != b.simHost() })
		a.send("lost")
		r.Sleep(10 * time.Millisecond)
		a.simHost().Pause(2200 * time.Millisecond)
		r.Sim.Filter(nil)
		r.Sleep(30 * time.Second)
		b.expectMembers("c", "a", "b")
	})
}

// The steward is busy before a has heard that x was admitted, so a cannot answer x meanwhile.
func TestANewcomerRemovesNobodyThatHasYetToHearOfIt(t *testing.T) {
	for passed := range 4 {
		simulate(t, 1, lan, func(r *rig) {
			s := r.join("s")
			a := r.join("a")
			x := r.connect("x")
			r.Sleep(5300 * time.Millisecond)

			r.limitDatagrams(s, s, passed, a)
			r.concurrently(func() {
				r.ok(x.createAndJoin(r.ctx))
			}, func() {
				r.Sleep(5 * time.Millisecond)
				s.simHost().Occupy(3 * usualGrace)
				// The first repairs are lost too, so that x hears the steward again before a does.
				r.Sleep(3*usualGrace + time.Second)
				r.Sim.Filter(nil)
			})
			r.Sleep(5 * usualGrace)
			a.expectMembers("s", "a", "x")
		})
	}
}

func TestToolsHaveNoVote(t *testing.T) {
	scenario(t, func(r *rig) {
		var tools []*sim.Host
		for _, federateType := range []string{bystander.ToolType, bystander.ProxyType} {
			tool := r.connect(federateType)
			r.ok(errOf(tool.CreateAndJoin(r.ctx, world, peer.Federate{Name: federateType, Type: federateType})))
			tools = append(tools, tool.simHost())
		}

		a := r.join("a")
		r.Sim.Partition(tools)
		r.Sleep(2 * usualGrace)
		a.expect()
		a.expectMembers("a")
	})
}

func TestAPeerThatHasResignedHoldsNobodyUp(t *testing.T) {
	for name, silence := range map[string]func(*sim.Host){
		"stopped": func(h *sim.Host) { h.Pause(time.Minute) },
		"asleep":  func(h *sim.Host) { h.Suspend(time.Minute) },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(r *rig) {
				gone := r.join("gone", graceOf(time.Hour))
				a := r.join("a")
				execution := a.Status().Execution
				r.ok(gone.ResignFederationExecution(r.ctx, peer.NoAction))
				silence(gone.simHost())
				r.expectWait(time.Second, gone.simHost().Info().Addr.String(), func(ctx context.Context) error {
					return a.Synchronize(ctx, "go")
				})

				ctx, cancel := r.WithTimeout(r.ctx, 2*time.Second)
				defer cancel()
				r.ok(a.Synchronize(ctx, "go"))

				// Once it runs again it keeps the execution, as it did before.
				r.Sleep(2 * time.Minute)
				r.ok(a.Close())
				late := r.join("late")
				if late.Status().Execution != execution {
					r.t.Fatal("the execution ended though a peer that had joined it is connected")
				}
				gone.expect()
			})
		})
	}
}

func TestACancelledJoinOrListingNamesTheStoppedMember(t *testing.T) {
	for victim, name := range []string{`"a"`, `"b"`} {
		scenario(t, func(r *rig) {
			members := []*actor{r.join("a", graceOf(time.Hour)), r.join("b", graceOf(time.Hour))}
			late := r.connect("late")
			members[victim].simHost().Pause(time.Hour)
			r.expectWait(2*time.Second, name, late.createAndJoin)
			r.expectWait(2*time.Minute, name, func(ctx context.Context) error {
				return errOf(late.ListFederationExecutionMembers(ctx, world.Name))
			})
		})
	}
}

func TestABusyPeerIsNotTakenForDead(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").timeManaged(1)
		b := r.join("b").timeManaged(1)
		c := r.join("c").timeManaged(1)
		b.simHost().Occupy(6 * usualGrace)
		r.advanceTogether(5, a, b, c)
		a.expectMembers("a", "b", "c")
	})
}

// bigModule is too large to be read under the lock.
func bigModule(prefix string) *omt.Module {
	var text strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&text, "(class %s%d (attribute SomeAttribute reliable receive))\n", prefix, i)
	}
	return must(omt.Read(prefix+".fed", []byte("(FED (objects "+text.String()+"))")))
}

func TestLargeModelsLoadAlikeAtEveryMember(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		all := []*actor{r.join("a"), r.connect("B"), r.connect("C")}
		r.Together(2, func(i int) {
			a := all[1+i]
			r.ok(errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Modules: []*omt.Module{bigModule(a.name)}})))
		})
		all = append(all, r.join("late"))
		for _, class := range []string{"B5999", "C5999"} {
			want := must(all[0].GetObjectClassHandle(class))
			for _, a := range all {
				gives(r, want)(a.GetObjectClassHandle(class))
			}
		}
	})
}

func TestAResetProvesAnEnd(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").timeManaged(1)
		b := r.join("b").timeManaged(1)
		r.Sleep(time.Minute)

		a.simHost().SetResetsAtEnd(true)
		a.simHost().Kill()
		ctx, cancel := r.WithTimeout(r.ctx, time.Second)
		defer cancel()
		r.ok(b.AdvanceTo(ctx, peer.Float(5)))
	})
}

func TestAFederateInADebuggerOutlastsTheOthers(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").timeManaged(1)
		b := r.join("b", graceOf(time.Hour)).timeManaged(1)
		b.simHost().Pause(10 * time.Minute)
		r.Sleep(time.Minute)
		a.simHost().Kill()
		r.advanceTogether(5, b)
	})
}

func TestTheLastOfManyOnOneHostCarriesOn(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		hosts := []*sim.Host{r.Sim.NewHost()}
		var last *actor
		for i := range 20 {
			last = r.connectOn(hosts[i], fmt.Sprint(i))
			r.ok(last.createAndJoin(r.ctx))
			last.timeManaged(1)
			hosts = append(hosts, hosts[0].NewSibling())
		}

		r.Sleep(time.Minute)

		for _, h := range hosts[:19] {
			h.Kill()
		}
		ctx, cancel := r.WithTimeout(r.ctx, 2*time.Second)
		defer cancel()
		r.ok(last.AdvanceTo(ctx, peer.Float(50)))
	})
}

func TestALaptopThatWakesLearnsThatItWasOutOfTouch(t *testing.T) {
	for _, resets := range []bool{false, true} {
		scenario(t, func(r *rig) {
			laptop := r.join("laptop")
			a := r.join("a")
			b := r.join("b")
			laptop.simHost().Suspend(time.Minute)
			r.Sleep(2 * usualGrace)
			d := r.join("d")
			for _, old := range []*actor{a, b} {
				old.simHost().SetResetsAtEnd(resets)
				old.simHost().Kill()
			}
			r.Sleep(time.Minute)

			laptop.expectConnectionLost()
			d.expectMembers("d")
		})
	}
}

func TestShortStallsOfTheOthersPutOffNoRemoval(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		c := r.join("c")
		c.simHost().Suspend(time.Hour)
		for range 6 {
			a.simHost().Pause(900 * time.Millisecond)
			b.simHost().Pause(900 * time.Millisecond)
			r.Sleep(5 * time.Second)
		}
		a.expectMembers("a", "b")
	})
}

func TestAFederateThatIsBusyAndThenStoppedEndsNobody(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		a.simHost().Occupy(time.Hour)
		r.Sleep(15 * time.Second)
		a.simHost().Pause(time.Hour)
		r.Sleep(2 * usualGrace)
		b.expectMembers("b")
	})
}

func TestAFederateKeepsItsPlaceAtANewAddress(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		b := r.join("b").declare().timeManaged(1)
		c := r.join("c").declare().timeManaged(1)
		r.quiesce(a, b, c)

		a.simHost().Move()
		b.simHost().Move()
		a.send("moved", at(2))
		r.advanceTogether(5, a, b, c)
		b.expect("receive Event Text=moved @2", "TimeAdvanceGrant 5")

		r.Sleep(2 * usualGrace)
		r.join("late").expectMembers("a", "b", "c", "late")
	})
}
