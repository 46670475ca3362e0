package peer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

func TestSaveGoesThroughItsStages(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, dir := r.joinTwoSavers()
		both := []*actor{a, b}
		r.fails(a.FederateSaveBegun(), peer.ErrSaveNotInitiated)
		r.fails(a.RequestFederationSave(r.ctx, strings.Repeat("x", 5000), peer.Time{}), peer.ErrTooLarge)
		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.fails(a.RequestFederationSave(r.ctx, "again", peer.Time{}), peer.ErrSaveInProgress)
		a.expect("InitiateFederateSave noon none")

		b.send("in flight") // b has not been told yet
		b.expect("InitiateFederateSave noon none")

		r.fails(a.FederateSaveComplete(), peer.ErrFederateHasNotBegunSave)
		r.fails(a.PublishInteractionClass(blast), peer.ErrSaveInProgress)
		r.fails(a.RequestFederationRestore("noon"), peer.ErrSaveInProgress)
		r.fails(a.QueryFederationRestoreStatus(), peer.ErrSaveInProgress)
		r.fails(a.FederateRestoreComplete(), peer.ErrSaveInProgress)
		r.fails(errOf(r.connect("c").JoinFederationExecution(r.ctx, world.Name, peer.Federate{})), peer.ErrSaveInProgress)
		r.ok(a.FederateSaveBegun())
		r.Sleep(quietTime)
		r.ok(b.QueryFederationSaveStatus())
		b.expect("FederationSaveStatusResponse [{1 FederateSaving} {2 FederateInstructedToSave}]")

		r.ok(a.FederateSaveComplete())
		a.expect()
		a.expectWaits(`["b" (save "noon")]`)

		r.ok(b.FederateSaveBegun())
		r.ok(b.QueryFederationSaveStatus())
		b.expect("FederationSaveStatusResponse [{1 FederateWaitingForFederationToSave} {2 FederateSaving}]")

		r.ok(b.FederateSaveComplete())
		a.expect("FederationSaved", "receive Event Text=in flight")
		b.expect("FederationSaved")

		r.ok(a.QueryFederationSaveStatus())
		r.ok(b.QueryFederationSaveStatus())
		expectAtEach(both, "FederationSaveStatusResponse [{1 NoSaveInProgress} {2 NoSaveInProgress}]")
		files := savedFiles(r.t, dir)
		if len(files) != 2 {
			r.t.Fatalf("the save left %q", files)
		}
		r.join("c")
	})
}

func TestSaveFailsAndLeavesTheEarlierOne(t *testing.T) {
	for want, spoil := range map[string]func(*rig, *actor){
		`SaveAborted federate "b": it aborted the save`: func(r *rig, b *actor) { r.ok(b.AbortFederationSave()) },
		`FederateReportedFailureDuringSave federate "b": it reported a failure`: func(r *rig, b *actor) {
			r.ok(b.FederateSaveBegun())
			r.ok(b.FederateSaveNotComplete())
		},
		`FederateResignedDuringSave federate "b": it resigned`:   func(r *rig, b *actor) { r.ok(b.Close()) },
		`RTIDetectedFailureDuringSave federate "b": it was lost`: func(r *rig, b *actor) { r.kill(b) },
	} {
		scenario(t, func(r *rig) {
			a, b, dir := r.joinTwoSavers()
			r.fails(b.AbortFederationSave(), peer.ErrSaveNotInProgress)
			r.fails(b.FederateSaveNotComplete(), peer.ErrFederateHasNotBegunSave)
			r.saveAll("noon", a, b)
			first := savedFiles(r.t, dir)[0]
			before := must(os.ReadFile(first))
			r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
			expectAtEach([]*actor{a, b}, "InitiateFederateSave noon none")

			a.answerSave()
			spoil(r, b)
			a.expect("FederationNotSaved " + want)

			a.send("allowed again")
			if !slices.Equal(before, must(os.ReadFile(first))) {
				r.t.Fatal("the earlier save has changed")
			}
		})
	}
}

func TestSaveFailsIfOnePeerCannotWrite(t *testing.T) {
	scenario(t, func(r *rig) {
		dir := r.t.TempDir()
		blocked := filepath.Join(r.t.TempDir(), "file")
		r.ok(os.WriteFile(blocked, nil, 0o600))
		a := r.join("a", savingIn(dir))
		b := r.join("b", savingIn(blocked))

		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		for _, f := range []*actor{a, b} {
			f.expect("InitiateFederateSave noon none")
			f.answerSave()
		}
		got := a.awaitCallback("Federation")
		if !strings.HasPrefix(got, `FederationNotSaved RTIUnableToSave federate "b"`) || !strings.Contains(got, blocked) {
			r.t.Fatal(got)
		}

		r.Sleep(quietTime)
		if len(savedFiles(r.t, dir)) > 0 {
			r.t.Fatalf("the save left %q", savedFiles(r.t, dir))
		}
	})
}

func TestTimedSaveStopsEachKindOfAdvance(t *testing.T) {
	const four, five, six = "receive Event Text=4 @4", "receive Event Text=5 @5", "receive Event Text=6 @6"
	const initiate = "InitiateFederateSave five 5"
	// b asks for each time in turn, until it is told to save.
	for name, c := range map[string]struct {
		request       func(*peer.Peer, peer.Time) error
		times         []float64
		before, after []string
	}{
		"advance to it": {
			request: (*peer.Peer).TimeAdvanceRequest,
			times:   []float64{5},
			before:  []string{four, five, initiate},
			after:   []string{"TimeAdvanceGrant 5"},
		},
		"advance past it": {
			request: (*peer.Peer).TimeAdvanceRequest,
			times:   []float64{7},
			before:  []string{four, five, initiate},
			after:   []string{six, "TimeAdvanceGrant 7"},
		},
		"available": {
			request: (*peer.Peer).TimeAdvanceRequestAvailable,
			times:   []float64{5, 7},
			before:  []string{four, five, "TimeAdvanceGrant 5", initiate},
			after:   []string{six, "TimeAdvanceGrant 7"},
		},
		"next message": {
			request: (*peer.Peer).NextMessageRequest,
			times:   []float64{7, 7},
			before:  []string{four, "TimeAdvanceGrant 4", five, initiate},
			after:   []string{"TimeAdvanceGrant 5"},
		},
		"next message available": {
			request: (*peer.Peer).NextMessageRequestAvailable,
			times:   []float64{7, 7, 7},
			before:  []string{four, "TimeAdvanceGrant 4", five, "TimeAdvanceGrant 5", initiate},
			after:   []string{six, "TimeAdvanceGrant 6"},
		},
		"flush": {
			request: (*peer.Peer).FlushQueueRequest,
			times:   []float64{7, 7},
			before:  []string{four, five, six, "FlushQueueGrant 4 4", initiate},
			after:   []string{"FlushQueueGrant 7 7"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lossy, func(r *rig) {
				a, b, _ := r.joinTwoSavers()
				r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
				r.quiesce(a, b.timeManaged(1))

				for i := 4; i <= 6; i++ {
					a.send(fmt.Sprint(i), at(float64(i)))
				}
				r.ok(a.RequestFederationSave(r.ctx, "five", peer.Float(5)))
				r.ok(a.AdvanceTo(r.ctx, peer.Float(9)))
				a.expect("TimeAdvanceGrant 9")
				a.expectWaits(`["b" (save "five")]`)

				var got []string
				for _, to := range c.times {
					r.ok(c.request(b.Peer, peer.Float(to)))
					got = append(got, b.takeCallbacks()...)
				}
				if !slices.Equal(got, c.before) {
					t.Fatalf("got %q, want %q", got, c.before)
				}
				a.expect(initiate)

				r.completeSave(a, b)
				b.expect(c.after...)
				r.restoreAll("five", a, b)
				b.expect(c.after...)
			})
		})
	}
}

func TestTimedSaveIsCheckedReplacedAndMissed(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		r.ok(errOf(a.Regulate(r.ctx, peer.Float(2))))
		r.ok(a.AdvanceTo(r.ctx, peer.Float(3)))
		r.ok(errOf(b.Constrain(r.ctx)))
		r.quiesce(a, b)

		r.fails(a.RequestFederationSave(r.ctx, "x", peer.Float(-1)), peer.ErrInvalidLogicalTime)
		r.fails(a.RequestFederationSave(r.ctx, "x", peer.Float(2)), peer.ErrLogicalTimeAlreadyPassed)
		r.fails(a.RequestFederationSave(r.ctx, "x", peer.Float(4)), peer.ErrFederateUnableToUseTime)
		r.fails(b.RequestFederationSave(r.ctx, "x", peer.Float(5)), peer.ErrFederateUnableToUseTime)
		r.ok(b.RequestFederationSave(r.ctx, "replaced", peer.Float(6)))
		r.ok(a.RequestFederationSave(r.ctx, "missed", peer.Float(8)))
		r.ok(a.AdvanceTo(r.ctx, peer.Float(20)))
		r.ok(b.AdvanceTo(r.ctx, peer.Float(7)))

		c := r.join("c")
		r.ok(c.AdvanceTo(r.ctx, peer.Float(9)))
		r.ok(errOf(c.Constrain(r.ctx)))
		b.expect("TimeAdvanceGrant 7", `FederationNotSaved SaveTimeCannotBeHonored federate "c": it is past 8`)
		r.ok(b.AdvanceTo(r.ctx, peer.Float(10)))
	})
}

func TestSaveLabelsAndNamesStayInTheFolder(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		outer := t.TempDir()
		dir := filepath.Join(outer, "1", "2", "3", "4")
		all := r.joinSavers(dir, "../../a", "A", "a", "nul", `..\b`)
		labels := []string{"", ".", "..", "../../../x", outer, "noon", "NOON", "a\x00b", strings.Repeat("é", 2000)}
		for _, name := range labels {
			r.saveAll(name, all...)
		}
		paths := map[string]bool{}
		for _, path := range savedFiles(t, outer) {
			paths[strings.ToLower(path)] = true
			if filepath.Dir(filepath.Dir(filepath.Dir(path))) != dir {
				t.Errorf("%s is out of place", path)
			}
		}
		if len(paths) != len(labels)*len(all) {
			t.Errorf("there are %d files", len(paths))
		}
		r.restoreAll("..", all...)
	})
}

func TestSavesGoToTheUsersFolderByDefault(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	simulate(t, 1, lan, func(r *rig) { r.saveAll("noon", r.join("a")) })
	files := savedFiles(t, filepath.Join(must(os.UserConfigDir()), "meshrti", "saves"))
	if len(files) != 1 {
		t.Fatalf("got %q", files)
	}
}

// Federates that answer within their callbacks need nothing else: the save passes inside AdvanceTo.
func TestSaveAndRestoreWithRealSocketsAndImmediateCallbacks(t *testing.T) {
	testnet.Loopback(t, func(n *testnet.Net) {
		ctx, cancel := n.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		check := func(err error) {
			if err != nil {
				t.Error(err)
			}
		}

		dir := t.TempDir()
		ended := make(chan struct{}, 2)
		peers := make([]*peer.Peer, 2)
		for i := range peers {
			peers[i] = n.Join(world, fmt.Sprint("f", i), peer.Config{
				CallbackModel: peer.Immediate, Settings: peer.Settings{SaveDir: dir}, Callbacks: peer.Callbacks{
					InitiateFederateSave: func(string, peer.Time) {
						check(peers[i].FederateSaveBegun())
						check(peers[i].FederateSaveComplete())
					},
					InitiateFederateRestore: func(string, string, peer.FederateHandle) {
						check(peers[i].FederateRestoreComplete())
					},
					FederationRestored: func() { ended <- struct{}{} },
				},
			})
			check(errOf(peers[i].Regulate(ctx, peer.Float(1))))
			check(errOf(peers[i].Constrain(ctx)))
		}

		check(peers[0].RequestFederationSave(ctx, "five", peer.Float(5)))
		n.Together(2, func(i int) {
			check(peers[i].AdvanceTo(ctx, peer.Float(6)))
			check(peers[i].AdvanceTo(ctx, peer.Float(9)))
		})
		check(peers[1].RequestFederationRestore("five"))
		for range peers {
			select {
			case <-ended:
			case <-ctx.Done():
				t.Fatal("the restore did not end")
			}
		}

		for _, p := range peers {
			now, err := p.AwaitGrant(ctx)
			if now != peer.Float(6) {
				t.Errorf("the saved advance ended at %v, %v", now, err)
			}
		}
	})
}
