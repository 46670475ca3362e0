package peer_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

func TestFieldCase05FederationsStayApart(t *testing.T) {
	scenario(t, func(r *rig) {
		other := peer.Federation{Name: "other", Modules: world.Modules}
		a := r.join("a").declare()
		b := r.join("b").declare()
		stranger := r.joinTo(other, "stranger").declare()
		var old [][]byte
		r.Sim.Trace(func(d sim.Datagram) {
			if d.To == b.simHost() {
				old = append(old, bytes.Clone(d.Bytes))
			}
		})

		r.quiesce(a, b)

		ours := a.register(thing, "ball")
		a.update(ours, label, "old")
		a.send("old")
		theirs := stranger.register(thing, "ball")
		stranger.update(theirs, label, "strange")
		stranger.send("strange")
		b.expect("discover Thing ball", "reflect ball Label=old", "receive Event Text=old")
		a.expect()
		stranger.expect()

		r.Sim.Trace(nil)
		if len(old) == 0 {
			r.t.Fatal("there is nothing to replay")
		}

		r.ok(a.ResignFederationExecution(r.ctx, peer.DeleteObjects))
		r.ok(b.ResignFederationExecution(r.ctx, peer.NoAction))
		r.ok(a.DestroyFederationExecution(r.ctx, world.Name))
		for _, again := range []*actor{a, b} {
			r.ok(errOf(again.CreateAndJoin(r.ctx, world, peer.Federate{Name: again.name})))
			again.declare()
		}
		r.quiesce(a, b)
		for _, datagram := range old {
			r.Sim.Inject(b.simHost(), datagram)
			r.Sim.Inject(stranger.simHost(), datagram)
		}
		a.send("new")
		b.expect("receive Event Text=new")
		stranger.expect()
	})
}

func TestFieldCase06ListingWithoutJoining(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.connect("a")
		b := r.connect("b")
		expectList := func(want ...peer.FederationExecution) {
			got := must(b.ListFederationExecutions(r.ctx))
			if !slices.Equal(got, want) {
				r.t.Fatalf("the list is %v, want %v", got, want)
			}
		}

		r.ok(a.CreateFederationExecution(r.ctx, world))
		expectList(peer.FederationExecution{Name: world.Name, TimeType: peer.Float64Time})
		r.ok(a.DestroyFederationExecution(r.ctx, world.Name))
		expectList()

		r.ok(a.CreateFederationExecution(r.ctx, world))
		r.ok(a.Disconnect())
		expectList()
	})
}

func TestFieldCase16EvokingWaitsItsTime(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		start := r.Sim.Now()
		more := must(a.EvokeMultipleCallbacks(r.ctx, time.Second, 2*time.Second))
		took := r.Sim.Now() - start
		if more || took < time.Second || took > 2*time.Second {
			r.t.Errorf("it returned %v after %v", more, took)
		}
	})
}

// joinDuring has a federate join and subscribe twice while another takes 100 steps, and returns its callbacks. The first
// quarter of the steps come before the join, the next two keep pace with its datagrams, and the last comes after it.
func joinDuring(r *rig, tweak func(*peer.Config), step func(a *actor, i int)) []string {
	a := r.join("a").declare()
	b := r.connect("b", tweak)

	r.Sleep(quietTime)
	steps := 0
	datagrams := 0
	subscribed := false
	r.Sim.Trace(func(sim.Datagram) { datagrams++ })
	r.concurrently(func() {
		r.Sim.Wait(func() bool { return steps >= 25 })
		r.ok(errOf(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
		b.declare().declare()
		subscribed = true
	}, func() {
		for ; steps < 100; steps++ {
			before := datagrams
			step(a, steps)
			r.Sleep(20 * time.Microsecond)
			r.Sim.Wait(func() bool {
				joinMovedOn := steps < 75 && datagrams > before
				return steps < 25 || subscribed || joinMovedOn
			})
		}
	})
	return b.takeCallbacks()
}

func TestFieldCase17ALateJoinerDiscoversOnce(t *testing.T) {
	scenario(t, func(r *rig) {
		log := joinDuring(r, func(*peer.Config) {}, func(a *actor, _ int) { must(a.RegisterObjectInstance(r.ctx, thing, "")) })
		slices.Sort(log)
		distinct := len(slices.Compact(slices.Clone(log)))
		if len(log) != 100 || distinct != 100 {
			r.t.Errorf("%d discoveries of %d objects, want 100", len(log), distinct)
		}
	})
}

func TestFieldCase18NoRemovalWithoutDiscovery(t *testing.T) {
	scenario(t, func(r *rig) {
		// Each life has a letter for each callback: d for the discovery, u for an update and r for the removal.
		lives := map[peer.ObjectInstanceHandle]string{}
		var previous peer.ObjectInstanceHandle
		joinDuring(r, func(c *peer.Config) {
			c.Callbacks.DiscoverObjectInstance = func(d peer.Discovery) { lives[d.Object] += "d" }
			c.Callbacks.ReflectAttributeValues = func(m peer.Reflection) { lives[m.Object] += "u" }
			c.Callbacks.RemoveObjectInstance = func(m peer.Removal) { lives[m.Object] += "r" }
		}, func(a *actor, i int) {
			if i > 0 {
				a.update(previous, label, "v")
				must(a.DeleteObjectInstance(r.ctx, previous))
			}
			if i < 99 {
				previous = must(a.RegisterObjectInstance(r.ctx, thing, ""))
			}
		})
		for o, life := range lives {
			if life != "dr" && life != "dur" {
				r.t.Errorf("object %d had the callbacks %q", o, life)
			}
		}
		if len(lives) == 0 || len(lives) == 99 {
			r.t.Errorf("the joiner saw %d objects of 99, so it did not join in their midst", len(lives))
		}
	})
}

func TestFieldCase19SwappingAnAttribute(t *testing.T) {
	simulate(t, 1, lossy, func(r *rig) {
		const swaps = 10000
		notified := swapLabels(r, 2, 1, swaps, func() {})
		if notified != swaps {
			t.Errorf("%d notifications of %d transfers", notified, swaps)
		}
	})
}

func TestFieldCase19OneWinnerIfAvailable(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, ball, justLabel, nil))
		r.quiesce(b, c)

		r.ok(b.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, nil))
		r.ok(c.AttributeOwnershipAcquisitionIfAvailable(ball, justLabel, nil))
		got := b.takeCallbacks()
		got = append(got, c.takeCallbacks()...)
		slices.Sort(got)
		want := []string{"AttributeOwnershipAcquisitionNotification ball [Label]", "AttributeOwnershipUnavailable ball [Label]"}
		if !slices.Equal(got, want) {
			r.t.Errorf("the two got %q", got)
		}
		c.expectOwned(ball, label, !must(b.IsAttributeOwnedByFederate(ball, label)))
	})
}

// oneClassModule has a class with the attribute Value, under an empty root.
func oneClassModule(class string) *omt.Module {
	const text = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010"><objects>
<objectClass><name>HLAobjectRoot</name><objectClass><name>%s</name><attribute><name>Value</name><dataType>HLAopaqueData</dataType>
` + reliableXML + `</attribute></objectClass></objectClass></objects></objectModel>`
	return must(omt.Read(class+".xml", fmt.Appendf(nil, text, class)))
}

func TestFieldCase20HandlesAgreeWhateverTheOrderOfModules(t *testing.T) {
	scenario(t, func(r *rig) {
		x := oneClassModule("X")
		y := oneClassModule("Y")
		z := oneClassModule("Z")
		join := func(name string, modules ...*omt.Module) *actor {
			return r.joinTo(peer.Federation{Name: "modular", Modules: modules}, name)
		}
		handles := func(a *actor, classes ...string) (all string) {
			for _, name := range classes {
				class, attributes, err := a.ObjectClass(name, "Value")
				r.ok(err)
				all += fmt.Sprintln(class, attributes)
			}
			return all
		}

		actors := make([]*actor, 2)
		r.concurrently(func() { actors[0] = join("f0", x, y) }, func() { actors[1] = join("f1", y, x) })
		before := handles(actors[0], "X", "Y")
		c := join("c", z)
		for _, a := range actors {
			got := handles(a, "X", "Y", "Z")
			want := handles(c, "X", "Y", "Z")
			if got != want || !strings.HasPrefix(got, before) {
				r.t.Errorf("%s has the handles %q, the joiner %q, and earlier they were %q", a.name, got, want, before)
			}
		}
	})
}

func TestFieldCase21EveryClassCanBePublished(t *testing.T) {
	publishAll := func(t *testing.T, f peer.Federation) {
		simulate(t, 1, lan, func(r *rig) {
			a := r.joinTo(f, "a")
			for _, class := range must(a.Model()).ObjectClasses {
				privilege := must(a.GetAttributeHandle(class.Handle, "HLAprivilegeToDeleteObject"))
				r.ok(a.PublishObjectClassAttributes(class.Handle, attributeSet(class.Attributes[len(class.Attributes)-1].Handle)))
				if !strings.Contains(class.FullName, "HLAmanager") { // the RTI registers those
					o := must(a.RegisterObjectInstance(r.ctx, class.Handle, ""))
					a.expectOwned(o, privilege, true)
				}
			}
		})
	}
	t.Run("empty root", func(t *testing.T) {
		publishAll(t, peer.Federation{Name: "f", Modules: []*omt.Module{oneClassModule("X")}})
	})
	t.Run("a module that includes the MIM", func(t *testing.T) {
		publishAll(
			t,
			peer.Federation{
				Name:    "f",
				Modules: []*omt.Module{oneClassModule("X"), must(omt.Read("whole.xml", []byte(worldModel.XML())))},
			},
		)
	})
	for _, file := range []string{"ieee-mim-2010/HLAstandardMIM.xml", "rpr2-merged/RPR_FOM_v2.0_1516-2010.xml"} {
		t.Run(file, func(t *testing.T) {
			path := "../../shared/foms/" + file
			_, err := os.Stat(path)
			if err != nil {
				t.Skip("../shared is absent")
			}
			publishAll(t, peer.Federation{Name: "f", Files: []string{path}, Modules: world.Modules})
		})
	}
}

func TestFieldCase23LargeValuesArriveWhole(t *testing.T) {
	simulate(t, 1, lossy, func(r *rig) {
		var got []byte
		reflected := false
		a := r.join("a").declare()
		b := r.join("b", func(c *peer.Config) {
			c.Callbacks.ReflectAttributeValues = func(m peer.Reflection) {
				for _, v := range m.Values.All() {
					got = []byte(v.String())
					reflected = true
				}
			}
		}).declare()

		ball := a.register(thing, "ball")
		random := rand.NewChaCha8([32]byte{})
		r.quiesce(a, b)

		for _, size := range []int{0, 987, 1473, 65508, 8_000_000} {
			value := make([]byte, size)
			must(random.Read(value))
			a.update(ball, label, string(value))
			for reflected = false; !reflected; {
				r.ok(b.Evoke(r.ctx))
			}
			if !bytes.Equal(got, value) {
				t.Errorf("a value of %d bytes arrived changed, with %d", size, len(got))
			}
		}
	})
}

func TestFieldCase24ASlowSubscriberSlowsRegistration(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		const count, limit, perPause = 200_000, 1 << 20, 2000
		discovered := 0
		mostQueued := uint64(0)
		a := r.join("a").declare()
		b := r.connect("b", func(c *peer.Config) {
			c.QueueLimit = limit
			c.Callbacks.DiscoverObjectInstance = func(peer.Discovery) { discovered++ }
		})

		// The window follows the receive buffer, and the usual one holds most of these registrations.
		b.simHost().SetReceiveBuffer(128 << 10)
		must(b.JoinFederationExecution(r.ctx, world.Name, peer.Federate{}))
		b.declare()
		r.concurrently(func() {
			for range count {
				must(a.RegisterObjectInstance(r.ctx, thing, ""))
			}
			if discovered < count/2 {
				t.Errorf("the sender was done when %d of %d were discovered", discovered, count)
			}
		}, func() {
			for discovered < count {
				must(b.EvokeCallback(r.ctx, time.Second))
				if discovered%perPause == 0 {
					r.Sleep(20 * time.Millisecond)
					mostQueued = max(mostQueued, b.Status().Counters.QueuedBytes)
				}
			}
		})

		// What was in flight when the queue filled still arrives. Unchecked, the queue would pass 12 MB.
		if mostQueued > 4*limit {
			t.Errorf("%d bytes were queued, with a limit of %d", mostQueued, limit)
		}
	})
}

func TestFieldCase29AQueryOutlivesTheOwner(t *testing.T) {
	for name, leave := range map[string]func(*rig, *actor){
		"resigns":   func(r *rig, a *actor) { r.ok(a.ResignFederationExecution(r.ctx, peer.DeleteObjects)) },
		"is killed": func(r *rig, a *actor) { a.simHost().Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
				r.ok(b.QueryAttributeOwnership(ball, justLabel))
				leave(r, a)
				r.ok(c.QueryAttributeOwnership(ball, justLabel))
				r.Sleep(time.Minute)
				for _, asker := range []*actor{b, c} {
					answers := slices.DeleteFunc(asker.takeCallbacks(), func(line string) bool { return line == "remove" })
					if len(answers) != 1 || !isOwnershipAnswer(answers[0]) {
						r.t.Errorf("%s has the answers %q", asker.name, answers)
					}
				}
			})
		})
	}
}

func TestFieldCase29ACancelledDivestitureGoesAhead(t *testing.T) {
	withBall(t, func(r *rig, a, b, c *actor, ball peer.ObjectInstanceHandle) {
		c.simHost().Pause(2 * time.Second)
		ctx, cancel := r.WithTimeout(r.ctx, time.Second)
		defer cancel()
		r.fails(a.UnconditionalAttributeOwnershipDivestiture(ctx, ball, justLabel, nil), context.DeadlineExceeded)
		r.Sleep(3 * time.Second)
		b.expect("RequestAttributeOwnershipAssumption ball [Label]")
	})
}

func isOwnershipAnswer(line string) bool {
	return strings.HasPrefix(line, "InformAttributeOwnership") || strings.HasPrefix(line, "AttributeIsNotOwned")
}
