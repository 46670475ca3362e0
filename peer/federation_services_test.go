package peer_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

// An execution is listed for as long as a peer that keeps it is connected.
func TestConnectListAndDisconnect(t *testing.T) {
	scenario(t, func(r *rig) {
		r.fails(errOf(r.connectWith(peer.Config{CallbackModel: peer.Immediate + 1})), peer.ErrUnsupportedCallbackModel)
		creator := must(r.connectWith(peer.Config{Host: r.Sim.NewHost()}))
		other := r.connect("other")

		r.ok(errOf(creator.CreateAndJoin(r.ctx, world, peer.Federate{})))
		r.fails(creator.Disconnect(), peer.ErrFederateIsExecutionMember)
		r.ok(creator.ResignFederationExecution(r.ctx, peer.NoAction))
		r.deeplyEqual(
			must(other.ListFederationExecutions(r.ctx)),
			[]peer.FederationExecution{{Name: world.Name, TimeType: peer.Float64Time}},
		)

		r.ok(creator.Disconnect())
		r.deeplyEqual(len(must(other.ListFederationExecutions(r.ctx))), 0)
		r.fails(errOf(creator.ListFederationExecutions(r.ctx)), peer.ErrNotConnected)
	})
}

// A federate that is cut off is removed by its directive, and is told so once it can be reached.
func TestConnectionLost(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		r.join("b")
		cutOff := r.join("cut off").declare()
		cutOff.register(thing, "ball")
		r.ok(cutOff.SetAutomaticResignDirective(r.ctx, peer.DeleteObjects))
		r.Sim.Partition([]*sim.Host{cutOff.simHost()})
		r.Sleep(time.Minute)

		r.Sim.Heal()
		r.Sleep(time.Minute)
		a.expect("discover Thing ball", "remove")
		cutOff.expectStarting("ConnectionLost")
		r.fails(cutOff.PublishInteractionClass(blast), peer.ErrNotConnected)
	})
}

func TestCreateAndDestroyFederationExecution(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.connect("a")
		b := r.connect("b")

		r.fails(a.CreateFederationExecution(r.ctx, peer.Federation{Name: "bad", Files: []string{"testdata/absent.xml"}}),
			peer.ErrCouldNotOpenFDD)
		r.fails(a.CreateFederationExecution(r.ctx, peer.Federation{Name: "bad", TimeType: "sundial"}),
			peer.ErrCouldNotCreateLogicalTimeFactory)
		r.fails(b.DestroyFederationExecution(r.ctx, "bad"), peer.ErrFederationExecutionDoesNotExist)
		r.ok(a.CreateFederationExecution(r.ctx, world))
		r.fails(b.CreateFederationExecution(r.ctx, world), peer.ErrFederationExecutionAlreadyExists)
		r.ok(errOf(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
		r.fails(a.DestroyFederationExecution(r.ctx, world.Name), peer.ErrFederatesCurrentlyJoined)
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		r.ok(a.DestroyFederationExecution(r.ctx, world.Name))
		r.ok(b.CreateFederationExecution(r.ctx, world))
	})
}

func TestJoinResignAndListMembers(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.connect("b")
		outsider := r.connect("outsider")
		expectMembers := func(want ...peer.FederationMember) {
			t.Helper()
			got := must(outsider.ListFederationExecutionMembers(r.ctx, world.Name))
			if !slices.Equal(got, want) {
				r.t.Fatalf("the members are %v, want %v", got, want)
			}
		}

		r.fails(errOf(outsider.ListFederationExecutionMembers(r.ctx, "other")), peer.ErrFederationExecutionDoesNotExist)
		r.fails(b.ResignFederationExecution(r.ctx, peer.NoAction), peer.ErrFederateNotExecutionMember)
		r.fails(errOf(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "a"})), peer.ErrFederateNameAlreadyInUse)
		h := must(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Name: "b", Type: "viewer"}))
		r.fails(errOf(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})), peer.ErrFederateAlreadyExecutionMember)
		expectMembers(
			peer.FederationMember{Handle: a.handle, Name: "a"},
			peer.FederationMember{Handle: h, Name: "b", Type: "viewer"},
		)

		r.ok(a.ResignFederationExecution(r.ctx, peer.NoAction))
		r.ok(a.Disconnect())
		r.fails(errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})), peer.ErrNotConnected)
		expectMembers(peer.FederationMember{Handle: h, Name: "b", Type: "viewer"})
	})
}

// A point for all is announced to a late joiner too, and is complete once each has achieved it or resigned.
func TestSynchronizationPointForAll(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")

		r.fails(a.SynchronizationPointAchieved("go", successfully), peer.ErrSynchronizationPointLabelNotAnnounced)
		r.ok(a.RegisterFederationSynchronizationPoint("go", []byte("why")))
		a.expect("SynchronizationPointRegistrationSucceeded go", "AnnounceSynchronizationPoint go why")

		r.ok(b.RegisterFederationSynchronizationPoint("go", nil))
		b.expect(
			"AnnounceSynchronizationPoint go why",
			fmt.Sprint("SynchronizationPointRegistrationFailed go ", peer.SynchronizationPointLabelNotUnique),
		)
		late := r.join("late")
		late.expect("AnnounceSynchronizationPoint go why")

		r.ok(a.SynchronizationPointAchieved("go", successfully))
		r.ok(b.SynchronizationPointAchieved("go", unsuccessfully))
		a.expect()

		r.ok(late.ResignFederationExecution(r.ctx, peer.NoAction))
		a.expect(fmt.Sprintf("FederationSynchronized go [%d]", b.handle))
		b.expect(fmt.Sprintf("FederationSynchronized go [%d]", b.handle))
	})
}

// A point for a set of federates concerns nobody else.
func TestSynchronizationPointForASet(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		b := r.join("b")
		c := r.join("c")

		r.fails(a.RegisterFederationSynchronizationPoint("go", nil, 0), peer.ErrInvalidFederateHandle)
		r.ok(a.RegisterFederationSynchronizationPoint("go", nil, b.handle, 99))
		r.ok(a.RegisterFederationSynchronizationPoint("go", nil, b.handle, c.handle))
		a.expect(
			fmt.Sprint("SynchronizationPointRegistrationFailed go ", peer.SynchronizationSetMemberNotJoined),
			"SynchronizationPointRegistrationSucceeded go",
		)

		r.fails(a.SynchronizationPointAchieved("go", successfully), peer.ErrSynchronizationPointLabelNotAnnounced)
		late := r.join("late")
		for _, member := range []*actor{b, c} {
			member.expect("AnnounceSynchronizationPoint go")
			r.ok(member.SynchronizationPointAchieved("go", successfully))
		}
		b.expect("FederationSynchronized go []")
		c.expect("FederationSynchronized go []")
		a.expect()
		late.expect()
	})
}
