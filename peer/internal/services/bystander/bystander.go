// Package bystander is what the proxy and the tools share: they come to a federation that is not theirs.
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

// Join calls join with name, or with name-2 and so on while that is taken. It returns the last that it tried.
func Join(name string, join func(name string) error) (string, error) {
	for tried, number := name, 2; ; tried, number = fmt.Sprint(name, "-", number), number+1 {
		if err := join(tried); !errors.Is(err, hla.ErrFederateNameAlreadyInUse) {
			return tried, err
		}
	}
}

// Sleep waits for d, and returns the error of ctx if that has ended.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// IsType reports whether a federate of that type is a bystander.
func IsType(federateType string) bool { return federateType == ProxyType || federateType == ToolType }
