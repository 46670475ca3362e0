package proxy

import (
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

func TestABacklogOutlastsAFailingDatabase(t *testing.T) {
	const count = 2*perCommit + 1
	path := filepath.Join(t.TempDir(), "tenants.db")
	open := func() *tenants.Store {
		store, err := tenants.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		return store
	}
	closed := open()
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	r := startRecorder(closed, slog.New(slog.DiscardHandler))
	first := run{federation: "cloud", MicroserviceRun: peer.MicroserviceRun{Execution: 7, Number: 1}}
	for instance := range uint64(count) {
		r.note(first, tenants.Tenant{Instance: instance})
	}
	err := r.stop()
	if err == nil || r.waiting != count {
		t.Fatalf("%d tenants wait, after %v", r.waiting, err)
	}
	r.store = open()
	defer func() { _ = r.store.Close() }()
	err = r.write()
	if err != nil || r.waiting != 0 {
		t.Fatalf("%d tenants wait, after %v", r.waiting, err)
	}
	if entries, err := tenants.List(t.Context(), path); len(entries) != count {
		t.Errorf("%d tenants were recorded: %v", len(entries), err)
	}
}
