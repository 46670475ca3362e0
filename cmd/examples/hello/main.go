// Command hello is a complete federate. Run two at once, and they greet each other in three time steps.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

const fom = `(FED (objects (class Greeter (attribute Text reliable timestamp))))`

func main() {
	ctx := context.Background()
	federation := peer.Federation{Name: "hello", Modules: []*omt.Module{must(omt.Read("hello.fed", []byte(fom)))}}
	p := must(peer.Join(ctx, federation, "", peer.Config{Callbacks: peer.Callbacks{
		ReflectAttributeValues: func(r peer.Reflection) {
			for _, text := range r.Values.All() {
				fmt.Printf("time %v: %q from federate %d\n", r.Time, text, r.Producer)
			}
		},
	}}))
	class, text, err := p.ObjectClass("Greeter", "Text")
	check(err)
	check(p.PublishObjectClassAttributes(class, text))
	check(p.SubscribeObjectClassAttributes(class, text))
	me := must(p.RegisterObjectInstance(ctx, class, ""))
	must(p.Regulate(ctx, peer.Int(1)))
	must(p.Constrain(ctx))
	check(p.WaitForFederates(ctx, 2))
	check(p.Synchronize(ctx, "start"))
	for step := range int64(3) {
		next := peer.Int(step + 1)
		must(p.UpdateAttributeValues(ctx, me, []peer.AttributeValue{{Handle: text[0], Data: []byte("hello")}}, peer.At(next)))
		check(p.AdvanceTo(ctx, next))
	}
	check(p.Synchronize(ctx, "stop"))
	check(p.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
