// Command hello is a complete federate. Run two at once, and they greet each other in three time steps.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// fom is the object model: one class with one attribute, which is sent reliably and in timestamp order.
const fom = `(FED (objects (class Greeter (attribute Text reliable timestamp))))`

func main() {
	ctx := context.Background()

	// Join the federation execution. The first federate to come creates it.
	module, err := omt.Read("hello.fed", []byte(fom))
	check(err)
	federation := peer.Federation{Name: "hello", Modules: []*omt.Module{module}}
	config := peer.Config{Callbacks: peer.Callbacks{ReflectAttributeValues: show}}
	p, err := peer.Join(ctx, federation, "", config)
	check(err)

	// Declare what this federate sends and receives, and register its object.
	class, attributes, err := p.ObjectClass("Greeter", "Text")
	check(err)
	check(p.PublishObjectClassAttributes(class, attributes))
	check(p.SubscribeObjectClassAttributes(class, attributes))
	me, err := p.RegisterObjectInstance(ctx, class, "")
	check(err)

	// Keep in step with the other federate, with a lookahead of 1, and wait until it is ready.
	_, err = p.Regulate(ctx, peer.Int(1))
	check(err)
	_, err = p.Constrain(ctx)
	check(err)
	check(p.WaitForFederates(ctx, 2))
	check(p.Synchronize(ctx, "start"))

	greeting := []peer.AttributeValue{{Handle: attributes[0], Data: []byte("hello")}}
	for step := range int64(3) {
		next := peer.Int(step + 1)
		_, err = p.UpdateAttributeValues(ctx, me, greeting, peer.At(next))
		check(err)
		check(p.AdvanceTo(ctx, next))
	}

	check(p.Synchronize(ctx, "stop"))
	check(p.Close())
}

// show is the callback that gets the other federate's updates.
func show(r peer.Reflection) {
	for _, text := range r.Values.All() {
		fmt.Printf("time %v: %q from federate %d\n", r.Time, text, r.Producer)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
