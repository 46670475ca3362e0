package peer_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/meshrti/meshrti/peer"
)

// The examples use the FOM testdata/world.xml. Its handles, such as thing and position,
// are looked up as in the example of support services. They panic on any error.

func orPanic(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

// aliceAndBob joins two federates on loopback, apart from any others. Each would usually be a process of its own.
func aliceAndBob(ctx context.Context, forAlice, forBob peer.Callbacks) (alice, bob *peer.Peer, closeBoth func()) {
	settings := peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text()}
	federation := peer.Federation{Name: "world", Files: []string{"testdata/world.xml"}}
	alice = must(peer.Join(ctx, federation, "alice", peer.Config{Settings: settings, Callbacks: forAlice}))
	bob = must(peer.Connect(peer.Config{Settings: settings, Callbacks: forBob}))
	var err error = peer.ErrFederationExecutionDoesNotExist
	for errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
		_, err = bob.JoinFederationExecution(ctx, "world", peer.Federate{Name: "bob"})
	}
	orPanic(err)
	return alice, bob, func() { orPanic(bob.Close(), alice.Close()) }
}

// meetAt returns once each federate has had all that the others did before.
func meetAt(ctx context.Context, point string, federates ...*peer.Peer) {
	var all sync.WaitGroup
	for _, p := range federates {
		all.Go(func() { orPanic(p.Synchronize(ctx, point)) })
	}
	all.Wait()
}

func Example_federationManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		FederationSynchronized: func(point string, _ []peer.FederateHandle) { fmt.Println("all are", point) },
	})
	defer closeBoth()

	for _, member := range must(bob.ListFederationExecutionMembers(ctx, "world")) {
		fmt.Println(member.Name)
	}
	meetAt(ctx, "ready", alice, bob)
	// Output:
	// alice
	// bob
	// all are ready
}

func Example_declarationManagement() {
	ctx := context.Background()
	wanted := false
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{
		TurnInteractionsOn: func(peer.InteractionClassHandle) { wanted = true },
	}, peer.Callbacks{})
	defer closeBoth()

	orPanic(alice.SetInteractionRelevanceAdvisorySwitch(true), alice.PublishInteractionClass(note), bob.SubscribeInteractionClass(note))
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
	orPanic(alice.PublishObjectClassAttributes(thing, labels), bob.SubscribeObjectClassAttributes(thing, labels))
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
	orPanic(alice.PublishObjectClassAttributes(thing, labels), bob.PublishObjectClassAttributes(thing, labels), bob.SubscribeObjectClassAttributes(thing, labels))
	ball := must(alice.RegisterObjectInstance(ctx, thing, ""))
	meetAt(ctx, "registered", alice, bob)

	orPanic(bob.AttributeOwnershipAcquisition(ball, labels, nil), alice.UnconditionalAttributeOwnershipDivestiture(ctx, ball, labels, nil))
	for !must(bob.IsAttributeOwnedByFederate(ball, label)) {
		orPanic(bob.Evoke(ctx))
	}
	fmt.Println("alice still owns it:", must(alice.IsAttributeOwnedByFederate(ball, label)))
	// Output: alice still owns it: false
}

func Example_timeManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		ReceiveInteraction: func(m peer.Interaction) { fmt.Println("an event at", m.Time) },
	})
	defer closeBoth()
	orPanic(alice.PublishInteractionClass(event), bob.SubscribeInteractionClass(event))
	must(alice.Regulate(ctx, peer.Float(1)))
	must(bob.Constrain(ctx))
	meetAt(ctx, "declared", alice, bob)

	must(alice.SendInteraction(ctx, event, nil, peer.At(peer.Float(7))))
	must(alice.SendInteraction(ctx, event, nil, peer.At(peer.Float(3))))
	orPanic(alice.AdvanceTo(ctx, peer.Float(10)), bob.AdvanceTo(ctx, peer.Float(10)))
	// Output:
	// an event at 3
	// an event at 7
}

func Example_dataDistributionManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		ReceiveInteraction: func(m peer.Interaction) { fmt.Println("an event", m.Tag.String()) },
	})
	defer closeBoth()
	west := must(bob.NewRegion(peer.Range{Dimension: dimX, Lower: 0, Upper: 500}))
	orPanic(alice.PublishInteractionClass(event), bob.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{west}))
	meetAt(ctx, "declared", alice, bob)

	for _, x := range []uint64{100, 900} {
		spot := must(alice.NewRegion(peer.Range{Dimension: dimX, Lower: x, Upper: x + 1}))
		must(alice.SendInteraction(ctx, event, nil, peer.InRegions(spot), peer.Tag(fmt.Append(nil, "at x = ", x))))
	}
	meetAt(ctx, "sent", alice, bob)
	// Output: an event at x = 100
}

func Example_supportServices() {
	alice, _, closeBoth := aliceAndBob(context.Background(), peer.Callbacks{}, peer.Callbacks{})
	defer closeBoth()

	class, attributes, err := alice.ObjectClass("Vehicle", "Position", "Fuel")
	orPanic(err)
	fmt.Println(must(alice.GetObjectClassName(class)), must(alice.GetAttributeName(class, attributes[1])))
	_, err = alice.GetObjectClassHandle("Boat")
	fmt.Println(errors.Is(err, peer.ErrNameNotFound))
	// Output:
	// HLAobjectRoot.Thing.Vehicle Fuel
	// true
}
