package peer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

var (
	cloudModule = must(omt.ReadFile("testdata/microservice.xml"))
	cloud       = peer.Federation{Name: "cloud", Modules: []*omt.Module{cloudModule}}
	cloudModel  = must(omt.Standard().Merge(cloudModule))
	cloudClass  = must(cloudModel.ObjectClass("Model_microService"))
)

func cloudAttributes(names ...string) (handles []peer.AttributeHandle) {
	for _, name := range names {
		handles = append(handles, must(cloudClass.Attribute(name)).Handle)
	}
	return handles
}

var cloudAll = cloudAttributes("addr_Model", "in_A", "in_B", "out_P", "out_Q", "Remark")

// cloudProxy answers a call with its first input as out_P, and its own name as out_Q.
type cloudProxy struct {
	*actor
	calls []peer.MicroserviceCall
	// before, if set, runs first and may fail the call.
	before func(peer.MicroserviceCall) error
}

func (r *rig) cloudProxy(name string) *cloudProxy { return r.joinTo(cloud, name).offerCloud() }

func (a *actor) offerCloud() *cloudProxy {
	p := &cloudProxy{actor: a}
	a.rig.ok(a.OfferProxy(a.rig.ctx, int64(a.handle), func(_ context.Context, call peer.MicroserviceCall) ([][]byte, error) {
		p.calls = append(p.calls, call)
		if p.before != nil {
			if err := p.before(call); err != nil {
				return nil, err
			}
		}
		if len(call.Inputs[0]) == 0 {
			return nil, nil
		}
		return [][]byte{call.Inputs[0], []byte(a.name)}, nil
	}))
	return p
}

func (p *cloudProxy) takes(d time.Duration) *cloudProxy {
	p.before = func(peer.MicroserviceCall) error {
		p.rig.Sleep(d)
		return nil
	}
	return p
}

func (r *rig) cloudWatcher(name string) *actor {
	a := r.joinTo(cloud, name)
	r.ok(a.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAll))
	return a
}

func (r *rig) cloudOwner(name string) *actor {
	a := r.joinTo(cloud, name)
	r.ok(a.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
	return a
}

// cloudUpdate updates the attributes that values gives as "NAME=value NAME=value".
func (a *actor) cloudUpdate(o peer.ObjectInstanceHandle, values string, options ...peer.SendOption) error {
	var list []peer.AttributeValue
	for field := range strings.FieldsSeq(values) {
		name, data, _ := strings.Cut(field, "=")
		list = append(list, peer.AttributeValue{Handle: cloudAttributes(name)[0], Data: []byte(data)})
	}
	return errOf(a.UpdateAttributeValues(a.rig.ctx, o, list, options...))
}

// cloudCall makes a call whose out_P will be value.
func (a *actor) cloudCall(o peer.ObjectInstanceHandle, value string, options ...peer.SendOption) {
	a.rig.t.Helper()
	a.rig.ok(a.cloudUpdate(o, "addr_Model=m.toml@run in_A=a in_B="+value, options...))
}

func TestOnlyAMicroservicesOutputsAreReflected(t *testing.T) {
	scenario(t, func(r *rig) {
		proxy := r.cloudProxy("proxy")
		watcher := r.cloudWatcher("watcher")
		owner := r.cloudOwner("owner")
		r.settle()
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
		if want := []string{"cloud 1 m m.toml@run [2 1]", "cloud 1 m m.toml@run [ 1]", "cloud 1 m n.toml@run [3 1]"}; !slices.Equal(got, want) {
			t.Errorf("the calls are %q, want %q", got, want)
		}
	})
}

func TestARefusedMicroserviceUpdateHasNoEffect(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		watcher := r.cloudWatcher("watcher")
		owner := r.cloudOwner("owner").timed(1)
		o := owner.register(cloudClass.Handle, "m")
		r.settle(watcher, owner)
		const whole = "addr_Model=m.toml@run in_A=1 in_B=2 Remark=x"
		r.fails(owner.cloudUpdate(o, whole), peer.ErrNoProxy)
		proxy := r.cloudProxy("proxy")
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
		r.fails(inputsOnly.cloudUpdate(inputsOnly.register(cloudClass.Handle, "n"), "addr_Model=m.toml@run in_A=1 in_B=2"), peer.ErrAttributeNotOwned)
		watcher.expect("discover Model_microService n")
		if len(proxy.calls) > 0 {
			t.Errorf("the proxy got %v", proxy.calls)
		}
	})
}

func TestMicroserviceResultsUseTheOutputsRegions(t *testing.T) {
	scenario(t, func(r *rig) {
		r.cloudProxy("proxy")
		owner := r.cloudOwner("owner")
		near := r.joinTo(cloud, "near")
		far := r.joinTo(cloud, "far")
		zone := func(a *actor, lower uint64) []peer.AttributeRegions {
			dimension := must(cloudModel.Dimension("Zone")).Handle
			region := must(a.NewRegion(peer.Range{Dimension: dimension, Lower: lower, Upper: lower + 10}))
			return []peer.AttributeRegions{{Attributes: cloudAttributes("out_P"), Regions: []peer.RegionHandle{region}}}
		}
		r.ok(near.SubscribeObjectClassAttributesWithRegions(cloudClass.Handle, zone(near, 5)))
		r.ok(far.SubscribeObjectClassAttributesWithRegions(cloudClass.Handle, zone(far, 50)))
		r.ok(far.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAttributes("out_Q")))
		o := owner.register(cloudClass.Handle, "m")
		r.ok(owner.AssociateRegionsForUpdates(o, zone(owner, 0)))
		r.settle(owner, near, far)
		owner.cloudCall(o, "1")
		near.expect("reflect m out_P=1")
		far.expect("reflect m out_Q=proxy")
		owner.expect("reflect m out_P=1", "reflect m out_Q=proxy")
	})
}

func TestTimeNeverPassesAnOpenCall(t *testing.T) {
	scenario(t, func(r *rig) {
		proxy := r.cloudProxy("proxy")
		watcher := r.cloudWatcher("watcher").timed(1)
		owner := r.cloudOwner("owner").timed(1)
		proxy.before = func(call peer.MicroserviceCall) error {
			if call.Name == "slow" {
				r.Sleep(3 * quietTime)
			}
			return nil
		}
		slow := owner.register(cloudClass.Handle, "slow")
		quick := owner.register(cloudClass.Handle, "quick")
		r.settle(watcher, owner)
		owner.cloudCall(slow, "1", at(5))
		owner.cloudCall(quick, "2", at(5))
		r.ok(errors.Join(owner.TimeAdvanceRequest(peer.Float(5)), watcher.TimeAdvanceRequest(peer.Float(5))))
		owner.expect()
		watcher.expect()
		if waits := fmt.Sprint(owner.Status().Waits); len(proxy.calls) != 2 || waits != `["proxy" (microservice call "m.toml@run")]` {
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
					watcher := r.cloudWatcher("watcher")
					owner := r.cloudOwner("owner").timed(1)
					host := owner
					if !embedded {
						host = r.joinTo(cloud, "proxy")
					}
					host.offerCloud().takes(time.Second)
					must(watcher.Constrain(r.ctx))
					o := owner.register(cloudClass.Handle, "m")
					r.settle(watcher, owner)
					r.ok(watcher.TimeAdvanceRequest(peer.Float(9)))
					owner.cloudCall(o, "1", at(5))
					r.ok(next(owner, o))
					must(watcher.AwaitGrant(r.ctx))
					if want := "reflect m out_P=1 out_Q=" + host.name + " @5"; watcher.log[0] != want {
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
			r.cloudProxy("proxy").takes(time.Duration(seed%3) * time.Millisecond)
			var actors []*actor
			for i := range 3 {
				a := r.cloudWatcher(fmt.Sprint("f", i)).timed(0.001)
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
					if granted := must(a.AdvanceToNextMessage(r.ctx, peer.Float(end))); granted != peer.Float(now) || a.last.Time != granted {
						t.Fatalf("seed %d: %s was granted %v after a result for %v, want %v", seed, a.name, granted, a.last.Time, now)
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
		proxy := r.cloudProxy("proxy")
		watcher := r.cloudWatcher("watcher").timed(1)
		owner := r.cloudOwner("owner").timed(1)
		o := owner.register(cloudClass.Handle, "m")
		r.settle(watcher, owner)
		step := func(to float64, cause string) {
			r.ok(errors.Join(owner.TimeAdvanceRequest(peer.Float(to)), watcher.TimeAdvanceRequest(peer.Float(to))))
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
		r.Host(proxy.Peer).Kill()
		step(2, `service "m.toml@run": no federate offers to be the microservice proxy`)
	})
}

// slowCloud returns a proxy that takes a second for each call, and an owner that has seen how small its results are.
func (r *rig) slowCloud() (*cloudProxy, *actor, peer.ObjectInstanceHandle) {
	proxy := r.cloudProxy("proxy")
	owner := r.cloudOwner("owner")
	o := owner.register(cloudClass.Handle, "m")
	owner.cloudCall(o, "1")
	r.settle(owner)
	proxy.calls = nil
	return proxy.takes(time.Second), owner, o
}

func TestMoreCallersThanOpenCallsTakeTurns(t *testing.T) {
	const mostOpen, callers = 4096, 200
	simulate(t, 1, lan, func(r *rig) {
		proxy, owner, o := r.slowCloud()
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
			r.fails(errOf(owner.UpdateAttributeValues(briefly, o, []peer.AttributeValue{{Handle: cloudAll[1]}})), context.DeadlineExceeded)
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
		"is killed": func(p *cloudProxy) { p.rig.Host(p.Peer).Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(r *rig) {
				first := r.cloudProxy("first").takes(2 * quietTime)
				second := r.cloudProxy("second")
				third := r.cloudProxy("third")
				watcher := r.cloudWatcher("watcher")
				owner := r.cloudOwner("owner")
				o := owner.register(cloudClass.Handle, "m")
				r.settle(watcher, owner)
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
				if got := must(owner.Proxies()); !slices.Equal(got, []peer.FederateHandle{second.handle, third.handle}) {
					t.Errorf("the proxies are %v", got)
				}
			})
		})
	}
}

func TestAResultThatReachedAnybodyIsTheOneThatAllGet(t *testing.T) {
	for reached := range 8 {
		for _, standby := range []bool{true, false} {
			simulate(t, uint64(reached), lan, func(r *rig) {
				first := r.cloudProxy("first")
				if standby {
					r.cloudProxy("second")
				}
				all := []*actor{r.cloudOwner("owner"), r.cloudWatcher("a"), r.cloudWatcher("b")}
				o := all[0].register(cloudClass.Handle, "m")
				r.settle(all...)
				first.before = func(peer.MicroserviceCall) error {
					for i, a := range all {
						if reached&(1<<i) == 0 {
							r.Sim.Block(r.Host(first.Peer), r.Host(a.Peer))
						}
					}
					return nil
				}
				all[0].cloudCall(o, "1")
				r.Sleep(10 * time.Millisecond)
				r.Host(first.Peer).Kill()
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
			proxies := []*cloudProxy{r.cloudProxy("p0"), r.cloudProxy("p1").takes(100 * time.Microsecond), r.cloudProxy("p2")}
			all := []*actor{r.cloudOwner("owner").timed(1), r.cloudWatcher("a").timed(1), r.cloudWatcher("b").timed(1)}
			var handles []peer.ObjectInstanceHandle
			for i := range objects {
				handles = append(handles, all[0].register(cloudClass.Handle, fmt.Sprint("m", i)))
			}
			r.settle(all...)
			r.Together(len(all)+2, func(i int) {
				if i >= len(all) {
					victim := proxies[i-len(all)]
					r.Sim.Wait(func() bool { return len(victim.calls) > int(seed) })
					r.Sleep(time.Duration(seed) * 20 * time.Microsecond)
					r.Host(victim.Peer).Kill()
					return
				}
				for step := 1; step <= steps; step++ {
					for n := 0; i == 0 && n < 2*objects; n++ {
						all[0].cloudCall(handles[n%objects], fmt.Sprint(n), at(float64(step)))
					}
					r.ok(all[i].AdvanceTo(r.ctx, peer.Float(float64(step))))
				}
			})
			if got := all[0].log; len(got) != steps*(2*objects+1) || !slices.Equal(got, all[1].log) || !slices.Equal(got, all[2].log) {
				t.Fatalf("seed %d: the federates got\n%q\n%q\n%q", seed, got, all[1].log, all[2].log)
			}
		})
	}
}

func TestTheCallsOfALostOwnerAreAbandoned(t *testing.T) {
	scenario(t, func(r *rig) {
		r.cloudProxy("proxy").takes(2 * quietTime)
		watcher := r.cloudWatcher("watcher").timed(1)
		owner := r.cloudOwner("owner").timed(1)
		r.ok(owner.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
		o := owner.register(cloudClass.Handle, "m")
		r.settle(watcher)
		owner.cloudCall(o, "1", at(1))
		r.Sleep(quietTime)
		r.Host(owner.Peer).Kill()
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
				proxy := r.cloudProxy("proxy").takes(time.Millisecond)
				owner := r.cloudOwner("first")
				r.ok(owner.WaitForProxies(r.ctx, 1))
				o := owner.register(cloudClass.Handle, "m")
				owner.cloudCall(o, "1")
				for i, values := range []string{"in_A=b", "in_B=2"} {
					heir := r.cloudWatcher(fmt.Sprint("heir", i))
					r.ok(heir.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
					r.ok(giveUp(owner, o))
					owner = heir
					r.settle(owner)
					r.ok(owner.AttributeOwnershipAcquisition(o, cloudAll, nil))
					r.settle(owner)
					r.ok(owner.cloudUpdate(o, values))
				}
				owner.expect("reflect m out_P=2 out_Q=proxy")
				for i, want := range []string{"[1 a]", "[1 b]", "[2 b]"} {
					if c := proxy.calls[i]; fmt.Sprintf("%s", c.Inputs) != want || c.Object != o || c.Run != proxy.calls[0].Run {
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
		proxy, owner, o := r.slowCloud()
		for range mostOpen {
			owner.cloudCall(o, "1")
		}
		short, cancel := r.WithTimeout(r.ctx, quietTime)
		defer cancel()
		values := []peer.AttributeValue{{Handle: cloudAll[1], Data: []byte("2")}}
		var wait *peer.WaitError
		if _, err := owner.UpdateAttributeValues(short, o, values); !errors.As(err, &wait) || wait.Waits[0].Kind != peer.WaitMicroservice {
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
