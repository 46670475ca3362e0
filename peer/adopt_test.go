package peer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func adopting(c *peer.Config) { c.Settings.Adopt = true }

// joinOutlived joins a federate whose objects outlive it.
func (r *rig) joinOutlived(name string, tweaks ...func(*peer.Config)) *actor {
	a := r.join(name, tweaks...).declare()
	r.ok(a.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
	return a
}

// joinViewer joins a federate that only subscribes.
func (r *rig) joinViewer(name string, tweaks ...func(*peer.Config)) *actor {
	a := r.join(name, tweaks...)
	r.ok(a.SubscribeObjectClassAttributes(thing, positionAndLabel))
	return a
}

// crashAndRestart kills a federate once all is quiet, and joins another under its name.
func (r *rig) crashAndRestart(a *actor, tweaks ...func(*peer.Config)) *actor {
	r.quiesce()
	r.kill(a)
	restarted := r.join(a.name, tweaks...).declare()
	r.quiesce(restarted)
	return restarted
}

func (a *actor) adopt(name string) (peer.ObjectInstanceHandle, error) {
	return a.AdoptObjectInstance(a.rig.ctx, thing, name, nil)
}

// expectNothingOfOwnership runs the callbacks, of which none may tell of a discovery or of ownership.
func (a *actor) expectNothingOfOwnership() {
	a.rig.t.Helper()
	for _, line := range a.takeCallbacks() {
		if strings.Contains(line, "Ownership") || strings.HasPrefix(line, "discover") {
			a.rig.t.Fatalf("%s got %s", a.name, line)
		}
	}
}

func (r *rig) failsSaying(err, want error, text string) {
	r.t.Helper()
	r.fails(err, want)
	if !strings.Contains(err.Error(), text) {
		r.t.Fatalf("got %q, want it to say %q", err, text)
	}
}

func TestARestartedFederateAdoptsItsObjects(t *testing.T) {
	scenario(t, func(r *rig) {
		viewer := r.joinViewer("viewer")
		a := r.joinOutlived("a")
		ball := a.register(thing, "ball")
		unnamed := must(a.RegisterObjectInstance(r.ctx, thing, ""))
		madeUpName := must(a.GetObjectInstanceName(unnamed))
		r.quiesce(viewer)

		// It can do so again and again.
		for _, value := range []string{"first", "second"} {
			a = r.crashAndRestart(a)
			r.ok(a.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
			r.failsSaying(a.ReserveNames(r.ctx, "ball"), peer.ErrObjectInstanceNameInUse, "AdoptObjectInstance")
			gives(r, ball)(a.adopt("ball"))
			gives(r, unnamed)(a.adopt(madeUpName))
			a.update(ball, label, value)
			a.expectNothingOfOwnership()
			viewer.expect("reflect ball Label=" + value)
		}

		late := r.joinViewer("late")
		late.expect("discover Thing ball", "discover Thing "+madeUpName)
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, ball)))
		viewer.expect("remove")
		r.fails(errOf(a.adopt("ball")), peer.ErrObjectInstanceNotKnown)
		a.register(thing, "ball")
		viewer.expect("discover Thing ball")
	})
}

func TestOnlyAnOrphanOfAPublishedClassIsAdopted(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.joinOutlived("a")
		b := r.join("b")
		a.register(thing, "ball")
		r.quiesce()
		r.fails(errOf(b.adopt("ball")), peer.ErrObjectClassNotPublished)
		b.declare()
		r.failsSaying(errOf(b.adopt("ball")), peer.ErrObjectInstanceNameInUse, `belongs to federate "a"`)
		r.fails(errOf(a.adopt("ball")), peer.ErrObjectInstanceNameInUse)
		r.fails(errOf(b.adopt("")), peer.ErrObjectInstanceNotKnown)
		r.fails(errOf(b.AdoptObjectInstance(r.ctx, 0, "ball", nil)), peer.ErrObjectClassNotDefined)

		r.ok(a.Close())
		r.ok(b.PublishObjectClassAttributes(vehicle, justFuel))
		r.failsSaying(errOf(b.AdoptObjectInstance(r.ctx, vehicle, "ball", nil)), peer.ErrObjectInstanceNameInUse, "class Thing")
		r.ok(b.UnpublishObjectClassAttributes(thing, justPrivilege))
		r.fails(errOf(b.adopt("ball")), peer.ErrAttributeNotPublished)

		// Its discovery is still waiting, and is out of date once it has the object.
		r.ok(b.PublishObjectClassAttributes(thing, justPrivilege))
		r.ok(errOf(b.adopt("ball")))
		b.expectNothingOfOwnership()
	})
}

func TestAdoptionLeavesWhatWasHandedOver(t *testing.T) {
	scenario(t, func(r *rig) {
		b := r.join("b").declare()
		a := r.joinOutlived("a")
		r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(position, label, fuel)))
		car := a.register(vehicle, "car")
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, car, justLabel, nil))
		r.quiesce(b)
		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(car, justLabel, nil))
		r.quiesce(b)

		// The restarted federate has discovered it as a Thing, through the attribute that b owns.
		a = r.crashAndRestart(a)
		gives(r, thing)(a.GetKnownObjectClassHandle(car))
		r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(position, label, fuel)))
		gives(r, car)(a.AdoptObjectInstance(r.ctx, vehicle, "car", nil))
		gives(r, vehicle)(a.GetKnownObjectClassHandle(car))
		gives(r, true)(a.IsAttributeOwnedByFederate(car, fuel))
		gives(r, false)(a.IsAttributeOwnedByFederate(car, label))
		gives(r, true)(b.IsAttributeOwnedByFederate(car, label))
		a.expectNothingOfOwnership()
	})
}

func TestOfTwoAdoptersOneHasTheObject(t *testing.T) {
	scenario(t, func(r *rig) {
		r.joinViewer("steward")
		a := r.joinOutlived("a")
		ball := a.register(thing, "ball")
		rivals := []*actor{r.join("b"), r.join("c")}
		published := []peer.AttributeHandle{position, label}
		r.ok(a.Close())
		for i, rival := range rivals {
			r.ok(rival.PublishObjectClassAttributes(thing, attributeSet(published[i])))
		}
		r.quiesce(rivals...)

		errs := make([]error, 2)
		r.Together(2, func(i int) { errs[i] = errOf(rivals[i].adopt("ball")) })
		won := slices.Index(errs, nil)
		if won < 0 {
			r.t.Fatalf("nobody won: %v", errs)
		}
		winner := rivals[won]
		loser := rivals[1-won]
		r.failsSaying(errs[1-won], peer.ErrObjectInstanceNameInUse, "belongs to federate")
		r.fails(errOf(loser.GetObjectInstanceName(ball)), peer.ErrObjectInstanceNotKnown)
		loser.expectNothingOfOwnership()

		r.quiesce(winner)
		r.ok(winner.QueryAttributeOwnership(ball, attributeSet(published[1-won])))
		winner.expectStarting("AttributeIsNotOwned")
		r.ok(loser.ResignFederationExecution(r.ctx, peer.NoAction))
	})
}

func TestAnAdoptedObjectIsInItsRegionsFromTheStart(t *testing.T) {
	scenario(t, func(r *rig) {
		r.join("steward")
		a := r.joinOutlived("a")
		ball := a.registerIn("ball", a.newStrip(0, 10))
		a = r.crashAndRestart(a)
		near := r.join("near")
		far := r.join("far")
		near.subscribeIn(near.newStrip(5, 15))
		far.subscribeIn(far.newStrip(50, 60))
		r.quiesce()

		gives(r, ball)(a.AdoptObjectInstance(r.ctx, thing, "ball", positionIn(a.newStrip(0, 10))))
		near.expect("discover Thing ball")
		a.update(ball, position, "here")
		near.expect("reflect ball Position=here")
		far.expect()
	})
}

func TestAnAdoptionThatWasCutShortGoesAhead(t *testing.T) {
	for _, model := range []peer.CallbackModel{peer.Evoked, peer.Immediate} {
		simulate(t, 1, lan, func(r *rig) {
			viewer := r.joinViewer("viewer")
			a := r.joinOutlived("a")
			ball := a.register(thing, "ball")
			r.quiesce(viewer)
			a = r.crashAndRestart(a, func(c *peer.Config) { c.CallbackModel = model })

			viewer.simHost().Pause(time.Second)
			ctx, cancel := r.WithTimeout(r.ctx, quietTime)
			defer cancel()
			_, err := a.AdoptObjectInstance(ctx, thing, "ball", nil)
			if !errors.Is(err, ctx.Err()) || err == nil {
				t.Fatalf("got %v, want the end of the context", err)
			}
			r.Sleep(time.Second)
			a.expectNothingOfOwnership()
			gives(r, ball)(a.adopt("ball"))
			a.update(ball, label, "back")
			viewer.expect("reflect ball Label=back")
		})
	}
}

func TestAnAdoptersWaitingAnswerDoesNotUndoItsDivestiture(t *testing.T) {
	scenario(t, func(r *rig) {
		r.joinViewer("viewer")
		a := r.joinOutlived("a")
		ball := a.register(thing, "ball")
		a = r.crashAndRestart(a)
		r.ok(errOf(a.adopt("ball")))
		r.ok(a.UnpublishObjectClassAttributes(thing, justLabel))
		r.ok(errOf(a.EvokeMultipleCallbacks(r.ctx, 0, time.Hour)))
		gives(r, false)(a.IsAttributeOwnedByFederate(ball, label))
		gives(r, true)(a.IsAttributeOwnedByFederate(ball, position))
	})
}

func TestAnAdoptedObjectSurvivesASaveAndARestore(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		dir := t.TempDir()
		viewer := r.joinViewer("viewer", savingIn(dir))
		a := r.joinOutlived("a")
		ball := a.register(thing, "ball")
		a = r.crashAndRestart(a, savingIn(dir))
		r.ok(errOf(a.adopt("ball")))
		r.saveAll("noon", a, viewer)
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, ball)))
		r.restoreAll("noon", a, viewer)
		a.update(ball, label, "back")
		viewer.expect("reflect ball Label=back")
	})
}

func TestWithTheSettingAnUnchangedFederateResumes(t *testing.T) {
	scenario(t, func(r *rig) {
		viewer := r.joinViewer("viewer")
		start := func(a *actor) peer.ObjectInstanceHandle {
			r.ok(a.ReserveObjectInstanceName("ball"))
			a.awaitCallback("ObjectInstanceNameReservationSucceeded ball")
			return must(a.RegisterObjectInstance(r.ctx, thing, "ball"))
		}
		a := r.join("a", adopting).declare()
		gives(r, peer.UnconditionallyDivestAttributes)(a.GetAutomaticResignDirective())
		ball := start(a)
		viewer.expect("discover Thing ball")

		a = r.crashAndRestart(a, adopting)
		r.deeplyEqual(start(a), ball)
		a.update(ball, label, "back")
		viewer.expect("reflect ball Label=back")
		r.fails(errOf(a.RegisterObjectInstance(r.ctx, thing, "ball")), peer.ErrObjectInstanceNameInUse)
		r.fails(r.join("b", adopting).ReserveNames(r.ctx, "ball"), peer.ErrObjectInstanceNameInUse)

		// As far as it can tell, it still holds the name after the object has gone.
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, ball)))
		again := must(a.RegisterObjectInstance(r.ctx, thing, "ball"))
		r.ok(errOf(a.DeleteObjectInstance(r.ctx, again)))
		r.ok(a.ReleaseObjectInstanceName("ball"))
		r.quiesce()
		r.ok(viewer.ReserveNames(r.ctx, "ball"))

		// Releasing a name that it does not hold changes nothing.
		r.ok(a.ReleaseObjectInstanceName("never reserved"))
		r.ok(a.ReleaseObjectInstanceName("ball"))
		r.fails(a.ReserveNames(r.ctx, "ball"), peer.ErrObjectInstanceNameInUse)
	})
}

func TestAFederateOfHLA13ResumesWithTheSetting(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.joinViewer("viewer")
		of13 := func(c *peer.Config) { c.HLA13 = true }
		a := r.join("a", of13, adopting).declare()
		ball := must(a.RegisterObjectInstance(r.ctx, thing, "ball"))
		a = r.crashAndRestart(a, of13)
		r.failsSaying(errOf(a.RegisterObjectInstance(r.ctx, thing, "ball")), peer.ErrObjectInstanceNameInUse, "the setting adopt")
		a = r.crashAndRestart(a, of13, adopting)
		gives(r, ball)(a.RegisterObjectInstance(r.ctx, thing, "ball"))
	})
}

func TestAToolAdoptsNothing(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		tool := r.joinTool("replay", adopting).declare()
		a := r.joinOutlived("a")
		a.register(thing, "ball")
		r.ok(a.Close())
		r.fails(tool.ReserveNames(r.ctx, "ball"), peer.ErrObjectInstanceNameInUse)
		gives(r, peer.CancelThenDeleteThenDivest)(tool.GetAutomaticResignDirective())
	})
}

func TestTheLoserOfTwoAdoptersKnowsTheObjectAsBefore(t *testing.T) {
	scenario(t, func(r *rig) {
		r.joinViewer("steward")
		a := r.joinOutlived("a")
		r.ok(a.PublishObjectClassAttributes(vehicle, positionAndLabel))
		car := a.register(vehicle, "car")
		standbys := []*actor{r.joinViewer("b"), r.joinViewer("c")}
		for _, standby := range standbys {
			standby.expect("discover Thing car")
			r.ok(standby.PublishObjectClassAttributes(vehicle, positionAndLabel))
		}
		r.ok(a.Close())
		r.quiesce(standbys...)

		errs := make([]error, 2)
		r.Together(2, func(i int) { errs[i] = errOf(standbys[i].AdoptObjectInstance(r.ctx, vehicle, "car", nil)) })
		won := slices.Index(errs, nil)
		if won < 0 {
			r.t.Fatalf("nobody won: %v", errs)
		}
		loser := standbys[1-won]
		r.fails(errs[1-won], peer.ErrObjectInstanceNameInUse)
		gives(r, thing)(loser.GetKnownObjectClassHandle(car))
		standbys[won].update(car, label, "mine")
		loser.expect("reflect car Label=mine")
	})
}

func TestAnAbandonedAdoptionSilencesNoLaterAcquisition(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		viewer := r.joinViewer("viewer")
		a := r.joinOutlived("a")
		ball := a.register(thing, "ball")
		a = r.crashAndRestart(a)

		viewer.simHost().Pause(time.Second)
		ctx, cancel := r.WithTimeout(r.ctx, quietTime)
		defer cancel()
		r.fails(errOf(a.AdoptObjectInstance(ctx, thing, "ball", nil)), context.DeadlineExceeded)
		r.Sleep(time.Second)
		a.expectNothingOfOwnership()

		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.ok(a.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, nil))
		a.expectStarting("AttributeOwnershipAcquisitionNotification")
	})
}

func TestAnObjectCanBeAdoptedOnceItsOwnersResignationHasReturned(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		// As the steward, the owner applies its resignation before the adopter does.
		a := r.join("a").declare()
		b := r.join("b").declare()
		ball := a.register(thing, "ball")
		r.quiesce(a, b)

		r.ok(a.ResignFederationExecution(r.ctx, peer.UnconditionallyDivestAttributes))
		adopted, err := b.adopt("ball")
		r.ok(err)
		r.deeplyEqual(adopted, ball)
	})
}

func TestAnAdopterIsNotToldOfTheRemovalOfWhatItNeverKnew(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.joinViewer("steward")
		a := r.joinOutlived("a")
		a.register(thing, "ball")
		r.quiesce()
		r.ok(a.Close())
		rivals := []*actor{r.join("b").declare(), r.join("c").declare()}
		r.quiesce(rivals...)

		// The loser's call ends early, so that the winner's deletion comes before it asks again.
		winner := rivals[0]
		loser := rivals[1]
		r.fails(errOf(loser.GetObjectInstanceHandle("ball")), peer.ErrObjectInstanceNotKnown)
		r.Together(2, func(i int) {
			if i == 0 {
				ball := must(winner.adopt("ball"))
				r.ok(errOf(winner.DeleteObjectInstance(r.ctx, ball)))
				return
			}
			r.Sleep(time.Microsecond)
			ctx, cancel := r.WithTimeout(r.ctx, time.Microsecond)
			defer cancel()
			r.fails(errOf(loser.AdoptObjectInstance(ctx, thing, "ball", nil)), context.DeadlineExceeded)
		})
		r.Sleep(quietTime)
		r.fails(errOf(loser.adopt("ball")), peer.ErrObjectInstanceNotKnown)
		loser.expect()
		loser.register(thing, "ball")
	})
}
