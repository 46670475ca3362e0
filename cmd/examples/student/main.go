// Command student is a federate whose one object is recalculated by a microservice.
// It runs the service and embeds the proxy, so it needs nothing else.
package main

import (
	"context"
	_ "embed" // for the FOM
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
)

//go:embed student.xml
var fom []byte

const rounds = 6

func main() {
	ctx := context.Background()
	if err := withProxy(ctx, func(x *proxy.Proxy) error { return fight(ctx, x, peer.Settings{}, os.Stdout) }); err != nil {
		log.Fatal(err)
	}
}

func fight(ctx context.Context, x *proxy.Proxy, settings peer.Settings, out io.Writer) (err error) {
	module, err := omt.Read("student.xml", fom)
	if err != nil {
		return err
	}
	state := student{money: 7, ammo: 1, cleanliness: 100}
	var failure error
	callbacks := peer.Callbacks{
		// The federate that updates the inputs reflects the outputs.
		ReflectAttributeValues: func(r peer.Reflection) {
			var outputs [][]byte
			for _, value := range r.Values.All() {
				outputs = append(outputs, value.Clone())
			}
			state, failure = decode(outputs)
		},
		MicroserviceFailed: func(_ peer.ObjectInstanceHandle, cause error) { failure = cause },
	}
	federation := peer.Federation{Name: "foodfight", Modules: []*omt.Module{module}}
	p, err := peer.Join(ctx, federation, "", peer.Config{Settings: settings, Callbacks: callbacks})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()

	class, attributes, err := p.ObjectClass("Student_microService", "addr_CalculateStudent",
		"in_LunchMoney", "in_AmmoAmount", "in_Cleanliness", "out_LunchMoney", "out_AmmoAmount", "out_Cleanliness")
	if err != nil {
		return err
	}
	if err := errors.Join(x.Offer(ctx, p), p.PublishObjectClassAttributes(class, attributes)); err != nil {
		return err
	}
	object, err := p.RegisterObjectInstance(ctx, class, "")
	if err != nil {
		return err
	}
	start, err := p.Regulate(ctx, peer.Float(1))
	if err != nil {
		return err
	}
	for round := 1; round <= rounds; round++ {
		values := []peer.AttributeValue{{Handle: attributes[0], Data: encoding.UnicodeString.Encode(address)}}
		for i, data := range state.encode() {
			values = append(values, peer.AttributeValue{Handle: attributes[1+i], Data: data})
		}
		now := peer.Float(start.Float() + float64(round))
		if _, err := p.UpdateAttributeValues(ctx, object, values, peer.At(now)); err != nil {
			return err
		}
		// The grant comes after the result, or the failure.
		if err := p.AdvanceTo(ctx, now); err != nil || failure != nil {
			return errors.Join(err, failure)
		}
		if _, err := fmt.Fprintf(out, "round %d: money %d, ammo %d, cleanliness %d\n", round, state.money, state.ammo, state.cleanliness); err != nil {
			return err
		}
	}
	return nil
}
