package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/meshrti/meshrti/peer/proxy/service/internal/ice"
)

const icePrefix = "Meshrti."

// iceTransport calls one Ice object.
type iceTransport struct {
	client *ice.Client
	types  map[string][]ice.Type // by operation
	// modes holds each operation's ice.Mode, declared in the file or learned from the server.
	modes sync.Map
}

// newIce returns the service that an Ice property file describes.
func newIce(name, text string) (*Service, error) {
	properties := ice.ParseProperties(text)
	proxy, err := ice.FindProxy(properties)
	if errors.Is(err, ice.ErrNoProxy) {
		return nil, fmt.Errorf("%w (an HTTP service's file name must end in .toml)", err)
	}
	if err != nil {
		return nil, err
	}
	t := &iceTransport{types: map[string][]ice.Type{}}
	service := &Service{name: name, timeout: DefaultTimeout, transport: t}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		isOurs := strings.HasPrefix(strings.ToLower(key), strings.ToLower(icePrefix))
		if !isOurs || ice.IsProxyKey(key) {
			continue
		}
		if err := t.configure(service, key[len(icePrefix):], properties[key]); err != nil {
			return nil, fmt.Errorf("property %s: %w", excerpt(key), err)
		}
	}
	if err := service.state.check(); err != nil {
		return nil, err
	}
	t.client = ice.NewClient(proxy, service.timeout, MaxMessage)
	return service, nil
}

// configure applies one of our own properties.
func (t *iceTransport) configure(service *Service, key, value string) (err error) {
	setting, operation, _ := strings.Cut(key, ".")
	switch {
	case key == "Timeout":
		service.timeout, err = parseTimeout(value)
	case key == "ByteOrder":
		err = service.order.UnmarshalText([]byte(value))
	case key == "Stateless":
		service.state.Stateless, err = parseFlag(value)
	case key == "Save":
		service.state.Save = value
	case key == "Restore":
		service.state.Restore = value
	case setting == "Types" && checkOperation(operation) == nil:
		t.types[operation], err = ice.ParseTypes(value)
	case setting == "Mode" && checkOperation(operation) == nil:
		var mode ice.Mode
		mode, err = ice.ParseMode(value)
		t.modes.Store(operation, mode)
	default:
		err = errors.New("unknown: the names after Meshrti. are Timeout, ByteOrder, Stateless, Save, Restore, " +
			"Types.OPERATION and Mode.OPERATION")
	}
	return err
}

// parseFlag reads 1 or 0, as Ice's own properties have it, and also true or false.
func parseFlag(text string) (bool, error) {
	flag, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%s must be 1 or 0", excerpt(text))
	}
	return flag, nil
}

func (t *iceTransport) roundTrip(ctx context.Context, call Call) ([]byte, error) {
	parameters, err := ice.EncodeParameters(t.types[call.Operation], call.Inputs)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInput, err)
	}
	request := ice.Request{
		Operation: call.Operation,
		Context: [][2]string{
			{"meshrti.federation", call.Federation},
			{"meshrti.run", strconv.FormatInt(call.Run, 10)},
			{"meshrti.call", call.ID},
		},
		Parameters: ice.AppendString(parameters, call.Tenant),
	}
	mode, known := t.modes.Load(call.Operation)
	if known {
		request.Mode = mode.(ice.Mode)
	}
	packed, err := t.client.Invoke(ctx, request)
	// A file need not say that an operation is idempotent. The server then refuses the wrong mode, without running it.
	if !known && ice.IsWrongMode(err) {
		request.Mode = ice.Idempotent
		packed, err = t.client.Invoke(ctx, request)
		if err == nil {
			t.modes.Store(call.Operation, ice.Idempotent)
		}
	}
	if err != nil {
		return nil, classifyIce(err)
	}
	return packed, nil
}

func classifyIce(err error) error {
	if exception, ok := errors.AsType[*ice.Exception](err); ok {
		return failure(exception.Kind, exception.Detail)
	}
	switch {
	case errors.Is(err, ice.ErrClosed):
		return ErrClosed
	case errors.Is(err, ice.ErrProtocol):
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, err)
}

func (t *iceTransport) statelessLine() string { return icePrefix + "Stateless=1" }

func (t *iceTransport) close() { t.client.Close() }
