// Package bystander is what the proxy and the tools share. A bystander is a federate that joins
// a federation to serve or to watch it, and is not part of the simulation.
package bystander

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
)

// The federate types that bystanders join with.
const (
	ProxyType = "meshrti proxy"
	ToolType  = "meshrti tool"
)

// Join calls join with name, or with name-2 and so on while that is taken. It returns the last name that it tried.
func Join(name string, join func(name string) error) (string, error) {
	candidate := name
	for number := 2; ; number++ {
		err := join(candidate)
		if !errors.Is(err, hla.ErrFederateNameAlreadyInUse) {
			return candidate, err
		}
		candidate = fmt.Sprintf("%s-%d", name, number)
	}
}

// Sleep waits until d has passed or ctx has ended, and returns the error of ctx.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// IsType reports whether a federate of that type is a bystander.
func IsType(federateType string) bool { return federateType == ProxyType || federateType == ToolType }
