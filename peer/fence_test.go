package peer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// answersNotes has a federate send an Event from the callback of each Note.
func answersNotes(r *rig, self **actor) func(*peer.Config) {
	return func(c *peer.Config) {
		c.Callbacks.ReflectAttributeValues = nil
		c.Callbacks.ReceiveInteraction = func(peer.Interaction) {
			r.ok(errOf((*self).SendInteraction(r.ctx, event, nil)))
		}
	}
}

func TestARequestWithPriorityIsAnsweredToTheSubscriptionBeforeIt(t *testing.T) {
	for _, federates := range []int{2, 3} {
		t.Run(fmt.Sprint(federates, " federates"), func(t *testing.T) {
			scenario(t, func(r *rig) {
				var server *actor
				client := r.join("client")
				server = r.join("server", answersNotes(r, &server))

				if federates == 3 {
					r.join("third")
				}
				r.ok(server.SubscribeObjectClassAttributes(thing, justPosition))
				r.ok(server.SubscribeInteractionClass(note))
				r.ok(server.PublishInteractionClass(event))
				r.ok(client.PublishObjectClassAttributes(thing, justPosition))
				r.ok(client.PublishInteractionClass(note))
				r.ok(client.SetPolicies(peer.Policy{Class: "Note", Priority: true}))
				o := client.register(thing, "large")
				r.quiesce(client, server)

				client.update(o, position, string(incompressible(0, 2<<20)))
				r.ok(client.SubscribeInteractionClass(event))
				client.sendNoteText("request")
				server.takeCallbacks()
				client.expect("receive Event")
			})
		})
	}
}

func TestAStoppedFederateHoldsUpNoMessageAfterARegionMove(t *testing.T) {
	for _, priority := range []bool{false, true} {
		t.Run(fmt.Sprint("priority ", priority), func(t *testing.T) {
			scenario(t, func(r *rig) {
				a := r.join("a").declare()
				b := r.join("b").declare()
				c := r.join("c", longGrace)
				region := must(a.NewRegion(alongX(0, 10)))
				r.ok(a.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{region}))
				r.ok(a.SetPolicies(peer.Policy{Class: "Note", Priority: priority}))
				r.quiesce(a, b, c)
				defer r.stopPastDeadline(c)()

				// There are more moves than the stopped federate's window takes.
				const moves = 1000
				for i := range uint64(moves) {
					r.ok(a.MoveRegion(region, peer.Extent{alongX(i%900, i%900+10)}))
					a.sendNoteText("moved")
					r.Sleep(2 * time.Millisecond)
				}
				r.deeplyEqual(len(b.takeCallbacks()), moves)

				b.sendNoteText("answer")
				a.expect("receive Note Text=answer")
			})
		})
	}
}

func TestWordOfRegionMovesDoesNotStallBestEffortAtAStoppedSubscriber(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		viewer := r.join("viewer").declare()
		owner := r.join("owner").declare()
		stopped := r.join("stopped", longGrace).declare()
		region := must(viewer.NewRegion(alongX(0, 10)))
		r.ok(viewer.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{region}))
		o := owner.register(thing, "o")
		r.quiesce(viewer, owner, stopped)

		defer r.stopPastDeadline(stopped)()
		const moves = 1000
		for i := range uint64(moves) {
			r.ok(viewer.MoveRegion(region, peer.Extent{alongX(i%900, i%900+10)}))
			r.Sleep(2 * time.Millisecond)
			owner.update(o, noise, "n")
		}
		r.deeplyEqual(len(viewer.takeCallbacks()), moves)
	})
}

func TestASendWaitsForASubscriptionThatCameBeforeItByWayOfOthers(t *testing.T) {
	relays := map[string]func(r *rig, b *actor, o peer.ObjectInstanceHandle){
		"a reliable message":    func(_ *rig, b *actor, o peer.ObjectInstanceHandle) { b.update(o, label, "go") },
		"a best-effort message": func(_ *rig, b *actor, o peer.ObjectInstanceHandle) { b.update(o, noise, "go") },
		"a message with priority": func(r *rig, b *actor, o peer.ObjectInstanceHandle) {
			r.ok(b.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", Priority: true}))
			b.update(o, label, "go")
		},
		"a synchronization point": func(r *rig, b *actor, _ peer.ObjectInstanceHandle) {
			r.ok(b.RegisterFederationSynchronizationPoint("go", nil))
		},
	}
	for name, relay := range relays {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				b := r.join("b").declare()
				a := r.join("a")
				c := r.join("c").declare()
				r.ok(a.PublishInteractionClass(note))
				r.ok(c.UnsubscribeInteractionClass(note))
				o := b.register(thing, "o")
				r.quiesce(a, b, c)
				r.Sim.Block(a.simHost(), c.simHost())

				r.ok(a.SubscribeInteractionClass(event))
				a.sendNoteText("ask c")
				b.expect("receive Note Text=ask c")

				relay(r, b, o)
				r.deeplyEqual(len(c.takeCallbacks()), 1)

				ctx, cancel := r.WithTimeout(r.ctx, 100*time.Millisecond)
				defer cancel()
				err := errOf(c.SendInteraction(ctx, event, nil))
				r.fails(err, context.DeadlineExceeded)
				wait, _ := errors.AsType[*peer.WaitError](err)
				if wait == nil || !slices.Contains(wait.Waits, peer.Wait{Kind: "subscription", Federate: a.handle, Name: "a"}) {
					t.Fatalf("the error does not name the subscriber: %v", err)
				}

				r.Sim.Heal()
				c.send("answer")
				got := a.takeCallbacks()
				if !slices.Contains(got, "receive Event Text=answer") {
					t.Fatalf("the subscriber got %q", got)
				}
			})
		})
	}
}

func TestASendStopsWaitingForTheSubscriptionOfALostFederate(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		b := r.join("b").declare()
		a := r.join("a")
		c := r.join("c").declare()
		r.ok(a.PublishInteractionClass(note))
		r.ok(c.UnsubscribeInteractionClass(note))
		r.quiesce(a, b, c)

		r.Sim.Block(a.simHost(), c.simHost())
		r.ok(a.SubscribeInteractionClass(event))
		a.sendNoteText("ask c")
		b.expect("receive Note Text=ask c")

		b.send("go")
		c.expect("receive Event Text=go")
		a.simHost().Kill()
		c.send("answer")
		b.expect("receive Event Text=answer")
	})
}

func TestNothingOvertakesAMessageWithPriority(t *testing.T) {
	for seed := range uint64(10) {
		simulate(t, seed, lossy, func(r *rig) {
			owner, reader, o := ownerAndReader(r)
			r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", Priority: true}))
			var want []string
			for i := range 30 {
				owner.update(o, label, fmt.Sprint(i))
				owner.sendNoteText(fmt.Sprint(i))
				want = append(want, fmt.Sprint("Label=", i), fmt.Sprint("Note Text=", i))
				r.Sleep(2 * time.Millisecond)
			}

			owner.update(o, label, "last")
			r.ok(errOf(owner.DeleteObjectInstance(r.ctx, o)))
			got := reader.takeCallbacks()
			place := func(text string) int {
				return slices.IndexFunc(got, func(line string) bool { return strings.HasSuffix(line, text) })
			}
			for pair := range slices.Chunk(append(want, "Label=last", "remove"), 2) {
				first := place(pair[0])
				if first < 0 || first > place(pair[1]) {
					t.Fatalf("seed %d: %q overtook %q in %q", seed, pair[1], pair[0], got)
				}
			}
		})
	}
}

func TestAStoppedFederateHoldsUpNoFirstUpdateWithPriority(t *testing.T) {
	scenario(t, func(r *rig) {
		owner := r.join("owner").declare()
		reader := r.join("reader").declare()
		stopped := r.join("stopped", longGrace)
		r.ok(owner.SetPolicies(peer.Policy{Class: "Thing", Attribute: "Label", Priority: true}))
		r.ok(owner.ReserveNames(r.ctx, "o"))
		r.quiesce(owner, reader, stopped)

		defer r.stopPastDeadline(stopped)()
		o := must(owner.RegisterObjectInstance(r.ctx, thing, "o"))
		owner.update(o, label, "alarm")
		reader.expect("discover Thing o", "reflect o Label=alarm")
	})
}
