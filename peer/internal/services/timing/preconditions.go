package timing

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
)

// These are the checks that the services make of the federate's state, before they look at any argument.

// CheckEnableRegulation says why regulation cannot be asked for now, if it cannot.
func (p *Part) CheckEnableRegulation() error {
	switch {
	case p.regulation == on:
		return hla.ErrTimeRegulationAlreadyEnabled
	case p.regulation.pending():
		return hla.ErrRequestForTimeRegulationPending
	}
	return p.checkNotAdvancing()
}

// CheckEnableConstraint says why constraint cannot be asked for now, if it cannot.
func (p *Part) CheckEnableConstraint() error {
	switch {
	case p.constraint == on:
		return hla.ErrTimeConstrainedAlreadyEnabled
	case p.constraint.pending():
		return hla.ErrRequestForTimeConstrainedPending
	}
	return p.checkNotAdvancing()
}

// CheckRegulating returns an error unless the federate regulates.
func (p *Part) CheckRegulating() error {
	if !p.Regulating() {
		return hla.ErrTimeRegulationIsNotEnabled
	}
	return nil
}

// CheckConstrained returns an error unless the federate is constrained.
func (p *Part) CheckConstrained() error {
	if !p.Constrained() {
		return hla.ErrTimeConstrainedIsNotEnabled
	}
	return nil
}

// CheckRequest says why no advance can be asked for now, if none can.
func (p *Part) CheckRequest() error {
	switch {
	case p.regulation.pending():
		return hla.ErrRequestForTimeRegulationPending
	case p.constraint.pending():
		return hla.ErrRequestForTimeConstrainedPending
	}
	return p.checkNotAdvancing()
}

// CheckModifyLookahead says why the lookahead cannot be changed now, if it cannot.
func (p *Part) CheckModifyLookahead() error {
	if err := p.CheckRegulating(); err != nil {
		return err
	}
	return p.checkNotAdvancing()
}

func (p *Part) checkNotAdvancing() error {
	if p.Advancing() {
		return fmt.Errorf("%w: the request for %v awaits its grant", hla.ErrInTimeAdvancingState, p.fom.Time(p.clock.Requested))
	}
	return nil
}
