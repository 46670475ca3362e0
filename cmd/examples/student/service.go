package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/proxy"
	"github.com/meshrti/meshrti/peer/proxy/service"
)

const address = "student.toml@CalculateStudent"

// student is the three values, in the order that the FOM declares them.
type student struct{ money, ammo, cleanliness int32 }

func (s student) encode() [][]byte {
	return [][]byte{
		encoding.Integer32BE.Encode(s.money),
		encoding.Integer32BE.Encode(s.ammo),
		encoding.Integer32BE.Encode(s.cleanliness),
	}
}

func decode(values [][]byte) (s student, err error) {
	fields := []*int32{&s.money, &s.ammo, &s.cleanliness}
	if len(values) != len(fields) {
		return s, fmt.Errorf("got %d values, not %d", len(values), len(fields))
	}
	for i, field := range fields {
		*field, err = encoding.Integer32BE.Decode(values[i])
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// calculateStudent is one round: a student throws some food, or else buys more.
func calculateStudent(_ context.Context, call service.Call) ([][]byte, error) {
	const (
		price    = 3  // This much money buys food.
		portions = 2  // One purchase gives this much ammo.
		splash   = 15 // One throw costs this much cleanliness.
	)
	s, err := decode(call.Inputs)
	if err != nil {
		return nil, err
	}
	switch {
	case s.ammo > 0:
		s.ammo--
		s.cleanliness = max(s.cleanliness-splash, 0)
	case s.money >= price:
		s.money -= price
		s.ammo = portions
	}
	return s.encode(), nil
}

// withProxy runs the service on loopback, opens a proxy whose services folder lists it, and passes the proxy to use.
func withProxy(ctx context.Context, use func(*proxy.Proxy) error) (err error) {
	server := httptest.NewServer(service.Func(calculateStudent))
	defer server.Close()
	dir, err := os.MkdirTemp("", "student")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	serviceFile := fmt.Sprintf("url = %q\nstateless = true\n", server.URL)
	if err := os.WriteFile(filepath.Join(dir, "student.toml"), []byte(serviceFile), 0o600); err != nil {
		return err
	}
	serviceProxy, err := proxy.Open(ctx, proxy.Config{Services: dir, Database: filepath.Join(dir, "tenants.db")})
	if err != nil {
		return err
	}
	err = use(serviceProxy)
	return errors.Join(err, serviceProxy.Close())
}
