package market

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	feasibilityTolerance = 1e-7
	pivotTolerance       = 1e-9
	tieTolerance         = 1e-9
	pivotsPerVariable    = 50
)

// program is a linear program over bounded variables, solved by the dual simplex method. Unlike
// gonum's lp.Simplex, that gives prices and can carry on from an optimum once a load has moved.
//
// Invariant: each column's variable rests on the bound that its reduced cost favours.
type program struct {
	columns []variable
	values  []float64 // of the columns
	costs   []float64 // of raising each column's variable by one
	rows    []variable
	terms   [][]float64 // each row's variable as a sum over the columns
}

// variable is known by the place where it started, since pivots swap rows with columns.
type variable struct {
	id           int
	lower, upper float64
}

// minimise returns a program with no constraints but the variables' own bounds.
func minimise(variables []variable, costs []float64) *program {
	p := &program{columns: variables, costs: costs, values: make([]float64, len(variables))}
	for j, v := range variables {
		p.columns[j].id = j
		p.values[j] = v.lower
		if costs[j] < 0 {
			p.values[j] = v.upper
		}
	}
	return p
}

// constrain bounds a weighted sum of the variables. It must come before solve.
func (p *program) constrain(weights []float64, lower, upper float64) {
	p.rows = append(p.rows, variable{id: len(p.columns) + len(p.rows), lower: lower, upper: upper})
	p.terms = append(p.terms, slices.Clone(weights))
}

// clone shares the rows of terms, which pivot replaces and never changes.
func (p *program) clone() *program {
	return &program{
		columns: slices.Clone(p.columns),
		values:  slices.Clone(p.values),
		costs:   slices.Clone(p.costs),
		rows:    slices.Clone(p.rows),
		terms:   slices.Clone(p.terms),
	}
}

// move shifts a fixed variable. Those never leave their columns.
func (p *program) move(id int, change float64) {
	p.values[id] += change
	p.columns[id].lower = p.values[id]
	p.columns[id].upper = p.values[id]
}

func (p *program) value(id int) float64 {
	is := func(v variable) bool { return v.id == id }
	if i := slices.IndexFunc(p.rows, is); i >= 0 {
		return floats.Dot(p.terms[i], p.values)
	}
	return p.values[slices.IndexFunc(p.columns, is)]
}

// solve pivots until every row is within its bounds, which by the invariant is an optimum.
func (p *program) solve(ctx context.Context) error {
	for range pivotsPerVariable * (len(p.rows) + len(p.columns)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		row, bound, shortfall := p.worstRow()
		if math.Abs(shortfall) <= feasibilityTolerance {
			return nil
		}
		column := p.enteringColumn(row, shortfall)
		if column < 0 {
			return ErrInfeasible
		}
		p.pivot(row, column)
		p.values[column] = bound
	}
	return errors.New("the solver did not settle on a dispatch")
}

// worstRow returns the row furthest outside its bounds, the bound it breaks, and the signed distance to that bound.
func (p *program) worstRow() (row int, bound, shortfall float64) {
	for i, v := range p.rows {
		value := floats.Dot(p.terms[i], p.values)
		if nearest := max(v.lower, min(value, v.upper)); math.Abs(nearest-value) > math.Abs(shortfall) {
			row = i
			bound = nearest
			shortfall = nearest - value
		}
	}
	return row, bound, shortfall
}

// enteringColumn returns the column that moves a row the right way at least cost, or -1 if none
// can. Of those that tie it takes the largest term, which keeps rounding errors small.
func (p *program) enteringColumn(row int, shortfall float64) int {
	terms := p.terms[row]
	var candidates []int
	budget := math.Inf(1)
	for j, term := range terms {
		mustRise := term*shortfall > 0
		hasRoom := (mustRise && p.values[j] < p.columns[j].upper) || (!mustRise && p.values[j] > p.columns[j].lower)
		if hasRoom && math.Abs(term) > pivotTolerance {
			candidates = append(candidates, j)
			budget = min(budget, (math.Abs(p.costs[j])+tieTolerance)/math.Abs(term))
		}
	}
	best := -1
	for _, j := range candidates {
		cheapest := math.Abs(p.costs[j]/terms[j]) <= budget
		largest := best < 0 || math.Abs(terms[j]) > math.Abs(terms[best])
		if cheapest && largest {
			best = j
		}
	}
	return best
}

// pivot solves a row for a column's variable, and puts that into every other sum.
func (p *program) pivot(row, column int) {
	term := p.terms[row][column]
	solved := floats.ScaleTo(make([]float64, len(p.columns)), -1/term, p.terms[row])
	solved[column] = 1 / term
	substitute := func(sum []float64) []float64 {
		weight := sum[column]
		sum = floats.AddScaledTo(make([]float64, len(sum)), sum, weight, solved)
		sum[column] = weight / term
		return sum
	}
	for i, sum := range p.terms {
		p.terms[i] = substitute(sum)
	}
	p.terms[row] = solved
	p.costs = substitute(p.costs)
	p.rows[row], p.columns[column] = p.columns[column], p.rows[row]
}
