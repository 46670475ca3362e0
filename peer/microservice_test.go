package peer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestOnlyAMicroservicesOutputsAreReflected(t *testing.T) {
	scenario(t, func(r *rig) {
		proxy := r.joinProxy("proxy")
		watcher := r.joinWatcher("watcher")
		owner := r.joinOwner("owner")
		r.quiesce()

		o := owner.register(cloudClass.Handle, "m")
		r.ok(owner.cloudUpdate(o, "in_A=1 Remark=hello addr_Model=m.toml@run in_B=2", peer.Tag([]byte("why"))))
		r.ok(owner.cloudUpdate(o, "in_B=")) // no result yet
		r.ok(owner.cloudUpdate(o, "addr_Model=n.toml@run"))
		r.ok(owner.cloudUpdate(o, "in_B=3", at(7)))
		first := "reflect m out_P=2 out_Q=proxy #why"
		second := "reflect m out_P=3 out_Q=proxy @7"
		watcher.expect("discover Model_microService m", "reflect m Remark=hello #why", first, second)
		owner.expect(first, second)
		if watcher.last.Producer != owner.handle || owner.last.Producer != owner.handle {
			t.Errorf("the producers are %d and %d, want %d", watcher.last.Producer, owner.last.Producer, owner.handle)
		}

		var got []string
		for _, c := range proxy.calls {
			got = append(got, fmt.Sprintf("%s %d %s %s %s", c.Federation, c.Run.Number, c.Name, c.Address, c.Inputs))
		}
		if want := []string{
			"cloud 1 m m.toml@run [2 1]",
			"cloud 1 m m.toml@run [ 1]",
			"cloud 1 m n.toml@run [3 1]",
		}; !slices.Equal(got, want) {
			t.Errorf("the calls are %q, want %q", got, want)
		}
	})
}

func TestARefusedMicroserviceUpdateHasNoEffect(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		watcher := r.joinWatcher("watcher")
		owner := r.joinOwner("owner").timeManaged(1)
		o := owner.register(cloudClass.Handle, "m")
		r.quiesce(watcher, owner)

		const whole = "addr_Model=m.toml@run in_A=1 in_B=2 Remark=x"
		r.fails(owner.cloudUpdate(o, whole), peer.ErrNoProxy)
		proxy := r.joinProxy("proxy")
		r.fails(proxy.OfferProxy(r.ctx, 1, nil), peer.ErrProxyAlreadyOffered)
		r.ok(owner.WaitForProxies(r.ctx, 1))
		r.fails(owner.cloudUpdate(o, whole, at(0.5)), peer.ErrInvalidLogicalTime)
		r.fails(owner.cloudUpdate(o, whole+" in_A=1"), peer.ErrAttributeNotDefined)
		r.fails(owner.cloudUpdate(o, whole+" Remark=y"), peer.ErrAttributeNotDefined)
		r.fails(watcher.cloudUpdate(o, "in_A=1"), peer.ErrAttributeNotOwned)
		r.fails(owner.cloudUpdate(o, "in_A=1 in_B=2"), peer.ErrMicroserviceIncomplete)
		r.fails(owner.cloudUpdate(o, "addr_Model=m.toml@run in_A=1"), peer.ErrMicroserviceIncomplete)

		inputsOnly := r.joinTo(cloud, "inputs only")
		r.ok(inputsOnly.PublishObjectClassAttributes(cloudClass.Handle, cloudAll[:3]))
		withoutOutputs := inputsOnly.register(cloudClass.Handle, "n")
		r.fails(inputsOnly.cloudUpdate(withoutOutputs, "addr_Model=m.toml@run in_A=1 in_B=2"), peer.ErrAttributeNotOwned)
		watcher.expect("discover Model_microService n")
		if len(proxy.calls) > 0 {
			t.Errorf("the proxy got %v", proxy.calls)
		}
	})
}

func TestMicroserviceResultsUseTheOutputsRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		r.joinProxy("proxy")
		owner := r.joinOwner("owner")
		near := r.joinTo(cloud, "near")
		far := r.joinTo(cloud, "far")
		zone := func(a *actor, lower uint64) []peer.AttributeRegions {
			dimension := must(cloudModel.Dimension("Zone")).Handle
			region := must(a.NewRegion(peer.Range{Dimension: dimension, Lower: lower, Upper: lower + 10}))
			return attributesIn(cloudAttributes("out_P"), region)
		}

		r.ok(near.SubscribeObjectClassAttributesWithRegions(cloudClass.Handle, zone(near, 5)))
		r.ok(far.SubscribeObjectClassAttributesWithRegions(cloudClass.Handle, zone(far, 50)))
		r.ok(far.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAttributes("out_Q")))
		o := owner.register(cloudClass.Handle, "m")
		r.ok(owner.AssociateRegionsForUpdates(o, zone(owner, 0)))
		r.quiesce(owner, near, far)

		owner.cloudCall(o, "1")
		near.expect("reflect m out_P=1")
		far.expect("reflect m out_Q=proxy")
		owner.expect("reflect m out_P=1", "reflect m out_Q=proxy")
	})
}

func TestTimeNeverPassesAnOpenCall(t *testing.T) {
	scenario(t, func(r *rig) {
		proxy := r.joinProxy("proxy")
		watcher := r.joinWatcher("watcher").timeManaged(1)
		owner := r.joinOwner("owner").timeManaged(1)
		proxy.before = func(call peer.MicroserviceCall) error {
			if call.Name == "slow" {
				r.Sleep(3 * quietTime)
			}
			return nil
		}

		slow := owner.register(cloudClass.Handle, "slow")
		quick := owner.register(cloudClass.Handle, "quick")
		r.quiesce(watcher, owner)

		owner.cloudCall(slow, "1", at(5))
		owner.cloudCall(quick, "2", at(5))
		r.ok(owner.TimeAdvanceRequest(peer.Float(5)))
		r.ok(watcher.TimeAdvanceRequest(peer.Float(5)))
		owner.expect()
		watcher.expect()
		waits := fmt.Sprint(owner.Status().Waits)
		if len(proxy.calls) != 2 || waits != `["proxy" (microservice call "m.toml@run")]` {
			t.Errorf("%d calls have started, and the owner waits for %s", len(proxy.calls), waits)
		}

		r.Sleep(2 * quietTime)
		for _, a := range []*actor{owner, watcher} {
			a.expect("reflect slow out_P=1 out_Q=proxy @5", "reflect quick out_P=2 out_Q=proxy @5", "TimeAdvanceGrant 5")
		}
	})
}

func TestWhatAnOwnerDoesNextWaitsForItsOpenCall(t *testing.T) {
	for name, next := range map[string]func(*actor, peer.ObjectInstanceHandle) error{
		"disable regulation": func(a *actor, _ peer.ObjectInstanceHandle) error { return a.DisableTimeRegulation() },
		"resign":             func(a *actor, _ peer.ObjectInstanceHandle) error { return a.Close() },
		"delete": func(a *actor, o peer.ObjectInstanceHandle) error {
			return errors.Join(errOf(a.DeleteObjectInstance(a.rig.ctx, o, at(5))), a.TimeAdvanceRequest(peer.Float(9)))
		},
	} {
		for _, embedded := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " embedded ", embedded), func(t *testing.T) {
				simulate(t, 1, lossy, func(r *rig) {
					watcher := r.joinWatcher("watcher")
					owner := r.joinOwner("owner").timeManaged(1)
					host := owner
					if !embedded {
						host = r.joinTo(cloud, "proxy")
					}
					host.offerCloud().takes(time.Second)
					must(watcher.Constrain(r.ctx))
					o := owner.register(cloudClass.Handle, "m")
					r.quiesce(watcher, owner)

					r.ok(watcher.TimeAdvanceRequest(peer.Float(9)))
					owner.cloudCall(o, "1", at(5))
					r.ok(next(owner, o))
					must(watcher.AwaitGrant(r.ctx))
					want := "reflect m out_P=1 out_Q=" + host.name + " @5"
					if watcher.log[0] != want {
						t.Errorf("got %q, want %q first", watcher.log, want)
					}
				})
			})
		}
	}
}

// Two owners answer each other's results, with long gaps and a short lookahead, beside a bystander.
func TestNextMessageFederatesAreNeverGrantedPastAResult(t *testing.T) {
	const rounds, gap, end = 12, 10.0, 1e6
	for seed := range uint64(12) {
		simulate(t, seed, lossy, func(r *rig) {
			r.joinProxy("proxy").takes(time.Duration(seed%3) * time.Millisecond)
			var actors []*actor
			for i := range 3 {
				a := r.joinWatcher(fmt.Sprint("f", i)).timeManaged(0.001)
				r.ok(a.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
				actors = append(actors, a)
			}
			r.Together(len(actors), func(i int) {
				a := actors[i]
				o := a.register(cloudClass.Handle, a.name)
				r.Sleep(quietTime)
				if i == 0 {
					a.cloudCall(o, "x", at(gap))
				}
				for round := 1; round <= rounds; round++ {
					now := float64(round) * gap
					granted := must(a.AdvanceToNextMessage(r.ctx, peer.Float(end)))
					if granted != peer.Float(now) || a.last.Time != granted {
						t.Fatalf("seed %d: %s was granted %v after a result for %v, want %v",
							seed, a.name, granted, a.last.Time, now)
					}
					if round%2 == i && round < rounds {
						a.cloudCall(o, "x", at(now+gap))
					}
				}
				must(a.AdvanceToNextMessage(r.ctx, peer.Float(end)))
			})
		})
	}
}

func TestAFailedCallIsReportedAndTimeMovesOn(t *testing.T) {
	scenario(t, func(r *rig) {
		proxy := r.joinProxy("proxy")
		watcher := r.joinWatcher("watcher").timeManaged(1)
		owner := r.joinOwner("owner").timeManaged(1)
		o := owner.register(cloudClass.Handle, "m")
		r.quiesce(watcher, owner)

		step := func(to float64, cause string) {
			r.ok(owner.TimeAdvanceRequest(peer.Float(to)))
			r.ok(watcher.TimeAdvanceRequest(peer.Float(to)))
			must(owner.AwaitGrant(r.ctx))
			grant := fmt.Sprint("TimeAdvanceGrant ", to)
			owner.expect("MicroserviceFailed m the microservice call gave no result: "+cause, grant)
			watcher.expect(grant)
		}
		proxy.before = func(peer.MicroserviceCall) error { return errors.New("out of order") }
		owner.cloudCall(o, "1", at(1))
		step(1, `"m" through proxy "proxy": out of order`)

		proxy.takes(time.Minute)
		owner.cloudCall(o, "2", at(2))
		proxy.simHost().Kill()
		step(2, `service "m.toml@run": no federate offers to be the microservice proxy`)
	})
}

func TestMoreCallersThanOpenCallsTakeTurns(t *testing.T) {
	const mostOpen, callers = 4096, 200
	simulate(t, 1, lan, func(r *rig) {
		proxy, owner, o := r.joinSlowProxyAndOwner()
		for range mostOpen {
			owner.cloudCall(o, "")
		}
		r.Together(callers, func(i int) {
			if i%2 == 0 {
				owner.cloudCall(o, "")
				return
			}
			briefly, cancel := r.WithTimeout(r.ctx, time.Second/2)
			defer cancel()
			r.fails(errOf(owner.UpdateAttributeValues(briefly, o, []peer.AttributeValue{{Handle: cloudAll[1]}})),
				context.DeadlineExceeded)
		})
		proxy.before = nil
		r.ok(owner.Close())
		if len(proxy.calls) != mostOpen+callers/2 {
			t.Errorf("%d calls were made", len(proxy.calls))
		}
	})
}

func TestAStandbyTakesOverTheOpenCalls(t *testing.T) {
	for name, leave := range map[string]func(*cloudProxy){
		"withdraws": func(p *cloudProxy) { p.rig.ok(p.WithdrawProxy(p.rig.ctx)) },
		"resigns":   func(p *cloudProxy) { p.rig.ok(p.Close()) },
		"is killed": func(p *cloudProxy) { p.simHost().Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(r *rig) {
				first := r.joinProxy("first").takes(2 * quietTime)
				second := r.joinProxy("second")
				third := r.joinProxy("third")
				watcher := r.joinWatcher("watcher")
				owner := r.joinOwner("owner")
				o := owner.register(cloudClass.Handle, "m")
				r.quiesce(watcher, owner)

				owner.cloudCall(o, "1")
				owner.cloudCall(o, "2")
				r.Sleep(quietTime)
				leave(first)
				r.Sleep(4 * quietTime)
				for _, a := range []*actor{owner, watcher} {
					a.expect("reflect m out_P=1 out_Q=second", "reflect m out_P=2 out_Q=second")
				}
				was := first.calls[0]
				again := second.calls[0]
				if was.ID != again.ID || was.Run != again.Run || again.ID == second.calls[1].ID {
					t.Errorf("the first proxy got %+v, and the second %+v", first.calls, second.calls)
				}
				proxies := must(owner.Proxies())
				if !slices.Equal(proxies, []peer.FederateHandle{second.handle, third.handle}) {
					t.Errorf("the proxies are %v", proxies)
				}
			})
		})
	}
}

// blockAllBut keeps what the proxy sends from each of the actors whose bit is not set in reached.
func (p *cloudProxy) blockAllBut(reached int, actors []*actor) {
	for i, a := range actors {
		if reached&(1<<i) == 0 {
			p.rig.Sim.Block(p.simHost(), a.simHost())
		}
	}
}

func TestAResultThatReachedAnybodyIsTheOneThatAllGet(t *testing.T) {
	// The bits of reached say which of three federates get the result before its proxy is killed.
	for reached := range 8 {
		for _, standby := range []bool{true, false} {
			simulate(t, uint64(reached), lan, func(r *rig) {
				first := r.joinProxy("first")
				if standby {
					r.joinProxy("second")
				}
				all := []*actor{r.joinOwner("owner"), r.joinWatcher("a"), r.joinWatcher("b")}
				o := all[0].register(cloudClass.Handle, "m")
				r.quiesce(all...)

				first.before = func(peer.MicroserviceCall) error {
					first.blockAllBut(reached, all)
					return nil
				}
				all[0].cloudCall(o, "1")
				r.Sleep(10 * time.Millisecond)
				first.simHost().Kill()
				r.Sim.Heal()
				r.Sleep(quietTime)
				for _, a := range all {
					switch {
					case reached != 0:
						a.expect("reflect m out_P=1 out_Q=first")
					case standby:
						a.expect("reflect m out_P=1 out_Q=second")
					case a != all[0]:
						a.expect()
					}
				}
			})
		}
	}
}

func TestEveryResultIsReflectedOnceWhileProxiesDie(t *testing.T) {
	const steps, objects = 15, 4
	for seed := range uint64(15) {
		simulate(t, seed, lossy, func(r *rig) {
			proxies := []*cloudProxy{r.joinProxy("p0"), r.joinProxy("p1").takes(100 * time.Microsecond), r.joinProxy("p2")}
			all := []*actor{
				r.joinOwner("owner").timeManaged(1),
				r.joinWatcher("a").timeManaged(1),
				r.joinWatcher("b").timeManaged(1),
			}

			var handles []peer.ObjectInstanceHandle
			for i := range objects {
				handles = append(handles, all[0].register(cloudClass.Handle, fmt.Sprint("m", i)))
			}
			r.quiesce(all...)

			kill := func(victim *cloudProxy) {
				r.Sim.Wait(func() bool { return len(victim.calls) > int(seed) })
				r.Sleep(time.Duration(seed) * 20 * time.Microsecond)
				r.kill(victim.actor)
			}
			takeSteps := func(a *actor, callsPerStep int) {
				for step := 1; step <= steps; step++ {
					for n := range callsPerStep {
						a.cloudCall(handles[n%objects], fmt.Sprint(n), at(float64(step)))
					}
					r.ok(a.AdvanceTo(r.ctx, peer.Float(float64(step))))
				}
			}

			r.concurrently(
				func() { takeSteps(all[0], 2*objects) },
				func() { takeSteps(all[1], 0) },
				func() { takeSteps(all[2], 0) },
				func() { kill(proxies[0]) },
				func() { kill(proxies[1]) },
			)

			got := all[0].log
			if len(got) != steps*(2*objects+1) || !slices.Equal(got, all[1].log) || !slices.Equal(got, all[2].log) {
				t.Fatalf("seed %d: the federates got\n%q\n%q\n%q", seed, got, all[1].log, all[2].log)
			}
		})
	}
}

func TestTheCallsOfALostOwnerAreAbandoned(t *testing.T) {
	scenario(t, func(r *rig) {
		r.joinProxy("proxy").takes(2 * quietTime)
		watcher := r.joinWatcher("watcher").timeManaged(1)
		owner := r.joinOwner("owner").timeManaged(1)
		r.ok(owner.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
		o := owner.register(cloudClass.Handle, "m")
		r.quiesce(watcher)

		owner.cloudCall(o, "1", at(1))
		r.Sleep(quietTime)
		owner.simHost().Kill()
		r.ok(watcher.AdvanceTo(r.ctx, peer.Float(2)))
		r.Sleep(4 * quietTime)
		r.ok(watcher.AdvanceTo(r.ctx, peer.Float(3)))
		watcher.expect("TimeAdvanceGrant 2", "TimeAdvanceGrant 3")
	})
}

func TestAMicroserviceObjectKeepsItsInputsWhenItChangesOwner(t *testing.T) {
	for name, giveUp := range map[string]func(*actor, peer.ObjectInstanceHandle) error{
		"divest": func(a *actor, o peer.ObjectInstanceHandle) error {
			return a.UnconditionalAttributeOwnershipDivestiture(a.rig.ctx, o, cloudAll, nil)
		},
		"resign": func(a *actor, _ peer.ObjectInstanceHandle) error {
			return a.ResignFederationExecution(a.rig.ctx, peer.UnconditionallyDivestAttributes)
		},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(r *rig) {
				proxy := r.joinProxy("proxy").takes(time.Millisecond)
				owner := r.joinOwner("first")

				r.ok(owner.WaitForProxies(r.ctx, 1))
				o := owner.register(cloudClass.Handle, "m")
				owner.cloudCall(o, "1")
				for i, values := range []string{"in_A=b", "in_B=2"} {
					heir := r.joinWatcher(fmt.Sprint("heir", i))
					r.ok(heir.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
					r.ok(giveUp(owner, o))
					owner = heir
					r.quiesce(owner)

					r.ok(owner.AttributeOwnershipAcquisition(o, cloudAll, nil))
					r.quiesce(owner)
					r.ok(owner.cloudUpdate(o, values))
				}
				owner.expect("reflect m out_P=2 out_Q=proxy")

				for i, want := range []string{"[1 a]", "[1 b]", "[2 b]"} {
					c := proxy.calls[i]
					if fmt.Sprintf("%s", c.Inputs) != want || c.Object != o || c.Run != proxy.calls[0].Run {
						t.Errorf("call %d is %+v, want inputs %s", i, c, want)
					}
				}
			})
		})
	}
}

func TestAnUpdateWaitsWhileTooManyCallsAreOpen(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const mostOpen = 4096
		proxy, owner, o := r.joinSlowProxyAndOwner()

		for range mostOpen {
			owner.cloudCall(o, "1")
		}
		short, cancel := r.WithTimeout(r.ctx, quietTime)
		defer cancel()
		values := []peer.AttributeValue{{Handle: cloudAll[1], Data: []byte("2")}}
		_, err := owner.UpdateAttributeValues(short, o, values)
		wait, isWait := errors.AsType[*peer.WaitError](err)
		if !isWait || wait.Waits[0].Kind != peer.WaitMicroservice {
			t.Fatalf("got %v", err)
		}

		proxy.before = nil
		r.ok(errOf(owner.UpdateAttributeValues(r.ctx, o, values)))
		r.ok(owner.Close())
		if len(proxy.calls) != mostOpen+1 {
			t.Errorf("the proxy got %d calls", len(proxy.calls))
		}
	})
}
