package peer_test

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
)

// These tests put peers of this build together with peers that pretend to be of another.

func buildWithLevels(oldest, newest wire.Level) federation.Build {
	build := federation.ThisBuild()
	build.Levels = wire.Levels{Oldest: oldest, Newest: newest}
	return build
}

var (
	olderBuild = buildWithLevels(1, 1)
	laterBuild = buildWithLevels(1, 2)

	// renumberingBuild merges the modules of one join in reverse, and so gives their classes other handles.
	renumberingBuild = federation.Build{
		Levels: wire.KnownLevels(),
		Merge: func(model *omt.Model, modules []*omt.Module) (*omt.Model, error) {
			slices.Reverse(modules)
			return federation.Merge(model, modules)
		},
	}
	// strictBuild refuses every module but the world.
	strictBuild = federation.Build{
		Levels: wire.KnownLevels(),
		Merge: func(model *omt.Model, modules []*omt.Module) (*omt.Model, error) {
			if len(model.Modules)+len(modules) > 1 {
				return nil, errors.New("this build is strict")
			}
			return federation.Merge(model, modules)
		},
	}
)

// twoModules returns modules whose handles depend on their order. Padding makes them too large to be merged under the lock.
func twoModules(padding int) []*omt.Module {
	comment := "<!--" + strings.Repeat(" ", padding) + "-->"
	return []*omt.Module{
		moduleOf("first", fmt.Sprintf(objectClassXML, "First")+comment, ""),
		moduleOf("second", fmt.Sprintf(objectClassXML, "Second"), ""),
	}
}

func (r *rig) connectAs(build federation.Build, name string) *actor {
	a := &actor{rig: r, name: name}
	config := peer.Config{Host: r.Sim.NewHost(), Callbacks: a.callbacks(), Log: slog.New(slog.DiscardHandler)}
	a.Peer = must(peer.ConnectAs(config, build))
	return a
}

func (r *rig) joinAs(build federation.Build, name string) *actor {
	r.t.Helper()
	a := r.connectAs(build, name)
	r.ok(a.joinWorld())
	return a
}

func (a *actor) joinWorld(modules ...*omt.Module) (err error) {
	a.handle, err = a.CreateAndJoin(a.rig.ctx, world, peer.Federate{Name: a.name, Modules: modules})
	return err
}

func (a *actor) inside(use func(*core.Execution)) {
	a.rig.t.Helper()
	a.rig.ok(peer.Inside(a.Peer, use))
}

// raiseLevel does what a later build does before it uses a new feature.
func (a *actor) raiseLevel(level wire.Level) (err error) {
	var request *ledger.Request
	a.inside(func(x *core.Execution) { request = x.Federation.RaiseLevel(level) })
	for done := false; !done; {
		a.rig.Sleep(quietTime)
		done = request.Done()
		err = request.Err()
	}
	return err
}

func (r *rig) mentions(text string, phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			r.t.Fatalf("%q does not mention %q", text, phrase)
		}
	}
}

// expectLoss checks that the actor's only callback is ConnectionLost, with a cause that has all the phrases.
func (a *actor) expectLoss(phrases ...string) {
	r := a.rig
	r.t.Helper()
	r.Sleep(quietTime)
	got := a.takeCallbacks()
	if len(got) != 1 {
		r.t.Fatalf("%s got %q, want only ConnectionLost", a.name, got)
	}
	r.mentions(got[0], append(phrases, "ConnectionLost", "same release of meshrti")...)
}

// carryOn checks that these federates are the only ones, well within the grace of any other, and that they can still agree.
func (r *rig) carryOn(actors ...*actor) {
	r.t.Helper()
	r.Sleep(4 * time.Second)
	for _, a := range actors {
		r.deeplyEqual(len(a.Status().Federates), len(actors))
	}
	r.Together(len(actors), func(i int) { r.ok(actors[i].Synchronize(r.ctx, "carry on")) })
	r.quiesce(actors...)
}

func TestAnOlderBuildJoinsUntilANewerFeatureIsUsed(t *testing.T) {
	scenario(t, func(r *rig) {
		later := r.joinAs(laterBuild, "later")
		older := r.joinAs(olderBuild, "older")
		status := older.Status()
		r.deeplyEqual(status.FeatureLevel, 1)
		r.deeplyEqual(status.Federates[0].NewestFeatureLevel, 2)
		r.deeplyEqual(status.Federates[1].NewestFeatureLevel, 1)

		r.mentions(fmt.Sprint(later.raiseLevel(2)), "feature level 2", `federate "older"`, "level 1", "later release")
		r.carryOn(later, older)
		r.deeplyEqual(later.Status().FeatureLevel, 1)

		// The older peer still keeps the execution, but it has no say now.
		r.ok(older.ResignFederationExecution(r.ctx, peer.NoAction))
		r.ok(later.raiseLevel(2))
		r.ok(later.raiseLevel(1))
		r.deeplyEqual(later.Status().FeatureLevel, 2)

		removals := later.Status().Counters.ViewChanges
		err := older.joinWorld()
		r.fails(err, peer.ErrConnectionFailed)
		r.mentions(err.Error(), "runs at feature level 2", "only up to level 1", "later release")

		newcomer := r.joinAs(laterBuild, "newcomer")
		r.deeplyEqual(newcomer.Status().FeatureLevel, 2)
		r.carryOn(later, newcomer)
		removals = later.Status().Counters.ViewChanges - removals
		if removals > 2 {
			r.t.Errorf("the refused peer was removed %d more times", removals)
		}
	})
}

func TestAJoinThatCrossesARiseOfTheLevelFailsOrHoldsTheLevelDown(t *testing.T) {
	outcomes := map[int]bool{}
	for delay := time.Duration(0); delay < 2*time.Millisecond; delay += 100 * time.Microsecond {
		simulate(t, 1, lan, func(r *rig) {
			later := r.joinAs(laterBuild, "later")
			older := r.connectAs(olderBuild, "older")
			r.Sleep(time.Second)

			var joinErr, raiseErr error
			r.concurrently(func() {
				joinErr = older.joinWorld()
			}, func() {
				r.Sleep(delay)
				raiseErr = later.raiseLevel(2)
			})
			if (joinErr == nil) == (raiseErr == nil) {
				t.Fatalf("after %v, the join gave %v and the rise gave %v", delay, joinErr, raiseErr)
			}
			if joinErr != nil {
				r.mentions(joinErr.Error(), "runs at feature level 2")
				r.carryOn(later)
			}
			outcomes[later.Status().FeatureLevel] = true
		})
	}
	if len(outcomes) != 2 {
		t.Errorf("the two never crossed: %v", outcomes)
	}
}

func TestABuildThatHasDroppedTheExecutionsLevelIsRefused(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		older := r.joinAs(olderBuild, "older")
		err := r.connectAs(buildWithLevels(2, 3), "latest").joinWorld()
		r.fails(err, peer.ErrConnectionFailed)
		r.mentions(err.Error(), "runs at feature level 1", "at least level 2")
		r.carryOn(older)
	})
}

// eachModelSize runs a scenario with modules that are merged under the lock, and with modules that are not.
func eachModelSize(t *testing.T, body func(r *rig, modules []*omt.Module)) {
	for _, padding := range []int{0, 300 << 10} {
		t.Run(fmt.Sprint("padding ", padding), func(t *testing.T) {
			scenario(t, func(r *rig) { body(r, twoModules(padding)) })
		})
	}
}

func TestAPeerThatReadsTheModelDifferentlyCannotJoin(t *testing.T) {
	eachModelSize(t, func(r *rig, modules []*omt.Module) {
		a := r.connectAs(olderBuild, "a")
		r.ok(errOf(a.CreateAndJoin(r.ctx, peer.Federation{Name: world.Name, Modules: modules}, peer.Federate{Name: "a"})))

		for _, build := range []federation.Build{renumberingBuild, strictBuild} {
			_, err := r.connectAs(build, "odd").JoinFederationExecution(r.ctx, world.Name, peer.Federate{})
			r.fails(err, peer.ErrConnectionFailed)
			r.mentions(err.Error(), "reads the FOM differently", "same release")
		}
		r.carryOn(a)
	})
}

func TestOnlyTheMembersThatDifferFromTheStewardLeaveAtAJoin(t *testing.T) {
	eachModelSize(t, func(r *rig, modules []*omt.Module) {
		steward := r.joinAs(olderBuild, "steward")
		renumbering := r.joinAs(renumberingBuild, "renumbering")
		strict := r.joinAs(strictBuild, "strict")

		joiner := r.connectAs(olderBuild, "joiner")
		r.ok(joiner.joinWorld(modules...))
		renumbering.expectLoss("reads the FOM differently", "digest")
		strict.expectLoss("reads the FOM differently", "this build is strict")
		r.carryOn(steward, joiner)
	})
}

func TestANewcomerThatReadsItsOwnModulesDifferentlyDrivesNobodyOut(t *testing.T) {
	eachModelSize(t, func(r *rig, modules []*omt.Module) {
		a := r.joinAs(olderBuild, "a")
		b := r.joinAs(olderBuild, "b")
		err := r.connectAs(renumberingBuild, "odd").joinWorld(modules...)
		r.fails(err, peer.ErrConnectionFailed)
		r.mentions(err.Error(), "reads the FOM differently")
		r.carryOn(a, b)
	})
}

func TestAllRefuseTheModulesThatTheStewardCannotMerge(t *testing.T) {
	eachModelSize(t, func(r *rig, modules []*omt.Module) {
		steward := r.joinAs(strictBuild, "steward")
		b := r.joinAs(olderBuild, "b")
		err := r.connectAs(olderBuild, "joiner").joinWorld(modules...)
		r.fails(err, peer.ErrInconsistentFDD)
		r.mentions(err.Error(), "steward has another build")
		r.carryOn(steward, b)
		r.deeplyEqual(len(must(b.Model()).Modules), 1)
	})
}

// These kinds are unknown to this build.
const (
	requiredKind = wire.FirstOptional - 1
	optionalKind = wire.FirstOptional
)

// novelty is something that two later builds use, against the rule, without raising the feature level.
type novelty struct {
	// learn runs at both, and use at one of them.
	learn func(*core.Execution)
	use   func(sender, older *actor)
	// cause is what the older peer leaves with. It stays if this is empty.
	cause string
}

func noveltyEntry(kind bus.Entry, write func(*wire.Buffer), cause string) novelty {
	return novelty{
		learn: func(x *core.Execution) {
			x.Registry.OnEntry(kind, func(*bus.Federate, *wire.Reader) error { return nil })
		},
		use:   func(sender, _ *actor) { sender.inside(func(x *core.Execution) { x.Entries.Propose(kind, write) }) },
		cause: cause,
	}
}

// writeRestoreWithNews writes the entry that starts a restore, for a save with one shared section that this build lacks.
func writeRestoreWithNews(w *wire.Buffer) {
	const timeTypeAndSixEmptyLists = 7
	manifest := wire.Buffer{B: make([]byte, timeTypeAndSixEmptyLists)}
	manifest.Text("news")
	manifest.Text("content")

	w.Fixed(1) // round
	w.Text("label")
	w.Fixed(2) // save
	w.Text("path")
	w.Bytes(manifest.B)
}

func noveltyRecord(kind bus.Record, cause string) novelty {
	send := func(sender, older *actor) {
		sender.inside(func(x *core.Execution) {
			to := members.Of(x.Roster.ByHandle(older.handle).Slot)
			x.Outbox.Send(to, kind, func(*wire.Buffer) {})
		})
	}
	return novelty{learn: func(*core.Execution) {}, use: send, cause: cause}
}

func learnSection(tag bus.Section) func(*core.Execution) {
	return func(x *core.Execution) {
		x.Registry.Add(bus.Hooks{
			Section:  tag,
			Snapshot: func(w *wire.Buffer) { w.Text("state") },
			Report:   func(_ *bus.Federate, _ hla.ResignAction, w *wire.Buffer) { w.Text("report") },
			Merge:    func([][]byte) []byte { return []byte("account") },
		})
	}
}

// noveltyReport has the sender leave in some way, so that the others read a report on it.
func noveltyReport(tag bus.Section, leave func(*actor), cause string) novelty {
	use := func(sender, _ *actor) {
		leave(sender)
		sender.rig.Sleep(4 * time.Second)
	}
	return novelty{learn: learnSection(tag), use: use, cause: cause}
}

func TestAPeerLeavesAtWhatItCannotUnderstandAndTheOthersCarryOn(t *testing.T) {
	resign := func(a *actor) { a.rig.ok(a.ResignFederationExecution(a.rig.ctx, peer.NoAction)) }
	drop := func(a *actor) { a.inside(func(x *core.Execution) { x.Entries.End(peer.ErrNotConnected) }) }
	const unknown = ": this build of meshrti does not know that kind"
	novelties := map[string]novelty{
		"unknown entry":           noveltyEntry(requiredKind, nil, "entry of kind 223"+unknown),
		"no entry is optional":    noveltyEntry(optionalKind, nil, "entry of kind 224"+unknown),
		"malformed entry":         noveltyEntry(bus.EntryRegisterPoint, nil, "entry of kind 6: malformed"),
		"section of a save":       noveltyEntry(bus.FirstSave+1, writeRestoreWithNews, `the save has a section "news"`),
		"required record":         noveltyRecord(requiredKind, `record of kind 223 from federate "sender"`+unknown),
		"optional record":         noveltyRecord(optionalKind, ""),
		"record of the ledger":    noveltyRecord(bus.Record(ledger.FirstFree-1), "record of kind 15"+unknown),
		"malformed record":        noveltyRecord(bus.RecordBound, "record of kind 48: malformed"),
		"required in resignation": noveltyReport(requiredKind, resign, "section 223"+unknown),
		"optional in resignation": noveltyReport(optionalKind, resign, ""),
		"required in loss":        noveltyReport(requiredKind, drop, "section 223"+unknown),
		"optional in loss":        noveltyReport(optionalKind, drop, ""),
	}
	for name, n := range novelties {
		for _, order := range [][]string{{"older", "later", "sender"}, {"later", "sender", "older"}} {
			t.Run(name+" with the steward "+order[0], func(t *testing.T) {
				simulate(t, 1, lan, func(r *rig) { r.meet(n, order) })
			})
		}
	}
}

func (r *rig) meet(n novelty, order []string) {
	actors := map[string]*actor{}
	for _, name := range order {
		actors[name] = r.joinAs(olderBuild, name)
	}
	older := actors["older"]
	sender := actors["sender"]
	remaining := []*actor{actors["later"]}
	actors["later"].inside(n.learn)
	sender.inside(n.learn)
	r.quiesce(older)

	n.use(sender, older)
	if n.cause == "" {
		remaining = append(remaining, older)
	} else {
		older.expectLoss(n.cause)
	}
	if sender.Status().Self != 0 {
		remaining = append(remaining, sender)
	}
	r.carryOn(remaining...)
}

func TestANewcomerSkipsOnlyTheOptionalSectionsOfASnapshot(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		steward := r.joinAs(laterBuild, "steward")
		steward.inside(learnSection(optionalKind))
		first := r.joinAs(olderBuild, "first")
		r.ok(first.Close())

		steward.inside(learnSection(requiredKind))
		err := r.connectAs(olderBuild, "second").joinWorld()
		r.fails(err, peer.ErrConnectionFailed)
		r.mentions(err.Error(), "section 223", "does not know")
		r.carryOn(steward)
	})
}
