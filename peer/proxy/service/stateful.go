package service

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
)

// Step answers a call from its tenant's state, which is empty at first and which it must not modify.
// It returns the next state too. After an error, the state stays as it was.
type Step func(ctx context.Context, call Call, state []byte) (outputs [][]byte, next []byte, err error)

// Stateful returns a service that keeps each tenant's state in memory, and follows saves and restores
// as [WithSaves] does. A tenant's calls run one at a time. One that is repeated gets the same outputs
// and changes nothing.
func Stateful(step Step) Func {
	m := &memory{step: step, executions: map[string]map[string]*tenant{}}
	return WithSaves(m.serve, m)
}

// memory holds the tenants of a Stateful service.
type memory struct {
	step Step

	mu sync.Mutex
	// executions has the tenants by the first half of their ids, and then by the second.
	executions map[string]map[string]*tenant
}

type tenant struct {
	// turn is a lock that a caller can give up waiting for. It guards the other fields.
	turn     chan struct{}
	state    []byte
	lastCall string
	outputs  [][]byte
}

func newTenant(state []byte) *tenant { return &tenant{turn: make(chan struct{}, 1), state: state} }

func (t *tenant) lock(ctx context.Context) error {
	select {
	case t.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *tenant) unlock() { <-t.turn }

func (m *memory) tenant(id string) *tenant {
	execution, instance, _ := strings.Cut(id, "-")
	m.mu.Lock()
	defer m.mu.Unlock()
	tenants := m.executions[execution]
	if tenants == nil {
		tenants = map[string]*tenant{}
		m.executions[execution] = tenants
	}
	if tenants[instance] == nil {
		tenants[instance] = newTenant(nil)
	}
	return tenants[instance]
}

func (m *memory) serve(ctx context.Context, call Call) ([][]byte, error) {
	t := m.tenant(call.Tenant)
	if err := t.lock(ctx); err != nil {
		return nil, err
	}
	defer t.unlock()
	if call.ID != "" && call.ID == t.lastCall {
		return t.outputs, nil
	}
	if precedes(call.ID, t.lastCall) {
		return nil, fmt.Errorf("call %s comes after %s, from a proxy that has been replaced", excerpt(call.ID), excerpt(t.lastCall))
	}
	outputs, next, err := m.step(ctx, call, t.state)
	if err != nil {
		return nil, err
	}
	t.state = next
	t.lastCall = call.ID
	t.outputs = outputs
	return outputs, nil
}

// precedes reports whether one owner made two calls in this order. A call id ends with its serial number.
func precedes(first, second string) bool {
	firstOwner, firstSerial := splitCallID(first)
	secondOwner, secondSerial := splitCallID(second)
	return firstOwner != "" && firstOwner == secondOwner && firstSerial < secondSerial
}

// splitCallID returns no owner for an id that no proxy made.
func splitCallID(id string) (owner string, serial uint64) {
	start := strings.LastIndexByte(id, '-') + 1
	serial, err := strconv.ParseUint(id[start:], 10, 64)
	if err != nil {
		return "", 0
	}
	return id[:start], serial
}

// Save waits for a tenant's call that still runs, as one that has timed out may.
func (m *memory) Save(ctx context.Context, execution string) ([]byte, error) {
	m.mu.Lock()
	tenants := maps.Clone(m.executions[execution])
	m.mu.Unlock()
	states := make(map[string][]byte, len(tenants))
	for instance, t := range tenants {
		if err := t.lock(ctx); err != nil {
			return nil, err
		}
		states[instance] = t.state
		t.unlock()
	}
	var saved bytes.Buffer
	err := gob.NewEncoder(&saved).Encode(states)
	return saved.Bytes(), err
}

func (m *memory) Restore(_ context.Context, execution string, saved []byte) error {
	var states map[string][]byte
	err := gob.NewDecoder(bytes.NewReader(saved)).Decode(&states)
	if err != nil {
		return fmt.Errorf("the state is not one that this service saved: %w", err)
	}
	tenants := make(map[string]*tenant, len(states))
	for instance, state := range states {
		tenants[instance] = newTenant(state)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.executions[execution] = tenants
	return nil
}
