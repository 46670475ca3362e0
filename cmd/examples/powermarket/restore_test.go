package main

import (
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
)

// steppedMarket is five countries that the test takes from step to step. The first is the proxy too.
type steppedMarket struct {
	t         *testing.T
	ctx       context.Context
	countries []*country
	// concluded says, by bus, that a save or a restore has ended.
	concluded []bool
}

// newSteppedMarket starts services of its own.
func newSteppedMarket(t *testing.T, saveDir string) *steppedMarket {
	s := services(t, nil)
	grid := market.FiveBus()
	m := &steppedMarket{t: t, ctx: limited(t), concluded: make([]bool, len(grid.Buses))}
	x := must(proxy.Open(m.ctx, proxy.Config{Services: s.dir, Database: filepath.Join(s.dir, "tenants.db")}))
	t.Cleanup(func() { check(t, x.Close()) })
	settings := peer.Settings{IgnoreEnvironment: true, Domain: rand.Text(), Key: s.key, SaveDir: saveDir}
	for i := range grid.Buses {
		m.join(&country{grid: grid, bus: i + 1, settings: settings, stepped: func(*market.Award) error { return nil }})
	}
	check(t, x.Offer(m.ctx, m.countries[0].peer))
	for _, c := range m.countries {
		check(t, c.register(m.ctx))
	}
	m.each(func(c *country) error { return c.awaitStart(m.ctx) })
	return m
}

func (m *steppedMarket) join(c *country) {
	conclude := func(cause error) {
		m.concluded[c.bus-1] = true
		c.failure = cause
	}
	federation := peer.Federation{Name: federationName, Modules: []*omt.Module{must(omt.Read("market.xml", market.FOM))}}
	c.peer = must(peer.Join(m.ctx, federation, c.name(), peer.Config{Settings: c.settings, Callbacks: peer.Callbacks{
		ReflectAttributeValues: c.reflect,
		MicroserviceFailed:     func(_ peer.ObjectInstanceHandle, cause error) { c.failure = cause },
		InitiateFederateSave: func(string, peer.Time) {
			check(m.t, errors.Join(c.peer.FederateSaveBegun(), c.peer.FederateSaveComplete()))
		},
		InitiateFederateRestore:        func(string, string, peer.FederateHandle) { check(m.t, c.peer.FederateRestoreComplete()) },
		FederationSaved:                func() { conclude(nil) },
		FederationRestored:             func() { conclude(nil) },
		FederationNotSaved:             func(_ peer.SaveFailure, cause error) { conclude(cause) },
		RequestFederationRestoreFailed: func(_ string, cause error) { panic(cause) },
	}}))
	m.t.Cleanup(func() { check(m.t, c.peer.Close()) })
	m.countries = append(m.countries, c)
}

func (m *steppedMarket) each(do func(*country) error) {
	var all sync.WaitGroup
	for _, c := range m.countries {
		all.Go(func() { check(m.t, do(c)) })
	}
	all.Wait()
	if m.t.Failed() {
		m.t.FailNow()
	}
}

func (m *steppedMarket) step(step int) {
	m.each(func(c *country) error { return c.step(m.ctx, step) })
}

// conclude runs callbacks to the end of the save or the restore that was requested.
func (m *steppedMarket) conclude(requestErr error) {
	check(m.t, requestErr)
	clear(m.concluded)
	m.each(func(c *country) (err error) {
		for err == nil && !m.concluded[c.bus-1] {
			err = c.peer.Evoke(m.ctx)
		}
		return errors.Join(err, c.failure)
	})
}

func (m *steppedMarket) save(label string) {
	m.conclude(m.countries[0].peer.RequestFederationSave(m.ctx, label, peer.Time{}))
}

func (m *steppedMarket) restore(label string) {
	m.conclude(m.countries[0].peer.RequestFederationRestore(label))
}

// clearing makes the second step of an hour.
func (m *steppedMarket) clearing(hour int) market.Clearing {
	m.step(2 * hour)
	var awards []market.Award
	for _, c := range m.countries {
		if c.award == nil {
			m.t.Fatalf("%s got no award for hour %d", c.name(), hour)
		}
		awards = append(awards, *c.award)
	}
	return must(m.countries[0].grid.Gather(awards))
}

func TestTheMarketClearsRightAfterARestore(t *testing.T) {
	t.Parallel()
	saveDir := t.TempDir()
	m := newSteppedMarket(t, saveDir)
	m.step(1)
	m.save("between the steps")
	expect(t, m.clearing(1), fiveBusClearing)
	m.step(3)
	secondHour := m.clearing(2)

	// The second hour is cleared anew, on bids that an exchange which was still ahead would refuse.
	m.restore("between the steps")
	expect(t, m.clearing(1), fiveBusClearing)
	for i := range m.countries[0].grid.Units {
		m.countries[0].grid.Units[i].Bid *= 2 // they all share these
	}
	m.step(3)
	secondHour.Cost *= 2
	for i := range secondHour.Price {
		secondHour.Price[i] *= 2
	}
	expect(t, m.clearing(2), secondHour)

	// An exchange with an empty database has the first step's offers from the save.
	elsewhere := newSteppedMarket(t, saveDir)
	elsewhere.restore("between the steps")
	expect(t, elsewhere.clearing(1), fiveBusClearing)
}
