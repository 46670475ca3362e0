package market_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
)

func TestPricesWhereAUnitOrLineIsExactlyFull(t *testing.T) {
	s := start(t, "")
	for _, c := range []struct {
		load, limit float64
		want        market.Clearing
	}{
		{0, 500, market.Clearing{Cost: 0, Dispatch: []float64{0, 0}, Price: []float64{-5, -5}}},
		{100, 500, market.Clearing{Cost: -500, Dispatch: []float64{0, 100}, Price: []float64{20, 20}}},
		{60, 60, market.Clearing{Cost: -300, Dispatch: []float64{0, 60}, Price: []float64{-5, 20}}},
		{150, 500, market.Clearing{Cost: 500, Dispatch: []float64{50, 100}, Price: []float64{20, 20}}},
	} {
		got, err := s.clear(market.Case{
			Buses: []market.Bus{{}, {Load: c.load}},
			Units: []market.Unit{{Bus: 2, Capacity: 50, Bid: 20}, {Bus: 1, Capacity: 100, Bid: -5}},
			Lines: []market.Line{{From: 2, To: 1, Reactance: 0.1, Limit: c.limit}},
		})
		wantClearing(t, got, err, c.want)
	}
	got, err := s.clear(market.Case{Buses: []market.Bus{{Load: 3}}, Units: []market.Unit{{Bus: 1, Capacity: 5, Bid: 7}}})
	wantClearing(t, got, err, market.Clearing{Cost: 21, Dispatch: []float64{3}, Price: []float64{7}})
}

// randomCase uses round numbers, so that bids tie and limits are met exactly.
func randomCase(random *rand.Rand, buses, units, lines int) market.Case {
	var c market.Case
	for range buses {
		c.Buses = append(c.Buses, market.Bus{Load: float64(10 * random.IntN(4))})
	}
	for range units {
		c.Units = append(c.Units, market.Unit{
			Bus:      1 + random.IntN(buses),
			Capacity: float64(20 * random.IntN(5)),
			Bid:      float64(5*random.IntN(6) - 5),
		})
	}
	for i := range lines {
		from := 2 + i%(buses-1)
		c.Lines = append(c.Lines, market.Line{
			From:      from,
			To:        1 + random.IntN(from-1),
			Reactance: 0.01 * float64(1+random.IntN(3)),
			Limit:     []float64{10, 20, 30, math.Inf(1)}[random.IntN(4)],
		})
	}
	return c
}

// cheapestVertex is the solver's naive twin: it tries every corner of the program over dispatch
// and bus angles, and returns the least cost or +Inf.
func cheapestVertex(c market.Case) float64 {
	units := len(c.Units)
	buses := len(c.Buses)
	size := units + buses
	equations := mat.NewDense(size, size, nil)
	sums := mat.NewVecDense(size, nil)
	add := func(row, column int, x float64) { equations.Set(row, column, equations.At(row, column)+x) }
	// Each side is an inequality: its product with the variables is at most its bound.
	var sides []*mat.VecDense
	var bounds []float64
	between := func(terms []float64, lower, upper float64) {
		side := mat.NewVecDense(size, terms)
		opposite := mat.NewVecDense(size, nil)
		opposite.ScaleVec(-1, side)
		sides = append(sides, side, opposite)
		bounds = append(bounds, upper, -lower)
	}
	bids := mat.NewVecDense(size, nil)
	for i, unit := range c.Units {
		terms := make([]float64, size)
		terms[i] = 1
		between(terms, 0, unit.Capacity)
		add(unit.Bus-1, i, 1)
		bids.SetVec(i, unit.Bid)
	}
	for _, line := range c.Lines {
		flow := make([]float64, size)
		flow[units+line.From-1] = 1 / line.Reactance
		flow[units+line.To-1] = -1 / line.Reactance
		for j, term := range flow {
			add(line.From-1, j, -term)
			add(line.To-1, j, term)
		}
		if !math.IsInf(line.Limit, 1) {
			between(flow, -line.Limit, line.Limit)
		}
	}
	for i, bus := range c.Buses {
		sums.SetVec(i, bus.Load)
	}
	add(buses, units, 1) // the first angle is 0

	// choose fills the remaining rows with every choice of sides, and returns the least cost of the corners that they give.
	var choose func(row, firstSide int) float64
	choose = func(row, firstSide int) float64 {
		least := math.Inf(1)
		if row < size {
			for i := firstSide; i < len(sides); i++ {
				equations.SetRow(row, sides[i].RawVector().Data)
				sums.SetVec(row, bounds[i])
				least = min(least, choose(row+1, i+1))
			}
			return least
		}
		var corner mat.VecDense
		if err := corner.SolveVec(equations, sums); err != nil {
			return least
		}
		for i, side := range sides {
			if mat.Dot(side, &corner) > bounds[i]+1e-9 {
				return least
			}
		}
		return mat.Dot(bids, &corner)
	}
	return choose(buses+1, 0)
}

func TestClearingMatchesExhaustiveSearch(t *testing.T) {
	const more, cases = 1e-3, 150
	s := start(t, "")
	feasible := 0
	for seed := range uint64(cases) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := randomCase(random, 4, 4, 3+random.IntN(3))
		want := cheapestVertex(c)
		got, err := s.clear(c)
		if math.IsInf(want, 1) && err != nil && strings.Contains(err.Error(), "infeasible") {
			continue
		}
		feasible++
		if err != nil || math.Abs(got.Cost-want) > 1e-6 {
			t.Fatalf("seed %d: got %v, %v; want the cost %v", seed, got, err, want)
		}
		bus := random.IntN(len(c.Buses))
		c.Buses[bus].Load += more
		if price := (cheapestVertex(c) - want) / more; !math.IsInf(price, 1) && math.Abs(price-got.Price[bus]) > 1e-4 {
			t.Errorf("seed %d: bus %d has the price %v; want %v", seed, bus+1, got.Price[bus], price)
		}
	}
	if feasible < cases/4 || feasible == cases {
		t.Errorf("%d of %d cases were feasible, which leaves one kind hardly tested", feasible, cases)
	}
}

func BenchmarkLargestCase(b *testing.B) {
	s := start(b, "")
	c := randomCase(rand.New(rand.NewPCG(1, 0)), market.MaxBuses, market.MaxUnits, market.MaxLines)
	for i := range c.Buses {
		c.Units[i] = market.Unit{Bus: i + 1, Capacity: 40, Bid: 50} // keeps it feasible
	}
	for b.Loop() {
		if _, err := s.clear(c); err != nil {
			b.Fatal(err)
		}
	}
}
