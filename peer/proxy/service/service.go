// Package service calls microservices over HTTP(S) or ZeroC Ice, and turns Go functions into
// HTTP services. It knows nothing of federations beyond the labels on a call.
package service

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// DefaultTimeout bounds a call, connecting included, when its service sets no timeout.
	// A timeout starts again whenever the service answers a call that was ahead in its queue.
	DefaultTimeout = 10 * time.Second
	// MaxMessage is the size in bytes of the largest request or reply.
	MaxMessage = 16 << 20

	// maxExcerpt is how much of someone else's text an error repeats.
	maxExcerpt = 1024
)

// The causes that an [Error] wraps. A call that its caller gave up wraps the context's error.
var (
	ErrAddress     = errors.New("bad service address")
	ErrConfig      = errors.New("bad service file")
	ErrInput       = errors.New("bad input")
	ErrUnreachable = errors.New("unreachable")
	ErrTimeout     = errors.New("timed out")
	ErrFailed      = errors.New("failed")
	ErrMalformed   = errors.New("malformed result")
	ErrClosed      = errors.New("closed")
	ErrNoRestore   = errors.New("cannot be restored")
)

// Error is why a service gave no result.
type Error struct {
	// Service is the service's name, followed by @OPERATION if a call was tried.
	Service string
	Err     error
}

// Error names the service and the cause.
func (e *Error) Error() string { return fmt.Sprintf("service %s: %v", excerpt(e.Service), e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Call is one request to a service.
type Call struct {
	Operation string
	// Inputs are the in_ values in the order that the FOM declares them.
	Inputs [][]byte
	// Tenant identifies the object instance, for services that keep state.
	Tenant     string
	Federation string
	Run        int64
	// ID stays the same when a call is made again, so that a service can tell a repeat.
	ID string
}

// transport carries a call to a service and returns the result, still packed.
type transport interface {
	roundTrip(ctx context.Context, call Call) ([]byte, error)
	// statelessLine is how this kind of service file says that the service has no state.
	statelessLine() string
	close()
}

// Service is one microservice, whichever way it is reached. It connects on first use and is safe
// for concurrent calls.
type Service struct {
	name      string
	timeout   time.Duration
	order     ByteOrder
	state     State
	transport transport
	answers   answers
}

// Call makes the call and returns exactly the given number of outputs, or none if the service has
// no result yet. Every error is an [*Error].
func (s *Service) Call(ctx context.Context, call Call, outputs int) ([][]byte, error) {
	if s.state.reserves(call.Operation) {
		return nil, s.wrapError(call, fmt.Errorf("%w: that operation is for saves and restores alone", ErrAddress))
	}
	values, err := s.call(ctx, call, outputs)
	return values, s.wrapError(call, err)
}

// wrapError names the service and the operation in err, unless that is nil.
func (s *Service) wrapError(call Call, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Service: s.name + "@" + call.Operation, Err: err}
}

func (s *Service) call(ctx context.Context, call Call, outputs int) ([][]byte, error) {
	if err := checkOperation(call.Operation); err != nil {
		return nil, err
	}
	size := packedSize(call.Inputs) + lengthSize + len(call.Tenant)
	if size > MaxMessage {
		return nil, fmt.Errorf("%w: %d bytes are over the limit of %d", ErrInput, size, MaxMessage)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	began := time.Now()
	limited, cancel := s.answers.limit(ctx, began, s.timeout)
	defer cancel()
	packed, err := s.transport.roundTrip(limited, call)
	if err == nil || errors.Is(err, ErrFailed) {
		s.answers.note(began, s.timeout)
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("%w after %v", ErrTimeout, s.timeout)
	default:
		return nil, err
	}

	values, err := s.order.Unpack(packed)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	if len(values) != 0 && len(values) != outputs {
		return nil, fmt.Errorf("%w: %d values for %d outputs", ErrMalformed, len(values), outputs)
	}
	return values, nil
}

// Close ends the service's connections. Open and later calls fail with [ErrClosed].
func (s *Service) Close() { s.transport.close() }

var operationName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

func checkOperation(name string) error {
	if !operationName.MatchString(name) {
		return fmt.Errorf("%w: operation %s must start with a letter or _ and hold only letters, digits, _ and -",
			ErrAddress, excerpt(name))
	}
	return nil
}

// parseTimeout insists on a unit, since a bare number means seconds to some and milliseconds to others.
func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf(`timeout %s must be positive and have a unit, such as "500ms" or "10s"`, excerpt(text))
	}
	return timeout, nil
}

// excerpt makes text from elsewhere short and safe to print.
func excerpt(text string) string {
	if len(text) > maxExcerpt {
		return strconv.Quote(text[:maxExcerpt]) + "..."
	}
	return strconv.Quote(text)
}

// failure reports the explanation that a service gave for not answering.
func failure(kind, explanation string) error {
	explanation = strings.TrimSpace(explanation)
	if explanation == "" {
		return fmt.Errorf("%w: %s", ErrFailed, kind)
	}
	return fmt.Errorf("%w: %s: %s", ErrFailed, kind, excerpt(explanation))
}
