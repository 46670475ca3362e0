package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

const federationName = "powermarket"

// country is the federate of one bus.
type country struct {
	grid       market.Case
	bus, hours int
	// proxies is the number of microservice proxies to wait for.
	proxies  int
	settings peer.Settings
	// stepped is called after each time step, with the award that the step brought, or with nil.
	stepped func(*market.Award) error

	peer    *peer.Peer
	service *omt.Microservice
	object  peer.ObjectInstanceHandle
	// The callbacks set award and failure during a time advance.
	award   *market.Award
	failure error
}

// trade makes each hour's offer twice. The exchange stores the first offer. Logical time cannot pass a call
// that is still open, so at the second offer the exchange has every country's, and answers with the award.
func (c *country) trade(ctx context.Context) (err error) {
	fom, err := omt.Read("market.xml", market.FOM)
	if err != nil {
		return err
	}
	federation := peer.Federation{Name: federationName, Modules: []*omt.Module{fom}}
	callbacks := peer.Callbacks{
		ReflectAttributeValues: c.reflect,
		MicroserviceFailed:     func(_ peer.ObjectInstanceHandle, cause error) { c.failure = cause },
	}
	c.peer, err = peer.Join(ctx, federation, c.name(), peer.Config{Settings: c.settings, Callbacks: callbacks})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.peer.Close()) }()

	if err := c.register(ctx); err != nil {
		return err
	}
	if err := c.awaitStart(ctx); err != nil {
		return err
	}
	for step := 1; step <= 2*c.hours; step++ {
		if err := c.step(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (c *country) name() string { return fmt.Sprint("bus-", c.bus) }

// register publishes the market's class, and registers this country's instance of it.
func (c *country) register(ctx context.Context) error {
	model, err := c.peer.Model()
	if err != nil {
		return err
	}
	class, err := model.ObjectClass(market.Class)
	if err != nil {
		return err
	}
	c.service, err = class.Microservice()
	if err != nil {
		return err
	}
	var all []peer.AttributeHandle
	for _, attribute := range class.Attributes {
		all = append(all, attribute.Handle)
	}
	if err := c.peer.PublishObjectClassAttributes(class.Handle, all); err != nil {
		return err
	}
	if err := c.peer.ReserveNames(ctx, c.name()); err != nil {
		return err
	}
	c.object, err = c.peer.RegisterObjectInstance(ctx, class.Handle, c.name())
	return err
}

// awaitStart enables time management, and waits for the proxies and the other countries.
func (c *country) awaitStart(ctx context.Context) error {
	if _, err := c.peer.Regulate(ctx, peer.Int(1)); err != nil {
		return err
	}
	if _, err := c.peer.Constrain(ctx); err != nil {
		return err
	}
	if err := c.peer.WaitForProxies(ctx, c.proxies); err != nil {
		return err
	}
	if err := c.peer.WaitForFederates(ctx, len(c.grid.Buses)+c.proxies); err != nil {
		return err
	}
	return c.peer.Synchronize(ctx, "start")
}

// step sends an offer and advances time. Steps 1 and 2 belong to the first hour, 3 and 4 to the second, and so on.
func (c *country) step(ctx context.Context, step int) error {
	hour := (step + 1) / 2
	address := encoding.UnicodeString.Encode(exchangeFile + "@" + market.ExchangeOperation)
	values := []peer.AttributeValue{{Handle: c.service.Address.Handle, Data: address}}
	for i, data := range c.grid.Offer(c.bus, hour).Encode() {
		values = append(values, peer.AttributeValue{Handle: c.service.Inputs[i].Handle, Data: data})
	}
	now := peer.Int(int64(step))
	if _, err := c.peer.UpdateAttributeValues(ctx, c.object, values, peer.At(now)); err != nil {
		return err
	}
	c.award = nil
	if err := c.peer.AdvanceTo(ctx, now); err != nil {
		return err
	}
	if c.failure != nil {
		return c.failure
	}
	return c.stepped(c.award)
}

// reflect gets only this country's own outputs, since it subscribes to nothing.
func (c *country) reflect(r peer.Reflection) {
	var outputs [][]byte
	for _, value := range r.Values.All() {
		outputs = append(outputs, value.Clone())
	}
	award, err := market.DecodeAward(outputs)
	c.award = &award
	c.failure = err
}
