package peer_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

func savingIn(dir string) func(*peer.Config) {
	return func(c *peer.Config) { c.Settings.SaveDir = dir }
}

// savers joins federates that share a folder for saves.
func (r *rig) savers(dir string, names ...string) (all []*actor) {
	r.t.Helper()
	for _, name := range names {
		all = append(all, r.join(name, savingIn(dir)))
	}
	return all
}

func (r *rig) twoSavers() (a, b *actor, dir string) {
	r.t.Helper()
	dir = r.t.TempDir()
	all := r.savers(dir, "a", "b")
	return all[0].declare(), all[1].declare(), dir
}

func expectAtEach(all []*actor, want ...string) {
	for _, a := range all {
		a.rig.t.Helper()
		a.expect(want...)
	}
}

// takeSaveCallback runs callbacks up to the first that starts with prefix, and leaves the rest waiting.
func (a *actor) takeSaveCallback(prefix string) string {
	a.rig.t.Helper()
	for range 1000 {
		a.log = nil
		a.rig.ok(errOf(a.EvokeCallback(a.rig.ctx, quietTime)))
		if len(a.log) > 0 && strings.HasPrefix(a.log[0], prefix) {
			defer func() { a.log = nil }()
			return a.log[0]
		}
	}
	a.rig.t.Fatalf("%s never got %s", a.name, prefix)
	return ""
}

func (r *rig) completeSave(all ...*actor) {
	r.t.Helper()
	for _, a := range all {
		r.ok(errors.Join(a.FederateSaveBegun(), a.FederateSaveComplete()))
	}
	for _, a := range all {
		a.takeSaveCallback("FederationSaved")
	}
}

func (r *rig) saveAll(name string, all ...*actor) {
	r.t.Helper()
	r.ok(all[0].RequestFederationSave(r.ctx, name, peer.Time{}))
	for _, a := range all {
		a.takeSaveCallback("InitiateFederateSave")
	}
	r.completeSave(all...)
}

func (r *rig) restoreAll(name string, all ...*actor) {
	r.t.Helper()
	r.ok(all[0].RequestFederationRestore(name))
	if answer := all[0].takeSaveCallback("RequestFederationRestore"); answer != "RequestFederationRestoreSucceeded "+name {
		r.t.Fatal(answer)
	}
	for _, a := range all {
		a.takeSaveCallback("InitiateFederateRestore")
		r.ok(a.FederateRestoreComplete())
	}
	for _, a := range all {
		a.takeSaveCallback("FederationRestored")
		a.handle = a.Status().Self
	}
}

func (r *rig) killSavers(all ...*actor) {
	for _, a := range all {
		r.Host(a.Peer).Kill()
	}
}

// savedFiles returns what lies under dir, by path.
func savedFiles(t testing.TB, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func (a *actor) waitsForSave(want string) {
	if got := fmt.Sprint(a.Status().Waits); got != want {
		a.rig.t.Helper()
		a.rig.t.Fatalf("%s waits for %s, want %s", a.name, got, want)
	}
}

func TestSaveGoesThroughItsStages(t *testing.T) {
	scenario(t, func(r *rig) {
		a, b, dir := r.twoSavers()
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
		a.waitsForSave(`["b" (save "noon")]`)
		r.ok(errors.Join(b.FederateSaveBegun(), b.QueryFederationSaveStatus()))
		b.expect("FederationSaveStatusResponse [{1 FederateWaitingForFederationToSave} {2 FederateSaving}]")

		r.ok(b.FederateSaveComplete())
		a.expect("FederationSaved", "receive Event Text=in flight")
		b.expect("FederationSaved")
		r.ok(errors.Join(a.QueryFederationSaveStatus(), b.QueryFederationSaveStatus()))
		expectAtEach(both, "FederationSaveStatusResponse [{1 NoSaveInProgress} {2 NoSaveInProgress}]")
		if files := savedFiles(r.t, dir); len(files) != 2 {
			r.t.Fatalf("the save left %q", files)
		}
		r.join("c")
	})
}

func TestSaveFailsAndLeavesTheEarlierOne(t *testing.T) {
	for want, spoil := range map[string]func(*rig, *actor){
		`SaveAborted federate "b": it aborted the save`: func(r *rig, b *actor) { r.ok(b.AbortFederationSave()) },
		`FederateReportedFailureDuringSave federate "b": it reported a failure`: func(r *rig, b *actor) {
			r.ok(errors.Join(b.FederateSaveBegun(), b.FederateSaveNotComplete()))
		},
		`FederateResignedDuringSave federate "b": it resigned`:   func(r *rig, b *actor) { r.ok(b.Close()) },
		`RTIDetectedFailureDuringSave federate "b": it was lost`: func(r *rig, b *actor) { r.killSavers(b) },
	} {
		scenario(t, func(r *rig) {
			a, b, dir := r.twoSavers()
			r.fails(b.AbortFederationSave(), peer.ErrSaveNotInProgress)
			r.fails(b.FederateSaveNotComplete(), peer.ErrFederateHasNotBegunSave)
			r.saveAll("noon", a, b)
			first := savedFiles(r.t, dir)[0]
			before := must(os.ReadFile(first))
			r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
			expectAtEach([]*actor{a, b}, "InitiateFederateSave noon none")
			r.ok(errors.Join(a.FederateSaveBegun(), a.FederateSaveComplete()))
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
			r.ok(errors.Join(f.FederateSaveBegun(), f.FederateSaveComplete()))
		}
		if got := a.takeSaveCallback("Federation"); !strings.HasPrefix(got, `FederationNotSaved RTIUnableToSave federate "b"`) || !strings.Contains(got, blocked) {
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
		"advance to it":   {(*peer.Peer).TimeAdvanceRequest, []float64{5}, []string{four, five, initiate}, []string{"TimeAdvanceGrant 5"}},
		"advance past it": {(*peer.Peer).TimeAdvanceRequest, []float64{7}, []string{four, five, initiate}, []string{six, "TimeAdvanceGrant 7"}},
		"available": {
			(*peer.Peer).TimeAdvanceRequestAvailable, []float64{5, 7},
			[]string{four, five, "TimeAdvanceGrant 5", initiate}, []string{six, "TimeAdvanceGrant 7"},
		},
		"next message": {
			(*peer.Peer).NextMessageRequest, []float64{7, 7},
			[]string{four, "TimeAdvanceGrant 4", five, initiate}, []string{"TimeAdvanceGrant 5"},
		},
		"next message available": {
			(*peer.Peer).NextMessageRequestAvailable, []float64{7, 7, 7},
			[]string{four, "TimeAdvanceGrant 4", five, "TimeAdvanceGrant 5", initiate}, []string{six, "TimeAdvanceGrant 6"},
		},
		"flush": {
			(*peer.Peer).FlushQueueRequest, []float64{7, 7},
			[]string{four, five, six, "FlushQueueGrant 4 4", initiate}, []string{"FlushQueueGrant 7 7"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lossy, func(r *rig) {
				a, b, _ := r.twoSavers()
				r.ok(errOf(a.Regulate(r.ctx, peer.Float(1))))
				r.settle(a, b.timed(1))
				for i := 4; i <= 6; i++ {
					a.send(fmt.Sprint(i), at(float64(i)))
				}
				r.ok(a.RequestFederationSave(r.ctx, "five", peer.Float(5)))
				r.ok(a.AdvanceTo(r.ctx, peer.Float(9)))
				a.expect("TimeAdvanceGrant 9")
				a.waitsForSave(`["b" (save "five")]`)
				var got []string
				for _, to := range c.times {
					r.ok(c.request(b.Peer, peer.Float(to)))
					got = append(got, b.take()...)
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
		a, b, _ := r.twoSavers()
		r.ok(errors.Join(errOf(a.Regulate(r.ctx, peer.Float(2))), a.AdvanceTo(r.ctx, peer.Float(3)), errOf(b.Constrain(r.ctx))))
		r.settle(a, b)
		r.fails(a.RequestFederationSave(r.ctx, "x", peer.Float(-1)), peer.ErrInvalidLogicalTime)
		r.fails(a.RequestFederationSave(r.ctx, "x", peer.Float(2)), peer.ErrLogicalTimeAlreadyPassed)
		r.fails(a.RequestFederationSave(r.ctx, "x", peer.Float(4)), peer.ErrFederateUnableToUseTime)
		r.fails(b.RequestFederationSave(r.ctx, "x", peer.Float(5)), peer.ErrFederateUnableToUseTime)
		r.ok(b.RequestFederationSave(r.ctx, "replaced", peer.Float(6)))
		r.ok(a.RequestFederationSave(r.ctx, "missed", peer.Float(8)))
		r.ok(errors.Join(a.AdvanceTo(r.ctx, peer.Float(20)), b.AdvanceTo(r.ctx, peer.Float(7))))

		c := r.join("c")
		r.ok(errors.Join(c.AdvanceTo(r.ctx, peer.Float(9)), errOf(c.Constrain(r.ctx))))
		b.expect("TimeAdvanceGrant 7", `FederationNotSaved SaveTimeCannotBeHonored federate "c": it is past 8`)
		r.ok(b.AdvanceTo(r.ctx, peer.Float(10)))
	})
}

func TestSaveLabelsAndNamesStayInTheFolder(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		outer := t.TempDir()
		dir := filepath.Join(outer, "1", "2", "3", "4")
		all := r.savers(dir, "../../a", "A", "a", "nul", `..\b`)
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
	if files := savedFiles(t, filepath.Join(must(os.UserConfigDir()), "meshrti", "saves")); len(files) != 1 {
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
						check(errors.Join(peers[i].FederateSaveBegun(), peers[i].FederateSaveComplete()))
					},
					InitiateFederateRestore: func(string, string, peer.FederateHandle) { check(peers[i].FederateRestoreComplete()) },
					FederationRestored:      func() { ended <- struct{}{} },
				},
			})
			check(errors.Join(errOf(peers[i].Regulate(ctx, peer.Float(1))), errOf(peers[i].Constrain(ctx))))
		}
		check(peers[0].RequestFederationSave(ctx, "five", peer.Float(5)))
		n.Together(2, func(i int) {
			check(errors.Join(peers[i].AdvanceTo(ctx, peer.Float(6)), peers[i].AdvanceTo(ctx, peer.Float(9))))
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
			if now, err := p.AwaitGrant(ctx); now != peer.Float(6) {
				t.Errorf("the saved advance ended at %v, %v", now, err)
			}
		}
	})
}
