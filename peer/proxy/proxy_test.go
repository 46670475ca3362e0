package proxy_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	module = must(omt.ReadFile("../testdata/microservice.xml"))
	cloud  = peer.Federation{Name: "cloud", Modules: []*omt.Module{module}}
	class  = must(must(omt.Standard().Merge(module)).ObjectClass("Model_microService"))
	calls  = must(class.Microservice())
	// all has the address, the two inputs and the two outputs, in that order.
	all = []peer.AttributeHandle{
		calls.Address.Handle,
		calls.Inputs[0].Handle,
		calls.Inputs[1].Handle,
		calls.Outputs[0].Handle,
		calls.Outputs[1].Handle,
	}
	quiet = slog.New(slog.DiscardHandler)
)

// lab is a services folder and a domain on loopback.
type lab struct {
	t          testing.TB
	ctx        context.Context
	services   string
	settings   peer.Settings
	federation peer.Federation
}

func newLab(t testing.TB) *lab {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	settings := peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text(), SaveDir: t.TempDir()}
	return &lab{t: t, ctx: ctx, services: t.TempDir(), settings: settings, federation: cloud}
}

func (l *lab) ok(err error) {
	if err != nil {
		l.t.Helper()
		l.t.Fatal(err)
	}
}

func (l *lab) file(name, text string) {
	l.ok(os.WriteFile(filepath.Join(l.services, name), []byte(text), 0o600))
}

func (l *lab) http(name string, handler http.Handler, more string) {
	server := httptest.NewServer(handler)
	l.t.Cleanup(server.Close)
	l.file(name, fmt.Sprintf("url = %q\n%s", server.URL, more))
}

// labels answers with the tenant id and the run.
var labels = service.Func(func(_ context.Context, call service.Call) ([][]byte, error) {
	return [][]byte{[]byte(call.Tenant), fmt.Appendf(nil, "%s/%d/%s", call.Federation, call.Run, call.Inputs)}, nil
})

func (l *lab) open(database string) *proxy.Proxy {
	return must(proxy.Open(l.ctx, proxy.Config{Services: l.services, Database: database, Log: quiet}))
}

func (l *lab) newDatabase() string { return filepath.Join(l.t.TempDir(), "tenants.db") }

// serve runs a proxy on its own until the test ends.
func (l *lab) serve() {
	x := l.open(l.newDatabase())
	ctx, stop := context.WithCancel(l.ctx)
	ended := make(chan error)
	go func() { ended <- errors.Join(x.Serve(ctx, l.settings), x.Close()) }()
	l.t.Cleanup(func() {
		stop()
		l.ok(<-ended)
	})
}

func (l *lab) join(name string, callbacks peer.Callbacks) *peer.Peer {
	p := must(peer.Join(l.ctx, l.federation, name, peer.Config{Settings: l.settings, Callbacks: callbacks, Log: quiet}))
	l.t.Cleanup(func() { l.ok(p.Close()) })
	return p
}

// client is a regulating federate that makes one call in each time step.
type client struct {
	*peer.Peer
	lab     *lab
	outputs []string
	failure error
	// concluded says that a save or a restore has ended.
	concluded bool
}

func (l *lab) client() *client {
	c := &client{lab: l}
	conclude := func(cause error) {
		c.concluded = true
		c.failure = cause
	}
	c.Peer = l.join("client", peer.Callbacks{
		ReflectAttributeValues: func(r peer.Reflection) {
			for _, value := range r.Values.All() {
				c.outputs = append(c.outputs, value.String())
			}
		},
		MicroserviceFailed: func(_ peer.ObjectInstanceHandle, cause error) { c.failure = cause },
		InitiateFederateSave: func(string, peer.Time) {
			l.ok(c.FederateSaveBegun())
			l.ok(c.FederateSaveComplete())
		},
		InitiateFederateRestore:        func(string, string, peer.FederateHandle) { l.ok(c.FederateRestoreComplete()) },
		FederationSaved:                func() { conclude(nil) },
		FederationNotSaved:             func(_ peer.SaveFailure, cause error) { conclude(cause) },
		FederationRestored:             func() { conclude(nil) },
		RequestFederationRestoreFailed: func(_ string, cause error) { conclude(cause) },
	})
	l.ok(c.PublishObjectClassAttributes(class.Handle, all))
	must(c.Regulate(l.ctx, peer.Int(1)))
	return c
}

func (c *client) register(name string) peer.ObjectInstanceHandle {
	c.lab.ok(c.ReserveNames(c.lab.ctx, name))
	return must(c.RegisterObjectInstance(c.lab.ctx, class.Handle, name))
}

// call gives the address and the inputs, in that order, except those that are empty.
func (c *client) call(o peer.ObjectInstanceHandle, arguments ...string) ([]string, error) {
	var values []peer.AttributeValue
	for i, argument := range arguments {
		if argument != "" {
			values = append(values, peer.AttributeValue{Handle: all[i], Data: []byte(argument)})
		}
	}
	next := peer.Float(must(c.QueryLogicalTime()).Float() + 1)
	c.outputs = nil
	c.failure = nil
	must(c.UpdateAttributeValues(c.lab.ctx, o, values, peer.At(next)))
	c.lab.ok(c.AdvanceTo(c.lab.ctx, next))
	return c.outputs, c.failure
}

func (c *client) awaitConclusion() error {
	c.concluded = false
	for !c.concluded {
		c.lab.ok(c.Evoke(c.lab.ctx))
	}
	return c.failure
}

func TestAFailedCallNamesTheServiceAndTheCause(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	reply := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	l.http("good.toml", labels, "")
	l.file("down.toml", fmt.Sprintf("url = \"http://%s\"", testserver.FreeAddress(t)))
	l.http("slow.toml", service.Func(func(ctx context.Context, _ service.Call) ([][]byte, error) {
		<-ctx.Done()
		return nil, nil
	}), `timeout = "50ms"`)
	l.http("sad.toml", service.Func(func(context.Context, service.Call) ([][]byte, error) { return nil, errors.New("no lunch") }), "")
	l.http("few.toml", reply("\x00\x00\x00\x01\x00\x00\x00\x01a"), "")
	l.http("cut.toml", reply("\x00\x00\x00\x02\x00\x00\x00\x01a\x00\x00\x00\x09b"), "")
	c := l.client()
	x := l.open(l.newDatabase())
	defer func() { l.ok(x.Close()) }()
	l.ok(x.Offer(l.ctx, c.Peer))
	o := c.register("m")
	for file, cause := range map[string]string{
		"down.toml": "unreachable", "slow.toml": "timed out after 50ms", "sad.toml": "no lunch",
		"few.toml": "1 values for 2 outputs", "cut.toml": "malformed result", "absent.toml": "bad service address",
		"../" + filepath.Base(l.services) + "/good.toml": "bad service address",
	} {
		outputs, err := c.call(o, file+"@run", "a", "b")
		namesBoth := err != nil && strings.Contains(err.Error(), file) && strings.Contains(err.Error(), cause)
		if len(outputs) > 0 || !errors.Is(err, peer.ErrMicroserviceFailed) || !namesBoth {
			t.Errorf("%s: got %q and %v, want only %q", file, outputs, err, cause)
		}
	}
	if outputs := must(c.call(o, "good.toml@run", "c")); outputs[1] != "cloud/1/[c b]" {
		t.Errorf("got %q", outputs)
	}
}

// twoRuns calls for two instances in each of two runs, through a proxy and then through a standby that has another database.
func twoRuns(l *lab, database string) {
	l.http("labels.toml", labels, "")
	var want []string
	for run := 1; run <= 2; run++ {
		l.settings.Domain = rand.Text()
		c := l.client()
		standby := l.join("standby", peer.Callbacks{})
		otherDatabase := l.newDatabase()
		first := l.open(database)
		second := l.open(otherDatabase)
		l.ok(first.Offer(l.ctx, c.Peer))
		l.ok(second.Offer(l.ctx, standby))
		a := c.register("a")
		b := c.register("b")
		before := slices.Concat(must(c.call(a, "labels.toml@run", "1", "2")), must(c.call(b, "labels.toml@run", "1", "2")))
		l.ok(c.WithdrawProxy(l.ctx))
		l.ok(first.Close())
		after := slices.Concat(must(c.call(a, "", "1")), must(c.call(b, "", "1")))
		if !slices.Equal(before, after) || after[1] != fmt.Sprintf("cloud/%d/[1 2]", run) {
			l.t.Errorf("run %d: the proxy gave %q, and the standby %q", run, before, after)
		}
		l.ok(standby.Close())
		l.ok(c.Close())
		l.ok(second.Close())
		want = append(want, fmt.Sprint(run, " a ", before[0]), fmt.Sprint(run, " b ", before[2]))
		for source, want := range map[string][]string{database: want, otherDatabase: want[len(want)-2:]} {
			var got, ids []string
			for _, e := range must(tenants.List(l.ctx, source)) {
				got = append(got, fmt.Sprint(e.Run, " ", e.Name, " ", e.Tenant))
				ids = append(ids, e.Tenant)
			}
			slices.Sort(ids)
			if !slices.Equal(got, want) || len(slices.Compact(ids)) != len(want) {
				l.t.Errorf("the tenants are %q, want %q, all distinct", got, want)
			}
		}
	}
}

func TestTenantsInSQLite(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	twoRuns(l, l.newDatabase())
}

func TestTenantsInMariaDB(t *testing.T) {
	t.Parallel()
	address := testserver.MariaDB(t, "lab")
	twoRuns(newLab(t), "tester:p@ss/word@tcp("+address+")/lab")
}

func TestAnIceServiceWithItsOwnPropertyFile(t *testing.T) {
	t.Parallel()
	port, stop := testserver.Ice(t, "0")
	l := newLab(t)
	l.file("model.inf", "Model.Proxy=lab/model:tcp -h 127.0.0.1 -p "+port+"\n")
	l.serve()
	c := l.client()
	l.ok(c.WaitForProxies(l.ctx, 1))
	o := c.register("m")
	if got := must(c.call(o, "model.inf@echo", "a", "b")); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
	stop()
	_, err := c.call(o, "", "c")
	if err == nil || !strings.Contains(err.Error(), `"model.inf@echo": unreachable`) {
		t.Errorf("got %v", err)
	}
}

func TestCallsRunInOrderPerInstanceAndInParallelAcrossThem(t *testing.T) {
	t.Parallel()
	const instances = 20
	const each = 10
	l := newLab(t)
	var mu sync.Mutex
	seen := map[string]string{}
	allCalling := make(chan struct{})
	l.http("s.toml", service.Func(func(ctx context.Context, call service.Call) ([][]byte, error) {
		mu.Lock()
		seen[call.Tenant] += string(call.Inputs[0])
		if len(seen) == instances && len(seen[call.Tenant]) == 1 {
			close(allCalling)
		}
		history := seen[call.Tenant]
		mu.Unlock()
		select {
		case <-allCalling:
		case <-ctx.Done():
		}
		return [][]byte{[]byte(history), nil}, nil
	}), `timeout = "1m"`)
	l.serve()
	c := l.client()
	l.ok(c.WaitForProxies(l.ctx, 1))
	must(c.Constrain(l.ctx))
	var want []string
	for range instances {
		o := must(c.RegisterObjectInstance(l.ctx, class.Handle, ""))
		for n := range each {
			values := []peer.AttributeValue{
				{Handle: all[0], Data: []byte("s.toml@run")},
				{Handle: all[1], Data: fmt.Append(nil, n)},
				{Handle: all[2]},
			}
			must(c.UpdateAttributeValues(l.ctx, o, values, peer.At(peer.Int(1))))
			want = append(want, "0123456789"[:n+1], "")
		}
	}
	l.ok(c.AdvanceTo(l.ctx, peer.Int(1)))
	l.ok(c.failure)
	if !slices.Equal(c.outputs, want) {
		t.Errorf("got %q", c.outputs)
	}
}

// The proxy on its own must also pass points, take part in saves, and leave so that a new run can start.
func TestInputsSurviveARestoreInANewExecution(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.http("labels.toml", labels, "stateless = true")
	l.serve()
	c := l.client()
	l.ok(c.WaitForProxies(l.ctx, 1))
	l.ok(c.Synchronize(l.ctx, "start"))
	o := c.register("m")
	saved := must(c.call(o, "labels.toml@run", "1", "2"))
	execution := c.Status().Execution
	l.ok(c.save())
	must(c.call(o, "", "3", "4"))
	l.ok(c.ResignFederationExecution(l.ctx, peer.DeleteObjects))
	err := error(peer.ErrFederatesCurrentlyJoined)
	for errors.Is(err, peer.ErrFederatesCurrentlyJoined) {
		err = c.DestroyFederationExecution(l.ctx, cloud.Name)
		time.Sleep(10 * time.Millisecond)
	}
	l.ok(err)
	l.ok(c.Close())

	c = l.client()
	l.ok(c.WaitForProxies(l.ctx, 1))
	run := must(c.MicroserviceRun())
	if run.Number != 2 || run.Execution == execution {
		t.Errorf("the new run is %+v", run)
	}
	l.ok(c.restore())
	want := []string{tenants.ID(must(c.MicroserviceRun()).Execution, uint64(o)), "cloud/3/[1 2]"}
	got := must(c.call(o, "", "1"))
	if !slices.Equal(got, want) || got[0] == saved[0] {
		t.Errorf("got %q after the restore, want %q, and not the tenant id of %q", got, want, saved)
	}
}
