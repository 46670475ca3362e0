package peer_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// adder is a service that sums each object's in_B. It outlives the proxies that call it.
type adder struct {
	rig *rig
	// sums is by execution, and applied holds the ids of the calls.
	sums    map[uint64]map[peer.ObjectInstanceHandle]int
	applied map[string]bool
	// callTime and transferTime are how long it takes to answer. Fault fails its saves and restores.
	callTime, transferTime time.Duration
	fault                  error
	transfers              int
	runs                   int64
}

func (r *rig) newAdder() *adder {
	return &adder{rig: r, sums: map[uint64]map[peer.ObjectInstanceHandle]int{}, applied: map[string]bool{}, runs: 1}
}

func (s *adder) call(_ context.Context, call peer.MicroserviceCall) ([][]byte, error) {
	s.rig.Sleep(s.callTime)
	if s.sums[call.Run.Execution] == nil {
		s.sums[call.Run.Execution] = map[peer.ObjectInstanceHandle]int{}
	}
	sums := s.sums[call.Run.Execution]
	if !s.applied[call.ID] {
		s.applied[call.ID] = true
		sums[call.Object] += must(strconv.Atoi(string(call.Inputs[0])))
	}
	return [][]byte{fmt.Append(nil, sums[call.Object]), []byte("sum")}, nil
}

func (s *adder) MayHoldState(service string) bool { return service != "stateless.toml" }

func (s *adder) Save(
	_ context.Context, from peer.MicroserviceTransfer, services []string,
) (states []peer.MicroserviceState, err error) {
	s.transfers++
	s.rig.Sleep(s.transferTime)
	data := must(json.Marshal(s.sums[from.Run.Execution]))
	for _, service := range services {
		states = append(states, peer.MicroserviceState{Service: service, Data: data})
	}
	return states, s.fault
}

func (s *adder) Restore(_ context.Context, into peer.MicroserviceTransfer, states []peer.MicroserviceState) (int64, error) {
	s.transfers++
	s.rig.Sleep(s.transferTime)
	if len(states) > 0 {
		var sums map[peer.ObjectInstanceHandle]int
		s.rig.ok(json.Unmarshal(states[0].Data, &sums))
		s.sums[into.Run.Execution] = sums
	}
	s.runs++
	return s.runs, s.fault
}

// summing is an owner whose object calls an adder.
type summing struct {
	*rig
	service *adder
	dir     string
	owner   *actor
	object  peer.ObjectInstanceHandle
}

func (r *rig) newSumming() *summing {
	s := &summing{rig: r, service: r.newAdder(), dir: r.t.TempDir()}
	s.owner = r.joinTo(cloud, "owner", savingIn(s.dir))
	r.ok(s.owner.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
	s.object = s.owner.register(cloudClass.Handle, "m")
	return s
}

// newSavedSumming is newSumming with an owner that is its own proxy, and that has saved a sum of 1 as "noon".
func (r *rig) newSavedSumming() *summing {
	s := r.newSumming()
	s.offer(s.owner)
	s.addOne(1)
	r.saveAll("noon", s.owner)
	return s
}

// offer makes an actor a proxy of the adder, and waits until the owner knows.
func (s *summing) offer(a *actor) {
	s.ok(a.OfferSavingProxy(s.ctx, 1, s.service.call, s.service))
	s.ok(s.owner.WaitForProxies(s.ctx, len(must(a.Proxies()))))
}

// savedProxy joins a federate that is both a proxy and a part of the saves.
func (s *summing) savedProxy(name string) *actor {
	a := s.joinTo(cloud, name, savingIn(s.dir))
	s.offer(a)
	return a
}

// addOne makes a call, and expects the sum.
func (s *summing) addOne(want int) {
	s.t.Helper()
	s.owner.cloudCall(s.object, "1")
	got := s.owner.awaitCallback("reflect")
	if got != fmt.Sprintf("reflect m out_P=%d out_Q=sum", want) {
		s.t.Fatalf("got %s, want a sum of %d", got, want)
	}
}

// beginSave has every federate do its part of a save.
func (s *summing) beginSave(all ...*actor) {
	s.ok(s.owner.RequestFederationSave(s.ctx, "noon", peer.Time{}))
	for _, a := range all {
		a.awaitCallback("InitiateFederateSave")
		a.answerSave()
	}
}

// expectCause expects a callback with a cause that holds the words.
func (a *actor) expectCause(callback, words string) {
	a.rig.t.Helper()
	got := a.awaitCallback(callback)
	if !strings.Contains(got, words) {
		a.rig.t.Fatalf("got %s, want %q", got, words)
	}
}

func TestASaveHasTheEffectOfTheCallsThatWereOpen(t *testing.T) {
	for seed := range uint64(5) {
		simulate(t, seed, lossy, func(r *rig) {
			s := r.newSumming()
			all := []*actor{s.savedProxy("proxy"), s.owner} // an owner's own request would wait for its calls
			s.service.callTime = 2 * quietTime
			s.owner.cloudCall(s.object, "1")
			s.owner.cloudCall(s.object, "1")
			r.saveAll("noon", all...)
			s.service.callTime = 0
			for range 2 {
				s.owner.expect("reflect m out_P=1 out_Q=sum", "reflect m out_P=2 out_Q=sum")
				s.addOne(3)
				s.service.callTime = 2 * quietTime
				s.owner.cloudCall(s.object, "100") // it is open at the restore, and of the lost future
				r.restoreAll("noon", all...)
				s.service.callTime = 0
			}
		})
	}
}

func TestASaveOfARestoredRunHasTheStateOfServicesThatWereNotCalledSince(t *testing.T) {
	scenario(t, func(r *rig) {
		s := r.newSavedSumming()
		r.restoreAll("noon", s.owner)
		r.saveAll("dusk", s.owner)
		s.addOne(2)
		r.restoreAll("dusk", s.owner)
		s.addOne(2)
		r.deeplyEqual(must(s.owner.MicroserviceRun()).Number, int64(3))
	})
}

func TestARestoreOfASaveFromBeforeTheFirstCallStartsAfresh(t *testing.T) {
	for _, withProxy := range []bool{true, false} {
		simulate(t, 1, lan, func(r *rig) {
			s := r.newSumming()
			r.saveAll("dawn", s.owner)
			s.offer(s.owner)
			s.addOne(1)
			if !withProxy {
				r.ok(s.owner.WithdrawProxy(r.ctx))
			}
			r.restoreAll("dawn", s.owner)
			if !withProxy {
				s.offer(s.owner)
			}
			s.addOne(1)
		})
	}
}

func TestARestoreThatFailsLeavesTheServicesWhereTheyWere(t *testing.T) {
	for name, fail := range map[string]func(*summing){
		"the service fails": func(s *summing) {
			s.service.fault = errors.New("out of disk")
			s.ok(s.owner.RequestFederationRestore("noon"))
			s.owner.expectCause("RequestFederationRestoreFailed", `proxy "owner": out of disk`)
		},
		"there is no proxy": func(s *summing) {
			s.ok(s.owner.WithdrawProxy(s.ctx))
			s.ok(s.owner.RequestFederationRestore("noon"))
			s.owner.expectCause("RequestFederationRestoreFailed", `service "m.toml" cannot be restored`)
			s.offer(s.owner)
		},
		"the proxy has no saver": func(s *summing) {
			s.ok(s.owner.WithdrawProxy(s.ctx))
			s.ok(s.owner.OfferProxy(s.ctx, 1, s.service.call))
			s.ok(s.owner.RequestFederationRestore("noon"))
			s.owner.expectCause("RequestFederationRestoreFailed", `service "m.toml" may have state`)
		},
		"a federate fails": func(s *summing) {
			s.ok(s.owner.RequestFederationRestore("noon"))
			s.owner.awaitCallback("InitiateFederateRestore")
			s.ok(s.owner.FederateRestoreNotComplete())
			s.owner.awaitCallback("FederationNotRestored")
		},
		"it is aborted while the service works": func(s *summing) {
			s.service.transferTime = 2 * quietTime
			s.ok(s.owner.RequestFederationRestore("noon"))
			s.Sleep(quietTime)
			s.deeplyEqual(fmt.Sprint(s.owner.Status().Waits), `["owner" (microservice state)]`)

			s.ok(s.owner.AbortFederationRestore())
			s.owner.expectCause("RequestFederationRestoreFailed", "aborted")
			s.Sleep(2 * quietTime)
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				s := r.newSavedSumming()
				s.addOne(2)
				run := must(s.owner.MicroserviceRun())
				fail(s)
				s.addOne(3)
				gives(r, run)(s.owner.MicroserviceRun())
			})
		})
	}
}

func TestASaveFailsWithoutTheServicesStateAndKeepsTheEarlierOne(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.newSavedSumming()
		s.addOne(2)

		s.service.fault = errors.New("out of disk")
		s.beginSave(s.owner)
		s.owner.expectCause("FederationNotSaved", "out of disk")
		s.service.fault = nil

		r.ok(s.owner.WithdrawProxy(r.ctx))
		s.beginSave(s.owner)
		s.owner.expectCause("FederationNotSaved", `the state of service "m.toml" cannot be saved`)

		s.offer(s.owner)
		r.restoreAll("noon", s.owner)
		s.addOne(2)
	})
}

func TestStatelessServicesNeedNoProxyForASaveOrARestore(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.newSumming()
		s.offer(s.owner)
		r.ok(s.owner.cloudUpdate(s.object, "addr_Model=stateless.toml@run in_A=a in_B=1"))
		r.ok(s.owner.WithdrawProxy(r.ctx))
		r.saveAll("noon", s.owner)
		r.restoreAll("noon", s.owner)
		r.deeplyEqual(s.service.transfers, 0)
	})
}

// The first proxy and the owner are lost before either can tell the ledger of the service.
func TestASaveHasAServiceWhoseOnlyCallerWasLost(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.newSumming()
		heir := r.joinTo(cloud, "heir", savingIn(s.dir))

		r.ok(heir.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAll))
		r.ok(s.owner.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
		s.offer(s.owner)
		s.offer(heir)

		// An open call holds back its owner's entries.
		s.service.callTime = time.Hour
		slow := s.owner.register(cloudClass.Handle, "slow")
		r.ok(s.owner.cloudUpdate(slow, "addr_Model=stateless.toml@run in_A=a in_B=1"))
		r.Sleep(quietTime)
		s.service.callTime = 0
		s.addOne(1)
		r.Sleep(quietTime)
		s.owner.simHost().Kill()
		r.Sleep(quietTime)

		sums := maps.Clone(s.service.sums[must(heir.MicroserviceRun()).Execution])
		r.saveAll("noon", heir)
		r.restoreAll("noon", heir)
		r.deeplyEqual(s.service.sums[must(heir.MicroserviceRun()).Execution], sums)
	})
}

func TestAnotherProxyRestoresTheServicesInANewExecution(t *testing.T) {
	scenario(t, func(r *rig) {
		s := r.newSumming()
		first := s.savedProxy("first")
		second := s.savedProxy("second")
		s.addOne(1)
		r.saveAll("noon", s.owner, first, second)
		s.addOne(2)
		r.kill(s.owner, first, second)

		s.service = r.newAdder() // it has restarted too
		s.owner = r.joinTo(cloud, "owner", savingIn(s.dir))
		second = s.savedProxy("second")
		first = s.savedProxy("first")
		r.restoreAll("noon", s.owner, first, second)
		s.addOne(2)
	})
}

func TestAStandbyTakesOverARestoreOfTheServices(t *testing.T) {
	scenario(t, func(r *rig) {
		s := r.newSumming()
		first := s.savedProxy("first")
		s.offer(s.owner)
		s.addOne(1)
		r.saveAll("noon", s.owner, first)
		s.addOne(2)

		s.service.transferTime = 8 * quietTime
		r.ok(s.owner.RequestFederationRestore("noon"))
		r.Sleep(quietTime)
		s.service.transferTime = 0
		r.ok(first.WithdrawProxy(r.ctx))
		for _, a := range []*actor{s.owner, first} {
			a.awaitCallback("InitiateFederateRestore")
			r.ok(a.FederateRestoreComplete())
		}
		s.owner.awaitCallback("FederationRestored")
		s.addOne(2)
		r.Sleep(8 * quietTime) // the first proxy's request reaches the service at last
		s.addOne(3)
	})
}

func TestAProxyThatIsKilledFailsTheTransferAndNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		begin   func(*summing, ...*actor)
		failure string
	}{
		"save": {begin: (*summing).beginSave, failure: "FederationNotSaved"},
		"restore": {
			begin:   func(s *summing, _ ...*actor) { s.ok(s.owner.RequestFederationRestore("noon")) },
			failure: "RequestFederationRestoreFailed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				s := r.newSumming()
				proxy := s.savedProxy("proxy")
				s.addOne(1)
				r.saveAll("noon", s.owner, proxy)
				s.addOne(2)

				s.service.transferTime = time.Hour
				c.begin(s, s.owner, proxy)
				r.Sleep(quietTime)
				r.deeplyEqual(fmt.Sprint(s.owner.Status().Waits), `["proxy" (microservice state)]`)

				proxy.simHost().Kill()
				s.owner.awaitCallback(c.failure)

				s.service.transferTime = 0
				proxy = s.savedProxy("proxy")
				s.addOne(3)
				r.restoreAll("noon", s.owner, proxy)
				s.addOne(2)
			})
		})
	}
}

func TestAPeerThatComesDuringATransferLearnsItsOutcome(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		s := r.newSavedSumming()
		s.service.transferTime = 10 * quietTime
		r.ok(s.owner.RequestFederationRestore("noon"))
		r.Sleep(quietTime)
		late := r.connect("late", savingIn(s.dir))
		join := func() error {
			return errOf(late.JoinFederationExecution(r.ctx, cloud.Name, peer.Federate{Name: "late"}))
		}
		r.fails(join(), peer.ErrRestoreInProgress)
		s.owner.awaitCallback("InitiateFederateRestore")
		r.ok(s.owner.FederateRestoreComplete())
		s.owner.awaitCallback("FederationRestored")
		r.ok(join())
		gives(r, must(s.owner.MicroserviceRun()))(late.MicroserviceRun())

		s.addOne(2)
		r.saveAll("dusk", late, s.owner)
		s.addOne(3)
		r.restoreAll("dusk", late, s.owner)
		s.addOne(3)
	})
}
