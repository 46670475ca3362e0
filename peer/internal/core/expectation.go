package core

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

func (e Expectation) check(x *Execution) error {
	actual := hla.TimeType(x.FOM.Scale().String())
	if e.TimeType != "" && e.TimeType != actual {
		return fmt.Errorf("%w: the federation %q exists with %s, not %s", hla.ErrCouldNotCreateLogicalTimeFactory, x.Name, actual, e.TimeType)
	}
	// The execution's choice is the safe one, so the join goes ahead.
	if e.CarryOnAlone && !x.Ledger.CarriesOnAlone() {
		x.core.config.Log.Warn("CarryOnAlone has no effect, because the federation was created without it", "federation", x.Name)
	}
	return nil
}
