package market_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

var published = market.Clearing{
	Cost:     17479.897,
	Dispatch: []float64{40, 170, 323.495, 0, 466.505},
	Price:    []float64{16.977, 26.384, 30, 39.943, 10},
}

func wantClearing(t *testing.T, got market.Clearing, err error, want market.Clearing) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.0005 }
	same := near(got.Cost, want.Cost) &&
		slices.EqualFunc(got.Dispatch, want.Dispatch, near) &&
		slices.EqualFunc(got.Price, want.Price, near)
	if err != nil || !same {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want %q", err, words)
	}
}

func serve(t testing.TB, f service.Func) *service.Service {
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	s, err := service.NewHTTP("test", service.HTTPConfig{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// services are the exchange and its power flow, both behind HTTP.
type services struct {
	t          testing.TB
	exchange   *service.Service
	flows      atomic.Int32
	executions atomic.Uint64
}

// start uses a new SQLite file if source is empty.
func start(t testing.TB, source string) *services {
	if source == "" {
		source = filepath.Join(t.TempDir(), "exchange.db")
	}
	s := &services{t: t}
	flow := serve(t, func(ctx context.Context, call service.Call) ([][]byte, error) {
		s.flows.Add(1)
		return market.PowerFlow(ctx, call)
	})
	exchange, err := market.OpenExchange(t.Context(), source, flow)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = exchange.Close() })
	s.exchange = serve(t, exchange.Serve)
	return s
}

// call gives every market the same name and run number, as proxies with separate databases may.
func (s *services) call(execution uint64, instance, step int, inputs [][]byte) ([][]byte, error) {
	call := service.Call{
		Operation:  market.ExchangeOperation,
		Federation: "market",
		Run:        1,
		Tenant:     tenants.ID(execution, uint64(instance)),
		ID:         fmt.Sprint(instance, "/", step),
		Inputs:     inputs,
	}
	return s.exchange.Call(s.t.Context(), call, market.AwardValues)
}

// step has all countries call at once.
func (s *services) step(execution uint64, c market.Case, hour, step int) ([][][]byte, error) {
	outputs := make([][][]byte, len(c.Buses))
	errs := make([]error, len(c.Buses))
	var countries sync.WaitGroup
	for i := range c.Buses {
		countries.Go(func() { outputs[i], errs[i] = s.call(execution, i+1, 2*hour+step, c.Offer(i+1, hour).Encode()) })
	}
	countries.Wait()
	return outputs, errors.Join(errs...)
}

func (s *services) first(execution uint64, c market.Case, hour int) {
	if outputs, err := s.step(execution, c, hour, 0); err != nil || len(slices.Concat(outputs...)) != 0 {
		s.t.Errorf("the first step gave %v, %v", outputs, err)
	}
}

func (s *services) second(execution uint64, c market.Case, hour int) (market.Clearing, error) {
	outputs, err := s.step(execution, c, hour, 1)
	if err != nil {
		return market.Clearing{}, err
	}
	awards := make([]market.Award, len(outputs))
	for i, values := range outputs {
		awards[i], err = market.DecodeAward(values)
		if err != nil {
			return market.Clearing{}, err
		}
	}
	return c.Gather(awards)
}

// clear runs one hour of a new market.
func (s *services) clear(c market.Case) (market.Clearing, error) {
	execution := s.executions.Add(1)
	s.first(execution, c, 1)
	return s.second(execution, c, 1)
}

func TestFiveBusOnSQLite(t *testing.T) { testFiveBus(t, filepath.Join(t.TempDir(), "exchange.db")) }

func TestFiveBusOnMariaDB(t *testing.T) {
	testFiveBus(t, "tester:p@ss/word@tcp("+testserver.MariaDB(t, "market")+")/market")
}

// testFiveBus repeats every call, as a standby proxy would, and changes the exchange between the steps.
func testFiveBus(t *testing.T, source string) {
	c := market.FiveBus()
	before := start(t, source)
	after := start(t, source)
	before.first(1, c, 1)
	for range 2 {
		after.first(1, c, 1)
		got, err := after.second(1, c, 1)
		wantClearing(t, got, err, published)
	}
	if flows := before.flows.Load() + after.flows.Load(); flows != 1 {
		t.Errorf("the hour was solved %d times", flows)
	}
}

func TestTwoMarketsShareTheServices(t *testing.T) {
	s := start(t, "")
	limited := market.FiveBus()
	free := market.FiveBus()
	free.Lines[0].Limit, free.Lines[5].Limit = math.Inf(1), math.Inf(1)
	s.first(1, limited, 1)
	s.first(2, free, 1)
	var markets sync.WaitGroup
	markets.Go(func() {
		got, err := s.second(1, limited, 1)
		wantClearing(t, got, err, published)
	})
	got, err := s.second(2, free, 1)
	want := market.Clearing{Cost: 14810, Dispatch: []float64{40, 170, 190, 0, 600}, Price: []float64{30, 30, 30, 30, 30}}
	wantClearing(t, got, err, want)
	markets.Wait()
}

func TestEachHourClearsOnItsOwnLoads(t *testing.T) {
	s := start(t, "")
	c := market.FiveBus()
	for hour, load := range map[int]float64{1: 1000, 7: 800, 13: 600, 25: 1000} {
		s.first(1, c, hour)
		if got, err := s.second(1, c, hour); err != nil || math.Abs(floats.Sum(got.Dispatch)-load) > 1e-6 {
			t.Errorf("hour %d: got %v, %v; want %v MW in all", hour, got, err, load)
		}
	}
}

func TestCasesWithNoClearing(t *testing.T) {
	s := start(t, "")
	for words, spoil := range map[string]func(*market.Case){
		"infeasible: the load is 1700 MW but the units offer 1530 MW": func(c *market.Case) { c.Buses[1].Load = 1000 },
		"infeasible: the load is 1000 MW but the units offer 0 MW":    func(c *market.Case) { c.Units = nil },
		"infeasible: no dispatch serves the load within the line": func(c *market.Case) {
			c.Lines[0].Limit = 100
			c.Lines[3].Limit = 100
		},
		"disconnected: no lines lead from bus 1 to bus 6": func(c *market.Case) { c.Buses = append(c.Buses, market.Bus{}) },
		"bus 2: load is NaN":                              func(c *market.Case) { c.Buses[1].Load = math.NaN() },
	} {
		c := market.FiveBus()
		spoil(&c)
		_, err := s.clear(c)
		wantError(t, err, words)
	}
}

func TestCallsOutOfTurn(t *testing.T) {
	s := start(t, "")
	offer := market.FiveBus().Offer(1, 1)
	changed := offer
	changed.Load++
	garbled := offer.Encode()
	garbled[5] = garbled[5][:12]
	if _, err := s.call(1, 1, 0, offer.Encode()); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		instance int
		inputs   [][]byte
		words    string
	}{
		{1, offer.Encode(), "only 1 of 5 countries"},
		{2, offer.Encode(), "another country"},
		{1, changed.Encode(), "differs from that of the first step"},
		{1, garbled, "value 6 is not an array"},
		{1, garbled[:3], "got 3 values"},
		{1, market.Offer{Bus: 6, Buses: 5}.Encode(), "bus is 6"},
	} {
		_, err := s.call(1, c.instance, 1, c.inputs)
		wantError(t, err, c.words)
	}
}

func TestFOMMatchesTheValues(t *testing.T) {
	model, err := omt.Load("market.xml")
	if err != nil {
		t.Fatal(err)
	}
	class, err := model.ObjectClass(market.Class)
	if err != nil {
		t.Fatal(err)
	}
	declared, err := class.Microservice()
	if err != nil {
		t.Fatal(err)
	}
	if inputs := len(market.Offer{}.Encode()); len(declared.Inputs) != inputs || len(declared.Outputs) != market.AwardValues {
		t.Errorf("the FOM has %d inputs and %d outputs; want %d and %d",
			len(declared.Inputs), len(declared.Outputs), inputs, market.AwardValues)
	}
}
