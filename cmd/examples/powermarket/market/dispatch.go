package market

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// nudge is the MW by which a load is moved to find its price.
const nudge = 1e-3

// dispatch buys power at the least total cost. The units must meet the whole load, and no unit or line may pass its limit.
func dispatch(ctx context.Context, c Case, factors shiftFactors) (Clearing, error) {
	optimum := newProgram(c, factors)
	err := optimum.solve(ctx)
	if errors.Is(err, ErrInfeasible) {
		return Clearing{}, explainInfeasible(c)
	}
	if err != nil {
		return Clearing{}, err
	}
	var clearing Clearing
	for i, unit := range c.Units {
		power := max(0, min(optimum.value(i), unit.Capacity))
		clearing.Dispatch = append(clearing.Dispatch, power)
		clearing.Cost += power * unit.Bid
	}
	for bus := range c.Buses {
		price, err := marginalCost(ctx, optimum, len(c.Units)+bus)
		if err != nil {
			return Clearing{}, err
		}
		clearing.Price = append(clearing.Price, price)
	}
	return clearing, nil
}

// newProgram has a column for each unit and then for each load, and a row for the surplus of power
// and then for each limited line. A load is a variable held fixed, so its reduced cost is its price.
func newProgram(c Case, factors shiftFactors) *program {
	var columns []variable
	var bids, surplus []float64
	var buses []int
	for _, unit := range c.Units {
		columns = append(columns, variable{upper: unit.Capacity})
		bids = append(bids, unit.Bid)
		surplus = append(surplus, 1)
		buses = append(buses, unit.Bus-1)
	}
	for i, bus := range c.Buses {
		columns = append(columns, variable{lower: bus.Load, upper: bus.Load})
		bids = append(bids, 0)
		surplus = append(surplus, -1)
		buses = append(buses, i)
	}
	p := minimise(columns, bids)
	p.constrain(surplus, 0, 0)
	for i, line := range c.Lines {
		if math.IsInf(line.Limit, 1) {
			continue
		}
		flow := make([]float64, len(columns))
		for j, bus := range buses {
			flow[j] = surplus[j] * factors[bus][i]
		}
		p.constrain(flow, -line.Limit, line.Limit)
	}
	return p
}

// marginalCost returns the cost of one more MW of a load. Where a unit or a line is exactly full,
// that differs from the cost of the last MW, and the optimum's own reduced cost could be either.
// If no more can be had it is the cost of the last MW, and 0 if the load cannot move at all.
func marginalCost(ctx context.Context, optimum *program, load int) (float64, error) {
	for _, change := range []float64{nudge, -nudge} {
		p := optimum.clone()
		p.move(load, change)
		if err := p.solve(ctx); !errors.Is(err, ErrInfeasible) {
			return p.costs[load], err
		}
	}
	return 0, nil
}

func explainInfeasible(c Case) error {
	var load, capacity float64
	for _, bus := range c.Buses {
		load += bus.Load
	}
	for _, unit := range c.Units {
		capacity += unit.Capacity
	}
	if load > capacity+feasibilityTolerance {
		return fmt.Errorf("%w: the load is %.10g MW but the units offer %.10g MW", ErrInfeasible, load, capacity)
	}
	return fmt.Errorf("%w: no dispatch serves the load within the line limits", ErrInfeasible)
}
