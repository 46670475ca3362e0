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
	err := errors.Join(errs...)
	if err != nil {
		panic(err)
	}
}

// apart returns settings on loopback that no other federates share.
func apart() peer.Settings {
	return peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text()}
}

// aliceAndBob joins two federates, with more FOM modules if any are named. Each would usually be a process of its own.
func aliceAndBob(
	ctx context.Context, forAlice, forBob peer.Callbacks, modules ...string,
) (alice, bob *peer.Peer, closeBoth func()) {
	settings := apart()
	federation := peer.Federation{Name: "world", Files: append([]string{"testdata/world.xml"}, modules...)}
	alice = must(peer.Join(ctx, federation, "alice", peer.Config{Settings: settings, Callbacks: forAlice}))
	bob = must(peer.Connect(peer.Config{Settings: settings, Callbacks: forBob}))
	var err error = peer.ErrFederationExecutionDoesNotExist
	for errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
		_, err = bob.JoinFederationExecution(ctx, "world", peer.Federate{Name: "bob"})
	}
	orPanic(err)
	return alice, bob, func() {
		orPanic(bob.Close())
		orPanic(alice.Close())
	}
}

// meetAt returns once each federate has had all that the others did before.
func meetAt(ctx context.Context, point string, federates ...*peer.Peer) {
	var all sync.WaitGroup
	for _, p := range federates {
		all.Go(func() { orPanic(p.Synchronize(ctx, point)) })
	}
	all.Wait()
}

// In the evoked model, the default, callbacks run on the goroutine that evokes them or advances time.
func Example_evokedCallbacks() {
	ctx := context.Background()
	p := must(peer.Join(ctx, world, "alice", peer.Config{Settings: apart(), Callbacks: peer.Callbacks{
		ObjectInstanceNameReservationSucceeded: func(name string) { fmt.Println("reserved", name) },
	}}))
	defer func() { orPanic(p.Close()) }()

	orPanic(p.ReserveObjectInstanceName("ball"))
	fmt.Println("asked")
	orPanic(p.Evoke(ctx))
	// Output:
	// asked
	// reserved ball
}

// In the immediate model, callbacks run one at a time on a goroutine of the peer's.
func Example_immediateCallbacks() {
	reserved := make(chan string, 1)
	p := must(peer.Join(context.Background(), world, "alice", peer.Config{
		Settings: apart(), CallbackModel: peer.Immediate,
		Callbacks: peer.Callbacks{ObjectInstanceNameReservationSucceeded: func(name string) { reserved <- name }},
	}))
	defer func() { orPanic(p.Close()) }()

	orPanic(p.ReserveObjectInstanceName("ball"))
	fmt.Println("reserved", <-reserved)
	// Output: reserved ball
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
