package proxy_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

const withSaves = "save = 'save'\nrestore = 'restore'\n"

// add sums a tenant's first inputs, and answers with the sum and the tenant id.
func add(_ context.Context, call service.Call, state []byte) ([][]byte, []byte, error) {
	sum, _ := strconv.Atoi(string(state)) // 0 at first
	term, err := strconv.Atoi(string(call.Inputs[0]))
	state = fmt.Append(nil, sum+term)
	return [][]byte{state, []byte(call.Tenant)}, state, err
}

// overHTTPAndIce runs a test against a service that sums, and gives it the address.
func overHTTPAndIce(t *testing.T, test func(l *lab, address string)) {
	t.Parallel()
	t.Run("HTTP", func(t *testing.T) {
		t.Parallel()
		l := newLab(t)
		l.http("sum.toml", service.Stateful(add), withSaves)
		test(l, "sum.toml@add")
	})
	t.Run("Ice", func(t *testing.T) {
		t.Parallel()
		port, _ := testserver.Ice(t, "0")
		l := newLab(t)
		l.file("sum.inf", "Sum.Proxy=lab/model:tcp -h 127.0.0.1 -p "+port+"\nMeshrti.Save=save\nMeshrti.Restore=restore\n")
		test(l, "sum.inf@add")
	})
}

// addOne makes a call, expects the sum, and returns the tenant id.
func (c *client) addOne(o peer.ObjectInstanceHandle, address string, want int) string {
	c.lab.t.Helper()
	outputs, err := c.call(o, address, "1", "unused")
	if err != nil || outputs[0] != strconv.Itoa(want) {
		c.lab.t.Fatalf("got %q and %v, want a sum of %d", outputs, err, want)
	}
	return outputs[1]
}

func (c *client) save() error {
	c.lab.ok(c.RequestFederationSave(c.lab.ctx, "noon", peer.Time{}))
	return c.awaitConclusion()
}

func (c *client) restore() error {
	c.lab.ok(c.RequestFederationRestore("noon"))
	return c.awaitConclusion()
}

func (l *lab) failsWith(err error, words ...string) {
	l.t.Helper()
	for _, want := range words {
		if err == nil || !strings.Contains(err.Error(), want) {
			l.t.Fatalf("got %v, want %q", err, want)
		}
	}
}

// embeddingClient is a client that is its own proxy. Leave ends both.
func (l *lab) embeddingClient(database string) (c *client, leave func()) {
	x := l.open(database)
	c = l.client()
	l.ok(x.Offer(l.ctx, c.Peer))
	return c, func() {
		l.ok(c.Close())
		l.ok(x.Close())
	}
}

func TestASumGoesBackWithTheFederation(t *testing.T) {
	overHTTPAndIce(t, func(l *lab, address string) {
		l.serve()
		c := l.client()
		l.ok(c.WaitForProxies(l.ctx, 1))
		o := c.register("m")
		c.addOne(o, address, 1)
		c.addOne(o, address, 2)
		l.ok(c.save())
		for range 3 {
			for sum := 3; sum <= 5; sum++ {
				c.addOne(o, address, sum)
			}
			l.ok(c.restore())
		}
	})
}

func TestTwoRunsRestoredFromOneSaveAreIndependent(t *testing.T) {
	overHTTPAndIce(t, func(l *lab, address string) {
		database := l.newDatabase()
		original, leave := l.embeddingClient(database)
		o := original.register("m")
		original.addOne(o, address, 1)
		l.ok(original.save())

		runs := []*client{original}
		leavers := []func(){leave}
		for range 2 {
			l.settings.Domain = rand.Text()
			c, leave := l.embeddingClient(database)
			l.ok(c.restore())
			runs = append(runs, c)
			leavers = append(leavers, leave)
		}
		var want []string
		for _, c := range runs {
			c.addOne(o, address, 2)
		}
		for i, c := range runs {
			tenant := c.addOne(o, address, 3)
			// Each new execution took a run number too.
			want = append(want, fmt.Sprint(2*i+1, " m ", tenant))
			leavers[i]()
		}
		var got []string
		for _, e := range must(tenants.List(l.ctx, database)) {
			got = append(got, fmt.Sprint(e.Run, " ", e.Name, " ", e.Tenant))
		}
		if !slices.Equal(got, want) {
			l.t.Errorf("the tenants are %q, want %q", got, want)
		}
	})
}

func TestARestoreIsRefusedUntilAServiceThatCannotFollowIsDeclaredStateless(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	server := httptest.NewServer(service.Stateful(add))
	defer server.Close()
	url := fmt.Sprintf("url = %q\n", server.URL)
	l.file("sum.toml", url)
	l.file("never called.toml", url)
	c, leave := l.embeddingClient(l.newDatabase())
	defer leave()
	o := c.register("m")
	_, err := c.call(o, "misspelt.toml@add", "1", "unused")
	l.failsWith(err, "no such file")
	c.addOne(o, "sum.toml@add", 1)
	l.ok(c.save())
	c.addOne(o, "sum.toml@add", 2)

	l.failsWith(c.restore(), `service "sum.toml"`, "stateless = true")
	c.addOne(o, "sum.toml@add", 3)
	l.file("sum.toml", url+"stateless = true")
	l.ok(c.restore())
}

func TestSaveOperationsDoNotHelpASaveThatWasMadeWithoutThem(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	server := httptest.NewServer(service.Stateful(add))
	defer server.Close()
	url := fmt.Sprintf("url = %q\n", server.URL)
	l.file("sum.toml", url)
	c, leave := l.embeddingClient(l.newDatabase())
	defer leave()
	o := c.register("m")
	c.addOne(o, "sum.toml@add", 1)
	l.ok(c.save())
	l.file("sum.toml", url+withSaves)
	l.failsWith(c.restore(), `service "sum.toml"`, "before its file named a save operation")
	l.ok(c.save())
	c.addOne(o, "sum.toml@add", 2)
	l.ok(c.restore())
	c.addOne(o, "sum.toml@add", 2)
}

func TestAServiceThatIsDownFailsASaveAndARestore(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	server := httptest.NewServer(service.Stateful(add))
	defer server.Close()
	l.file("sum.toml", fmt.Sprintf("url = %q\n%s", server.URL, withSaves))
	c, leave := l.embeddingClient(l.newDatabase())
	defer leave()
	c.addOne(c.register("m"), "sum.toml@add", 1)
	l.ok(c.save())
	server.Close()
	l.failsWith(c.save(), `service "sum.toml@save": unreachable`)
	l.failsWith(c.restore(), `service "sum.toml@restore": unreachable`)
}
