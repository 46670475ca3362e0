package proxy_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

const (
	released = "testdata/released"
	// The first object of the released files.
	firstHandle = 0x100000001
	firstName   = `Zoë's "m" 🚀`
)

// checkReleasedTenants expects the tenants of two released runs, to which a proxy then adds a third.
func checkReleasedTenants(l *lab, database string, executions ...uint64) {
	var want []tenants.Entry
	expect := func(run int64, execution, instance uint64, name string) {
		want = append(want, tenants.Entry{
			Federation: "cloud",
			Run:        run,
			FID:        run,
			Instance:   instance,
			Name:       name,
			Tenant:     tenants.ID(execution, instance),
		})
	}
	check := func() {
		got := must(tenants.List(l.ctx, database))
		if !slices.Equal(got, want) {
			l.t.Errorf("the tenants are %v, want %v", got, want)
		}
	}
	for i, execution := range executions {
		expect(int64(i+1), execution, firstHandle, firstName)
		expect(int64(i+1), execution, firstHandle+2, "n")
	}
	check()

	l.http("labels.toml", labels, "")
	c, leave := l.embeddingClient(database)
	o := c.register("new")
	must(c.call(o, "labels.toml@run", "1", "2"))
	expect(3, c.Status().Execution, uint64(o), "new")
	leave()
	check()
}

func TestReleasedTenantsInSQLite(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	database := l.newDatabase()
	l.ok(os.WriteFile(database, must(os.ReadFile(filepath.Join(released, "tenants.db"))), 0o600))
	checkReleasedTenants(l, database, 0x91fb0c49ed0f8230, 0xad82b886bba6d21e)
}

func TestReleasedTenantsInMariaDB(t *testing.T) {
	t.Parallel()
	database := "tester:p@ss/word@tcp(" + testserver.MariaDB(t, "lab") + ")/lab"
	l := newLab(t)
	loader := must(sql.Open("mysql", database+"?multiStatements=true"))
	must(loader.ExecContext(l.ctx, string(must(os.ReadFile(filepath.Join(released, "tenants.sql"))))))
	l.ok(loader.Close())
	checkReleasedTenants(l, database, 0x3a2e8e7aa0d5ca52, 0x69586bdaef69eccd)
}

// releasedClient joins the federation of the released saves, whose services say nothing of their state.
func releasedClient(t *testing.T) (*lab, *client) {
	l := newLab(t)
	l.federation.Modules = []*omt.Module{module, must(omt.ReadFile(filepath.Join(released, "named.xml")))}
	l.ok(os.CopyFS(l.settings.SaveDir, os.DirFS(filepath.Join(released, "saves"))))
	l.http("plain.toml", labels, "")
	l.http("named.toml", labels, "")
	l.serve()
	c := l.client()
	l.ok(c.WaitForProxies(l.ctx, 1))
	return l, c
}

func TestAReleasedSaveFromBeforeAnyCallOpens(t *testing.T) {
	t.Parallel()
	l, c := releasedClient(t)
	l.ok(c.RequestFederationRestore("dawn"))
	l.ok(c.awaitConclusion())
	got := must(c.call(firstHandle, "", "a", "b"))
	if got[1] != "cloud/2/[a b]" {
		t.Errorf("got %q", got)
	}
}

func TestAReleasedSaveOpensOnceItsServicesAreDeclaredStateless(t *testing.T) {
	t.Parallel()
	l, c := releasedClient(t)
	refusal := c.restore()
	l.failsWith(refusal, `service "plain.toml"`, `service "named.toml"`, "stateless = true")
	if strings.Count(refusal.Error(), "stateless = true") != 2 {
		t.Errorf("more than the two services are named: %v", refusal)
	}
	l.http("plain.toml", labels, "stateless = true")
	l.http("named.toml", labels, "stateless = true")
	l.ok(c.restore())
	name := must(c.GetObjectInstanceName(firstHandle))
	if name != firstName || must(c.QueryLogicalTime()) != peer.Float(3) {
		t.Errorf("the first object is %q, at time %v", name, must(c.QueryLogicalTime()))
	}
	got := must(c.call(firstHandle, "", "a"))
	if got[1] != "cloud/2/[a 2]" {
		t.Errorf("got %q", got)
	}
}
