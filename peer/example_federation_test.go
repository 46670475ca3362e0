package peer_test

import (
	"context"
	"fmt"
	"os"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

func Example_federationManagement() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{})
	defer closeBoth()

	for _, member := range must(bob.ListFederationExecutionMembers(ctx, "world")) {
		fmt.Println(member.Name)
	}
	orPanic(bob.ResignFederationExecution(ctx, peer.DeleteObjects))
	orPanic(alice.ResignFederationExecution(ctx, peer.DeleteObjects))
	orPanic(alice.DestroyFederationExecution(ctx, "world"))
	fmt.Println(len(must(alice.ListFederationExecutions(ctx))), "federations are left")
	// Output:
	// alice
	// bob
	// 0 federations are left
}

// Synchronize, which meetAt calls, registers a point if nobody has, achieves it and waits for the others.
func Example_synchronizationPoints() {
	ctx := context.Background()
	alice, bob, closeBoth := aliceAndBob(ctx, peer.Callbacks{}, peer.Callbacks{
		AnnounceSynchronizationPoint: func(point string, tag []byte) { fmt.Printf("announced %s, %s\n", point, tag) },
		FederationSynchronized:       func(point string, _ []peer.FederateHandle) { fmt.Println("all are", point) },
	})
	defer closeBoth()

	orPanic(alice.RegisterFederationSynchronizationPoint("ready", []byte("by alice")))
	orPanic(bob.Evoke(ctx))
	meetAt(ctx, "ready", alice, bob)
	// Output:
	// announced ready, by alice
	// all are ready
}

// The RTI saves its own state, such as logical time. The federate saves the rest.
func Example_saveAndRestore() {
	ctx := context.Background()
	settings := apart()
	settings.SaveDir = must(os.MkdirTemp("", "saves"))
	defer func() { orPanic(os.RemoveAll(settings.SaveDir)) }()
	var p *peer.Peer
	var score, savedScore int
	var saved, restored bool
	p = must(peer.Join(ctx, world, "alice", peer.Config{Settings: settings, Callbacks: peer.Callbacks{
		InitiateFederateSave: func(string, peer.Time) {
			orPanic(p.FederateSaveBegun())
			savedScore = score
			orPanic(p.FederateSaveComplete())
		},
		InitiateFederateRestore: func(string, string, peer.FederateHandle) {
			score = savedScore
			orPanic(p.FederateRestoreComplete())
		},
		FederationSaved:    func() { saved = true },
		FederationRestored: func() { restored = true },
	}}))
	defer func() { orPanic(p.Close()) }()

	score = 1
	orPanic(p.AdvanceTo(ctx, peer.Float(12)))
	orPanic(p.RequestFederationSave(ctx, "noon", peer.Time{}))
	for !saved {
		orPanic(p.Evoke(ctx))
	}
	score = 2
	orPanic(p.AdvanceTo(ctx, peer.Float(18)))
	orPanic(p.RequestFederationRestore("noon"))
	for !restored {
		orPanic(p.Evoke(ctx))
	}
	fmt.Println("time", must(p.QueryLogicalTime()), "score", score)
	// Output: time 12 score 1
}

// The RTI describes the federation with objects of its own, which any federate can subscribe to.
func Example_managementObjectModel() {
	ctx := context.Background()
	name := ""
	p := must(peer.Join(ctx, world, "alice", peer.Config{Settings: apart(), Callbacks: peer.Callbacks{
		ReflectAttributeValues: func(m peer.Reflection) {
			for _, value := range m.Values.All() {
				name = must(encoding.UnicodeString.Decode(value.Clone()))
			}
		},
	}}))
	defer func() { orPanic(p.Close()) }()

	class, attributes, err := p.ObjectClass("HLAmanager.HLAfederate", "HLAfederateName")
	orPanic(err)
	orPanic(p.SubscribeObjectClassAttributes(class, attributes))
	orPanic(p.RequestClassAttributeValueUpdate(class, attributes, nil))
	for name == "" {
		orPanic(p.Evoke(ctx))
	}
	fmt.Println(name, "has joined")
	// Output: alice has joined
}
