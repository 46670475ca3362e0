// Package market is a power market run as two microservices: an exchange that buys the cheapest
// power that the lines can carry, and the DC power flow on which it relies.
package market

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// The limits of a case. They keep a clearing well within a service call's timeout, and its
// numbers where the solver's tolerance holds.
const (
	MaxBuses = 300
	MaxUnits = 600
	MaxLines = 600

	maxNumber    = 1e6
	minReactance = 1e-6
)

// These errors say why a case has no clearing.
var (
	ErrInfeasible   = errors.New("the case is infeasible")
	ErrDisconnected = errors.New("the grid is disconnected")
)

// Case is a grid with its loads and bids. Buses are numbered from 1, in the order listed.
type Case struct {
	Buses []Bus
	Units []Unit
	Lines []Line
}

// Bus is one country's node, with its load in MW.
type Bus struct {
	Name string
	Load float64
}

// Unit is a generator that offers up to Capacity MW at Bid $/MWh.
type Unit struct {
	Bus           int
	Capacity, Bid float64
}

// Line joins two buses. Its reactance is per unit, and its limit is in MW, or +Inf for none.
type Line struct {
	From, To         int
	Reactance, Limit float64
}

// FiveBus returns the PJM five-bus system, after F. Li and R. Bo, "Small Test Systems for Power
// System Economic Studies", IEEE PES General Meeting, 2010.
func FiveBus() Case {
	none := math.Inf(1)
	return Case{
		Buses: []Bus{{Name: "A"}, {Name: "B", Load: 300}, {Name: "C", Load: 300}, {Name: "D", Load: 400}, {Name: "E"}},
		Units: []Unit{
			{Bus: 1, Capacity: 40, Bid: 14},
			{Bus: 1, Capacity: 170, Bid: 15},
			{Bus: 3, Capacity: 520, Bid: 30},
			{Bus: 4, Capacity: 200, Bid: 40},
			{Bus: 5, Capacity: 600, Bid: 10},
		},
		Lines: []Line{
			{From: 1, To: 2, Reactance: 0.0281, Limit: 400},
			{From: 1, To: 4, Reactance: 0.0304, Limit: none},
			{From: 1, To: 5, Reactance: 0.0064, Limit: none},
			{From: 2, To: 3, Reactance: 0.0108, Limit: none},
			{From: 3, To: 4, Reactance: 0.0297, Limit: none},
			{From: 4, To: 5, Reactance: 0.0297, Limit: 240},
		},
	}
}

// AtHour returns the case with the loads of an hour, counted from 1. The case's own loads are the
// daily peak, in hour 1; they fall to 60% in hour 13. So if the first hour is feasible, all are.
func (c Case) AtHour(hour int) Case {
	phase := 2 * math.Pi * float64((hour-1)%24) / 24
	share := 1 - 0.2*(1-math.Cos(phase))
	c.Buses = slices.Clone(c.Buses)
	for i := range c.Buses {
		c.Buses[i].Load *= share
	}
	return c
}

// Check reports the first fault that shows without solving, a disconnected grid included.
func (c Case) Check() error {
	if err := checkGrid(len(c.Buses), c.Lines); err != nil {
		return err
	}
	if err := checkRange("the number of units", len(c.Units), 0, MaxUnits); err != nil {
		return err
	}
	for i, bus := range c.Buses {
		if err := checkRange("load", bus.Load, 0, maxNumber); err != nil {
			return fmt.Errorf("bus %d: %w", i+1, err)
		}
	}
	for i, unit := range c.Units {
		err := errors.Join(
			checkRange("bus", unit.Bus, 1, len(c.Buses)),
			checkRange("capacity", unit.Capacity, 0, maxNumber),
			checkRange("bid", unit.Bid, -maxNumber, maxNumber))
		if err != nil {
			return fmt.Errorf("unit %d: %w", i+1, err)
		}
	}
	for i, line := range c.Lines {
		// Other formats write 0 for no limit, so it is not taken for a line that carries nothing.
		if !(line.Limit > 0) {
			return fmt.Errorf("line %d: limit is %v, but must be positive; leave it out for no limit", i+1, line.Limit)
		}
	}
	return nil
}

// checkGrid checks what a power flow needs.
func checkGrid(buses int, lines []Line) error {
	err := errors.Join(
		checkRange("the number of buses", buses, 1, MaxBuses),
		checkRange("the number of lines", len(lines), 0, MaxLines))
	if err != nil {
		return err
	}
	neighbours := make([][]int, buses+1)
	for i, line := range lines {
		err := errors.Join(
			checkRange("from", line.From, 1, buses),
			checkRange("to", line.To, 1, buses),
			checkRange("reactance", line.Reactance, minReactance, maxNumber))
		if err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
		if line.From == line.To {
			return fmt.Errorf("line %d joins bus %d to itself", i+1, line.From)
		}
		neighbours[line.From] = append(neighbours[line.From], line.To)
		neighbours[line.To] = append(neighbours[line.To], line.From)
	}

	// A breadth-first search from bus 1 must reach every bus.
	reached := make([]bool, buses+1)
	for queue := []int{1}; len(queue) > 0; queue = queue[1:] {
		if bus := queue[0]; !reached[bus] {
			reached[bus] = true
			queue = append(queue, neighbours[bus]...)
		}
	}
	if i := slices.Index(reached[1:], false); i >= 0 {
		return fmt.Errorf("%w: no lines lead from bus 1 to bus %d", ErrDisconnected, i+1)
	}
	return nil
}

func checkRange[N int | float64](name string, value, lowest, highest N) error {
	if value >= lowest && value <= highest { // false for NaN
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, lowest, highest)
}
