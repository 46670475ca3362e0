package timing

import (
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
)

// standing is the part of a federate's state that decides whether a time service is allowed.
// Its methods are the checks that the services make, before they look at any argument.
type standing struct {
	regulation, constraint stage
	advancing              bool
}

func (p *Part) standing() standing {
	return standing{regulation: p.regulation, constraint: p.constraint, advancing: p.Advancing()}
}

func (s standing) mayEnableRegulation() error {
	switch {
	case s.regulation == on:
		return hla.ErrTimeRegulationAlreadyEnabled
	case s.regulation.pending():
		return hla.ErrRequestForTimeRegulationPending
	}
	return s.mustNotBeAdvancing()
}

func (s standing) mayEnableConstraint() error {
	switch {
	case s.constraint == on:
		return hla.ErrTimeConstrainedAlreadyEnabled
	case s.constraint.pending():
		return hla.ErrRequestForTimeConstrainedPending
	}
	return s.mustNotBeAdvancing()
}

func (s standing) mayAdvance() error {
	switch {
	case s.regulation.pending():
		return hla.ErrRequestForTimeRegulationPending
	case s.constraint.pending():
		return hla.ErrRequestForTimeConstrainedPending
	}
	return s.mustNotBeAdvancing()
}

func (s standing) mayModifyLookahead() error {
	if s.regulation != on {
		return hla.ErrTimeRegulationIsNotEnabled
	}
	return s.mustNotBeAdvancing()
}

func (s standing) mustBeRegulating() error {
	if s.regulation != on {
		return hla.ErrTimeRegulationIsNotEnabled
	}
	return nil
}

func (s standing) mustBeConstrained() error {
	if s.constraint != on {
		return hla.ErrTimeConstrainedIsNotEnabled
	}
	return nil
}

func (s standing) mustNotBeAdvancing() error {
	if s.advancing {
		return hla.ErrInTimeAdvancingState
	}
	return nil
}

// check applies a precondition to this federate. If it is advancing, the refusal says to what time.
func (p *Part) check(precondition func(standing) error) error {
	refusal := precondition(p.standing())
	if refusal != nil && errors.Is(refusal, hla.ErrInTimeAdvancingState) {
		return fmt.Errorf("%w: the request for %v awaits its grant", refusal, p.fom.Time(p.clock.Requested))
	}
	return refusal
}

// preconditions gives the check that each time service begins with, by the standard's name for the service.
var preconditions = map[string]func(standing) error{
	"enableTimeRegulation":        standing.mayEnableRegulation,
	"disableTimeRegulation":       standing.mustBeRegulating,
	"enableTimeConstrained":       standing.mayEnableConstraint,
	"disableTimeConstrained":      standing.mustBeConstrained,
	"timeAdvanceRequest":          standing.mayAdvance,
	"timeAdvanceRequestAvailable": standing.mayAdvance,
	"nextMessageRequest":          standing.mayAdvance,
	"nextMessageRequestAvailable": standing.mayAdvance,
	"flushQueueRequest":           standing.mayAdvance,
	"modifyLookahead":             standing.mayModifyLookahead,
	"queryLookahead":              standing.mustBeRegulating,
	"retract":                     standing.mustBeRegulating,
}

// Requests is a set of the requests that a federate can have pending.
type Requests struct {
	Regulation, Constraint, Advance bool
}

// CheckWhilePending returns the refusal that a service would meet if some requests were pending.
// It returns nil if the service would fare the same once they had ended.
func (p *Part) CheckWhilePending(service string, requests Requests) error {
	precondition, found := preconditions[service]
	if !found {
		return nil
	}

	pending := p.standing()
	ended := p.standing()
	if requests.Regulation {
		pending.regulation = requested
		ended.regulation = on
	}
	if requests.Constraint {
		pending.constraint = requested
		ended.constraint = on
	}
	if requests.Advance {
		pending.advancing = true
		ended.advancing = false
	}

	refusal := precondition(pending)
	if errors.Is(refusal, precondition(ended)) {
		return nil
	}
	return refusal
}
