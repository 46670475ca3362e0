package peer_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func init() {
	addSweep("tenants", 3000, sweepCalls(func(int) int { return 0 }))
	addSweep("services", 1000, sweepCalls(func(i int) int { return i }))
	addSweep("open calls", 400, sweepOpenCalls)
}

// callers is an owner of s.n microservice objects, a subscriber and a proxy, whose service answers at once unless it is held.
type callers struct {
	*sweepRun
	owner, watcher, proxy *counter
	objects               []peer.ObjectInstanceHandle
	service               *adder
	held                  bool
}

func (s *sweepRun) newCallers() *callers {
	c := &callers{sweepRun: s, service: s.newAdder()}
	c.owner = s.joinCounter(cloud, "owner")
	c.watcher = s.joinCounter(cloud, "watcher")
	c.proxy = s.joinCounter(cloud, "proxy")

	s.ok(c.offer(c.proxy))
	s.ok(c.owner.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
	s.ok(c.watcher.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAll))
	for range s.n {
		c.objects = append(c.objects, must(c.owner.RegisterObjectInstance(s.ctx, cloudClass.Handle, "")))
	}
	return c
}

func (c *callers) offer(f *counter) error {
	return f.OfferSavingProxy(c.ctx, 1, func(_ context.Context, call peer.MicroserviceCall) ([][]byte, error) {
		if c.held && f == c.proxy {
			c.Sleep(time.Hour)
		}
		return call.Inputs, nil
	}, c.service)
}

func (c *callers) call(object, service int, options ...peer.SendOption) error {
	values := []peer.AttributeValue{
		{Handle: cloudAll[0], Data: fmt.Appendf(nil, "%d.toml@run", service)},
		{Handle: cloudAll[1], Data: []byte("1")}, {Handle: cloudAll[2], Data: []byte("2")},
	}
	return errOf(c.owner.UpdateAttributeValues(c.ctx, c.objects[object], values, options...))
}

// results is the check that s.n results were reflected.
func (c *callers) results() {
	c.watcher.await(c.n, "ReflectAttributeValues")
	c.owner.await(c.n, "ReflectAttributeValues")
}

// sweepCalls has each object call the service that serviceOf gives it.
func sweepCalls(serviceOf func(object int) int) func(*sweepRun) {
	return func(s *sweepRun) {
		c := s.newCallers()
		call := func(i int) error { return c.call(i, serviceOf(i)) }
		s.each("call for the first time", call, c.results)
		s.each("call again", call, c.results)
		s.each("call one at a time", func(i int) error { return errors.Join(call(i), c.owner.Evoke(s.ctx)) }, c.results)
		s.saveAndRestore()
		s.each("call after the restore", call, c.results)
		s.once("leave the inputs to an heir", func() error {
			return c.owner.ResignFederationExecution(s.ctx, peer.UnconditionallyDivestAttributes)
		})
	}
}

func sweepOpenCalls(s *sweepRun) {
	c := s.newCallers()
	s.ok(c.call(0, 0))
	c.watcher.resetCounts()
	c.owner.resetCounts()
	s.each("queue for one object", func(int) error { return c.call(0, 0) }, c.results)

	s.ok(c.offer(c.watcher))
	c.held = true
	s.ok(s.repeat(func(i int) error { return c.call(i, 0) }))
	s.once("hand over to a standby", func() error { return c.proxy.WithdrawProxy(s.ctx) }, c.results)

	s.enableTimeManagement(c.owner, c.watcher)
	s.each("for falling times", func(i int) error {
		return c.call(i, 0, at(float64(s.n-i)))
	}, func() { s.advance(c.owner, c.watcher, float64(s.n)) }, c.results)
}
