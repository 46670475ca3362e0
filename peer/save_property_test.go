package peer_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

var saveSeeds = flag.Uint64("save-seeds", 12, "how many runs to save, kill and restore")

const (
	replayFederates = 3
	replaySteps     = 9
	replayEnd       = replaySteps + 10
)

// replayState is what a federate of the property test saves of itself.
type replayState struct {
	step, stage int
	random      rand.PCG
	// latest is the time of the last timestamped message.
	now, latest float64
	// announced is the last step whose point was announced, and synchronized the last whose point is complete.
	announced, synchronized int
	acquiring, advancing    bool
	watched, sentIn         peer.RegionHandle
	retractable             peer.RetractionHandle
	// ordered is the timestamped messages and the grants. Loose is the callbacks that have no fixed order.
	ordered, loose []string
}

func (s replayState) clone() replayState {
	s.ordered, s.loose = slices.Clone(s.ordered), slices.Clone(s.loose)
	return s
}

// replayer is a federate whose callbacks depend on the seed alone. In each step it changes a region or
// takes an attribute, meets the others, sends and advances. It never blocks, so a save can come anywhere.
type replayer struct {
	*actor
	index int
	replayState
	saved   *replayState
	stopped bool
}

func joinReplayer(r *rig, index int, dir string, saved *replayState) *replayer {
	f := &replayer{index: index, saved: saved}
	f.actor = r.join(fmt.Sprint("f", index), savingIn(dir), func(c *peer.Config) { f.listen(&c.Callbacks) })
	return f
}

func (f *replayer) listen(c *peer.Callbacks) {
	logged := *c
	c.InitiateFederateSave = func(_ string, at peer.Time) {
		// An advance to the save's time, or past it, is pending, and no later message has come.
		if at.IsSet() && (!f.advancing || f.now > at.Float() || f.latest > at.Float()) {
			f.rig.t.Errorf("%s saves for %v at %v, after a message for %v; advancing: %v", f.name, at, f.now, f.latest, f.advancing)
		}
		*f.saved, f.stopped = f.clone(), true
		f.rig.ok(errors.Join(f.FederateSaveBegun(), f.FederateSaveComplete()))
	}
	c.InitiateFederateRestore = func(string, string, peer.FederateHandle) {
		f.replayState = f.saved.clone()
		f.rig.ok(f.FederateRestoreComplete())
	}
	c.FederationSaved = func() { f.stopped = false }
	c.FederationRestored = c.FederationSaved
	c.FederationRestoreBegun = nil
	c.RequestFederationRestoreSucceeded = nil
	c.AnnounceSynchronizationPoint = func(string, []byte) { f.announced++ }
	c.FederationSynchronized = func(string, []peer.FederateHandle) { f.synchronized++ }
	c.TimeAdvanceGrant = func(t peer.Time) {
		f.now, f.advancing, f.ordered = t.Float(), false, append(f.ordered, "grant "+t.String())
	}
	c.RequestAttributeOwnershipRelease = func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, tag []byte) {
		logged.RequestAttributeOwnershipRelease(o, attributes, tag)
		f.rig.ok(errOf(f.AttributeOwnershipDivestitureIfWanted(o, attributes, []byte(f.name))))
	}
	c.AttributeOwnershipAcquisitionNotification = func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, tag []byte) {
		logged.AttributeOwnershipAcquisitionNotification(o, attributes, tag)
		f.acquiring = false
		f.rig.ok(f.AssociateRegionsForUpdates(o, positionIn(f.sentIn)))
	}
	c.ReceiveInteraction = func(m peer.Interaction) {
		logged.ReceiveInteraction(m)
		if m.Time.IsSet() && f.step < replaySteps && f.intn(4) == 0 {
			f.send("reply", at(float64(f.step+2)))
		}
	}
}

func (f *replayer) intn(n uint64) uint64 { return f.random.Uint64() % n }

func (f *replayer) someRange() peer.Range {
	lower := f.intn(600)
	return peer.Range{Dimension: dimX, Lower: lower, Upper: lower + 400}
}

func (f *replayer) prepare(seed uint64) {
	f.replayState = replayState{step: 1, random: *rand.NewPCG(seed, uint64(f.index))}
	f.watched, f.sentIn = must(f.NewRegion(f.someRange())), must(f.NewRegion(f.someRange()))
	f.rig.ok(errors.Join(f.declare().timeManaged(1).UnsubscribeObjectClassAttributes(thing, []peer.AttributeHandle{position}),
		f.SubscribeObjectClassAttributesWithRegions(thing, positionIn(f.watched)), f.EnableAttributeScopeAdvisorySwitch(),
		f.AssociateRegionsForUpdates(f.register(thing, fmt.Sprint("thing", f.index)), positionIn(f.sentIn))))
}

func (f *replayer) thing(i int) (o peer.ObjectInstanceHandle, owned bool) {
	o = must(f.GetObjectInstanceHandle(fmt.Sprint("thing", i%replayFederates)))
	return o, must(f.IsAttributeOwnedByFederate(o, position))
}

func (f *replayer) change() {
	if f.index == 0 {
		f.rig.ok(f.RegisterFederationSynchronizationPoint(fmt.Sprint(f.step), nil))
	}
	switch o, _ := f.thing(f.index + f.step/3 + 1); {
	case f.step >= replaySteps:
	case f.step%3 == 0:
		f.rig.ok(f.MoveRegion(f.watched, peer.Extent{f.someRange()}))
	case f.step%3 == 1:
		f.rig.ok(f.MoveRegion(f.sentIn, peer.Extent{f.someRange()}))
	default:
		f.acquiring = true
		f.rig.ok(f.AttributeOwnershipAcquisition(o, []peer.AttributeHandle{position}, []byte(f.name)))
	}
}

func (f *replayer) talk() {
	text := fmt.Sprint(f.name, "/", f.step)
	soon := func() peer.SendOption { return at(f.now + 1 + float64(f.intn(6))/2) }
	for i := range replayFederates {
		if o, owned := f.thing(i); owned {
			f.update(o, position, text, soon())
		}
	}
	f.send(text, soon())
	f.send("untimed " + text)
	if f.retractable.Valid() && f.intn(2) == 0 {
		f.rig.ok(f.Retract(f.retractable))
	}
	f.retractable = f.send("retractable "+text, at(f.now+4))
}

// act takes the next action, and reports whether there was one that need not wait for a callback.
func (f *replayer) act() bool {
	goal := float64(f.step)
	if f.step == replaySteps {
		goal = replayEnd
	}
	switch {
	case f.stage == 0:
		f.change()
	case f.stage == 1 && !f.acquiring && f.announced >= f.step:
		f.rig.ok(f.SynchronizationPointAchieved(fmt.Sprint(f.step), true))
	case f.stage == 2 && f.synchronized == f.step:
		if f.step < replaySteps {
			f.talk()
		}
	case f.stage < 3 || f.advancing:
		return false
	case f.now < goal:
		request := []func(peer.Time) error{f.TimeAdvanceRequest, f.NextMessageRequest}[f.index%2]
		f.advancing = true
		f.rig.ok(request(peer.Float(goal)))
		return false
	default:
		f.step++
		f.stage = -1
	}
	f.stage++
	return true
}

// run goes on to the last step, and answers callbacks until all is quiet.
func (f *replayer) run() {
	for idle := 0; idle < 3; {
		for !f.stopped && f.step <= replaySteps && f.act() {
		}
		start := f.rig.Host(f.Peer).Now()
		f.rig.ok(errOf(f.EvokeCallback(f.rig.ctx, quietTime)))
		if f.rig.Host(f.Peer).Now()-start >= quietTime {
			idle++
		}
		for _, line := range f.log {
			if strings.Contains(line, " @") {
				f.ordered, f.latest = append(f.ordered, fmt.Sprint(line, " from ", f.last.Retraction)), f.last.Time.Float()
			} else {
				f.loose = append(f.loose, line)
			}
		}
		f.log = nil
	}
	if f.step <= replaySteps || f.stopped {
		f.rig.t.Errorf("%s is stuck in step %d, stage %d: %v", f.name, f.step, f.stage, f.Status().Waits)
	}
}

func (f *replayer) transcript() []string {
	return slices.Concat(f.ordered, slices.Sorted(slices.Values(f.loose)))
}

// replayRun starts the federates, and runs them with meddle beside them.
func replayRun(r *rig, seed uint64, dir string, saved []replayState, meddle func([]*replayer)) (all []*replayer) {
	for i := range replayFederates {
		all = append(all, joinReplayer(r, i, dir, &saved[i]))
	}
	for _, f := range all {
		f.prepare(seed)
	}
	for _, f := range all {
		r.quiesce(f.actor)
	}
	r.Sim.Go(func() { meddle(all) })
	r.Together(len(all), func(i int) { all[i].run() })
	return all
}

func TestSavedKilledAndRestoredRunsGiveTheSameCallbacks(t *testing.T) {
	for seed := range *saveSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dir := t.TempDir()
			saved := make([]replayState, replayFederates)
			random := rand.New(rand.NewPCG(seed, 99))
			faults := []testnet.Faults{lan, lossy}[random.IntN(2)]
			var plain []*replayer
			simulate(t, seed, lan, func(r *rig) { plain = replayRun(r, seed, dir, saved, func([]*replayer) {}) })
			compare := func(run string, all []*replayer) {
				for _, f := range all {
					if len(saved[f.index].ordered) >= len(f.ordered) && run == "restored" {
						t.Fatalf("%s had nothing left to do after the save", f.name)
					}
					if got, want := f.transcript(), plain[f.index].transcript(); !slices.Equal(got, want) {
						t.Fatalf("in the %s run, %s got\n%q, want\n%q", run, f.name, got, want)
					}
				}
			}
			simulate(t, seed+1, faults, func(r *rig) {
				savedRun := replayRun(r, seed, dir, saved, func(all []*replayer) {
					f := all[random.IntN(len(all))]
					step := 1 + random.IntN(replaySteps-2)
					stage := random.IntN(4)
					for f.step*4+f.stage < step*4+stage {
						r.Sleep(20 * time.Microsecond)
					}
					var when peer.Time
					if seed%2 == 0 {
						when = peer.Float(float64(f.step) + 1 + float64(random.IntN(3))/2)
					}
					r.ok(f.RequestFederationSave(r.ctx, "middle", when))
				})
				compare("saved", savedRun)
				for _, f := range savedRun {
					r.kill(f.actor)
				}
				var restored []*replayer
				for _, i := range random.Perm(replayFederates) {
					restored = append(restored, joinReplayer(r, i, dir, &saved[i]))
					restored[len(restored)-1].stopped = true
				}
				r.ok(restored[0].RequestFederationRestore("middle"))
				r.Together(len(restored), func(i int) { restored[i].run() })
				compare("restored", restored)
			})
		})
	}
}

// Whenever one of three is lost or resigns, the other two hear the same end of a save or a restore, and can go on.
func TestSurvivorsAgreeOnTheEndOfASaveOrARestore(t *testing.T) {
	for seed := range 2 * *saveSeeds {
		simulate(t, seed, lossy, func(r *rig) {
			dir := t.TempDir()
			random := rand.New(rand.NewPCG(seed, 7))
			all := r.joinSavers(dir, "a", "b", "c")
			for _, a := range all {
				a.declare().register(thing, a.name)
			}
			r.saveAll("noon", all...)
			if seed%2 == 0 {
				r.ok(all[0].RequestFederationSave(r.ctx, "night", peer.Time{}))
			} else {
				r.ok(all[0].RequestFederationRestore("noon"))
			}
			for _, a := range all {
				a.awaitCallback("InitiateFederate")
			}
			for _, a := range all {
				if seed%2 == 0 {
					r.ok(errors.Join(a.FederateSaveBegun(), a.FederateSaveComplete()))
				} else {
					r.ok(a.FederateRestoreComplete())
				}
			}
			r.Sleep(time.Duration(random.IntN(1<<random.IntN(14))) * time.Microsecond)
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			if seed%4 < 2 {
				r.kill(all[2])
			} else {
				r.ok(all[2].Close())
			}
			first := all[0].takeCallbacks()
			second := all[1].takeCallbacks()
			if !slices.Equal(first, second) || len(first) != 2 || !strings.HasPrefix(first[0], "Federation") || first[1] != "remove" {
				t.Fatalf("with seed %d, one got %q and the other %q", seed, first, second)
			}
			r.saveAll("again", all[:2]...)
			if i := slices.IndexFunc(savedFiles(t, dir), func(path string) bool { return !strings.HasSuffix(path, ".save") }); i >= 0 && seed%4 >= 2 {
				t.Fatalf("with seed %d, %s was left", seed, savedFiles(t, dir)[i])
			}
		})
	}
}
