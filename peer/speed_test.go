package peer_test

import (
	"context"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// steppingPair returns a function that takes two federates through one time step, in which
// one sends perStep updates and the other reflects them.
func steppingPair(t testing.TB, n *testnet.Net, perStep int) (step func()) {
	ctx := context.Background()
	reflected := 0
	ok := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}

	a := n.Join(world, "a", peer.Config{})
	b := n.Join(world, "b", peer.Config{Callbacks: peer.Callbacks{ReflectAttributeValues: func(peer.Reflection) { reflected++ }}})
	for _, p := range []*peer.Peer{a, b} {
		ok(errOf(p.Regulate(ctx, peer.Int(1))))
		ok(errOf(p.Constrain(ctx)))
	}
	ok(a.PublishObjectClassAttributes(thing, justPosition))
	ok(b.SubscribeObjectClassAttributes(thing, justPosition))
	o := must(a.RegisterObjectInstance(ctx, thing, ""))
	n.Together(2, func(i int) { ok([]*peer.Peer{a, b}[i].Synchronize(ctx, "start")) })
	values := []peer.AttributeValue{{Handle: position, Data: make([]byte, 64)}}
	now := int64(0)
	return func() {
		now++
		for range perStep {
			ok(errOf(a.UpdateAttributeValues(ctx, o, values, peer.At(peer.Int(now)))))
		}
		ok(a.TimeAdvanceRequest(peer.Int(now)))
		ok(b.AdvanceTo(ctx, peer.Int(now)))
		ok(errOf(a.AwaitGrant(ctx)))
		if reflected != int(now)*perStep {
			t.Fatalf("%d updates were reflected by step %d", reflected, now)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	for name, perStep := range map[string]int{"1 update": 1, "1000 updates": 1000} {
		b.Run(name, func(b *testing.B) {
			testnet.Loopback(b, func(n *testnet.Net) {
				step := steppingPair(b, n, perStep)
				b.ReportAllocs()
				for b.Loop() {
					step()
				}
			})
		})
	}
}
