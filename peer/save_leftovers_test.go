package peer_test

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func temporaryFiles(t testing.TB, dir string) []string {
	return slices.DeleteFunc(savedFiles(t, dir), func(path string) bool { return !strings.HasSuffix(path, ".tmp") })
}

// saveUntilWritten takes a save to where every federate has written its temporary file, and returns the new files.
func (r *rig) saveUntilWritten(dir, name string, all ...*actor) []string {
	before := temporaryFiles(r.t, dir)
	r.ok(all[0].RequestFederationSave(r.ctx, name, peer.Time{}))
	for _, a := range all {
		a.awaitCallback("InitiateFederateSave")
		a.answerSave()
	}
	for {
		written := slices.DeleteFunc(temporaryFiles(r.t, dir), func(path string) bool { return slices.Contains(before, path) })
		if len(written) == len(all) {
			return written
		}
		r.Sleep(100 * time.Microsecond)
	}
}

// killWhileSaving leaves the temporary files of a save behind.
func (r *rig) killWhileSaving(dir, name string, all ...*actor) {
	written := r.saveUntilWritten(dir, name, all...)
	r.kill(all...)
	// A simulated kill closes no files, so each is replaced by a copy that nobody has open.
	for _, path := range written {
		content := must(os.ReadFile(path))
		r.ok(os.Remove(path))
		r.ok(os.WriteFile(path, content, 0o600))
	}
	r.Sleep(5 * time.Second)
}

func (r *rig) expectTemporaryFiles(dir string, want int) {
	r.t.Helper()
	r.Sleep(quietTime)
	got := temporaryFiles(r.t, dir)
	if len(got) != want {
		r.t.Fatalf("the temporary files are %q, want %d", got, want)
	}
}

func TestALaterSaveClearsTheFilesOfKilledFederates(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot replace the files that a simulated kill leaves open")
	}
	simulate(t, 1, lan, func(r *rig) {
		dir := t.TempDir()
		r.killWhileSaving(dir, "one", r.joinSavers(dir, "a", "b")...)
		r.expectTemporaryFiles(dir, 2)

		all := r.joinSavers(dir, "c", "d")
		r.saveAll("two", all...)
		r.expectTemporaryFiles(dir, 0)

		// These may be half of a save whose other half was renamed, so they stay until that label is saved again.
		r.killWhileSaving(dir, "two", all...)
		all = r.joinSavers(dir, "c", "e")
		r.saveAll("three", all...)
		r.expectTemporaryFiles(dir, 2)

		r.saveAll("two", all...)
		r.expectTemporaryFiles(dir, 0)
	})
}

func TestASaveSparesTheFilesOfOneThatIsGoingOn(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b, dir := r.joinTwoSavers()
		r.saveUntilWritten(dir, "noon", a, b)
		// An execution of the same name, in another domain, shares the folder.
		simulate(t, 2, lan, func(other *rig) {
			all := other.joinSavers(dir, "a", "c")
			other.saveAll("dawn", all...)
			other.saveAll("noon", all...)
			other.expectTemporaryFiles(dir, 2)
		})
		expectAtEach([]*actor{a, b}, "FederationSaved")
		r.restoreAll("noon", a, b)
	})
}
