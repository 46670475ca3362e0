package peer_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

// ownerAndReader returns an owner and a subscriber that knows its object.
func ownerAndReader(r *rig) (owner, reader *actor, o peer.ObjectInstanceHandle) {
	owner = r.join("owner").declare()
	reader = r.join("reader").declare()
	o = owner.register(thing, "ball")
	r.quiesce(owner, reader)
	return owner, reader, o
}

func TestPoliciesThatWouldBreakTimestampOrderAreRefused(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(reader.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", KeepLatest: true}))
		for _, policy := range []peer.Policy{
			{Class: "Thing", Attribute: "Position", KeepLatest: true},
			{Class: "Thing", Attribute: "Position", LastValues: true},
			{Class: "Thing", Lifespan: time.Second},
			{Class: "Event", Priority: true},
			{Class: "Note", KeepLatest: true},
			{Class: "Thing", Deadline: -1},
		} {
			r.fails(reader.SetPolicies(policy), peer.ErrInvalidPolicy)
		}
		r.fails(reader.SetPolicies(peer.Policy{Class: "Note"}, peer.Policy{Class: "Note"}), peer.ErrInvalidPolicy)
		r.fails(reader.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Colour"}), peer.ErrNameNotFound)

		owner.update(o, label, "old")
		owner.update(o, label, "new")
		r.Sleep(quietTime)
		reader.expect("reflect ball Label=new")
	})
}

func TestDeadlineIsReportedOncePerSilence(t *testing.T) {
	scenario(t, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(reader.SetPolicies(peer.Policy{Class: "Thing", Deadline: 200 * time.Millisecond}))
		for range 2 {
			var want []string
			for i := range 5 {
				owner.update(o, position, fmt.Sprint(i))
				want = append(want, fmt.Sprint("reflect ball Position=", i))
				r.Sleep(100 * time.Millisecond)
			}
			reader.expect(append(want, "DeadlineMissed ball [Position]")...)
			reader.expect()
		}

		owner.update(o, position, "last")
		r.ok(owner.WaitUntilReceived(r.ctx))
		r.ok(errOf(owner.DeleteObjectInstance(r.ctx, o)))
		reader.expect("reflect ball Position=last", "remove")
	})
}

func TestLifespanDropsWhatWaitedTooLong(t *testing.T) {
	scenario(t, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(reader.SetPolicies(
			peer.Policy{Class: "Thing", Attribute: "Label", Lifespan: time.Second},
			peer.Policy{Class: "Note", Lifespan: time.Second},
		))
		r.ok(errOf(owner.UpdateAttributeValues(
			r.ctx,
			o,
			[]peer.AttributeValue{{Handle: label, Data: []byte("old")}, {Handle: position, Data: []byte("kept")}},
		)))

		owner.sendNoteText("old")
		r.Sleep(2 * time.Second)
		owner.update(o, label, "new")
		owner.sendNoteText("new")
		reader.expect("reflect ball Position=kept", "reflect ball Label=new", "receive Note Text=new")
	})
}

func TestKeepLatestNeverSlowsTheSender(t *testing.T) {
	scenario(t, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(reader.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", KeepLatest: true}))
		for i := range 5000 {
			owner.update(o, label, fmt.Sprint(i))
		}
		owner.update(o, position, "between")
		owner.update(o, label, "after")
		r.ok(owner.WaitUntilReceived(r.ctx))
		if reader.Status().Counters.QueuedBytes > 1000 {
			r.t.Errorf("%d bytes are queued", reader.Status().Counters.QueuedBytes)
		}
		reader.expect("reflect ball Label=4999", "reflect ball Position=between", "reflect ball Label=after")
	})
}

func TestLastValuesReachOnlyThoseWhoLackThem(t *testing.T) {
	scenario(t, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", LastValues: true}))
		owner.update(o, label, "old")
		owner.update(o, label, "new")
		owner.update(o, position, "not kept")
		reader.takeCallbacks()
		r.join("late").declare().expect("discover Thing ball", "reflect ball Label=new")

		box := func(from uint64) peer.Extent { return peer.Extent{{Dimension: dimX, Lower: from, Upper: from + 10}} }
		sentIn := must(owner.NewRegion(box(0)...))
		r.ok(owner.AssociateRegionsForUpdates(o, attributesIn(justLabel, sentIn)))
		r.Sleep(quietTime)
		rover := r.join("rover")
		region := must(rover.NewRegion(box(500)...))
		r.ok(rover.SubscribeObjectClassAttributesWithRegions(thing, attributesIn(justLabel, region)))
		rover.expect()

		r.ok(rover.MoveRegion(region, box(5)))
		rover.expect("discover Thing ball", "reflect ball Label=new")
		reader.expect()
	})
}

func TestPriorityOvertakesALargeUpdate(t *testing.T) {
	large := incompressible(0, 2<<20)
	for _, priority := range []bool{false, true} {
		simulate(t, 1, lan, func(r *rig) {
			owner, reader, o := ownerAndReader(r)
			r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", Priority: priority}))
			owner.update(o, label, "first")
			reader.expect("reflect ball Label=first")

			owner.update(o, position, string(large))
			owner.update(o, label, "urgent")
			log := reader.takeCallbacks()
			if len(log) != 2 || (log[0] == "reflect ball Label=urgent") != priority {
				r.t.Errorf("priority %v: %.40q", priority, log)
			}
		})
	}
}

func TestPriorityNeverOvertakesARegistration(t *testing.T) {
	scenario(t, func(r *rig) {
		owner, reader, _ := ownerAndReader(r)
		r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", Priority: true}))
		for range 50 {
			o := must(owner.RegisterObjectInstance(r.ctx, thing, ""))
			owner.update(o, label, "urgent")
		}
		log := slices.DeleteFunc(reader.takeCallbacks(), func(line string) bool { return !strings.HasPrefix(line, "reflect") })
		if len(log) != 50 {
			r.t.Errorf("%d of 50 updates were reflected", len(log))
		}
	})
}

func TestLatencyBudgetDecidesWhatGathers(t *testing.T) {
	for budget, want := range map[time.Duration]uint64{time.Microsecond: 10, 0: 1, time.Second: 0} {
		simulate(t, 1, lan, func(r *rig) {
			owner, reader, o := ownerAndReader(r)
			r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", LatencyBudget: budget}))
			before := owner.Status().Counters.DatagramsSent
			for range 10 {
				owner.update(o, label, "x")
			}
			sent := owner.Status().Counters.DatagramsSent - before
			if sent != want {
				r.t.Errorf("budget %v: %d datagrams left at once, want %d", budget, sent, want)
			}
			r.deeplyEqual(len(reader.takeCallbacks()), 10)
		})
	}
}

func TestForceGrantNamesTheLateFederateAndMarksItsData(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		slow := r.join("slow").declare().timeManaged(1)
		r.quiesce(a, slow)

		r.ok(a.TimeAdvanceRequest(peer.Float(1)))
		a.expect()
		late := must(a.ForceGrant())
		if len(late) != 1 || late[0].Name != "slow" {
			r.t.Fatalf("left behind: %v", late)
		}
		a.expect("TimeAdvanceGrant 1")

		slow.send("tardy", at(1))
		r.ok(slow.AdvanceTo(r.ctx, peer.Float(1)))
		r.ok(a.TimeAdvanceRequest(peer.Float(2)))
		a.expect("receive Event Text=tardy @1")
		if !a.last.Late || a.last.ReceivedOrder != peer.Receive {
			r.t.Errorf("late %v, order %v", a.last.Late, a.last.ReceivedOrder)
		}

		slow.send("punctual", at(2))
		r.ok(slow.AdvanceTo(r.ctx, peer.Float(2)))
		a.expect("receive Event Text=punctual @2", "TimeAdvanceGrant 2")
		forced := must(a.ForceGrant())
		if a.last.Late || forced != nil {
			r.t.Error("a message in time is marked late, or a grant was forced with no request")
		}
	})
}

// The call returns once every receiver has what was sent, and names one that has not if it ends early.
func TestWaitUntilReceived(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		owner, reader, o := ownerAndReader(r)
		r.Sim.Filter(func(d sim.Datagram) bool { return d.To != reader.simHost() })
		owner.update(o, label, "x")
		ctx, cancel := r.WithTimeout(r.ctx, time.Second)
		defer cancel()
		err := owner.WaitUntilReceived(ctx)
		r.fails(err, context.DeadlineExceeded)
		if !strings.Contains(err.Error(), `"reader"`) {
			r.t.Errorf("%v does not name the reader", err)
		}

		r.Sim.Filter(nil)
		r.ok(owner.WaitUntilReceived(r.ctx))
		if reader.Status().Counters.QueuedBytes == 0 {
			r.t.Error("the update is not at the reader")
		}
	})
}
