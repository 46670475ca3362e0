package peer_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestRestoreGoesThroughItsStages(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, dir := r.joinTwoSavers()
		r.saveAll("noon", a, b)
		r.kill(a, b)
		b = r.join("b", savingIn(dir))
		a = r.join("a", savingIn(dir))

		r.fails(a.FederateRestoreComplete(), peer.ErrRestoreNotRequested)
		r.ok(a.RequestFederationRestore("noon"))
		r.ok(a.QueryFederationRestoreStatus())
		r.fails(a.RequestFederationRestore("noon"), peer.ErrRestoreInProgress)
		a.expect("FederationRestoreStatusResponse [{1 0 NoRestoreInProgress} {2 0 FederateRestoreRequestPending}]",
			"RequestFederationRestoreSucceeded noon", "FederationRestoreBegun", "InitiateFederateRestore noon a 1")

		r.ok(a.QueryFederationRestoreStatus())
		a.expect("FederationRestoreStatusResponse [{1 2 FederateWaitingForRestoreToBegin} {2 1 FederateRestoring}]")
		b.expect("FederationRestoreBegun", "InitiateFederateRestore noon b 2")

		r.fails(b.PublishInteractionClass(blast), peer.ErrRestoreInProgress)
		r.fails(b.RequestFederationSave(r.ctx, "x", peer.Time{}), peer.ErrRestoreInProgress)
		r.fails(b.QueryFederationSaveStatus(), peer.ErrRestoreInProgress)
		r.fails(b.FederateSaveBegun(), peer.ErrRestoreInProgress)
		r.fails(errOf(r.connect("c").JoinFederationExecution(r.ctx, world.Name, peer.Federate{})), peer.ErrRestoreInProgress)
		r.ok(a.FederateRestoreComplete())
		a.expect()
		a.expectWaits(`["b" (restore "noon")]`)

		r.ok(b.QueryFederationRestoreStatus())
		b.expect("FederationRestoreStatusResponse [{1 2 FederateRestoring} {2 1 FederateWaitingForFederationToRestore}]")
		r.ok(b.FederateRestoreComplete())
		expectAtEach([]*actor{a, b}, "FederationRestored")

		r.ok(b.RequestFederationSave(r.ctx, "night", peer.Time{}))
		r.ok(b.QueryFederationSaveStatus())
		b.expect(
			"FederationSaveStatusResponse [{1 FederateInstructedToSave} {2 FederateInstructedToSave}]",
			"InitiateFederateSave night none",
		)

		r.fails(b.QueryFederationRestoreStatus(), peer.ErrSaveInProgress)
		a.expect("InitiateFederateSave night none")
		r.completeSave(a, b)

		a.send("declarations are back")
		b.expect("receive Event Text=declarations are back")
		r.deeplyEqual(b.last.Producer, peer.FederateHandle(1))
		newcomer := r.join("c")
		r.deeplyEqual(newcomer.handle, peer.FederateHandle(3))
	})
}

func TestRestoreFailsAndChangesNothing(t *testing.T) {
	for want, spoil := range map[string]func(*rig, *actor){
		`RestoreAborted federate "b": it aborted the restore`: func(r *rig, b *actor) {
			r.ok(b.AbortFederationRestore())
		},
		`FederateReportedFailureDuringRestore federate "b": it reported a failure`: func(r *rig, b *actor) {
			r.ok(b.FederateRestoreNotComplete())
		},
		`FederateResignedDuringRestore federate "b": it resigned`:   func(r *rig, b *actor) { r.ok(b.Close()) },
		`RTIDetectedFailureDuringRestore federate "b": it was lost`: func(r *rig, b *actor) { r.kill(b) },
	} {
		scenario(t, func(r *rig) {
			a, b, _ := r.joinTwoSavers()
			r.fails(b.AbortFederationRestore(), peer.ErrRestoreNotInProgress)
			r.fails(b.FederateRestoreNotComplete(), peer.ErrRestoreNotRequested)
			r.saveAll("noon", a, b)
			o := a.register(thing, "later")
			r.ok(a.RequestFederationRestore("noon"))
			a.awaitCallback("InitiateFederateRestore")
			b.send("kept")
			b.awaitCallback("InitiateFederateRestore")
			r.ok(a.FederateRestoreComplete())
			r.Sleep(quietTime)
			spoil(r, b)
			a.expect("FederationNotRestored "+want, "receive Event Text=kept")
			a.update(o, label, "still there")
		})
	}
}

func TestRestoreNamesABadFileAndTheFederationGoesOn(t *testing.T) {
	flip := func(data []byte, i int) []byte { return slices.Concat(data[:i], []byte{^data[i]}, data[i+1:]) }
	for name, damage := range map[string]func(own, older, others []byte) []byte{
		"missing":            nil,
		"empty":              func(_, _, _ []byte) []byte { return nil },
		"cut":                func(own, _, _ []byte) []byte { return own[:len(own)-1] },
		"altered":            func(own, _, _ []byte) []byte { return flip(own, len(own)/2) },
		"of an older save":   func(_, older, _ []byte) []byte { return older },
		"another federate's": func(_, _, others []byte) []byte { return others },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lossy, func(r *rig) {
				a, b, dir := r.joinTwoSavers()
				r.saveAll("noon", a, b)
				files := savedFiles(t, dir)
				older := must(os.ReadFile(files[1]))
				r.saveAll("noon", a, b)
				own := must(os.ReadFile(files[1]))
				r.ok(os.Remove(files[1]))
				if damage != nil {
					r.ok(os.WriteFile(files[1], damage(own, older, must(os.ReadFile(files[0]))), 0o600))
				}
				for _, requester := range []*actor{a, b} {
					r.ok(requester.RequestFederationRestore("noon"))
					got := requester.takeCallbacks()
					if len(got) != 1 || !strings.HasPrefix(got[0], "RequestFederationRestoreFailed noon") ||
						!strings.Contains(got[0], files[1]) {
						t.Fatalf("%s got %q", requester.name, got)
					}
				}

				a.send("unharmed")
				b.expect("receive Event Text=unharmed")
				r.ok(os.WriteFile(files[1], own, 0o600))
				r.restoreAll("noon", a, b)
			})
		})
	}
}

func TestRestoreRefusesAnExecutionThatDoesNotFit(t *testing.T) {
	extra := must(omt.Read("extra.xml", []byte(`<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010"><objects><objectClass>
		<name>HLAobjectRoot</name><objectClass><name>Extra</name></objectClass></objectClass></objects></objectModel>`)))
	dir := t.TempDir()
	simulate(t, 1, lan, func(r *rig) { r.saveAll("noon", r.joinSavers(dir, "a", "b")...) })
	for _, c := range []struct {
		federation peer.Federation
		names      []string
		want       string
	}{
		{federation: world, names: []string{"a"}, want: `a federate "b", which has not joined`},
		{federation: world, names: []string{"a", "b", "c"}, want: `no federate "c"`},
		{
			federation: peer.Federation{Modules: world.Modules, TimeType: peer.Integer64Time},
			names:      []string{"a", "b"},
			want:       "the save has HLAfloat64Time",
		},
		{federation: peer.Federation{}, names: []string{"a", "b"}, want: `object class "HLAobjectRoot.Thing"`},
		{
			federation: peer.Federation{Modules: []*omt.Module{extra, worldModule}},
			names:      []string{"a", "b"},
			want:       `object class "HLAobjectRoot.Thing"`,
		},
		{
			federation: peer.Federation{Modules: []*omt.Module{worldModule, extra}},
			names:      []string{"a", "b"},
			want:       "RequestFederationRestoreSucceeded",
		},
	} {
		simulate(t, 1, lan, func(r *rig) {
			c.federation.Name = world.Name
			var all []*actor
			for _, name := range c.names {
				all = append(all, r.joinTo(c.federation, name, savingIn(dir)))
			}
			r.ok(all[0].RequestFederationRestore("noon"))
			got := all[0].awaitCallback("Request")
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestRestoreEndsAWaitFromBeforeIt(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := r.t.TempDir()
		var b *actor
		a := r.join("a", savingIn(dir)).timeManaged(1)
		b = r.join("b", savingIn(dir), func(c *peer.Config) {
			c.Callbacks.InitiateFederateRestore = func(string, string, peer.FederateHandle) { r.ok(b.FederateRestoreComplete()) }
		}).timeManaged(1)

		r.saveAll("noon", a, b)
		r.ok(a.RequestFederationRestore("noon"))
		a.awaitCallback("RequestFederationRestoreSucceeded")
		a.awaitCallback("InitiateFederateRestore")
		r.ok(a.FederateRestoreComplete())
		r.fails(b.AdvanceTo(r.ctx, peer.Float(5)), peer.ErrRestored)
	})
}

// makeRichSave saves some of every kind of state, for checkRichSave.
func makeRichSave(r *rig, dir string) []*actor {
	r.t.Helper()
	gone := r.join("gone").declare()
	all := r.joinSavers(dir, "a", "b")
	a := all[0].declare().timeManaged(1)
	b := all[1].timeManaged(1)
	gone.register(thing, "orphan")
	r.ok(gone.ResignFederationExecution(r.ctx, peer.UnconditionallyDivestAttributes)) // it stays, as the oldest member

	near := must(b.NewRegion(peer.Range{Dimension: dimX, Upper: 10}))
	far := must(a.NewRegion(alongX(50, 60)))
	r.ok(b.PublishObjectClassAttributes(thing, positionAndLabel))
	r.ok(b.EnableAttributeScopeAdvisorySwitch())
	r.ok(b.SubscribeObjectClassAttributes(thing, justLabel))
	r.ok(b.SubscribeInteractionClass(event))
	r.ok(b.SubscribeObjectClassAttributesWithRegions(thing, positionIn(near)))
	r.ok(b.SetAutomaticResignDirective(r.ctx, peer.UnconditionallyDivestAttributes))
	r.ok(a.EnableInteractionRelevanceAdvisorySwitch())
	ball := a.register(thing, "ball")
	doomed := a.register(thing, "doomed")
	r.ok(a.ChangeAttributeOrderType(doomed, justLabel, peer.TimeStamp))
	r.ok(a.AssociateRegionsForUpdates(ball, positionIn(far)))
	r.ok(a.SetRangeBounds(far, peer.Range{Dimension: dimX, Upper: 5}))
	r.ok(a.ReserveNames(r.ctx, "spare"))
	r.ok(a.RegisterFederationSynchronizationPoint("meet", nil))
	r.quiesce(a, b)
	r.ok(a.SynchronizationPointAchieved("meet", unsuccessfully))
	a.send("retracted", at(3))
	a.send("stamped", at(4))
	r.ok(errOf(a.DeleteObjectInstance(r.ctx, doomed, at(6))))
	a.send("held")

	r.ok(a.RequestFederationSave(r.ctx, "rich", peer.Time{}))
	a.awaitCallback("InitiateFederateSave")
	r.ok(b.AttributeOwnershipAcquisition(ball, justLabel, []byte("please"))) // a hears of it after the save
	b.awaitCallback("InitiateFederateSave")
	r.completeSave(a, b)
	return []*actor{a, b, gone}
}

// checkRichSave restores what makeRichSave saved, and uses each kind of state to show that it is back.
func checkRichSave(r *rig, a, b *actor) {
	r.t.Helper()
	r.restoreAll("rich", b, a)
	a.expect("RequestAttributeOwnershipRelease ball [Label] please")
	b.expect()
	ball := must(b.GetObjectInstanceHandle("ball"))
	r.deeplyEqual(a.handle, peer.FederateHandle(2))
	gives(r, "gone")(a.GetFederateName(1))
	gives(r, peer.Float(1))(b.QueryGALT())
	gives(r, peer.UnconditionallyDivestAttributes)(b.GetAutomaticResignDirective())

	r.fails(b.ReserveNames(r.ctx, "spare"), peer.ErrObjectInstanceNameInUse)
	r.ok(errOf(a.AttributeOwnershipDivestitureIfWanted(ball, justLabel, []byte("here"))))
	b.expect("AttributeOwnershipAcquisitionNotification ball [Label] here", "AttributesOutOfScope ball [Label]")

	r.ok(b.AttributeOwnershipAcquisition(must(b.GetObjectInstanceHandle("orphan")), justLabel, nil))
	b.expect("AttributeOwnershipAcquisitionNotification orphan [Label]")

	// This is the handle of the first region that a has made.
	far := peer.RegionHandle(a.handle)<<32 | 1
	r.fails(a.DeleteRegion(far), peer.ErrRegionInUseForUpdateOrSubscription)
	a.update(ball, position, "unseen", at(2))
	r.ok(a.CommitRegionModifications(far))
	a.update(ball, position, "seen", at(2))
	r.ok(a.Retract(peer.RetractionHandle{Federate: a.handle, Serial: 1}))
	r.ok(a.Retract(peer.RetractionHandle{Federate: a.handle, Serial: 3}))
	a.update(must(a.GetObjectInstanceHandle("doomed")), label, "revived", at(7))
	b.expect("AttributesInScope ball [Position]")

	r.fails(a.SynchronizationPointAchieved("meet", successfully), peer.ErrSynchronizationPointLabelNotAnnounced)
	r.ok(b.SynchronizationPointAchieved("meet", successfully))
	r.ok(a.TimeAdvanceRequest(peer.Float(7)))
	b.expect("FederationSynchronized meet [2]")

	r.ok(b.TimeAdvanceRequest(peer.Float(7)))
	b.expect("receive Event Text=held", "reflect ball Position=seen @2", "receive Event Text=stamped @4",
		"reflect doomed Label=revived @7", "TimeAdvanceGrant 7")

	a.takeCallbacks()
	r.ok(b.UnsubscribeInteractionClass(event))
	a.expect("TurnInteractionsOff " + a.show(event))

	r.ok(errOf(a.RegisterObjectInstance(r.ctx, thing, "spare")))
	late := r.join("late").declare()
	late.expect(
		"discover Thing orphan", "RequestAttributeOwnershipAssumption orphan [HLAprivilegeToDeleteObject Position Noise]",
		"discover Thing ball", "discover Thing doomed", "discover Thing spare")
}

func TestRestoreInTheSameExecutionUndoesWhatCameAfter(t *testing.T) {
	scenario(t, func(r *rig) {
		all := makeRichSave(r, r.t.TempDir())
		a := all[0]
		b := all[1]
		for range 2 {
			r.ok(errOf(a.RegisterObjectInstance(r.ctx, thing, "")))
			r.ok(b.UnsubscribeObjectClass(thing))
			r.ok(b.SubscribeInteractionClass(note))
			r.ok(a.DisableTimeRegulation())
			r.ok(errOf(a.DeleteObjectInstance(r.ctx, must(a.GetObjectInstanceHandle("ball")))))
			a.send("of the lost future")
			r.restoreAll("rich", a, b)
		}
		checkRichSave(r, a, b)
	})
}

func TestRestoreInANewExecutionWhateverTheJoinOrder(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := r.t.TempDir()
		r.kill(makeRichSave(r, dir)...)
		r.ok(r.connect("keeper").CreateFederationExecution(r.ctx, world))
		all := r.joinSavers(dir, "b", "a")
		checkRichSave(r, all[1], all[0])
	})
}

func TestRestoreASaveOfVersion1(t *testing.T) {
	const dir = "testdata/saves/v1"
	simulate(t, 2, lan, func(r *rig) {
		all := r.joinSavers(dir, "a", "b")
		checkRichSave(r, all[0], all[1])
	})
}

func TestRestoreKeepsWhatTenantIDsAreMadeOf(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := savingIn(r.t.TempDir())
		proxy := r.joinTo(cloud, "proxy", dir).offerCloud().takes(3 * quietTime)
		owner := r.joinTo(cloud, "owner", dir)

		r.ok(owner.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
		o := owner.register(cloudClass.Handle, "m")
		r.ok(owner.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		owner.cloudCall(o, "open") // the save must wait for its result
		expectAtEach([]*actor{owner, proxy.actor}, "InitiateFederateSave noon none")

		r.completeSave(owner, proxy.actor)
		before := proxy.calls[0]
		r.kill(owner, proxy.actor)

		owner = r.joinTo(cloud, "owner", dir)
		proxy = r.joinTo(cloud, "proxy", dir).offerCloud()
		r.restoreAll("noon", owner, proxy.actor)
		r.ok(owner.cloudUpdate(o, "in_B=next"))
		owner.expect("reflect m out_P=open out_Q=proxy", "reflect m out_P=next out_Q=proxy")
		after := proxy.calls[0]
		if after.Run != before.Run || after.Object != before.Object || after.Address != before.Address || after.ID == before.ID {
			r.t.Fatalf("the call before was %+v, and the one after %+v", before, after)
		}
	})
}

func TestRestoreKeepsPoliciesAndTheirValues(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, dir := r.joinTwoSavers()
		r.ok(a.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
		r.ok(b.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", KeepLatest: true}))
		o := a.register(thing, "ball")
		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		b.awaitCallback("InitiateFederateSave")
		a.update(o, label, "old")
		a.update(o, label, "new")
		a.awaitCallback("InitiateFederateSave")
		r.completeSave(a, b)
		r.kill(a, b)

		all := r.joinSavers(dir, "b", "a")
		r.restoreAll("noon", all...)
		all[0].expect("reflect ball Label=new")
		r.join("late").declare().expect("discover Thing ball", "reflect ball Label=new")
	})
}

func TestACrashWhileFilesAreReplacedLeavesOneSaveWhole(t *testing.T) {
	mixed := 0
	// Each round kills b one datagram later in the second save, until that save succeeds.
	for datagrams, saved := 1, false; !saved; datagrams++ {
		simulate(t, 1, lan, func(r *rig) {
			a, b, dir := r.joinTwoSavers()
			r.saveAll("noon", a, b)
			files := savedFiles(t, dir)
			contents := func(i int) string { return string(must(os.ReadFile(files[i]))) }
			firstA := contents(0)
			firstB := contents(1)
			r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
			for _, f := range []*actor{a, b} {
				f.awaitCallback("InitiateFederateSave")
				f.answerSave()
			}
			left := datagrams
			r.Sim.Filter(func(d sim.Datagram) bool {
				left--
				if left == 0 {
					r.kill(b)
				}
				return true
			})

			saved = slices.Contains(a.takeCallbacks(), "FederationSaved")
			if (contents(0) == firstA) != (contents(1) == firstB) {
				mixed++
			}
			r.kill(a, b)
			r.Sleep(5 * time.Second)
			again := r.joinSavers(dir, a.name, b.name)
			r.restoreAll("noon", again[0], again[1])
			r.restoreAll("noon", again[1], again[0])
		})
	}
	if mixed == 0 {
		t.Error("no crash left files of both saves")
	}
}

func TestADeletionRetractedAfterARestoreLeavesRegionsAndOrder(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := r.t.TempDir()
		all := r.joinSavers(dir, "a", "near", "far")
		a := all[0].declare().timeManaged(1)
		around := func(f *actor, x uint64) []peer.AttributeRegions {
			return positionIn(must(f.NewRegion(alongX(x, x+10))))
		}
		o := a.register(thing, "t")
		r.ok(a.AssociateRegionsForUpdates(o, around(a, 0)))
		r.ok(a.ChangeAttributeOrderType(o, justPosition, peer.Receive))
		r.quiesce()

		r.ok(all[1].SubscribeObjectClassAttributesWithRegions(thing, around(all[1], 5)))
		r.ok(all[2].SubscribeObjectClassAttributesWithRegions(thing, around(all[2], 50)))
		r.quiesce(all[1])
		deletion := must(a.DeleteObjectInstance(r.ctx, o, at(5)))
		r.saveAll("noon", all...)
		r.kill(all...)

		all = r.joinSavers(dir, "a", "near", "far")
		r.restoreAll("noon", all...)
		r.ok(all[0].Retract(deletion))
		r.quiesce(all[1])

		// Only a message in timestamp order has a retraction handle.
		retraction := all[0].update(o, position, "back", at(2))
		r.deeplyEqual(retraction.Valid(), false)
		all[1].expect("reflect t Position=back @2")
		all[2].expect()
	})
}

// A request to restore what was never saved fails, and the federation goes on.
func TestRestoreOfAnUnknownLabel(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		r.ok(a.RequestFederationRestore("never"))
		r.fails(a.RequestFederationRestore("never"), peer.ErrRestoreInProgress)
		a.expectStarting("RequestFederationRestoreFailed never")
		a.send("unharmed")
		b.expect("receive Event Text=unharmed")
	})
}
