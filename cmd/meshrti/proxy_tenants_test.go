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
	_, runErr := store.RecordRun(t.Context(), "fight", 0xa, 0)
	tenantErr := store.RecordTenants(t.Context(), 0xa, tenants.Tenant{Instance: 7, Name: "a\x1b"})
	closeErr := store.Close()
	if err := errors.Join(runErr, tenantErr, closeErr); err != nil {
		t.Fatal(err)
	}
	defer root.SetOut(nil)
	const tenant = "000000000000000a-0000000000000007"
	for flag, want := range map[string]string{
		"--json=false": `FEDERATION RUN FID INSTANCE NAME TENANT "fight" 1 1 7 "a\x1b" ` + tenant,
		"--json":       `[{"federation":"fight","run":1,"fid":1,"instance":"7","name":"a\u001b","tenant":"` + tenant + `"}]`,
	} {
		var out strings.Builder
		root.SetOut(&out)
		root.SetArgs([]string{"proxy", "tenants", "--database", source, flag})
		err := root.Execute()
		words := strings.Join(strings.Fields(out.String()), " ")
		if err != nil || words != want {
			t.Errorf("%s printed %s, %v", flag, &out, err)
		}
	}
}
