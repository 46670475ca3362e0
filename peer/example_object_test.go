package peer_test

import (
	"context"
	"fmt"

	"github.com/meshrti/meshrti/peer"
)

func Example_declarationManagement() {
	ctx := context.Background()
	wanted := false
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{
		TurnInteractionsOn: func(peer.InteractionClassHandle) { wanted = true },
	}, peer.Callbacks{})
	defer closeBoth()

	orPanic(alice.SetInteractionRelevanceAdvisorySwitch(true))
	orPanic(alice.PublishInteractionClass(note))
	orPanic(bob.SubscribeInteractionClass(note))
	for !wanted {
		orPanic(alice.Evoke(ctx))
	}
	fmt.Println("somebody wants notes")
	// Output: somebody wants notes
}

// printReflections prints the values that it is sent.
var printReflections = peer.Callbacks{ReflectAttributeValues: func(m peer.Reflection) {
	for _, value := range m.Values.All() {
		fmt.Println("reflected", value.String())
	}
}}

func Example_objectManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, printReflections)
	defer closeBoth()
	labels := []peer.AttributeHandle{label}
	orPanic(alice.PublishObjectClassAttributes(thing, labels))
	orPanic(bob.SubscribeObjectClassAttributes(thing, labels))
	meetAt(ctx, "declared", alice, bob)

	ball := must(alice.RegisterObjectInstance(ctx, thing, ""))
	must(alice.UpdateAttributeValues(ctx, ball, []peer.AttributeValue{{Handle: label, Data: []byte("red")}}))
	meetAt(ctx, "updated", alice, bob)
	// Output: reflected red
}

func Example_ownershipManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{})
	defer closeBoth()
	labels := []peer.AttributeHandle{label}
	orPanic(alice.PublishObjectClassAttributes(thing, labels))
	orPanic(bob.PublishObjectClassAttributes(thing, labels))
	orPanic(bob.SubscribeObjectClassAttributes(thing, labels))
	ball := must(alice.RegisterObjectInstance(ctx, thing, ""))
	meetAt(ctx, "registered", alice, bob)

	orPanic(bob.AttributeOwnershipAcquisition(ball, labels, nil))
	orPanic(alice.UnconditionalAttributeOwnershipDivestiture(ctx, ball, labels, nil))
	for !must(bob.IsAttributeOwnedByFederate(ball, label)) {
		orPanic(bob.Evoke(ctx))
	}
	fmt.Println("alice still owns it:", must(alice.IsAttributeOwnedByFederate(ball, label)))
	// Output: alice still owns it: false
}

func Example_dataDistributionManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		ReceiveInteraction: func(m peer.Interaction) { fmt.Println("an event", m.Tag.String()) },
	})
	defer closeBoth()
	west := must(bob.NewRegion(peer.Range{Dimension: dimX, Lower: 0, Upper: 500}))
	orPanic(alice.PublishInteractionClass(event))
	orPanic(bob.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{west}))
	meetAt(ctx, "declared", alice, bob)

	for _, x := range []uint64{100, 900} {
		spot := must(alice.NewRegion(peer.Range{Dimension: dimX, Lower: x, Upper: x + 1}))
		must(alice.SendInteraction(ctx, event, nil, peer.InRegions(spot), peer.Tag(fmt.Append(nil, "at x = ", x))))
	}
	meetAt(ctx, "sent", alice, bob)
	// Output: an event at x = 100
}

// A directed interaction is about one object, and goes to the federates that own attributes of it.
func Example_directedInteractions() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		ReceiveDirectedInteraction: func(m peer.Interaction) { fmt.Println("bob's ball gets a", m.Tag.String()) },
	}, "testdata/directed.xml")
	defer closeBoth()
	labels := []peer.AttributeHandle{label}
	events := []peer.InteractionClassHandle{event}
	orPanic(alice.SubscribeObjectClassAttributes(thing, labels))
	orPanic(alice.PublishObjectClassDirectedInteractions(thing, events))
	orPanic(bob.PublishObjectClassAttributes(thing, labels))
	orPanic(bob.SubscribeObjectClassDirectedInteractions(thing, events, false))
	ball := must(bob.RegisterObjectInstance(ctx, thing, ""))
	meetAt(ctx, "registered", alice, bob)

	must(alice.SendDirectedInteraction(ctx, event, ball, nil, peer.Tag([]byte("kick"))))
	meetAt(ctx, "sent", alice, bob)
	// Output: bob's ball gets a kick
}

// An update of a microservice object's inputs is a call, and its outputs are reflected.
// Here the proxy computes them itself. Package proxy has it call HTTP and Ice services.
func Example_microservices() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, printReflections, peer.Callbacks{}, "testdata/microservice.xml")
	defer closeBoth()
	orPanic(bob.OfferProxy(ctx, 1, func(_ context.Context, call peer.MicroserviceCall) ([][]byte, error) {
		return [][]byte{call.Inputs[1], call.Inputs[0]}, nil
	}))
	class, attributes, err := alice.ObjectClass("Model_microService", "addr_Model", "in_B", "in_A", "out_P", "out_Q")
	orPanic(err)
	orPanic(alice.PublishObjectClassAttributes(class, attributes))
	orPanic(alice.WaitForProxies(ctx, 1))

	model := must(alice.RegisterObjectInstance(ctx, class, ""))
	must(alice.UpdateAttributeValues(ctx, model, []peer.AttributeValue{
		{Handle: attributes[0], Data: []byte("model.toml@swap")},
		{Handle: attributes[1], Data: []byte("left")},
		{Handle: attributes[2], Data: []byte("right")},
	}))
	orPanic(alice.Evoke(ctx))
	// Output:
	// reflected right
	// reflected left
}
