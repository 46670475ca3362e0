package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
	"github.com/meshrti/meshrti/testnet/launch"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == playCommand {
		main()
		return
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

// limited returns a context that ends after two minutes.
func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

var fiveBusClearing = market.Clearing{
	Cost: 17479.90, Dispatch: []float64{40, 170, 323.495, 0, 466.505}, Price: []float64{16.977, 26.384, 30, 39.943, 10},
}

func expect(t *testing.T, got, want market.Clearing) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.001 }
	sameCost := math.Abs(got.Cost-want.Cost) <= 0.01
	if !sameCost || !slices.EqualFunc(got.Dispatch, want.Dispatch, near) || !slices.EqualFunc(got.Price, want.Price, near) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheCommandClearsTheFiveBusCase(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	var got market.Clearing
	check(t, run(limited(t), []string{"--json", "--hours", "3"}, &out))
	check(t, json.Unmarshal(out.Bytes(), &got))
	expect(t, got, fiveBusClearing)
}

func TestTheCommandIgnoresTheUsersNetworkSettings(t *testing.T) {
	t.Setenv("MESHRTI_ADVERTISE", "not an address")
	check(t, run(limited(t), nil, io.Discard))
}

func TestTheCommandReadsACase(t *testing.T) {
	t.Parallel()
	const twoBuses = `{"buses": [{"load": 0}, {"load": %d}], "lines": [%s],
		"units": [{"bus": 1, "capacity": 200, "bid": 10}, {"bus": 2, "capacity": 100, "bid": 30}]}`
	const line = `{"from": 1, "to": 2, "reactance": 0.03, "limit": 90}`
	for text, want := range map[string]string{
		fmt.Sprintf(twoBuses, 150, line): "1 1 0.0 90.000 10.000 900.00 1 2 150.0 60.000 30.000 1800.00 1 all 150.0 2700.00",
		fmt.Sprintf(twoBuses, 200, line): "the case is infeasible",
		fmt.Sprintf(twoBuses, 50, ""):    "the grid is disconnected",
	} {
		path := filepath.Join(t.TempDir(), "case.json")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		var out bytes.Buffer
		err := run(limited(t), []string{"--case", path}, &out)
		if got := fmt.Sprint(strings.Fields(out.String()), err); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// services runs both services in this process. It passes each call that the exchange has answered to afterCall, if that is set.
func services(t *testing.T, afterCall func(service.Call)) stage {
	s := stage{program: must(os.Executable()), dir: t.TempDir(), key: rand.Text()}
	start := func(f service.Func, file string) {
		output, printed := io.Pipe()
		go func() {
			err := serve(t.Context(), f, filepath.Join(s.dir, file), printed)
			printed.CloseWithError(err)
		}()
		must(output.Read(make([]byte, 100))) // The service prints a line once it listens.
	}
	start(market.PowerFlow, flowFile)
	folder := must(service.OpenFolder(s.dir))
	exchange := must(market.OpenExchange(t.Context(), filepath.Join(s.dir, "exchange.db"), must(folder.Service(flowFile))))
	t.Cleanup(func() {
		check(t, exchange.Close())
		check(t, folder.Close())
	})
	start(func(ctx context.Context, call service.Call) ([][]byte, error) {
		outputs, err := exchange.Serve(ctx, call)
		if afterCall != nil {
			afterCall(call)
		}
		return outputs, err
	}, exchangeFile)
	return s
}

// twoProxies starts a proxy process, and a standby in this process that has another database.
func twoProxies(t *testing.T, s stage) (first *launch.Group, settings peer.Settings, standbysTenants func() []tenants.Entry) {
	ctx := limited(t)
	first = must(launch.Start(ctx, launch.Plan{Commands: []launch.Command{s.command("proxy")}}))
	t.Cleanup(func() { _, _ = first.Stop() })
	settings = peer.Settings{IgnoreEnvironment: true, Domain: first.Domain(), Key: s.key}
	database := filepath.Join(t.TempDir(), "standby.db")
	serviceProxy := must(proxy.Open(ctx, proxy.Config{Services: s.dir, Database: database}))
	standby := must(peer.Join(ctx, peer.Federation{Name: federationName}, "standby", peer.Config{Settings: settings}))
	check(t, standby.WaitForProxies(ctx, 1))
	check(t, serviceProxy.Offer(ctx, standby))
	var started sync.WaitGroup
	started.Go(func() {
		check(t, standby.WaitForFederates(ctx, 2+len(market.FiveBus().Buses)))
		check(t, standby.Synchronize(ctx, "start"))
	})
	return first, settings, func() []tenants.Entry {
		started.Wait()
		check(t, standby.Close())
		check(t, serviceProxy.Close())
		return must(tenants.List(ctx, database))
	}
}

// fiveCountries clears one hour. It calls between when every country has made the first step, and none the second.
func fiveCountries(t *testing.T, settings peer.Settings, between func()) market.Clearing {
	grid := market.FiveBus()
	awards := make([]market.Award, len(grid.Buses))
	var all, firstSteps sync.WaitGroup
	firstSteps.Add(len(awards))
	pause := sync.OnceFunc(func() {
		firstSteps.Wait()
		between()
	})
	for i := range awards {
		stepped := sync.OnceFunc(firstSteps.Done)
		c := country{grid: grid, bus: i + 1, hours: 1, proxies: 2, settings: settings}
		c.stepped = func(award *market.Award) error {
			if award != nil {
				awards[i] = *award
			}
			stepped()
			pause()
			return nil
		}
		all.Go(func() {
			defer stepped()
			check(t, c.trade(limited(t)))
		})
	}
	all.Wait()
	clearing, err := grid.Gather(awards)
	check(t, err)
	return clearing
}

func TestTheProxyMayChangeBetweenTheSteps(t *testing.T) {
	t.Parallel()
	s := services(t, nil)
	first, settings, standbysTenants := twoProxies(t, s)
	stopFirst := func() {
		_, err := first.Stop()
		check(t, err)
	}
	expect(t, fiveCountries(t, settings, stopFirst), fiveBusClearing)
	if got := standbysTenants(); len(got) != 5 {
		t.Errorf("the standby served %v", got)
	}
}

func TestTheProxyMayBeKilledInMidCall(t *testing.T) {
	t.Parallel()
	for name, fatalCall := range map[string]int{"first step": 3, "second step": 6} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var mu sync.Mutex
			var ids []string
			victim := make(chan *launch.Group, 1)
			s := services(t, func(call service.Call) {
				mu.Lock()
				defer mu.Unlock()
				ids = append(ids, call.ID)
				if len(ids) == fatalCall {
					first := <-victim
					check(t, first.Apply(launch.Fault{Kind: launch.Kill, Who: []string{"proxy"}}))
					_, err := first.Wait()
					check(t, err)
				}
			})
			first, settings, standbysTenants := twoProxies(t, s)
			victim <- first
			expect(t, fiveCountries(t, settings, func() {}), fiveBusClearing)
			standbysTenants()
			mu.Lock()
			defer mu.Unlock()
			distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
			repeated := slices.Contains(ids[fatalCall:], ids[fatalCall-1])
			if len(distinct) != 10 || !repeated {
				t.Errorf("want 10 calls, with call %d made again; got %q", fatalCall, ids)
			}
		})
	}
}

func TestTwoMarketsShareTheServices(t *testing.T) {
	t.Parallel()
	dearer := market.FiveBus()
	dearerClearing := market.Clearing{Cost: 17479.8969 * 2, Dispatch: fiveBusClearing.Dispatch}
	for i := range dearer.Units {
		dearer.Units[i].Bid *= 2
	}
	dearerClearing.Price = []float64{33.955, 52.769, 60, 79.885, 20}

	// No first step ends until both markets have stored all their offers.
	var mu sync.Mutex
	calls := 0
	stored := make(chan struct{})
	s := services(t, func(service.Call) {
		mu.Lock()
		calls++
		if calls == 10 {
			close(stored)
		}
		mu.Unlock()
		select {
		case <-stored:
		case <-t.Context().Done():
		}
	})
	var both sync.WaitGroup
	for i, grid := range []market.Case{market.FiveBus(), dearer} {
		own := s
		own.dir = t.TempDir()
		check(t, os.Link(filepath.Join(s.dir, exchangeFile), filepath.Join(own.dir, exchangeFile)))
		both.Go(func() {
			awards, err := own.runFederation(limited(t), setup{Grid: grid, Hours: 1})
			check(t, err)
			if err == nil {
				expect(t, must(grid.Gather(awards[0])), []market.Clearing{fiveBusClearing, dearerClearing}[i])
			}
		})
	}
	both.Wait()
}
