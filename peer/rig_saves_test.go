package peer_test

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// joinSavers joins federates that share a folder for saves.
func (r *rig) joinSavers(dir string, names ...string) (all []*actor) {
	r.t.Helper()
	for _, name := range names {
		all = append(all, r.join(name, savingIn(dir)))
	}
	return all
}

// joinTwoSavers joins "a" and "b", which have declared, and returns their folder for saves too.
func (r *rig) joinTwoSavers() (a, b *actor, dir string) {
	r.t.Helper()
	dir = r.t.TempDir()
	all := r.joinSavers(dir, "a", "b")
	return all[0].declare(), all[1].declare(), dir
}

// saveAll takes the actors through a whole save, which the first requests. It discards the callbacks that come before.
func (r *rig) saveAll(name string, all ...*actor) {
	r.t.Helper()
	r.ok(all[0].RequestFederationSave(r.ctx, name, peer.Time{}))
	for _, a := range all {
		a.awaitCallback("InitiateFederateSave")
	}
	r.completeSave(all...)
}

// completeSave finishes a save of which each actor has been told.
func (r *rig) completeSave(all ...*actor) {
	r.t.Helper()
	for _, a := range all {
		a.answerSave()
	}
	for _, a := range all {
		a.awaitCallback("FederationSaved")
	}
}

// restoreAll takes the actors through a whole restore, which the first requests.
func (r *rig) restoreAll(name string, all ...*actor) {
	r.t.Helper()
	r.ok(all[0].RequestFederationRestore(name))
	answer := all[0].awaitCallback("RequestFederationRestore")
	if answer != "RequestFederationRestoreSucceeded "+name {
		r.t.Fatal(answer)
	}
	for _, a := range all {
		a.awaitCallback("InitiateFederateRestore")
		r.ok(a.FederateRestoreComplete())
	}
	for _, a := range all {
		a.awaitCallback("FederationRestored")
		a.handle = a.Status().Self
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

// answerSave does all that a federate must do once it is told to save.
func (a *actor) answerSave() {
	a.rig.t.Helper()
	a.rig.ok(a.FederateSaveBegun())
	a.rig.ok(a.FederateSaveComplete())
}

// onlySaveCallbacks keeps those of an actor's callbacks that saveAll and restoreAll wait for.
func onlySaveCallbacks(all peer.Callbacks) peer.Callbacks {
	return peer.Callbacks{
		InitiateFederateSave:              all.InitiateFederateSave,
		FederationSaved:                   all.FederationSaved,
		RequestFederationRestoreSucceeded: all.RequestFederationRestoreSucceeded,
		InitiateFederateRestore:           all.InitiateFederateRestore,
		FederationRestored:                all.FederationRestored,
	}
}
