package service

import (
	"context"
	"errors"
	"fmt"
)

// State is what a service file says of the service's state. With the zero value, the service may
// have state that no save holds, so a restore is refused once the service has been called.
type State struct {
	// Stateless says that a result depends on the inputs alone.
	Stateless bool
	// Save and Restore name the operations that give and take an execution's state.
	Save, Restore string
}

func (s State) check() error {
	switch {
	case s.Save == "" && s.Restore == "":
		return nil
	case s.Stateless:
		return errors.New("a stateless service has no save or restore operation")
	case s.Save == "" || s.Restore == "" || s.Save == s.Restore:
		return errors.New("save and restore must both be set, to two different operations")
	case !operationName.MatchString(s.Save) || !operationName.MatchString(s.Restore):
		return fmt.Errorf("save is %s and restore %s, but each must start with a letter or _ and hold only letters, digits, _ and -",
			excerpt(s.Save), excerpt(s.Restore))
	}
	return nil
}

func (s State) reserves(operation string) bool {
	return s.Save != "" && (operation == s.Save || operation == s.Restore)
}

// State returns what the service's file says of its state.
func (s *Service) State() State { return s.state }

// Execution names the run that is saved or restored.
type Execution struct {
	// ID is the first half of its tenant ids.
	ID         string
	Federation string
	Run        int64
}

// call gives a save or a restore the shape of any other call, with the execution as its tenant.
func (e Execution) call(operation, id string, inputs ...[]byte) Call {
	return Call{Operation: operation, Inputs: inputs, Tenant: e.ID, Federation: e.Federation, Run: e.Run, ID: id}
}

// Save returns all the state that the service has for an execution, which is empty if it has none.
// The id is as [Call.ID]. A service that cannot save gives [ErrNoRestore]. Every error is an [*Error].
func (s *Service) Save(ctx context.Context, from Execution, id string) ([]byte, error) {
	if s.state.Save == "" {
		return nil, s.CheckStateless()
	}
	call := from.call(s.state.Save, id)
	values, err := s.call(ctx, call, 1)
	if err != nil || len(values) == 0 {
		return nil, s.wrapError(call, err)
	}
	return values[0], s.wrapError(call, checkRestorable(values[0]))
}

// checkRestorable refuses a state that fits in a reply, but not in the request that would bring it back.
func checkRestorable(state []byte) error {
	const largest = MaxMessage - 1024
	if len(state) > largest {
		return fmt.Errorf("%w: a state of %d bytes is over the limit of %d", ErrMalformed, len(state), largest)
	}
	return nil
}

// Restore gives an execution the state that [Service.Save] returned for another. Every error is an [*Error].
func (s *Service) Restore(ctx context.Context, into Execution, id string, state []byte) error {
	if s.state.Restore == "" {
		return &Error{
			Service: s.name,
			Err:     fmt.Errorf("%w: the save holds its state, but its file names no restore operation", ErrNoRestore),
		}
	}
	call := into.call(s.state.Restore, id, state)
	_, err := s.call(ctx, call, 0)
	return s.wrapError(call, err)
}

// CheckStateless returns [ErrNoRestore], as an [*Error], unless the service's file says that it has no state.
func (s *Service) CheckStateless() error {
	if s.state.Stateless {
		return nil
	}
	advice := fmt.Sprintf("if it has none, add the line `%s` to its file; or else name its save and restore operations there",
		s.transport.statelessLine())
	if s.state.Save != "" {
		advice = "the save was made before its file named a save operation"
	}
	return &Error{Service: s.name, Err: fmt.Errorf("%w: the save lacks its state: %s", ErrNoRestore, advice)}
}
