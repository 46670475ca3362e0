package main

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

func TestProxyTenants(t *testing.T) {
	source := filepath.Join(t.TempDir(), "tenants.db")
	store, err := tenants.Open(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	_, err = store.RecordRun(t.Context(), "fight", 0xa, 0)
	err = errors.Join(err, store.RecordTenants(t.Context(), 0xa, tenants.Tenant{Instance: 7, Name: "a\x1b"}), store.Close())
	if err != nil {
		t.Fatal(err)
	}
	defer root.SetOut(nil)
	for flag, want := range map[string]string{
		"--json=false": `FEDERATION RUN FID INSTANCE NAME TENANT "fight" 1 1 7 "a\x1b" 000000000000000a-0000000000000007`,
		"--json":       `[{"federation":"fight","run":1,"fid":1,"instance":"7","name":"a\u001b","tenant":"000000000000000a-0000000000000007"}]`,
	} {
		var out strings.Builder
		root.SetOut(&out)
		root.SetArgs([]string{"proxy", "tenants", "--database", source, flag})
		if err := root.Execute(); err != nil || strings.Join(strings.Fields(out.String()), " ") != want {
			t.Errorf("%s printed %s, %v", flag, &out, err)
		}
	}
}
