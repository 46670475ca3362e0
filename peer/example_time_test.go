package peer_test

import (
	"context"
	"fmt"

	"github.com/meshrti/meshrti/peer"
)

func Example_timeManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		ReceiveInteraction: func(m peer.Interaction) { fmt.Println("an event at", m.Time) },
	})
	defer closeBoth()
	orPanic(alice.PublishInteractionClass(event))
	orPanic(bob.SubscribeInteractionClass(event))
	must(alice.Regulate(ctx, peer.Float(1)))
	must(bob.Constrain(ctx))
	meetAt(ctx, "declared", alice, bob)

	must(alice.SendInteraction(ctx, event, nil, peer.At(peer.Float(7))))
	must(alice.SendInteraction(ctx, event, nil, peer.At(peer.Float(3))))
	orPanic(alice.AdvanceTo(ctx, peer.Float(10)))
	orPanic(bob.AdvanceTo(ctx, peer.Float(10)))
	// Output:
	// an event at 3
	// an event at 7
}

// An event-driven federate goes from one message to the next, however far apart they are.
func ExamplePeer_AdvanceToNextMessage() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{})
	defer closeBoth()
	orPanic(alice.PublishInteractionClass(event))
	orPanic(bob.SubscribeInteractionClass(event))
	must(alice.Regulate(ctx, peer.Float(1)))
	must(bob.Constrain(ctx))
	meetAt(ctx, "declared", alice, bob)

	must(alice.SendInteraction(ctx, event, nil, peer.At(peer.Float(250))))
	orPanic(alice.AdvanceTo(ctx, peer.Float(1000)))
	for range 2 {
		fmt.Println("granted", must(bob.AdvanceToNextMessage(ctx, peer.Float(1000))))
	}
	// Output:
	// granted 250
	// granted 1000
}
