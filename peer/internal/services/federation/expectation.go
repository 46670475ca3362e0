package federation

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
)

// Expectation is what a joiner would have chosen, had it been the one to create the execution.
type Expectation struct {
	// TimeType is empty if any will do.
	TimeType     hla.TimeType
	CarryOnAlone bool
}

// CheckExpectation refuses a join that expects another time type. carriesOnAlone is the choice of the execution's creator.
func (p *Part) CheckExpectation(expected Expectation, carriesOnAlone bool) error {
	actual := hla.TimeType(p.fom.Scale().String())
	if expected.TimeType != "" && expected.TimeType != actual {
		return fmt.Errorf("%w: the federation %q exists with %s, not %s",
			hla.ErrCouldNotCreateLogicalTimeFactory, p.fom.ExecutionName(), actual, expected.TimeType)
	}

	// The execution's choice is the safe one, so the join goes ahead.
	if expected.CarryOnAlone && !carriesOnAlone {
		p.logger.Warn("CarryOnAlone has no effect, because the federation was created without it", "federation", p.fom.ExecutionName())
	}
	return nil
}

// WarnOfAssumptions logs where the merged model departs from what its modules say.
func (p *Part) WarnOfAssumptions() {
	for _, assumption := range p.fom.Model().Assumptions() {
		p.logger.Warn("a FOM module is not taken at its word", "federation", p.fom.ExecutionName(), "cause", assumption)
	}
}
